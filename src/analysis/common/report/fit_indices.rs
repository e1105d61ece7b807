//! The phrases on scaled and robust fit indices.

use crate::i18n::tr;
use crate::stats::sem::{FitMeasures, IndexKind, RobustObstacle};

/// "robust CFI", for the `index` "CFI".
pub fn name_index(kind: IndexKind, index: &str) -> String {
    match kind {
        IndexKind::Unscaled => index.to_owned(),
        IndexKind::Scaled => tr!("scaled {index}", index),
        IndexKind::Robust => tr!("robust {index}", index),
    }
}

/// Says why the scaled indices are shown. Returns `None` unless the robust ones are undefined.
pub fn explain_scaled_indices(measures: &FitMeasures) -> Option<String> {
    let reason = match measures.robust?.err()? {
        RobustObstacle::NotAllOrdinal => {
            tr!("under WLSMV they need every observed variable to be ordinal")
        }
        RobustObstacle::UnobservedPair => tr!("some variables are never observed together"),
        RobustObstacle::IndefiniteMatrix => {
            tr!("the observed or the implied correlations are not positive definite")
        }
        RobustObstacle::NoCorrection => tr!("their correction could not be computed"),
    };
    Some(tr!(
        "The scaled indices are shown in place of the robust ones, which are undefined here: {reason}.",
        reason
    ))
}
