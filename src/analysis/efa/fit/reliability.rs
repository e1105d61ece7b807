//! The internal consistency of the scale that each factor defines.

use super::Solution;
use crate::numeric::Matrix;
use crate::stats::extraction::{Eigenpairs, fit_least_squares};

/// A factor's scale consists of the items whose primary factor it is.
pub struct Reliability {
    pub item_counts: Vec<f64>,
    pub alphas: Vec<f64>,
    pub omegas: Vec<f64>,
    /// Each item's correlation with the sum of the other items of its scale.
    pub item_total_correlations: Vec<f64>,
    /// For each item, the alpha of its scale without it.
    pub alphas_if_deleted: Vec<f64>,
    /// Of the sum of all items, each keyed in the direction of the general factor: the share of its
    /// variance due to all factors, and to the general one. NaN where no general factor can be
    /// estimated.
    pub omega_total: f64,
    pub omega_hierarchical: f64,
}

impl Reliability {
    /// `covariances` are those of the raw answers, and `correlations` are the analysed ones.
    pub fn new(solution: &Solution, covariances: &Matrix, correlations: &Matrix) -> Self {
        let loadings = &solution.standardized;
        let primary_factors = solution.find_primary_factors();
        let item_count = primary_factors.len();
        let is_general = |factor: usize| solution.is_bifactor && factor == 0;
        let members: Vec<Vec<usize>> = (0..loadings.columns())
            .map(|factor| {
                (0..item_count)
                    .filter(|&item| primary_factors[item] == factor || is_general(factor))
                    .collect()
            })
            .collect();
        let (omega_total, omega_hierarchical) =
            compute_total_omegas(solution, correlations).unwrap_or((f64::NAN, f64::NAN));
        let compute_omega = |(factor, items): (usize, &Vec<usize>)| {
            // In a bifactor solution the items of a group share the general factor too.
            let columns = if solution.is_bifactor {
                vec![0, factor]
            } else {
                vec![factor]
            };
            let scale_loadings = loadings.select_rows(items).select_columns(&columns);
            let common: f64 = scale_loadings
                .column_sums()
                .iter()
                .map(|sum| sum * sum)
                .sum();
            match items.len() {
                _ if is_general(factor) => omega_total,
                0 | 1 => f64::NAN,
                count => common / (common + count as f64 - scale_loadings.inner(&scale_loadings)),
            }
        };
        let scales: Vec<SumScore> = members
            .iter()
            .map(|items| SumScore::new(items, covariances))
            .collect();

        let mut item_total_correlations = Vec::new();
        let mut alphas_if_deleted = Vec::new();
        for (item, &factor) in primary_factors.iter().enumerate() {
            let scale = scales[factor];
            let variance = covariances[(item, item)];
            let rest_covariance = members[factor]
                .iter()
                .map(|&other| covariances[(item, other)])
                .sum::<f64>()
                - variance;
            let rest = SumScore {
                item_count: scale.item_count - 1.0,
                item_variance_sum: scale.item_variance_sum - variance,
                variance: scale.variance - 2.0 * rest_covariance - variance,
            };
            item_total_correlations.push(if rest.item_count > 0.0 {
                rest_covariance / (variance * rest.variance).sqrt()
            } else {
                f64::NAN
            });
            alphas_if_deleted.push(rest.compute_alpha());
        }
        Self {
            item_counts: scales.iter().map(|scale| scale.item_count).collect(),
            alphas: scales.iter().map(|scale| scale.compute_alpha()).collect(),
            omegas: members.iter().enumerate().map(compute_omega).collect(),
            item_total_correlations,
            alphas_if_deleted,
            omega_total,
            omega_hierarchical,
        }
    }
}

/// The unweighted sum of some items.
#[derive(Clone, Copy)]
struct SumScore {
    item_count: f64,
    item_variance_sum: f64,
    variance: f64,
}

impl SumScore {
    fn new(items: &[usize], covariances: &Matrix) -> Self {
        let block = covariances.select(items);
        Self {
            item_count: items.len() as f64,
            item_variance_sum: block.diagonal().iter().sum(),
            variance: block.values().iter().sum(),
        }
    }

    fn compute_alpha(self) -> f64 {
        if self.item_count < 2.0 {
            return f64::NAN;
        }
        self.item_count / (self.item_count - 1.0) * (1.0 - self.item_variance_sum / self.variance)
    }
}

/// Returns omega total and hierarchical omega. The general factor is that of a bifactor solution,
/// or else Schmid and Leiman's second-order factor, which needs three or more oblique factors.
fn compute_total_omegas(solution: &Solution, correlations: &Matrix) -> Option<(f64, f64)> {
    let loadings = &solution.standardized;
    let factor_count = solution.factor_count();
    let general = if solution.is_bifactor {
        loadings.leading_columns(1)
    } else if solution.rotated.is_oblique() && factor_count >= 3 {
        let start = vec![0.5; factor_count];
        let second_order = fit_least_squares(
            &solution.rotated.correlations,
            1,
            &start,
            true,
            Eigenpairs::All,
        );
        let is_proper = second_order.converged
            && second_order
                .loadings
                .values()
                .iter()
                .all(|loading| loading.abs() < 0.997);
        loadings * &is_proper.then_some(second_order.loadings)?
    } else {
        return None;
    };
    let signs = general.map(f64::signum);
    let total: f64 = correlations
        .scale_both(signs.values())
        .values()
        .iter()
        .sum();
    let unique: f64 = solution
        .communalities
        .iter()
        .map(|communality| 1.0 - communality)
        .sum();
    Some((1.0 - unique / total, general.inner(&signs).powi(2) / total))
}
