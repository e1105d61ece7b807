//! The warnings of an exploratory factor analysis.

mod data;
mod solution;

use super::options::Efa;
use super::results::EfaResults;
use crate::analysis::common::geometric::options::IndividualStyle;
use crate::analysis::common::geometric::plot_data::warn_of_respondent_level_data;
use crate::diagnostic::{Warning, WarningCode};
use crate::i18n::{format_list, quote_name};

pub const CODES: &[WarningCode] = &[
    WarningCode::Heywood,
    WarningCode::NotConverged,
    WarningCode::CrossLoading,
    WarningCode::LowCommunality,
    WarningCode::LowKmo,
    WarningCode::WeakFactor,
    WarningCode::WeakStructure,
    WarningCode::UnreversedItem,
    WarningCode::UnstableItem,
    WarningCode::BootstrapFailures,
    WarningCode::CappedFactors,
    WarningCode::EmptyCell,
    WarningCode::ExtremeCorrelation,
    WarningCode::FewRows,
    WarningCode::LocalOptima,
    WarningCode::ManyIncompleteRows,
    WarningCode::MarkersDisagree,
    WarningCode::NoFactors,
    WarningCode::NoScores,
    WarningCode::OrdinalItems,
    WarningCode::NearDuplicate,
    WarningCode::SingularMatrix,
    WarningCode::Smoothed,
    WarningCode::ThinPair,
    WarningCode::Uncorrelated,
    WarningCode::UnscoredRows,
    WarningCode::SmallGroup,
    WarningCode::RespondentLevelData,
];

/// The warnings in descending order of severity.
pub fn list_warnings(keys: &Efa, results: &EfaResults) -> Vec<Warning> {
    let mut checker = Checker {
        keys,
        results,
        warnings: Vec::new(),
    };
    if let Some(solution) = &results.solution {
        checker.check_estimation(solution);
    }
    if let Some(warning) = results.retention.build_warning() {
        checker.warnings.push(warning);
    }
    checker.check_matrix();
    checker.check_adequacy();
    checker
        .warnings
        .extend(results.matrix.latent.list_warnings());
    checker.check_saved_scores();
    checker.check_sample_size();
    checker.check_listwise_deletion();
    if let Some(solution) = &results.solution {
        checker
            .warnings
            .extend(solution.naming.list_warnings("factor"));
        checker.check_simple_structure(solution);
        checker.check_communalities(solution);
        checker.check_bootstrap(solution);
    }
    checker.check_ordinal_items();
    checker
        .warnings
        .extend(results.supplementary.list_warnings());
    if results.has_score_map() && IndividualStyle::is_points(&keys.individuals) {
        checker.warnings.push(warn_of_respondent_level_data());
    }
    checker.warnings
}

/// Each `check_*` method appends the warnings that apply to `warnings`.
struct Checker<'a> {
    keys: &'a Efa,
    results: &'a EfaResults,
    warnings: Vec<Warning>,
}

impl Checker<'_> {
    /// Appends a warning that has no subjects.
    fn push_warning(&mut self, code: WarningCode, message: impl Into<String>, advice: &str) {
        self.warnings
            .push(Warning::new(code, Vec::new(), message, advice));
    }

    /// Appends a warning about the items for which `describe_item` returns a detail, if there are
    /// any. The message is `problem`, followed by the list of those items.
    fn push_item_warning(
        &mut self,
        code: WarningCode,
        describe_item: impl Fn(usize) -> Option<String>,
        problem: &str,
        advice: &str,
    ) {
        let mut subjects = Vec::new();
        let mut phrases = Vec::new();
        for (index, item) in self.results.items.iter().enumerate() {
            if let Some(detail) = describe_item(index) {
                subjects.push(item.clone());
                phrases.push(format!("{} ({detail})", quote_name(item)));
            }
        }
        if !subjects.is_empty() {
            self.warnings.push(Warning::new(
                code,
                subjects,
                format!("{problem}: {}.", format_list(phrases)),
                advice,
            ));
        }
    }
}
