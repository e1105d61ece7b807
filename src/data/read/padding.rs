//! Turns columns that are aligned with runs of spaces, as Mplus and Fortran write them, into
//! space-delimited text.

use std::io;
use std::io::{Cursor, Read};

const BLOCK_BYTES: u64 = 1 << 16;

/// Leaves one space between cells and none at either end of a line. Line ends and quoted cells are
/// unchanged.
pub struct UnpaddingReader<R> {
    inner: R,
    input: Vec<u8>,
    output: Cursor<Vec<u8>>,
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    LineStart,
    InCell,
    InQuotes,
    /// Directly after a closing quote, which may be the first half of a doubled one.
    AfterQuotes,
    BetweenCells,
}

impl<R: Read> UnpaddingReader<R> {
    pub fn new(inner: R) -> Self {
        Self {
            inner,
            input: Vec::new(),
            output: Cursor::default(),
            state: State::LineStart,
        }
    }
}

impl<R: Read> Read for UnpaddingReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.output.position() == self.output.get_ref().len() as u64 {
            self.input.clear();
            if (&mut self.inner)
                .take(BLOCK_BYTES)
                .read_to_end(&mut self.input)?
                == 0
            {
                break;
            }
            self.output.set_position(0);
            self.output.get_mut().clear();
            self.state = append_unpadded(&self.input, self.state, self.output.get_mut());
        }
        self.output.read(buffer)
    }
}

/// Like `UnpaddingReader`, for text in memory.
pub fn remove_padding(text: &[u8]) -> Vec<u8> {
    let mut output = Vec::with_capacity(text.len());
    append_unpadded(text, State::LineStart, &mut output);
    output
}

/// Returns the state after `input`.
fn append_unpadded(input: &[u8], mut state: State, output: &mut Vec<u8>) -> State {
    for &byte in input {
        state = match (state, byte) {
            (State::InQuotes, b'"') => State::AfterQuotes,
            (State::InQuotes, _) => State::InQuotes,
            (_, b'\n' | b'\r') => State::LineStart,
            (State::LineStart, b' ' | b'\t') => continue,
            (_, b' ' | b'\t') => {
                state = State::BetweenCells;
                continue;
            }
            _ => {
                if state == State::BetweenCells {
                    output.push(b' ');
                }
                if byte == b'"' && state != State::InCell {
                    State::InQuotes
                } else {
                    State::InCell
                }
            }
        };
        output.push(byte);
    }
    state
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn collapses_runs_outside_quotes_across_blocks() {
        let (padded, expected) = (
            "  1 \t -2.5  \r\n \"a  \"\" b\"   5\"  x\n",
            "1 -2.5\r\n\"a  \"\" b\" 5\" x\n",
        );
        let mut actual = String::new();
        UnpaddingReader::new(padded.repeat(9000).as_bytes())
            .read_to_string(&mut actual)
            .unwrap();
        assert!(actual == expected.repeat(9000));
    }
}
