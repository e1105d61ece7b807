//! The series and maps that MCA and FAMD share.

use crate::analysis::common::geometric::chapter::aids::Aids;
use crate::analysis::common::geometric::factor_map::FactorMap;
use crate::analysis::common::geometric::plot_data::Variable;
use crate::analysis::common::geometric::results::GeometricResults;
use crate::document::Section;
use crate::document::figure::{ScatterPlot, Series};
use crate::i18n::tr;
use crate::results::Table;

/// Up to this many variables each get a series, and so a colour and a marker shape.
const MAX_SERIES: usize = 6;

/// The active levels: a series for each variable, or one series for more than `MAX_SERIES`
/// variables.
pub fn build_level_series(map: &FactorMap, levels: &Aids) -> Vec<Series> {
    let combined = map.build_active_series(tr!("Active levels"), levels.coordinates, levels);
    let variables = Vec::from_iter(
        map.plot_data
            .variables
            .iter()
            .filter(|variable| variable.is_active),
    );
    if variables.len() > MAX_SERIES {
        return vec![combined];
    }
    let build_series = |variable: &Variable| {
        let labelled_points = levels.coordinates.rows.iter().zip(&combined.points);
        let points = Vec::from_iter(
            labelled_points
                .filter(|(label, _)| variable.labels.contains(label))
                .map(|(_, point)| point.clone()),
        );
        let joins_points = |path: &&Vec<[f64; 2]>| {
            path.iter()
                .all(|at| points.iter().any(|point| point.position == *at))
        };
        let paths = combined
            .paths
            .iter()
            .filter(joins_points)
            .cloned()
            .collect();
        Series {
            name: variable.name.clone(),
            points,
            paths,
            ..Series::default()
        }
    };
    variables.into_iter().map(build_series).collect()
}

/// Adds the map of the variables, at their `associations` (η² or r²) with the two axes.
pub fn add_variable_map(
    section: &mut Section,
    map: &FactorMap,
    associations: &Table,
    results: &GeometricResults,
    caption: &str,
) {
    if map.axis_count() < 2 {
        return;
    }
    let supplementary_eta2 = results
        .supplementary
        .groups
        .as_ref()
        .map(|groups| &groups.eta2);
    let series = vec![
        map.build_series(tr!("Active variables"), associations),
        map.build_passive_series(tr!("Supplementary variables"), supplementary_eta2),
    ];
    let figure = ScatterPlot {
        priority_criterion: tr!("follow the axes most closely").to_owned(),
        starts_at_origin: true,
        ..map.build_map(tr!("The variables"), series)
    };
    map.add_map(section, "variables", caption, &figure);
}
