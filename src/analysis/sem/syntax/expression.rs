//! Compiles the arithmetic of definitions, constraints and modifiers.

use std::f64::consts::PI;

use indexmap::{IndexMap, IndexSet};

use super::parser::{MAX_EXPRESSION_SIZE, build_syntax_error};
use super::tree::Node;
use crate::config::spanned::{Name, Spanned};
use crate::diagnostic::{ErrorCode, Fault, suggest_closest, suggest_or_list};
use crate::i18n::{format_integer, quote_name, quote_names};
use crate::stats::sem::{Expression, Function, Operator};

/// By their names in R.
const FUNCTIONS: [(&str, Function); 11] = [
    ("sqrt", Function::Sqrt),
    ("exp", Function::Exp),
    ("log", Function::Log),
    ("log10", Function::Log10),
    ("abs", Function::Abs),
    ("tanh", Function::Tanh),
    ("atanh", Function::Atanh),
    ("plogis", Function::Logistic),
    ("pnorm", Function::NormalCdf),
    ("dnorm", Function::NormalDensity),
    ("qnorm", Function::NormalQuantile),
];
const MAX_DEFINITION_DEPTH: usize = 32;

pub fn find_function(name: &str) -> Option<Function> {
    FUNCTIONS
        .iter()
        .find(|(known, _)| *known == name)
        .map(|&(_, function)| function)
}

/// The value of an expression without labels, such as `-0.5` or `sqrt(1/3)`.
pub fn evaluate_constant(node: &Spanned<Node>) -> Result<f64, Fault> {
    let expression = convert_node(node, &mut |name| {
        let help = "fix the parameter at a number; or give it a label of its own, and relate the labels in a constraint such as `b == -a`";
        let message = format!("expected a number, found {}", quote_name(name));
        find_constant(name).ok_or_else(|| build_syntax_error(message, name.span, help))
    })?;
    Some(expression.evaluate(&|_| f64::NAN))
        .filter(|value| value.is_finite())
        .ok_or_else(|| {
            let message = format!("{} is not a finite number", quote_name(node.to_string()));
            build_syntax_error(message, node.span, "correct the expression")
        })
}

fn find_constant(name: &str) -> Option<Expression<String>> {
    (name == "pi").then_some(Expression::Number(PI))
}

fn convert_node(
    node: &Spanned<Node>,
    resolve_name: &mut dyn FnMut(&Name) -> Result<Expression<String>, Fault>,
) -> Result<Expression<String>, Fault> {
    Ok(match &node.value {
        Node::Number(number) => Expression::Number(*number),
        Node::Name(name) | Node::Text(name) => resolve_name(&node.with_value(name.clone()))?,
        Node::Negation(operand) => Expression::Unary(
            Function::Negate,
            Box::new(convert_node(operand, resolve_name)?),
        ),
        Node::Binary(symbol, operands) => {
            let operator = match symbol {
                '+' => Operator::Add,
                '-' => Operator::Subtract,
                '*' => Operator::Multiply,
                '/' => Operator::Divide,
                _ => Operator::Power,
            };
            let left = convert_node(&operands[0], resolve_name)?;
            Expression::combine(operator, left, convert_node(&operands[1], resolve_name)?)
        }
        Node::Call(name, arguments) => convert_call(name, arguments, resolve_name)?,
    })
}

fn convert_call(
    name: &Name,
    arguments: &[Spanned<Node>],
    resolve_name: &mut dyn FnMut(&Name) -> Result<Expression<String>, Fault>,
) -> Result<Expression<String>, Fault> {
    let Some(function) = find_function(name) else {
        let help = suggest_or_list(name, FUNCTIONS.iter().map(|(known, _)| *known));
        return Err(build_syntax_error(
            format!("the function {} is not supported", quote_name(name)),
            name.span,
            help,
        ));
    };
    let [argument] = arguments else {
        let message = format!(
            "{} takes 1 argument, and has {}",
            quote_name(name),
            arguments.len()
        );
        return Err(build_syntax_error(
            message,
            name.span,
            "write the others as arithmetic, and decimals with a point",
        ));
    };
    Ok(Expression::Unary(
        function,
        Box::new(convert_node(argument, resolve_name)?),
    ))
}

/// The names that an expression can use.
pub struct Scope<'a> {
    pub labels: IndexSet<String>,
    pub definitions: IndexMap<&'a str, &'a Spanned<Node>>,
}

/// The state of inlining the definitions of one expression.
#[derive(Default)]
struct Expansion {
    stack: Vec<String>,
    operand_count: usize,
}

impl Scope<'_> {
    /// Replaces each defined name by its expression, so that only labels remain.
    pub fn compile_expression(&self, node: &Spanned<Node>) -> Result<Expression<String>, Fault> {
        self.expand_node(node, &mut Expansion::default())
            .map_err(|fault| fault.with_span(node.span))
    }

    fn expand_node(
        &self,
        node: &Spanned<Node>,
        expansion: &mut Expansion,
    ) -> Result<Expression<String>, Fault> {
        expansion.operand_count += count_operands(node);
        if expansion.operand_count > MAX_EXPRESSION_SIZE
            || expansion.stack.len() > MAX_DEFINITION_DEPTH
        {
            let message = format!(
                "with its definitions substituted, this expression has more than {} operands, or more than {MAX_DEFINITION_DEPTH} levels of definitions",
                format_integer(MAX_EXPRESSION_SIZE)
            );
            return Err(Fault::new(ErrorCode::Limit, message).with_help("simplify it"));
        }
        convert_node(node, &mut |name| self.resolve_name(name, expansion))
    }

    fn resolve_name(
        &self,
        name: &Name,
        expansion: &mut Expansion,
    ) -> Result<Expression<String>, Fault> {
        if self.labels.contains(name.as_str()) {
            return Ok(Expression::Parameter(name.value.clone()));
        }
        let Some(node) = self.definitions.get(name.as_str()) else {
            return find_constant(name).ok_or_else(|| self.reject_unknown_label(name));
        };
        if let Some(index) = expansion
            .stack
            .iter()
            .position(|outer| *outer == name.value)
        {
            let message = format!(
                "the definition of {} is circular",
                quote_names(&expansion.stack[index..])
            );
            return Err(build_syntax_error(
                message,
                name.span,
                "define each name by labels, or by names that do not depend on it",
            ));
        }
        expansion.stack.push(name.value.clone());
        let expression = self.expand_node(node, expansion);
        expansion.stack.pop();
        expression
    }

    fn reject_unknown_label(&self, name: &Name) -> Fault {
        let known = self
            .labels
            .iter()
            .map(String::as_str)
            .chain(self.definitions.keys().copied());
        let help = if name.starts_with(".p") && name.ends_with('.') {
            "lavaan's positional labels are not supported: label the parameter, as `a` does in `y ~ a*x`".to_owned()
        } else {
            suggest_closest(name, known).unwrap_or_else(|| {
                "an expression uses labels, not variables: label the parameter, as `a` does in `y ~ a*x`".to_owned()
            })
        };
        build_syntax_error(
            format!("no parameter has the label {}", quote_name(name)),
            name.span,
            help,
        )
    }
}

/// Counts as the parser does, in which a negation or a call is an operand too.
fn count_operands(node: &Node) -> usize {
    match node {
        Node::Negation(operand) => 1 + count_operands(operand),
        Node::Binary(_, operands) => count_operands(&operands[0]) + count_operands(&operands[1]),
        Node::Call(_, arguments) => {
            1 + arguments
                .iter()
                .map(|argument| count_operands(argument))
                .sum::<usize>()
        }
        _ => 1,
    }
}
