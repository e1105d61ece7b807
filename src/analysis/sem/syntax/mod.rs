//! lavaan's model syntax. Text becomes [`Statement`]s, and those a [`StatedModel`], which refers to
//! variables by name. The keys `factors`, `regressions` and `covariances` become statements too.

mod constraints;
mod expression;
mod foreign;
mod lexer;
mod modifier;
mod parser;
mod stated;
mod term;
mod tree;

#[cfg(test)]
mod tests;

use parser::{Parser, build_syntax_error};
pub use stated::{StatedFactor, StatedModel};
pub use term::{Term, TermKind};
pub use tree::{Formula, Operator, Setting, Statement, format_name};

use crate::config::embedded::EmbeddedText;
use crate::diagnostic::{ErrorCode, Fault, Faults};
use crate::i18n::format_integer;

/// The number of errors that each stage reports.
pub const MAX_ERRORS: usize = 20;
const MAX_TERMS: usize = 100_000;
const MAX_EXPRESSIONS: usize = 1000;

pub fn parse_model(source: &EmbeddedText) -> Result<StatedModel, Faults> {
    let statements = parse_statements(source)?;
    let formulas = || statements.iter().filter_map(Statement::as_formula);
    let modifiers = formulas()
        .flat_map(|formula| &formula.right)
        .flat_map(|term| &term.modifiers);
    let group_count = modifiers.map(|settings| settings.len()).max().unwrap_or(1);
    let term_count: usize = formulas().map(Formula::count_terms).sum();
    if term_count.saturating_mul(group_count) > MAX_TERMS
        || statements.len() - formulas().count() > MAX_EXPRESSIONS
    {
        let message = format!(
            "`model` has more than {} terms and modifiers over all groups, or more than {} definitions and constraints",
            format_integer(MAX_TERMS),
            format_integer(MAX_EXPRESSIONS)
        );
        return Err(Fault::new(ErrorCode::Limit, message)
            .with_help("split it into smaller models")
            .into());
    }
    let model = StatedModel::new(statements)?;
    if model.list_columns().is_empty() {
        let help =
            "write a statement such as `f =~ a + b + c` or `y ~ x`; `#` and `!` start a comment";
        return Err(build_syntax_error("`model` names no column", None, help).into());
    }
    Ok(model)
}

fn parse_statements(source: &EmbeddedText) -> Result<Vec<Statement>, Faults> {
    let body = foreign::find_body(source)?;
    collect_until_limit(
        lexer::split_statements(&source.text, body)
            .iter()
            .map(|tokens| {
                Parser::parse_statement(source, tokens)
                    .map_err(|fault| foreign::diagnose_statement(source, tokens).unwrap_or(fault))
            }),
    )
}

/// Returns every value, or the first `MAX_ERRORS` errors.
fn collect_until_limit<T>(
    results: impl IntoIterator<Item = Result<T, Fault>>,
) -> Result<Vec<T>, Faults> {
    let mut error_count = 0;
    Faults::collect_results(results.into_iter().take_while(|result| {
        error_count += usize::from(result.is_err());
        error_count <= MAX_ERRORS
    }))
}
