//! The sentences on the outcome of each criterion of invariance, and on the comparisons that both
//! support.

use crate::analysis::sem::fit::{Invariance, InvarianceStep, MIN_INVARIANT_ITEMS};
use crate::analysis::sem::invariance_phrases::{
    describe_cfi_limitation, name_cfi, quote_items, quote_parameters,
};
use crate::analysis::sem::options::{Cfa, InvarianceCriterion};
use crate::analysis::sem::phrases::{
    describe_cfi_criterion, describe_poor_indices, describe_test_criterion, translate_step,
};
use crate::analysis::sem::results::{GroupResults, InvarianceObstacle, SemResults};
use crate::i18n::{format_list, quote_name, quote_names, tr};
use crate::stats::sem::ParameterKey;

pub fn describe_invariance(keys: &Cfa, results: &SemResults, groups: &GroupResults) -> String {
    let column = name_conditions(keys, groups);
    let (invariance, assessment) = (&groups.invariance, &groups.assessment);
    let mut sentences = Vec::from_iter(describe_freed_parameters(keys, results, groups));
    if !assessment.comparisons.is_empty() {
        sentences.push(tr!(
            "In the tests of invariance across {across}, the change in {index} {}, and the \
             difference test {}.",
            describe_cfi_criterion(&assessment.comparisons),
            describe_test_criterion(&assessment.comparisons),
            across = column,
            index = name_cfi(invariance)
        ));
        sentences.extend(describe_cfi_limitation(invariance));
    }
    let established_step = match &assessment.established_step {
        Ok(step) => *step,
        Err(obstacle) => {
            sentences.push(describe_obstacle(obstacle, keys.group.is_some()));
            sentences.push(tr!(
                "Invariance across {across} is therefore not established, and the factor means \
                 should not be compared.",
                across = column
            ));
            return sentences.join(" ");
        }
    };
    let is_ignored_by_cfi = |step| {
        invariance.has_correlation_only_cfi()
            && matches!(step, InvarianceStep::Thresholds | InvarianceStep::Scalar)
    };
    match (
        assessment.find_first_unaccepted(),
        assessment.first_invalid_step,
    ) {
        (Some(comparison), _)
            if comparison.has_disagreement() && !is_ignored_by_cfi(comparison.step) =>
        {
            sentences.push(tr!(
                "The two criteria disagree at the {} step.",
                translate_step(comparison.step)
            ));
        }
        (None, Some(step)) => sentences.push(tr!(
            "The {} step has no proper solution.",
            translate_step(step)
        )),
        _ => {}
    }
    sentences.push(describe_conclusion(invariance, established_step, &column));
    if let Some(diagnosis) = &invariance.diagnosis
        && diagnosis.step < InvarianceStep::Strict
        && !diagnosis.suggested.is_empty()
    {
        sentences.push(tr!(
            "The items that depart most from {step} invariance: {}.",
            quote_items(&results.model, &diagnosis.suggested),
            step = translate_step(diagnosis.step)
        ));
    }
    sentences.extend(describe_weak_links(results, groups, established_step));
    if established_step > InvarianceStep::Configural {
        if groups
            .invariance
            .get_step(InvarianceStep::Configural)
            .is_some_and(|fit| fit.measures.test.df == 0.0)
        {
            sentences.push(
                tr!("The configural model has no degrees of freedom, so its fit is assumed.")
                    .to_owned(),
            );
        }
        if !results.find_single_indicators().is_empty() {
            sentences.push(
                tr!("For a factor with one indicator, invariance is assumed and not tested.")
                    .to_owned(),
            );
        }
    }
    sentences.join(" ")
}

/// The object of "invariance across".
pub fn name_conditions(keys: &Cfa, groups: &GroupResults) -> String {
    let occasions = groups.has_occasions().then(|| tr!("occasions").to_owned());
    format_list(keys.group.iter().map(quote_name).chain(occasions))
}

fn describe_freed_parameters(
    keys: &Cfa,
    results: &SemResults,
    groups: &GroupResults,
) -> Option<String> {
    let freed = &groups.invariance.freed;
    let labels = quote_parameters(&results.model, freed);
    (!freed.is_empty()).then(|| {
        if keys.invariance.is_partial_searched() {
            tr!(
                "A search of these data left {} free to differ, so the tests of invariance are \
                 exploratory.",
                labels
            )
        } else {
            tr!("The tests of invariance leave {} free to differ.", labels)
        }
    })
}

/// Names the factors whose comparison, up to `established_step`, rests on too few items to test it.
fn describe_weak_links(
    results: &SemResults,
    groups: &GroupResults,
    established_step: InvarianceStep,
) -> Option<String> {
    let freed: Vec<ParameterKey> = (groups.invariance.freed.iter())
        .filter(|parameter| parameter.step <= established_step.min(InvarianceStep::Scalar))
        .flat_map(|parameter| parameter.keys.iter().copied())
        .collect();
    let factors = (results.model.structure).list_weakly_linked_factors(&freed, MIN_INVARIANT_ITEMS);
    (!factors.is_empty() && established_step >= InvarianceStep::Metric).then(|| {
        tr!(
            "With fewer than two fully invariant items a factor, the comparison of {} rests on an \
             assumption that these data cannot test.",
            quote_names(results.model.select_names(factors.iter().copied()))
        )
    })
}

fn describe_obstacle(obstacle: &InvarianceObstacle, has_groups: bool) -> String {
    match obstacle {
        InvarianceObstacle::NoSolution => tr!("The configural model has no solution.").to_owned(),
        InvarianceObstacle::ImproperSolution if !has_groups => {
            tr!("The configural model has an improper solution.").to_owned()
        }
        InvarianceObstacle::ImproperSolution => {
            tr!("The configural model has an improper solution in at least one group.").to_owned()
        }
        InvarianceObstacle::PoorFit(indices) => {
            tr!(
                "The configural model, on which the steps build, fits poorly: {}.",
                describe_poor_indices(indices)
            )
        }
        InvarianceObstacle::DependentGroups => {
            tr!("These tests assume independent groups, but the groups share ids.").to_owned()
        }
    }
}

/// `column` is the result of `name_conditions`.
fn describe_conclusion(
    invariance: &Invariance,
    established_step: InvarianceStep,
    column: &str,
) -> String {
    let is_partial = invariance.is_partial(established_step);
    let step = translate_step(established_step);
    let allowed = match established_step {
        InvarianceStep::Configural | InvarianceStep::Thresholds => {
            return tr!(
                "Invariance across {across} is not established beyond the {step} step, so neither \
                 the factors' relations nor their means should be compared.",
                across = column,
                step
            );
        }
        InvarianceStep::Metric => {
            tr!("the factors' variances and relations can be compared, but not their means")
        }
        _ if invariance.is_partial(InvarianceStep::Scalar) => {
            tr!("the factors' means can be compared, but not the items' sums")
        }
        InvarianceStep::Strict if !is_partial => {
            tr!("the factors' means, and the items' sums, can be compared")
        }
        InvarianceStep::Scalar | InvarianceStep::Strict => {
            tr!("the factors' means can be compared")
        }
    };
    let criterion = match invariance.criterion {
        InvarianceCriterion::Both => tr!("both criteria").to_owned(),
        InvarianceCriterion::Cfi => tr!("the change in {} alone", name_cfi(invariance)),
    };
    if is_partial {
        return tr!(
            "By {criterion}, partial invariance across {across} holds up to the {step} step, so \
             {allowed}.",
            across = column,
            step,
            allowed,
            criterion
        );
    }
    tr!(
        "By {criterion}, invariance across {across} holds up to the {step} step, so {allowed}.",
        across = column,
        step,
        allowed,
        criterion
    )
}
