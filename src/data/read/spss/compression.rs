//! Decompresses the rows of an SPSS file.

use std::io;
use std::io::{BufRead, Read};

use flate2::{Decompress, FlushDecompress, Status};

use super::dictionary::Header;
use super::variable::ELEMENT_SIZE;
use crate::data::read::error::ReadError;
use crate::data::read::typed::binary::BinaryReader;
use crate::data::read::typed::records::RecordStream;

const PADDING_CODE: u8 = 0;
const END_CODE: u8 = 252;
const LITERAL_CODE: u8 = 253;
const BLANK_CODE: u8 = 254;
const MISSING_CODE: u8 = 255;

/// Eight codes, each with a literal.
const MAX_GROUP_SIZE: usize = 9 * ELEMENT_SIZE;
const INPUT_SIZE: usize = 1 << 16;

type Element = [u8; ELEMENT_SIZE];

#[derive(Clone, Copy, PartialEq)]
pub enum Compression {
    None,
    Bytecode,
    /// Bytecode, compressed again as a series of zlib streams.
    Zlib,
}

impl Compression {
    pub fn from_code(code: i32) -> Result<Self, ReadError> {
        match code {
            0 => Ok(Self::None),
            1 => Ok(Self::Bytecode),
            2 => Ok(Self::Zlib),
            _ => Err(format!("its compression code {code} is unknown").into()),
        }
    }
}

/// `input` starts after the dictionary.
pub fn open_stream<'a>(
    mut input: BinaryReader<'a>,
    header: &Header,
) -> Result<Box<dyn RecordStream + 'a>, ReadError> {
    Ok(match header.compression {
        Compression::None => Box::new(input.into_inner()),
        Compression::Bytecode => Box::new(BytecodeStream::new(input.into_inner(), header)),
        Compression::Zlib => {
            let _header_offset = input.read_uint(8)?;
            let trailer_offset = input.read_uint(8)?;
            let trailer_size = input.read_uint(8)?;
            let compressed_size = trailer_offset
                .checked_sub(input.offset())
                .ok_or("its zlib header is invalid")?;
            input.check_remaining(compressed_size.saturating_add(trailer_size))?;
            let blocks = ZlibBlocks {
                input: input.into_inner().take(compressed_size),
                decoder: Decompress::new(true),
            };
            Box::new(BytecodeStream::new(blocks, header))
        }
    })
}

/// Expands groups of eight one-byte codes, each group followed by its literal elements.
struct BytecodeStream<Input> {
    input: Input,
    pending: Vec<u8>,
    is_finished: bool,
    /// The element that each code stands for.
    elements: [Element; 256],
}

impl<Input: Read> BytecodeStream<Input> {
    fn new(input: Input, header: &Header) -> Self {
        let mut elements = std::array::from_fn(|code| {
            header
                .byte_order
                .encode_f64(code as f64 - header.compression_bias)
        });
        elements[usize::from(BLANK_CODE)] = [b' '; ELEMENT_SIZE];
        elements[usize::from(MISSING_CODE)] = header.byte_order.encode_f64(f64::MIN);
        Self {
            input,
            pending: Vec::new(),
            is_finished: false,
            elements,
        }
    }

    /// Expands the complete groups of `pending` into `output`, and the last group too if
    /// `is_last_input`.
    fn expand_pending(
        &mut self,
        output: &mut Vec<u8>,
        is_last_input: bool,
    ) -> Result<(), ReadError> {
        let (mut remaining, partial_element) = self.pending.as_chunks::<ELEMENT_SIZE>();
        let min_element_count = if is_last_input {
            1
        } else {
            MAX_GROUP_SIZE / ELEMENT_SIZE
        };
        while !self.is_finished && remaining.len() >= min_element_count {
            let codes = remaining[0];
            remaining = &remaining[1..];
            if codes.iter().fold(true, |is_plain, code| {
                is_plain & !matches!(*code, PADDING_CODE | END_CODE | LITERAL_CODE)
            }) {
                output.extend_from_slice(
                    codes
                        .map(|code| self.elements[usize::from(code)])
                        .as_flattened(),
                );
                continue;
            }
            for code in codes {
                match code {
                    PADDING_CODE => {}
                    END_CODE => {
                        self.is_finished = true;
                        break;
                    }
                    LITERAL_CODE => {
                        output.extend_from_slice(
                            remaining.split_off_first().ok_or("it ends inside a row")?,
                        );
                    }
                    _ => output.extend_from_slice(&self.elements[usize::from(code)]),
                }
            }
        }
        if is_last_input && !self.is_finished {
            // `RecordReader` reports these bytes as a truncated row, unless they follow the
            // declared rows.
            output.extend_from_slice(partial_element);
            self.is_finished = true;
        }
        self.pending = [remaining.as_flattened(), partial_element].concat();
        Ok(())
    }
}

impl<Input: Read> RecordStream for BytecodeStream<Input> {
    fn fill_buffer(&mut self, buffer: &mut Vec<u8>, min_length: usize) -> Result<(), ReadError> {
        while buffer.len() < min_length && !self.is_finished {
            self.pending.reserve(INPUT_SIZE);
            let is_last_input = (&mut self.input)
                .take(INPUT_SIZE as u64)
                .read_to_end(&mut self.pending)?
                < INPUT_SIZE;
            self.expand_pending(buffer, is_last_input)?;
        }
        Ok(())
    }
}

/// Decompresses consecutive zlib streams, and verifies the checksum of each.
struct ZlibBlocks<Input> {
    input: Input,
    decoder: Decompress,
}

impl<Input: BufRead> Read for ZlibBlocks<Input> {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        loop {
            let input = self.input.fill_buf()?;
            let start_in = self.decoder.total_in();
            let start_out = self.decoder.total_out();
            if output.is_empty() || (input.is_empty() && start_in == 0) {
                return Ok(0);
            }
            let status = self
                .decoder
                .decompress(input, output, FlushDecompress::None)?;
            let read_size = self.decoder.total_in() - start_in;
            let output_size = self.decoder.total_out() - start_out;
            self.input.consume(read_size as usize);
            if status == Status::StreamEnd {
                self.decoder.reset(true);
            } else if read_size == 0 && output_size == 0 {
                return Err(io::Error::other("a zlib block is incomplete"));
            }
            if output_size > 0 {
                return Ok(output_size as usize);
            }
        }
    }
}
