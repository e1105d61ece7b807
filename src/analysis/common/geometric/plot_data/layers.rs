//! Turns rows' positions into the layers of a map: densities, or exact points where the plan asks
//! for them.

use rayon::prelude::*;

use super::{Layer, Partition};
use crate::data::Categories;
use crate::document::figure::canvas::is_finite;
use crate::document::figure::{Cloud, MAX_DOTS};
use crate::numeric::random::draw_stratified_indices;
use crate::stats::Sample;
use crate::stats::density::Density;
use crate::stats::positions::Positions;
use crate::stats::projection::Projection;

/// The densities of more groups than this would hide each other and the ellipses.
const MAX_GROUP_DENSITIES: usize = 6;

/// Gives the layer of an index in the sample, or `None` to leave the row out.
type LayerSelector<'a> = &'a (dyn Fn(usize) -> Option<usize> + Sync);

pub struct LayerBuilder<'a> {
    pub positions: Positions<'a>,
    pub min_size: usize,
    pub has_points: bool,
    /// Gives the label of a row of the data, where points are labelled.
    pub get_label: Option<&'a (dyn Fn(usize) -> String + Sync)>,
}

impl<'a> LayerBuilder<'a> {
    /// A builder of densities.
    pub fn new(
        projection: &dyn Projection,
        plane: [usize; 2],
        sample: &'a Sample,
        min_size: usize,
    ) -> Self {
        Self {
            positions: Positions::new(projection, plane, sample),
            min_size,
            has_points: false,
            get_label: None,
        }
    }

    /// All rows as one layer.
    pub fn build_layer(&self) -> Layer {
        self.build_layers(1, &|_| Some(0)).remove(0)
    }

    /// As `build_partition`, but many groups share one density, as the background.
    pub fn build_groups(&self, variable: &Categories, withheld: &[bool]) -> Partition {
        if self.has_points
            || withheld.iter().filter(|is_withheld| !**is_withheld).count() <= MAX_GROUP_DENSITIES
        {
            return self.build_partition(variable, withheld);
        }
        let members = withheld
            .iter()
            .map(|is_withheld| (!is_withheld).then(Layer::default))
            .collect();
        Partition {
            members,
            background: self.build_layer(),
        }
    }

    /// A layer for each level of `variable` that is not `withheld`.
    pub fn build_partition(&self, variable: &Categories, withheld: &[bool]) -> Partition {
        let codes = variable.collect_codes(self.positions.sample.rows.as_block());
        let level_count = withheld.len();
        // The points of all withheld levels share one more layer, so that the levels cannot be
        // distinguished.
        let select_layer = |index: usize| {
            let level = codes[index] as usize;
            if *withheld.get(level)? {
                self.has_points.then_some(level_count)
            } else {
                Some(level)
            }
        };
        let mut layers = self.build_layers(level_count + 1, &select_layer);
        let mut background = layers.remove(level_count);
        if !self.has_points && withheld.contains(&true) {
            background = self.build_layer();
        }
        let members = layers
            .into_iter()
            .zip(withheld)
            .map(|(layer, is_withheld)| (!is_withheld).then_some(layer));
        Partition {
            members: members.collect(),
            background,
        }
    }

    fn build_layers(&self, layer_count: usize, select_layer: LayerSelector) -> Vec<Layer> {
        if self.has_points {
            return self.select_points(layer_count, select_layer);
        }
        let cell_size = self.positions.compute_cell_size();
        let min_size = self.min_size;
        let layers = self
            .positions
            .count_cells(cell_size, layer_count, select_layer)
            .into_par_iter()
            .map(|cells| {
                let has_members = !cells.is_empty();
                match Density::estimate(cells, cell_size, min_size) {
                    Some(density) => Layer {
                        cloud: Cloud::Density(density.into()),
                        ..Layer::default()
                    },
                    None => Layer {
                        is_withheld: has_members,
                        ..Layer::default()
                    },
                }
            });
        layers.collect()
    }

    /// At most `MAX_DOTS` points in all, sorted by position, so that their order is not that of the
    /// file.
    fn select_points(&self, layer_count: usize, select_layer: LayerSelector) -> Vec<Layer> {
        let Positions { sample, values } = &self.positions;
        // Single precision drops the rounding error that depends on the order of the rows.
        let get_key = |index: usize| {
            Some((
                select_layer(index)?,
                values[index].map(|value| value as f32),
            ))
        };
        let mut indices = Vec::from_iter(
            (0..values.len())
                .filter(|index| is_finite(&values[*index]) && get_key(*index).is_some()),
        );
        indices.par_sort_by(|a, b| {
            get_key(*a)
                .partial_cmp(&get_key(*b))
                .unwrap_or(std::cmp::Ordering::Equal)
        });
        if self.get_label.is_none() {
            indices.dedup_by_key(|index| get_key(*index));
        }
        let mut points = vec![Vec::new(); layer_count];
        for index in draw_stratified_indices(indices.len(), MAX_DOTS).map(|rank| indices[rank]) {
            if let Some((layer, key)) = get_key(index) {
                let label = self
                    .get_label
                    .map(|get_label| get_label(sample.rows.get(index)));
                points[layer].push((key, label, values[index]));
            }
        }
        let build_layer = |mut points: Vec<([f32; 2], Option<String>, [f64; 2])>| {
            // Coincident points are ordered by label.
            points.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
            let positions = Vec::from_iter(points.iter().map(|(.., position)| *position));
            Layer {
                cloud: if positions.is_empty() {
                    Cloud::Empty
                } else {
                    Cloud::Points(positions)
                },
                labels: points
                    .into_iter()
                    .filter_map(|(_, label, _)| label)
                    .collect(),
                is_sampled: indices.len() > MAX_DOTS,
                is_withheld: false,
            }
        };
        points.into_iter().map(build_layer).collect()
    }
}
