//! The maps of a wave and the fitted sample on the saved axes.

use crate::analysis::common::geometric::factor_map::{
    FactorMap, create_centre_point, describe_paths,
};
use crate::analysis::common::geometric::plot_data::PlotData;
use crate::analysis::wave::results::{GroupComparison, WaveResults};
use crate::document::Section;
use crate::document::figure::{Point, Series};
use crate::i18n::tr;
use crate::results::Table;
use crate::saved_model::{Kind, Model, Scoring};

pub fn write_maps(results: &WaveResults, model: &Model, plot_data: &PlotData) -> Section {
    let mut section = Section::new(tr!("Maps on the saved axes"));
    for map in FactorMap::list_maps(plot_data) {
        match model.scoring {
            Scoring::Profile { .. } => add_table_map(&mut section, &map, results),
            Scoring::Crossed { .. } if model.kind == Kind::Ca => {}
            _ => add_individuals_map(&mut section, &map, results, model),
        }
        if let Some(levels) = &results.levels
            && !model.scoring.is_table()
        {
            add_levels_map(&mut section, &map, levels, model);
        }
        // Factors can be oblique, so they get no correlation circle. The chapter's table has their
        // correlations.
        if matches!(model.kind, Kind::Pca | Kind::Famd | Kind::Mca) {
            let correlations = results
                .variables
                .as_ref()
                .map(|variables| &variables.correlations);
            let active =
                retain_finite_points(build_optional_series(&map, tr!("This wave"), correlations));
            let supplementary = results
                .supplementary
                .covariates
                .as_ref()
                .map(|covariates| &covariates.correlations);
            map.add_circle(&mut section, active, None, supplementary);
        }
        map.add_groupings(&mut section);
    }
    section
}

fn add_table_map(section: &mut Section, map: &FactorMap, results: &WaveResults) {
    let column_coordinates = results
        .levels
        .as_ref()
        .map(|levels| &levels.fitted_positions);
    let series = vec![
        build_optional_series(map, tr!("This wave"), results.row_coordinates.as_ref()),
        build_optional_series(map, tr!("The model's columns"), column_coordinates),
    ];
    let caption = tr!(
        "The columns are in standard coordinates, and each row lies at the mean of its own counts."
    );
    map.add_map(
        section,
        "rows",
        caption,
        &map.build_map(tr!("The new rows"), series),
    );
}

fn add_individuals_map(
    section: &mut Section,
    map: &FactorMap,
    results: &WaveResults,
    model: &Model,
) {
    let title = tr!("This wave's individuals");
    let caption = tr!("Individuals are scored with the saved weights.");
    let select_plane = |coordinates: &[f64]| {
        map.plane
            .map(|axis| coordinates.get(axis).copied().unwrap_or(0.0))
    };
    if model.clusters.is_empty() {
        let build_mean_series = |name: &str, means: &[f64]| Series {
            name: name.to_owned(),
            centroid: Some(create_centre_point(select_plane(means), name)),
            ..Series::default()
        };
        // In an MCA the groups' coordinates are on the scale of the levels, so the mean scores are
        // used instead.
        let group_means = results
            .supplementary
            .groups
            .as_ref()
            .map(|groups| &groups.get_mean_scores().estimates);
        let series = vec![
            build_mean_series(tr!("Mean of this wave"), &results.scores.moments.means),
            build_mean_series(tr!("Fitted mean"), &results.scores.moments.fitted_means),
            map.build_passive_series(tr!("Supplementary groups in this wave"), group_means),
        ];
        let caption = [caption, describe_paths(&series)].concat();
        map.add_individuals(section, "individuals", title, &caption, series);
    } else {
        let mut clusters = Vec::new();
        for (cluster, fitted) in model.clusters.iter().zip(&model.fitted.clusters) {
            let is_withheld = fitted.position.contains(&None);
            clusters.push((
                tr!("wave|Cluster {}", cluster.name),
                (!is_withheld).then(|| select_plane(&cluster.centre)),
            ));
        }
        let caption = [
            caption,
            tr!(" A large marker is a cluster's centre in the fitted sample."),
        ]
        .concat();
        map.add_clusters(section, "individuals", title, &caption, clusters);
    }
}

fn add_levels_map(section: &mut Section, map: &FactorMap, levels: &GroupComparison, model: &Model) {
    let mut wave = map.build_series(tr!("This wave"), &levels.positions);
    let mut fitted = map.build_series(tr!("Fitted sample"), &levels.fitted_positions);
    wave.paths.clear();
    fitted.paths.clear();
    for (from, to) in fitted.points.iter_mut().zip(&wave.points) {
        from.label.clear();
        if is_finite_point(from) && is_finite_point(to) && from.position != to.position {
            fitted.paths.push(vec![from.position, to.position]);
        }
    }
    let series = vec![
        retain_finite_points(wave),
        Series {
            is_supplementary: true,
            is_muted: true,
            ..retain_finite_points(fitted)
        },
    ];
    let caption = if matches!(model.scoring, Scoring::Crossed { .. }) {
        tr!(
            "The columns stay at their fitted standard coordinates. Each row lies at the mean of \
             its people's columns, with a line from where it lay in the fitted sample. Small \
             groups are left out."
        )
    } else {
        tr!(
            "Each level lies at the mean scores of its people, with a line from where it lay in \
             the fitted sample. Small groups are left out."
        )
    };
    map.add_map(
        section,
        "levels",
        caption,
        &map.build_map(tr!("How the levels moved"), series),
    );
}

/// The series is empty without `coordinates`.
fn build_optional_series(map: &FactorMap, title: &str, coordinates: Option<&Table>) -> Series {
    coordinates
        .map(|table| map.build_series(title, table))
        .unwrap_or_default()
}

fn is_finite_point(point: &Point) -> bool {
    point
        .position
        .iter()
        .all(|coordinate| coordinate.is_finite())
}

fn retain_finite_points(mut series: Series) -> Series {
    series.points.retain(is_finite_point);
    series
}
