//! The warnings of a multiple correspondence analysis.

use super::options::Mca;
use super::results::{McaDiagnostics, McaResults};
use crate::analysis::common::axes::describe_axis;
use crate::analysis::common::categorical::options::{RareAction, RarePolicy};
use crate::analysis::common::categorical::small_levels::warn_of_small_levels;
use crate::analysis::common::categorical::warnings::{RARE_AXIS_THRESHOLD, warn_of_rare_levels};
use crate::analysis::common::geometric::warnings::{
    warn_of_arch, warn_of_fewer_axes, warn_of_no_association, warn_of_weak_structure,
};
use crate::analysis::context::Context;
use crate::diagnostic::{Warning, WarningCode};
use crate::i18n::{capitalize_first, format_count, quote_names, tr};
use crate::results::expect::bound::Bound;

pub const CODES: &[WarningCode] = &[
    WarningCode::ArchEffect,
    WarningCode::NoAssociation,
    WarningCode::RareAxis,
    WarningCode::RareLevel,
    WarningCode::ConstantVariable,
    WarningCode::EmptyLevel,
    WarningCode::FewerAxes,
    WarningCode::IncompleteRows,
    WarningCode::MapSkipped,
    WarningCode::MarkersDisagree,
    WarningCode::UnmatchedLevel,
    WarningCode::ManyIncompleteRows,
    WarningCode::WeakStructure,
    WarningCode::SmallLevel,
    WarningCode::MissingAxis,
    WarningCode::AxesNotKept,
    WarningCode::SmallGroup,
    WarningCode::RespondentLevelData,
];

pub fn list_warnings(keys: &Mca, results: &McaResults, context: &Context) -> Vec<Warning> {
    let diagnostics = &results.diagnostics;
    let axes = &results.common.axes;
    let min_group_size = keys.supplementary.common.min_group_size();

    let association_warning = if diagnostics.is_independent {
        Some(warn_of_no_association(tr!("Every pair of variables is \
                                         exactly independent, so any \
                                         axis is arbitrary.")))
    } else {
        warn_of_weak_structure(results.noise_test, axes.len())
    };
    let rare_axis_advice = format!(
        "{} {}",
        tr!("Check that it holds without them."),
        propose_rare_remedy(
            RARE_AXIS_THRESHOLD,
            diagnostics.can_make_rare_axis_levels_passive
        )
    );
    let axis_warnings = [
        association_warning,
        diagnostics.rare_axes.to_warning(axes, &rare_axis_advice),
        warn_of_rare_levels(
            &diagnostics.rare_levels,
            keys.rare.below,
            &advise_on_rare_levels(keys.rare, diagnostics),
        ),
        diagnostics
            .arch_share
            .map(|share| warn_of_arch(axes, share)),
    ];
    let mut warnings = Vec::from_iter(axis_warnings.into_iter().flatten());
    warnings.extend(diagnostics.coding.list_warnings(min_group_size));
    warnings.extend(diagnostics.naming.list_warnings("axis"));
    for (axis, variables) in &diagnostics.missingness_axes {
        warnings.push(warn_of_missingness_axis(axes, *axis, variables));
    }
    // The analysis needs two variables, so the others may be merged into one level each.
    let spare_count = results.variable_count - 2;
    let withheld_note = Some(tr!("The Burt table is withheld."));
    let plan_warnings = [
        warn_of_dropped_axes(keys, results),
        warn_of_small_levels(
            &diagnostics.coding.small_levels,
            min_group_size,
            spare_count,
            withheld_note,
            context,
        ),
        keys.dimensions
            .as_fixed()
            .and_then(|requested_count| warn_of_fewer_axes(requested_count, axes.len())),
    ];
    warnings.extend(plan_warnings.into_iter().flatten());
    results.common.finish_warnings(warnings, &keys.output.maps)
}

fn propose_rare_remedy(threshold: f64, can_make_passive: bool) -> String {
    if can_make_passive {
        tr!(
            "Set `{}`, or use the action \"merge\".",
            format!("rare = {{ below = {threshold}, action = \"passive\" }}")
        )
    } else {
        tr!("Merge such levels with similar ones in a `recode` step.").to_owned()
    }
}

fn advise_on_rare_levels(rare: RarePolicy, diagnostics: &McaDiagnostics) -> String {
    match rare.action {
        RareAction::Merge if diagnostics.can_make_rare_levels_passive => tr!(
            "Merging left them rare. Use `action = \"passive\"` in `rare`, or merge them by \
                 hand with a `recode` step."
        )
        .to_owned(),
        RareAction::Merge => {
            tr!("Merging left them rare. Merge them with a larger level in a `recode` step.")
                .to_owned()
        }
        RareAction::Warn | RareAction::Passive => {
            propose_rare_remedy(rare.below, diagnostics.can_make_rare_levels_passive)
        }
    }
}

fn warn_of_missingness_axis(axes: &[String], axis: usize, variables: &[String]) -> Warning {
    let message = tr!(
        "{} largely follows who has no answer to {}, which are missing together.",
        capitalize_first(&describe_axis(axes, axis)),
        quote_names(variables)
    );
    let advice = tr!(
        "Do not read it as a contrast of opinions. Analyse only the people who were asked, or \
         leave those variables out."
    );
    Warning::new(
        WarningCode::MissingAxis,
        vec![axes[axis].clone()],
        message,
        advice,
    )
}

/// Warns where `maps`, `names` or `expect` refers to an axis above 1/Q that the default
/// `dimensions` dropped.
fn warn_of_dropped_axes(keys: &Mca, results: &McaResults) -> Option<Warning> {
    if keys.dimensions.as_fixed().is_some() {
        return None;
    }
    let retained_count = results.common.axes.len();
    let above_average = results.inertia.above_average_count;
    let last_mapped_axis = keys
        .output
        .maps
        .iter()
        .flat_map(|map| map.get_axis_indices())
        .map(|axis| axis + 1)
        .max();
    let last_axes = [
        ("maps", last_mapped_axis),
        ("names", Some(results.diagnostics.last_named_axis)),
        (
            "expect",
            find_last_expected_axis(keys, retained_count, above_average),
        ),
    ];
    let is_dropped = |number: &usize| (retained_count + 1..=above_average).contains(number);
    let (plan_keys, numbers): (Vec<&str>, Vec<usize>) = last_axes
        .into_iter()
        .filter_map(|(key, number)| Some((key, number.filter(is_dropped)?)))
        .unzip();
    let required = numbers.into_iter().max()?;
    let message = tr!(
        "The default `dimensions` keeps {}, but the plan needs {required} for {}.",
        format_count(retained_count, "axis"),
        quote_names(plan_keys),
        required
    );
    let advice = tr!(
        "Set `{}`, or `dimensions = \"benzecri\"` for all {above_average} axes above 1/Q.",
        format!("dimensions = {required}"),
        above_average
    );
    Some(Warning::new(
        WarningCode::AxesNotKept,
        Vec::new(),
        message,
        advice,
    ))
}

/// The number of the last axis that `expect` needs: one that `loads_on` names, or the smallest
/// count from `retained_count` to `max_count` that meets the bounds on `dimensions`.
fn find_last_expected_axis(keys: &Mca, retained_count: usize, max_count: usize) -> Option<usize> {
    let expect = &keys.common.expect;
    let named_axes = expect
        .claims
        .loads_on
        .iter()
        .filter_map(|(axis, _)| axis.strip_prefix("axis ")?.parse().ok());
    let entries = expect
        .bounds
        .iter()
        .filter(|(statistic, _)| statistic.value == "dimensions");
    let bounds = Vec::from_iter(
        entries
            .flat_map(|(_, texts)| texts)
            .filter_map(|text| Bound::parse(&text.0).ok()),
    );
    let min_count = (retained_count..=max_count).find(|count| {
        bounds
            .iter()
            .all(|bound| bound.accepts_value(*count as f64))
    });
    named_axes.chain(min_count).max()
}
