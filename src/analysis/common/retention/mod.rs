//! The number of factors or components to retain.

pub mod options;
pub mod report;
pub mod results;
