//! A scree plot: eigenvalues in order, with the thresholds of a retention rule.

use super::canvas::palette::MUTED;
use super::canvas::{Area, Canvas, Shape, Stroke, is_finite, palette};
use super::frame::{BOTTOM_MARGIN, Frame, LEFT_MARGIN, RIGHT_MARGIN, list_ticks, round_step_up};
use super::legend::Symbol;
use super::{WIDTH, legend};
use crate::document::Picture;
use crate::i18n::{format_integer, tr};

const MAX_VALUES: usize = 60;

#[derive(Clone, Default)]
pub struct ScreePlot {
    pub title: String,
    pub value_title: String,
    /// The title of the horizontal axis. If empty, it is "Number".
    pub index_title: String,
    pub values: Vec<f64>,
    /// A threshold for each value, drawn as a dashed curve.
    pub thresholds: Vec<f64>,
    pub threshold_name: String,
    /// A constant threshold, and its legend entry.
    pub reference: Option<(f64, String)>,
    /// The number of leading values that are drawn with filled markers.
    pub retained_count: usize,
}

impl ScreePlot {
    pub fn draw_picture(&self) -> Picture {
        let drawn_count = self
            .values
            .len()
            .min(MAX_VALUES.max(self.retained_count + 5));
        let get_marker = |is_hollow: bool| Symbol::Marker {
            shape: Shape::Circle,
            color: palette::get_series_color(0),
            is_hollow,
        };
        let threshold_stroke = Stroke::dashed(palette::get_series_color(1), 1.5);
        let reference_stroke = Stroke::solid(MUTED, 1.0);
        let entries = [
            (self.retained_count > 0).then_some((get_marker(false), tr!("Kept"))),
            (self.retained_count < drawn_count).then_some((get_marker(true), tr!("Not kept"))),
            (!self.thresholds.is_empty())
                .then_some((Symbol::Line(threshold_stroke), self.threshold_name.as_str())),
            self.reference
                .as_ref()
                .map(|(_, name)| (Symbol::Line(reference_stroke), name.as_str())),
        ];
        let mut canvas = Canvas::default();
        let top = legend::draw_legend(
            &mut canvas,
            LEFT_MARGIN,
            &entries.into_iter().flatten().collect::<Vec<_>>(),
        );

        let drawn = self
            .values
            .iter()
            .take(drawn_count)
            .chain(self.thresholds.iter().take(drawn_count));
        let drawn = drawn
            .chain(self.reference.as_ref().map(|(value, _)| value))
            .filter(|value| value.is_finite());
        let (min, max) = drawn.fold((0.0, 0.0), |(min, max), value| {
            (value.min(min), value.max(max))
        });
        let padding = if max > min { 0.05 * (max - min) } else { 1.0 };
        let area = Area {
            left: LEFT_MARGIN,
            top,
            right: WIDTH - RIGHT_MARGIN,
            bottom: top + 290.0,
        };
        let frame = Frame {
            area,
            ranges: [
                [0.4, drawn_count as f64 + 0.6],
                [min - padding, max + padding],
            ],
        };
        let x_ticks = list_ticks(
            frame.ranges[0],
            round_step_up((drawn_count as f64 / 26.0).max(1.0)),
        );
        let x_title = if self.index_title.is_empty() {
            tr!("Number")
        } else {
            &self.index_title
        };
        frame.draw_bottom_axis(&mut canvas, &x_ticks, x_title);
        frame.draw_left_axis(
            &mut canvas,
            &frame.compute_ticks(1, 32.0),
            &self.value_title,
        );

        if let Some((value, _)) = self.reference {
            canvas.draw_line(
                &frame.ranges[0].map(|x| frame.to_canvas([x, value])),
                reference_stroke,
            );
        }
        let build_curve = |values: &[f64]| -> Vec<[f64; 2]> {
            let points = values
                .iter()
                .take(drawn_count)
                .enumerate()
                .map(|(index, value)| frame.to_canvas([index as f64 + 1.0, *value]));
            points.take_while(is_finite).collect()
        };
        canvas.draw_line(&build_curve(&self.thresholds), threshold_stroke);
        let points = build_curve(&self.values);
        canvas.draw_line(&points, Stroke::solid(palette::get_series_color(0), 1.5));
        for (index, point) in points.iter().enumerate() {
            get_marker(index >= self.retained_count).draw_at(&mut canvas, *point);
        }
        frame.draw_border(&mut canvas);
        let note = tr!(
            "The first {} of {} are drawn.",
            format_integer(drawn_count),
            format_integer(self.values.len())
        );
        Picture {
            svg: canvas.into_svg(&self.title, WIDTH, area.bottom + BOTTOM_MARGIN),
            note: (drawn_count < self.values.len()).then_some(note),
        }
    }
}
