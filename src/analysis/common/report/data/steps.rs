//! What a `prepare` step did, and what a filter asks, in words.

use crate::config::spanned::Literals;
use crate::data::options::Data;
use crate::data::prepare::Change;
use crate::data::prepare::options::{Filter, Mean, Step};
use crate::i18n::{
    Localize, format_count, format_list, format_percent, quote_alternatives, quote_name,
    quote_names, tr,
};
use crate::numeric::round_to_ten_digits;

/// A `recode` step with more pairs is not listed in its sentence.
const MAX_LISTED_RECODES: usize = 8;

/// A sentence in the past tense, which suits a table of steps and a methods section alike.
pub fn describe_step(step: &Step, change: &Change, data: &Data) -> String {
    let removed = format_count(change.rows_removed, "row");
    match step {
        Step::Reverse(step) => {
            let [low, high] = *step.scale;
            tr!(
                "Answers to {} were reversed on the scale {low} to {high}.",
                quote_names(step.targets.columns.iter()),
                low,
                high
            )
        }
        Step::Blank(step) => {
            tr!(
                "In {}, answers of {} were treated as missing.",
                quote_names(step.targets.columns.iter()),
                quote_literals(&step.values)
            )
        }
        Step::Fill(step) => {
            tr!(
                "In {}, missing values were replaced with {}.",
                quote_names(step.targets.columns.iter()),
                quote_name(&step.value.0)
            )
        }
        Step::Recode(step) if step.values.len() > MAX_LISTED_RECODES => {
            tr!(
                "Answers to {} were recoded as the appendix shows.",
                quote_names(step.targets.columns.iter())
            )
        }
        Step::Recode(step) => {
            let pairs = format_list(
                step.values
                    .iter()
                    .map(|(old, new)| tr!("{} as {}", quote_name(old), quote_name(&new.0))),
            );
            tr!(
                "Answers to {} were recoded: {pairs}.",
                quote_names(step.targets.columns.iter()),
                pairs
            )
        }
        Step::OrderLevels(step) => {
            let columns = quote_names(step.targets.columns.iter());
            let levels = quote_literals(&step.levels);
            tr!(
                "In {columns}, the answers {levels} were scored 1 to {}.",
                step.levels.len(),
                columns,
                levels
            )
        }
        Step::Cut(step) => {
            let points = format_list(
                change
                    .breaks
                    .iter()
                    .map(|point| round_to_ten_digits(*point).localize()),
            );
            tr!(
                "The values of {} were cut at {points} to form {}.",
                quote_name(&step.column),
                quote_name(&step.into),
                points
            )
        }
        Step::KeepRows(filter) => {
            tr!(
                "Only the rows where {} were kept, which removed {removed}.",
                describe_filter(filter, data),
                removed
            )
        }
        Step::DropRows(filter) => {
            tr!(
                "The rows where {} were excluded, which removed {removed}.",
                describe_filter(filter, data),
                removed
            )
        }
        Step::Mean(step) => describe_scale_score(tr!("the mean"), step),
        Step::Sum(step) => describe_scale_score(
            if step.prorate {
                tr!("the prorated sum")
            } else {
                tr!("the sum")
            },
            &step.scale,
        ),
        Step::Split(step) => {
            let parts = format_list(step.shares.iter().map(|(part, share)| {
                format!("{} ({})", quote_name(part), format_percent(share.0))
            }));
            tr!(
                "The rows were split at random into {parts}, recorded in the column {}.",
                quote_name(&step.into),
                parts
            )
        }
    }
}

fn describe_scale_score(kind: &str, step: &Mean) -> String {
    let items = quote_names(step.targets.columns.iter());
    tr!(
        "The score {} was {kind} of {items}, for those who answered at least {least}.",
        quote_name(&step.into),
        kind,
        items,
        least = format_count(step.min_answered.unwrap_or_default(), "item")
    )
}

fn quote_literals(literals: &Literals) -> String {
    quote_names(literals.iter().map(|literal| &literal.0))
}

/// A filter in words. Respondents' ids are never listed.
fn describe_filter(filter: &Filter, data: &Data) -> String {
    let column = quote_name(&filter.column);
    match (filter.min, filter.max) {
        _ if data.id.as_ref().is_some_and(|id| **id == *filter.column) => {
            tr!("{column} is among those that the plan gives", column)
        }
        (Some(min), Some(max)) => tr!("{column} is from {min} to {max}", column, min, max),
        (Some(min), None) => tr!("{column} is at least {min}", column, min),
        (None, Some(max)) => tr!("{column} is at most {max}", column, max),
        (None, None) => {
            tr!(
                "{column} is {}",
                quote_alternatives(filter.values.iter().map(|literal| &literal.0)),
                column
            )
        }
    }
}

/// Several filters that must all hold.
pub fn describe_filters(filters: &[Filter], data: &Data) -> String {
    format_list(filters.iter().map(|filter| describe_filter(filter, data)))
}
