//! Values on a regular lattice, and their contours by marching squares.

use std::collections::BTreeMap;

/// A closed polygon. A hole runs in the opposite direction to the ring around it.
pub type Ring = Vec<[f64; 2]>;

pub struct Raster {
    /// The position of the first node.
    pub origin: [f64; 2],
    pub step: [f64; 2],
    /// The number of columns and of rows.
    pub shape: [usize; 2],
    /// Row by row. The border nodes must be 0, so that every contour closes.
    pub values: Vec<f64>,
}

impl Raster {
    pub fn locate_node(&self, node: usize) -> [f64; 2] {
        let index = [node % self.shape[0], node / self.shape[0]];
        [0, 1].map(|axis| self.origin[axis] + index[axis] as f64 * self.step[axis])
    }

    /// For each of `masses`, the level above which the values sum to it.
    pub fn find_levels<const N: usize>(&self, masses: [f64; N]) -> [f64; N] {
        let mut sorted = self.values.clone();
        sorted.sort_unstable_by(|a, b| b.total_cmp(a));
        masses.map(|mass| {
            let mut sum = 0.0;
            let last = sorted
                .iter()
                .take_while(|value| **value > 0.0)
                .find(|value| {
                    sum += **value;
                    sum >= mass
                });
            // Just under a node's value, so that rounding error cannot separate nodes that are
            // equal by symmetry.
            last.map_or(0.0, |value| value * (1.0 - 1e-6))
        })
    }

    /// The outlines of the region where the values exceed `level`.
    pub fn trace_contour(&self, level: f64) -> Vec<Ring> {
        let [columns, rows] = self.shape;
        let is_inside = |node: usize| self.values[node] > level;
        // Maps each crossed edge, as its inside and its outside node, to the next one on the
        // contour.
        let mut next_edges = BTreeMap::new();
        for first in (0..columns * (rows - 1)).filter(|node| node % columns + 1 < columns) {
            let get_corner =
                |i: usize| [first, first + 1, first + 1 + columns, first + columns][i % 4];
            for exit in
                (0..4).filter(|i| is_inside(get_corner(*i)) && !is_inside(get_corner(i + 1)))
            {
                if let Some(entry) = (exit + 2..=exit + 4).find(|i| is_inside(get_corner(*i))) {
                    next_edges.insert(
                        [get_corner(exit), get_corner(exit + 1)],
                        [get_corner(entry), get_corner(entry - 1)],
                    );
                }
            }
        }
        let mut rings = Vec::new();
        while let Some(mut edge) = next_edges.keys().next().copied() {
            let mut ring = Vec::new();
            while let Some(next_edge) = next_edges.remove(&edge) {
                let [high, low] = edge.map(|node| self.values[node]);
                let [from, to] = edge.map(|node| self.locate_node(node));
                ring.push([0, 1].map(|axis| {
                    from[axis] + (high - level) / (high - low) * (to[axis] - from[axis])
                }));
                edge = next_edge;
            }
            rings.push(ring);
        }
        rings
    }
}
