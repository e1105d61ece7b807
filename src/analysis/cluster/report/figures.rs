//! The dendrogram and the maps of a clustering.

use super::ClusterChapter;
use crate::analysis::common::geometric::chapter::create_map_section;
use crate::analysis::common::geometric::factor_map::FactorMap;
use crate::analysis::common::geometric::plot_data::{RowUnit, format_row_label};
use crate::document::Section;
use crate::document::figure::{Dendrogram, Join};
use crate::i18n::tr;

impl ClusterChapter<'_> {
    pub fn add_dendrogram(&self, section: &mut Section) {
        let hierarchy = &self.results.hierarchy;
        let min_size = self.keys.supplementary.min_group_size();
        // Branches under `min_size` are pruned unless the report discloses individuals anyway.
        let has_all_leaves = self.plot_data.row_unit != RowUnit::Respondent
            || self.plot_data.maps.iter().any(|(map, _)| map.has_points());
        let get_name = |(cluster, title): (usize, &String)| {
            (!self.results.is_withheld(cluster)).then(|| title.clone())
        };
        let dendrogram = Dendrogram {
            title: tr!("Ward's tree").to_owned(),
            height_title: tr!("Inertia lost by the join").to_owned(),
            joins: hierarchy
                .tree
                .joins
                .iter()
                .map(|join| Join {
                    nodes: join.nodes,
                    height: join.height,
                })
                .collect(),
            leaf_labels: self.list_leaf_labels(),
            leaf_sizes: hierarchy.leaf_sizes.clone(),
            leaf_clusters: hierarchy.leaf_clusters.clone(),
            cluster_names: self.titles.iter().enumerate().map(get_name).collect(),
            min_branch_size: if has_all_leaves { 0 } else { min_size },
        };
        if let Some(picture) = dendrogram.draw_picture() {
            let caption =
                tr!("Ward's tree. Colours mark the clusters before k-means adjusts them.");
            section.push_figure("tree", caption, picture);
        } else {
            section.push_paragraph(tr!(
                "Ward's tree is not drawn, because none of its joins has {min_size} people on \
                 both sides.",
                min_size
            ));
        }
    }

    /// A label for each leaf, or none. Respondents are labelled only with `label_individuals`.
    fn list_leaf_labels(&self) -> Vec<String> {
        let has_labels = self.plot_data.row_unit == RowUnit::TableRow
            || self
                .plot_data
                .maps
                .iter()
                .any(|(map, _)| *map.label_individuals);
        if !has_labels {
            return Vec::new();
        }
        let format_leaf = |(row, size): (&u32, &f64)| {
            let label = format_row_label(self.context.dataset, *row as usize);
            if *size > 1.0 {
                format!("{label} (×{size})")
            } else {
                label
            }
        };
        let hierarchy = &self.results.hierarchy;
        hierarchy
            .leaf_rows
            .iter()
            .zip(&hierarchy.leaf_sizes)
            .map(format_leaf)
            .collect()
    }

    pub fn write_maps(&self) -> Section {
        let mut section = create_map_section(self.results.source.is_noise);
        for map in FactorMap::list_maps(&self.plot_data) {
            let locate_centre = |(cluster, title): (usize, &String)| {
                let centre = map.get_plane_values(&self.results.centres, cluster);
                (title.clone(), (!centre[0].is_nan()).then_some(centre))
            };
            let clusters = self.titles.iter().enumerate().map(locate_centre).collect();
            let caption = tr!("A large marker is a cluster's centre.");
            map.add_clusters(
                &mut section,
                "clusters",
                tr!("The clusters"),
                caption,
                clusters,
            );
            map.add_groupings(&mut section);
        }
        section
    }
}
