//! The polyline of each edge. It passes through no shape and no stack of items.

use super::layers::{LEFT, LayeredGraph, RIGHT};
use super::nodes::{PORT_PITCH, PORT_RANGE};
use super::positions::{EdgeShape, Positions, separate_values};
use super::{Point, StructuralDiagram};
use crate::document::figure::canvas::{Area, compute_distance, move_toward};

/// The distance that a shortcut keeps from the obstacles.
const CLEARANCE: f64 = 9.0;
/// A corner is rounded with the first radius that keeps clear of the obstacles.
const CORNER_RADII: [f64; 3] = [70.0, 30.0, 10.0];

/// The end of an edge on one side of a variable.
struct Port {
    edge: usize,
    /// 0 for the first vertex of the edge's chain, and 1 for the last.
    end: usize,
    /// The ports of a side are in this order, which runs from -1 (top) to 1 (bottom).
    position: f64,
}

pub fn route_edges(
    diagram: &StructuralDiagram,
    graph: &LayeredGraph,
    positions: &Positions,
) -> Vec<Vec<Point>> {
    let ports = place_ports(graph, positions);
    let get_bounds = |vertex: usize| positions.layer_bounds[graph.vertices[vertex].layer];
    let mut routes = Vec::new();
    for (index, chain) in graph.chains.iter().enumerate() {
        let [first, last] = [chain[0], chain[chain.len() - 1]];
        let [start, end] = ports[index];
        let obstacles = list_chain_obstacles(chain, graph, positions);
        let mut route = match positions.shapes[index] {
            EdgeShape::Vertical { offset } => {
                let direction = (positions.y[last] - positions.y[first]).signum();
                vec![
                    positions.nodes[first].find_border_point(0, offset, direction),
                    positions.nodes[last].find_border_point(0, offset, -direction),
                ]
            }
            EdgeShape::Arc { side, depth } => {
                let bound = get_bounds(first)[side];
                let depth = get_direction(side) * depth;
                let arc = build_arc(start, end, bound, depth);
                if is_clear(&arc, &obstacles) {
                    arc
                } else {
                    let outside = bound + get_direction(side);
                    let arc = build_arc([outside, start[1]], [outside, end[1]], bound, depth);
                    [vec![start], arc, vec![end]].concat()
                }
            }
            EdgeShape::Chain => {
                let mut waypoints = vec![start, [get_bounds(first)[RIGHT], start[1]]];
                for &dummy in &chain[1..chain.len() - 1] {
                    waypoints.extend(get_bounds(dummy).map(|x| [x, positions.y[dummy]]));
                }
                waypoints.extend([[get_bounds(last)[LEFT], end[1]], end]);
                waypoints.dedup_by(|a, b| compute_distance(*a, *b) < 0.01);
                round_corners(&remove_detours(&waypoints, &obstacles), &obstacles)
            }
        };
        if first != diagram.edges[index].from {
            route.reverse();
        }
        routes.push(route);
    }
    routes
}

/// The areas that the route of `chain` avoids. A shape in a layer that it crosses extends away from
/// the dummy vertex, so that a shortcut keeps to its side of the shape and adds no crossing.
fn list_chain_obstacles(chain: &[usize], graph: &LayeredGraph, positions: &Positions) -> Vec<Area> {
    let mut obstacles = Vec::new();
    for (variable, node) in positions.nodes.iter().enumerate() {
        obstacles.extend(node.compute_item_area().map(|area| area.expand_by(2.0)));
        if chain.contains(&variable) {
            continue;
        }
        let mut area = node.area.expand_by(CLEARANCE);
        let vertex = &graph.vertices[variable];
        for dummy in chain[1..chain.len() - 1]
            .iter()
            .map(|&dummy| &graph.vertices[dummy])
        {
            if dummy.layer == vertex.layer && dummy.rank > vertex.rank {
                area.top = 0.0;
            } else if dummy.layer == vertex.layer {
                area.bottom = positions.size[1];
            }
        }
        obstacles.push(area);
    }
    obstacles
}

fn get_direction(side: usize) -> f64 {
    if side == LEFT { -1.0 } else { 1.0 }
}

/// For each edge that is not vertical, the points where its chain starts and ends.
fn place_ports(graph: &LayeredGraph, positions: &Positions) -> Vec<[Point; 2]> {
    let mut sides = Vec::from_iter(positions.nodes.iter().map(|_| [Vec::new(), Vec::new()]));
    for (edge, chain) in graph.chains.iter().enumerate() {
        let last = chain.len() - 1;
        for (end, [vertex, next]) in [[chain[0], chain[1]], [chain[last], chain[last - 1]]]
            .into_iter()
            .enumerate()
        {
            let rise = positions.y[next] - positions.y[vertex];
            let (side, position) = match positions.shapes[edge] {
                EdgeShape::Vertical { .. } => continue,
                EdgeShape::Chain => ([RIGHT, LEFT][end], rise / (rise.abs() + 120.0)),
                // A shallow arc ends nearer to its other end, so that arcs nest.
                EdgeShape::Arc { side, depth } => (side, rise.signum() * (1.0 - depth / 400.0)),
            };
            sides[vertex][side].push(Port {
                edge,
                end,
                position,
            });
        }
    }
    let mut points = vec![[[0.0; 2]; 2]; graph.chains.len()];
    for (node, node_sides) in positions.nodes.iter().zip(sides) {
        for (side, mut ports) in node_sides.into_iter().enumerate() {
            ports.sort_by(|a, b| a.position.total_cmp(&b.position));
            let radius = PORT_RANGE * node.area.height() / 2.0;
            let gap_count = ports.len().saturating_sub(1);
            let pitch = PORT_PITCH.min(2.0 * radius / gap_count as f64);
            let targets = Vec::from_iter(ports.iter().map(|port| (radius * port.position, 1.0)));
            let offsets = separate_values(&targets, &vec![pitch; gap_count]);
            for (rank, (port, offset)) in ports.iter().zip(offsets).enumerate() {
                let offset = offset
                    .max(pitch * rank as f64 - radius)
                    .min(radius - pitch * (gap_count - rank) as f64);
                points[port.edge][port.end] =
                    node.find_border_point(1, offset, get_direction(side));
            }
        }
    }
    points
}

/// An arc that reaches `depth` to the right of `bound`, the side of its layer.
fn build_arc(start: Point, end: Point, bound: f64, depth: f64) -> Vec<Point> {
    // A cubic reaches three quarters of the way to its control points.
    let control_x = bound + depth / 0.75;
    let rise = (0.15 * (end[1] - start[1])).clamp(-depth.abs(), depth.abs());
    sample_curve(
        &[
            start,
            [control_x, start[1] + rise],
            [control_x, end[1] - rise],
            end,
        ],
        24,
    )
}

/// The points of a Bézier curve, by de Casteljau's algorithm.
fn sample_curve(control_points: &[Point], segment_count: usize) -> Vec<Point> {
    let evaluate_curve = |t: f64| {
        let mut points = control_points.to_vec();
        while points.len() > 1 {
            points = Vec::from_iter(
                points
                    .array_windows()
                    .map(|[a, b]| [0, 1].map(|axis| a[axis] + t * (b[axis] - a[axis]))),
            );
        }
        points[0]
    };
    (0..=segment_count)
        .map(|step| evaluate_curve(step as f64 / segment_count as f64))
        .collect()
}

pub fn intersects_polyline(area: &Area, points: &[Point]) -> bool {
    points
        .array_windows()
        .any(|segment| area.intersects_segment(*segment))
}

fn is_clear(points: &[Point], obstacles: &[Area]) -> bool {
    !obstacles
        .iter()
        .any(|area| intersects_polyline(area, points))
}

/// Joins each waypoint to the last one that is visible from it.
fn remove_detours(waypoints: &[Point], obstacles: &[Area]) -> Vec<Point> {
    let mut points = vec![waypoints[0]];
    let mut index = 0;
    while index + 1 < waypoints.len() {
        index = (index + 2..waypoints.len())
            .rfind(|&next| is_clear(&[waypoints[index], waypoints[next]], obstacles))
            .unwrap_or(index + 1);
        points.push(waypoints[index]);
    }
    points
}

fn round_corners(points: &[Point], obstacles: &[Area]) -> Vec<Point> {
    let mut rounded = vec![points[0]];
    for &[previous, corner, next] in points.array_windows() {
        let curves = CORNER_RADII.map(|radius| {
            let [start, end] = [previous, next].map(|other| {
                move_toward(
                    corner,
                    other,
                    radius.min(0.49 * compute_distance(corner, other)),
                )
            });
            sample_curve(&[start, corner, end], 6)
        });
        let curve = curves.into_iter().find(|curve| is_clear(curve, obstacles));
        rounded.extend(curve.unwrap_or_else(|| vec![corner]));
    }
    rounded.push(points[points.len() - 1]);
    rounded
}
