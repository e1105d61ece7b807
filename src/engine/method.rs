//! Fits one analysis to numbers in memory, as a plan of one analysis with the same validation.

use indexmap::{IndexMap, IndexSet};
use serde_json::{Map, Value, json};

use super::estimate::evaluate_expectations;
use crate::analysis::context::Context;
use crate::config::listing;
use crate::config::syntax::Syntax;
use crate::data::resolver::ColumnResolver;
use crate::data::{Dataset, Reading};
use crate::diagnostic::{ErrorCode, Fault, Faults};
use crate::i18n::quote_name;
use crate::plan::PlanFile;
use crate::progress::Silent;
use crate::results::{Findings, Table};

/// A method and its options, to be fitted to a [`Table`].
///
/// ```
/// use factorplan::{Method, Table};
///
/// let items = ["a", "b", "c"];
/// let correlations = Table::from_rows(&items, &[[1.0, 0.56, 0.48], [0.56, 1.0, 0.42], [0.48, 0.42, 1.0]])?;
/// let findings = Method::efa().with("factors", 1).fit_correlations(&correlations, 200)?;
/// assert!((findings.tables["pattern"].get("a", "F1") - 0.8).abs() < 1e-5);
/// # Ok::<(), factorplan::Faults>(())
/// ```
#[derive(Clone, Debug)]
pub struct Method {
    keys: Map<String, Value>,
    seed: u64,
}

impl Method {
    /// Exploratory factor analysis.
    pub fn efa() -> Self {
        Self::from_kind("efa")
    }

    /// Principal component analysis.
    pub fn pca() -> Self {
        Self::from_kind("pca")
    }

    /// Correspondence analysis. [`fit`](Self::fit) takes its table of counts.
    pub fn ca() -> Self {
        Self::from_kind("ca")
    }

    /// Multiple correspondence analysis, in which each distinct number of a column is a level.
    pub fn mca() -> Self {
        Self::from_kind("mca")
    }

    /// Confirmatory factor analysis, whose model is the option `factors`.
    pub fn cfa() -> Self {
        Self::from_kind("cfa")
    }

    fn from_kind(kind: &str) -> Self {
        let method = Self {
            keys: Map::new(),
            seed: 1,
        }
        .with("name", kind)
        .with("kind", kind);
        if ["ca", "cfa"].contains(&kind) {
            method
        } else {
            method.with("active", ["*"])
        }
    }

    /// Sets any key that a plan's analysis takes, such as `factors`, `rotation` or `expect`. A
    /// table of keys is a `serde_json::json!` object. An unknown key or value makes the fit fail.
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.keys.insert(key.to_owned(), value.into());
        self
    }

    /// Sets the seed of every random number generator.
    pub fn seeded(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Fits data with one row per respondent, in which NaN is a missing value; or, for `ca`, a
    /// table of counts.
    pub fn fit(&self, data: &Table) -> Result<Findings, Faults> {
        self.fit_with_layout(
            json!({ "layout": if self.keys["kind"] == "ca" { "table" } else { "rows" } }),
            data,
        )
    }

    /// Fits the correlations of `n` respondents. The rows are taken to be in the order of the
    /// columns.
    pub fn fit_correlations(&self, matrix: &Table, n: usize) -> Result<Findings, Faults> {
        self.fit_with_layout(
            json!({ "layout": "correlation", "n": n }),
            &label_square_matrix(matrix)?,
        )
    }

    /// Fits the covariances of `n` respondents. As in a plan, an `efa` or `pca` standardises them
    /// unless the option `correlation` is `"covariance"`.
    pub fn fit_covariances(&self, matrix: &Table, n: usize) -> Result<Findings, Faults> {
        self.fit_with_layout(
            json!({ "layout": "covariance", "n": n }),
            &label_square_matrix(matrix)?,
        )
    }

    fn fit_with_layout(&self, mut data: Value, table: &Table) -> Result<Findings, Faults> {
        validate_table(table)?;
        data["path"] = "memory".into();
        let [data, analysis] =
            [data, self.keys.clone().into()].map(|keys| listing::format_inline(&keys));
        let text = format!(
            "seed = {}\ndata = {data}\nanalysis = [{analysis}]",
            self.seed
        );
        let mut faults = Faults::default();
        let partial =
            PlanFile::from_text("memory.toml".into(), text, Syntax::Toml).parse(&mut faults);
        let Some(mut plan) = partial
            .filter(|_| faults.is_empty())
            .map(|partial| partial.plan)
        else {
            return Err(faults);
        };
        let mut resolver = ColumnResolver::new(&plan.data, &table.columns, Vec::new());
        resolver.end_preparation();
        plan.data.validate(&mut resolver.faults);
        plan.resolve_analysis(0, &mut resolver);
        resolver.faults.into_result(())?;

        let analysis = &plan.analysis[0];
        let dataset = Dataset::from_matrix(&table.rows, &table.columns, &table.values);
        let reading = Reading {
            rows: table.rows.len(),
            columns: table.columns.len(),
            ..Reading::default()
        };
        let outlines = plan.build_outlines();
        let context = Context {
            plan: plan.build_view(&outlines),
            syntax: Syntax::Toml,
            reading: &reading,
            changes: &[],
            models: &Default::default(),
            writes_report: false,
            earlier: &IndexMap::new(),
            progress: &Silent,
        };
        let mut findings = analysis.as_dyn().run(&dataset, &context)?.findings;
        findings.expectations = evaluate_expectations(analysis, &outlines[0], &findings, &[]);
        Ok(findings)
    }
}

fn label_square_matrix(matrix: &Table) -> Result<Table, Fault> {
    let (rows, columns) = (matrix.values.rows(), matrix.values.columns());
    if rows != columns {
        let fault = Fault::new(
            ErrorCode::InvalidMatrix,
            format!("the matrix is {rows} by {columns}, and so is not square"),
        );
        return Err(fault.with_help("use `fit` for data with a row for each person"));
    }
    Ok(Table {
        rows: matrix.columns.clone(),
        ..matrix.clone()
    })
}

fn validate_table(table: &Table) -> Result<(), Fault> {
    let mut seen = IndexSet::new();
    let problem = if (table.rows.len(), table.columns.len())
        != (table.values.rows(), table.values.columns())
    {
        "does not have one label for each row and each column".to_owned()
    } else if table.values.values().is_empty() {
        "is empty".to_owned()
    } else if let Some(column) = table.columns.iter().find(|column| !seen.insert(*column)) {
        format!("has two columns named {}", quote_name(column))
    } else if let Some(index) = table
        .values
        .values()
        .iter()
        .position(|value| value.is_infinite())
    {
        let (row, column) = (index % table.rows.len(), index / table.rows.len());
        format!(
            "has an infinite value in row {} of {}",
            row + 1,
            quote_name(&table.columns[column])
        )
    } else {
        return Ok(());
    };
    Err(Fault::new(
        ErrorCode::InvalidTable,
        format!("the table {problem}"),
    ))
}
