//! Applies the `[[prepare]]` steps, and records what each one changed.

pub mod derive;
pub mod extract;
pub mod options;
pub mod rewrite;

pub use derive::list_cut_labels;
use options::{Filter, Step};

use super::filter::{list_unmatched_literals, reject_missing_literals};
use super::options::Data;
pub use super::record::Change;
use super::{Dataset, Value};
use crate::config::spanned::{Literal, Name, Spanned};
use crate::diagnostic::Faults;

/// Applies `steps` in order. Stops at the first error, because later steps depend on its output.
pub fn apply_steps(
    steps: &[Spanned<Step>],
    data: &Data,
    seed: u64,
    dataset: &mut Dataset,
) -> Result<Vec<Change>, Faults> {
    let id = data.id.as_ref();
    let mut split_count = 0;
    let mut apply_step = |step: &Step| {
        reject_unmatchable_values(step, data, dataset)?;
        let change = match step {
            Step::KeepRows(filter) => filter_rows(filter, id, dataset, true),
            Step::DropRows(filter) => filter_rows(filter, id, dataset, false),
            Step::Split(step) => {
                split_count += 1;
                derive::apply_split(step, dataset, seed, split_count)
            }
            _ => apply_value_step(step, dataset),
        }?;
        Ok(Change {
            rows: dataset.len(),
            ..change
        })
    };
    steps
        .iter()
        .map(|step| apply_step(step).map_err(|faults: Faults| faults.with_span(step.span)))
        .collect()
}

/// Rejects a step that selects missing cells by value, and so would silently skip them.
fn reject_unmatchable_values(step: &Step, data: &Data, dataset: &Dataset) -> Result<(), Faults> {
    let (columns, literals) = match step {
        Step::KeepRows(filter) | Step::DropRows(filter) => {
            (std::slice::from_ref(&filter.column), filter.values.clone())
        }
        Step::Recode(step) => {
            // Recoding a missing value as missing is redundant, but has the intended result.
            let pairs = step
                .values
                .iter()
                .filter(|(_, new)| !Value::parse(&new.0).is_missing());
            (
                &step.targets.columns[..],
                pairs
                    .map(|(old, _)| old.with_value(Literal(old.value.clone())))
                    .collect(),
            )
        }
        Step::OrderLevels(step) => {
            let blanks = step
                .levels
                .iter()
                .filter(|level| Value::parse(&level.0).is_missing());
            (&step.targets.columns[..], blanks.cloned().collect())
        }
        _ => return Ok(()),
    };
    reject_missing_literals(&literals, columns, data, dataset)
}

/// Applies a step that changes or adds values. `keep_rows`, `drop_rows` and `split` have no effect
/// here.
pub fn apply_value_step(step: &Step, dataset: &mut Dataset) -> Result<Change, Faults> {
    match step {
        Step::Reverse(step) => rewrite::apply_reverse(step, dataset),
        Step::Blank(step) => rewrite::apply_blank(step, dataset),
        Step::Fill(step) => Ok(rewrite::apply_fill(step, dataset)),
        Step::Recode(step) => rewrite::apply_recode(step, dataset),
        Step::OrderLevels(step) => rewrite::apply_order_levels(step, dataset),
        Step::Cut(step) => derive::apply_cut(step, dataset),
        Step::Mean(step) => derive::add_scale_score(step, 1, dataset),
        Step::Sum(step) => {
            derive::add_scale_score(&step.scale, step.scale.targets.columns.len(), dataset)
        }
        Step::KeepRows(_) | Step::DropRows(_) | Step::Split(_) => Ok(Change::default()),
    }
}

fn filter_rows(
    filter: &Filter,
    id: Option<&Name>,
    dataset: &mut Dataset,
    should_match: bool,
) -> Result<Change, Faults> {
    let remaining_rows = dataset.apply_filter(filter, &dataset.select_all_rows(), should_match)?;
    let mut unmatched =
        list_unmatched_literals(&filter.values, &[dataset.get_column(&filter.column)]);
    if id.is_some_and(|id| **id == *filter.column) {
        // An unmatched id may still identify a respondent, so it is not stored.
        unmatched.fill("an id".to_owned());
    }
    let rows_removed = dataset.len() - remaining_rows.len();
    dataset.retain_rows(&remaining_rows);
    Ok(Change {
        rows_removed,
        unmatched,
        ..Change::default()
    })
}
