//! ESEM against lavaan, GPArotation and numerical derivatives. tests/references/esem.R writes the
//! plans' keys along with the expected values.

use super::lavaan::{assert_matches_lavaan, define_cases};
use crate::support::load_reference;

define_cases![
    "esem":
    target_mlr,
    oblimin,
    varimax,
    promax,
    bifactor_target,
    bigeomin,
    oblique_bigeomin,
    general_beside_block,
    structural,
    configural,
    scalar,
    equal_factor_moments,
    waves,
    fiml,
    wlsmv,
    wlsmv_covariate,
    group_sequence,
    occasion_sequence,
];
