//! Reads and validates the active variables, and reports the errors of the matrix that they give.

use super::fit::PrincipalAxes;
use super::options::Pca;
use crate::analysis::common::association::{ObservedData, require_chi_square};
use crate::analysis::common::geometric::markers::Markers;
use crate::analysis::common::geometric::memory::{
    EIGEN_MATRIX_COUNT, check_cells, check_result_cells, count_scoring_cells, get_thread_count,
};
use crate::analysis::common::selection::Selection;
use crate::analysis::common::supplementary::SupplementaryData;
use crate::analysis::context::Context;
use crate::data::Dataset;
use crate::diagnostic::{ErrorCode, Fault, Faults};
use crate::i18n::{format_integer, quote_name};
use crate::stats::Sample;
use crate::stats::adequacy::PreparedMatrix;
use crate::stats::association::options::Correlation;
use crate::stats::retention::options::Rule;

/// With more variables than this and fewer rows than variables, the data is wide.
const MAX_NARROW_VARIABLES: usize = 300;
/// The order of the largest matrix that is decomposed, of variables or of rows.
const MAX_MATRIX_ORDER: usize = 4000;

pub struct PcaInput<'a> {
    pub keys: &'a Pca,
    pub selection: Selection,
    pub observed: ObservedData,
    pub supplements: SupplementaryData<'a>,
    /// Its labels are the names of the active variables.
    pub markers: Markers<'a>,
    /// Whether the products of the rows are decomposed, so that the matrix of the variables is
    /// never formed.
    is_wide: bool,
}

impl<'a> PcaInput<'a> {
    pub fn read(keys: &'a Pca, dataset: &Dataset, context: &Context) -> Result<Self, Faults> {
        let selection = Selection::new(dataset, &keys.common.filters, &keys.supplementary.filters)?;
        let mut faults = Faults::default();
        let observed = faults.absorb_result(ObservedData::new(
            dataset,
            context.plan.data,
            &keys.active,
            &selection,
            keys.get_correlation(),
            None,
        ));
        let supplements = faults.absorb_result(SupplementaryData::new(
            &keys.supplementary,
            dataset,
            &selection,
        ));
        let (observed, supplements) = observed.zip(supplements).ok_or(faults)?;
        let markers = Markers::new(
            &keys.output.names,
            keys.active.iter().map(|name| name.value.clone()).collect(),
        )?;
        let needs_matrix = keys
            .retention
            .list_rules()
            .any(|rule| rule.needs_chi_square() || matches!(*rule, Rule::Map | Rule::Ekc));
        let has_few_rows = observed.get_answers().is_some_and(|answers| {
            keys.active.len() > answers.sample.rows.len().max(MAX_NARROW_VARIABLES)
        });
        let input = Self {
            keys,
            selection,
            observed,
            supplements,
            markers,
            is_wide: has_few_rows && !needs_matrix,
        };
        input.check_size()?;
        Ok(input)
    }

    fn check_size(&self) -> Result<(), Fault> {
        let Pca {
            active, retention, ..
        } = self.keys;
        let row_count = self
            .observed
            .get_answers()
            .map_or(0, |answers| answers.sample.rows.len());
        let order = if self.is_wide {
            row_count
        } else {
            active.len()
        };
        if order > MAX_MATRIX_ORDER {
            let message = format!(
                "this needs a matrix of order {}, and the limit is {}",
                format_integer(order),
                format_integer(MAX_MATRIX_ORDER)
            );
            let help = "use fewer variables or fewer rows; the rules `map`, `ekc`, `bic` and \
                        `lr_test` need fewer variables";
            return Err(Fault::new(ErrorCode::Limit, message)
                .with_span(active.span)
                .with_help(help));
        }
        self.check_decomposition_memory(row_count)
            .map_err(|fault| fault.with_span(active.span))?;
        self.observed
            .check_memory(retention, active.len(), order, 0.0)
    }

    /// Bounds the matrices of the decomposition, and the random ones of a parallel analysis on each
    /// thread.
    fn check_decomposition_memory(&self, row_count: usize) -> Result<(), Fault> {
        let variable_count = self.keys.active.len();
        let variables = variable_count as f64;
        let rows = row_count as f64;
        let matrix_cells = variables * if self.is_wide { rows } else { variables };
        let decomposition_cells = if self.is_wide {
            3.0 * matrix_cells + (1.0 + EIGEN_MATRIX_COUNT) * rows * rows
        } else {
            let matrix_count = (2.0 + EIGEN_MATRIX_COUNT)
                .max(Sample::count_partial_summaries(row_count, 512) + 3.0);
            matrix_count * matrix_cells + count_scoring_cells(row_count, variable_count, 0)
        };
        let is_parallel = self
            .keys
            .retention
            .list_rules()
            .any(|rule| matches!(*rule, Rule::Parallel(_)));
        let random_cells = if is_parallel {
            matrix_cells * (3.0 + 4.0 * get_thread_count())
        } else {
            0.0
        };
        let help = "analyse fewer variables, or run with `--threads 1`";
        check_cells(
            &format!("a PCA of {variable_count} variables"),
            decomposition_cells.max(random_cells),
            help,
        )
    }

    /// `component_count` includes the solutions of `compare`.
    pub fn check_result_memory(
        &self,
        component_count: usize,
        dataset: &Dataset,
    ) -> Result<(), Fault> {
        let variable_count = self.keys.active.len();
        check_result_cells(
            variable_count,
            component_count,
            dataset.len(),
            variable_count,
        )
    }

    pub fn decompose_matrix(&self, correlation: Correlation) -> Result<PrincipalAxes, Fault> {
        let active = &self.keys.active;
        match self.observed.get_answers() {
            Some(answers) if self.is_wide => PrincipalAxes::from_rows(answers, correlation)
                .map_err(|index| {
                    let message = format!(
                        "the values of {} are too large or too close together to be correlated",
                        quote_name(&active[index])
                    );
                    Fault::new(ErrorCode::NoCorrelation, message)
                        .with_span(active[index].span)
                        .with_help("rescale the variable")
                }),
            _ => Ok(PrincipalAxes::from_association(
                self.observed.compute_association(active)?,
                correlation,
            )),
        }
    }

    /// Checks the matrix where a rule needs its chi-square, or where it comes from a file and so
    /// may be indefinite.
    pub fn prepare_matrix(&self, axes: &PrincipalAxes) -> Result<Option<PreparedMatrix>, Fault> {
        let Pca {
            active, retention, ..
        } = self.keys;
        if self.observed.get_answers().is_some()
            && !retention.list_rules().any(|rule| rule.needs_chi_square())
        {
            return Ok(None);
        }
        let prepared = PreparedMatrix::new(axes.association.clone(), axes.correlation, false, true)
            .map_err(|defect| {
                let help = "correct the matrix, or use `kind = \"efa\"` with `smooth = true`";
                self.observed
                    .build_defect_error(defect, active)
                    .with_help(help)
            })?;
        require_chi_square(retention, &prepared)?;
        Ok(Some(prepared))
    }
}
