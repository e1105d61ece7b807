//! Distinguishes header rows from data rows, by comparing a row's cells with the answers below
//! them.

use std::cell::LazyCell;

use foldhash::{HashMap, HashSet};

use super::decimal::{is_numeral, parse_with_any_mark};
use super::header_detection::Row;
use crate::data::missing::DEFAULT_MISSING_CODES;
use crate::data::options::Data;

/// The maximum number of additional header rows below the column names.
const MAX_FURTHER_HEADERS: usize = 3;
/// A column of words is categorical if a new row has at most this probability of a new word.
const MAX_NOVELTY: f64 = 0.25;
/// A row is a header if a respondent would give all its new words with a lower probability than
/// this.
const MAX_HEADER_PROBABILITY: f64 = 1e-3;
const MAX_CONCLUSIVE_PROBABILITY: f64 = 1e-6;
/// Fewer sorted decimals than this may be in order by chance.
const MIN_SORTED_DECIMALS: usize = 10;

type WordCounts<'a> = HashMap<&'a str, usize>;

/// The answers in one column of some rows.
#[derive(Default)]
pub struct ColumnProfile<'a> {
    number_count: usize,
    answer_count: usize,
    word_counts: WordCounts<'a>,
}

impl<'a> ColumnProfile<'a> {
    pub fn new(cells: impl Iterator<Item = &'a str>) -> Self {
        let mut profile = Self::default();
        for cell in cells.filter(|cell| !cell.is_empty() && !DEFAULT_MISSING_CODES.contains(cell)) {
            profile.answer_count += 1;
            if is_numeral(cell) {
                profile.number_count += 1;
            } else {
                *profile.word_counts.entry(cell).or_default() += 1;
            }
        }
        profile
    }

    pub fn is_numeric(&self) -> bool {
        self.number_count > 0 && 5 * self.number_count >= 4 * self.answer_count
    }

    /// The Good-Turing estimate of the probability that one more row has a word that is not in
    /// `vocabulary`, which counts the words of this column and possibly of others.
    fn estimate_novelty(&self, vocabulary: &WordCounts) -> f64 {
        let singleton_count = self
            .word_counts
            .keys()
            .filter(|word| vocabulary[*word] == 1)
            .count();
        (singleton_count + 1) as f64 / (self.answer_count + 1) as f64
    }

    /// A column with one word does not count: it may be a checkbox that repeats its name, or a sort
    /// key.
    fn is_categorical(&self, vocabulary: &WordCounts) -> bool {
        self.word_counts.len() > 1 && self.estimate_novelty(vocabulary) <= MAX_NOVELTY
    }
}

/// Returns the cells of `row` that are not missing, with their column indexes.
fn list_answers<'a>(row: &Row<'a>, options: &Data) -> impl Iterator<Item = (usize, &'a str)> {
    let is_code = |cell: &str| {
        DEFAULT_MISSING_CODES.contains(&cell)
            || options.missing_codes.iter().any(|code| code.0 == cell)
    };
    row.cells
        .iter()
        .copied()
        .enumerate()
        .filter(move |(_, cell)| !cell.is_empty() && !is_code(cell))
}

/// Why the row that should hold the column names looks like data.
pub enum DataEvidence {
    None,
    /// Most of its cells are numbers that make no sense as names.
    Numbers,
    /// Its cells recur in their columns, and some are numbers or are equal to each other.
    Answers,
    /// Its cells recur in their columns, but could be names: a column `lunch` can hold `lunch` and
    /// `no lunch`.
    DistinctWords,
}

pub fn find_data_evidence(row: &Row, below: &[Row], options: &Data) -> DataEvidence {
    let mut number_count = 0;
    let mut mismatch_count = 0;
    let mut recurring = Vec::new();
    for (column, cell) in list_answers(row, options) {
        let others = below.iter().filter(|other| other.cells != row.cells);
        let profile = ColumnProfile::new(others.map(|other| other.get(column)));
        if is_numeral(cell) {
            number_count += usize::from(profile.is_numeric());
        } else if profile.word_counts.contains_key(cell) {
            if profile.word_counts.len() > 1 || profile.is_numeric() {
                recurring.push(cell);
            }
        } else {
            mismatch_count +=
                usize::from(profile.is_numeric() || profile.is_categorical(&profile.word_counts));
        }
        // An ordinary header is recognised within a few columns.
        if mismatch_count >= 4 + number_count + recurring.len() {
            break;
        }
    }
    let match_count = recurring.len() + number_count;
    let is_like_data = !recurring.is_empty() && match_count > 1 && match_count > 3 * mismatch_count;
    if is_like_data && (number_count > 0 || HashSet::from_iter(&recurring).len() < recurring.len())
    {
        DataEvidence::Answers
    } else if has_numbers_as_names(row, below.first()) {
        DataEvidence::Numbers
    } else if is_like_data && mismatch_count == 0 {
        DataEvidence::DistinctWords
    } else {
        DataEvidence::None
    }
}

/// Sorted numbers, such as years or wavelengths, are plausible column names. Other numbers are a
/// row of data.
fn has_numbers_as_names(row: &Row, next: Option<&Row>) -> bool {
    let parse_numbers = |row: &Row| {
        row.cells
            .iter()
            .filter_map(|cell| parse_with_any_mark(cell))
            .collect::<Vec<f64>>()
    };
    let are_decimals = |numbers: &[f64]| {
        2 * numbers
            .iter()
            .filter(|number| number.fract() != 0.0)
            .count()
            > numbers.len()
    };
    let numbers = parse_numbers(row);
    let is_sorted = numbers.is_sorted_by(|a, b| a < b) || numbers.is_sorted_by(|a, b| a > b);
    let may_be_chance = numbers.len() < MIN_SORTED_DECIMALS
        && numbers.len() == row.cells.len()
        && are_decimals(&numbers)
        && next.is_some_and(|next| are_decimals(&parse_numbers(next)));
    2 * numbers.len() > row.count_filled_cells() && (!is_sorted || may_be_chance)
}

/// The evidence that a row is a further header.
pub struct HeaderEvidence<'a> {
    /// Its words that occur nowhere below, in numeric or categorical columns, with their column
    /// indexes.
    new_words: Vec<(usize, &'a str)>,
    /// How likely a respondent is to give a new word in all of those columns.
    probability: f64,
}

impl<'a> HeaderEvidence<'a> {
    /// Returns `None` if `row` could well be a respondent like those of `reference`.
    fn from_row(row: &Row<'a>, reference: &[Row], options: &Data) -> Option<Self> {
        // Items share their answers, so the words of all columns are pooled. An ordinary row ends
        // the loop without them.
        let vocabulary = LazyCell::new(|| {
            ColumnProfile::new(reference.iter().flat_map(|row| &row.cells).copied()).word_counts
        });
        let mut evidence = Self {
            new_words: Vec::new(),
            probability: 1.0,
        };
        let mut match_count = 0;
        let mut numeric_count = 0;
        for (column, cell) in list_answers(row, options) {
            let profile = ColumnProfile::new(reference.iter().map(|row| row.get(column)));
            let fits_column = profile.word_counts.contains_key(cell)
                || (profile.number_count > 0 && is_numeral(cell));
            if fits_column || vocabulary.contains_key(cell) {
                match_count += 1;
            } else if profile.is_numeric() || profile.is_categorical(&vocabulary) {
                numeric_count += usize::from(profile.is_numeric());
                evidence.probability *= profile.estimate_novelty(&vocabulary);
                evidence.new_words.push((column, cell));
            }
            if 5 * match_count > row.cells.len() {
                return None;
            }
        }
        // One word throughout may be someone's "Refused". "Response" is SurveyMonkey's second
        // header row.
        let is_varied = evidence.count_distinct_words() > 1
            || evidence.new_words.first()?.1.ends_with("Response");
        let is_improbable = numeric_count > 1 || evidence.probability < MAX_HEADER_PROBABILITY;
        (is_varied && is_improbable && 4 * match_count <= evidence.new_words.len())
            .then_some(evidence)
    }

    fn count_distinct_words(&self) -> usize {
        self.new_words
            .iter()
            .map(|(_, word)| word)
            .collect::<HashSet<_>>()
            .len()
    }

    pub fn get_example_word(&self) -> &'a str {
        self.new_words[0].1
    }

    pub fn is_conclusive(&self) -> bool {
        self.probability < MAX_CONCLUSIVE_PROBABILITY && self.count_distinct_words() > 3
    }
}

/// Returns the evidence for each of the first rows of `data` that is a further header.
pub fn find_leading_headers<'a>(
    header: Option<&Row>,
    data: &[Row<'a>],
    options: &Data,
) -> Vec<HeaderEvidence<'a>> {
    // Below a repeat of the column names, the further header rows are repeated too.
    let is_repeat =
        |row: &Row| header.is_some_and(|header| row.cells.get(1..) == header.cells.get(1..));
    let data = &data[..data.iter().position(is_repeat).unwrap_or(data.len())];
    let mut headers = Vec::new();
    for (index, row) in data.iter().enumerate().take(MAX_FURTHER_HEADERS) {
        // Where there are rows to spare, those that could be headers are not part of the reference.
        let reference = &data[if data.len() > 4 * MAX_FURTHER_HEADERS {
            MAX_FURTHER_HEADERS
        } else {
            index + 1
        }..];
        match HeaderEvidence::from_row(row, reference, options) {
            Some(evidence) if reference.len() >= 3 => headers.push(evidence),
            _ => break,
        }
    }
    headers
}

/// Whether the first row of `below` spells out, as a question, each of the short and distinct names
/// in `header`.
pub fn starts_with_questions(header: &Row, below: &[Row], options: &Data) -> bool {
    let headers = find_leading_headers(Some(header), below, options);
    let Some(evidence) = headers.first() else {
        return false;
    };
    let words = &evidence.new_words;
    let names: HashSet<&str> = words
        .iter()
        .map(|&(column, _)| header.get(column))
        .filter(|name| !name.is_empty())
        .collect();
    // Chinese and Japanese are written without spaces, in three bytes a character.
    let is_phrase = |text: &str| text.contains(' ') || text.len() > 2 * text.chars().count();
    let is_question = |&&(column, text): &&(usize, &str)| {
        is_phrase(text) && text.len() > header.get(column).len()
    };
    let distinct_count = evidence.count_distinct_words();
    names.len() == words.len()
        && distinct_count >= 3
        && 2 * distinct_count > words.len()
        && 2 * words.iter().filter(is_question).count() > words.len()
}
