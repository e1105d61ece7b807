//! Compiles the definitions and the constraints of a model.

use indexmap::IndexMap;

use super::collect_until_limit;
use super::expression::Scope;
use super::parser::build_syntax_error;
use super::stated::StatedModel;
use super::term::Term;
use super::tree::{Comparison, Node, Statement};
use crate::config::spanned::{Name, Spanned};
use crate::diagnostic::{ErrorCode, Fault, Faults, Span};
use crate::i18n::quote_name;
use crate::stats::sem::{Constraint, DefinedParameter, Expression, Operator, Relation};

/// The lower and the upper bound of each label.
type Bounds = IndexMap<String, [Option<f64>; 2]>;

/// Adds the definitions and constraints in `statements` to `model`, which has its terms.
pub fn compile_expressions(
    statements: &[Statement],
    model: &mut StatedModel,
) -> Result<(), Faults> {
    let mut scope = Scope {
        labels: model
            .terms
            .values()
            .flat_map(Term::iter_labels)
            .cloned()
            .collect(),
        definitions: IndexMap::new(),
    };
    for statement in statements {
        if let Statement::Definition(name, node) = statement {
            declare_definition(&mut scope, name, node)?;
        }
    }
    let mut bounds = Bounds::new();
    collect_until_limit(statements.iter().map(|statement| {
        match statement {
            Statement::Formula(_) => {}
            Statement::Definition(name, node) => {
                let expression = scope.compile_expression(node)?;
                model.defined_parameters.push(DefinedParameter {
                    name: name.value.clone(),
                    expression,
                });
            }
            Statement::Constraint(left, comparison, right) => {
                let span = left.span.zip(right.span).map(|(left, right)| Span {
                    start: left.start,
                    end: right.end,
                });
                let text = Spanned {
                    value: statement.to_string(),
                    span,
                };
                let sides = [
                    scope.compile_expression(left)?,
                    scope.compile_expression(right)?,
                ];
                if let Some(constraint) =
                    compile_constraint(sides, **comparison, &text, &mut bounds)?
                {
                    model.constraints.push((constraint, text));
                }
            }
        }
        Ok(())
    }))?;
    collect_until_limit(
        model
            .terms
            .values_mut()
            .map(|term| apply_bounds(term, &bounds)),
    )?;
    Ok(())
}

fn declare_definition<'a>(
    scope: &mut Scope<'a>,
    name: &'a Name,
    node: &'a Spanned<Node>,
) -> Result<(), Fault> {
    let (problem, help) = if scope.labels.contains(name.as_str()) {
        (
            "is already the label of a parameter",
            "to constrain that parameter, write `==` in place of `:=`; otherwise choose another name",
        )
    } else if scope.definitions.insert(name.as_str(), node).is_some() {
        ("is defined twice", "give each definition its own name")
    } else {
        return Ok(());
    };
    Err(Fault::new(
        ErrorCode::Conflict,
        format!("{} {problem}", quote_name(name)),
    )
    .with_span(name.span)
    .with_help(help))
}

/// Returns `None` for an inequality between a label and a number, which it adds to `bounds`.
fn compile_constraint(
    mut sides: [Expression<String>; 2],
    comparison: Comparison,
    text: &Name,
    bounds: &mut Bounds,
) -> Result<Option<Constraint<String>>, Fault> {
    if comparison == Comparison::Less {
        sides.reverse();
    }
    let [greater_value, lesser_value] = sides.each_ref().map(|side| {
        side.list_parameters()
            .is_empty()
            .then(|| side.evaluate(&|_| f64::NAN))
    });
    let constants = [greater_value, lesser_value].into_iter().flatten();
    if constants.clone().count() == 2 || constants.clone().any(|value| !value.is_finite()) {
        let message = format!(
            "{} does not relate a parameter to a finite value",
            quote_name(text)
        );
        return Err(build_syntax_error(
            message,
            text.span,
            "use the label of a parameter, as in `a > 0`",
        ));
    }
    let relation = if comparison == Comparison::Equal {
        Relation::Equal
    } else {
        Relation::AtLeast
    };
    let (label, limits) = match sides {
        [Expression::Parameter(label), _]
            if relation == Relation::AtLeast && lesser_value.is_some() =>
        {
            (label, [lesser_value, None])
        }
        [_, Expression::Parameter(label)]
            if relation == Relation::AtLeast && greater_value.is_some() =>
        {
            (label, [None, greater_value])
        }
        [greater, lesser] => {
            let expression = Expression::combine(Operator::Subtract, greater, lesser);
            return Ok(Some(Constraint {
                expression,
                relation,
            }));
        }
    };
    let stated = bounds.entry(label).or_default();
    *stated = intersect_bounds(*stated, limits);
    Ok(None)
}

fn intersect_bounds(a: [Option<f64>; 2], b: [Option<f64>; 2]) -> [Option<f64>; 2] {
    [
        a[0].into_iter().chain(b[0]).reduce(f64::max),
        a[1].into_iter().chain(b[1]).reduce(f64::min),
    ]
}

fn apply_bounds(term: &mut Term, bounds: &Bounds) -> Result<(), Fault> {
    for modifier in &mut term.modifiers {
        if let Some(&limits) = modifier.label.as_ref().and_then(|label| bounds.get(label)) {
            [modifier.lower, modifier.upper] =
                intersect_bounds([modifier.lower, modifier.upper], limits);
        }
    }
    let mut limits = term
        .modifiers
        .iter()
        .filter_map(|modifier| modifier.lower.zip(modifier.upper));
    let Some((lower, upper)) = limits.find(|(lower, upper)| lower >= upper) else {
        return Ok(());
    };
    let message = format!(
        "{} has the lower bound {lower}, which is not under its upper bound {upper}",
        quote_name(term.format_label())
    );
    Err(Fault::new(ErrorCode::InconsistentConstraints, message)
        .with_span(term.span)
        .with_help("change one of the bounds, or fix the parameter, as in `0.5*x`"))
}
