//! The comparison of a step of invariance with the previous one, and its two criteria.

use super::{Fitter, InvarianceStep, MeasuredFit};
use crate::analysis::sem::options::InvarianceCriterion;
use crate::stats::fit_indices::{MAX_CFI_DECREASE, SIGNIFICANCE_LEVEL};
use crate::stats::sem::{ModelDifference, compute_difference_test};

/// A criterion that is NaN accepts nothing.
#[derive(Clone, Copy, Debug)]
pub struct StepComparison {
    pub step: InvarianceStep,
    pub difference: ModelDifference,
    criterion: InvarianceCriterion,
}

impl Fitter<'_> {
    /// Returns `None` unless `current` has more degrees of freedom than `previous`.
    pub(super) fn compare_steps(
        &self,
        step: InvarianceStep,
        current: &MeasuredFit,
        previous: &MeasuredFit,
    ) -> Option<StepComparison> {
        if current.fit.test.df <= previous.fit.test.df {
            return None;
        }
        let test =
            compute_difference_test(&current.fit, &previous.fit, self.groups).to_corrected_test();
        let mut difference = ModelDifference::new(test, &current.measures, &previous.measures);
        if self.uses_scaled_indices {
            let [current, previous] =
                [current, previous].map(|fit| fit.measures.get_test_indices());
            difference.cfi_change = current.cfi - previous.cfi;
            difference.rmsea_change = current.rmsea - previous.rmsea;
        }
        Some(StepComparison {
            step,
            difference,
            criterion: self.criterion,
        })
    }
}

impl StepComparison {
    pub fn is_accepted_by_cfi(&self) -> bool {
        self.difference.cfi_change >= -MAX_CFI_DECREASE
    }

    pub fn is_accepted_by_test(&self) -> bool {
        self.difference.p_value >= SIGNIFICANCE_LEVEL
    }

    pub fn is_accepted(&self) -> bool {
        self.is_accepted_by_cfi()
            && (self.criterion == InvarianceCriterion::Cfi || self.is_accepted_by_test())
    }

    pub fn has_disagreement(&self) -> bool {
        !self.difference.cfi_change.is_nan()
            && !self.difference.p_value.is_nan()
            && self.is_accepted_by_cfi() != self.is_accepted_by_test()
    }
}
