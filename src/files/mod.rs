//! File formats and file access that several layers share.

pub mod atomic;
pub mod csv;
pub mod pattern;
pub mod text;
pub mod versioned_json;
pub mod xml;
