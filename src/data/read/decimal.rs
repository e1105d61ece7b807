//! Detects the decimal mark, and parses numbers with decimal marks and thousands separators.
//!
//! Cells are first parsed with the mark that the first rows suggest. Those that fail stay text
//! until the whole file has been read. A cell that is then still ambiguous stays text, and is
//! rejected wherever a number is needed.

use crate::data::options::Decimal;
use crate::data::value::parse_number;
use crate::data::{Column, ColumnBuilder, Value};

const MARKS: [Decimal; 2] = [Decimal::Point, Decimal::Comma];

/// The evidence about a file's decimal mark before its rows are read.
#[derive(Clone, Copy)]
pub struct DecimalDetector {
    /// The mark for the first parse of each cell.
    pub initial_mark: Option<Decimal>,
    is_stated: bool,
    /// Locales with decimal commas use semicolons as the delimiter.
    has_semicolons: bool,
    /// Survey services join the codes of a multiple response with commas, in any order.
    is_from_service: bool,
    /// Whether numeric columns are stored as numbers, and so say nothing of the mark.
    is_typed: bool,
}

/// A cell parsed with one of the marks.
struct Numeral {
    number: f64,
    /// Whether the other mark separates its thousands.
    is_grouped: bool,
}

fn parse_numeral(text: &str, mark: Decimal) -> Option<Numeral> {
    let (decimal_mark, separator) = if mark == Decimal::Point {
        ('.', ',')
    } else {
        (',', '.')
    };
    let (sign, text) = text
        .strip_prefix(['-', '−'])
        .map_or((1.0, text), |rest| (-1.0, rest));
    if !text.starts_with(|first: char| first.is_ascii_digit() || first == decimal_mark) {
        return None;
    }
    let (integer_part, fraction) = text.split_once(decimal_mark).unwrap_or((text, ""));
    let groups: Vec<&str> = integer_part.split([separator, ' ', '\'', '’']).collect();
    let is_digits = |group: &&str| group.bytes().all(|byte| byte.is_ascii_digit());
    let are_thousands = (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3)
        && groups.iter().all(is_digits);
    if groups.len() > 1 && !are_thousands {
        return None;
    }
    let plain = if text.contains(decimal_mark) {
        format!("{}.{fraction}", groups.concat())
    } else {
        groups.concat()
    };
    Some(Numeral {
        number: sign * parse_number(plain.as_bytes())? + 0.0,
        is_grouped: integer_part.contains(separator),
    })
}

/// Parses `text` with whichever decimal mark succeeds.
pub fn parse_with_any_mark(text: &str) -> Option<f64> {
    parse_number(text.as_bytes()).or_else(|| {
        MARKS
            .into_iter()
            .find_map(|mark| Some(parse_numeral(text, mark)?.number))
    })
}

pub fn is_numeral(text: &str) -> bool {
    parse_with_any_mark(text).is_some()
}

/// Returns the number of codes in a multiple response such as `1,3,4`.
fn count_response_codes(text: &str) -> Option<usize> {
    let codes = text
        .split(',')
        .map(|part| part.parse::<u8>().ok().filter(|_| !part.starts_with('0')));
    let codes: Vec<u8> = codes.collect::<Option<_>>()?;
    (codes.len() > 1 && codes.is_sorted_by(|a, b| a < b) && codes[codes.len() - 1] <= 20)
        .then_some(codes.len())
}

/// Whether `text` could be two codes of a multiple response in any order, such as `12,3`.
fn is_code_pair(text: &str) -> bool {
    let is_code =
        |part: &str| !part.starts_with('0') && part.parse::<u8>().is_ok_and(|code| code < 100);
    text.split_once(',')
        .is_some_and(|(first, second)| first != second && is_code(first) && is_code(second))
}

/// Returns the number in a cell such as `45%` or `12,5 %`.
fn parse_percentage(text: &str) -> Option<f64> {
    let numeral = text.strip_suffix('%')?.trim_end();
    MARKS.into_iter().find_map(|mark| {
        Some(
            parse_numeral(numeral, mark)
                .filter(|numeral| !numeral.is_grouped)?
                .number,
        )
    })
}

/// Converts each percentage to a number with its text as the label. Does nothing if `column` has
/// ranges such as `1-10%`, or plain numbers that could be proportions.
fn parse_percentages(column: &mut Column) {
    let mut percentages = iter_texts(column)
        .filter(|text| text.ends_with('%'))
        .peekable();
    let has_percentages = percentages.peek().is_some();
    if !percentages.all(|text| parse_percentage(text).is_some()) || !has_percentages {
        return;
    }
    drop(percentages);
    if column.count_cells(|value| value.is_fraction() || value.as_number() == Some(1.0)) == 0 {
        *column = column.map_entries(|value| match value {
            Value::Text(text) if let Some(number) = parse_percentage(text) => {
                Value::Labelled(number, text.clone())
            }
            _ => value.clone(),
        });
    }
}

impl DecimalDetector {
    /// For a file whose numbers are stored as numbers.
    pub fn for_typed_file(plan_mark: Option<Decimal>) -> Self {
        Self {
            is_typed: true,
            ..Self::from_preview(std::iter::empty(), plan_mark, false, false)
        }
    }

    pub fn from_preview<'a>(
        cells: impl Iterator<Item = &'a str>,
        plan_mark: Option<Decimal>,
        has_semicolons: bool,
        is_from_service: bool,
    ) -> Self {
        let mut marks = Self {
            initial_mark: plan_mark,
            is_stated: plan_mark.is_some(),
            has_semicolons,
            is_from_service,
            is_typed: false,
        };
        if plan_mark.is_none() {
            let marked = cells
                .filter(|cell| cell.bytes().any(|byte| matches!(byte, b'.' | b',')))
                .take(200);
            marks.initial_mark = match marks.count_votes(marked) {
                [0, 0] if has_semicolons && !is_from_service => None,
                [points, commas] => Some(if commas > points {
                    Decimal::Comma
                } else {
                    Decimal::Point
                }),
            };
        }
        marks
    }

    /// For the numerals that a sheet stores as text. No delimiter hints at the locale, so `1.234`
    /// alone is ambiguous.
    pub fn from_sheet(
        numerals: &[&str],
        plan_mark: Option<Decimal>,
        is_from_service: bool,
    ) -> Self {
        let mut marks =
            Self::from_preview(numerals.iter().copied(), plan_mark, false, is_from_service);
        if plan_mark.is_none()
            && !is_from_service
            && marks.count_votes(numerals.iter().copied()) == [0, 0]
        {
            marks.initial_mark = None;
        }
        marks
    }

    /// Counts the `cells` that parse only with a point, and those that parse only with a comma.
    fn count_votes<'a>(self, cells: impl Iterator<Item = &'a str>) -> [usize; 2] {
        let mut votes = [0, 0];
        let may_be_multiple_response = |cell: &str| {
            if self.is_from_service {
                is_code_pair(cell)
            } else {
                !self.has_semicolons && count_response_codes(cell).is_some()
            }
        };
        for cell in cells.filter(|cell| !may_be_multiple_response(cell)) {
            match MARKS.map(|mark| parse_numeral(cell, mark).is_some()) {
                [true, false] => votes[0] += 1,
                [false, true] => votes[1] += 1,
                _ => {}
            }
        }
        votes
    }

    /// Parses the numerals in `columns` that are still text, and returns the file's decimal mark if
    /// it is known.
    pub fn resolve_numerals(self, columns: &mut [Column]) -> Option<Decimal> {
        let has_fractions = || {
            let mut parsed = columns
                .iter()
                .filter(|column| !self.is_typed || iter_texts(column).next().is_some());
            parsed.any(|column| (0..column.len()).any(|row| column.get(row).is_fraction()))
        };
        let may_be_numbers = |column: &Column| {
            iter_texts(column).any(is_numeral)
                && !iter_texts(column)
                    .any(|text| count_response_codes(text).is_some_and(|codes| codes > 2))
        };
        let unparsed_columns: Vec<usize> = (0..columns.len())
            .filter(|&column| may_be_numbers(&columns[column]))
            .collect();
        let mark = match self.count_votes(
            unparsed_columns
                .iter()
                .flat_map(|&column| iter_texts(&columns[column])),
        ) {
            [0, 0] => self.initial_mark,
            _ if self.is_stated || (self.initial_mark.is_some() && has_fractions()) => {
                self.initial_mark
            }
            [_, 0] => Some(Decimal::Point),
            [0, _] => Some(Decimal::Comma),
            _ => self.initial_mark,
        };
        for column in unparsed_columns {
            let column = &mut columns[column];
            let has_unambiguous_groups = |mark, text: &str| {
                parse_numeral(text, mark).is_some_and(|numeral| numeral.is_grouped)
                    && MARKS
                        .iter()
                        .any(|mark| parse_numeral(text, *mark).is_none())
            };
            // `1,234` has a thousands separator only if the plan gives `decimal`, or its column has
            // a number such as `1,234.5`.
            let allows_groups = self.is_stated
                || mark.is_some_and(|mark| {
                    iter_texts(column).any(|text| has_unambiguous_groups(mark, text))
                });
            let parse_cell = |text: &str| match mark {
                Some(mark) => {
                    parse_numeral(text, mark).filter(|numeral| allows_groups || !numeral.is_grouped)
                }
                None => parse_numeral(text, Decimal::Point).filter(|_| !text.contains(['.', ','])),
            };
            let parsed_column = column.map_entries(|value| match value {
                Value::Text(text) => parse_cell(text)
                    .map_or_else(|| value.clone(), |numeral| Value::Number(numeral.number)),
                _ => value.clone(),
            });
            let mut rebuilt = ColumnBuilder::default();
            rebuilt.append_column(&parsed_column);
            *column = rebuilt.finish();
        }
        for column in columns {
            parse_percentages(column);
        }
        mark
    }
}

fn iter_texts(column: &Column) -> impl Iterator<Item = &str> {
    column
        .iter_entries()
        .filter(|(value, _)| value.is_text())
        .filter_map(|(value, _)| value.as_text())
}

/// Returns the problem and the help for `text` that is a number with either mark. `plan_mark` is
/// the plan's `decimal`.
pub fn describe_ambiguity(text: &str, plan_mark: Option<Decimal>) -> Option<(String, String)> {
    let format_key = |mark: Decimal| format!("`decimal = \"{}\"`", char::from(mark.to_byte()));
    Some(
        match (MARKS.map(|mark| parse_numeral(text, mark)), plan_mark) {
            ([None, None], _) => return None,
            (_, Some(mark)) => (
                format!("which is not a number under {}", format_key(mark)),
                "correct the cell, or change `decimal`".to_owned(),
            ),
            ([Some(point), Some(comma)], None) => (
                format!("which could mean {} or {}", point.number, comma.number),
                format!(
                    "under `data`, add {} for the first or {} for the second",
                    format_key(Decimal::Point),
                    format_key(Decimal::Comma)
                ),
            ),
            _ if is_code_pair(text) => (
                "which could be a number with a decimal comma, or two ticked boxes".to_owned(),
                format!(
                    "if it is a number, write all numbers with one mark, and for commas add {} \
                     under `data`; if not, `recode` or `blank` it",
                    format_key(Decimal::Comma)
                ),
            ),
            _ => (
                "but other numbers in the file have the other decimal mark".to_owned(),
                "write them all one way, and say which with `decimal = \".\"` or `decimal = \
                 \",\"` under `data`"
                    .to_owned(),
            ),
        },
    )
}
