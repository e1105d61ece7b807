//! Finds the parameters that make a step of invariance fail, by freeing one at a time.

use indexmap::IndexSet;

use super::{
    Contrast, Fitter, FreedParameter, InvarianceStep, MeasuredFit, StepComparison, map_in_batches,
};
use crate::stats::fit_indices::{ChiSquareTest, SIGNIFICANCE_LEVEL};
use crate::stats::sem::{
    ChiSquare, Exemption, Fit, ImpliedMoments, Model, ParameterKey, ParameterTable, RamMatrices,
    Refitter, TangentSpace, compute_difference_p_value, compute_difference_test,
};

/// With fewer, a factor's link across the groups cannot be tested (Byrne and others, 1989).
pub const MIN_INVARIANT_ITEMS: usize = 2;
/// Freeing a parameter hardly changes the tests outside its factor, so only this many of the
/// largest of those are repeated.
const MAX_UNRELATED_RETESTS: usize = 3;
/// Statistics whose ratio is within this of 1 are those of equivalent models.
const TIE_TOLERANCE: f64 = 1e-6;
/// Unless the plan asks for the search, it frees at most this many parameters.
const MAX_SUGGESTED_PARAMETERS: usize = 8;
/// Unless the plan asks for the search, its refits have at most this many Jacobian cells in all.
const MAX_JACOBIAN_CELLS: usize = 100_000_000;

pub struct Diagnosis {
    pub step: InvarianceStep,
    /// Each parameter that the step constrains, freed alone. `None` if the model is too large.
    pub tests: Option<Vec<ParameterTest>>,
    /// The parameters that the search freed, in that order.
    pub suggested: Vec<FreedParameter>,
    /// The step's comparison once they are free.
    pub comparison: Option<StepComparison>,
}

#[derive(Clone)]
pub struct ParameterTest {
    pub keys: Vec<ParameterKey>,
    /// Its statistic is NaN, as are the fields below, if the freed model has no solution.
    pub test: ChiSquareTest,
    pub p_value: f64,
    pub effect_size: f64,
}

impl Fitter<'_> {
    /// Frees the worst parameter until the step holds, or until no significant one can be freed.
    pub(super) fn diagnose_step(
        &self,
        step: InvarianceStep,
        partial: &[Exemption],
        [previous, rejected]: [&MeasuredFit; 2],
        is_unlimited: bool,
    ) -> Diagnosis {
        let mut diagnosis = Diagnosis {
            step,
            tests: None,
            suggested: Vec::new(),
            comparison: None,
        };
        let mut partial = partial.to_vec();
        let table = self
            .sequence
            .build_table(self.sequence.get_last_step(), &[]);
        let mut candidates = self.list_candidates(step, &partial, &table);
        let (mut refit_budget, max_freed_count) = if is_unlimited {
            (usize::MAX, usize::MAX)
        } else {
            (
                self.count_affordable_refits(&rejected.fit),
                MAX_SUGGESTED_PARAMETERS,
            )
        };
        let mut freed: Vec<Vec<ParameterKey>> = Vec::new();
        let mut relaxed: Option<MeasuredFit> = None;
        let mut postponed = Vec::new();
        while candidates.len() <= refit_budget && freed.len() < max_freed_count {
            refit_budget -= candidates.len();
            let restricted = &relaxed.as_ref().unwrap_or(rejected).fit;
            let mut tests = self.test_parameters(step, &partial, &candidates, restricted);
            diagnosis.tests.get_or_insert_with(|| tests.clone());
            tests.retain(|test| self.keeps_invariant_items(&table, &partial, &test.keys));
            let Some(worst) = find_worst_test(&tests).map(|index| tests.remove(index).keys) else {
                break;
            };
            partial.push(Exemption::Parameters(worst.clone()));
            let model = Model::new(self.sequence.build_table(step, &partial));
            let Ok(fit) = self.fit_model(&model, &list_estimates(restricted)) else {
                break;
            };
            let current = relaxed.insert(self.measure_fit(fit));
            diagnosis.comparison = self.compare_steps(step, current, previous);
            freed.push(worst.clone());
            if (diagnosis.comparison).is_none_or(|comparison| comparison.is_accepted()) {
                break;
            }
            postponed.append(&mut tests);
            postponed.retain(|test| self.keeps_invariant_items(&table, &partial, &test.keys));
            candidates = extract_retests(&table, step, &worst, &mut postponed);
        }
        if let Some(relaxed) = relaxed {
            let describe_parameter = |keys: Vec<ParameterKey>| FreedParameter {
                step,
                contrasts: self.list_contrasts(&relaxed.fit.model, &relaxed.fit.implied, &keys),
                keys,
            };
            diagnosis.suggested = freed.into_iter().map(describe_parameter).collect();
        }
        diagnosis
    }

    fn count_affordable_refits(&self, fit: &Fit) -> usize {
        let cell_counts = (self.groups.iter().zip(&fit.model.groups))
            .map(|(group, parameters)| group.statistic_count() * parameters.free.len());
        MAX_JACOBIAN_CELLS / cell_counts.sum::<usize>().max(1)
    }

    /// The parameters that `step` adds constraints on.
    fn list_candidates(
        &self,
        step: InvarianceStep,
        partial: &[Exemption],
        table: &ParameterTable,
    ) -> Vec<Vec<ParameterKey>> {
        let equality = self.sequence.build_equality(step, partial);
        let sets: IndexSet<Vec<ParameterKey>> = (equality.list_covered_keys(table).into_iter())
            .filter(|&key| InvarianceStep::from_key(table, key) == Some(step))
            .filter(|&key| !equality.is_exempt(table, key) && table.can_exempt(key))
            .map(|key| table.list_inseparable_keys(key))
            .collect();
        sets.into_iter().collect()
    }

    /// Omits a candidate whose equality only identifies the model.
    fn test_parameters(
        &self,
        step: InvarianceStep,
        partial: &[Exemption],
        candidates: &[Vec<ParameterKey>],
        restricted: &Fit,
    ) -> Vec<ParameterTest> {
        let build_model =
            |partial: &[Exemption]| Model::new(self.sequence.build_table(step, partial));
        let restricted_count = build_model(partial).keys.len();
        let tangents = TangentSpace::new(restricted, self.groups);
        let test_parameter = |keys: &Vec<ParameterKey>| {
            let model = build_model(&[partial, &[Exemption::Parameters(keys.clone())]].concat());
            let df = (model.keys.len().checked_sub(restricted_count)).filter(|&df| df > 0)? as f64;
            let (test, effect_size) = match self.test_model(&model, restricted, tangents.as_ref()) {
                Some((test, implied)) => (
                    test.to_corrected_test(),
                    Contrast::find_largest_effect(&self.list_contrasts(&model, &implied, keys)),
                ),
                None => {
                    let chi_square = f64::NAN;
                    (ChiSquareTest { chi_square, df }, f64::NAN)
                }
            };
            Some(ParameterTest {
                keys: keys.clone(),
                test,
                p_value: compute_difference_p_value(test),
                effect_size,
            })
        };
        let tests = map_in_batches(candidates, test_parameter);
        tests.into_iter().flatten().collect()
    }

    /// The difference test of `restricted` against `model`, and that model's implied moments.
    fn test_model(
        &self,
        model: &Model,
        restricted: &Fit,
        tangents: Option<&TangentSpace>,
    ) -> Option<(ChiSquare, Vec<ImpliedMoments>)> {
        let groups = self.groups;
        let Some(tangents) = tangents else {
            let general = self.fit_model(model, &list_estimates(restricted)).ok()?;
            return Some((
                compute_difference_test(restricted, &general, groups),
                general.implied,
            ));
        };
        let (chi_square, implied) = Refitter::fit_relaxed(model, restricted, groups)?;
        Some((tangents.test_relaxation(model, chi_square), implied))
    }

    /// Whether every factor of the item of `keys` has enough invariant items once they are free.
    fn keeps_invariant_items(
        &self,
        table: &ParameterTable,
        partial: &[Exemption],
        keys: &[ParameterKey],
    ) -> bool {
        let is_freed = |&key: &ParameterKey| {
            keys.contains(&key) || partial.iter().any(|other| other.contains(table, key))
        };
        let freed = Vec::from_iter(table.groups[0].keys().copied().filter(is_freed));
        let [_, item] = keys[0].get_variable_indices();
        let structure = &table.structure;
        (structure
            .list_weakly_linked_factors(&freed, MIN_INVARIANT_ITEMS)
            .into_iter())
        .all(|factor| structure.list_indicators(factor).all(|other| other != item))
    }
}

fn list_estimates(fit: &Fit) -> Vec<RamMatrices> {
    fit.implied
        .iter()
        .map(|implied| implied.ram.clone())
        .collect()
}

/// The index of the significant test with the lowest p-value.
fn find_worst_test(tests: &[ParameterTest]) -> Option<usize> {
    let significant = (0..tests.len()).filter(|&index| tests[index].p_value < SIGNIFICANCE_LEVEL);
    let worst =
        &tests[(significant.clone()).min_by(|&a, &b| tests[a].compare_severity(&tests[b]))?];
    // Freeing any of an item's three thresholds gives the same model. The least change describes it.
    let is_tied = |&index: &usize| {
        let ChiSquareTest { chi_square, df } = tests[index].test;
        df == worst.test.df && (chi_square / worst.test.chi_square - 1.0).abs() < TIE_TOLERANCE
    };
    (significant.filter(is_tied))
        .min_by(|&a, &b| (tests[a].effect_size.abs()).total_cmp(&tests[b].effect_size.abs()))
}

impl ParameterTest {
    /// Orders the worst first, and a test without a p-value last. A p-value can underflow to 0.
    pub fn compare_severity(&self, other: &Self) -> std::cmp::Ordering {
        (self.p_value.abs().total_cmp(&other.p_value.abs()))
            .then(other.test.chi_square.total_cmp(&self.test.chi_square))
    }
}

/// Removes from `tests`, and returns, the parameters to test again once `freed` is free.
fn extract_retests(
    table: &ParameterTable,
    step: InvarianceStep,
    freed: &[ParameterKey],
    tests: &mut Vec<ParameterTest>,
) -> Vec<Vec<ParameterKey>> {
    let structure = &table.structure;
    let [_, item] = freed[0].get_variable_indices();
    // Loadings and intercepts are coupled through their factor's variance and mean.
    let mut related = vec![item];
    if matches!(step, InvarianceStep::Metric | InvarianceStep::Scalar) {
        for loading in structure
            .loadings
            .iter()
            .filter(|loading| loading.to == item)
        {
            related.extend(structure.list_indicators(loading.from));
        }
    }
    let is_related =
        |test: &mut ParameterTest| related.contains(&test.keys[0].get_variable_indices()[1]);
    let mut retests: Vec<ParameterTest> = tests.extract_if(.., is_related).collect();
    tests.sort_by(ParameterTest::compare_severity);
    retests.extend(tests.drain(..MAX_UNRELATED_RETESTS.min(tests.len())));
    retests.into_iter().map(|test| test.keys).collect()
}
