//! The sampling covariance of group means where respondents have several rows, as in stacked waves.

use super::Sample;
use super::projection::Projection;
use crate::data::Categories;
use crate::numeric::Matrix;

/// The scores of a sample in which some ids repeat.
pub struct RepeatedScores<'a> {
    sample: &'a Sample,
    scores: Matrix,
    /// The respondent and the index in `sample` of each scored row, sorted by respondent.
    rows: Vec<(usize, usize)>,
}

impl<'a> RepeatedScores<'a> {
    /// `repeats` lists the dataset's rows of each repeated id. Returns `None` if no id has two
    /// scored rows in `sample`.
    pub fn new(
        projection: &dyn Projection,
        sample: &'a Sample,
        repeats: &[Vec<usize>],
    ) -> Option<Self> {
        let first_rows: foldhash::HashMap<usize, usize> = repeats
            .iter()
            .flat_map(|rows| rows.iter().map(|&row| (row, rows[0])))
            .collect();
        // With `count`, a row represents several respondents, so its id identifies none of them.
        if first_rows.is_empty() || sample.has_counts() {
            return None;
        }
        let scores = projection.project_rows(&sample.rows);
        let respondents = sample
            .rows
            .iter()
            .map(|row| first_rows.get(&row).copied().unwrap_or(row));
        let mut rows = Vec::from_iter(
            respondents
                .zip(0..)
                .filter(|&(_, index)| scores[(index, 0)].is_finite()),
        );
        rows.sort_unstable();
        rows.array_windows()
            .any(|[a, b]| a.0 == b.0)
            .then_some(Self {
                sample,
                scores,
                rows,
            })
    }

    pub fn count_respondents(&self) -> usize {
        self.rows.chunk_by(|a, b| a.0 == b.0).count()
    }

    pub fn count_respondents_by_level(&self, variable: &Categories) -> Vec<f64> {
        let codes = variable.collect_codes(self.sample.rows.as_block());
        let level_count = variable.levels.len();
        let mut counts = vec![0.0; level_count];
        let mut last_respondents = vec![None; level_count];
        for &(respondent, index) in &self.rows {
            let level = codes[index] as usize;
            if level < level_count
                && last_respondents[level].replace(respondent) != Some(respondent)
            {
                counts[level] += 1.0;
            }
        }
        counts
    }

    /// Returns the cluster-robust covariance of the groups' means on `axis`, and the number of
    /// respondents in it. `row_groups` has the group of each row of the sample, and `groups` each
    /// group's total weight and mean.
    pub fn compute_mean_covariance(
        &self,
        row_groups: &[Option<usize>],
        groups: &[(f64, f64)],
        axis: usize,
    ) -> (Matrix, f64) {
        let all_rows = self.sample.as_block();
        let mut covariance = Matrix::zeros(groups.len(), groups.len());
        let mut respondent_count = 0.0;
        let mut influences = Vec::<(usize, f64)>::new();
        for rows in self.rows.chunk_by(|a, b| a.0 == b.0) {
            influences.clear();
            for (index, group) in rows
                .iter()
                .filter_map(|&(_, index)| Some((index, row_groups[index]?)))
            {
                let (total_weight, mean) = groups[group];
                let influence =
                    all_rows.get_weight(index) * (self.scores[(index, axis)] - mean) / total_weight;
                match influences.iter_mut().find(|(other, _)| *other == group) {
                    Some((_, sum)) => *sum += influence,
                    None => influences.push((group, influence)),
                }
            }
            respondent_count += f64::from(!influences.is_empty());
            for &(first, first_influence) in &influences {
                for &(second, second_influence) in &influences {
                    covariance[(first, second)] += first_influence * second_influence;
                }
            }
        }
        (
            covariance.map(|sum| sum * respondent_count / (respondent_count - 1.0)),
            respondent_count,
        )
    }
}
