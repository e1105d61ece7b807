//! Builds and validates the active table, from two variables or from a table in the file.
//!
//! A line is a row or a column. A pair of values is for the rows and then the columns, and `side`
//! indexes such a pair.

mod builder;
mod crossed;
mod memory;
mod printed;

use super::fit::ContingencyTable;
use super::options::{ActiveKeys, Ca};
use crate::analysis::common::categorical::levels::WithheldLevels;
use crate::analysis::common::categorical::small_levels::SmallLevels;
use crate::analysis::common::geometric::chapter::aids::PointKind;
use crate::analysis::common::geometric::markers::Markers;
use crate::analysis::common::geometric::memory::check_result_cells;
use crate::analysis::common::geometric::plot_data::Variable;
use crate::analysis::common::geometric::results::RowCounts;
use crate::analysis::common::selection::Selection;
use crate::analysis::context::Context;
use crate::data::{Categories, Dataset};
use crate::diagnostic::{ErrorCode, Fault, Faults};
use crate::i18n::format_integer;
use crate::results::Table;
use crate::stats::{Sample, SampleSize};

/// Computing more axes than this takes minutes.
const MAX_COMPUTED_AXES: usize = 3000;

pub const SIDES: [PointKind; 2] = [PointKind::Row, PointKind::Column];

pub struct CaInput<'a> {
    pub keys: &'a Ca,
    pub selection: Selection,
    pub tabulation: Tabulation,
    /// Its labels are the rows and the columns and then, for two variables, the same as
    /// `variable=level`.
    pub markers: Markers<'a>,
}

/// The active table, its supplementary lines, and how the rows of the data relate to it.
pub struct Tabulation {
    pub table: ContingencyTable,
    pub labels: [Vec<String>; 2],
    /// A row for each supplementary line, with its counts in the other side's active lines.
    pub supplementary: [Table; 2],
    /// The indices of the active lines whose cells may be disclosed.
    pub disclosed: [Vec<usize>; 2],
    pub size: SampleSize,
    /// Whether the cells are frequencies, so that independence can be tested.
    pub has_frequencies: bool,
    /// Gives each row of the data its row of the whole table.
    pub row_variable: Categories,
    /// The indices, among the levels of `row_variable`, of the active and then the supplementary
    /// rows.
    pub scored_levels: Vec<usize>,
    /// The rows of the data that are in the active table.
    pub sample: Sample,
    /// `None` for a table in the file.
    pub row_counts: Option<RowCounts>,
    /// Empty for a table in the file.
    pub variables: Vec<Variable>,
    pub small_levels: Vec<SmallLevels>,
    pub notices: Vec<TableNotice>,
}

/// Something that was left out of the table, or is suspect in it.
pub enum TableNotice {
    /// Values of `supplementary.levels` that no row has.
    UnmatchedLevels(Vec<String>),
    /// A line of sample sizes, which was removed.
    Base {
        label: String,
    },
    /// A line that is the sum of the others, which was removed.
    Margin {
        side: PointKind,
        label: String,
    },
    EmptyLines {
        side: PointKind,
        labels: Vec<String>,
    },
    /// Active lines that are labelled as totals, but are not the sum of the others.
    SuspectMargins(Vec<String>),
    /// Every line of `side` sums to about 100.
    PossiblePercentages {
        side: PointKind,
    },
    WithheldLevels(WithheldLevels),
}

impl<'a> CaInput<'a> {
    pub fn read(keys: &'a Ca, dataset: &Dataset, context: &Context) -> Result<Self, Faults> {
        let selection = Selection::new(
            dataset,
            &keys.common.filters,
            &keys.supplementary.common.filters,
        )?;
        let tabulation = match &*keys.active {
            ActiveKeys::Subtable(subtable) => {
                printed::read_table(keys, subtable, dataset, context.plan.data)?
            }
            ActiveKeys::Variables(variables) => {
                crossed::cross_variables(keys, variables, dataset, &selection)?
            }
        };
        check_axis_count(keys, tabulation.table.max_axis_count())?;
        memory::check_decomposition(
            &tabulation.table,
            keys.to_options(),
            keys.output.save_large_tables,
        )?;
        // A marker may be qualified by its variable, as it must be where both have a level of that
        // name.
        let mut labels = tabulation.labels.concat();
        for (variable, levels) in tabulation.variables.iter().zip(&tabulation.labels) {
            labels.extend(
                levels
                    .iter()
                    .map(|level| format!("{}={level}", variable.name)),
            );
        }
        Ok(Self {
            keys,
            selection,
            tabulation,
            markers: Markers::new(&keys.output.names, labels)?,
        })
    }

    pub fn check_result_memory(&self, axis_count: usize, dataset: &Dataset) -> Result<(), Fault> {
        check_result_cells(self.markers.labels.len(), axis_count, dataset.len(), 32)
    }
}

/// Rejects a plan that needs a full decomposition of over `MAX_COMPUTED_AXES` axes.
fn check_axis_count(keys: &Ca, max_axis_count: usize) -> Result<(), Fault> {
    let needs_all_axes = keys
        .fixed_axis_count()
        .is_none_or(|count| 10 * count >= max_axis_count);
    if !needs_all_axes || max_axis_count <= MAX_COMPUTED_AXES {
        return Ok(());
    }
    let message = format!(
        "this needs all {} axes of the table, and the limit is {}",
        format_integer(max_axis_count),
        format_integer(MAX_COMPUTED_AXES)
    );
    let help = format!("set `dimensions` to a number under {}", max_axis_count / 10);
    Err(Fault::new(ErrorCode::Limit, message)
        .with_span(keys.dimensions.span)
        .with_help(help))
}
