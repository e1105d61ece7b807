//! The plan key `rotation`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::analysis::common::retention::options::Retention;
use crate::config::schema::with_shorthand;
use crate::config::spanned::{Columns, Keyed, Name, Spanned};
use crate::data::resolver::ColumnResolver;
use crate::diagnostic::{ErrorCode, Fault};
use crate::i18n::format_count;
use crate::numeric::Matrix;
use crate::stats::retention::options::Factors;
use crate::stats::rotation::{RotationMethod, RotationOptions};

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(tag = "name", rename_all = "snake_case")]
#[schemars(transform = with_shorthand)]
pub enum Rotation {
    /// Direct oblimin. It is oblique: the factors may correlate.
    Oblimin {
        #[serde(flatten)]
        search: Search,
        /// Lower values make the factors less correlated. SPSS calls it delta.
        #[serde(default)]
        #[schemars(range(min = -100, max = 0.8))]
        gamma: f64,
    },
    /// No rotation.
    None,
    /// Orthogonal: each factor has a few large loadings.
    Varimax(Search),
    /// Orthogonal: each item loads on as few factors as possible. It often gives a general factor.
    Quartimax(Search),
    /// Orthogonal: the factors explain about equal variance.
    Equamax(Search),
    /// Oblique: a Procrustes rotation of the varimax solution towards its powered loadings.
    Promax {
        #[serde(flatten)]
        search: Search,
        /// The power to which the varimax loadings are raised to make the target.
        #[serde(default = "get_default_power")]
        #[schemars(range(max = 20), extend("exclusiveMinimum" = 1))]
        power: f64,
    },
    /// Oblimin with gamma 0.
    Quartimin(Search),
    /// Geomin, which tolerates cross-loadings. It is oblique by default.
    Geomin {
        #[serde(flatten)]
        search: Search,
        /// The constant added to each squared loading.
        #[serde(default = "get_default_epsilon")]
        #[schemars(range(min = 0.000_001, max = 1))]
        epsilon: f64,
        /// Keeps the factors uncorrelated. The default is `false`.
        #[serde(skip_serializing_if = "Option::is_none")]
        orthogonal: Option<bool>,
    },
    /// Bi-geomin: one general factor, and group factors that are rotated by geomin.
    Bigeomin {
        #[serde(flatten)]
        search: Search,
        /// The constant added to each squared loading.
        #[serde(default = "get_default_epsilon")]
        #[schemars(range(min = 0.000_001, max = 1))]
        epsilon: f64,
        /// The default is `true`. With `false`, the group factors may correlate with each other.
        #[serde(skip_serializing_if = "Option::is_none")]
        orthogonal: Option<bool>,
    },
    /// One general factor and uncorrelated group factors, by Jennrich and Bentler's criterion.
    Bifactor(Search),
    /// Rotation towards a partially specified target. It is oblique by default.
    Target {
        #[serde(flatten)]
        search: Search,
        /// Each factor's name and the items expected on it:
        /// `{ Verbal = ["x1:x3"], Speed = ["x4:x6"] }`. Those loadings are free, and all others are
        /// brought as near to zero as they can be.
        #[serde(default)]
        target: Keyed<Columns>,
        /// Keeps the factors uncorrelated. A factor that lists every item is then the general factor
        /// of a bifactor solution. The default is `false`.
        #[serde(skip_serializing_if = "Option::is_none")]
        orthogonal: Option<bool>,
    },
}

fn get_default_power() -> f64 {
    4.0
}

fn get_default_epsilon() -> f64 {
    0.01
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, JsonSchema)]
pub struct Search {
    /// Kaiser normalisation, which gives every item the same weight. By default it is on for
    /// varimax, quartimax, equamax and promax, and off for the rest.
    pub normalize: Option<bool>,
    /// The number of starts; the best optimum is retained. By default 30 for geomin, bigeomin and
    /// bifactor, which have many local optima, and 10 for the rest.
    #[schemars(range(min = 1, max = 10_000))]
    pub starts: Option<usize>,
}

impl Rotation {
    /// `items` are the rows of the loadings, which a target refers to.
    pub fn to_options(&self, items: &[Name], seed: u64) -> RotationOptions {
        let is_oblique = !self.is_orthogonal();
        let method = match *self {
            Self::None => RotationMethod::None,
            Self::Varimax(_) => RotationMethod::Varimax,
            Self::Quartimax(_) => RotationMethod::Quartimax,
            Self::Equamax(_) => RotationMethod::Equamax,
            Self::Promax { power, .. } => RotationMethod::Promax { power },
            Self::Oblimin { gamma, .. } => RotationMethod::Oblimin { gamma },
            Self::Quartimin(_) => RotationMethod::Oblimin { gamma: 0.0 },
            Self::Geomin { epsilon, .. } => RotationMethod::Geomin {
                epsilon,
                is_oblique,
            },
            Self::Bigeomin { epsilon, .. } => RotationMethod::BiGeomin {
                epsilon,
                is_oblique,
            },
            Self::Bifactor(_) => RotationMethod::Bifactor,
            Self::Target { ref target, .. } => {
                let is_free =
                    |i: usize, j: usize| target[j].1.iter().any(|item| **item == *items[i]);
                let zeros =
                    Matrix::from_fn(items.len(), target.len(), |i, j| f64::from(!is_free(i, j)));
                RotationMethod::Target { zeros, is_oblique }
            }
        };
        let search = self.get_search();
        RotationOptions {
            method,
            uses_kaiser_normalization: search.normalize == Some(true),
            start_count: search.starts.unwrap_or(1),
            normalizes_promax_target: false,
            seed,
        }
    }

    pub fn get_keyword(&self) -> String {
        serde_json::json!(self)["name"]
            .as_str()
            .unwrap_or_default()
            .to_owned()
    }

    /// Whether the rotated factors are uncorrelated.
    pub fn is_orthogonal(&self) -> bool {
        match *self {
            Self::Oblimin { .. } | Self::Quartimin(_) | Self::Promax { .. } => false,
            Self::Geomin { orthogonal, .. } | Self::Target { orthogonal, .. } => {
                orthogonal == Some(true)
            }
            Self::Bigeomin { orthogonal, .. } => orthogonal != Some(false),
            Self::None
            | Self::Varimax(_)
            | Self::Quartimax(_)
            | Self::Equamax(_)
            | Self::Bifactor(_) => true,
        }
    }

    /// Whether the criterion treats the first factor as a general factor. It then needs three
    /// factors.
    pub fn has_bifactor_criterion(&self) -> bool {
        matches!(self, Self::Bifactor(_) | Self::Bigeomin { .. })
    }

    fn get_search_mut(&mut self) -> Option<&mut Search> {
        match self {
            Self::None => None,
            Self::Varimax(search)
            | Self::Quartimax(search)
            | Self::Equamax(search)
            | Self::Quartimin(search)
            | Self::Bifactor(search)
            | Self::Oblimin { search, .. }
            | Self::Promax { search, .. }
            | Self::Geomin { search, .. }
            | Self::Bigeomin { search, .. }
            | Self::Target { search, .. } => Some(search),
        }
    }

    pub fn get_search(&self) -> Search {
        self.clone().get_search_mut().copied().unwrap_or_default()
    }

    /// The factors that a target names, or none.
    pub fn get_target(&self) -> &[(Name, Columns)] {
        if let Self::Target { target, .. } = self {
            target
        } else {
            &[]
        }
    }

    /// Fills in the defaults, and resolves a target's items among the active ones.
    pub fn resolve_options(
        &mut self,
        always_normalize: bool,
        active: &[Name],
        resolver: &mut ColumnResolver,
    ) {
        let normalize = matches!(
            self,
            Self::Varimax(_) | Self::Quartimax(_) | Self::Equamax(_) | Self::Promax { .. }
        );
        let starts = if matches!(self, Self::Geomin { .. }) || self.has_bifactor_criterion() {
            30
        } else {
            10
        };
        if let Some(search) = self.get_search_mut() {
            search
                .normalize
                .get_or_insert(normalize || always_normalize);
            search.starts.get_or_insert(starts);
        }
        if let Self::Target {
            target, orthogonal, ..
        } = self
        {
            for (_, items) in &mut target.0 {
                resolver.resolve_among(items, active);
            }
            if *orthogonal == Some(true) {
                // A general factor comes first.
                target
                    .0
                    .sort_by_key(|(_, items)| items.len() < active.len());
            }
        }
    }
}

/// Sets `retention.factors` to the number of factors in a target, and reports a conflicting value.
pub fn resolve_target(
    rotation: &Spanned<Rotation>,
    retention: &mut Retention,
    resolver: &mut ColumnResolver,
) {
    let Rotation::Target { target, .. } = &**rotation else {
        return;
    };
    let target_count = Factors::Fixed(target.len());
    if target.len() < 2 {
        let help = "write `rotation = { name = \"target\", target = { A = [\"q1:q4\"], B = \
                    [\"q5:q8\"] } }`";
        let fault = Fault::new(
            ErrorCode::MissingKey,
            "a target rotation needs a `target` with two or more factors",
        );
        resolver.reject_missing_key(fault.with_span(rotation.span).with_help(help));
    } else if let Some(factors) = retention
        .factors
        .as_ref()
        .filter(|factors| ***factors != target_count)
    {
        let message = format!(
            "the target has {}, so `factors` must be that number",
            format_count(target.len(), "factor")
        );
        resolver.push_error(
            Fault::new(ErrorCode::Conflict, message)
                .with_span(factors.span)
                .with_help("remove `factors`; a rule can go in `compare`"),
        );
    }
    retention.factors = Some(rotation.with_value(target_count));
}
