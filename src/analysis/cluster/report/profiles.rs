//! The levels and variables that characterise each cluster.

use super::ClusterChapter;
use crate::analysis::cluster::results::{
    LevelProfiles, MAX_CHARACTERISTICS, MIN_V_TEST, VariableProfiles,
};
use crate::analysis::common::geometric::chapter::format_labels;
use crate::document::{NumberFormat, ReportTable, Section};
use crate::i18n::tr;
use crate::results::{Table, select_labels};

/// The sentence above a cluster's tables names at most this many labels in each clause.
const MAX_LABELS: usize = 4;

impl ClusterChapter<'_> {
    pub fn write_profiles(&self) -> Section {
        let mut section = Section::new(tr!("What marks each cluster"));
        if self.results.source.is_noise {
            section.push_paragraph(tr!("The clusters rest on noise, so they are not \
                                        described. `results.json` has their numbers."));
            return section;
        }
        section.push_paragraph(tr!(
            "A v-test compares a cluster with everyone, in standard errors; those beyond \
             ±{MARKED} are listed, up to the {MOST_MARKS} largest. For the variables that made \
             the axes it ranks the differences but is no test, because the clusters were built to \
             differ on them. For the others, one in twenty passes that bound by chance.",
            MARKED = MIN_V_TEST,
            MOST_MARKS = MAX_CHARACTERISTICS
        ));
        for (cluster, title) in self.titles.iter().enumerate() {
            section.push_paragraph(self.describe_cluster(cluster, MAX_LABELS));
            let tables = [
                self.results
                    .levels
                    .as_ref()
                    .and_then(|levels| build_level_table(levels, cluster, title)),
                self.results
                    .variables
                    .as_ref()
                    .and_then(|variables| build_variable_table(variables, cluster, title)),
            ];
            for table in tables.into_iter().flatten() {
                section.push_table(table);
            }
        }
        section
    }

    /// "Cluster 1 has a larger share of `a=1`; above-average values of `b`.", with at most
    /// `max_labels` in each clause.
    pub fn describe_cluster(&self, cluster: usize, max_labels: usize) -> String {
        let clauses = self.list_clauses(cluster, max_labels);
        let description = if self.results.is_withheld(cluster) {
            tr!("no description, so that no one is singled out").to_owned()
        } else if clauses.is_empty() {
            tr!("no clear excess of a level and no clearly different mean, among those shown")
                .to_owned()
        } else {
            clauses.join("; ")
        };
        tr!("{title} has {}.", description, title = self.titles[cluster])
    }

    fn list_clauses(&self, cluster: usize, max_labels: usize) -> Vec<String> {
        let format_rows = |table: &Table, rows: &[usize]| {
            let labels = rows.iter().take(max_labels).map(|row| &table.rows[*row]);
            (!rows.is_empty()).then(|| format_labels(labels, &self.context.dataset.labels))
        };
        let mut clauses = Vec::new();
        if let Some(profiles) = &self.results.levels
            && let Some(levels) = format_rows(
                &profiles.v_tests,
                &profiles.find_characteristic_rows(cluster),
            )
        {
            clauses.push(tr!("a larger share of {levels}", levels));
        }
        if let Some(profiles) = &self.results.variables {
            let rows = profiles.find_characteristic_rows(cluster);
            let (above, mut below): (Vec<usize>, Vec<usize>) = rows
                .iter()
                .partition(|row| profiles.v_tests.values[(**row, cluster)] > 0.0);
            // The strongest comes first on both sides.
            below.reverse();
            if let Some(variables) = format_rows(&profiles.v_tests, &above) {
                clauses.push(tr!("above-average values of {variables}", variables));
            }
            if let Some(variables) = format_rows(&profiles.v_tests, &below) {
                clauses.push(tr!("below-average values of {variables}", variables));
            }
        }
        clauses
    }
}

fn build_level_table(levels: &LevelProfiles, cluster: usize, title: &str) -> Option<ReportTable> {
    let rows = levels.find_characteristic_rows(cluster);
    let labels = select_labels(&levels.v_tests.rows, &rows);
    let columns = [
        (
            tr!("% of the cluster"),
            levels.percentages_of_cluster.values.column(cluster),
            1,
        ),
        (
            tr!("% of everyone"),
            levels.overall_percentages.as_slice(),
            1,
        ),
        (
            tr!("% of the level that is here"),
            levels.percentages_of_level.values.column(cluster),
            1,
        ),
        (tr!("v-test"), levels.v_tests.values.column(cluster), 1),
    ];
    let table = ReportTable::new(
        tr!("{title}: the levels that mark it.", title),
        tr!("Level"),
        &labels,
    );
    (!rows.is_empty()).then(|| add_columns(table, &columns, &rows))
}

fn build_variable_table(
    variables: &VariableProfiles,
    cluster: usize,
    title: &str,
) -> Option<ReportTable> {
    let rows = variables.find_characteristic_rows(cluster);
    let labels = select_labels(&variables.v_tests.rows, &rows);
    let columns = [
        (
            tr!("Mean in the cluster"),
            variables.means.values.column(cluster),
            2,
        ),
        (
            tr!("Mean of everyone"),
            variables.overall_means.as_slice(),
            2,
        ),
        (
            tr!("SD of everyone"),
            variables.overall_deviations.as_slice(),
            2,
        ),
        (tr!("v-test"), variables.v_tests.values.column(cluster), 1),
    ];
    let table = ReportTable::new(
        tr!("{title}: the variables that mark it.", title),
        tr!("Variable"),
        &labels,
    );
    (!rows.is_empty()).then(|| add_columns(table, &columns, &rows))
}

/// Adds the `rows` of each of `columns`, which is a heading, its values and their number of
/// decimals.
fn add_columns(
    mut table: ReportTable,
    columns: &[(&str, &[f64], usize)],
    rows: &[usize],
) -> ReportTable {
    for (heading, values, decimals) in columns {
        let selected = Vec::from_iter(rows.iter().map(|row| values[*row]));
        table = table.with_numbers(*heading, &selected, NumberFormat::Fixed(*decimals));
    }
    table
}
