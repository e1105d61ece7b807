//! A recursive-descent parser for one statement.

use super::lexer::{Token, TokenKind};
use super::modifier::{read_block, read_modifier, read_start_values};
use super::tree::{Formula, LeftTerm, Node, Operator, RightTerm, Statement, Target};
use crate::config::embedded::EmbeddedText;
use crate::config::spanned::{Name, Spanned};
use crate::diagnostic::{ErrorCode, Fault, Span};
use crate::i18n::{format_integer, quote_name};

// These bound the depth of an expression's tree, and so of each recursion over it.
const MAX_NESTING_DEPTH: usize = 32;
pub const MAX_EXPRESSION_SIZE: usize = 1000;

const STATEMENT_HELP: &str =
    "a statement reads `f =~ a + b`, `y ~ x`, `a ~~ b`, `y ~ 1`, `name := a * b` or `a == b`";

pub struct Parser<'a> {
    source: &'a EmbeddedText,
    /// Never empty.
    tokens: &'a [Token],
    index: usize,
    depth: usize,
    /// The number of operands in the current expression.
    operand_count: usize,
}

impl<'a> Parser<'a> {
    pub fn parse_statement(
        source: &'a EmbeddedText,
        tokens: &'a [Token],
    ) -> Result<Statement, Fault> {
        let mut parser = Self {
            source,
            tokens,
            index: 0,
            depth: 0,
            operand_count: 0,
        };
        let relation = tokens.iter().position(|token| token.kind.is_relation());
        let statement = match relation.map(|index| (index, &tokens[index].kind)) {
            Some((_, &TokenKind::Operator(operator))) => {
                Statement::Formula(parser.parse_formula(operator)?)
            }
            Some((_, TokenKind::Definition)) => {
                let name = parser.parse_name()?;
                parser.skip_relation()?;
                Statement::Definition(name, parser.parse_sum()?)
            }
            Some((index, &TokenKind::Comparison(comparison))) => {
                let left = parser.parse_sum()?;
                parser.skip_relation()?;
                let span = source.locate(tokens[index].range.clone());
                Statement::Constraint(
                    left,
                    Spanned {
                        value: comparison,
                        span,
                    },
                    parser.parse_sum()?,
                )
            }
            _ => {
                parser.index = tokens.len();
                let help = format!(
                    "{STATEMENT_HELP}; to continue the previous line, start this one with `+`"
                );
                return Err(build_syntax_error(
                    "this statement has no operator",
                    parser.locate_from(0),
                    help,
                ));
            }
        };
        match parser.peek_kind() {
            Some(_) => Err(parser.reject_token("`+` or the end of the statement")),
            None => Ok(statement),
        }
    }

    fn peek_kind(&self) -> Option<&'a TokenKind> {
        self.tokens.get(self.index).map(|token| &token.kind)
    }

    /// Consumes the next token if it is one of `symbols`.
    fn accept_symbol(&mut self, symbols: &str) -> Option<char> {
        let &TokenKind::Symbol(symbol) = self.peek_kind()? else {
            return None;
        };
        symbols.contains(symbol).then(|| {
            self.index += 1;
            symbol
        })
    }

    fn skip_relation(&mut self) -> Result<(), Fault> {
        if !self.peek_kind().is_some_and(TokenKind::is_relation) {
            return Err(self.reject_token("an operator"));
        }
        self.index += 1;
        Ok(())
    }

    /// The span from the token at `start` to the last consumed one.
    fn locate_from(&self, start: usize) -> Option<Span> {
        self.source
            .locate(self.tokens[start].range.start..self.tokens[self.index - 1].range.end)
    }

    fn attach_span<T>(&self, start: usize, value: T) -> Spanned<T> {
        Spanned {
            value,
            span: self.locate_from(start),
        }
    }

    /// The error for the next token, or for the end of the statement.
    fn reject_token(&self, expected: &str) -> Fault {
        let token = &self.tokens[self.index.min(self.tokens.len() - 1)];
        let span = self.source.locate(token.range.clone());
        let actual = quote_name(&self.source.text[token.range.clone()]);
        if self.peek_kind().is_none() {
            let help = format!("complete the statement, or remove {actual}");
            return build_syntax_error(format!("expected {expected} after {actual}"), span, help);
        }
        let consumed = &self.tokens[..self.index];
        let help = match &token.kind {
            kind if kind.is_relation() && consumed.iter().any(|token| token.kind.is_relation()) => {
                "a statement has one operator: put each on its own line, and check that the previous line is complete and does not end in `+`"
            }
            TokenKind::Name(_) | TokenKind::Number(_) => {
                "join terms with `+`, and a modifier to its term with `*`; put a name that has spaces in backticks"
            }
            TokenKind::Symbol(',') => "join terms with `+`, and write decimals with a point",
            TokenKind::Symbol('-') => {
                "join terms with `+`, as in `y ~ x + -1*z`; there are no ranges, and a name that has a hyphen goes in backticks"
            }
            _ => STATEMENT_HELP,
        };
        build_syntax_error(format!("expected {expected}, found {actual}"), span, help)
    }

    fn parse_name(&mut self) -> Result<Name, Fault> {
        let Some(TokenKind::Name(name)) = self.peek_kind() else {
            return Err(self.reject_token("a name"));
        };
        self.index += 1;
        Ok(self.attach_span(self.index - 1, name.clone()))
    }

    fn parse_formula(&mut self, operator: Operator) -> Result<Formula, Fault> {
        let left = self.parse_list("+", |parser| parser.parse_left_term(operator))?;
        self.skip_relation()?;
        let right = self.parse_list("+", |parser| parser.parse_right_term(operator))?;
        Ok(Formula {
            left,
            operator,
            right,
        })
    }

    fn parse_list<T>(
        &mut self,
        separator: &str,
        parse_item: impl Fn(&mut Self) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        let mut items = vec![parse_item(self)?];
        while self.accept_symbol(separator).is_some() {
            items.push(parse_item(self)?);
        }
        Ok(items)
    }

    fn parse_left_term(&mut self, operator: Operator) -> Result<LeftTerm, Fault> {
        let mut node = self.parse_term_part()?;
        let mut block = None;
        if self.accept_symbol("*").is_some() {
            block = Some(read_block(&node, operator)?);
            node = self.parse_term_part()?;
        }
        Ok(LeftTerm {
            name: read_variable(node)?,
            block,
        })
    }

    fn parse_right_term(&mut self, operator: Operator) -> Result<RightTerm, Fault> {
        let mut modifiers = Vec::new();
        let mut node = self.parse_term_part()?;
        while let Some(symbol) = self.accept_symbol("*?") {
            modifiers.push(if symbol == '*' {
                read_modifier(&node)?
            } else {
                read_start_values(&node)?
            });
            node = self.parse_term_part()?;
        }
        let span = node.span;
        let target = match (&node.value, operator) {
            (Node::Number(1.0), Operator::Regression) => Target::Intercept,
            (Node::Number(0.0), Operator::Regression) if modifiers.is_empty() => {
                modifiers.push(read_modifier(&node)?);
                Target::Intercept
            }
            (Node::Number(0.0), Operator::Loading) if modifiers.is_empty() => Target::NoIndicator,
            _ => Target::Name(read_variable(node)?.value),
        };
        Ok(RightTerm {
            modifiers,
            target: Spanned {
                value: target,
                span,
            },
        })
    }

    /// A modifier or a variable. In a formula, `*` separates them and so is not a product.
    fn parse_term_part(&mut self) -> Result<Spanned<Node>, Fault> {
        self.operand_count = 0;
        self.parse_chain("/", Self::parse_unary)
    }

    fn parse_sum(&mut self) -> Result<Spanned<Node>, Fault> {
        self.parse_chain("+-", |parser| parser.parse_chain("*/", Self::parse_unary))
    }

    /// Parses operands that the left-associative `symbols` join.
    fn parse_chain(
        &mut self,
        symbols: &str,
        parse_operand: fn(&mut Self) -> Result<Spanned<Node>, Fault>,
    ) -> Result<Spanned<Node>, Fault> {
        let start = self.index;
        let mut left = parse_operand(self)?;
        while let Some(symbol) = self.accept_symbol(symbols) {
            let right = parse_operand(self)?;
            left = self.attach_span(start, Node::Binary(symbol, Box::new([left, right])));
        }
        Ok(left)
    }

    fn parse_unary(&mut self) -> Result<Spanned<Node>, Fault> {
        let start = self.index;
        self.depth += 1;
        self.operand_count += 1;
        if self.depth > MAX_NESTING_DEPTH || self.operand_count > MAX_EXPRESSION_SIZE {
            let message = format!(
                "this expression has more than {} operands, or more than {MAX_NESTING_DEPTH} levels of nesting",
                format_integer(MAX_EXPRESSION_SIZE)
            );
            return Err(Fault::new(ErrorCode::Limit, message)
                .with_span(self.locate_from(start - 1))
                .with_help("simplify it"));
        }
        let node = if self.accept_symbol("-").is_some() {
            Node::Negation(Box::new(self.parse_unary()?))
        } else {
            let base = self.parse_primary()?;
            match self.accept_symbol("^") {
                Some(symbol) => Node::Binary(symbol, Box::new([base, self.parse_unary()?])),
                None => base.value,
            }
        };
        self.depth -= 1;
        Ok(self.attach_span(start, node))
    }

    fn parse_primary(&mut self) -> Result<Spanned<Node>, Fault> {
        let start = self.index;
        let node = match self.peek_kind() {
            Some(&TokenKind::Number(number)) if number.is_finite() => {
                self.index += 1;
                Node::Number(number)
            }
            Some(TokenKind::Text(text)) => {
                self.index += 1;
                Node::Text(text.clone())
            }
            Some(TokenKind::Name(_)) => {
                let name = self.parse_name()?;
                if self.accept_symbol("(").is_some() {
                    let arguments = self.parse_list(",", Self::parse_sum)?;
                    self.close_parenthesis(start + 1)?;
                    Node::Call(name, arguments)
                } else {
                    Node::Name(name.value)
                }
            }
            Some(TokenKind::Symbol('(')) => {
                self.index += 1;
                let node = self.parse_sum()?;
                self.close_parenthesis(start)?;
                node.value
            }
            _ => return Err(self.reject_token("a name or a finite number")),
        };
        Ok(self.attach_span(start, node))
    }

    fn close_parenthesis(&mut self, opening_index: usize) -> Result<(), Fault> {
        if self.peek_kind().is_none_or(TokenKind::is_relation) {
            let span = self.source.locate(self.tokens[opening_index].range.clone());
            return Err(build_syntax_error(
                "this parenthesis is not closed",
                span,
                "add the `)`",
            ));
        }
        self.accept_symbol(")")
            .map(drop)
            .ok_or_else(|| self.reject_token("`)`"))
    }
}

fn read_variable(node: Spanned<Node>) -> Result<Name, Fault> {
    match node.value {
        Node::Name(value) | Node::Text(value) if !value.is_empty() => Ok(Spanned {
            value,
            span: node.span,
        }),
        other => Err(build_syntax_error(
            format!(
                "expected a variable, found {}",
                quote_name(other.to_string())
            ),
            node.span,
            "a modifier precedes its variable, as in `0.5*x`, and `y ~ 0.5*1` fixes an intercept; a transformed variable must be a column of the data",
        )),
    }
}

pub fn build_syntax_error(
    message: impl Into<String>,
    span: Option<Span>,
    help: impl Into<String>,
) -> Fault {
    Fault::new(ErrorCode::ModelSyntax, message)
        .with_span(span)
        .with_help(help)
}
