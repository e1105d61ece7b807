//! The parts of a report that describe any table of loadings.

use crate::analysis::common::rotation::Rotation;
use crate::document::figure::HeatMap;
use crate::document::sources::Methods;
use crate::document::{Picture, sources};
use crate::i18n::{format_count, tr};
use crate::results::Table;

/// A summary names the strongest items of at most this many factors.
pub const MAX_DESCRIBED_FACTORS: usize = 8;

/// The methods paragraph's sentence on how the loadings were rotated.
pub fn add_rotation_sentence(methods: &mut Methods, rotation: &Rotation, start_count: usize) {
    let source = match rotation {
        Rotation::Varimax(_) => &sources::KAISER_1958,
        Rotation::Promax { .. } => &sources::HENDRICKSON_1964,
        Rotation::Oblimin { .. } | Rotation::Quartimin(_) => &sources::JENNRICH_1966,
        Rotation::Bifactor(_) => &sources::JENNRICH_2011,
        Rotation::Bigeomin { .. } => &sources::JENNRICH_2012,
        _ => &sources::BROWNE_2001,
    };
    let method = methods.append_citation(rotation.get_keyword(), Some(source));
    let starts = format_count(start_count, "start");
    methods.push_sentence(match rotation.get_search().normalize {
        Some(true) => tr!(
            "The loadings were rotated by {method} with Kaiser normalisation, taking the best of \
             {starts}.",
            method,
            starts
        ),
        _ => tr!(
            "The loadings were rotated by {method} without Kaiser normalisation, taking the best \
             of {starts}.",
            method,
            starts
        ),
    });
}

pub fn draw_heat_map(title: &str, legend: &str, table: &Table, limit: f64) -> Picture {
    HeatMap {
        title: title.to_owned(),
        rows: table.rows.clone(),
        columns: table.columns.clone(),
        values: &table.values,
        limit,
        legend: legend.to_owned(),
    }
    .draw_picture()
}
