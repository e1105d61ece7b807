//! Matrices of the same kind as the observed one, from answers that are shuffled within each
//! column.

use super::{Answers, Association, ranks};
use crate::data::{NumericColumn, Rows};
use crate::numeric::random::SeededRng;
use crate::numeric::{Matrix, compute_square_roots, dot};
use crate::stats::Sample;
use crate::stats::association::options::{Correlation, Missing};

/// The answers with a row for each respondent. Missing cells and weights stay in their rows, so
/// each pair keeps its n.
///
/// Values, columns and rows are sorted first, so that the order of the data cannot change the
/// draws.
pub struct Shuffler {
    columns: Vec<ShuffledColumn>,
    row_count: usize,
    /// The sample and the options of a replicate, without its items.
    template: Answers,
    /// The square roots of the sampling weights.
    root_weights: Option<Vec<f64>>,
}

struct ShuffledColumn {
    /// The index in `Answers::items`.
    item: usize,
    /// The answers that were given.
    values: Vec<f64>,
    /// The rows without an answer, ascending.
    missing_rows: Vec<usize>,
    /// The standard deviation under `covariance`, and otherwise 1.
    scale: f64,
}

impl Shuffler {
    pub fn new(answers: &Answers, association: &Association) -> Self {
        let sample = &answers.sample;
        let all_rows = sample.as_block();
        let get_value = |item: usize, index: usize| answers.items[item].get(sample.rows.get(index));
        let get_weight = |index: usize| all_rows.get_weight(index) / all_rows.get_row_size(index).n;
        let mut respondents: Vec<usize> = (0..all_rows.len())
            .flat_map(|index| std::iter::repeat_n(index, all_rows.get_row_size(index).n as usize))
            .collect();

        let mut columns = Vec::with_capacity(answers.items.len());
        for (item, &deviation) in association.deviations.iter().enumerate() {
            let mut values: Vec<f64> = respondents
                .iter()
                .map(|&index| get_value(item, index))
                .collect();
            values.retain(|value| !value.is_nan());
            values.sort_unstable_by(f64::total_cmp);
            let scale = if answers.correlation == Correlation::Covariance {
                deviation
            } else {
                1.0
            };
            columns.push(ShuffledColumn {
                item,
                values,
                missing_rows: Vec::new(),
                scale,
            });
        }
        columns.sort_by(|a, b| {
            a.values
                .iter()
                .map(|value| value.to_bits())
                .cmp(b.values.iter().map(|value| value.to_bits()))
        });

        let incomplete_items: Vec<usize> = columns
            .iter()
            .filter(|column| column.values.len() < respondents.len())
            .map(|column| column.item)
            .collect();
        let get_pattern = |index: usize| {
            incomplete_items
                .iter()
                .map(move |&item| get_value(item, index).is_nan())
        };
        respondents.sort_by(|&a, &b| {
            get_pattern(a)
                .cmp(get_pattern(b))
                .then(get_weight(a).total_cmp(&get_weight(b)))
        });
        for column in columns
            .iter_mut()
            .filter(|column| column.values.len() < respondents.len())
        {
            column.missing_rows = (0..respondents.len())
                .filter(|&row| get_value(column.item, respondents[row]).is_nan())
                .collect();
        }

        let weights: Option<Vec<f64>> = sample
            .has_sampling_weights()
            .then(|| respondents.iter().map(|&index| get_weight(index)).collect());
        let mut template = Answers {
            items: Vec::new(),
            sample: Sample::weighted(Rows::All(respondents.len()), None, weights.clone()),
            is_ordinal: columns
                .iter()
                .map(|column| answers.is_ordinal[column.item])
                .collect(),
            missing: if incomplete_items.is_empty() {
                Missing::Listwise
            } else {
                answers.missing
            },
            ..*answers
        };
        // A shuffle moves each rank with its value, so ranking once is enough.
        if template.correlation == Correlation::Spearman {
            for column in &mut columns {
                ranks::replace_sorted_with_ranks(&mut column.values);
            }
            template.correlation = Correlation::Pearson;
        }
        let mut shuffler = Self {
            columns,
            row_count: respondents.len(),
            template,
            root_weights: weights.as_deref().map(compute_square_roots),
        };
        if shuffler.is_cross_product() && shuffler.root_weights.is_none() {
            let ones = vec![1.0; shuffler.row_count];
            for column in &mut shuffler.columns {
                standardize_column(&mut column.values, &ones, column.scale);
            }
        }
        shuffler
    }

    /// Whether the matrix is the plain product of standardised columns.
    fn is_cross_product(&self) -> bool {
        self.template.correlation.is_linear() && self.template.missing == Missing::Listwise
    }

    /// `None` when the shuffled answers leave a pair without a correlation. `scratch` is reused
    /// between calls.
    pub fn draw_matrix(&self, rng: &mut SeededRng, scratch: &mut Matrix) -> Option<Matrix> {
        if !self.is_cross_product() {
            let items = self
                .columns
                .iter()
                .map(|column| column.draw_values(rng).into())
                .collect::<Vec<NumericColumn>>();
            let association = Answers {
                items,
                ..self.template.clone()
            }
            .compute_association()
            .ok()?;
            return Some(association.build_matrix(self.template.correlation));
        }
        scratch.reshape(self.row_count, self.columns.len());
        for (j, column) in self.columns.iter().enumerate() {
            let values = scratch.column_mut(j);
            values.copy_from_slice(&column.values);
            rng.shuffle(values);
            if let Some(root_weights) = &self.root_weights {
                standardize_column(values, root_weights, column.scale);
            }
        }
        // Both products have the same nonzero eigenvalues.
        let products = if scratch.rows() < scratch.columns() {
            scratch.row_products()
        } else {
            scratch.column_products()
        };
        products.is_finite().then_some(products)
    }
}

impl ShuffledColumn {
    /// The values in random order, with NaN in `missing_rows`.
    fn draw_values(&self, rng: &mut SeededRng) -> Vec<f64> {
        let mut values = Vec::with_capacity(self.values.len() + self.missing_rows.len());
        values.extend(&self.values);
        rng.shuffle(&mut values);
        values.resize(self.values.len() + self.missing_rows.len(), f64::NAN);
        // The answers in missing rows move to the appended rows that are not missing.
        let displaced_count = self
            .missing_rows
            .partition_point(|row| *row < self.values.len());
        let (displaced, appended_missing) = self.missing_rows.split_at(displaced_count);
        let vacant = (self.values.len()..values.len())
            .filter(|row| appended_missing.binary_search(row).is_err());
        for (&from, to) in displaced.iter().zip(vacant) {
            values.swap(from, to);
        }
        values
    }
}

/// Centres `values` on their weighted mean, multiplies them by `root_weights`, and scales their
/// norm to `norm`.
fn standardize_column(values: &mut [f64], root_weights: &[f64], norm: f64) {
    // Subtracting one value first avoids cancellation in a column with a large mean.
    let origin = values[0];
    for (value, root) in values.iter_mut().zip(root_weights) {
        *value = (*value - origin) * root;
    }
    let mean = dot(values, root_weights) / dot(root_weights, root_weights);
    for (value, root) in values.iter_mut().zip(root_weights) {
        *value -= mean * root;
    }
    let factor = norm / dot(values, values).sqrt();
    for value in values {
        *value *= factor;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn missing_cells_stay_in_their_rows() {
        let column = ShuffledColumn {
            item: 0,
            values: vec![1.0, 2.0, 3.0, 4.0],
            missing_rows: vec![0, 2, 5],
            scale: 1.0,
        };
        let mut values = column.draw_values(&mut SeededRng::new(1, "test", 0));
        assert!((0..7).filter(|&row| values[row].is_nan()).eq([0, 2, 5]));
        values.retain(|value| !value.is_nan());
        values.sort_by(f64::total_cmp);
        assert_eq!(values, column.values);
    }
}
