//! The diagram of the factors and their items.

use super::{DiagramBuilder, get_ends};
use crate::analysis::common::axes::SALIENT;
use crate::document::Section;
use crate::document::diagram::{Link, MeasurementDiagram};
use crate::i18n::tr;
use crate::stats::sem::Estimate;

impl DiagramBuilder<'_> {
    /// If it `accompanies_structure`, it has only the loadings and the covariances of indicators.
    pub(super) fn add_measurement_diagram(
        &self,
        section: &mut Section,
        name: &str,
        accompanies_structure: bool,
    ) {
        let diagram = self.build_measurement_diagram(accompanies_structure);
        if let Some(picture) = diagram.draw() {
            let caption = self.write_measurement_caption(&diagram, accompanies_structure);
            section.push_figure(self.format_figure_name(name), caption, picture);
        }
    }

    fn build_measurement_diagram(&self, accompanies_structure: bool) -> MeasurementDiagram {
        let model = &self.group.model;
        let structure = &model.structure;
        let observed = Vec::from_iter(
            (0..structure.observed_count)
                .filter(|&variable| !accompanies_structure || structure.is_indicator(variable)),
        );
        let build_link = |estimate: &Estimate| {
            let [from, to] = get_ends(estimate).map(|variable| {
                observed.partition_point(|&other| other < variable)
                    + variable.saturating_sub(structure.observed_count)
            });
            Link {
                from,
                to,
                value: estimate.standardized.value,
            }
        };
        // Each item keeps its loading on a general factor, and its targets or else its largest other one.
        let general = structure.find_general_factor();
        let is_target = |loading: &Estimate| {
            let [factor, item] = get_ends(loading);
            (structure.get_target_items(factor)).map(|items| items.contains(&item))
        };
        let is_minor = |loading: &&Estimate| {
            let [factor, item] = get_ends(loading);
            let magnitude = loading.standardized.value.abs();
            let is_larger = |other: &&Estimate| {
                let [other_factor, other_item] = get_ends(other);
                other_item == item
                    && Some(other_factor) != general
                    && other.standardized.value.abs() > magnitude
            };
            structure.is_exploratory(factor)
                && Some(factor) != general
                && magnitude < SALIENT
                && is_target(loading).map_or_else(
                    || self.loadings.iter().any(is_larger),
                    |is_target| !is_target,
                )
        };
        let (minor_loadings, loadings): (Vec<&Estimate>, Vec<&Estimate>) =
            self.loadings.iter().copied().partition(is_minor);
        let covariances = self.covariances.iter().copied().filter(|covariance| {
            !accompanies_structure
                || get_ends(covariance)
                    .into_iter()
                    .all(|end| self.is_observed_indicator(end))
        });
        MeasurementDiagram {
            observed: model.select_names(observed.iter().copied()),
            factors: model.get_factor_names().to_vec(),
            targets: (loadings.iter().copied())
                .filter(|loading| is_target(loading) == Some(true))
                .map(build_link)
                .map(|link| (link.from, link.to))
                .collect(),
            loadings: loadings.into_iter().map(build_link).collect(),
            minor_loadings: minor_loadings.into_iter().map(build_link).collect(),
            correlations: covariances.map(build_link).collect(),
            group_label: self.group.label.clone(),
        }
    }

    fn write_measurement_caption(
        &self,
        diagram: &MeasurementDiagram,
        accompanies_structure: bool,
    ) -> String {
        let mut caption = self.begin_caption(if accompanies_structure {
            tr!("The measurement model")
        } else {
            tr!("The model")
        });
        if !diagram.factors.is_empty() {
            caption += tr!(" Ovals are factors and boxes are observed variables.");
        }
        if !diagram.correlations.is_empty() {
            caption += tr!(
                " Arcs with two heads are correlations; between variables that arrows lead to, they \
                 are those of the residuals."
            );
        }
        let loadings = &diagram.loadings;
        if loadings
            .iter()
            .any(|a| loadings.iter().any(|b| a.to == b.to && a.from != b.from))
        {
            caption += if diagram.targets.is_empty() {
                tr!(
                    " An item stands beside the factor that it loads on most; dashed arrows are its other \
                 loadings."
                )
            } else {
                tr!(
                    " An item stands beside the factor that it is expected on; dashed arrows are its other loadings."
                )
            };
        }
        if !diagram.minor_loadings.is_empty() {
            caption += &tr!(
                " Faint lines are cross-loadings under {SALIENT} in absolute value.",
                SALIENT
            );
        }
        caption
    }
}
