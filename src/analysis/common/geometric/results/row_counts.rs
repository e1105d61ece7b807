//! The numbers of rows that an analysis of respondents did not fit.

use crate::analysis::common::selection::Selection;
use crate::diagnostic::{Warning, WarningCode};
use crate::i18n::{format_integer, format_percent, tr};
use crate::results::{Declare, Recorder};
use crate::stats::SampleSize;

/// Listwise deletion of a larger share of the sample can bias a result.
const MAX_INCOMPLETE_SHARE: f64 = 0.2;

#[derive(Clone, Copy)]
pub struct RowCounts {
    /// The number of respondents before listwise deletion.
    pub eligible_count: f64,
    pub incomplete_count: f64,
    pub supplementary_count: usize,
}

impl RowCounts {
    /// `complete` is the size of `selection.active` after listwise deletion.
    pub fn new(selection: &Selection, complete: SampleSize) -> Self {
        let eligible_count = selection.active.compute_size().n;
        Self {
            eligible_count,
            incomplete_count: eligible_count - complete.n,
            supplementary_count: selection.passive.len(),
        }
    }

    pub fn to_warning(self) -> Option<Warning> {
        let Self {
            eligible_count,
            incomplete_count,
            ..
        } = self;
        if incomplete_count <= 0.0 {
            return None;
        }
        let message = tr!(
            "For lack of an active variable, the fit leaves out {} of the {} people ({}).",
            format_integer(incomplete_count as usize),
            format_integer(eligible_count as usize),
            format_percent(incomplete_count / eligible_count)
        );
        let advice = tr!(
            "Check that they do not differ from the rest. Leaving out the variables with most \
             gaps keeps more of them."
        );
        let code = if incomplete_count > MAX_INCOMPLETE_SHARE * eligible_count {
            WarningCode::ManyIncompleteRows
        } else {
            WarningCode::IncompleteRows
        };
        Some(Warning::new(code, Vec::new(), message, advice))
    }
}

impl Declare for RowCounts {
    fn declare(recorder: &mut Recorder<Self>) {
        recorder.add_statistic(
            "n_incomplete",
            "The number of respondents excluded by listwise deletion. Only for data with a row \
             for each respondent.",
            |counts| counts.incomplete_count,
        );
        recorder.add_statistic(
            "supplementary_rows",
            "The number of rows that were scored but not fitted. Only for data with a row for \
             each respondent.",
            |counts| counts.supplementary_count,
        );
    }
}
