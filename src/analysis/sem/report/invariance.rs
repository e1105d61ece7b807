//! The section on measurement invariance.

use super::estimates::format_path;
use super::invariance_assessment::describe_invariance;
use super::invariance_means::build_mean_table;
use super::invariance_parameters::add_noninvariant_parameters;
use crate::analysis::common::report::columns::add_nonempty_columns;
use crate::analysis::sem::fit::{Invariance, InvarianceStep, StepComparison, StepFit};
use crate::analysis::sem::options::{Cfa, InvarianceCriterion};
use crate::analysis::sem::phrases::translate_step;
use crate::analysis::sem::results::{GroupResults, SemResults, list_compared_loadings};
use crate::document::{NumberFormat, ReportTable, Section};
use crate::i18n::{capitalize_first, format_integer, format_list, quote_name, quote_names, tr};
use crate::stats::sem::IndexKind;

/// Returns `None` without the tests of invariance.
pub fn write_section(keys: &Cfa, results: &SemResults) -> Option<Section> {
    let groups = results.groups.as_ref()?;
    let model = &results.model;
    let mut section = Section::new(tr!("Measurement invariance"));
    section.push_paragraph(describe_design(results, groups));
    if !results.is_uncorrelated() {
        section.push_paragraph(describe_invariance(keys, results, groups));
    }
    section.push_table(build_step_table(
        &groups.invariance,
        results.measures.scaled.is_some(),
    ));
    add_noninvariant_parameters(&mut section, keys, model, groups);
    if let Some(loadings) = &groups.loadings {
        let group_count = groups.sample_sizes.len();
        let compared = list_compared_loadings(model, &groups.invariance.occasions, group_count);
        let labels = Vec::from_iter(compared.into_iter().map(|key| format_path(model, key)));
        let caption = if groups.has_occasions() {
            tr!("Standardised loadings on each occasion, from the configural model.")
        } else {
            tr!("Standardised loadings in each group, from the configural model.")
        };
        section.push_table(ReportTable::from_table(
            caption,
            tr!("Factor → indicator"),
            &loadings.clone().with_rows(&labels),
            NumberFormat::Fixed(3),
        ));
    }
    if let Some(table) = build_mean_table(results, groups) {
        section.push_table(table);
    }
    Some(section)
}

fn describe_design(results: &SemResults, groups: &GroupResults) -> String {
    let invariance = &groups.invariance;
    let mut sentences = Vec::new();
    if !groups.labels.is_empty() {
        let sizes = (groups.labels.iter().zip(&groups.sample_sizes)).map(|(label, n)| {
            format!(
                "{} (n = {})",
                quote_name(label),
                format_integer(*n as usize)
            )
        });
        sentences.push(tr!(
            "Groups can be compared on a factor only if its items work alike in each. Here the \
             groups are {}.",
            format_list(sizes)
        ));
    }
    if groups.has_occasions() {
        sentences.push(tr!(
            "Change in a factor can be measured only if its items work alike on each occasion. \
             Here the occasions are {}, and the tables call each item by its name on the first.",
            quote_names(&invariance.occasions.names)
        ));
    }
    let classes = invariance.steps.iter().filter_map(|(step, _)| match step {
        InvarianceStep::Configural => None,
        InvarianceStep::Thresholds => Some(tr!("the thresholds")),
        InvarianceStep::Metric => Some(tr!("the loadings (metric)")),
        InvarianceStep::Scalar => Some(tr!("the intercepts (scalar)")),
        InvarianceStep::Strict => Some(tr!("the residual variances (strict)")),
    });
    sentences.push(tr!(
        "The configural model gives each the same structure. The later steps also hold equal {}, \
         each in addition to the steps before.",
        format_list(classes.map(str::to_owned))
    ));
    if !invariance.has_step(InvarianceStep::Strict) {
        sentences.push(
            tr!(
                "The strict step is omitted, because the model restricts ordinal items in the \
                 units of the delta parameterisation; `parameterization = \"theta\"` includes it."
            )
            .to_owned(),
        );
    }
    if !groups.labels.is_empty()
        && (results.table.iter_rows()).any(|(_, row)| row.get_label().is_some())
    {
        sentences.push(
            tr!("The model's labels and constraints apply within each group, not across groups.")
                .to_owned(),
        );
    }
    sentences.join(" ")
}

fn build_step_table(invariance: &Invariance, is_scaled: bool) -> ReportTable {
    let collect_fits = |get: fn(&StepFit) -> f64| {
        Vec::from_iter(invariance.list_fits().map(|fit| fit.map_or(f64::NAN, get)))
    };
    let collect_changes = |get: fn(&StepComparison) -> f64| {
        Vec::from_iter(invariance.list_fits().map(|fit| {
            fit.and_then(|fit| fit.comparison.as_ref())
                .map_or(f64::NAN, get)
        }))
    };
    let df_differences = collect_fits(|fit| fit.df_difference);
    let labels: Vec<String> = invariance
        .steps
        .iter()
        .map(|&(step, _)| {
            let name = capitalize_first(translate_step(step));
            if invariance.is_partial(step) {
                tr!("{} (partial)", name)
            } else {
                name
            }
        })
        .collect();
    let mut table = add_nonempty_columns(
        ReportTable::new(tr!("Tests of invariance."), tr!("Step"), &labels),
        &[
            (
                "χ²",
                &collect_fits(|fit| fit.indices.test.chi_square),
                NumberFormat::Fixed(2),
            ),
            (
                tr!("df"),
                &collect_fits(|fit| fit.measures.test.df),
                NumberFormat::Count,
            ),
            (
                "CFI",
                &collect_fits(|fit| fit.indices.cfi),
                NumberFormat::Fixed(3),
            ),
            (
                "RMSEA",
                &collect_fits(|fit| fit.indices.rmsea),
                NumberFormat::Fixed(3),
            ),
            (
                "SRMR",
                &collect_fits(|fit| fit.measures.srmr),
                NumberFormat::Fixed(3),
            ),
            (
                "Δχ²",
                &collect_changes(|change| change.difference.test.chi_square),
                NumberFormat::Fixed(2),
            ),
            (tr!("Δdf"), &df_differences, NumberFormat::Count),
            (
                "p",
                &collect_changes(|change| change.difference.p_value),
                NumberFormat::PValue,
            ),
            (
                "ΔCFI",
                &collect_changes(|change| change.difference.cfi_change),
                NumberFormat::Fixed(3),
            ),
            (
                "ΔRMSEA",
                &collect_changes(|change| change.difference.rmsea_change),
                NumberFormat::Fixed(3),
            ),
        ],
    );
    table = table.with_note(match invariance.criterion {
        InvarianceCriterion::Both => tr!(
            "Each step is compared with the one before. The change in CFI rejects it if the CFI \
             falls by more than 0.01 (Cheung & Rensvold, 2002), and the difference test if p < \
             0.05. A step is said to hold only if neither rejects it. In large samples the test \
             also detects trivial differences."
        ),
        InvarianceCriterion::Cfi => tr!(
            "Each step is compared with the one before. As the plan asks, it holds unless the CFI \
             falls by more than 0.01 (Cheung & Rensvold, 2002), whatever the difference test shows."
        ),
    });
    if is_scaled {
        table = table.with_note(tr!(
            "The χ² statistics are scaled, and so is the difference test, which is not the \
             difference of two rows."
        ));
        table = table.with_note(describe_indices(invariance));
    }
    if df_differences.contains(&0.0) {
        table = table.with_note(tr!("A step that adds no degrees of freedom repeats the \
                                one before, and has no test."));
    }
    if invariance.list_fits().any(|fit| fit.is_none()) {
        table = table.with_note(tr!(
            "A step without numbers has no solution: see the warnings."
        ));
    }
    table
}

/// Says which CFI and RMSEA the table of a robust estimator has.
fn describe_indices(invariance: &Invariance) -> String {
    let is_scaled = |fit: &StepFit| fit.indices.kind != IndexKind::Robust;
    let scaled_steps = (invariance.steps.iter())
        .filter(|(_, fit)| fit.as_ref().is_ok_and(is_scaled))
        .map(|(step, _)| translate_step(*step).to_owned());
    let (mut note, ordinal_note) = match invariance.find_index_kind() {
        Some(IndexKind::Robust) => (
            tr!("The CFI and the RMSEA, and their changes, are the robust ones.").to_owned(),
            tr!(
                "With ordinal items they measure the misfit of the correlations only, so only the \
                 difference test detects unequal thresholds and intercepts."
            ),
        ),
        kind => (
            if kind.is_some() {
                tr!("The CFI and the RMSEA, and their changes, are the scaled ones.").to_owned()
            } else {
                tr!(
                    "The CFI and the RMSEA are the robust ones, except in the steps that have \
                     none: {}. Those rows, and the changes to and from them, use the scaled ones.",
                    format_list(scaled_steps)
                )
            },
            tr!("With ordinal items, the scaled CFI can fall even where the fit does not."),
        ),
    };
    if invariance.is_ordinal() {
        note = format!("{note} {ordinal_note}");
    }
    note
}
