//! Adapters for the `parquet` crate's input, which make it thread-safe and bound its allocations.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex};

use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result as ParquetResult};
use parquet::file::reader::{ChunkReader, Length};

/// A file with its own offset for each reader. The library's reader for `File` shares one offset
/// among threads.
pub struct SharedFile {
    file: Arc<Mutex<File>>,
    offset: u64,
    length: u64,
}

impl SharedFile {
    pub fn new(file: File) -> std::io::Result<Self> {
        Ok(Self {
            length: file.metadata()?.len(),
            file: Arc::new(Mutex::new(file)),
            offset: 0,
        })
    }
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let mut file = self.file.lock().expect("no read panics");
        file.seek(SeekFrom::Start(self.offset))?;
        let length = file.read(buffer)?;
        self.offset += length as u64;
        Ok(length)
    }
}

impl Length for SharedFile {
    fn len(&self) -> u64 {
        self.length
    }
}

impl ChunkReader for SharedFile {
    type T = BufReader<Self>;

    fn get_read(&self, offset: u64) -> ParquetResult<Self::T> {
        Ok(BufReader::new(Self {
            file: self.file.clone(),
            offset,
            length: self.length,
        }))
    }

    fn get_bytes(&self, offset: u64, length: usize) -> ParquetResult<bytes::Bytes> {
        let mut bytes = vec![0; length.min(self.length as usize + 1)];
        self.get_read(offset)?.read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}

/// Rejects a dictionary page that declares more values than it can hold. The library allocates them
/// all first.
pub struct CheckedPages(pub Box<dyn PageReader>);

impl PageReader for CheckedPages {
    fn get_next_page(&mut self) -> ParquetResult<Option<Page>> {
        match self.0.get_next_page()? {
            Some(Page::DictionaryPage {
                buf, num_values, ..
            }) if num_values as usize > 8 * buf.len() => Err(ParquetError::General(format!(
                "a dictionary of {} bytes declares {num_values} values",
                buf.len()
            ))),
            page => Ok(page),
        }
    }

    fn peek_next_page(&mut self) -> ParquetResult<Option<PageMetadata>> {
        self.0.peek_next_page()
    }

    fn skip_next_page(&mut self) -> ParquetResult<()> {
        self.0.skip_next_page()
    }
}

impl Iterator for CheckedPages {
    type Item = ParquetResult<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}
