//! Opens and builds saved models, and scores new data with them.

mod open;
mod reading;
mod save;
pub mod score;

pub use open::{open_models, uses_models};
pub use save::build_model;
