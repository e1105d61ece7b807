//! Reads the input, fits the model, and assembles the results.

use super::errors::{describe_estimation_error, describe_moment_error};
use super::exports::build_exports;
use super::fit::{
    Bootstrap, DerivedEstimates, FitError, MomentError, SemInput, build_likelihood, fit_groups,
    fit_moments, fit_samples,
};
use super::input::alternatives::{accepts_wlsmv, find_missing_alternative};
use super::input::coverage::Coverage;
use super::input::exploratory::count_shared_rows;
use super::input::groups::count_shared_ids;
use super::input::invariance::group_order::find_order_conflict;
use super::input::matrix::read_moments;
use super::input::predictors::MissingPredictors;
use super::input::rows::RowInput;
use super::input::specification::Specification;
use super::options::Cfa;
use super::results::{DerivedResults, GroupResults, SampleDescription, SemResults};
use super::rivals::{FittedSample, compare_with_rivals};
use crate::analysis::common::supplementary::SupplementaryData;
use crate::analysis::context::Context;
use crate::analysis::output::Exports;
use crate::data::Dataset;
use crate::diagnostic::Faults;
use crate::stats::Sample;

pub fn estimate_from_matrix(
    keys: &Cfa,
    specification: Specification,
    dataset: &Dataset,
    context: &Context,
) -> Result<(SemResults, Exports), Faults> {
    let options = keys.to_options(false);
    let moments = read_moments(context.plan.data, &specification, dataset)?;
    let sample = SampleDescription::new(moments.size);
    let likelihood = build_likelihood(options, moments)
        .map_err(|error| describe_moment_error(&specification, &error, None))?;
    let mut solution = fit_moments(options, &specification.definition, &[&likelihood])
        .map_err(|error| describe_estimation_error(&specification.model, &error))?;
    let names = &specification.model.names;
    let derived = DerivedEstimates::new(&mut solution, names, context.plan.seed, None);
    let fitted_sample = FittedSample {
        options,
        rows: None,
        group_labels: &[],
        discrepancies: vec![Box::new(likelihood)],
    };
    let (comparison, structural_fit) =
        compare_with_rivals(keys, &specification, &solution, fitted_sample, context)?;
    let results = SemResults {
        derived: DerivedResults::new(derived, &solution, names, &[]),
        comparison,
        ..SemResults::new(specification, options, sample, solution)
    };
    Ok((
        results,
        Exports {
            structural_fit,
            ..Exports::default()
        },
    ))
}

pub fn estimate_from_rows(
    keys: &Cfa,
    specification: Specification,
    dataset: &Dataset,
    context: &Context,
) -> Result<(SemResults, Exports), Faults> {
    let model = &specification.model;
    let rows = RowInput::read(keys, &specification, dataset)?;
    let supplements = SupplementaryData::new(&keys.supplementary, dataset, &rows.selection)?;
    let input = SemInput {
        definition: &specification.definition,
        names: &model.names,
        variables: &rows.variables,
    };
    let labels: Vec<String> = rows
        .groups
        .iter()
        .map(|group| group.label.clone())
        .collect();
    let group_samples: Vec<&Sample> = rows.groups.iter().map(|group| &group.sample).collect();
    let describe_errors = |errors: Vec<(usize, MomentError)>, labels: &[String]| {
        Faults::from_iter(errors.into_iter().map(|(index, error)| {
            describe_moment_error(
                &specification,
                &error,
                labels.get(index).map(String::as_str),
            )
        }))
    };
    let is_multigroup = specification.definition.is_multigroup();
    let (samples, sample_labels) = if is_multigroup {
        (&group_samples[..], &labels[..])
    } else {
        (&[&rows.sample][..], &[][..])
    };
    let mut fit = fit_samples(rows.options, input, samples).map_err(|error| match error {
        FitError::Moments(errors) => describe_errors(errors, sample_labels),
        FitError::Estimation(error) => describe_estimation_error(model, &error).into(),
    })?;

    let fitted_sample = FittedSample {
        options: rows.options,
        rows: Some(&rows.sample.rows),
        group_labels: sample_labels,
        discrepancies: fit.discrepancies,
    };
    let (comparison, structural_fit) =
        compare_with_rivals(keys, &specification, &fit.solution, fitted_sample, context)?;
    let bootstrap = keys.bootstrap.as_deref().map(|&replicate_count| Bootstrap {
        options: rows.options,
        input,
        samples,
        replicate_count,
        progress: context.progress,
    });
    let derived = DerivedEstimates::new(
        &mut fit.solution,
        &model.names,
        context.plan.seed,
        bootstrap,
    );
    let derived = DerivedResults::new(derived, &fit.solution, &model.names, sample_labels);

    let mut groups = None;
    if keys.tests_invariance() {
        let samples = if labels.is_empty() {
            samples
        } else {
            &group_samples
        };
        let options = keys.invariance.to_options();
        let group_fit = fit_groups(rows.options, input, samples, &fit.solution, options)
            .map_err(|errors| describe_errors(errors, &labels))?;
        groups = Some(GroupResults::new(
            model,
            labels,
            count_shared_ids(&rows.groups, dataset),
            group_fit,
        ));
    }

    let sample = describe_sample(keys, &rows, &specification, dataset, context)?;
    let exports = build_exports(keys, &specification, &rows, &fit.solution, dataset, context)?;
    let supplementary = exports
        .scores
        .as_ref()
        .map(|scores| supplements.compute_results(scores, &[]));
    let results = SemResults {
        latent_diagnostics: fit.latent_diagnostics,
        derived,
        groups,
        comparison,
        supplementary: supplementary.unwrap_or_default(),
        ..SemResults::new(specification, rows.options, sample, fit.solution)
    };
    Ok((
        results,
        Exports {
            structural_fit,
            ..exports
        },
    ))
}

fn describe_sample(
    keys: &Cfa,
    rows: &RowInput,
    specification: &Specification,
    dataset: &Dataset,
    context: &Context,
) -> Result<SampleDescription, Faults> {
    let size = rows.sample.compute_size();
    let coarse_items = rows.find_coarse_items(&specification.model.structure);
    Ok(SampleDescription {
        size,
        effective_n: size.compute_effective_n(),
        is_weighted: rows.sample.has_sampling_weights(),
        group_labels: Vec::from_iter(rows.groups.iter().map(|group| group.label.clone())),
        group_order_conflict: find_order_conflict(
            keys,
            &specification.definition,
            &rows.groups,
            dataset,
            context,
        ),
        shared_id_count: if rows.groups.is_empty() {
            0
        } else {
            count_shared_ids(&rows.groups, dataset)
        },
        exclusions: rows.exclusions,
        coverage: Coverage::from_rows(rows),
        missing_alternative: if rows.exclusions.is_large(size.n) {
            find_missing_alternative(keys, rows, specification, dataset)
        } else {
            None
        },
        missing_predictors: MissingPredictors::find(keys, rows, specification, dataset, context),
        accepts_wlsmv: !coarse_items.is_empty() && accepts_wlsmv(keys, specification, dataset),
        coarse_items,
        shared_row_count: Some(count_shared_rows(
            keys,
            &rows.sample.rows,
            dataset,
            context,
        )?),
        supplementary_row_count: Some(rows.selection.passive.len()),
    })
}
