//! Draws a map's points and arrows, and places their labels.

use super::{LABEL_FONT, Label, Point, ScatterPlot};
use crate::document::figure::canvas::palette::MUTED;
use crate::document::figure::canvas::{Canvas, Font, Stroke, is_finite, move_toward, palette};
use crate::document::figure::cloud;
use crate::document::figure::cloud::MAX_DOTS;
use crate::document::figure::frame::Frame;
use crate::document::figure::labels::Obstacles;
use crate::document::figure::legend::Symbol;
use crate::i18n::truncate_middle;
use crate::numeric::random::draw_stratified_indices;

/// A map with more labelled points than this is crowded.
const MAX_LABELS: usize = 70;

/// The number of labels that a crowded map tries to place.
const MAX_LABELS_WHEN_CROWDED: usize = 45;

/// If more points than this have no label text, they are drawn as small dots instead of markers or
/// arrows.
const MAX_MARKERS: usize = 200;

/// The number of points that show their label on hover, whether or not it was placed.
const MAX_TOOLTIPS: usize = 300;

impl ScatterPlot {
    /// Draws markers, arrows and labels. Returns the numbers of placed labels and of points with
    /// label text.
    pub(super) fn draw_points(
        &self,
        canvas: &mut Canvas,
        frame: &Frame,
        mut obstacles: Obstacles,
        mut labels: Vec<Label>,
    ) -> (usize, usize) {
        let origin = frame.to_canvas([0.0; 2]);
        let guide_count = labels.len();
        let all_points = self
            .series
            .iter()
            .enumerate()
            .flat_map(|(series_index, series)| {
                series.iter_points().map(move |point| (series_index, point))
            });
        let mut points: Vec<(usize, &Point)> = all_points
            .filter(|(_, point)| is_finite(&point.position))
            .collect();
        let get_priority = |point: &Point| point.priority.max(f64::MIN);
        points.sort_by(|a, b| get_priority(b.1).total_cmp(&get_priority(a.1)));
        let (named, unnamed): (Vec<_>, Vec<_>) = points
            .into_iter()
            .partition(|(_, point)| !point.label.is_empty());
        let default_max_labels = if named.len() > MAX_LABELS {
            MAX_LABELS_WHEN_CROWDED
        } else {
            MAX_LABELS
        };
        let candidates = &named[..named
            .len()
            .min(self.max_labels.unwrap_or(default_max_labels))];
        for (series_index, point) in candidates {
            let series = &self.series[*series_index];
            let canvas_point = frame.to_canvas(point.position);
            let size = if candidates.len() > 25 { 11.0 } else { 12.0 };
            let font = Font {
                is_italic: series.is_supplementary,
                is_bold: series.is_centroid(point),
                size,
                ..LABEL_FONT.with_color(series.get_color(*series_index))
            };
            labels.push(Label::new(&point.label, font, canvas_point, origin));
            if series.has_arrows {
                obstacles.lines.push([origin, canvas_point]);
            }
        }
        let unnamed_markers = if unnamed.len() > MAX_MARKERS {
            &[]
        } else {
            unnamed.as_slice()
        };
        obstacles.markers.extend(
            unnamed_markers
                .iter()
                .map(|(_, point)| frame.to_canvas(point.position)),
        );
        let placements =
            obstacles.place_labels(&labels.iter().map(|label| label.request).collect::<Vec<_>>());

        // A point whose label was not placed is faded, so that a neighbour's label is not
        // attributed to it.
        let is_labelled = |rank: usize| {
            placements
                .get(guide_count + rank)
                .is_some_and(Option::is_some)
        };
        let select_by_placement = |is_placed: bool| {
            named
                .iter()
                .enumerate()
                .filter(move |(rank, _)| is_labelled(*rank) == is_placed)
                .map(|(_, point)| point)
        };
        self.draw_faded_points(
            canvas,
            frame,
            &select_by_placement(false)
                .chain(&unnamed[unnamed_markers.len()..])
                .copied()
                .collect::<Vec<_>>(),
        );
        for [point, end] in placements
            .iter()
            .flatten()
            .filter_map(|placement| placement.leader)
        {
            canvas.draw_line(
                &[move_toward(point, end, 4.5), end],
                Stroke::solid(MUTED, 0.6),
            );
        }
        for (series_index, point) in select_by_placement(true).chain(unnamed_markers).rev() {
            let series = &self.series[*series_index];
            let canvas_point = frame.to_canvas(point.position);
            match series.get_symbol(*series_index) {
                Symbol::Arrow(stroke) => canvas.draw_arrow(origin, canvas_point, stroke),
                Symbol::Marker { shape, color, .. } if series.is_centroid(point) => {
                    canvas.draw_marker(
                        canvas_point,
                        shape,
                        5.5,
                        color,
                        Stroke::solid(palette::FOREGROUND, 1.0),
                    );
                }
                symbol => symbol.draw_at(canvas, canvas_point),
            }
        }
        for (placement, label) in placements.iter().zip(&labels) {
            if let Some(placement) = placement {
                canvas.draw_text(placement.area.center(), &label.text, label.font);
            }
        }
        for (_, point) in named.iter().take(MAX_TOOLTIPS).rev() {
            canvas.add_tooltip(
                frame.to_canvas(point.position),
                format!("{} {}", truncate_middle(&point.label, 120), point.detail).trim_end(),
            );
        }
        (select_by_placement(true).count(), named.len())
    }

    /// Draws `points` as small dots. In a series of arrows, the first `MAX_MARKERS` get a faint
    /// line from the origin.
    fn draw_faded_points(&self, canvas: &mut Canvas, frame: &Frame, points: &[(usize, &Point)]) {
        for (series_index, series) in self.series.iter().enumerate() {
            let series_points = points
                .iter()
                .filter(|(index, _)| *index == series_index)
                .map(|(_, point)| frame.to_canvas(point.position));
            let series_points: Vec<_> = series_points.collect();
            for tip in series_points
                .iter()
                .take(MAX_MARKERS)
                .filter(|_| series.has_arrows)
            {
                canvas.draw_line(
                    &[frame.to_canvas([0.0; 2]), *tip],
                    Stroke::solid(palette::GRID_LINE, 0.8),
                );
            }
            let dot_count = MAX_DOTS * series_points.len() / points.len().max(1);
            let dots = Vec::from_iter(
                draw_stratified_indices(series_points.len(), dot_count.max(1))
                    .map(|index| series_points[index]),
            );
            cloud::draw_dots(
                canvas,
                &dots,
                series.get_shape(series_index),
                series.get_color(series_index),
            );
        }
    }
}
