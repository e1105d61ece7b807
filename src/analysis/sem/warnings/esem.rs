//! Warnings about the rotation of an exploratory block.

use crate::analysis::sem::results::SemResults;
use crate::diagnostic::{Warning, WarningCode};
use crate::i18n::{quote_names, tr};

pub fn check_local_optima(results: &SemResults) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for (set, search) in results.list_rotation_searches() {
        if search.optimum_count > 1 && search.best_start_count == 1 {
            let block = set.instances[0].get_block(&results.model.structure);
            let factors = results.model.select_names(block.factors.iter().copied());
            let message = tr!(
                "In the rotation of {}, {} starts ended at {} different optima, and only one found \
                 the best.",
                quote_names(&factors),
                search.start_count,
                search.optimum_count
            );
            let advice = tr!("Raise `starts` in `rotation`, in case a better one was missed.");
            let warning = Warning::new(WarningCode::LocalOptima, factors, message, advice);
            let label = results
                .find_rotated_group(set)
                .and_then(|group| group.label.clone());
            warnings.push(super::name_group(warning, &label));
        }
    }
    warnings
}
