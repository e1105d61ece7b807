//! The numeric items of an analysis, as rows of answers or as a matrix, validated for computing
//! correlations.

pub mod memory;
pub mod results;

use super::selection::Selection;
use crate::analysis::common::retention::options::Retention;
use crate::config::spanned::{Columns, Name, Spanned};
use crate::data::options::Data;
use crate::data::{Dataset, matrix};
use crate::diagnostic::{ErrorCode, Fault, Faults};
use crate::i18n::{format_count, format_decimal, format_integer, quote_name, quote_names};
use crate::numeric::Matrix;
use crate::stats::SampleSize;
use crate::stats::adequacy::{Defect, PreparedMatrix};
use crate::stats::association::options::{Correlation, Missing};
use crate::stats::association::{Answers, Association, AssociationError, ordinal};
use crate::stats::retention::options::Rule;

pub enum ObservedData {
    Rows(Answers),
    Matrix(Matrix, SampleSize),
}

impl ObservedData {
    /// `missing_key` is `None` for an analysis without the key `missing`. Its deletion is listwise,
    /// and no error proposes another value.
    pub fn new(
        dataset: &Dataset,
        data: &Data,
        active: &Columns,
        selection: &Selection,
        correlation: Correlation,
        missing_key: Option<Missing>,
    ) -> Result<Self, Faults> {
        if data.layout.is_matrix() {
            let n = data.n();
            return Ok(Self::Matrix(
                matrix::read_symmetric_matrix(dataset, *data.layout, active)?,
                SampleSize::unweighted(n),
            ));
        }
        let items = Faults::collect_results(
            active
                .iter()
                .map(|item| dataset.read_numbers(item, &selection.covered)),
        )?;
        let missing = missing_key.unwrap_or(Missing::Listwise);
        let answers = Answers::new(items, &selection.active, correlation, missing);
        if answers.sample.compute_size().compute_effective_n() < 3.0
            || answers.sample.rows.len() < 2
        {
            return Err(build_too_few_rows_error(
                &answers,
                selection,
                active,
                missing_key.is_some(),
            )
            .into());
        }
        Faults::collect_results(
            active
                .iter()
                .enumerate()
                .map(|(index, item)| check_item(&answers, index, item)),
        )?;
        Ok(Self::Rows(answers))
    }

    pub fn get_answers(&self) -> Option<&Answers> {
        if let Self::Rows(answers) = self {
            Some(answers)
        } else {
            None
        }
    }

    pub fn compute_association(&self, active: &Columns) -> Result<Association, Fault> {
        let answers = match self {
            Self::Matrix(matrix, size) => return Ok(Association::new(matrix, Vec::new(), *size)),
            Self::Rows(answers) => answers,
        };
        answers
            .compute_association()
            .map_err(|failure| match failure {
                AssociationError::UndefinedPair(i, j) if answers.missing == Missing::Listwise => {
                    let message = format!(
                        "the values of {} or {} are too large, or vary too little, to be \
                         correlated in floating point",
                        quote_name(&active[i]),
                        quote_name(&active[j])
                    );
                    Fault::new(ErrorCode::NoCorrelation, message)
                        .with_span(active[j].span)
                        .with_help("rescale them")
                }
                AssociationError::UndefinedPair(i, j) => {
                    let message = format!(
                        "{} and {} have no correlation: too few respondents answered both, or one \
                         is constant among those who did",
                        quote_name(&active[i]),
                        quote_name(&active[j])
                    );
                    Fault::new(ErrorCode::NoCorrelation, message)
                        .with_span(active[j].span)
                        .with_help("remove one of the two with `exclude`")
                }
                AssociationError::NotConverged => Fault::new(
                    ErrorCode::NoCorrelation,
                    "the `fiml` estimation of the correlations did not converge",
                )
                .with_span(active.span)
                .with_help(
                    "exclude items that few respondents answered, or that are sums or copies of \
                     others; or use `missing = \"pairwise\"`",
                ),
            })
    }

    /// The error for a matrix that is not positive definite.
    pub fn build_defect_error(&self, defect: Defect, active: &Columns) -> Fault {
        let quote_items = |items: &[usize]| quote_names(items.iter().map(|&item| &active[item]));
        let row_count = self
            .get_answers()
            .map_or(usize::MAX, |answers| answers.sample.rows.len());
        let fault = match defect {
            Defect::Singular { .. } if row_count <= active.len() => {
                let message = format!(
                    "the matrix is singular, because there are {} for {}",
                    format_count(row_count, "usable row"),
                    format_count(active.len(), "item")
                );
                Fault::new(ErrorCode::SingularMatrix, message)
                    .with_help("use fewer items than rows, or `method = \"pc\"`")
            }
            Defect::Singular { items } => {
                let message = format!(
                    "the matrix is singular, not positive definite: among {}, one is a linear \
                     combination of the others",
                    quote_items(&items)
                );
                Fault::new(ErrorCode::SingularMatrix, message)
                    .with_help("remove the total, mean or duplicate with `exclude`")
            }
            Defect::Indefinite {
                smallest_eigenvalue,
                items,
            } => {
                let message = format!(
                    "the matrix is not positive definite: its correlations are mutually \
                     inconsistent, mainly those of {}",
                    quote_items(&items)
                );
                let cause = if self.get_answers().is_some() {
                    "pairwise and polychoric correlations can cause this; exclude one of these \
                     items"
                } else {
                    "check those cells"
                };
                let help = format!(
                    "{cause}, or add `smooth = true` to repair the matrix (its smallest \
                     eigenvalue is {})",
                    format_decimal(smallest_eigenvalue, 4)
                );
                Fault::new(ErrorCode::IndefiniteMatrix, message).with_help(help)
            }
        };
        fault.with_span(active.span)
    }
}

fn build_too_few_rows_error(
    answers: &Answers,
    selection: &Selection,
    active: &Columns,
    has_missing_key: bool,
) -> Fault {
    let usable_count = answers.sample.rows.len();
    let active_rows = &selection.active.rows;
    if usable_count >= 3 {
        let effective = format_decimal(answers.sample.compute_size().compute_effective_n(), 1);
        let message = format!(
            "the weights are so unequal that {} have an effective sample size of {effective}",
            format_count(usable_count, "row")
        );
        return Fault::new(ErrorCode::TooFewRows, message)
            .with_span(active.span)
            .with_help("look for a weight that is far too large");
    }
    let count_missing = |item: usize| {
        active_rows
            .iter()
            .filter(|&row| answers.items[item].get(row).is_nan())
            .count()
    };
    let help = match (0..active.len())
        .rev()
        .max_by_key(|&item| count_missing(item))
        .filter(|_| usable_count < active_rows.len())
    {
        Some(sparsest_item) => {
            let can_delete_pairwise = has_missing_key
                && answers.missing == Missing::Listwise
                && active_rows.len() - count_missing(sparsest_item) >= 3;
            format!(
                "{} is missing in {} of {}: add it to `exclude`{}",
                quote_name(&active[sparsest_item]),
                format_integer(count_missing(sparsest_item)),
                format_count(active_rows.len(), "row"),
                if can_delete_pairwise {
                    ", or use `missing = \"pairwise\"`"
                } else {
                    ""
                }
            )
        }
        None => "check the filters and weights; if the file is a matrix, say so with `layout`"
            .to_owned(),
    };
    Fault::new(
        ErrorCode::TooFewRows,
        format!(
            "with {}, the sample is too small for a correlation",
            format_count(usable_count, "usable row")
        ),
    )
    .with_span(active.span)
    .with_help(help)
}

fn check_item(answers: &Answers, index: usize, item: &Name) -> Result<(), Fault> {
    let numbers = &answers.items[index];
    let sample = &answers.sample;
    if !numbers.has_variation(&sample.rows) {
        let message = format!(
            "{} does not vary in the {} analysed",
            quote_name(item),
            format_count(sample.rows.len(), "row")
        );
        return Err(Fault::new(ErrorCode::ConstantVariable, message)
            .with_span(item.span)
            .with_help(format!(
                "leave it out with `exclude = [{}]`",
                serde_json::json!(**item)
            )));
    }
    if answers.correlation == Correlation::Polychoric
        && ordinal::list_levels(numbers, sample, ordinal::MAX_ORDINAL_LEVELS).is_none()
    {
        let message = format!(
            "{} has over {} different values, too many for a polychoric correlation",
            quote_name(item),
            ordinal::MAX_ORDINAL_LEVELS
        );
        return Err(Fault::new(ErrorCode::TooManyLevels, message)
            .with_span(item.span)
            .with_help("use `correlation = \"mixed\"`, which takes such a column as continuous"));
    }
    Ok(())
}

/// Rejects a rule that needs the chi-square test, if that test is not valid for `prepared`.
pub fn require_chi_square(retention: &Retention, prepared: &PreparedMatrix) -> Result<(), Fault> {
    let lacks_test = |rule: &Spanned<Rule>| {
        rule.needs_chi_square() && prepared.test_sphericity().chi_square.is_nan()
    };
    let Some(rule) = retention.list_rules().find(lacks_test) else {
        return Ok(());
    };
    let message = format!(
        "{} requires the chi-square test, which is not valid for a singular or smoothed matrix, \
         or for so small a sample",
        quote_name(rule.get_keyword())
    );
    Err(Fault::new(ErrorCode::Conflict, message)
        .with_span(rule.span)
        .with_help("use \"parallel\" or \"map\""))
}
