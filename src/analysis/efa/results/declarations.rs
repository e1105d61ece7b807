//! The stored statistics and tables of an exploratory factor analysis.

use super::{
    BootstrapResults, CandidateResults, EfaResults, MatrixResults, ModelFit, RowResults,
    SolutionResults, WlsmvFit, specs,
};
use crate::analysis::common::retention::results::TestColumns;
use crate::results::DiffPolicy::{Highlighted, Ignored};
use crate::results::Sign::{AxisNumber, Invariant};
use crate::results::{Declare, Findings, Recorder, ResultColumn, Structure};
use crate::stats::rotation::RotationSearch;

/// The standardised loadings.
pub fn read_structure(findings: &Findings) -> Structure {
    let spec = if findings.find_table(specs::STANDARDIZED_PATTERN).is_some() {
        specs::STANDARDIZED_PATTERN
    } else {
        specs::PATTERN
    };
    Structure::from_axis_tables(findings, &[spec])
}

impl Declare for EfaResults {
    fn declare(recorder: &mut Recorder<Self>) {
        recorder.add_statistic_with(
            Highlighted,
            "n",
            "The number of respondents analysed.",
            |results| results.sample.size.n,
        );
        recorder.add_statistic("effective_n", "Kish's effective sample size.", |results| {
            results.sample.effective_n
        });
        recorder.add_statistic("test_n", "The sample size of the tests.", |results| {
            results.sample.test_n
        });
        recorder.add_statistic_with(Highlighted, "items", "The number of items.", |results| {
            results.items.len()
        });
        recorder.add_statistic_with(
            Highlighted,
            "factors",
            "The number of factors retained.",
            |results| results.retention.retained_count,
        );
        declare_adequacy(&mut recorder.enter_part(|results| Some(&mut results.matrix)));
        recorder.include_part(|results| Some(&mut results.retention));
        recorder.include_part(|results| results.solution.as_mut());
        declare_variables(recorder);
        recorder.include_part(|results| results.candidates.as_mut());

        recorder.add_table(specs::CORRELATION, |results| {
            Some(&mut results.matrix.correlations)
        });
        recorder.add_table(specs::COVARIANCE, |results| {
            results.matrix.covariances.as_mut()
        });
        recorder.add_table(specs::RESIDUALS, |results| {
            Some(&mut results.solution.as_mut()?.fit.residuals)
        });
        recorder.add_table(specs::REPRODUCED, |results| {
            Some(&mut results.solution.as_mut()?.fit.reproduced)
        });
        recorder.add_table(specs::THRESHOLDS, |results| {
            results.matrix.thresholds.as_mut()
        });

        let mut smoothing = recorder.enter_part(|results| results.matrix.smoothing.as_mut());
        smoothing.add_statistic(
            "smoothing_largest_change",
            "The largest change that `smooth` made to a correlation.",
            |smoothing| smoothing.largest_change,
        );
        smoothing.add_statistic(
            "smoothing_rms_change",
            "The root mean square of the changes that `smooth` made.",
            |smoothing| smoothing.root_mean_square_change,
        );

        recorder.include_part(|results| results.sample.rows.as_mut());
        recorder.include_part(|results| Some(&mut results.supplementary));
        recorder.add_statistic(
            "supplementary_rows",
            "The number of rows that are scored but not fitted.",
            |results| results.sample.supplementary_row_count,
        );
    }
}

fn declare_adequacy(recorder: &mut Recorder<MatrixResults>) {
    recorder.add_statistic(
        "factors_beyond_noise",
        "The number of eigenvalues that are distinguishable from noise, whatever the plan retains.",
        |matrix| matrix.beyond_noise_count,
    );
    recorder.add_statistic_with(
        Highlighted,
        "kmo",
        "The Kaiser-Meyer-Olkin measure of sampling adequacy.",
        |matrix| matrix.kmo,
    );
    recorder.add_statistic(
        "sphericity_chi_square",
        "The chi-square of Bartlett's test of sphericity.",
        |matrix| matrix.sphericity.chi_square,
    );
    recorder.add_statistic(
        "sphericity_df",
        "The degrees of freedom of Bartlett's test.",
        |matrix| matrix.sphericity.df,
    );
    recorder.add_statistic(
        "sphericity_p_value",
        "The p-value of Bartlett's test.",
        |matrix| matrix.sphericity_p_value,
    );
}

fn declare_variables(recorder: &mut Recorder<EfaResults>) {
    let build_column = |key, get_values: fn(&EfaResults) -> Option<&Vec<f64>>| {
        ResultColumn::new(key, Invariant, move |results| get_values(results).cloned())
    };
    let number_primary_factors = |results: &EfaResults| {
        Some(
            results
                .solution
                .as_ref()?
                .items
                .primary_factors
                .iter()
                .map(|factor| (factor + 1) as f64)
                .collect(),
        )
    };
    recorder.add_column_table(
        specs::VARIABLES,
        |results| Some(results.items.clone()),
        [
            build_column("mean", |results| Some(&results.sample.means)),
            build_column("sd", |results| Some(&results.sample.deviations)),
            build_column("kmo", |results| Some(&results.matrix.item_kmos))
                .with_expect_key("item_kmo"),
            build_column("initial_communality", |results| {
                Some(&results.solution.as_ref()?.items.initial_communalities)
            }),
            build_column("communality", |results| {
                Some(&results.solution.as_ref()?.items.communalities)
            })
            .with_expect_key("communality"),
            build_column("uniqueness", |results| {
                Some(&results.solution.as_ref()?.items.uniquenesses)
            }),
            build_column("complexity", |results| {
                Some(&results.solution.as_ref()?.items.complexities)
            }),
            ResultColumn::new("factor", AxisNumber, number_primary_factors),
            build_column("item_total", |results| {
                Some(
                    &results
                        .solution
                        .as_ref()?
                        .reliability
                        .item_total_correlations,
                )
            }),
            build_column("alpha_without", |results| {
                Some(&results.solution.as_ref()?.reliability.alphas_if_deleted)
            }),
            build_column("stability", |results| {
                Some(&results.solution.as_ref()?.bootstrap.as_ref()?.stability)
            })
            .with_expect_key("stability"),
        ],
    );
}

impl Declare for RowResults {
    fn declare(recorder: &mut Recorder<Self>) {
        recorder.add_statistic(
            "n_eligible",
            "The number of respondents before any is excluded for missing answers.",
            |rows| rows.eligible_count,
        );
        recorder.include_part(|rows| Some(&mut rows.missingness));
        recorder.include_part(|rows| rows.normality.as_mut());
    }
}

impl Declare for SolutionResults {
    fn declare(recorder: &mut Recorder<Self>) {
        recorder.add_statistic_with(
            Highlighted,
            "common_share",
            "The share of the total variance that the factors explain.",
            |solution| solution.variance.common_share,
        );
        declare_fit_statistics(&mut recorder.enter_part(|solution| Some(&mut solution.fit)));
        recorder.add_statistic_with(
            Highlighted,
            "omega_total",
            "McDonald's omega total of the sum of all items.",
            |solution| solution.reliability.omega_total,
        );
        recorder.add_statistic(
            "omega_hierarchical",
            "The hierarchical omega of the sum of all items.",
            |solution| solution.reliability.omega_hierarchical,
        );
        recorder.add_statistic_with(
            Ignored,
            "iterations",
            "The number of iterations of the extraction.",
            |solution| solution.iterations,
        );
        recorder.add_statistic(
            "converged",
            "1 if the extraction and the rotation converged, otherwise 0.",
            |solution| solution.has_converged,
        );
        declare_rotation_statistics(
            &mut recorder.enter_part(|solution| solution.rotation.as_mut()),
        );

        recorder.add_table(specs::PATTERN, |solution| Some(&mut solution.pattern));
        recorder.add_table(specs::STRUCTURE, |solution| Some(&mut solution.structure));
        recorder.add_table(specs::STANDARDIZED_PATTERN, |solution| {
            solution.standardized_pattern.as_mut()
        });
        recorder.add_table(specs::FACTOR_CORRELATIONS, |solution| {
            Some(&mut solution.factor_correlations)
        });
        recorder.add_table(specs::UNROTATED, |solution| Some(&mut solution.unrotated));
        recorder.add_table(specs::ROTATION, |solution| {
            Some(&mut solution.rotation_matrix)
        });

        let build_column = |key, get_values: fn(&Self) -> Option<&Vec<f64>>| {
            ResultColumn::new(key, Invariant, move |solution| {
                get_values(solution).cloned()
            })
        };
        recorder.add_column_table(
            specs::VARIANCE,
            |solution| Some(solution.get_factor_labels().to_vec()),
            [
                build_column("variance", |solution| Some(&solution.variance.variances)),
                build_column("percent", |solution| Some(&solution.variance.percentages))
                    .with_diff(Highlighted),
                build_column("cumulative_percent", |solution| {
                    Some(&solution.variance.cumulative_percentages)
                })
                .with_diff(Ignored),
                build_column("percent_of_common", |solution| {
                    Some(&solution.variance.percentages_of_common)
                }),
            ],
        );
        recorder.add_column_table(
            specs::RELIABILITY,
            |solution| Some(solution.get_factor_labels().to_vec()),
            [
                build_column("items", |solution| Some(&solution.reliability.item_counts))
                    .with_expect_key("factor_items"),
                build_column("alpha", |solution| Some(&solution.reliability.alphas))
                    .with_expect_key("alpha"),
                build_column("omega", |solution| Some(&solution.reliability.omegas))
                    .with_expect_key("omega")
                    .with_diff(Highlighted),
            ],
        );
        recorder.add_table(specs::SCORE_WEIGHTS, |solution| {
            Some(&mut solution.score_weights)
        });
        recorder.add_column_table(
            specs::SCORE_QUALITY,
            |solution| {
                solution
                    .score_quality
                    .is_some()
                    .then(|| solution.get_factor_labels().to_vec())
            },
            [
                build_column("determinacy", |solution| {
                    Some(&solution.score_quality.as_ref()?.determinacies)
                })
                .with_expect_key("determinacy"),
                build_column("variance", |solution| {
                    Some(&solution.score_quality.as_ref()?.variances)
                }),
            ],
        );
        recorder.include_part(|solution| solution.bootstrap.as_mut());
    }
}

fn declare_fit_statistics(recorder: &mut Recorder<ModelFit>) {
    recorder.add_statistic_with(
        Highlighted,
        "rmsr",
        "The root mean square of the residual correlations.",
        |fit| fit.rmsr,
    );
    recorder.add_statistic_with(
        Highlighted,
        "chi_square",
        "The likelihood-ratio chi-square, with `method = \"ml\"`. Under WLSMV, the unscaled statistic.",
        |fit| fit.get_unscaled_indices().map_or(fit.chi_square, |unscaled| unscaled.test.chi_square),
    );
    recorder.add_statistic_with(
        Highlighted,
        "df",
        "The model's degrees of freedom.",
        |fit| fit.df,
    );
    recorder.add_statistic_with(
        Highlighted,
        "p_value",
        "The p-value of `chi_square`.",
        |fit| {
            fit.get_unscaled_indices()
                .map_or(fit.p_value, |unscaled| unscaled.p_value)
        },
    );
    recorder.add_statistic_with(
        Highlighted,
        "rmsea",
        "The root mean square error of approximation.",
        |fit| {
            fit.get_unscaled_indices()
                .map_or(fit.rmsea, |unscaled| unscaled.rmsea)
        },
    );
    recorder.add_statistic(
        "rmsea_lower",
        "The lower limit of the RMSEA's 90% confidence interval.",
        |fit| {
            fit.get_unscaled_indices()
                .map_or(fit.rmsea_interval[0], |unscaled| unscaled.rmsea_interval[0])
        },
    );
    recorder.add_statistic(
        "rmsea_upper",
        "The upper limit of the RMSEA's 90% confidence interval.",
        |fit| {
            fit.get_unscaled_indices()
                .map_or(fit.rmsea_interval[1], |unscaled| unscaled.rmsea_interval[1])
        },
    );
    recorder.add_statistic_with(Highlighted, "cfi", "The comparative fit index.", |fit| {
        fit.get_unscaled_indices()
            .map_or(fit.cfi, |unscaled| unscaled.cfi)
    });
    recorder.add_statistic_with(Highlighted, "tli", "The Tucker-Lewis index.", |fit| {
        fit.get_unscaled_indices()
            .map_or(fit.tli, |unscaled| unscaled.tli)
    });
    recorder.add_statistic(
        "bic",
        "The BIC relative to the saturated model: χ² − df ln n.",
        |fit| fit.bic,
    );
    recorder.include_part(|fit| fit.wlsmv.as_mut());
}

fn declare_rotation_statistics(recorder: &mut Recorder<RotationSearch>) {
    recorder.add_statistic_with(
        Ignored,
        "rotation_criterion_before",
        "The rotation criterion of the unrotated loadings.",
        |search| search.criterion[0],
    );
    recorder.add_statistic(
        "rotation_criterion",
        "The rotation criterion at its optimum.",
        |search| search.criterion[1],
    );
    recorder.add_statistic(
        "rotation_starts",
        "The number of starts of the rotation.",
        |search| search.start_count,
    );
    recorder.add_statistic_with(
        Ignored,
        "rotation_starts_at_best",
        "The number of starts that reached the best optimum.",
        |search| search.best_start_count,
    );
    recorder.add_statistic_with(
        Ignored,
        "rotation_optima",
        "The number of distinct local optima of the rotation.",
        |search| search.optimum_count,
    );
}

impl Declare for BootstrapResults {
    fn declare(recorder: &mut Recorder<Self>) {
        recorder.add_statistic(
            "bootstrap_replicates",
            "The number of bootstrap replicates.",
            |bootstrap| bootstrap.counts.requested,
        );
        recorder.add_statistic(
            "bootstrap_failed",
            "The number of replicates that could not be fitted.",
            |bootstrap| bootstrap.counts.failed,
        );
        recorder.add_statistic(
            "bootstrap_heywood",
            "The number of replicates with a Heywood case.",
            |bootstrap| bootstrap.counts.improper,
        );
        recorder.add_statistic(
            "bootstrap_rival_optima",
            "The number of other local optima that fit the sample nearly as well.",
            |bootstrap| bootstrap.counts.rival_optima,
        );
        recorder.add_table(specs::PATTERN_SE, |bootstrap| {
            Some(&mut bootstrap.pattern.standard_errors)
        });
        recorder.add_table(specs::PATTERN_LOWER, |bootstrap| {
            Some(&mut bootstrap.pattern.lower)
        });
        recorder.add_table(specs::PATTERN_UPPER, |bootstrap| {
            Some(&mut bootstrap.pattern.upper)
        });
        recorder.add_table(specs::FACTOR_CORRELATIONS_SE, |bootstrap| {
            Some(&mut bootstrap.factor_correlations.standard_errors)
        });
        recorder.add_table(specs::FACTOR_CORRELATIONS_LOWER, |bootstrap| {
            Some(&mut bootstrap.factor_correlations.lower)
        });
        recorder.add_table(specs::FACTOR_CORRELATIONS_UPPER, |bootstrap| {
            Some(&mut bootstrap.factor_correlations.upper)
        });
    }
}

impl Declare for CandidateResults {
    fn declare(recorder: &mut Recorder<Self>) {
        let build_column = |key, get_values: fn(&Self) -> Vec<f64>| {
            ResultColumn::new(key, Invariant, move |candidates| {
                Some(get_values(candidates))
            })
        };
        let columns = TestColumns::declare_columns(|candidates: &Self| Some(&candidates.tests))
            .into_iter()
            .chain(WlsmvFit::declare_columns(|candidates: &Self| {
                candidates.wlsmv_fits.as_slice()
            }))
            .chain([
                build_column("rmsr", |candidates| candidates.rmsr.clone()),
                build_column("common_percent", |candidates| {
                    candidates.common_percentages.clone()
                }),
                build_column("weak_factors", |candidates| {
                    candidates.weak_factor_counts.clone()
                }),
                build_column("heywood_items", |candidates| {
                    candidates.heywood_counts.clone()
                }),
                build_column("converged", |candidates| {
                    candidates
                        .converged
                        .iter()
                        .copied()
                        .map(f64::from)
                        .collect()
                }),
            ]);
        recorder.add_column_table(
            specs::CANDIDATES,
            |candidates| Some(candidates.get_labels().to_vec()),
            columns,
        );
        recorder.add_table(specs::CANDIDATE_FACTORS, |candidates| {
            Some(&mut candidates.primary_factors)
        });
    }
}
