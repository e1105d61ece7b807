//! Compares fitted models of the same sample. Nesting is detected numerically: a model is nested in
//! another if that one reproduces its implied moments exactly (Bentler and Satorra, 2010).

use super::{
    Discrepancy, Fit, FitMeasures, ImpliedMoments, Model, Problem, RamMatrices,
    compute_embedded_difference_test, find_improper_estimates,
};
use crate::stats::fit_indices::ChiSquareTest;

/// A discrepancy under this is an exact fit.
const MAX_EXACT_DISCREPANCY: f64 = 1e-10;
/// A standardised residual covariance matrix with an eigenvalue under this is singular.
const MIN_INTERIOR_EIGENVALUE: f64 = 1e-5;
/// A difference statistic between this and 0 is a rounding error of 0.
const MIN_DIFFERENCE_STATISTIC: f64 = -1e-8;

/// The difference of a restricted model from a more general one, on the corrected statistics if the
/// estimator is robust. A value that could not be computed is NaN.
#[derive(Clone, Copy, Debug)]
pub struct ModelDifference {
    pub test: ChiSquareTest,
    /// NaN if the statistic is negative.
    pub p_value: f64,
    pub cfi_change: f64,
    pub rmsea_change: f64,
}

/// NaN if the statistic is negative.
pub fn compute_difference_p_value(test: ChiSquareTest) -> f64 {
    if test.chi_square > 0.0 {
        test.compute_p_value()
    } else if test.chi_square >= MIN_DIFFERENCE_STATISTIC {
        1.0
    } else {
        f64::NAN
    }
}

impl ModelDifference {
    pub fn new(test: ChiSquareTest, restricted: &FitMeasures, general: &FitMeasures) -> Self {
        let [restricted, general] = FitMeasures::get_comparable_indices(restricted, general);
        Self {
            test,
            p_value: compute_difference_p_value(test),
            cfi_change: restricted.cfi - general.cfi,
            rmsea_change: restricted.rmsea - general.rmsea,
        }
    }
}

/// Where a restricted model lies in a general one.
pub struct Nesting {
    /// The difference test, with 0 degrees of freedom for equivalent models.
    pub test: ChiSquareTest,
    /// Whether the general model is singular there, as with a factor correlation of 1 or a variance
    /// of 0. The test then has only approximately a chi-square distribution.
    pub is_on_boundary: bool,
}

/// Returns `None` unless `restricted` is nested in `general`. Both must index their observed
/// variables as `groups` do.
pub fn detect_nesting(
    restricted: &Fit,
    general: &Fit,
    groups: &[&dyn Discrepancy],
) -> Option<Nesting> {
    let populations: Vec<Box<dyn Discrepancy>> = (groups.iter().zip(&restricted.implied))
        .map(|(group, implied)| group.to_population(implied))
        .collect::<Option<_>>()?;
    let problem = Problem {
        model: &general.model,
        groups: &Vec::from_iter(populations.iter().map(|population| &**population)),
    };
    let estimates: Vec<RamMatrices> = general
        .implied
        .iter()
        .map(|implied| implied.ram.clone())
        .collect();
    // The general model can reproduce the moments at a point where it is not identified.
    let find_exact_fit = |starts: Vec<RamMatrices>| match problem.minimize(&starts) {
        Ok(minimum) => (minimum.value < MAX_EXACT_DISCREPANCY).then_some(Some(minimum.implied)),
        Err((error, value)) => {
            (value < MAX_EXACT_DISCREPANCY && error.is_feasible()).then_some(None)
        }
    };
    let embedded =
        find_exact_fit(estimates).or_else(|| find_exact_fit(problem.list_default_starts()))?;
    let is_on_boundary = embedded.as_ref().is_none_or(|embedded| {
        (embedded.iter().zip(&general.implied))
            .any(|(embedded, fitted)| is_singular(embedded, fitted))
    });
    Some(Nesting {
        test: compute_embedded_difference_test(restricted, general, groups, || embedded)
            .to_corrected_test(),
        is_on_boundary,
    })
}

/// Whether the residual covariance matrix of `embedded` is singular, among the variables that have
/// a residual in the `fitted` solution of the same model.
fn is_singular(embedded: &ImpliedMoments, fitted: &ImpliedMoments) -> bool {
    let varying: Vec<usize> = (0..fitted.means.len())
        .filter(|&i| fitted.ram.residual_covariance[(i, i)] != 0.0)
        .collect();
    let scales = Vec::from_iter(
        varying
            .iter()
            .map(|&i| 1.0 / fitted.covariance[(i, i)].abs().sqrt()),
    );
    let residual = embedded
        .ram
        .residual_covariance
        .select(&varying)
        .scale_both(&scales);
    (residual.eigenvalues().iter()).any(|value| value.abs() < MIN_INTERIOR_EIGENVALUE)
}

impl Fit {
    pub fn is_proper(&self) -> bool {
        (self.implied.iter()).all(|implied| find_improper_estimates(implied).is_empty())
    }

    /// The same fit, with each observed variable moved to its element of `new_indices`.
    pub fn reorder_variables(&self, new_indices: &[usize]) -> Option<Self> {
        let map_variable = |variable: usize| new_indices.get(variable).copied().unwrap_or(variable);
        let model = Model::new(self.model.table.map_variables(map_variable));
        let implied = (self.implied.iter().zip(&self.model.table.groups)).map(|(implied, rows)| {
            let mut ram = RamMatrices::zeros(model.variable_count);
            for &key in rows.keys() {
                ram.set_parameter(key.map_variables(map_variable), implied.ram.get(key));
            }
            ImpliedMoments::new(ram)
        });
        Some(Self {
            implied: implied.collect::<Option<_>>()?,
            model,
            ..self.clone()
        })
    }
}
