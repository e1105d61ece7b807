//! A sample of some columns' answers. It decides which options a plan needs, and is never reported.

use indexmap::IndexMap;

use super::columns::{ColumnKind, ColumnProfile};
use super::instruments::{Block, Instrument, MIN_ITEMS};
use super::names::group_by_stem;
use crate::data::{NumericColumn, Rows, Value};
use crate::numeric::Matrix;
use crate::stats::{Moments, Sample};

/// Enough rows to estimate the sign of a correlation, and enough columns for any questionnaire.
const MAX_ROWS: usize = 5000;
const MAX_COLUMNS: usize = 1000;
/// An item that loads below this on its series's first component looks reversed.
const REVERSED_LOADING: f64 = -0.35;

pub struct AnswerSample<'a> {
    pub profiles: Vec<&'a ColumnProfile<'a>>,
    /// Each column's numbers, with NaN for no answer, in rows that answer at least one of the
    /// columns.
    columns: Vec<Vec<f64>>,
    /// Columns that were removed, since too few rows answer them together with the others.
    pub removed: Vec<&'a ColumnProfile<'a>>,
    /// Whether the file has further rows that answer none of the columns.
    pub has_blank_rows: bool,
}

impl<'a> AnswerSample<'a> {
    pub fn from_instrument(instrument: &Instrument<'a>) -> Self {
        let items = instrument
            .blocks
            .iter()
            .flat_map(|block| block.items.iter().map(move |item| (*item, Some(block))));
        Self::new(items.collect())
    }

    /// A text category gets an arbitrary distinct number.
    pub fn from_profiles(profiles: &[&'a ColumnProfile<'a>]) -> Self {
        Self::new(profiles.iter().map(|profile| (*profile, None)).collect())
    }

    fn new(items: Vec<(&'a ColumnProfile<'a>, Option<&Block>)>) -> Self {
        let profiles: Vec<&ColumnProfile> = items.iter().map(|(profile, _)| *profile).collect();
        let all_rows = Rows::All(profiles.first().map_or(0, |profile| profile.cells.len()));
        let mut rows = all_rows.clone();
        if profiles
            .iter()
            .all(|profile| profile.kind != ColumnKind::Checkbox && profile.cells.has_missing())
        {
            let mut is_answered = vec![false; rows.len()];
            for profile in &profiles {
                profile
                    .cells
                    .flag_rows(&mut is_answered, |value| !value.is_missing());
            }
            rows = rows.filter(|row| is_answered[row]);
        }
        let has_blank_rows = rows.len() < all_rows.len();
        let rows = rows.subsample_rows(if profiles.len() > MAX_COLUMNS {
            MAX_ROWS / 10
        } else {
            MAX_ROWS
        });
        let sample_column = |(profile, block): &(&ColumnProfile, Option<&Block>)| {
            let get_number = |value: &Value| match block {
                _ if profile.kind == ColumnKind::Checkbox => {
                    Some(f64::from(profile.is_answer(value)))
                }
                _ if !profile.is_answer(value) => None,
                Some(block) => block.get_number(value),
                None => value.as_number().or_else(|| {
                    profile
                        .text_counts
                        .iter()
                        .position(|(text, _)| Some(text.as_str()) == value.as_text())
                        .map(|index| index as f64)
                }),
            };
            rows.iter()
                .map(
                    profile
                        .cells
                        .build_reader(|value| get_number(value).unwrap_or(f64::NAN)),
                )
                .collect()
        };
        Self {
            columns: items.iter().map(sample_column).collect(),
            profiles,
            removed: Vec::new(),
            has_blank_rows,
        }
    }

    pub fn row_count(&self) -> usize {
        self.columns.first().map_or(0, Vec::len)
    }

    fn list_complete_rows(&self) -> Vec<usize> {
        let mut rows: Vec<usize> = (0..self.row_count()).collect();
        for column in &self.columns {
            rows.retain(|&row| !column[row].is_nan());
        }
        rows
    }

    pub fn count_complete_rows(&self) -> usize {
        self.list_complete_rows().len()
    }

    pub fn compute_complete_share(&self) -> f64 {
        self.count_complete_rows() as f64 / self.row_count().max(1) as f64
    }

    /// The largest number of different answers in a column, up to 12.
    pub fn count_levels(&self) -> usize {
        let count_distinct = |column: &Vec<f64>| {
            let mut seen = foldhash::HashSet::default();
            column
                .iter()
                .filter(|number| !number.is_nan() && seen.insert(number.to_bits()))
                .take(12)
                .count()
        };
        self.columns.iter().map(count_distinct).max().unwrap_or(0)
    }

    pub fn retain_columns(&mut self, is_retained: &[bool]) {
        let mut flags = is_retained.iter();
        self.columns.retain(|_| flags.next() == Some(&true));
        let mut flags = is_retained.iter();
        self.removed.extend(
            self.profiles
                .extract_if(.., |_| flags.next() == Some(&false)),
        );
    }

    /// The column indexes, from the most answered to the least.
    fn rank_columns(&self) -> Vec<usize> {
        let mut indexes: Vec<usize> = (0..self.columns.len()).collect();
        indexes.sort_by_cached_key(|&index| {
            self.columns[index]
                .iter()
                .filter(|number| number.is_nan())
                .count()
        });
        indexes
    }

    /// For listwise deletion: removes the least answered columns until `min_share` of the rows are
    /// complete, and then those that do not vary in these rows.
    pub fn retain_complete(&mut self, min_share: f64) {
        let mut rows = Vec::from_iter(0..self.row_count());
        let mut is_retained = vec![false; self.columns.len()];
        let mut min_rows = None;
        for index in self.rank_columns() {
            let remaining: Vec<usize> = rows
                .iter()
                .copied()
                .filter(|&row| !self.columns[index][row].is_nan())
                .collect();
            if remaining.len()
                >= *min_rows.get_or_insert(((min_share * remaining.len() as f64) as usize).max(3))
            {
                (rows, is_retained[index]) = (remaining, true);
            }
        }
        for (column, is_retained) in self.columns.iter().zip(&mut is_retained) {
            *is_retained &= rows.iter().any(|&row| column[row] != column[rows[0]]);
        }
        self.retain_columns(&is_retained);
    }

    /// For pairwise deletion: removes columns until every pair has a correlation.
    pub fn retain_correlated(&mut self) {
        let min_rows = (self.row_count() / 4).clamp(3, 10);
        let have_correlation = |a: &[f64], b: &[f64]| {
            let mut pairs = a.iter().zip(b).filter(|(x, y)| !x.is_nan() && !y.is_nan());
            let Some(first) = pairs.next() else {
                return false;
            };
            let (mut a_varies, mut b_varies) = (false, false);
            pairs.zip(2..).any(|((x, y), count)| {
                (a_varies, b_varies) = (a_varies || x != first.0, b_varies || y != first.1);
                a_varies && b_varies && count >= min_rows
            })
        };
        let mut retained = Vec::<usize>::new();
        let mut is_retained = vec![false; self.columns.len()];
        for index in self.rank_columns() {
            let others = retained.iter().rev().take(MAX_COLUMNS).chain([&index]);
            is_retained[index] = others
                .into_iter()
                .all(|&other| have_correlation(&self.columns[index], &self.columns[other]));
            if is_retained[index] {
                retained.push(index);
            }
        }
        self.retain_columns(&is_retained);
    }

    /// Flags the columns that lack a twentieth of the answers or more, mostly in the same rows as
    /// another column, as happens after a filter question.
    pub fn flag_jointly_missing(&self) -> Vec<bool> {
        let missing_counts: Vec<usize> = self
            .columns
            .iter()
            .map(|column| column.iter().filter(|number| number.is_nan()).count())
            .collect();
        let incomplete_columns: Vec<usize> = (0..self.columns.len())
            .filter(|&index| 20 * missing_counts[index] >= self.row_count())
            .collect();
        let are_shared = |a: usize, b: usize| {
            let shared_count = self.columns[a]
                .iter()
                .zip(&self.columns[b])
                .filter(|(x, y)| x.is_nan() && y.is_nan())
                .count();
            10 * shared_count >= 7 * missing_counts[a].max(missing_counts[b])
        };
        let mut flags = vec![false; self.columns.len()];
        for (rank, &index) in incomplete_columns.iter().enumerate() {
            if let Some(&other) = incomplete_columns[..rank]
                .iter()
                .rev()
                .take(30)
                .find(|&&other| are_shared(index, other))
            {
                (flags[index], flags[other]) = (true, true);
            }
        }
        flags
    }

    /// The correlations in the complete rows; `None` for too many columns, or where one is
    /// undefined.
    pub fn correlate_complete_rows(&self) -> Option<Matrix> {
        let rows = self.list_complete_rows();
        compute_correlations(
            self.columns
                .iter()
                .map(|column| rows.iter().map(|&row| column[row]).collect()),
        )
    }

    /// Returns the correlations after mean imputation.
    pub fn correlate_all_rows(&self) -> Option<Matrix> {
        compute_correlations(self.columns.iter().cloned())
    }

    pub fn group_by_stem(&self) -> IndexMap<&'a str, Vec<usize>> {
        group_by_stem(self.profiles.iter().map(|&profile| &profile.stem))
    }

    /// Returns the items that correlate negatively with most of their series, as `A1` does with
    /// `A2` to `A5`.
    pub fn find_reversed(&self) -> Vec<&'a ColumnProfile<'a>> {
        let mut series: Vec<Vec<usize>> = self
            .group_by_stem()
            .into_values()
            .filter(|indexes| indexes.len() >= MIN_ITEMS)
            .collect();
        if series.is_empty() {
            series.push((0..self.columns.len()).collect());
        }
        let mut reversed = Vec::new();
        for indexes in series {
            let Some(correlations) =
                compute_correlations(indexes.iter().map(|&index| self.columns[index].clone()))
            else {
                continue;
            };
            let eigen = correlations.eigen();
            let loadings: Vec<f64> = eigen
                .vectors
                .column(0)
                .iter()
                .map(|weight| weight * eigen.values[0].sqrt())
                .collect();
            // Most items set the direction; in a tie the first does.
            let balance = loadings.iter().map(|loading| loading.signum()).sum::<f64>()
                + loadings[0].signum() / 2.0;
            // The first component of unrelated items is noise, whose eigenvalue stays under this
            // bound.
            let noise_bound =
                (1.0 + (indexes.len() as f64 / self.row_count() as f64).sqrt()).powi(2);
            for (&index, loading) in indexes.iter().zip(loadings) {
                if eigen.values[0] > noise_bound && loading * balance.signum() < REVERSED_LOADING {
                    reversed.push(self.profiles[index]);
                }
            }
        }
        reversed
    }
}

fn compute_correlations(columns: impl ExactSizeIterator<Item = Vec<f64>>) -> Option<Matrix> {
    if !(1..=MAX_COLUMNS).contains(&columns.len()) {
        return None;
    }
    let mut row_count = 0;
    let impute_mean = |mut column: Vec<f64>| {
        let iter_answers = || column.iter().filter(|number| !number.is_nan());
        let mean = iter_answers().sum::<f64>() / iter_answers().count() as f64;
        for number in column.iter_mut().filter(|number| number.is_nan()) {
            *number = mean;
        }
        row_count = column.len();
        NumericColumn::from(column)
    };
    let columns: Vec<NumericColumn> = columns.map(impute_mean).collect();
    if row_count < 2 {
        return None;
    }
    Some(
        Moments::from_columns(&columns, &Sample::unweighted(Rows::All(row_count)))
            .scatter
            .with_unit_diagonal(),
    )
    .filter(Matrix::is_finite)
}

/// Whether no column is a sum of others, so that factors can be fitted.
pub fn has_full_rank(correlations: &Matrix) -> bool {
    correlations
        .cholesky()
        .is_some_and(|factor| factor.find_smallest_pivot() > 1e-6)
}
