//! The diagram of a structural model. It is a layered drawing (Sugiyama, Tagawa and Toda, 1981), in
//! which every path outside a feedback loop leads from left to right.
//!
//! `layers` orders the variables, `nodes` sizes them, `positions` places them, `routes` connects
//! them, and `labels` places the estimates.

mod labels;
mod layers;
mod nodes;
mod positions;
mod routes;

#[cfg(test)]
mod tests;

use labels::LabelPlacement;
use layers::LayeredGraph;
use positions::Positions;

use crate::document::Picture;
use crate::document::figure::canvas::{Canvas, Stroke, compute_distance, move_toward, palette};
use crate::i18n::{format_list, tr};

/// A diagram over either limit is illegible, and is omitted.
const MAX_VARIABLES: usize = 40;
const MAX_EDGES: usize = 120;
/// The factors by which the gaps are widened in turn, to make room for the labels.
const SPACING_FACTORS: [f64; 4] = [1.0, 1.5, 2.2, 3.0];

type Point = [f64; 2];

#[derive(Default)]
pub struct StructuralDiagram {
    pub variables: Vec<Variable>,
    pub edges: Vec<Edge>,
    /// Names the group, in a multigroup model.
    pub group_label: Option<String>,
}

pub struct Variable {
    pub name: String,
    /// The index of a factor's colour. `None` for an observed variable.
    pub factor_index: Option<usize>,
    /// A line under the name, such as the R².
    pub annotation: Option<String>,
    /// The name and the standardised loading of each item that is drawn with the factor.
    pub items: Vec<(String, f64)>,
}

pub struct Edge {
    /// An index of `variables`, as is `to`. The two differ.
    pub from: usize,
    pub to: usize,
    pub kind: EdgeKind,
    pub label: String,
    pub is_dashed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EdgeKind {
    Regression,
    Loading,
    Covariance,
}

struct Layout {
    positions: Positions,
    /// For each edge, a polyline from `from` to `to`.
    routes: Vec<Vec<Point>>,
    labels: LabelPlacement,
}

impl Variable {
    fn get_color(&self) -> &'static str {
        self.factor_index
            .map_or(palette::FOREGROUND, palette::get_series_color)
    }
}

impl Edge {
    fn is_directed(&self) -> bool {
        self.kind != EdgeKind::Covariance
    }
}

impl StructuralDiagram {
    /// Returns `None` if the diagram has no edge, or is over a size limit.
    pub fn draw(&self) -> Option<Picture> {
        if !(1..=MAX_EDGES).contains(&self.edges.len()) || self.variables.len() > MAX_VARIABLES {
            return None;
        }
        let Layout {
            positions,
            routes,
            labels,
        } = self.compute_layout();
        let mut canvas = Canvas::default();
        for (node, variable) in positions.nodes.iter().zip(&self.variables) {
            node.draw(variable, &mut canvas);
        }
        for (edge, route) in self.edges.iter().zip(&routes) {
            draw_edge(
                &mut canvas,
                route,
                self.select_stroke(edge),
                edge.is_directed(),
            );
        }
        for (edge, area) in self.edges.iter().zip(&labels.areas) {
            if let Some(area) = *area {
                canvas.draw_rectangle(area, palette::WHITE, Stroke::NONE);
                let font = labels::FONT.with_color(self.select_stroke(edge).color);
                canvas.draw_text(area.center(), &edge.label, font);
            }
        }
        Some(Picture {
            svg: super::finish_svg(
                canvas,
                &self.describe_paths(),
                self.group_label.as_deref(),
                positions.size,
            ),
            note: super::describe_omitted_labels(labels.count_omitted()),
        })
    }

    /// The layout with the narrowest gaps, unless wider ones make the labels clearer.
    fn compute_layout(&self) -> Layout {
        let graph = LayeredGraph::new(self);
        let build_layout = |spacing_factor: f64| {
            let positions = Positions::new(self, &graph, spacing_factor);
            let routes = routes::route_edges(self, &graph, &positions);
            let labels = LabelPlacement::new(&self.edges, &routes, &positions);
            Layout {
                positions,
                routes,
                labels,
            }
        };
        let mut best = build_layout(SPACING_FACTORS[0]);
        for spacing_factor in &SPACING_FACTORS[1..] {
            if best.labels.compute_penalty() == 0 {
                break;
            }
            let layout = build_layout(*spacing_factor);
            // A larger figure must remove a third of the penalty.
            if 3 * layout.labels.compute_penalty() <= 2 * best.labels.compute_penalty() {
                best = layout;
            }
        }
        best
    }

    fn select_stroke(&self, edge: &Edge) -> Stroke<'static> {
        let (color, width) = match edge.kind {
            EdgeKind::Regression if edge.is_dashed => (palette::FOREGROUND, 1.0),
            EdgeKind::Regression => (palette::FOREGROUND, 1.6),
            EdgeKind::Loading => (self.variables[edge.from].get_color(), 1.0),
            EdgeKind::Covariance => (palette::MUTED, 1.0),
        };
        Stroke {
            color,
            width,
            is_dashed: edge.is_dashed,
        }
    }

    /// The accessible name, which lists the regressions.
    fn describe_paths(&self) -> String {
        let regressions = self
            .edges
            .iter()
            .filter(|edge| edge.kind == EdgeKind::Regression);
        let paths = format_list(regressions.map(|edge| {
            let [from, to] = [edge.from, edge.to].map(|end| &self.variables[end].name);
            format!("{from} → {to} ({})", edge.label)
        }));
        if paths.is_empty() {
            tr!("Path diagram").to_owned()
        } else {
            format!("{}: {paths}", tr!("Path diagram"))
        }
    }
}

fn draw_edge(canvas: &mut Canvas, route: &[Point], stroke: Stroke, is_directed: bool) {
    let mut points = route.to_vec();
    draw_head(canvas, &mut points, stroke.color);
    if !is_directed {
        points.reverse();
        draw_head(canvas, &mut points, stroke.color);
    }
    canvas.draw_line(&points, stroke);
}

/// Draws an arrowhead at the last of `points`, and shortens the line so that it ends inside it.
fn draw_head(canvas: &mut Canvas, points: &mut Vec<Point>, color: &str) {
    const OVERLAP: f64 = 6.0;
    let tip = points[points.len() - 1];
    while points.len() > 1 && compute_distance(points[points.len() - 1], tip) < OVERLAP {
        points.pop();
    }
    let previous = points[points.len() - 1];
    canvas.draw_arrowhead(previous, tip, color);
    points.push(move_toward(tip, previous, OVERLAP));
}
