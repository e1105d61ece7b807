//! The syntax tree of a model. `Display` writes text that parses to the same tree.

use std::fmt::{self, Display, Formatter};

use super::lexer::is_plain_name;
use crate::config::spanned::{Name, Spanned};

#[derive(Clone, Debug)]
pub enum Statement {
    Formula(Formula),
    /// `name := expression`
    Definition(Name, Spanned<Node>),
    Constraint(Spanned<Node>, Spanned<Comparison>, Spanned<Node>),
}

/// States one parameter for each pair of a left and a right term.
#[derive(Clone, Debug)]
pub struct Formula {
    pub left: Vec<LeftTerm>,
    pub operator: Operator,
    pub right: Vec<RightTerm>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Loading,
    Regression,
    Covariance,
    Threshold,
    Scale,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    Less,
    Greater,
}

#[derive(Clone, Debug)]
pub struct LeftTerm {
    pub name: Name,
    /// The argument of `efa()`.
    pub block: Option<Name>,
}

#[derive(Clone, Debug)]
pub struct RightTerm {
    pub modifiers: Vec<Modifier>,
    pub target: Spanned<Target>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// A variable, or a threshold such as `t1`.
    Name(String),
    /// The `1` of `y ~ 1`.
    Intercept,
    /// The `0` of `f =~ 0`, which declares a factor without indicators.
    NoIndicator,
}

/// One setting for all groups, or one for each group.
pub type Modifier = Spanned<Vec<Setting>>;

#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    Fixed(f64),
    Free,
    /// An empty label leaves the parameter of that group unlabelled.
    Label(String),
    /// `None` leaves the default for that group.
    Number(NumberRole, Option<f64>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberRole {
    Start,
    Lower,
    Upper,
}

/// An arithmetic expression.
#[derive(Clone, Debug)]
pub enum Node {
    Number(f64),
    Name(String),
    Text(String),
    Negation(Box<Spanned<Node>>),
    /// One of `+ - * / ^`, with its operands.
    Binary(char, Box<[Spanned<Node>; 2]>),
    Call(Name, Vec<Spanned<Node>>),
}

impl Statement {
    pub fn as_formula(&self) -> Option<&Formula> {
        if let Self::Formula(formula) = self {
            Some(formula)
        } else {
            None
        }
    }
}

impl Formula {
    /// The number of terms and modifiers, once the left sides are expanded.
    pub fn count_terms(&self) -> usize {
        self.left.len()
            * self
                .right
                .iter()
                .map(|term| 1 + term.modifiers.len())
                .sum::<usize>()
    }

    /// Adds `setting` to each right term.
    pub fn with_setting(mut self, setting: &Setting) -> Self {
        for term in &mut self.right {
            term.modifiers.push(vec![setting.clone()].into());
        }
        self
    }

    /// A formula without modifiers.
    pub fn new<'a>(
        left: &Name,
        operator: Operator,
        right: impl IntoIterator<Item = &'a Name>,
    ) -> Self {
        let build_term = |name: &Name| RightTerm {
            modifiers: Vec::new(),
            target: name.with_value(Target::Name(name.value.clone())),
        };
        Self {
            left: vec![LeftTerm {
                name: left.clone(),
                block: None,
            }],
            operator,
            right: right.into_iter().map(build_term).collect(),
        }
    }
}

impl Operator {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Loading => "=~",
            Self::Regression => "~",
            Self::Covariance => "~~",
            Self::Threshold => "|",
            Self::Scale => "~*~",
        }
    }
}

impl NumberRole {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Lower => "lower",
            Self::Upper => "upper",
        }
    }
}

impl Node {
    /// As in R: a power binds tighter than a negation, and that tighter than a product.
    fn get_precedence(&self) -> u8 {
        match self {
            Self::Binary('+' | '-', _) => 0,
            Self::Binary('*' | '/', _) => 1,
            Self::Negation(_) => 2,
            Self::Binary(..) => 3,
            _ => 4,
        }
    }

    fn format_operand(&self, min_precedence: u8) -> String {
        if self.get_precedence() < min_precedence {
            format!("({self})")
        } else {
            self.to_string()
        }
    }
}

/// Puts `name` in backticks unless it is a plain name.
pub fn format_name(name: &str) -> String {
    if is_plain_name(name) {
        name.to_owned()
    } else {
        format_quoted(name, "`")
    }
}

fn format_quoted(text: &str, quote: &str) -> String {
    format!("{quote}{}{quote}", text.replace(quote, &quote.repeat(2)))
}

fn join_items(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(separator)
}

impl Display for Statement {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        match self {
            Self::Formula(formula) => formula.fmt(formatter),
            Self::Definition(name, node) => {
                write!(formatter, "{} := {}", format_name(name), **node)
            }
            Self::Constraint(left, comparison, right) => {
                let symbol = match **comparison {
                    Comparison::Equal => "==",
                    Comparison::Less => "<",
                    Comparison::Greater => ">",
                };
                write!(formatter, "{} {symbol} {}", **left, **right)
            }
        }
    }
}

impl Display for Formula {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let (left, right) = (
            join_items(&self.left, " + "),
            join_items(&self.right, " + "),
        );
        write!(formatter, "{left} {} {right}", self.operator.as_str())
    }
}

impl Display for LeftTerm {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        if let Some(block) = &self.block {
            write!(formatter, "efa({})*", format_quoted(block, "\""))?;
        }
        formatter.write_str(&format_name(&self.name))
    }
}

impl Display for RightTerm {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        for settings in &self.modifiers {
            let mut text = join_items(settings.iter(), ", ");
            if settings.len() > 1 {
                text = format!("c({text})");
            }
            match settings.first() {
                Some(Setting::Number(role, _)) => write!(formatter, "{}({text})*", role.as_str())?,
                _ => write!(formatter, "{text}*")?,
            }
        }
        match &*self.target {
            Target::Name(name) => formatter.write_str(&format_name(name)),
            Target::Intercept => formatter.write_str("1"),
            Target::NoIndicator => formatter.write_str("0"),
        }
    }
}

impl Display for Setting {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        formatter.write_str(&match self {
            Self::Fixed(number) | Self::Number(_, Some(number)) => number.to_string(),
            Self::Free | Self::Number(_, None) => "NA".to_owned(),
            Self::Label(label) if is_plain_name(label) && label != "NA" => label.clone(),
            Self::Label(label) => format_quoted(label, "\""),
        })
    }
}

impl Display for Node {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        let precedence = self.get_precedence();
        formatter.write_str(&match self {
            Self::Number(number) => number.to_string(),
            Self::Name(name) => format_name(name),
            Self::Text(text) => format_quoted(text, "\""),
            Self::Negation(operand) => format!("-{}", operand.format_operand(precedence)),
            Self::Binary('^', operands) => {
                format!(
                    "{}^{}",
                    operands[0].format_operand(precedence + 1),
                    operands[1].format_operand(precedence - 1)
                )
            }
            Self::Binary(symbol, operands) => format!(
                "{} {symbol} {}",
                operands[0].format_operand(precedence),
                operands[1].format_operand(precedence + 1)
            ),
            Self::Call(function, arguments) => {
                format!(
                    "{}({})",
                    format_name(function),
                    join_items(arguments.iter().map(|node| &node.value), ", ")
                )
            }
        })
    }
}
