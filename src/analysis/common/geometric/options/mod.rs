//! The keys that `pca`, `ca`, `mca`, `famd` and `cluster` share.

mod output;

pub use output::{IndividualStyle, Map, OutputKeys, Scaling, resolve_maps};

use crate::analysis::common::axes::options::{Names, validate_markers};
use crate::config::spanned::{Keyed, Literals, Name};
use crate::data::resolver::ColumnResolver;

/// Levels by column. Each range and pattern is expanded to its columns when the plan is checked.
pub type Levels = Keyed<Literals>;

/// Expands each selector of `levels` among the `active` columns.
pub fn resolve_levels(levels: &mut Levels, active: &[Name], resolver: &mut ColumnResolver) {
    for (selector, values) in std::mem::take(&mut levels.0) {
        let mut columns = selector.with_value(vec![selector.clone()]);
        resolver.resolve_among(&mut columns, active);
        levels.0.extend(
            columns
                .value
                .into_iter()
                .map(|column| (column, values.clone())),
        );
    }
}

/// Checks that each name has markers. Whether they exist is checked once the data is read.
fn require_markers(names: &Names, resolver: &mut ColumnResolver) {
    let markers = names
        .iter()
        .flat_map(|(_, markers)| markers)
        .map(|marker| marker.as_str());
    validate_markers(names, &markers.collect::<Vec<_>>(), resolver);
}
