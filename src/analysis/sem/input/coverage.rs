//! Counts the rows that have each pair of variables, where incomplete rows are analysed.

use super::rows::RowInput;
use crate::analysis::sem::options::Missing;
use crate::stats::Sample;
use crate::stats::association::list_empty_pairs;
use crate::stats::association::pairwise::compute_pair_sizes;
use crate::stats::casewise::list_columns;

pub struct Coverage {
    /// The smallest effective n among the pairs that are observed.
    pub min_pair_size: f64,
    /// The pairs that no row has together.
    pub unobserved_pairs: Vec<(usize, usize)>,
    /// The label of each group that lacks further pairs, with those pairs.
    pub group_pairs: Vec<(String, Vec<(usize, usize)>)>,
}

impl Coverage {
    /// Returns `None` under listwise deletion.
    pub fn from_rows(rows: &RowInput) -> Option<Self> {
        if rows.options.missing == Missing::Listwise {
            return None;
        }
        let columns = list_columns(&rows.variables);
        let compute_sizes = |sample: &Sample| compute_pair_sizes(&columns, sample);
        let sizes = compute_sizes(&rows.sample);
        let unobserved_pairs = list_empty_pairs(&sizes);
        let mut group_pairs = Vec::new();
        for group in &rows.groups {
            let mut pairs = list_empty_pairs(&compute_sizes(&group.sample));
            pairs.retain(|&pair| sizes[pair] > 0.0);
            if !pairs.is_empty() {
                group_pairs.push((group.label.clone(), pairs));
            }
        }
        Some(Self {
            min_pair_size: (sizes.values().iter().copied())
                .filter(|&size| size > 0.0)
                .fold(f64::INFINITY, f64::min),
            unobserved_pairs,
            group_pairs,
        })
    }

    pub fn has_unobserved_pairs(&self) -> bool {
        !(self.unobserved_pairs.is_empty() && self.group_pairs.is_empty())
    }
}
