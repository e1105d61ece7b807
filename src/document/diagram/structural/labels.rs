//! Places each edge's label where it overlaps no node, arrowhead or other label and, if possible,
//! no other edge.

use super::positions::Positions;
use super::routes::intersects_polyline;
use super::{Edge, Point};
use crate::document::figure::canvas::{Anchor, Area, Font, compute_distance, move_toward};

pub const FONT: Font = Font::new(11.0).with_anchor(Anchor::Middle);
/// The number of positions that are tried on each side of an edge's midpoint.
const STEP_COUNT: u32 = 16;
/// A line that is flatter than this would read as a minus sign, so its label stands beside it.
const MAX_FLAT_SLOPE: f64 = 0.3;
/// The penalty of an omitted label. That of a label on another edge is 1.
const OMISSION_PENALTY: usize = 20;

pub struct LabelPlacement {
    /// By edge. `None` where there is no room.
    pub areas: Vec<Option<Area>>,
    /// The number of labels that another edge touches.
    ambiguous_count: usize,
}

struct Candidate {
    area: Area,
    /// The number of other edges that touch `area`.
    contact_count: usize,
    /// The number of other edges that are close enough to be mistaken for its edge.
    nearby_count: usize,
}

impl LabelPlacement {
    pub fn new(edges: &[Edge], routes: &[Vec<Point>], positions: &Positions) -> Self {
        let mut obstacles = Vec::from_iter(
            positions
                .list_node_areas()
                .into_iter()
                .map(|area| area.expand_by(2.0)),
        );
        for (edge, route) in edges.iter().zip(routes) {
            obstacles.push(Area::from_center(route[route.len() - 1], [16.0; 2]));
            if !edge.is_directed() {
                obstacles.push(Area::from_center(route[0], [16.0; 2]));
            }
        }
        let canvas = Area::from_center(positions.size.map(|side| side / 2.0), positions.size);
        let route_bounds = Vec::from_iter(routes.iter().map(|route| compute_bounds(route)));
        let candidates = Vec::from_iter(edges.iter().enumerate().map(|(index, edge)| {
            let mut areas = list_label_areas(&routes[index], &edge.label);
            areas.retain(|area| {
                canvas.contains(area) && !obstacles.iter().any(|other| other.overlaps(area))
            });
            Vec::from_iter(areas.into_iter().map(|area| {
                let [contact_count, nearby_count] = [2.0, 9.0].map(|margin| {
                    let padded = area.expand_by(margin);
                    let is_touching = |&other: &usize| {
                        other != index
                            && route_bounds[other].overlaps(&padded)
                            && intersects_polyline(&padded, &routes[other])
                    };
                    (0..routes.len()).filter(is_touching).count()
                });
                Candidate {
                    area,
                    contact_count,
                    nearby_count,
                }
            }))
        }));

        // The edges with the fewest clear positions choose first.
        let mut order = Vec::from_iter(0..edges.len());
        order.sort_by_cached_key(|&index| {
            candidates[index]
                .iter()
                .filter(|candidate| candidate.contact_count == 0)
                .count()
        });
        let mut placement = Self {
            areas: vec![None; edges.len()],
            ambiguous_count: 0,
        };
        for index in order {
            let is_free = |candidate: &&Candidate| {
                let padded = candidate.area.expand_by(2.0);
                !placement
                    .areas
                    .iter()
                    .flatten()
                    .any(|other| other.overlaps(&padded))
            };
            let free = candidates[index].iter().filter(is_free);
            if let Some(best) =
                free.min_by_key(|candidate| (candidate.contact_count, candidate.nearby_count))
            {
                placement.areas[index] = Some(best.area);
                placement.ambiguous_count += usize::from(best.contact_count > 0);
            }
        }
        placement
    }

    pub fn count_omitted(&self) -> usize {
        self.areas.iter().filter(|area| area.is_none()).count()
    }

    pub fn compute_penalty(&self) -> usize {
        OMISSION_PENALTY * self.count_omitted() + self.ambiguous_count
    }
}

fn compute_bounds(route: &[Point]) -> Area {
    let mut bounds = Area::from_center(route[0], [0.0; 2]);
    for &[x, y] in route {
        bounds = Area {
            left: bounds.left.min(x),
            top: bounds.top.min(y),
            right: bounds.right.max(x),
            bottom: bounds.bottom.max(y),
        };
    }
    bounds
}

/// The possible areas of `label`, from the middle of `route` outwards.
fn list_label_areas(route: &[Point], label: &str) -> Vec<Area> {
    let size = [FONT.measure_width(label) + 3.0, FONT.size + 1.0];
    let length: f64 = route
        .array_windows()
        .map(|&[a, b]| compute_distance(a, b))
        .sum();
    let mut areas = Vec::new();
    for step in 0..=2 * STEP_COUNT {
        let direction = if step % 2 == 0 { 1.0 } else { -1.0 };
        let fraction = 0.5 + 0.44 * direction * f64::from(step.div_ceil(2)) / f64::from(STEP_COUNT);
        let ([x, y], slope) = locate_point(route, fraction * length);
        let offset = if slope < MAX_FLAT_SLOPE {
            (size[1] + slope * size[0]) / 2.0 + 1.5
        } else {
            0.0
        };
        areas.push(Area::from_center([x, y - offset], size));
    }
    areas
}

/// The point at `distance` along `route`, and the absolute slope there.
fn locate_point(route: &[Point], mut distance: f64) -> (Point, f64) {
    let mut segment = [route[0], route[1]];
    for &[start, end] in route.array_windows() {
        segment = [start, end];
        if distance < compute_distance(start, end) {
            break;
        }
        distance -= compute_distance(start, end);
    }
    let [start, end] = segment;
    (
        move_toward(start, end, distance),
        ((end[1] - start[1]) / (end[0] - start[0])).abs(),
    )
}
