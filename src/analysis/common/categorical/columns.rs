//! Checks and descriptions of categorical columns, before their levels are counted.

use crate::analysis::common::geometric::options::Levels;
use crate::analysis::common::geometric::plot_data::Variable;
use crate::config::spanned::Name;
use crate::data::{Dataset, Value, filter};
use crate::diagnostic::{ErrorCode, Fault, Faults};
use crate::i18n::quote_name;
use crate::stats::Sample;

/// The values that `supplementary.levels` lists for `column`.
pub fn list_passive_values(levels: &Levels, column: &str) -> Vec<Value> {
    let entries = levels.iter().filter(|(name, _)| name.as_str() == column);
    entries
        .flat_map(|(_, values)| filter::parse_literals(values))
        .collect()
}

/// The values of `supplementary.levels` that no row has. A probable misspelling of an existing
/// level is an error.
///
/// The columns that one pattern selected share a span, and a value need occur in only one of them.
pub fn find_unmatched_levels(dataset: &Dataset, levels: &Levels) -> Result<Vec<String>, Faults> {
    let entries = levels.chunk_by(|(left, _), (right, _)| left.span == right.span);
    let unmatched = Faults::collect_results(entries.map(|entry| {
        let columns = Vec::from_iter(entry.iter().map(|(column, _)| dataset.get_column(column)));
        let values = &entry[0].1;
        filter::reject_misspelled_literals(values, &columns, &filter::parse_literals(values))
            .map(|()| filter::list_unmatched_literals(values, &columns))
    }))?;
    Ok(unmatched.concat())
}

/// Rejects a column whose `level_count` is close to `respondent_count`, as that of an identifier or
/// a measurement is.
pub fn reject_identifier(
    column: &Name,
    level_count: usize,
    respondent_count: f64,
) -> Result<(), Fault> {
    let is_unique = level_count as f64 >= respondent_count && level_count > 5;
    if !is_unique && (level_count <= 30 || 2.0 * level_count as f64 <= respondent_count) {
        return Ok(());
    }
    let message = format!(
        "{} has {level_count} different values among {respondent_count} people, so it is not a \
         categorical variable",
        quote_name(column)
    );
    let help = "if it is an identifier, remove it from the analysis and set it as `id` under \
                `data`; if it is a measurement, bin it with a `cut` step";
    Err(Fault::new(ErrorCode::Identifier, message)
        .with_span(column.span)
        .with_help(help))
}

/// The labels of a variable's levels in result tables and on maps.
pub fn describe_variable(
    name: &str,
    levels: &[Value],
    is_ordered: bool,
    is_active: bool,
) -> Variable {
    Variable {
        name: name.to_owned(),
        levels: levels.iter().map(Value::to_string).collect(),
        labels: levels
            .iter()
            .map(|level| format!("{name}={level}"))
            .collect(),
        is_ordered,
        is_active,
    }
}

/// Listwise deletion: the rows of `sample` that have a value in each of `columns`.
pub fn select_complete_rows(
    dataset: &Dataset,
    columns: &[Name],
    sample: &Sample,
) -> Result<Sample, Fault> {
    let incomplete_columns = columns
        .iter()
        .map(|column| dataset.get_column(column))
        .filter(|column| column.has_missing());
    let missing_tests =
        Vec::from_iter(incomplete_columns.map(|column| column.build_reader(Value::is_missing)));
    let complete = if missing_tests.is_empty() {
        sample.clone()
    } else {
        sample.filter(|row| !missing_tests.iter().any(|is_missing| is_missing(row)))
    };
    if complete.rows.is_empty() {
        return Err(Fault::new(
            ErrorCode::TooFewRows,
            "no row answers every active variable",
        )
        .with_span(columns[0].span)
        .with_help("exclude the variables with the most missing values"));
    }
    Ok(complete)
}
