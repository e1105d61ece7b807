//! The contents of a map: series of points, guide lines and ellipses.

use std::f64::consts::TAU;

use crate::document::figure::canvas::palette::MUTED;
use crate::document::figure::canvas::{Shape, Stroke, palette};
use crate::document::figure::cloud::Cloud;
use crate::document::figure::legend::Symbol;

#[derive(Clone, Default)]
pub struct Series {
    pub name: String,
    /// Arrows from the origin instead of markers.
    pub has_arrows: bool,
    /// Drawn hollow or dashed, and labelled in italics.
    pub is_supplementary: bool,
    /// Drawn in grey, as individuals are.
    pub is_muted: bool,
    pub points: Vec<Point>,
    /// The individuals of a group, in its colour.
    pub members: Cloud,
    /// The mean of the group, drawn larger and labelled in bold.
    pub centroid: Option<Point>,
    /// Lines to draw through ordered levels.
    pub paths: Vec<Vec<[f64; 2]>>,
    pub ellipses: Vec<Ellipse>,
}

#[derive(Clone, Default)]
pub struct Point {
    pub position: [f64; 2],
    pub label: String,
    /// Labels are placed in descending order of priority.
    pub priority: f64,
    /// Follows the label in the tooltip, for example with the point's cos².
    pub detail: String,
}

/// A dashed line through the origin.
#[derive(Clone, Default)]
pub struct Guide {
    pub direction: [f64; 2],
    pub label: String,
}

/// The points x with (x - center)' inv(shape) (x - center) = 1.
#[derive(Clone, Default)]
pub struct Ellipse {
    pub center: [f64; 2],
    pub shape: [[f64; 2]; 2],
}

impl Ellipse {
    /// Returns 48 vertices: the unit circle, transformed by the Cholesky factor of `shape`.
    pub(super) fn compute_outline(&self) -> impl Iterator<Item = [f64; 2]> {
        let l11 = self.shape[0][0].sqrt();
        let l21 = if l11 > 0.0 {
            self.shape[0][1] / l11
        } else {
            0.0
        };
        let l22 = (self.shape[1][1] - l21 * l21).max(0.0).sqrt();
        (0..48)
            .map(|step| TAU * f64::from(step) / 48.0)
            .map(move |angle| {
                let (cosine, sine) = (libm::cos(angle), libm::sin(angle));
                [
                    self.center[0] + l11 * cosine,
                    self.center[1] + l21 * cosine + l22 * sine,
                ]
            })
    }
}

impl Series {
    pub(super) fn iter_points(&self) -> impl Iterator<Item = &Point> {
        self.centroid.iter().chain(&self.points)
    }

    pub(super) fn is_centroid(&self, point: &Point) -> bool {
        self.centroid
            .as_ref()
            .is_some_and(|centre| std::ptr::eq(centre, point))
    }

    pub(super) fn get_color(&self, series_index: usize) -> &'static str {
        if self.is_muted {
            MUTED
        } else {
            palette::get_series_color(series_index)
        }
    }

    pub(super) fn get_shape(&self, series_index: usize) -> Shape {
        if self.is_muted {
            Shape::Circle
        } else {
            Shape::for_series(series_index)
        }
    }

    pub(super) fn get_symbol(&self, series_index: usize) -> Symbol {
        let color = self.get_color(series_index);
        if self.has_arrows {
            Symbol::Arrow(Stroke {
                color,
                width: 1.2,
                is_dashed: self.is_supplementary,
            })
        } else if self.members.as_density().is_some() && self.iter_points().next().is_none() {
            Symbol::Line(Stroke {
                color,
                width: 1.1,
                is_dashed: self.is_supplementary,
            })
        } else {
            Symbol::Marker {
                shape: self.get_shape(series_index),
                color,
                is_hollow: self.is_supplementary,
            }
        }
    }
}
