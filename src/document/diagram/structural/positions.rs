//! The coordinates of the layers and of their vertices.

use super::layers::{LEFT, LayeredGraph, RIGHT};
use super::nodes::Node;
use super::{Edge, StructuralDiagram};
use crate::document::figure::WIDTH;
use crate::document::figure::canvas::Area;

const MARGIN: f64 = 14.0;
/// Room for a label on the outermost edge.
const LABEL_MARGIN: f64 = 20.0;
const MIN_LAYER_GAP: f64 = 72.0;
const MAX_LAYER_GAP: f64 = 190.0;
/// The vertical gaps between two variables, a variable and a dummy vertex, and two dummy vertices.
const VERTEX_GAPS: [f64; 3] = [48.0, 36.0, 20.0];
/// How strongly an edge with no, one or two dummy ends is pulled towards the horizontal.
const EDGE_WEIGHTS: [f64; 3] = [1.0, 4.0, 12.0];
const SWEEP_COUNT: usize = 40;
/// The difference in depth between nested arcs.
const ARC_PITCH: f64 = 26.0;
const MAX_ARC_LEVEL: usize = 5;

/// How an edge is drawn.
#[derive(Clone, Copy)]
pub enum EdgeShape {
    /// Between layers, through its dummy vertices.
    Chain,
    /// Straight between neighbours in a layer, `offset` to the right of their centres.
    Vertical { offset: f64 },
    /// Beside its layer, on the `LEFT` or the `RIGHT`.
    Arc { side: usize, depth: f64 },
}

pub struct Positions {
    /// By variable.
    pub nodes: Vec<Node>,
    /// By edge.
    pub shapes: Vec<EdgeShape>,
    /// By vertex.
    pub y: Vec<f64>,
    /// The `LEFT` and the `RIGHT` coordinate of each layer.
    pub layer_bounds: Vec<[f64; 2]>,
    pub size: [f64; 2],
}

impl Positions {
    pub fn new(diagram: &StructuralDiagram, graph: &LayeredGraph, spacing_factor: f64) -> Self {
        let nodes = diagram
            .variables
            .iter()
            .zip(&graph.vertices)
            .map(|(variable, vertex)| {
                let port_count = vertex.neighbors[LEFT]
                    .len()
                    .max(vertex.neighbors[RIGHT].len());
                let is_top = vertex.rank == 0 && graph.layers[vertex.layer].len() > 1;
                Node::new(variable, port_count + vertex.peers.len(), is_top)
            });
        let mut positions = Self {
            nodes: nodes.collect(),
            shapes: Vec::new(),
            y: vec![0.0; graph.vertices.len()],
            layer_bounds: Vec::new(),
            size: [0.0; 2],
        };
        positions.shapes = (0..diagram.edges.len())
            .map(|index| positions.select_shape(&diagram.edges, index, graph))
            .collect();
        positions.place_layers(graph, spacing_factor);
        positions.place_vertices(graph, spacing_factor);
        for (variable, node) in positions.nodes.iter_mut().enumerate() {
            let [left, right] = positions.layer_bounds[graph.vertices[variable].layer];
            let center = [(left + right) / 2.0, positions.y[variable]];
            node.area = Area::from_center(center, [right - left, node.area.height()]);
        }
        positions
    }

    fn select_shape(&self, edges: &[Edge], index: usize, graph: &LayeredGraph) -> EdgeShape {
        let edge = &edges[index];
        let mut ends = [edge.from, edge.to];
        ends.sort_by_key(|&end| graph.vertices[end].rank);
        let [upper, lower] = ends.map(|end| &graph.vertices[end]);
        if upper.layer != lower.layer {
            return EdgeShape::Chain;
        }
        let is_parallel = |other: &&Edge| ends.contains(&other.from) && ends.contains(&other.to);
        let path_count = edges
            .iter()
            .filter(is_parallel)
            .filter(|other| other.is_directed())
            .count();
        let has_items_on = |end: usize, is_above: bool| {
            self.nodes[end].has_items_above == is_above
                && self.nodes[end].compute_item_area().is_some()
        };
        let is_unobstructed = lower.rank == upper.rank + 1
            && !has_items_on(ends[0], false)
            && !has_items_on(ends[1], true);
        if is_unobstructed && edge.is_directed() {
            let direction = if edge.from == ends[0] { -1.0 } else { 1.0 };
            return EdgeShape::Vertical {
                offset: 19.0 * direction * (path_count - 1).min(1) as f64,
            };
        }
        // An arc beside an inner layer crosses the paths.
        if is_unobstructed && path_count == 0 && (1..graph.layers.len() - 1).contains(&upper.layer)
        {
            return EdgeShape::Vertical { offset: 0.0 };
        }
        let between = &graph.layers[upper.layer][upper.rank + 1..lower.rank];
        let variable_count = between
            .iter()
            .filter(|&&vertex| vertex < self.nodes.len())
            .count();
        let parallel_count = if is_unobstructed {
            0
        } else {
            edges[..index].iter().filter(is_parallel).count()
        };
        EdgeShape::Arc {
            side: if upper.layer == 0 { LEFT } else { RIGHT },
            depth: ARC_PITCH * ((variable_count + 1).min(MAX_ARC_LEVEL) + parallel_count) as f64,
        }
    }

    /// Spreads the layers over `WIDTH`, or over more if they need it.
    fn place_layers(&mut self, graph: &LayeredGraph, spacing_factor: f64) {
        let mut widths = vec![0.0_f64; graph.layers.len()];
        for (node, vertex) in self.nodes.iter().zip(&graph.vertices) {
            widths[vertex.layer] = widths[vertex.layer].max(node.area.width());
        }
        // The room for arcs before each layer, and after the last one.
        let mut paddings = vec![0.0_f64; widths.len() + 1];
        for (shape, chain) in self.shapes.iter().zip(&graph.chains) {
            if let EdgeShape::Arc { side, depth } = *shape {
                let index = graph.vertices[chain[0]].layer + side;
                let is_outer = index == 0 || index == widths.len();
                paddings[index] = paddings[index].max(if is_outer {
                    depth + LABEL_MARGIN
                } else {
                    depth
                });
            }
        }
        let fixed_width = widths.iter().chain(&paddings).sum::<f64>() + 2.0 * MARGIN;
        let gap_count = (widths.len() - 1) as f64;
        let gap = ((WIDTH - fixed_width) / gap_count.max(1.0))
            .clamp(MIN_LAYER_GAP * spacing_factor.sqrt(), MAX_LAYER_GAP);
        let content_width = fixed_width + gap * gap_count;
        self.size[0] = content_width.round().max(WIDTH);
        let mut left = MARGIN + (self.size[0] - content_width) / 2.0;
        for (width, padding) in widths.iter().zip(&paddings) {
            left += padding;
            self.layer_bounds.push([left, left + width]);
            left += width + gap;
        }
    }

    /// Minimises the weighted squared slopes of the edges, one layer at a time.
    fn place_vertices(&mut self, graph: &LayeredGraph, spacing_factor: f64) {
        let count_dummies = |a: usize, b: usize| {
            usize::from(a >= self.nodes.len()) + usize::from(b >= self.nodes.len())
        };
        let extents = Vec::from_iter((0..self.y.len()).map(|vertex| {
            self.nodes
                .get(vertex)
                .map_or([0.0; 2], Node::measure_extents)
        }));
        for sweep in 0..SWEEP_COUNT {
            for layer in &graph.layers {
                let min_distances = Vec::from_iter(layer.array_windows().map(|&[a, b]| {
                    extents[a][1]
                        + extents[b][0]
                        + spacing_factor * VERTEX_GAPS[count_dummies(a, b)]
                }));
                let targets = Vec::from_iter(layer.iter().map(|&vertex| {
                    // A vertex without neighbours is pulled weakly towards the centre.
                    let mut weight = 0.01;
                    let mut sum = 0.0;
                    if sweep > 0 {
                        for &neighbor in graph.vertices[vertex].neighbors.iter().flatten() {
                            let edge_weight = EDGE_WEIGHTS[count_dummies(vertex, neighbor)];
                            weight += edge_weight;
                            sum += edge_weight * self.y[neighbor];
                        }
                    }
                    (sum / weight, weight)
                }));
                for (&vertex, y) in layer.iter().zip(separate_values(&targets, &min_distances)) {
                    self.y[vertex] = y;
                }
            }
        }
        let mut top = f64::INFINITY;
        let mut bottom = f64::NEG_INFINITY;
        for (y, [above, below]) in self.y.iter().zip(extents) {
            top = top.min(y - above.max(LABEL_MARGIN));
            bottom = bottom.max(y + below.max(LABEL_MARGIN));
        }
        for y in &mut self.y {
            *y += MARGIN - top;
        }
        self.size[1] = bottom - top + 2.0 * MARGIN;
    }

    /// The area of each variable's shape, then those of the stacks of items.
    pub fn list_node_areas(&self) -> Vec<Area> {
        let shapes = self.nodes.iter().map(|node| node.area);
        let stacks = self.nodes.iter().filter_map(Node::compute_item_area);
        shapes.chain(stacks).collect()
    }
}

/// The ascending values, `min_distances` or more apart, that are closest to `targets` by weighted
/// least squares. Each target is a value and its weight. It pools adjacent violators.
pub fn separate_values(targets: &[(f64, f64)], min_distances: &[f64]) -> Vec<f64> {
    let mut offsets = vec![0.0];
    for (index, distance) in min_distances.iter().enumerate() {
        offsets.push(offsets[index] + distance);
    }
    // Each block is its mean, its weight and its length.
    let mut blocks: Vec<(f64, f64, usize)> = Vec::new();
    for (&(value, weight), offset) in targets.iter().zip(&offsets) {
        let mut block = (value - offset, weight, 1);
        while let Some(previous) = blocks.pop_if(|previous| previous.0 > block.0) {
            let weight = previous.1 + block.1;
            let mean = (previous.0 * previous.1 + block.0 * block.1) / weight;
            block = (mean, weight, previous.2 + block.2);
        }
        blocks.push(block);
    }
    let means = blocks
        .into_iter()
        .flat_map(|(mean, _, length)| std::iter::repeat_n(mean, length));
    means
        .zip(offsets)
        .map(|(mean, offset)| mean + offset)
        .collect()
}
