//! The plan keys of an exploratory factor analysis, and the options that they resolve to.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::results::WlsmvFit;
use crate::analysis::common::active::{resolve_active, validate_covariance};
use crate::analysis::common::axes::options::Names;
use crate::analysis::common::factor_keys::FactorKeys;
use crate::analysis::common::geometric::options::IndividualStyle;
use crate::analysis::common::keys::CommonKeys;
use crate::analysis::common::retention::options::Retention;
use crate::analysis::common::rotation::{Rotation, Search};
use crate::analysis::common::supplementary::options::Supplementary;
use crate::analysis::interface::{Analysis, AnalysisKeys};
use crate::analysis::outline::Outline;
use crate::config::spanned::{Columns, Name, Spanned, get_keyword};
use crate::data::Dataset;
use crate::data::options::Data;
use crate::data::resolver::ColumnResolver;
use crate::diagnostic::{ErrorCode, Fault};
use crate::i18n::quote_name;
use crate::stats::association::options::{Correlation, Missing};
use crate::stats::extraction::Method;
use crate::stats::retention::options::RetentionOptions;
use crate::stats::rotation::RotationOptions;

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Efa {
    #[serde(flatten)]
    pub common: CommonKeys,
    /// The items, by name, range (`"A1:O5"`) or pattern (`"q*"`). For a matrix it is all of its
    /// variables by default.
    #[serde(default)]
    pub active: Columns,
    /// Columns to remove from `active`.
    #[serde(default)]
    pub exclude: Columns,
    /// Supplementary variables and rows, which are related to the factors but do not enter the fit.
    #[serde(default)]
    pub supplementary: Supplementary,
    /// The matrix to analyse. Under `method = "wlsmv"`, the default is `"polychoric"`.
    #[serde(default)]
    pub correlation: Spanned<Correlation>,
    /// The treatment of missing data. It is `"listwise"` by default.
    pub missing: Option<Spanned<Missing>>,
    /// Smooths a matrix that is not positive definite, and reports the size of the change.
    /// Otherwise such a matrix is an error.
    #[serde(default)]
    pub smooth: bool,
    #[serde(flatten)]
    pub retention: Retention,
    /// The extraction method.
    #[serde(default)]
    pub method: Spanned<Method>,
    /// The rotation method.
    #[serde(default = "get_default_rotation")]
    pub rotation: Spanned<Rotation>,
    /// The method of estimating factor scores.
    #[serde(default)]
    pub scores: Spanned<ScoreMethod>,
    /// Follows another program's conventions, to reproduce its results.
    pub like: Option<Like>,
    /// The number of bootstrap replicates, for confidence intervals of the loadings and the
    /// stability of each item.
    #[schemars(range(min = 20, max = 20_000))]
    pub bootstrap: Option<Spanned<usize>>,
    /// Whether to run Mardia's test of multivariate normality. By default it runs on Pearson's
    /// correlations and on covariances, unless the data is so large that it would slow the
    /// analysis.
    pub normality: Option<Spanned<bool>>,
    /// Names for the factors, each with its marker items: `{ Anxiety = ["q1", "q2"] }`. The factor
    /// is signed so that its first marker loads positively.
    #[serde(default)]
    pub names: Names,
    /// How to draw individuals on the map of the scores. It is `"density"` by default.
    pub individuals: Option<Spanned<IndividualStyle>>,
    /// Writes each row's scores to `scores/<name>.csv`.
    #[serde(default)]
    pub save_scores: Spanned<bool>,
    /// Writes the model to `<name>.model.json`, to score new data with or to report a later wave
    /// on.
    #[serde(default)]
    pub save_model: Spanned<bool>,
    /// Stores tables of over 250,000 cells in `results.json` too.
    #[serde(default)]
    pub save_large_tables: bool,
}

fn get_default_rotation() -> Spanned<Rotation> {
    Rotation::Oblimin {
        search: Search::default(),
        gamma: 0.0,
    }
    .into()
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ScoreMethod {
    /// The best linear prediction under the model. The scores are shrunk towards zero.
    #[default]
    Regression,
    /// Unbiased scores, with a larger variance.
    Bartlett,
    /// As `regression`, from the observed matrix instead of the fitted one.
    Thurstone,
    /// Uncorrelated scores with variance 1.
    AndersonRubin,
    /// Scores with variance 1 that correlate as the factors do.
    TenBerge,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Like {
    /// SPSS's FACTOR: its stopping rule for `paf`, its promax, Kaiser normalisation everywhere and
    /// its regression scores.
    Spss,
}

/// The input of `fit`: every default is filled in, and every name is an index.
#[derive(Clone, Debug)]
pub struct EfaOptions {
    pub correlation: Correlation,
    /// Whether to repair a matrix that is not positive definite.
    pub smooths: bool,
    pub retention: RetentionOptions,
    pub method: Method,
    /// Whether principal axis factoring stops by SPSS's criterion.
    pub stops_early: bool,
    pub rotation: RotationOptions,
    pub score_method: ScoreMethod,
    pub bootstrap_replicates: Option<usize>,
    /// The marker items of each entry of `names`.
    pub markers: Vec<Vec<usize>>,
    pub seed: u64,
}

impl Efa {
    pub fn to_options(&self, seed: u64) -> EfaOptions {
        let follows_spss = self.like == Some(Like::Spss);
        let find_item = |marker: &Name| {
            self.active
                .iter()
                .position(|item| item.value == marker.value)
        };
        EfaOptions {
            correlation: *self.correlation,
            smooths: self.smooth,
            retention: self.retention.to_options(),
            method: *self.method,
            stops_early: follows_spss,
            rotation: RotationOptions {
                normalizes_promax_target: follows_spss,
                ..self.rotation.to_options(&self.active, seed)
            },
            score_method: match *self.scores {
                ScoreMethod::Regression if follows_spss => ScoreMethod::Thurstone,
                method => method,
            },
            bootstrap_replicates: self.bootstrap.as_deref().copied(),
            markers: self
                .names
                .iter()
                .map(|(_, markers)| markers.iter().filter_map(find_item).collect())
                .collect(),
            seed,
        }
    }

    pub fn missing(&self) -> Missing {
        self.missing.as_deref().copied().unwrap_or_default()
    }

    fn borrow_factor_keys(&mut self) -> FactorKeys<'_> {
        FactorKeys {
            correlation: *self.correlation,
            missing: Some(self.missing()),
            common: &self.common,
            supplementary: &self.supplementary,
            active: &self.active,
            names: &self.names,
            rotation: &mut self.rotation,
            always_normalize: self.like.is_some(),
            retention: &mut self.retention,
        }
    }

    pub fn is_wlsmv(&self) -> bool {
        *self.method == Method::Wlsmv
    }

    /// WLSMV needs latent correlations, so it changes the default of `correlation`.
    fn resolve_wlsmv(&mut self, resolver: &mut ColumnResolver) {
        if !self.is_wlsmv() || !resolver.require_rows("wlsmv", self.method.span) {
            return;
        }
        if *self.correlation == Correlation::default() && self.correlation.span.is_none() {
            self.correlation = self.method.with_value(Correlation::Polychoric);
        } else if !self.correlation.is_latent() {
            let fault = Fault::new(
                ErrorCode::Conflict,
                "`wlsmv` fits polychoric or mixed correlations",
            );
            resolver.push_error(
                fault
                    .with_span(self.correlation.span)
                    .with_help("remove `correlation`, or choose another `method`"),
            );
        }
    }

    fn validate_correlation(&self, resolver: &mut ColumnResolver) {
        let correlation = *self.correlation;
        let span = self.correlation.span;
        let keyword = get_keyword(&correlation);
        match correlation {
            Correlation::Pearson => {}
            Correlation::Covariance => validate_covariance(span, resolver),
            _ => _ = resolver.require_rows(&keyword, span),
        }
        let mut report_conflict = |span, message: String, help: &str| {
            resolver.push_error(
                Fault::new(ErrorCode::Conflict, message)
                    .with_span(span)
                    .with_help(help),
            )
        };
        if self.missing() == Missing::Fiml && !correlation.is_linear() {
            let message = format!(
                "`fiml` assumes normal variables, so it cannot give {} correlations",
                quote_name(&keyword)
            );
            report_conflict(
                span,
                message,
                "use `missing = \"pairwise\"` to keep the incomplete rows",
            );
        }
        for rule in self
            .retention
            .list_rules()
            .filter(|rule| rule.needs_chi_square() && correlation.is_latent())
        {
            let message = format!(
                "{} requires the chi-square test, which is not valid for {} correlations",
                quote_name(rule.get_keyword()),
                quote_name(&keyword)
            );
            report_conflict(
                rule.span,
                message,
                "use \"parallel\" or \"map\"; to test the fit, list numbers of factors in `compare`, under the method `wlsmv`",
            );
        }
    }
}

impl AnalysisKeys for Efa {
    fn build_outline<'a>(&'a self, _earlier: &[Outline<'a>]) -> Outline<'a> {
        Outline {
            has_loadings: true,
            numeric_variables: self.active.iter().collect(),
            fixed_axis_count: self.retention.get_fixed_count(),
            save_model: self.save_model.then_some(&self.save_model),
            saves_large_tables: self.save_large_tables,
            ..Outline::new(Self::KIND, &self.common, &self.supplementary).with_axes(
                "F",
                &self.names,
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
        self.borrow_factor_keys()
            .resolve_keys(is_active_valid, resolver);
        self.resolve_wlsmv(resolver);
        self.validate_correlation(resolver);
        if *self.save_scores {
            resolver.require_rows("save_scores", self.save_scores.span);
        }
        IndividualStyle::validate(&self.individuals, resolver);
        if let Some(normality) = self.normality.as_ref().filter(|normality| ***normality) {
            resolver.require_rows("normality", normality.span);
        }
        if let Some(bootstrap) = &self.bootstrap {
            resolver.require_rows("bootstrap", bootstrap.span);
        }
        resolver.resolve_missing_key(&mut self.missing);
    }

    fn resolve_data_defaults(&mut self, dataset: &Dataset, data: &Data) {
        self.borrow_factor_keys()
            .resolve_data_defaults(dataset, data);
    }

    fn reject_unavailable_statistic(&self, key: &str, _resolver: &ColumnResolver) -> Option<Fault> {
        const CHI_SQUARE_STATISTICS: [&str; 8] = [
            "chi_square",
            "p_value",
            "rmsea",
            "rmsea_lower",
            "rmsea_upper",
            "cfi",
            "tli",
            "bic",
        ];
        let (problem, help) = match key {
            _ if self.is_wlsmv() && CHI_SQUARE_STATISTICS.contains(&key) => (
                "is not valid under `wlsmv`".to_owned(),
                "expect `chi_square_scaled`, `p_value_scaled`, `cfi_robust`, `tli_robust` or `rmsea_robust`",
            ),
            _ if !self.is_wlsmv() && WlsmvFit::has_statistic(key) => (
                format!(
                    "is not computed under {}",
                    quote_name(get_keyword(&*self.method))
                ),
                "it needs the method `wlsmv`; otherwise expect `rmsr`",
            ),
            _ if self.correlation.is_latent() && CHI_SQUARE_STATISTICS.contains(&key) => (
                format!(
                    "is not valid for {} correlations",
                    quote_name(get_keyword(&*self.correlation))
                ),
                "expect `rmsr` instead, or `cfi_robust` under the method `wlsmv`",
            ),
            _ if *self.method != Method::Ml && CHI_SQUARE_STATISTICS.contains(&key) => (
                format!(
                    "is not computed under {}",
                    quote_name(get_keyword(&*self.method))
                ),
                "set `method = \"ml\"`, or expect `rmsr`",
            ),
            _ if self.bootstrap.is_none()
                && (key == "stability" || key.starts_with("bootstrap_")) =>
            {
                (
                    "is not computed without `bootstrap`".to_owned(),
                    "add `bootstrap = 500` to the analysis",
                )
            }
            "omega_total" | "omega_hierarchical"
                if self
                    .retention
                    .get_fixed_count()
                    .is_some_and(|count| count < 3)
                    && !self.rotation.has_bifactor_criterion() =>
            {
                (
                    "needs three or more factors, or a bifactor rotation".to_owned(),
                    "expect `omega`, which each factor has",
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
