//! Queries on the stored record of how the data was read, and the warnings that it gives.

use indexmap::IndexMap;

use crate::data::record::{FileReading, Format, Note, Reading};
use crate::diagnostic::{Warning, WarningCode};
use crate::i18n::{quote_name, quote_names, tr};

impl Reading {
    pub(crate) fn count_missing_cells(&self) -> usize {
        self.missing.iter().map(|missing| missing.cells).sum()
    }

    /// Returns the number of rows that reach the first `prepare` step.
    pub fn screened_rows(&self) -> usize {
        self.rows - self.screened.repeated_ids - self.screened.straight_lines
    }

    /// Returns one warning, in the current language, for each guessed encoding other than UTF-8.
    pub fn list_warnings(&self) -> Vec<Warning> {
        let mut files_by_encoding = IndexMap::<&str, Vec<&str>>::new();
        for file in &self.files {
            if let Some(encoding) = file.find_guessed_encoding() {
                files_by_encoding
                    .entry(encoding)
                    .or_default()
                    .push(&file.file);
            }
        }
        let mut warnings = Vec::new();
        for (encoding, files) in files_by_encoding {
            let message = tr!(
                "The encoding of {} was guessed to be {}.",
                quote_names(&files),
                quote_name(encoding)
            );
            // `encoding` applies to every file, so it would garble those that are in another one.
            let advice = if files.len() == self.files.len() {
                tr!(
                    "Check the accents and symbols in names and levels. To confirm or correct the \
                     guess, set `encoding`, or save the data as UTF-8."
                )
            } else {
                tr!(
                    "Check the accents and symbols in names and levels. To remove the doubt, save \
                     the data as UTF-8."
                )
            };
            warnings.push(Warning::new(
                WarningCode::GuessedEncoding,
                Vec::new(),
                message,
                advice,
            ));
        }
        warnings
    }
}

impl FileReading {
    fn find_guessed_encoding(&self) -> Option<&str> {
        self.notes
            .iter()
            .find_map(|note| match (note, &self.format) {
                (Note::GuessedEncoding, Format::Text { encoding, .. })
                | (Note::AssumedEncoding(encoding), _) => Some(encoding.as_str()),
                _ => None,
            })
    }
}

impl Format {
    /// Whether `key`, from `Data::iter_format_keys`, applies to this format.
    pub(super) fn supports_key(&self, key: &str) -> bool {
        match self {
            Self::Text { .. } => key != "sheet",
            Self::Excel { .. } | Self::OpenDocument { .. } => {
                !["delimiter", "encoding"].contains(&key)
            }
            Self::Spss | Self::Stata => key == "encoding",
            Self::Parquet => false,
        }
    }

    /// Returns the format's name in an error message.
    pub(super) fn get_description(&self) -> &'static str {
        match self {
            Self::Text { .. } => "a text file",
            Self::Excel { .. } => "an Excel workbook",
            Self::OpenDocument { .. } => "an OpenDocument spreadsheet",
            Self::Spss => "an SPSS file",
            Self::Stata => "a Stata file",
            Self::Parquet => "a Parquet file",
        }
    }

    /// Returns the encoding and the delimiter of a text file.
    pub(crate) fn get_text_dialect(&self) -> Option<(&String, char)> {
        match self {
            Self::Text {
                encoding,
                delimiter,
            } => Some((encoding, char::from(delimiter.to_byte()))),
            _ => None,
        }
    }
}
