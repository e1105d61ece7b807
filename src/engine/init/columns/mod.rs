//! Profiles each column of a file: its kind, its counts and its missing-value codes.

mod classify;
mod kind;

pub use kind::{ColumnKind, Exclusion};
use rayon::prelude::*;

use super::metadata;
use super::names::{ColumnName, find_stems};
use crate::data::likert_scales::normalize_words;
use crate::data::ratings::is_conventional_code;
use crate::data::{Column, Dataset, Reading, Rows, Value, is_id_name, likert_scales};

/// The count of distinct values stops at this, except in a column that may be an id.
const MAX_COUNTED_VALUES: usize = 3000;
const SAMPLE_ROWS: usize = 5000;

pub struct ColumnProfile<'a> {
    /// The column's name in the plan.
    pub name: &'a str,
    pub column_name: ColumnName,
    /// What its header shares with others of a series.
    pub stem: Option<String>,
    pub cells: &'a Column,
    pub kind: ColumnKind,
    /// Whether its name says that it describes the respondent, or is a score computed from items.
    pub is_background: bool,
    pub answer_count: usize,
    pub distinct_count: usize,
    /// Its distinct texts, each with its cell count.
    pub text_counts: Vec<(String, usize)>,
    /// Values that cannot be answers where it is used as numbers, as a plan would write them.
    pub non_answers: Vec<Value>,
}

/// With `orders_binary_words`, "no" and "yes" count as a scale of two points.
pub fn profile_columns<'a>(
    dataset: &'a Dataset,
    reading: &Reading,
    orders_binary_words: bool,
) -> Vec<ColumnProfile<'a>> {
    let columns: Vec<&str> = dataset.iter_names().collect();
    let headers: Vec<&str> = columns
        .iter()
        .map(|&column| reading.renamed.get(column).map_or(column, String::as_str))
        .collect();
    let get_label = |column: &str| dataset.labels.get(column).map(String::as_str);
    let names: Vec<ColumnName> = columns
        .iter()
        .zip(&headers)
        .map(|(column, header)| ColumnName::new(header, get_label(column)))
        .collect();
    let is_export = metadata::is_service_export(&names);
    let undeclared_codes = dataset.find_undeclared_codes();
    let profile_column = |(index, (column_name, stem)): (usize, (ColumnName, Option<String>))| {
        let mut profile = ColumnProfile::new(
            columns[index],
            dataset.get_column(columns[index]),
            column_name,
            stem,
            index == 0,
        );
        profile.exclude_checkbox_codes();
        let codes = undeclared_codes
            .get(profile.name)
            .map_or(&[][..], Vec::as_slice);
        profile.kind = match metadata::find_exclusion(&profile, is_export) {
            Some(exclusion) => ColumnKind::Excluded(exclusion),
            None => profile.classify_values(index == 0, reading.files.len(), codes),
        };
        if profile.kind == ColumnKind::Grouping {
            let answers = profile.list_answers();
            if orders_binary_words && likert_scales::sort_binary_labels(&answers).is_some()
                || is_export
                    && profile.column_name.header.ends_with(']')
                    && sort_answer_codes(&answers).is_some()
            {
                profile.kind = ColumnKind::OrderedText;
            }
        }
        profile.non_answers.extend(profile.find_non_answers(codes));
        profile
    };
    let mut profiles: Vec<ColumnProfile> = names
        .into_par_iter()
        .zip(find_stems(&headers))
        .enumerate()
        .map(profile_column)
        .collect();
    mark_checkboxes(&mut profiles);
    // Beside items, a score is their total. Without any, scores are what the file measures.
    if profiles
        .iter()
        .filter(|profile| profile.is_rating_in_series())
        .count()
        >= 3
    {
        for profile in &mut profiles {
            profile.is_background |= profile.column_name.is_score();
        }
    }
    profiles
}

/// Checkboxes are adjacent columns that have one value each, in different rows.
fn mark_checkboxes(profiles: &mut [ColumnProfile]) {
    let is_constant =
        |profile: &ColumnProfile| profile.kind == ColumnKind::Excluded(Exclusion::Constant);
    let is_checkbox = |profile: &ColumnProfile| {
        let is_mark = |(value, _): (Value, usize)| {
            value
                .as_number()
                .is_none_or(|number| (1.0..100.0).contains(&number))
        };
        profile.answer_count < profile.cells.len() && profile.find_mode().is_some_and(is_mark)
    };
    for run in profiles
        .chunk_by_mut(|a, b| is_constant(a) && is_constant(b))
        .filter(|run| run.len() > 1)
    {
        let mut checkboxes: Vec<&mut ColumnProfile> = run
            .iter_mut()
            .filter(|profile| is_checkbox(profile))
            .collect();
        let have_different_rows = |a: &ColumnProfile, b: &ColumnProfile| {
            (0..a.cells.len())
                .any(|row| a.is_answer(&a.cells.get(row)) != b.is_answer(&b.cells.get(row)))
        };
        if checkboxes
            .windows(2)
            .any(|pair| have_different_rows(pair[0], pair[1]))
        {
            for profile in &mut checkboxes {
                profile.kind = ColumnKind::Checkbox;
            }
        }
    }
}

/// Sorts LimeSurvey's answer codes, such as `A1` to `A5` or `AO01` to `AO05`.
fn sort_answer_codes<'a>(answers: &[&'a str]) -> Option<Vec<&'a str>> {
    let parse_code = |text: &'a str| {
        let digits = ["ao", "a", "l"]
            .iter()
            .find_map(|prefix| text.to_lowercase().strip_prefix(prefix).map(str::to_owned))?;
        Some((digits.parse::<u8>().ok()?, text))
    };
    let mut codes = answers
        .iter()
        .map(|text| parse_code(text))
        .collect::<Option<Vec<_>>>()?;
    codes.sort_unstable();
    Some(codes.into_iter().map(|(_, text)| text).collect())
}

/// Sorts the labels of any scale that `init` knows in ascending order.
pub fn sort_scale_labels<'a>(answers: &[&'a str]) -> Option<Vec<&'a str>> {
    likert_scales::sort_labels(answers)
        .or_else(|| likert_scales::sort_binary_labels(answers))
        .or_else(|| sort_answer_codes(answers))
}

impl<'a> ColumnProfile<'a> {
    fn new(
        name: &'a str,
        cells: &'a Column,
        column_name: ColumnName,
        stem: Option<String>,
        is_first: bool,
    ) -> Self {
        let is_free_text = cells.iter_entries().count() > MAX_COUNTED_VALUES;
        // Labels count as words where their codes cannot be trusted.
        let is_misnumbered = !is_free_text && cells.find_misordered_labels().is_some();
        let is_label_text = |value: &Value| {
            !is_free_text && (value.is_text() || is_misnumbered && value.as_text().is_some())
        };
        let text_counts = cells
            .count_entry_values(is_label_text)
            .into_iter()
            .map(|(text, count)| (text.to_string(), count))
            .collect();
        let may_be_id =
            is_first || is_id_name(&column_name.header) || metadata::is_index_header(&column_name);
        Self {
            name,
            is_background: column_name.is_background(),
            column_name,
            stem,
            cells,
            kind: if is_misnumbered {
                ColumnKind::OrderedText
            } else {
                ColumnKind::Measured
            },
            answer_count: cells.len() - cells.count_entry_cells(Value::is_missing),
            distinct_count: count_distinct(
                cells,
                if may_be_id {
                    cells.len()
                } else {
                    MAX_COUNTED_VALUES
                },
            ),
            text_counts,
            non_answers: Vec::new(),
        }
    }

    /// A column of 1s and codes such as -99, which Qualtrics writes for a box that was seen and not
    /// ticked, has one value.
    fn exclude_checkbox_codes(&mut self) {
        let codes = self
            .cells
            .count_entry_values(|value| value.as_number().is_some_and(is_conventional_code));
        let mark_count = self
            .cells
            .count_entry_cells(|value| value.as_number() == Some(1.0));
        if mark_count > 0
            && mark_count + codes.iter().map(|(_, count)| count).sum::<usize>() == self.answer_count
        {
            (self.answer_count, self.distinct_count) = (mark_count, 1);
            self.non_answers = codes.iter().map(|(code, _)| to_literal(code)).collect();
        }
    }

    pub fn is_answer(&self, value: &Value) -> bool {
        !value.is_missing() && !self.is_non_answer(value)
    }

    /// Returns its text answers, with one spelling of each.
    pub fn list_answers(&self) -> Vec<&str> {
        let mut seen = foldhash::HashSet::default();
        let texts = self.text_counts.iter().map(|(text, _)| text.as_str());
        texts
            .filter(|text| {
                !likert_scales::is_non_answer(text) && seen.insert(normalize_words(text))
            })
            .collect()
    }

    /// Whether each text answer contains its number, as `1 - Never` does.
    pub fn has_numbered_labels(&self) -> bool {
        let answers = self.list_answers();
        !answers.is_empty()
            && answers.iter().all(|text| {
                likert_scales::parse_embedded_number(text).is_some_and(|number| number <= 11.0)
            })
    }

    pub fn is_rating_in_series(&self) -> bool {
        matches!(self.kind, ColumnKind::Coded(_) | ColumnKind::OrderedText) && self.stem.is_some()
    }

    pub fn is_non_answer(&self, value: &Value) -> bool {
        self.non_answers
            .iter()
            .any(|non_answer| value.matches(non_answer))
    }

    /// Returns the most frequent answer, with its cell count.
    pub fn find_mode(&self) -> Option<(Value, usize)> {
        self.cells
            .count_values(|value| self.is_answer(value))
            .into_iter()
            .max_by_key(|(_, count)| *count)
    }

    pub fn sample_sorted_numbers(&self) -> Vec<f64> {
        let rows = Rows::All(self.cells.len()).subsample_rows(SAMPLE_ROWS);
        let mut numbers: Vec<f64> = rows
            .iter()
            .filter_map(|row| self.cells.get(row).as_number())
            .collect();
        numbers.sort_unstable_by(f64::total_cmp);
        numbers
    }

    /// Whether its integers increase from row to row, apart from a few restarts, as in an index.
    pub fn is_ascending(&self) -> bool {
        let get_number = self
            .cells
            .build_reader(|value| value.as_number().filter(|number| number.fract() == 0.0));
        let is_break = |row: &usize| {
            get_number(row - 1)
                .zip(get_number(*row))
                .is_none_or(|(previous, next)| next <= previous)
        };
        self.distinct_count > 12
            && (1..self.cells.len())
                .filter(is_break)
                .nth(self.cells.len() / 20)
                .is_none()
    }

    /// Returns the rare labels that are outside a known scale, or `None` if the other labels do not
    /// form one.
    fn find_unknown_labels(&self) -> Option<Vec<&str>> {
        let answers = self.list_answers();
        let (known, unknown_labels): (Vec<&str>, Vec<&str>) = answers
            .iter()
            .partition(|text| likert_scales::sort_labels(&[text]).is_some());
        let unknown_count: usize = self
            .text_counts
            .iter()
            .filter(|(text, _)| unknown_labels.contains(&text.as_str()))
            .map(|(_, count)| count)
            .sum();
        let min_levels = if unknown_labels.is_empty() { 2 } else { 3 };
        (known.len() >= min_levels
            && unknown_count <= self.answer_count / 50
            && likert_scales::sort_labels(&known).is_some())
        .then_some(unknown_labels)
    }

    fn find_non_answers(&self, codes: &[Value]) -> Vec<Value> {
        if !matches!(
            self.kind,
            ColumnKind::Coded(_) | ColumnKind::Measured | ColumnKind::OrderedText
        ) {
            return Vec::new();
        }
        let labelled = self.cells.list_labelled_non_answers();
        let unknown_labels = if self.kind == ColumnKind::OrderedText {
            self.find_unknown_labels().unwrap_or_default()
        } else {
            Vec::new()
        };
        let is_non_answer = |value: &Value| match self.kind {
            ColumnKind::OrderedText => value.as_text().is_some_and(|text| {
                likert_scales::is_non_answer(text) || unknown_labels.contains(&text)
            }),
            _ => value.is_text() || labelled.contains(value),
        };
        let mut values: Vec<Value> = self
            .cells
            .count_entry_values(is_non_answer)
            .into_iter()
            .map(|(value, _)| value)
            .collect();
        values.extend(codes.iter().filter(|code| !is_non_answer(code)).cloned());
        values.iter().map(to_literal).collect()
    }
}

/// A label means the same in every column, which its code may not.
fn to_literal(value: &Value) -> Value {
    value.as_text().map_or(value.clone(), Value::parse)
}

/// The count of plain numbers stops at `max_count`.
fn count_distinct(cells: &Column, max_count: usize) -> usize {
    if cells.is_narrow() {
        return cells.count_entry_values(|value| !value.is_missing()).len();
    }
    let listed_count = cells
        .iter_entries()
        .filter(|(value, _)| !value.is_missing())
        .count();
    let get_plain_number =
        cells.build_reader(|value| value.as_number().filter(|_| value.as_text().is_none()));
    let mut seen = foldhash::HashSet::default();
    listed_count
        + (0..cells.len())
            .filter_map(get_plain_number)
            .filter(|number| seen.insert(number.to_bits()))
            .take(max_count)
            .count()
}
