//! The format-independent model of a report, with its tables and figures. It computes no statistic.

mod assembly;
pub mod diagram;
pub mod figure;
pub mod model;
pub mod sources;
pub mod table;

pub use model::{Block, Chapter, ChapterBody, Document, Picture, Placement, Section};
pub use table::{Cell, NumberFormat, ReportTable};
