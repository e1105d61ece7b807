//! Warnings: caveats on a result that was still computed.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Severity, WarningCode};

/// A caveat on an analysis or its data.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct Warning {
    /// The stable warning code, which the manual lists.
    pub code: String,
    /// The items, levels or axes that it is about; never a respondent's id.
    pub subjects: Vec<String>,
    /// What is wrong, in the report's language.
    pub message: String,
    /// The remedy.
    pub advice: String,
    /// Lines to paste into the plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub paste: Option<String>,
    /// Respondent-level detail, such as row numbers. The terminal shows it, and no output file
    /// stores it.
    #[serde(skip)]
    pub terminal_detail: Option<String>,
}

impl Warning {
    pub(crate) fn new(
        code: WarningCode,
        subjects: Vec<String>,
        message: impl Into<String>,
        advice: impl Into<String>,
    ) -> Self {
        Self {
            code: code.as_str().to_owned(),
            subjects,
            message: message.into(),
            advice: advice.into(),
            paste: None,
            terminal_detail: None,
        }
    }

    /// The severity of its code. A code from a later version counts as a caution.
    pub fn gravity(&self) -> Severity {
        WarningCode::parse(&self.code).map_or(Severity::Caution, WarningCode::severity)
    }
}

/// Queries on the warnings of one analysis.
pub trait WarningList {
    fn find_code(&self, code: WarningCode) -> Option<&Warning>;

    fn has_code(&self, code: WarningCode) -> bool {
        self.find_code(code).is_some()
    }

    /// Whether the analysis found no more structure than chance would give.
    fn indicates_noise(&self) -> bool {
        let codes = [
            WarningCode::WeakStructure,
            WarningCode::NoAssociation,
            WarningCode::Uncorrelated,
        ];
        codes.into_iter().any(|code| self.has_code(code))
    }
}

impl WarningList for [Warning] {
    fn find_code(&self, code: WarningCode) -> Option<&Warning> {
        self.iter().find(|warning| warning.code == code)
    }
}
