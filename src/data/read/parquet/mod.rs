//! Reads Parquet files, one column per thread.

mod cell;
mod input;

use std::fs::File;
use std::io::Read;
use std::ops::ControlFlow;

use cell::CellType;
use encoding_rs::UTF_8;
use half::f16;
use indexmap::IndexSet;
use input::{CheckedPages, SharedFile};
use parquet::basic::Type as PhysicalType;
use parquet::column::reader::ColumnReaderImpl;
use parquet::data_type::{
    AsBytes, BoolType, ByteArrayType, DataType, DoubleType, FixedLenByteArrayType, FloatType,
    Int32Type, Int64Type, Int96, Int96Type,
};
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, Length, SerializedFileReader};
use parquet::schema::types::ColumnDescPtr;

use super::error::ReadError;
use super::file::OpenedFile;
use super::typed::encoding::decode_text;
use super::typed::float::{widen_f16, widen_f32};
use super::typed::sink::{Sink, fill_in_parallel};
use super::typed::temporal::NANOSECONDS_PER_SECOND;
use super::typed::{Schema, TypedFile, reject_variant};
use super::{Format, Note, typed};
use crate::data::limits::{MemoryBudget, check_expansion, check_size};
use crate::data::options::Data;
use crate::diagnostic::Fault;
use crate::progress::Progress;

const BATCH_ROWS: usize = 4096;

struct ParquetFile {
    reader: SerializedFileReader<SharedFile>,
    file_size: u64,
    row_count: usize,
}

pub fn open_parquet(mut file: File, path: &str, options: &Data) -> Result<OpenedFile, Fault> {
    typed::open_file(Format::Parquet, path, options, || {
        let mut signature = [0; 4];
        file.read_exact(&mut signature)?;
        if signature == *b"PARE" {
            return Err(reject_variant(
                path,
                "an encrypted Parquet file",
                "export it again without encryption",
            ));
        }
        let input = SharedFile::new(file)?;
        let file_size = input.len();
        let reader = SerializedFileReader::new(input)?;
        let row_count = usize::try_from(reader.metadata().file_metadata().num_rows())?;
        let file = ParquetFile {
            reader,
            file_size,
            row_count,
        };
        let schema = file.build_schema()?;
        Ok((file, schema))
    })
}

impl TypedFile for ParquetFile {
    fn read_rows(&self, sinks: &mut [Sink], progress: &dyn Progress) -> Result<usize, ReadError> {
        check_size(self.row_count, sinks.len())?;
        check_expansion(self.file_size, (self.row_count * sinks.len()) as u64)?;
        let estimate_cell_size =
            |sink: &Sink| match self.get_column(sink.column_index).physical_type() {
                PhysicalType::DOUBLE | PhysicalType::FLOAT => size_of::<f64>(),
                _ => sink.cell_size(),
            };
        MemoryBudget::default().check_rows(
            0,
            self.row_count,
            sinks.iter().map(estimate_cell_size),
        )?;
        progress.begin("Reading the data", sinks.len() as u64);
        fill_in_parallel(sinks, |sink| {
            self.read_column(sink)
                .map_err(|error| self.add_column_name(error, sink.column_index))?;
            progress.advance(1);
            Ok(())
        })?;
        Ok(self.row_count)
    }
}

impl ParquetFile {
    fn get_column(&self, column_index: usize) -> ColumnDescPtr {
        self.reader
            .metadata()
            .file_metadata()
            .schema_descr()
            .column(column_index)
    }

    fn add_column_name(&self, error: ReadError, column_index: usize) -> ReadError {
        let cause = match error.downcast_ref() {
            _ if error.is::<Fault>() => return error,
            Some(ParquetError::General(message)) => message.clone(),
            _ => error.to_string(),
        };
        format!(
            "in column {}, {cause}",
            self.get_column(column_index).path().string()
        )
        .into()
    }

    fn build_schema(&self) -> Result<Schema, ReadError> {
        let mut schema = Schema::default();
        let mut list_names = IndexSet::new();
        for (index, column) in self
            .reader
            .metadata()
            .file_metadata()
            .schema_descr()
            .columns()
            .iter()
            .enumerate()
        {
            let name = column.path().string();
            match CellType::from_column(column) {
                _ if column.max_rep_level() > 0 => {
                    _ = list_names.insert(column.path().parts()[0].clone())
                }
                CellType::Unsupported(type_name) => schema.push_unreadable_column(&name, type_name),
                CellType::Bytes if !self.starts_with_text(index)? => {
                    schema.push_unreadable_column(&name, "binary")
                }
                _ => schema.push_column(index, &name, ""),
            }
        }
        if !list_names.is_empty() {
            schema
                .notes
                .push(Note::ListColumns(Vec::from_iter(list_names)));
        }
        Ok(schema)
    }

    /// Whether the first `BATCH_ROWS` or more non-null values of a byte column are text.
    fn starts_with_text(&self, column_index: usize) -> Result<bool, ReadError> {
        match self.get_column(column_index).physical_type() {
            PhysicalType::BYTE_ARRAY => self.check_first_values::<ByteArrayType>(column_index),
            _ => self.check_first_values::<FixedLenByteArrayType>(column_index),
        }
        .map_err(|error| self.add_column_name(error, column_index))
    }

    fn check_first_values<Stored: DataType>(&self, column_index: usize) -> Result<bool, ReadError> {
        let mut is_text = true;
        let mut value_count = 0;
        self.visit_batches::<Stored>(column_index, |_, values| {
            is_text = values.iter().all(|value| cell::is_text(value.as_bytes()));
            value_count += values.len();
            Ok(if is_text && value_count < BATCH_ROWS {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            })
        })?;
        Ok(is_text)
    }

    fn read_column(&self, sink: &mut Sink) -> Result<(), ReadError> {
        let column = self.get_column(sink.column_index);
        let cell_type = CellType::from_column(&column);
        let is_unsigned = matches!(cell_type, CellType::Unsigned);
        let push_integer = |sink: &mut Sink, integer: i128| {
            sink.push_value(&cell_type.convert_integer(integer)?);
            Ok(())
        };
        match column.physical_type() {
            PhysicalType::DOUBLE => {
                self.read_cells::<DoubleType>(sink, |number| Some(*number), |_, _| Ok(()))
            }
            PhysicalType::FLOAT => {
                self.read_cells::<FloatType>(sink, |number| Some(widen_f32(*number)), |_, _| Ok(()))
            }
            PhysicalType::BOOLEAN => self.read_cells::<BoolType>(
                sink,
                |_| None,
                |sink, is_true| sink.push_text(if *is_true { "TRUE" } else { "FALSE" }),
            ),
            PhysicalType::INT32 => self.read_cells::<Int32Type>(
                sink,
                |integer| cell_type.convert_small_integer((*integer).into()),
                |sink, integer| {
                    push_integer(
                        sink,
                        if is_unsigned {
                            (*integer as u32).into()
                        } else {
                            (*integer).into()
                        },
                    )
                },
            ),
            PhysicalType::INT64 => self.read_cells::<Int64Type>(
                sink,
                |integer| cell_type.convert_small_integer(*integer),
                |sink, integer| {
                    push_integer(
                        sink,
                        if is_unsigned {
                            (*integer as u64).into()
                        } else {
                            (*integer).into()
                        },
                    )
                },
            ),
            PhysicalType::INT96 => self.read_cells::<Int96Type>(
                sink,
                |_| None,
                |sink, time| push_integer(sink, count_nanoseconds(time)),
            ),
            PhysicalType::BYTE_ARRAY => self.read_byte_cells::<ByteArrayType>(sink, cell_type),
            PhysicalType::FIXED_LEN_BYTE_ARRAY => {
                self.read_byte_cells::<FixedLenByteArrayType>(sink, cell_type)
            }
        }
    }

    fn read_byte_cells<Stored: DataType>(
        &self,
        sink: &mut Sink,
        cell_type: CellType,
    ) -> Result<(), ReadError> {
        let to_number = |value: &Stored::T| match cell_type {
            CellType::Float16 => Some(widen_f16(f16::from_le_bytes(
                value.as_bytes().try_into().ok()?,
            ))),
            CellType::Decimal { .. } => {
                cell_type.convert_small_integer(cell::decode_i64(value.as_bytes())?)
            }
            _ => None,
        };
        self.read_cells::<Stored>(sink, to_number, |sink, value| {
            match cell_type {
                CellType::Decimal { scale } => {
                    sink.push_value(&cell::convert_decimal(value.as_bytes(), scale)?)
                }
                CellType::Uuid => sink.push_value(&cell::convert_uuid(value.as_bytes())?),
                CellType::Bytes => sink.push_text(&decode_text(value.as_bytes(), UTF_8))?,
                _ => sink.push_text(str::from_utf8(value.as_bytes())?)?,
            }
            Ok(())
        })
    }

    /// Pushes in bulk the nulls and the values that `to_number` converts, and passes each other
    /// value to `push_other`.
    fn read_cells<Stored: DataType>(
        &self,
        sink: &mut Sink,
        to_number: impl Fn(&Stored::T) -> Option<f64>,
        push_other: impl Fn(&mut Sink, &Stored::T) -> Result<(), ReadError>,
    ) -> Result<(), ReadError> {
        let non_null_level = self.get_column(sink.column_index).max_def_level();
        self.visit_batches::<Stored>(sink.column_index, |levels, values| {
            let convert_value = |value| to_number(value).ok_or(value);
            if values.len() == levels.len() {
                sink.push_cells(values.iter().map(convert_value), &push_other)?;
            } else {
                // The library verifies that there is a value for each non-null level.
                let mut values = values.iter();
                let cells = levels.iter().map(|level| {
                    if *level == non_null_level {
                        values.next()
                    } else {
                        None
                    }
                });
                sink.push_cells(
                    cells.map(|cell| cell.map_or(Ok(f64::NAN), convert_value)),
                    &push_other,
                )?;
            }
            Ok(ControlFlow::Continue(()))
        })
    }

    /// Calls `visit_batch` with the definition level of each row and the non-null values.
    fn visit_batches<Stored: DataType>(
        &self,
        column_index: usize,
        mut visit_batch: impl FnMut(&[i16], &[Stored::T]) -> Result<ControlFlow<()>, ReadError>,
    ) -> Result<(), ReadError> {
        let mut levels = Vec::new();
        let mut values = Vec::new();
        let mut remaining_rows = self.row_count;
        for group_index in 0..self.reader.num_row_groups() {
            let group = self.reader.get_row_group(group_index)?;
            check_expansion(
                self.file_size,
                u64::try_from(group.metadata().column(column_index).uncompressed_size())?,
            )?;
            let pages = CheckedPages(group.get_column_page_reader(column_index)?);
            let mut reader =
                ColumnReaderImpl::<Stored>::new(self.get_column(column_index), Box::new(pages));
            while let (row_count @ 1.., ..) =
                reader.read_records(BATCH_ROWS, Some(&mut levels), None, &mut values)?
            {
                remaining_rows = remaining_rows
                    .checked_sub(row_count)
                    .ok_or("there are more values than rows")?;
                // A required column stores no levels.
                levels.resize(row_count, 0);
                if visit_batch(&levels, &values)?.is_break() {
                    return Ok(());
                }
                levels.clear();
                values.clear();
            }
        }
        if remaining_rows == 0 {
            Ok(())
        } else {
            Err("there are fewer values than rows".into())
        }
    }
}

/// Returns the nanoseconds since 1970. `Int96::to_nanos` overflows outside the years 1677 to 2262.
fn count_nanoseconds(time: &Int96) -> i128 {
    let fraction = time.to_nanos().wrapping_sub(
        time.to_seconds()
            .wrapping_mul(NANOSECONDS_PER_SECOND as i64),
    );
    i128::from(time.to_seconds()) * NANOSECONDS_PER_SECOND + i128::from(fraction)
}
