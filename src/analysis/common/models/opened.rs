//! A saved model that has been read and matched to the columns of a plan's data.

use std::path::{Path, PathBuf};

use crate::analysis::context::Context;
use crate::data::filter::parse_literals;
use crate::data::prepare::options::{Filter, Recode, Step};
use crate::data::{Dataset, Rows, Value, prepare};
use crate::diagnostic::Faults;
use crate::saved_model::{AppliedModel, LocatedInputs, Model};

pub struct OpenedModel {
    pub path: PathBuf,
    pub model: Model,
    pub inputs: LocatedInputs,
    /// Applied to the raw columns before the model's own steps.
    pub recodes: Vec<Recode>,
}

/// Resolves the value of the key `saved_model`, which may have Windows separators.
pub fn resolve_model_path(plan_directory: &Path, saved_model: &str) -> PathBuf {
    plan_directory.join(saved_model.replace('\\', "/"))
}

impl OpenedModel {
    /// Applies the model to `rows` of the prepared `dataset`. It reads the raw columns of those
    /// rows, so the plan's `prepare` steps are never applied in addition to the model's.
    pub fn apply(
        &self,
        dataset: &Dataset,
        rows: &Rows,
        context: &Context,
    ) -> Result<AppliedModel, Faults> {
        let mut raw_dataset = context.models.get_raw_dataset().clone();
        for recode in &self.recodes {
            prepare::apply_value_step(&Step::Recode(recode.clone()), &mut raw_dataset)?;
        }
        let columns = Vec::from_iter(
            self.inputs
                .iter()
                .map(|(input, column)| (input.column.as_str(), column.as_str())),
        );
        let raw_rows = Rows::Subset(
            rows.iter()
                .map(|row| dataset.get_row_number(row) as u32 - 1)
                .collect(),
        );
        let not_missing = parse_literals(&context.plan.data.not_missing);
        self.model.apply(
            &self.inputs,
            raw_dataset.extract_columns(&columns, &raw_rows),
            &not_missing,
            true,
        )
    }

    /// Returns `dataset` with the model's variables added. They are missing in the rows that do not
    /// match `filters`.
    pub fn add_variables(
        &self,
        dataset: &Dataset,
        filters: &[Filter],
        context: &Context,
    ) -> Result<Dataset, Faults> {
        let covered = dataset.apply_filters(filters, &dataset.select_all_rows())?;
        let variables = self.apply(dataset, &covered, context)?.prepared;
        let mut extended = dataset.clone();
        for name in self.model.scoring.list_variables(true) {
            let column = variables.get_column(name);
            let mut values = vec![Value::Missing; dataset.len()];
            for (index, row) in covered.iter().enumerate() {
                values[row] = column.get(index);
            }
            extended.set_column(name, values.into_iter().collect());
        }
        Ok(extended)
    }
}
