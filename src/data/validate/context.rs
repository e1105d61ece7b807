//! Reads the unused columns that the checks need: a survey service's status, the neighbours of a
//! suspect item, and the label of a suspect row.

use std::path::Path;
use std::sync::Arc;

use super::labelled_rows::{MAX_LABEL_COLUMNS, may_have_summary};
use super::scale::{get_window, screen_column};
use super::test_responses::list_status_columns;
use crate::data::options::{Data, Layout};
use crate::data::ratings::is_conventional_code;
use crate::data::{Dataset, Source};
use crate::progress::Silent;

/// Sets `dataset.context`, if a check needs an unused column. That takes a second pass over the
/// files in `directory`, so neighbours are read only for an item that looks suspect without them.
pub fn attach_context(dataset: &mut Dataset, options: &Data, directory: &Path) {
    if *options.layout != Layout::Rows {
        return;
    }
    let header = &dataset.origin.header;
    let is_unused =
        |column: &&str| !dataset.columns.contains_key(*column) && !options.has_role(column);
    let mut required =
        foldhash::HashSet::from_iter(list_status_columns(header).into_iter().filter(is_unused));
    for (index, column) in header
        .iter()
        .enumerate()
        .filter(|(_, column)| dataset.columns.contains_key(*column))
    {
        let neighbours = Vec::from_iter(
            get_window(header, index)
                .iter()
                .map(String::as_str)
                .filter(is_unused),
        );
        if !neighbours.is_empty()
            && let Some(screening) = screen_column(dataset, column)
            && screening
                .findings
                .iter()
                .any(|(number, _)| !is_conventional_code(*number) || screening.scale.low == 0.0)
        {
            required.extend(neighbours);
        }
    }
    let label_columns = Vec::from_iter(
        header
            .iter()
            .take(MAX_LABEL_COLUMNS)
            .map(String::as_str)
            .filter(is_unused),
    );
    if !label_columns.is_empty() && may_have_summary(dataset) {
        required.extend(label_columns);
    }
    if required.is_empty() {
        return;
    }
    // An error in a column that the plan does not use must not stop the run. The checks then go by
    // the used columns.
    let context = Source::open(directory, options)
        .and_then(|source| source.read(|name| required.contains(name), &Silent));
    dataset.context = context
        .ok()
        .filter(|(context, _)| context.len() == dataset.len())
        .map(|(context, _)| Arc::new(context));
}
