//! A scatter plot with the same scale on both axes.

mod clouds;
mod points;
mod series;

pub use series::{Ellipse, Guide, Point, Series};

use super::canvas::palette::{BORDER, MUTED};
use super::canvas::{
    Anchor, Area, Canvas, Font, Shape, Stroke, compute_distance, is_finite, move_toward, palette,
};
use super::cloud::{CURVE_HEIGHT, Cloud};
use super::frame::{BOTTOM_MARGIN, Frame, LEFT_MARGIN, RIGHT_MARGIN};
use super::labels::{LabelRequest, Obstacles};
use super::legend::Symbol;
use super::{WIDTH, legend};
use crate::document::Picture;
use crate::i18n::{format_integer, tr};

const LABEL_FONT: Font = Font {
    has_halo: true,
    ..Font::new(12.0).with_anchor(Anchor::Middle)
};

#[derive(Clone, Default)]
pub struct ScatterPlot {
    pub title: String,
    pub axis_titles: [String; 2],
    pub series: Vec<Series>,
    /// Unlabelled individuals, in grey behind everything else.
    pub cloud: Cloud,
    pub has_unit_circle: bool,
    pub guides: Vec<Guide>,
    /// Completes "those that ..." in the note on which points are labelled. If empty, the note
    /// states no criterion.
    pub priority_criterion: String,
    /// Overrides the default maximum number of labelled points.
    pub max_labels: Option<usize>,
    /// The legend entry of `cloud`.
    pub cloud_name: String,
    /// Puts the origin in the bottom left corner, for quantities that cannot be negative.
    pub starts_at_origin: bool,
}

/// A label before placement.
struct Label {
    text: String,
    font: Font<'static>,
    request: LabelRequest,
}

impl Label {
    fn new(text: &str, font: Font<'static>, point: [f64; 2], origin: [f64; 2]) -> Self {
        let text = font.truncate_text(text, 190.0);
        let length = compute_distance(origin, point).max(1e-9);
        // Labels point away from the origin, where maps are most crowded.
        let preferred_direction = [0, 1].map(|axis| (point[axis] - origin[axis]) / length);
        Self {
            request: LabelRequest {
                point,
                size: [font.measure_width(&text), font.line_height()],
                preferred_direction,
            },
            text,
            font,
        }
    }
}

impl ScatterPlot {
    pub fn draw_picture(&self) -> Picture {
        let mut canvas = Canvas::default();
        let legend_series = self.series.iter().enumerate().filter(|(_, series)| {
            !series.name.is_empty()
                && (series.iter_points().next().is_some() || !series.members.is_empty())
        });
        let mut entries: Vec<_> = legend_series
            .map(|(index, series)| (series.get_symbol(index), series.name.as_str()))
            .collect();
        if !self.cloud.is_empty() && !self.cloud_name.is_empty() {
            let dot = Symbol::Marker {
                shape: Shape::Circle,
                color: BORDER,
                is_hollow: false,
            };
            entries.push((
                self.cloud
                    .as_density()
                    .map_or(dot, |_| Symbol::Patch("#d4d4d4")),
                &self.cloud_name,
            ));
        }
        let frame = self.build_frame(legend::draw_legend(
            &mut canvas,
            LEFT_MARGIN,
            if entries.len() > 1 { &entries } else { &[] },
        ));
        frame.draw_bottom_axis(
            &mut canvas,
            &frame.compute_ticks(0, 48.0),
            &self.axis_titles[0],
        );
        if !self.is_one_dimensional() {
            frame.draw_left_axis(
                &mut canvas,
                &frame.compute_ticks(1, 48.0),
                &self.axis_titles[1],
            );
        }
        self.draw_clouds(&mut canvas, &frame);
        let mut notes = self.describe_densities();
        let mut obstacles = Obstacles {
            frame: frame.area,
            ..Obstacles::default()
        };
        let guides = self.draw_lines(&mut canvas, &frame, &mut obstacles);
        let (labelled_count, point_count) =
            self.draw_points(&mut canvas, &frame, obstacles, guides);
        if labelled_count < point_count {
            notes.push(self.describe_crowding(labelled_count, point_count));
            notes.push(tr!("The others are small dots in their own colour.").to_owned());
        }
        frame.draw_border(&mut canvas);
        let svg = canvas.into_svg(&self.title, WIDTH, frame.area.bottom + BOTTOM_MARGIN);
        Picture {
            svg,
            note: (!notes.is_empty()).then(|| notes.join(" ")),
        }
    }

    /// Returns the note on which points are labelled, for a map that cannot label all.
    fn describe_crowding(&self, labelled_count: usize, point_count: usize) -> String {
        let [labelled, total] = [labelled_count, point_count].map(format_integer);
        let meaning = &self.priority_criterion;
        let has_max_priority = |point: &Point| point.priority == f64::MAX;
        if meaning.is_empty() {
            tr!(
                "The map is crowded, so {} of its {} points are labelled, where there is room.",
                labelled,
                total
            )
        } else if self
            .series
            .iter()
            .any(|series| series.is_supplementary && series.points.iter().any(has_max_priority))
        {
            tr!(
                "The map is crowded, so {} of its {} points are labelled: supplementary ones and \
                 those that {meaning}, where there is room.",
                labelled,
                total,
                meaning
            )
        } else {
            tr!(
                "The map is crowded, so {} of its {} points are labelled: those that {meaning}, \
                 where there is room.",
                labelled,
                total,
                meaning
            )
        }
    }

    fn is_one_dimensional(&self) -> bool {
        !self.axis_titles[0].is_empty() && self.axis_titles[1].is_empty()
    }

    /// Returns a frame of full width, with the height that the points need at an equal aspect
    /// ratio.
    fn build_frame(&self, top: f64) -> Frame {
        let radius = f64::from(self.has_unit_circle);
        let (mut min, mut max) = ([-radius; 2], [radius; 2]);
        let series_points = self.series.iter().flat_map(|series| {
            let outlines = series.ellipses.iter().flat_map(Ellipse::compute_outline);
            series
                .iter_points()
                .map(|point| point.position)
                .chain(outlines)
        });
        let clouds = self.list_clouds();
        let cloud_bounds = clouds.iter().flat_map(|styled| {
            styled
                .cloud
                .list_bounds(styled.style, self.is_one_dimensional())
        });
        for point in series_points.chain(cloud_bounds).filter(is_finite) {
            min = [0, 1].map(|axis| min[axis].min(point[axis]));
            max = [0, 1].map(|axis| max[axis].max(point[axis]));
        }
        let width = WIDTH - LEFT_MARGIN - RIGHT_MARGIN;
        let spans = [0, 1].map(|axis| max[axis] - min[axis]);
        let is_crowded = self
            .series
            .iter()
            .map(|series| series.points.len())
            .sum::<usize>()
            > 20
            && !self.has_unit_circle;
        let max_height = if is_crowded { 740.0 } else { 590.0 };
        let units_per_pixel =
            Some((spans[0] / (width - 110.0)).max(spans[1] / (max_height - 70.0)))
                .filter(|units_per_pixel| units_per_pixel.is_normal());
        let units_per_pixel = units_per_pixel.unwrap_or(2.0 / width);
        if self.is_one_dimensional()
            && clouds
                .iter()
                .any(|styled| styled.cloud.as_density().is_some())
        {
            max[1] += CURVE_HEIGHT * units_per_pixel;
        }
        let sizes = [
            width,
            ((max[1] - min[1]) / units_per_pixel + 70.0)
                .clamp(
                    if self.is_one_dimensional() {
                        190.0
                    } else {
                        280.0
                    },
                    max_height,
                )
                .round(),
        ];
        let compute_range = |axis: usize| {
            if self.starts_at_origin {
                [-40.0, sizes[axis] - 40.0].map(|edge| edge * units_per_pixel)
            } else {
                [-0.5, 0.5].map(|half| {
                    (min[axis] + max[axis]) / 2.0 + half * sizes[axis] * units_per_pixel
                })
            }
        };
        let area = Area {
            left: LEFT_MARGIN,
            top,
            right: LEFT_MARGIN + width,
            bottom: top + sizes[1],
        };
        Frame {
            area,
            ranges: [compute_range(0), compute_range(1)],
        }
    }

    /// Draws the axes, the circle, guides, ellipses and paths. Returns the guides' labels.
    fn draw_lines(
        &self,
        canvas: &mut Canvas,
        frame: &Frame,
        obstacles: &mut Obstacles,
    ) -> Vec<Label> {
        let origin = frame.to_canvas([0.0; 2]);
        let area = frame.area;
        for axis_line in [
            [[area.left, origin[1]], [area.right, origin[1]]],
            [[origin[0], area.top], [origin[0], area.bottom]],
        ] {
            canvas.draw_line(&axis_line, Stroke::solid(BORDER, 0.8));
            obstacles.lines.push(axis_line);
        }
        if self.has_unit_circle {
            canvas.draw_ellipse(
                origin,
                [frame.to_canvas([1.0, 0.0])[0] - origin[0]; 2],
                "none",
                Stroke::solid(BORDER, 1.0),
            );
        }
        let mut labels = Vec::new();
        for Guide {
            direction: [x, y],
            label,
        } in &self.guides
        {
            let ends = [-1.0, 1.0].map(|sign| find_exit_point(area, origin, [sign * x, -sign * y]));
            canvas.draw_line(&ends, Stroke::dashed(MUTED, 1.0));
            let point = move_toward(ends[1], origin, 16.0);
            if is_finite(&point) {
                obstacles.lines.push(ends);
                labels.push(Label::new(
                    label,
                    Font {
                        is_bold: true,
                        ..LABEL_FONT.with_color(MUTED)
                    },
                    point,
                    origin,
                ));
            }
        }
        for (index, series) in self.series.iter().enumerate() {
            let stroke = Stroke {
                color: palette::get_series_color(index),
                width: 1.0,
                is_dashed: series.is_supplementary,
            };
            for ellipse in &series.ellipses {
                let outline: Vec<_> = ellipse
                    .compute_outline()
                    .map(|point| frame.to_canvas(point))
                    .collect();
                // On one axis the region is an interval, which must stand out from the axis line.
                canvas.draw_region(
                    &outline,
                    Stroke::solid(
                        stroke.color,
                        if self.is_one_dimensional() { 4.0 } else { 1.3 },
                    ),
                );
                obstacles.lines.extend(
                    (0..outline.len())
                        .step_by(4)
                        .map(|start| [outline[start], outline[(start + 4) % outline.len()]]),
                );
            }
            for path in &series.paths {
                let path: Vec<_> = path
                    .iter()
                    .map(|point| frame.to_canvas(*point))
                    .filter(is_finite)
                    .collect();
                canvas.draw_line(&path, stroke);
                obstacles
                    .lines
                    .extend(path.windows(2).map(|ends| [ends[0], ends[1]]));
            }
        }
        labels
    }
}

/// Returns the point where the ray from `from`, which is inside `area`, leaves it.
fn find_exit_point(area: Area, from: [f64; 2], direction: [f64; 2]) -> [f64; 2] {
    let limits = [[area.left, area.right], [area.top, area.bottom]];
    let count_steps = |axis: usize| {
        ((limits[axis][usize::from(direction[axis] > 0.0)] - from[axis]) / direction[axis]).abs()
    };
    [0, 1].map(|axis| from[axis] + count_steps(0).min(count_steps(1)) * direction[axis])
}
