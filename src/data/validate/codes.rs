//! Warns of possible missing-value codes and of outliers, where the evidence is too weak for an
//! error.

use indexmap::IndexMap;
use rayon::prelude::*;
use serde_json::json;

use super::outliers::{Outliers, find_outliers};
use super::scale::{Severity, screen_column};
use super::{DataValidator, build_warning};
use crate::data::Value;
use crate::data::prepare::options::Step;
use crate::data::ratings::is_conventional_code;
use crate::diagnostic::{Warning, WarningCode};
use crate::i18n::{format_count, quote_alternatives, quote_name, quote_names, tr};

type NameSet<'a> = foldhash::HashSet<&'a str>;

/// The columns by their use in the plan. A column in none of these sets is treated as numeric.
#[derive(Default)]
struct ColumnUses<'a> {
    numeric: NameSet<'a>,
    categorical: NameSet<'a>,
    /// Columns that select rows, or whose scale a `reverse` step states.
    filtered: NameSet<'a>,
    reversed: NameSet<'a>,
}

impl<'a> ColumnUses<'a> {
    fn new(validator: &DataValidator<'a>) -> Self {
        let mut uses = Self::default();
        for analysis in &validator.analyses {
            let categorical = analysis
                .active_categorical
                .iter()
                .copied()
                .chain(analysis.supplementary_categorical);
            uses.categorical
                .extend(categorical.map(|column| column.as_str()));
            let numeric = analysis
                .active_numeric
                .iter()
                .copied()
                .chain(analysis.supplementary_numeric);
            uses.numeric.extend(numeric.map(|column| column.as_str()));
            let filters = analysis
                .filters
                .iter()
                .chain(analysis.supplementary_filters);
            uses.filtered
                .extend(filters.map(|filter| filter.column.as_str()));
        }
        for step in validator.steps {
            match &**step {
                Step::KeepRows(filter) | Step::DropRows(filter) => {
                    uses.filtered.insert(filter.column.as_str());
                }
                Step::Reverse(_) => uses.reversed.extend(
                    step.get_rewritten_columns()
                        .iter()
                        .map(|column| column.as_str()),
                ),
                _ => {}
            }
        }
        uses
    }
}

fn check_column(validator: &DataValidator, uses: &ColumnUses, name: &str) -> Outliers {
    let dataset = validator.prepared;
    let mut outliers = Outliers::default();
    let column = dataset.get_column(name);
    let is_numeric = uses.numeric.contains(name);
    let is_categorical = uses.categorical.contains(name) && !is_numeric;
    if uses.filtered.contains(name) && !is_numeric && !is_categorical {
        return outliers;
    }
    if let Some(screening) = screen_column(dataset, name) {
        for (number, severity) in screening.findings {
            // Used as numbers, the item is rejected. Used as categories, a labelled code is a level
            // like any other.
            let cell_count = column.count_entry_cells(|value| *value == Value::Number(number));
            let is_reported = if is_categorical {
                severity == Severity::Error
                    || [-1.0, 8.0, 9.0].contains(&number)
                    || is_conventional_code(number)
            } else {
                severity == Severity::Warning && !uses.reversed.contains(name)
            };
            if is_reported && cell_count > 0 {
                outliers.codes.push((number, cell_count));
            }
        }
    } else if !dataset.ordered_level_counts.contains_key(name) {
        outliers = find_outliers(column);
        if is_categorical {
            outliers.values.clear();
        }
    }
    for list in [&mut outliers.codes, &mut outliers.values] {
        list.retain(|(number, _)| dataset.is_undeclared(&Value::Number(*number), |_| true));
        list.sort_by(|a, b| a.0.total_cmp(&b.0));
    }
    // A number that a `prepare` step produced is intended.
    let as_read = validator.as_read.get_column(name);
    outliers
        .codes
        .retain(|(number, _)| as_read.count_cells(|value| value.as_number() == Some(*number)) > 0);
    outliers
}

pub fn list_warnings(validator: &DataValidator) -> Vec<Warning> {
    let columns = Vec::from_iter(validator.iter_variables());
    let uses = ColumnUses::new(validator);
    let results: Vec<Outliers> = columns
        .par_iter()
        .map(|name| check_column(validator, &uses, name))
        .collect();
    // Columns share a warning only if they have the same codes, since a code of one may be an
    // answer in another.
    let mut groups = IndexMap::<Vec<u64>, (Vec<String>, usize)>::new();
    for (name, outliers) in columns
        .iter()
        .zip(&results)
        .filter(|(_, outliers)| !outliers.codes.is_empty())
    {
        let group = groups
            .entry(
                outliers
                    .codes
                    .iter()
                    .map(|(code, _)| code.to_bits())
                    .collect(),
            )
            .or_default();
        group.0.push((*name).to_owned());
        group.1 += outliers
            .codes
            .iter()
            .map(|(_, cell_count)| cell_count)
            .sum::<usize>();
    }
    let mut warnings = Vec::new();
    for (codes, (subjects, cell_count)) in groups {
        warnings.push(warn_of_codes(
            validator,
            subjects,
            &Vec::from_iter(codes.into_iter().map(f64::from_bits)),
            cell_count,
        ));
    }
    for (name, outliers) in columns
        .iter()
        .zip(&results)
        .filter(|(_, outliers)| !outliers.values.is_empty())
    {
        warnings.push(warn_of_outliers(validator, name, outliers));
    }
    warnings
}

fn warn_of_codes(
    validator: &DataValidator,
    subjects: Vec<String>,
    codes: &[f64],
    cell_count: usize,
) -> Warning {
    let columns = quote_names(&subjects);
    let values = quote_alternatives(codes.iter().map(f64::to_string));
    let cells = format_count(cell_count, "cell");
    let message = match subjects.len() {
        1 => tr!(
            "{columns} has {values} in {cells}, outside the range of its other values. It may be \
             a code for a missing answer.",
            columns,
            values,
            cells
        ),
        _ => tr!(
            "{columns} have {values} in {cells}, outside the range of their other values. It may \
             be a code for a missing answer.",
            columns,
            values,
            cells
        ),
    };
    let advice = tr!(
        "If it is a real answer, list it in `not_missing` under `data`. If not, make this the \
         first step:"
    );
    let paste = validator
        .format_step_entry(json!({ "step": "blank", "columns": subjects, "values": codes }));
    build_warning(
        WarningCode::PossibleMissingCode,
        subjects,
        message,
        advice,
        paste,
    )
}

/// The values and their rows identify respondents, so only the terminal shows them.
fn warn_of_outliers(validator: &DataValidator, column: &str, outliers: &Outliers) -> Warning {
    let dataset = validator.prepared;
    let values = Vec::from_iter(outliers.values.iter().map(|(number, _)| *number));
    let is_outlier = |number: f64| {
        values
            .binary_search_by(|outlier| outlier.total_cmp(&number))
            .is_ok()
    };
    let rows = dataset
        .get_column(column)
        .find_rows(&dataset.select_all_rows(), |value| {
            value.as_number().is_some_and(is_outlier)
        });
    let message = tr!(
        "{} has extreme outliers in {}. They can dominate its mean and its correlations, which \
         can then reveal the other answers of those rows.",
        quote_name(column),
        format_count(rows.len(), "cell")
    );
    let advice = tr!(
        "The terminal lists them. Correct any errors, or list real values in `not_missing` under \
         `data` to accept them."
    );
    let detail = tr!(
        "The values are {}, in {}. Naming them in `not_missing` or in a `blank` step publishes \
         them in the plan and the report. To remove their rows without naming them, make this the \
         first step:",
        quote_names(values.iter().map(f64::to_string)),
        validator.describe_prepared_rows(&rows)
    );
    let is_ordinary = |number: &f64| {
        !is_outlier(*number) && outliers.codes.iter().all(|(code, _)| code != number)
    };
    let numbers = (0..dataset.len())
        .filter_map(dataset.get_column(column).build_reader(Value::as_number))
        .filter(is_ordinary);
    let (low, high) = numbers.fold((f64::MAX, f64::MIN), |(low, high), number| {
        (low.min(number), high.max(number))
    });
    let mut steps = Vec::new();
    for (key, edge, outlier) in [
        ("min", high, values.iter().find(|number| **number > high)),
        ("max", low, values.iter().rfind(|number| **number < low)),
    ] {
        let Some(outlier) = outlier else { continue };
        let step = json!({ "step": "drop_rows", "column": column, key: choose_bound(edge, *outlier, high - low) });
        steps.push(if steps.is_empty() {
            validator.format_step_entry(step)
        } else {
            validator.syntax.format_section_item("prepare", &step)
        });
    }
    let paste = steps.join("\n");
    let terminal_detail = Some(format!("{detail}\n{paste}"));
    Warning {
        terminal_detail,
        ..Warning::new(
            WarningCode::OutlyingValues,
            vec![column.to_owned()],
            message,
            advice,
        )
    }
}

/// Returns a round number strictly between the last ordinary value, `edge`, and `outlier`. It is
/// within `range` of `edge`, so that it does not reveal the size of a distant outlier.
fn choose_bound(edge: f64, outlier: f64, range: f64) -> f64 {
    let half_gap = (outlier - edge).abs() / 2.0;
    let offset = if range > 0.0 {
        half_gap.min(range)
    } else {
        half_gap
    };
    let exponent = libm::log10(offset).floor();
    let multiple = ((edge + offset.copysign(outlier - edge)) / libm::exp10(exponent)).round();
    // Parsing gives 0.3 where multiplying gives 0.30000000000000004.
    format!("{multiple}e{exponent}")
        .parse()
        .unwrap_or(edge.midpoint(outlier))
}
