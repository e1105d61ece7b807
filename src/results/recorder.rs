//! Binds each declared statistic and table to a field of an analysis's typed results.
//!
//! An analysis has one `declare` function. Running it in different passes gives the schema,
//! suppresses small clusters, and stores the results, so nothing can be stored without a
//! declaration.

use super::spec::{ColumnSpec, NUMBER_PLACEHOLDER, StatisticSpec, TableDeclaration};
use super::{DiffPolicy, Dimension, Disclosure, Findings, ResultSchema, Sign, Table, TableSpec};
use crate::numeric::Matrix;

/// Typed results, or a part of them that several kinds share.
pub trait Declare: Sized {
    /// Declares the statistics and the tables, each in the order in which they are stored.
    fn declare(recorder: &mut Recorder<Self>);
}

enum Pass {
    Describe(ResultSchema),
    /// Blanks the clusters with these labels.
    Withhold(Vec<String>),
    /// Stores the statistics and the tables of named columns, and reserves an entry for each other
    /// table.
    Compute(Findings),
    /// Moves the other tables. It comes last, so that `Compute` can still read them.
    Move(Findings),
}

pub struct Recorder<'a, R> {
    /// `None` while the schema is described, and inside a part that the results lack.
    results: Option<&'a mut R>,
    pass: &'a mut Pass,
}

/// The statistics and the tables of `R`, without warnings or a structure.
pub fn describe_results<R: Declare>() -> ResultSchema {
    let Pass::Describe(schema) = run_pass::<R>(None, Pass::Describe(ResultSchema::default()))
    else {
        unreachable!()
    };
    schema
}

/// Blanks the clusters in `labels` in every [`Disclosure::ByCluster`] table.
pub fn withhold_clusters<R: Declare>(results: &mut R, labels: &[String]) {
    run_pass(Some(results), Pass::Withhold(labels.to_vec()));
}

/// Adds the statistics and the tables of `results` to `findings`.
pub fn store_results<R: Declare>(mut results: R, findings: Findings) -> Findings {
    let Pass::Compute(findings) = run_pass(Some(&mut results), Pass::Compute(findings)) else {
        unreachable!()
    };
    let Pass::Move(findings) = run_pass(Some(&mut results), Pass::Move(findings)) else {
        unreachable!()
    };
    findings
}

fn run_pass<R: Declare>(results: Option<&mut R>, mut pass: Pass) -> Pass {
    R::declare(&mut Recorder {
        results,
        pass: &mut pass,
    });
    pass
}

impl<R> Recorder<'_, R> {
    /// A recorder for an optional part of the results.
    pub fn enter_part<P>(&mut self, get: fn(&mut R) -> Option<&mut P>) -> Recorder<'_, P> {
        Recorder {
            results: self.results.as_deref_mut().and_then(get),
            pass: self.pass,
        }
    }

    /// Declares everything that a shared part declares.
    pub fn include_part<P: Declare>(&mut self, get: fn(&mut R) -> Option<&mut P>) {
        P::declare(&mut self.enter_part(get));
    }

    /// `None` leaves the statistic out, and NaN is stored as null.
    pub fn add_statistic<T: IntoStatistic>(
        &mut self,
        key: &'static str,
        description: &'static str,
        get: fn(&R) -> T,
    ) {
        self.add_statistic_with(DiffPolicy::Compared, key, description, get);
    }

    pub fn add_statistic_with<T: IntoStatistic>(
        &mut self,
        diff: DiffPolicy,
        key: &'static str,
        description: &'static str,
        get: fn(&R) -> T,
    ) {
        let value = self
            .results
            .as_deref()
            .and_then(|results| get(results).into_statistic());
        self.pass.visit_statistic(
            StatisticSpec {
                key,
                description,
                diff,
            },
            value,
        );
    }

    pub fn add_table(&mut self, spec: TableSpec, get: fn(&mut R) -> Option<&mut Table>) {
        self.pass.describe_table(spec, Vec::new());
        if let Some(table) = self.results.as_deref_mut().and_then(get) {
            self.pass.visit_table(spec, spec.key, table);
        }
    }

    /// As `add_table`, for a table that is assembled only to be stored.
    pub fn add_derived_table(&mut self, spec: TableSpec, build: fn(&R) -> Option<Table>) {
        debug_assert!(
            spec.disclosure != Disclosure::ByCluster,
            "`withhold_clusters` cannot reach {}",
            spec.key
        );
        self.pass.describe_table(spec, Vec::new());
        if let (Pass::Compute(findings), Some(results)) = (&mut *self.pass, self.results.as_deref())
            && let Some(table) = build(results)
        {
            findings.tables.insert(spec.key.to_owned(), table);
        }
    }

    /// Declares a family of tables, whose keys end in their numbers.
    pub fn add_numbered_tables(
        &mut self,
        spec: TableSpec,
        get: fn(&mut R) -> Vec<(usize, &mut Table)>,
    ) {
        self.pass.describe_table(spec, Vec::new());
        for (number, table) in self.results.as_deref_mut().map(get).unwrap_or_default() {
            self.pass.visit_table(
                spec,
                &spec.key.replace(NUMBER_PLACEHOLDER, &number.to_string()),
                table,
            );
        }
    }

    /// Declares a table of named columns. It is left out where `get_rows` returns `None`.
    pub fn add_column_table(
        &mut self,
        spec: TableSpec,
        get_rows: fn(&R) -> Option<Vec<String>>,
        columns: impl IntoIterator<Item = ResultColumn<R>>,
    ) {
        debug_assert!(
            spec.columns == Dimension::Named && spec.sign == Sign::ByColumn,
            "{}",
            spec.key
        );
        debug_assert!(
            spec.disclosure != Disclosure::ByCluster,
            "`withhold_clusters` cannot reach {}",
            spec.key
        );
        let mut columns = Vec::from_iter(columns);
        self.pass
            .describe_table(spec, columns.iter().map(|column| column.spec).collect());
        if let (Pass::Compute(findings), Some(results)) = (&mut *self.pass, self.results.as_deref())
            && let Some(rows) = get_rows(results)
        {
            columns.sort_by_key(|column| column.get_rank.map_or(0, |get_rank| get_rank(results)));
            let values = columns
                .iter()
                .filter_map(|column| Some((column.spec.key, (column.get)(results)?)));
            findings
                .tables
                .insert(spec.key.to_owned(), Table::from_columns(&rows, values));
        }
    }
}

impl Pass {
    fn visit_statistic(&mut self, spec: StatisticSpec, value: Option<f64>) {
        match (self, value) {
            (Self::Describe(schema), _) => schema.statistics.push(spec),
            (Self::Compute(findings), Some(value)) => {
                _ = findings.statistics.insert(spec.key.to_owned(), value)
            }
            _ => {}
        }
    }

    fn describe_table(&mut self, spec: TableSpec, columns: Vec<ColumnSpec>) {
        if let Self::Describe(schema) = self {
            schema.tables.push(TableDeclaration { spec, columns });
        }
    }

    fn visit_table(&mut self, spec: TableSpec, key: &str, table: &mut Table) {
        match self {
            Self::Withhold(labels) if spec.disclosure == Disclosure::ByCluster => {
                blank_clusters(spec, table, labels)
            }
            Self::Compute(findings) => _ = findings.tables.insert(key.to_owned(), Table::default()),
            Self::Move(findings) => {
                _ = findings
                    .tables
                    .insert(key.to_owned(), std::mem::take(table))
            }
            Self::Describe(_) | Self::Withhold(_) => {}
        }
    }
}

fn blank_clusters(spec: TableSpec, table: &mut Table, labels: &[String]) {
    let is_withheld = |dimension, label| dimension == Dimension::Axis && labels.contains(label);
    table.values = Matrix::from_fn(table.rows.len(), table.columns.len(), |i, j| {
        if is_withheld(spec.rows, &table.rows[i]) || is_withheld(spec.columns, &table.columns[j]) {
            f64::NAN
        } else {
            table.values[(i, j)]
        }
    });
}

type ColumnGetter<R> = Box<dyn Fn(&R) -> Option<Vec<f64>>>;

/// A [`ColumnSpec`] with the function that reads its values.
pub struct ResultColumn<R> {
    spec: ColumnSpec,
    get: ColumnGetter<R>,
    get_rank: Option<fn(&R) -> usize>,
}

impl<R> ResultColumn<R> {
    /// `None` leaves the column out. A column that is shorter than its table ends in missing
    /// values.
    pub fn new(
        key: &'static str,
        sign: Sign,
        get: impl Fn(&R) -> Option<Vec<f64>> + 'static,
    ) -> Self {
        Self {
            spec: ColumnSpec {
                key,
                sign,
                diff: DiffPolicy::Compared,
                expect_key: None,
                skipped_row_count: 0,
            },
            get: Box::new(get),
            get_rank: None,
        }
    }

    /// For columns whose order depends on the plan. They are stored by ascending rank, which is 0
    /// by default.
    pub fn with_rank(mut self, get_rank: fn(&R) -> usize) -> Self {
        self.get_rank = Some(get_rank);
        self
    }

    pub fn with_diff(mut self, diff: DiffPolicy) -> Self {
        self.spec.diff = diff;
        self
    }

    /// Lets `expect` bound every row of the column under `key`.
    pub fn with_expect_key(mut self, key: &'static str) -> Self {
        self.spec.expect_key = Some(key);
        self
    }

    /// Makes `expect` ignore the first row, which is the baseline of the others.
    pub fn with_baseline_row(mut self) -> Self {
        self.spec.skipped_row_count = 1;
        self
    }
}

/// A value that is stored as a statistic.
pub trait IntoStatistic {
    fn into_statistic(self) -> Option<f64>;
}

impl IntoStatistic for f64 {
    fn into_statistic(self) -> Option<f64> {
        Some(self)
    }
}

impl IntoStatistic for usize {
    fn into_statistic(self) -> Option<f64> {
        Some(self as f64)
    }
}

impl IntoStatistic for bool {
    fn into_statistic(self) -> Option<f64> {
        Some(f64::from(self))
    }
}

impl<T: IntoStatistic> IntoStatistic for Option<T> {
    fn into_statistic(self) -> Option<f64> {
        self?.into_statistic()
    }
}
