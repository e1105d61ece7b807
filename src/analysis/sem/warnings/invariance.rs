//! Warnings about the invariance sequence.

use super::solution::check_admissibility;
use crate::analysis::sem::fit::{Invariance, InvarianceStep, StepFit};
use crate::analysis::sem::invariance_phrases::{format_partial_key, name_cfi, quote_parameters};
use crate::analysis::sem::naming::NamedModel;
use crate::analysis::sem::options::Cfa;
use crate::analysis::sem::phrases::{
    describe_cfi_criterion, describe_test_criterion, translate_step,
};
use crate::analysis::sem::results::{GroupResults, SampleDescription, get_step_key};
use crate::diagnostic::{Warning, WarningCode};
use crate::i18n::{format_count, quote_name, quote_names, tr};
use crate::stats::sem::EstimationError;

pub fn list_warnings(keys: &Cfa, model: &NamedModel, groups: &GroupResults) -> Vec<Warning> {
    let mut warnings = vec![check_shared_ids(groups.shared_id_count)];
    for (step, fit) in &groups.invariance.steps {
        match fit {
            Ok(fit) => {
                for (index, estimates) in fit.improper_estimates.iter().enumerate() {
                    let step = translate_step(*step);
                    let subject = match groups.labels.get(index) {
                        Some(label) => {
                            tr!("The {step} step's solution in {}", quote_name(label), step)
                        }
                        None => tr!("The {step} step's solution", step),
                    };
                    warnings.push(check_admissibility(model, estimates, &subject));
                }
                warnings.push(check_difference_test(fit));
            }
            Err(error) => warnings.push(Some(describe_failed_step(
                model,
                &groups.invariance,
                *step,
                error,
            ))),
        }
    }
    warnings.push(check_assessment(keys, model, groups));
    warnings.push(check_search(keys, model, &groups.invariance));
    warnings.into_iter().flatten().collect()
}

fn check_shared_ids(shared_id_count: usize) -> Option<Warning> {
    let message = tr!(
        "The groups share {}, but the tests of invariance and of the factor means assume \
         independent groups.",
        format_count(shared_id_count, "id")
    );
    let advice = tr!(
        "If these are the same people, do not report those tests. If each group numbers its own \
         people, remove `id` under `data`."
    );
    (shared_id_count > 0)
        .then(|| Warning::new(WarningCode::DependentGroups, Vec::new(), message, advice))
}

fn check_difference_test(fit: &StepFit) -> Option<Warning> {
    let step = fit
        .comparison
        .filter(|comparison| comparison.difference.p_value.is_nan())?
        .step;
    let message = tr!(
        "The {step} step has no difference test: its statistic is negative or could not be \
         computed.",
        step = translate_step(step)
    );
    let advice =
        tr!("This happens in small samples. Only the change in CFI is evidence on that step.");
    Some(Warning::new(
        WarningCode::NoScaledTest,
        vec![get_step_key(step).to_owned()],
        message,
        advice,
    ))
}

fn describe_failed_step(
    model: &NamedModel,
    invariance: &Invariance,
    step: InvarianceStep,
    error: &EstimationError,
) -> Warning {
    let cause = match error {
        EstimationError::NoResidualVariance(factors) => tr!(
            "the residual variance of {} would be zero or negative",
            quote_names(model.select_names(factors.iter().copied()))
        ),
        EstimationError::InconsistentConstraints { .. } | EstimationError::NotConverged(_) => {
            tr!("the fit did not converge").to_owned()
        }
        EstimationError::Rotation(_) => {
            tr!("the exploratory factors could not be rotated").to_owned()
        }
        EstimationError::EmpiricallyUnidentified(keys) => {
            tr!(
                "these data do not identify {}",
                quote_names(keys.iter().map(|key| model.format_label(*key)))
            )
        }
    };
    let message = tr!(
        "The {step} step has no result: {}.",
        cause,
        step = translate_step(step)
    );
    let advice = if invariance.get_step(InvarianceStep::Configural).is_none() {
        tr!("Fit each group alone, with `where`, to find the one at fault.")
    } else if invariance.is_ordinal() {
        tr!("The data may not identify it, as when binary items all split near the middle.")
    } else {
        tr!("Its constraints may be far from the data. Compare the groups' configural loadings.")
    };
    Warning::new(
        WarningCode::InvarianceNotFitted,
        vec![get_step_key(step).to_owned()],
        message,
        advice,
    )
}

/// Strict invariance is not needed to compare factors, so its rejection raises no warning.
fn check_assessment(keys: &Cfa, model: &NamedModel, groups: &GroupResults) -> Option<Warning> {
    let assessment = &groups.assessment;
    let comparison = (assessment.find_first_unaccepted())
        .filter(|comparison| comparison.step < InvarianceStep::Strict)?;
    let step = comparison.step;
    let message = tr!(
        "Invariance is not established at the {} step: the change in {index} {}, and the \
         difference test {}.",
        translate_step(step),
        describe_cfi_criterion(&assessment.comparisons),
        describe_test_criterion(&assessment.comparisons),
        index = name_cfi(&groups.invariance)
    );
    let mut advice = if groups.labels.is_empty() {
        tr!(
            "The items may not work the same way on every occasion, so a change in their scores \
             need not be a change in the factors."
        )
    } else {
        tr!(
            "The items may not work the same way in every group, so a difference in their scores \
             need not be a difference in the factors."
        )
    }
    .to_owned();
    if let Some(diagnosis) = &groups.invariance.diagnosis
        && !diagnosis.suggested.is_empty()
    {
        let key = format_partial_key(keys, model, &diagnosis.suggested);
        advice += &tr!(" To test partial invariance, set {}.", key);
    }
    if comparison.has_disagreement() && comparison.is_accepted_by_cfi() {
        advice += tr!(
            " In a large sample the test rejects trivial differences; `invariance_criterion = \
             \"cfi\"` judges by the change in CFI alone."
        );
    }
    Some(Warning::new(
        WarningCode::NotInvariant,
        vec![get_step_key(step).to_owned()],
        message,
        advice,
    ))
}

fn check_search(keys: &Cfa, model: &NamedModel, invariance: &Invariance) -> Option<Warning> {
    let freed = &invariance.freed;
    if !keys.invariance.is_partial_searched() || freed.is_empty() {
        return None;
    }
    let message = tr!(
        "The search for partial invariance freed {}. It used the same data as the tests, so their \
         p-values are too favourable.",
        quote_parameters(model, freed)
    );
    let advice = tr!(
        "Report the result as exploratory. To confirm it on another sample, set {}.",
        format_partial_key(keys, model, freed)
    );
    let subjects = freed
        .iter()
        .map(|parameter| model.format_joint_label(&parameter.keys));
    Some(Warning::new(
        WarningCode::ExploratoryInvariance,
        subjects.collect(),
        message,
        advice,
    ))
}

pub fn check_group_order(sample: &SampleDescription) -> Option<Warning> {
    let conflict = sample.group_order_conflict.as_ref()?;
    let message = tr!(
        "The values of each `c()` went to {}, in sorted order. lavaan would use the order of the \
         file, {}, so a model written for it has its groups exchanged.",
        quote_names(&sample.group_labels),
        quote_names(&conflict.labels)
    );
    let advice = tr!(
        "State the order that the model assumes in an `order_levels` step. This one gives the \
         file's order."
    );
    Some(Warning {
        paste: Some(conflict.step.clone()),
        ..Warning::new(
            WarningCode::GroupOrder,
            conflict.labels.clone(),
            message,
            advice,
        )
    })
}
