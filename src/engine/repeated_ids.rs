//! Counts the ids of an analysis's rows where ids repeat, as in the stacked waves of a panel.

use crate::analysis::output::AnalysisOutput;
use crate::data::Dataset;
use crate::data::options::{Layout, RepeatedIds};
use crate::data::prepare::options::Filter;
use crate::data::validate::repeated_ids;
use crate::diagnostic::{Faults, Warning, WarningCode};
use crate::i18n::{Language, format_integer, tr};
use crate::plan::Plan;

/// The prepared rows of each id that has several. The data checks' `warnings` avoid a second pass
/// where the ids are unique.
pub fn find_repeated_id_rows(
    plan: &Plan,
    dataset: &Dataset,
    warnings: &[Warning],
) -> Vec<Vec<usize>> {
    let may_repeat = match &plan.data.repeated_ids {
        Some(choice) => matches!(**choice, RepeatedIds::All),
        None => warnings
            .iter()
            .any(|warning| warning.code == WarningCode::RepeatedIds),
    };
    if may_repeat && *plan.data.layout == Layout::Rows {
        repeated_ids::group_repeated_rows(dataset)
    } else {
        Vec::new()
    }
}

/// Adds the numbers of rows and of ids to the chapter of `output`, if two of its rows are in one of
/// `groups`.
pub fn add_caveat(
    output: &mut AnalysisOutput,
    filters: &[Filter],
    dataset: &Dataset,
    groups: &[Vec<usize>],
    language: Language,
) -> Result<(), Faults> {
    if groups.is_empty() {
        return Ok(());
    }
    let rows = match &output.exports.scores {
        Some(scores) => scores.fitted.rows.clone(),
        None => dataset.apply_filters(filters, &dataset.select_all_rows())?,
    };
    let is_used = rows.to_mask(dataset.len());
    let count_repeats = |group: &Vec<usize>| {
        group
            .iter()
            .filter(|row| is_used[**row])
            .count()
            .saturating_sub(1)
    };
    let repeat_count: usize = groups.iter().map(count_repeats).sum();
    if repeat_count > 0 {
        let identified_count = rows
            .iter()
            .filter(|row| {
                dataset
                    .get_id(*row)
                    .is_some_and(|id| !["", "NA"].contains(&id))
            })
            .count();
        output.chapter.add_caveat(&language.with_locale(|| {
            tr!(
                "Ids repeat: this analysis has {} rows, and its number of distinct ids is {}. Its \
                 counts of people count someone once for each row, and its tests treat the rows \
                 as independent.",
                format_integer(rows.len()),
                format_integer(identified_count - repeat_count)
            )
        }));
    }
    Ok(())
}
