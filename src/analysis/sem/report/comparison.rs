//! The section on rival models.

use crate::analysis::common::report::columns::add_nonempty_columns;
use crate::analysis::sem::fit::{ComparedModel, Comparison, ModelRelation, NestedTest};
use crate::analysis::sem::fit_phrases::{describe_poor_indices, name_index};
use crate::analysis::sem::options::Estimator;
use crate::analysis::sem::results::{MIN_CRITERION_DIFFERENCE, list_poor_indices};
use crate::document::NumberFormat::{Count, Fixed, PValue};
use crate::document::sources::Methods;
use crate::document::{Cell, ReportTable, Section, sources};
use crate::i18n::{
    capitalize_first, format_chi_square, format_decimal, quote_name, quote_names, tr,
};
use crate::stats::fit_indices::SIGNIFICANCE_LEVEL;
use crate::stats::sem::{FitIndices, FitMeasures, IndexKind, ModelDifference};

pub fn write_section(comparison: &Comparison) -> Section {
    let mut section = Section::new(tr!("Comparison of models"));
    section.push_paragraph(summarize_comparison(comparison));
    section.push_table(build_fit_table(comparison));
    if comparison.list_tests().next().is_some() {
        section.push_table(build_test_table(comparison));
    }
    section
}

pub fn write_methods(methods: &mut Methods, comparison: &Comparison, estimator: Estimator) {
    let rivals = comparison
        .models
        .iter()
        .filter(|model| model.relation.is_some());
    let source = methods.cite_source(&sources::BENTLER_2010);
    methods.push_sentence(tr!(
        "The model was compared with {} on the same rows, and nesting was established numerically {source}.",
        quote_names(rivals.map(|model| &model.name)),
        source
    ));
    if comparison.list_tests().next().is_some() {
        let sentence = match estimator {
            Estimator::Ml => {
                tr!("Nested models were compared by likelihood-ratio tests.").to_owned()
            }
            Estimator::Mlr => tr!(
                "Nested models were compared by scaled difference tests {}.",
                methods.cite_source(&sources::SATORRA_2001)
            ),
            Estimator::Wlsmv => tr!(
                "Nested models were compared by scaled and shifted difference tests {}.",
                methods.cite_source(&sources::SATORRA_2000)
            ),
        };
        methods.push_sentence(sentence);
    }
}

/// What each rival's relation to the current model shows, and what the information criteria favour.
pub fn summarize_comparison(comparison: &Comparison) -> String {
    let current = comparison.get_current();
    let mut sentences = Vec::new();
    for rival in &comparison.models {
        let [first, second] = [rival, current].map(|model| quote_name(&model.name));
        match rival.relation {
            None => {}
            Some(ModelRelation::NotNested) => sentences.push(tr!(
                "Neither of {first} and {second} is nested in the other, so they have no difference test.",
                first,
                second
            )),
            Some(ModelRelation::Equivalent) => sentences.push(tr!(
                "The models {first} and {second} are equivalent: they imply the same moments, so fit cannot decide between them.",
                first,
                second
            )),
            Some(ModelRelation::Nested(test)) => sentences.extend(describe_test(order_models(comparison, rival, test), test)),
        }
    }
    sentences.extend(describe_criteria(comparison));
    let improper: Vec<&String> = (comparison.models.iter())
        .filter(|model| !model.is_proper)
        .map(|model| &model.name)
        .collect();
    if !improper.is_empty() {
        sentences.push(tr!(
            "An improper solution is no support for a model, however well it fits: that applies to {}.",
            quote_names(improper)
        ));
    }
    sentences.join(" ")
}

/// The restricted model, then the general one.
fn order_models<'a>(
    comparison: &'a Comparison,
    rival: &'a ComparedModel,
    test: NestedTest,
) -> [&'a ComparedModel; 2] {
    if test.is_rival_restricted {
        [rival, comparison.get_current()]
    } else {
        [comparison.get_current(), rival]
    }
}

fn describe_test(models: [&ComparedModel; 2], test: NestedTest) -> Vec<String> {
    let [restricted, general] = models.map(|model| quote_name(&model.name));
    let ModelDifference { p_value, .. } = test.difference;
    if p_value.is_nan() {
        return vec![tr!(
            "The model {restricted} is nested in {general}, but their difference test is negative or undefined in this sample.",
            restricted,
            general
        )];
    }
    let statistic = test.difference.test;
    let statistic = format!(
        "Δ{}",
        format_chi_square([statistic.chi_square, statistic.df, p_value], 2)
    );
    let mut sentences = vec![if p_value < SIGNIFICANCE_LEVEL {
        tr!(
            "The model {restricted} is nested in {general}, and fits significantly worse: {statistic}.",
            restricted,
            general,
            statistic
        )
    } else {
        tr!(
            "The model {restricted} is nested in {general}, and does not fit significantly worse: {statistic}.",
            restricted,
            general,
            statistic
        )
    }];
    if test.is_on_boundary {
        sentences.push(tr!(
            "It lies on the boundary of {general}, as with a correlation of 1 or a variance of 0, so this p-value is only approximate.",
            general
        ));
    }
    let poor_indices = list_poor_indices(&models[1].measures);
    if !poor_indices.is_empty() {
        sentences.push(tr!(
            "The test assumes that {general} is correct, but that model fits poorly: {}.",
            describe_poor_indices(&poor_indices),
            general
        ));
    }
    sentences
}

/// Empty without a likelihood.
fn describe_criteria(comparison: &Comparison) -> Vec<String> {
    let get_aic: fn(&FitMeasures) -> f64 = |fit| fit.aic;
    let criteria = [("AIC", get_aic), ("BIC", |fit| fit.bic)];
    let sentences = criteria.into_iter().filter_map(|(criterion, get_value)| {
        let best = comparison.list_best_models(get_value);
        Some(match best.as_slice() {
            [] => return None,
            [only] => tr!("The {criterion} favours {}.", quote_name(&only.name), criterion),
            _ => tr!(
                "The {criterion} does not separate {}, which are within {limit} of its lowest value.",
                quote_names(best.iter().map(|model| &model.name)),
                criterion,
                limit = format_decimal(MIN_CRITERION_DIFFERENCE, 0)
            ),
        })
    });
    sentences.collect()
}

fn build_fit_table(comparison: &Comparison) -> ReportTable {
    let models = &comparison.models;
    let collect = |get_value: fn(&FitMeasures) -> f64| {
        Vec::from_iter(models.iter().map(|model| get_value(&model.measures)))
    };
    let labels: Vec<String> = models.iter().map(|model| model.name.clone()).collect();
    let indices = comparison.list_indices();
    let collect_indices = |get_value: fn(&FitIndices) -> f64| {
        Vec::from_iter(indices.iter().map(|indices| get_value(indices)))
    };
    let format_heading = |index: &str| capitalize_first(&name_index(indices[0].kind, index));
    let is_scaled = indices[0].kind != IndexKind::Unscaled;
    let table = add_nonempty_columns(
        ReportTable::new(tr!("Fit of the rival models."), tr!("Model"), &labels),
        &[
            (
                if is_scaled {
                    tr!("Scaled χ²")
                } else {
                    "χ²"
                },
                &collect(|fit| fit.get_test_indices().test.chi_square),
                Fixed(2),
            ),
            (tr!("df"), &collect(|fit| fit.test.df), Count),
            ("p", &collect(|fit| fit.get_test_indices().p_value), PValue),
            (
                &format_heading("CFI"),
                &collect_indices(|indices| indices.cfi),
                Fixed(3),
            ),
            (
                &format_heading("TLI"),
                &collect_indices(|indices| indices.tli),
                Fixed(3),
            ),
        ],
    );
    let intervals = indices.iter().map(|indices| {
        let [lower, upper] = indices.rmsea_interval;
        Cell::from_estimate([indices.rmsea, lower, upper], Fixed(3))
    });
    let mut table = add_nonempty_columns(
        table.with_column(tr!("{} [90% CI]", format_heading("RMSEA")), intervals),
        &[
            ("SRMR", &collect(|fit| fit.srmr), Fixed(3)),
            ("AIC", &collect(|fit| fit.aic), Fixed(1)),
            ("BIC", &collect(|fit| fit.bic), Fixed(1)),
        ],
    );
    if comparison.is_restated {
        table = table.with_note(tr!(
            "The models differ in their observed predictors or their mean structure. Each AIC and BIC is therefore stated on the terms of {}, and can differ from the value in the model's own chapter.",
            quote_name(&comparison.get_current().name)
        ));
    }
    table
}

fn build_test_table(comparison: &Comparison) -> ReportTable {
    let collect = |get_value: fn(ModelDifference) -> f64| {
        Vec::from_iter(
            comparison
                .list_tests()
                .map(|(_, test)| get_value(test.difference)),
        )
    };
    let labels = comparison.list_tests().map(|(rival, test)| {
        let [restricted, general] = order_models(comparison, rival, test).map(|model| &model.name);
        format!("{restricted} − {general}")
    });
    let table = add_nonempty_columns(
        ReportTable::new(
            tr!("Difference tests of nested models."),
            tr!("Restricted − general"),
            &Vec::from_iter(labels),
        ),
        &[
            (
                "Δχ²",
                &collect(|difference| difference.test.chi_square),
                Fixed(2),
            ),
            (tr!("Δdf"), &collect(|difference| difference.test.df), Count),
            ("p", &collect(|difference| difference.p_value), PValue),
            (
                "ΔCFI",
                &collect(|difference| difference.cfi_change),
                Fixed(3),
            ),
            (
                "ΔRMSEA",
                &collect(|difference| difference.rmsea_change),
                Fixed(3),
            ),
        ],
    );
    if comparison.get_current().measures.scaled.is_some() {
        return table.with_note(tr!(
            "The difference test is scaled, and so is not the difference of two χ² values."
        ));
    }
    table
}
