//! Reads and writes a saved model's file.

use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{FORMAT, Model};
use crate::diagnostic::{ErrorCode, Fault};
use crate::files::versioned_json;
use crate::files::versioned_json::FileKind;
use crate::i18n::{format_integer, quote_name};

const MAX_FILE_SIZE: usize = 500_000_000;

const MODEL_FILE: FileKind = FileKind {
    description: "a model",
    max_format: FORMAT,
    unreadable_code: ErrorCode::UnreadableModel,
    unreadable_help: "check the name; a run with `save_model = true` writes `<name>.model.json` \
                      beside its report",
    damaged_code: ErrorCode::DamagedModel,
    damaged_help: "restore it from version control, or run the plan that wrote it again",
};

/// Detects a `results.json` that was passed as a model, by a key that only results have.
#[derive(Deserialize)]
struct ResultsProbe {
    analyses: Option<IgnoredAny>,
}

impl Model {
    pub fn read(path: &Path) -> Result<Self, Fault> {
        // If the metadata is unreadable, `read_file` reports the cause.
        if let Ok(metadata) = path.metadata() {
            if !metadata.is_file() {
                return Err(MODEL_FILE.describe_read_error(path, "it is not a file"));
            }
            if metadata.len() > MAX_FILE_SIZE as u64 {
                let cause = format!(
                    "it is over {} bytes long, the limit for a model",
                    format_integer(MAX_FILE_SIZE)
                );
                return Err(MODEL_FILE.describe_read_error(path, &cause));
            }
        }
        let file = MODEL_FILE.read_file(path)?;
        if file.parse::<ResultsProbe>()?.analyses.is_some() {
            let message = format!(
                "{} holds the results of a run, and not a model",
                quote_name(path.to_string_lossy())
            );
            let help = "add `save_model = true` to the analysis, run it, and use the \
                        `<name>.model.json` it writes";
            return Err(Fault::new(ErrorCode::UnreadableModel, message).with_help(help));
        }
        let model: Self = file.parse()?;
        model
            .validate()
            .map_err(|cause| file.describe_damage(&cause))?;
        Ok(model)
    }

    /// Returns the text of the file. Its numbers round-trip exactly.
    pub fn to_json(&self) -> String {
        let mut text = Vec::new();
        versioned_json::write_json(self, &mut text).expect("all keys of a model are strings");
        String::from_utf8_lossy(&text).into_owned()
    }
}
