//! Ranks the residuals and the modification indices.

use super::{FittedGroup, SemResults};
use crate::stats::sem::Modification;

/// Kline's (2016) rule of thumb for the absolute value of a residual correlation.
pub const MAX_SMALL_RESIDUAL: f64 = 0.1;
/// The 95th percentile of a chi-square on one degree of freedom.
const CRITICAL_MODIFICATION_INDEX: f64 = 3.84;

#[derive(Clone, Copy)]
pub struct Residual<'a> {
    pub group: &'a FittedGroup,
    /// The names of the two variables, in the model's order.
    pub pair: [&'a String; 2],
    pub value: f64,
}

impl Residual<'_> {
    pub fn is_large(&self) -> bool {
        self.value.abs() > MAX_SMALL_RESIDUAL
    }
}

/// `ranked` is the result of `rank_residuals`.
pub fn count_large_residuals(ranked: &[Residual]) -> usize {
    ranked
        .iter()
        .take_while(|residual| residual.is_large())
        .count()
}

impl SemResults {
    /// The off-diagonal residuals, by decreasing absolute value.
    pub fn rank_residuals(&self) -> Vec<Residual<'_>> {
        let mut residuals = Vec::new();
        for group in &self.fitted_groups {
            let names = &group.residuals.rows;
            let cells = group.residuals.values.below_diagonal();
            for (i, j, value) in cells.filter(|(.., value)| !value.is_nan()) {
                let pair = [&names[j], &names[i]];
                residuals.push(Residual { group, pair, value });
            }
        }
        residuals.sort_by(|a, b| b.value.abs().total_cmp(&a.value.abs()));
        residuals
    }

    /// By decreasing index, each with its group.
    pub fn list_significant_modifications(
        &self,
    ) -> impl Iterator<Item = (&FittedGroup, Modification)> {
        self.modifications
            .iter()
            .take_while(|(_, modification)| modification.index > CRITICAL_MODIFICATION_INDEX)
            .map(|&(group, modification)| (&self.fitted_groups[group], modification))
    }
}
