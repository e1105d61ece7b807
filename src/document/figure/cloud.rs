//! Unlabelled individuals: a density, or a dot for each where the plan asks for points.

use super::canvas::{Canvas, Shape, Stroke, compute_distance};
use super::frame::Frame;
use crate::stats::density::Density;

/// More dots would overlap and inflate the file.
pub const MAX_DOTS: usize = 20_000;

/// The height of the tallest density curve on a map with one axis.
pub const CURVE_HEIGHT: f64 = 84.0;
/// In canvas units.
const MIN_RING_SIZE: f64 = 18.0;

#[derive(Clone, Default)]
pub enum Cloud {
    #[default]
    Empty,
    Points(Vec<[f64; 2]>),
    Density(Box<Density>),
}

/// Which contours of a density are drawn, and how.
#[derive(Clone, Copy, PartialEq)]
pub enum CloudStyle {
    /// All contours, filled.
    Background,
    /// The 75%, 50% and 25% contours, filled.
    Filled,
    /// The 75% contour, dashed.
    Outlined,
}

/// A cloud with its appearance on one map.
pub struct StyledCloud<'a> {
    pub cloud: &'a Cloud,
    pub style: CloudStyle,
    pub shape: Shape,
    pub color: &'static str,
}

impl CloudStyle {
    /// Indices into `CONTOUR_SHARES`.
    fn get_contours(self) -> std::ops::Range<usize> {
        match self {
            Self::Background => 0..4,
            Self::Filled => 1..4,
            Self::Outlined => 1..2,
        }
    }
}

impl Cloud {
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Empty)
    }

    pub fn as_points(&self) -> &[[f64; 2]] {
        if let Self::Points(points) = self {
            points
        } else {
            &[]
        }
    }

    pub fn as_density(&self) -> Option<&Density> {
        if let Self::Density(density) = self {
            Some(density)
        } else {
            None
        }
    }

    /// Returns the points that a frame must contain. For a density they lie on a contour, never at
    /// an individual.
    pub fn list_bounds(&self, style: CloudStyle, is_one_dimensional: bool) -> Vec<[f64; 2]> {
        match self.as_density() {
            Some(density) if is_one_dimensional => trim_tails(&density.marginal)
                .iter()
                .map(|[x, _]| [*x, 0.0])
                .collect(),
            Some(density) => density.contours[style.get_contours().start].concat(),
            None => self.as_points().to_vec(),
        }
    }
}

impl StyledCloud<'_> {
    /// `peak` is the highest marginal density on a map with one axis, and `None` on a map with two.
    pub fn draw_on(&self, canvas: &mut Canvas, frame: &Frame, peak: Option<f64>) {
        let convert_points = |points: &[[f64; 2]]| {
            Vec::from_iter(points.iter().map(|point| frame.to_canvas(*point)))
        };
        let Some(density) = self.cloud.as_density() else {
            return draw_dots(
                canvas,
                &convert_points(self.cloud.as_points()),
                self.shape,
                self.color,
            );
        };
        let (stroke, opacity) = match self.style {
            CloudStyle::Background => (Stroke::solid("#b4b4b4", 0.5), 0.1),
            CloudStyle::Filled => (Stroke::solid(self.color, 0.6), 0.1),
            CloudStyle::Outlined => (Stroke::dashed(self.color, 1.1), 0.0),
        };
        if let Some(peak) = peak {
            let curve = trim_tails(&density.marginal);
            let ends = [curve.last(), curve.first()]
                .into_iter()
                .flatten()
                .map(|[x, _]| [*x, 0.0]);
            let to_curve_point = |[x, value]: [f64; 2]| {
                let [x, baseline] = frame.to_canvas([x, 0.0]);
                [x, baseline - CURVE_HEIGHT * value / peak]
            };
            let outline = curve
                .iter()
                .copied()
                .chain(ends)
                .map(to_curve_point)
                .collect();
            return canvas.fill_rings(&[outline], self.color, 2.0 * opacity, stroke);
        }
        for rings in &density.contours[self.style.get_contours()] {
            let mut rings = Vec::from_iter(rings.iter().map(|ring| convert_points(ring)));
            if rings.iter().any(|ring| !is_tiny_ring(ring)) {
                rings.retain(|ring| !is_tiny_ring(ring));
            }
            canvas.fill_rings(&rings, self.color, opacity, stroke);
        }
    }
}

/// Whether `ring` is so small that it would be read as the marker of an individual.
fn is_tiny_ring(ring: &[[f64; 2]]) -> bool {
    ring.iter()
        .all(|point| compute_distance(*point, ring[0]) < MIN_RING_SIZE)
}

pub fn find_peak(curve: &[[f64; 2]]) -> f64 {
    curve.iter().map(|[_, value]| *value).fold(0.0, f64::max)
}

/// Returns `curve` without the tails below 1% of its peak.
fn trim_tails(curve: &[[f64; 2]]) -> &[[f64; 2]] {
    let min_value = 0.01 * find_peak(curve);
    let is_visible = |[_, value]: &[f64; 2]| *value >= min_value;
    let ends = curve
        .iter()
        .position(is_visible)
        .zip(curve.iter().rposition(is_visible));
    ends.map_or(&[], |(first, last)| &curve[first..=last])
}

pub fn draw_dots(canvas: &mut Canvas, points: &[[f64; 2]], shape: Shape, color: &str) {
    let radius = match points.len() {
        ..=500 => 2.3,
        501..=3000 => 1.6,
        _ => 1.0,
    };
    canvas.draw_dots(points, shape, radius, color, 0.5);
}
