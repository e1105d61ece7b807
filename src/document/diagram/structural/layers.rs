//! Assigns each variable to a layer, and orders each layer so that few edges cross.

use super::{Edge, EdgeKind, StructuralDiagram};

const SWEEP_COUNT: usize = 8;

pub const LEFT: usize = 0;
pub const RIGHT: usize = 1;

/// A variable, or a dummy vertex that reserves room where an edge crosses a layer.
#[derive(Default)]
pub struct Vertex {
    pub layer: usize,
    /// The index in its layer, from the top.
    pub rank: usize,
    /// The adjacent vertices in the layers to the `LEFT` and to the `RIGHT`.
    pub neighbors: [Vec<usize>; 2],
    /// The adjacent vertices in its own layer.
    pub peers: Vec<usize>,
}

pub struct LayeredGraph {
    /// The variables, then the dummy vertices.
    pub vertices: Vec<Vertex>,
    pub layers: Vec<Vec<usize>>,
    /// For each edge, its vertices from left to right.
    pub chains: Vec<Vec<usize>>,
}

impl LayeredGraph {
    pub fn new(diagram: &StructuralDiagram) -> Self {
        let create_vertex = |layer| Vertex {
            layer,
            ..Vertex::default()
        };
        let mut vertices = Vec::from_iter(assign_layers(diagram).into_iter().map(create_vertex));
        let mut chains = Vec::new();
        for edge in &diagram.edges {
            let mut ends = [edge.from, edge.to];
            ends.sort_by_key(|&end| vertices[end].layer);
            let [left, right] = ends;
            let mut chain = vec![left];
            for layer in vertices[left].layer + 1..vertices[right].layer {
                chain.push(vertices.len());
                vertices.push(create_vertex(layer));
            }
            chain.push(right);
            for &[a, b] in chain.array_windows() {
                if vertices[a].layer == vertices[b].layer {
                    vertices[a].peers.push(b);
                    vertices[b].peers.push(a);
                } else {
                    vertices[a].neighbors[RIGHT].push(b);
                    vertices[b].neighbors[LEFT].push(a);
                }
            }
            chains.push(chain);
        }
        let layer_count = vertices
            .iter()
            .map(|vertex| vertex.layer + 1)
            .max()
            .unwrap_or(0);
        let mut layers = vec![Vec::new(); layer_count];
        for (index, vertex) in vertices.iter_mut().enumerate() {
            vertex.rank = layers[vertex.layer].len();
            layers[vertex.layer].push(index);
        }
        let mut graph = Self {
            vertices,
            layers,
            chains,
        };
        graph.reduce_crossings();
        graph
    }

    /// Alternates barycentre sweeps with transpositions. The variables keep their given order
    /// unless another is strictly better.
    fn reduce_crossings(&mut self) {
        self.transpose_vertices();
        let mut best = (self.compute_cost(), self.layers.clone());
        for sweep in 0..SWEEP_COUNT {
            let layer_count = self.layers.len();
            for step in 1..layer_count {
                if sweep % 2 == 0 {
                    self.sort_by_barycenter(step, LEFT);
                } else {
                    self.sort_by_barycenter(layer_count - 1 - step, RIGHT);
                }
            }
            self.transpose_vertices();
            let cost = self.compute_cost();
            if cost < best.0 {
                best = (cost, self.layers.clone());
            }
        }
        for (layer, order) in best.1.into_iter().enumerate() {
            self.set_order(layer, order);
        }
    }

    fn set_order(&mut self, layer: usize, order: Vec<usize>) {
        for (rank, &vertex) in order.iter().enumerate() {
            self.vertices[vertex].rank = rank;
        }
        self.layers[layer] = order;
    }

    /// A vertex with no neighbour on `side` keeps its rank.
    fn sort_by_barycenter(&mut self, layer: usize, side: usize) {
        let is_connected = |vertex: &usize| !self.vertices[*vertex].neighbors[side].is_empty();
        let compute_barycenter = |vertex: usize| {
            let neighbors = &self.vertices[vertex].neighbors[side];
            let rank_sum: usize = neighbors
                .iter()
                .map(|&other| self.vertices[other].rank)
                .sum();
            rank_sum as f64 / neighbors.len() as f64
        };
        let mut order = self.layers[layer].clone();
        let mut sorted = Vec::from_iter(order.iter().copied().filter(is_connected));
        sorted.sort_by(|&a, &b| compute_barycenter(a).total_cmp(&compute_barycenter(b)));
        for (entry, vertex) in order
            .iter_mut()
            .filter(|entry| is_connected(entry))
            .zip(sorted)
        {
            *entry = vertex;
        }
        self.set_order(layer, order);
    }

    /// Swaps adjacent vertices for as long as that lowers `compute_cost`.
    fn transpose_vertices(&mut self) {
        let mut has_improved = true;
        while std::mem::take(&mut has_improved) {
            for layer in 0..self.layers.len() {
                for rank in 1..self.layers[layer].len() {
                    let [upper, lower] = [rank - 1, rank].map(|rank| self.layers[layer][rank]);
                    if self.compute_pair_cost(lower, upper, rank)
                        < self.compute_pair_cost(upper, lower, rank)
                    {
                        self.layers[layer].swap(rank - 1, rank);
                        self.vertices[upper].rank = rank;
                        self.vertices[lower].rank = rank - 1;
                        has_improved = true;
                    }
                }
            }
        }
    }

    /// The part of `compute_cost` that depends on the order of two adjacent vertices, with `lower`
    /// at `lower_rank`.
    fn compute_pair_cost(&self, upper: usize, lower: usize, lower_rank: usize) -> usize {
        let sum_spans = |vertex: usize, rank: usize| -> usize {
            let peers = self.vertices[vertex].peers.iter();
            peers
                .filter(|peer| ![upper, lower].contains(peer))
                .map(|&peer| self.vertices[peer].rank.abs_diff(rank))
                .sum()
        };
        self.count_crossings(upper, lower, LEFT)
            + self.count_crossings(upper, lower, RIGHT)
            + sum_spans(upper, lower_rank - 1)
            + sum_spans(lower, lower_rank)
    }

    /// The crossings between the edges on `side` of two vertices of one layer.
    fn count_crossings(&self, upper: usize, lower: usize, side: usize) -> usize {
        let mut count = 0;
        for &a in &self.vertices[upper].neighbors[side] {
            for &b in &self.vertices[lower].neighbors[side] {
                count += usize::from(self.vertices[a].rank > self.vertices[b].rank);
            }
        }
        count
    }

    /// The number of crossings, plus the ranks that the edges within layers span.
    pub fn compute_cost(&self) -> usize {
        let mut cost = 0;
        for layer in &self.layers {
            for (rank, &upper) in layer.iter().enumerate() {
                for &lower in &layer[rank + 1..] {
                    cost += self.count_crossings(upper, lower, RIGHT);
                }
                for &peer in &self.vertices[upper].peers {
                    cost += self.vertices[peer].rank.saturating_sub(rank);
                }
            }
        }
        cost
    }
}

/// Layers by the longest path. The members of a feedback loop share a layer, as do final outcomes
/// that covary.
fn assign_layers(diagram: &StructuralDiagram) -> Vec<usize> {
    let reachable = compute_reachability(diagram);
    let is_source = |variable: usize| !reachable.iter().any(|row| row[variable]);
    let is_final_outcome =
        |variable: usize| !is_source(variable) && !reachable[variable].contains(&true);
    // Each is `(from, to, min_distance)`.
    let mut constraints = Vec::new();
    for edge @ &Edge { from, to, .. } in &diagram.edges {
        if edge.is_directed() {
            constraints.push((from, to, usize::from(!reachable[to][from])));
        } else if is_final_outcome(from) && is_final_outcome(to) {
            constraints.extend([(from, to, 0), (to, from, 0)]);
        }
    }
    let mut layers = vec![0; diagram.variables.len()];
    for _ in 0..layers.len() {
        for &(from, to, min_distance) in &constraints {
            layers[to] = layers[to].max(layers[from] + min_distance);
        }
    }
    // A covariate of indicators alone, such as a time-varying one, stands to their right. Its
    // arrows would otherwise cross the loadings.
    let last_layer = layers.iter().copied().max().unwrap_or(0);
    let is_last_indicator = Vec::from_iter((0..layers.len()).map(|variable| {
        let is_its_loading = |edge: &Edge| edge.kind == EdgeKind::Loading && edge.to == variable;
        layers[variable] == last_layer && diagram.edges.iter().any(is_its_loading)
    }));
    for (variable, layer) in layers.iter_mut().enumerate() {
        let mut edges = diagram
            .edges
            .iter()
            .filter(|edge| [edge.from, edge.to].contains(&variable))
            .peekable();
        if diagram.variables[variable].factor_index.is_none()
            && is_source(variable)
            && edges.peek().is_some()
            && edges.all(|edge| edge.kind == EdgeKind::Regression && is_last_indicator[edge.to])
        {
            *layer = last_layer + 1;
        }
    }
    layers
}

/// Whether a directed path leads from each variable to each other one, by Warshall's algorithm.
fn compute_reachability(diagram: &StructuralDiagram) -> Vec<Vec<bool>> {
    let count = diagram.variables.len();
    let mut reachable = vec![vec![false; count]; count];
    for edge in diagram.edges.iter().filter(|edge| edge.is_directed()) {
        reachable[edge.from][edge.to] = true;
    }
    for via in 0..count {
        let onward = reachable[via].clone();
        for row in reachable.iter_mut().filter(|row| row[via]) {
            for (cell, is_reachable) in row.iter_mut().zip(&onward) {
                *cell |= is_reachable;
            }
        }
    }
    reachable
}
