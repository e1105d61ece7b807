//! Infers the kind of a column from its values.

use super::ColumnProfile;
use super::kind::{ColumnKind, Exclusion};
use crate::data;
use crate::data::ratings::Scale;
use crate::data::validate::levels::find_multiple_responses;
use crate::data::{Column, Value, is_id_name};
use crate::engine::init::metadata;

/// More distinct answers than this are free text, or measurements.
const MAX_LEVELS: usize = 30;

impl ColumnProfile<'_> {
    /// `codes` are the column's undeclared missing-value codes.
    pub(super) fn classify_values(
        &self,
        is_first: bool,
        file_count: usize,
        codes: &[Value],
    ) -> ColumnKind {
        let cells = self.cells;
        let row_count = self.cells.len();
        let distinct_count = self.distinct_count;
        let text_count = cells.count_entry_cells(Value::is_text);
        let are_integers = || cells.count_cells(Value::is_fraction) == 0;
        let is_all_text =
            cells.count_entry_cells(|value| value.as_text().is_some()) == self.answer_count;
        let has_dates = cells
            .iter_entries()
            .filter_map(|(value, _)| value.as_text())
            .take(5)
            .any(is_date);
        let is_percentage = cells.iter_entries().any(|(value, _)| {
            value.as_number().is_some() && value.as_text().is_some_and(|text| text.ends_with('%'))
        });
        let has_only_rare_texts = (1..=5).contains(&self.text_counts.len())
            && (20 * text_count <= self.answer_count || self.list_answers().is_empty());
        let is_named_id =
            is_id_name(&self.column_name.header) && (text_count > 0 || are_integers());
        // A first column without a header holds row names, whatever they look like.
        let is_label = self.name == "column_1"
            || (is_first || metadata::is_index_header(&self.column_name))
                && is_all_text
                && !has_dates
                && !is_percentage
                && !self.has_ambiguous_numerals();
        let starts_at_one = || {
            cells
                .get(0)
                .as_number()
                .is_some_and(|number| number == 0.0 || number == 1.0)
        };
        let is_counter =
            || (is_first || row_count > 12 && starts_at_one()) && cells.is_row_counter();
        // `party_id` may be a category, but a column of numbers called `id` or `subject` is not.
        let is_plain_id = is_id_name(&self.column_name.header)
            && text_count == 0
            && !self.column_name.words.contains(' ')
            && distinct_count > 7;
        if distinct_count < 2 {
            ColumnKind::Excluded(Exclusion::Constant)
        } else if self.kind == ColumnKind::OrderedText {
            ColumnKind::OrderedText
        } else if is_named_id && 2 * distinct_count * file_count > self.answer_count
            || distinct_count == row_count && row_count > 4 && (is_label || is_counter())
        {
            ColumnKind::Id
        } else if is_plain_id
            || is_named_id && distinct_count > 12
            || metadata::holds_identifiers(self)
            || is_first && self.stem.is_none() && row_count > 30 && self.is_ascending()
        {
            ColumnKind::Excluded(Exclusion::Identifier)
        } else if self.has_ambiguous_numerals() {
            ColumnKind::Excluded(Exclusion::AmbiguousDecimal)
        } else if text_count > 0 && distinct_count <= 14 && self.has_numbered_labels() {
            ColumnKind::OrderedText
        } else if text_count == 0 || (text_count < self.answer_count && has_only_rare_texts) {
            let is_coded = |_: &Scale| {
                !is_percentage
                    && distinct_count <= 16 + codes.len()
                    && (are_integers() || distinct_count <= 10 && row_count > 50)
            };
            let answers = cells.map_entries(|value| {
                if codes.contains(value) {
                    Value::Missing
                } else {
                    value.clone()
                }
            });
            match answers
                .infer_rating_scale()
                .filter(is_coded)
                .or_else(|| find_imputed_scale(cells, distinct_count))
            {
                Some(scale) => ColumnKind::Coded(scale),
                None if is_all_text && !is_percentage && distinct_count <= MAX_LEVELS => {
                    ColumnKind::Grouping
                }
                None => ColumnKind::Measured,
            }
        } else if distinct_count <= 10 * MAX_LEVELS
            && !find_multiple_responses(&self.text_counts).is_empty()
        {
            let is_numeric =
                cells.count_entry_cells(is_number_with_symbols) > 0 && self.is_mostly_numeric();
            ColumnKind::Excluded(if is_numeric {
                Exclusion::PartlyNumeric
            } else {
                Exclusion::MultipleAnswers
            })
        } else if distinct_count > MAX_LEVELS
            || 2 * distinct_count > self.answer_count.max(8)
            || has_dates
        {
            ColumnKind::Excluded(if self.is_mostly_numeric() {
                Exclusion::PartlyNumeric
            } else {
                Exclusion::FreeText
            })
        } else if text_count == self.answer_count && self.find_unknown_labels().is_some() {
            ColumnKind::OrderedText
        } else {
            ColumnKind::Grouping
        }
    }

    fn is_mostly_numeric(&self) -> bool {
        3 * self
            .cells
            .count_entry_cells(|value| value.is_text() && !is_number_with_symbols(value))
            <= self.answer_count
    }

    /// `1,3` may be two ticked boxes, but `3,321` is a number.
    fn has_ambiguous_numerals(&self) -> bool {
        let numerals: Vec<&String> = self
            .text_counts
            .iter()
            .map(|(text, _)| text)
            .filter(|text| data::decimal::is_numeral(text))
            .collect();
        numerals
            .iter()
            .any(|text| text.split(',').any(|part| part.len() > 2))
            || !numerals.is_empty() && find_multiple_responses(&self.text_counts).is_empty()
    }
}

/// Returns the scale of a rating item in which a few missing values were imputed with a mean.
fn find_imputed_scale(cells: &Column, distinct_count: usize) -> Option<Scale> {
    if cells.is_narrow()
        || distinct_count > 16
        || 5 * cells.count_cells(Value::is_fraction) > cells.len()
    {
        return None;
    }
    cells
        .map(|value| {
            if value.is_fraction() {
                Value::Missing
            } else {
                value.clone()
            }
        })
        .infer_rating_scale()
}

/// Whether a cell is text such as `$14,005`, `<0.5` or `(1.9)`.
fn is_number_with_symbols(value: &Value) -> bool {
    let Value::Text(text) = value else {
        return false;
    };
    let number = text
        .trim_start_matches("R$")
        .trim_matches(|c| "$€£¥<>≤≥=~()* ".contains(c));
    number.len() < text.len() && data::decimal::is_numeral(number)
}

fn is_date(text: &str) -> bool {
    text.bytes().filter(u8::is_ascii_digit).count() >= 6
        && text.starts_with(|c: char| c.is_ascii_digit())
        && text.matches(['-', '/', ':', '.']).count() >= 2
}
