//! The tables of inertias, of a cloud of points and of projected points.

use crate::numeric::{Matrix, compute_cumulative_sums, compute_square_roots};
use crate::results::{
    Declare, DiffPolicy, Dimension, Disclosure, Recorder, ResultColumn, Sign, Table, TableSpec,
    build_numeric_labels,
};
use crate::stats::geometric::{Cloud, ProjectedPoints, Spectrum};

/// The spec of an aggregate table with a column for each retained axis.
pub const fn define_axis_table(
    key: &'static str,
    rows: Dimension,
    sign: Sign,
    description: &'static str,
) -> TableSpec {
    TableSpec {
        key,
        rows,
        columns: Dimension::Axis,
        sign,
        disclosure: Disclosure::Aggregate,
        diff: DiffPolicy::Compared,
        description,
    }
}

/// The spec of an aggregate table of named columns.
pub const fn define_column_table(
    key: &'static str,
    rows: Dimension,
    description: &'static str,
) -> TableSpec {
    TableSpec {
        columns: Dimension::Named,
        ..define_axis_table(key, rows, Sign::ByColumn, description)
    }
}

/// The labels of a cloud's points and of its axes.
#[derive(Clone, Copy)]
pub struct Labels<'a> {
    pub points: &'a [String],
    pub axes: &'a [String],
}

impl Labels<'_> {
    pub fn build_table(self, values: Matrix) -> Table {
        Table::new(self.points, self.axes, values)
    }

    /// The mean contribution of a point to an axis, in percent.
    pub fn compute_average_contribution(self) -> f64 {
        100.0 / self.points.len() as f64
    }
}

pub const EIGENVALUES: TableSpec = define_column_table(
    "eigenvalues",
    Dimension::Other("axis numbers"),
    "The inertia of each computed axis, its percentage of the total, and its square root.",
);

/// The inertia of each computed axis, retained or not.
pub struct InertiaTable {
    pub eigenvalues: Vec<f64>,
    pub percentages: Vec<f64>,
    pub cumulative_percentages: Vec<f64>,
    pub singular_values: Vec<f64>,
}

impl InertiaTable {
    pub fn new(spectrum: &Spectrum) -> Self {
        let percentages = spectrum.compute_percentages();
        Self {
            eigenvalues: spectrum.values.clone(),
            cumulative_percentages: compute_cumulative_sums(&percentages),
            percentages,
            singular_values: compute_square_roots(&spectrum.values),
        }
    }

    pub fn list_row_labels(&self) -> Vec<String> {
        build_numeric_labels(self.eigenvalues.len())
    }

    /// The columns of `EIGENVALUES`, for results that append others.
    pub fn list_columns<R: 'static>(get: fn(&R) -> &Self) -> [ResultColumn<R>; 4] {
        let build_column = |key, get_values: fn(&Self) -> &Vec<f64>| {
            ResultColumn::new(key, Sign::Invariant, move |results| {
                Some(get_values(get(results)).clone())
            })
        };
        [
            build_column("eigenvalue", |table| &table.eigenvalues),
            build_column("percent", |table| &table.percentages).with_diff(DiffPolicy::Highlighted),
            build_column("cumulative_percent", |table| &table.cumulative_percentages),
            build_column("singular_value", |table| &table.singular_values),
        ]
    }
}

impl Declare for InertiaTable {
    fn declare(recorder: &mut Recorder<Self>) {
        let columns = Self::list_columns(|table: &Self| table);
        recorder.add_column_table(EIGENVALUES, |table| Some(table.list_row_labels()), columns);
    }
}

/// What each point of a cloud has regardless of the axes.
pub struct PointTable {
    pub labels: Vec<String>,
    pub masses: Vec<f64>,
    /// From the centroid, over all axes.
    pub distances: Vec<f64>,
    pub inertias: Vec<f64>,
}

impl PointTable {
    const MASS: &str = "mass";

    pub fn new(labels: &[String], cloud: &Cloud) -> Self {
        Self {
            labels: labels.to_vec(),
            masses: cloud.masses.clone(),
            distances: compute_square_roots(&cloud.compute_squared_distances()),
            inertias: cloud.inertias.clone(),
        }
    }

    pub fn list_columns<R: 'static>(get: fn(&R) -> &Self) -> [ResultColumn<R>; 3] {
        let build_column = |key, get_values: fn(&Self) -> &Vec<f64>| {
            ResultColumn::new(key, Sign::Invariant, move |results| {
                Some(get_values(get(results)).clone())
            })
        };
        [
            build_column(Self::MASS, |table| &table.masses),
            build_column("distance", |table| &table.distances),
            build_column("inertia", |table| &table.inertias),
        ]
    }

    /// The masses in a table that was stored with `list_columns`.
    pub fn read_masses(stored: Option<&Table>) -> &[f64] {
        stored
            .and_then(|table| table.column(Self::MASS))
            .unwrap_or_default()
    }
}

/// The specs of the fields of [`CloudTables`].
#[derive(Clone, Copy)]
pub struct CloudSpecs {
    pub coordinates: TableSpec,
    standard_coordinates: TableSpec,
    contribution_coordinates: TableSpec,
    contributions: TableSpec,
    cos2: TableSpec,
}

impl CloudSpecs {
    /// `keys` are in the order of the fields.
    pub const fn new(keys: [&'static str; 5]) -> Self {
        let [
            coordinates,
            standard_coordinates,
            contribution_coordinates,
            contributions,
            cos2,
        ] = keys;
        let rows = Dimension::Level;
        Self {
            coordinates: define_axis_table(
                coordinates,
                rows,
                Sign::FollowsAxis,
                "Principal coordinates.",
            ),
            standard_coordinates: define_axis_table(
                standard_coordinates,
                rows,
                Sign::FollowsAxis,
                "Standard coordinates, which have inertia 1 on each axis.",
            ),
            contribution_coordinates: define_axis_table(
                contribution_coordinates,
                rows,
                Sign::FollowsAxis,
                "Standard coordinates times the square root of the mass, as in the contribution \
                 biplot.",
            ),
            contributions: define_axis_table(
                contributions,
                rows,
                Sign::Invariant,
                "Contributions to each axis's inertia, in percent.",
            ),
            cos2: define_axis_table(
                cos2,
                rows,
                Sign::Invariant,
                "Squared cosines: the share of each point's inertia that is on each axis.",
            ),
        }
    }
}

/// A cloud of active points on the retained axes.
pub struct CloudTables {
    pub coordinates: Table,
    pub standard_coordinates: Table,
    pub contribution_coordinates: Table,
    pub contributions: Table,
    /// In percent.
    pub average_contribution: f64,
    pub cos2: Table,
}

impl CloudTables {
    /// `None` if `cloud` has no axis.
    pub fn new(labels: Labels, cloud: &Cloud) -> Option<Self> {
        (cloud.axis_count() > 0).then(|| Self {
            coordinates: labels.build_table(cloud.compute_principal_coordinates()),
            standard_coordinates: labels.build_table(cloud.compute_standard_coordinates()),
            contribution_coordinates: labels.build_table(cloud.vectors.clone()),
            contributions: labels.build_table(cloud.compute_contributions()),
            average_contribution: labels.compute_average_contribution(),
            cos2: labels.build_table(cloud.compute_cos2()),
        })
    }

    pub fn declare(recorder: &mut Recorder<Self>, specs: &CloudSpecs) {
        recorder.add_table(specs.coordinates, |tables| Some(&mut tables.coordinates));
        recorder.add_table(specs.standard_coordinates, |tables| {
            Some(&mut tables.standard_coordinates)
        });
        recorder.add_table(specs.contribution_coordinates, |tables| {
            Some(&mut tables.contribution_coordinates)
        });
        recorder.add_table(specs.contributions, |tables| {
            Some(&mut tables.contributions)
        });
        recorder.add_table(specs.cos2, |tables| Some(&mut tables.cos2));
    }
}

/// Supplementary points on the retained axes.
pub struct ProjectedTables {
    pub coordinates: Table,
    pub cos2: Table,
}

impl ProjectedTables {
    pub fn new(labels: Labels, points: ProjectedPoints) -> Self {
        Self {
            cos2: labels.build_table(points.compute_cos2()),
            coordinates: labels.build_table(points.coordinates),
        }
    }

    pub fn declare(
        recorder: &mut Recorder<Self>,
        coordinates_key: &'static str,
        cos2_key: &'static str,
    ) {
        let define_table = |key, sign, description| TableSpec {
            disclosure: Disclosure::Screened,
            ..define_axis_table(key, Dimension::Level, sign, description)
        };
        recorder.add_table(
            define_table(
                coordinates_key,
                Sign::FollowsAxis,
                "Principal coordinates, by the transition formula.",
            ),
            |tables| Some(&mut tables.coordinates),
        );
        recorder.add_table(
            define_table(
                cos2_key,
                Sign::Invariant,
                "Squared cosines of those points.",
            ),
            |tables| Some(&mut tables.cos2),
        );
    }
}
