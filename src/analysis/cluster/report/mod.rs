//! The chapter of a clustering.

mod figures;
mod methods;
mod profiles;

use super::fit::{MAX_AUTO_CLUSTERS, MAX_LEAVES, PRECLUSTER_COUNT, SILHOUETTE_SAMPLE_SIZE};
use super::options::Cluster;
use super::results::{ClusterResults, Separation};
use crate::analysis::common::geometric::chapter::aids::add_axis_columns;
use crate::analysis::common::geometric::plot_data::{PlotData, RowUnit};
use crate::analysis::common::report::columns::add_nonempty_columns;
use crate::analysis::context::ChapterContext;
use crate::diagnostic::{WarningCode, WarningList};
use crate::document::{ChapterBody, NumberFormat, ReportTable, Section};
use crate::i18n::{
    format_count, format_decimal, format_integer, format_list, format_percent, quote_name, tr,
};

/// The summary describes each cluster only if there are at most this many.
const MAX_SUMMARIZED_CLUSTERS: usize = 6;

struct ClusterChapter<'a> {
    keys: &'a Cluster,
    results: &'a ClusterResults,
    context: ChapterContext<'a>,
    plot_data: PlotData,
    /// "Cluster 2", or "Name (2)" for a named cluster.
    titles: Vec<String>,
}

pub fn write_chapter(
    keys: &Cluster,
    results: &ClusterResults,
    context: ChapterContext,
) -> ChapterBody {
    let chapter = ClusterChapter {
        keys,
        results,
        context,
        plot_data: results.plot_input.build_plot_data(
            context.dataset,
            &keys.output.maps,
            &keys.supplementary,
        ),
        titles: results
            .clusters
            .labels
            .iter()
            .zip(1..)
            .map(|(label, number)| format_title(label, number))
            .collect(),
    };
    let sections = vec![
        chapter.write_partition(),
        chapter.write_maps(),
        chapter.write_profiles(),
        chapter.write_methods(),
        chapter.write_conventions(),
    ];
    ChapterBody {
        summary: chapter.write_summary(),
        sections,
    }
}

fn format_title(label: &str, number: usize) -> String {
    if label == number.to_string() {
        tr!("Cluster {number}", number)
    } else {
        format!("{label} ({number})")
    }
}

fn describe_sampling() -> String {
    tr!(
        "With over {} distinct points, the tree's leaves were {PRECLUSTERS} small groups from a \
         seeded sample, and silhouettes came from a sample of {}. The last k-means used every row.",
        format_integer(MAX_LEAVES),
        format_integer(SILHOUETTE_SAMPLE_SIZE),
        PRECLUSTERS = PRECLUSTER_COUNT
    )
}

fn describe_separation(results: &ClusterResults) -> String {
    let silhouette = format_decimal(results.silhouette, 2);
    match results.separation {
        Separation::Undefined | Separation::Absent | Separation::WithinChance => {
            tr!(
                "There is no evidence that they are separate groups (mean silhouette \
                 {silhouette}).",
                silhouette
            )
        }
        Separation::SinglePoints => tr!(
            "Each is a single point on the axes, so the mean silhouette of {silhouette} is no \
             evidence of groups.",
            silhouette
        ),
        Separation::Outliers => tr!(
            "At most one has more than a few cases, so the mean silhouette of {silhouette} may \
             only reflect outliers.",
            silhouette
        ),
        Separation::Weak => {
            tr!(
                "They overlap, so the evidence of separate groups is weak (mean silhouette \
                 {silhouette}).",
                silhouette
            )
        }
        Separation::Reasonable => tr!(
            "They are reasonably distinct (mean silhouette {silhouette}).",
            silhouette
        ),
        Separation::Strong => tr!(
            "They stand well apart (mean silhouette {silhouette}).",
            silhouette
        ),
    }
}

impl ClusterChapter<'_> {
    /// "300 cases", or "12 rows" for a contingency table.
    fn format_sample_size(&self) -> String {
        let noun = if self.plot_data.row_unit == RowUnit::TableRow {
            "row"
        } else {
            "case"
        };
        format_count(self.results.size.n.round() as usize, noun)
    }

    fn write_summary(&self) -> String {
        let from = quote_name(&self.keys.from);
        let clusters = format_count(self.titles.len(), "cluster");
        if self.results.source.is_noise {
            return tr!(
                "The axes of {from} cannot be told from noise. A division into {clusters} was \
                 computed as the plan asks, but it is not a finding.",
                from,
                clusters
            );
        }
        let opening = tr!(
            "On the axes of {from}, {rows} were divided into {clusters}, of {sizes}.",
            from,
            rows = self.format_sample_size(),
            clusters,
            sizes = format_list(
                self.results
                    .clusters
                    .sizes
                    .iter()
                    .map(|size| format_integer(*size as usize))
            )
        );
        let mut sentences = vec![opening, describe_separation(self.results)];
        if let Some(warning) = self.context.warnings.find_code(WarningCode::MissingAxis) {
            sentences.push(warning.message.clone());
        }
        if self.titles.len() <= MAX_SUMMARIZED_CLUSTERS {
            // Question wording makes each label much longer.
            let max_labels = if self.context.dataset.labels.is_empty() {
                2
            } else {
                1
            };
            for cluster in
                (0..self.titles.len()).filter(|cluster| !self.results.is_withheld(*cluster))
            {
                sentences.push(self.describe_cluster(cluster, max_labels));
            }
        }
        sentences.join(" ")
    }

    fn write_partition(&self) -> Section {
        let results = self.results;
        let source = quote_name(&self.keys.from);
        let mut section = Section::new(tr!("The clusters"));
        section.push_paragraph(tr!(
            "Ward's method joins the closest cases step by step into a tree, which is then cut. \
             K-means moves each case to the nearest centre until none moves. The differences \
             between the clusters make up {} of the inertia on {} of {}.",
            format_percent(results.between_percentage / 100.0),
            format_count(self.plot_data.axes.len(), "axis"),
            source
        ));
        if let Some(axis_count) = results.source.partial_support_count {
            section.push_paragraph(tr!(
                "The evidence in {} supports only {}, so the clusters partly rest on noise.",
                source,
                format_count(axis_count, "axis")
            ));
        }
        if results.hierarchy.is_preclustered {
            section.push_paragraph(describe_sampling());
        }
        section.push_paragraph(tr!(
            "Any data can be cut into clusters, so the question is whether they stand apart. The \
             mean silhouette, which nears 1 when they do, is {}. Kaufman and Rousseeuw's (1990) \
             rule of thumb finds no structure up to 0.25, a weak one up to 0.50 and a strong one \
             over 0.70. Random clouds with no groups in them, clustered in the same way, reached \
             at most {}.",
            format_decimal(results.silhouette, 2),
            format_decimal(results.chance_silhouette, 2)
        ));
        section.push_table(build_cluster_table(results));
        if self.keys.clusters.as_fixed().is_none() {
            section.push_table(build_candidate_table(results));
            if self.titles.len() == MAX_AUTO_CLUSTERS {
                section.push_paragraph(tr!("The best number is the largest that was tried, so \
                                            it need not be a natural one. With few distinct \
                                            answers, the silhouette rises until each pattern \
                                            has its own cluster."));
            }
        }
        self.add_dendrogram(&mut section);
        section
    }
}

fn build_cluster_table(results: &ClusterResults) -> ReportTable {
    let clusters = &results.clusters;
    let columns: [(&str, &[f64], NumberFormat); 4] = [
        (tr!("Size"), &clusters.sizes, NumberFormat::Count),
        ("%", &clusters.percentages, NumberFormat::Fixed(1)),
        (
            tr!("Inertia within"),
            &clusters.within_inertias,
            NumberFormat::Fixed(3),
        ),
        (
            tr!("Silhouette"),
            &clusters.silhouettes,
            NumberFormat::Fixed(2),
        ),
    ];
    let table = ReportTable::new(tr!("Sizes and centres."), tr!("Cluster"), &clusters.labels);
    add_axis_columns(add_nonempty_columns(table, &columns), &results.centres).with_note(tr!(
        "The last columns place each centre on the axes. A \
                        silhouette near 0 marks a cluster that runs into its \
                        neighbours."
    ))
}

fn build_candidate_table(results: &ClusterResults) -> ReportTable {
    let labels = Vec::from_iter(results.candidate_counts.iter().map(usize::to_string));
    let table = ReportTable::new(
        tr!("The numbers of clusters that were tried."),
        tr!("Clusters"),
        &labels,
    );
    let format = NumberFormat::Salient(3, results.silhouette.abs());
    add_nonempty_columns(
        table,
        &[(
            tr!("Mean silhouette"),
            &results.candidate_silhouettes,
            format,
        )],
    )
}
