//! Splits a model's text into statements, and those into tokens.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use super::tree::{Comparison, Operator};

#[derive(Clone, Debug, PartialEq)]
pub enum TokenKind {
    Name(String),
    /// Text in single or double quotes.
    Text(String),
    Number(f64),
    Operator(Operator),
    Comparison(Comparison),
    /// `:=`
    Definition,
    /// An operator of lavaan that is not supported, with its purpose.
    Unsupported(&'static str),
    UnclosedQuote,
    /// Any other character. The parser rejects those that it does not know.
    Symbol(char),
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    /// Bytes of the model's text.
    pub range: Range<usize>,
    pub starts_line: bool,
}

/// An operator comes before those that it starts with.
const OPERATORS: [(&str, TokenKind); 14] = [
    ("=~", TokenKind::Operator(Operator::Loading)),
    ("~*~", TokenKind::Operator(Operator::Scale)),
    ("~~", TokenKind::Operator(Operator::Covariance)),
    ("~", TokenKind::Operator(Operator::Regression)),
    ("<~", TokenKind::Unsupported("composites")),
    ("|~", TokenKind::Unsupported("instrumental variables")),
    ("|", TokenKind::Operator(Operator::Threshold)),
    (":=", TokenKind::Definition),
    ("==", TokenKind::Comparison(Comparison::Equal)),
    ("<=", TokenKind::Comparison(Comparison::Less)),
    ("<", TokenKind::Comparison(Comparison::Less)),
    (">=", TokenKind::Comparison(Comparison::Greater)),
    (">", TokenKind::Comparison(Comparison::Greater)),
    ("**", TokenKind::Symbol('^')),
];

impl TokenKind {
    /// Whether it separates the two sides of a statement.
    pub fn is_relation(&self) -> bool {
        matches!(
            self,
            Self::Operator(_) | Self::Comparison(_) | Self::Definition | Self::Unsupported(_)
        )
    }

    fn is_symbol_among(&self, symbols: &str) -> bool {
        matches!(self, Self::Symbol(symbol) if symbols.contains(*symbol))
    }
}

/// Maps the characters that typesetting substitutes, as in a model copied from a PDF, to ASCII.
pub fn normalize_character(character: char) -> char {
    match character {
        '˜' | '∼' | '～' | '⁓' => '~',
        '−' | '–' => '-',
        '∗' | '⁎' | '×' => '*',
        'ˆ' => '^',
        '≤' => '<',
        '≥' => '>',
        '“' | '”' | '„' => '"',
        '‘' | '’' => '\'',
        '\r' | '\u{2028}' | '\u{2029}' => '\n',
        '\u{200b}' | '\u{2060}' | '\u{feff}' => ' ',
        _ if character != '\n' && character.is_whitespace() => ' ',
        _ => character,
    }
}

pub fn is_name_character(character: char) -> bool {
    let character = normalize_character(character);
    character.is_alphanumeric() || matches!(character, '.' | '_') || is_combining_mark(character)
}

/// Whether `name` needs no backticks.
pub fn is_plain_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(is_name_character) && read_number(name).is_none()
}

/// Returns the tokens of each statement in the bytes `body` of `text`.
pub fn split_statements(text: &str, body: Range<usize>) -> Vec<Vec<Token>> {
    let mut statements: Vec<Vec<Token>> = Vec::new();
    let tokens = read_tokens(&text[..body.end], body.start);
    for part in tokens.split(|token| token.kind == TokenKind::Symbol(';')) {
        for (index, line) in part.chunk_by(|_, next| !next.starts_line).enumerate() {
            match statements.last_mut() {
                Some(statement) if index > 0 && is_continuation(statement, line) => {
                    statement.extend_from_slice(line)
                }
                _ => statements.push(line.to_vec()),
            }
        }
    }
    statements
}

/// A line continues a statement if an operator is on either side of the line break.
fn is_continuation(statement: &[Token], line: &[Token]) -> bool {
    let (last, first) = (&statement[statement.len() - 1].kind, &line[0].kind);
    last.is_relation()
        || first.is_relation()
        || last.is_symbol_among("+-*/^?(,")
        || first.is_symbol_among("+*/^?),")
        || (first.is_symbol_among("-") && !line.iter().any(|token| token.kind.is_relation()))
}

fn read_tokens(text: &str, mut offset: usize) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut starts_line = true;
    while let Some(character) = text[offset..].chars().next() {
        let rest = &text[offset..];
        offset += match normalize_character(character) {
            space @ (' ' | '\n') => {
                starts_line |= space == '\n';
                character.len_utf8()
            }
            '#' | '!' => measure_line(rest),
            _ => {
                let (kind, length) = read_token(rest, character);
                tokens.push(Token {
                    kind,
                    range: offset..offset + length,
                    starts_line,
                });
                starts_line = false;
                length
            }
        };
    }
    tokens
}

fn measure_line(text: &str) -> usize {
    text.find(|character| normalize_character(character) == '\n')
        .unwrap_or(text.len())
}

/// Returns the token at the start of `text`, and its length in bytes. So do the functions below.
fn read_token(text: &str, first: char) -> (TokenKind, usize) {
    if let Some((number, length)) = read_number(text) {
        return (TokenKind::Number(number), length);
    }
    if is_name_character(first) {
        let length = text
            .find(|character| !is_name_character(character))
            .unwrap_or(text.len());
        return (TokenKind::Name(text[..length].to_owned()), length);
    }
    let symbol = normalize_character(first);
    if matches!(symbol, '"' | '\'' | '`') {
        return read_quoted(text, symbol);
    }
    OPERATORS
        .into_iter()
        .find_map(|(operator, kind)| Some((kind, match_operator(text, operator)?)))
        .unwrap_or((TokenKind::Symbol(symbol), first.len_utf8()))
}

/// Digits that run into a letter, as in `1a`, are a name.
fn read_number(text: &str) -> Option<(f64, usize)> {
    let skip_digits =
        |start: usize| start + text[start..].bytes().take_while(u8::is_ascii_digit).count();
    let mut length = skip_digits(0);
    if text[length..].starts_with('.') {
        length = skip_digits(length + 1);
    }
    if text[length..].starts_with(['e', 'E']) {
        length = skip_digits(length + 1 + usize::from(text[length + 1..].starts_with(['+', '-'])));
    }
    let number = text[..length].parse().ok()?;
    (!text[length..].starts_with(is_name_character)).then_some((number, length))
}

/// A doubled quote stands for itself.
fn read_quoted(text: &str, quote: char) -> (TokenKind, usize) {
    let mut content = String::new();
    let mut characters = text.char_indices().skip(1).peekable();
    let is_quote = |&(_, character): &(usize, char)| normalize_character(character) == quote;
    while let Some((index, character)) =
        characters.next_if(|&(_, next)| normalize_character(next) != '\n')
    {
        if is_quote(&(index, character)) && characters.next_if(is_quote).is_none() {
            let kind = if quote == '`' {
                TokenKind::Name(content)
            } else {
                TokenKind::Text(content)
            };
            return (kind, index + character.len_utf8());
        }
        content.push(character);
    }
    (TokenKind::UnclosedQuote, measure_line(text))
}

/// Spaces can separate the characters of `operator`, as in `= ~`.
fn match_operator(text: &str, operator: &str) -> Option<usize> {
    let mut characters = text
        .char_indices()
        .filter(|&(_, character)| normalize_character(character) != ' ');
    operator.chars().try_fold(0, |_, expected| {
        let (index, actual) = characters.next()?;
        (normalize_character(actual) == expected).then_some(index + actual.len_utf8())
    })
}
