//! The appendix's descriptive statistics of each column that the plan uses.

use rayon::prelude::*;

use crate::data::options::{Data, Layout};
use crate::data::{DEFAULT_MIN_GROUP_SIZE, Dataset, Rows, Value};
use crate::document::{Cell, NumberFormat, ReportTable, Section};
use crate::i18n::{Localize, format_count, tr};
use crate::stats::disclosure::compute_coarse_bounds;
use crate::stats::distribution::{Distribution, Shape};
use crate::stats::{Sample, SampleSize};

const MAX_COLUMNS: usize = 500;
/// A value with a lower frequency is suppressed, because it could identify a respondent.
const MIN_CELL_SIZE: f64 = DEFAULT_MIN_GROUP_SIZE as f64;
/// The maximum number of distinct values in the table that the rating variables share.
const MAX_SCALE_POINTS: usize = 11;

pub struct Descriptives {
    variables: Vec<Variable>,
    /// The number of columns beyond `MAX_COLUMNS`.
    omitted_count: usize,
}

struct Variable {
    name: String,
    distribution: Distribution,
}

impl Descriptives {
    /// Describes the columns of the prepared `dataset`, except those with a role such as `id` or
    /// `weight`.
    pub fn from_dataset(keys: &Data, dataset: &Dataset) -> Self {
        let mut names = dataset
            .iter_names()
            .filter(|name| *keys.layout == Layout::Rows && !keys.has_role(name));
        let described_names = Vec::from_iter(names.by_ref().take(MAX_COLUMNS));
        // An invalid weight outside every analysis's `where` does not fail the run, so nothing is
        // described instead.
        let sample = Sample::new(dataset, &dataset.select_all_rows())
            .unwrap_or_else(|_| Sample::unweighted(Rows::All(0)));
        let describe_column = |name: &str| {
            Some(Variable {
                name: name.to_owned(),
                distribution: Distribution::from_column(dataset.get_column(name), &sample)?,
            })
        };
        Self {
            variables: described_names
                .into_par_iter()
                .filter_map(describe_column)
                .collect(),
            omitted_count: names.count(),
        }
    }

    pub fn build_section(&self) -> Section {
        let mut section = Section::new(tr!("Descriptive statistics"));
        if self.variables.is_empty() {
            return section;
        }
        section.push_paragraph(tr!("These are the columns that the plan uses, after \
                                    preparation and before any analysis chooses its \
                                    rows. Where there are weights, n counts people and \
                                    everything else is weighted."));
        if self.omitted_count > 0 {
            section.push_paragraph(tr!(
                "Only the first {MAX_COLUMNS} are described, which leaves out {}.",
                format_count(self.omitted_count, "column"),
                MAX_COLUMNS
            ));
        }
        let (coded, labelled): (Vec<&Variable>, Vec<&Variable>) = self
            .variables
            .iter()
            .filter(|variable| !variable.distribution.levels.is_empty())
            .partition(|variable| variable.has_only_numbers());
        let tables = [
            build_moment_table(&self.variables),
            build_rating_table(&coded),
            build_frequency_table(&labelled),
        ];
        for table in tables.into_iter().flatten() {
            section.push_table(table);
        }
        section
    }
}

impl Variable {
    fn has_only_numbers(&self) -> bool {
        self.distribution
            .levels
            .iter()
            .all(|(value, _)| matches!(value, Value::Number(_)))
    }

    /// Returns `None` for a nominal variable, and NaN moments for one with fewer than
    /// `MIN_CELL_SIZE` responses.
    fn get_publishable_shape(&self) -> Option<Shape> {
        const SUPPRESSED: Shape = Shape {
            mean: f64::NAN,
            deviation: f64::NAN,
            skewness: f64::NAN,
            min: f64::NAN,
            max: f64::NAN,
        };
        self.distribution.shape.map(|shape| {
            if self.distribution.size.n >= MIN_CELL_SIZE {
                shape
            } else {
                SUPPRESSED
            }
        })
    }

    /// Whether the values are scale points, are labelled, or each have a frequency of at least
    /// `MIN_CELL_SIZE`. Other values could be one respondent's measurements.
    fn has_publishable_values(&self) -> bool {
        let is_frequent = |(_, size): &(Value, SampleSize)| size.n >= MIN_CELL_SIZE;
        let is_labelled = |(value, _): &(Value, SampleSize)| matches!(value, Value::Labelled(..));
        let levels = &self.distribution.levels;
        self.distribution.size.n >= MIN_CELL_SIZE
            && !levels.is_empty()
            && (self.distribution.is_rating
                || levels.iter().all(is_frequent)
                || levels.iter().all(is_labelled))
    }

    /// Formats the minimum and the maximum, or coarse bounds where those are not publishable.
    fn format_extremes(&self, shape: &Shape) -> (Cell, Cell) {
        let format = NumberFormat::for_magnitude(shape.deviation);
        if self.has_publishable_values() || shape.min.is_nan() {
            return (format.format_cell(shape.min), format.format_cell(shape.max));
        }
        let format_bound = |operator: &str, bound: f64| Cell {
            text: format!("{operator} {}", bound.localize()),
            ..format.format_cell(bound)
        };
        let [lower, upper] = compute_coarse_bounds(shape.min, shape.max);
        (format_bound("≥", lower), format_bound("<", upper))
    }

    fn compute_percentage(&self, level_size: SampleSize) -> f64 {
        100.0 * level_size.weight / self.distribution.size.weight
    }
}

fn list_names(variables: &[&Variable]) -> Vec<String> {
    variables
        .iter()
        .map(|variable| variable.name.clone())
        .collect()
}

fn build_moment_table(variables: &[Variable]) -> Option<ReportTable> {
    let (variables, shapes): (Vec<&Variable>, Vec<Shape>) = variables
        .iter()
        .filter_map(|variable| Some((variable, variable.get_publishable_shape()?)))
        .unzip();
    if variables.is_empty() {
        return None;
    }
    let distributions = variables.iter().map(|variable| &variable.distribution);
    let format_in_units = |get_value: fn(&Shape) -> f64| {
        shapes.iter().map(move |shape| {
            NumberFormat::for_magnitude(shape.deviation).format_cell(get_value(shape))
        })
    };
    let (minima, maxima): (Vec<Cell>, Vec<Cell>) = variables
        .iter()
        .zip(&shapes)
        .map(|(variable, shape)| variable.format_extremes(shape))
        .unzip();
    let table = ReportTable::new(
        tr!("Numeric and ordered variables."),
        tr!("Variable"),
        &list_names(&variables),
    )
    .with_column(
        "n",
        distributions
            .clone()
            .map(|distribution| NumberFormat::Count.format_cell(distribution.size.n)),
    )
    .with_column(
        tr!("Missing"),
        distributions.map(|distribution| NumberFormat::Count.format_cell(distribution.missing)),
    )
    .with_column(tr!("Mean"), format_in_units(|shape| shape.mean))
    .with_column(tr!("SD"), format_in_units(|shape| shape.deviation))
    .with_column(tr!("Min"), minima)
    .with_column(tr!("Max"), maxima)
    .with_column(
        tr!("Skewness"),
        shapes
            .iter()
            .map(|shape| NumberFormat::Fixed(2).format_cell(shape.skewness)),
    );
    if variables
        .iter()
        .all(|variable| variable.has_publishable_values())
    {
        return Some(table);
    }
    Some(table.with_note(tr!(
        "A measurement's extremes are single people's values, so round bounds stand for them. A \
         variable with under {MIN_CELL_SIZE} answers is not described.",
        MIN_CELL_SIZE
    )))
}

/// One column for each scale point. A variable that would take the table past `MAX_SCALE_POINTS` is
/// omitted.
fn build_rating_table(variables: &[&Variable]) -> Option<ReportTable> {
    let mut scale_points = Vec::<f64>::new();
    let mut ratings = Vec::new();
    for &variable in variables
        .iter()
        .filter(|variable| variable.has_publishable_values())
    {
        let values = variable
            .distribution
            .levels
            .iter()
            .filter_map(|(value, _)| value.as_number());
        let new_points = Vec::from_iter(values.filter(|value| !scale_points.contains(value)));
        if scale_points.len() + new_points.len() <= MAX_SCALE_POINTS {
            scale_points.extend(new_points);
            ratings.push(variable);
        }
    }
    if ratings.is_empty() {
        return None;
    }
    scale_points.sort_unstable_by(f64::total_cmp);
    let mut table = ReportTable::new(
        tr!("The percentage who gave each answer."),
        tr!("Variable"),
        &list_names(&ratings),
    );
    for point in scale_points {
        let percentages = Vec::from_iter(ratings.iter().map(|variable| {
            let level = variable
                .distribution
                .levels
                .iter()
                .find(|(value, _)| value.as_number() == Some(point));
            level.map_or(f64::NAN, |(_, size)| variable.compute_percentage(*size))
        }));
        table = table.with_numbers(point.localize(), &percentages, NumberFormat::Fixed(1));
    }
    Some(table)
}

/// One row for each level. The levels below `MIN_CELL_SIZE` of each variable are pooled in one row.
fn build_frequency_table(variables: &[&Variable]) -> Option<ReportTable> {
    struct Level {
        variable_index: usize,
        label: String,
        size: SampleSize,
    }

    if variables.is_empty() {
        return None;
    }
    let mut levels = Vec::new();
    for (variable_index, variable) in variables.iter().enumerate() {
        let (frequent, rare): (Vec<_>, Vec<_>) = variable
            .distribution
            .levels
            .iter()
            .partition(|(_, size)| size.n >= MIN_CELL_SIZE);
        for (value, size) in frequent {
            levels.push(Level {
                variable_index,
                label: value.to_string(),
                size: *size,
            });
        }
        if let Some(size) = rare
            .iter()
            .map(|(_, size)| *size)
            .reduce(|total, size| total + size)
        {
            let label = tr!("(levels of under {MIN_CELL_SIZE} people)", MIN_CELL_SIZE);
            levels.push(Level {
                variable_index,
                label,
                size,
            });
        }
    }
    let variable_indices = Vec::from_iter(levels.iter().map(|level| level.variable_index));
    let row_labels = Vec::from_iter(
        variable_indices
            .iter()
            .map(|&index| variables[index].name.clone()),
    );
    let percentages = levels
        .iter()
        .map(|level| variables[level.variable_index].compute_percentage(level.size));
    let table = ReportTable::new(
        tr!("The frequency of each level."),
        tr!("Variable"),
        &row_labels,
    )
    .with_column(
        tr!("Level"),
        levels.iter().map(|level| Cell::from_text(&level.label)),
    )
    .with_column(
        "n",
        levels
            .iter()
            .map(|level| NumberFormat::Count.format_cell(level.size.n)),
    )
    .with_column(
        "%",
        percentages.map(|percentage| NumberFormat::Fixed(1).format_cell(percentage)),
    );
    Some(table.with_row_groups(&variable_indices))
}
