//! The steps of measurement invariance, and the parameter table of each.

use crate::stats::sem::{
    Constraint, Equality, Exemption, Expression, ModelDefinition, Modifier, MomentLayout,
    Occasions, ParameterClass, ParameterKey, ParameterTable, Parameterization,
};

/// Each step adds equality constraints to those of the previous step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum InvarianceStep {
    Configural,
    Thresholds,
    Metric,
    Scalar,
    Strict,
}

/// The class of parameters that each step adds.
const STEP_CLASSES: [(InvarianceStep, ParameterClass); 4] = [
    (InvarianceStep::Thresholds, ParameterClass::Thresholds),
    (InvarianceStep::Metric, ParameterClass::Loadings),
    (InvarianceStep::Scalar, ParameterClass::Intercepts),
    (InvarianceStep::Strict, ParameterClass::Residuals),
];

impl InvarianceStep {
    /// The first step that constrains `key`.
    pub fn from_key(table: &ParameterTable, key: ParameterKey) -> Option<Self> {
        let class = ParameterClass::from_key(&table.structure, key)?;
        let (step, _) = STEP_CLASSES.iter().find(|(_, other)| *other == class)?;
        Some(*step)
    }
}

pub struct Sequence {
    pub steps: Vec<InvarianceStep>,
    definition: ModelDefinition,
    layout: MomentLayout,
    group_count: usize,
}

impl Sequence {
    pub fn new(definition: &ModelDefinition, layout: &MomentLayout, group_count: usize) -> Self {
        use InvarianceStep::{Configural, Metric, Scalar, Strict, Thresholds};

        let structure = &definition.structure;
        let has_ordinal_items = (structure.get_response_indices())
            .any(|item| layout.is_ordinal(item) && structure.is_indicator(item));
        let mut steps = vec![Configural];
        steps.extend(has_ordinal_items.then_some(Thresholds));
        steps.extend([Metric, Scalar]);
        steps.extend((!depends_on_delta_units(definition, layout)).then_some(Strict));
        Self {
            steps,
            definition: separate_labels(definition, group_count),
            layout: layout.clone(),
            group_count,
        }
    }

    pub fn get_occasions(&self) -> &Occasions {
        &self.definition.equality.occasions
    }

    pub fn get_last_step(&self) -> InvarianceStep {
        self.steps[self.steps.len() - 1]
    }

    pub fn build_equality(&self, step: InvarianceStep, partial: &[Exemption]) -> Equality {
        let reached = STEP_CLASSES.iter().filter(|(other, _)| *other <= step);
        Equality {
            classes: reached.map(|(_, class)| *class).collect(),
            partial: partial.to_vec(),
            ..self.definition.equality.clone()
        }
    }

    pub fn build_table(&self, step: InvarianceStep, partial: &[Exemption]) -> ParameterTable {
        let mut definition = ModelDefinition {
            equality: self.build_equality(step, partial),
            ..self.definition.clone()
        };
        if step == InvarianceStep::Strict {
            // Equal residual variances are linear constraints only in the theta parameterisation.
            definition.parameterization = Parameterization::Theta;
            let convert_key = |key| match key {
                ParameterKey::Scale(item) => ParameterKey::Covariance(item, item),
                _ => key,
            };
            definition.statements = (definition.statements.into_iter())
                .map(|(key, modifiers)| (convert_key(key), modifiers))
                .collect();
        }
        ParameterTable::new(&definition, &self.layout, self.group_count)
    }
}

/// Gives each group its own copy of the labels and the constraints, so that the configural model
/// is the stated model in each group.
fn separate_labels(definition: &ModelDefinition, group_count: usize) -> ModelDefinition {
    let rename_label = |label: &String, group: usize| format!("{label} [{group}]");
    let copy_modifier = |modifier: &Modifier, group: usize| Modifier {
        label: (modifier.label.as_ref()).map(|label| rename_label(label, group)),
        ..modifier.clone()
    };
    let copy_constraint = |constraint: &Constraint<String>, group: usize| Constraint {
        expression: (constraint.expression)
            .substitute(&mut |label| Expression::Parameter(rename_label(label, group))),
        relation: constraint.relation,
    };
    let mut separated = definition.clone();
    separated.defined_parameters.clear();
    for modifiers in separated.statements.values_mut() {
        if let Some(first) = modifiers.first().cloned() {
            *modifiers = Vec::from_iter((0..group_count).map(|group| copy_modifier(&first, group)));
        }
    }
    separated.constraints = (0..group_count)
        .flat_map(|group| (definition.constraints.iter()).map(move |original| (original, group)))
        .map(|(original, group)| copy_constraint(original, group))
        .collect();
    separated
}

/// Whether the plan restricts an ordinal item's parameter in the units of the delta
/// parameterisation. The strict step has other units, and would not be nested in the scalar one.
fn depends_on_delta_units(definition: &ModelDefinition, layout: &MomentLayout) -> bool {
    if definition.parameterization == Parameterization::Theta {
        return false;
    }
    let table = ParameterTable::new(definition, layout, 1);
    table.groups[0].iter().any(|(&key, row)| {
        let is_unit_free = (row.get_fixed_value())
            .is_some_and(|value| value == 0.0 || matches!(key, ParameterKey::Scale(_)));
        row.modifier.is_some()
            && (key.get_variable_indices().iter()).any(|&variable| layout.is_ordinal(variable))
            && !is_unit_free
            && !table.can_exempt(key)
    })
}
