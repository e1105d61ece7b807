//! The sentences of the Methods section on the tests of invariance.

use super::invariance_assessment::name_conditions;
use crate::analysis::sem::fit::{Invariance, InvarianceStep};
use crate::analysis::sem::invariance_phrases::{
    describe_cfi_limitation, name_cfi, quote_parameters,
};
use crate::analysis::sem::options::{Cfa, Estimator, InvarianceCriterion};
use crate::analysis::sem::results::SemResults;
use crate::document::sources::{self, Methods};
use crate::i18n::tr;

pub fn describe_invariance(methods: &mut Methods, keys: &Cfa, results: &SemResults) {
    let Some(groups) = &results.groups else {
        return;
    };
    let invariance = &groups.invariance;
    if invariance.get_step(InvarianceStep::Configural).is_none() {
        methods.add_reference(&sources::CHEUNG_2002);
        methods.push_sentence(tr!(
            "Measurement invariance across {} could not be tested, because the configural model \
             had no solution.",
            name_conditions(keys, groups)
        ));
        return;
    }
    let source = methods.cite_source(&sources::CHEUNG_2002);
    let (conditions, index) = (name_conditions(keys, groups), name_cfi(invariance));
    methods.push_sentence(match invariance.criterion {
        InvarianceCriterion::Both => tr!(
            "Measurement invariance across {} was tested by nested models. A step was accepted if \
             the {index} fell by no more than 0.01 {source} and the chi-square difference test was \
             not significant at 0.05.",
            conditions,
            index,
            source
        ),
        InvarianceCriterion::Cfi => tr!(
            "Measurement invariance across {} was tested by nested models. A step was accepted if \
             the {index} fell by no more than 0.01 {source}, whatever its difference test showed.",
            conditions,
            index,
            source
        ),
    });
    if let Some(sentence) = describe_cfi_limitation(invariance) {
        methods.push_sentence(sentence);
    }
    if groups.has_occasions() {
        let source = methods.cite_source(&sources::WIDAMAN_2010);
        methods.push_sentence(tr!(
            "Each item's residuals were allowed to covary across occasions {source}.",
            source
        ));
    }
    if invariance.is_ordinal() {
        let source = methods.cite_source(&sources::WU_2016);
        methods.push_sentence(tr!(
            "Thresholds were held equal before loadings {source}.",
            source
        ));
    }
    let scaling = match results.options.estimator {
        Estimator::Ml => None,
        Estimator::Mlr => Some(tr!(
            "Difference tests were scaled {}.",
            methods.cite_source(&sources::SATORRA_2001)
        )),
        Estimator::Wlsmv => Some(tr!(
            "Difference tests were scaled and shifted {}.",
            methods.cite_source(&sources::SATORRA_2000)
        )),
    };
    if let Some(sentence) = scaling {
        methods.push_sentence(sentence);
    }
    describe_partial_invariance(methods, keys, results, invariance);
}

fn describe_partial_invariance(
    methods: &mut Methods,
    keys: &Cfa,
    results: &SemResults,
    invariance: &Invariance,
) {
    if invariance.freed.is_empty() {
        return;
    }
    let source = methods.cite_source(&sources::BYRNE_1989);
    methods.push_sentence(tr!(
        "The models were those of partial invariance {source}, with {} free to differ.",
        quote_parameters(&results.model, &invariance.freed),
        source
    ));
    if keys.invariance.is_partial_searched() {
        methods.push_sentence(tr!(
            "These were found by an exploratory search, which freed the most significant \
             constraint of a rejected step, one at a time, and kept at least two invariant items \
             in each factor."
        ));
    }
}
