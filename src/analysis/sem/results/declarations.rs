//! The stored statistics and tables of a structural equation model.

use super::derived::{DEFINED, EFFECTS};
use super::fit_statistics::FIT_STATISTICS;
use super::invariance::{FactorMeans, GroupResults, get_step_key};
use super::reliability::list_reliability_columns;
use super::{SemResults, specs};
use crate::analysis::sem::fit::{StepComparison, StepFit};
use crate::results::DiffPolicy::Highlighted;
use crate::results::{Declare, Findings, Recorder, ResultColumn, Sign, Structure};
use crate::stats::sem::{Estimate, Modification, WaldEstimate};

const GROUP_CHI_SQUARE: &str = "chi_square";

impl Declare for SemResults {
    fn declare(recorder: &mut Recorder<Self>) {
        recorder.add_statistic_with(Highlighted, "n", "The sample size.", |results| {
            results.sample.size.n
        });
        recorder.add_statistic(
            "effective_n",
            "With sampling weights, Kish's effective sample size.",
            |results| (results.sample.is_weighted).then_some(results.sample.effective_n),
        );
        recorder.add_statistic_with(
            Highlighted,
            "variables",
            "The number of observed variables.",
            |results| results.model.structure.observed_count,
        );
        recorder.add_statistic_with(
            Highlighted,
            "factors",
            "The number of factors.",
            |results| results.model.structure.factor_count(),
        );
        recorder.include_part(|results| Some(&mut results.measures));

        recorder.add_column_table(
            specs::PARAMETERS,
            |results| {
                Some(results.list_group_rows(|group| {
                    let keys = group.estimates.iter().map(|estimate| estimate.key);
                    keys.map(|key| results.model.format_label(key)).collect()
                }))
            },
            list_estimate_columns(|results: &Self| {
                results.stack_values(|group| Some(list_value_pairs(&group.estimates)))
            }),
        );
        recorder.include_part(|results| Some(&mut results.derived));
        declare_r_squared(recorder);
        recorder.add_derived_table(specs::PATTERN, |results| {
            results.stack_tables(|group| group.pattern.as_ref())
        });
        super::esem::declare_rotation(recorder);
        recorder.add_derived_table(specs::FACTOR_CORRELATIONS, |results| {
            results.stack_tables(|group| group.factor_correlations.as_ref())
        });
        declare_reliability(recorder);
        recorder.add_derived_table(specs::HTMT, |results| {
            results.stack_tables(|group| group.htmt.as_ref())
        });
        recorder.add_derived_table(specs::RESIDUALS, |results| {
            results.stack_tables(|group| Some(&group.residuals))
        });
        super::means::declare_mean_residuals(recorder);
        declare_modifications(recorder);

        declare_groups(recorder);
        super::invariance::declare_verdict(recorder);
        recorder.include_part(|results| results.groups.as_mut());
        recorder.include_part(|results| results.comparison.as_mut());
        recorder.include_part(|results| Some(&mut results.supplementary));
        recorder.add_statistic(
            "supplementary_rows",
            "The number of rows that are scored but not fitted.",
            |results| results.sample.supplementary_row_count,
        );
    }
}

impl Declare for GroupResults {
    fn declare(recorder: &mut Recorder<Self>) {
        declare_invariance(recorder);
        recorder.include_part(|groups| Some(&mut groups.noninvariant));
        recorder.add_table(specs::GROUP_LOADINGS, |groups| groups.loadings.as_mut());
        recorder
            .enter_part(|groups| groups.factor_means.as_mut())
            .add_column_table(
                specs::FACTOR_MEANS,
                |means| Some(means.labels.clone()),
                list_estimate_columns(|means: &FactorMeans| {
                    Some(list_value_pairs(&means.estimates))
                }),
            );
    }
}

fn declare_groups(recorder: &mut Recorder<SemResults>) {
    recorder.add_statistic("groups", "With `group`, the number of groups.", |results| {
        Some(results.sample.group_labels.len()).filter(|&count| count > 0)
    });
    let sizes = ResultColumn::new(
        "n",
        Sign::Invariant,
        |results: &SemResults| match &results.groups {
            Some(groups) => Some(groups.sample_sizes.clone()),
            None => results.stack_values(|group| Some(vec![group.n])),
        },
    );
    let terms = ResultColumn::new(GROUP_CHI_SQUARE, Sign::Invariant, |results: &SemResults| {
        results.stack_values(|group| results.is_multigroup().then(|| vec![group.chi_square]))
    });
    recorder.add_column_table(
        specs::GROUPS,
        |results| Some(results.sample.group_labels.clone()).filter(|labels| !labels.is_empty()),
        [sizes, terms],
    );
}

/// The unstandardised and the standardised value of each of `estimates`.
pub(super) fn list_value_pairs<Key>(estimates: &[Estimate<Key>]) -> Vec<[WaldEstimate; 2]> {
    let pairs = estimates
        .iter()
        .map(|row| [row.unstandardized, row.standardized]);
    pairs.collect()
}

/// The columns of `parameters`. `list_rows` returns each row's unstandardised and standardised
/// value.
pub(super) fn list_estimate_columns<R: 'static>(
    list_rows: fn(&R) -> Option<Vec<[WaldEstimate; 2]>>,
) -> [ResultColumn<R>; 12] {
    let build_column = |key, sign, get_value: fn(&[WaldEstimate; 2]) -> f64| {
        ResultColumn::new(key, sign, move |results| {
            Some(list_rows(results)?.iter().map(get_value).collect())
        })
    };
    let build_limit =
        |key, opposite, get_value| build_column(key, Sign::IntervalLimit { opposite }, get_value);
    [
        build_column("estimate", Sign::FollowsAxis, |row| row[0].value),
        build_column("se", Sign::Invariant, |row| row[0].standard_error),
        build_column("z", Sign::FollowsAxis, |row| row[0].z),
        build_column("p_value", Sign::Invariant, |row| row[0].p_value),
        build_limit("lower", "upper", |row| row[0].lower),
        build_limit("upper", "lower", |row| row[0].upper),
        build_column("standardized", Sign::FollowsAxis, |row| row[1].value).with_diff(Highlighted),
        build_column("standardized_se", Sign::Invariant, |row| {
            row[1].standard_error
        }),
        build_limit("standardized_lower", "standardized_upper", |row| {
            row[1].lower
        }),
        build_limit("standardized_upper", "standardized_lower", |row| {
            row[1].upper
        }),
        build_column("standardized_z", Sign::FollowsAxis, |row| row[1].z),
        build_column("standardized_p_value", Sign::Invariant, |row| {
            row[1].p_value
        }),
    ]
}

fn declare_r_squared(recorder: &mut Recorder<SemResults>) {
    let r_squared = ResultColumn::new("r_squared", Sign::Invariant, |results: &SemResults| {
        results.stack_values(|group| {
            let variables = results.model.structure.list_endogenous();
            Some(
                variables
                    .map(|variable| group.r_squared[variable])
                    .collect(),
            )
        })
    });
    recorder.add_column_table(
        specs::EXPLAINED,
        |results| {
            let model = &results.model;
            Some(results.list_group_rows(|_| model.select_names(model.structure.list_endogenous())))
        },
        [r_squared.with_expect_key("r_squared")],
    );
}

fn declare_reliability(recorder: &mut Recorder<SemResults>) {
    recorder.add_column_table(
        specs::RELIABILITY,
        |results| {
            let factors = results.model.get_factor_names();
            Some(results.list_group_rows(|group| group.select_scales(factors)))
                .filter(|rows| !rows.is_empty())
        },
        list_reliability_columns(),
    );
}

fn declare_modifications(recorder: &mut Recorder<SemResults>) {
    let build_column = |key, sign, get_value: fn(&Modification) -> f64| {
        ResultColumn::new(key, sign, move |results: &SemResults| {
            Some(Vec::from_iter(
                results.modifications.iter().map(|(_, row)| get_value(row)),
            ))
        })
    };
    recorder.add_column_table(
        specs::MODIFICATION_INDICES,
        |results| {
            let labels = results.modifications.iter().map(|&(group, modification)| {
                let label = results.model.format_modification_label(&modification);
                results.fitted_groups[group].append_level(label)
            });
            Some(labels.collect())
        },
        [
            build_column("index", Sign::Invariant, |row| row.index),
            build_column("expected_change", Sign::FollowsAxis, |row| {
                row.expected_change
            }),
            build_column("standardized_change", Sign::FollowsAxis, |row| {
                row.standardized_change
            }),
        ],
    );
}

fn declare_invariance(recorder: &mut Recorder<GroupResults>) {
    let fit_columns = FIT_STATISTICS.map(|(key, _, _, get_value)| {
        let column = build_step_column(key, move |fit| get_value(&fit.measures));
        if key == "shift" {
            column.with_diff(Highlighted)
        } else {
            column
        }
    });
    let build_difference = |key, get_value: fn(&StepComparison) -> f64| {
        build_step_column(key, move |fit| {
            Some(fit.comparison.as_ref().map_or(f64::NAN, get_value))
        })
    };
    let difference_columns = [
        build_difference("chi_square_difference", |comparison| {
            comparison.difference.test.chi_square
        }),
        build_step_column("df_difference", |fit| Some(fit.df_difference)),
        build_difference("difference_p_value", |comparison| {
            comparison.difference.p_value
        }),
        build_difference("cfi_change", |comparison| comparison.difference.cfi_change)
            .with_expect_key("cfi_change")
            .with_baseline_row()
            .with_diff(Highlighted),
        build_difference("rmsea_change", |comparison| {
            comparison.difference.rmsea_change
        })
        .with_expect_key("rmsea_change")
        .with_baseline_row(),
    ];
    recorder.add_column_table(
        specs::INVARIANCE,
        |groups| {
            Some(
                groups
                    .invariance
                    .steps
                    .iter()
                    .map(|(step, _)| get_step_key(*step).to_owned())
                    .collect(),
            )
        },
        fit_columns.into_iter().chain(difference_columns),
    );
}

/// A column of `invariance`. It is omitted unless `get_value` returns a value for some step that
/// has a solution.
fn build_step_column(
    key: &'static str,
    get_value: impl Fn(&StepFit) -> Option<f64> + 'static,
) -> ResultColumn<GroupResults> {
    ResultColumn::new(key, Sign::Invariant, move |groups: &GroupResults| {
        let values: Vec<Option<f64>> = groups
            .invariance
            .list_fits()
            .map(|fit| get_value(fit?))
            .collect();
        values.iter().any(Option::is_some).then(|| {
            values
                .iter()
                .map(|value| value.unwrap_or(f64::NAN))
                .collect()
        })
    })
}

/// The standardised loadings.
pub fn read_structure(findings: &Findings) -> Structure {
    // Only a multigroup model has that column, and rows for each group.
    let groups = (findings.find_table(specs::GROUPS))
        .filter(|table| table.column(GROUP_CHI_SQUARE).is_some());
    Structure {
        groups: groups.map(|table| table.rows.clone()).unwrap_or_default(),
        is_structural_row: Some(|table, row| {
            [DEFINED.key, EFFECTS.key].contains(&table)
                || (table == specs::PARAMETERS.key && row.contains(" ~ "))
        }),
        ..Structure::from_axis_tables(findings, &[specs::PATTERN])
    }
}
