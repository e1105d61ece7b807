//! Selects the active table from the whole one, without its empty lines and printed totals.

use super::{SIDES, TableNotice, Tabulation};
use crate::analysis::ca::fit::ContingencyTable;
use crate::data::Categories;
use crate::diagnostic::{ErrorCode, Fault};
use crate::i18n::format_count;
use crate::numeric::Matrix;
use crate::results::{Table, select_labels};
use crate::stats::crossing::Counts;
use crate::stats::geometric::margins::find_margins;
use crate::stats::{Sample, SampleSize};

/// The whole table, and the indices of its active and its supplementary lines.
pub struct TableBuilder {
    pub counts: Counts,
    pub labels: [Vec<String>; 2],
    pub active: [Vec<usize>; 2],
    pub supplementary: [Vec<usize>; 2],
    /// Whether the table is in the file. Only such a table can have a total with another label.
    pub is_printed: bool,
    pub notices: Vec<TableNotice>,
}

pub fn is_total_label(label: &str) -> bool {
    let label = label.to_lowercase();
    matches!(label.as_str(), "sum" | "all" | "soma")
        || label
            .split(|character: char| !character.is_alphabetic())
            .any(|word| matches!(word, "total" | "totals" | "totais" | "subtotal"))
}

/// Removes from `lines`, and returns, those whose value in `totals` is 0.
fn extract_empty_lines(lines: &mut Vec<usize>, totals: &[f64]) -> Vec<usize> {
    let mut totals = totals.iter();
    lines
        .extract_if(.., |_| totals.next() == Some(&0.0))
        .collect()
}

impl TableBuilder {
    /// The cell at `line` of `side` and `crossing_line` of the other side.
    pub fn get_cell(&self, side: usize, line: usize, crossing_line: usize) -> f64 {
        if side == 0 {
            self.counts.get(line, crossing_line)
        } else {
            self.counts.get(crossing_line, line)
        }
    }

    fn select_active_counts(&self) -> Counts {
        self.counts
            .select_submatrix(&self.active[0], &self.active[1])
    }

    /// A row for each supplementary line of `side`, with its counts in the other side's active
    /// lines.
    fn tabulate_supplementary(&self, side: usize) -> Table {
        let lines = &self.supplementary[side];
        let crossing_lines = &self.active[1 - side];
        Table {
            rows: select_labels(&self.labels[side], lines),
            columns: select_labels(&self.labels[1 - side], crossing_lines),
            values: Matrix::from_fn(lines.len(), crossing_lines.len(), |i, j| {
                self.get_cell(side, lines[i], crossing_lines[j])
            }),
        }
    }

    /// Removes the empty lines and the printed totals, with a notice for each, and returns the
    /// active table.
    pub fn build_active_table(&mut self) -> Result<ContingencyTable, Fault> {
        let mut counts = self.select_active_counts();
        let totals = [counts.compute_row_totals(), counts.compute_column_totals()];
        let empty_lines =
            [0, 1].map(|side| extract_empty_lines(&mut self.active[side], &totals[side]));
        if empty_lines.iter().any(|lines| !lines.is_empty()) {
            counts = self.select_active_counts();
        }
        let has_margin = self.remove_margins(&counts);
        for (side, mut empty_lines) in empty_lines.into_iter().enumerate() {
            let totals = self.tabulate_supplementary(side).values.row_sums();
            empty_lines.extend(extract_empty_lines(&mut self.supplementary[side], &totals));
            let labels = select_labels(&self.labels[side], empty_lines);
            self.notices.push(TableNotice::EmptyLines {
                side: SIDES[side],
                labels,
            });
            if self.is_printed {
                let mut labels = select_labels(&self.labels[side], &self.active[side]);
                labels.retain(|label| is_total_label(label));
                self.notices.push(TableNotice::SuspectMargins(labels));
            }
        }
        if self.active.iter().any(|lines| lines.len() < 2) {
            let [rows, columns] =
                [0, 1].map(|side| format_count(self.active[side].len(), SIDES[side].as_str()));
            let message = format!("the active table has counts in only {rows} and {columns}");
            return Err(Fault::new(ErrorCode::TooFewLevels, message).with_help(
                "it needs at least 2 of each: check `active`, `supplementary` and the filters",
            ));
        }
        Ok(ContingencyTable::new(if has_margin {
            self.select_active_counts()
        } else {
            counts
        }))
    }

    /// Removes the active row and column that are the sums of the others in `counts`. Returns
    /// whether there was one.
    fn remove_margins(&mut self, counts: &Counts) -> bool {
        let get_tolerance = |side: usize, index: usize| {
            if is_total_label(&self.labels[side][self.active[side][index]]) {
                // Printed percentages are rounded.
                0.01
            } else if self.is_printed {
                1e-12
            } else {
                f64::NEG_INFINITY
            }
        };
        let margins = find_margins(
            counts,
            [&|row| get_tolerance(0, row), &|column| {
                get_tolerance(1, column)
            }],
        );
        for (side, margin) in margins.into_iter().enumerate() {
            if let Some(index) = margin {
                let label = self.labels[side][self.active[side].remove(index)].clone();
                self.notices.push(TableNotice::Margin {
                    side: SIDES[side],
                    label,
                });
            }
        }
        margins != [None; 2]
    }

    /// A tabulation of frequencies with every line disclosed. `table` is the result of
    /// `build_active_table`.
    pub fn build_tabulation(
        self,
        table: ContingencyTable,
        size: SampleSize,
        row_variable: Categories,
        sample: Sample,
    ) -> Tabulation {
        Tabulation {
            table,
            labels: [0, 1].map(|side| select_labels(&self.labels[side], &self.active[side])),
            supplementary: [0, 1].map(|side| self.tabulate_supplementary(side)),
            disclosed: self
                .active
                .each_ref()
                .map(|lines| (0..lines.len()).collect()),
            size,
            has_frequencies: true,
            row_variable,
            scored_levels: [self.active[0].as_slice(), &self.supplementary[0]].concat(),
            sample,
            row_counts: None,
            variables: Vec::new(),
            small_levels: Vec::new(),
            notices: self.notices,
        }
    }
}
