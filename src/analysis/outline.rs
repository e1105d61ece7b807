//! What the engine and later analyses may know about an analysis's keys, whatever its kind.

use super::common::axes::options::Names;
use super::common::keys::CommonKeys;
use super::common::rotation::Rotation;
use super::common::supplementary::options::Supplementary;
use crate::config::spanned::{Name, Spanned};

#[derive(Clone)]
pub struct Outline<'a> {
    /// The value of `kind`, or `saved_model` for an analysis that fits nothing.
    pub kind: &'static str,
    pub keys: &'a CommonKeys,
    pub supplementary: &'a Supplementary,
    /// Whether its structure is a table of loadings, with a row for each of `numeric_variables`.
    pub has_loadings: bool,
    /// Whether factors can load on other factors.
    pub has_higher_order_factors: bool,
    /// The active categorical variables.
    pub categorical_variables: Vec<&'a Name>,
    /// The active numeric variables. In a structural model they include the factors of a lower
    /// order.
    pub numeric_variables: Vec<&'a Name>,
    /// Whether a missing answer to a categorical variable counts as a level.
    pub treats_missing_as_level: bool,
    /// The other columns that its scores depend on.
    pub other_scored_columns: Vec<&'a Name>,
    /// The names that the plan gives to its factors, axes or clusters.
    pub axis_names: Vec<&'a str>,
    /// The text before the number in the label of an unnamed axis. `None` if every axis has a name.
    pub axis_prefix: Option<&'static str>,
    /// The number of axes, where the plan fixes it.
    pub fixed_axis_count: Option<usize>,
    pub rotation: Option<&'a Rotation>,
    /// Whether it assigns rows to clusters, and so has no axes of its own.
    pub is_clustering: bool,
    /// The earlier analysis whose scores it uses.
    pub score_source: Option<&'a Name>,
    /// The earlier models that it is compared with.
    pub rivals: &'a [Name],
    /// The column that it adds for later analyses.
    pub added_column: Option<&'a Name>,
    /// The key `save_model`, where it is true.
    pub save_model: Option<&'a Spanned<bool>>,
    /// The path of the saved model that it reads.
    pub saved_model: Option<&'a Name>,
    pub saves_large_tables: bool,
}

impl<'a> Outline<'a> {
    /// The outline of an analysis that has no variables, axes or outputs.
    pub fn new(kind: &'static str, keys: &'a CommonKeys, supplementary: &'a Supplementary) -> Self {
        Self {
            kind,
            keys,
            supplementary,
            has_loadings: false,
            has_higher_order_factors: false,
            categorical_variables: Vec::new(),
            numeric_variables: Vec::new(),
            treats_missing_as_level: false,
            other_scored_columns: Vec::new(),
            axis_names: Vec::new(),
            axis_prefix: None,
            fixed_axis_count: None,
            rotation: None,
            is_clustering: false,
            score_source: None,
            rivals: &[],
            added_column: None,
            save_model: None,
            saved_model: None,
            saves_large_tables: false,
        }
    }

    /// Sets `axis_prefix`, and lists the keys of `names` and then the factors of a target rotation
    /// as `axis_names`.
    pub fn with_axes(
        self,
        prefix: &'static str,
        names: &'a Names,
        rotation: Option<&'a Rotation>,
    ) -> Self {
        let target = rotation
            .map(Rotation::get_target)
            .unwrap_or_default()
            .iter()
            .map(|(name, _)| name.as_str());
        let axis_names = names
            .iter()
            .map(|(name, _)| name.as_str())
            .chain(target)
            .collect();
        Self {
            axis_prefix: Some(prefix),
            axis_names,
            rotation,
            ..self
        }
    }

    pub fn name(&self) -> &'a str {
        self.keys.name.as_str()
    }

    /// The variables that can have a loading.
    pub fn items(&self) -> &[&'a Name] {
        if self.has_loadings {
            &self.numeric_variables
        } else {
            &[]
        }
    }

    /// The active variables: the categorical ones, then the numeric. A table of counts has none.
    pub fn list_active_variables(&self) -> Vec<&'a Name> {
        [
            self.categorical_variables.as_slice(),
            &self.numeric_variables,
        ]
        .concat()
    }
}

pub fn find_outline<'a, 'b>(outlines: &'b [Outline<'a>], name: &str) -> Option<&'b Outline<'a>> {
    outlines.iter().find(|outline| outline.name() == name)
}
