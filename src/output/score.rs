//! Writes the scores that a saved model gives to a data file.

use std::path::Path;

use super::{score_csv, standalone_file};
use crate::diagnostic::{ErrorCode, Fault, Faults, Warning};
use crate::engine::models::score::{ScoreOptions, ScoreRequest};
use crate::i18n::quote_name;
use crate::progress::Progress;

/// The summary of a score file that [`score`] wrote.
#[derive(Clone, Debug)]
pub struct Scored {
    pub rows: usize,
    pub warnings: Vec<Warning>,
}

/// Writes the scores of every row of `data` to the CSV file `out`. On an error, nothing is written.
pub fn score(
    model: &Path,
    data: &Path,
    out: &Path,
    options: &ScoreOptions,
    progress: &dyn Progress,
) -> Result<Scored, Faults> {
    if !out
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("csv"))
    {
        let message = format!(
            "scores are written as CSV, so they cannot go to {}",
            quote_name(out.to_string_lossy())
        );
        return Err(Fault::new(ErrorCode::InvalidValue, message)
            .with_help("give `--out` a name that ends in `.csv`")
            .into());
    }
    let request = ScoreRequest::new(model, data, options)?;
    let data_files = request.list_data_files()?;
    if let Ok(output_path) = out.canonicalize()
        && data_files
            .iter()
            .any(|file| file.canonicalize().is_ok_and(|file| file == output_path))
    {
        return Err(standalone_file::describe_conflict(out, "is the data itself").into());
    }
    let scored = request.score_data(progress)?;
    standalone_file::write_file(out, |file| {
        score_csv::write_scores(
            file,
            &scored.scores,
            &scored.dataset,
            scored.id.as_deref(),
            progress,
        )
    })?;
    Ok(Scored {
        rows: scored.dataset.len(),
        warnings: scored.into_warnings(),
    })
}
