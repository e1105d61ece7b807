//! Pairs each old factor, axis or cluster with its new counterpart.

use super::cells::{pair_labels, round_as_stored};
use super::{AxisPair, Move, Tolerance};
use crate::numeric::assignment::solve_assignment;
use crate::numeric::{Matrix, round_to_ten_digits};
use crate::results::{Structure, Table};
use crate::stats::axes::compute_congruence;

/// Two axes with a lower congruence count as one removed and one added axis.
const MIN_CONGRUENCE: f64 = 0.5;

/// A label in the new results, with −1 if what it names was reflected and 1 otherwise.
pub type SignedLabel = (String, f64);

#[derive(Clone)]
pub struct AxisMatching {
    pub old_labels: Vec<String>,
    new_labels: Vec<String>,
    /// For each old axis, the index of the new one and their congruence, which is negative after a
    /// reflection.
    counterparts: Vec<Option<(usize, f64)>>,
}

impl AxisMatching {
    pub fn from_structures(old: &Structure, new: &Structure) -> Self {
        Self::from_columns(
            &build_profiles(old),
            &build_profiles(new),
            old.is_reversible,
        )
    }

    /// The pairing of two tables' columns with the largest total congruence.
    pub fn from_columns(old: &Table, new: &Table, is_reversible: bool) -> Self {
        let (old_rows, new_rows): (Vec<usize>, Vec<usize>) =
            pair_labels(&old.rows, &new.rows).into_iter().unzip();
        let zero_missing =
            |values: Matrix| values.map(|value| if value.is_finite() { value } else { 0.0 });
        let old_values = zero_missing(old.values.select_rows(&old_rows));
        let new_values = zero_missing(new.values.select_rows(&new_rows));
        let congruences = if old_values.values().is_empty() || new_values.values().is_empty() {
            Matrix::zeros(old.columns.len(), new.columns.len())
        } else {
            zero_missing(compute_congruence(&old_values, &new_values))
        };
        let is_blank =
            |values: &Matrix, axis: usize| values.column(axis).iter().all(|value| *value == 0.0);
        let gains = Matrix::from_fn(old.columns.len(), new.columns.len(), |i, j| {
            // Axes without values can be matched only by their labels.
            if old.columns[i] == new.columns[j]
                && is_blank(&old_values, i)
                && is_blank(&new_values, j)
            {
                MIN_CONGRUENCE
            } else if is_reversible {
                congruences[(i, j)].abs()
            } else {
                congruences[(i, j)].max(0.0)
            }
        });
        let counterparts = solve_assignment(&gains)
            .into_iter()
            .enumerate()
            .map(|(i, j)| {
                j.filter(|j| gains[(i, *j)] >= MIN_CONGRUENCE)
                    .map(|j| (j, congruences[(i, j)]))
            });
        Self {
            old_labels: old.columns.clone(),
            new_labels: new.columns.clone(),
            counterparts: counterparts.collect(),
        }
    }

    /// A removed axis gets a label that no new one has.
    fn relabel_axis(&self, old_index: usize) -> SignedLabel {
        match self.counterparts[old_index] {
            Some((index, congruence)) => (
                self.new_labels[index].clone(),
                if congruence < 0.0 { -1.0 } else { 1.0 },
            ),
            None => (format!("{} (old)", self.old_labels[old_index]), 1.0),
        }
    }

    /// Returns `None` unless `old_label` is that of an old axis.
    pub fn find_new_label(&self, old_label: &str) -> Option<SignedLabel> {
        Some(
            self.relabel_axis(
                self.old_labels
                    .iter()
                    .position(|label| label == old_label)?,
            ),
        )
    }

    pub fn relabel_all_axes(&self) -> Vec<SignedLabel> {
        (0..self.old_labels.len())
            .map(|index| self.relabel_axis(index))
            .collect()
    }

    /// The new number of the axis that had `old_number`, or NaN. Both count from 1.
    pub fn renumber_axis(&self, old_number: f64) -> f64 {
        // A number past the last axis stands for a further factor of a compared solution.
        let excess = old_number - self.old_labels.len() as f64;
        if excess > 0.0 {
            return self.new_labels.len() as f64 + excess;
        }
        let counterpart = (old_number as usize)
            .checked_sub(1)
            .and_then(|index| *self.counterparts.get(index)?);
        counterpart.map_or(f64::NAN, |(index, _)| (index + 1) as f64)
    }

    /// The new axes in their order, and then the removed ones.
    pub fn list_pairs(&self) -> Vec<AxisPair> {
        let mut pairs = Vec::new();
        for new_index in 0..self.new_labels.len() {
            let old_index = self
                .counterparts
                .iter()
                .position(|pair| pair.is_some_and(|(index, _)| index == new_index));
            pairs.push(self.build_pair(old_index, Some(new_index)));
        }
        for (old_index, counterpart) in self.counterparts.iter().enumerate() {
            if counterpart.is_none() {
                pairs.push(self.build_pair(Some(old_index), None));
            }
        }
        pairs
    }

    fn build_pair(&self, old_index: Option<usize>, new_index: Option<usize>) -> AxisPair {
        let congruence = old_index
            .and_then(|index| self.counterparts[index])
            .map(|(_, congruence)| congruence);
        AxisPair {
            old: old_index.map(|index| self.old_labels[index].clone()),
            new: new_index.map(|index| self.new_labels[index].clone()),
            congruence: congruence
                .filter(|value| *value != 0.0)
                .map(|value| round_to_ten_digits(value.abs())),
            flipped: congruence.is_some_and(|value| value < 0.0),
        }
    }
}

/// The table that axes are matched on. Without the masses, a few rare levels far from the origin
/// would decide the matching.
fn build_profiles(structure: &Structure) -> Table {
    let mut table = structure
        .profiles
        .as_ref()
        .unwrap_or(&structure.table)
        .clone();
    if structure.masses.len() == table.rows.len() {
        table.values = table.values.scale_rows(&Vec::from_iter(
            structure.masses.iter().map(|mass| mass.sqrt()),
        ));
    }
    table
}

/// The rows whose primary axis changed, the largest change first. `old` already has the new labels
/// and signs. A near tie that is broken the other way does not count.
pub fn find_moves(old: &Structure, new: &Structure, tolerance: Tolerance) -> Vec<Move> {
    let get_value = |structure: &Structure, row: usize, axis: &str| {
        round_as_stored(structure.table.column(axis)?[row])
    };
    let has_changed = |[old, new]: [Option<f64>; 2]| tolerance.is_exceeded(old, new);
    let mut moves = Vec::new();
    for (old_row, new_row) in pair_labels(&old.table.rows, &new.table.rows) {
        let from = &old.table.columns[old.find_primary_axis(old_row)];
        let to = &new.table.columns[new.find_primary_axis(new_row)];
        let [on_from, on_to] =
            [from, to].map(|axis| [get_value(old, old_row, axis), get_value(new, new_row, axis)]);
        if from != to && (has_changed(on_from) || has_changed(on_to)) {
            let item = new.table.rows[new_row].clone();
            moves.push(Move {
                item,
                from: from.clone(),
                to: to.clone(),
                on_from,
                on_to,
            });
        }
    }
    let measure_change =
        |[old, new]: [Option<f64>; 2]| (new.unwrap_or(0.0) - old.unwrap_or(0.0)).abs();
    let measure_move = |moved: &Move| measure_change(moved.on_from) + measure_change(moved.on_to);
    moves.sort_by(|a, b| measure_move(b).total_cmp(&measure_move(a)));
    moves
}
