//! Recognises text that is pasted with a model or in place of one: R code, Mplus input, and the
//! parts of lavaan's syntax that are not supported.

use std::ops::Range;

use super::lexer::{Token, TokenKind, is_name_character, normalize_character};
use crate::config::embedded::EmbeddedText;
use crate::diagnostic::{ErrorCode, Fault};
use crate::i18n::quote_name;

const MPLUS_KEYWORDS: [&str; 5] = ["by", "on", "with", "pwith", "ind"];
const MPLUS_HELP: &str = "use lavaan's syntax: `f =~ a + b` for BY, `y ~ x + z` for ON, `a ~~ b` for WITH, \
    `a ~ 1` for [a], `1*a` for a@1 and `label*a` for a (label)";

/// The bytes of `source` without the quotes and the `model <-` of an R script.
pub fn find_body(source: &EmbeddedText) -> Result<Range<usize>, Fault> {
    let text = source.text.as_str();
    let mut code = text.trim_start();
    while code.starts_with('#') {
        code = code
            .split_once('\n')
            .map_or("", |(_, rest)| rest)
            .trim_start();
    }
    let after_name = code.trim_start_matches(is_name_character).trim_start();
    let assigned = after_name
        .strip_prefix("<-")
        .or(after_name.strip_prefix('='));
    let value = assigned.unwrap_or(code).trim_start();
    let Some(quote) = value
        .chars()
        .next()
        .map(normalize_character)
        .filter(|quote| matches!(quote, '"' | '\''))
    else {
        return Ok(0..text.len());
    };
    let is_quote = |character| normalize_character(character) == quote;
    let inner = value.strip_prefix(is_quote).unwrap_or(value);
    let start = text.len() - inner.len();
    match inner.trim_end().strip_suffix(is_quote) {
        Some(body) if assigned.is_some() || !body.contains(is_quote) => Ok(start..start + body.len()),
        None if assigned.is_some() => {
            Err(Fault::new(ErrorCode::ModelSyntax, "`model` has R code besides the model")
                .with_span(source.locate(text.len() - code.len()..start))
                .with_help("keep only the text between the quotes; the arguments of `sem()` are keys of the analysis, such as `method` and `group`"))
        }
        _ => Ok(0..text.len()),
    }
}

/// The error for a statement, given as `tokens`, that does not parse because it is in another
/// language or is not supported.
pub fn diagnose_statement(source: &EmbeddedText, tokens: &[Token]) -> Option<Fault> {
    if let Some(fault) = diagnose_prime(source, tokens) {
        return Some(fault);
    }
    let has_relation = tokens.iter().any(|token| token.kind.is_relation());
    tokens.iter().enumerate().find_map(|(index, token)| {
        let quoted = quote_name(&source.text[token.range.clone()]);
        let previous = index.checked_sub(1).map(|index| &tokens[index].kind);
        let next = tokens.get(index + 1).map(|token| &token.kind);
        let is_header = index == 0 && next == Some(&TokenKind::Symbol(':'));
        let (message, help) = match &token.kind {
            TokenKind::Unsupported(purpose) => (
                format!("the operator {quoted} is not supported: it declares {purpose}"),
                "use regressions (`~`) or a common factor (`=~`), or fit this model in lavaan",
            ),
            TokenKind::Name(name) if is_header && name == "group" => (
                "`group:` blocks are not supported".to_owned(),
                "write the model once, name the column in the key `group`, and use `c(a, b)*x` where the groups differ",
            ),
            TokenKind::Name(name) if is_header && ["level", "class", "block"].contains(&name.as_str()) => (
                format!("`{name}:` blocks are not supported"),
                "multilevel and mixture models need another program, such as lavaan or Mplus",
            ),
            TokenKind::Name(name)
                if (index > 0 && !has_relation && MPLUS_KEYWORDS.contains(&name.to_lowercase().as_str()))
                    || (index == 0 && name == "MODEL") =>
            {
                (format!("{quoted} is Mplus syntax, which is not supported"), MPLUS_HELP)
            }
            TokenKind::Symbol('@' | '[' | '{' | '$') => {
                (format!("{quoted} is Mplus syntax, which is not supported"), MPLUS_HELP)
            }
            TokenKind::Symbol(':') if has_relation => (
                "interactions and ranges with `:` are not supported in `model`".to_owned(),
                "for an interaction, add the product to the data as a column; for a range, list each column, joined by `+`",
            ),
            TokenKind::Symbol('%') => (
                "the operator `%` is not supported: it declares group weights".to_owned(),
                "remove this statement",
            ),
            TokenKind::Symbol('-')
                if matches!(previous, Some(TokenKind::Comparison(_)))
                    && source.text[..token.range.end].ends_with("<-") =>
            {
                ("`<-` is R code, which is not part of a model".to_owned(), "keep only the text between the model's quotes; a regression is `y ~ x`")
            }
            TokenKind::Symbol('=') if index == 1 && !has_relation => (
                "`=` is not an operator of `model`".to_owned(),
                "define a parameter with `:=`, as in `total := c + a*b`; a factor takes `=~`, a regression `~` and a constraint `==`",
            ),
            TokenKind::UnclosedQuote => (
                "this quote is not closed on its line".to_owned(),
                "close it, or remove it if it is left over from an R script",
            ),
            _ => return None,
        };
        Some(Fault::new(ErrorCode::ModelSyntax, message).with_span(source.locate(token.range.clone())).with_help(help))
    })
}

/// The error for a label such as `c'`. The lexer reads its prime as an opening quote.
fn diagnose_prime(source: &EmbeddedText, tokens: &[Token]) -> Option<Fault> {
    tokens.windows(2).find_map(|pair| {
        let TokenKind::Name(name) = &pair[0].kind else {
            return None;
        };
        let end = pair[0].range.end;
        let rest = source.text[end..]
            .strip_prefix(|character| matches!(normalize_character(character), '\'' | '′'))?;
        // A quote that ends the line is more likely left over from an R script.
        if !rest
            .trim_start_matches(' ')
            .starts_with(['*', '+', '-', '/', ':', '='])
        {
            return None;
        }
        let range = pair[0].range.start..source.text.len() - rest.len();
        let message = format!(
            "the label {} has a prime, which a label cannot have",
            quote_name(&source.text[range.clone()])
        );
        let help = format!(
            "use a label such as {}",
            quote_name(format!("{name}_prime"))
        );
        Some(
            Fault::new(ErrorCode::ModelSyntax, message)
                .with_span(source.locate(range))
                .with_help(help),
        )
    })
}
