//! Errors and warnings as data: a code, a message, a location and a remedy. Only `cli` prints them.

mod codes;
mod suggest;
mod warning;

use std::fmt;

pub use codes::{ErrorCode, Severity, WarningCode};
pub use suggest::{find_closest, suggest_closest, suggest_or_list};
pub use warning::{Warning, WarningList};

/// A byte range in the plan's text.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    serde::Deserialize,
    serde::Serialize,
)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

/// A location in a data file. `line` and `column` count from 1, and `column` counts cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub file: String,
    pub line: usize,
    pub column: usize,
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// An error in a plan or its data.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// The stable error code, which the manual lists.
    pub code: &'static str,
    pub message: String,
    /// The part of the plan that is invalid, or that refers to the invalid data.
    pub span: Option<Span>,
    pub location: Option<Box<Location>>,
    /// The remedy.
    pub help: Option<String>,
}

impl Fault {
    pub(crate) fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self {
            code: code.as_str(),
            message: message.into(),
            span: None,
            location: None,
            help: None,
        }
    }

    /// Sets `span` unless it is already set, since the innermost caller has the most precise one.
    pub(crate) fn with_span(self, span: impl Into<Option<Span>>) -> Self {
        Self {
            span: self.span.or(span.into()),
            ..self
        }
    }

    pub(crate) fn with_location(self, location: impl Into<Option<Location>>) -> Self {
        Self {
            location: location.into().map(Box::new),
            ..self
        }
    }

    pub(crate) fn with_help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(formatter, "{location}: ")?;
        }
        formatter.write_str(&self.message)?;
        if let Some(help) = &self.help {
            write!(formatter, " ({help})")?;
        }
        Ok(())
    }
}

impl std::error::Error for Fault {}

/// Distinct errors, collected so that the user sees them all at once.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Faults(Vec<Fault>);

impl Faults {
    pub(crate) fn push(&mut self, fault: Fault) {
        if !self.0.contains(&fault) {
            self.0.push(fault);
        }
    }

    fn push_all(&mut self, errors: impl IntoIterator<Item = Fault>) {
        for error in errors {
            self.push(error);
        }
    }

    /// Returns `Some(value)` for `Ok`. For `Err`, appends the errors to `self` and returns `None`.
    pub(crate) fn absorb_result<T>(&mut self, result: Result<T, impl Into<Self>>) -> Option<T> {
        result.map_err(|errors| self.push_all(errors.into().0)).ok()
    }

    /// Returns every value, or the errors of every `Err` in `results`.
    pub(crate) fn collect_results<T, E: Into<Self>>(
        results: impl IntoIterator<Item = Result<T, E>>,
    ) -> Result<Vec<T>, Self> {
        let mut faults = Self::default();
        let values = results
            .into_iter()
            .filter_map(|result| faults.absorb_result(result))
            .collect();
        faults.into_result(values)
    }

    /// Returns `Ok(value)` if there is no error.
    pub(crate) fn into_result<T>(self, value: T) -> Result<T, Self> {
        if self.0.is_empty() {
            Ok(value)
        } else {
            Err(self)
        }
    }

    /// Sets `span` on the errors that have none.
    pub(crate) fn with_span(self, span: Option<Span>) -> Self {
        Self(
            self.0
                .into_iter()
                .map(|fault| fault.with_span(span))
                .collect(),
        )
    }

    pub(crate) fn into_sorted_by_span(mut self) -> Self {
        self.0.sort_by_key(|fault| fault.span);
        self
    }

    /// Returns `Err` unless `errors` is empty.
    pub(crate) fn reject_any(errors: impl IntoIterator<Item = Fault>) -> Result<(), Self> {
        Self::from_iter(errors).into_result(())
    }
}

impl fmt::Display for Faults {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(
            &self
                .iter()
                .map(Fault::to_string)
                .collect::<Vec<_>>()
                .join("\n"),
        )
    }
}

impl std::error::Error for Faults {}

impl std::ops::Deref for Faults {
    type Target = [Fault];

    fn deref(&self) -> &[Fault] {
        &self.0
    }
}

impl From<Fault> for Faults {
    fn from(fault: Fault) -> Self {
        Self(vec![fault])
    }
}

impl FromIterator<Fault> for Faults {
    fn from_iter<I: IntoIterator<Item = Fault>>(errors: I) -> Self {
        let mut faults = Self::default();
        faults.push_all(errors);
        faults
    }
}
