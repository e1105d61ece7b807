//! The parts that several kinds of analysis share.

pub mod active;
pub mod association;
pub mod axes;
pub mod categorical;
pub mod factor_keys;
pub mod geometric;
pub mod keys;
pub mod models;
pub mod report;
pub mod retention;
pub mod rotation;
pub mod selection;
pub mod supplementary;
