//! The parameter table: a row for each parameter of each group, with the constraints and the
//! defined parameters.

mod defaults;
mod definition;
mod expression;
mod key;
mod structure;

pub use definition::*;
pub use expression::*;
use indexmap::IndexMap;
pub use key::*;
pub use structure::*;

/// How an estimator represents the observed variables.
#[derive(Clone, Debug)]
pub struct MomentLayout {
    /// 0 for a continuous variable.
    pub threshold_counts: Vec<usize>,
    /// Whether the moments are conditional on the exogenous variables (lavaan's `conditional.x`).
    pub is_conditional: bool,
}

impl MomentLayout {
    pub fn continuous(observed_count: usize) -> Self {
        Self {
            threshold_counts: vec![0; observed_count],
            is_conditional: false,
        }
    }

    /// False for a factor.
    pub fn is_ordinal(&self, variable: usize) -> bool {
        (self.threshold_counts.get(variable)).is_some_and(|&count| count > 0)
    }
}

#[derive(Clone, Debug)]
pub struct ParameterTable {
    pub structure: ModelStructure,
    pub layout: MomentLayout,
    /// The rows of each group. A cell of the RAM matrices that has no row is 0.
    pub groups: Vec<IndexMap<ParameterKey, Parameter>>,
    pub defined_parameters: Vec<DefinedParameter>,
    pub constraints: Vec<Constraint<String>>,
    /// The first unused id of a free parameter.
    next_id: usize,
}

/// A group, and the key of one of its parameters.
pub type RowKey = (usize, ParameterKey);

#[derive(Clone, Debug)]
pub struct Parameter {
    pub status: Status,
    /// What the plan states. Its label and bounds stay in force when `status` changes.
    pub modifier: Option<Modifier>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    /// Rows with the same id are equal.
    Free(usize),
    Fixed(f64),
}

impl Parameter {
    pub fn is_free(&self) -> bool {
        matches!(self.status, Status::Free(_))
    }

    pub fn get_fixed_value(&self) -> Option<f64> {
        match self.status {
            Status::Free(_) => None,
            Status::Fixed(value) => Some(value),
        }
    }

    pub fn get_label(&self) -> Option<&str> {
        self.modifier.as_ref()?.label.as_deref()
    }

    /// Whether the plan fixes or frees it, so that a transformation should not.
    pub fn has_stated_setting(&self) -> bool {
        (self.modifier.as_ref()).is_some_and(|modifier| modifier.setting.is_some())
    }
}

impl ParameterTable {
    /// A statement about a parameter that `layout` does not have gets no row: see
    /// `find_inapplicable_statement`.
    pub fn new(definition: &ModelDefinition, layout: &MomentLayout, group_count: usize) -> Self {
        let mut table = Self {
            structure: definition.structure.clone(),
            layout: layout.clone(),
            groups: vec![IndexMap::new(); group_count],
            defined_parameters: definition.defined_parameters.clone(),
            constraints: definition.constraints.clone(),
            next_id: 0,
        };
        let defaults = defaults::list_defaults(definition, layout);
        let mut rows_by_label: IndexMap<&str, Vec<RowKey>> = IndexMap::new();
        for group in 0..group_count {
            for &(key, default) in &defaults {
                let modifier = definition.get_modifier(group, key);
                let setting = modifier.and_then(|modifier| modifier.setting);
                let parameter = Parameter {
                    status: table.create_status(setting.unwrap_or(default)),
                    modifier: modifier.cloned(),
                };
                table.groups[group].insert(key, parameter);
                if let Some(label) = modifier.and_then(|modifier| modifier.label.as_deref()) {
                    rows_by_label.entry(label).or_default().push((group, key));
                }
            }
        }
        for rows in rows_by_label.into_values() {
            table.equate(rows);
        }
        definition.equality.apply(&mut table);
        table
    }

    /// The baseline model, whose only covariances are those among the exogenous variables.
    pub fn to_baseline(&self) -> Self {
        let definition = ModelDefinition::new(self.structure.to_baseline());
        Self::new(&definition, &self.layout, self.groups.len())
    }

    /// The same table, with the observed variables permuted by `map_variable`. Unless the moments
    /// are conditional, the exogenous variables can then be anywhere, so they count as responses.
    pub fn map_variables(&self, map_variable: impl Fn(usize) -> usize + Copy) -> Self {
        let mut table = self.clone();
        let structure = &mut table.structure;
        for path in structure
            .loadings
            .iter_mut()
            .chain(&mut structure.regressions)
        {
            [path.from, path.to] = [path.from, path.to].map(map_variable);
        }
        for (a, b) in &mut structure.covariances {
            [*a, *b] = [*a, *b].map(map_variable);
        }
        for marker in &mut structure.markers {
            *marker = map_variable(*marker);
        }
        if !self.layout.is_conditional {
            structure.exogenous_count = 0;
        }
        for (variable, &count) in self.layout.threshold_counts.iter().enumerate() {
            table.layout.threshold_counts[map_variable(variable)] = count;
        }
        for rows in &mut table.groups {
            *rows = (rows.drain(..))
                .map(|(key, row)| (key.map_variables(map_variable), row))
                .collect();
        }
        table
    }

    /// A statement of `definition` that has no row, such as a threshold of a continuous variable.
    pub fn find_inapplicable_statement(
        &self,
        definition: &ModelDefinition,
    ) -> Option<ParameterKey> {
        (definition.statements.keys().copied()).find(|&key| self.get_row(0, key).is_none())
    }

    pub fn get_row(&self, group: usize, key: ParameterKey) -> Option<&Parameter> {
        let rows = &self.groups[group];
        rows.get(&key).or_else(|| rows.get(&key.transpose()))
    }

    pub fn iter_rows(&self) -> impl Iterator<Item = (RowKey, &Parameter)> {
        self.groups.iter().enumerate().flat_map(|(group, rows)| {
            (rows.iter()).map(move |(&key, parameter)| ((group, key), parameter))
        })
    }

    pub fn is_free(&self, group: usize, key: ParameterKey) -> bool {
        self.get_row(group, key).is_some_and(Parameter::is_free)
    }

    /// The first row that has `label`.
    pub fn find_label(&self, label: &str) -> Option<RowKey> {
        self.iter_rows()
            .find(|(_, parameter)| parameter.get_label() == Some(label))
            .map(|(row, _)| row)
    }

    /// Fixes or frees one row, which it adds if necessary. The row is then equal to no other.
    pub fn set_row(&mut self, group: usize, key: ParameterKey, setting: Setting) {
        let status = self.create_status(setting);
        let rows = &mut self.groups[group];
        let has_transpose = rows.contains_key(&key.transpose());
        let row = rows.entry(if has_transpose { key.transpose() } else { key });
        let modifier = None;
        row.or_insert(Parameter { status, modifier }).status = status;
    }

    /// Makes `rows` equal, along with every row that equals one of them. If some are fixed, the
    /// free ones take the first fixed value.
    pub fn equate(&mut self, rows: impl IntoIterator<Item = RowKey>) {
        let statuses: Vec<Status> = rows
            .into_iter()
            .filter_map(|(group, key)| Some(self.get_row(group, key)?.status))
            .collect();
        let fixed = (statuses.iter()).find(|status| matches!(status, Status::Fixed(_)));
        let Some(&common) = fixed.or(statuses.first()).filter(|_| statuses.len() > 1) else {
            return;
        };
        for parameter in self.groups.iter_mut().flat_map(IndexMap::values_mut) {
            if parameter.is_free() && statuses.contains(&parameter.status) {
                parameter.status = common;
            }
        }
    }

    fn create_status(&mut self, setting: Setting) -> Status {
        match setting {
            Setting::Fixed(value) => Status::Fixed(value),
            Setting::Free => {
                self.next_id += 1;
                Status::Free(self.next_id - 1)
            }
        }
    }
}
