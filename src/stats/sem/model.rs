//! A parameter table with its free parameters indexed in one vector. Rows that are equal share an
//! index.

use indexmap::IndexMap;

use super::{
    Constraint, Expression, ImpliedMoments, Operator, ParameterKey, ParameterTable, RamMatrices,
    Relation, Status,
};

#[derive(Clone, Debug, Default)]
pub struct GroupParameters {
    pub fixed: Vec<(ParameterKey, f64)>,
    pub free: Vec<ParameterKey>,
    /// The index of each key of `free` in the parameter vector.
    pub indices: Vec<usize>,
}

/// The lower or upper bound of one element of the parameter vector.
#[derive(Clone, Copy, Debug)]
pub struct Bound {
    pub index: usize,
    pub value: f64,
}

#[derive(Clone, Debug)]
pub struct Model {
    pub table: ParameterTable,
    pub variable_count: usize,
    pub groups: Vec<GroupParameters>,
    /// The key of each element of the parameter vector, in its first row.
    pub keys: Vec<ParameterKey>,
    /// The table's constraints, then one for each of `bounds`.
    pub constraints: Vec<Constraint<usize>>,
    pub bounds: Vec<Bound>,
}

impl Model {
    pub fn new(table: ParameterTable) -> Self {
        let mut keys_by_id = IndexMap::new();
        let mut groups = vec![GroupParameters::default(); table.groups.len()];
        let mut labels = IndexMap::new();
        let mut bounds = Vec::new();
        let mut bound_expressions = Vec::new();
        for ((group, key), parameter) in table.iter_rows() {
            let expression = match parameter.status {
                Status::Fixed(value) => {
                    groups[group].fixed.push((key, value));
                    Expression::Number(value)
                }
                Status::Free(id) => {
                    let entry = keys_by_id.entry(id);
                    let index = entry.index();
                    entry.or_insert(key);
                    groups[group].free.push(key);
                    groups[group].indices.push(index);
                    Expression::Parameter(index)
                }
            };
            let Some(modifier) = &parameter.modifier else {
                continue;
            };
            for (limit, is_lower) in [(modifier.lower, true), (modifier.upper, false)] {
                if let (Some(value), &Expression::Parameter(index)) = (limit, &expression) {
                    bounds.push(Bound { index, value });
                    bound_expressions.push(measure_slack(index, value, is_lower));
                }
            }
            if let Some(label) = &modifier.label {
                labels.entry(label).or_insert(expression);
            }
        }
        // A label whose row a transformation removed makes its constraint unsatisfiable.
        let mut resolve_label =
            |label: &String| (labels.get(label).cloned()).unwrap_or(Expression::Number(f64::NAN));
        let stated = table.constraints.iter().map(|constraint| Constraint {
            expression: constraint.expression.substitute(&mut resolve_label),
            relation: constraint.relation,
        });
        let bounding = bound_expressions.into_iter().map(|expression| Constraint {
            expression,
            relation: Relation::AtLeast,
        });
        Self {
            variable_count: table.structure.variable_count(),
            groups,
            keys: keys_by_id.into_values().collect(),
            constraints: stated.chain(bounding).collect(),
            bounds,
            table,
        }
    }

    /// The bound that the element `constraint` of `constraints` expresses, if any.
    pub fn get_bound(&self, constraint: usize) -> Option<Bound> {
        Some(self.bounds[constraint.checked_sub(self.table.constraints.len())?])
    }

    /// The indices in `constraints` of the equalities.
    pub fn list_equalities(&self) -> Vec<usize> {
        (0..self.constraints.len())
            .filter(|&index| self.constraints[index].relation == Relation::Equal)
            .collect()
    }

    /// The parameter vector nearest to `values`, which has an element for each group.
    pub fn collect_point<'a>(&self, values: impl IntoIterator<Item = &'a RamMatrices>) -> Vec<f64> {
        let mut means = vec![0.0; self.keys.len()];
        let mut counts = vec![0.0; self.keys.len()];
        for (parameters, ram) in self.groups.iter().zip(values) {
            for (&key, &index) in parameters.free.iter().zip(&parameters.indices) {
                counts[index] += 1.0;
                means[index] += (ram.get(key) - means[index]) / counts[index];
            }
        }
        means
    }

    /// Returns `None` if the group's paths have no total effects at `point`.
    pub fn compute_implied(&self, group: usize, point: &[f64]) -> Option<ImpliedMoments> {
        let ram = RamMatrices::from_parameters(self.variable_count, &self.groups[group], point);
        ImpliedMoments::new(ram)
    }
}

/// The distance of the parameter at `index` from its `limit`, which is positive inside the bound.
fn measure_slack(index: usize, limit: f64, is_lower: bool) -> Expression<usize> {
    let parameter = Expression::Parameter(index);
    let limit = Expression::Number(limit);
    if is_lower {
        Expression::combine(Operator::Subtract, parameter, limit)
    } else {
        Expression::combine(Operator::Subtract, limit, parameter)
    }
}
