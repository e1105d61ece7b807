//! Derives a measurement model from the exploratory analysis that `from` names.

use super::statements::FactorDefinition;
use crate::analysis::common::selection::Selection;
use crate::analysis::context::Context;
use crate::analysis::sem::options::Cfa;
use crate::config::spanned::Name;
use crate::data::{Dataset, Rows};
use crate::diagnostic::{ErrorCode, Fault, Faults};
use crate::i18n::quote_name;
use crate::numeric::find_max_index;
use crate::results::Table;

pub struct ExploratorySolution<'a> {
    /// The key `from`.
    from: &'a Name,
    pub pattern: &'a Table,
    /// Whether the first factor is the general factor of a bifactor rotation.
    pub is_bifactor: bool,
}

impl<'a> ExploratorySolution<'a> {
    /// Returns `None` without `from`.
    pub fn from_source(keys: &'a Cfa, context: &Context<'a>) -> Result<Option<Self>, Fault> {
        let Some((from, outline)) = keys
            .from
            .as_ref()
            .zip(keys.find_source(context.plan.analyses))
        else {
            return Ok(None);
        };
        let pattern = context
            .earlier
            .get(from.as_str())
            .and_then(|output| output.exports.axes.pattern.as_ref());
        let Some(pattern) = pattern.filter(|pattern| !pattern.columns.is_empty()) else {
            let message = format!(
                "{} retained no factor, so there is nothing to confirm",
                quote_name(from)
            );
            let help = "give that analysis a number of `factors`, or remove this one";
            return Err(Fault::new(ErrorCode::NoStructure, message)
                .with_span(from.span)
                .with_help(help));
        };
        let is_bifactor = outline.rotation.is_some_and(|rotation| {
            let items = Vec::from_iter(pattern.rows.iter().cloned().map(Name::from));
            let method = rotation.to_options(&items, 0).method;
            method.has_general_factor(pattern.columns.len())
        });
        Ok(Some(Self {
            from,
            pattern,
            is_bifactor,
        }))
    }

    /// Assigns each item to the factor of its primary loading, subject to `min_loading` and
    /// `min_cross_loading`. A factor that gets no item is omitted.
    pub fn define_factors(&self, keys: &Cfa) -> Vec<FactorDefinition> {
        let loadings = &self.pattern.values;
        let first_specific = usize::from(self.is_bifactor);
        let is_indicator = |i: usize, j: usize| {
            let primary = find_max_index(loadings.row(i).skip(first_specific).map(f64::abs));
            let is_retained = keys
                .min_loading
                .as_ref()
                .is_none_or(|min| loadings.row(i).any(|value| value.abs() >= **min));
            let is_cross_loading = keys
                .min_cross_loading
                .as_ref()
                .is_some_and(|min| loadings[(i, j)].abs() >= **min);
            is_retained
                && (j < first_specific || primary == Some(j - first_specific) || is_cross_loading)
        };
        let define_factor = |(j, name): (usize, &String)| {
            let items: Vec<usize> = (0..loadings.rows())
                .filter(|&i| is_indicator(i, j))
                .collect();
            Some(FactorDefinition {
                name: self.from.with_value(name.clone()),
                marker_index: find_max_index(items.iter().map(|&i| loadings[(i, j)]))?,
                indicators: items
                    .iter()
                    .map(|&i| self.from.with_value(self.pattern.rows[i].clone()))
                    .collect(),
            })
        };
        self.pattern
            .columns
            .iter()
            .enumerate()
            .filter_map(define_factor)
            .collect()
    }
}

/// The number of `rows` that the analysis in `from` also fitted.
pub fn count_shared_rows(
    keys: &Cfa,
    rows: &Rows,
    dataset: &Dataset,
    context: &Context,
) -> Result<usize, Faults> {
    let Some(source) = keys.find_source(context.plan.analyses) else {
        return Ok(0);
    };
    let scores = context
        .earlier
        .get(source.name())
        .and_then(|output| output.exports.scores.as_ref());
    let source_rows = match scores {
        Some(scores) => scores.fitted.rows.clone(),
        // Without scores, only the selection records which rows it used.
        None => {
            Selection::new(dataset, &source.keys.filters, &source.supplementary.filters)?
                .active
                .rows
        }
    };
    let is_in_source = source_rows.to_mask(dataset.len());
    Ok(rows.iter().filter(|&row| is_in_source[row]).count())
}
