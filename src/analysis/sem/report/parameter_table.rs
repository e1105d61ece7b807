//! The tables that show some parameters in every group.

use indexmap::IndexMap;

use super::estimate_columns::{add_test_columns, add_value_columns, count_decimals};
use super::estimates::{format_pair, format_path};
use super::groups::MAX_DESCRIBED_GROUPS;
use crate::analysis::common::report::questions::add_wording_column;
use crate::analysis::sem::results::{FittedGroup, ParameterClass, SemResults};
use crate::document::{Cell, NumberFormat, ReportTable, Section};
use crate::i18n::{format_decimal, tr};
use crate::stats::sem::{Estimate, ParameterKey, WaldEstimate};

pub struct ParameterListing<'a> {
    results: &'a SemResults,
    /// Indices into each group's estimates.
    indices: Vec<usize>,
    pub standardized_format: NumberFormat,
    pub variable_labels: Option<&'a IndexMap<String, String>>,
    /// Explains the column that only the full table of paths has.
    pub r_squared_note: Option<&'static str>,
    notes: Vec<String>,
    pub is_collapsed: bool,
}

impl<'a> ParameterListing<'a> {
    /// Lists the parameters of `classes` that `is_listed` accepts.
    pub fn new(
        results: &'a SemResults,
        classes: &[ParameterClass],
        is_listed: impl Fn(ParameterKey) -> bool,
    ) -> Self {
        let keys = results.list_reported_keys().enumerate();
        Self {
            results,
            indices: keys
                .filter(|&(_, key)| {
                    classes.contains(&results.classify_parameter(key)) && is_listed(key)
                })
                .map(|(index, _)| index)
                .collect(),
            standardized_format: NumberFormat::Fixed(3),
            variable_labels: None,
            r_squared_note: None,
            notes: Vec::new(),
            is_collapsed: false,
        }
    }

    pub fn list_keys(&self) -> impl Iterator<Item = ParameterKey> + Clone {
        let estimates = &self.results.fitted_groups[0].estimates;
        self.indices.iter().map(|&index| estimates[index].key)
    }

    pub fn push_note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    /// Adds nothing without parameters. A few groups are shown side by side, and then in full in a
    /// collapsed table.
    pub fn push_tables(self, section: &mut Section, caption: &str, row_heading: &str) {
        if self.indices.is_empty() {
            return;
        }
        let group_count = self.results.fitted_groups.len();
        let is_compared = (2..=MAX_DESCRIBED_GROUPS).contains(&group_count) && !self.is_collapsed;
        let mut full = self.build_full_table(caption, row_heading);
        if is_compared {
            let mut comparison = self.build_comparison(caption, row_heading);
            comparison.notes.extend(self.notes.iter().cloned());
            section.push_table(comparison);
            full.caption = tr!("{} With intervals and tests.", caption);
        }
        full.notes.extend(self.r_squared_note.map(str::to_owned));
        full.notes.extend(self.notes);
        full.is_collapsed = self.is_collapsed || is_compared;
        section.push_table(full);
    }

    /// A row for each parameter in each group.
    fn build_full_table(&self, caption: &str, row_heading: &str) -> ReportTable {
        let results = self.results;
        let mut rows: Vec<(&FittedGroup, Estimate)> = Vec::new();
        let mut row_groups = Vec::new();
        for &index in &self.indices {
            for group in &results.fitted_groups {
                rows.push((group, group.estimates[index]));
                row_groups.push(index);
            }
        }
        let labels = (rows.iter())
            .map(|(group, estimate)| group.append_level(format_parameter(results, estimate.key)));
        let estimates = Vec::from_iter(rows.iter().map(|(_, estimate)| *estimate));
        let table = ReportTable::new(caption, row_heading, &Vec::from_iter(labels));
        let table = add_value_columns(table, &estimates, self.standardized_format);
        let mut table = add_test_columns(table, &estimates, results.tests_standardized());
        let has_intervals = estimates
            .iter()
            .any(|row| row.standardized.lower.is_finite() || row.unstandardized.lower.is_finite());
        if has_intervals && results.derived.bootstrap.is_some() {
            table = table.with_note(tr!(
                "The intervals are bootstrap percentile intervals, and the standard errors are \
                 those of the replicates."
            ));
        }
        if matches!(estimates[0].key, ParameterKey::Path(_)) {
            let r_squared = (rows.iter())
                .map(|(group, path)| group.r_squared[path.key.get_variable_indices()[1]]);
            table = table.with_numbers("R²", &Vec::from_iter(r_squared), NumberFormat::Fixed(2));
        }
        let restrictions =
            (rows.iter()).map(|(group, estimate)| describe_row(results, group.index, estimate.key));
        let keys = estimates.iter().map(|estimate| estimate.key);
        table = self.add_text_columns(table, keys, restrictions.collect());
        if results.is_multigroup() {
            table = table.with_row_groups(&row_groups);
        }
        table
    }

    /// A row for each parameter, and two columns for each group.
    fn build_comparison(&self, caption: &str, row_heading: &str) -> ReportTable {
        let results = self.results;
        let labels = Vec::from_iter(self.list_keys().map(|key| format_parameter(results, key)));
        let list_estimates = |group: &'a FittedGroup| {
            (self.indices.iter()).map(move |&index| &group.estimates[index])
        };
        let all = results.fitted_groups.iter().flat_map(list_estimates);
        let decimals = count_decimals(all.clone().map(|row| row.unstandardized.standard_error));
        let mut table = ReportTable::new(caption, row_heading, &labels);
        for group in &results.fitted_groups {
            let cells = list_estimates(group).map(|row| format_error(row.unstandardized, decimals));
            table = table.with_column(group.append_level(tr!("Estimate (SE)")), cells);
        }
        // The standardised variance of an exogenous factor is always 1.
        if all.clone().any(|row| row.standardized.lower.is_finite()) {
            for group in &results.fitted_groups {
                let values =
                    Vec::from_iter(list_estimates(group).map(|row| row.standardized.value));
                let heading = group.append_level(tr!("Standardised"));
                table = table.with_numbers(heading, &values, self.standardized_format);
            }
            table = table.with_note(tr!(
                "Each group is standardised by its own variances, so equal estimates can have \
                 different standardised values."
            ));
        }
        let restrictions = self.list_keys().map(|key| describe_rows(results, key));
        self.add_text_columns(table, self.list_keys(), restrictions.collect())
    }

    /// `keys` and `restrictions` have an element for each row.
    fn add_text_columns(
        &self,
        mut table: ReportTable,
        keys: impl Iterator<Item = ParameterKey>,
        restrictions: Vec<String>,
    ) -> ReportTable {
        let results = self.results;
        if !results.tests_standardized() && restrictions.iter().any(|text| !text.is_empty()) {
            table = table.with_column(tr!("Constraint"), restrictions.iter().map(Cell::from_text));
        }
        let Some(variable_labels) = self.variable_labels else {
            return table;
        };
        let paths = Vec::from_iter(keys.map(ParameterKey::get_variable_indices));
        let items = paths.iter().map(|&[_, to]| &results.model.names[to]);
        add_wording_column(table, items, variable_labels)
            .with_row_groups(&Vec::from_iter(paths.iter().map(|&[from, _]| from)))
    }
}

/// "visual → x1", "x1 with x2", or "x1" for a parameter of one variable.
pub fn format_parameter(results: &SemResults, key: ParameterKey) -> String {
    let [first, second] = results.model.get_variable_names(key);
    match key {
        ParameterKey::Path(_) => format_path(&results.model, key),
        ParameterKey::Covariance(a, b) if a != b => format_pair([first, second]),
        ParameterKey::Threshold(..) => results.model.format_label(key),
        _ => first.clone(),
    }
}

/// "0.512 (0.046)", or the value alone without a standard error.
fn format_error(estimate: WaldEstimate, decimals: usize) -> Cell {
    let format = NumberFormat::Fixed(decimals);
    let mut cell = format.format_cell(estimate.value);
    let error = estimate.standard_error;
    if !error.is_nan() {
        cell.text += &format!(" ({})", format_decimal(error, decimals));
        cell = cell.with_number(tr!("SE"), error, format);
    }
    cell
}

/// How the model restricts one row, with its label. Empty for a free row without a label.
fn describe_row(results: &SemResults, group: usize, key: ParameterKey) -> String {
    let Some(row) = results.table.get_row(group, key) else {
        return String::new();
    };
    let mut parts = Vec::from_iter(row.get_label().map(str::to_owned));
    let mut equal_rows = results.restrictions.equal_sets.iter().flatten();
    if results.get_fixed_value(group, key).is_some() {
        parts.push(tr!("parameter|fixed").to_owned());
    } else if results.is_equal_across_groups(key) {
        parts.push(tr!("equal across groups").to_owned());
    } else if equal_rows.any(|&other| other == (group, key)) {
        parts.push(tr!("parameter|held equal").to_owned());
    }
    if results
        .restrictions
        .active_bounds
        .contains_key(&(group, key))
    {
        parts.push(tr!("at its bound").to_owned());
    }
    parts.join(", ")
}

/// As `describe_row`, for all groups.
fn describe_rows(results: &SemResults, key: ParameterKey) -> String {
    let groups = results.fitted_groups.iter();
    let mut texts = Vec::from_iter(
        groups
            .clone()
            .map(|group| describe_row(results, group.index, key)),
    );
    if texts.iter().all(|text| *text == texts[0]) {
        return texts.swap_remove(0);
    }
    let restricted = groups.zip(texts).filter(|(_, text)| !text.is_empty());
    Vec::from_iter(restricted.map(|(group, text)| group.append_level(text))).join("; ")
}
