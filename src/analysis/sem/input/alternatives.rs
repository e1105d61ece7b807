//! Validates a change to the plan before a message proposes it.

use super::rows::RowInput;
use super::specification::Specification;
use crate::analysis::sem::options::{Cfa, Estimator, Missing};
use crate::config::spanned::get_keyword;
use crate::data::Dataset;

/// A valid change of `missing` that retains more respondents.
pub struct MissingAlternative {
    /// FIML, or pairwise deletion under WLSMV.
    missing: Missing,
    /// The number of excluded respondents that it retains.
    pub recovered_count: f64,
}

impl MissingAlternative {
    /// The key to set.
    pub fn format_keys(&self) -> String {
        format!("`missing = \"{}\"`", get_keyword(&self.missing))
    }
}

/// Returns `None` unless `keys` delete listwise, and the alternative is valid and retains more than
/// `rows`.
pub fn find_missing_alternative(
    keys: &Cfa,
    rows: &RowInput,
    specification: &Specification,
    dataset: &Dataset,
) -> Option<MissingAlternative> {
    if keys.missing() != Missing::Listwise {
        return None;
    }
    let missing = if *keys.method == Estimator::Wlsmv {
        Missing::Pairwise
    } else {
        Missing::Fiml
    };
    let alternative = Cfa {
        missing: Some(keys.method.with_value(missing)),
        ..keys.clone()
    };
    let retained_count = RowInput::select_rows(&alternative, specification, dataset)
        .ok()?
        .sample
        .compute_size()
        .n;
    let recovered_count = retained_count - rows.sample.compute_size().n;
    (recovered_count > 0.0).then_some(MissingAlternative {
        missing,
        recovered_count,
    })
}

/// Whether `keys` are valid with `method = "wlsmv"`, and pairwise deletion in place of FIML.
pub fn accepts_wlsmv(keys: &Cfa, specification: &Specification, dataset: &Dataset) -> bool {
    let alternative = Cfa {
        method: keys.method.with_value(Estimator::Wlsmv),
        missing: (keys.missing() != Missing::Listwise)
            .then(|| keys.method.with_value(Missing::Pairwise)),
        ..keys.clone()
    };
    RowInput::select_rows(&alternative, specification, dataset).is_ok()
}
