//! Detects the delimiter of a text file.

use super::chunks::find_records_end;
use super::padding::remove_padding;
use super::splitter::Splitter;
use crate::data::options::Delimiter;
use crate::diagnostic::{ErrorCode, Fault};

/// Returns the delimiter that splits the most lines into equal numbers of cells. `head` is the
/// start of the file, or all of it if `is_complete`.
pub fn detect_delimiter(
    head: &[u8],
    is_complete: bool,
    skipped_rows: usize,
) -> Result<Delimiter, Fault> {
    let try_delimiter = |delimiter: Delimiter| {
        DelimiterScore::from_head(head, is_complete, skipped_rows, delimiter)
    };
    let candidates = [
        Delimiter::Comma,
        Delimiter::Tab,
        Delimiter::Semicolon,
        Delimiter::Bar,
    ];
    let mut trials: Vec<DelimiterScore> =
        candidates.into_iter().filter_map(try_delimiter).collect();
    // Most text contains spaces, so they are a candidate only if no other delimiter splits the
    // lines.
    let is_weak = |trial: &DelimiterScore| {
        trial.score < trial.row_count
            || (trial.delimiter == Delimiter::Comma && has_only_decimal_commas(head))
    };
    if trials.iter().all(is_weak) {
        let spaces = [head, &remove_padding(head)].map(|text| {
            DelimiterScore::from_head(text, is_complete, skipped_rows, Delimiter::Space)
        });
        let best = spaces.into_iter().flatten().max_by_key(|trial| trial.score);
        if let Some(trial) = best
            && trial.score + 2 >= 2 * trial.row_count
        {
            trials.push(trial);
        }
    }
    trials.sort_by_key(|trial| std::cmp::Reverse((trial.score, trial.cell_count)));
    match trials.as_slice() {
        [best, next, ..] if best.score == next.score && best.cell_count <= 2 * next.cell_count => {
            let (first, second) = (best.delimiter, next.delimiter);
            let message = format!(
                "the cells could be separated by {} or by {}",
                first.get_plural_name(),
                second.get_plural_name()
            );
            let format_key = |delimiter: Delimiter| {
                format!(
                    "`delimiter = {:?}`",
                    char::from(delimiter.to_byte()).to_string()
                )
            };
            Err(
                Fault::new(ErrorCode::AmbiguousFile, message).with_help(format!(
                    "add {} or {} under `data`",
                    format_key(first),
                    format_key(second)
                )),
            )
        }
        _ => Ok(trials
            .first()
            .map_or(Delimiter::Comma, |trial| trial.delimiter)),
    }
}

/// Whether a run of spaces is one delimiter. Otherwise each space is, and two in a row enclose an
/// empty cell.
pub fn is_padded(head: &[u8], is_complete: bool, skipped_rows: usize) -> bool {
    let unpadded = remove_padding(head);
    let compute_score = |text| {
        DelimiterScore::from_head(text, is_complete, skipped_rows, Delimiter::Space)
            .map(|trial| trial.score)
    };
    unpadded != head && compute_score(&unpadded) >= compute_score(head)
}

/// Whether every comma stands between two digits.
fn has_only_decimal_commas(text: &[u8]) -> bool {
    let is_digit = |index: usize| text.get(index).is_none_or(u8::is_ascii_digit);
    memchr::memchr_iter(b',', text)
        .all(|index| is_digit(index.wrapping_sub(1)) && is_digit(index + 1))
}

struct DelimiterScore {
    delimiter: Delimiter,
    row_count: usize,
    /// The most frequent cell count among the rows that it splits.
    cell_count: usize,
    /// One for each row that it splits, and one more for each that has `cell_count` cells or is
    /// part of a triangle.
    score: usize,
}

impl DelimiterScore {
    fn from_head(
        head: &[u8],
        is_complete: bool,
        skipped_rows: usize,
        delimiter: Delimiter,
    ) -> Option<Self> {
        memchr::memchr(delimiter.to_byte(), head)?;
        let (records_end, open_quote) = find_records_end(head, delimiter.to_byte());
        let head = if is_complete && open_quote.is_none() {
            head
        } else {
            &head[..records_end]
        };
        let mut splitter = Splitter::new(delimiter.to_byte());
        let split = splitter.split_chunk(head);
        let non_blank = split
            .records
            .iter()
            .skip(skipped_rows)
            .filter(|record| !split.is_blank_from(record, 0));
        let mut widths: Vec<usize> = non_blank.map(|record| record.cell_count as usize).collect();
        let row_count = widths.len();
        // Under its header, each row of a lower triangle has one more cell than the last.
        let is_triangle = delimiter == Delimiter::Space
            && row_count > 3
            && widths[1..].is_sorted_by(|a, b| a + 1 == *b);
        widths.retain(|cells| *cells > 1);
        widths.sort_unstable();
        let longest_run = widths.chunk_by(PartialEq::eq).max_by_key(|run| run.len())?;
        let regular_count = if is_triangle {
            widths.len()
        } else {
            longest_run.len()
        };
        Some(Self {
            delimiter,
            row_count,
            cell_count: longest_run[0],
            score: widths.len() + regular_count,
        })
    }
}

/// Returns the delimiter that a first line such as `sep=;` declares for Excel.
pub fn parse_declaration(head: &[u8]) -> Option<Delimiter> {
    let line = head.split(|byte| matches!(byte, b'\n' | b'\r')).next()?;
    let (key, rest) = line
        .strip_prefix(b"\"")
        .unwrap_or(line)
        .split_first_chunk::<4>()?;
    let delimiter = Delimiter::ALL
        .into_iter()
        .find(|delimiter| rest.first() == Some(&delimiter.to_byte()))?;
    key.eq_ignore_ascii_case(b"sep=").then_some(delimiter)
}
