//! Resolves and validates the active variables, and checks the layout of the data.

use super::supplementary::options::Supplementary;
use crate::config::spanned::Columns;
use crate::data::matrix::is_statistic_label;
use crate::data::options::Layout;
use crate::data::resolver::ColumnResolver;
use crate::diagnostic::{ErrorCode, Fault, Span};
use crate::i18n::format_count;

const LAYOUT_HELP: &str =
    "remove `layout` if each row is a person, or use `kind = \"ca\"` for a table of counts";

/// Resolves the active list of an analysis that takes rows or a matrix. Returns false after an
/// error.
pub fn resolve_active(
    active: &mut Columns,
    exclude: &mut Columns,
    supplementary: &mut Supplementary,
    resolver: &mut ColumnResolver,
) -> bool {
    if reject_table_layout(resolver) {
        return false;
    }
    if resolver.layout.is_matrix() {
        if active.is_empty() {
            active.value.push("*".to_owned().into());
        }
        // The reader omits a matrix's columns of means and the like, so excluding them is redundant
        // and no error.
        exclude.value.retain(|entry| {
            !is_statistic_label(entry)
                || resolver.iter_names().any(|column| column == entry.as_str())
        });
    }
    if active.is_empty() {
        resolver.reject_missing_key(
            Fault::new(ErrorCode::MissingKey, "the analysis needs `active`")
                .with_help("list its items, as in `active = [\"q1:q20\"]`"),
        );
        return false;
    }
    supplementary.resolve_with_active(active, exclude, resolver)
}

/// Rejects an analysis of covariances on a file that has only correlations.
pub fn validate_covariance(span: Option<Span>, resolver: &mut ColumnResolver) {
    if resolver.layout == Layout::Correlation {
        let fault = Fault::new(
            ErrorCode::Conflict,
            "covariances cannot be recovered from a correlation matrix",
        )
        .with_span(span);
        resolver.push_error(fault.with_help("remove `correlation`, or give the covariance matrix"));
    }
}

pub fn require_two_variables(active: &Columns, resolver: &mut ColumnResolver) {
    if active.len() < 2 {
        let message = format!(
            "the analysis has {}, but needs at least 2",
            format_count(active.len(), "active variable")
        );
        resolver.push_error(
            Fault::new(ErrorCode::TooFewVariables, message)
                .with_span(active.span)
                .with_help("add more to `active`"),
        );
    }
}

/// Rejects an analysis of respondents on data without a row for each. Returns whether there are
/// rows.
pub fn require_rows(kind: &str, resolver: &mut ColumnResolver) -> bool {
    let has_rows = resolver.layout == Layout::Rows;
    if !has_rows {
        resolver.push_error(
            Fault::new(
                ErrorCode::NeedsRows,
                format!("`{kind}` needs data with a row for each person"),
            )
            .with_help(LAYOUT_HELP),
        );
    }
    has_rows
}

/// Rejects an analysis of rows or of a matrix on a table of counts. Returns whether it did.
pub fn reject_table_layout(resolver: &mut ColumnResolver) -> bool {
    if resolver.layout == Layout::Table {
        resolver.push_error(
            Fault::new(
                ErrorCode::NeedsRows,
                "this analysis cannot read a table of counts",
            )
            .with_help(LAYOUT_HELP),
        );
    }
    resolver.layout == Layout::Table
}
