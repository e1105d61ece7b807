//! A legend in rows above a figure.

use super::WIDTH;
use super::canvas::palette::WHITE;
use super::canvas::{Area, Canvas, Font, Shape, Stroke};

const FONT: Font = Font::new(12.0);
const ROW_HEIGHT: f64 = 19.0;

/// How one series is drawn.
#[derive(Clone, Copy)]
pub enum Symbol {
    Marker {
        shape: Shape,
        color: &'static str,
        is_hollow: bool,
    },
    Arrow(Stroke<'static>),
    Line(Stroke<'static>),
    Patch(&'static str),
}

impl Symbol {
    pub fn draw_at(self, canvas: &mut Canvas, position: [f64; 2]) {
        let ends = [
            [position[0] - 10.0, position[1]],
            [position[0] + 10.0, position[1]],
        ];
        match self {
            Self::Marker {
                shape,
                color,
                is_hollow: true,
            } => {
                canvas.draw_marker(position, shape, 3.8, WHITE, Stroke::solid(color, 1.4));
            }
            Self::Marker { shape, color, .. } => {
                canvas.draw_marker(position, shape, 4.2, color, Stroke::solid(WHITE, 0.7))
            }
            Self::Arrow(stroke) => canvas.draw_arrow(ends[0], ends[1], stroke),
            Self::Line(stroke) => canvas.draw_line(&ends, stroke),
            Self::Patch(color) => {
                canvas.draw_rectangle(Area::from_center(position, [12.0; 2]), color, Stroke::NONE)
            }
        }
    }
}

/// Draws `entries` starting at `left`, and returns the y coordinate below the legend.
pub fn draw_legend(canvas: &mut Canvas, left: f64, entries: &[(Symbol, &str)]) -> f64 {
    if entries.is_empty() {
        return 14.0;
    }
    let (mut x, mut y) = (left, 16.0);
    for (symbol, name) in entries {
        let name = FONT.truncate_text(name, 260.0);
        let symbol_width = if matches!(symbol, Symbol::Arrow(_) | Symbol::Line(_)) {
            20.0
        } else {
            12.0
        };
        let width = symbol_width + 5.0 + FONT.measure_width(&name);
        if x > left && x + width > WIDTH - 8.0 {
            (x, y) = (left, y + ROW_HEIGHT);
        }
        symbol.draw_at(canvas, [x + symbol_width / 2.0, y]);
        canvas.draw_text([x + symbol_width + 5.0, y], &name, FONT);
        x += width + 16.0;
    }
    y + 16.0
}
