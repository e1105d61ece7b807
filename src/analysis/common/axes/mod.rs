//! The labels of axes.

pub mod naming;
pub mod options;

use options::Names;

use crate::i18n::{capitalize_first, quote_name, tr};
use crate::stats::axes::Naming;

/// The absolute standardised loading from which an item counts as loading on a factor.
pub const SALIENT: f64 = 0.3;

/// `F1`, `F2`, ... for the prefix `F`.
pub fn build_axis_labels(prefix: &str, count: usize) -> Vec<String> {
    (1..=count)
        .map(|number| format!("{prefix}{number}"))
        .collect()
}

/// A label as a report shows it. Stored labels are the same in every language, so `axis 2` is
/// translated here.
pub fn format_axis_heading(label: &str) -> String {
    match label.strip_prefix("axis ").map(str::parse::<usize>) {
        Some(Ok(number)) => capitalize_first(&tr!("axis {number}", number)),
        _ => label.to_owned(),
    }
}

/// "axis 2", or "axis 2 (`Size`)" for one that has a name. `index` counts from 0.
pub fn describe_axis(labels: &[String], index: usize) -> String {
    let number = index + 1;
    let label = &labels[index];
    let numbered = tr!("axis {number}", number);
    if *label == format!("axis {number}") {
        numbered
    } else {
        format!("{numbered} ({})", quote_name(label))
    }
}

/// Replaces the label of each axis that `naming` assigns to an entry of `names`. An existing label
/// that equals one of those names gets a prime.
pub fn apply_names(labels: &mut [String], names: &Names, naming: &Naming) {
    for ((name, _), axis) in names.iter().zip(&naming.axes) {
        let Some(axis) = *axis else { continue };
        for label in labels.iter_mut().filter(|label| **label == **name) {
            label.push('′');
        }
        labels[axis].clone_from(name);
    }
}
