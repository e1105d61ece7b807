//! Column storage: one byte per cell for ratings and categories, and eight for measurements.

use std::sync::Arc;

use super::{ColumnBuilder, Rows, Value};

#[derive(Clone, Debug)]
pub struct Column {
    pub(super) cells: Cells,
    /// The values that cells index. Preparation steps rewrite these entries and not the cells, so
    /// two entries can be equal.
    pub(super) dictionary: Vec<Value>,
    /// The number of cells that index each entry of `dictionary`.
    entry_counts: Vec<usize>,
}

#[derive(Clone, Debug)]
pub enum Cells {
    /// Indexes into the dictionary.
    Narrow(Arc<Vec<u8>>),
    /// Plain numbers. Any other value is a NaN whose payload is its dictionary index.
    Wide(Arc<Vec<f64>>),
}

/// Returns the wide cell that indexes the dictionary entry `entry`.
#[inline]
pub fn encode_entry_index(entry: usize) -> f64 {
    f64::from_bits(f64::NAN.to_bits() | entry as u64)
}

/// Returns the dictionary index in a wide `cell`, or `None` for a plain number.
#[inline]
pub fn decode_entry_index(cell: f64) -> Option<usize> {
    cell.is_nan().then(|| cell.to_bits() as u32 as usize)
}

impl Column {
    pub(super) fn new(cells: Cells, dictionary: Vec<Value>) -> Self {
        let mut entry_counts = vec![0; dictionary.len()];
        match &cells {
            Cells::Narrow(codes) => {
                // With one histogram per lane, a run of equal codes does not serialise on one
                // counter.
                let mut histograms = [[0u32; 256]; 8];
                let (groups, rest) = codes.as_chunks::<8>();
                groups.iter().for_each(|group| {
                    (0..8).for_each(|lane| histograms[lane][usize::from(group[lane])] += 1)
                });
                for &code in rest {
                    histograms[0][usize::from(code)] += 1;
                }
                for (code, count) in entry_counts.iter_mut().enumerate() {
                    *count = histograms
                        .iter()
                        .map(|histogram| histogram[code] as usize)
                        .sum();
                }
            }
            Cells::Wide(_) if dictionary.is_empty() => {}
            Cells::Wide(cells) => {
                for entry in cells.iter().filter_map(|&cell| decode_entry_index(cell)) {
                    entry_counts[entry] += 1;
                }
            }
        }
        Self {
            cells,
            dictionary,
            entry_counts,
        }
    }

    pub fn len(&self) -> usize {
        match &self.cells {
            Cells::Narrow(codes) => codes.len(),
            Cells::Wide(cells) => cells.len(),
        }
    }

    pub fn get(&self, row: usize) -> Value {
        match &self.cells {
            Cells::Narrow(codes) => self.dictionary[usize::from(codes[row])].clone(),
            Cells::Wide(cells) => decode_entry_index(cells[row])
                .map_or(Value::Number(cells[row]), |entry| {
                    self.dictionary[entry].clone()
                }),
        }
    }

    /// Iterates over the used dictionary entries, with their cell counts. They cover every cell of
    /// a narrow column, and every cell of a wide column that is not a plain number.
    pub fn iter_entries(&self) -> impl Iterator<Item = (&Value, usize)> {
        self.dictionary
            .iter()
            .zip(self.entry_counts.iter().copied())
            .filter(|(_, count)| *count > 0)
    }

    /// Returns the dictionary entry at index `entry`, if at least one cell uses it.
    pub(super) fn get_used_entry(&self, entry: usize) -> Option<&Value> {
        self.dictionary
            .get(entry)
            .filter(|_| self.entry_counts[entry] > 0)
    }

    pub fn has_missing(&self) -> bool {
        self.iter_entries().any(|(value, _)| value.is_missing())
    }

    /// Whether the values increase by exactly 1 from each row to the next.
    pub fn is_row_counter(&self) -> bool {
        let first = self.get(0).as_number();
        first.is_some_and(|first| {
            (1..self.len()).all(|row| self.get(row).as_number() == Some(first + row as f64))
        })
    }

    /// Returns a function from a row index to `convert` of its value. `convert` is called once per
    /// dictionary entry.
    pub fn build_reader<T: Copy>(&self, convert: impl Fn(&Value) -> T) -> impl Fn(usize) -> T {
        let converted_entries: Vec<T> = self.dictionary.iter().map(&convert).collect();
        move |row| match &self.cells {
            Cells::Narrow(codes) => converted_entries[usize::from(codes[row])],
            Cells::Wide(cells) => decode_entry_index(cells[row]).map_or_else(
                || convert(&Value::Number(cells[row])),
                |entry| converted_entries[entry],
            ),
        }
    }

    /// Counts the cells that satisfy `predicate`.
    pub fn count_cells(&self, predicate: impl Fn(&Value) -> bool) -> usize {
        let entry_cell_count = self.count_entry_cells(&predicate);
        let Cells::Wide(cells) = &self.cells else {
            return entry_cell_count;
        };
        entry_cell_count
            + cells
                .iter()
                .filter(|cell| !cell.is_nan() && predicate(&Value::Number(**cell)))
                .count()
    }

    /// Returns the members of `rows` whose value satisfies `predicate`.
    pub fn find_rows(&self, rows: &Rows, predicate: impl Fn(&Value) -> bool) -> Vec<usize> {
        if matches!(self.cells, Cells::Narrow(_)) && self.count_cells(&predicate) == 0 {
            return Vec::new();
        }
        let is_match = self.build_reader(predicate);
        rows.iter().filter(|&row| is_match(row)).collect()
    }

    /// Sets `flags[row]` for each row whose value satisfies `predicate`, and returns the number of
    /// such rows.
    pub fn flag_rows(&self, flags: &mut [bool], predicate: impl Fn(&Value) -> bool) -> usize {
        if let Cells::Narrow(codes) = &self.cells {
            // One comparison pass per code vectorises, and a table lookup does not.
            let used = self
                .dictionary
                .iter()
                .zip(&self.entry_counts)
                .zip(0..=u8::MAX);
            for (_, code) in used.filter(|((value, count), _)| **count > 0 && predicate(value)) {
                flags
                    .iter_mut()
                    .zip(codes.iter())
                    .for_each(|(flag, cell_code)| *flag |= *cell_code == code);
            }
            return self.count_cells(predicate);
        }
        let is_match = self.build_reader(predicate);
        flags
            .iter_mut()
            .enumerate()
            .filter(|(row, _)| is_match(*row))
            .map(|(_, flag)| *flag = true)
            .count()
    }

    /// Returns a column with `transform` applied to each value. It may also be called for unused
    /// dictionary entries.
    pub fn map(&self, transform: impl Fn(&Value) -> Value) -> Self {
        match self.cells {
            Cells::Narrow(_) => self.map_entries(transform),
            Cells::Wide(_) => (0..self.len())
                .map(|row| transform(&self.get(row)))
                .collect(),
        }
    }

    /// Like `map`, but transforms only the dictionary entries, and not the plain numbers of a wide
    /// column.
    pub fn map_entries(&self, transform: impl Fn(&Value) -> Value) -> Self {
        Self {
            dictionary: self.dictionary.iter().map(transform).collect(),
            cells: self.cells.clone(),
            entry_counts: self.entry_counts.clone(),
        }
    }

    /// Appends `values` to the dictionary as unused entries.
    pub fn with_declared_values(mut self, values: &[Value]) -> Self {
        self.dictionary.extend_from_slice(values);
        self.entry_counts.resize(self.dictionary.len(), 0);
        self
    }

    /// Returns the labelled value that `literal` matches by label or by code. A used entry takes
    /// precedence over an unused one.
    pub fn find_labelled_level(&self, literal: &Value) -> Option<&Value> {
        let mut values = self
            .iter_entries()
            .map(|(value, _)| value)
            .chain(&self.dictionary);
        values.find(|value| matches!(value, Value::Labelled(..)) && value.matches(literal))
    }

    pub fn select_rows(&self, rows: &Rows) -> Self {
        let cells = match &self.cells {
            Cells::Narrow(codes) => {
                Cells::Narrow(Arc::new(rows.iter().map(|row| codes[row]).collect()))
            }
            Cells::Wide(cells) => {
                Cells::Wide(Arc::new(rows.iter().map(|row| cells[row]).collect()))
            }
        };
        Self::new(cells, self.dictionary.clone())
    }

    /// Returns the distinct values that satisfy `predicate`, in level order, with their cell
    /// counts.
    pub fn count_values(&self, predicate: impl Fn(&Value) -> bool) -> Vec<(Value, usize)> {
        let mut number_counts = foldhash::HashMap::<u64, usize>::default();
        if let Cells::Wide(cells) = &self.cells {
            let matching_cells = cells
                .iter()
                .filter(|cell| !cell.is_nan() && predicate(&Value::Number(**cell)));
            for cell in matching_cells {
                *number_counts.entry(cell.to_bits()).or_default() += 1;
            }
        }
        let number_counts = number_counts
            .into_iter()
            .map(|(bits, count)| (Value::Number(f64::from_bits(bits)), count));
        merge_counts(
            self.count_entry_values(predicate)
                .into_iter()
                .chain(number_counts)
                .collect(),
        )
    }

    /// Like `count_values`, but omits the plain numbers of a wide column.
    pub fn count_entry_values(&self, predicate: impl Fn(&Value) -> bool) -> Vec<(Value, usize)> {
        merge_counts(
            self.iter_entries()
                .filter(|(value, _)| predicate(value))
                .map(|(value, count)| (value.clone(), count))
                .collect(),
        )
    }

    pub fn is_narrow(&self) -> bool {
        matches!(self.cells, Cells::Narrow(_))
    }

    /// Like `count_cells`, but omits the plain numbers of a wide column.
    pub fn count_entry_cells(&self, predicate: impl Fn(&Value) -> bool) -> usize {
        self.iter_entries()
            .filter(|(value, _)| predicate(value))
            .map(|(_, count)| count)
            .sum()
    }

    /// Whether `iter_entries` covers every cell.
    pub fn is_fully_encoded(&self) -> bool {
        self.count_entry_cells(|_| true) == self.len()
    }
}

impl FromIterator<Value> for Column {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        let mut builder = ColumnBuilder::default();
        for value in values {
            builder.push(&value);
        }
        builder.finish()
    }
}

/// Sorts `counts` in level order, and adds up the counts of equal values.
fn merge_counts(mut counts: Vec<(Value, usize)>) -> Vec<(Value, usize)> {
    counts.sort_unstable_by(|a, b| a.0.compare_levels(&b.0));
    counts
        .chunk_by(|a, b| a.0 == b.0)
        .map(|run| (run[0].0.clone(), run.iter().map(|(_, count)| count).sum()))
        .collect()
}
