//! Locates a model's inputs in new data, and converts their values to the coding of the fitted
//! file.

use rayon::prelude::*;

use super::{Input, LabelledValue, Model, select_required_steps};
use crate::config::columns::matches_pattern;
use crate::data::options::Data;
use crate::data::validate::levels::fold_case_and_spaces;
use crate::data::{Column, Dataset, Reading, Value};
use crate::diagnostic::{ErrorCode, Fault, Faults, suggest_closest};
use crate::files::text::normalize_text;
use crate::i18n::{quote_name, quote_names, select_plural};

/// Inputs, each with the name of its column in the data.
pub type LocatedInputs = Vec<(Input, String)>;

/// The code and label of a labelled value. `None` if the label is only a spelling of the number,
/// such as `007`.
pub fn get_code_and_label(value: &Value) -> Option<(f64, &str)> {
    let Value::Labelled(code, label) = value else {
        return None;
    };
    (Value::parse(label).as_number() != Some(*code)).then_some((*code, label))
}

impl Input {
    /// The headers that `data.rename` maps to `column`.
    pub fn list_source_headers(column: &str, data: &Data) -> Vec<String> {
        data.rename
            .iter()
            .filter(|(_, new)| new.trim() == column)
            .map(|(old, _)| normalize_text(old).into_owned())
            .collect()
    }

    pub fn from_column(column: &str, raw_column: &Column, data: &Data, reading: &Reading) -> Self {
        let is_plan_code = |code: &str| {
            data.missing_codes
                .iter()
                .any(|literal| Value::parse(&literal.0).to_string() == code)
        };
        let declared = reading
            .missing
            .iter()
            .filter(|cells| cells.column == column && cells.is_chosen());
        let labelled = raw_column.count_entry_values(|value| get_code_and_label(value).is_some());
        let to_labelled = |(value, _): &(Value, usize)| {
            get_code_and_label(value).map(|(code, label)| LabelledValue {
                code,
                label: label.into(),
            })
        };

        Self {
            column: column.to_owned(),
            headers: Self::list_source_headers(column, data),
            missing_codes: declared
                .map(|cells| cells.code.clone())
                .filter(|code| !is_plan_code(code))
                .collect(),
            labels: labelled.iter().filter_map(to_labelled).collect(),
            has_words: 2 * raw_column.count_entry_cells(Value::is_text)
                > raw_column.len() - raw_column.count_entry_cells(Value::is_missing),
        }
    }

    /// Finds the input `column` among `available`. It tries, in order: a column that `data.rename`
    /// maps to it, the fitted file's `headers`, and the name `column` itself.
    pub fn find_column(
        column: &str,
        headers: &[String],
        available: &[&str],
        data: &Data,
    ) -> Result<Option<String>, Fault> {
        let find_name = |name: &str| available.contains(&name).then(|| name.to_owned());
        if !Self::list_source_headers(column, data).is_empty() {
            return Ok(find_name(column));
        }
        for header in headers {
            let renamed = data
                .rename
                .iter()
                .find(|(old, _)| normalize_text(old) == *header);
            if let Some(name) = find_name(renamed.map_or(header, |(_, new)| new.trim())) {
                return Ok(Some(name));
            }
            match Vec::from_iter(
                available
                    .iter()
                    .filter(|name| matches_pattern(header, name)),
            )
            .as_slice()
            {
                [] => {}
                [only] => return Ok(find_name(only)),
                several => {
                    let message = format!(
                        "the model's {} is {}, which matches {}",
                        quote_name(column),
                        quote_name(header),
                        quote_names(several)
                    );
                    return Err(Fault::new(ErrorCode::Conflict, message)
                        .with_help("change the headers so that only one matches"));
                }
            }
        }
        Ok(find_name(column))
    }

    /// Converts `value` to the coding of the fitted file. A label takes precedence over a code.
    fn normalize_value(&self, value: &Value) -> Value {
        let to_value = |LabelledValue { code, label }: &LabelledValue| {
            Value::Labelled(*code, label.as_str().into())
        };
        let find_by_label = |text: &str| {
            let exact = self.labels.iter().find(|labelled| labelled.label == text);
            exact
                .or_else(|| {
                    self.labels.iter().find(|labelled| {
                        fold_case_and_spaces(&labelled.label) == fold_case_and_spaces(text)
                    })
                })
                .map(to_value)
        };
        let normalized = match (get_code_and_label(value), value) {
            (Some((code, label)), _) if self.labels.is_empty() => Some(if self.has_words {
                Value::parse(label)
            } else {
                Value::Number(code)
            }),
            (Some((_, label)), _) => find_by_label(label),
            (None, Value::Text(text)) => find_by_label(text),
            (None, _) => self
                .labels
                .iter()
                .find(|labelled| Some(labelled.code) == value.as_number())
                .map(to_value),
        };
        normalized.unwrap_or_else(|| value.clone())
    }

    /// The label that the code of `value` had in the fitted file, if the label of `value` is not in
    /// the model.
    fn find_fitted_label(&self, value: &Value) -> Option<&str> {
        let (code, label) = get_code_and_label(value)?;
        let is_known = self.labels.iter().any(|labelled| labelled.label == label);
        self.labels
            .iter()
            .find(|labelled| labelled.code == code && !is_known)
            .map(|labelled| labelled.label.as_str())
    }
}

impl Model {
    /// Locates among `available` the inputs that the scores depend on. With `is_for_wave`, also
    /// those that only a wave reports.
    pub fn locate_inputs(
        &self,
        is_for_wave: bool,
        available: &[String],
        data: &Data,
    ) -> Result<LocatedInputs, Faults> {
        let (_, dependencies) =
            select_required_steps(&self.prepare, &self.scoring.list_variables(is_for_wave));
        let inputs: Vec<&Input> = self
            .inputs
            .iter()
            .filter(|input| dependencies.contains(input.column.as_str()))
            .collect();
        let available: Vec<&str> = available.iter().map(String::as_str).collect();
        let matches = inputs
            .par_iter()
            .map(|input| Input::find_column(&input.column, &input.headers, &available, data));
        let matches = Faults::collect_results(matches.collect::<Vec<_>>())?;

        let mut used = foldhash::HashSet::default();
        let mut located = Vec::new();
        let mut absent = Vec::new();
        for (input, column) in inputs.into_iter().zip(matches) {
            match column.filter(|column| used.insert(column.clone())) {
                Some(column) => located.push((input.clone(), column)),
                None => absent.push(input.headers.first().unwrap_or(&input.column)),
            }
        }
        let Some(first) = absent.first() else {
            return Ok(located);
        };
        let noun = select_plural(absent.len(), "column", "columns");
        let message = format!(
            "the model needs the {noun} {}, which the data does not have",
            quote_names(&absent)
        );
        let help = match suggest_closest(
            first,
            available
                .iter()
                .copied()
                .filter(|column| !used.contains(*column)),
        ) {
            Some(suggestion) => format!("{suggestion} If so, give it the model's name"),
            None => format!("the data has {}", quote_names(available)),
        };
        Err(Fault::new(ErrorCode::UnknownColumn, message)
            .with_help(help)
            .into())
    }

    /// Applies the fitted file's value labels and missing-value codes to `inputs`.
    pub(super) fn normalize_inputs(
        &self,
        inputs: &LocatedInputs,
        dataset: &mut Dataset,
    ) -> Result<(), Faults> {
        let normalize_column = |(input, _): &(Input, String)| {
            let codes = self
                .reading
                .missing_codes
                .iter()
                .chain(&input.missing_codes);
            let codes: Vec<Value> = codes.map(|code| Value::parse(code)).collect();
            let is_missing_code = |value: &Value| codes.iter().any(|code| value.matches(code));
            let normalize = |value: &Value| match input.normalize_value(value) {
                fitted if is_missing_code(value) || is_missing_code(&fitted) => Value::Missing,
                fitted => fitted,
            };
            let column = dataset.get_column(&input.column);
            let changes_numbers = !column.is_narrow()
                && (!codes.is_empty() || !input.labels.is_empty())
                && column.count_cells(|value| {
                    matches!(value, Value::Number(_)) && normalize(value) != *value
                }) > 0;
            // A step may refer to a label that none of these rows has.
            let levels = input
                .labels
                .iter()
                .map(|level| Value::Labelled(level.code, level.label.as_str().into()));
            let normalized = if changes_numbers {
                column.map(normalize)
            } else {
                column.map_entries(normalize)
            };
            normalized.with_declared_values(&Vec::from_iter(levels))
        };
        let columns: Vec<Column> = inputs.par_iter().map(normalize_column).collect();
        for ((input, _), column) in inputs.iter().zip(columns) {
            dataset.set_column(&input.column, column);
        }
        let labelled = inputs
            .iter()
            .map(|(input, _)| input)
            .filter(|input| !input.labels.is_empty());
        Faults::collect_results(labelled.map(|input| reject_changed_labels(input, dataset)))
            .map(drop)
    }
}

/// A code under a new label may be a different category, or the same one reworded, so the user must
/// decide.
fn reject_changed_labels(input: &Input, dataset: &Dataset) -> Result<(), Fault> {
    let column = dataset.get_column(&input.column);
    let rows = column.find_rows(&dataset.select_all_rows(), |value| {
        input.find_fitted_label(value).is_some()
    });
    let Some(value) = rows.first().map(|row| column.get(*row)) else {
        return Ok(());
    };
    let (code, fitted_label) = (
        value.as_number().unwrap_or_default(),
        input.find_fitted_label(&value).unwrap_or_default(),
    );
    let problem = format!(
        "whose code, {code}, had the label {} in the fitted data",
        quote_name(fitted_label)
    );
    Err(dataset
        .build_cell_fault(
            ErrorCode::ChangedLabel,
            &input.column.clone().into(),
            &rows,
            &problem,
        )
        .with_help(
            "if it is the same category, restore its fitted label, or export the codes without \
             their labels",
        ))
}
