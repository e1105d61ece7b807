//! A numeric view of a column, with NaN for a missing value. It shares the column's storage.

use std::sync::Arc;

use super::column::Cells;
use super::{Block, Column, Rows, Value};

/// The value of a code that no cell has: a NaN that is distinct from that of a missing value.
const UNUSED: f64 = -f64::NAN;

#[derive(Clone, Debug)]
pub struct NumericColumn {
    storage: Storage,
    has_missing: bool,
}

#[derive(Clone, Debug)]
enum Storage {
    Coded(Arc<Vec<u8>>, Arc<[f64; 256]>),
    Plain(Arc<Vec<f64>>),
}

impl NumericColumn {
    /// Text becomes NaN. `Dataset::read_numbers` rejects it in the rows that are analysed.
    pub fn from_column(column: &Column) -> Self {
        let to_number = |value: &Value| value.as_number().unwrap_or(f64::NAN);
        let storage = match &column.cells {
            Cells::Narrow(codes) => Storage::Coded(
                codes.clone(),
                Arc::new(std::array::from_fn(|code| {
                    column.get_used_entry(code).map_or(UNUSED, to_number)
                })),
            ),
            Cells::Wide(cells)
                if column
                    .iter_entries()
                    .all(|(value, _)| value.as_number().is_none()) =>
            {
                Storage::Plain(cells.clone())
            }
            Cells::Wide(cells) => Storage::Plain(Arc::new(
                (0..cells.len())
                    .map(column.build_reader(to_number))
                    .collect(),
            )),
        };
        Self {
            storage,
            has_missing: column
                .iter_entries()
                .any(|(value, _)| value.as_number().is_none()),
        }
    }

    pub fn has_missing(&self) -> bool {
        self.has_missing
    }

    /// Returns the codes of a narrow column, and the number of each code.
    pub fn as_coded(&self) -> Option<(&[u8], &[f64; 256])> {
        let Storage::Coded(codes, values) = &self.storage else {
            return None;
        };
        Some((codes, values))
    }

    #[inline]
    pub fn get(&self, row: usize) -> f64 {
        match &self.storage {
            Storage::Coded(codes, values) => values[usize::from(codes[row])],
            Storage::Plain(values) => values[row],
        }
    }

    /// Writes the values of `block`, minus `centre`, to `output`.
    pub fn write_centred(&self, block: Block, centre: f64, output: &mut [f64]) {
        match &self.storage {
            Storage::Coded(codes, values) => {
                let centred = values.map(|value| value - centre);
                block.gather(codes, output, |code| centred[usize::from(code)]);
            }
            Storage::Plain(values) => block.gather(values, output, |value| value - centre),
        }
    }

    /// Clears `flags[row]` for each row whose value is missing.
    pub fn clear_missing(&self, flags: &mut [bool]) {
        let is_missing = |value: f64| value.is_nan() && value.to_bits() != UNUSED.to_bits();
        match &self.storage {
            Storage::Coded(codes, values) => {
                for missing in (0..=u8::MAX).filter(|&code| is_missing(values[usize::from(code)])) {
                    flags
                        .iter_mut()
                        .zip(codes.iter())
                        .for_each(|(flag, code)| *flag &= *code != missing);
                }
            }
            Storage::Plain(values) => flags
                .iter_mut()
                .zip(values.iter())
                .for_each(|(flag, value)| *flag &= !value.is_nan()),
        }
    }

    pub fn to_vec(&self, rows: &Rows) -> Vec<f64> {
        self.collect_centred(rows.as_block(), 0.0)
    }

    /// Whether `rows` has at least two distinct values that are not missing.
    pub fn has_variation(&self, rows: &Rows) -> bool {
        let mut values = rows
            .iter()
            .map(|row| self.get(row))
            .filter(|value| !value.is_nan());
        values
            .next()
            .is_some_and(|first| values.any(|value| value != first))
    }

    /// Returns the values of `block`, minus `centre`.
    pub fn collect_centred(&self, block: Block, centre: f64) -> Vec<f64> {
        let mut values = vec![0.0; block.len()];
        self.write_centred(block, centre, &mut values);
        values
    }
}

impl From<Vec<f64>> for NumericColumn {
    fn from(values: Vec<f64>) -> Self {
        Self {
            has_missing: values.iter().any(|value| value.is_nan()),
            storage: Storage::Plain(Arc::new(values)),
        }
    }
}
