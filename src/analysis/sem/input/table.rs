//! Validates the parameter table of a specification.

use indexmap::IndexMap;

use super::rows::RowInput;
use super::specification::Specification;
use crate::analysis::sem::errors::{describe_identification_error, describe_rotation_error};
use crate::analysis::sem::options::{Cfa, Estimator};
use crate::diagnostic::{ErrorCode, Fault};
use crate::i18n::{format_count, quote_name, quote_names};
use crate::stats::sem::{
    MomentLayout, ParameterKey, ParameterTable, check_identification, find_rotation_sets,
};

impl Specification {
    /// Whether the statements can refer to levels or groups, which only the rows show.
    fn depends_on_rows(&self, keys: &Cfa) -> bool {
        self.definition.is_multigroup()
            || (keys.model.is_some() && *keys.method == Estimator::Wlsmv)
    }

    pub(super) fn validate_without_rows(&self, keys: &Cfa) -> Result<(), Fault> {
        if self.depends_on_rows(keys) {
            return Ok(());
        }
        self.validate_table(&MomentLayout::continuous(self.columns.len()), 1)
    }

    pub(super) fn validate_with_rows(&self, keys: &Cfa, rows: &RowInput) -> Result<(), Fault> {
        if !self.depends_on_rows(keys) {
            return Ok(());
        }
        if let Some(length) = &keys.stated.group_count
            && length.value != rows.groups.len()
        {
            let message = format!(
                "`c()` has {}, and the data has {}",
                format_count(length.value, "value"),
                format_count(rows.groups.len(), "group")
            );
            let help = format!(
                "give one value for each of {}, in that order",
                quote_names(rows.groups.iter().map(|group| &group.label))
            );
            return Err(Fault::new(ErrorCode::Conflict, message)
                .with_span(length.span)
                .with_help(help));
        }
        let layout = MomentLayout {
            threshold_counts: rows
                .variables
                .iter()
                .map(|variable| variable.levels.len().saturating_sub(1))
                .collect(),
            is_conditional: *keys.method == Estimator::Wlsmv
                && self.model.structure.exogenous_count > 0,
        };
        let is_multigroup = self.definition.is_multigroup();
        self.validate_table(&layout, if is_multigroup { rows.groups.len() } else { 1 })
    }

    fn validate_table(&self, layout: &MomentLayout, group_count: usize) -> Result<(), Fault> {
        let table = ParameterTable::new(&self.definition, layout, group_count);
        if let Some(key) = table.find_inapplicable_statement(&self.definition) {
            return Err(self.reject_inapplicable_statement(key, layout));
        }
        self.validate_fixed_values(&table)?;
        if table.structure.has_rotated_block() {
            find_rotation_sets(&table)
                .map_err(|error| describe_rotation_error(&self.model, &error))?;
        }
        check_identification(&table)
            .map_err(|error| describe_identification_error(&self.model, &table, &error))
    }

    fn reject_inapplicable_statement(&self, key: ParameterKey, layout: &MomentLayout) -> Fault {
        let [variable, _] = key.get_variable_indices();
        let name = quote_name(&self.model.names[variable]);
        let (reason, help) = match key {
            _ if variable >= self.columns.len() => {
                (format!("{name} is a factor"), "remove the statement")
            }
            _ if !layout.is_ordinal(variable) => (
                format!("{name} is not ordinal"),
                "list the column in `ordinal`, or remove the statement",
            ),
            ParameterKey::Threshold(..) => (
                format!(
                    "{name} has {} in the rows that are used",
                    format_count(layout.threshold_counts[variable] + 1, "level")
                ),
                "remove it: a variable has one threshold fewer than it has levels",
            ),
            ParameterKey::Scale(_) => (
                "the theta parameterisation has no scales".to_owned(),
                "state the residual variance with `~~`, or set `parameterization` to \"delta\"",
            ),
            _ => (
                "the delta parameterisation derives the residual variance of an ordinal variable"
                    .to_owned(),
                "set `parameterization` to \"theta\", or state the scale with `~*~`",
            ),
        };
        let message = format!(
            "{} is not a parameter of the model: {reason}",
            quote_name(self.model.format_label(key))
        );
        Fault::new(ErrorCode::Conflict, message)
            .with_span(self.model.source.locate_parameters(&[key]))
            .with_help(help)
    }

    /// Rejects a fixed value that is outside its bounds or its range, or differs from another of
    /// its label.
    fn validate_fixed_values(&self, table: &ParameterTable) -> Result<(), Fault> {
        let quote_label = |key| quote_name(self.model.format_label(key));
        let mut first_by_label = IndexMap::new();
        for ((_, key), parameter) in table.iter_rows() {
            let Some((value, modifier)) =
                parameter.get_fixed_value().zip(parameter.modifier.as_ref())
            else {
                continue;
            };
            let problem = if let Some(label) = &modifier.label
                && let (first_key, first_value) =
                    *first_by_label.entry(label).or_insert((key, value))
                && first_value != value
            {
                format!(
                    "and has the label {} of {}, which is fixed at {first_value}",
                    quote_name(label),
                    quote_label(first_key)
                )
            } else if modifier.lower.is_some_and(|lower| value < lower)
                || modifier.upper.is_some_and(|upper| value > upper)
            {
                "which is outside its bounds".to_owned()
            } else if value < 0.0 && matches!(key, ParameterKey::Covariance(a, b) if a == b) {
                "and a variance cannot be negative".to_owned()
            } else if value <= 0.0 && matches!(key, ParameterKey::Scale(_)) {
                "and a scale must be positive".to_owned()
            } else {
                continue;
            };
            let message = format!(
                "the constraints are inconsistent: {} is fixed at {value}, {problem}",
                quote_label(key)
            );
            return Err(Fault::new(ErrorCode::InconsistentConstraints, message)
                .with_span(self.model.source.locate_parameters(&[key]))
                .with_help(
                    "change the value or what contradicts it; a marker loading is fixed at 1 unless `NA*` frees it",
                ));
        }
        Ok(())
    }
}
