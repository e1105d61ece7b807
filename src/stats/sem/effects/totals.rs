//! The total effects (I - B)⁻¹ of many draws of the coefficients B at once.
//!
//! This is sparse Gaussian elimination in which each entry is a vector over the draws. Without
//! loops nothing fills in, so one source costs one pass over the edges.

use std::collections::{BTreeMap, HashMap};

use super::graph::EffectGraph;
use crate::numeric::Matrix;

pub struct TotalEffects {
    /// By variable, its index in `equations`.
    ranks: HashMap<usize, usize>,
    equations: Vec<Equation>,
}

/// One variable's row of the LU factors. A term is a variable's rank with its coefficients.
struct Equation {
    /// The multiplier that feedback through the earlier variables applies to an input.
    gain: Vec<f64>,
    earlier_terms: Vec<(usize, Vec<f64>)>,
    later_terms: Vec<(usize, Vec<f64>)>,
}

impl TotalEffects {
    /// `draws` has a column for each edge of `graph`.
    pub fn new(graph: &EffectGraph, draws: &Matrix) -> Self {
        let ranks: HashMap<usize, usize> = graph.variables.iter().copied().zip(0..).collect();
        let mut rows = vec![BTreeMap::new(); ranks.len()];
        for (index, edge) in graph.edges.iter().enumerate() {
            rows[ranks[&edge.to]].insert(ranks[&edge.from], draws.column(index).to_vec());
        }
        let mut equations: Vec<Equation> = Vec::new();
        for (rank, mut terms) in rows.into_iter().enumerate() {
            let mut earlier_terms = Vec::new();
            while let Some(entry) = terms.first_entry().filter(|entry| *entry.key() < rank) {
                let (earlier, coefficients) = entry.remove_entry();
                for (later, substitutes) in &equations[earlier].later_terms {
                    add_products(terms.entry(*later).or_default(), &coefficients, substitutes);
                }
                earlier_terms.push((earlier, coefficients));
            }
            let feedback = (terms.remove(&rank)).unwrap_or_else(|| vec![0.0; draws.rows()]);
            let gain = Vec::from_iter(feedback.iter().map(|value| 1.0 / (1.0 - value)));
            let mut later_terms = Vec::from_iter(terms);
            for (_, coefficients) in earlier_terms.iter_mut().chain(&mut later_terms) {
                multiply_elementwise(coefficients, &gain);
            }
            equations.push(Equation {
                gain,
                earlier_terms,
                later_terms,
            });
        }
        Self { ranks, equations }
    }

    /// The column of (I - B)⁻¹ for `source`: the draws for each variable that it reaches, itself
    /// included.
    pub fn compute_column(&self, source: usize) -> HashMap<usize, Vec<f64>> {
        let source_rank = self.ranks[&source];
        let mut totals = vec![Vec::new(); self.equations.len()];
        totals[source_rank].clone_from(&self.equations[source_rank].gain);
        let equations = self.equations.iter().enumerate();
        let forward = (equations.clone()).map(|(rank, equation)| (rank, &equation.earlier_terms));
        let backward = (equations.rev()).map(|(rank, equation)| (rank, &equation.later_terms));
        for (rank, terms) in forward.chain(backward) {
            let mut sums = std::mem::take(&mut totals[rank]);
            for (other, coefficients) in terms {
                add_products(&mut sums, coefficients, &totals[*other]);
            }
            totals[rank] = sums;
        }
        let ranks = self.ranks.iter();
        ranks
            .map(|(&variable, &rank)| (variable, std::mem::take(&mut totals[rank])))
            .filter(|(_, draws)| !draws.is_empty())
            .collect()
    }
}

/// An empty vector stands for zeros, in `sums` and in `right`.
fn add_products(sums: &mut Vec<f64>, left: &[f64], right: &[f64]) {
    sums.resize(sums.len().max(right.len()), 0.0);
    for ((sum, a), b) in sums.iter_mut().zip(left).zip(right) {
        *sum += a * b;
    }
}

pub fn multiply_elementwise(products: &mut [f64], multipliers: &[f64]) {
    for (product, multiplier) in products.iter_mut().zip(multipliers) {
        *product *= multiplier;
    }
}
