//! The functions of a solution's parameters: defined parameters, and indirect and total effects.

use super::{Bootstrap, ReplicateCounts, Solution};
use crate::stats::sem::{Estimate, GroupEffects, estimate_defined};

/// semTools' default.
const MAX_MONTE_CARLO_DRAWS: usize = 20_000;
const MIN_MONTE_CARLO_DRAWS: usize = 2_000;
/// The intervals are computed by default, so a model with many effects gets fewer draws: this many
/// over all its effects and coefficients.
const MONTE_CARLO_BUDGET: usize = 4_000_000;

pub struct DerivedEstimates {
    pub defined: Vec<Estimate<String>>,
    /// The groups whose regressions form a chain.
    pub effects: Vec<GroupEffects>,
    /// `None` without effects, and with a bootstrap.
    pub monte_carlo_draw_count: Option<usize>,
    pub bootstrap: Option<ReplicateCounts>,
}

impl DerivedEstimates {
    /// A `bootstrap` also replaces the errors and the intervals of `solution`. `names` is by
    /// variable.
    pub fn new(
        solution: &mut Solution,
        names: &[String],
        seed: u64,
        bootstrap: Option<Bootstrap>,
    ) -> Self {
        let fit = &solution.fit;
        let marginals = Vec::from_iter(solution.groups.iter().map(|group| &group.marginal));
        let mut derived = Self {
            defined: estimate_defined(fit, &marginals),
            effects: (marginals.iter().enumerate())
                .filter_map(|(group, marginal)| GroupEffects::estimate(fit, group, marginal))
                .collect(),
            monte_carlo_draw_count: None,
            bootstrap: None,
        };
        match bootstrap {
            Some(bootstrap) => {
                derived.bootstrap = Some(bootstrap.run(solution, &mut derived, seed))
            }
            None => derived.monte_carlo_draw_count = derived.apply_monte_carlo(seed, names),
        }
        derived
    }

    /// Returns the number of draws, or `None` without effects.
    fn apply_monte_carlo(&mut self, seed: u64, names: &[String]) -> Option<usize> {
        let value_count: usize = (self.effects.iter())
            .map(|effects| effects.estimates.len() + effects.graph.edges.len())
            .sum();
        let draw_count = (MONTE_CARLO_BUDGET.checked_div(value_count)? / 1000 * 1000)
            .clamp(MIN_MONTE_CARLO_DRAWS, MAX_MONTE_CARLO_DRAWS);
        for effects in &mut self.effects {
            effects.apply_monte_carlo(draw_count, seed, names);
        }
        Some(draw_count)
    }
}
