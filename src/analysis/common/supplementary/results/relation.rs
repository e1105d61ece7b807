//! The strongest significant relation between a supplementary variable and an axis.

use super::{CovariateResults, GroupResults};
use crate::results::Table;
use crate::stats::fit_indices::SIGNIFICANCE_LEVEL;
use crate::stats::supplementary::compute_correlation_p_value;

/// The largest effect that is significant after a Bonferroni correction.
#[derive(Default)]
pub enum StrongestRelation {
    #[default]
    Untestable,
    NotSignificant,
    Significant(Relation),
}

pub struct Relation {
    pub variable: String,
    pub axis: String,
    pub effect: Effect,
}

#[derive(Clone, Copy)]
pub enum Effect {
    EtaSquared(f64),
    Correlation(f64),
}

#[derive(Clone, Copy)]
pub enum EffectSize {
    Negligible,
    Small,
    Medium,
    Large,
}

impl Effect {
    fn get_variance_share(self) -> f64 {
        match self {
            Self::EtaSquared(eta2) => eta2,
            Self::Correlation(r) => r * r,
        }
    }

    /// Applies Cohen's (1988) benchmarks to the share of variance.
    pub fn classify_size(self) -> EffectSize {
        let [small, medium, large] = match self {
            Self::EtaSquared(_) => [0.01, 0.06, 0.14],
            Self::Correlation(_) => [0.01, 0.09, 0.25],
        };
        match self.get_variance_share() {
            share if share >= large => EffectSize::Large,
            share if share >= medium => EffectSize::Medium,
            share if share >= small => EffectSize::Small,
            _ => EffectSize::Negligible,
        }
    }
}

impl StrongestRelation {
    /// `efficiency` is the ratio of the effective sample size to `n`, for the tests of the
    /// correlations.
    pub fn from_results(
        groups: Option<&GroupResults>,
        covariates: Option<&CovariateResults>,
        efficiency: f64,
    ) -> Self {
        let mut tests = Vec::new();
        if let Some(groups) = groups {
            for cell in list_cells(&groups.eta2) {
                tests.push((
                    groups.p_values.values[cell],
                    Effect::EtaSquared(groups.eta2.values[cell]),
                    &groups.eta2,
                    cell,
                ));
            }
        }
        if let Some(CovariateResults {
            correlations,
            sample_sizes,
        }) = covariates
        {
            for cell in list_cells(correlations) {
                let r = correlations.values[cell];
                let p_value = compute_correlation_p_value(r, efficiency * sample_sizes[cell.0]);
                tests.push((p_value, Effect::Correlation(r), correlations, cell));
            }
        }
        tests.retain(|(p_value, ..)| !p_value.is_nan());
        if tests.is_empty() {
            return Self::Untestable;
        }
        let alpha = SIGNIFICANCE_LEVEL / tests.len() as f64;
        let strongest = tests
            .into_iter()
            .filter(|(p_value, ..)| *p_value < alpha)
            .max_by(|(_, a, ..), (_, b, ..)| {
                a.get_variance_share().total_cmp(&b.get_variance_share())
            });
        match strongest {
            Some((_, effect, table, (row, column))) => Self::Significant(Relation {
                variable: table.rows[row].clone(),
                axis: table.columns[column].clone(),
                effect,
            }),
            None => Self::NotSignificant,
        }
    }
}

/// The `(row, column)` indices of `table`, row by row.
fn list_cells(table: &Table) -> impl Iterator<Item = (usize, usize)> {
    (0..table.rows.len()).flat_map(|row| (0..table.columns.len()).map(move |column| (row, column)))
}
