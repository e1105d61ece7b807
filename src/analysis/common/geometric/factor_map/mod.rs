//! One entry of `maps`: turns tables of coordinates into series of points on its pair of axes.

mod individuals;

use indexmap::IndexMap;

use super::chapter::aids::Aids;
use super::options::Map as MapKeys;
use super::plot_data::{Individuals, PlotData};
use crate::analysis::common::axes::format_axis_heading;
use crate::analysis::common::categorical::levels::find_scale_steps;
use crate::document::Section;
use crate::document::figure::{Point, ScatterPlot, Series};
use crate::i18n::{format_decimal, format_integer, quote_names, tr};
use crate::results::Table;

/// A point with a lower cos² on a plane is poorly represented by its projection.
const LOW_COS2: f64 = 0.3;
/// More paths than this would hide the points.
const MAX_PATHS: usize = 12;
/// Up to this many supplementary points are labelled before any active point.
const MAX_PRIORITY_PASSIVE_POINTS: usize = 12;
/// A caption names at most this many points with a low cos².
const MAX_NAMED_POINTS: usize = 8;

/// A point whose label priority is negative, and rises with its distance from the origin.
fn create_point(position: [f64; 2], label: String) -> Point {
    Point {
        position,
        label,
        priority: -1.0 / (position[0] * position[0] + position[1] * position[1]),
        ..Point::default()
    }
}

/// A point with the highest label priority.
pub fn create_centre_point(position: [f64; 2], label: &str) -> Point {
    Point {
        position,
        label: label.to_owned(),
        priority: f64::MAX,
        ..Point::default()
    }
}

pub struct FactorMap<'a> {
    pub plot_data: &'a PlotData,
    pub keys: &'a MapKeys,
    pub individuals: &'a Individuals,
    /// The indices of the horizontal and the vertical axis.
    pub plane: [usize; 2],
    /// Its number among the maps that are drawn, from 1.
    number: usize,
    short_labels: IndexMap<&'a str, String>,
}

impl<'a> FactorMap<'a> {
    /// One for each map of `plot_data`.
    pub fn list_maps(plot_data: &'a PlotData) -> impl Iterator<Item = Self> {
        plot_data
            .maps
            .iter()
            .zip(1..)
            .map(move |((keys, individuals), number)| Self {
                plot_data,
                keys,
                individuals,
                plane: keys.get_axis_indices(),
                number,
                short_labels: plot_data.build_short_labels(),
            })
    }

    pub fn axis_count(&self) -> usize {
        self.plot_data.axes.len()
    }

    /// "axes 1 and 2", or "axis 1" where there is no other.
    fn format_plane(&self) -> String {
        match self.plane.map(|axis| axis + 1) {
            [first, second] if second <= self.axis_count() => {
                tr!("axes {first} and {second}", first, second)
            }
            [number, _] => tr!("axis {number}", number),
        }
    }

    /// The values of `row` on the two axes. An axis that `table` lacks gives 0.
    pub fn get_plane_values(&self, table: &Table, row: usize) -> [f64; 2] {
        self.plane.map(|axis| {
            if axis < table.columns.len() {
                table.values[(row, axis)]
            } else {
                0.0
            }
        })
    }

    /// A point for each row of `coordinates`. Those farthest from the origin are labelled first.
    pub fn build_series(&self, title: &str, coordinates: &Table) -> Series {
        let build_point = |(row, label): (usize, &String)| {
            let short_label = self.short_labels.get(label.as_str()).unwrap_or(label);
            create_point(self.get_plane_values(coordinates, row), short_label.clone())
        };
        let points: Vec<Point> = coordinates
            .rows
            .iter()
            .enumerate()
            .map(build_point)
            .collect();
        let paths = self.build_paths(&coordinates.rows, &points);
        Series {
            name: title.to_owned(),
            points,
            paths,
            ..Series::default()
        }
    }

    /// A line through the levels of each ordered variable. `labels` has the row label of each of
    /// `points`.
    fn build_paths(&self, labels: &[String], points: &[Point]) -> Vec<Vec<[f64; 2]>> {
        if !self.keys.join_levels {
            return Vec::new();
        }
        let indices: IndexMap<&String, usize> = labels.iter().zip(0..).collect();
        let mut paths = Vec::new();
        for variable in self
            .plot_data
            .variables
            .iter()
            .filter(|variable| variable.is_ordered)
        {
            let steps = find_scale_steps(&variable.levels).into_iter();
            let path: Vec<_> = steps
                .filter_map(|level| Some(points[*indices.get(&variable.labels[level])?].position))
                .collect();
            if path.len() > 2 {
                paths.push(path);
            }
        }
        if paths.len() > MAX_PATHS {
            Vec::new()
        } else {
            paths
        }
    }

    /// As `build_series`, for active points. Those that contribute most to the plane are labelled
    /// first.
    pub fn build_active_series(&self, title: &str, coordinates: &Table, aids: &Aids) -> Series {
        let mut series = self.build_series(title, coordinates);
        self.add_cos2(&mut series, aids.cos2);
        let percentages = self
            .plane
            .map(|axis| self.plot_data.percentages.get(axis).copied().unwrap_or(0.0));
        for (row, point) in series.points.iter_mut().enumerate() {
            let [x, y] = self.get_plane_values(aids.contributions, row);
            point.priority = x * percentages[0] + y * percentages[1];
        }
        series
    }

    /// As `build_series`, for supplementary or passive points. The series is empty without
    /// `coordinates`.
    pub fn build_passive_series(&self, title: &str, coordinates: Option<&Table>) -> Series {
        let mut series = coordinates
            .map(|table| self.build_series(title, table))
            .unwrap_or_default();
        series.is_supplementary = true;
        if series.points.len() <= MAX_PRIORITY_PASSIVE_POINTS {
            for point in &mut series.points {
                point.priority = f64::MAX;
            }
        }
        series
    }

    /// Puts each point's cos² in its tooltip.
    pub fn add_cos2(&self, series: &mut Series, cos2: &Table) {
        for (row, point) in series.points.iter_mut().enumerate() {
            let [x, y] = self.get_plane_values(cos2, row);
            if (x + y).is_nan() {
                continue;
            }
            point.detail = if self.is_oblique() {
                tr!(
                    "(cos² {} and {})",
                    format_decimal(x, 2),
                    format_decimal(y, 2)
                )
            } else {
                format!("(cos² = {})", format_decimal(x + y, 2))
            };
        }
    }

    /// Squared cosines are not additive over correlated axes.
    fn is_oblique(&self) -> bool {
        self.axis_count() > 1 && self.plot_data.is_oblique
    }

    /// Multiplies the coordinates on each axis by `get_factor(axis)`.
    pub fn scale_series(&self, mut series: Series, get_factor: impl Fn(usize) -> f64) -> Series {
        let factors = self.plane.map(|axis| {
            if axis < self.axis_count() {
                get_factor(axis)
            } else {
                1.0
            }
        });
        let positions = series.points.iter_mut().map(|point| &mut point.position);
        for position in positions.chain(series.paths.iter_mut().flatten()) {
            *position = [position[0] * factors[0], position[1] * factors[1]];
        }
        series
    }

    pub fn build_map(&self, title: &str, series: Vec<Series>) -> ScatterPlot {
        ScatterPlot {
            title: format!("{title}: {}", self.format_plane()),
            axis_titles: self.plane.map(|axis| self.format_axis_title(axis)),
            priority_criterion: describe_priority(&series).to_owned(),
            series,
            ..ScatterPlot::default()
        }
    }

    /// "Axis 2: Size (14.1%)". It is empty for an axis that does not exist.
    fn format_axis_title(&self, axis: usize) -> String {
        let Some(label) = self.plot_data.axes.get(axis) else {
            return String::new();
        };
        let numbered = format_axis_heading(&format!("axis {}", axis + 1));
        let name = format_axis_heading(label);
        let title = if name == numbered {
            name
        } else {
            format!("{numbered}: {name}")
        };
        match self.plot_data.percentages.get(axis) {
            Some(percentage) => format!("{title} ({}%)", format_decimal(*percentage, 1)),
            None => title,
        }
    }

    /// Adds `map` as the figure `<id_prefix>-<number>`.
    pub fn add_map(
        &self,
        section: &mut Section,
        id_prefix: &str,
        caption: &str,
        map: &ScatterPlot,
    ) {
        section.push_figure(
            format!("{id_prefix}-{}", self.number),
            format!("{}. {caption}", map.title),
            map.draw_picture(),
        );
    }

    /// Adds the correlation circle, unless it has no variable. `cos2` is that of the `active`
    /// variables, and `supplementary` has the correlations of the supplementary ones.
    pub fn add_circle(
        &self,
        section: &mut Section,
        active: Series,
        cos2: Option<&Table>,
        supplementary: Option<&Table>,
    ) {
        let passive = self.build_passive_series(tr!("Supplementary variables"), supplementary);
        if active.points.is_empty() && passive.points.is_empty() {
            return;
        }
        let explanation = if self.axis_count() == 1 {
            tr!("Each arrow ends at a variable's correlation with the axis.")
        } else if self.is_oblique() || self.plot_data.is_saved_model {
            tr!(
                "Each arrow ends at a variable's correlations with the two axes. The axes can \
                 correlate in this sample, so an arrow can pass the circle, and the angle between \
                 two arrows is not their correlation."
            )
        } else {
            tr!(
                "Each arrow ends at a variable's correlations with the two axes. The angle \
                 between two arrows shows how their variables correlate only where both nearly \
                 reach the circle."
            )
        };
        let caption = explanation.to_owned() + &self.describe_low_cos2(cos2.as_slice());
        let series = [active, passive].map(|series| Series {
            has_arrows: true,
            ..series
        });
        let map = ScatterPlot {
            has_unit_circle: true,
            ..self.build_map(tr!("The correlation circle"), series.into())
        };
        self.add_map(section, "circle", &caption, &map);
    }

    /// The caption's sentences about the points whose cos² on the plane is under `LOW_COS2`, with a
    /// leading space.
    pub fn describe_low_cos2(&self, cos2_tables: &[&Table]) -> String {
        if self.is_oblique() {
            return String::new();
        }
        let mut point_count = 0;
        let mut low_points = Vec::new();
        for table in cos2_tables {
            point_count += table.rows.len();
            for (row, label) in table.rows.iter().enumerate() {
                let cos2: f64 = self.get_plane_values(table, row).iter().sum();
                if cos2 < LOW_COS2 {
                    low_points.push((cos2, label));
                }
            }
        }
        // Rounding keeps ties in the order of the tables.
        low_points.sort_by_key(|(cos2, _)| (cos2 * 1e9).round() as i64);
        let lowest = quote_names(
            low_points
                .iter()
                .take(MAX_NAMED_POINTS)
                .map(|(_, label)| label),
        );
        let points = match low_points.len() {
            0 => return String::new(),
            1..=MAX_NAMED_POINTS => lowest,
            low_count => tr!(
                "{} of the {} points, above all {lowest}",
                format_integer(low_count),
                format_integer(point_count),
                lowest
            ),
        };
        tr!(
            " Here cos² is under {LOW_COS2} for {points}. Such a point lies mostly on other axes, \
             so it can look central, or close to another, without being so.",
            LOW_COS2,
            points
        )
    }
}

/// The caption's sentence about the paths of `series`, with a leading space. It is empty if there
/// are none.
pub fn describe_paths(series: &[Series]) -> &'static str {
    if series.iter().any(|series| !series.paths.is_empty()) {
        tr!(" Lines join the levels of a variable in order.")
    } else {
        ""
    }
}

/// What ranks the labels of `series`: `build_active_series` gives priorities from 0, and
/// `create_point` negative ones.
fn describe_priority(series: &[Series]) -> &'static str {
    let mut priorities = series
        .iter()
        .flat_map(|series| &series.points)
        .map(|point| point.priority);
    if priorities
        .clone()
        .any(|priority| (0.0..f64::MAX).contains(&priority))
    {
        tr!("contribute most")
    } else if priorities.any(|priority| priority < 0.0) {
        tr!("lie furthest from the origin")
    } else {
        ""
    }
}
