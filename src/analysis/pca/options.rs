//! The keys of a principal component analysis.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::analysis::common::active::{require_two_variables, resolve_active, validate_covariance};
use crate::analysis::common::factor_keys::FactorKeys;
use crate::analysis::common::geometric::options::OutputKeys;
use crate::analysis::common::keys::CommonKeys;
use crate::analysis::common::retention::options::Retention;
use crate::analysis::common::rotation::Rotation;
use crate::analysis::common::supplementary::options::Supplementary;
use crate::analysis::interface::AnalysisKeys;
use crate::analysis::outline::Outline;
use crate::config::spanned::{Columns, Spanned};
use crate::data::Dataset;
use crate::data::options::Data;
use crate::data::resolver::ColumnResolver;
use crate::stats::association::options::Correlation;
use crate::stats::retention::options::{Factors, RetentionOptions};
use crate::stats::rotation::RotationOptions;

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Pca {
    #[serde(flatten)]
    pub common: CommonKeys,
    /// The numeric variables, by name, range or pattern. Incomplete rows are excluded listwise. For
    /// a matrix, the default is all of its variables.
    #[serde(default)]
    pub active: Columns,
    /// Columns to remove from `active`.
    #[serde(default)]
    pub exclude: Columns,
    /// Variables and individuals that are projected onto the components without affecting them.
    #[serde(default)]
    pub supplementary: Supplementary,
    /// The matrix to analyse.
    #[serde(default)]
    pub correlation: Spanned<Association>,
    #[serde(flatten)]
    pub retention: Retention,
    /// The rotation method. By default the components are not rotated.
    #[serde(default = "get_default_rotation")]
    pub rotation: Spanned<Rotation>,
    #[serde(flatten)]
    pub output: OutputKeys,
    /// Adds each row's contribution to each axis, in percent, and its cos² to the score file. Not
    /// with a `rotation`.
    #[serde(default)]
    pub save_contributions: Spanned<bool>,
}

fn get_default_rotation() -> Spanned<Rotation> {
    Rotation::None.into()
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Association {
    /// The correlation matrix, which gives every variable the same weight.
    #[default]
    Pearson,
    /// The covariance matrix, for variables in a common unit. Each is weighted by its variance.
    Covariance,
}

/// The resolved options of the fit.
pub struct PcaOptions {
    pub correlation: Correlation,
    pub retention: RetentionOptions,
    pub rotation: RotationOptions,
    /// The seed of parallel analysis.
    pub seed: u64,
}

impl Pca {
    pub fn get_correlation(&self) -> Correlation {
        match *self.correlation {
            Association::Pearson => Correlation::Pearson,
            Association::Covariance => Correlation::Covariance,
        }
    }

    pub fn to_options(&self, seed: u64) -> PcaOptions {
        PcaOptions {
            correlation: self.get_correlation(),
            retention: self.retention.to_options(),
            rotation: self.rotation.to_options(&self.active, seed),
            seed,
        }
    }

    fn borrow_factor_keys(&mut self) -> FactorKeys<'_> {
        FactorKeys {
            correlation: self.get_correlation(),
            missing: None,
            common: &self.common,
            supplementary: &self.supplementary,
            active: &self.active,
            names: &self.output.names,
            rotation: &mut self.rotation,
            always_normalize: false,
            retention: &mut self.retention,
        }
    }

    fn resolve_output(&mut self, resolver: &mut ColumnResolver) {
        self.output
            .validate_contributions(&self.save_contributions, resolver);
        if *self.save_contributions && !matches!(*self.rotation, Rotation::None) {
            resolver.reject_unused_key(
                "save_contributions",
                self.save_contributions.span,
                "on rotated components, whose scores do not preserve distances",
            );
        }
        let fixed_count = if let Factors::Fixed(count) = *self.retention.get_factors() {
            Some(count)
        } else {
            None
        };
        self.output.resolve_keys(fixed_count, resolver);
        for map in self.output.maps.iter().filter(|map| *map.label_individuals) {
            resolver.require_rows("label_individuals", map.label_individuals.span);
        }
        if *self.output.save_scores {
            resolver.require_rows("save_scores", self.output.save_scores.span);
        }
    }
}

impl AnalysisKeys for Pca {
    fn build_outline<'a>(&'a self, _earlier: &[Outline<'a>]) -> Outline<'a> {
        Outline {
            has_loadings: true,
            numeric_variables: self.active.iter().collect(),
            fixed_axis_count: self.retention.get_fixed_count(),
            save_model: self.output.save_model.then_some(&self.output.save_model),
            saves_large_tables: self.output.save_large_tables,
            ..Outline::new("pca", &self.common, &self.supplementary).with_axes(
                "axis ",
                &self.output.names,
                Some(&self.rotation),
            )
        }
    }

    fn common_keys_mut(&mut self) -> &mut CommonKeys {
        &mut self.common
    }

    fn resolve_keys(&mut self, resolver: &mut ColumnResolver, _earlier: &[Outline]) {
        let is_active_valid = resolve_active(
            &mut self.active,
            &mut self.exclude,
            &mut self.supplementary,
            resolver,
        );
        if is_active_valid {
            require_two_variables(&self.active, resolver);
        }
        self.borrow_factor_keys()
            .resolve_keys(is_active_valid, resolver);
        if *self.correlation == Association::Covariance {
            validate_covariance(self.correlation.span, resolver);
        }
        self.resolve_output(resolver);
    }

    fn resolve_data_defaults(&mut self, dataset: &Dataset, data: &Data) {
        self.borrow_factor_keys()
            .resolve_data_defaults(dataset, data);
    }
}
