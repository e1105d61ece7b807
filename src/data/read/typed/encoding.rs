//! Selects the text encoding of an SPSS or Stata file, and decodes its strings.

use std::borrow::Cow;
use std::fmt::Write;

use encoding_rs::{DecoderResult, Encoding, UTF_8};

use crate::data::options::Data;
use crate::data::read::Note;
use crate::diagnostic::{ErrorCode, Fault};
use crate::files::text;
use crate::i18n::quote_name;

const MAX_SAMPLE_STRINGS: usize = 200;
/// A named encoding only needs confirming, so the scan for non-ASCII cells stops after this many
/// bytes.
const MAX_CONFIRMATION_BYTES: usize = 1 << 16;

/// Distinct non-ASCII strings of a file, as evidence of its encoding.
pub struct TextSample {
    strings: indexmap::IndexSet<Vec<u8>>,
    plan_encoding: Option<&'static Encoding>,
    file_encoding: Option<&'static Encoding>,
    scanned_size: usize,
}

impl TextSample {
    pub fn new(options: &Data, file_encoding: Option<&'static Encoding>) -> Self {
        Self {
            strings: Default::default(),
            plan_encoding: options.resolve_encoding(),
            file_encoding,
            scanned_size: 0,
        }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        if !bytes.is_ascii()
            && self.strings.len() < MAX_SAMPLE_STRINGS
            && !self.strings.contains(bytes)
        {
            self.strings.insert(bytes.to_vec());
        }
    }

    pub fn count_scanned_bytes(&mut self, size: usize) {
        self.scanned_size += size;
    }

    pub fn is_empty(&self) -> bool {
        self.strings.is_empty()
    }

    pub fn is_full(&self) -> bool {
        let is_named = self.plan_encoding.or(self.file_encoding).is_some();
        self.strings.len() >= MAX_SAMPLE_STRINGS
            || (is_named && self.scanned_size >= MAX_CONFIRMATION_BYTES)
    }

    /// Returns the plan's encoding, else the file's or UTF-8 if the sample fits it, else a guess,
    /// which it adds to `notes`.
    pub fn select_encoding(
        &self,
        path: &str,
        notes: &mut Vec<Note>,
    ) -> Result<&'static Encoding, Fault> {
        let encoding = self.plan_encoding.or(self.file_encoding).unwrap_or(UTF_8);
        let valid_count = self
            .strings
            .iter()
            .filter(|bytes| is_valid(bytes, encoding))
            .count();
        if encoding.is_ascii_compatible() && 2 * valid_count >= self.strings.len() {
            return Ok(encoding);
        }
        let guess = self.guess_encoding();
        if self.plan_encoding.is_some() {
            let message = format!(
                "the text of {} is not valid {}",
                quote_name(path),
                encoding.name()
            );
            let help = format!(
                "remove `encoding`, or try `encoding = \"{}\"`",
                guess.name().to_lowercase()
            );
            return Err(Fault::new(ErrorCode::Encoding, message).with_help(help));
        }
        notes.push(Note::AssumedEncoding(guess.name().to_owned()));
        Ok(guess)
    }

    fn guess_encoding(&self) -> &'static Encoding {
        text::detect_encoding(&Vec::from_iter(self.strings.iter().map(Vec::as_slice)).join(&b'\n'))
    }
}

fn is_valid(bytes: &[u8], encoding: &'static Encoding) -> bool {
    // A string whose only non-ASCII bytes were dropped as an incomplete character is no evidence
    // for `encoding`.
    let (text, has_invalid_bytes) = decode_with_escapes(bytes, encoding);
    !has_invalid_bytes && !text.is_ascii()
}

/// Decodes a name, label or cell. An incomplete last character, which a fixed width cut off, is
/// dropped. Any other invalid byte becomes an escape such as `\xE9`, so that distinct strings stay
/// distinct.
pub fn decode_text<'a>(bytes: &'a [u8], encoding: &'static Encoding) -> Cow<'a, str> {
    let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
    text.unwrap_or_else(|| decode_with_escapes(bytes, encoding).0.into())
}

/// Also returns whether any byte was escaped.
fn decode_with_escapes(bytes: &[u8], encoding: &'static Encoding) -> (String, bool) {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let mut text = String::new();
    let mut offset = 0;
    let mut has_invalid_bytes = false;
    loop {
        text.reserve(bytes.len() - offset + char::MAX_LEN_UTF8);
        let (result, read_count) =
            decoder.decode_to_string_without_replacement(&bytes[offset..], &mut text, false);
        offset += read_count;
        match result {
            DecoderResult::InputEmpty => return (text, has_invalid_bytes),
            DecoderResult::OutputFull => {}
            DecoderResult::Malformed(invalid_count, lookahead_count) => {
                has_invalid_bytes = true;
                let end = offset - usize::from(lookahead_count);
                for byte in &bytes[end - usize::from(invalid_count)..end] {
                    _ = write!(text, "\\x{byte:02X}");
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_invalid_bytes_and_drops_an_incomplete_last_character() {
        assert_eq!(decode_text(b"S\xe3o Jo\xc3\xa3o", UTF_8), "S\\xE3o João");
        assert_eq!(decode_text(b"a\xc3\xa7a\xc3", UTF_8), "aça");
        assert_eq!(decode_text(b"\x93\xfa\x96", encoding_rs::SHIFT_JIS), "日");
    }
}
