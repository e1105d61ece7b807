//! The keys of a clustering.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::analysis::common::geometric::options::OutputKeys;
use crate::analysis::common::keys::CommonKeys;
use crate::analysis::common::supplementary::options::Supplementary;
use crate::analysis::interface::AnalysisKeys;
use crate::analysis::outline::{Outline, find_outline};
use crate::config::spanned::{Name, Spanned};
use crate::data::DEFAULT_MIN_GROUP_SIZE;
use crate::data::options::Layout;
use crate::data::resolver::ColumnResolver;
use crate::diagnostic::{ErrorCode, Fault, suggest_closest};
use crate::i18n::{format_count, quote_name};

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Cluster {
    #[serde(flatten)]
    pub common: CommonKeys,
    /// The name of an earlier analysis. Its scores are clustered.
    pub from: Name,
    /// The number of that analysis's leading axes to cluster on. By default, all that it retains.
    #[schemars(range(min = 1, max = 1000))]
    pub dimensions: Option<Spanned<usize>>,
    /// The number of clusters. They are numbered by descending size.
    #[serde(default)]
    pub clusters: Spanned<ClusterCount>,
    /// A new column that holds each row's cluster, for later analyses.
    pub into: Option<Name>,
    /// Variables that describe the clusters, in addition to those of the earlier analysis, and
    /// supplementary individuals, who are assigned to the nearest cluster but not fitted.
    #[serde(default)]
    pub supplementary: Supplementary,
    #[serde(flatten)]
    pub output: OutputKeys,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum ClusterCount {
    /// A fixed number.
    Fixed(#[schemars(range(min = 2, max = 50))] usize),
    Rule(ClusterRule),
}

impl Default for ClusterCount {
    fn default() -> Self {
        Self::Rule(ClusterRule::Auto)
    }
}

impl ClusterCount {
    pub fn as_fixed(self) -> Option<usize> {
        if let Self::Fixed(count) = self {
            Some(count)
        } else {
            None
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ClusterRule {
    /// The number from 2 to 10 with the highest mean silhouette.
    Auto,
}

/// The resolved options of `fit`.
#[derive(Clone, Copy, Debug)]
pub struct ClusterOptions {
    /// `None` selects the number with the highest mean silhouette.
    pub cluster_count: Option<usize>,
    pub seed: u64,
}

impl Cluster {
    pub fn to_options(&self, seed: u64) -> ClusterOptions {
        ClusterOptions {
            cluster_count: self.clusters.as_fixed(),
            seed,
        }
    }

    /// Rejects a `dimensions` above the `axis_count` of the analysis named by `from`.
    pub fn validate_dimensions(&self, axis_count: usize) -> Result<(), Fault> {
        let Some(dimensions) = self
            .dimensions
            .as_ref()
            .filter(|dimensions| dimensions.value > axis_count)
        else {
            return Ok(());
        };
        let message = format!(
            "`dimensions` is {}, but {} keeps {}",
            **dimensions,
            quote_name(&self.from),
            format_count(axis_count, "axis")
        );
        let help = format!(
            "write `dimensions = {axis_count}`, or make {} keep more axes",
            quote_name(&self.from)
        );
        Err(Fault::new(ErrorCode::Conflict, message)
            .with_span(dimensions.span)
            .with_help(help))
    }

    fn validate_source(
        &self,
        source: Option<&Outline>,
        layout: Layout,
        earlier: &[Outline],
    ) -> Result<(), Fault> {
        let fault = match source {
            None => {
                let names = earlier.iter().map(Outline::name);
                let help = suggest_closest(&self.from, names)
                    .unwrap_or_else(|| "put that analysis before this one".to_owned());
                Fault::new(
                    ErrorCode::UnknownAnalysis,
                    format!("no earlier analysis is named {}", quote_name(&self.from)),
                )
                .with_help(help)
            }
            Some(source) if source.saved_model.is_some() && layout == Layout::Table => Fault::new(
                ErrorCode::NeedsRows,
                "the rows of a table cannot be clustered on saved axes",
            )
            .with_help(
                "save the clustering itself with `save_model`, and use that as the `saved_model`",
            ),
            Some(source) if source.is_clustering => Fault::new(
                ErrorCode::Conflict,
                format!(
                    "{} is itself a clustering, and has no axes",
                    quote_name(&self.from)
                ),
            )
            .with_help(
                "name the analysis that it was made from, and choose one of its clusters with \
                 `where`",
            ),
            Some(_) if layout.is_matrix() => {
                Fault::new(ErrorCode::NeedsRows, "a matrix has no rows to cluster")
                    .with_help("remove this analysis, or analyse the raw data")
            }
            Some(source) => {
                return source
                    .fixed_axis_count
                    .map_or(Ok(()), |count| self.validate_dimensions(count));
            }
        };
        Err(fault.with_span(self.from.span))
    }
}

impl AnalysisKeys for Cluster {
    fn build_outline<'a>(&'a self, _earlier: &[Outline<'a>]) -> Outline<'a> {
        Outline {
            is_clustering: true,
            score_source: Some(&self.from),
            added_column: self.into.as_ref(),
            save_model: self.output.save_model.then_some(&self.output.save_model),
            saves_large_tables: self.output.save_large_tables,
            ..Outline::new("cluster", &self.common, &self.supplementary).with_axes(
                "",
                &self.output.names,
                None,
            )
        }
    }

    fn common_keys_mut(&mut self) -> &mut CommonKeys {
        &mut self.common
    }

    fn resolve_keys(&mut self, resolver: &mut ColumnResolver, earlier: &[Outline]) {
        let source = find_outline(earlier, &self.from);
        if let Err(fault) = self.validate_source(source, resolver.layout, earlier) {
            resolver.push_error(fault);
        }
        // The clusters are described by the source's variables, so a stricter `min_group_size`
        // there applies here too.
        let inherited_size = source
            .and_then(|source| source.supplementary.min_group_size)
            .filter(|size| *size > DEFAULT_MIN_GROUP_SIZE);
        self.supplementary.min_group_size = self.supplementary.min_group_size.or(inherited_size);
        self.supplementary.resolve_options(resolver);
        self.output
            .resolve_keys(self.dimensions.as_deref().copied(), resolver);
        self.output.reject_scalings("cluster", resolver);
        if let Some(column) = &self.into {
            resolver.add_column(column);
        }
    }
}
