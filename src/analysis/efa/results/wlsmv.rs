//! The scaled test and the fit indices of a solution by WLSMV.

use crate::analysis::efa::fit::Solution;
use crate::analysis::efa::options::Efa;
use crate::results::DiffPolicy::{self, Compared, Highlighted};
use crate::results::{Declare, Recorder, ResultColumn, Sign};
use crate::stats::sem::{FitIndices, FitMeasures};

#[derive(Clone, Copy)]
pub struct WlsmvFit {
    /// `None` if the estimation did not converge.
    pub measures: Option<FitMeasures>,
}

type Statistic = (&'static str, DiffPolicy, &'static str, fn(&WlsmvFit) -> f64);

const STATISTICS: [Statistic; 16] = [
    (
        "chi_square_scaled",
        Highlighted,
        "Under WLSMV, the scaled and shifted test statistic.",
        |fit| fit.read_scaled(|indices| indices.test.chi_square),
    ),
    (
        "p_value_scaled",
        Highlighted,
        "The p-value of `chi_square_scaled`.",
        |fit| fit.read_scaled(|indices| indices.p_value),
    ),
    (
        "cfi_scaled",
        Compared,
        "The CFI from the scaled statistics.",
        |fit| fit.read_scaled(|indices| indices.cfi),
    ),
    (
        "tli_scaled",
        Compared,
        "The TLI from the scaled statistics.",
        |fit| fit.read_scaled(|indices| indices.tli),
    ),
    (
        "rmsea_scaled",
        Compared,
        "The RMSEA from the scaled statistic.",
        |fit| fit.read_scaled(|indices| indices.rmsea),
    ),
    (
        "rmsea_lower_scaled",
        Compared,
        "The lower limit of the 90% CI of `rmsea_scaled`.",
        |fit| fit.read_scaled(|indices| indices.rmsea_interval[0]),
    ),
    (
        "rmsea_upper_scaled",
        Compared,
        "The upper limit of the 90% CI of `rmsea_scaled`.",
        |fit| fit.read_scaled(|indices| indices.rmsea_interval[1]),
    ),
    (
        "cfi_robust",
        Highlighted,
        "The robust CFI. Like the other robust indices, it is null unless every item is ordinal.",
        |fit| fit.read_robust(|indices| indices.cfi),
    ),
    ("tli_robust", Highlighted, "The robust TLI.", |fit| {
        fit.read_robust(|indices| indices.tli)
    }),
    ("rmsea_robust", Highlighted, "The robust RMSEA.", |fit| {
        fit.read_robust(|indices| indices.rmsea)
    }),
    (
        "rmsea_lower_robust",
        Compared,
        "The lower limit of the 90% CI of `rmsea_robust`.",
        |fit| fit.read_robust(|indices| indices.rmsea_interval[0]),
    ),
    (
        "rmsea_upper_robust",
        Compared,
        "The upper limit of the 90% CI of `rmsea_robust`.",
        |fit| fit.read_robust(|indices| indices.rmsea_interval[1]),
    ),
    (
        "srmr",
        Compared,
        "The standardised root mean square residual. Unlike `rmsr`, its mean includes the diagonal.",
        WlsmvFit::get_srmr,
    ),
    (
        "baseline_chi_square_scaled",
        Compared,
        "The scaled test statistic of the baseline model.",
        |fit| fit.read_scaled(|indices| indices.baseline.chi_square),
    ),
    (
        "scaling_factor",
        Compared,
        "`chi_square_scaled` is `chi_square` divided by this, plus `shift`.",
        |fit| fit.read_measure(|measures| Some(measures.test.correction?.scaling_factor)),
    ),
    (
        "shift",
        Compared,
        "The shift parameter of the scaled test.",
        |fit| fit.read_measure(|measures| Some(measures.test.correction?.shift)),
    ),
];

impl WlsmvFit {
    /// `None` unless the method is `wlsmv`.
    pub(super) fn new(keys: &Efa, solution: &Solution) -> Option<Self> {
        keys.is_wlsmv().then_some(Self {
            measures: solution.wlsmv_measures,
        })
    }

    pub fn has_statistic(key: &str) -> bool {
        STATISTICS.iter().any(|statistic| statistic.0 == key)
    }

    fn read_measure(&self, get: impl Fn(&FitMeasures) -> Option<f64>) -> f64 {
        self.measures.as_ref().and_then(get).unwrap_or(f64::NAN)
    }

    pub fn get_srmr(&self) -> f64 {
        self.read_measure(|measures| Some(measures.srmr))
    }

    pub fn read_scaled(&self, get: fn(&FitIndices) -> f64) -> f64 {
        self.read_measure(|measures| measures.scaled.as_ref().map(get))
    }

    pub fn read_robust(&self, get: fn(&FitIndices) -> f64) -> f64 {
        self.read_measure(|measures| measures.get_robust_indices().map(get))
    }

    /// A column for each statistic of the fits that `get_fits` returns, unless there are none.
    pub fn declare_columns<R: 'static>(
        get_fits: fn(&R) -> &[Self],
    ) -> impl Iterator<Item = ResultColumn<R>> {
        STATISTICS.into_iter().map(move |(key, _, _, get_value)| {
            ResultColumn::new(key, Sign::Invariant, move |results| {
                let fits = get_fits(results);
                (!fits.is_empty()).then(|| fits.iter().map(get_value).collect())
            })
        })
    }
}

impl Declare for WlsmvFit {
    fn declare(recorder: &mut Recorder<Self>) {
        for (key, diff, description, get_value) in STATISTICS {
            recorder.add_statistic_with(diff, key, description, get_value);
        }
    }
}
