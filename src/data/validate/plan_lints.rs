//! Lints for likely mistakes in a valid plan.

use indexmap::IndexSet;

use super::DataValidator;
use crate::data::filter::{list_unmatched_literals, reject_missing_literals};
use crate::data::prepare::options::{Filter, Step};
use crate::diagnostic::{Faults, Warning, WarningCode};
use crate::i18n::{quote_names, tr};

/// Fewer rows may be consecutive by chance.
const MIN_ROWS: usize = 12;

/// Warns of active columns that number the rows, such as an id that a pattern matched.
pub fn warn_of_running_numbers(validator: &DataValidator) -> Option<Warning> {
    let dataset = validator.as_read;
    if dataset.len() < MIN_ROWS {
        return None;
    }
    let is_row_counter = |item: &&str| {
        dataset
            .columns
            .get(*item)
            .is_some_and(|column| column.is_row_counter())
    };
    let items = validator.items.iter().flatten().copied();
    let subjects = Vec::from_iter(IndexSet::<String>::from_iter(
        items.filter(is_row_counter).map(str::to_owned),
    ));
    let message = tr!(
        "A column that rises by one from each row to the next is analysed: {}.",
        quote_names(&subjects)
    );
    let advice =
        tr!("If it only numbers the rows, make it the `id` under `data`, or put it in `exclude`.");
    (!subjects.is_empty())
        .then(|| Warning::new(WarningCode::RunningNumber, subjects, message, advice))
}

pub fn warn_of_double_reversals(validator: &DataValidator) -> Option<Warning> {
    let mut reversed = IndexSet::new();
    let mut reversed_twice = IndexSet::new();
    for step in validator.steps {
        if let Step::Reverse(step) = &step.value {
            reversed_twice.extend(
                step.targets
                    .columns
                    .iter()
                    .map(|column| &column.value)
                    .filter(|column| !reversed.insert(*column)),
            );
        }
    }
    let subjects = Vec::from_iter(reversed_twice.into_iter().cloned());
    let message = tr!(
        "More than one step reverses {}, and a second reversal undoes the first.",
        quote_names(&subjects)
    );
    let advice = tr!("List each item in one `reverse` step only.");
    (!subjects.is_empty())
        .then(|| Warning::new(WarningCode::ReversedTwice, subjects, message, advice))
}

/// Returns the `where` filters of every analysis.
fn list_filters<'a>(validator: &DataValidator<'a>) -> impl Iterator<Item = &'a Filter> {
    validator.analyses.iter().flat_map(|analysis| {
        analysis
            .filters
            .iter()
            .chain(analysis.supplementary_filters)
    })
}

/// Rejects a `where` that selects missing cells by value.
pub fn reject_unmatchable_filters(validator: &DataValidator) -> Result<(), Faults> {
    let data = validator.data;
    let dataset = validator.prepared;
    let filters = list_filters(validator)
        .filter(|filter| dataset.columns.contains_key(filter.column.as_str()));
    let check_filter = |filter: &Filter| {
        reject_missing_literals(
            &filter.values,
            std::slice::from_ref(&filter.column),
            data,
            dataset,
        )
    };
    Faults::collect_results(filters.map(check_filter)).map(drop)
}

/// Warns of values in an analysis's `where` that match no row. A step records its unmatched values
/// in its `Change`.
pub fn warn_of_unmatched_values(validator: &DataValidator) -> Option<Warning> {
    let list_unmatched = |filter: &Filter| {
        let values = list_unmatched_literals(
            &filter.values,
            &[validator.prepared.columns.get(filter.column.as_str())?],
        );
        // An unmatched id may still identify a respondent, so it is not stored.
        let is_id = validator
            .data
            .id
            .as_ref()
            .is_some_and(|id| **id == *filter.column);
        let format_subject =
            |value: &String| format!("{}={}", *filter.column, if is_id { "…" } else { value });
        Some(Vec::from_iter(values.iter().map(format_subject)))
    };
    let subjects = Vec::from_iter(IndexSet::<String>::from_iter(
        list_filters(validator).filter_map(list_unmatched).flatten(),
    ));
    let message = tr!("In a `where`, {} matched 0 rows.", quote_names(&subjects));
    let advice = tr!("Check the spelling, or remove it.");
    (!subjects.is_empty())
        .then(|| Warning::new(WarningCode::UnmatchedValue, subjects, message, advice))
}
