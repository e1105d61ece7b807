//! The maps that show individuals: behind other series, by cluster, or by group.

use super::{FactorMap, create_centre_point, create_point};
use crate::analysis::common::geometric::plot_data::{Grouping, Individuals, Layer};
use crate::document::Section;
use crate::document::figure::{Cloud, CloudStyle, Ellipse, Point, ScatterPlot, Series};
use crate::i18n::{format_count, quote_name, tr};

/// With more, their colours and shapes could not be told apart.
const MAX_GROUPS: usize = 24;
/// More labels would hide the individuals behind them.
const MAX_LABELS_OVER_INDIVIDUALS: usize = 24;
/// The offset between intervals on a single axis, as a share of the width of the individuals'
/// cloud.
const BAR_SPACING: f64 = 0.035;

/// `layer` as labelled points if it has labels, and otherwise as unlabelled members.
fn build_layer_series(name: &str, layer: &Layer) -> Series {
    let labelled = layer.cloud.as_points().iter().zip(&layer.labels);
    let points: Vec<Point> = labelled
        .map(|(at, label)| create_point(*at, label.clone()))
        .collect();
    let members = if points.is_empty() {
        layer.cloud.clone()
    } else {
        Cloud::Empty
    };
    Series {
        name: name.to_owned(),
        points,
        members,
        ..Series::default()
    }
}

impl FactorMap<'_> {
    /// A map of `series` in front of `background`, which is grey.
    fn build_layered_map(
        &self,
        title: &str,
        mut series: Vec<Series>,
        background: &Layer,
        name: &str,
    ) -> ScatterPlot {
        if background.labels.is_empty() {
            return ScatterPlot {
                cloud: background.cloud.clone(),
                cloud_name: name.to_owned(),
                ..self.build_map(title, series)
            };
        }
        series.push(Series {
            is_muted: true,
            ..build_layer_series(name, background)
        });
        self.build_map(title, series)
    }

    /// Adds a map of `series` with the active and supplementary individuals behind them.
    pub fn add_individuals(
        &self,
        section: &mut Section,
        id_prefix: &str,
        title: &str,
        caption: &str,
        mut series: Vec<Series>,
    ) {
        let Individuals {
            active,
            supplementary,
            ..
        } = self.individuals;
        let mut passive = Series {
            is_supplementary: true,
            ..build_layer_series(tr!("Supplementary individuals"), supplementary)
        };
        if let Cloud::Points(points) = &passive.members {
            // Hollow markers stand out among the active individuals' dots.
            passive.points = points
                .iter()
                .map(|at| create_point(*at, String::new()))
                .collect();
            passive.members = Cloud::Empty;
        }
        series.push(passive);
        let mut map = self.build_layered_map(title, series, active, tr!("Individuals"));
        map.max_labels = (!map.cloud.is_empty()).then_some(MAX_LABELS_OVER_INDIVIDUALS);
        let mut caption = caption.to_owned()
            + &self
                .plot_data
                .row_unit
                .describe_points([active, supplementary]);
        if active.is_withheld {
            caption += tr!(" The individuals are fewer than `min_group_size`, and are not drawn.");
        }
        if supplementary.is_withheld {
            caption += tr!(
                " The supplementary individuals are fewer than `min_group_size`, and are not \
                 drawn."
            );
        }
        self.add_map(section, id_prefix, &caption, &map);
    }

    /// Adds a map of the individuals by cluster. `clusters` has each one's name, and its centre
    /// unless that is withheld.
    pub fn add_clusters(
        &self,
        section: &mut Section,
        id_prefix: &str,
        title: &str,
        caption: &str,
        clusters: Vec<(String, Option<[f64; 2]>)>,
    ) {
        let partition = &self.individuals.clusters;
        let mut series = Vec::new();
        for ((name, centre), members) in clusters.iter().zip(&partition.members) {
            let members = members
                .as_ref()
                .map(|layer| build_layer_series(name, layer))
                .unwrap_or_default();
            series.push(Series {
                name: name.clone(),
                centroid: centre.map(|position| create_centre_point(position, name)),
                ..members
            });
        }
        let mut caption = caption.to_owned();
        if self.axis_count() > 2 {
            caption += tr!(" Clusters that overlap here can differ on other axes.");
        }
        let withheld_count = partition
            .members
            .iter()
            .filter(|members| members.is_none())
            .count();
        caption += &describe_withheld(withheld_count, "cluster");
        caption += &self.plot_data.row_unit.describe_points(
            partition
                .members
                .iter()
                .flatten()
                .chain([&partition.background]),
        );
        let map = self.build_layered_map(
            title,
            series,
            &partition.background,
            get_background_name(&partition.background),
        );
        self.add_map(section, id_prefix, &caption, &map);
    }

    /// Adds a map for each variable in `ellipses`.
    pub fn add_groupings(&self, section: &mut Section) {
        for (grouping, number) in self.individuals.groupings.iter().zip(1..) {
            if !(1..=MAX_GROUPS).contains(&grouping.groups.len()) {
                // A list, because a paragraph would get a cross-reference to the next figure.
                section.push_list(vec![tr!(
                    "{} is not mapped: it has {} that can be shown, and a map takes 1 to \
                     {MAX_GROUPS}.",
                    quote_name(&grouping.variable),
                    format_count(grouping.groups.len(), "group"),
                    MAX_GROUPS
                )]);
                continue;
            }
            let spacing = if self.axis_count() == 1 {
                compute_bar_spacing(grouping)
            } else {
                0.0
            };
            let series = grouping.groups.iter().zip(1..).map(|(group, rank)| {
                let [x, y] = group.ellipse.center;
                let center = [x, y - spacing * f64::from(rank)];
                Series {
                    name: format!("{}: {}", grouping.variable, group.level),
                    centroid: Some(create_centre_point(center, &group.level)),
                    members: group.members.cloud.clone(),
                    ellipses: vec![Ellipse {
                        center,
                        ..group.ellipse
                    }],
                    ..Series::default()
                }
            });
            let mut caption = if self.axis_count() == 1 {
                tr!(
                    "Each bar is the 95% confidence interval of a group's mean, and not the range \
                     of its members."
                )
            } else {
                tr!(
                    "Each ellipse is the 95% confidence region of a group's mean, and not the \
                     range of its members."
                )
            }
            .to_owned();
            if self.plot_data.has_repeated_ids {
                caption += tr!(" It treats rows with the same id as independent.");
            }
            caption += &describe_withheld(grouping.withheld_count, "group");
            let layers = grouping.groups.iter().map(|group| &group.members);
            caption += &self
                .plot_data
                .row_unit
                .describe_points(layers.chain([&grouping.background]));
            let map = ScatterPlot {
                cloud: grouping.background.cloud.clone(),
                cloud_name: get_background_name(&grouping.background).to_owned(),
                ..self.build_map(
                    &tr!("Individuals by {}", grouping.variable),
                    series.collect(),
                )
            };
            self.add_map(section, &format!("groups-{number}"), &caption, &map);
        }
    }
}

/// On one axis the groups' intervals would overlap, so each is offset by this distance, in axis
/// units.
fn compute_bar_spacing(grouping: &Grouping) -> f64 {
    let layers = grouping
        .groups
        .iter()
        .map(|group| &group.members)
        .chain([&grouping.background]);
    let bounds = layers
        .flat_map(|layer| layer.cloud.list_bounds(CloudStyle::Background, true))
        .map(|[x, _]| x);
    let (low, high) = bounds.fold((0.0, 0.0), |(low, high): (f64, f64), x| {
        (low.min(x), high.max(x))
    });
    BAR_SPACING * (high - low)
}

fn get_background_name(background: &Layer) -> &'static str {
    if background.cloud.as_density().is_some() {
        tr!("All individuals")
    } else {
        tr!("Other individuals")
    }
}

fn describe_withheld(withheld_count: usize, noun: &str) -> String {
    if withheld_count == 0 {
        return String::new();
    }
    tr!(
        " To protect small groups, the map does not set apart the members of {}.",
        format_count(withheld_count, noun)
    )
}
