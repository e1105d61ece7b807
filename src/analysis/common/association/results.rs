//! Results on the sample behind a matrix: missing answers, multivariate normality and latent
//! correlations.

use crate::diagnostic::{Warning, WarningCode};
use crate::i18n::{format_list, quote_name, tr};
use crate::numeric::Matrix;
use crate::numeric::distribution::normal_two_sided_tail;
use crate::results::{
    Declare, DiffPolicy, Dimension, Disclosure, Recorder, ResultColumn, Sign, Table, TableSpec,
    build_numeric_labels, select_labels,
};
use crate::stats::association::ordinal::Latent;
use crate::stats::fit_indices::{ChiSquareTest, SIGNIFICANCE_LEVEL, compute_mardia_tests};
use crate::stats::missingness::Missingness;
use crate::stats::normality::Mardia;

const MAX_LISTED_PATTERNS: usize = 10;

pub struct MissingnessResults {
    pub items: Vec<String>,
    /// The number of respondents who lack each item.
    pub missing_counts: Vec<f64>,
    /// The number of respondents who lack any item.
    pub incomplete_count: f64,
    pub pattern_count: usize,
    /// The most frequent patterns: the indices of the missing items, and the number of respondents.
    pub listed_patterns: Vec<(Vec<usize>, f64)>,
}

impl MissingnessResults {
    /// A pattern of fewer than `min_group_size` respondents could identify them, so it is counted
    /// but not listed.
    pub fn new(missingness: &Missingness, items: &[String], min_group_size: usize) -> Self {
        let large_patterns = missingness
            .patterns
            .iter()
            .filter(|(_, count)| *count >= min_group_size as f64);
        Self {
            items: items.to_vec(),
            missing_counts: missingness.by_item.clone(),
            incomplete_count: missingness.count_incomplete(),
            pattern_count: missingness.patterns.len(),
            listed_patterns: large_patterns.take(MAX_LISTED_PATTERNS).cloned().collect(),
        }
    }

    /// The label of each of `listed_patterns`, in the current language.
    pub fn format_pattern_labels(&self) -> Vec<String> {
        let format_label = |missing_items: &[usize]| {
            if missing_items.len() == self.items.len() {
                tr!("every item").to_owned()
            } else {
                select_labels(&self.items, missing_items).join(", ")
            }
        };
        self.listed_patterns
            .iter()
            .map(|(missing_items, _)| format_label(missing_items))
            .collect()
    }

    /// The number of respondents with each of `listed_patterns`.
    pub fn list_pattern_sizes(&self) -> Vec<f64> {
        self.listed_patterns
            .iter()
            .map(|(_, count)| *count)
            .collect()
    }
}

const MISSING: TableSpec = TableSpec {
    key: "missing",
    rows: Dimension::Variable,
    columns: Dimension::Named,
    sign: Sign::ByColumn,
    disclosure: Disclosure::Aggregate,
    diff: DiffPolicy::Compared,
    description: "The number of respondents who lack each item, if any answer is missing.",
};

const MISSING_PATTERNS: TableSpec = TableSpec {
    key: "missing_patterns",
    rows: Dimension::Other("Sets of missing items"),
    columns: Dimension::Named,
    sign: Sign::ByColumn,
    disclosure: Disclosure::Screened,
    diff: DiffPolicy::Ignored,
    description: "The ten most frequent missing-data patterns that are not small groups.",
};

impl Declare for MissingnessResults {
    fn declare(recorder: &mut Recorder<Self>) {
        recorder.add_statistic(
            "n_incomplete",
            "The number of respondents with a missing answer.",
            |results| results.incomplete_count,
        );
        recorder.add_statistic(
            "missing_patterns",
            "The number of missing-data patterns.",
            |results| results.pattern_count,
        );
        recorder.add_column_table(
            MISSING,
            |results| (results.pattern_count > 0).then(|| results.items.clone()),
            [ResultColumn::new("n", Sign::Invariant, |results: &Self| {
                Some(results.missing_counts.clone())
            })],
        );
        recorder.add_column_table(
            MISSING_PATTERNS,
            |results| {
                (!results.listed_patterns.is_empty()).then(|| results.format_pattern_labels())
            },
            [ResultColumn::new("n", Sign::Invariant, |results: &Self| {
                Some(results.list_pattern_sizes())
            })],
        );
    }
}

/// The outcome of an attempt at Mardia's tests of multivariate normality.
pub struct NormalityResults {
    /// `None` under unequal weights, or if the complete rows have a singular covariance matrix.
    pub mardia: Option<MardiaResults>,
}

#[derive(Clone, Copy)]
pub struct MardiaResults {
    pub skewness: f64,
    pub skewness_test: ChiSquareTest,
    pub skewness_p_value: f64,
    pub kurtosis: f64,
    pub kurtosis_z: f64,
    pub kurtosis_p_value: f64,
}

impl MardiaResults {
    pub fn rejects_normality(self) -> bool {
        self.skewness_p_value.min(self.kurtosis_p_value) < SIGNIFICANCE_LEVEL
    }
}

impl NormalityResults {
    pub fn new(mardia: Option<&Mardia>, item_count: usize) -> Self {
        let mardia = mardia.map(|mardia| {
            let (skewness_test, kurtosis_z) = compute_mardia_tests(mardia, item_count);
            MardiaResults {
                skewness: mardia.skewness,
                skewness_test,
                skewness_p_value: skewness_test.compute_p_value(),
                kurtosis: mardia.kurtosis,
                kurtosis_z,
                kurtosis_p_value: normal_two_sided_tail(kurtosis_z),
            }
        });
        Self { mardia }
    }
}

impl Declare for NormalityResults {
    fn declare(recorder: &mut Recorder<Self>) {
        recorder.add_statistic(
            "mardia_skewness",
            "Mardia's multivariate skewness.",
            |results| results.mardia.map(|mardia| mardia.skewness),
        );
        recorder.add_statistic(
            "mardia_skewness_chi_square",
            "The chi-square of Mardia's skewness test.",
            |results| results.mardia.map(|mardia| mardia.skewness_test.chi_square),
        );
        recorder.add_statistic(
            "mardia_skewness_p_value",
            "The p-value of Mardia's skewness test.",
            |results| results.mardia.map(|mardia| mardia.skewness_p_value),
        );
        recorder.add_statistic(
            "mardia_kurtosis",
            "Mardia's multivariate kurtosis; null if the tests could not be computed.",
            |results| results.mardia.map_or(f64::NAN, |mardia| mardia.kurtosis),
        );
        recorder.add_statistic(
            "mardia_kurtosis_z",
            "The z statistic of Mardia's kurtosis test.",
            |results| results.mardia.map(|mardia| mardia.kurtosis_z),
        );
        recorder.add_statistic(
            "mardia_kurtosis_p_value",
            "The p-value of Mardia's kurtosis test.",
            |results| results.mardia.map(|mardia| mardia.kurtosis_p_value),
        );
    }
}

/// The finite thresholds of each ordinal item.
pub fn tabulate_thresholds(latent: &Latent, items: &[String]) -> Table {
    let (names, thresholds): (Vec<String>, Vec<&[f64]>) = items
        .iter()
        .zip(&latent.items)
        .filter_map(|(name, item)| Some((name.clone(), item.as_ref()?.thresholds.as_slice())))
        .unzip();
    // The first and the last threshold of each item are infinite.
    let column_count = thresholds
        .iter()
        .map(|values| values.len() - 2)
        .max()
        .unwrap_or(0);
    let values = Matrix::from_fn(names.len(), column_count, |i, j| {
        thresholds[i]
            .get(j + 1)
            .copied()
            .filter(|value| value.is_finite())
            .unwrap_or(f64::NAN)
    });
    Table::new(&names, &build_numeric_labels(column_count), values)
}

/// The item pairs whose polychoric or polyserial correlation is unreliable.
#[derive(Clone, Default)]
pub struct LatentDiagnostics {
    items: Vec<String>,
    pairs_at_limit: Vec<(usize, usize)>,
    pairs_with_empty_cell: Vec<(usize, usize)>,
}

impl LatentDiagnostics {
    pub fn new(latent: &Latent, items: &[String]) -> Self {
        Self {
            items: items.to_vec(),
            pairs_at_limit: latent.at_limit.clone(),
            pairs_with_empty_cell: latent.corrected.clone(),
        }
    }

    /// The warnings `extreme_correlation` and `empty_cell`, where they apply.
    pub fn list_warnings(&self) -> Vec<Warning> {
        let mut warnings = Vec::new();
        if !self.pairs_at_limit.is_empty() {
            warnings.push(self.build_warning(
                WarningCode::ExtremeCorrelation,
                &self.pairs_at_limit,
                tr!(
                    "Some answers agree so closely that their correlation stopped at its limit of \
                     ±0.999"
                ),
                tr!("Keep one item of each pair, since the two carry the same information."),
            ));
        }
        if !self.pairs_with_empty_cell.is_empty() {
            warnings.push(self.build_warning(
                WarningCode::EmptyCell,
                &self.pairs_with_empty_cell,
                tr!(
                    "Some two-by-two tables have an empty cell, which was given half a person so \
                     that the correlation is not ±1"
                ),
                tr!(
                    "Those correlations are uncertain. Consider leaving out items that almost \
                     everyone answers alike."
                ),
            ));
        }
        warnings
    }

    fn build_warning(
        &self,
        code: WarningCode,
        pairs: &[(usize, usize)],
        problem: &str,
        advice: &str,
    ) -> Warning {
        let items = &self.items;
        let involved =
            (0..items.len()).filter(|item| pairs.iter().any(|(i, j)| item == i || item == j));
        let pair_names = pairs
            .iter()
            .map(|&(i, j)| tr!("{} with {}", quote_name(&items[i]), quote_name(&items[j])));
        Warning::new(
            code,
            select_labels(items, involved),
            format!("{problem}: {}.", format_list(pair_names)),
            advice,
        )
    }
}
