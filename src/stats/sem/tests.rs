//! Checks the analytic derivatives against central differences, and the optimiser on population
//! moments, with a model that has every kind of parameter.

use super::*;
use crate::data::{NumericColumn, Rows};
use crate::numeric::Matrix;
use crate::numeric::random::SeededRng;
use crate::stats::association::patterns::Patterns;
use crate::stats::casewise::{LatentMoments, Purpose, Variable};
use crate::stats::{Moments, Sample, SampleSize};

const ROW_COUNT: usize = 300;

fn build_paths(pairs: &[(usize, usize)]) -> Vec<Path> {
    pairs.iter().map(|&(from, to)| Path { from, to }).collect()
}

/// Items 0 to 5 on factors 8 and 9, an observed outcome 6 and an exogenous variable 7. Items 0, 1
/// and 4 are mediators too.
fn build_structure() -> ModelStructure {
    ModelStructure {
        observed_count: 8,
        exogenous_count: 1,
        markers: vec![0, 3],
        loadings: build_paths(&[(8, 0), (8, 1), (8, 2), (9, 3), (9, 4), (9, 5), (9, 2)]),
        regressions: build_paths(&[(8, 9), (7, 8), (9, 6), (7, 6), (0, 1), (1, 6), (4, 5)]),
        covariances: vec![(0, 3)],
        ..ModelStructure::default()
    }
}

/// Eight correlated columns. `transform` receives the column index and each normal value.
fn simulate_columns(transform: impl Fn(usize, f64, &mut SeededRng) -> f64) -> Vec<NumericColumn> {
    let mut rng = SeededRng::new(1, "test", 0);
    let factor: Vec<f64> = (0..ROW_COUNT).map(|_| rng.draw_normal()).collect();
    let simulate_column = |j| {
        factor
            .iter()
            .map(|value| transform(j, value + rng.draw_normal() + 0.5, &mut rng))
            .collect::<Vec<_>>()
            .into()
    };
    (0..8).map(simulate_column).collect()
}

/// Draws each parameter from `min` to `min + 0.5`, and multiplies the covariances by
/// `covariance_scale`.
fn draw_point(model: &Model, rng: &mut SeededRng, min: f64, covariance_scale: f64) -> Vec<f64> {
    let scales = model.keys.iter().map(|key| {
        if key.is_off_diagonal_covariance() {
            covariance_scale
        } else {
            1.0
        }
    });
    scales
        .map(|scale| scale * (min + rng.draw_uniform() / 2.0))
        .collect()
}

/// Frees every parameter, whether or not it is identified.
fn assert_derivatives(discrepancy: &dyn Discrepancy, parameterization: Parameterization) {
    let definition = ModelDefinition {
        parameterization,
        ..ModelDefinition::new(build_structure())
    };
    let mut table = ParameterTable::new(
        &definition,
        &discrepancy.get_sample_moments().to_layout(),
        1,
    );
    for key in Vec::from_iter(table.groups[0].keys().copied()) {
        table.set_row(0, key, Setting::Free);
    }
    let model = Model::new(table);
    let parameters = &model.groups[0];
    let keys = &parameters.free;
    let point = draw_point(&model, &mut SeededRng::new(2, "test", 0), 0.5, 0.1);
    let perturb_parameter = |k: usize, offset: f64| {
        let mut point = point.clone();
        point[parameters.indices[k]] += offset;
        model.compute_implied(0, &point).unwrap()
    };
    let is_close = |analytic: f64, forward: f64, backward: f64| {
        (analytic - (forward - backward) / 2e-5).abs() < 1e-6 * (1.0 + analytic.abs())
    };
    let (_, gradient) = discrepancy
        .evaluate(&perturb_parameter(0, 0.0), keys)
        .unwrap();
    let hessian = discrepancy.compute_hessian(&perturb_parameter(0, 0.0), keys);
    for (k, key) in keys.iter().enumerate() {
        let [forward, backward] = [1e-5, -1e-5].map(|offset| {
            discrepancy
                .evaluate(&perturb_parameter(k, offset), keys)
                .unwrap()
        });
        assert!(
            is_close(gradient[k], forward.0, backward.0),
            "gradient of {key:?}"
        );
        for (j, analytic) in hessian
            .iter()
            .flat_map(|hessian| hessian.column(k))
            .enumerate()
        {
            assert!(
                is_close(*analytic, forward.1[j], backward.1[j]),
                "Hessian of {key:?} and {:?}",
                keys[j]
            );
        }
    }
}

#[test]
fn fiml_gradient_and_hessian_match_central_differences() {
    let columns = simulate_columns(|j, value, rng| {
        if j < 7 && rng.draw_uniform() < 0.15 {
            f64::NAN
        } else {
            value
        }
    });
    let patterns = Patterns::from_items(&columns, &Sample::unweighted(Rows::All(ROW_COUNT)));
    let saturated = patterns.fit_saturated_model(8).unwrap();
    assert_derivatives(
        &Likelihood::from_patterns(patterns, saturated).unwrap(),
        Parameterization::Delta,
    );
}

#[test]
fn least_squares_gradient_matches_central_differences_in_both_parameterizations() {
    let columns = simulate_columns(|j, value, _| {
        if j < 6 {
            value.round().clamp(-1.0, 2.0)
        } else {
            value
        }
    });
    let build_variable = |j: usize| Variable {
        column: columns[j].clone(),
        levels: if j < 6 {
            vec![-1.0, 0.0, 1.0, 2.0]
        } else {
            vec![]
        },
    };
    let responses: Vec<Variable> = (0..7).map(build_variable).collect();
    let sample = Sample::unweighted(Rows::All(ROW_COUNT));
    let moments = LatentMoments::estimate(
        &responses,
        &columns[7..],
        &Matrix::zeros(7, 7),
        &sample,
        Purpose::Inference,
    )
    .unwrap();
    let discrepancy = LeastSquares::new(moments);
    for parameterization in [Parameterization::Delta, Parameterization::Theta] {
        assert_derivatives(&discrepancy, parameterization);
    }
}

fn build_table(definition: &ModelDefinition, group_count: usize) -> ParameterTable {
    let layout = MomentLayout::continuous(definition.structure.observed_count);
    ParameterTable::new(definition, &layout, group_count)
}

/// Random values of the model of `build_structure`, without its mediating items, in random units.
fn draw_population(seed: u64) -> (ModelStructure, RamMatrices) {
    let mut structure = build_structure();
    structure.regressions.truncate(4);
    let model = Model::new(build_table(&ModelDefinition::new(structure.clone()), 1));
    let mut rng = SeededRng::new(seed, "test", 0);
    let point = draw_point(&model, &mut rng, 0.4, 0.2);
    let mut values = RamMatrices::from_parameters(model.variable_count, &model.groups[0], &point);
    values.intercepts[7] = 500.0;
    for variable in 0..8 {
        values.rescale_variable(variable, libm::exp(5.0 * rng.draw_normal()));
    }
    (structure, values)
}

fn build_population_likelihood(values: &RamMatrices) -> Likelihood {
    let implied = ImpliedMoments::new(values.clone()).unwrap();
    Likelihood::from_moments(Moments {
        size: SampleSize::unweighted(200.0),
        means: implied.means[..8].to_vec(),
        scatter: implied.covariance.select(&Vec::from_iter(0..8)),
    })
    .unwrap()
}

#[test]
fn recovers_parameters_from_population_moments_in_any_units() {
    for seed in 0..20 {
        let (structure, mut expected) = draw_population(seed);
        let likelihood = build_population_likelihood(&expected);
        let mut definition = ModelDefinition::new(structure);
        if seed % 2 == 1 {
            definition.identification = Identification::Marker;
            for (marker, factor) in [(0, 8), (3, 9)] {
                expected.rescale_variable(factor, expected.paths[(marker, factor)]);
            }
        }
        let model = &Model::new(build_table(&definition, 1));
        let fit = Problem {
            model,
            groups: &[&likelihood],
        }
        .fit(None)
        .unwrap();
        assert_eq!(fit.test.chi_square, 0.0);
        for &key in &model.keys {
            let ratio = fit.implied[0].ram.get(key) / expected.get(key);
            assert!((ratio - 1.0).abs() < 1e-4, "{seed}: {key:?}");
        }
    }
}

/// A label shares one parameter between the groups. A constraint keeps two, and must give the same
/// solution by another route.
#[test]
fn an_equality_constraint_is_equivalent_to_a_shared_label() {
    let key = ParameterKey::Path(Path { from: 8, to: 9 });
    let label_groups = |structure: &ModelStructure, labels: [&str; 2]| {
        let modifiers = labels.map(|label| Modifier {
            label: Some(label.to_owned()),
            ..Modifier::default()
        });
        ModelDefinition {
            statements: [(key, modifiers.to_vec())].into(),
            ..ModelDefinition::new(structure.clone())
        }
    };
    for seed in 0..8 {
        let (structure, mut values) = draw_population(seed);
        let first = build_population_likelihood(&values);
        values.set_parameter(key, 2.0 * values.get(key));
        let groups: &[&dyn Discrepancy] = &[&first, &build_population_likelihood(&values)];
        let mut constrained = label_groups(&structure, ["a", "b"]);
        let [a, b] = ["a", "b"].map(|label| {
            Expression::Unary(
                Function::Log,
                Box::new(Expression::Parameter(label.to_owned())),
            )
        });
        let constraint = Constraint {
            expression: Expression::combine(Operator::Subtract, a, b),
            relation: Relation::Equal,
        };
        // A redundant constraint adds no degree of freedom.
        constrained.constraints = vec![constraint; 1 + seed as usize % 2];
        let [expected, actual] =
            [label_groups(&structure, ["a", "a"]), constrained].map(|definition| {
                let model = &Model::new(build_table(&definition, 2));
                Problem { model, groups }.fit(None).unwrap()
            });
        assert_eq!(actual.test.df, expected.test.df);
        assert!(expected.test.chi_square > 1.0);
        assert!((actual.test.chi_square - expected.test.chi_square).abs() < 1e-6);
        for group in 0..2 {
            let [actual, expected] =
                [&actual, &expected].map(|fit| fit.covariance.get_block(group, group).diagonal());
            assert!(
                actual
                    .iter()
                    .zip(expected)
                    .all(|(a, b)| (a / b - 1.0).abs() < 1e-5),
                "{seed}"
            );
        }
    }
}

#[test]
fn identification_error_lists_only_the_unidentified_parameters() {
    let loadings = build_paths(&[(6, 0), (6, 1), (6, 2), (6, 3), (7, 4), (7, 5)]);
    let correlated = ModelStructure {
        observed_count: 6,
        markers: vec![0, 4],
        loadings,
        ..ModelStructure::default()
    };
    let check_structure =
        |structure| check_identification(&build_table(&ModelDefinition::new(structure), 1));
    assert!(check_structure(correlated.clone()).is_ok());
    let keys = check_structure(ModelStructure {
        is_orthogonal: true,
        ..correlated
    })
    .err()
    .unwrap()
    .keys;
    assert_eq!(keys.len(), 4);
    assert!(keys.iter().all(|key| key.get_variable_indices()[1] >= 4));
}
