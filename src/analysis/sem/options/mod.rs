//! The keys of a confirmatory factor analysis.

mod comparison;
mod esem;
mod estimator;
mod factors;
mod invariance;
mod model;
mod validation;

use factors::FactorNames;
use indexmap::IndexSet;
use invariance::InvarianceKeys;
pub use invariance::{InvarianceCriterion, InvarianceOptions};
use model::{Identification, Parameterization};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::analysis::common::active::reject_table_layout;
use crate::analysis::common::keys::CommonKeys;
use crate::analysis::common::supplementary::options::Supplementary;
use crate::analysis::interface::{Analysis, AnalysisKeys};
use crate::analysis::outline::Outline;
use crate::analysis::sem::input::listing::format_model;
use crate::analysis::sem::syntax::{StatedModel, TermKind};
use crate::config::embedded::EmbeddedText;
use crate::config::spanned::{Columns, Keyed, Name, Spanned};
use crate::data::Dataset;
use crate::data::options::Data;
use crate::data::resolver::ColumnResolver;
use crate::diagnostic::{ErrorCode, Fault};
use crate::i18n::quote_name;

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Cfa {
    #[serde(flatten)]
    pub common: CommonKeys,
    /// Each factor with its items: `{ visual = ["x1:x3"], speed = ["x7:x9"] }`. An item under two
    /// factors has a cross-loading, and a factor that lists other factors is of second order. Each
    /// factor's first item loads positively.
    #[serde(default)]
    pub factors: Keyed<Columns>,
    /// An earlier `efa` whose structure is tested: each item is assigned to the factor of its
    /// primary loading. `factors` can add further factors, such as one of second order.
    pub from: Option<Name>,
    /// With `from`: omits the items whose largest absolute loading is under this. All are retained
    /// by default.
    #[schemars(range(min = 0, max = 1))]
    pub min_loading: Option<Spanned<f64>>,
    /// With `from`: frees the cross-loadings of at least this absolute value. None is free by
    /// default.
    #[schemars(range(min = 0, max = 1))]
    pub min_cross_loading: Option<Spanned<f64>>,
    /// Each outcome with its predictors, which are factors or columns:
    /// `{ burnout = ["workload", "age"] }`.
    #[serde(default)]
    pub regressions: Keyed<Columns>,
    /// Pairs of items or factors whose covariance, or residual covariance, is free:
    /// `[["y1", "y5"]]`.
    #[serde(default)]
    pub covariances: Vec<Spanned<Vec<Name>>>,
    /// The model in lavaan's syntax, in place of `factors`, `regressions` and `covariances`:
    /// `"visual =~ x1 + x2 + x3; visual ~ age"`. It can also state fixed values, equalities, means,
    /// constraints and defined parameters.
    pub model: Option<EmbeddedText>,
    /// How each factor gets its unit. The default is `"marker"` with `model`, and `"variance"`
    /// otherwise.
    pub identification: Option<Spanned<Identification>>,
    /// Under `wlsmv`: how the latent response of each ordinal variable gets its unit. The default
    /// is `"delta"`.
    pub parameterization: Option<Spanned<Parameterization>>,
    /// Fixes the factor covariances at 0, except for pairs in `covariances` or `model`. A bifactor
    /// model needs this.
    #[serde(default)]
    pub orthogonal: bool,
    #[serde(flatten)]
    pub esem: esem::EsemKeys,
    /// The estimator, which also determines the standard errors and the test statistic.
    #[serde(default)]
    pub method: Spanned<Estimator>,
    /// Under `ml` on complete rows: the information matrix from which standard errors come. The
    /// default is `"expected"`.
    pub information: Option<Spanned<Information>>,
    /// The treatment of missing values. The default is `"listwise"`.
    pub missing: Option<Spanned<Missing>>,
    /// Under `wlsmv`, the columns to treat as ordinal; the others are continuous. An ordinal mediator
    /// passes on its latent response. By default, the number of distinct values decides.
    pub ordinal: Option<Columns>,
    /// The grouping variable for tests of measurement invariance: configural, metric, scalar and
    /// strict.
    pub group: Option<Name>,
    #[serde(flatten)]
    pub invariance: InvarianceKeys,
    /// Earlier models of the same variables and rows, to compare with this one in one table. Nested
    /// ones also get a difference test.
    #[serde(default)]
    pub compare: Vec<Name>,
    /// The number of bootstrap replicates. The standard errors and intervals of the estimates and
    /// of the indirect effects then come from them.
    #[schemars(range(min = 20, max = 20_000))]
    pub bootstrap: Option<Spanned<usize>>,
    /// Variables that are related to the factor scores, and rows that are scored, without affecting
    /// the estimates.
    #[serde(default)]
    pub supplementary: Supplementary,
    /// Whether the path diagram shows the items. By default it does, except that a structural model
    /// with over 18 items, or with cross-loadings or correlated items, has a second diagram for them.
    pub diagram_items: Option<Spanned<bool>>,
    /// Writes each row's factor scores to `scores/<name>.csv`.
    #[serde(default)]
    pub save_scores: Spanned<bool>,
    /// Writes the model to `<name>.model.json`, to score new data with or to report a later wave
    /// on.
    #[serde(default)]
    pub save_model: Spanned<bool>,
    /// `model`, parsed by `resolve_keys`. It is empty for a model of keys.
    #[serde(skip)]
    pub stated: StatedModel,
    /// The comment that ends the analysis in the listing of `check`.
    #[serde(rename = "#", skip_deserializing)]
    #[schemars(skip)]
    pub listing_comment: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Estimator {
    /// Maximum likelihood, for approximately normal continuous variables. With sampling weights it
    /// becomes `mlr`.
    #[default]
    Ml,
    /// Maximum likelihood with robust standard errors and a scaled test, for skewed or heavy-tailed
    /// variables.
    Mlr,
    /// Diagonally weighted least squares on polychoric correlations, for ordinal and binary items.
    Wlsmv,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "CfaMissing")]
pub enum Missing {
    /// Listwise deletion: uses only the rows that have every variable of the model.
    #[default]
    Listwise,
    /// Full-information maximum likelihood: uses every observed value, and is consistent if values
    /// are missing at random.
    Fiml,
    /// Under `wlsmv`: computes each correlation from the rows that have both variables. It is
    /// consistent if values are missing completely at random.
    Pairwise,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Information {
    /// The expected information, as in lavaan.
    #[default]
    Expected,
    /// The observed information, as in Mplus.
    Observed,
}

/// The resolved options that `fit` takes.
#[derive(Clone, Copy, Debug)]
pub struct SemOptions {
    pub estimator: Estimator,
    pub missing: Missing,
    pub information: Information,
}

impl SemOptions {
    /// Whether the intercepts are reported, and count as parameters (lavaan's `meanstructure`).
    pub fn has_mean_structure(self) -> bool {
        self.missing == Missing::Fiml || self.estimator == Estimator::Wlsmv
    }
}

impl Cfa {
    /// Sampling weights need robust inference, so they turn ML into MLR.
    pub fn to_options(&self, has_sampling_weights: bool) -> SemOptions {
        let estimator = match *self.method {
            Estimator::Ml if has_sampling_weights => Estimator::Mlr,
            estimator => estimator,
        };
        SemOptions {
            estimator,
            missing: self.missing(),
            information: self.information.as_deref().copied().unwrap_or_default(),
        }
    }

    pub fn missing(&self) -> Missing {
        self.missing.as_deref().copied().unwrap_or_default()
    }

    pub fn uses_scores(&self) -> bool {
        *self.save_scores
            || !self.supplementary.categorical.is_empty()
            || !self.supplementary.numeric.is_empty()
    }

    /// The analysis that `from` names.
    pub fn find_source<'a, 'b>(&self, analyses: &'b [Outline<'a>]) -> Option<&'b Outline<'a>> {
        let from = self.from.as_ref()?;
        list_exploratory(analyses).find(|efa| efa.name() == from.value)
    }
}

fn list_exploratory<'a, 'b>(analyses: &'b [Outline<'a>]) -> impl Iterator<Item = &'b Outline<'a>> {
    analyses.iter().filter(|analysis| analysis.kind == "efa")
}

impl AnalysisKeys for Cfa {
    fn build_outline<'a>(&'a self, earlier: &[Outline<'a>]) -> Outline<'a> {
        let source = self.find_source(earlier);
        let items = self.factors.iter().flat_map(|(_, items)| items.iter());
        let stated_items = self
            .stated
            .list_terms(TermKind::Loading)
            .map(|term| &term.right);
        let mut seen = IndexSet::new();
        let items = items.chain(stated_items).chain(
            source
                .into_iter()
                .flat_map(|efa| efa.items().iter().copied()),
        );
        let structural_variables = self
            .regressions
            .iter()
            .flat_map(|(outcome, predictors)| predictors.iter().chain([outcome]))
            .chain(self.stated.list_columns());
        let factor_names = self.list_factor_names().map(|factor| factor.as_str());
        let factor_names = factor_names.chain(
            source
                .into_iter()
                .flat_map(|efa| efa.axis_names.iter().copied()),
        );
        Outline {
            has_loadings: true,
            rivals: &self.compare,
            has_higher_order_factors: true,
            numeric_variables: items.filter(|item| seen.insert(item.as_str())).collect(),
            other_scored_columns: structural_variables.collect(),
            axis_names: factor_names.collect(),
            axis_prefix: self.from.as_ref().map(|_| "F"),
            save_model: self.save_model.then_some(&self.save_model),
            ..Outline::new(Self::KIND, &self.common, &self.supplementary)
        }
    }

    fn common_keys_mut(&mut self) -> &mut CommonKeys {
        &mut self.common
    }

    fn resolve_keys(&mut self, resolver: &mut ColumnResolver, earlier: &[Outline]) {
        if reject_table_layout(resolver) {
            return;
        }
        if !resolver.has_n {
            let fault = Fault::new(
                ErrorCode::NeedsN,
                "a confirmatory analysis needs the size of the sample",
            );
            resolver.push_error(fault.with_help(
                "add `n` under `data`: the number of respondents that the matrix was computed from",
            ));
        }
        let mut factors = FactorNames {
            declared: Vec::new(),
            accepts_numbered: self.from.is_some(),
        };
        if let Some(efa) = self.validate_source(resolver, earlier) {
            factors
                .declared
                .extend(efa.axis_names.iter().map(|factor| (*factor).to_owned()));
        }
        factors
            .declared
            .extend(self.factors.iter().map(|(factor, _)| factor.value.clone()));
        let fault_count = resolver.faults.len();
        self.resolve_paths(&factors, resolver);
        self.validate_covariances(&factors, resolver);
        self.resolve_model(resolver);
        let lists = self
            .factors
            .iter()
            .chain(self.regressions.iter())
            .flat_map(|(_, list)| list.iter());
        let columns = lists
            .chain(self.regressions.iter().map(|(outcome, _)| outcome))
            .filter(|entry| !factors.contains(entry))
            .chain(self.stated.list_columns());
        let active: Vec<Name> = columns
            .chain(
                self.find_source(earlier)
                    .iter()
                    .flat_map(|efa| efa.items().iter().copied()),
            )
            .cloned()
            .collect();
        self.resolve_esem(&active, earlier, resolver);
        if resolver.faults.len() == fault_count && !active.is_empty() {
            self.supplementary.resolve_with_active(
                &mut active.into(),
                &mut Columns::default(),
                resolver,
            );
        }
        self.validate_options(resolver);
        self.validate_rivals(resolver, earlier);
        self.resolve_units(resolver);
        self.validate_invariance(resolver);
    }

    fn resolve_data_defaults(&mut self, dataset: &Dataset, _data: &Data) {
        self.listing_comment = format_model(self, dataset);
    }

    fn reject_unavailable_statistic(&self, key: &str, resolver: &ColumnResolver) -> Option<Fault> {
        let (problem, help) = match self.find_estimator_conflict(key, resolver) {
            Some(conflict) => conflict,
            None if self.bootstrap.is_none() && key.starts_with("bootstrap_") => (
                "is not computed without `bootstrap`".to_owned(),
                "add `bootstrap = 1000` to the analysis".to_owned(),
            ),
            None if key == "effective_n" && !resolver.has_weights => (
                "is not computed without sampling weights".to_owned(),
                "expect `n` instead".to_owned(),
            ),
            None if self.group.is_none() && key == "groups" => (
                "is not computed without `group`".to_owned(),
                "name the column of groups in `group`".to_owned(),
            ),
            None if !self.tests_invariance()
                && (key.ends_with("_invariance")
                    || ["cfi_change", "rmsea_change"].contains(&key)) =>
            {
                (
                    "is computed only by the tests of invariance".to_owned(),
                    "add `group` or `occasions`, without `group_equal`".to_owned(),
                )
            }
            _ => return None,
        };
        Some(
            Fault::new(
                ErrorCode::Conflict,
                format!("{} {problem}", quote_name(key)),
            )
            .with_help(help),
        )
    }
}
