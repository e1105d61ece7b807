//! The parts of a CFA or cluster plan that are common to rows, tables and matrices.

use indexmap::IndexMap;
use serde_json::{Map, Value as Json};

use super::template::Entry;
use crate::config::snippet::collapse_ranges;
use crate::numeric::Matrix;

pub const NAMED_FACTORS: &str = "Confirmatory factor analysis. The factors are a guess from the \
                                 columns' names: make `factors` the structure that your theory \
                                 states.";
pub const EXPLORED_FACTORS: &str = "Confirmatory factor analysis. The columns' names do not give \
                                    the factors, so they come from the analysis above, and the \
                                    same data is no test of them. To test a theory, replace \
                                    `from` with `factors`, which lists each factor's items.";
pub const FACTORS_QUESTION: &str = "whether the `cfa` has the factors that your theory states";
pub const CLUSTERS: &str = "Clusters of the rows, by their coordinates in the analysis above.";

pub fn choose_cluster_count() -> Entry {
    Entry::new("clusters", "auto")
        .with_remark("the number with the best mean silhouette; or give a number")
}

/// Returns a factor for each series of columns, or one for all where the correlations show no
/// second. `None` otherwise.
pub fn find_factors(
    series: &IndexMap<&str, Vec<usize>>,
    correlations: Option<&Matrix>,
) -> Option<Vec<(String, Vec<usize>)>> {
    let item_count: usize = series.values().map(Vec::len).sum();
    if series.len() > 1
        && series
            .iter()
            .all(|(stem, indexes)| !stem.is_empty() && indexes.len() >= 2)
    {
        return Some(
            series
                .iter()
                .map(|(stem, indexes)| ((*stem).to_owned(), indexes.clone()))
                .collect(),
        );
    }
    let is_unidimensional =
        item_count < 6 || correlations.is_some_and(|matrix| matrix.eigenvalues()[1] < 1.0);
    let stem = series
        .keys()
        .next()
        .filter(|_| series.len() == 1)
        .copied()
        .unwrap_or_default();
    is_unidimensional.then(|| vec![(stem.to_owned(), (0..item_count).collect())])
}

/// Whether a stem can name a factor or an analysis.
pub fn is_short_name(stem: &str) -> bool {
    stem.len() <= 24
        && stem.starts_with(|c: char| c.is_ascii_alphabetic())
        && stem.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// The `factors` of a CFA, under names that no column in `header` has.
pub fn write_factors(factors: &[(String, Vec<usize>)], items: &[&str], header: &[String]) -> Entry {
    let mut table = Map::<String, Json>::new();
    for ((stem, indexes), number) in factors.iter().zip(1..) {
        let mut name = if is_short_name(stem) {
            stem.clone()
        } else {
            format!("factor_{number}")
        };
        while header.contains(&name) || table.contains_key(&name) {
            name += "_factor";
        }
        table.insert(
            name,
            collapse_ranges(
                &indexes
                    .iter()
                    .map(|&index| items[index])
                    .collect::<Vec<_>>(),
                header,
            )
            .into(),
        );
    }
    Entry::new("factors", table)
}
