//! Greedy label placement: each label is near its point, inside the frame, and overlaps no other
//! label.

use std::f64::consts::TAU;

use super::canvas::{Area, compute_distance};

/// The candidate distances between a point and its label. All but the first get a leader line.
const GAPS: [f64; 6] = [6.5, 15.0, 25.0, 37.0, 51.0, 68.0];
const DIRECTION_COUNT: usize = 24;
const MARKER_RADIUS: f64 = 4.5;

type Segment = [[f64; 2]; 2];

#[derive(Clone, Copy)]
pub struct LabelRequest {
    pub point: [f64; 2],
    pub size: [f64; 2],
    /// The preferred direction from the point to the label, as a unit vector.
    pub preferred_direction: [f64; 2],
}

#[derive(Clone, Copy)]
pub struct Placement {
    pub area: Area,
    pub leader: Option<Segment>,
}

/// The obstacles that labels avoid, besides each other.
#[derive(Default)]
pub struct Obstacles {
    pub frame: Area,
    /// Unlabelled points. No label may cover these, or the point of any request.
    pub markers: Vec<[f64; 2]>,
    /// A label that covers one of these has a higher cost.
    pub lines: Vec<Segment>,
}

impl Obstacles {
    /// Returns a placement for each of `requests`, or `None` if none is valid. Earlier requests
    /// have priority.
    pub fn place_labels(&self, requests: &[LabelRequest]) -> Vec<Option<Placement>> {
        let directions: Vec<[f64; 2]> = (0..DIRECTION_COUNT)
            .map(|step| TAU * step as f64 / DIRECTION_COUNT as f64)
            .map(|angle| [libm::cos(angle), libm::sin(angle)])
            .collect();
        let mut placements = vec![None; requests.len()];
        // The second pass repositions each label given the labels and leader lines that were added
        // after it.
        for _ in 0..2 {
            for index in 0..requests.len() {
                placements[index] = None;
                placements[index] =
                    self.find_best_placement(&requests[index], requests, &placements, &directions);
            }
        }
        placements
    }

    fn find_best_placement(
        &self,
        request: &LabelRequest,
        requests: &[LabelRequest],
        placements: &[Option<Placement>],
        directions: &[[f64; 2]],
    ) -> Option<Placement> {
        let search_area = Area::from_center(
            request.point,
            request.size.map(|size| 2.0 * (size + GAPS[5] + 12.0)),
        );
        let points = self
            .markers
            .iter()
            .chain(requests.iter().map(|other| &other.point));
        let nearby_points = points.filter(|point| {
            search_area.clamp_point(**point) == **point
                && compute_distance(**point, request.point) > 0.5
        });
        let nearby_points: Vec<[f64; 2]> = nearby_points.copied().collect();
        let mut best: Option<(f64, Placement)> = None;
        for gap in GAPS {
            for direction in directions {
                let direction_cost = 1.0
                    - direction[0] * request.preferred_direction[0]
                    - direction[1] * request.preferred_direction[1];
                let base_cost = gap + direction_cost + if gap > GAPS[0] { 4.0 } else { 0.0 };
                if best.is_some_and(|(cost, _)| cost <= base_cost) {
                    continue;
                }
                let placement = request.build_placement(*direction, gap);
                if let Some(cost) = self
                    .compute_cost(&placement, &nearby_points, placements)
                    .map(|cost| cost + base_cost)
                    && best.is_none_or(|(best_cost, _)| cost < best_cost)
                {
                    best = Some((cost, placement));
                }
            }
        }
        best.map(|(_, placement)| placement)
    }

    /// Returns the cost of the collisions of `placement`, or `None` if it is invalid.
    fn compute_cost(
        &self,
        placement: &Placement,
        points: &[[f64; 2]],
        placements: &[Option<Placement>],
    ) -> Option<f64> {
        let Placement { area, leader } = placement;
        let padded_area = Area {
            left: area.left - 3.0,
            right: area.right + 3.0,
            ..*area
        };
        let others = placements.iter().flatten();
        if !self.frame.contains(&area.expand_by(2.0))
            || others
                .clone()
                .any(|other| other.area.overlaps(&padded_area))
        {
            return None;
        }
        let mut cost = 0.0;
        for point in points {
            match compute_distance(area.clamp_point(*point), *point) {
                ..MARKER_RADIUS => return None,
                // Without a leader line, the label could be attributed to this point.
                ..9.0 if leader.is_none() => cost += 14.0,
                ..9.0 => cost += 9.0,
                _ => {}
            }
            if leader.is_some_and(|line| {
                Area::from_center(*point, [2.0 * MARKER_RADIUS; 2]).intersects_segment(line)
            }) {
                cost += 8.0;
            }
        }
        for other in others {
            if leader.is_some_and(|line| other.area.intersects_segment(line))
                || other
                    .leader
                    .is_some_and(|line| area.intersects_segment(line))
            {
                return None;
            }
            if leader
                .zip(other.leader)
                .is_some_and(|(leader, other)| segments_intersect(leader, other))
            {
                cost += 15.0;
            }
        }
        Some(
            cost + 7.0
                * self
                    .lines
                    .iter()
                    .filter(|line| area.intersects_segment(**line))
                    .count() as f64,
        )
    }
}

impl LabelRequest {
    /// Returns the placement whose nearest edge is `gap` from the point. It slides along that edge
    /// with `direction`.
    fn build_placement(&self, direction: [f64; 2], gap: f64) -> Placement {
        let get_offset = |axis: usize| {
            gap * direction[axis] + (2.0 * direction[axis]).clamp(-1.0, 1.0) * self.size[axis] / 2.0
        };
        let area = Area::from_center(
            [self.point[0] + get_offset(0), self.point[1] + get_offset(1)],
            self.size,
        );
        Placement {
            area,
            leader: (gap > GAPS[0]).then(|| [self.point, area.clamp_point(self.point)]),
        }
    }
}

fn segments_intersect(first: Segment, second: Segment) -> bool {
    let separates = |[from, to]: Segment, ends: Segment| {
        let cross_product = |end: [f64; 2]| {
            (to[0] - from[0]) * (end[1] - from[1]) - (to[1] - from[1]) * (end[0] - from[0])
        };
        cross_product(ends[0]) * cross_product(ends[1]) < 0.0
    };
    separates(first, second) && separates(second, first)
}
