//! Scores every row of a data file with a saved model.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Map, Value as Json};

use super::reading::{InputData, build_data_keys, read_inputs};
use crate::analysis::output::Scores;
use crate::data::filter::parse_literals;
use crate::data::options::Data;
use crate::data::{Block, Dataset, list_data_files};
use crate::diagnostic::{Faults, Warning, WarningCode};
use crate::i18n::{format_count, format_integer, quote_name};
use crate::numeric::Matrix;
use crate::progress::Progress;
use crate::saved_model::{Model, list_range_warnings};
use crate::stats::Sample;
use crate::stats::projection::Projection;

/// The options for a file to score that the model does not store.
#[derive(Clone, Debug, Default)]
pub struct ScoreOptions {
    /// The id column, which overrides the model's.
    pub id: Option<String>,
    /// Additional missing-value codes.
    pub missing_codes: Vec<String>,
    /// Codes such as 99 that are valid values.
    pub not_missing: Vec<String>,
    /// Keys of a plan's `data`, such as `sheet`, for a file whose format is ambiguous.
    pub reading: Map<String, Json>,
}

/// A model and the data to score with it, which has not been read yet.
pub struct ScoreRequest<'a> {
    model: Model,
    keys: Data,
    options: &'a ScoreOptions,
}

/// The scores of a data file. They are computed block by block as `scores.projection` is read.
pub struct ScoredData {
    pub scores: Scores,
    pub dataset: Dataset,
    /// The header of the id column. `None` if rows are identified by number.
    pub id: Option<String>,
    /// The model's id column, if the data has none.
    absent_id: Option<String>,
    data_warnings: Vec<Warning>,
    counter: Arc<UnscoredRowCounter>,
}

impl<'a> ScoreRequest<'a> {
    pub fn new(
        model_path: &Path,
        data_path: &Path,
        options: &'a ScoreOptions,
    ) -> Result<Self, Faults> {
        let model = Model::read(model_path)?;
        let keys = build_data_keys(&model, data_path, options)?;
        Ok(Self {
            model,
            keys,
            options,
        })
    }

    pub fn list_data_files(&self) -> Result<Vec<PathBuf>, Faults> {
        Ok(list_data_files(Path::new(""), &self.keys.path)?
            .into_iter()
            .map(|path| path.value)
            .collect())
    }

    /// Reads the data and applies the model to it.
    pub fn score_data(self, progress: &dyn Progress) -> Result<ScoredData, Faults> {
        let Self {
            model,
            mut keys,
            options,
        } = self;
        let InputData {
            inputs,
            dataset: raw_dataset,
            reading,
        } = read_inputs(&model, &mut keys, options, progress)?;
        let columns = Vec::from_iter(
            inputs
                .iter()
                .map(|(input, column)| (input.column.as_str(), column.as_str())),
        );
        let dataset = raw_dataset.extract_columns(&columns, &raw_dataset.select_all_rows());
        drop(raw_dataset);
        let applied = model.apply(&inputs, dataset, &parse_literals(&keys.not_missing), false)?;

        let (axes, projection) = model.build_output_projection(applied.projection);
        let counter = Arc::new(UnscoredRowCounter {
            scores: projection,
            count: AtomicUsize::new(0),
        });
        let covered = applied.prepared.select_all_rows();
        let fitted = Sample::unweighted(covered.clone());
        // The header is the fitted plan's name for the id column, as in that plan's score file.
        let id = keys
            .id
            .and(options.id.clone().or_else(|| model.reading.id.clone()));
        Ok(ScoredData {
            scores: Scores {
                axes,
                projection: counter.clone(),
                covered,
                fitted,
                is_saved: true,
            },
            dataset: applied.prepared,
            absent_id: model.reading.id.filter(|_| id.is_none()),
            id,
            // These warnings are never stored, so they may name levels of any size.
            data_warnings: [
                reading.list_warnings(),
                list_range_warnings(&applied.out_of_range, 1),
            ]
            .concat(),
            counter,
        })
    }
}

impl ScoredData {
    /// Call this after reading each row's scores once, because unscored rows are counted as they
    /// are read.
    pub fn into_warnings(self) -> Vec<Warning> {
        let mut warnings = self.data_warnings;
        let unscored_count = self.counter.count.load(Ordering::Relaxed);
        if unscored_count > 0 {
            let rows = format_count(self.dataset.len(), "row");
            let message = format!(
                "The scores are blank in {} of {rows}.",
                format_integer(unscored_count)
            );
            let advice = "Such a row lacks an answer that the model needs, or has one that it \
                          does not know.";
            warnings.push(Warning::new(
                WarningCode::UnscoredRows,
                Vec::new(),
                message,
                advice,
            ));
        }
        if let Some(id) = self.absent_id {
            let message = format!(
                "The data has no column {}, so the rows go by their numbers.",
                quote_name(&id)
            );
            warnings.push(Warning::new(
                WarningCode::NoIds,
                vec![id],
                message,
                "Name the column of ids with `--id`.",
            ));
        }
        warnings
    }
}

/// Counts the rows without scores while they are projected, which avoids a second pass.
struct UnscoredRowCounter {
    scores: Arc<dyn Projection>,
    count: AtomicUsize,
}

impl Projection for UnscoredRowCounter {
    fn axis_count(&self) -> usize {
        self.scores.axis_count()
    }

    fn row_width(&self) -> usize {
        self.scores.row_width()
    }

    fn project_block(&self, block: Block) -> Matrix {
        let scores = self.scores.project_block(block);
        self.count.fetch_add(
            scores
                .column(0)
                .iter()
                .filter(|score| !score.is_finite())
                .count(),
            Ordering::Relaxed,
        );
        scores
    }
}
