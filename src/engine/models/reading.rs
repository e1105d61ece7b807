//! Reads a file to score. Its reading options come from the model and from `ScoreOptions`, since
//! there is no plan.

use std::path::Path;

use serde_json::{Value as Json, json};

use super::score::ScoreOptions;
use crate::config::spanned::{Literal, Spanned};
use crate::data::options::{Data, Decimal, Layout};
use crate::data::resolver::build_unknown_column_fault;
use crate::data::{self, Dataset, Note, Reading, Source, Value};
use crate::diagnostic::{ErrorCode, Fault, Faults};
use crate::progress::Progress;
use crate::saved_model::{Input, LocatedInputs, Model, ReadingConventions};

/// The columns of a data file that a model needs.
pub struct InputData {
    pub inputs: LocatedInputs,
    pub dataset: Dataset,
    pub reading: Reading,
}

/// Builds the `data` keys that a plan would have for the file at `data_path`.
pub fn build_data_keys(
    model: &Model,
    data_path: &Path,
    options: &ScoreOptions,
) -> Result<Data, Fault> {
    let to_spanned = |value: &Json| json!({ "value": value });
    let mut json_keys = json!({ "path": [{ "value": data_path.to_string_lossy() }] });
    for (key, value) in options.reading.iter().filter(|(_, value)| !value.is_null()) {
        json_keys[key] = value.as_array().map_or_else(
            || to_spanned(value),
            |values| values.iter().map(to_spanned).collect(),
        );
        let is_row_zero = value == 0
            || value
                .as_array()
                .is_some_and(|rows| rows.contains(&json!(0)));
        if is_row_zero || serde_json::from_value::<Data>(json_keys.clone()).is_err() {
            let message = format!("`--{}` cannot be {value}", key.replace('_', "-"));
            return Err(Fault::new(ErrorCode::InvalidValue, message)
                .with_help("`factorplan score --help` lists its valid values"));
        }
    }
    let mut keys: Data = serde_json::from_value(json_keys).expect("each key was validated");
    let to_literal = |code: &String| Spanned::from(Literal(code.clone()));
    let stored_codes = model
        .reading
        .not_missing
        .iter()
        .filter(|code| !options.missing_codes.contains(code));
    keys.not_missing = stored_codes
        .chain(&options.not_missing)
        .map(to_literal)
        .collect();
    keys.missing_codes = options.missing_codes.iter().map(to_literal).collect();
    if model.scoring.is_table() {
        keys.layout = Layout::Table.into();
    }
    Ok(keys)
}

/// Reads the model's inputs, and sets `keys.id` to the id column if the file has one. Where the
/// decimal mark or the encoding is ambiguous, as in a file of a few rows, that of the fitted file
/// is preferred.
pub fn read_inputs(
    model: &Model,
    keys: &mut Data,
    options: &ScoreOptions,
    progress: &dyn Progress,
) -> Result<InputData, Faults> {
    keys.id = options
        .id
        .as_ref()
        .or(model.reading.id.as_ref())
        .map(|id| id.clone().into());
    let mut faults = Faults::default();
    keys.validate(&mut faults);
    faults.into_result(())?;
    let detected = read_with_keys(model, keys, options, progress)?;

    // If the file cannot be read with the fitted conventions, it uses others, and the detected ones
    // apply.
    if let Some(mut fitted_keys) = apply_fitted_conventions(keys, &model.reading, &detected)
        && let Ok(reread) = read_with_keys(model, &mut fitted_keys, options, progress)
        && count_unparsed_numbers(&reread.dataset) <= count_unparsed_numbers(&detected.dataset)
    {
        return Ok(reread);
    }
    Ok(detected)
}

fn read_with_keys(
    model: &Model,
    keys: &mut Data,
    options: &ScoreOptions,
    progress: &dyn Progress,
) -> Result<InputData, Faults> {
    let mut source = Source::open(Path::new(""), keys)?;
    let columns = Vec::from_iter(source.list_columns().iter().map(String::as_str));
    let id = match (&options.id, &model.reading.id) {
        (Some(id), _) if columns.contains(&id.as_str()) => Some(id.clone()),
        (Some(id), _) => {
            return Err(build_unknown_column_fault(&id.clone().into(), columns.into_iter()).into());
        }
        (None, Some(id)) => Input::find_column(id, &model.reading.id_headers, &columns, keys)?,
        (None, None) => None,
    };
    if id.is_some() && id.as_ref() != keys.id.as_deref() {
        keys.id = id.clone().map(Into::into);
        source = Source::open(Path::new(""), keys)?;
    }
    let inputs = model.locate_inputs(false, source.list_columns(), keys)?;
    let used_columns: foldhash::HashSet<&str> =
        inputs.iter().map(|(_, column)| column.as_str()).collect();
    let (dataset, reading) = source.read(|column| used_columns.contains(column), progress)?;
    keys.id = id.map(Into::into);
    Ok(InputData {
        inputs,
        dataset,
        reading,
    })
}

/// Returns `keys` with the `fitted` encoding and decimal mark where `detected` left them ambiguous,
/// or `None` if neither is.
fn apply_fitted_conventions(
    keys: &Data,
    fitted: &ReadingConventions,
    detected: &InputData,
) -> Option<Data> {
    let InputData {
        dataset, reading, ..
    } = detected;
    let file = &reading.files[0];
    let (encoding, delimiter) = file.format.get_text_dialect().unzip();
    let mut fitted_keys = keys.clone();
    let is_other_guess =
        file.notes.contains(&Note::GuessedEncoding) && encoding != fitted.encoding.as_ref();
    if let Some(encoding) = fitted
        .encoding
        .as_ref()
        .filter(|name| is_other_guess && !name.starts_with("UTF"))
    {
        fitted_keys.encoding = Some(encoding.clone().into());
    }
    let has_fractions = || {
        dataset
            .iter_names()
            .any(|column| dataset.get_column(column).count_cells(Value::is_fraction) > 0)
    };
    let has_other_mark =
        || (fitted.decimal == Some(',')) != file.notes.contains(&Note::DecimalCommas);
    if let Some(mark) = fitted
        .decimal
        .filter(|_| keys.decimal.is_none() && delimiter == fitted.delimiter)
        && (count_unparsed_numbers(dataset) > 0
            || (delimiter.is_some() && has_other_mark() && has_fractions()))
    {
        fitted_keys.decimal = Some(
            if mark == ',' {
                Decimal::Comma
            } else {
                Decimal::Point
            }
            .into(),
        );
    }
    let is_changed = fitted_keys.iter_format_keys().count() > keys.iter_format_keys().count()
        || fitted_keys.decimal.is_some() != keys.decimal.is_some();
    is_changed.then_some(fitted_keys)
}

/// Counts the text cells that would be numbers under the other decimal mark.
fn count_unparsed_numbers(dataset: &Dataset) -> usize {
    let values = dataset
        .iter_names()
        .flat_map(|column| dataset.get_column(column).iter_entries());
    let numerals = values.filter(|(value, _)| {
        value.is_text() && value.as_text().is_some_and(data::decimal::is_numeral)
    });
    numerals.map(|(_, cell_count)| cell_count).sum()
}
