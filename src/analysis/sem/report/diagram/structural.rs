//! The diagram of the regressions, and of growth curves.

use super::{DiagramBuilder, get_ends, is_fixed};
use crate::document::Section;
use crate::document::diagram::{Edge, EdgeKind, StructuralDiagram, Variable};
use crate::i18n::{format_decimal, tr};
use crate::stats::sem::{Estimate, ParameterKey};

/// If the observed predictors have more correlations than this, none is drawn.
const MAX_PREDICTOR_CORRELATIONS: usize = 3;
const MAX_CORRELATIONS: usize = 15;

impl DiagramBuilder<'_> {
    /// By variable, whether it is an observed indicator with no part in the structural model.
    pub(super) fn mark_items(&self) -> Vec<bool> {
        let variables = 0..self.group.model.names.len();
        let mut is_item =
            Vec::from_iter(variables.map(|variable| self.is_observed_indicator(variable)));
        let time_scores = self
            .loadings
            .iter()
            .filter(|loading| self.is_time_score(loading));
        for end in self
            .regressions
            .iter()
            .chain(time_scores)
            .flat_map(|path| get_ends(path))
        {
            is_item[end] = false;
        }
        for ends in self
            .covariances
            .iter()
            .map(|covariance| get_ends(covariance))
        {
            if !ends.into_iter().all(|end| self.is_observed_indicator(end)) {
                for end in ends {
                    is_item[end] = false;
                }
            }
        }
        is_item
    }

    /// Whether an item has a cross-loading or a covariance, which only the measurement diagram shows.
    pub(super) fn has_item_relations(&self, is_item: &[bool]) -> bool {
        let has_item =
            |estimate: &&Estimate| get_ends(estimate).into_iter().any(|end| is_item[end]);
        let item_count = is_item.iter().filter(|is_item| **is_item).count();
        self.loadings.iter().copied().filter(has_item).count() > item_count
            || self.covariances.iter().any(has_item)
    }

    fn is_time_score(&self, loading: &Estimate) -> bool {
        self.growth_factors.contains(&get_ends(loading)[0])
    }

    pub(super) fn add_structural_diagram(
        &self,
        section: &mut Section,
        is_item: &[bool],
        shows_items: bool,
    ) {
        let (covariances, notes) = self.select_covariances(is_item);
        let diagram = self.build_structural_diagram(is_item, shows_items, &covariances);
        if let Some(picture) = diagram.draw() {
            let caption = self.write_structural_caption(&diagram, is_item, shows_items) + &notes;
            section.push_figure(self.format_figure_name("path-diagram"), caption, picture);
        } else if !diagram.edges.is_empty() {
            section.push_paragraph(tr!(
                "The structural model is too large for a legible diagram."
            ));
        }
    }

    /// The covariances to draw, and the sentences on those that are omitted.
    fn select_covariances(&self, is_item: &[bool]) -> (Vec<&Estimate>, String) {
        let structure = &self.group.model.structure;
        let mut covariances: Vec<&Estimate> = self.covariances.clone();
        covariances.retain(|covariance| !get_ends(covariance).into_iter().any(|end| is_item[end]));
        let mut notes = String::new();
        let is_between_predictors = |covariance: &&Estimate| {
            get_ends(covariance)
                .into_iter()
                .all(|end| self.is_observed(end) && !structure.is_endogenous(end))
        };
        if covariances
            .iter()
            .copied()
            .filter(is_between_predictors)
            .count()
            > MAX_PREDICTOR_CORRELATIONS
        {
            covariances.retain(|covariance| !is_between_predictors(covariance));
            notes += tr!(" The correlations among the observed predictors are not drawn.");
        }
        if covariances.len() > MAX_CORRELATIONS {
            covariances.sort_by(|a, b| {
                b.standardized
                    .value
                    .abs()
                    .total_cmp(&a.standardized.value.abs())
            });
            covariances.truncate(MAX_CORRELATIONS);
            notes += &tr!(
                " Only the {} strongest correlations are drawn.",
                MAX_CORRELATIONS
            );
        }
        (covariances, notes)
    }

    fn build_structural_diagram(
        &self,
        is_item: &[bool],
        shows_items: bool,
        covariances: &[&Estimate],
    ) -> StructuralDiagram {
        let variables = Vec::from_iter((0..is_item.len()).filter(|&variable| !is_item[variable]));
        let mut edges = Vec::new();
        for (kind, estimates) in [
            (EdgeKind::Regression, &self.regressions[..]),
            (EdgeKind::Loading, &self.loadings[..]),
            (EdgeKind::Covariance, covariances),
        ] {
            for estimate in estimates {
                if let [Ok(from), Ok(to)] =
                    get_ends(estimate).map(|end| variables.binary_search(&end))
                {
                    let interval = estimate.standardized.lower..=estimate.standardized.upper;
                    edges.push(Edge {
                        from,
                        to,
                        kind,
                        label: self.format_edge_label(kind, estimate),
                        is_dashed: !is_fixed(estimate) && interval.contains(&0.0),
                    });
                }
            }
        }
        let mut diagram = StructuralDiagram {
            variables: variables
                .iter()
                .map(|&variable| self.build_variable(variable))
                .collect(),
            edges,
            group_label: self.group.label.clone(),
        };
        for item in (0..is_item.len()).filter(|&item| shows_items && is_item[item]) {
            if let Some(loading) = self.find_main_loading(item)
                && let Ok(factor) = variables.binary_search(&get_ends(loading)[0])
            {
                let name = self.group.model.names[item].clone();
                diagram.variables[factor]
                    .items
                    .push((name, loading.standardized.value));
            }
        }
        diagram
    }

    fn format_edge_label(&self, kind: EdgeKind, estimate: &Estimate) -> String {
        if kind == EdgeKind::Loading && self.is_time_score(estimate) {
            let value = estimate.unstandardized.value;
            format_decimal(value, if value.fract() == 0.0 { 0 } else { 2 })
        } else {
            format_decimal(estimate.standardized.value, 2)
        }
    }

    fn build_variable(&self, variable: usize) -> Variable {
        let model = &self.group.model;
        let r_squared = self.group.r_squared[variable];
        let annotation = if r_squared.is_finite() {
            Some(format!("R² = {}", format_decimal(r_squared, 2)))
        } else {
            self.find_growth_mean(variable)
                .map(|mean| format!("M = {}", format_decimal(mean, 2)))
        };
        Variable {
            name: model.names[variable].clone(),
            factor_index: variable.checked_sub(model.structure.observed_count),
            annotation,
            items: Vec::new(),
        }
    }

    /// `None` unless `variable` is an exogenous growth factor with an estimated mean.
    fn find_growth_mean(&self, variable: usize) -> Option<f64> {
        let mean = self.find_estimate(ParameterKey::Intercept(variable))?;
        let is_exogenous = !self.group.model.structure.is_endogenous(variable);
        (self.growth_factors.contains(&variable) && is_exogenous && !is_fixed(mean))
            .then_some(mean.unstandardized.value)
    }

    fn write_structural_caption(
        &self,
        diagram: &StructuralDiagram,
        is_item: &[bool],
        shows_items: bool,
    ) -> String {
        let has_kind = |kind| diagram.edges.iter().any(|edge| edge.kind == kind);
        let has_items = is_item.contains(&true);
        let has_r_squared = (0..is_item.len())
            .any(|variable| !is_item[variable] && self.group.r_squared[variable].is_finite());
        let has_loadings = has_kind(EdgeKind::Loading) || (has_items && shows_items);
        let sentences = [
            (
                self.group.model.structure.factor_count() > 0,
                tr!(" Ovals are factors and boxes are observed variables."),
            ),
            (
                has_kind(EdgeKind::Regression) && has_loadings,
                tr!(
                    " The arrows that do not lead from a factor to its indicators are regressions."
                ),
            ),
            (
                !self.growth_factors.is_empty(),
                tr!(" The loadings of the growth factors are unstandardised."),
            ),
            (
                self.growth_factors
                    .iter()
                    .any(|&factor| self.find_growth_mean(factor).is_some()),
                tr!(" M is a factor's unstandardised mean."),
            ),
            (
                has_kind(EdgeKind::Covariance),
                tr!(
                    " Arcs with two heads are correlations; between variables that arrows lead to, \
                     they are those of the residuals."
                ),
            ),
            (
                diagram.edges.iter().any(|edge| edge.is_dashed),
                tr!(" A dashed line is not significant: its 95% CI includes 0."),
            ),
            (
                has_r_squared,
                tr!(" R² is the share of a variable's variance that the model explains."),
            ),
            (has_items && !shows_items, tr!(" The items are omitted.")),
            (
                shows_items && self.has_item_relations(is_item),
                tr!(" The items' cross-loadings and residual correlations are omitted."),
            ),
        ];
        let mut caption = self.begin_caption(if has_items && !shows_items {
            tr!("The structural model")
        } else {
            tr!("The model")
        });
        for (applies, sentence) in sentences {
            if applies {
                caption += sentence;
            }
        }
        caption
    }
}
