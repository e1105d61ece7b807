//! The parts that several chapters share.

pub mod columns;
pub mod context;
pub mod conventions;
pub mod data;
pub mod fit_indices;
pub mod loadings;
pub mod questions;
pub mod sample;
