//! Reduces the rows of one group to the sample moments that its estimator fits.

use std::sync::Arc;

use super::SemInput;
use crate::analysis::common::association::results::LatentDiagnostics;
use crate::analysis::sem::options::{Estimator, Information, Missing, SemOptions};
use crate::numeric::Matrix;
use crate::stats::association::{
    self, Association, AssociationError, UnobservedPairs, options, pairwise,
};
use crate::stats::casewise::{LatentMoments, Purpose, Variable, list_columns};
use crate::stats::sem::{
    CoverageError, Discrepancy, LeastSquares, Likelihood, check_coverage,
    find_weakly_identified_indices, is_full_rank,
};
use crate::stats::{Moments, Sample};

/// Why the sample moments cannot be fitted. The indices are those of the variables involved.
pub enum MomentError {
    NoCorrelation(usize, usize),
    /// The EM algorithm for the saturated model did not converge.
    NotConverged,
    Overflow(Vec<usize>),
    Indefinite(Vec<usize>),
    Collinear(Vec<usize>),
    /// The covariance matrix has full rank once it is standardised, but cannot be inverted in its
    /// own units.
    IllConditioned,
    /// A polychoric correlation is ±1, or a probit regression has complete separation.
    PerfectAssociation(Vec<usize>),
    /// The model needs a pair of variables that no row has together.
    Coverage(CoverageError),
}

pub struct RowSummary {
    pub discrepancy: Box<dyn Discrepancy>,
    pub latent_diagnostics: LatentDiagnostics,
}

pub fn summarize_rows(
    options: SemOptions,
    input: SemInput,
    sample: &Sample,
) -> Result<RowSummary, MomentError> {
    let summary = summarize_rows_for(Purpose::Inference, options, input, sample)?;
    check_coverage(input.definition, summary.discrepancy.get_sample_moments())
        .map_err(MomentError::Coverage)?;
    Ok(summary)
}

/// For point estimates, it omits what only standard errors and tests need.
pub fn summarize_rows_for(
    purpose: Purpose,
    options: SemOptions,
    input: SemInput,
    sample: &Sample,
) -> Result<RowSummary, MomentError> {
    if options.estimator == Estimator::Wlsmv {
        return summarize_latent_responses(input, sample, options.missing, purpose);
    }
    let columns = list_columns(input.variables);
    let mut likelihood = if options.missing == Missing::Fiml {
        build_fiml_likelihood(input.variables, sample)?
    } else {
        build_likelihood(options, Moments::from_columns(&columns, sample))?
    };
    if options.estimator == Estimator::Mlr && purpose == Purpose::Inference {
        likelihood = likelihood.with_robust_inference(&columns, sample);
    }
    Ok(RowSummary {
        discrepancy: Box::new(likelihood),
        latent_diagnostics: LatentDiagnostics::default(),
    })
}

/// The likelihood of complete rows that have these `moments`.
pub fn build_likelihood(options: SemOptions, moments: Moments) -> Result<Likelihood, MomentError> {
    validate_positive_definite(&moments.scatter, 0)?;
    let mut likelihood = Likelihood::from_moments(moments).ok_or(MomentError::IllConditioned)?;
    likelihood.uses_observed_information = options.information == Information::Observed;
    Ok(likelihood)
}

fn build_fiml_likelihood(
    variables: &[Variable],
    sample: &Sample,
) -> Result<Likelihood, MomentError> {
    let association = compute_association(
        variables,
        sample,
        options::Correlation::Covariance,
        options::Missing::Fiml,
    )?;
    validate_positive_definite(&association.correlations, 0)?;
    let unobserved_pairs = association.list_unobserved_pairs();
    let (patterns, saturated) =
        Arc::unwrap_or_clone(association.likelihood.ok_or(MomentError::NotConverged)?);
    let likelihood =
        Likelihood::from_patterns(patterns, saturated).ok_or(MomentError::NotConverged)?;
    Ok(likelihood.with_unobserved_pairs(unobserved_pairs))
}

fn summarize_latent_responses(
    input: SemInput,
    sample: &Sample,
    missing: Missing,
    purpose: Purpose,
) -> Result<RowSummary, MomentError> {
    let columns = list_columns(input.variables);
    let responses = &input.variables[input.definition.structure.get_response_indices()];
    let exogenous = &columns[input.definition.structure.get_exogenous_indices()];
    if !exogenous.is_empty() {
        validate_positive_definite(
            &Moments::from_columns(exogenous, sample).scatter,
            responses.len(),
        )?;
    }
    let deletion = if missing == Missing::Pairwise {
        options::Missing::Pairwise
    } else {
        options::Missing::Listwise
    };
    let association =
        compute_association(responses, sample, options::Correlation::Mixed, deletion)?;
    let moments = LatentMoments::estimate(
        responses,
        exogenous,
        &association.correlations,
        sample,
        purpose,
    )
    .map_err(MomentError::PerfectAssociation)?;
    // With exogenous variables, the unconditional correlations are only starting values.
    let latent_diagnostics = match &association.latent {
        Some(latent) if exogenous.is_empty() => LatentDiagnostics::new(latent, input.names),
        _ => LatentDiagnostics::default(),
    };
    let mut discrepancy = LeastSquares::new(moments);
    if purpose == Purpose::Inference {
        let items = &columns[..responses.len()];
        discrepancy = discrepancy.with_coded_covariance(if missing == Missing::Pairwise {
            pairwise::compute_association(items, sample, true)
                .build_matrix(options::Correlation::Covariance)
        } else {
            Moments::from_columns(items, sample).scatter
        });
    }
    Ok(RowSummary {
        discrepancy: Box::new(discrepancy),
        latent_diagnostics,
    })
}

fn compute_association(
    variables: &[Variable],
    sample: &Sample,
    correlation: options::Correlation,
    missing: options::Missing,
) -> Result<Association, MomentError> {
    let is_ordinal = variables.iter().map(Variable::is_ordinal).collect();
    let input = association::Answers {
        items: list_columns(variables),
        sample: sample.clone(),
        correlation,
        missing,
        is_ordinal,
    };
    input
        .compute_association_with(UnobservedPairs::Allowed)
        .map_err(|error| match error {
            AssociationError::UndefinedPair(a, b) => MomentError::NoCorrelation(a, b),
            AssociationError::NotConverged => MomentError::NotConverged,
        })
}

/// `first_variable` is the index of the variable in the first row of `covariance`.
fn validate_positive_definite(
    covariance: &Matrix,
    first_variable: usize,
) -> Result<(), MomentError> {
    if is_full_rank(covariance) {
        return Ok(());
    }
    let involved = find_weakly_identified_indices(covariance)
        .into_iter()
        .map(|row| first_variable + row)
        .collect();
    Err(if !covariance.is_finite() {
        MomentError::Overflow(involved)
    } else if covariance
        .with_unit_diagonal()
        .eigenvalues()
        .last()
        .is_some_and(|&min| min < -1e-8)
    {
        MomentError::Indefinite(involved)
    } else {
        MomentError::Collinear(involved)
    })
}
