//! Resolves the keys that EFA and PCA share: the rotation, the names and the number of factors.

use super::association::ObservedData;
use super::axes::options::{Names, validate_markers};
use super::keys::CommonKeys;
use super::retention::options::Retention;
use super::rotation::{Rotation, resolve_target};
use super::selection::Selection;
use super::supplementary::options::Supplementary;
use crate::config::spanned::{Columns, Spanned};
use crate::data::Dataset;
use crate::data::options::Data;
use crate::data::resolver::ColumnResolver;
use crate::stats::association::options::{Correlation, Missing};
use crate::stats::retention::resolve_parallel;

pub struct FactorKeys<'a> {
    pub common: &'a CommonKeys,
    pub supplementary: &'a Supplementary,
    pub active: &'a Columns,
    pub names: &'a Names,
    pub rotation: &'a mut Spanned<Rotation>,
    /// Whether Kaiser normalisation is the default of every rotation.
    pub always_normalize: bool,
    pub retention: &'a mut Retention,
    pub correlation: Correlation,
    pub missing: Option<Missing>,
}

impl FactorKeys<'_> {
    /// The keys that name items are skipped unless `is_active_valid`.
    pub fn resolve_keys(self, is_active_valid: bool, resolver: &mut ColumnResolver) {
        if is_active_valid {
            self.rotation
                .value
                .resolve_options(self.always_normalize, self.active, resolver);
            let items = Vec::from_iter(self.active.iter().map(|item| item.as_str()));
            validate_markers(self.names, &items, resolver);
        }
        resolve_target(self.rotation, self.retention, resolver);
        self.retention.resolve_options(resolver);
    }

    /// Fills in the settings of parallel analysis that depend on the data. Invalid data is left for
    /// `Analysis::validate` to report.
    pub fn resolve_data_defaults(self, dataset: &Dataset, data: &Data) {
        let selection = Selection::new(dataset, &self.common.filters, &self.supplementary.filters);
        let observed = selection.and_then(|selection| {
            ObservedData::new(
                dataset,
                data,
                self.active,
                &selection,
                self.correlation,
                self.missing,
            )
        });
        if let Ok(observed) = observed {
            self.retention.resolve_parallel(|settings| {
                resolve_parallel(settings, observed.get_answers(), self.active.len())
            });
        }
    }
}
