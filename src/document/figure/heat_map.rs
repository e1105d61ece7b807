//! A matrix as coloured cells.

use super::WIDTH;
use super::canvas::palette::{BORDER, FOREGROUND, WHITE};
use super::canvas::{Anchor, Area, Canvas, Font, Stroke, palette};
use super::frame::TICK_FONT;
use crate::document::Picture;
use crate::i18n::{format_count, format_decimal, tr};
use crate::numeric::Matrix;

/// A matrix with more rows or columns is averaged in blocks.
const MAX_CELLS_PER_SIDE: usize = 120;
/// The number of shades on each side of zero.
const SHADE_COUNT: usize = 12;
const MAX_LABEL_WIDTH: f64 = 170.0;

pub struct HeatMap<'a> {
    pub title: String,
    pub rows: Vec<String>,
    pub columns: Vec<String>,
    /// A NaN leaves its cell blank.
    pub values: &'a Matrix,
    /// The absolute value at which the colour saturates.
    pub limit: f64,
    /// The title of the colour scale.
    pub legend: String,
}

impl HeatMap<'_> {
    pub fn draw_picture(&self) -> Picture {
        let block_size = [self.values.columns(), self.values.rows()]
            .map(|size| size.div_ceil(MAX_CELLS_PER_SIDE).max(1));
        let means = compute_block_means(self.values, block_size);
        let counts = [means.columns(), means.rows()].map(|count| count.max(1) as f64);
        let font = Font::new(if counts[0].max(counts[1]) > 30.0 {
            9.0
        } else {
            11.0
        });
        let margin = font.measure_max_width(&self.rows).min(MAX_LABEL_WIDTH) + 14.0;
        let floor_to_tenths = |length: f64| (length * 10.0).floor() / 10.0;
        let width = floor_to_tenths(((WIDTH - margin - 16.0) / counts[0]).min(84.0));
        let cell_size = [
            width,
            floor_to_tenths(width.clamp(12.0, 26.0).min(width.max(900.0 / counts[1]))),
        ];
        let cell_size = if self.rows == self.columns && width < 26.0 {
            [width; 2]
        } else {
            cell_size
        };
        let has_horizontal_labels = font.measure_max_width(&self.columns) + 6.0 <= cell_size[0];
        let top = if has_horizontal_labels {
            26.0
        } else {
            font.measure_max_width(&self.columns).min(MAX_LABEL_WIDTH) + 16.0
        };
        let left = margin.max((WIDTH + margin - cell_size[0] * counts[0]) / 2.0 - 8.0);
        let area = Area {
            left,
            top,
            right: left + cell_size[0] * counts[0],
            bottom: top + cell_size[1] * counts[1],
        };

        let mut canvas = Canvas::default();
        self.draw_cells(&mut canvas, &means, area, cell_size);
        let select_labels = |axis: usize, labels: &[String]| -> Vec<(f64, String)> {
            let step = ((font.size + 1.0) / cell_size[axis]).ceil() as usize * block_size[axis];
            let get_center =
                |index: usize| ((index / block_size[axis]) as f64 + 0.5) * cell_size[axis];
            let selected = labels.iter().enumerate().step_by(step.max(1));
            selected
                .map(|(index, label)| {
                    (
                        get_center(index),
                        font.truncate_text(label, MAX_LABEL_WIDTH),
                    )
                })
                .collect()
        };
        let (columns, rows) = (
            select_labels(0, &self.columns),
            select_labels(1, &self.rows),
        );
        for (offset, label) in &rows {
            canvas.draw_text(
                [left - 6.0, top + offset],
                label,
                font.with_anchor(Anchor::End),
            );
        }
        for (offset, label) in &columns {
            if has_horizontal_labels {
                canvas.draw_text(
                    [left + offset, top - 11.0],
                    label,
                    font.with_anchor(Anchor::Middle),
                );
            } else {
                canvas.draw_text(
                    [left + offset, top - 6.0],
                    label,
                    Font {
                        angle: -90.0,
                        ..font
                    },
                );
            }
        }
        self.draw_scale(
            &mut canvas,
            [
                area.center()[0].clamp(170.0, WIDTH - 170.0),
                area.bottom + 22.0,
            ],
        );

        let note = if block_size != [1, 1] {
            Some(tr!(
                "Each cell is the mean of {} by {}.",
                format_count(block_size[1], "row"),
                format_count(block_size[0], "column")
            ))
        } else {
            (rows.len() < self.rows.len() || columns.len() < self.columns.len()).then(|| {
                tr!("There is room to label only some of the rows and columns.").to_owned()
            })
        };
        Picture {
            svg: canvas.into_svg(&self.title, WIDTH, area.bottom + 72.0),
            note,
        }
    }

    fn draw_cells(&self, canvas: &mut Canvas, values: &Matrix, area: Area, cell_size: [f64; 2]) {
        let limit = if self.limit > 0.0 { self.limit } else { 1.0 };
        let cells = (0..values.rows())
            .flat_map(|i| (0..values.columns()).map(move |j| (i, j, values[(i, j)])));
        let cells = cells.filter(|(_, _, value)| value.is_finite());
        let mut cells_by_shade = vec![Vec::new(); 2 * SHADE_COUNT + 1];
        for (i, j, value) in cells.clone() {
            cells_by_shade
                [(((value / limit).clamp(-1.0, 1.0) + 1.0) * SHADE_COUNT as f64).round() as usize]
                .push([j, i]);
        }
        for (shade, cells) in cells_by_shade.iter().enumerate() {
            canvas.draw_cells(
                [area.left, area.top],
                cell_size,
                cells,
                &get_shade_color(shade),
            );
        }
        canvas.draw_rectangle(area, "none", Stroke::solid(BORDER, 0.7));
        let font =
            Font::new(if cell_size[0] < 34.0 { 9.0 } else { 11.0 }).with_anchor(Anchor::Middle);
        let fits_in_cell =
            |value: f64| font.measure_width(&self.format_value(value)) + 1.0 <= cell_size[0];
        if cell_size[1] >= font.line_height()
            && values.values().len() <= 1200
            && cells.clone().all(|(_, _, value)| fits_in_cell(value))
        {
            for (i, j, value) in cells {
                let center = [
                    area.left + (j as f64 + 0.5) * cell_size[0],
                    area.top + (i as f64 + 0.5) * cell_size[1],
                ];
                let is_dark = value / limit > 0.65 || value / limit < -0.85;
                canvas.draw_text(
                    center,
                    &self.format_value(value),
                    font.with_color(if is_dark { WHITE } else { FOREGROUND }),
                );
            }
        }
    }

    fn format_value(&self, value: f64) -> String {
        format_decimal(value, if self.limit > 2.0 { 1 } else { 2 })
    }

    fn draw_scale(&self, canvas: &mut Canvas, [center_x, y]: [f64; 2]) {
        let cell_size = [9.0, 10.0];
        let font = TICK_FONT.with_anchor(Anchor::Middle);
        let half_width = cell_size[0] * (SHADE_COUNT as f64 + 0.5);
        for shade in 0..=2 * SHADE_COUNT {
            canvas.draw_cells(
                [center_x - half_width, y - 5.0],
                cell_size,
                &[[shade, 0]],
                &get_shade_color(shade),
            );
        }
        for sign in [-1.0, 0.0, 1.0] {
            canvas.draw_text(
                [center_x + sign * half_width, y + 15.0],
                &self.format_value(sign * self.limit),
                font,
            );
        }
        let font = Font::new(12.0).with_anchor(Anchor::Middle);
        canvas.draw_text(
            [center_x, y + 33.0],
            &font.truncate_text(&self.legend, 330.0),
            font,
        );
    }
}

fn get_shade_color(shade: usize) -> String {
    palette::get_diverging_color(shade as f64 / SHADE_COUNT as f64 - 1.0)
}

/// Returns the mean of the finite `values` in each block.
fn compute_block_means(values: &Matrix, [block_width, block_height]: [usize; 2]) -> Matrix {
    Matrix::from_fn(
        values.rows().div_ceil(block_height),
        values.columns().div_ceil(block_width),
        |i, j| {
            let columns = j * block_width..((j + 1) * block_width).min(values.columns());
            let cells = columns.flat_map(|column| {
                values.column(column)[i * block_height..]
                    .iter()
                    .take(block_height)
            });
            let (sum, count) = cells
                .filter(|value| value.is_finite())
                .fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
            sum / count
        },
    )
}
