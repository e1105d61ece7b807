//! The correlation circles and biplots of a principal component analysis.

use super::PcaChapter;
use crate::analysis::common::geometric::chapter::aids::Aids;
use crate::analysis::common::geometric::chapter::create_map_section;
use crate::analysis::common::geometric::factor_map::FactorMap;
use crate::analysis::common::geometric::options::Scaling;
use crate::analysis::pca::results::ComponentTables;
use crate::document::Section;
use crate::document::figure::{CloudStyle, Series};
use crate::i18n::tr;
use crate::numeric::compute_max_magnitude;

/// More would hide the individuals.
const MAX_ARROWS: usize = 30;

impl PcaChapter<'_> {
    pub(super) fn write_maps(&self, components: &ComponentTables, aids: &Aids) -> Section {
        let mut section = create_map_section(self.common.is_noise());
        let supplementary = self.results.common.get_supplementary_correlations();
        for map in FactorMap::list_maps(self.common.plot_data) {
            let variables =
                map.build_active_series(tr!("Active variables"), &components.correlations, aids);
            map.add_circle(
                &mut section,
                variables,
                Some(&components.cos2),
                supplementary,
            );
            self.add_biplot(&mut section, &map, components, aids);
            map.add_groupings(&mut section);
        }
        let has_second_axis = self.results.retention.eigenvalues.len() > 1;
        if self.common.axis_count() == 1
            && has_second_axis
            && self.keys.rotation.get_target().is_empty()
        {
            section.push_paragraph(tr!("With one component, every point lies on a line. For \
                                     a plane, set `factors = 2`."));
        }
        section
    }

    fn add_biplot(
        &self,
        section: &mut Section,
        map: &FactorMap,
        components: &ComponentTables,
        aids: &Aids,
    ) {
        let individuals = &map.individuals.active;
        if individuals.cloud.is_empty() && !individuals.is_withheld {
            return;
        }
        let (coordinates, meaning) = match *map.keys.scaling {
            Scaling::Symmetric | Scaling::AsymmetricColumns => {
                (&components.loadings, tr!("the variables' loadings"))
            }
            Scaling::Asymmetric | Scaling::Contribution => (
                &components.contribution_coordinates,
                tr!("the signed roots of the variables' contributions"),
            ),
        };
        let mut arrows = Series {
            has_arrows: true,
            ..map.build_active_series(tr!("Variables"), coordinates, aids)
        };
        let is_truncated = arrows.points.len() > MAX_ARROWS;
        if is_truncated {
            arrows
                .points
                .sort_by(|a, b| b.priority.total_cmp(&a.priority));
            arrows.points.truncate(MAX_ARROWS);
        }
        // Arrows have no unit in common with individuals, so they are scaled to the extent of the
        // cloud.
        let arrow_extent = compute_max_magnitude(
            &arrows
                .points
                .iter()
                .flat_map(|point| point.position)
                .collect::<Vec<_>>(),
        );
        let bounds = individuals
            .cloud
            .list_bounds(CloudStyle::Background, map.axis_count() == 1);
        let arrow_scale =
            round_arrow_scale(0.8 * compute_max_magnitude(bounds.as_flattened()) / arrow_extent);
        let mut caption = tr!(
            "Individuals are in score units. Arrows are {meaning}, times {stretch}. Individuals \
             who lie far along an arrow tend to be high on that variable; the distance to its tip \
             has no meaning.",
            meaning,
            stretch = arrow_scale
        );
        if is_truncated {
            caption += &tr!(
                " Only the {MOST_ARROWS} variables that contribute most are drawn.",
                MOST_ARROWS = MAX_ARROWS
            );
        }
        let series = vec![
            map.scale_series(arrows, |_| arrow_scale),
            map.build_passive_series(
                tr!("Group means"),
                self.results.common.get_supplementary_coordinates(),
            ),
        ];
        map.add_individuals(section, "biplot", tr!("The biplot"), &caption, series);
    }
}

/// `ratio` to two significant digits, so that the caption states it exactly. It is 1 if `ratio` is
/// 0 or not finite.
fn round_arrow_scale(ratio: f64) -> f64 {
    format!("{ratio:.1e}")
        .parse()
        .ok()
        .filter(|scale: &f64| scale.is_normal())
        .unwrap_or(1.0)
}
