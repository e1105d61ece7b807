//! Generates a starter plan from the contents of data files.

mod analyses;
mod answers;
mod columns;
mod counts;
mod design;
mod instruments;
mod kind;
mod matrices;
mod metadata;
mod model;
mod names;
mod paths;
mod reader;
mod rows;
mod scales;
mod selection;
mod steps;
mod tables;
mod template;

use std::path::Path;

pub use kind::AnalysisKind;
use matrices::MatrixFile;
pub use paths::Inputs;
use reader::{FileData, Reader, RowData};
use serde_json::{Map, Value as Json};
use tables::{Contents, Table};
use template::PlanTemplate;
pub use template::quote_shell_word;

use crate::config::syntax::Syntax;
use crate::data::matrix::get_corner;
use crate::diagnostic::Faults;
use crate::i18n::quote_names;
use crate::plan::PlanFile;
use crate::progress::Progress;

/// Editors read the schema from this file beside the plan, so that they need no connection.
pub const SCHEMA_FILE: &str = "factorplan.schema.json";

/// A plan that is not on disk yet.
pub struct Proposal {
    pub plan: PlanFile,
    /// A one-line summary of each analysis and step.
    pub summary: Vec<String>,
    /// What only the user can decide.
    pub questions: Vec<String>,
}

/// Returns a plan for `inputs`, without writing it. `data_keys` holds the keys of `data` that the
/// user gave. Without `kind`, the columns determine the analyses.
pub fn propose_plan(
    inputs: &Inputs,
    plan_path: &Path,
    syntax: Syntax,
    kind: Option<AnalysisKind>,
    data_keys: Map<String, Json>,
    progress: &dyn Progress,
) -> Result<Proposal, Faults> {
    let mut keys = Map::from_iter([("path".to_owned(), inputs.format_path_value(plan_path))]);
    keys.extend(data_keys);
    let reader = Reader {
        plan_path,
        keys,
        progress,
    };
    let mut template = plan_file(&reader, &inputs.list_stacked_paths(plan_path), kind)?;
    template.read_keys = reader.keys.into_iter().chain(template.read_keys).collect();
    let title = plan_path.file_stem().unwrap_or_default().to_string_lossy();
    let text = template.format_plan(
        syntax,
        &title,
        &plan_path.file_name().unwrap_or_default().to_string_lossy(),
    );
    let plan = PlanFile::from_text(plan_path.to_owned(), text, syntax);
    Ok(Proposal {
        plan,
        summary: template.summary,
        questions: template.questions,
    })
}

/// Decides whether the data is a matrix, a table or respondent-level rows, and builds a plan for
/// that layout.
fn plan_file(
    reader: &Reader,
    stacked_paths: &[String],
    kind: Option<AnalysisKind>,
) -> Result<PlanTemplate, Faults> {
    let rows = reader.read_rows(stacked_paths);
    let is_single_file = stacked_paths.is_empty();

    // A triangle's rows are ragged, and a table's header may be all numbers, so neither need be
    // readable as rows.
    if is_single_file
        && rows
            .as_ref()
            .map_or(true, |rows| matrices::may_be_matrix(&rows.data))
        && let Some(matrix) = MatrixFile::read(reader)
    {
        return Ok(matrix.build_template(kind)?);
    }
    let RowData {
        data,
        keys,
        unshared_columns,
    } = match rows {
        Ok(rows) => rows,
        Err(faults) => {
            let FileData {
                dataset, header, ..
            } = reader.read_layout("table").map_err(|_| faults.clone())?;
            let labels =
                (0..dataset.len()).map(|row| dataset.get_id(row).unwrap_or_default().to_owned());
            return Table::new(&dataset, get_corner(&dataset), labels, &header)
                .and_then(|table| plan_table(&table, table.classify_contents(), kind))
                .ok_or(faults);
        }
    };
    let mut may_be_counts = false;
    if let Some((corner, columns)) = data
        .header
        .split_first()
        .filter(|(_, columns)| is_single_file && data.dataset.len() <= 100 * columns.len())
    {
        let labels =
            (0..data.dataset.len()).map(|row| data.dataset.get_column(corner).get(row).to_string());
        if let Some(table) = Table::new(&data.dataset, corner, labels, columns) {
            if kind != Some(AnalysisKind::Ca) {
                table.reject_distances()?;
            }
            let contents = table.classify_contents();
            if let Some(template) = plan_table(&table, contents, kind) {
                return Ok(PlanTemplate {
                    read_keys: keys,
                    ..template
                });
            }
            may_be_counts = contents == Contents::PossibleCounts && kind.is_none();
        }
    }
    let mut template = PlanTemplate {
        read_keys: keys,
        ..rows::plan_rows(data, kind)?
    };
    if may_be_counts {
        template
            .exclusion_notes
            .push(tables::COUNTS_HINT.to_owned());
    }
    if !unshared_columns.is_empty() {
        template.exclusion_notes.push(format!(
            "Columns left out, as only some of the files have them: {}.",
            quote_names(&unshared_columns)
        ));
        template.summary.push(format!(
            "to leave out the columns that only some files have: {}",
            quote_names(&unshared_columns)
        ));
    }
    Ok(template)
}

/// Returns `None` where the file is better analysed as rows.
fn plan_table(
    table: &Table,
    contents: Contents,
    kind: Option<AnalysisKind>,
) -> Option<PlanTemplate> {
    let is_table = match kind {
        Some(AnalysisKind::Ca) => contents != Contents::Cases,
        None | Some(AnalysisKind::Cluster) => {
            matches!(contents, Contents::Counts | Contents::Percentages)
        }
        Some(_) => false,
    };
    is_table.then(|| table.build_template(contents, kind == Some(AnalysisKind::Cluster)))?
}
