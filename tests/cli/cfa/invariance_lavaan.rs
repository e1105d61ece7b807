//! `group_equal`, `partial` and `occasions` against lavaan and semTools.
//! `tests/references/invariance.R` writes the plans' keys along with the expected values.

use super::lavaan::{assert_matches_lavaan, define_cases};
use crate::support::load_reference;

define_cases![
    "invariance":
    equal_nothing,
    equal_partial_item,
    equal_partial_marker,
    equal_variance_identified,
    equal_structure,
    equal_thresholds,
    equal_ordinal_partial,
    equal_binary,
    equal_theta,
    groups_mlr,
    groups_partial,
    groups_partial_marker,
    groups_ordinal,
    groups_thresholds,
    groups_esem,
    occasions_ml,
    occasions_partial_fiml,
    occasions_ordinal,
    occasions_pairwise,
    occasions_and_groups,
];
