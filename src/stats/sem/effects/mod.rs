//! The indirect and total effects of one group, with delta-method errors and percentile intervals.
//!
//! A standardised effect is the same function of the standardised coefficients, so each step runs
//! once for each scale.

mod graph;
mod totals;

pub use graph::{EffectGraph, EffectKey, EffectKind, MAX_SPECIFIC_EFFECTS};
use rayon::prelude::*;
use totals::{TotalEffects, multiply_elementwise};

use super::{
    Estimate, Fit, ImpliedMoments, ParameterKey, ParameterTable, Path, Status, WaldEstimate,
    compute_standard_error, linearize_parameters,
};
use crate::numeric::Matrix;
use crate::numeric::random::SeededRng;
use crate::stats::percentile::DrawSummary;

pub struct GroupEffects {
    pub group: usize,
    pub graph: EffectGraph,
    /// In the order of `graph.keys`.
    pub estimates: Vec<Estimate<EffectKey>>,
    /// The variables of unstable feedback loops. The sums through them are NaN.
    pub unstable_variables: Vec<usize>,
    /// Unstandardised and standardised.
    coefficients: [Coefficients; 2],
}

/// The estimates of the edges of a graph.
struct Coefficients {
    values: Vec<f64>,
    covariance: Matrix,
}

impl EffectGraph {
    /// The graph of the paths of `group` that are not fixed at 0.
    pub fn from_table(table: &ParameterTable, group: usize) -> Option<Self> {
        let structure = &table.structure;
        let [regressions, loadings] = [&structure.regressions, &structure.loadings].map(|paths| {
            let is_present = |&path: &Path| {
                (table.get_row(group, ParameterKey::Path(path)))
                    .is_some_and(|row| row.status != Status::Fixed(0.0))
            };
            Vec::from_iter(paths.iter().copied().filter(is_present))
        });
        Self::new(structure.variable_count(), &regressions, &loadings)
    }
}

impl GroupEffects {
    /// The intervals are Wald's until they are replaced. Returns `None` unless the regressions of
    /// `group` form a chain.
    pub fn estimate(fit: &Fit, group: usize, marginal: &ImpliedMoments) -> Option<Self> {
        let graph = EffectGraph::from_table(&fit.model.table, group)?;
        let keys = Vec::from_iter(graph.edges.iter().copied().map(ParameterKey::Path));
        let covariance = fit.covariance.get_block(group, group);
        let coefficients = linearize_parameters(fit, group, marginal, &keys).map(|linearized| {
            let jacobian = &linearized.jacobian;
            Coefficients {
                covariance: jacobian.transpose_times(&(&covariance * jacobian)),
                values: linearized.values,
            }
        });
        let unstable_variables = graph.find_unstable_variables(&coefficients[0].values);
        let [unstandardized, standardized] = (coefficients.each_ref())
            .map(|coefficients| apply_delta_method(&graph, coefficients, &unstable_variables));
        let estimates = (graph.keys.iter().zip(unstandardized).zip(standardized))
            .map(|((key, unstandardized), standardized)| Estimate {
                key: key.clone(),
                unstandardized,
                standardized,
            })
            .collect();
        Some(Self {
            group,
            graph,
            estimates,
            unstable_variables,
            coefficients,
        })
    }

    /// Replaces the limits by percentiles over draws from the coefficients' normal distribution.
    /// Each edge has a random stream, keyed by its `names` so that their order has no effect.
    pub fn apply_monte_carlo(&mut self, draw_count: usize, seed: u64, names: &[String]) {
        let mut normals = Matrix::zeros(draw_count, self.graph.edges.len());
        for (index, edge) in self.graph.edges.iter().enumerate() {
            let purpose = format!("effect {} -> {}", names[edge.from], names[edge.to]);
            let mut rng = SeededRng::new(seed, &purpose, 0);
            normals.column_mut(index).fill_with(|| rng.draw_normal());
        }
        for (scale, coefficients) in self.coefficients.iter().enumerate() {
            let draws = coefficients.transform_normals(&normals);
            let summaries = map_effects(&self.graph, &draws, DrawSummary::new);
            for (estimate, summary) in self.estimates.iter_mut().zip(summaries) {
                estimate.get_scales_mut()[scale].replace_limits(summary);
            }
        }
    }

    /// Replaces the errors and the limits. `replicates` has the unstandardised and the standardised
    /// coefficients, with a column for each edge.
    pub fn apply_bootstrap(&mut self, replicates: &[Matrix; 2]) {
        for (scale, draws) in replicates.iter().enumerate() {
            let summaries = map_effects(&self.graph, draws, DrawSummary::new);
            for (estimate, summary) in self.estimates.iter_mut().zip(summaries) {
                estimate.get_scales_mut()[scale].replace_inference(summary);
            }
        }
    }
}

impl Coefficients {
    /// Turns independent standard normal draws into draws of the coefficients.
    fn transform_normals(&self, normals: &Matrix) -> Matrix {
        // With the sign in the scale, a reflected or rescaled variable gets the same draws.
        let compute_scale = |(&value, variance): (&f64, f64)| {
            let error = compute_standard_error(value, variance, 0.0);
            if error.is_nan() {
                0.0
            } else {
                error.copysign(value)
            }
        };
        let variances = self.covariance.diagonal();
        let scales = Vec::from_iter(self.values.iter().zip(variances).map(compute_scale));
        let correlations = Matrix::from_fn(scales.len(), scales.len(), |i, j| {
            if scales[i] == 0.0 || scales[j] == 0.0 {
                0.0
            } else {
                self.covariance[(i, j)] / (scales[i] * scales[j])
            }
        });
        // Equal coefficients make the matrix singular, which leaves eigenvalues of rounding error.
        let root =
            (correlations.eigen()).rebuild(|value| if value > 1e-12 { value.sqrt() } else { 0.0 });
        let mut draws = normals * &root.scale_columns(&scales);
        for (index, value) in self.values.iter().enumerate() {
            for draw in draws.column_mut(index) {
                *draw += value;
            }
        }
        draws
    }
}

/// Calls `summarize` with the draws of each effect of `graph`, in order. `draws` has a column for
/// each edge. Only one source's effects are held at a time on each thread.
fn map_effects<T: Send>(
    graph: &EffectGraph,
    draws: &Matrix,
    summarize: impl Fn(Vec<f64>) -> T + Sync,
) -> Vec<T> {
    let total_effects = TotalEffects::new(graph, draws);
    let summarize_source = |keys: &[EffectKey]| {
        let totals = total_effects.compute_column(keys[0].ends.from);
        let compute_draws = |EffectKey { ends, kind }: &EffectKey| {
            if let EffectKind::Specific(mediators) = kind {
                let mut products = vec![1.0; draws.rows()];
                for edge in graph.list_route_edges(*ends, mediators) {
                    multiply_elementwise(&mut products, draws.column(edge));
                }
                return products;
            }
            let mut sums = totals.get(&ends.to).cloned().unwrap_or_default();
            if let (EffectKind::Indirect, Some(edge)) = (kind, graph.find_edge(*ends)) {
                for (sum, direct) in sums.iter_mut().zip(draws.column(edge)) {
                    *sum -= direct;
                }
            }
            sums
        };
        Vec::from_iter(keys.iter().map(compute_draws).map(&summarize))
    };
    (graph.keys.par_chunk_by(|a, b| a.ends.from == b.ends.from))
        .flat_map_iter(summarize_source)
        .collect()
}

/// With T = (I - B)⁻¹, the derivative of T[y, x] with respect to the edge u -> v is T[y, v] T[u, x].
fn apply_delta_method(
    graph: &EffectGraph,
    Coefficients { values, covariance }: &Coefficients,
    unstable_variables: &[usize],
) -> Vec<WaldEstimate> {
    let point = Matrix::from_fn(1, values.len(), |_, edge| values[edge]);
    let total_effects = TotalEffects::new(graph, &point);
    let order = graph.variables.iter().max().map_or(0, |last| last + 1);
    let mut totals = Matrix::zeros(order, order);
    for &from in &graph.variables {
        for (to, total) in total_effects.compute_column(from) {
            totals[(to, from)] = total[0];
        }
    }
    let differentiate_sum = |ends: Path, includes_direct: bool| {
        let edges = graph.edges.iter().enumerate();
        let on_route = edges.filter(|(_, edge)| {
            graph.is_between(edge.from, ends) && graph.is_between(edge.to, ends)
        });
        Vec::from_iter(on_route.map(|(index, &edge)| {
            let derivative = totals[(ends.to, edge.to)] * totals[(edge.from, ends.from)];
            (
                index,
                derivative - f64::from(edge == ends && !includes_direct),
            )
        }))
    };
    let estimate_effect = |(EffectKey { ends, kind }, value): (&EffectKey, f64)| {
        let gradient = if let EffectKind::Specific(mediators) = kind {
            differentiate_product(&graph.list_route_edges(*ends, mediators), values)
        } else if (unstable_variables.iter()).any(|&variable| graph.is_between(variable, *ends)) {
            return WaldEstimate::new(f64::NAN, f64::NAN);
        } else {
            differentiate_sum(*ends, *kind == EffectKind::Total)
        };
        let [mut variance, mut diagonal_sum] = [0.0; 2];
        for &(j, b) in &gradient {
            let column = covariance.column(j);
            variance += b * gradient.iter().map(|&(i, a)| a * column[i]).sum::<f64>();
            diagonal_sum += b * b * column[j];
        }
        WaldEstimate::new(value, compute_standard_error(value, variance, diagonal_sum))
    };
    let effects = map_effects(graph, &point, |draws| draws[0]);
    (graph.keys.par_iter().zip(effects))
        .map(estimate_effect)
        .collect()
}

/// The derivative of the product of `values` at `edges`, with respect to each of them.
fn differentiate_product(edges: &[usize], values: &[f64]) -> Vec<(usize, f64)> {
    let differentiate = |&edge: &usize| {
        let others = edges.iter().filter(|&&other| other != edge);
        (edge, others.map(|&other| values[other]).product::<f64>())
    };
    edges.iter().map(differentiate).collect()
}
