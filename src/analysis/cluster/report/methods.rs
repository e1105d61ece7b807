//! The methods paragraph and the conventions.

use super::{ClusterChapter, describe_sampling};
use crate::analysis::cluster::fit::CHANCE_REPLICATES;
use crate::analysis::common::report::conventions;
use crate::document::{Section, sources};
use crate::i18n::{format_count, format_decimal, quote_name, tr};

impl ClusterChapter<'_> {
    pub fn write_methods(&self) -> Section {
        let Self { keys, results, .. } = self;
        let mut methods = self.context.begin_methods(
            &keys.common.filters,
            &keys.supplementary.filters,
            results.size.n,
            None,
        );
        let ward = methods.cite_source(&sources::WARD_1963);
        let consolidation = methods.cite_source(&sources::HUSSON_2010);
        let silhouette = methods.cite_source(&sources::ROUSSEEUW_1987);
        methods.push_sentence(tr!(
            "The coordinates of {rows} on {} of the analysis {} were clustered by Ward's method \
             {ward}, and the partition was consolidated by k-means {consolidation}.",
            format_count(self.plot_data.axes.len(), "axis"),
            quote_name(&keys.from),
            rows = self.format_sample_size(),
            ward,
            consolidation
        ));
        if results.hierarchy.is_preclustered {
            methods.push_sentence(describe_sampling());
        }
        methods.push_sentence(self.describe_cluster_count());
        methods.push_sentence(tr!(
            "The mean silhouette {silhouette} was {}, against at most {} in {CLOUDS} random \
             clouds with no groups.",
            format_decimal(results.silhouette, 2),
            format_decimal(results.chance_silhouette, 2),
            silhouette,
            CLOUDS = CHANCE_REPLICATES
        ));
        if !results.source.is_noise
            && (0..self.titles.len()).any(|cluster| !results.is_withheld(cluster))
        {
            let source = methods.cite_source(&sources::LEBART_1995);
            methods.push_sentence(tr!(
                "The clusters were described by v-tests {tests}.",
                tests = source
            ));
        }
        methods.add_reference(&sources::KAUFMAN_1990);
        methods.into_section()
    }

    fn describe_cluster_count(&self) -> String {
        let clusters = format_count(self.titles.len(), "cluster");
        if self.keys.clusters.as_fixed().is_some() {
            tr!("The solution was fixed at {kept}.", kept = clusters)
        } else if let [_, .., max_count] = self.results.candidate_counts[..] {
            tr!(
                "Among the partitions into 2 to {most}, that into {kept} had the best mean \
                 silhouette.",
                most = max_count,
                kept = clusters
            )
        } else {
            tr!(
                "With so few distinct points, only a partition into {kept} was tried.",
                kept = clusters
            )
        }
    }

    pub fn write_conventions(&self) -> Section {
        let sentences = [
            tr!("Distances are Euclidean, on the earlier analysis's scores as they are."),
            tr!("Clusters are numbered by size."),
            tr!(
                "A random cloud evenly fills a box with the variances of the scores, and has at \
                 most 200 points."
            ),
            &conventions::describe_seed(self.context.run.plan.seed),
        ];
        conventions::write_section(sentences.map(|sentence| (true, sentence)))
    }
}
