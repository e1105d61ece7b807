//! The stored statistics and tables of a correspondence analysis.

use super::{CaResults, CellTables, IndependenceTest, SideResults};
use crate::analysis::common::geometric::results::{
    CloudSpecs, CloudTables, PointTable, ProjectedTables, declare_sample_size, define_column_table,
};
use crate::analysis::common::supplementary::results::SupplementaryResults;
use crate::results::{
    Declare, DiffPolicy, Dimension, Disclosure, Findings, Recorder, ResultColumn, Sign, Structure,
    Table, TableSpec,
};

/// The tables of the rows, or of the columns.
struct SideSpecs {
    points: TableSpec,
    cloud: CloudSpecs,
    supplementary_coordinates_key: &'static str,
    supplementary_cos2_key: &'static str,
}

const ROWS: SideSpecs = SideSpecs {
    points: define_column_table(
        "rows",
        Dimension::Level,
        "Each active row's total, mass, chi-square distance to the average profile, and inertia.",
    ),
    cloud: CloudSpecs::new([
        "row_coordinates",
        "row_standard_coordinates",
        "row_contribution_coordinates",
        "row_contributions",
        "row_cos2",
    ]),
    supplementary_coordinates_key: "supplementary_row_coordinates",
    supplementary_cos2_key: "supplementary_row_cos2",
};

const COLUMNS: SideSpecs = SideSpecs {
    points: define_column_table(
        "columns",
        Dimension::Level,
        "Each active column's total, mass, chi-square distance to the average profile, and \
         inertia.",
    ),
    cloud: CloudSpecs::new([
        "column_coordinates",
        "column_standard_coordinates",
        "column_contribution_coordinates",
        "column_contributions",
        "column_cos2",
    ]),
    supplementary_coordinates_key: "supplementary_column_coordinates",
    supplementary_cos2_key: "supplementary_column_cos2",
};

/// The spec of a table with the disclosed rows and columns of the active table.
const fn define_cell_table(key: &'static str, description: &'static str) -> TableSpec {
    TableSpec {
        key,
        rows: Dimension::Level,
        columns: Dimension::Level,
        sign: Sign::Invariant,
        disclosure: Disclosure::Screened,
        diff: DiffPolicy::Compared,
        description,
    }
}

const COUNTS: TableSpec = define_cell_table(
    "counts",
    "The active table. Weighted counts are rescaled to sum to `n`.",
);
const EXPECTED: TableSpec =
    define_cell_table("expected", "The expected counts under independence.");
const ROW_PROFILES: TableSpec = define_cell_table("row_profiles", "Each cell's share of its row.");
const COLUMN_PROFILES: TableSpec =
    define_cell_table("column_profiles", "Each cell's share of its column.");
const STANDARDIZED_RESIDUALS: TableSpec = define_cell_table(
    "standardized_residuals",
    "Pearson's residuals. If the cells are not whole counts, they are computed as if n were 1.",
);
const ADJUSTED_RESIDUALS: TableSpec = define_cell_table(
    "adjusted_residuals",
    "Haberman's adjusted residuals, if the cells are whole counts.",
);

impl CaResults {
    /// A statistic of the test. Without a test it is NaN, which is stored as null.
    fn get_test_statistic(&self, get: fn(&IndependenceTest) -> f64) -> f64 {
        self.test.as_ref().map_or(f64::NAN, get)
    }
}

impl Declare for CaResults {
    fn declare(recorder: &mut Recorder<Self>) {
        use DiffPolicy::Highlighted;

        declare_sample_size(&mut recorder.enter_part(|results| Some(&mut results.common.size)));
        recorder.add_statistic_with(
            Highlighted,
            "dimensions",
            "The number of retained axes.",
            |results| results.common.axes.len(),
        );
        recorder.add_statistic_with(
            Highlighted,
            "total_inertia",
            "The total inertia, χ² / n.",
            |results| results.total_inertia,
        );
        recorder.add_statistic(
            "average_inertia",
            "The total inertia divided by min(rows, columns) − 1.",
            |results| results.average_inertia,
        );
        recorder.add_statistic_with(
            Highlighted,
            "chi_square",
            "Pearson's chi-square for independence. It is null if the cells are not whole counts.",
            |results| results.get_test_statistic(|test| test.chi_square),
        );
        recorder.add_statistic_with(
            Highlighted,
            "df",
            "The degrees of freedom of `chi_square`.",
            |results| results.get_test_statistic(|test| test.df),
        );
        recorder.add_statistic_with(
            Highlighted,
            "p_value",
            "The p-value of `chi_square`.",
            |results| results.get_test_statistic(|test| test.p_value),
        );
        recorder.add_statistic_with(Highlighted, "cramers_v", "Cramér's V.", |results| {
            results.cramers_v
        });
        recorder.add_statistic(
            "axes_beyond_noise",
            "The number of axes to remove before the chi-square of the remainder has p ≥ 0.05.",
            |results| results.common.beyond_noise_count,
        );
        recorder.include_part(|results| Some(&mut results.inertias));
        declare_side(
            &mut recorder.enter_part(|results| Some(&mut results.sides[0])),
            &ROWS,
        );
        declare_side(
            &mut recorder.enter_part(|results| Some(&mut results.sides[1])),
            &COLUMNS,
        );
        recorder.include_part(|results| results.cells.as_mut());
        // The stored order of these two is the reverse of that in `GeometricResults::declare`.
        SupplementaryResults::declare_numeric(
            &mut recorder.enter_part(|results| Some(&mut results.common.supplementary)),
        );
        recorder.include_part(|results| results.common.row_counts.as_mut());
    }
}

fn declare_side(recorder: &mut Recorder<SideResults>, specs: &SideSpecs) {
    let total = ResultColumn::new("total", Sign::Invariant, |side: &SideResults| {
        Some(side.totals.clone())
    });
    let columns = [total]
        .into_iter()
        .chain(PointTable::list_columns(|side: &SideResults| &side.points));
    recorder.add_column_table(
        specs.points,
        |side| Some(side.points.labels.clone()),
        columns,
    );
    CloudTables::declare(
        &mut recorder.enter_part(|side| side.cloud.as_mut()),
        &specs.cloud,
    );
    ProjectedTables::declare(
        &mut recorder.enter_part(|side| side.supplementary.as_mut()),
        specs.supplementary_coordinates_key,
        specs.supplementary_cos2_key,
    );
}

impl Declare for CellTables {
    fn declare(recorder: &mut Recorder<Self>) {
        recorder.add_table(COUNTS, |cells| Some(&mut cells.counts));
        recorder.add_table(EXPECTED, |cells| Some(&mut cells.expected));
        recorder.add_table(ROW_PROFILES, |cells| Some(&mut cells.row_profiles));
        recorder.add_table(COLUMN_PROFILES, |cells| Some(&mut cells.column_profiles));
        recorder.add_table(STANDARDIZED_RESIDUALS, |cells| {
            Some(&mut cells.standardized_residuals)
        });
        recorder.add_table(ADJUSTED_RESIDUALS, |cells| {
            cells.adjusted_residuals.as_mut()
        });
    }
}

/// The stored principal coordinates of the rows and of the columns. `None` without axes.
pub fn find_coordinate_tables(findings: &Findings) -> Option<[&Table; 2]> {
    Some([
        findings.find_table(ROWS.cloud.coordinates)?,
        findings.find_table(COLUMNS.cloud.coordinates)?,
    ])
}

/// The rows and then the columns. A label that both have gets the suffix ` (row)` or ` (column)`.
pub fn read_structure(findings: &Findings) -> Structure {
    let Some(sides) = find_coordinate_tables(findings) else {
        return Structure::from_axis_tables(findings, &[]);
    };
    let mut structure = Structure::from_axis_tables(
        findings,
        &[ROWS.cloud.coordinates, COLUMNS.cloud.coordinates],
    );
    let side_labels = sides.map(|side| foldhash::HashSet::from_iter(&side.rows));
    for (index, label) in structure.table.rows.iter_mut().enumerate() {
        if side_labels.iter().all(|labels| labels.contains(label)) {
            *label += if index < sides[0].rows.len() {
                " (row)"
            } else {
                " (column)"
            };
        }
    }
    structure.masses = [ROWS, COLUMNS]
        .map(|specs| PointTable::read_masses(findings.find_table(specs.points)))
        .concat();
    structure
}
