//! Reads Stata's dta files, in formats 102 to 121.

mod cell;
mod dictionary;
mod long_strings;
mod release;
mod trailer;

use std::fs::File;

use cell::{MISSING_CODES, NumberDecoder, StorageType, trim_at_null};
use dictionary::Dictionary;
use encoding_rs::{Encoding, UTF_8};
use long_strings::LongStrings;
use trailer::LabelSets;

use super::error::ReadError;
use super::file::OpenedFile;
use super::typed::binary::BinaryReader;
use super::typed::codebook::Codebook;
use super::typed::encoding::{TextSample, decode_text};
use super::typed::records::{Batch, RecordReader};
use super::typed::sink::Sink;
use super::typed::{Schema, TypedFile};
use super::{Format, Note, typed};
use crate::data::Value;
use crate::data::options::Data;
use crate::diagnostic::Fault;
use crate::progress::Progress;

struct StataFile {
    file: File,
    file_size: u64,
    dictionary: Dictionary,
    label_sets: LabelSets,
    encoding: &'static Encoding,
}

pub fn open_stata(
    file: File,
    file_size: u64,
    path: &str,
    options: &Data,
) -> Result<OpenedFile, Fault> {
    typed::open_file(Format::Stata, path, options, || {
        let dictionary = Dictionary::read(&file, path)?;
        let mut sample = TextSample::new(options, dictionary.release.is_unicode().then_some(UTF_8));
        let label_sets = trailer::read_trailer(&file, &dictionary, |_, text| sample.push(&text))?;
        let mut file = StataFile {
            file,
            file_size,
            dictionary,
            label_sets,
            encoding: UTF_8,
        };
        let mut schema = Schema::default();
        file.encoding = file.select_encoding(sample, path, &mut schema.notes)?;
        for (index, variable) in file.dictionary.variables.iter().enumerate() {
            let name = decode_text(&variable.name, file.encoding);
            match variable.storage_type {
                StorageType::Alias => schema.push_unreadable_column(&name, "alias"),
                _ => schema.push_column(index, &name, &decode_text(&variable.label, file.encoding)),
            }
        }
        Ok((file, schema))
    })
}

impl StataFile {
    fn select_encoding(
        &self,
        mut sample: TextSample,
        path: &str,
        notes: &mut Vec<Note>,
    ) -> Result<&'static Encoding, ReadError> {
        let mut string_variables = Vec::new();
        for variable in &self.dictionary.variables {
            sample.push(&variable.name);
            sample.push(&variable.label);
            if let StorageType::String(_) = variable.storage_type {
                string_variables.push(variable);
            }
        }
        for (_, label) in self.label_sets.values().flatten() {
            sample.push(label);
        }
        if !string_variables.is_empty() {
            self.open_records()?
                .sample_text(&mut sample, |sample, record| {
                    for variable in &string_variables {
                        sample.push(trim_at_null(variable.get_cell(record)));
                    }
                })?;
        }
        Ok(sample.select_encoding(path, notes)?)
    }

    fn open_records(&self) -> Result<RecordReader<'_>, ReadError> {
        let Dictionary {
            byte_order,
            data_range,
            record_size,
            row_count,
            ..
        } = &self.dictionary;
        let mut input =
            BinaryReader::from_file(&self.file, data_range.start, *byte_order)?.into_inner();
        input.set_limit(data_range.end - data_range.start);
        RecordReader::new(Box::new(input), *record_size, Some(*row_count))
    }

    fn push_batch(
        &self,
        sink: &mut Sink,
        batch: Batch,
        long_strings: &LongStrings,
    ) -> Result<(), ReadError> {
        let variable = &self.dictionary.variables[sink.column_index];
        let cells = batch.map(|record| variable.get_cell(record));
        match variable.storage_type {
            StorageType::Number(number_type) => {
                let Dictionary {
                    release,
                    byte_order,
                    ..
                } = self.dictionary;
                let decoder = NumberDecoder {
                    release,
                    byte_order,
                    is_temporal: variable.time_scale.is_some(),
                };
                decoder.push_cells(sink, number_type, cells)?;
            }
            StorageType::String(_) => {
                for cell in cells {
                    sink.push_text(&decode_text(trim_at_null(cell), self.encoding))?;
                }
            }
            StorageType::LongString => {
                for cell in cells {
                    sink.push_text(&decode_text(long_strings.get_text(cell)?, self.encoding))?;
                }
            }
            StorageType::Alias => unreachable!("an alias variable is not in the schema"),
        }
        Ok(())
    }
}

impl TypedFile for StataFile {
    fn build_codebook(&self, column_index: usize) -> Codebook {
        let mut codebook = Codebook::default();
        let variable = &self.dictionary.variables[column_index];
        if let StorageType::Number(_) = variable.storage_type {
            codebook.time_scale = variable.time_scale;
            codebook
                .missing_texts
                .extend(MISSING_CODES.map(|code| Value::Text(code.into())));
            for (code, label) in self
                .label_sets
                .get(&variable.label_set_name)
                .into_iter()
                .flatten()
            {
                let code = cell::decode_label_code(*code, self.dictionary.release);
                codebook
                    .labels
                    .push((code, decode_text(label, self.encoding).into_owned()));
            }
        }
        codebook
    }

    fn read_rows(&self, sinks: &mut [Sink], progress: &dyn Progress) -> Result<usize, ReadError> {
        let long_strings = LongStrings::read(self, sinks.iter().map(|sink| sink.column_index))?;
        self.open_records()?
            .fill_sinks(sinks, self.file_size, progress, |sink, batch| {
                self.push_batch(sink, batch, &long_strings)
            })
    }
}
