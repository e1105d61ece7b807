//! The reliability of each factor's sum score.

use indexmap::IndexSet;

use super::sum_score::SumScore;
use super::sum_score::TrueVariance::{AllFactors, OneFactor};
use super::validity::MeasurementModel;
use crate::numeric::{Matrix, dot};
use crate::stats::sem::{Path, SampleMoments};

pub struct Reliability {
    /// By factor.
    pub factors: Vec<FactorReliability>,
    /// The loadings of observed items whose sign is opposite to the majority of their factor's,
    /// with the standardised value. In a bifactor model, only the general factor's loadings count.
    pub opposed_loadings: Vec<(Path, f64)>,
}

/// The coefficients of the indicators whose primary loading is on one factor. Each is NaN with
/// fewer than two of those, and where it does not apply.
pub struct FactorReliability {
    pub indicator_count: usize,
    /// Cronbach's alpha of the items as they are coded.
    pub alpha: f64,
    /// Of the standardised indicators, which for a higher-order factor are factors.
    pub omega: Omegas,
    /// For a higher-order factor, omega of the sum of all the items under it.
    pub total_omega: f64,
    /// The same, with the items as they are coded.
    pub unreversed_total_omega: f64,
    /// Of the items' category numbers, if every item is ordinal.
    pub categorical_omega: Omegas,
    /// In a bifactor model, the explained common variance.
    pub ecv: f64,
    /// The average variance extracted.
    pub ave: f64,
}

#[derive(Clone, Copy)]
pub struct Omegas {
    /// With the indicators that load negatively reversed.
    pub reversed: f64,
    /// With the items as they are coded.
    pub unreversed: f64,
    /// For a higher-order factor and in a bifactor model, the share of the variance of the items'
    /// sum that is due to this factor alone.
    pub hierarchical: f64,
}

impl Reliability {
    pub fn collect_values(&self, get_value: impl Fn(&FactorReliability) -> f64) -> Vec<f64> {
        self.factors.iter().map(get_value).collect()
    }
}

impl FactorReliability {
    pub fn is_categorical(&self) -> bool {
        !self.categorical_omega.reversed.is_nan()
    }

    /// The omegas by which the factor is judged.
    pub fn get_preferred_omegas(&self) -> Omegas {
        if self.is_categorical() {
            self.categorical_omega
        } else {
            self.omega
        }
    }
}

impl MeasurementModel<'_> {
    pub fn compute_reliability(&self, moments: &SampleMoments) -> Reliability {
        let structure = self.structure;
        let general = structure.find_general_factor();
        let sets = match general {
            Some(general) => self.list_bifactor_indicators(general),
            None => self.list_primary_indicators(None),
        };
        let coded = moments
            .coded_covariance
            .as_ref()
            .unwrap_or(&moments.covariance);
        let coded = moments.mask_unobserved_pairs(coded.clone());
        let factors = structure.get_factor_indices();
        Reliability {
            factors: (factors.clone())
                .map(|factor| self.compute_coefficients(factor, general, &sets, &coded))
                .collect(),
            opposed_loadings: (factors.zip(&sets))
                .filter(|&(factor, _)| !structure.is_specific_factor(factor))
                .flat_map(|(factor, set)| self.find_opposed_loadings(factor, set))
                .collect(),
        }
    }

    /// `sets` has each factor's indicators, and `coded` the covariances of the items.
    fn compute_coefficients(
        &self,
        factor: usize,
        general: Option<usize>,
        sets: &[Vec<usize>],
        coded: &Matrix,
    ) -> FactorReliability {
        let observed_count = self.structure.observed_count;
        let indicators = &sets[factor - observed_count];
        let loadings = indicators
            .iter()
            .map(|&to| self.standardize_loading(factor, to));
        let score = SumScore::new(self.marginal, indicators.clone(), loadings.collect());
        let [reversed, unreversed] = self.list_signs(&score, general);
        // Where items load on several factors by design, all of those contribute true variance.
        let shares_items = general.is_some() || self.structure.is_exploratory(factor);
        let compute_omega = |signs: &[f64]| {
            if shares_items {
                score.compute_omega(AllFactors, signs)
            } else {
                score.compute_congeneric_omega(signs)
            }
        };

        let is_higher_order = indicators
            .iter()
            .any(|&indicator| indicator >= observed_count);
        let higher_order_score =
            is_higher_order.then(|| self.build_higher_order_score(factor, sets));
        let items = higher_order_score.as_ref().unwrap_or(&score);
        let [item_signs, coded_signs] = self.list_signs(items, general);
        let counted = if shares_items || is_higher_order {
            AllFactors
        } else {
            OneFactor
        };
        let categorical = items.compute_categorical_omegas(counted, [&item_signs, &coded_signs]);
        let [hierarchical, categorical_hierarchical] = if general.is_some() || is_higher_order {
            [
                items.compute_omega(OneFactor, &item_signs),
                items.compute_categorical_omegas(OneFactor, [&item_signs])[0],
            ]
        } else {
            [f64::NAN; 2]
        };
        let [total_omega, unreversed_total_omega] = if is_higher_order {
            [&item_signs, &coded_signs].map(|signs| items.compute_omega(AllFactors, signs))
        } else {
            [f64::NAN; 2]
        };
        FactorReliability {
            indicator_count: indicators.len(),
            alpha: compute_alpha(&coded.select(&items.indicators)),
            omega: Omegas {
                reversed: compute_omega(&reversed),
                unreversed: compute_omega(&unreversed),
                hierarchical,
            },
            total_omega,
            unreversed_total_omega,
            categorical_omega: Omegas {
                reversed: categorical[0],
                unreversed: categorical[1],
                hierarchical: categorical_hierarchical,
            },
            ecv: general.map_or(f64::NAN, |general| self.compute_ecv(general, factor)),
            // The factors of a bifactor model share their indicators' variance.
            ave: if general.is_some() || indicators.len() < 2 {
                f64::NAN
            } else {
                dot(&score.loadings, &score.loadings) / indicators.len() as f64
            },
        }
    }

    /// Each factor has all its indicators, except that an exploratory specific factor has its
    /// primary ones.
    fn list_bifactor_indicators(&self, general: usize) -> Vec<Vec<usize>> {
        let structure = self.structure;
        let mut sets = self.list_primary_indicators(Some(general));
        for (factor, set) in structure.get_factor_indices().zip(&mut sets) {
            if factor == general || !self.structure.is_exploratory(factor) {
                *set = structure.list_indicators(factor).collect();
            }
        }
        sets
    }

    /// The sum of the items under `factor`, whose loadings are its standardised total effects.
    fn build_higher_order_score(&self, factor: usize, sets: &[Vec<usize>]) -> SumScore {
        let observed_count = self.structure.observed_count;
        let mut descendants = IndexSet::from([factor]);
        let mut visited_count = 0;
        while let Some(&variable) = descendants.get_index(visited_count) {
            if variable >= observed_count {
                descendants.extend(sets[variable - observed_count].iter().copied());
            }
            visited_count += 1;
        }
        let items: Vec<usize> = descendants
            .into_iter()
            .filter(|&variable| variable < observed_count)
            .collect();
        let marginal = self.marginal;
        let compute_loading = |&item: &usize| {
            marginal.total_effects[(item, factor)] * marginal.compute_standard_deviation(factor)
                / marginal.compute_standard_deviation(item)
        };
        let loadings = items.iter().map(compute_loading).collect();
        SumScore::new(marginal, items, loadings)
    }

    /// The sign of each indicator in the sum, with items reversed and as coded. It is the sign of
    /// the loading, on the `general` factor if there is one. The sign of a factor is arbitrary, so
    /// an indicator that is a factor is always reversed.
    fn list_signs(&self, score: &SumScore, general: Option<usize>) -> [Vec<f64>; 2] {
        let get_signs = |(&to, &loading): (&usize, &f64)| {
            let general =
                general.filter(|&from| self.structure.loadings.contains(&Path { from, to }));
            let sign = general
                .map_or(loading, |general| self.standardize_loading(general, to))
                .signum();
            (
                sign,
                if to < self.structure.observed_count {
                    1.0
                } else {
                    sign
                },
            )
        };
        let (reversed, unreversed) = score
            .indicators
            .iter()
            .zip(&score.loadings)
            .map(get_signs)
            .unzip();
        [reversed, unreversed]
    }

    /// The factor's share of the squared standardised loadings on the `general` factor and its
    /// specific ones (Rodriguez and others, 2016). It is NaN for any other factor.
    fn compute_ecv(&self, general: usize, factor: usize) -> f64 {
        let structure = self.structure;
        let is_member = |&member: &usize| member == general || structure.is_specific_factor(member);
        let sum_squares = |from: usize| -> f64 {
            structure
                .list_indicators(from)
                .map(|to| self.standardize_loading(from, to).powi(2))
                .sum()
        };
        if is_member(&factor) {
            sum_squares(factor)
                / structure
                    .get_factor_indices()
                    .filter(is_member)
                    .map(sum_squares)
                    .sum::<f64>()
        } else {
            f64::NAN
        }
    }
}

fn compute_alpha(covariance: &Matrix) -> f64 {
    let item_count = covariance.rows() as f64;
    if covariance.rows() < 2 {
        return f64::NAN;
    }
    let unique_share =
        covariance.diagonal().iter().sum::<f64>() / covariance.values().iter().sum::<f64>();
    item_count / (item_count - 1.0) * (1.0 - unique_share)
}
