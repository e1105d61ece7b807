//! The language of sentences and numbers.
//!
//! It is a property of the thread, and is English outside `Language::with_locale`. Only code that
//! cannot fail runs inside, so errors are always in English.

use std::cell::Cell;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Language {
    /// English.
    #[default]
    En,
    /// Brazilian Portuguese, with decimal commas.
    Pt,
}

thread_local! {
    static CURRENT: Cell<Language> = const { Cell::new(Language::En) };
}

impl Language {
    pub fn current() -> Self {
        CURRENT.get()
    }

    /// Runs `operation` with this language as the current one.
    pub fn with_locale<T>(self, operation: impl FnOnce() -> T) -> T {
        let previous = CURRENT.replace(self);
        let result = operation();
        CURRENT.set(previous);
        result
    }

    /// The BCP 47 tag, for HTML and Word.
    pub fn tag(self) -> &'static str {
        match self {
            Self::En => "en",
            Self::Pt => "pt-BR",
        }
    }

    /// The thousands separator and the decimal mark.
    pub(crate) fn get_separators(self) -> (char, &'static str) {
        match self {
            Self::En => (',', "."),
            Self::Pt => ('.', ","),
        }
    }
}
