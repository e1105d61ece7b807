//! Reads integers, floats and byte strings in either byte order, with bounds checks.

use std::fs::File;
use std::io;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Take};

use crate::data::read::error::ReadError;

const BUFFER_SIZE: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq)]
pub enum ByteOrder {
    LittleEndian,
    BigEndian,
}

impl ByteOrder {
    /// Decodes an unsigned integer of up to 8 bytes.
    #[inline(always)]
    pub fn decode_uint(self, bytes: &[u8]) -> u64 {
        let mut word = [0; 8];
        word[..bytes.len()].copy_from_slice(bytes);
        match self {
            Self::LittleEndian => u64::from_le_bytes(word),
            Self::BigEndian => u64::from_be_bytes(word) >> (64 - 8 * bytes.len()),
        }
    }

    /// Decodes the first 8 of `bytes`.
    #[inline(always)]
    pub fn decode_f64(self, bytes: &[u8]) -> f64 {
        f64::from_bits(self.decode_uint(&bytes[..8]))
    }

    pub fn encode_f64(self, number: f64) -> [u8; 8] {
        match self {
            Self::LittleEndian => number.to_le_bytes(),
            Self::BigEndian => number.to_be_bytes(),
        }
    }
}

/// Checks each length against the remaining input before allocating, so a corrupt length cannot
/// exhaust memory.
pub struct BinaryReader<'a> {
    input: Take<Box<dyn BufRead + 'a>>,
    end_offset: u64,
    pub byte_order: ByteOrder,
}

impl<'a> BinaryReader<'a> {
    /// Moves the cursor of `file`, so only the most recent reader of a file is valid.
    pub fn from_file(
        mut file: &'a File,
        offset: u64,
        byte_order: ByteOrder,
    ) -> Result<Self, ReadError> {
        let end_offset = file.metadata()?.len();
        let length = end_offset
            .checked_sub(offset)
            .ok_or("it ends before its last row")?;
        file.seek(SeekFrom::Start(offset))?;
        let input: Box<dyn BufRead> = Box::new(BufReader::with_capacity(BUFFER_SIZE, file));
        Ok(Self {
            input: input.take(length),
            end_offset,
            byte_order,
        })
    }

    pub fn from_slice(bytes: &'a [u8], byte_order: ByteOrder) -> Self {
        let (input, end_offset): (Box<dyn BufRead>, _) = (Box::new(bytes), bytes.len() as u64);
        Self {
            input: input.take(end_offset),
            end_offset,
            byte_order,
        }
    }

    pub fn offset(&self) -> u64 {
        self.end_offset - self.input.limit()
    }

    pub fn is_at_end(&self) -> bool {
        self.input.limit() == 0
    }

    pub fn check_remaining(&self, length: u64) -> Result<(), ReadError> {
        match self.input.limit() {
            remaining if remaining >= length => Ok(()),
            remaining => Err(format!(
                "expected {length} bytes at offset {}, but {remaining} remain",
                self.offset()
            )
            .into()),
        }
    }

    pub fn read_bytes(&mut self, length: u64) -> Result<Vec<u8>, ReadError> {
        self.check_remaining(length)?;
        let mut bytes = vec![0; usize::try_from(length)?];
        self.input.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    /// Reads a byte string that follows its length, an integer of `prefix_size` bytes.
    pub fn read_prefixed_bytes(&mut self, prefix_size: u64) -> Result<Vec<u8>, ReadError> {
        let length = self.read_uint(prefix_size)?;
        self.read_bytes(length)
    }

    pub fn skip_bytes(&mut self, length: u64) -> Result<(), ReadError> {
        self.check_remaining(length)?;
        io::copy(&mut (&mut self.input).take(length), &mut io::sink())?;
        Ok(())
    }

    /// Reads an unsigned integer of `size` bytes, at most 8.
    pub fn read_uint(&mut self, size: u64) -> Result<u64, ReadError> {
        Ok(self.byte_order.decode_uint(&self.read_bytes(size)?))
    }

    pub fn read_i32(&mut self) -> Result<i32, ReadError> {
        Ok(self.read_uint(4)? as i32)
    }

    pub fn read_f64(&mut self) -> Result<f64, ReadError> {
        Ok(f64::from_bits(self.read_uint(8)?))
    }

    pub fn into_inner(self) -> Take<Box<dyn BufRead + 'a>> {
        self.input
    }
}
