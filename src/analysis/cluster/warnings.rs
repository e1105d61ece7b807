//! The warnings of a clustering.

use super::options::Cluster;
use super::results::{ClusterResults, Separation};
use crate::diagnostic::{Warning, WarningCode};
use crate::i18n::{format_decimal, quote_name, quote_names, tr};

pub const CODES: &[WarningCode] = &[
    WarningCode::WeakClusters,
    WarningCode::SmallCluster,
    WarningCode::WeakStructure,
    WarningCode::UnsettledClusters,
    WarningCode::MapSkipped,
    WarningCode::MarkersDisagree,
    WarningCode::MissingAxis,
    WarningCode::SmallGroup,
    WarningCode::RespondentLevelData,
];

pub fn list_warnings(keys: &Cluster, results: &ClusterResults) -> Vec<Warning> {
    let min_group_size = keys.supplementary.min_group_size();
    let partition_warnings = [
        (!results.has_converged).then(warn_of_nonconvergence),
        // A few discrete variables form clumps on any axes, so the silhouette means nothing on axes
        // that are noise.
        if results.source.is_noise {
            Some(warn_of_noise_axes(&keys.from))
        } else {
            warn_of_weak_clusters(results)
        },
        results.withheld_levels.to_warning(min_group_size),
        warn_of_missingness_axes(&keys.from, &results.source.missingness_axes),
    ];
    let mut warnings = Vec::from_iter(partition_warnings.into_iter().flatten());
    warnings.extend(results.naming.list_warnings("cluster"));
    if !results.small_clusters.is_empty() {
        warnings.push(warn_of_small_clusters(results, min_group_size));
    }
    warnings.extend(results.plot_input.list_warnings(&keys.output.maps));
    warnings.sort_by_key(Warning::gravity);
    warnings
}

fn warn_of_nonconvergence() -> Warning {
    let message =
        tr!("K-means was stopped while some individuals were still moving between clusters.");
    Warning::new(
        WarningCode::UnsettledClusters,
        Vec::new(),
        message,
        tr!("Try fewer clusters, or fewer axes."),
    )
}

fn warn_of_weak_clusters(results: &ClusterResults) -> Option<Warning> {
    let silhouette = format_decimal(results.silhouette, 2);
    let message = match results.separation {
        Separation::Absent => {
            tr!(
                "The mean silhouette is {silhouette}, which is no evidence of separate groups.",
                silhouette
            )
        }
        Separation::WithinChance => tr!(
            "The mean silhouette is {silhouette}, and a cloud with no groups in it can reach \
             {chance}.",
            silhouette,
            chance = format_decimal(results.chance_silhouette, 2)
        ),
        _ => return None,
    };
    let advice = tr!(
        "The clusters can still serve as a summary of the data, but do not report them as natural \
         types."
    );
    Some(Warning::new(
        WarningCode::WeakClusters,
        Vec::new(),
        message,
        advice,
    ))
}

fn warn_of_small_clusters(results: &ClusterResults, min_group_size: usize) -> Warning {
    let mut message = tr!(
        "A cluster of under {min_group_size} people is not described, since its means would give \
         away their answers: {}.",
        quote_names(&results.small_clusters),
        min_group_size
    );
    if let Some(label) = &results.complementary_cluster {
        message += &tr!(
            " Nor is cluster {}, whose means would give theirs by subtraction.",
            quote_name(label)
        );
    }
    let advice = tr!(
        "Such people may be outliers, which can shape the axes too. Find them in the saved \
         scores, and check their answers."
    );
    Warning::new(
        WarningCode::SmallCluster,
        results.small_clusters.clone(),
        message,
        advice,
    )
}

fn warn_of_noise_axes(source: &str) -> Warning {
    let message = tr!(
        "The axes of {}, on which the clusters are built, cannot be told from noise.",
        quote_name(source)
    );
    let advice =
        tr!("Do not interpret or name the clusters unless another sample gives the same ones.");
    Warning::new(
        WarningCode::WeakStructure,
        vec![source.to_owned()],
        message,
        advice,
    )
}

fn warn_of_missingness_axes(source: &str, axes: &[String]) -> Option<Warning> {
    let message = tr!(
        "An axis of {} follows missing answers, so clusters may differ only in who was asked.",
        quote_name(source)
    );
    let advice = tr!(
        "Cluster an analysis of only the people who were asked, or of only the variables that all \
         were asked."
    );
    (!axes.is_empty())
        .then(|| Warning::new(WarningCode::MissingAxis, axes.to_vec(), message, advice))
}
