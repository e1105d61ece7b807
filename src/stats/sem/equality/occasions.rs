//! The correspondence of variables across the occasions of a longitudinal model.

use crate::stats::sem::{ParameterKey, RowKey};

/// The default has no occasions.
#[derive(Clone, Debug, Default)]
pub struct Occasions {
    pub names: Vec<String>,
    /// The factors and the items of each occasion. Those at the same index correspond.
    pub variables: Vec<Vec<usize>>,
}

impl Occasions {
    /// The occasion of `variable`, and its index there.
    fn locate_variable(&self, variable: usize) -> Option<(usize, usize)> {
        (self.variables.iter().enumerate()).find_map(|(occasion, variables)| {
            Some((
                occasion,
                variables.iter().position(|&other| other == variable)?,
            ))
        })
    }

    /// The counterpart of `key` on `occasion`. A parameter that does not lie within one occasion
    /// exists only on occasion 0.
    pub fn map_key(&self, key: ParameterKey, occasion: usize) -> Option<ParameterKey> {
        let [a, b] = key.get_variable_indices();
        match (self.locate_variable(a), self.locate_variable(b)) {
            (Some((a_occasion, a_index)), Some((b_occasion, b_index)))
                if a_occasion == b_occasion =>
            {
                let variables = self.variables.get(occasion)?;
                Some(key.map_variables(|i| variables[if i == a { a_index } else { b_index }]))
            }
            _ => (occasion == 0).then_some(key),
        }
    }

    /// The counterpart of `key` on the first occasion.
    pub fn to_reference(&self, key: ParameterKey) -> ParameterKey {
        self.map_key(key, 0).unwrap_or(key)
    }

    /// The counterpart of `variable` on the first occasion.
    pub fn to_reference_variable(&self, variable: usize) -> usize {
        (self.locate_variable(variable)).map_or(variable, |(_, index)| self.variables[0][index])
    }

    /// The row of `key` for each group and, within that, for each occasion.
    pub fn list_rows(
        &self,
        key: ParameterKey,
        group_count: usize,
    ) -> impl Iterator<Item = Option<RowKey>> + use<> {
        let keys: Vec<Option<ParameterKey>> = (0..self.names.len().max(1))
            .map(|occasion| self.map_key(key, occasion))
            .collect();
        (0..group_count)
            .flat_map(move |group| (keys.clone().into_iter()).map(move |key| Some((group, key?))))
    }
}
