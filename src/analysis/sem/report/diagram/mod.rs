//! Chooses the path diagrams of a model, and writes their captions.

mod measurement;
mod structural;

use crate::analysis::sem::results::FittedGroup;
use crate::document::Section;
use crate::i18n::{quote_name, tr};
use crate::stats::sem::{Estimate, ParameterKey, Path};

/// By default, more items than this are drawn in a separate diagram.
const MAX_INLINE_ITEMS: usize = 18;
const MAX_GROUPS: usize = 6;

/// The estimates that are drawn, which omit those that are fixed at 0.
struct DiagramBuilder<'a> {
    group: &'a FittedGroup,
    loadings: Vec<&'a Estimate>,
    regressions: Vec<&'a Estimate>,
    covariances: Vec<&'a Estimate>,
    /// The intercepts and slopes of growth curves.
    growth_factors: Vec<usize>,
}

/// Adds the diagrams of each group. `diagram_items` is the plan's key.
pub fn add_diagrams(section: &mut Section, groups: &[FittedGroup], diagram_items: Option<bool>) {
    if groups.len() > MAX_GROUPS {
        section.push_paragraph(tr!(
            "Only the first {} groups have a path diagram.",
            MAX_GROUPS
        ));
    }
    for group in groups.iter().take(MAX_GROUPS) {
        add_group_diagrams(section, group, diagram_items);
    }
}

/// Adds the structural diagram, the measurement diagram or both.
fn add_group_diagrams(section: &mut Section, group: &FittedGroup, diagram_items: Option<bool>) {
    let builder = DiagramBuilder::new(group);
    let is_structural = !builder.regressions.is_empty() || !builder.growth_factors.is_empty();
    if !is_structural && diagram_items != Some(false) {
        return builder.add_measurement_diagram(section, "path-diagram", false);
    }
    let is_item = builder.mark_items();
    let item_count = is_item.iter().filter(|is_item| **is_item).count();
    let has_item_relations = builder.has_item_relations(&is_item);
    let shows_items =
        diagram_items.unwrap_or(item_count <= MAX_INLINE_ITEMS && !has_item_relations);
    builder.add_structural_diagram(section, &is_item, shows_items);
    if diagram_items != Some(false) && (!shows_items || has_item_relations) {
        builder.add_measurement_diagram(section, "measurement-diagram", true);
    }
}

fn is_fixed(estimate: &Estimate) -> bool {
    estimate.unstandardized.standard_error.is_nan()
}

fn get_ends(estimate: &Estimate) -> [usize; 2] {
    estimate.key.get_variable_indices()
}

impl<'a> DiagramBuilder<'a> {
    fn new(group: &'a FittedGroup) -> Self {
        let mut builder = Self {
            group,
            loadings: Vec::new(),
            regressions: Vec::new(),
            covariances: Vec::new(),
            growth_factors: Vec::new(),
        };
        builder.growth_factors = builder.find_growth_factors();
        for estimate in &group.estimates {
            let [from, to] = get_ends(estimate);
            if from == to || (is_fixed(estimate) && estimate.unstandardized.value == 0.0) {
                continue;
            }
            match estimate.key {
                ParameterKey::Path(path) if group.model.structure.loadings.contains(&path) => {
                    builder.loadings.push(estimate);
                }
                ParameterKey::Path(_) => builder.regressions.push(estimate),
                _ => builder.covariances.push(estimate),
            }
        }
        builder
    }

    /// The loading of `item` with the largest standardised magnitude.
    fn find_main_loading(&self, item: usize) -> Option<&'a Estimate> {
        let loadings = self
            .loadings
            .iter()
            .copied()
            .filter(|loading| get_ends(loading)[1] == item);
        loadings.max_by(|a, b| {
            a.standardized
                .value
                .abs()
                .total_cmp(&b.standardized.value.abs())
        })
    }

    fn is_observed(&self, variable: usize) -> bool {
        variable < self.group.model.structure.observed_count
    }

    fn is_observed_indicator(&self, variable: usize) -> bool {
        self.is_observed(variable) && self.group.model.structure.is_indicator(variable)
    }

    fn find_estimate(&self, key: ParameterKey) -> Option<&Estimate> {
        self.group
            .estimates
            .iter()
            .find(|estimate| estimate.key == key)
    }

    /// An intercept factor has every loading fixed at 1. Its slopes have no other indicators, and
    /// two or more fixed loadings.
    fn find_growth_factors(&self) -> Vec<usize> {
        let structure = &self.group.model.structure;
        let list_fixed_values = |from: usize| {
            let loadings = structure
                .list_indicators(from)
                .filter_map(|to| self.find_estimate(ParameterKey::Path(Path { from, to })));
            Vec::from_iter(
                loadings
                    .filter(|loading| is_fixed(loading))
                    .map(|loading| loading.unstandardized.value),
            )
        };
        let mut factors = Vec::new();
        for intercept in structure.get_factor_indices() {
            let occasions = Vec::from_iter(structure.list_indicators(intercept));
            if list_fixed_values(intercept) != vec![1.0; occasions.len()] {
                continue;
            }
            for slope in structure.get_factor_indices() {
                let values = list_fixed_values(slope);
                if values.iter().any(|value| *value != values[0])
                    && structure
                        .list_indicators(slope)
                        .all(|indicator| occasions.contains(&indicator))
                {
                    factors.extend([intercept, slope]);
                }
            }
        }
        factors
    }

    fn format_figure_name(&self, name: &str) -> String {
        match self.group.label {
            Some(_) => format!("{name}-{}", self.group.index + 1),
            None => name.to_owned(),
        }
    }

    /// The first sentence of a caption, which is also the figure's alternative text.
    fn begin_caption(&self, subject: &str) -> String {
        match &self.group.label {
            Some(label) => tr!(
                "{subject} with its standardised estimates in the group {}.",
                quote_name(label),
                subject
            ),
            None => tr!("{subject} with its standardised estimates.", subject),
        }
    }
}
