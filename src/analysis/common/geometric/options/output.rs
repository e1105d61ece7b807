//! What a geometric analysis draws, names and saves.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::analysis::common::axes::options::Names;
use crate::config::spanned::{Columns, Spanned};
use crate::data::resolver::ColumnResolver;
use crate::diagnostic::{ErrorCode, Fault};

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct OutputKeys {
    /// Names for the axes or clusters, each with the markers that identify it:
    /// `{ Illness = ["Fever=yes"] }`. A marker is a numeric variable, a level, or a row or column
    /// of a table. An axis is signed so that its first is positive.
    #[serde(default)]
    pub names: Names,
    /// The maps to draw: `[{ axes = [1, 2], ellipses = ["sex"] }, { axes = [1, 3] }]`. By default
    /// there is one, of the first two axes. A `ca` has no `ellipses`.
    #[serde(default)]
    #[schemars(length(max = 20))]
    pub maps: Vec<Map>,
    /// How to draw individuals on each map that does not set its own `individuals`. It is
    /// `"density"` by default.
    pub individuals: Option<Spanned<IndividualStyle>>,
    /// Writes each row's coordinates, or its cluster, to `scores/<name>.csv`.
    #[serde(default)]
    pub save_scores: Spanned<bool>,
    /// Writes the model to `<name>.model.json`, for scoring new data or reporting a later wave.
    #[serde(default)]
    pub save_model: Spanned<bool>,
    /// Stores tables of over 250,000 cells in `results.json` too.
    #[serde(default)]
    pub save_large_tables: bool,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct Map {
    /// The numbers of the horizontal and the vertical axis.
    pub axes: Spanned<[Axis; 2]>,
    /// Grouping variables. Each gets a map of the individuals by group, with a 95% confidence
    /// ellipse for each mean.
    pub ellipses: Columns,
    /// The scaling of the two sets of points.
    pub scaling: Spanned<Scaling>,
    /// How to draw individuals. By default it is the analysis's `individuals`, or else `"density"`.
    pub individuals: Option<Spanned<IndividualStyle>>,
    /// Draws individuals as points, each with its id or row number. The report then holds
    /// respondent-level data.
    pub label_individuals: Spanned<bool>,
    /// Joins the levels of an ordered variable by a line. Turn it off where the numbers are nominal
    /// codes.
    pub join_levels: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct Axis(#[schemars(range(min = 1, max = 1000))] usize);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Scaling {
    /// Both sets in principal coordinates. Distances are meaningful within each set, but not
    /// between the two.
    #[default]
    Symmetric,
    /// Columns or levels in standard coordinates, so that each row or individual lies at their
    /// weighted mean.
    Asymmetric,
    /// The reverse: each column or level lies at the weighted mean of its rows or individuals.
    AsymmetricColumns,
    /// Greenacre's contribution biplot: the longer a column's or level's arrow, the more it
    /// contributes.
    Contribution,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum IndividualStyle {
    /// Contours of a smoothed density, from which no respondent's answers can be recovered.
    Density,
    /// A dot at each individual's exact position. The report then holds respondent-level data.
    Points,
}

impl IndividualStyle {
    pub fn is_points(key: &Option<Spanned<Self>>) -> bool {
        key.as_deref() == Some(&Self::Points)
    }

    /// Rejects `individuals = "points"` where the data is a matrix.
    pub fn validate(key: &Option<Spanned<Self>>, resolver: &mut ColumnResolver) {
        if let Some(style) = key
            .as_ref()
            .filter(|_| Self::is_points(key) && resolver.layout.is_matrix())
        {
            resolver.require_rows("individuals", style.span);
        }
    }
}

impl Default for Map {
    fn default() -> Self {
        Self {
            axes: [Axis(1), Axis(2)].into(),
            ellipses: Columns::default(),
            scaling: Spanned::default(),
            individuals: None,
            label_individuals: Spanned::default(),
            join_levels: true,
        }
    }
}

impl Map {
    /// The indices of the two axes, from 0.
    pub fn get_axis_indices(&self) -> [usize; 2] {
        self.axes.map(|axis| axis.0 - 1)
    }

    /// Whether the plan asks for individuals at their exact positions.
    pub fn has_points(&self) -> bool {
        *self.label_individuals || IndividualStyle::is_points(&self.individuals)
    }
}

impl OutputKeys {
    /// `axis_count` is the number of axes, where the plan fixes it.
    pub fn resolve_keys(&mut self, axis_count: Option<usize>, resolver: &mut ColumnResolver) {
        super::require_markers(&self.names, resolver);
        resolve_maps(&mut self.maps, &self.individuals, axis_count, resolver);
    }

    /// Rejects every key about individuals, for a kind that has none. `reason` follows "has no
    /// effect" in the message.
    pub fn reject_individuals(&mut self, reason: &str, resolver: &mut ColumnResolver) {
        let mut styles = vec![self.individuals.take()];
        for map in &mut self.maps {
            if !std::mem::take(&mut map.ellipses.value).is_empty() {
                resolver.reject_unused_key("ellipses", map.ellipses.span, reason);
            }
            if *map.label_individuals {
                resolver.reject_unused_key("label_individuals", map.label_individuals.span, reason);
            }
            styles.push(map.individuals.take());
        }
        for style in styles.into_iter().flatten() {
            resolver.reject_unused_key("individuals", style.span, reason);
        }
    }

    /// Rejects `save_contributions` without `save_scores`.
    pub fn validate_contributions(
        &self,
        save_contributions: &Spanned<bool>,
        resolver: &mut ColumnResolver,
    ) {
        if **save_contributions && !*self.save_scores && resolver.is_valid {
            resolver.reject_unused_key(
                "save_contributions",
                save_contributions.span,
                "without `save_scores = true`",
            );
        }
    }

    /// Rejects `scaling`, for a `kind` whose maps have only one.
    pub fn reject_scalings(&self, kind: &str, resolver: &mut ColumnResolver) {
        for map in self
            .maps
            .iter()
            .filter(|map| *map.scaling != Scaling::Symmetric)
        {
            resolver.reject_unused_key(
                "scaling",
                map.scaling.span,
                &format!("in `{kind}`, whose maps have one scaling"),
            );
        }
    }
}

/// `individuals` is the analysis's default for its maps. `axis_count` is the number of axes, where
/// the plan fixes it.
pub fn resolve_maps(
    maps: &mut Vec<Map>,
    individuals: &Option<Spanned<IndividualStyle>>,
    axis_count: Option<usize>,
    resolver: &mut ColumnResolver,
) {
    if maps.is_empty() {
        maps.push(Map::default());
    }
    IndividualStyle::validate(individuals, resolver);
    for map in maps {
        IndividualStyle::validate(&map.individuals, resolver);
        match &map.individuals {
            Some(style) if **style == IndividualStyle::Density && *map.label_individuals => {
                let fault = Fault::new(
                    ErrorCode::Conflict,
                    "`label_individuals` needs points, but `individuals` is `density`",
                );
                resolver.push_error(
                    fault
                        .with_span(style.span)
                        .with_help("remove one of the two keys"),
                );
            }
            None if !*map.label_individuals => map.individuals.clone_from(individuals),
            _ => {}
        }
        let [horizontal, vertical] = map.get_axis_indices();
        let last_axis = horizontal.max(vertical);
        let span = map.axes.span;
        if horizontal == vertical {
            let fault = Fault::new(ErrorCode::InvalidValue, "a map needs two different axes")
                .with_span(span);
            resolver.push_error(fault.with_help("write them as in `axes = [1, 2]`"));
        } else if let Some(axis_count) = axis_count
            && span.is_some()
            && last_axis >= axis_count
        {
            let message = format!(
                "the map needs axis {}, but the analysis keeps {axis_count}",
                last_axis + 1
            );
            resolver.push_error(
                Fault::new(ErrorCode::Conflict, message)
                    .with_span(span)
                    .with_help("keep more axes, or map earlier ones"),
            );
        }
        if !map.ellipses.is_empty() && resolver.require_rows("ellipses", map.ellipses.span) {
            resolver.resolve_optional(&mut map.ellipses, &[]);
        }
    }
}
