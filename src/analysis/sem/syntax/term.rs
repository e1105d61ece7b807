//! One parameter that a model states, with its modifiers merged.

use super::parser::build_syntax_error;
use super::tree::{self, NumberRole, Operator, Target};
use crate::config::spanned::{Name, Spanned};
use crate::diagnostic::{ErrorCode, Fault, Span};
use crate::i18n::quote_name;
use crate::stats::sem::{Modifier, Setting};

#[derive(Clone, Debug)]
pub struct Term {
    pub kind: TermKind,
    pub left: Name,
    /// A term of one variable repeats `left`.
    pub right: Name,
    /// The span of the right side, where the term last has a modifier, or else where it first occurs.
    pub span: Option<Span>,
    /// One for all groups, or one for each.
    pub modifiers: Vec<Modifier>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TermKind {
    Loading,
    Regression,
    Covariance,
    Intercept,
    /// Counted from 0.
    Threshold(usize),
    Scale,
}

impl Term {
    /// Returns `None` for `f =~ 0`.
    pub fn new(
        left: &Name,
        operator: Operator,
        target: &Spanned<Target>,
    ) -> Result<Option<Self>, Fault> {
        let reject_target =
            |message: String, help: &str| Err(build_syntax_error(message, target.span, help));
        let quoted_left = quote_name(left);
        let (kind, right) = match (operator, &target.value) {
            (_, Target::NoIndicator) => return Ok(None),
            (_, Target::Intercept) => (TermKind::Intercept, left.clone()),
            (Operator::Threshold, Target::Name(name)) => {
                let number = name
                    .strip_prefix('t')
                    .and_then(|digits| digits.parse::<usize>().ok());
                let Some(index) = number.and_then(|number| number.checked_sub(1)) else {
                    return reject_target(
                        format!("{} is not a threshold", quote_name(name)),
                        "the thresholds are `t1`, `t2` and so on, as in `item | a*t1 + t2`",
                    );
                };
                (TermKind::Threshold(index), left.clone())
            }
            (Operator::Scale, Target::Name(name)) if *name != left.value => {
                return reject_target(
                    format!(
                        "`~*~` has {quoted_left} on one side and {} on the other",
                        quote_name(name)
                    ),
                    "it states the scale of one ordinal variable, as in `item ~*~ item`",
                );
            }
            (Operator::Loading | Operator::Regression, Target::Name(name))
                if *name == left.value =>
            {
                return reject_target(
                    format!(
                        "{quoted_left} is on both sides of {}",
                        quote_name(operator.as_str())
                    ),
                    "remove it from the right side; a factor needs a name that none of its columns has",
                );
            }
            (Operator::Scale, _) => (TermKind::Scale, left.clone()),
            (Operator::Loading, Target::Name(name)) => {
                (TermKind::Loading, target.with_value(name.clone()))
            }
            (Operator::Regression, Target::Name(name)) => {
                (TermKind::Regression, target.with_value(name.clone()))
            }
            (Operator::Covariance, Target::Name(name)) => {
                (TermKind::Covariance, target.with_value(name.clone()))
            }
        };
        Ok(Some(Self {
            kind,
            left: left.clone(),
            right,
            span: target.span,
            modifiers: vec![Modifier::default()],
        }))
    }

    /// Equal for two terms that state the same parameter.
    pub fn to_key(&self) -> (TermKind, [String; 2]) {
        let mut names = [self.left.value.clone(), self.right.value.clone()];
        if self.kind == TermKind::Covariance {
            names.sort();
        }
        (self.kind, names)
    }

    pub fn format_label(&self) -> String {
        let (left, right) = (self.left.as_str(), self.right.as_str());
        match self.kind {
            TermKind::Loading => format!("{left} =~ {right}"),
            TermKind::Regression => format!("{left} ~ {right}"),
            TermKind::Covariance => format!("{left} ~~ {right}"),
            TermKind::Intercept => format!("{left} ~1"),
            TermKind::Threshold(index) => format!("{left} | t{}", index + 1),
            TermKind::Scale => format!("{left} ~*~ {right}"),
        }
    }

    pub fn iter_labels(&self) -> impl Iterator<Item = &String> {
        self.modifiers
            .iter()
            .filter_map(|modifier| modifier.label.as_ref())
    }

    /// `settings` has one element, or as many as any other modifier that has several.
    pub fn apply_modifier(&mut self, settings: &tree::Modifier) -> Result<(), Fault> {
        if settings.len() > self.modifiers.len() {
            self.modifiers
                .resize(settings.len(), self.modifiers[0].clone());
        }
        let mut pairs = self.modifiers.iter_mut().zip(settings.iter().cycle());
        let Some(attribute) =
            pairs.find_map(|(modifier, setting)| apply_setting(modifier, setting))
        else {
            return Ok(());
        };
        let message = format!(
            "{} has two different {attribute}",
            quote_name(self.format_label())
        );
        Err(Fault::new(ErrorCode::Conflict, message)
            .with_span(settings.span)
            .with_help("keep one of the two modifiers"))
    }
}

/// Returns the name of the attribute if `modifier` already has another value for it.
fn apply_setting(modifier: &mut Modifier, setting: &tree::Setting) -> Option<&'static str> {
    fn assign_once<T: PartialEq + Clone>(
        attribute: &mut Option<T>,
        value: T,
        name: &'static str,
    ) -> Option<&'static str> {
        (*attribute.get_or_insert_with(|| value.clone()) != value).then_some(name)
    }
    match *setting {
        tree::Setting::Fixed(value) => {
            assign_once(&mut modifier.setting, Setting::Fixed(value), "values")
        }
        tree::Setting::Free => assign_once(&mut modifier.setting, Setting::Free, "values"),
        tree::Setting::Label(ref label) if label.is_empty() => None,
        tree::Setting::Label(ref label) => {
            assign_once(&mut modifier.label, label.clone(), "labels")
        }
        tree::Setting::Number(NumberRole::Start, value) => {
            assign_once(&mut modifier.start, value?, "starting values")
        }
        tree::Setting::Number(NumberRole::Lower, value) => {
            assign_once(&mut modifier.lower, value?, "lower bounds")
        }
        tree::Setting::Number(NumberRole::Upper, value) => {
            assign_once(&mut modifier.upper, value?, "upper bounds")
        }
    }
}
