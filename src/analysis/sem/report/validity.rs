//! The reliability and the convergent and discriminant validity of the factors.

use crate::analysis::common::report::columns::add_nonempty_columns;
use crate::analysis::sem::fit::FactorReliability;
use crate::analysis::sem::results::{FittedGroup, MAX_HTMT, MIN_AVE, MIN_OMEGA, has_values};
use crate::diagnostic::{Warning, WarningCode, WarningList};
use crate::document::{NumberFormat, ReportTable, Section};
use crate::i18n::{
    format_decimal, format_list, format_min_max, format_percent, quote_name, quote_names, tr,
};

type GetCoefficient = fn(&FactorReliability) -> f64;

/// The summary's sentences on reliability.
pub fn summarize_reliability(results: &FittedGroup) -> Vec<String> {
    let Some([min, max]) = format_min_max(list_preferred_omegas(results).into_iter()) else {
        return Vec::new();
    };
    let omega = match count_omega_kinds(results) {
        (0, _) if results.has_ordinal_indicators() => tr!("Ordinal omega"),
        (0, _) => tr!("Omega"),
        (_, 0) => tr!("Categorical omega"),
        _ => tr!("Omega (categorical where every item is ordinal)"),
    };
    let range = if min == max {
        tr!("{omega} is {min}.", omega, min)
    } else {
        tr!("{omega} runs from {min} to {max}.", omega, min, max)
    };
    [vec![range], list_omega_caveats(results)].concat()
}

fn list_preferred_omegas(results: &FittedGroup) -> Vec<f64> {
    (results.reliability).collect_values(|factor| factor.get_preferred_omegas().reversed)
}

/// The numbers of factors that are judged by categorical omega, and by another omega.
fn count_omega_kinds(results: &FittedGroup) -> (usize, usize) {
    let factors = results.reliability.factors.iter();
    (
        factors
            .clone()
            .filter(|factor| factor.is_categorical())
            .count(),
        factors
            .filter(|factor| !factor.is_categorical() && !factor.omega.reversed.is_nan())
            .count(),
    )
}

/// The name and the coefficients of each scale.
fn zip_factors(results: &FittedGroup) -> impl Iterator<Item = (&String, &FactorReliability)> {
    let factors = results
        .model
        .get_factor_names()
        .iter()
        .zip(&results.reliability.factors);
    results.select_scales(&Vec::from_iter(factors)).into_iter()
}

fn list_omega_caveats(results: &FittedGroup) -> Vec<String> {
    describe_unreversed_omega(results)
        .into_iter()
        .chain(describe_bifactor(results))
        .chain(describe_higher_order_factors(results))
        .collect()
}

/// Omega of the items as coded, for the factors where it differs at two decimals.
fn describe_unreversed_omega(results: &FittedGroup) -> Option<String> {
    let values: Vec<String> = zip_factors(results)
        .map(|(name, factor)| (name, factor.get_preferred_omegas()))
        .filter(|(_, omegas)| {
            format_decimal(omegas.reversed, 2) != format_decimal(omegas.unreversed, 2)
        })
        .map(|(name, omegas)| format_factor_value(name, omegas.unreversed))
        .collect();
    let items = results.find_opposed_items();
    (!values.is_empty() && !items.is_empty()).then(|| {
        tr!(
            "Omega assumes the reversal of {}; with the items as coded, it is {}.",
            quote_names(&items),
            format_list(values)
        )
    })
}

fn describe_higher_order_factors(results: &FittedGroup) -> impl Iterator<Item = String> {
    let factors = zip_factors(results).filter(|(_, factor)| factor.total_omega.is_finite());
    factors.map(|(name, factor)| {
        let omegas = factor.get_preferred_omegas();
        let [total, unreversed] = if factor.is_categorical() {
            [omegas.reversed, omegas.unreversed]
        } else {
            [factor.total_omega, factor.unreversed_total_omega]
        }
        .map(|omega| format_decimal(omega, 2));
        let mut text = tr!(
            "For the sum of all the items under {factor}, each keyed in its direction, total omega is \
             {total}; hierarchical omega, which counts that factor alone, is {hierarchical}.",
            factor = quote_name(name),
            total,
            hierarchical = format_decimal(omegas.hierarchical, 2)
        );
        if unreversed != total {
            text += &tr!(" Some of those items point in the opposite direction: with the items as coded, total omega is {}.", unreversed);
        }
        text
    })
}

/// "0.27 for `a`"
fn format_factor_value(factor: &str, value: f64) -> String {
    tr!("{} for {}", format_decimal(value, 2), quote_name(factor))
}

/// Each factor's hierarchical omega, and the specific factors that collapsed. Empty unless the
/// model is a bifactor one.
fn describe_bifactor(results: &FittedGroup) -> Vec<String> {
    let structure = &results.model.structure;
    let Some(general) = structure.find_general_factor() else {
        return Vec::new();
    };
    let values = zip_factors(results)
        .map(|(name, factor)| (name, factor.get_preferred_omegas().hierarchical))
        .filter(|(_, omega)| omega.is_finite());
    let mut sentences = vec![tr!(
        "Omega counts the general and the specific factors together. Hierarchical omega, which \
         counts one factor alone, is {}.",
        format_list(values.map(|(factor, omega)| format_factor_value(factor, omega)))
    )];
    let ecv = results.reliability.factors[general - structure.observed_count].ecv;
    if ecv.is_finite() {
        sentences.push(tr!(
            "The general factor explains {} of the common variance (ECV).",
            format_percent(ecv)
        ));
    }
    let collapsed = results.find_collapsed_factors();
    if !collapsed.is_empty() {
        sentences.push(tr!(
            "Little is left beside the general factor for {}: such a collapsed specific factor \
             should not be interpreted.",
            quote_names(collapsed)
        ));
    }
    sentences
}

/// Returns `None` for a model without factors.
pub fn write_section(results: &FittedGroup, warnings: &[Warning]) -> Option<Section> {
    let correlations = results.factor_correlations.as_ref()?;
    let mut section = Section::new(tr!("Reliability and validity"));
    if results.is_interpretable {
        section.push_paragraph(describe_reliability(results, warnings).join(" "));
    }
    if zip_factors(results).next().is_some() {
        section.push_table(build_reliability_table(results));
    }
    let Some(htmt) = &results.htmt else {
        return Some(section);
    };
    let has_ratios = has_values(htmt.values.values());
    if results.is_interpretable && has_ratios {
        section.push_paragraph(describe_discriminant_validity(results).join(" "));
    }
    let build_table = |caption: &str, table| {
        ReportTable::from_table(caption, tr!("Factor"), table, NumberFormat::Fixed(3))
    };
    section.push_table(build_table(
        tr!("Correlations between the factors."),
        correlations,
    ));
    if has_ratios {
        section.push_table(build_table(
            tr!("Heterotrait-monotrait ratios (HTMT)."),
            htmt,
        ));
    }
    Some(section)
}

fn describe_reliability(results: &FittedGroup, warnings: &[Warning]) -> Vec<String> {
    let omegas = list_preferred_omegas(results);
    let aves = results.reliability.collect_values(|factor| factor.ave);
    let (categorical_count, other_count) = count_omega_kinds(results);
    let mut sentences = Vec::new();
    if categorical_count > 0 {
        let definition = tr!(
            "Categorical omega is the reliability of the sum of a factor's answers, after reversing any items that \
             load negatively."
        );
        sentences.push(definition.to_owned());
    }
    if other_count > 0 {
        let summands = if results.has_ordinal_indicators() {
            tr!("the latent responses behind a factor's indicators")
        } else {
            tr!("a factor's standardised indicators")
        };
        sentences.push(tr!(
            "Omega is the reliability of the sum of {summands}, after reversing any that load negatively.",
            summands
        ));
    }
    if has_values(&omegas) {
        sentences.push(tr!(
            "A common rule of thumb asks for {} (Nunnally & Bernstein, 1994).",
            format_decimal(MIN_OMEGA, 2)
        ));
        sentences.push(describe_cutoff(results, &omegas, MIN_OMEGA));
        sentences.extend(list_omega_caveats(results));
    }
    if has_values(&aves) {
        sentences.push(tr!(
            "The average variance extracted (AVE) is the share of its indicators' variance that a factor \
             explains, for which Fornell and Larcker (1981) ask {}.",
            format_decimal(MIN_AVE, 2)
        ));
        sentences.push(describe_cutoff(results, &aves, MIN_AVE));
    }
    if has_values(&omegas) && warnings.has_code(WarningCode::PoorFit) {
        sentences.push(
            tr!("These figures assume the model, which fits poorly, so they may be biased.")
                .to_owned(),
        );
    }
    let undefined: Vec<&String> = zip_factors(results)
        .filter(|(_, factor)| factor.omega.reversed.is_nan())
        .map(|(name, _)| name)
        .collect();
    if !undefined.is_empty() {
        sentences.push(tr!(
            "Omega and AVE need two indicators that load mainly on the factor, so there are none \
             for {}.",
            quote_names(undefined)
        ));
    }
    sentences
}

/// Says which factors have an element of `values` under `min`.
fn describe_cutoff(results: &FittedGroup, values: &[f64], min: f64) -> String {
    let (below, at_or_above) = results.partition_factors(values, min);
    if below.is_empty() {
        tr!("That is reached by {}.", quote_names(at_or_above))
    } else if below.len() == values.len() {
        tr!("No factor reaches that.").to_owned()
    } else {
        tr!("That is not reached by {}.", quote_names(below))
    }
}

fn build_reliability_table(results: &FittedGroup) -> ReportTable {
    let reliability = &results.reliability;
    let has_unreversed = describe_unreversed_omega(results).is_some();
    let is_categorical = count_omega_kinds(results).0 > 0;
    let mut table = ReportTable::new(
        tr!("Reliability by factor."),
        tr!("Factor"),
        &results.select_scales(results.model.get_factor_names()),
    );
    let counts =
        results.select_scales(&reliability.collect_values(|factor| factor.indicator_count as f64));
    table = table.with_numbers(tr!("Indicators"), &counts, NumberFormat::Count);
    let omega_heading = if is_categorical {
        tr!("Ordinal omega")
    } else {
        tr!("Omega")
    };
    let columns: [(&str, bool, GetCoefficient); 10] = [
        (tr!("Categorical omega"), true, |factor| {
            factor.categorical_omega.reversed
        }),
        (
            tr!("Categorical omega as coded"),
            has_unreversed,
            |factor| factor.categorical_omega.unreversed,
        ),
        (tr!("Hierarchical categorical omega"), true, |factor| {
            factor.categorical_omega.hierarchical
        }),
        (omega_heading, true, |factor| factor.omega.reversed),
        (
            tr!("Omega as coded"),
            has_unreversed && count_omega_kinds(results).1 > 0,
            |factor| factor.omega.unreversed,
        ),
        (tr!("Total omega"), true, |factor| factor.total_omega),
        (tr!("Hierarchical omega"), true, |factor| {
            factor.omega.hierarchical
        }),
        (tr!("Alpha"), true, |factor| factor.alpha),
        (tr!("index|ECV"), true, |factor| factor.ecv),
        (tr!("AVE"), true, |factor| factor.ave),
    ];
    for (heading, _, get_value) in columns.into_iter().filter(|&(_, applies, _)| applies) {
        let values = results.select_scales(&reliability.collect_values(get_value));
        table = add_nonempty_columns(table, &[(heading, &values, NumberFormat::Fixed(3))]);
    }
    if !has_values(&list_preferred_omegas(results)) {
        return table;
    }
    let structure = &results.model.structure;
    let notes = [
        (
            true,
            tr!(
                "For omega, indicators are standardised, and any that load negatively are reversed."
            ),
        ),
        (
            !reliability.opposed_loadings.is_empty(),
            tr!(
                "Alpha is that of the items as they are coded, so it is too low while some need reversing."
            ),
        ),
        (
            structure.find_general_factor().is_some(),
            tr!(
                "Omega counts what all the factors explain of the sum, and hierarchical omega what this one does."
            ),
        ),
        (
            structure.is_higher_order(),
            tr!(
                "Omega and AVE of a higher-order factor describe its lower-order factors. Its \
                 other omegas describe the sum of all the items under it, each keyed in its \
                 direction, and its alpha that of the items as they are coded."
            ),
        ),
        (
            is_categorical,
            tr!(
                "Categorical omega and alpha describe the sum of the answers. The other figures describe the \
                 latent responses, whose sum is usually more reliable."
            ),
        ),
        (
            !is_categorical && results.has_ordinal_indicators(),
            tr!(
                "Omega and AVE describe the latent responses. The sum of the answers themselves is usually less \
                 reliable."
            ),
        ),
    ];
    (notes.into_iter().filter(|&(applies, _)| applies))
        .fold(table, |table, (_, note)| table.with_note(note))
}

fn describe_discriminant_validity(results: &FittedGroup) -> Vec<String> {
    let validity = results.assess_discriminant_validity();
    let format_pairs = |pairs: &[[&String; 2]]| {
        format_list(
            pairs
                .iter()
                .map(|[a, b]| tr!("{} with {}", quote_name(a), quote_name(b))),
        )
    };
    let mut sentences = vec![tr!(
        "The heterotrait-monotrait ratio (HTMT) compares the items' correlations across two \
         factors with those within them. By the rule of thumb of Henseler et al. (2015), factors \
         may not be distinct from {MAX_HTMT} up.",
        MAX_HTMT
    )];
    sentences.push(if !validity.high_ratios.is_empty() {
        tr!("That is so for {}.", format_pairs(&validity.high_ratios))
    } else if validity.has_undefined_ratio {
        tr!("No pair that has a ratio reaches that; a ratio needs two items on each factor.")
            .to_owned()
    } else {
        tr!("No pair reaches that.").to_owned()
    });
    if !validity.high_correlations.is_empty() {
        let pairs = format_pairs(&validity.high_correlations);
        sentences.push(tr!(
            "The factor correlation itself reaches that size for {}.",
            pairs
        ));
    }
    sentences
}
