//! The warnings that several geometric analyses share.

use crate::analysis::common::axes::describe_axis;
use crate::diagnostic::{Warning, WarningCode};
use crate::i18n::{Localize, format_percent, tr};
use crate::stats::geometric::noise::NoiseTest;

/// "5%" or "0.049%": two significant digits, so that no small share rounds to 0.
pub fn format_small_percent(share: f64) -> String {
    let rounded: f64 = format!("{:.1e}", 100.0 * share).parse().unwrap_or_default();
    format!("{}%", rounded.localize())
}

pub fn warn_of_no_association(message: &str) -> Warning {
    let advice = tr!(
        "Real answers are hardly ever exactly independent: check that these are not expected \
         counts, or the cells of a balanced design."
    );
    Warning::new(WarningCode::NoAssociation, Vec::new(), message, advice)
}

/// Warns if axes were retained although `noise_test` distinguishes none from noise.
pub fn warn_of_weak_structure(noise_test: NoiseTest, retained_count: usize) -> Option<Warning> {
    (retained_count > 0 && noise_test.beyond_noise_count == 0.0).then(|| {
        warn_of_noise(tr!(
            "The variables are no more related than random data of this size can be."
        ))
    })
}

/// The warning `weak_structure`, with the evidence in `message`.
pub fn warn_of_noise(message: impl Into<String>) -> Warning {
    let advice =
        tr!("Do not interpret or name the axes: they may well be accidents of this sample.");
    Warning::new(WarningCode::WeakStructure, Vec::new(), message, advice)
}

/// `explained_share` is the share of the second axis that a parabola in the first explains.
pub fn warn_of_arch(axes: &[String], explained_share: f64) -> Warning {
    let message = tr!(
        "The points form an arch: a parabola in {} explains {} of {}. This suggests the Guttman \
         effect, which a single gradient gives.",
        describe_axis(axes, 0),
        format_percent(explained_share),
        describe_axis(axes, 1)
    );
    let advice = tr!(
        "Read the order of the points along the arch. The second axis mostly sets the middle \
         against both ends."
    );
    Warning::new(WarningCode::ArchEffect, axes[..2].to_vec(), message, advice)
}

pub fn warn_of_fewer_axes(requested_count: usize, retained_count: usize) -> Option<Warning> {
    if retained_count == 0 || requested_count <= retained_count {
        return None;
    }
    let message = tr!(
        "The plan asks for {asked} axes, but the data has only {kept}.",
        asked = requested_count,
        kept = retained_count
    );
    let advice = tr!("Ask for no more than that, to make this warning go.");
    Some(Warning::new(
        WarningCode::FewerAxes,
        Vec::new(),
        message,
        advice,
    ))
}
