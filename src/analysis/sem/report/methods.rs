//! The paragraph for a paper's methods section.

use super::groups::describe_groups;
use super::identification::describe_identification;
use super::invariance_methods::describe_invariance;
use super::model::{describe_structure, describe_uncorrelated_predictors};
use super::restrictions::describe_restrictions;
use super::{bootstrap, defined, effects, estimation_methods};
use crate::analysis::common::report::sample;
use crate::analysis::context::ChapterContext;
use crate::analysis::sem::input::rows::Exclusions;
use crate::analysis::sem::naming::NamedModel;
use crate::analysis::sem::options::{Cfa, Estimator, Missing};
use crate::analysis::sem::results::{SemResults, has_test, has_values};
use crate::data::options::Layout;
use crate::diagnostic::{WarningCode, WarningList};
use crate::document::sources::Methods;
use crate::document::{Section, sources};
use crate::i18n::{format_decimal, format_integer, format_list, quote_name, quote_names, tr};
use crate::stats::sem::ParameterKey;

pub fn write_section(keys: &Cfa, results: &SemResults, context: ChapterContext) -> Section {
    let mut methods = context.begin_methods(
        &keys.common.filters,
        &keys.supplementary.filters,
        results.sample.size.n,
        None,
    );
    describe_sample(&mut methods, keys, results, *context.run.plan.data.layout);
    describe_model(&mut methods, keys, results);
    super::esem::describe_rotation(&mut methods, keys, results);
    describe_estimator(&mut methods, results);
    if !results.is_proper() {
        methods.push_sentence(tr!("The solution was improper."));
    }
    if has_test(&results.measures) {
        let source = methods.cite_source(&sources::HU_1999);
        methods.push_sentence(tr!(
            "Fit was judged by the chi-square, CFI, TLI, RMSEA and SRMR {source}.",
            source
        ));
        estimation_methods::describe_index_kind(&mut methods, results);
        methods.add_reference(&sources::KLINE_2016);
    }
    for source in [
        &sources::HU_1999,
        &sources::BENTLER_1980,
        &sources::BROWNE_1992,
    ] {
        methods.add_reference(source);
    }
    if let Some(comparison) = &results.comparison {
        super::comparison::write_methods(&mut methods, comparison, results.options.estimator);
    }
    effects::describe_methods(&mut methods, results);
    defined::describe_methods(&mut methods, results);
    bootstrap::describe_methods(&mut methods, results);
    describe_validity(&mut methods, results);
    describe_invariance(&mut methods, keys, results);
    if keys.uses_scores() {
        methods.push_sentence(match results.options.estimator {
            Estimator::Wlsmv => tr!("Factor scores were empirical Bayes modes."),
            Estimator::Ml | Estimator::Mlr => {
                tr!("Factor scores were estimated by the regression method.")
            }
        });
        if results.is_multigroup() {
            methods.push_sentence(tr!(
                "Each person was scored with their own group's estimates."
            ));
        }
    }
    results.supplementary.write_methods(&mut methods);
    if context.warnings.has_code(WarningCode::FewRows) {
        methods.add_reference(&sources::BENTLER_1987);
    }
    methods.add_reference(&sources::ROSSEEL_2012);
    methods.into_section()
}

fn describe_validity(methods: &mut Methods, results: &SemResults) {
    let reversals = describe_groups(results, |group| {
        let items = group.find_opposed_items();
        let sentence = tr!("Omega assumed the reversal of {}.", quote_names(&items));
        Vec::from_iter((!items.is_empty()).then_some(sentence))
    });
    // Every group has the same kinds of coefficients.
    let results = &results.fitted_groups[0];
    let reliability = &results.reliability;
    if results.has_scale() && results.is_interpretable {
        methods.add_reference(&sources::COSTELLO_2005);
    }
    if has_values(&reliability.collect_values(|factor| factor.omega.reversed)) {
        estimation_methods::describe_coefficients(
            methods,
            reliability,
            results.has_ordinal_indicators(),
        );
        for sentence in reversals {
            methods.push_sentence(sentence);
        }
        methods.add_reference(&sources::NUNNALLY_1994);
    }
    if has_values(&reliability.collect_values(|factor| factor.ave)) {
        let source = methods.cite_source(&sources::FORNELL_1981);
        methods.push_sentence(tr!(
            "Convergent validity was estimated by the average variance extracted {source}.",
            source
        ));
    }
    if results
        .htmt
        .as_ref()
        .is_some_and(|htmt| has_values(htmt.values.values()))
    {
        let source = methods.cite_source(&sources::HENSELER_2015);
        methods.push_sentence(tr!(
            "Discriminant validity was judged by the heterotrait-monotrait ratio {source}.",
            source
        ));
    }
}

fn describe_sample(methods: &mut Methods, keys: &Cfa, results: &SemResults, layout: Layout) {
    let Exclusions {
        ungrouped_count,
        incomplete_count,
    } = results.sample.exclusions;
    let n = format_integer(results.sample.size.n as usize);
    if let Some(group) = &keys.group
        && ungrouped_count > 0.0
    {
        methods.push_sentence(tr!(
            "Respondents with no value of {} ({}) were excluded.",
            quote_name(group),
            format_integer(ungrouped_count as usize)
        ));
    }
    methods.push_sentence(match (layout, results.options.missing) {
        (Layout::Correlation, _) => tr!(
            "The correlations (n = {n}) were analysed as covariances, so unstandardised standard \
             errors are approximate.",
            n
        ),
        (Layout::Covariance, _) => tr!(
            "The covariances (n = {n}) were taken to have been divided by n − 1.",
            n
        ),
        (_, Missing::Listwise) => {
            sample::describe_listwise_deletion(results.sample.size.n, incomplete_count)
        }
        (_, Missing::Fiml) => sample::describe_fiml(results.sample.size.n),
        (_, Missing::Pairwise) => estimation_methods::describe_pairwise_deletion(results),
    });
    estimation_methods::describe_unobserved_pairs(methods, results);
    if incomplete_count > 0.0 && results.options.missing != Missing::Listwise {
        let excluded = format_integer(incomplete_count as usize);
        methods.push_sentence(if results.model.structure.exogenous_count > 0 {
            tr!(
                "Those with a missing predictor or with no answer ({excluded}) were excluded.",
                excluded
            )
        } else {
            tr!("Those with no answer ({excluded}) were excluded.", excluded)
        });
    }
    if results.sample.is_weighted {
        methods.push_sentence(tr!(
            "The weights were rescaled to average 1, and the robust errors and scaled test \
             allowed for them; the effective sample size was {}.",
            format_decimal(results.sample.effective_n, 1)
        ));
    }
}

fn describe_model(methods: &mut Methods, keys: &Cfa, results: &SemResults) {
    let NamedModel {
        structure, names, ..
    } = &*results.model;
    methods.push_sentence(tr!("A {} was fitted.", describe_structure(results)));
    if let Some(group) = keys.group.as_ref().filter(|_| results.is_multigroup()) {
        let sizes = results.fitted_groups.iter().filter_map(|group| {
            let n = format_integer(group.n as usize);
            Some(format!("{} (n = {n})", quote_name(group.level.as_ref()?)))
        });
        methods.push_sentence(tr!(
            "The groups of {} were {}.",
            quote_name(group),
            format_list(sizes)
        ));
    }
    if let Some(general) = structure.find_general_factor()
        && results.fitted_groups[0].is_scale(general)
    {
        let specific = structure
            .get_factor_indices()
            .filter(|&factor| structure.is_specific_factor(factor));
        let specific = quote_names(results.model.select_names(specific));
        methods.push_sentence(tr!(
            "The general factor was {}, beside the specific {specific}.",
            quote_name(&names[general]),
            specific
        ));
    }
    if let Some(from) = &keys.from {
        let factor = if structure.find_general_factor().is_some() {
            tr!("the specific factor")
        } else {
            tr!("the factor")
        };
        methods.push_sentence(tr!(
            "Each item was assigned to {factor} where its loading was largest in the exploratory \
             analysis {}.",
            quote_name(from),
            factor
        ));
        if let Some(min_loading) = &keys.min_loading
            && !results.omitted_names.is_empty()
        {
            methods.push_sentence(tr!(
                "For want of a loading of {}, the model left out {}.",
                **min_loading,
                quote_names(&results.omitted_names)
            ));
        }
        if let Some(min_loading) = &keys.min_cross_loading {
            methods.push_sentence(tr!(
                "Other loadings of at least {} were kept too.",
                **min_loading
            ));
        }
    }
    let is_estimated = |key| results.is_free_in_some_group(key);
    let regressions = (structure.regressions.iter())
        .filter(|&&path| results.get_common_fixed_value(ParameterKey::Path(path)) != Some(0.0))
        .map(|path| [path.from, path.to].map(|variable| quote_name(&names[variable])));
    let regressions = format_list(regressions.map(|[from, to]| tr!("{to} on {from}", to, from)));
    if !regressions.is_empty() {
        methods.push_sentence(tr!("The regressions were of {}.", regressions));
    }
    let format_pair = |a: &str, b: &str| tr!("{} with {}", quote_name(a), quote_name(b));
    let covariances = if results.model.source.is_syntax {
        let pairs = structure.covariances.iter();
        let free = pairs.filter(|&&(a, b)| is_estimated(ParameterKey::Covariance(a, b)));
        format_list(free.map(|&(a, b)| format_pair(&names[a], &names[b])))
    } else {
        format_list(
            keys.covariances
                .iter()
                .map(|pair| format_pair(&pair[0], &pair[1])),
        )
    };
    if !covariances.is_empty() {
        methods.push_sentence(tr!("Covariances were also freed for {}.", covariances));
    }
    for sentence in [
        describe_identification(results),
        describe_restrictions(results),
        Vec::from_iter(describe_uncorrelated_predictors(results)),
    ]
    .concat()
    {
        methods.push_sentence(sentence);
    }
}

fn describe_estimator(methods: &mut Methods, results: &SemResults) {
    let sentence = match results.options.estimator {
        Estimator::Ml => tr!("The model was estimated by maximum likelihood (ML).").to_owned(),
        Estimator::Mlr => tr!(
            "The model was estimated by maximum likelihood with robust standard errors and a \
             scaled test, MLR {}.",
            methods.cite_source(&sources::YUAN_2000)
        ),
        Estimator::Wlsmv if results.model.structure.get_response_indices().len() == 1 => tr!(
            "The model was estimated by diagonally weighted least squares {}, with robust standard errors (WLSMV).",
            methods.cite_source(&sources::MUTHEN_1984)
        ),
        Estimator::Wlsmv => tr!(
            "The model was estimated from polychoric correlations {} by diagonally weighted least \
             squares, with robust standard errors and a scaled and shifted test (WLSMV).",
            methods.cite_source(&sources::MUTHEN_1984)
        ),
    };
    methods.push_sentence(sentence);
    let regressions = &results.model.structure.regressions;
    if regressions.iter().any(|path| results.is_ordinal(path.to)) {
        methods.push_sentence(tr!("Ordinal outcomes had probit regressions."));
    }
    estimation_methods::describe_variable_types(methods, results);
}
