//! The saved models that a run reads, and what an analysis exports in order to save one.

pub mod fitted;
mod opened;

pub use fitted::{
    Fitted, build_crossed_scoring, build_level_scoring, build_linear_scoring, build_profile_scoring,
};
use indexmap::IndexMap;
pub use opened::{OpenedModel, resolve_model_path};

use crate::analysis::common::keys::CommonKeys;
use crate::analysis::context::Context;
use crate::data::Dataset;
use crate::diagnostic::Fault;
use crate::memory;

/// The saved models that a plan reads, and the data that models are applied to or built from.
#[derive(Default)]
pub struct ModelRegistry {
    /// By the name of the analysis that reads the model.
    pub opened: IndexMap<String, OpenedModel>,
    /// The dataset before any `prepare` step. `None` unless the plan reads or saves a model.
    pub raw_dataset: Option<Dataset>,
}

impl ModelRegistry {
    pub fn get_raw_dataset(&self) -> &Dataset {
        self.raw_dataset
            .as_ref()
            .expect("a plan that reads or saves a model retains its raw dataset")
    }
}

impl Context<'_> {
    /// Whether the analysis with these `keys` must export a `Fitted`, for its own model or for that
    /// of a later analysis that uses its scores.
    pub fn needs_model(&self, keys: &CommonKeys) -> bool {
        let name = keys.name.as_str();
        let mut saved = self
            .plan
            .analyses
            .iter()
            .filter(|outline| outline.save_model.is_some());
        saved.any(|outline| {
            outline.name() == name
                || outline
                    .score_source
                    .is_some_and(|from| from.as_str() == name)
        })
    }
}

/// Checks the memory for summarising a sample, which holds up to four copies of every row's scores.
pub fn check_score_memory(row_count: usize, axis_count: usize) -> Result<(), Fault> {
    let required_bytes = 8.0 * row_count as f64 * (4.0 * axis_count as f64 + 4.0);
    memory::check_available(
        "the saved model's scores",
        required_bytes,
        0.0,
        "keep fewer axes, or use a sample of the rows",
    )
}
