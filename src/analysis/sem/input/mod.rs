//! Reads and validates the input of the analysis.

pub mod alternatives;
mod bootstrap;
pub mod comparison;
pub mod coverage;
mod esem;
pub mod exploratory;
pub mod groups;
mod indexing;
pub mod invariance;
pub mod listing;
pub mod matrix;
mod memory;
mod ordinal;
pub mod predictors;
pub mod rows;
pub mod specification;
mod statements;
mod table;
mod validation;
