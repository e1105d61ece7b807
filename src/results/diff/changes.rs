//! The JSON that `diff --format json` prints. These types serve nothing else, and their field names
//! are its keys.

use indexmap::IndexSet;
use serde::Serialize;

/// What changed from one run's results to another's.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    /// The newer results' plan.
    pub plan: String,
    /// Whether any finding differs. Other inputs that give the same findings do not count.
    pub differs: bool,
    /// The tolerance within which numbers counted as the same.
    pub tolerance: f64,
    /// The inputs of the two runs.
    pub inputs: Inputs,
    /// The rows that were read and that were left after `prepare`, where they differ.
    pub rows: Vec<StatisticChange>,
    /// The warnings about the data.
    pub warnings: Turnover<WarningChange>,
    /// Every analysis of either run.
    pub analyses: Vec<AnalysisChange>,
}

/// Whether the plan, the data or the program differed.
#[derive(Clone, Debug, Serialize)]
pub struct Inputs {
    /// Whether the plan's text differs by more than its line ends.
    pub plan_differs: bool,
    /// The old and the new version of factorplan.
    pub versions: [String; 2],
    /// The data files that only one run read.
    pub files: Turnover<String>,
    /// The data files and saved models that both read, with different checksums.
    pub changed_files: Vec<String>,
}

/// What only the new results have, and what only the old ones had.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Turnover<T> {
    /// Only in the new.
    pub added: Vec<T>,
    /// Only in the old.
    pub removed: Vec<T>,
}

/// A warning, with those of its subjects that only one of the results has.
#[derive(Clone, Debug, Default, Serialize)]
pub struct WarningChange {
    /// The warning's code.
    pub code: String,
    /// Items, levels or axes.
    pub subjects: Vec<String>,
}

/// The status of an analysis in a comparison.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    /// Its findings are the same.
    #[default]
    Same,
    /// Its findings differ.
    Changed,
    /// Only the new results have it.
    Added,
    /// Only the old results have it.
    Removed,
}

/// What changed in one analysis. Old values are given with the new results' names and signs.
#[derive(Clone, Debug, Default, Serialize)]
pub struct AnalysisChange {
    /// Its name in the new results, if they have it.
    pub name: String,
    /// Its name in the old results, if it was renamed.
    pub old_name: Option<String>,
    /// `efa`, `pca` and so on.
    pub kind: String,
    /// Whether it differs at all.
    pub fate: Fate,
    /// The factors, axes or clusters, each with its counterpart.
    pub axes: Vec<AxisPair>,
    /// The items or levels that belong mainly to another axis than before, the largest change
    /// first.
    pub moves: Vec<Move>,
    /// The items or levels that only one solution has.
    pub items: Turnover<String>,
    /// The loadings, coordinates or test values that changed, the largest change first.
    pub loadings: Vec<CellChange>,
    /// The statistics that changed.
    pub statistics: Vec<StatisticChange>,
    /// The added and the removed warnings.
    pub warnings: Turnover<WarningChange>,
    /// The expectations that fail in only one of the results.
    pub failures: Turnover<String>,
    /// The expectations, each with its bound, that only one plan states. They are no change in the
    /// findings.
    pub expectations: Turnover<String>,
    /// The tables that changed.
    pub tables: Vec<TableChange>,
}

/// A factor, axis or cluster in the old results and in the new. One that has no counterpart has
/// only one label.
#[derive(Clone, Debug, Serialize)]
pub struct AxisPair {
    /// Its old label.
    pub old: Option<String>,
    /// Its new label.
    pub new: Option<String>,
    /// Tucker's coefficient over the items that both have, once the signs agree.
    pub congruence: Option<f64>,
    /// Whether its sign was reversed.
    pub flipped: bool,
}

/// An item or level that belongs mainly to another axis than before.
#[derive(Clone, Debug, Serialize)]
pub struct Move {
    /// The item or level.
    pub item: String,
    /// Its old primary axis.
    pub from: String,
    /// Its new primary axis.
    pub to: String,
    /// Its old and its new value on `from`.
    pub on_from: [Option<f64>; 2],
    /// Its old and its new value on `to`.
    pub on_to: [Option<f64>; 2],
}

/// A statistic's two values. One that is null or absent is `None`.
#[derive(Clone, Debug, Serialize)]
pub struct StatisticChange {
    /// The statistic.
    pub name: String,
    /// Its old value.
    pub old: Option<f64>,
    /// Its new value.
    pub new: Option<f64>,
}

/// A cell's two values. One that is null is `None`.
#[derive(Clone, Debug, Serialize)]
pub struct CellChange {
    /// The row's label.
    pub row: String,
    /// The column's label.
    pub column: String,
    /// Its old value.
    pub old: Option<f64>,
    /// Its new value.
    pub new: Option<f64>,
}

/// How a table differs. One that only one result has gains or loses all its rows and columns.
#[derive(Clone, Debug, Serialize)]
pub struct TableChange {
    /// The table.
    pub name: String,
    /// The rows that only one has.
    pub rows: Turnover<String>,
    /// The columns that only one has.
    pub columns: Turnover<String>,
    /// How many of the cells that both have differ.
    pub cells: usize,
    /// The one that differs most.
    pub largest: Option<CellChange>,
    /// The regressions, effects or defined parameters whose estimates changed, in the table's order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub estimates: Vec<EstimateChange>,
}

/// The two estimates of a regression, an effect or a defined parameter.
#[derive(Clone, Debug, Serialize)]
pub struct EstimateChange {
    /// The row's label.
    pub row: String,
    /// Its old and its new unstandardised value.
    pub estimate: [Option<f64>; 2],
    /// Its old and its new standardised value.
    pub standardized: [Option<f64>; 2],
}

impl CellChange {
    /// The absolute difference, which is infinite if only one side has a number.
    pub(super) fn compute_size(&self) -> f64 {
        self.old
            .zip(self.new)
            .map_or(f64::INFINITY, |(old, new)| (new - old).abs())
    }
}

impl<T> Turnover<T> {
    pub(crate) fn is_empty(&self) -> bool {
        self.added.is_empty() && self.removed.is_empty()
    }
}

impl Turnover<String> {
    pub(super) fn from_labels<'a>(
        old: impl IntoIterator<Item = &'a String>,
        new: impl IntoIterator<Item = &'a String>,
    ) -> Self {
        let old = IndexSet::<&String>::from_iter(old);
        let new = IndexSet::<&String>::from_iter(new);
        Self {
            added: new.difference(&old).copied().cloned().collect(),
            removed: old.difference(&new).copied().cloned().collect(),
        }
    }
}
