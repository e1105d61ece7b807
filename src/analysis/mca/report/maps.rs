//! The maps of levels, individuals and variables.

use crate::analysis::common::categorical::maps::{add_variable_map, build_level_series};
use crate::analysis::common::geometric::chapter::aids::Aids;
use crate::analysis::common::geometric::chapter::{GeometricChapter, create_map_section};
use crate::analysis::common::geometric::factor_map::{FactorMap, describe_paths};
use crate::analysis::common::geometric::options::Scaling;
use crate::analysis::mca::results::{AxisTables, Inertia, McaResults};
use crate::document::Section;
use crate::document::figure::Series;
use crate::i18n::tr;

/// Up to this many supplementary and passive levels always share the map of the active levels.
const MAX_OVERLAID_POINTS: usize = 4;
/// More of them share it if it then has at most this many points.
const MAX_COMBINED_POINTS: usize = 40;

pub fn write_section(
    chapter: &GeometricChapter,
    results: &McaResults,
    tables: &AxisTables,
    levels: &Aids,
) -> Section {
    let mut section = create_map_section(chapter.is_noise());
    for map in FactorMap::list_maps(chapter.plot_data) {
        let passive_coordinates = tables
            .passive_levels
            .as_ref()
            .map(|passive| &passive.coordinates);
        let passive = [
            map.build_passive_series(
                tr!("Supplementary levels"),
                results.common.get_supplementary_coordinates(),
            ),
            map.build_passive_series(tr!("Passive levels"), passive_coordinates),
        ];
        add_level_maps(&mut section, &map, levels, passive);
        add_individual_map(&mut section, &map, &results.inertia, tables, levels);
        map.add_groupings(&mut section);
        let caption = tr!(
            "A variable's place on an axis is its η²: how much of the axis lies between its \
             levels."
        );
        add_variable_map(&mut section, &map, &tables.eta2, &results.common, caption);
        map.add_circle(
            &mut section,
            Series::default(),
            None,
            results.common.get_supplementary_correlations(),
        );
    }
    section
}

/// Adds the map of the active `levels`. The `passive` series get a separate map if they would crowd
/// it.
fn add_level_maps(section: &mut Section, map: &FactorMap, levels: &Aids, passive: [Series; 2]) {
    let count_points = |series: &[Series]| {
        series
            .iter()
            .map(|series| series.points.len())
            .sum::<usize>()
    };
    let mut series = build_level_series(map, levels);
    let passive_count = count_points(&passive);
    let is_combined = passive_count <= MAX_OVERLAID_POINTS
        || count_points(&series) + passive_count <= MAX_COMBINED_POINTS;
    if is_combined {
        series.extend_from_slice(&passive);
    }
    let explanation = tr!(
        "Levels of different variables lie close together when the same people chose them. Rare \
         levels lie far from the origin for that reason alone, so judge a level by its \
         contribution."
    );
    let caption = [
        explanation,
        describe_paths(&series),
        &map.describe_low_cos2(&[levels.cos2]),
    ]
    .concat();
    map.add_map(
        section,
        "levels",
        &caption,
        &map.build_map(tr!("The levels"), series),
    );
    if !is_combined {
        let explanation =
            tr!("Each is placed by the people who have it. This map has a scale of its own.");
        let caption = [explanation, describe_paths(&passive)].concat();
        let figure = map.build_map(
            tr!("The levels that did not shape the axes"),
            passive.into(),
        );
        map.add_map(section, "supplementary", &caption, &figure);
    }
}

fn add_individual_map(
    section: &mut Section,
    map: &FactorMap,
    inertia: &Inertia,
    tables: &AxisTables,
    levels: &Aids,
) {
    // The levels in standard coordinates, times `get_scale` of the variance of each axis's scores.
    let scale_levels = |get_scale: fn(f64) -> f64| {
        let get_factor = |axis: usize| {
            get_scale(inertia.get_score_variances()[axis]) / inertia.table.singular_values[axis]
        };
        build_level_series(map, levels)
            .into_iter()
            .map(|series| map.scale_series(series, get_factor))
            .collect()
    };
    let (series, explanation): (Vec<Series>, _) = match *map.keys.scaling {
        Scaling::Symmetric => (
            scale_levels(f64::sqrt),
            tr!(
                "Both are in the indicator matrix's principal coordinates. An individual lies in \
                 the direction of the levels that they chose, but the distance between an \
                 individual and a level has no meaning."
            ),
        ),
        Scaling::Asymmetric if tables.passive_levels.is_some() => (
            scale_levels(|_| 1.0),
            tr!(
                "Levels are in standard coordinates. Each individual lies towards the active \
                 levels that they chose, but not at their mean, because passive levels do not \
                 count."
            ),
        ),
        Scaling::Asymmetric => (
            scale_levels(|_| 1.0),
            tr!(
                "Levels are in standard coordinates, so each individual lies at the mean of the \
                 levels that they chose."
            ),
        ),
        Scaling::AsymmetricColumns => (
            scale_levels(|variance| variance),
            tr!("Each level lies at the mean of the individuals who chose it."),
        ),
        Scaling::Contribution => {
            let series = map.build_active_series(
                tr!("Active levels"),
                &tables.levels.contribution_coordinates,
                levels,
            );
            (
                vec![Series {
                    has_arrows: true,
                    paths: Vec::new(),
                    ..series
                }],
                tr!(
                    "The square of an arrow's reach along an axis is that level's share of the \
                     axis."
                ),
            )
        }
    };
    let caption = [explanation, describe_paths(&series)].concat();
    map.add_individuals(
        section,
        "individuals",
        tr!("The individuals with the levels"),
        &caption,
        series,
    );
}
