//! Collects the cells of one column, as values or as row ids.

use rayon::prelude::*;

use super::codebook::Codebook;
use crate::data::cell_parser::CellParser;
use crate::data::ids::Ids;
use crate::data::limits::CELL_BYTES;
use crate::data::options::Decimal;
use crate::data::read::error::ReadError;
use crate::data::read::file::FileContents;
use crate::data::{ColumnBuilder, Value};

/// An estimate, for the memory check.
const ID_SIZE: usize = 16;

pub struct Sink {
    pub column_index: usize,
    codebook: Codebook,
    target: Target,
}

enum Target {
    Column(ColumnBuilder, CellParser),
    Ids(Ids),
}

/// Calls `fill_sink` for each sink. The error is that of the first sink that fails, on any number
/// of threads.
pub fn fill_in_parallel(
    sinks: &mut [Sink],
    fill_sink: impl Fn(&mut Sink) -> Result<(), ReadError> + Sync,
) -> Result<(), ReadError> {
    sinks
        .par_iter_mut()
        .find_map_first(|sink| fill_sink(sink).err())
        .map_or(Ok(()), Err)
}

impl Sink {
    /// `decimal_mark` applies only to string cells.
    pub fn for_column(
        column_index: usize,
        codebook: Codebook,
        decimal_mark: Option<Decimal>,
    ) -> Self {
        Self {
            column_index,
            codebook,
            target: Target::Column(ColumnBuilder::default(), CellParser::new(decimal_mark)),
        }
    }

    pub fn for_ids(column_index: usize, codebook: Codebook) -> Self {
        Self {
            column_index,
            codebook,
            target: Target::Ids(Ids::default()),
        }
    }

    /// The memory that each cell takes, in bytes.
    pub fn cell_size(&self) -> usize {
        match &self.target {
            Target::Column(builder, _) => builder.get_cell_size(),
            Target::Ids(_) => ID_SIZE,
        }
    }

    /// NaN is a missing value.
    pub fn push_numbers(&mut self, numbers: &[f64]) {
        match &mut self.target {
            Target::Column(builder, _) => builder.push_numbers(numbers),
            Target::Ids(ids) => {
                for &number in numbers {
                    let time = self
                        .codebook
                        .time_scale
                        .map(|time_scale| time_scale.convert_float(number));
                    ids.push(&time.unwrap_or(Value::from_number(number)).to_string());
                }
            }
        }
    }

    /// Pushes the `Ok` cells as numbers, in bulk, and passes each `Err` cell to `push_other`.
    #[inline]
    pub fn push_cells<Other>(
        &mut self,
        cells: impl ExactSizeIterator<Item = Result<f64, Other>>,
        push_other: impl Fn(&mut Self, Other) -> Result<(), ReadError>,
    ) -> Result<(), ReadError> {
        let mut numbers = Vec::with_capacity(cells.len());
        for cell in cells {
            match cell {
                Ok(number) => numbers.push(number),
                Err(other) => {
                    self.push_numbers(&numbers);
                    numbers.clear();
                    push_other(self, other)?;
                }
            }
        }
        self.push_numbers(&numbers);
        Ok(())
    }

    pub fn push_value(&mut self, value: &Value) {
        match &mut self.target {
            Target::Column(builder, _) => builder.push(value),
            Target::Ids(ids) => ids.push(&value.to_string()),
        }
    }

    /// Pushes a string cell, which is parsed like a cell of a CSV file.
    pub fn push_text(&mut self, text: &str) -> Result<(), ReadError> {
        CELL_BYTES.check_amount("a cell", text.len())?;
        match &mut self.target {
            Target::Column(builder, parser) => builder.push_text(text.as_bytes(), parser),
            Target::Ids(ids) => ids.push(text),
        }
        Ok(())
    }

    pub fn finish(self, not_missing: &[Value], contents: &mut FileContents) {
        match self.target {
            Target::Column(builder, _) => {
                let (column, missing_cells) =
                    self.codebook.decode_column(builder.finish(), not_missing);
                contents.columns.push(column);
                contents.declared_missing.push(missing_cells);
            }
            Target::Ids(ids) => contents.ids = ids,
        }
    }
}
