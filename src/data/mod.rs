//! Reads data files into compact columns, and prepares and validates them. Independent of every
//! analysis kind.

pub mod builder;
pub mod categories;
pub mod cell_parser;
pub mod column;
pub mod dataset;
pub mod filter;
pub mod ids;
pub mod in_memory;
pub mod likert_scales;
pub mod limits;
pub mod matrix;
pub mod missing;
pub mod numbers;
pub mod options;
pub mod origin;
pub mod prepare;
pub mod ratings;
pub mod read;
pub mod record;
pub mod resolver;
pub mod rows;
pub mod undeclared_codes;
pub mod validate;
pub mod value;

pub use builder::ColumnBuilder;
pub use categories::Categories;
pub use column::Column;
pub use dataset::Dataset;
pub use ids::is_id_name;
pub use numbers::NumericColumn;
pub use read::{Source, decimal, list_data_files, panic_is_expected};
pub use record::{FileReading, Format, MissingCells, Note, Reading, Screened};
pub use rows::{Block, Rows};
pub use value::Value;

/// The label of the level of missing values.
pub const MISSING_LEVEL: &str = "(missing)";

/// The default of `min_group_size`: no output names or describes a group with fewer rows.
pub const DEFAULT_MIN_GROUP_SIZE: usize = 5;
