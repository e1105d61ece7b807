//! Decodes bytes to text, for data files, plans, templates and stored JSON.

use std::borrow::Cow;
use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;
use std::{io, mem};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use unicode_normalization::UnicodeNormalization;

use crate::diagnostic::{ErrorCode, Fault};
use crate::i18n::{describe_io_error, format_integer, quote_name};

const MAX_BOM_BYTES: u64 = 3;
/// The detector is fed blocks of this size, up to `MAX_SCANNED_BYTES` in all.
const BLOCK_BYTES: usize = 1 << 12;
const MAX_SCANNED_BYTES: usize = 1 << 22;
/// The detector skips leading ASCII quickly and then scores every encoding on every byte, so that
/// part is bounded.
const MAX_SCORED_BYTES: usize = 1 << 14;

pub struct Decoded {
    /// The text in UTF-8. Invalid bytes are left for `find_undecoded_offset` to locate.
    pub reader: Box<dyn Read + Send>,
    pub encoding: &'static Encoding,
    /// Whether neither the file nor the plan named the encoding.
    pub is_guess: bool,
    /// Whether a byte-order mark named the encoding. It takes precedence over the plan.
    pub has_bom: bool,
}

pub fn decode_stream(
    mut bytes: impl Read + Send + 'static,
    plan_encoding: Option<&'static Encoding>,
) -> io::Result<Decoded> {
    let mut head = Vec::new();
    (&mut bytes).take(MAX_BOM_BYTES).read_to_end(&mut head)?;
    let from_bom = Encoding::for_bom(&head).map(|(encoding, _)| encoding);
    let declared = from_bom.or(plan_encoding);
    let encoding = match declared {
        Some(encoding) => encoding,
        None => guess_encoding(
            Cursor::new(mem::take(&mut head)).chain(&mut bytes),
            &mut head,
        )?,
    };
    // UTF-8 is passed through, so that a U+FFFD in the file stays distinct from an invalid byte.
    let reader = DecodeReaderBytesBuilder::new()
        .encoding((encoding != UTF_8).then_some(encoding))
        .utf8_passthru(true)
        .strip_bom(true)
        .build(Cursor::new(head).chain(bytes));
    Ok(Decoded {
        reader: Box::new(reader),
        encoding,
        is_guess: declared.is_none(),
        has_bom: from_bom.is_some(),
    })
}

/// Returns chardetng's guess for the start of `bytes`, and appends the bytes that it consumed to
/// `head`.
fn guess_encoding(mut bytes: impl Read, head: &mut Vec<u8>) -> io::Result<&'static Encoding> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let mut scored_bytes = 0;
    let mut is_last = false;
    while !is_last && scored_bytes < MAX_SCORED_BYTES && head.len() < MAX_SCANNED_BYTES {
        let start = head.len();
        is_last = (&mut bytes).take(BLOCK_BYTES as u64).read_to_end(head)? < BLOCK_BYTES;
        if detector.feed(&head[start..], is_last) {
            scored_bytes += BLOCK_BYTES;
        }
    }
    Ok(detector.guess(None, Utf8Detection::Allow))
}

/// Returns chardetng's guess for text that is already in memory.
pub fn detect_encoding(bytes: &[u8]) -> &'static Encoding {
    guess_encoding(bytes, &mut Vec::new()).expect("reading a slice cannot fail")
}

/// Decodes a whole stream. Bytes that do not decode give an error of kind `InvalidData`.
pub fn read_to_string(bytes: impl Read + Send + 'static) -> io::Result<String> {
    let mut decoded = decode_stream(bytes, None)?;
    let mut text = String::new();
    decoded.reader.read_to_string(&mut text)?;
    match find_undecoded_offset(text.as_bytes(), decoded.encoding) {
        Some(_) => Err(io::ErrorKind::InvalidData.into()),
        None => Ok(text),
    }
}

/// Returns the offset of the first bytes of `text`, read from a `Decoded`, that were invalid in
/// `encoding`.
pub fn find_undecoded_offset(text: &[u8], encoding: &'static Encoding) -> Option<usize> {
    if encoding == UTF_8 {
        Some(Encoding::utf8_valid_up_to(text)).filter(|valid| *valid < text.len())
    } else {
        memchr::memmem::find(text, "\u{fffd}".as_bytes())
    }
}

/// Removes invisible differences from `text`: padding, the kind of space or line break, and Unicode
/// composition.
pub fn normalize_text(text: &str) -> Cow<'_, str> {
    let text = text.trim_matches(|c: char| {
        c.is_whitespace() || matches!(c, '\0' | '\u{1a}' | '\u{200b}' | '\u{feff}')
    });
    if text.bytes().all(|byte| (b' '..0x80).contains(&byte)) {
        return text.into();
    }
    text.replace("\r\n", " ")
        .nfc()
        .map(|c| if c.is_whitespace() { ' ' } else { c })
        .collect()
}

/// Reads a hand-written file, such as a plan or a template. Errors have `code`. `help` is the help
/// for an unreadable file, and then for one of more than `max_bytes`.
pub fn read_text_file(
    path: &Path,
    max_bytes: usize,
    code: ErrorCode,
    help: [&str; 2],
) -> Result<String, Fault> {
    let quoted_path = quote_name(path.to_string_lossy());
    let build_read_fault = |error: io::Error| {
        Fault::new(
            code,
            format!(
                "cannot read {quoted_path}: {}",
                describe_io_error(error.kind())
            ),
        )
        .with_help(help[0])
    };
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(max_bytes as u64 + 1).read_to_end(&mut bytes))
        .map_err(build_read_fault)?;
    if bytes.len() > max_bytes {
        return Err(Fault::new(
            ErrorCode::Limit,
            format!(
                "{quoted_path} is over {} bytes long",
                format_integer(max_bytes)
            ),
        )
        .with_help(help[1]));
    }
    match read_to_string(Cursor::new(bytes)) {
        Ok(text) if text.starts_with("{\\rtf") => Err(Fault::new(
            code,
            format!("{quoted_path} was saved as rich text"),
        )
        .with_help(
            "save it again as plain text; in TextEdit, choose Format and then Make Plain Text",
        )),
        Ok(text) if !text.contains('\0') => Ok(text),
        _ => Err(Fault::new(code, format!("{quoted_path} is not plain text"))
            .with_help("save it again as plain text, with the encoding set to UTF-8")),
    }
}
