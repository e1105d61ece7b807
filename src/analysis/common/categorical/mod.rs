//! Categorical variables, as CA, MCA, FAMD and clustering share them: level coding, rare levels and
//! disclosure control.

pub mod coding;
pub mod columns;
pub mod frequencies;
pub mod levels;
pub mod maps;
pub mod memory;
pub mod merging;
pub mod options;
pub mod small_levels;
mod tally;
pub mod warnings;
