//! Reads SPSS system files (sav and zsav), as "System File Format" in the GNU PSPP manual describes
//! them.

mod code_page;
mod compression;
mod dictionary;
mod variable;

use std::fs::File;

use dictionary::Dictionary;
use encoding_rs::{Encoding, UTF_8};
use variable::trim_padding;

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
use crate::diagnostic::{ErrorCode, Fault};
use crate::files::text::normalize_text;
use crate::i18n::quote_name;
use crate::progress::Progress;

struct SpssFile {
    file: File,
    dictionary: Dictionary,
    encoding: &'static Encoding,
}

pub fn open_spss(file: File, path: &str, options: &Data) -> Result<OpenedFile, Fault> {
    typed::open_file(Format::Spss, path, options, || {
        let mut file = SpssFile {
            dictionary: Dictionary::read(&file, path)?,
            file,
            encoding: UTF_8,
        };
        let mut schema = Schema::default();
        file.encoding = file.select_encoding(path, options, &mut schema.notes)?;
        for (index, variable) in file.dictionary.variables.iter().enumerate() {
            let name = decode_text(&variable.name, file.encoding);
            schema.push_column(index, &name, &decode_text(&variable.label, file.encoding));
            if variable.is_weight && options.weight.is_none() && options.count.is_none() {
                schema
                    .notes
                    .push(Note::UnusedWeight(normalize_text(&name).into_owned()));
            }
        }
        Ok((file, schema))
    })
}

impl SpssFile {
    fn select_encoding(
        &self,
        path: &str,
        options: &Data,
        notes: &mut Vec<Note>,
    ) -> Result<&'static Encoding, ReadError> {
        let Dictionary {
            variables,
            label_sets,
            encoding_name,
            ..
        } = &self.dictionary;
        let file_encoding = encoding_name.as_deref().and_then(code_page::find_encoding);
        let mut sample = TextSample::new(options, file_encoding);
        for variable in variables {
            sample.push(&variable.name);
            sample.push(&variable.label);
        }
        for (_, label) in label_sets.iter().flatten() {
            sample.push(label);
        }
        let string_variables =
            Vec::from_iter(variables.iter().filter(|variable| variable.is_string()));
        if !string_variables.is_empty() {
            self.open_records()?
                .sample_text(&mut sample, |sample, record| {
                    for variable in &string_variables {
                        sample.push(&variable.extract_string(record));
                    }
                })?;
        }
        if let (Some(encoding_name), None) =
            (encoding_name, file_encoding.or(options.resolve_encoding()))
            && !sample.is_empty()
        {
            let message = format!(
                "{} declares the unsupported encoding {}",
                quote_name(path),
                quote_name(encoding_name)
            );
            let help = "save it again from SPSS in Unicode mode, or under `data`, add `encoding = \
                        \"windows-1252\"` and accept wrong accented letters";
            return Err(Fault::new(ErrorCode::Encoding, message)
                .with_help(help)
                .into());
        }
        Ok(sample.select_encoding(path, notes)?)
    }

    fn open_records(&self) -> Result<RecordReader<'_>, ReadError> {
        let Dictionary {
            header,
            data_offset,
            record_size,
            ..
        } = &self.dictionary;
        let input = BinaryReader::from_file(&self.file, *data_offset, header.byte_order)?;
        RecordReader::new(
            compression::open_stream(input, header)?,
            *record_size,
            header.row_count,
        )
    }

    fn push_batch(&self, sink: &mut Sink, batch: Batch) -> Result<(), ReadError> {
        let variable = &self.dictionary.variables[sink.column_index];
        if variable.is_string() {
            for record in batch {
                sink.push_text(&decode_text(
                    &variable.extract_string(record),
                    self.encoding,
                ))?;
            }
        } else {
            let numbers =
                batch.map(|record| self.dictionary.decode_number(&record[variable.offset..]));
            sink.push_numbers(&Vec::from_iter(numbers));
        }
        Ok(())
    }
}

impl TypedFile for SpssFile {
    fn build_codebook(&self, column_index: usize) -> Codebook {
        let dictionary = &self.dictionary;
        let variable = &self.dictionary.variables[column_index];
        let decode_code = |bytes: &[u8]| {
            if variable.is_string() {
                Value::parse(&decode_text(trim_padding(bytes), self.encoding))
            } else {
                Value::from_number(dictionary.decode_number(bytes))
            }
        };
        let mut codebook = Codebook {
            time_scale: variable.get_time_scale(),
            ..Codebook::default()
        };
        for (code, label) in variable
            .label_set_indexes
            .iter()
            .flat_map(|index| &dictionary.label_sets[*index])
        {
            codebook.labels.push((
                decode_code(code),
                decode_text(label, self.encoding).into_owned(),
            ));
        }
        let missing_values = variable
            .missing_values
            .iter()
            .map(|bytes| decode_code(bytes));
        if variable.is_string() {
            codebook.missing_texts.extend(missing_values);
            // Labels replace all of a variable's codes or none, and they cannot replace text codes.
            if codebook
                .labels
                .iter()
                .any(|(code, _)| code.as_text().is_some())
            {
                codebook.labels.retain(|(code, _)| code.as_text().is_some());
            }
        } else {
            codebook.missing_ranges.extend(
                missing_values
                    .filter_map(|code| code.as_number())
                    .map(|code| code..=code),
            );
            codebook
                .missing_ranges
                .extend(variable.missing_range.clone());
        }
        codebook
    }

    fn read_rows(&self, sinks: &mut [Sink], progress: &dyn Progress) -> Result<usize, ReadError> {
        let file_size = self.file.metadata()?.len();
        self.open_records()?
            .fill_sinks(sinks, file_size, progress, |sink, batch| {
                self.push_batch(sink, batch)
            })
    }
}
