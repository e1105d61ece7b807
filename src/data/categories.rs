//! A column as categories: its sorted levels, and the level index of each row.

use std::sync::Arc;

use super::column::{Cells, decode_entry_index};
use super::{Block, Column, Rows, Value};

#[derive(Clone, Debug)]
pub struct Categories {
    /// The distinct values of the selected rows, in the order of `Value::compare_levels`.
    pub levels: Vec<Value>,
    codes: Codes,
}

#[derive(Clone, Debug)]
enum Codes {
    Narrow(Arc<Vec<u8>>, Arc<[u32; 256]>),
    Wide(Arc<Vec<u32>>),
}

impl Categories {
    /// The code of a missing value, and of a value that no selected row has.
    pub const MISSING: u32 = u32::MAX;

    pub fn new(column: &Column, rows: &Rows) -> Self {
        let mut levels = list_values(column, rows);
        levels.retain(|value| !value.is_missing());
        levels.sort_unstable_by(Value::compare_levels);
        levels.dedup();
        let get_code = |value: &Value| {
            levels
                .binary_search_by(|level| level.compare_levels(value))
                .map_or(Self::MISSING, |code| code as u32)
        };
        let codes = match &column.cells {
            Cells::Narrow(codes) => Codes::Narrow(
                codes.clone(),
                Arc::new(std::array::from_fn(|entry| {
                    column.dictionary.get(entry).map_or(Self::MISSING, get_code)
                })),
            ),
            Cells::Wide(cells) => Codes::Wide(Arc::new(
                (0..cells.len())
                    .map(column.build_reader(get_code))
                    .collect(),
            )),
        };
        Self { levels, codes }
    }

    /// Writes the level index of each row of `block` to `output`.
    pub fn write_codes(&self, block: Block, output: &mut [u32]) {
        match &self.codes {
            Codes::Narrow(codes, entry_codes) => {
                block.gather(codes, output, |entry| entry_codes[usize::from(entry)])
            }
            Codes::Wide(codes) => block.gather(codes, output, |code| code),
        }
    }

    pub fn collect_codes(&self, block: Block) -> Vec<u32> {
        let mut codes = vec![0; block.len()];
        self.write_codes(block, &mut codes);
        codes
    }
}

/// Returns the values that occur in `rows`. A value may be listed more than once.
fn list_values(column: &Column, rows: &Rows) -> Vec<Value> {
    let mut is_used = vec![false; column.dictionary.len()];
    let mut values = Vec::new();
    match &column.cells {
        Cells::Narrow(_) if matches!(rows, Rows::All(_)) => {
            return column
                .iter_entries()
                .map(|(value, _)| value.clone())
                .collect();
        }
        Cells::Narrow(codes) => {
            for row in rows.iter() {
                is_used[usize::from(codes[row])] = true;
            }
        }
        Cells::Wide(cells) => {
            let mut numbers = foldhash::HashSet::default();
            for cell in rows.iter().map(|row| cells[row]) {
                match decode_entry_index(cell) {
                    Some(entry) => is_used[entry] = true,
                    None if numbers.insert(cell.to_bits()) => values.push(Value::Number(cell)),
                    None => {}
                }
            }
        }
    }
    values.extend(
        column
            .dictionary
            .iter()
            .zip(is_used)
            .filter(|(_, used)| *used)
            .map(|(value, _)| value.clone()),
    );
    values
}
