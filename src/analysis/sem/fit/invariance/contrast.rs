//! The values of a non-invariant parameter in each group and on each occasion.

use indexmap::IndexSet;

use super::{Fitter, InvarianceStep, MeasuredFit};
use crate::stats::sem::{
    EstimationError, Exemption, ImpliedMoments, Model, ParameterKey, compute_marginal_moments,
    compute_standardizer,
};

/// One parameter of the first occasion, or an item's loadings on an exploratory block.
pub struct FreedParameter {
    /// The first step that would constrain it.
    pub step: InvarianceStep,
    pub keys: Vec<ParameterKey>,
    /// One for each key. It is empty if no model that frees the parameter has a solution.
    pub contrasts: Vec<Contrast>,
}

pub struct Contrast {
    pub key: ParameterKey,
    /// By group and, within that, by occasion. NaN on an occasion that lacks the parameter.
    pub values: Vec<f64>,
    /// The largest difference from the reference, standardised by the reference's variances.
    pub effect_size: f64,
    /// For an ordinal item's intercept: each threshold less the intercept, in the order of `values`.
    pub shifted_thresholds: Vec<Vec<f64>>,
}

impl Contrast {
    /// The effect size that is furthest from 0, or NaN without `contrasts`.
    pub fn find_largest_effect(contrasts: &[Self]) -> f64 {
        find_largest_magnitude(contrasts.iter().map(|contrast| contrast.effect_size))
    }
}

fn find_largest_magnitude(values: impl Iterator<Item = f64>) -> f64 {
    (values.filter(|value| !value.is_nan()))
        .max_by(|a, b| a.abs().total_cmp(&b.abs()))
        .unwrap_or(f64::NAN)
}

impl Fitter<'_> {
    pub(super) fn list_contrasts(
        &self,
        model: &Model,
        implied: &[ImpliedMoments],
        keys: &[ParameterKey],
    ) -> Vec<Contrast> {
        let table = &model.table;
        let moments = self.groups[0].get_sample_moments();
        let reference = compute_marginal_moments(&table.structure, &implied[0], moments);
        let list_values = |key: ParameterKey| -> Vec<f64> {
            (self
                .sequence
                .get_occasions()
                .list_rows(key, self.groups.len()))
            .map(|row| row.map_or(f64::NAN, |(group, key)| implied[group].ram.get(key)))
            .collect()
        };
        let build_contrast = |&key: &ParameterKey| {
            let values = list_values(key);
            let mut shifted_thresholds = Vec::new();
            if let ParameterKey::Intercept(item) = key {
                for index in 0..table.layout.threshold_counts[item] {
                    let thresholds = list_values(ParameterKey::Threshold(item, index));
                    let pairs = thresholds.iter().zip(&values);
                    shifted_thresholds
                        .push(pairs.map(|(threshold, shift)| threshold - shift).collect());
                }
            }
            let difference = find_largest_magnitude(values.iter().map(|value| value - values[0]));
            Contrast {
                key,
                effect_size: difference * compute_standardizer(&reference, key),
                values,
                shifted_thresholds,
            }
        };
        keys.iter().map(build_contrast).collect()
    }

    /// `fits` has an element for each step.
    pub(super) fn list_freed_parameters(
        &self,
        partial: &[Exemption],
        fits: &[Result<MeasuredFit, EstimationError>],
    ) -> Vec<FreedParameter> {
        if partial.is_empty() {
            return Vec::new();
        }
        let last_step = self.sequence.get_last_step();
        let table = self.sequence.build_table(last_step, &[]);
        let covered = (self.sequence.build_equality(last_step, &[])).list_covered_keys(&table);
        let mut sets = IndexSet::new();
        for exemption in partial {
            let freed = (covered.iter())
                .filter(|&&key| exemption.contains(&table, key) && table.can_exempt(key));
            sets.extend(freed.map(|&key| table.list_inseparable_keys(key)));
        }
        let get_fit = |step: InvarianceStep| {
            let index = self
                .sequence
                .steps
                .iter()
                .position(|&other| other == step)?;
            fits[index].as_ref().ok()
        };
        let describe_parameter = |keys: Vec<ParameterKey>| {
            let step = InvarianceStep::from_key(&table, keys[0])?;
            // Only the scalar model puts free thresholds on a common origin.
            let source = get_fit(step.max(InvarianceStep::Scalar)).or_else(|| get_fit(step));
            Some(FreedParameter {
                step,
                contrasts: source.map_or_else(Vec::new, |source| {
                    self.list_contrasts(&source.fit.model, &source.fit.implied, &keys)
                }),
                keys,
            })
        };
        sets.into_iter().filter_map(describe_parameter).collect()
    }
}
