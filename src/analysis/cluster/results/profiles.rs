//! The levels and the numeric variables that characterise each cluster.

use crate::analysis::cluster::fit::Profiles;
use crate::numeric::sort_indices_descending;
use crate::results::Table;

/// A level or variable characterises a cluster if its v-test exceeds this.
pub const MIN_V_TEST: f64 = 1.96;
/// A cluster is characterised by at most this many levels, and as many variables.
pub const MAX_CHARACTERISTICS: usize = 12;

/// Each table has a row for each level and a column for each cluster.
pub struct LevelProfiles {
    pub v_tests: Table,
    pub percentages_of_cluster: Table,
    pub percentages_of_level: Table,
    pub overall_percentages: Vec<f64>,
}

/// Each table has a row for each numeric variable and a column for each cluster.
pub struct VariableProfiles {
    pub v_tests: Table,
    pub means: Table,
    pub overall_means: Vec<f64>,
    pub overall_deviations: Vec<f64>,
}

impl LevelProfiles {
    pub(super) fn new(levels: &[String], clusters: &[String], profiles: Profiles) -> Option<Self> {
        let to_percentage = |share: f64| 100.0 * share;
        (!levels.is_empty()).then(|| Self {
            v_tests: Table::new(levels, clusters, profiles.v_tests),
            percentages_of_cluster: Table::new(levels, clusters, profiles.means.map(to_percentage)),
            percentages_of_level: Table::new(
                levels,
                clusters,
                profiles.cluster_shares.map(to_percentage),
            ),
            overall_percentages: profiles
                .overall_means
                .into_iter()
                .map(to_percentage)
                .collect(),
        })
    }

    /// The rows of the levels that are over-represented in `cluster`. An under-represented level is
    /// omitted, because it mostly repeats that another level of its variable is over-represented.
    pub fn find_characteristic_rows(&self, cluster: usize) -> Vec<usize> {
        find_strongest_rows(self.v_tests.values.column(cluster), |v_test| v_test)
    }
}

impl VariableProfiles {
    pub(super) fn new(
        variables: &[String],
        clusters: &[String],
        profiles: Profiles,
    ) -> Option<Self> {
        (!variables.is_empty()).then(|| Self {
            v_tests: Table::new(variables, clusters, profiles.v_tests),
            means: Table::new(variables, clusters, profiles.means),
            overall_means: profiles.overall_means,
            overall_deviations: profiles.overall_deviations,
        })
    }

    /// The rows of the variables whose mean in `cluster` differs from the overall mean, in either
    /// direction.
    pub fn find_characteristic_rows(&self, cluster: usize) -> Vec<usize> {
        find_strongest_rows(self.v_tests.values.column(cluster), f64::abs)
    }
}

/// The indices of the `MAX_CHARACTERISTICS` strongest `v_tests` that exceed `MIN_V_TEST`, by
/// descending v-test.
fn find_strongest_rows(v_tests: &[f64], get_strength: fn(f64) -> f64) -> Vec<usize> {
    // `max` also turns the NaN of a withheld cell into 0.
    let strengths = Vec::from_iter(v_tests.iter().map(|v_test| get_strength(*v_test).max(0.0)));
    let mut rows = sort_indices_descending(&strengths);
    rows.truncate(MAX_CHARACTERISTICS);
    rows.retain(|row| strengths[*row] > MIN_V_TEST);
    rows.sort_by(|a, b| v_tests[*b].total_cmp(&v_tests[*a]));
    rows
}
