//! The keys of an analysis that takes its axes from a saved model.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::input::open_model;
use crate::analysis::common::geometric::options::{IndividualStyle, Map, resolve_maps};
use crate::analysis::common::keys::CommonKeys;
use crate::analysis::common::models::OpenedModel;
use crate::analysis::common::supplementary::options::Supplementary;
use crate::analysis::interface::AnalysisKeys;
use crate::analysis::outline::Outline;
use crate::config::spanned::{Name, Spanned};
use crate::data::options::Data;
use crate::data::prepare::options::Recode;
use crate::data::resolver::ColumnResolver;
use crate::diagnostic::{ErrorCode, Fault, Faults};
use crate::i18n::quote_name;
use crate::saved_model::Kind;

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Saved {
    /// The kind of analysis that saved the model.
    #[serde(alias = "saved_kind")]
    pub kind: Spanned<Kind>,
    #[serde(flatten)]
    pub common: CommonKeys,
    /// The path of the model file, relative to the plan. The model reads its raw columns and
    /// applies the `prepare` steps that it was fitted with. This plan's steps select the rows and
    /// prepare all other columns.
    pub saved_model: Name,
    /// Recodes values that this wave labels or codes differently, before the model's steps:
    /// `[{ columns = ["q*"], values = { Seldom = "Rarely" } }]`.
    #[serde(default)]
    pub recode: Vec<Recode>,
    /// Supplementary variables, which are related to the scores, and supplementary rows, which are
    /// scored but excluded from the comparison.
    #[serde(default)]
    pub supplementary: Supplementary,
    /// The maps to draw: `[{ axes = [1, 2], ellipses = ["sex"] }]`. By default there is one, of the
    /// first two axes.
    #[serde(default)]
    #[schemars(length(max = 20))]
    pub maps: Vec<Map>,
    /// How to draw individuals on each map that does not set its own `individuals`. It is
    /// `"density"` by default.
    pub individuals: Option<Spanned<IndividualStyle>>,
    /// For a clustering: a new column that holds each row's cluster, for later analyses.
    pub into: Option<Name>,
    /// Writes each row's scores, or its cluster, to `scores/<name>.csv`.
    #[serde(default)]
    pub save_scores: Spanned<bool>,
}

/// The resolved options of a wave.
pub struct WaveOptions {
    /// The smallest sample that is reported, and the smallest group whose mean scores are.
    pub min_group_size: usize,
}

impl Saved {
    pub fn to_options(&self) -> WaveOptions {
        WaveOptions {
            min_group_size: self.supplementary.min_group_size(),
        }
    }
}

impl AnalysisKeys for Saved {
    fn build_outline<'a>(&'a self, _earlier: &[Outline<'a>]) -> Outline<'a> {
        Outline {
            is_clustering: *self.kind == Kind::Cluster,
            added_column: self.into.as_ref(),
            saved_model: Some(&self.saved_model),
            ..Outline::new("saved_model", &self.common, &self.supplementary)
        }
    }

    fn common_keys_mut(&mut self) -> &mut CommonKeys {
        &mut self.common
    }

    /// The model's inputs are resolved later, by `open_saved_model`.
    fn resolve_keys(&mut self, resolver: &mut ColumnResolver, _earlier: &[Outline]) {
        for Recode { targets, .. } in &mut self.recode {
            resolver.resolve_list(&mut targets.columns, &mut targets.exclude, &[]);
        }
        self.supplementary.resolve_options(resolver);
        resolve_maps(&mut self.maps, &self.individuals, None, resolver);
        for map in self
            .maps
            .iter()
            .filter(|map| *map.scaling != Default::default())
        {
            resolver.reject_unused_key(
                "scaling",
                map.scaling.span,
                "with `saved_model`, whose maps have one scaling",
            );
        }
        match &self.into {
            Some(into) if *self.kind == Kind::Cluster => resolver.add_column(into),
            Some(into) => {
                resolver.reject_unused_key("into", into.span, "unless the model is a clustering")
            }
            None => {}
        }
    }

    fn open_saved_model(
        &self,
        plan_directory: &Path,
        data: &Data,
        columns: &[String],
    ) -> Result<Option<OpenedModel>, Faults> {
        let opened = open_model(self, plan_directory, data, columns);
        opened
            .map(Some)
            .map_err(|errors| errors.with_span(self.saved_model.span))
    }

    fn reject_unavailable_statistic(&self, key: &str, _resolver: &ColumnResolver) -> Option<Fault> {
        let (problem, help) = match key {
            "clusters" | "chi_square" | "df" | "p_value" if *self.kind != Kind::Cluster => (
                "is computed only for a saved clustering",
                "expect `largest_shift` instead",
            ),
            "congruence" | "smallest_congruence" if matches!(*self.kind, Kind::Mca | Kind::Ca) => (
                "needs a model with numeric variables",
                "expect `largest_shift` instead",
            ),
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
