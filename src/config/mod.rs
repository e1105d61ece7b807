//! The TOML and YAML tree, schema validation and column selectors.

pub mod column_lists;
pub mod columns;
pub mod corrections;
pub mod embedded;
pub mod example;
pub mod listing;
pub mod schema;
pub mod snippet;
pub mod spanned;
pub mod synonyms;
pub mod syntax;
pub mod validate;
