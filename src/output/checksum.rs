//! Checksums of output files. They ignore carriage returns in text, which git adds on Windows.

use std::fs::File;
use std::io;
use std::io::{BufReader, Write};
use std::path::Path;

const HEX_DIGITS: usize = 32;

/// Hashes the bytes that pass through it to `inner`.
pub struct ChecksumWriter<W> {
    inner: W,
    hasher: blake3::Hasher,
    is_text: bool,
}

impl<W: Write> ChecksumWriter<W> {
    pub fn new(inner: W, file_name: &str) -> Self {
        let is_text = !file_name.ends_with(".docx") && !file_name.ends_with(".xlsx");
        Self {
            inner,
            hasher: blake3::Hasher::new(),
            is_text,
        }
    }

    pub fn compute_checksum(&self) -> String {
        self.hasher.finalize().to_hex()[..HEX_DIGITS].to_owned()
    }
}

impl<W: Write> Write for ChecksumWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = &bytes[..self.inner.write(bytes)?];
        let mut start = 0;
        if self.is_text {
            for end in memchr::memchr_iter(b'\r', written) {
                self.hasher.update(&written[start..end]);
                start = end + 1;
            }
        }
        self.hasher.update(&written[start..]);
        Ok(written.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

pub fn compute_file_checksum(directory: &Path, file_name: &str) -> io::Result<String> {
    let mut writer = ChecksumWriter::new(io::sink(), file_name);
    io::copy(
        &mut BufReader::with_capacity(1 << 18, File::open(directory.join(file_name))?),
        &mut writer,
    )?;
    Ok(writer.compute_checksum())
}

pub fn compute_text_checksum(text: &str) -> String {
    let mut writer = ChecksumWriter::new(io::sink(), "");
    writer
        .write_all(text.as_bytes())
        .expect("a sink accepts every write");
    writer.compute_checksum()
}
