//! Converts between a plan's `prepare` steps and the steps that a model stores.

use foldhash::HashSet;

use super::Step;
use crate::config::spanned::{Keyed, Literal, Literals, Name, Spanned};
use crate::data::prepare::options::{
    Blank, Cut, Fill, Mean, OrderLevels, Recode, Reverse, Sum, Targets,
};
use crate::data::prepare::{Change, list_cut_labels, options};

/// Returns the `steps` that `variables` depend on, restricted to the relevant columns, and the set
/// of `variables` and all columns that they depend on.
pub fn select_required_steps<'a>(
    steps: &'a [Step],
    variables: &[&'a str],
) -> (Vec<Step>, HashSet<&'a str>) {
    let mut required = Vec::new();
    let mut dependencies = HashSet::from_iter(variables.iter().copied());
    for step in steps.iter().rev() {
        match step.get_added_column() {
            Some(added) if dependencies.contains(added) => {
                dependencies.extend(step.get_input_columns().iter().map(String::as_str));
                required.push(step.clone());
            }
            Some(_) => {}
            None => {
                if let Some(step) = step.restrict_columns(|column| dependencies.contains(column)) {
                    required.push(step);
                }
            }
        }
    }
    required.reverse();
    (required, dependencies)
}

impl Step {
    /// `None` for a filter or a split. The breaks and labels of a cut come from `change`, and are
    /// empty without it.
    pub fn from_plan_step(step: &options::Step, change: Option<&Change>) -> Option<Self> {
        let list_names = |targets: &Targets| {
            targets
                .columns
                .iter()
                .map(|column| column.value.clone())
                .collect()
        };
        let list_texts =
            |literals: &Literals| literals.iter().map(|literal| literal.0.clone()).collect();
        let get_min_answered =
            |step: &Mean| step.min_answered.unwrap_or(step.targets.columns.len());
        Some(match step {
            options::Step::Reverse(step) => Self::Reverse {
                columns: list_names(&step.targets),
                scale: *step.scale,
            },
            options::Step::Blank(step) => Self::Blank {
                columns: list_names(&step.targets),
                values: list_texts(&step.values),
            },
            options::Step::Fill(step) => Self::Fill {
                columns: list_names(&step.targets),
                value: step.value.0.clone(),
            },
            options::Step::Recode(step) => Self::Recode {
                columns: list_names(&step.targets),
                values: step
                    .values
                    .iter()
                    .map(|(old, new)| [old.value.clone(), new.0.clone()])
                    .collect(),
            },
            options::Step::OrderLevels(step) => Self::OrderLevels {
                columns: list_names(&step.targets),
                levels: list_texts(&step.levels),
            },
            options::Step::Cut(step) => Self::Cut {
                column: step.column.value.clone(),
                into: step.into.value.clone(),
                breaks: change
                    .map(|change| change.breaks.clone())
                    .unwrap_or_default(),
                labels: change
                    .map(|change| list_cut_labels(step, &change.breaks))
                    .unwrap_or_default(),
            },
            options::Step::Mean(step) => Self::Mean {
                columns: list_names(&step.targets),
                into: step.into.value.clone(),
                min_answered: get_min_answered(step),
            },
            options::Step::Sum(Sum { scale: step, .. }) => Self::Sum {
                columns: list_names(&step.targets),
                into: step.into.value.clone(),
                min_answered: get_min_answered(step),
            },
            options::Step::KeepRows(_) | options::Step::DropRows(_) | options::Step::Split(_) => {
                return None;
            }
        })
    }

    pub(super) fn to_plan_step(&self) -> options::Step {
        let to_name = |text: &String| Name::from(text.clone());
        let to_literals = |texts: &[String]| {
            texts
                .iter()
                .map(|text| Literal(text.clone()).into())
                .collect()
        };
        let targets = Targets {
            columns: Vec::from_iter(self.get_input_columns().iter().map(to_name)).into(),
            exclude: Spanned::default(),
        };
        match self {
            Self::Reverse { scale, .. } => options::Step::Reverse(Reverse {
                targets,
                scale: (*scale).into(),
            }),
            Self::Blank { values, .. } => options::Step::Blank(Blank {
                targets,
                values: to_literals(values),
            }),
            Self::Fill { value, .. } => options::Step::Fill(Fill {
                targets,
                value: Literal(value.clone()).into(),
            }),
            Self::Recode { values, .. } => {
                let values = Keyed(
                    values
                        .iter()
                        .map(|[old, new]| (to_name(old), Literal(new.clone())))
                        .collect(),
                );
                options::Step::Recode(Recode { targets, values })
            }
            Self::OrderLevels { levels, .. } => options::Step::OrderLevels(OrderLevels {
                targets,
                levels: to_literals(levels),
            }),
            Self::Cut {
                column,
                into,
                breaks,
                labels,
            } => options::Step::Cut(Cut {
                column: to_name(column),
                into: to_name(into),
                breaks: Some(breaks.clone().into()),
                groups: None,
                labels: Some(labels.clone().into()),
            }),
            Self::Mean {
                into, min_answered, ..
            } => options::Step::Mean(Mean {
                targets,
                into: to_name(into),
                min_answered: Some(*min_answered),
            }),
            Self::Sum {
                into, min_answered, ..
            } => {
                let scale = Mean {
                    targets,
                    into: to_name(into),
                    min_answered: Some(*min_answered),
                };
                options::Step::Sum(Sum {
                    scale,
                    prorate: true,
                })
            }
        }
    }

    pub fn get_input_columns(&self) -> &[String] {
        match self {
            Self::Cut { column, .. } => std::slice::from_ref(column),
            Self::Reverse { columns, .. }
            | Self::Blank { columns, .. }
            | Self::Fill { columns, .. }
            | Self::Recode { columns, .. }
            | Self::OrderLevels { columns, .. }
            | Self::Mean { columns, .. }
            | Self::Sum { columns, .. } => columns,
        }
    }

    /// `None` for a step that changes its columns in place.
    pub fn get_added_column(&self) -> Option<&str> {
        match self {
            Self::Cut { into, .. } | Self::Mean { into, .. } | Self::Sum { into, .. } => Some(into),
            _ => None,
        }
    }

    /// The same in-place step for other `columns`. `None` for a step that adds a column.
    pub fn with_columns(&self, columns: Vec<String>) -> Option<Self> {
        Some(match self {
            Self::Reverse { scale, .. } => Self::Reverse {
                columns,
                scale: *scale,
            },
            Self::Blank { values, .. } => Self::Blank {
                columns,
                values: values.clone(),
            },
            Self::Fill { value, .. } => Self::Fill {
                columns,
                value: value.clone(),
            },
            Self::Recode { values, .. } => Self::Recode {
                columns,
                values: values.clone(),
            },
            Self::OrderLevels { levels, .. } => Self::OrderLevels {
                columns,
                levels: levels.clone(),
            },
            Self::Cut { .. } | Self::Mean { .. } | Self::Sum { .. } => return None,
        })
    }

    /// The same in-place step for its columns that satisfy `predicate`. `None` if there are none.
    pub fn restrict_columns(&self, predicate: impl Fn(&str) -> bool) -> Option<Self> {
        let columns: Vec<String> = self
            .get_input_columns()
            .iter()
            .filter(|column| predicate(column))
            .cloned()
            .collect();
        if columns.is_empty() {
            None
        } else {
            self.with_columns(columns)
        }
    }
}
