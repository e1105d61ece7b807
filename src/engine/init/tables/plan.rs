//! Builds the plan of a correspondence analysis for a table.

use serde_json::json;

use super::Table;
use super::contents::Contents;
use crate::config::snippet::collapse_ranges;
use crate::engine::init::kind::AnalysisKind;
use crate::engine::init::model;
use crate::engine::init::names::ColumnName;
use crate::engine::init::template::{Entry, PlanTemplate, Section};
use crate::i18n::{format_count, quote_names};

impl<'a> Table<'a> {
    /// Returns the column that is labelled as a total and has the largest base, though its cells
    /// may not be sums.
    fn find_total_column(&self) -> Option<&'a str> {
        let row = self.list_base_rows().next()?;
        let get_base = |column: &str| self.dataset.get_column(column).get(row).as_number();
        self.columns.iter().copied().find(|column| {
            ColumnName::new(column, None).has_word("total|all|overall|todos|gesamt|ensemble")
                && self.columns.len() > 2
                && self
                    .columns
                    .iter()
                    .all(|other| get_base(other) <= get_base(column))
        })
    }

    /// A CA, and with `has_clusters` the clusters of its rows. `None` if too many cells are blank.
    pub fn build_template(&self, contents: Contents, has_clusters: bool) -> Option<PlanTemplate> {
        let row_count = self.labels.len();
        let column_count = self.columns.len();
        let (noun, caveat) = match contents {
            Contents::Percentages => (
                "percentages",
                " Percentages are not counts, so ignore the chi-square test; use the counts if \
                 you have them.",
            ),
            Contents::NonNegative => (
                "numbers",
                " It treats every cell as a count, so all must be in one unit.",
            ),
            _ => ("counts", ""),
        };
        let mut template = PlanTemplate {
            data: vec![
                Entry::new("layout", "table")
                    .with_remark(format!("{noun}, with the row labels in the first column")),
            ],
            summary: vec![format!(
                "`ca` of a table of {} and {}",
                format_count(row_count, "row"),
                format_count(column_count, "column")
            )],
            ..PlanTemplate::default()
        };
        let mut entries = vec![Entry::new("name", "map"), Entry::new("kind", "ca")];
        let mut active = self.columns.clone();
        let incomplete_columns: Vec<&str> = self
            .columns
            .iter()
            .copied()
            .filter(|column| self.dataset.get_column(column).has_missing())
            .collect();
        let mut supplementary = None;
        if self.has_blank_zeros() {
            let fill = [
                Entry::new("step", "fill"),
                Entry::new("columns", collapse_ranges(&self.columns, self.header)),
                Entry::new("value", 0),
            ];
            template.steps.push(Section::new(
                "Check this: the table has no 0, so a blank cell seems to mean one.",
                fill,
            ));
            template
                .summary
                .push("to count a blank cell as 0".to_owned());
        } else if !incomplete_columns.is_empty() {
            let is_incomplete = |row: &usize| {
                incomplete_columns
                    .iter()
                    .any(|column| self.dataset.get_column(column).get(*row).is_missing())
            };
            let incomplete_rows: Vec<&String> = (0..row_count)
                .filter(is_incomplete)
                .map(|row| &self.labels[row])
                .collect();
            if row_count < incomplete_rows.len() + 2 || column_count < incomplete_columns.len() + 2
            {
                return None;
            }
            let lines = json!({ "rows": incomplete_rows, "columns": incomplete_columns });
            supplementary = Some(
                Entry::new("supplementary", lines)
                    .with_remark("these have blank cells, so they cannot shape the axes"),
            );
            active.retain(|column| !incomplete_columns.contains(column));
        }
        if let Some(total) = self.find_total_column().filter(|_| supplementary.is_none()) {
            let remark = "its base shows that it is the total of the other columns";
            supplementary = Some(
                Entry::new("supplementary", json!({ "columns": [total] })).with_remark(remark),
            );
            active.retain(|column| *column != total);
        }
        if column_count < self.header.len() {
            entries.push(Entry::new(
                "active",
                json!({ "columns": collapse_ranges(&active, self.header) }),
            ));
            let others = self
                .header
                .iter()
                .filter(|column| !self.columns.contains(&column.as_str()));
            template.exclusion_notes.push(format!(
                "Columns left out, as they do not hold counts: {}.",
                quote_names(others)
            ));
        }
        entries.extend(supplementary);
        entries.push(Entry::new("dimensions", 2));
        template.analyses.push(Section::new(
            format!("Correspondence analysis: a map of the table's rows and columns.{caveat}"),
            entries,
        ));
        if has_clusters {
            let kind = AnalysisKind::Cluster;
            let entries = [
                Entry::new("name", kind.get_default_name()),
                Entry::new("kind", kind.as_str()),
                Entry::new("from", "map"),
                model::choose_cluster_count(),
            ];
            template
                .analyses
                .push(Section::new(model::CLUSTERS, entries));
            template.summary.push("`cluster` from `map`".to_owned());
        }
        Some(template)
    }
}
