//! The plotting area: its scales, ticks and axis titles.

use super::canvas::palette::{BORDER, GRID_LINE, MUTED};
use super::canvas::{Anchor, Area, Canvas, Font, Stroke};
use crate::i18n::{format_decimal, localize_decimal_mark};
use crate::numeric::round_to_ten_digits;

// The margins around a frame, for tick labels and axis titles.
pub const LEFT_MARGIN: f64 = 68.0;
pub const RIGHT_MARGIN: f64 = 20.0;
pub const BOTTOM_MARGIN: f64 = 50.0;

pub const TICK_FONT: Font = Font::new(11.0).with_color(MUTED);
const TITLE_FONT: Font = Font::new(13.0).with_anchor(Anchor::Middle);

pub struct Frame {
    pub area: Area,
    /// The values at the left and right edges, then at the bottom and top.
    pub ranges: [[f64; 2]; 2],
}

/// Returns the smallest of 1, 2 or 5 times a power of ten that is at least `min_step`.
pub fn round_step_up(min_step: f64) -> f64 {
    let power = libm::pow(10.0, libm::log10(min_step).floor());
    power
        * [1.0, 2.0, 5.0]
            .into_iter()
            .find(|multiple| multiple * power >= min_step)
            .unwrap_or(10.0)
}

/// Returns the multiples of `step` in `[min, max]`, with their labels.
pub fn list_ticks([min, max]: [f64; 2], step: f64) -> Vec<(f64, String)> {
    let decimals = (-libm::log10(step) - 1e-9).ceil().max(0.0) as usize;
    let format_label = |value: f64| match value {
        0.0 => "0".to_owned(),
        _ if decimals > 4 || step >= 1e5 => {
            localize_decimal_mark(&format!("{:e}", round_to_ten_digits(value))).replace('-', "−")
        }
        _ => format_decimal(value, decimals),
    };
    let multiples = (min / step - 1e-9).ceil() as i64..=(max / step + 1e-9).floor() as i64;
    multiples
        .take(50)
        .map(|multiple| multiple as f64 * step)
        .map(|value| (value, format_label(value)))
        .collect()
}

impl Frame {
    /// Converts data coordinates to canvas coordinates.
    pub fn to_canvas(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [[left, right], [bottom, top]] = self.ranges;
        [
            self.area.left + (x - left) / (right - left) * self.area.width(),
            self.area.bottom - (y - bottom) / (top - bottom) * self.area.height(),
        ]
    }

    /// Returns ticks at round values along `axis` (0 is horizontal), at least `spacing` canvas
    /// units apart.
    pub fn compute_ticks(&self, axis: usize, spacing: f64) -> Vec<(f64, String)> {
        let [min, max] = self.ranges[axis];
        let length = [self.area.width(), self.area.height()][axis];
        list_ticks([min, max], round_step_up((max - min) * spacing / length))
    }

    /// Draws the grid lines, the tick labels and the title of the horizontal axis.
    pub fn draw_bottom_axis(&self, canvas: &mut Canvas, ticks: &[(f64, String)], title: &str) {
        let Area { top, bottom, .. } = self.area;
        for (value, label) in ticks {
            let [x, _] = self.to_canvas([*value, 0.0]);
            canvas.draw_line(&[[x, top], [x, bottom]], Stroke::solid(GRID_LINE, 0.7));
            canvas.draw_text(
                [x, bottom + 12.0],
                label,
                TICK_FONT.with_anchor(Anchor::Middle),
            );
        }
        let title = TITLE_FONT.truncate_text(title, self.area.width());
        canvas.draw_text([self.area.center()[0], bottom + 34.0], &title, TITLE_FONT);
    }

    pub fn draw_left_axis(&self, canvas: &mut Canvas, ticks: &[(f64, String)], title: &str) {
        let Area { left, right, .. } = self.area;
        for (value, label) in ticks {
            let [_, y] = self.to_canvas([0.0, *value]);
            canvas.draw_line(&[[left, y], [right, y]], Stroke::solid(GRID_LINE, 0.7));
            canvas.draw_text([left - 6.0, y], label, TICK_FONT.with_anchor(Anchor::End));
        }
        let title = TITLE_FONT.truncate_text(title, self.area.height());
        canvas.draw_text(
            [left - 54.0, self.area.center()[1]],
            &title,
            Font {
                angle: -90.0,
                ..TITLE_FONT
            },
        );
    }

    pub fn draw_border(&self, canvas: &mut Canvas) {
        canvas.draw_rectangle(self.area, "none", Stroke::solid(BORDER, 1.0));
    }
}
