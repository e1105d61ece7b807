//! The graph of a model's regressions, and the effects that it has.

use std::collections::HashMap;

use crate::numeric::{Matrix, compute_max_magnitude};
use crate::stats::sem::Path;

/// The largest number of specific indirect effects that one group lists. Their number can grow
/// exponentially with the variables.
pub const MAX_SPECIFIC_EFFECTS: usize = 500;

/// A loop counts as unstable if no power of its matrix up to 2 to this exponent has a small norm.
const MAX_SQUARINGS: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EffectKind {
    /// The product of the coefficients along these mediators.
    Specific(Vec<usize>),
    /// The total effect less the direct one.
    Indirect,
    Total,
}

/// An effect of the variable `ends.from` on `ends.to`.
#[derive(Clone, Debug)]
pub struct EffectKey {
    pub ends: Path,
    pub kind: EffectKind,
}

pub struct EffectGraph {
    /// The regressions, and the loadings that lie between their variables.
    pub edges: Vec<Path>,
    /// The variables of `edges`, each after those that lead to it unless they share a loop.
    pub variables: Vec<usize>,
    /// By source and then by target: its specific effects, its indirect effect and its total one.
    pub keys: Vec<EffectKey>,
    /// Whether `keys` omits specific effects, past `MAX_SPECIFIC_EFFECTS`.
    pub is_truncated: bool,
    edge_indices: HashMap<Path, usize>,
    reachability: Reachability,
}

impl EffectGraph {
    /// Returns `None` unless one of `regressions` leads on to another.
    pub fn new(variable_count: usize, regressions: &[Path], loadings: &[Path]) -> Option<Self> {
        let all_paths = Reachability::new(variable_count, &[regressions, loadings].concat());
        let continues = |first: &Path| {
            (regressions.iter()).any(|second| all_paths.is_at_or_before(first.to, second.from))
        };
        if !regressions.iter().any(continues) {
            return None;
        }
        // A total effect must count the paths through an indicator that is in a regression too.
        let iter_regression_variables = || regressions.iter().flat_map(|path| [path.from, path.to]);
        let connecting_loadings = loadings.iter().filter(|loading| {
            iter_regression_variables().any(|i| all_paths.is_at_or_before(i, loading.from))
                && iter_regression_variables().any(|i| all_paths.is_at_or_before(loading.to, i))
        });
        let edges = Vec::from_iter(regressions.iter().chain(connecting_loadings).copied());
        let reachability = Reachability::new(variable_count, &edges);

        let mut variables = Vec::from_iter(edges.iter().flat_map(|edge| [edge.from, edge.to]));
        variables.sort_unstable();
        variables.dedup();
        variables.sort_by_cached_key(|&variable| {
            let is_ancestor = |&other: &usize| reachability.is_at_or_before(other, variable);
            (0..variable_count).filter(is_ancestor).count()
        });
        let (routes, is_truncated) = list_shortest_routes(&edges, &reachability.successors);
        Some(Self {
            keys: list_keys(&variables, routes, &reachability),
            edge_indices: edges.iter().copied().zip(0..).collect(),
            edges,
            variables,
            is_truncated,
            reachability,
        })
    }

    pub fn find_edge(&self, path: Path) -> Option<usize> {
        self.edge_indices.get(&path).copied()
    }

    /// The indices of the edges from `ends.from` through `mediators` to `ends.to`.
    pub fn list_route_edges(&self, ends: Path, mediators: &[usize]) -> Vec<usize> {
        let route = [&[ends.from], mediators, &[ends.to]].concat();
        let steps = route.array_windows();
        steps
            .map(|&[from, to]| self.edge_indices[&Path { from, to }])
            .collect()
    }

    pub fn has_feedback(&self) -> bool {
        (self.variables.iter()).any(|&variable| self.reachability.leads_to[variable][variable])
    }

    /// Whether some route between `ends` includes `variable`.
    pub fn is_between(&self, variable: usize, ends: Path) -> bool {
        self.reachability.is_at_or_before(ends.from, variable)
            && self.reachability.is_at_or_before(variable, ends.to)
    }

    /// The variables of the feedback loops whose effects do not converge, for the `coefficients`
    /// of the edges.
    pub fn find_unstable_variables(&self, coefficients: &[f64]) -> Vec<usize> {
        let leads_to = &self.reachability.leads_to;
        let mut unstable = Vec::new();
        for &first in &self.variables {
            let shares_loop = |&other: &usize| leads_to[first][other] && leads_to[other][first];
            let members = Vec::from_iter(self.variables.iter().copied().filter(shares_loop));
            if members.first() != Some(&first) {
                continue;
            }
            let paths = Matrix::from_fn(members.len(), members.len(), |i, j| {
                let [from, to] = [members[j], members[i]];
                (self.find_edge(Path { from, to })).map_or(0.0, |edge| coefficients[edge])
            });
            if !is_stable(paths) {
                unstable.extend(members);
            }
        }
        unstable
    }
}

/// Whether every eigenvalue of `paths` is inside the unit circle, which holds if and only if some
/// power has a norm under 1.
fn is_stable(mut paths: Matrix) -> bool {
    for _ in 0..MAX_SQUARINGS {
        if paths.is_finite() && compute_max_magnitude(paths.values()) * (paths.rows() as f64) < 0.5
        {
            return true;
        }
        paths = &paths * &paths;
    }
    false
}

struct Reachability {
    /// By variable, the targets of its edges.
    successors: Vec<Vec<usize>>,
    /// By source and target, whether one or more edges lead from the first to the second.
    leads_to: Vec<Vec<bool>>,
}

impl Reachability {
    fn new(variable_count: usize, edges: &[Path]) -> Self {
        let mut successors = vec![Vec::new(); variable_count];
        for edge in edges {
            successors[edge.from].push(edge.to);
        }
        let search_from = |targets: &Vec<usize>| {
            let mut is_reached = vec![false; variable_count];
            let mut stack = targets.clone();
            while let Some(variable) = stack.pop() {
                if !std::mem::replace(&mut is_reached[variable], true) {
                    stack.extend(&successors[variable]);
                }
            }
            is_reached
        };
        let leads_to = successors.iter().map(search_from).collect();
        Self {
            successors,
            leads_to,
        }
    }

    fn is_at_or_before(&self, first: usize, second: usize) -> bool {
        first == second || self.leads_to[first][second]
    }
}

/// The routes of two or more edges that repeat no variable, up to `MAX_SPECIFIC_EFFECTS`, and
/// whether there are more. The search is breadth-first, so its cost depends only on that limit.
fn list_shortest_routes(edges: &[Path], successors: &[Vec<usize>]) -> (Vec<Vec<usize>>, bool) {
    let mut routes = Vec::from_iter(edges.iter().map(|edge| vec![edge.from, edge.to]));
    let max_count = edges.len() + MAX_SPECIFIC_EFFECTS;
    let mut index = 0;
    while index < routes.len() && routes.len() <= max_count {
        let route = routes[index].clone();
        for &next in &successors[route[route.len() - 1]] {
            if !route.contains(&next) {
                routes.push([&route[..], &[next]].concat());
            }
        }
        index += 1;
    }
    let is_truncated = routes.len() > max_count;
    routes.truncate(max_count);
    (routes.split_off(edges.len()), is_truncated)
}

fn list_keys(
    variables: &[usize],
    routes: Vec<Vec<usize>>,
    reachability: &Reachability,
) -> Vec<EffectKey> {
    let mut specific: HashMap<Path, Vec<EffectKind>> = HashMap::new();
    for route in routes {
        if let [from, ref mediators @ .., to] = route[..] {
            let kinds = specific.entry(Path { from, to }).or_default();
            kinds.push(EffectKind::Specific(mediators.to_vec()));
        }
    }
    let mut keys = Vec::new();
    for &from in variables {
        for &to in variables {
            let mut successors = reachability.successors[from].iter();
            if from == to || !successors.any(|&next| reachability.leads_to[next][to]) {
                continue;
            }
            let ends = Path { from, to };
            let mut kinds = specific.remove(&ends).unwrap_or_default();
            kinds.extend([EffectKind::Indirect, EffectKind::Total]);
            keys.extend(kinds.into_iter().map(|kind| EffectKey { ends, kind }));
        }
    }
    keys
}
