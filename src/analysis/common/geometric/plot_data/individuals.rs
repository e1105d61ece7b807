//! Builds the layers of individuals on one map, with their groups, ellipses and clusters.

use super::layers::LayerBuilder;
use super::{Clustering, Group, Grouping, Individuals, Layer, Partition, PlotInput, RowUnit};
use crate::analysis::common::geometric::options::{IndividualStyle, Map};
use crate::analysis::output::Scores;
use crate::config::spanned::{Name, Spanned};
use crate::data::validate::repeated_ids;
use crate::data::{Categories, Dataset};
use crate::document::figure::Ellipse;
use crate::numeric::distribution::student_quantile;
use crate::stats::crossing::compute_level_sizes;
use crate::stats::disclosure::select_withheld_groups;
use crate::stats::groups::SupplementarySums;
use crate::stats::projection::Plane;
use crate::stats::repeated::RepeatedScores;
use crate::stats::supplementary::{compute_mean_ellipse, count_respondents};
use crate::stats::{Sample, groups};

pub(super) struct IndividualsBuilder<'a> {
    pub input: &'a PlotInput,
    pub scores: &'a Scores,
    pub dataset: &'a Dataset,
    pub map: &'a Map,
    pub min_group_size: usize,
}

impl IndividualsBuilder<'_> {
    pub fn build(&self) -> Individuals {
        let Self {
            input,
            scores,
            dataset,
            map,
            ..
        } = *self;
        let is_table = input.row_unit == RowUnit::TableRow;
        let min_size = if is_table { 1 } else { self.min_group_size };
        let label_row = |row: usize| format_row_label(dataset, row);
        let get_label = (*map.label_individuals || is_table)
            .then_some(&label_row as &(dyn Fn(usize) -> String + Sync));
        let passive = self.select_passive_sample();
        let [active, supplementary] = [&scores.fitted, &passive].map(|sample| LayerBuilder {
            has_points: map.has_points(),
            get_label,
            ..LayerBuilder::new(
                &*scores.projection,
                map.get_axis_indices(),
                sample,
                min_size,
            )
        });
        let groupings = map
            .ellipses
            .iter()
            .map(|column| self.build_grouping(column, &active))
            .collect();
        let Some(clustering) = &input.clustering else {
            return Individuals {
                active: active.build_layer(),
                supplementary: supplementary.build_layer(),
                groupings,
                clusters: Partition::default(),
            };
        };
        // The rows of a contingency table are not respondents, so their clusters need no density.
        let has_points = map.has_points() || input.row_unit != RowUnit::Respondent;
        let clusters = build_clusters(
            &LayerBuilder {
                has_points,
                ..active
            },
            clustering,
        );
        Individuals {
            clusters,
            groupings,
            ..Individuals::default()
        }
    }

    /// The supplementary rows with their counts. They may have no sampling weight.
    fn select_passive_sample(&self) -> Sample {
        let passive_rows = &self.input.passive_rows;
        let Ok(Some(counts)) = self.dataset.read_counts(passive_rows) else {
            return Sample::unweighted(passive_rows.clone());
        };
        let rows = passive_rows.filter(|row| counts.get(row) > 0.0);
        Sample::weighted(rows.clone(), Some(counts.to_vec(&rows)), None)
    }

    fn build_grouping(&self, column: &Name, builder: &LayerBuilder) -> Grouping {
        let sample = &self.scores.fitted;
        let variable = Categories::new(self.dataset.get_column(column), &sample.rows);
        let plane = Plane(&*self.scores.projection, self.map.get_axis_indices());
        let sums =
            SupplementarySums::from_scores(&plane, std::slice::from_ref(&variable), &[], sample)
                .groups
                .concat();
        let repeated = RepeatedScores::new(
            &plane,
            sample,
            &repeated_ids::group_repeated_rows(self.dataset),
        );
        let sizes = count_respondents(&sums, &variable, repeated.as_ref());
        let mut withheld = select_withheld_groups(&sizes, self.min_group_size);
        // Hotelling's region needs more than 2 observations.
        for (is_withheld, sums) in withheld.iter_mut().zip(&sums) {
            *is_withheld |= sums.size.compute_effective_n() <= 2.0;
        }
        let Partition {
            members,
            background,
        } = builder.build_groups(&variable, &withheld);
        let mut groups = Vec::new();
        for ((level, sums), members) in variable.levels.iter().zip(&sums).zip(members) {
            if let Some(members) = members {
                let shape = if self.input.axes.len() > 1 {
                    compute_mean_ellipse(sums)
                } else {
                    compute_mean_interval(sums)
                };
                let ellipse = Ellipse {
                    center: [sums.compute_mean(0), sums.compute_mean(1)],
                    shape,
                };
                groups.push(Group {
                    level: level.to_string(),
                    members,
                    ellipse,
                });
            }
        }
        let withheld_count = sizes.iter().filter(|size| **size > 0.0).count() - groups.len();
        Grouping {
            variable: column.value.clone(),
            groups,
            withheld_count,
            background,
        }
    }
}

/// The id of `row`, or else its number in the file.
pub fn format_row_label(dataset: &Dataset, row: usize) -> String {
    dataset
        .get_id(row)
        .map_or_else(|| dataset.get_row_number(row).to_string(), str::to_owned)
}

/// The individuals on the first two axes of `scores`, for an analysis without `maps`.
pub fn build_score_layer(
    scores: &Scores,
    style: &Option<Spanned<IndividualStyle>>,
    min_group_size: usize,
) -> Layer {
    let builder = LayerBuilder::new(&*scores.projection, [0, 1], &scores.fitted, min_group_size);
    LayerBuilder {
        has_points: IndividualStyle::is_points(style),
        ..builder
    }
    .build_layer()
}

fn build_clusters(
    builder: &LayerBuilder,
    Clustering {
        variable,
        cluster_count,
    }: &Clustering,
) -> Partition {
    let sizes = Vec::from_iter(
        compute_level_sizes(variable, builder.positions.sample)
            .iter()
            .map(|size| size.n),
    );
    let partition =
        builder.build_partition(variable, &select_withheld_groups(&sizes, builder.min_size));
    // A cluster can have no member in a wave, and is then not a level of `variable`.
    let mut members = vec![Some(Layer::default()); *cluster_count];
    for (level, layer) in variable.levels.iter().zip(partition.members) {
        if let Some(number) = level.as_number() {
            members[number as usize - 1] = layer;
        }
    }
    Partition {
        members,
        ..partition
    }
}

/// Student's 95% interval of the mean on the first axis, as the shape of an ellipse with no height.
fn compute_mean_interval(sums: &groups::Group) -> [[f64; 2]; 2] {
    let df = sums.size.compute_effective_n() - 1.0;
    [
        [
            student_quantile(0.975, df).powi(2) * sums.compute_variance(0) / df,
            0.0,
        ],
        [0.0; 2],
    ]
}
