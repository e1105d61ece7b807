//! The estimation of a structural equation model.
//!
//! A [`ModelDefinition`] becomes a [`ParameterTable`], which invariance and ESEM transform. A
//! [`Model`] indexes the table's free parameters. An estimator is a [`Discrepancy`] between one
//! group's sample moments and the implied ones, so optimisation and inference are written once for
//! all estimators.

mod admissibility;
mod constraints;
mod coverage;
mod defined;
mod difference;
mod effects;
mod equality;
mod estimates;
mod estimator;
mod exploratory;
mod identification;
mod implied;
mod inference;
mod information;
mod measures;
mod model;
mod modification;
mod nesting;
mod objective;
mod problem;
mod refit;
mod release;
mod residuals;
mod robust;
mod search;
mod start;
mod table;
mod units;

#[cfg(test)]
mod tests;

pub use admissibility::*;
pub use coverage::*;
pub use defined::*;
pub use difference::*;
pub use effects::*;
pub use equality::*;
pub use estimates::*;
pub use estimator::*;
pub use exploratory::*;
pub use identification::*;
pub use implied::*;
pub use inference::*;
pub use measures::*;
pub use model::*;
pub use modification::*;
pub use nesting::*;
pub use problem::*;
pub use refit::*;
pub use release::*;
pub use residuals::*;
pub use robust::*;
pub use start::*;
pub use table::*;
