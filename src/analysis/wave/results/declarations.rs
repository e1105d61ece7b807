//! The stored statistics and tables of a wave.

use super::{
    ClusterComparison, GroupComparison, PairedMoments, ScoreComparison, VariableComparison,
    WaveResults, specs,
};
use crate::config::spanned::get_keyword;
use crate::results::{
    Declare, DiffPolicy, Findings, Recorder, ResultColumn, Sign, Structure, Table,
};
use crate::saved_model::Kind;

pub fn read_structure(findings: &Findings) -> Structure {
    let axes = Structure::from_axis_tables(
        findings,
        &[
            specs::FITTED_CORRELATIONS,
            specs::LEVEL_TABLES.fitted_positions,
        ],
    );
    if findings.kind != get_keyword(&Kind::Cluster) {
        return axes;
    }
    // The product of the axes' structure and the clusters' positions does not depend on the signs
    // of the axes.
    let positions = findings.find_table(specs::CLUSTER_TABLES.fitted_positions);
    let profiles = positions
        .filter(|positions| positions.columns == axes.table.columns)
        .map(|positions| {
            Table::new(
                &axes.table.rows,
                &positions.rows,
                axes.table.values.times_transpose(&positions.values),
            )
        });
    Structure {
        profiles,
        source_table: axes.table,
        ..Structure::default()
    }
}

impl Declare for WaveResults {
    fn declare(recorder: &mut Recorder<Self>) {
        recorder.add_statistic_with(
            DiffPolicy::Highlighted,
            "n",
            "The number of active respondents who have scores. For a table of counts, its total.",
            |results| results.n,
        );
        recorder.add_statistic(
            "effective_n",
            "Kish's effective sample size; null for a table of counts.",
            |results| results.effective_n,
        );
        recorder.add_statistic(
            "n_incomplete",
            "The number of active respondents who cannot be scored, because of a missing value or \
             an unseen level.",
            |results| results.unscored_n,
        );
        recorder.add_statistic(
            "supplementary_rows",
            "The number of rows that are scored but excluded from the comparison.",
            |results| results.supplementary_row_count,
        );
        recorder.add_statistic("fitted_n", "The `n` of the fitted sample.", |results| {
            results.fitted_n
        });
        recorder.add_statistic_with(
            DiffPolicy::Highlighted,
            "factors",
            "The number of factors or components of a saved `efa`, `cfa` or `pca`.",
            |results| results.has_factors().then_some(results.scores.axes.len()),
        );
        recorder.add_statistic_with(
            DiffPolicy::Highlighted,
            "dimensions",
            "The number of axes of a saved model of any other kind.",
            |results| (!results.has_factors()).then_some(results.scores.axes.len()),
        );
        recorder.include_part(|results| Some(&mut results.scores));
        recorder.include_part(|results| results.variables.as_mut());
        GroupComparison::declare_tables(
            &mut recorder.enter_part(|results| results.levels.as_mut()),
            specs::LEVEL_TABLES,
        );
        recorder.include_part(|results| results.clusters.as_mut());
        recorder.add_table(specs::ROW_COORDINATES, |results| {
            results.row_coordinates.as_mut()
        });
        recorder.include_part(|results| Some(&mut results.supplementary));
    }
}

impl Declare for ScoreComparison {
    fn declare(recorder: &mut Recorder<Self>) {
        recorder.add_statistic(
            "largest_shift",
            "The largest absolute `shift` in `score_comparison`.",
            |scores| {
                scores
                    .moments
                    .shifts
                    .iter()
                    .map(|shift| shift.abs())
                    .fold(f64::NAN, f64::max)
            },
        );
        let build_column = |key, sign, get: fn(&Self) -> &Vec<f64>| {
            ResultColumn::new(key, sign, move |scores: &Self| Some(get(scores).clone()))
        };
        recorder.add_column_table(
            specs::SCORE_COMPARISON,
            |scores| Some(scores.axes.clone()),
            [
                build_column("fitted_mean", Sign::FollowsAxis, |scores| {
                    &scores.moments.fitted_means
                }),
                build_column("fitted_sd", Sign::Invariant, |scores| {
                    &scores.moments.fitted_deviations
                }),
                build_column("mean", Sign::FollowsAxis, |scores| &scores.moments.means),
                build_column("sd", Sign::Invariant, |scores| &scores.moments.deviations),
                build_column("difference", Sign::FollowsAxis, |scores| {
                    &scores.differences
                }),
                build_column(
                    "lower",
                    Sign::IntervalLimit { opposite: "upper" },
                    |scores| &scores.lower,
                ),
                build_column(
                    "upper",
                    Sign::IntervalLimit { opposite: "lower" },
                    |scores| &scores.upper,
                ),
                build_column("shift", Sign::FollowsAxis, |scores| &scores.moments.shifts)
                    .with_diff(DiffPolicy::Highlighted),
                build_column("p_value", Sign::Invariant, |scores| &scores.p_values),
            ],
        );
    }
}

impl Declare for VariableComparison {
    fn declare(recorder: &mut Recorder<Self>) {
        recorder.add_statistic(
            "smallest_congruence",
            "The minimum of the table `congruence`.",
            |variables| {
                variables
                    .congruences
                    .as_ref()
                    .map(|values| values.iter().copied().fold(f64::NAN, f64::min))
            },
        );
        let build_column = |key, get: fn(&PairedMoments) -> &Vec<f64>| {
            ResultColumn::new(key, Sign::Invariant, move |variables: &Self| {
                Some(get(&variables.moments).clone())
            })
        };
        recorder.add_column_table(
            specs::VARIABLE_COMPARISON,
            |variables| Some(variables.correlations.rows.clone()),
            [
                build_column("fitted_mean", |moments| &moments.fitted_means),
                build_column("fitted_sd", |moments| &moments.fitted_deviations),
                build_column("mean", |moments| &moments.means),
                build_column("sd", |moments| &moments.deviations),
                build_column("shift", |moments| &moments.shifts).with_diff(DiffPolicy::Highlighted),
            ],
        );
        recorder.add_column_table(
            specs::CONGRUENCE,
            |variables| {
                variables
                    .congruences
                    .is_some()
                    .then(|| variables.correlations.columns.clone())
            },
            [
                ResultColumn::new("congruence", Sign::Invariant, |variables: &Self| {
                    variables.congruences.clone()
                })
                .with_expect_key("congruence"),
            ],
        );
        recorder.add_table(specs::FITTED_CORRELATIONS, |variables| {
            Some(&mut variables.fitted_correlations)
        });
        recorder.add_table(specs::CORRELATIONS, |variables| {
            Some(&mut variables.correlations)
        });
    }
}

impl GroupComparison {
    fn declare_tables(recorder: &mut Recorder<Self>, tables: specs::GroupTables) {
        let build_column = |key, get: fn(&Self) -> &Vec<f64>| {
            ResultColumn::new(key, Sign::Invariant, move |groups: &Self| {
                Some(get(groups).clone())
            })
        };
        recorder.add_column_table(
            tables.comparison,
            |groups| Some(groups.get_labels().to_vec()),
            [
                build_column("fitted_percent", |groups| &groups.fitted_percentages),
                build_column("percent", |groups| &groups.percentages)
                    .with_diff(DiffPolicy::Highlighted),
                build_column("difference", |groups| &groups.differences),
            ],
        );
        recorder.add_table(tables.fitted_positions, |groups| {
            Some(&mut groups.fitted_positions)
        });
        recorder.add_table(tables.positions, |groups| Some(&mut groups.positions));
    }
}

impl Declare for ClusterComparison {
    fn declare(recorder: &mut Recorder<Self>) {
        recorder.add_statistic_with(
            DiffPolicy::Highlighted,
            "clusters",
            "The number of saved clusters.",
            |clusters| clusters.cluster_count,
        );
        recorder.add_statistic_with(
            DiffPolicy::Highlighted,
            "chi_square",
            "Pearson's chi-square for equal cluster proportions in both samples, on their \
             effective sizes.",
            |clusters| clusters.test.chi_square,
        );
        recorder.add_statistic_with(
            DiffPolicy::Highlighted,
            "df",
            "The degrees of freedom of `chi_square`.",
            |clusters| clusters.test.df,
        );
        recorder.add_statistic_with(
            DiffPolicy::Highlighted,
            "p_value",
            "The p-value of `chi_square`.",
            |clusters| clusters.p_value,
        );
        GroupComparison::declare_tables(
            &mut recorder.enter_part(|clusters| clusters.groups.as_mut()),
            specs::CLUSTER_TABLES,
        );
    }
}
