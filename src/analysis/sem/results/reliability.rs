//! The columns of the stored table `reliability`.

use super::{SemResults, has_values};
use crate::analysis::sem::fit::FactorReliability;
use crate::results::DiffPolicy::Highlighted;
use crate::results::{ResultColumn, Sign};

/// The table has a row for each scale of each group.
pub fn list_reliability_columns() -> [ResultColumn<SemResults>; 11] {
    let collect_values = |results: &SemResults, get_value: fn(&FactorReliability) -> f64| {
        results.stack_values(|group| {
            Some(group.select_scales(&group.reliability.collect_values(get_value)))
        })
    };
    let build_column = |key, get_value: fn(&FactorReliability) -> f64| {
        ResultColumn::new(key, Sign::Invariant, move |results: &SemResults| {
            collect_values(results, get_value)
        })
    };
    let build_optional_column = |key, get_value: fn(&FactorReliability) -> f64| {
        ResultColumn::new(key, Sign::Invariant, move |results: &SemResults| {
            collect_values(results, get_value).filter(|values| has_values(values))
        })
    };
    [
        build_column("items", |factor| factor.indicator_count as f64),
        build_column("omega", |factor| factor.omega.reversed)
            .with_expect_key("omega")
            .with_diff(Highlighted),
        build_column("ave", |factor| factor.ave).with_expect_key("ave"),
        build_optional_column("omega_hierarchical", |factor| factor.omega.hierarchical),
        build_column("omega_unreversed", |factor| factor.omega.unreversed),
        build_column("alpha", |factor| factor.alpha).with_expect_key("alpha"),
        build_optional_column("omega_total", |factor| factor.total_omega),
        build_optional_column("ecv", |factor| factor.ecv),
        build_optional_column("omega_categorical", |factor| {
            factor.categorical_omega.reversed
        })
        .with_expect_key("omega_categorical")
        .with_diff(Highlighted),
        build_optional_column("omega_categorical_unreversed", |factor| {
            factor.categorical_omega.unreversed
        }),
        build_optional_column("omega_hierarchical_categorical", |factor| {
            factor.categorical_omega.hierarchical
        }),
    ]
}
