//! Compares a model with its rivals.

use crate::stats::sem::{Discrepancy, Fit, FitMeasures, ModelDifference, detect_nesting};

/// An earlier model of the same sample, with its variables in the current model's order.
pub struct Rival {
    pub name: String,
    pub fit: Fit,
    pub measures: FitMeasures,
}

pub struct Comparison {
    /// The rivals, and then the current model.
    pub models: Vec<ComparedModel>,
    /// Whether some rival's likelihood and parameter count were restated for the current model's
    /// exogenous variables and mean structure.
    pub is_restated: bool,
}

pub struct ComparedModel {
    pub name: String,
    pub measures: FitMeasures,
    pub is_proper: bool,
    /// `None` for the current model.
    pub relation: Option<ModelRelation>,
}

/// How a rival relates to the current model.
#[derive(Clone, Copy)]
pub enum ModelRelation {
    NotNested,
    Equivalent,
    Nested(NestedTest),
}

#[derive(Clone, Copy)]
pub struct NestedTest {
    pub is_rival_restricted: bool,
    pub is_on_boundary: bool,
    pub difference: ModelDifference,
}

impl Comparison {
    pub fn new(current: &Rival, rivals: &[Rival], groups: &[&dyn Discrepancy]) -> Self {
        let n = groups
            .iter()
            .map(|group| group.get_sample_moments().n)
            .sum();
        let describe_model = |model: &Rival, relation| ComparedModel {
            name: model.name.clone(),
            measures: restate_measures(&model.measures, &current.measures, n),
            is_proper: model.fit.is_proper(),
            relation,
        };
        let mut models: Vec<ComparedModel> = (rivals.iter())
            .map(|rival| describe_model(rival, Some(relate_models(rival, current, groups))))
            .collect();
        let is_restated = models.iter().zip(rivals).any(|(model, rival)| {
            (model.measures.aic - rival.measures.aic).abs() > 1e-9 * rival.measures.aic.abs()
        });
        models.push(describe_model(current, None));
        Self {
            models,
            is_restated,
        }
    }
}

fn relate_models(rival: &Rival, current: &Rival, groups: &[&dyn Discrepancy]) -> ModelRelation {
    let is_rival_restricted = rival.fit.test.df >= current.fit.test.df;
    let [restricted, general] = if is_rival_restricted {
        [rival, current]
    } else {
        [current, rival]
    };
    match detect_nesting(&restricted.fit, &general.fit, groups) {
        None => ModelRelation::NotNested,
        Some(nesting) if nesting.test.df == 0.0 => ModelRelation::Equivalent,
        Some(nesting) => ModelRelation::Nested(NestedTest {
            is_rival_restricted,
            is_on_boundary: nesting.is_on_boundary,
            difference: ModelDifference::new(nesting.test, &restricted.measures, &general.measures),
        }),
    }
}

/// A likelihood is conditional on the model's exogenous variables, and means count as parameters
/// only in some models. The chi-square and its degrees of freedom depend on neither, so they give
/// the information criteria of `measures` on the terms of `reference`.
fn restate_measures(measures: &FitMeasures, reference: &FitMeasures, n: f64) -> FitMeasures {
    let extra_count = reference.test.df - measures.test.df;
    let extra_chi_square = measures.test.chi_square - reference.test.chi_square;
    FitMeasures {
        parameter_count: (reference.parameter_count as f64 + extra_count) as usize,
        log_likelihood: reference.log_likelihood - extra_chi_square / 2.0,
        aic: reference.aic + extra_chi_square + 2.0 * extra_count,
        bic: reference.bic + extra_chi_square + libm::log(n) * extra_count,
        ..*measures
    }
}
