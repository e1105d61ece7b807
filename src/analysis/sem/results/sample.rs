//! The sample that a model was fitted to.

use crate::analysis::sem::input::alternatives::MissingAlternative;
use crate::analysis::sem::input::coverage::Coverage;
use crate::analysis::sem::input::invariance::group_order::GroupOrderConflict;
use crate::analysis::sem::input::predictors::MissingPredictors;
use crate::analysis::sem::input::rows::Exclusions;
use crate::stats::SampleSize;

pub struct SampleDescription {
    pub size: SampleSize,
    /// Kish's effective sample size.
    pub effective_n: f64,
    pub is_weighted: bool,
    /// `variable=level`; empty without `group`.
    pub group_labels: Vec<String>,
    pub group_order_conflict: Option<GroupOrderConflict>,
    /// The number of ids that occur in more than one group.
    pub shared_id_count: usize,
    pub exclusions: Exclusions,
    /// `None` unless incomplete rows are analysed.
    pub coverage: Option<Coverage>,
    /// `None` unless the exclusions are large.
    pub missing_alternative: Option<MissingAlternative>,
    /// `None` unless FIML or pairwise deletion loses many respondents to missing predictors.
    pub missing_predictors: Option<MissingPredictors>,
    /// The indicators that were fitted as continuous despite having few levels.
    pub coarse_items: Vec<usize>,
    /// Whether there are coarse items, and the model is valid under WLSMV with listwise deletion.
    pub accepts_wlsmv: bool,
    /// The number of rows that the analysis in `from` also used; `None` for a matrix.
    pub shared_row_count: Option<usize>,
    /// `None` for a matrix.
    pub supplementary_row_count: Option<usize>,
}

impl SampleDescription {
    /// A sample of which only the size is known, as for a matrix.
    pub fn new(size: SampleSize) -> Self {
        Self {
            size,
            effective_n: size.compute_effective_n(),
            is_weighted: false,
            group_labels: Vec::new(),
            group_order_conflict: None,
            shared_id_count: 0,
            exclusions: Exclusions::default(),
            coverage: None,
            missing_alternative: None,
            missing_predictors: None,
            coarse_items: Vec::new(),
            accepts_wlsmv: false,
            shared_row_count: None,
            supplementary_row_count: None,
        }
    }

    /// Whether the exclusions are large enough for a warning.
    pub fn has_many_exclusions(&self) -> bool {
        self.exclusions.is_large(self.size.n) || self.missing_predictors.is_some()
    }

    /// The share of the selected respondents who have no group.
    pub fn get_ungrouped_share(&self) -> f64 {
        self.exclusions
            .compute_share(self.exclusions.ungrouped_count, self.size.n)
    }

    /// The share of the selected respondents who are excluded for other missing values.
    pub fn get_incomplete_share(&self) -> f64 {
        self.exclusions
            .compute_share(self.exclusions.incomplete_count, self.size.n)
    }
}
