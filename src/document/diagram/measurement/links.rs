//! The arrows and arcs of a diagram, and the placement of their labels.

use super::layout::{Column, Layout, Node};
use super::{Link, MeasurementDiagram};
use crate::document::diagram::describe_omitted_labels;
use crate::document::figure::WIDTH;
use crate::document::figure::canvas::{Anchor, Area, Canvas, Font, Stroke, move_toward, palette};
use crate::i18n::{format_decimal, tr};

/// More arcs than this between factors are illegible.
const MAX_CORRELATIONS: usize = 21;
/// The length of a loading's last segment, which is horizontal so that its label lines up with its
/// item.
const TAIL_LENGTH: f64 = 56.0;
/// The curve parameter of a label that is just past the first arrowhead of its arc.
const END_LABEL_POSITION: f64 = 0.085;

const FONT: Font = Font::new(11.0).with_anchor(Anchor::Middle);

const MINOR_STROKE: Stroke = Stroke::solid("#c8c8c8", 0.6);

type Curve = [[f64; 2]; 4];

struct Edge {
    value: f64,
    curve: Curve,
    /// The end of the horizontal segment after the curve.
    tail: Option<[f64; 2]>,
    stroke: Stroke<'static>,
    is_bidirectional: bool,
    /// The preferred curve parameter of the label, from 0 to 1.
    label_position: f64,
}

/// Returns a note on the links and labels that were omitted.
pub fn draw_links(
    diagram: &MeasurementDiagram,
    layout: &Layout,
    canvas: &mut Canvas,
) -> Option<String> {
    let (mut correlations, mut structural): (Vec<Link>, Vec<Link>) = diagram
        .correlations
        .iter()
        .partition(|link| layout.nodes[link.from].column == Column::Items);
    structural.sort_by(|a, b| b.value.abs().total_cmp(&a.value.abs()));
    correlations.extend(structural.iter().take(MAX_CORRELATIONS));
    let edges = build_edges(diagram, &correlations, layout);
    for link in &diagram.minor_loadings {
        let [from, to] = [link.from, link.to].map(|variable| &layout.nodes[variable]);
        let start = find_attachment_point(from, to);
        let tip = find_attachment_point(to, from);
        // It joins the tail of the item's main loading, whose label it would otherwise cross.
        let end = move_toward(tip, [start[0], tip[1]], TAIL_LENGTH);
        canvas.draw_line(&[start, end, tip], MINOR_STROKE);
    }
    for edge in edges.iter().rev() {
        edge.draw(canvas);
    }
    let unlabelled_count = draw_labels(&edges, layout, canvas);
    let notes = [
        (structural.len() > MAX_CORRELATIONS).then(|| {
            tr!(
                "Only the {} strongest correlations between factors are drawn.",
                MAX_CORRELATIONS
            )
        }),
        describe_omitted_labels(unlabelled_count),
    ];
    Some(notes.into_iter().flatten().collect::<Vec<_>>().join(" ")).filter(|note| !note.is_empty())
}

impl Edge {
    fn draw(&self, canvas: &mut Canvas) {
        let [start, first, second, end] = self.curve;
        if let Some(tip) = self.tail {
            canvas.draw_line(&[start, end], self.stroke);
            return canvas.draw_arrow(end, tip, self.stroke);
        }
        let trimmed = if self.is_bidirectional {
            move_toward(start, first, 5.0)
        } else {
            start
        };
        canvas.draw_curve(
            [trimmed, first, second, move_toward(end, second, 5.0)],
            self.stroke,
        );
        canvas.draw_arrowhead(second, end, self.stroke.color);
        if self.is_bidirectional {
            canvas.draw_arrowhead(first, start, self.stroke.color);
        }
    }

    fn evaluate_curve(&self, t: f64) -> [f64; 2] {
        let u = 1.0 - t;
        let weights = [u * u * u, 3.0 * u * u * t, 3.0 * u * t * t, t * t * t];
        [0, 1].map(|axis| {
            self.curve
                .iter()
                .zip(weights)
                .map(|(point, weight)| weight * point[axis])
                .sum()
        })
    }
}

/// Places each label where it overlaps no node or label and, if possible, no other edge. Returns
/// the number omitted.
fn draw_labels(edges: &[Edge], layout: &Layout, canvas: &mut Canvas) -> usize {
    let build_polyline = |edge: &Edge| {
        (0..=16)
            .map(|k| edge.evaluate_curve(f64::from(k) / 16.0))
            .chain(edge.tail)
            .collect::<Vec<_>>()
    };
    let polylines: Vec<Vec<[f64; 2]>> = edges.iter().map(build_polyline).collect();
    let mut occupied: Vec<Area> = layout.nodes.iter().map(|node| node.area).collect();
    let mut unlabelled_count = 0;
    for (k, edge) in edges.iter().enumerate() {
        let text = format_decimal(edge.value, 2);
        let positions = (0..27).map(|step| {
            edge.label_position
                + 0.03 * f64::from((step + 1) / 2) * if step % 2 == 0 { 1.0 } else { -1.0 }
        });
        let points: Vec<[f64; 2]> = match edge.tail {
            // A horizontal line just before the label would read as a minus sign, so the label is
            // above it.
            Some(tip) => {
                let [x, y] = move_toward(tip, edge.curve[3], TAIL_LENGTH / 2.0 + 4.0);
                vec![[x, y - FONT.size / 2.0 - 2.0]]
            }
            None => positions
                .filter(|t| *t > 0.1 || *t == edge.label_position)
                .map(|t| edge.evaluate_curve(t))
                .collect(),
        };
        let candidates = points
            .iter()
            .map(|&point| Area::from_center(point, [FONT.measure_width(&text) + 3.0, FONT.size]));
        let mut free = candidates
            .filter(|label_area| !occupied.iter().any(|other| other.overlaps(label_area)));
        let is_clear = |label_area: &Area| {
            let others = polylines.iter().enumerate().filter(|other| other.0 != k);
            !others
                .flat_map(|other| other.1.windows(2))
                .any(|segment| label_area.intersects_segment([segment[0], segment[1]]))
        };
        let Some(label_area) = free.clone().find(is_clear).or_else(|| free.next()) else {
            unlabelled_count += 1;
            continue;
        };
        canvas.draw_rectangle(label_area, palette::WHITE, Stroke::NONE);
        canvas.draw_text(
            label_area.center(),
            &text,
            FONT.with_color(edge.stroke.color),
        );
        occupied.push(label_area.expand_by(1.5));
    }
    unlabelled_count
}

/// The edges, in the order in which their labels are placed.
fn build_edges(diagram: &MeasurementDiagram, correlations: &[Link], layout: &Layout) -> Vec<Edge> {
    let get_nodes = |link: &Link| (&layout.nodes[link.from], &layout.nodes[link.to]);
    let is_primary = |link: &Link| {
        get_nodes(link).1.primary_factor == Some(link.from)
            || get_nodes(link).0.column == Column::General
    };
    let (primary_loadings, cross_loadings): (Vec<Link>, Vec<Link>) =
        diagram.loadings.iter().partition(|link| is_primary(link));
    let compute_width = |link: &Link| 0.6 + 1.4 * link.value.abs().min(1.0);
    // Arcs between items that cross get their own colours, and labels beside their first items.
    let get_item_heights = |link: &Link| {
        let (from, to) = get_nodes(link);
        let [a, b] = [from, to].map(|node| node.area.center()[1]);
        (from.column == Column::Items && to.column == Column::Items).then_some([a.min(b), a.max(b)])
    };
    let is_crossing = |link: &Link| {
        get_item_heights(link).is_some_and(|[top, bottom]| {
            let mut others = correlations.iter().filter_map(get_item_heights);
            others.any(|[a, b]| {
                (a < top && top < b && b < bottom) || (top < a && a < bottom && bottom < b)
            })
        })
    };
    let links: Vec<(Link, Stroke, bool)> = (primary_loadings.iter().map(|link| {
        (
            *link,
            Stroke::solid(get_nodes(link).0.color, compute_width(link)),
            false,
        )
    }))
    .chain(correlations.iter().enumerate().map(|(index, link)| {
        let color = if is_crossing(link) {
            palette::get_series_color(index)
        } else {
            palette::MUTED
        };
        (*link, Stroke::solid(color, compute_width(link)), true)
    }))
    .chain(cross_loadings.iter().map(|link| {
        (
            *link,
            Stroke::dashed(get_nodes(link).0.color, compute_width(link)),
            false,
        )
    }))
    .collect();

    let measure_length = |link: &Link| {
        (get_nodes(link).0.area.center()[1] - get_nodes(link).1.area.center()[1]).abs()
    };
    let is_arc_in = |link: &Link, column: Column| {
        get_nodes(link).0.column == column && get_nodes(link).1.column == column
    };
    let build_edge =
        |(k, &(link, stroke, is_bidirectional)): (usize, &(Link, Stroke<'static>, bool))| {
            let (from, to) = get_nodes(&link);
            if from.column != to.column {
                let start = find_attachment_point(from, to);
                let tip = find_attachment_point(to, from);
                let tail =
                    (k < primary_loadings.len() && to.column == Column::Items).then_some(tip);
                let end = if tail.is_some() {
                    move_toward(tip, [start[0], tip[1]], TAIL_LENGTH)
                } else {
                    tip
                };
                let curve = [0.0, 1.0 / 3.0, 2.0 / 3.0, 1.0]
                    .map(|t| [0, 1].map(|axis| start[axis] + t * (end[axis] - start[axis])));
                // The second half of an edge from `Column::HigherOrder` crosses the arcs.
                let label_position = if from.column == Column::HigherOrder {
                    0.35
                } else {
                    0.5
                };
                return Edge {
                    value: link.value,
                    curve,
                    tail,
                    stroke,
                    is_bidirectional,
                    label_position,
                };
            }
            // The depth of an arc grows with its length, and with each earlier arc between the same
            // two nodes.
            let max_length = links
                .iter()
                .filter(|other| is_arc_in(&other.0, from.column))
                .map(|other| measure_length(&other.0))
                .fold(0.0, f64::max);
            let is_parallel = |other: &&(Link, Stroke, bool)| {
                [(link.from, link.to), (link.to, link.from)].contains(&(other.0.from, other.0.to))
            };
            let [earlier_count, later_count] = [&links[..k], &links[k + 1..]]
                .map(|others| others.iter().filter(is_parallel).count() as f64);
            let max_depth = compute_max_depth(from, layout).min(0.6 * max_length + 20.0)
                - 26.0 * (earlier_count + later_count);
            let depth = (max_depth * (0.08 + 0.92 * measure_length(&link) / max_length)).max(26.0)
                + 26.0 * earlier_count;
            Edge {
                value: link.value,
                curve: build_arc(from, to, depth, measure_length(&link) / max_length),
                tail: None,
                stroke,
                is_bidirectional,
                label_position: if is_crossing(&link) {
                    END_LABEL_POSITION
                } else {
                    0.5
                },
            }
        };
    links.iter().enumerate().map(build_edge).collect()
}

/// The maximum depth of an arc at `node`: to the right for items, and to the left for other nodes.
fn compute_max_depth(node: &Node, layout: &Layout) -> f64 {
    let higher_order = layout
        .nodes
        .iter()
        .filter(|other| other.column == Column::HigherOrder)
        .map(|other| other.area.right);
    match (node.column, higher_order.reduce(f64::max)) {
        (Column::Items, _) => (WIDTH - node.area.right - 20.0).min(76.0),
        (Column::Factors, Some(right)) => (node.area.left - right) / 2.0,
        _ => node.area.left - 26.0,
    }
}

/// The point at which an edge to `other`, in another column, meets `node`. It is on the side that
/// faces `other`.
fn find_attachment_point(node: &Node, other: &Node) -> [f64; 2] {
    let [x, y] = node.area.center();
    let [other_x, other_y] = other.area.center();
    let is_horizontal = node.column == Column::Items || other.column == Column::Items;
    let slant = if is_horizontal {
        0.0
    } else {
        (other_y - y).clamp(-200.0, 200.0) / 16.0
    };
    node.intersect_border([
        x + (other_x - x).signum() * node.area.width() / 2.0,
        y + slant,
    ])
}

/// Short arcs meet a node near the side that faces the other end, and long ones near its middle, so
/// that arcs nest.
fn build_arc(from: &Node, to: &Node, depth: f64, length: f64) -> Curve {
    let x_direction = if from.column == Column::Items {
        1.0
    } else {
        -1.0
    };
    let compute_end = |node: &Node, other: &Node| {
        let [x, y] = node.area.center();
        let y_direction = (other.area.center()[1] - y).signum();
        let slant = match node.column {
            Column::Items => 0.1,
            _ => 1.5 - 1.3 * length,
        };
        let point = node.intersect_border([
            x + x_direction * node.area.width(),
            y + y_direction * slant * node.area.height(),
        ]);
        // A cubic reaches three quarters of the way to its control points.
        let control_x = x + x_direction * (node.area.width() / 2.0 + depth / 0.75);
        (
            point,
            [
                control_x,
                point[1] + y_direction * 0.12 * (other.area.center()[1] - y).abs(),
            ],
        )
    };
    let (start, first) = compute_end(from, to);
    let (end, second) = compute_end(to, from);
    [start, first, second, end]
}
