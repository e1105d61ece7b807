//! Rejects undeclared missing-value codes, such as 99, and misleading value labels in columns used
//! as numbers.

use indexmap::IndexMap;
use serde_json::json;

use super::ratings::{Scale, is_conventional_code};
use super::validate::format_step;
use super::validate::scale::{Severity, screen_column};
use super::{Dataset, Rows, Value};
use crate::config::snippet::collapse_ranges;
use crate::config::spanned::Name;
use crate::config::syntax::Syntax;
use crate::diagnostic::{ErrorCode, Fault};
use crate::i18n::{format_list, quote_name};

/// Every rejected column's help screens the others, so their number is bounded.
const MAX_SCREENED_COLUMNS: usize = 40;

impl Dataset {
    /// Returns, by column name, the values to blank so that `read_numbers` rejects no undeclared
    /// code.
    pub fn find_undeclared_codes(&self) -> IndexMap<String, Vec<Value>> {
        let mut dataset = self.clone();
        let mut codes = IndexMap::<String, Vec<Value>>::new();
        // Blanking a code in one column can change the evidence about its neighbours.
        loop {
            let mut rejected = Vec::new();
            for column in self.iter_names() {
                let Some(screening) = screen_column(&dataset, column) else {
                    continue;
                };
                for code in screening.list_numbers(Severity::Error) {
                    rejected.extend(
                        dataset
                            .list_columns_with_code(column, code)
                            .into_iter()
                            .map(|name| (name, code)),
                    );
                }
            }
            if rejected.is_empty() {
                return codes;
            }
            for (column, code) in rejected {
                let blank_code = |value: &Value| {
                    if value.as_number() == Some(code) {
                        Value::Missing
                    } else {
                        value.clone()
                    }
                };
                let cells = dataset.get_column(&column).clone();
                let values = cells.count_entry_values(|value| value.as_number() == Some(code));
                codes
                    .entry(column.clone())
                    .or_default()
                    .extend(values.into_iter().map(|(value, _)| value));
                dataset.set_column(&column, cells.map_entries(blank_code));
            }
        }
    }

    /// Returns `column` and those of its block in which `code` is outside the scale too, in file
    /// order.
    fn list_columns_with_code(&self, column: &str, code: f64) -> Vec<String> {
        let block = screen_column(self, column)
            .map(|screening| screening.block)
            .unwrap_or_default();
        let has_code = |other: &&str| {
            self.columns.contains_key(*other)
                && screen_column(self, other)
                    .is_some_and(|screening| screening.get_severity(code).is_some())
        };
        block
            .into_iter()
            .filter(has_code)
            .map(str::to_owned)
            .collect()
    }

    /// Whether `value` is a number that satisfies `is_code` and is not in `not_missing`.
    pub(super) fn is_undeclared(&self, value: &Value, is_code: impl Fn(f64) -> bool) -> bool {
        let is_listed =
            |literals: &Vec<Value>| literals.iter().any(|literal| value.matches(literal));
        value.as_number().is_some_and(is_code) && !self.not_missing.as_ref().is_none_or(is_listed)
    }

    /// Returns the columns in which one of `codes` is invalid, as it is in `column`, and whether no
    /// other column has one.
    fn list_affected_columns(&self, column: &str, codes: &[f64]) -> (Vec<String>, bool) {
        let is_code = |value: &Value| {
            value
                .as_number()
                .is_some_and(|number| codes.contains(&number))
        };
        let columns = Vec::from_iter(
            self.iter_names()
                .filter(|other| self.get_column(other).count_cells(is_code) > 0),
        );
        let is_usual = codes.iter().all(|code| is_conventional_code(*code));
        let has_invalid_code = |other: &&str| {
            if is_usual {
                *other == column || self.get_column(other).infer_rating_scale().is_some()
            } else {
                screen_column(self, other).is_some_and(|screening| {
                    screening
                        .findings
                        .iter()
                        .any(|(number, _)| codes.contains(number))
                })
            }
        };
        let affected: Vec<String> = if is_usual || columns.len() <= MAX_SCREENED_COLUMNS {
            columns
                .iter()
                .copied()
                .filter(has_invalid_code)
                .map(str::to_owned)
                .collect()
        } else {
            self.list_columns_with_code(column, codes[0])
        };
        let is_global = affected.len() == columns.len();
        (affected, is_global)
    }

    /// Adds to `codes` the numbers outside `scale` that other columns are rejected for and no
    /// column has as an answer.
    fn extend_with_other_codes(&self, codes: &mut Vec<Value>, scale: Scale) {
        let mut seen = Vec::from_iter(codes.iter().filter_map(Value::as_number));
        let mut screened_count = 0;
        for column in self
            .iter_names()
            .filter(|column| self.get_column(column).is_narrow())
        {
            let is_new = |number: f64| !scale.contains(number) && !seen.contains(&number);
            let values = self
                .get_column(column)
                .count_entry_values(|value| self.is_undeclared(value, is_new));
            if values.is_empty() || screened_count == MAX_SCREENED_COLUMNS {
                continue;
            }
            screened_count += 1;
            let invalid = screen_column(self, column)
                .map(|screening| screening.list_numbers(Severity::Error))
                .unwrap_or_default();
            for (value, _) in values {
                let Some(number) = value.as_number().filter(|number| invalid.contains(number))
                else {
                    continue;
                };
                seen.push(number);
                if self.list_affected_columns(column, &[number]).1 {
                    codes.push(value);
                }
            }
        }
        codes.sort_by(|a, b| {
            a.as_number()
                .unwrap_or_default()
                .total_cmp(&b.as_number().unwrap_or_default())
        });
    }

    /// Describes how to declare the `codes` of `column` missing. `missing_codes` applies to every
    /// column, so it is proposed only if no other column has one of them as an answer. `codes` then
    /// gains the other columns' codes, so that one line fixes every error.
    fn propose_missing_codes(&self, column: &str, codes: &mut Vec<Value>, scale: Scale) -> String {
        let list_numbers =
            |codes: &[Value]| Vec::from_iter(codes.iter().filter_map(Value::as_number));
        let (affected, is_global) = self.list_affected_columns(column, &list_numbers(codes));
        if is_global {
            self.extend_with_other_codes(codes, scale);
            return format!(
                "add `{}` under `data`",
                Syntax::Toml.format_entry("missing_codes", &list_numbers(codes).into())
            );
        }
        let step = format_step(
            "blank",
            &collapse_ranges(&affected, &self.origin.header),
            "values",
            &list_numbers(codes).into(),
        );
        format!("add a first step with {step}")
    }

    /// Rejects undeclared codes in `rows` of a column that is used as numbers, and value labels
    /// that contradict their codes. A number within `stated_scale` is valid.
    pub(super) fn reject_undeclared_codes(
        &self,
        column: &Name,
        rows: &Rows,
        stated_scale: Option<Scale>,
    ) -> Result<(), Fault> {
        let cells = self.get_column(column);
        // An `order_levels` step overrides the file's labels.
        let is_labelled = !self.ordered_level_counts.contains_key(column.as_str());
        let non_answers = if is_labelled {
            cells.list_labelled_non_answers()
        } else {
            Vec::new()
        };
        let screening = screen_column(self, column);
        let mut invalid = screening
            .as_ref()
            .map(|screening| screening.list_numbers(Severity::Error))
            .unwrap_or_default();
        invalid.retain(|number| !stated_scale.is_some_and(|scale| scale.contains(*number)));
        let is_invalid = |value: &Value| {
            self.is_undeclared(value, |number| {
                invalid.contains(&number) || non_answers.contains(value)
            })
        };
        let invalid_rows = if invalid.is_empty() && non_answers.is_empty() {
            Vec::new()
        } else {
            cells.find_rows(rows, is_invalid)
        };
        if let Some(first) = invalid_rows.first().map(|row| cells.get(*row)) {
            let mut codes = Vec::from_iter(
                cells
                    .count_entry_values(is_invalid)
                    .into_iter()
                    .map(|(code, _)| code),
            );
            let code = first.as_number().unwrap_or_default();
            let (problem, remedy) = match screening.filter(|_| !non_answers.contains(&first)) {
                Some(screening) => {
                    let Scale { low, high } = screening.scale;
                    let prefix = first
                        .as_text()
                        .map(|_| format!("whose code, {code}, is "))
                        .unwrap_or_default();
                    (
                        format!("{prefix}outside the scale of {low} to {high}"),
                        self.propose_missing_codes(
                            column,
                            &mut codes,
                            stated_scale.unwrap_or(screening.scale),
                        ),
                    )
                }
                None => (
                    format!("which would count as the number {code}"),
                    format!(
                        "add `missing_codes = [{}]` under `data`",
                        json!(first.as_text())
                    ),
                ),
            };
            let is_typo = codes
                .iter()
                .any(|code| matches!(code, Value::Number(number) if *number > 9.0 && !is_conventional_code(*number)));
            // A label that is itself a number is matched in place of its code.
            let get_literal = |code: &Value| {
                Value::parse(&code.to_string())
                    .as_number()
                    .or(code.as_number())
            };
            let answers =
                Syntax::Toml.format_entry("not_missing", &codes.iter().map(get_literal).collect());
            return Err(self
                .build_cell_fault(ErrorCode::UndeclaredCode, column, &invalid_rows, &problem)
                .with_help(format!(
                    "{}if it means no answer, {remedy}; if it is a real answer, add `{answers}` \
                     under `data`",
                    if is_typo {
                        "correct a typing error or, "
                    } else {
                        ""
                    }
                )));
        }
        if is_labelled {
            self.reject_misordered_labels(column)
        } else {
            Ok(())
        }
    }

    /// Rejects value labels of a known rating scale whose codes are not in the order of that scale.
    fn reject_misordered_labels(&self, column: &Name) -> Result<(), Fault> {
        let cells = self.get_column(column);
        let Some(levels) = cells.find_misordered_labels() else {
            return Ok(());
        };
        let labelled_codes = cells.count_entry_values(|value| matches!(value, Value::Labelled(..)));
        let labelled_codes = format_list(labelled_codes.iter().filter_map(|(value, _)| {
            Some(format!(
                "{} for {}",
                value.as_number()?,
                quote_name(value.as_text()?)
            ))
        }));
        let message = format!(
            "the codes of {} do not follow the order of its answers: {labelled_codes}",
            quote_name(column)
        );
        let step = format_step(
            "order_levels",
            std::slice::from_ref(&column.value),
            "levels",
            &json!(levels),
        );
        let help = format!("state the order in a step with {step}");
        Err(Fault::new(ErrorCode::LabelledCodes, message)
            .with_span(column.span)
            .with_help(help))
    }
}
