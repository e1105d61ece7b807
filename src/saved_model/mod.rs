//! Saved models: everything that is needed to score rows that were not in the fit.
//!
//! `format` defines the file. It uses no type of the plan or of an analysis, so those can change
//! without breaking stored models. Applying a model locates its raw columns (`inputs`), repeats the
//! fit's `prepare` steps (`steps`), checks the values against the fitted ranges (`ranges`) and
//! projects each row on the axes (`scoring`).

mod disclosure;
mod file;
mod format;
mod inputs;
mod levels;
mod ranges;
mod scoring;
mod steps;
mod summary;
mod validation;
mod warnings;

pub use format::*;
pub use inputs::LocatedInputs;
pub use ranges::OutOfRangeValues;
pub use scoring::AppliedModel;
pub use steps::select_required_steps;
pub use summary::CachedScores;
pub use warnings::list_range_warnings;
