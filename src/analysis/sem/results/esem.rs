//! The rotated loadings of an exploratory block.

use super::{FittedGroup, SemResults};
use crate::analysis::common::axes::SALIENT;
use crate::numeric::Matrix;
use crate::results::{DiffPolicy, Dimension, Disclosure, Recorder, Sign, Table, TableSpec};
use crate::stats::rotation::RotationSearch;
use crate::stats::sem::{ExploratoryBlock, ParameterKey, Path, RotatedSet, WaldEstimate};

const PATTERN_SE: TableSpec = TableSpec {
    key: "pattern_se",
    rows: Dimension::VariableOrAxis,
    columns: Dimension::Axis,
    sign: Sign::Invariant,
    disclosure: Disclosure::Aggregate,
    diff: DiffPolicy::Compared,
    description: "In an ESEM, the standard errors of `pattern`, which account for the rotation.",
};

pub fn declare_rotation(recorder: &mut Recorder<SemResults>) {
    recorder.add_derived_table(PATTERN_SE, |results| {
        let pattern = results.stack_tables(|group| group.pattern.as_ref())?;
        let errors = Vec::from_iter(
            results
                .fitted_groups
                .iter()
                .map(FittedGroup::collect_loading_errors),
        );
        (!results.rotations.is_empty()).then(|| Table {
            values: Matrix::stack_rows(&errors),
            ..pattern
        })
    });
}

/// The standardised loading of an item on a rotated factor.
#[derive(Clone, Copy)]
pub struct RotatedLoading {
    pub path: Path,
    pub estimate: WaldEstimate,
    /// Whether the item is expected on the factor; `None` if the plan states no expectation.
    pub is_target: Option<bool>,
}

impl RotatedLoading {
    pub fn is_salient(&self) -> bool {
        self.estimate.value.abs() >= SALIENT
    }
}

impl SemResults {
    /// Whether `key` is a covariance within a block that the rotation makes 0 in every group.
    pub fn is_zero_by_rotation(&self, key: ParameterKey) -> bool {
        let [a, b] = key.get_variable_indices();
        self.model.structure.are_rotated_together(a, b)
            && (0..self.table.groups.len()).all(|group| !self.table.is_free(group, key))
    }

    /// The group that `set` rotates; `None` if several groups share the rotation.
    pub fn find_rotated_group(&self, set: &RotatedSet) -> Option<&FittedGroup> {
        let group = set.instances[0].group;
        (set.instances.iter().all(|instance| instance.group == group))
            .then(|| &self.fitted_groups[group])
    }

    /// The search of each rotation, with the block's instances that share it.
    pub fn list_rotation_searches(&self) -> impl Iterator<Item = (&RotatedSet, &RotationSearch)> {
        (self.rotations.iter()).filter_map(|set| Some((set, set.solution.search.as_ref()?)))
    }
}

impl FittedGroup {
    /// By factor, and then in the order of the block's items.
    pub fn list_rotated_loadings(&self, block: &ExploratoryBlock) -> Vec<Vec<RotatedLoading>> {
        let items = block.list_items(&self.model.structure);
        let list_column = |(column, &from): (usize, &usize)| {
            let find_loading = |&to: &usize| {
                let path = Path { from, to };
                let mut estimates = self.get_loading_estimates().iter();
                Some(RotatedLoading {
                    path,
                    estimate: estimates
                        .find(|estimate| estimate.key == ParameterKey::Path(path))?
                        .standardized,
                    is_target: block.targets.get(column).map(|target| target.contains(&to)),
                })
            };
            items.iter().filter_map(find_loading).collect()
        };
        block.factors.iter().enumerate().map(list_column).collect()
    }

    /// As `pattern`, with NaN for a loading that the model does not have.
    fn collect_loading_errors(&self) -> Matrix {
        let structure = &self.model.structure;
        let mut errors = Matrix::from_fn(
            structure.variable_count(),
            structure.factor_count(),
            |_, _| f64::NAN,
        );
        for (path, estimate) in structure.loadings.iter().zip(self.get_loading_estimates()) {
            errors[(path.to, path.from - structure.observed_count)] =
                estimate.standardized.standard_error;
        }
        errors.select_rows(&Vec::from_iter(
            (0..errors.rows()).filter(|&variable| structure.is_indicator(variable)),
        ))
    }
}
