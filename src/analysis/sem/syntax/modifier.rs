//! Interprets the expression before a `*` or a `?` in a formula.

use super::expression::{evaluate_constant, find_function};
use super::parser::build_syntax_error;
use super::tree::{Modifier, Node, NumberRole, Operator, Setting};
use crate::config::spanned::{Name, Spanned};
use crate::diagnostic::{Fault, suggest_closest};
use crate::i18n::quote_name;

const FUNCTIONS: [&str; 7] = ["c", "start", "lower", "upper", "label", "equal", "fixed"];

/// Returns the name of the block in `efa("name")`.
pub fn read_block(node: &Spanned<Node>, operator: Operator) -> Result<Name, Fault> {
    if let Node::Call(function, arguments) = &node.value
        && function.as_str() == "efa"
        && operator == Operator::Loading
        && let [
            Spanned {
                value: Node::Text(name) | Node::Name(name),
                ..
            },
        ] = arguments.as_slice()
    {
        return Ok(node.with_value(name.clone()));
    }
    Err(build_syntax_error(
        format!(
            "{} cannot modify the left side of {}",
            quote_name(node.to_string()),
            quote_name(operator.as_str())
        ),
        node.span,
        "put a modifier on the right side, as in `y ~ a*x`; only `efa(\"name\")*f =~` has one on the left",
    ))
}

pub fn read_modifier(node: &Spanned<Node>) -> Result<Modifier, Fault> {
    let Node::Call(function, arguments) = &node.value else {
        return read_settings(node, &[node], read_setting);
    };
    let values = match arguments.as_slice() {
        [argument] => list_group_values(argument),
        _ => arguments.iter().collect(),
    };
    let read_numbers = |role| read_settings(node, &values, |value| read_number(value, role));
    let help = match function.as_str() {
        "c" => return read_settings(node, &values, read_setting),
        "fixed" => return read_settings(node, &values, read_fixed),
        "label" | "equal" => return read_settings(node, &values, read_label),
        "start" => return read_numbers(NumberRole::Start),
        "lower" => return read_numbers(NumberRole::Lower),
        "upper" => return read_numbers(NumberRole::Upper),
        "efa" => "put it before the factor, as in `efa(\"name\")*f =~ a + b`".to_owned(),
        "rv" => "random slopes need a multilevel program, such as lavaan or Mplus".to_owned(),
        "prior" => "remove it: no estimator here is Bayesian".to_owned(),
        name if find_function(name).is_some() => {
            return read_settings(node, &[node], read_fixed);
        }
        name => suggest_closest(name, FUNCTIONS).unwrap_or_else(|| {
            "a modifier is a number, `NA`, a label, `c()`, `start()`, `lower()` or `upper()`"
                .to_owned()
        }),
    };
    let message = format!(
        "the modifier {} is not supported here",
        quote_name(format!("{}()", function.as_str()))
    );
    Err(build_syntax_error(message, function.span, help))
}

/// Reads the `0.5` of `0.5?x`.
pub fn read_start_values(node: &Spanned<Node>) -> Result<Modifier, Fault> {
    read_settings(node, &list_group_values(node), |value| {
        read_number(value, NumberRole::Start)
    })
}

/// The arguments of `c()`, or else `node` itself.
fn list_group_values(node: &Spanned<Node>) -> Vec<&Spanned<Node>> {
    match &node.value {
        Node::Call(function, arguments) if function.as_str() == "c" => arguments.iter().collect(),
        _ => vec![node],
    }
}

fn read_settings(
    modifier: &Spanned<Node>,
    values: &[&Spanned<Node>],
    read_value: impl Fn(&Spanned<Node>) -> Result<Setting, Fault>,
) -> Result<Modifier, Fault> {
    let mut settings: Vec<Setting> = values
        .iter()
        .map(|value| read_value(value))
        .collect::<Result<_, _>>()?;
    // Among labels, `NA` means that the group has none.
    if settings
        .iter()
        .any(|setting| matches!(setting, Setting::Label(_)))
    {
        for setting in settings
            .iter_mut()
            .filter(|setting| **setting == Setting::Free)
        {
            *setting = Setting::Label(String::new());
        }
    }
    Ok(modifier.with_value(settings))
}

fn is_missing(node: &Node) -> bool {
    matches!(node, Node::Name(name) if name == "NA")
}

fn read_setting(node: &Spanned<Node>) -> Result<Setting, Fault> {
    match &node.value {
        Node::Name(_) | Node::Text(_) if !is_missing(node) => read_label(node),
        _ => read_fixed(node),
    }
}

fn read_fixed(node: &Spanned<Node>) -> Result<Setting, Fault> {
    Ok(if is_missing(node) {
        Setting::Free
    } else {
        Setting::Fixed(evaluate_constant(node)?)
    })
}

fn read_label(node: &Spanned<Node>) -> Result<Setting, Fault> {
    match &node.value {
        missing if is_missing(missing) => Ok(Setting::Label(String::new())),
        Node::Name(label) | Node::Text(label) => Ok(Setting::Label(label.clone())),
        other => Err(build_syntax_error(
            format!("expected a label, found {}", quote_name(other.to_string())),
            node.span,
            "put the label in quotes",
        )),
    }
}

fn read_number(node: &Spanned<Node>, role: NumberRole) -> Result<Setting, Fault> {
    let is_default = match (node.to_string().as_str(), role) {
        ("-Inf", NumberRole::Lower) | ("Inf", NumberRole::Upper) => true,
        _ => is_missing(node),
    };
    Ok(Setting::Number(
        role,
        if is_default {
            None
        } else {
            Some(evaluate_constant(node)?)
        },
    ))
}
