//! Writes CSV. In every language it is comma-separated, with a decimal point.

use core::fmt::NumBuffer;
use std::io::Write;

use crate::numeric::round_to_ten_digits;

/// Spreadsheets need it to detect UTF-8. Some other programs read it as part of the first field, so
/// ASCII files omit it.
pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Formats records into a buffer. Each field is followed by a comma, and `end_record` replaces the
/// last one.
#[derive(Default)]
pub struct CsvWriter {
    buffer: Vec<u8>,
}

impl CsvWriter {
    pub fn with_capacity(byte_count: usize) -> Self {
        Self {
            buffer: Vec::with_capacity(byte_count),
        }
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.buffer
    }

    #[inline]
    pub fn write_empty(&mut self) {
        self.end_field();
    }

    /// Quotes `text` if necessary, and prefixes an apostrophe if a spreadsheet would evaluate it as
    /// a formula.
    pub fn write_text(&mut self, text: &str) {
        let is_formula = text.trim_start().starts_with(['=', '+', '-', '@'])
            && !text.parse::<f64>().is_ok_and(f64::is_finite);
        let prefix = if is_formula { "'" } else { "" };
        if text.contains([',', ';', '"', '\n', '\r', '\t']) {
            self.push_str(&format!("\"{prefix}{}\"", text.replace('"', "\"\"")));
        } else {
            self.push_str(prefix);
            self.push_str(text);
        }
        self.end_field();
    }

    #[inline]
    pub fn write_integer(&mut self, value: usize) {
        self.push_str(value.format_into(&mut NumBuffer::new()));
        self.end_field();
    }

    /// Writes `value` with ten significant digits, as `results.json` stores it. A non-finite value
    /// is an empty field.
    pub fn write_significant(&mut self, value: f64) {
        // Writing to a `Vec` cannot fail.
        _ = match round_to_ten_digits(value) {
            _ if !value.is_finite() => Ok(()),
            0.0 => write!(self.buffer, "0"),
            rounded if rounded.abs() < 1e-5 => write!(self.buffer, "{rounded:e}"),
            rounded => write!(self.buffer, "{rounded}"),
        };
        self.end_field();
    }

    /// Writes an integer exactly, a magnitude in `1e-3..1e9` with eight decimals, and any other
    /// `value` with seven significant digits. A non-finite value is an empty field. This is the
    /// fast path for files of millions of rows.
    #[inline]
    pub fn write_fixed(&mut self, value: f64) {
        if value == f64::from(value as i32) {
            self.push_str((value as i32).format_into(&mut NumBuffer::new()));
        } else if (1e-3..1e9).contains(&value.abs()) {
            self.push_eight_decimals(value);
        } else if value.is_finite() {
            self.push_str(&format!("{value:.6e}"));
        }
        self.end_field();
    }

    pub fn write_text_record(&mut self, fields: impl IntoIterator<Item = impl AsRef<str>>) {
        for field in fields {
            self.write_text(field.as_ref());
        }
        self.end_record();
    }

    /// The record must have at least one field.
    #[inline]
    pub fn end_record(&mut self) {
        self.buffer.pop();
        self.buffer.push(b'\n');
    }

    #[inline]
    fn end_field(&mut self) {
        self.buffer.push(b',');
    }

    #[inline]
    fn push_str(&mut self, text: &str) {
        self.buffer.extend_from_slice(text.as_bytes());
    }

    #[inline]
    fn push_eight_decimals(&mut self, value: f64) {
        let scaled = (value.abs() * 1e8 + 0.5) as u64;
        if value < 0.0 {
            self.buffer.push(b'-');
        }
        self.push_str((scaled / 100_000_000).format_into(&mut NumBuffer::new()));
        // The leading 1 preserves the fraction's leading zeros, and is then overwritten by the
        // decimal point.
        let point_index = self.buffer.len();
        self.push_str(
            (100_000_000 + (scaled % 100_000_000) as u32).format_into(&mut NumBuffer::new()),
        );
        self.buffer[point_index] = b'.';
    }
}

#[cfg(test)]
mod tests {
    use super::CsvWriter;

    fn format_record<T>(
        values: impl IntoIterator<Item = T>,
        write_field: fn(&mut CsvWriter, T),
    ) -> String {
        let mut writer = CsvWriter::default();
        for value in values {
            write_field(&mut writer, value);
        }
        writer.end_record();
        String::from_utf8(writer.into_bytes()).unwrap()
    }

    #[test]
    fn quotes_delimiters_and_escapes_formulas() {
        let actual = format_record(["a", "a,\"b\"", "=1+1", "-2", ""], CsvWriter::write_text);
        assert_eq!(actual, "a,\"a,\"\"b\"\"\",'=1+1,-2,\n");
    }

    #[test]
    fn formats_numbers_by_magnitude() {
        let values = [3.0, -0.012345678912, 2.5e-7, f64::NAN, f64::INFINITY];
        assert_eq!(
            format_record(values, CsvWriter::write_fixed),
            "3,-0.01234568,2.500000e-7,,\n"
        );
        assert_eq!(
            format_record(values, CsvWriter::write_significant),
            "3,-0.01234567891,2.5e-7,,\n"
        );
    }
}
