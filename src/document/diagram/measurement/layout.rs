//! The position and size of each node.

use super::MeasurementDiagram;
use crate::document::figure::WIDTH;
use crate::document::figure::canvas::{Area, Font, palette};

pub const FONT_SIZE: f64 = 12.0;
const MARGIN: f64 = 12.0;
const ITEM_HEIGHT: f64 = 18.0;
const ITEM_PITCH: f64 = 22.0;
/// The horizontal distance from a factor to its items.
const LOADING_LENGTH: f64 = 170.0;
/// The minimum height of a factor's band of items, which leaves room for arcs between neighbouring
/// factors.
const MIN_BAND_HEIGHT: f64 = 76.0;
const BAND_GAP: f64 = 12.0;

/// The columns of the diagram, from left to right.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Column {
    /// Higher-order factors.
    HigherOrder,
    /// The other factors.
    Factors,
    Items,
    /// A bifactor model's general factor.
    General,
}

#[derive(Clone, Copy)]
pub struct Node {
    pub area: Area,
    pub column: Column,
    pub color: &'static str,
    pub is_factor: bool,
    /// The factor of its largest loading, other than a general factor.
    pub primary_factor: Option<usize>,
}

pub struct Layout {
    pub nodes: Vec<Node>,
    pub height: f64,
}

impl Node {
    /// The point at which the ray from its centre through `toward` crosses its border.
    pub fn intersect_border(&self, toward: [f64; 2]) -> [f64; 2] {
        let center = self.area.center();
        let offset = [toward[0] - center[0], toward[1] - center[1]];
        let dx = 2.0 * offset[0].abs() / self.area.width();
        let dy = 2.0 * offset[1].abs() / self.area.height();
        let norm = if self.is_factor {
            (dx * dx + dy * dy).sqrt()
        } else {
            dx.max(dy)
        };
        [center[0] + offset[0] / norm, center[1] + offset[1] / norm]
    }

    fn set_position(&mut self, [x, width]: [f64; 2], y: f64) {
        let height = if self.is_factor { 44.0 } else { ITEM_HEIGHT };
        self.area = Area::from_center([x, y], [width, height]);
    }
}

impl MeasurementDiagram {
    fn list_indicators(&self, factor: usize) -> impl Iterator<Item = usize> + Clone {
        self.loadings
            .iter()
            .filter(move |link| link.from == factor)
            .map(|link| link.to)
    }

    /// A factor most of whose items also have another factor, and that has most of the items.
    fn find_general_factor(&self) -> Option<usize> {
        let observed_count = self.observed.len();
        let count_shared_items = |factor: usize| {
            let is_shared = |&item: &usize| {
                self.loadings
                    .iter()
                    .any(|link| link.to == item && link.from != factor)
            };
            self.list_indicators(factor)
                .filter(|&item| item < observed_count)
                .filter(is_shared)
                .count()
        };
        let candidate = (observed_count..observed_count + self.factors.len())
            .max_by_key(|&factor| count_shared_items(factor))?;
        (self.factors.len() > 2 && 5 * count_shared_items(candidate) > 3 * observed_count)
            .then_some(candidate)
    }

    /// The node of each variable, with an empty `area`.
    fn build_nodes(&self) -> Vec<Node> {
        let observed_count = self.observed.len();
        let general = self.find_general_factor();
        let build_node = |variable: usize| {
            let loadings = self.loadings.iter().filter(|link| link.to == variable);
            let specific_loadings = loadings.filter(|link| Some(link.from) != general);
            let primary_factor = specific_loadings
                .max_by(|a, b| {
                    let is_target = |link: &crate::document::diagram::Link| {
                        self.targets.contains(&(link.from, link.to))
                    };
                    (is_target(a).cmp(&is_target(b))).then(a.value.abs().total_cmp(&b.value.abs()))
                })
                .map(|link| link.from);
            let is_higher_order = self
                .list_indicators(variable)
                .min()
                .is_some_and(|min_index| min_index >= observed_count);
            let column = if variable < observed_count {
                Column::Items
            } else if Some(variable) == general {
                Column::General
            } else if is_higher_order {
                Column::HigherOrder
            } else {
                Column::Factors
            };
            let color_factor = if variable < observed_count {
                primary_factor
            } else {
                Some(variable)
            };
            let color = color_factor.map_or(palette::MUTED, |factor| {
                palette::get_series_color(factor - observed_count)
            });
            Node {
                area: Area::default(),
                column,
                color,
                is_factor: variable >= observed_count,
                primary_factor,
            }
        };
        (0..observed_count + self.factors.len())
            .map(build_node)
            .collect()
    }
}

impl Layout {
    pub fn new(diagram: &MeasurementDiagram) -> Self {
        let mut layout = Self {
            nodes: diagram.build_nodes(),
            height: 0.0,
        };
        let [higher_order, factors, items, general] = layout.measure_columns(diagram);
        layout.stack_bands(diagram, factors, items);
        layout.align_with_targets(diagram, Column::HigherOrder, higher_order);
        layout.align_with_targets(diagram, Column::General, general);
        layout.height = layout
            .nodes
            .iter()
            .map(|node| node.area.bottom)
            .fold(0.0, f64::max)
            + MARGIN;
        layout
    }

    fn list_nodes(&self, column: Column) -> Vec<usize> {
        (0..self.nodes.len())
            .filter(|&variable| self.nodes[variable].column == column)
            .collect()
    }

    /// The horizontal centre and the width of each column.
    fn measure_columns(&self, diagram: &MeasurementDiagram) -> [[f64; 2]; 4] {
        let names: Vec<&String> = diagram.observed.iter().chain(&diagram.factors).collect();
        let measure_width = |column: Column, padding: f64, min_width: f64, max_width: f64| {
            let font = Font {
                is_bold: column != Column::Items,
                ..Font::new(FONT_SIZE)
            };
            self.list_nodes(column)
                .iter()
                .map(|&variable| font.measure_width(names[variable]) + padding)
                .fold(min_width, f64::max)
                .min(max_width)
        };
        let has_arcs = |column: Column| {
            let mut links = diagram.correlations.iter().chain(&diagram.loadings);
            links.any(|link| {
                self.nodes[link.from].column == column && self.nodes[link.to].column == column
            })
        };
        let higher_order = measure_width(Column::HigherOrder, 26.0, 84.0, 120.0);
        // With nothing beside the factors, they can be wider, and the diagram is centred.
        let has_spare_width = !has_arcs(Column::Factors)
            && [Column::HigherOrder, Column::General]
                .iter()
                .all(|&column| self.list_nodes(column).is_empty());
        let factors = measure_width(
            Column::Factors,
            26.0,
            84.0,
            if has_spare_width { 240.0 } else { 140.0 },
        );
        let items = measure_width(Column::Items, 14.0, 44.0, 160.0);
        let general = measure_width(Column::General, 26.0, 84.0, 110.0);
        let right_padding = if !self.list_nodes(Column::General).is_empty() {
            general + LOADING_LENGTH - 20.0
        } else if has_spare_width {
            ((WIDTH - factors - LOADING_LENGTH - items) / 2.0 - MARGIN).max(84.0)
        } else if has_arcs(Column::Items) {
            84.0
        } else {
            30.0
        };
        let items_center = WIDTH - MARGIN - right_padding - items / 2.0;
        [
            [
                MARGIN
                    + higher_order / 2.0
                    + if has_arcs(Column::HigherOrder) {
                        56.0
                    } else {
                        10.0
                    },
                higher_order,
            ],
            [
                items_center - items / 2.0 - LOADING_LENGTH - factors / 2.0,
                factors,
            ],
            [items_center, items],
            [WIDTH - MARGIN - general / 2.0, general],
        ]
    }

    /// Gives each factor a band with its items, then stacks the items that have no factor.
    fn stack_bands(&mut self, diagram: &MeasurementDiagram, factors: [f64; 2], items: [f64; 2]) {
        let bands = self.list_nodes(Column::Factors);
        let mut top = MARGIN;
        for band in bands.into_iter().map(Some).chain([None]) {
            let mut band_items: Vec<usize> = band.map_or_else(
                || self.list_nodes(Column::Items),
                |factor| diagram.list_indicators(factor).collect(),
            );
            band_items.retain(|&item| {
                self.nodes[item].column == Column::Items && self.nodes[item].primary_factor == band
            });
            let items_height = band_items.len() as f64 * ITEM_PITCH;
            let height = if band.is_some() {
                items_height.max(MIN_BAND_HEIGHT)
            } else {
                items_height
            };
            for (k, item) in band_items.into_iter().enumerate() {
                self.nodes[item].set_position(
                    items,
                    top + (height - items_height) / 2.0 + (k as f64 + 0.5) * ITEM_PITCH,
                );
            }
            if let Some(variable) = band {
                self.nodes[variable].set_position(factors, top + height / 2.0);
            }
            top += height + BAND_GAP;
        }
    }

    /// Places each node of `column` at the mean height of its targets or, if that would overlap,
    /// under the previous node.
    fn align_with_targets(
        &mut self,
        diagram: &MeasurementDiagram,
        column: Column,
        position: [f64; 2],
    ) {
        let compute_mean_height = |variable: usize| {
            let targets = diagram.loadings.iter().filter(|link| link.from == variable);
            let positioned_nodes = targets
                .map(|link| &self.nodes[link.to])
                .filter(|node| node.column != column);
            let heights: Vec<f64> = positioned_nodes.map(|node| node.area.center()[1]).collect();
            (
                variable,
                heights.iter().sum::<f64>() / heights.len().max(1) as f64,
            )
        };
        let mut preferred_heights: Vec<(usize, f64)> = self
            .list_nodes(column)
            .into_iter()
            .map(compute_mean_height)
            .collect();
        preferred_heights.sort_by(|a, b| a.1.total_cmp(&b.1));
        let mut min_y = MARGIN + 22.0;
        let first_offset = (preferred_heights.len() as f64 - 1.0) * MIN_BAND_HEIGHT / 2.0;
        for (k, (variable, y)) in preferred_heights.into_iter().enumerate() {
            let y = min_y.max(if k == 0 { y - first_offset } else { y });
            self.nodes[variable].set_position(position, y);
            min_y = y + MIN_BAND_HEIGHT;
        }
    }
}
