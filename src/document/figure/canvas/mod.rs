//! The SVG writer. Positions are `[x, y]` from the top left corner; a shape with a position that is
//! not finite is omitted. Only presentation attributes are written, so that figures on one page
//! cannot affect each other.

mod area;
pub mod palette;
mod text;

use std::fmt;
use std::fmt::{Display, Write};

pub use area::Area;
pub use palette::Shape;
pub use text::{Anchor, Font};

use crate::files::xml::{EscapeSet, escape_text};

#[derive(Default)]
pub struct Canvas {
    body: String,
}

#[derive(Clone, Copy)]
pub struct Stroke<'a> {
    pub color: &'a str,
    pub width: f64,
    pub is_dashed: bool,
}

impl<'a> Stroke<'a> {
    pub const NONE: Self = Self::solid("none", 0.0);

    pub const fn solid(color: &'a str, width: f64) -> Self {
        Self {
            color,
            width,
            is_dashed: false,
        }
    }

    pub const fn dashed(color: &'a str, width: f64) -> Self {
        Self {
            color,
            width,
            is_dashed: true,
        }
    }
}

impl Display for Stroke<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.width == 0.0 {
            return Ok(());
        }
        let dashes = if self.is_dashed {
            r#" stroke-dasharray="5 4""#
        } else {
            ""
        };
        write!(
            formatter,
            r#" stroke="{}" stroke-width="{}"{dashes}"#,
            self.color,
            Tenths(self.width)
        )
    }
}

/// Displays a number with one decimal, or none if that decimal is 0.
struct Tenths(f64);

impl Display for Tenths {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let tenths = (self.0 * 10.0).round() as i64;
        let sign = if tenths < 0 { "-" } else { "" };
        let magnitude = tenths.unsigned_abs();
        match magnitude % 10 {
            0 => write!(formatter, "{sign}{}", magnitude / 10),
            decimal => write!(formatter, "{sign}{}.{decimal}", magnitude / 10),
        }
    }
}

/// Displays a point as `x y`.
struct Pair([f64; 2]);

impl Display for Pair {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}", Tenths(self.0[0]), Tenths(self.0[1]))
    }
}

pub fn is_finite(point: &[f64; 2]) -> bool {
    point[0].is_finite() && point[1].is_finite()
}

pub fn compute_distance(from: [f64; 2], to: [f64; 2]) -> f64 {
    let (dx, dy) = (to[0] - from[0], to[1] - from[1]);
    (dx * dx + dy * dy).sqrt()
}

/// Returns the point at distance `length` from `from`, in the direction of `to`.
pub fn move_toward(from: [f64; 2], to: [f64; 2], length: f64) -> [f64; 2] {
    let fraction = length / compute_distance(from, to);
    [0, 1].map(|axis| from[axis] + fraction * (to[axis] - from[axis]))
}

impl Canvas {
    fn push_markup(&mut self, text: fmt::Arguments) {
        // Writing to a string cannot fail.
        _ = self.body.write_fmt(text);
    }

    fn draw_path(&mut self, points: &[[f64; 2]], suffix: fmt::Arguments) {
        if points.len() > 1 && points.iter().all(is_finite) {
            self.push_markup(format_args!(r#"<path d="M{}"#, Pair(points[0])));
            for point in &points[1..] {
                self.push_markup(format_args!("L{}", Pair(*point)));
            }
            self.push_markup(suffix);
        }
    }

    /// Draws a polyline through `points`.
    pub fn draw_line(&mut self, points: &[[f64; 2]], stroke: Stroke) {
        self.draw_path(points, format_args!("\" fill=\"none\"{stroke}/>\n"));
    }

    fn draw_polygon(&mut self, points: &[[f64; 2]], fill: &str, stroke: Stroke) {
        self.draw_path(points, format_args!("Z\" fill=\"{fill}\"{stroke}/>\n"));
    }

    /// Draws a polygon with a translucent fill in the colour of `stroke`.
    pub fn draw_region(&mut self, points: &[[f64; 2]], stroke: Stroke) {
        self.draw_path(
            points,
            format_args!(
                "Z\" fill=\"{}\" fill-opacity=\"0.1\"{stroke}/>\n",
                stroke.color
            ),
        );
    }

    /// Draws closed polygons as one shape, in which a ring of opposite winding is a hole.
    pub fn fill_rings(
        &mut self,
        rings: &[Vec<[f64; 2]>],
        fill: &str,
        opacity: f64,
        stroke: Stroke,
    ) {
        let mut outline = String::new();
        for ring in rings
            .iter()
            .filter(|ring| ring.len() > 2 && ring.iter().all(is_finite))
        {
            let vertices = Vec::from_iter(ring.iter().map(|point| Pair(*point).to_string()));
            outline += &format!("M{}Z", vertices.join("L"));
        }
        if !outline.is_empty() {
            let opacity = Tenths(opacity);
            self.push_markup(format_args!(
                "<path d=\"{outline}\" fill=\"{fill}\" fill-opacity=\"{opacity}\"{stroke}/>\n"
            ));
        }
    }

    /// Draws a cubic Bézier curve. `points` are its start, two control points and its end.
    pub fn draw_curve(&mut self, points: [[f64; 2]; 4], stroke: Stroke) {
        if points.iter().all(is_finite) {
            let [start, first, second, end] = points.map(Pair);
            self.push_markup(format_args!(
                "<path d=\"M{start}C{first} {second} {end}\" fill=\"none\"{stroke}/>\n"
            ));
        }
    }

    pub fn draw_rectangle(&mut self, area: Area, fill: &str, stroke: Stroke) {
        let Area {
            left,
            top,
            right,
            bottom,
        } = area;
        self.draw_polygon(
            &[[left, top], [right, top], [right, bottom], [left, bottom]],
            fill,
            stroke,
        );
    }

    pub fn draw_ellipse(&mut self, center: [f64; 2], radii: [f64; 2], fill: &str, stroke: Stroke) {
        if is_finite(&center) && is_finite(&radii) {
            let [x, y, radius_x, radius_y] = [center[0], center[1], radii[0], radii[1]].map(Tenths);
            self.push_markup(format_args!(
                "<ellipse cx=\"{x}\" cy=\"{y}\" rx=\"{radius_x}\" ry=\"{radius_y}\" \
                 fill=\"{fill}\"{stroke}/>\n"
            ));
        }
    }

    pub fn draw_arrow(&mut self, from: [f64; 2], tip: [f64; 2], stroke: Stroke) {
        self.draw_line(
            &[
                from,
                move_toward(tip, from, compute_distance(from, tip).min(5.0)),
            ],
            stroke,
        );
        self.draw_arrowhead(from, tip, stroke.color);
    }

    /// Draws only the head of the arrow from `from` to `tip`.
    pub fn draw_arrowhead(&mut self, from: [f64; 2], tip: [f64; 2], color: &str) {
        let base = move_toward(tip, from, 8.0);
        let offset = [0.38 * (base[1] - tip[1]), 0.38 * (tip[0] - base[0])];
        let vertices = [
            tip,
            [base[0] + offset[0], base[1] + offset[1]],
            [base[0] - offset[0], base[1] - offset[1]],
        ];
        self.draw_polygon(&vertices, color, Stroke::NONE);
    }

    pub fn draw_marker(
        &mut self,
        position: [f64; 2],
        shape: Shape,
        radius: f64,
        fill: &str,
        stroke: Stroke,
    ) {
        match shape.get_vertices() {
            [] => self.draw_ellipse(position, [radius; 2], fill, stroke),
            vertices => {
                let vertices: Vec<_> = vertices
                    .iter()
                    .map(|[x, y]| [position[0] + radius * x, position[1] + radius * y])
                    .collect();
                self.draw_polygon(&vertices, fill, stroke);
            }
        }
    }

    /// Draws a marker at each of `points`, as one element.
    pub fn draw_dots(
        &mut self,
        points: &[[f64; 2]],
        shape: Shape,
        radius: f64,
        color: &str,
        opacity: f64,
    ) {
        let vertices = shape.get_vertices();
        let mut outline = String::from(if vertices.is_empty() { "h0" } else { "" });
        let mut previous = [0.0; 2];
        for (index, vertex) in vertices.iter().enumerate() {
            let step = Pair([0, 1].map(|axis| radius * (vertex[axis] - previous[axis])));
            outline += &format!("{}{step}", if index == 0 { 'm' } else { 'l' });
            previous = *vertex;
        }
        let points = points.iter().filter(|point| is_finite(point));
        if points.clone().next().is_none() {
            return;
        }
        self.body.push_str(r#"<path d=""#);
        for point in points {
            self.push_markup(format_args!("M{}{outline}", Pair(*point)));
        }
        match vertices {
            [] => self.push_markup(format_args!(
                r#"" stroke-linecap="round"{}"#,
                Stroke::solid(color, 2.0 * radius)
            )),
            _ => self.push_markup(format_args!(r#"" fill="{color}""#)),
        }
        self.push_markup(format_args!(" opacity=\"{}\"/>\n", Tenths(opacity)));
    }

    /// Fills `cells`, each `[column, row]`, of a grid that starts at `corner` and has cells of
    /// `size`.
    pub fn draw_cells(
        &mut self,
        corner: [f64; 2],
        size: [f64; 2],
        cells: &[[usize; 2]],
        color: &str,
    ) {
        if cells.is_empty() {
            return;
        }
        self.body.push_str(r#"<path d=""#);
        for [column, row] in cells {
            self.push_markup(format_args!("M{column} {row}h1"));
        }
        let (start, size) = (Pair([corner[0], corner[1] + size[1] / 2.0]), Pair(size));
        self.push_markup(format_args!(
            "\" transform=\"translate({start}) scale({size})\" stroke=\"{color}\" \
             shape-rendering=\"crispEdges\"/>\n"
        ));
    }

    /// Draws one line of `text`, vertically centred on `position`.
    pub fn draw_text(&mut self, position: [f64; 2], text: &str, font: Font) {
        if !is_finite(&position) || text.is_empty() {
            return;
        }
        let [x, baseline, size] =
            [position[0], position[1] + 0.35 * font.size, font.size].map(Tenths);
        self.push_markup(format_args!(
            r#"<text x="{x}" y="{baseline}" font-size="{size}" fill="{}""#,
            font.color
        ));
        let options = [
            (font.anchor == Anchor::Middle, r#" text-anchor="middle""#),
            (font.anchor == Anchor::End, r#" text-anchor="end""#),
            (font.is_bold, r#" font-weight="bold""#),
            (font.is_italic, r#" font-style="italic""#),
            (
                font.has_halo,
                r##" stroke="#fff" stroke-width="2.5" stroke-linejoin="round" paint-order="stroke""##,
            ),
        ];
        self.body.extend(
            options
                .into_iter()
                .filter_map(|(is_set, attribute)| is_set.then_some(attribute)),
        );
        if font.angle != 0.0 {
            self.push_markup(format_args!(
                r#" transform="rotate({} {})""#,
                Tenths(font.angle),
                Pair(position)
            ));
        }
        self.push_markup(format_args!(
            ">{}</text>\n",
            escape_text(text, EscapeSet::Minimal)
        ));
    }

    /// Adds an invisible circle at `position` that shows `text` on hover.
    pub fn add_tooltip(&mut self, position: [f64; 2], text: &str) {
        let [x, y] = position.map(Tenths);
        let text = escape_text(text, EscapeSet::Minimal);
        self.push_markup(format_args!(
            "<circle cx=\"{x}\" cy=\"{y}\" r=\"7\" \
             fill-opacity=\"0\"><title>{text}</title></circle>\n"
        ));
    }

    /// Returns the `<svg>` element, with `title` as its accessible name.
    pub fn into_svg(self, title: &str, width: f64, height: f64) -> String {
        let title = escape_text(title, EscapeSet::Minimal);
        let [width, height] = [width.ceil(), height.ceil()].map(Tenths);
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" \
             width=\"{width}\" height=\"{height}\" role=\"img\" aria-label=\"{title}\" \
             font-family=\"Arial, Helvetica, Liberation Sans, Arimo, sans-serif\">\n<rect \
             width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{}</svg>",
            self.body
        )
    }
}
