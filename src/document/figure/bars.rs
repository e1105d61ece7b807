//! Horizontal bar charts: simple, or stacked to 100%.

use super::canvas::palette::WHITE;
use super::canvas::{Anchor, Area, Canvas, Font, Stroke, palette};
use super::frame::{BOTTOM_MARGIN, Frame, RIGHT_MARGIN};
use super::legend::Symbol;
use super::{WIDTH, legend};
use crate::document::Picture;
use crate::i18n::{format_decimal, tr};
use crate::numeric::{Matrix, compute_max_magnitude};

const FONT: Font = Font::new(12.0).with_anchor(Anchor::End);
const MAX_LABEL_WIDTH: f64 = 230.0;

#[derive(Clone, Default)]
pub struct BarChart {
    pub title: String,
    pub value_title: String,
    pub labels: Vec<String>,
    /// A negative value is drawn at its absolute value, in the second colour.
    pub values: Vec<f64>,
    /// The legend entries for positive and for negative values.
    pub sign_names: [String; 2],
    /// The value and the legend entry of a dashed reference line.
    pub reference: Option<(f64, String)>,
}

/// Bars of equal length, each divided into the same segments.
#[derive(Clone, Default)]
pub struct ProfileChart {
    pub title: String,
    pub labels: Vec<String>,
    pub segments: Vec<String>,
    /// A row for each bar, which sums to 1. The last is the average profile, and is drawn after a
    /// gap.
    pub shares: Matrix,
}

fn compute_left_margin(labels: &[String]) -> f64 {
    FONT.measure_max_width(labels).clamp(40.0, MAX_LABEL_WIDTH) + 18.0
}

/// Returns a frame whose vertical coordinate is the row index, from the top.
fn build_frame(left: f64, top: f64, row_count: f64, row_height: f64, max_value: f64) -> Frame {
    let area = Area {
        left,
        top,
        right: WIDTH - RIGHT_MARGIN,
        bottom: top + (row_count + 0.4) * row_height,
    };
    Frame {
        area,
        ranges: [[0.0, max_value], [row_count - 0.3, -0.7]],
    }
}

fn compute_bar_area(frame: &Frame, row: f64, [from, to]: [f64; 2]) -> Area {
    let [left, top] = frame.to_canvas([from, row - 0.38]);
    let [right, bottom] = frame.to_canvas([to, row + 0.38]);
    Area {
        left,
        top,
        right,
        bottom,
    }
}

fn draw_label(canvas: &mut Canvas, frame: &Frame, row: f64, label: &str) {
    canvas.draw_text(
        [frame.area.left - 7.0, frame.to_canvas([0.0, row])[1]],
        &FONT.truncate_text(label, MAX_LABEL_WIDTH),
        FONT,
    );
}

impl BarChart {
    pub fn draw_picture(&self) -> Picture {
        let mut canvas = Canvas::default();
        let left = compute_left_margin(&self.labels);
        let reference_stroke = Stroke::dashed(palette::FOREGROUND, 1.0);
        let get_fill = |is_negative: bool| palette::get_fill_colors(is_negative.into()).0;
        let signs = [false, true].into_iter().zip(&self.sign_names);
        let signs = signs.filter(|(is_negative, name)| {
            !name.is_empty()
                && self
                    .values
                    .iter()
                    .any(|value| (*value < 0.0) == *is_negative)
        });
        let mut entries: Vec<_> = signs
            .map(|(is_negative, name)| (Symbol::Patch(get_fill(is_negative)), name.as_str()))
            .collect();
        if let Some((_, name)) = &self.reference {
            entries.push((Symbol::Line(reference_stroke), name));
        }
        let top = legend::draw_legend(&mut canvas, left, &entries);
        let max_value = compute_max_magnitude(&self.values)
            .max(self.reference.as_ref().map_or(0.0, |(value, _)| *value));
        let frame = build_frame(
            left,
            top,
            self.labels.len() as f64,
            18.0,
            if max_value > 0.0 {
                1.05 * max_value
            } else {
                1.0
            },
        );
        frame.draw_bottom_axis(
            &mut canvas,
            &frame.compute_ticks(0, 50.0),
            &self.value_title,
        );
        for (row, (label, value)) in self.labels.iter().zip(&self.values).enumerate() {
            canvas.draw_rectangle(
                compute_bar_area(&frame, row as f64, [0.0, value.abs()]),
                get_fill(*value < 0.0),
                Stroke::NONE,
            );
            draw_label(&mut canvas, &frame, row as f64, label);
        }
        if let Some((value, _)) = self.reference {
            canvas.draw_line(
                &frame.ranges[1].map(|row| frame.to_canvas([value, row])),
                reference_stroke,
            );
        }
        frame.draw_border(&mut canvas);
        Picture {
            svg: canvas.into_svg(&self.title, WIDTH, frame.area.bottom + BOTTOM_MARGIN),
            note: None,
        }
    }
}

impl ProfileChart {
    /// The number of distinguishable fill colours.
    pub const MAX_SEGMENTS: usize = 12;

    pub fn draw_picture(&self) -> Picture {
        let mut canvas = Canvas::default();
        let left = compute_left_margin(&self.labels);
        let segments = self.segments.iter().enumerate();
        let entries: Vec<_> = segments
            .map(|(segment, name)| {
                (
                    Symbol::Patch(palette::get_fill_colors(segment).0),
                    name.as_str(),
                )
            })
            .collect();
        let frame = build_frame(
            left,
            legend::draw_legend(&mut canvas, left, &entries),
            self.labels.len() as f64 + 0.4,
            26.0,
            100.0,
        );
        frame.draw_bottom_axis(&mut canvas, &frame.compute_ticks(0, 60.0), tr!("Share (%)"));
        for (index, label) in self.labels.iter().enumerate() {
            let row = index as f64
                + if index + 1 == self.labels.len() {
                    0.4
                } else {
                    0.0
                };
            let mut start = 0.0;
            for (segment, share) in self
                .shares
                .row(index)
                .map(|share| 100.0 * share)
                .enumerate()
            {
                let area = compute_bar_area(&frame, row, [start, start + share]);
                let (fill, text_color) = palette::get_fill_colors(segment);
                canvas.draw_rectangle(area, fill, Stroke::solid(WHITE, 0.8));
                if area.width() > 22.0 {
                    canvas.draw_text(
                        area.center(),
                        &format_decimal(share, 0),
                        Font::new(11.0)
                            .with_anchor(Anchor::Middle)
                            .with_color(text_color),
                    );
                }
                start += share;
            }
            draw_label(&mut canvas, &frame, row, label);
        }
        Picture {
            svg: canvas.into_svg(&self.title, WIDTH, frame.area.bottom + BOTTOM_MARGIN),
            note: None,
        }
    }
}
