//! The paragraphs and tables on the parameters that are not invariant.

use crate::analysis::sem::fit::{Diagnosis, FreedParameter, InvarianceStep, ParameterTest};
use crate::analysis::sem::invariance_phrases::{format_partial_key, quote_parameters};
use crate::analysis::sem::naming::NamedModel;
use crate::analysis::sem::options::Cfa;
use crate::analysis::sem::phrases::translate_step;
use crate::analysis::sem::results::GroupResults;
use crate::document::{NumberFormat, ReportTable, Section};
use crate::i18n::{format_chi_square, format_decimal, quote_name, tr};
use crate::stats::sem::ParameterKey;

/// A longer table of tests is collapsed.
const MAX_EXPANDED_TESTS: usize = 12;

pub fn add_noninvariant_parameters(
    section: &mut Section,
    keys: &Cfa,
    model: &NamedModel,
    groups: &GroupResults,
) {
    let invariance = &groups.invariance;
    let caption = tr!("The parameters that are left free to differ.");
    if let Some(table) = build_contrast_table(caption, model, groups, &invariance.freed) {
        section.push_table(table);
    }
    let Some(diagnosis) = &invariance.diagnosis else {
        return;
    };
    section.push_paragraph(describe_diagnosis(keys, model, diagnosis));
    let caption = tr!("The parameters that differ most, from a model that frees them together.");
    if let Some(table) = build_contrast_table(caption, model, groups, &diagnosis.suggested) {
        section.push_table(table);
    }
    if let Some(tests) = diagnosis.tests.as_ref().filter(|tests| !tests.is_empty()) {
        section.push_table(build_test_table(model, diagnosis, tests));
    }
}

fn describe_diagnosis(keys: &Cfa, model: &NamedModel, diagnosis: &Diagnosis) -> String {
    let step = translate_step(diagnosis.step);
    if diagnosis.tests.is_none() {
        return tr!(
            "The model is too large to test each constraint of the {step} step by default. \
             `partial = \"auto\"` tests them.",
            step
        );
    }
    if diagnosis.suggested.is_empty() {
        return tr!(
            "No constraint of the {step} step that is significant alone can be freed while \
             each factor keeps two invariant items.",
            step
        );
    }
    let mut sentences = vec![tr!(
        "To locate the misfit of the {step} step, its most significant constraint was freed, one \
         at a time: {}.",
        quote_parameters(model, &diagnosis.suggested),
        step
    )];
    sentences.push(match diagnosis.comparison {
        None => tr!("The step then has nothing left to test.").to_owned(),
        Some(comparison) => {
            let test = [
                comparison.difference.test.chi_square,
                comparison.difference.test.df,
                comparison.difference.p_value,
            ];
            let criteria = format!(
                "Δ{}; ΔCFI = {}",
                format_chi_square(test, 2),
                format_decimal(comparison.difference.cfi_change, 3)
            );
            if comparison.is_accepted() {
                tr!("The step then holds ({}).", criteria)
            } else {
                tr!("The step then still does not hold ({}).", criteria)
            }
        }
    });
    sentences.push(tr!(
        "This search is exploratory. If the items' content explains the differences, set {} to \
         test partial invariance.",
        format_partial_key(keys, model, &diagnosis.suggested)
    ));
    sentences.join(" ")
}

fn build_contrast_table(
    caption: &str,
    model: &NamedModel,
    groups: &GroupResults,
    parameters: &[FreedParameter],
) -> Option<ReportTable> {
    let (mut labels, mut rows, mut effect_sizes) = (Vec::new(), Vec::new(), Vec::new());
    let mut has_shifted_thresholds = false;
    for contrast in parameters.iter().flat_map(|parameter| &parameter.contrasts) {
        labels.push(model.format_label(contrast.key));
        rows.push(&contrast.values);
        effect_sizes.push(contrast.effect_size);
        let [item, _] = contrast.key.get_variable_indices();
        for (index, thresholds) in contrast.shifted_thresholds.iter().enumerate() {
            labels.push(model.format_label(ParameterKey::Threshold(item, index)));
            rows.push(thresholds);
            effect_sizes.push(-contrast.effect_size);
            has_shifted_thresholds = true;
        }
    }
    if labels.is_empty() {
        return None;
    }
    let mut table = ReportTable::new(caption, tr!("Parameter"), &labels);
    for (index, condition) in groups.conditions.iter().enumerate() {
        let values = Vec::from_iter(rows.iter().map(|row| row[index]));
        table = table.with_numbers(condition, &values, NumberFormat::Fixed(3));
    }
    table = table
        .with_numbers(tr!("Effect size"), &effect_sizes, NumberFormat::Fixed(2))
        .with_note(tr!(
            "`f =~ x` is a loading, `x ~1` an intercept, `x | t1` a threshold and `x ~~ x` a \
             residual variance. The effect size is the largest difference from {}, standardised \
             by the variances there. For an intercept or a threshold it reads as Cohen's d, at \
             equal values of the factor.",
            quote_name(&groups.conditions[0])
        ));
    if has_shifted_thresholds {
        table = table.with_note(tr!(
            "An ordinal item's intercept moves all its thresholds, which are shown after that \
             shift. Lower thresholds mean higher answers."
        ));
    }
    Some(table)
}

fn build_test_table(
    model: &NamedModel,
    diagnosis: &Diagnosis,
    tests: &[ParameterTest],
) -> ReportTable {
    let mut tests = Vec::from_iter(tests);
    tests.sort_by(|a, b| a.compare_severity(b));
    let labels = Vec::from_iter(tests.iter().map(|row| model.format_joint_label(&row.keys)));
    let collect_values =
        |get: fn(&ParameterTest) -> f64| Vec::from_iter(tests.iter().map(|row| get(row)));
    let caption = tr!(
        "The test of freeing each constraint of the {} step alone.",
        translate_step(diagnosis.step)
    );
    let mut table = ReportTable::new(caption, tr!("Parameter"), &labels)
        .with_numbers(
            "Δχ²",
            &collect_values(|row| row.test.chi_square),
            NumberFormat::Fixed(2),
        )
        .with_numbers(
            tr!("Δdf"),
            &collect_values(|row| row.test.df),
            NumberFormat::Count,
        )
        .with_numbers(
            "p",
            &collect_values(|row| row.p_value),
            NumberFormat::PValue,
        )
        .with_numbers(
            tr!("Effect size"),
            &collect_values(|row| row.effect_size),
            NumberFormat::Fixed(2),
        )
        .with_note(tr!(
            "The p-values are not adjusted for the number of tests. One item that differs can make \
             the other items of its factor significant too."
        ));
    if diagnosis.step == InvarianceStep::Thresholds {
        table = table.with_note(tr!(
            "Two of an item's thresholds only set its origin and unit, so with four levels the \
             tests cannot tell which of its thresholds differs."
        ));
    }
    if tests.len() > MAX_EXPANDED_TESTS {
        table.into_collapsed()
    } else {
        table
    }
}
