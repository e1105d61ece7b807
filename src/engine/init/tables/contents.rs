//! Infers whether a table holds counts, percentages or the ratings of cases.

use super::{Table, is_measurement_name};
use crate::data;
use crate::data::ratings::is_conventional_code;
use crate::data::{Value, is_id_name};
use crate::engine::init::metadata::is_index_header;
use crate::engine::init::names::{ColumnName, has_word};

const SITE_WORDS: &str = "site|sites|plot|plots|station|quadrat|transect|releve|sample|samples|trap|locality|species|taxon|\
    taxa|otu|asv|sitio|local|ponto|parcela|estacao|estacion|amostra|especie|especies|document|doc|text|word|term";

/// The inferred type of a file's cells.
#[derive(Clone, Copy, PartialEq)]
pub enum Contents {
    /// Counts, or abundances as in a table of sites by species.
    Counts,
    Percentages,
    /// Integers, in enough rows to be a list of cases.
    PossibleCounts,
    /// Numbers that CA accepts, though nothing says that they are counts.
    NonNegative,
    /// Respondents' ratings, which CA must cross-tabulate instead of reading them as counts.
    Cases,
}

impl Table<'_> {
    pub fn classify_contents(&self) -> Contents {
        let row_count = self.labels.len();
        let column_count = self.columns.len();
        let are_integers = self
            .iter_columns()
            .all(|cells| cells.count_cells(Value::is_fraction) == 0);
        let stems: foldhash::HashSet<&str> = self
            .labels
            .iter()
            .map(|label| label.trim_end_matches(|c: char| c.is_ascii_digit()))
            .collect();
        let has_site_labels = stems.len() == 1
            && stems
                .iter()
                .all(|stem| ColumnName::new(stem, None).has_word(SITE_WORDS));
        let is_site = has_site_labels
            || self.corner.has_word(SITE_WORDS)
            || self
                .corner
                .joined
                .strip_suffix("id")
                .is_some_and(|stem| has_word(stem, SITE_WORDS));
        // A square table, such as one of fathers by sons, has the same labels on both sides.
        let has_numbers_for_labels = self
            .labels
            .iter()
            .all(|label| data::decimal::is_numeral(label))
            && self.labels != self.header;
        let has_respondent_ids = is_id_name(&self.corner.header) && !is_site;
        // One such name, as `Price` among a brand's attributes, is not conclusive.
        let has_measurements = self
            .columns
            .iter()
            .filter(|column| is_measurement_name(column))
            .count()
            >= 2.max(column_count / 10)
            || self.columns.iter().any(|column| is_id_name(column));
        let has_small_numbers = self
            .iter_columns()
            .filter(|cells| cells.infer_rating_scale().is_some())
            .count()
            >= 2;
        let fallback = if has_small_numbers
            && row_count > 8
            && (has_respondent_ids || has_numbers_for_labels || stems.len() == 1)
        {
            Contents::Cases
        } else {
            Contents::NonNegative
        };
        if has_respondent_ids
            || has_measurements
            || has_numbers_for_labels && !is_site && !is_index_header(&self.corner)
        {
            return fallback;
        }

        let positive_count = self.count_cells(|number| number > 0.0);
        let zero_count = if self.has_blank_zeros() {
            row_count * column_count - positive_count
        } else {
            self.count_cells(|number| number == 0.0)
        };
        let zero_share = zero_count as f64 / (row_count * column_count) as f64;
        let count_columns_over = |bound: f64| {
            self.iter_columns()
                .filter(|cells| {
                    cells.count_cells(|value| {
                        value.as_number().is_some_and(|number| {
                            number > bound && number != 100.0 && !is_conventional_code(number)
                        })
                    }) > 0
                })
                .count()
        };
        // Symptom ratings have many zeros too, but stay small. Cover classes are small, in more
        // columns than there are rows, and so are the counts of words, whose columns are not
        // numbered.
        let is_series = 2 * self
            .columns
            .iter()
            .filter(|column| column.contains(|c: char| c.is_ascii_digit()))
            .count()
            > column_count;
        let is_skewed = 4 * count_columns_over(12.0) >= column_count
            && 2 * self.count_cells(|number| number > 12.0) < positive_count
            || zero_share >= 0.5 && column_count >= row_count && count_columns_over(5.0) > 0
            || zero_share >= 0.75
                && column_count >= 20
                && !is_series
                && count_columns_over(1.0) > 0;
        if column_count >= 4
            && zero_share >= 0.25
            && (is_site || is_skewed && (are_integers || zero_share >= 0.4))
        {
            return Contents::Counts;
        }

        let has_word_labels = !has_numbers_for_labels
            && (stems.len() > 1 || row_count < 12 || column_count > 100 || is_site);
        let is_tall = row_count > 30.max(2 * column_count) && !is_site;
        let holds_ratings = row_count > 8
            && self.count_cells(|number| {
                !(1.0..=10.0).contains(&number) && !is_conventional_code(number)
            }) == 0;
        if !has_word_labels || holds_ratings || column_count < self.header.len() {
            return fallback;
        }
        let totals: Vec<f64> = self
            .iter_columns()
            .map(|cells| {
                (0..row_count)
                    .filter_map(|row| cells.get(row).as_number())
                    .sum()
            })
            .collect();
        let (min_total, max_total) = totals
            .iter()
            .filter(|total| **total > 0.0)
            .fold((f64::MAX, 0.0_f64), |(min, max), &total| {
                (min.min(total), max.max(total))
            });
        if !is_tall && self.has_percentages(&totals) {
            Contents::Percentages
        } else if !are_integers {
            Contents::NonNegative
        } else if is_tall || max_total > 1000.0 * min_total {
            Contents::PossibleCounts
        } else {
            Contents::Counts
        }
    }

    /// Whether every cell has a percent sign, or the rows or the columns add up to 100 or 1, with
    /// or without a total.
    fn has_percentages(&self, column_totals: &[f64]) -> bool {
        let is_unit = |total: f64| {
            [1.0, 2.0, 100.0, 200.0]
                .iter()
                .any(|unit| (total / unit - 1.0).abs() <= 0.025)
        };
        let are_mostly_units = |totals: &[f64]| {
            totals.iter().filter(|total| !is_unit(**total)).count() <= totals.len() / 4
        };
        let sum_row = |row: usize| {
            self.iter_columns()
                .filter_map(|cells| cells.get(row).as_number())
                .sum()
        };
        let base_count = self.list_base_rows().count();
        let has_sign = |value: &Value| {
            value.is_missing() || value.as_text().is_some_and(|text| text.ends_with('%'))
        };
        self.iter_columns()
            .all(|cells| cells.count_cells(has_sign) + base_count.max(1) >= cells.len())
            || are_mostly_units(column_totals)
            || are_mostly_units(&(0..self.labels.len()).map(sum_row).collect::<Vec<_>>())
    }
}
