//! Group means of scores, with their confidence intervals, effect sizes and tests.

use super::disclosure::select_withheld_groups;
use super::geometric::compute_v_test;
use super::groups::Group;
use super::repeated::RepeatedScores;
use crate::data::Categories;
use crate::numeric::distribution::{f_tail, student_quantile};
use crate::numeric::{Matrix, dot};

pub struct GroupComparison {
    /// The levels that are published. The tables below have a row for each and a column for each
    /// axis.
    pub published_levels: Vec<usize>,
    /// The number of levels that are neither empty nor large enough to publish.
    pub small_level_count: usize,
    /// Whether a larger level is withheld too, so that the small ones do not follow by subtraction.
    pub has_complement: bool,
    /// Whether two withheld levels count as one group in `eta2`, which would otherwise determine
    /// both their means.
    pub is_pooled: bool,
    pub sizes: Vec<f64>,
    pub means: Matrix,
    /// Half the width of each mean's 95% interval.
    pub margins: Matrix,
    /// Each mean's distance from that of all groups, in standard errors under a draw without
    /// replacement.
    pub v_tests: Matrix,
    /// By axis, the share of the scores' variance that lies between the groups, and its F test.
    pub eta2: Vec<f64>,
    pub p_values: Vec<f64>,
    /// The groups of the F test, and each level's index among them.
    tested_groups: Vec<Group>,
    tested_indices: Vec<Option<usize>>,
}

impl GroupComparison {
    /// `None` if every level is empty. A level that is empty in `groups` is located by `passive`,
    /// and not tested. `respondent_counts` has the number of respondents in each of `groups`.
    pub fn from_groups(
        groups: &[Group],
        respondent_counts: &[f64],
        passive: Option<&[Group]>,
        axis_count: usize,
        min_group_size: usize,
    ) -> Option<Self> {
        let is_withheld = select_withheld_groups(respondent_counts, min_group_size);
        let withheld = Vec::from_iter((0..groups.len()).filter(|&level| is_withheld[level]));
        let (tested_groups, tested_indices) =
            pool_groups(groups, withheld.as_slice().try_into().ok());
        let total = tested_groups
            .iter()
            .cloned()
            .reduce(|total, group| total.merge(&group))?;
        let get_group = |level: usize| {
            &passive
                .filter(|_| groups[level].size.n == 0.0)
                .unwrap_or(groups)[level]
        };
        let is_large = |&level: &usize| {
            let is_passive = groups[level].size.n == 0.0;
            (if is_passive {
                get_group(level).size.n
            } else {
                respondent_counts[level]
            }) >= min_group_size as f64
        };
        let present = (0..groups.len()).filter(|&level| get_group(level).size.n > 0.0);
        let published_levels = Vec::from_iter(
            present
                .clone()
                .filter(is_large)
                .filter(|&level| !is_withheld[level]),
        );
        let tabulate = |compute: &dyn Fn(&Group, usize) -> f64| {
            Matrix::from_fn(published_levels.len(), axis_count, |i, axis| {
                compute(get_group(published_levels[i]), axis)
            })
        };
        let quantiles: Vec<f64> = published_levels
            .iter()
            .map(|&level| {
                student_quantile(0.975, get_group(level).size.compute_effective_n() - 1.0)
            })
            .collect();
        let (eta2, p_values) = (0..axis_count)
            .map(|axis| compute_anova(&tested_groups, &total, axis))
            .unzip();
        Some(Self {
            small_level_count: present.filter(|level| !is_large(level)).count(),
            has_complement: withheld.iter().any(is_large),
            is_pooled: withheld.len() == 2,
            sizes: published_levels
                .iter()
                .map(|&level| get_group(level).size.n)
                .collect(),
            means: tabulate(&|group, axis| group.compute_mean(axis)),
            margins: tabulate(&|group, axis| {
                (group.compute_variance(axis) / (group.size.compute_effective_n() - 1.0)).sqrt()
            })
            .scale_rows(&quantiles),
            v_tests: Matrix::from_fn(published_levels.len(), axis_count, |i, axis| {
                let group = &groups[published_levels[i]];
                let share = group.size.weight / total.size.weight;
                compute_v_test(
                    group.compute_mean(axis) - total.compute_mean(axis),
                    total.compute_variance(axis),
                    share,
                    total.size,
                )
            }),
            eta2,
            p_values,
            published_levels,
            tested_groups,
            tested_indices,
        })
    }

    /// Replaces the intervals and tests by those that treat the rows of one respondent as a
    /// cluster. `codes` has the level of each row of the sample.
    ///
    /// The test is Box's approximation, as in Brunner, Dette and Munk (1997). For complete repeated
    /// measures it equals the Greenhouse-Geisser test, and so the paired t test of two waves.
    pub fn adjust_for_repeated_rows(&mut self, scores: &RepeatedScores, codes: &[u32]) {
        let row_groups = Vec::from_iter(
            codes
                .iter()
                .map(|&code| *self.tested_indices.get(code as usize)?),
        );
        let total_weight: f64 = self
            .tested_groups
            .iter()
            .map(|group| group.size.weight)
            .sum();
        let shares = Vec::from_iter(
            self.tested_groups
                .iter()
                .map(|group| group.size.weight / total_weight),
        );
        for axis in 0..self.eta2.len() {
            let groups = Vec::from_iter(
                self.tested_groups
                    .iter()
                    .map(|group| (group.size.weight, group.compute_mean(axis))),
            );
            let (covariance, respondent_count) =
                scores.compute_mean_covariance(&row_groups, &groups, axis);
            let grand_mean: f64 = groups
                .iter()
                .zip(&shares)
                .map(|((_, mean), share)| share * mean)
                .sum();
            let deviations = Vec::from_iter(groups.iter().map(|(_, mean)| mean - grand_mean));
            let with_grand_mean =
                Vec::from_iter((0..groups.len()).map(|i| dot(covariance.column(i), &shares)));
            let grand_variance = dot(&with_grand_mean, &shares);
            let deviation_covariance = Matrix::from_fn(groups.len(), groups.len(), |i, j| {
                covariance[(i, j)] - with_grand_mean[i] - with_grand_mean[j] + grand_variance
            });
            for (row, &level) in self.published_levels.iter().enumerate() {
                let Some(group) = self.tested_indices[level] else {
                    continue;
                };
                let df = self.tested_groups[group]
                    .size
                    .compute_effective_n()
                    .min(respondent_count)
                    - 1.0;
                self.margins[(row, axis)] =
                    student_quantile(0.975, df) * covariance[(group, group)].sqrt();
                self.v_tests[(row, axis)] =
                    deviations[group] / deviation_covariance[(group, group)].sqrt();
            }
            if groups.len() > 1 {
                let weighted = deviation_covariance
                    .scale_both(&Vec::from_iter(shares.iter().map(|share| share.sqrt())));
                let trace: f64 = weighted.diagonal().iter().sum();
                let between: f64 = deviations
                    .iter()
                    .zip(&shares)
                    .map(|(value, share)| share * value * value)
                    .sum();
                let df = trace * trace / weighted.inner(&weighted);
                self.p_values[axis] = f_tail(between / trace, df, df * (respondent_count - 1.0));
            }
        }
    }
}

/// The number of respondents in each of `groups`, the levels of `variable`. It is less than their
/// rows where ids repeat.
pub fn count_respondents(
    groups: &[Group],
    variable: &Categories,
    repeated: Option<&RepeatedScores>,
) -> Vec<f64> {
    match repeated {
        Some(repeated) => repeated.count_respondents_by_level(variable),
        None => groups.iter().map(|group| group.size.n).collect(),
    }
}

/// Returns the non-empty groups, with the two levels of `pair` merged, and each level's index among
/// them.
fn pool_groups(groups: &[Group], pair: Option<[usize; 2]>) -> (Vec<Group>, Vec<Option<usize>>) {
    let mut pooled = Vec::<Group>::new();
    let mut indices = vec![None::<usize>; groups.len()];
    for (level, group) in groups
        .iter()
        .enumerate()
        .filter(|(_, group)| group.size.n > 0.0)
    {
        if let Some(index) = pair
            .filter(|[_, second]| *second == level)
            .and_then(|[first, _]| indices[first])
        {
            pooled[index] = pooled[index].clone().merge(group);
            indices[level] = Some(index);
        } else {
            indices[level] = Some(pooled.len());
            pooled.push(group.clone());
        }
    }
    (pooled, indices)
}

/// Returns η² and the p-value of the one-way F test. Both are NaN for a single group.
fn compute_anova(groups: &[Group], total: &Group, axis: usize) -> (f64, f64) {
    if groups.len() < 2 {
        return (f64::NAN, f64::NAN);
    }
    let sum_squares = |square: &dyn Fn(&Group) -> f64| {
        groups
            .iter()
            .map(|group| group.size.weight * square(group))
            .sum()
    };
    let between: f64 =
        sum_squares(&|group| (group.compute_mean(axis) - total.compute_mean(axis)).powi(2));
    // Summed directly, since the total less `between` can round to a negative number.
    let within: f64 = sum_squares(&|group| group.compute_variance(axis));
    let between_df = groups.len() as f64 - 1.0;
    let within_df = total.size.compute_effective_n() - groups.len() as f64;
    let statistic = between / between_df / (within / within_df);
    let p_value = if statistic == f64::INFINITY {
        0.0
    } else {
        f_tail(statistic, between_df, within_df)
    };
    (between / (between + within), p_value)
}

/// The two-sided test of a correlation in a sample of `n`.
pub fn compute_correlation_p_value(correlation: f64, n: f64) -> f64 {
    let df = n - 2.0;
    let square = correlation * correlation;
    f_tail(df * square / (1.0 - square).max(1e-12), 1.0, df)
}

/// The shape of the 95% confidence ellipse of a group's mean, from its sums on a `Plane`.
pub fn compute_mean_ellipse(sums: &Group) -> [[f64; 2]; 2] {
    // The 95th percentile of Hotelling's T² in two dimensions, where the F distribution has a
    // closed form.
    let n = sums.size.compute_effective_n();
    let quantile = (n - 1.0) * libm::expm1(-2.0 * libm::log(0.05) / (n - 2.0));
    let [x_variance, y_variance, sum_variance] =
        [0, 1, 2].map(|component| quantile * sums.compute_variance(component) / (n - 1.0));
    let covariance = (sum_variance - x_variance - y_variance) / 2.0;
    [[x_variance, covariance], [covariance, y_variance]]
}
