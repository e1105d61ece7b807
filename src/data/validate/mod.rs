//! Detects likely errors in the data before any analysis, and proposes the plan lines that fix
//! each.

pub mod checkboxes;
pub mod codes;
pub mod consistency;
pub mod context;
pub mod frequency_rows;
pub mod labelled_rows;
pub mod levels;
pub mod outliers;
pub mod plan_lints;
pub mod repeated_ids;
pub mod row_loss;
pub mod scale;
pub mod straight_lining;
pub mod summary_rows;
pub mod test_responses;

use serde_json::Value as Json;

use super::options::{Data, Layout};
use super::prepare::Change;
use super::{Dataset, Screened, Value};
use crate::config::spanned::{Name, Spanned};
use crate::config::syntax::Syntax;
use crate::data::prepare::options::{Filter, Step};
use crate::diagnostic::{ErrorCode, Fault, Faults, Warning, WarningCode};
use crate::i18n::{format_integer, format_list, tr};

/// Every warning about the data.
pub const DATA_WARNINGS: &[WarningCode] = &[
    WarningCode::ManyRowsLost,
    WarningCode::PossibleMissingCode,
    WarningCode::RepeatedIds,
    WarningCode::ReversedTwice,
    WarningCode::UnmatchedValue,
    WarningCode::RunningNumber,
    WarningCode::SeveralAnswers,
    WarningCode::SimilarLevels,
    WarningCode::StraightLines,
    WarningCode::OutlyingValues,
    WarningCode::TestResponses,
    WarningCode::UnfilledTicks,
    WarningCode::FloorEffect,
    WarningCode::CeilingEffect,
    WarningCode::GuessedEncoding,
];

/// Checks the data, both as read and after preparation.
pub struct DataValidator<'a> {
    pub data: &'a Data,
    pub steps: &'a [Spanned<Step>],
    pub syntax: Syntax,
    pub as_read: &'a Dataset,
    pub prepared: &'a Dataset,
    pub changes: &'a [Change],
    /// The columns that each analysis uses as numbers.
    pub items: Vec<Vec<&'a str>>,
    pub analyses: Vec<ColumnUsage<'a>>,
}

/// How one analysis uses the columns.
pub struct ColumnUsage<'a> {
    pub active_categorical: Vec<&'a Name>,
    pub active_numeric: Vec<&'a Name>,
    pub supplementary_categorical: &'a [Name],
    pub supplementary_numeric: &'a [Name],
    /// The analysis's `where`.
    pub filters: &'a [Filter],
    /// The `where` under `supplementary`.
    pub supplementary_filters: &'a [Filter],
    pub treats_missing_as_level: bool,
}

/// Applies `repeated_ids` and `drop_straight_lines`, and returns the number of rows that each
/// removed.
pub fn screen_rows(dataset: &mut Dataset, options: &Data) -> Result<Screened, Fault> {
    let remove_rows = |rows: Vec<usize>, dataset: &mut Dataset| {
        dataset.retain_rows(
            &dataset
                .select_all_rows()
                .filter(|row| rows.binary_search(&row).is_err()),
        );
        rows.len()
    };
    let mut removed = Screened::default();
    if let Some(rows) = options
        .repeated_ids
        .as_ref()
        .and_then(|choice| repeated_ids::list_removed_rows(dataset, **choice))
    {
        removed.repeated_ids = remove_rows(rows, dataset);
    }
    if !options.drop_straight_lines.is_empty() {
        let items: Vec<&str> = options
            .drop_straight_lines
            .iter()
            .map(|item| item.as_str())
            .collect();
        removed.straight_lines = remove_rows(
            straight_lining::find_straight_rows(dataset, &items),
            dataset,
        );
    }
    if dataset.len() == 0 {
        let fault = Fault::new(ErrorCode::NoRows, "`drop_straight_lines` leaves no row")
            .with_span(options.drop_straight_lines.span);
        return Err(fault.with_help("list all the items of the questionnaire, or remove it"));
    }
    Ok(removed)
}

impl DataValidator<'_> {
    /// Rejects the errors in the data that would invalidate any analysis. Call it in the default
    /// locale: errors are always in English.
    pub fn reject_invalid_data(&self) -> Result<(), Faults> {
        if *self.data.layout != Layout::Rows {
            return Ok(());
        }
        summary_rows::reject_summary_rows(self)?;
        levels::reject_conflicting_codes(self)?;
        plan_lints::reject_unmatchable_filters(self)?;
        checkboxes::reject_unfilled_checkboxes(self)?;
        Ok(())
    }

    /// Returns the warnings in the current locale, the most severe first.
    pub fn list_warnings(&self) -> Vec<Warning> {
        if *self.data.layout != Layout::Rows {
            return Vec::new();
        }
        let mut warnings = checkboxes::list_warnings(self);
        warnings.extend(test_responses::list_warnings(self));
        let lints = [
            plan_lints::warn_of_running_numbers(self),
            plan_lints::warn_of_double_reversals(self),
            plan_lints::warn_of_unmatched_values(self),
        ];
        warnings.extend(lints.into_iter().flatten());
        warnings.extend(codes::list_warnings(self));
        warnings.extend(repeated_ids::list_warnings(self));
        warnings.extend(levels::warn_of_similar_levels(self));
        warnings.extend(levels::warn_of_multiple_responses(self));
        warnings.extend(straight_lining::list_warnings(self));
        warnings.extend(row_loss::list_warnings(self));
        warnings
    }

    /// Whether `row` of the data as read is still in the prepared data.
    fn is_retained(&self, row: usize) -> bool {
        self.prepared.source_rows.contains(row)
    }

    /// Iterates over the names of the columns that were read and have no role.
    fn iter_variables(&self) -> impl Iterator<Item = &str> {
        self.as_read
            .iter_names()
            .filter(|column| !self.data.has_role(column))
    }

    /// Formats `rows` of the data as read, as in "rows 4, 9 and 12 of the file". Stacked files are
    /// numbered consecutively. The text identifies respondents, so it belongs only in
    /// `terminal_detail`.
    fn describe_source_rows(&self, rows: &[usize]) -> String {
        const MAX_LISTED_ROWS: usize = 12;
        let origin = &self.as_read.origin;
        let has_row_numbers = origin.get_ignorable_row(0).is_some();
        let mut numbers: Vec<String> = rows
            .iter()
            .take(MAX_LISTED_ROWS)
            .map(|&row| origin.get_ignorable_row(row).unwrap_or(row + 1).to_string())
            .collect();
        if rows.len() > MAX_LISTED_ROWS {
            numbers.push(tr!("{} more", format_integer(rows.len() - MAX_LISTED_ROWS)));
        }
        match (has_row_numbers, rows.len()) {
            (true, 1) => tr!("row {} of the file", format_list(numbers)),
            (true, _) => tr!("rows {} of the file", format_list(numbers)),
            (false, 1) => tr!("row {} of the data", format_list(numbers)),
            (false, _) => tr!("rows {} of the data", format_list(numbers)),
        }
    }

    /// Like `describe_source_rows`, for rows of the prepared data.
    fn describe_prepared_rows(&self, rows: &[usize]) -> String {
        self.describe_source_rows(&Vec::from_iter(
            rows.iter().map(|row| self.prepared.source_rows.get(*row)),
        ))
    }

    fn format_data_entry(&self, key: &str, value: Json) -> String {
        self.syntax.format_data_entry(key, &value)
    }

    fn format_step_entry(&self, keys: Json) -> String {
        let needs_heading = self.syntax == Syntax::Yaml && self.steps.is_empty();
        format!(
            "{}{}",
            if needs_heading { "prepare:\n" } else { "" },
            self.syntax.format_section_item("prepare", &keys)
        )
    }
}

fn build_warning(
    code: WarningCode,
    subjects: Vec<String>,
    message: String,
    advice: &str,
    paste: String,
) -> Warning {
    Warning {
        paste: Some(paste),
        ..Warning::new(code, subjects, message, advice)
    }
}

/// Prefixes a caution to `lines`, which name a respondent's value or a small level.
pub fn prefix_publication_caution(lines: &str) -> String {
    let caution = tr!(
        "Pasting these lines publishes their values in the plan and the report. If that is \
         acceptable, use this step:"
    );
    format!("{caution}\n{lines}")
}

/// Moves the lines to paste to the terminal, for lines that name a respondent's value or a small
/// level.
fn withhold_paste(warning: Warning) -> Warning {
    let advice = format!(
        "{} {}",
        warning.advice,
        tr!("see the terminal, since it names values that few rows have.")
    );
    let terminal_detail = warning.paste.as_deref().map(prefix_publication_caution);
    Warning {
        advice,
        paste: None,
        terminal_detail,
        ..warning
    }
}

/// Formats a step's keys for an error's help, where they are rewritten in the plan's own syntax.
pub fn format_step(step: &str, columns: &[String], key: &str, value: &Json) -> String {
    let [step, columns, last] = [
        ("step", &step.into()),
        ("columns", &columns.into()),
        (key, value),
    ]
    .map(|(key, value)| Syntax::Toml.format_entry(key, value));
    format!("`{step}`, `{columns}` and `{last}`")
}

/// Converts `value` to a literal of a plan.
pub fn to_json_literal(value: &Value) -> Json {
    match value {
        Value::Number(number) => Json::from(*number),
        _ => Json::from(value.to_string()),
    }
}
