//! The warnings of a factor analysis of mixed data.

use super::options::Famd;
use super::results::FamdResults;
use crate::analysis::common::categorical::options::RarePolicy;
use crate::analysis::common::categorical::small_levels::warn_of_small_levels;
use crate::analysis::common::categorical::warnings::warn_of_rare_levels;
use crate::analysis::common::geometric::warnings::{warn_of_fewer_axes, warn_of_weak_structure};
use crate::analysis::context::Context;
use crate::diagnostic::{Warning, WarningCode};
use crate::i18n::tr;

pub const CODES: &[WarningCode] = &[
    WarningCode::RareAxis,
    WarningCode::RareLevel,
    WarningCode::ConstantVariable,
    WarningCode::EmptyLevel,
    WarningCode::FewerAxes,
    WarningCode::IncompleteRows,
    WarningCode::MapSkipped,
    WarningCode::MarkersDisagree,
    WarningCode::ManyIncompleteRows,
    WarningCode::WeakStructure,
    WarningCode::SmallLevel,
    WarningCode::SmallGroup,
    WarningCode::RespondentLevelData,
];

pub fn list_warnings(keys: &Famd, results: &FamdResults, context: &Context) -> Vec<Warning> {
    let diagnostics = &results.diagnostics;
    let axes = &results.common.axes;
    let min_group_size = keys.supplementary.min_group_size();

    let rare_advice = tr!(
        "Merge such levels with similar ones in a `recode` step, or make their variable \
         supplementary."
    );
    let axis_warnings = [
        warn_of_weak_structure(results.noise_test, axes.len()),
        diagnostics.rare_axes.to_warning(axes, rare_advice),
        warn_of_rare_levels(
            &diagnostics.rare_levels,
            RarePolicy::default().below,
            rare_advice,
        ),
    ];
    let mut warnings = Vec::from_iter(axis_warnings.into_iter().flatten());
    warnings.extend(diagnostics.coding.list_warnings(min_group_size));
    warnings.extend(diagnostics.naming.list_warnings("axis"));
    // The analysis needs one categorical variable, so the others may be merged into one level each.
    let spare_count = results.categorical_count - 1;
    let plan_warnings = [
        warn_of_fewer_axes(*keys.dimensions, axes.len()),
        warn_of_small_levels(
            &diagnostics.coding.small_levels,
            min_group_size,
            spare_count,
            None,
            context,
        ),
    ];
    warnings.extend(plan_warnings.into_iter().flatten());
    results.common.finish_warnings(warnings, &keys.output.maps)
}
