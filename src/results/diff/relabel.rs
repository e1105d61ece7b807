//! Rewrites old tables with the labels and signs of the new axes, so that they can be compared cell
//! by cell.

use indexmap::IndexMap;

use super::SchemaLookup;
use super::matching::{AxisMatching, SignedLabel};
use crate::numeric::Matrix;
use crate::results::spec::TableDeclaration;
use crate::results::{Dimension, Findings, ResultSchema, Sign, Structure, Table, append_level};

const EFFECT_ARROW: &str = " -> ";

/// The old and the new findings of one analysis, with their axes matched.
pub struct ComparedAnalysis<'a> {
    pub old: &'a Findings,
    pub new: &'a Findings,
    /// The old and the new schema. They differ if only one side reads a saved model.
    pub schemas: [&'static ResultSchema; 2],
    old_structure: Structure,
    pub new_structure: Structure,
    pub matching: AxisMatching,
}

impl<'a> ComparedAnalysis<'a> {
    pub fn new(old: &'a Findings, new: &'a Findings, find_schema: SchemaLookup) -> Self {
        let schemas = [old, new].map(find_schema);
        let old_structure = (schemas[0].read_structure)(old);
        let new_structure = (schemas[1].read_structure)(new);
        let matching = AxisMatching::from_structures(&old_structure, &new_structure);
        Self {
            old,
            new,
            schemas,
            old_structure,
            new_structure,
            matching,
        }
    }
}

pub struct Relabeler<'a> {
    analysis: &'a ComparedAnalysis<'a>,
    /// The matching of the axes on which a clustering lies.
    source_matching: AxisMatching,
    /// The new labels of the columns that earlier clusterings added, and of their levels.
    renamed_levels: IndexMap<String, String>,
}

impl<'a> Relabeler<'a> {
    /// `earlier` has the analyses compared so far, by their old names.
    pub fn new(analysis: &'a ComparedAnalysis, earlier: &IndexMap<&str, ComparedAnalysis>) -> Self {
        let mut renamed_levels = IndexMap::new();
        for ComparedAnalysis {
            old, new, matching, ..
        } in earlier.values()
        {
            let Some((old_column, new_column)) = old.into.as_ref().zip(new.into.as_ref()) else {
                continue;
            };
            renamed_levels.insert(old_column.clone(), new_column.clone());
            for (old_level, (new_level, _)) in
                matching.old_labels.iter().zip(matching.relabel_all_axes())
            {
                renamed_levels.insert(
                    format!("{old_column}={old_level}"),
                    format!("{new_column}={new_level}"),
                );
            }
        }
        let source_matching = match analysis
            .old
            .from
            .as_deref()
            .and_then(|from| earlier.get(from))
        {
            Some(source) => source.matching.clone(),
            None => {
                let [old, new] = [&analysis.old_structure, &analysis.new_structure];
                AxisMatching::from_columns(&old.source_table, &new.source_table, true)
            }
        };
        Self {
            analysis,
            source_matching,
            renamed_levels,
        }
    }

    /// The new label of a warning's subject: an axis, a variable or a level.
    pub fn relabel_subject(&self, label: &str) -> String {
        self.relabel_variable_or_axis(label).0
    }

    pub fn relabel_structure(&self) -> Structure {
        let structure = &self.analysis.old_structure;
        let rows = self.relabel_dimension(structure.rows, &structure.table.rows);
        let columns = self.analysis.matching.relabel_all_axes();
        let values = Matrix::from_fn(rows.len(), columns.len(), |i, j| {
            structure.table.values[(i, j)] * rows[i].1 * columns[j].1
        });
        let table = Table {
            rows: drop_signs(rows),
            columns: drop_signs(columns),
            values,
        };
        Structure {
            table,
            is_reversible: structure.is_reversible,
            ..Structure::default()
        }
    }

    /// `new` is the table with the same key in the new results.
    pub fn relabel_table(&self, declaration: &TableDeclaration, old: &Table, new: &Table) -> Table {
        let rows = self.relabel_dimension(declaration.spec.rows, &old.rows);
        let columns = match declaration.spec.columns {
            Dimension::LocalAxis if old.columns == self.analysis.matching.old_labels => {
                self.analysis.matching.relabel_all_axes()
            }
            Dimension::LocalAxis => AxisMatching::from_columns(old, new, true).relabel_all_axes(),
            dimension => self.relabel_dimension(dimension, &old.columns),
        };
        let mut values = old.values.clone();
        for (j, (column, (_, column_sign))) in old.columns.iter().zip(&columns).enumerate() {
            let cells = values.column_mut(j);
            let reflected = match declaration.get_column_sign(column) {
                Sign::Invariant | Sign::ByColumn => continue,
                Sign::AxisNumber => {
                    for cell in cells {
                        *cell = self.analysis.matching.renumber_axis(*cell);
                    }
                    continue;
                }
                Sign::FollowsAxis => None,
                Sign::IntervalLimit { opposite } if declaration.spec.sign == Sign::ByColumn => {
                    old.column(opposite)
                }
                Sign::IntervalLimit { opposite } => {
                    let table = self
                        .analysis
                        .old
                        .tables
                        .get(opposite)
                        .filter(|table| table.rows == old.rows);
                    table.and_then(|table| table.column(column))
                }
            };
            let reflected = reflected.unwrap_or(old.values.column(j));
            for (i, (_, row_sign)) in rows.iter().enumerate() {
                if row_sign * column_sign < 0.0 {
                    cells[i] = -reflected[i];
                }
            }
        }
        Table {
            rows: drop_signs(rows),
            columns: drop_signs(columns),
            values,
        }
    }

    fn relabel_dimension(&self, dimension: Dimension, labels: &[String]) -> Vec<SignedLabel> {
        let matching = &self.analysis.matching;
        let is_axis = matches!(dimension, Dimension::Axis | Dimension::SourceAxis);
        if dimension == Dimension::Axis && labels == matching.old_labels {
            return matching.relabel_all_axes();
        }
        if is_axis && labels == self.source_matching.old_labels {
            return self.source_matching.relabel_all_axes();
        }
        let relabel_stem = |label: &str| match dimension {
            Dimension::Axis | Dimension::SavedCluster | Dimension::VariableOrAxis => {
                self.relabel_variable_or_axis(label)
            }
            Dimension::SourceAxis => self
                .source_matching
                .find_new_label(label)
                .unwrap_or_else(|| (label.to_owned(), 1.0)),
            Dimension::Parameter => self.relabel_parameter(label),
            Dimension::AxisAndGroup => self
                .relabel_pair(label, &[", "])
                .unwrap_or_else(|| self.relabel_level(label)),
            _ => self.relabel_level(label),
        };
        let relabel = |label: &String| {
            let (stem, group) = self.analysis.old_structure.split_group(label);
            let (stem, sign) = relabel_stem(stem);
            match group {
                Some(group) => (append_level(&stem, &self.relabel_level(group).0), sign),
                None => (stem, sign),
            }
        };
        labels.iter().map(relabel).collect()
    }

    fn relabel_level(&self, label: &str) -> SignedLabel {
        (
            self.renamed_levels
                .get(label)
                .map_or(label, String::as_str)
                .to_owned(),
            1.0,
        )
    }

    fn relabel_variable_or_axis(&self, label: &str) -> SignedLabel {
        self.analysis
            .matching
            .find_new_label(label)
            .unwrap_or_else(|| self.relabel_level(label))
    }

    fn relabel_parameter(&self, label: &str) -> SignedLabel {
        if let Some(relabeled) = self.relabel_pair(label, &[" =~ ", " ~~ ", " ~ "]) {
            return relabeled;
        }
        if label.contains(EFFECT_ARROW) {
            return self.relabel_effect(label);
        }
        let Some(variable) = label.strip_suffix(" ~1") else {
            return self.relabel_level(label);
        };
        let (variable, sign) = self.relabel_variable_or_axis(variable);
        (format!("{variable} ~1"), sign)
    }

    /// A mediator's sign cancels, since one path enters it and one leaves it.
    fn relabel_effect(&self, label: &str) -> SignedLabel {
        let (chain, kind) = [" (indirect)", " (total)"]
            .into_iter()
            .find_map(|kind| Some((label.strip_suffix(kind)?, kind)))
            .unwrap_or((label, ""));
        let (names, signs): (Vec<String>, Vec<f64>) = chain
            .split(EFFECT_ARROW)
            .map(|name| self.relabel_variable_or_axis(name))
            .unzip();
        (
            names.join(EFFECT_ARROW) + kind,
            signs[0] * signs[signs.len() - 1],
        )
    }

    /// Relabels both sides of the first of `separators` that `label` contains.
    fn relabel_pair(&self, label: &str, separators: &[&str]) -> Option<SignedLabel> {
        let (separator, (left, right)) = separators
            .iter()
            .find_map(|separator| Some((separator, label.split_once(separator)?)))?;
        let (left, left_sign) = self.relabel_variable_or_axis(left);
        let (right, right_sign) = self.relabel_variable_or_axis(right);
        Some((format!("{left}{separator}{right}"), left_sign * right_sign))
    }
}

fn drop_signs(labels: Vec<SignedLabel>) -> Vec<String> {
    labels.into_iter().map(|(label, _)| label).collect()
}
