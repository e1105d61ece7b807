//! The warnings that qualify the comparison of a wave with the fitted sample.

use super::options::Saved;
use super::results::WaveResults;
use crate::diagnostic::{Warning, WarningCode};
use crate::i18n::{format_integer, format_percent, quote_names, tr};
use crate::saved_model::list_range_warnings;

pub const CODES: &[WarningCode] = &[
    WarningCode::UnseenLevel,
    WarningCode::OutsideFittedRange,
    WarningCode::UnscoredRows,
    WarningCode::MoreMissing,
    WarningCode::StepNotApplied,
    WarningCode::MapSkipped,
    WarningCode::SmallGroup,
    WarningCode::RespondentLevelData,
];

/// If a larger share of the respondents has no scores, the others may not represent the wave.
const MAX_UNSCORED_SHARE: f64 = 0.1;

pub fn list_warnings(keys: &Saved, results: &WaveResults) -> Vec<Warning> {
    let mut warnings = list_range_warnings(&results.out_of_range, results.min_group_size);
    if !results.columns_with_unapplied_steps.is_empty() {
        warnings.push(warn_of_unapplied_steps(
            &results.columns_with_unapplied_steps,
        ));
    }
    let unscored_share = results.unscored_n / (results.unscored_n + results.n);
    if results.row_coordinates.is_none() && unscored_share > MAX_UNSCORED_SHARE {
        warnings.push(warn_of_unscored_rows(results.unscored_n, unscored_share));
    }
    if !results.columns_with_more_missing.is_empty() {
        warnings.push(warn_of_missing_increase(&results.columns_with_more_missing));
    }
    warnings.extend(results.supplementary.list_warnings());
    warnings.extend(results.plot_input.list_warnings(&keys.maps));
    warnings
}

fn warn_of_unapplied_steps(columns: &[String]) -> Warning {
    let message = tr!(
        "This plan's `prepare` steps change {} in a way that the model's do not. The scores \
         follow the model's steps alone.",
        quote_names(columns)
    );
    let advice = tr!(
        "If this wave's answers must be rewritten first, do it with `recode` under this analysis."
    );
    Warning::new(
        WarningCode::StepNotApplied,
        columns.to_vec(),
        message,
        advice,
    )
}

fn warn_of_unscored_rows(unscored_n: f64, share: f64) -> Warning {
    let message = tr!(
        "The model cannot score {} of the people ({}), who lack an answer or have one that it \
         does not know.",
        format_integer(unscored_n as usize),
        format_percent(share)
    );
    let advice = tr!(
        "The comparison holds for the others only. Check whether they differ from those left out."
    );
    Warning::new(WarningCode::UnscoredRows, Vec::new(), message, advice)
}

fn warn_of_missing_increase(columns: &[String]) -> Warning {
    let message = tr!(
        "Far more answers are missing than in the fitted sample, in {}.",
        quote_names(columns)
    );
    let advice = tr!(
        "A missing answer moves a person's scores, so the samples may differ for that reason \
         alone."
    );
    Warning::new(WarningCode::MoreMissing, columns.to_vec(), message, advice)
}
