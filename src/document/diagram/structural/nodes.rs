//! The shape of a variable, with its text and its stack of items.

use super::{Point, Variable};
use crate::document::figure::canvas::{Anchor, Area, Canvas, Font, Stroke, palette};
use crate::i18n::format_decimal;

const NAME_FONT: Font = Font::new(12.0).with_anchor(Anchor::Middle);
const SMALL_FONT: Font = Font::new(11.0).with_anchor(Anchor::Middle);
const LINE_HEIGHT: f64 = 14.0;
const WRAP_WIDTH: f64 = 104.0;
const MAX_LINE_WIDTH: f64 = 136.0;
const MAX_LINE_COUNT: usize = 3;

/// The distance between the ends of two edges on one side of a shape.
pub const PORT_PITCH: f64 = 8.0;
/// The share of a shape's height in which edges can end.
pub const PORT_RANGE: f64 = 0.66;
/// A shape grows with its edges up to this height.
const MAX_PORT_HEIGHT: f64 = 96.0;

const ITEM_HEIGHT: f64 = 17.0;
const ITEM_PITCH: f64 = 21.0;
const MAX_ITEM_WIDTH: f64 = 92.0;
/// The distance between a factor and its stack of items.
const ITEM_GAP: f64 = 10.0;
const LOADING_LENGTH: f64 = 46.0;
/// The share of a factor's width that lies to the left of the line to its items.
const STEM_POSITION: f64 = 0.22;

pub struct Node {
    pub area: Area,
    pub is_ellipse: bool,
    pub has_items_above: bool,
    lines: Vec<String>,
    item_count: usize,
}

impl Node {
    /// A node of its minimum size, at the origin. `port_count` is the larger number of edges on a
    /// side.
    pub fn new(variable: &Variable, port_count: usize, has_items_above: bool) -> Self {
        let font = select_name_font(variable);
        let lines = wrap_name(&variable.name, font);
        let annotation_width = variable
            .annotation
            .as_ref()
            .map_or(0.0, |text| SMALL_FONT.measure_width(text));
        let text_width = font.measure_max_width(&lines).max(annotation_width);
        let text_height = LINE_HEIGHT * (lines.len() + variable.annotation.iter().len()) as f64;
        let is_ellipse = variable.factor_index.is_some();
        // The corners of the text are inside an ellipse, since 0.8² + 0.6² = 1.
        let [mut width, height] = if is_ellipse {
            [(text_width / 0.8).max(84.0), (text_height / 0.6).max(44.0)]
        } else {
            [
                (text_width + 14.0).max(64.0),
                (text_height + 10.0).max(30.0),
            ]
        };
        for (name, _) in &variable.items {
            let item_width = (SMALL_FONT.measure_width(name) + 10.0).clamp(32.0, MAX_ITEM_WIDTH);
            width = width.max((LOADING_LENGTH + item_width) / (1.0 - STEM_POSITION));
        }
        let port_height = port_count.saturating_sub(1) as f64 * PORT_PITCH / PORT_RANGE;
        Self {
            area: Area::from_center(
                [0.0; 2],
                [width, height.max(port_height.min(MAX_PORT_HEIGHT))],
            ),
            is_ellipse,
            has_items_above,
            lines,
            item_count: variable.items.len(),
        }
    }

    /// The area of the items and their loadings.
    pub fn compute_item_area(&self) -> Option<Area> {
        let height = ITEM_GAP + self.item_count as f64 * ITEM_PITCH;
        let top = if self.has_items_above {
            self.area.top - height
        } else {
            self.area.bottom
        };
        (self.item_count > 0).then(|| Area {
            left: self.area.left + STEM_POSITION * self.area.width() - 2.0,
            top,
            right: self.area.right,
            bottom: top + height,
        })
    }

    /// The distances from the centre of the shape to the top and to the bottom, items included.
    pub fn measure_extents(&self) -> [f64; 2] {
        let mut extents = [self.area.height() / 2.0; 2];
        if let Some(items) = self.compute_item_area() {
            extents[usize::from(!self.has_items_above)] += items.height();
        }
        extents
    }

    /// The point of the border that is `offset` from the centre along `axis`. `direction` is -1 or
    /// 1, and selects the side along the other axis.
    pub fn find_border_point(&self, axis: usize, offset: f64, direction: f64) -> Point {
        let radii = [self.area.width() / 2.0, self.area.height() / 2.0];
        let ratio = offset / radii[axis];
        let scale = if self.is_ellipse {
            (1.0 - ratio * ratio).sqrt()
        } else {
            1.0
        };
        let mut point = self.area.center();
        point[axis] += offset;
        point[1 - axis] += direction * scale * radii[1 - axis];
        point
    }

    pub fn draw(&self, variable: &Variable, canvas: &mut Canvas) {
        let [x, y] = self.area.center();
        let color = variable.get_color();
        if self.is_ellipse {
            let radii = [self.area.width() / 2.0, self.area.height() / 2.0];
            canvas.draw_ellipse([x, y], radii, palette::WHITE, Stroke::solid(color, 1.8));
        } else {
            canvas.draw_rectangle(self.area, palette::WHITE, Stroke::solid(color, 1.0));
        }
        let line_count = self.lines.len() + variable.annotation.iter().len();
        let mut line_y = y - LINE_HEIGHT * (line_count - 1) as f64 / 2.0;
        for line in &self.lines {
            canvas.draw_text([x, line_y], line, select_name_font(variable));
            line_y += LINE_HEIGHT;
        }
        if let Some(annotation) = &variable.annotation {
            canvas.draw_text([x, line_y], annotation, SMALL_FONT);
        }
        self.draw_items(variable, canvas);
    }

    /// Draws a vertical line from the factor, and an arrow from it to each item.
    fn draw_items(&self, variable: &Variable, canvas: &mut Canvas) {
        let Some(area) = self.compute_item_area() else {
            return;
        };
        let stroke = Stroke::solid(variable.get_color(), 1.0);
        let direction = if self.has_items_above { -1.0 } else { 1.0 };
        let root = self.find_border_point(0, (STEM_POSITION - 0.5) * self.area.width(), direction);
        let item_left = root[0] + LOADING_LENGTH;
        let item_width = area.right - item_left;
        let first_y = area.top
            + if self.has_items_above {
                14.0
            } else {
                ITEM_GAP + ITEM_PITCH - ITEM_HEIGHT / 2.0
            };
        let get_item_y = |index: usize| first_y + index as f64 * ITEM_PITCH;
        let farthest_index = if self.has_items_above {
            0
        } else {
            self.item_count - 1
        };
        canvas.draw_line(&[root, [root[0], get_item_y(farthest_index)]], stroke);
        for (index, (name, loading)) in variable.items.iter().enumerate() {
            let y = get_item_y(index);
            canvas.draw_arrow([root[0], y], [item_left, y], stroke);
            let label = format_decimal(*loading, 2);
            canvas.draw_text(
                [root[0] + 20.0, y - 7.5],
                &label,
                SMALL_FONT.with_color(stroke.color),
            );
            let item =
                Area::from_center([item_left + item_width / 2.0, y], [item_width, ITEM_HEIGHT]);
            canvas.draw_rectangle(item, palette::WHITE, stroke);
            canvas.draw_text(
                item.center(),
                &SMALL_FONT.truncate_text(name, item_width - 6.0),
                SMALL_FONT,
            );
        }
    }
}

fn select_name_font(variable: &Variable) -> Font<'static> {
    Font {
        is_bold: variable.factor_index.is_some(),
        ..NAME_FONT
    }
}

/// Breaks `name` after separators. A line that is still too wide is truncated.
fn wrap_name(name: &str, font: Font) -> Vec<String> {
    let mut lines = vec![String::new()];
    for word in name.split_inclusive([' ', '_', '-', '.', '/']) {
        let last = lines.len() - 1;
        let width = font.measure_width(&lines[last]) + font.measure_width(word.trim_end());
        if width > WRAP_WIDTH && !lines[last].is_empty() && lines.len() < MAX_LINE_COUNT {
            lines.push(word.to_owned());
        } else {
            lines[last] += word;
        }
    }
    lines
        .iter()
        .map(|line| font.truncate_text(line.trim_end(), MAX_LINE_WIDTH))
        .collect()
}
