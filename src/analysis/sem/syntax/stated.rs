//! Expands statements to one term for each parameter.

use indexmap::{IndexMap, IndexSet};

use super::parser::build_syntax_error;
use super::term::{Term, TermKind};
use super::tree::{Formula, LeftTerm, Operator, RightTerm, Statement};
use super::{collect_until_limit, constraints};
use crate::config::spanned::{Name, Spanned};
use crate::diagnostic::{ErrorCode, Fault, Faults, suggest_closest};
use crate::i18n::quote_name;
use crate::stats::sem::{Constraint, DefinedParameter};

/// What a model states, by the names of its variables.
#[derive(Clone, Debug, Default)]
pub struct StatedModel {
    pub statements: Vec<Statement>,
    pub factors: IndexMap<String, StatedFactor>,
    /// By `Term::to_key`, in order of first occurrence.
    pub terms: IndexMap<(TermKind, [String; 2]), Term>,
    pub defined_parameters: Vec<DefinedParameter>,
    /// Each with its text. A comparison of a label with a number is a bound in `terms` instead.
    pub constraints: Vec<(Constraint<String>, Name)>,
    /// The length and the span of the first `c()`.
    pub group_count: Option<Spanned<usize>>,
    /// A label that names a parameter, as in `equal("y~x")`.
    pub first_reference: Option<Name>,
}

#[derive(Clone, Debug)]
pub struct StatedFactor {
    pub name: Name,
    /// The argument of `efa()`.
    pub block: Option<Name>,
    /// The indicator that sets its sign or its unit. A phantom factor has none.
    pub marker: Option<Name>,
}

impl StatedModel {
    pub fn new(statements: Vec<Statement>) -> Result<Self, Faults> {
        let mut model = Self::default();
        let formulas = statements.iter().filter_map(Statement::as_formula);
        collect_until_limit(formulas.map(|formula| model.add_formula(formula)))?;
        model.resolve_references()?;
        model.reject_interactions()?;
        constraints::compile_expressions(&statements, &mut model)?;
        Ok(Self {
            statements,
            ..model
        })
    }

    pub fn list_terms(&self, kind: TermKind) -> impl Iterator<Item = &Term> + Clone {
        self.terms.values().filter(move |term| term.kind == kind)
    }

    /// The first occurrence of each name that is not a factor's.
    pub fn list_columns(&self) -> Vec<&Name> {
        let mut seen = IndexSet::<&str>::from_iter(self.factors.keys().map(String::as_str));
        let names = self
            .terms
            .values()
            .flat_map(|term| [&term.left, &term.right]);
        names.filter(|name| seen.insert(name.as_str())).collect()
    }

    fn add_formula(&mut self, formula: &Formula) -> Result<(), Fault> {
        for left in &formula.left {
            if formula.operator == Operator::Loading {
                self.add_factor(left)?;
            }
            for right in &formula.right {
                self.add_term(&left.name, formula.operator, right)?;
            }
        }
        Ok(())
    }

    fn add_factor(&mut self, LeftTerm { name, block }: &LeftTerm) -> Result<(), Fault> {
        let factor = StatedFactor {
            name: name.clone(),
            block: None,
            marker: None,
        };
        let factor = self.factors.entry(name.value.clone()).or_insert(factor);
        if let Some(block) = block
            && factor.block.get_or_insert_with(|| block.clone()).value != block.value
        {
            let message = format!("{} is in two `efa()` blocks", quote_name(name));
            return Err(Fault::new(ErrorCode::Conflict, message)
                .with_span(block.span)
                .with_help("give each block factors of its own"));
        }
        Ok(())
    }

    fn add_term(
        &mut self,
        left: &Name,
        operator: Operator,
        right: &RightTerm,
    ) -> Result<(), Fault> {
        let Some(term) = Term::new(left, operator, &right.target)? else {
            return Ok(());
        };
        if term.kind == TermKind::Loading {
            self.factors[left.as_str()]
                .marker
                .get_or_insert_with(|| term.right.clone());
        }
        let term = self.terms.entry(term.to_key()).or_insert(term);
        for settings in &right.modifiers {
            let length = settings.len();
            if length > 1 {
                let expected = self
                    .group_count
                    .get_or_insert(settings.with_value(length))
                    .value;
                if length != expected {
                    let message = format!(
                        "this modifier has {length} values, and an earlier one has {expected}"
                    );
                    return Err(build_syntax_error(
                        message,
                        settings.span,
                        "give each `c()` one value for each group",
                    ));
                }
            }
            term.apply_modifier(settings)?;
            term.span = right.target.span;
        }
        Ok(())
    }

    /// Gives a term whose label names a parameter, as in `equal("y~x")`, the label of that one.
    fn resolve_references(&mut self) -> Result<(), Fault> {
        let remove_spaces = |text: &str| String::from_iter(text.split_whitespace());
        let is_reference = |label: &str| label.contains(['~', '|']);
        let names: IndexMap<String, usize> = self
            .terms
            .values()
            .map(|term| remove_spaces(&term.format_label()))
            .zip(0..)
            .collect();
        for index in 0..self.terms.len() {
            let term = &self.terms[index];
            let Some(reference) = term.iter_labels().find(|label| is_reference(label)) else {
                continue;
            };
            let reference = Spanned {
                value: reference.clone(),
                span: term.span,
            };
            let name = remove_spaces(&reference);
            let Some(&target) = names.get(&name) else {
                let message = format!(
                    "the label {} refers to a parameter that `model` does not state",
                    quote_name(&reference)
                );
                let help =
                    suggest_closest(&name, names.keys().map(String::as_str)).unwrap_or_else(|| {
                        "give both parameters one label, as in `a*x + a*z`".to_owned()
                    });
                return Err(build_syntax_error(message, reference.span, help));
            };
            let label = self.terms[target].modifiers[0]
                .label
                .get_or_insert(name.clone())
                .clone();
            if label != name && is_reference(&label) {
                let message = format!("{} is itself defined by `equal()`", quote_name(&reference));
                return Err(build_syntax_error(
                    message,
                    reference.span,
                    "give all these parameters one label, as in `a*x + a*z`",
                ));
            }
            self.terms[index].modifiers[0].label = Some(label);
            self.first_reference.get_or_insert(reference);
        }
        Ok(())
    }

    /// In `y ~ x + z + x*z`, which is an interaction in R's `lm()`, `x` would be a label.
    fn reject_interactions(&self) -> Result<(), Fault> {
        for term in self.list_terms(TermKind::Regression) {
            let is_other_predictor = |label: &&String| {
                let key = (
                    TermKind::Regression,
                    [term.left.value.clone(), (*label).clone()],
                );
                **label != term.right.value && self.terms.contains_key(&key)
            };
            if let Some(label) = term.iter_labels().find(is_other_predictor) {
                let message = format!(
                    "{} is both a predictor of {} and the label of another",
                    quote_name(label),
                    quote_name(&term.left)
                );
                let help = "`*` does not form an interaction: add the product to the data as a column, or choose another label";
                return Err(build_syntax_error(message, term.span, help));
            }
        }
        Ok(())
    }
}
