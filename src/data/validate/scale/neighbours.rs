//! Finds the neighbouring columns that can share the scale of an item.

use super::item::Item;
use crate::data::Dataset;

/// How many columns on each side of an item can be in its block.
const MAX_NEIGHBOURS: usize = 6;

/// Strips the item number from a column's name: `q3_12` gives `q3_`, and `bdi7r` gives `bdi`.
fn get_stem(name: &str) -> &str {
    let unmarked = name.trim_end_matches(['r', 'R', '_']);
    let stem = unmarked.trim_end_matches(|c: char| c.is_ascii_digit());
    if stem.len() < unmarked.len() {
        stem
    } else {
        name.rsplit_once(['_', '.']).map_or(name, |(stem, _)| stem)
    }
}

/// What the neighbouring column names imply about a column's block.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Naming {
    Series,
    /// No series is near, so the columns may be individually named items.
    NoSeries,
    /// A series is near and the column is not in it, as with background variables.
    OutsideSeries,
}

/// Returns the numeric columns around `name` in the file, itself included. Three columns with one
/// stem form an instrument, which is screened separately.
pub(super) fn list_neighbours<'a>(dataset: &'a Dataset, name: &str) -> (Vec<Item<'a>>, Naming) {
    let Some(index) = dataset.origin.get_header_index(name) else {
        return (Vec::from_iter(Item::new(dataset, name)), Naming::NoSeries);
    };
    let window = get_window(&dataset.origin.header, index);
    let stems = Vec::from_iter(window.iter().map(|column| get_stem(column)));
    let is_series = |stem: &&str| stems.iter().filter(|other| *other == stem).nth(2).is_some();
    let instrument = Some(get_stem(name)).filter(is_series);
    let is_in_block =
        |stem: &&str| instrument.map_or_else(|| !is_series(stem), |instrument| instrument == *stem);
    let naming = match instrument {
        Some(_) => Naming::Series,
        None if stems.iter().any(is_series) => Naming::OutsideSeries,
        None => Naming::NoSeries,
    };
    let columns = window
        .iter()
        .zip(&stems)
        .filter(|(_, stem)| is_in_block(stem));
    (
        columns
            .filter_map(|(column, _)| Item::new(dataset, column))
            .collect(),
        naming,
    )
}

/// Returns the columns that can be in the block of the one at `index`.
pub fn get_window(header: &[String], index: usize) -> &[String] {
    &header[index.saturating_sub(MAX_NEIGHBOURS)..header.len().min(index + MAX_NEIGHBOURS + 1)]
}
