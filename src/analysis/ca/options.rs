//! The keys of a correspondence analysis.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::results::find_coordinate_tables;
use crate::analysis::common::axes::options::Names;
use crate::analysis::common::geometric::options::{Levels, OutputKeys, resolve_levels};
use crate::analysis::common::keys::CommonKeys;
use crate::analysis::common::supplementary::options::Supplementary;
use crate::analysis::interface::AnalysisKeys;
use crate::analysis::outline::Outline;
use crate::config::spanned::{Columns, Name, Spanned};
use crate::data::options::Layout;
use crate::data::resolver::ColumnResolver;
use crate::diagnostic::{ErrorCode, Fault};
use crate::i18n::format_count;
use crate::results::{Findings, Structure};

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Ca {
    #[serde(flatten)]
    pub common: CommonKeys,
    /// The two variables to cross-tabulate, rows first: `["Hair", "Eye"]`. For data that is already
    /// a table it is the whole table by default, or a part:
    /// `{ rows = ["a", "b", "c"], columns = ["x:z"] }`.
    #[serde(default)]
    pub active: Spanned<ActiveKeys>,
    /// Columns to remove from `active`.
    #[serde(default)]
    pub exclude: Columns,
    /// What is projected onto the axes without affecting them. A categorical variable is
    /// cross-tabulated with the column variable, and its levels become supplementary rows.
    #[serde(default)]
    pub supplementary: SupplementaryKeys,
    /// The number of axes to retain. A table has at most min(rows, columns) − 1.
    #[serde(default)]
    pub dimensions: Spanned<Dimensions>,
    #[serde(flatten)]
    pub output: OutputKeys,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum ActiveKeys {
    /// The row variable and the column variable.
    Variables(Vec<Name>),
    /// A part of a table.
    Subtable(Subtable),
}

impl Default for ActiveKeys {
    fn default() -> Self {
        Self::Subtable(Subtable::default())
    }
}

#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct Subtable {
    /// Rows of the table, by label, range or pattern.
    pub rows: Columns,
    /// Columns of the table, by name, range or pattern.
    pub columns: Columns,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
pub struct SupplementaryKeys {
    #[serde(flatten)]
    pub subtable: Subtable,
    /// Levels of the two variables that are supplementary: `{ service = ["Don't know"] }`.
    #[serde(default)]
    pub levels: Levels,
    #[serde(flatten)]
    pub common: Supplementary,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Dimensions {
    /// A fixed number.
    Fixed(#[schemars(range(min = 1, max = 1000))] usize),
    Rule(Rule),
}

impl Default for Dimensions {
    fn default() -> Self {
        Self::Fixed(2)
    }
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Rule {
    /// The axes with more than the average inertia.
    Average,
}

/// The resolved options of the fit.
#[derive(Clone, Copy)]
pub struct CaOptions {
    /// `None` retains the axes with more than the average inertia, and at least one.
    pub axis_count: Option<usize>,
}

impl SupplementaryKeys {
    /// The variables to relate to the scores. The categorical ones become supplementary rows
    /// instead.
    pub fn select_numeric(&self) -> Supplementary {
        Supplementary {
            numeric: self.common.numeric.clone(),
            ..Supplementary::default()
        }
    }
}

impl Ca {
    /// The number of axes, where the plan fixes it.
    pub fn fixed_axis_count(&self) -> Option<usize> {
        if let Dimensions::Fixed(count) = *self.dimensions {
            Some(count)
        } else {
            None
        }
    }

    pub fn to_options(&self) -> CaOptions {
        CaOptions {
            axis_count: self.fixed_axis_count(),
        }
    }

    /// The row variable and the column variable. `None` for a table in the file.
    pub fn get_variable_names(&self) -> Option<[&str; 2]> {
        let ActiveKeys::Variables(names) = &*self.active else {
            return None;
        };
        Some([&names[0], &names[1]])
    }

    fn resolve_variables(&mut self, resolver: &mut ColumnResolver) {
        let help = "name two variables, as in `active = [\"Hair\", \"Eye\"]`; if the file is \
                    itself a table of counts, add `layout = \"table\"` under `data`";
        let ActiveKeys::Variables(variables) = &self.active.value else {
            let fault = Fault::new(
                ErrorCode::MissingKey,
                "`ca` needs a row variable and a column variable",
            );
            return resolver.reject_missing_key(fault.with_span(self.active.span).with_help(help));
        };
        let SupplementaryKeys {
            subtable,
            levels,
            common,
        } = &mut self.supplementary;
        for (key, selector) in [("rows", &subtable.rows), ("columns", &subtable.columns)] {
            if !selector.is_empty() {
                let fault = Fault::new(
                    ErrorCode::UnusedKey,
                    format!("`{key}` is only for data that is already a table"),
                );
                resolver.push_error(
                    fault
                        .with_span(selector.span)
                        .with_help("list them by variable, as in `levels = { Eye = [\"Green\"] }`"),
                );
            }
        }
        let mut variables = self.active.with_value(variables.clone());
        if common.resolve_with_active(&mut variables, &mut self.exclude, resolver) {
            if variables.len() != 2 {
                let message = format!(
                    "`ca` crosses 2 variables, but `active` has {}",
                    format_count(variables.len(), "variable")
                );
                let help = if variables.len() > 2 {
                    &format!("use `kind = \"mca\"`, or {help}")
                } else {
                    help
                };
                resolver.push_error(
                    Fault::new(ErrorCode::InvalidValue, message)
                        .with_span(variables.span)
                        .with_help(help),
                );
            }
            resolve_levels(levels, &variables, resolver);
        }
        self.active.value = ActiveKeys::Variables(variables.value);
    }

    fn resolve_subtable(&mut self, resolver: &mut ColumnResolver) {
        let SupplementaryKeys {
            subtable: supplementary,
            levels,
            common,
        } = &mut self.supplementary;
        if let Some((column, _)) = levels.first() {
            resolver.require_rows("levels", column.span);
        }
        let ActiveKeys::Subtable(subtable) = &mut self.active.value else {
            let fault = Fault::new(
                ErrorCode::InvalidValue,
                "the data is already a table, so there are no variables to cross",
            );
            let help = "remove `active`, or choose a part with `active = { rows = [...], columns \
                        = [...] }`";
            return resolver.push_error(fault.with_span(self.active.span).with_help(help));
        };
        resolver.resolve_optional(&mut supplementary.columns, &[]);
        if subtable.columns.is_empty() {
            subtable.columns.value.push("*".to_owned().into());
        }
        if resolver.resolve_list(
            &mut subtable.columns,
            &mut self.exclude,
            &supplementary.columns,
        ) {
            common.resolve_with_active(&mut subtable.columns, &mut self.exclude, resolver);
            resolver.reject_overlap(
                &subtable.columns,
                &supplementary.columns,
                "active and supplementary",
            );
        }
    }
}

impl AnalysisKeys for Ca {
    fn build_outline<'a>(&'a self, _earlier: &[Outline<'a>]) -> Outline<'a> {
        let (categorical_variables, other_scored_columns) = match &*self.active {
            ActiveKeys::Variables(variables) => (variables.iter().collect(), Vec::new()),
            ActiveKeys::Subtable(subtable) => (Vec::new(), subtable.columns.iter().collect()),
        };
        Outline {
            categorical_variables,
            other_scored_columns,
            fixed_axis_count: self.fixed_axis_count(),
            save_model: self.output.save_model.then_some(&self.output.save_model),
            saves_large_tables: self.output.save_large_tables,
            ..Outline::new("ca", &self.common, &self.supplementary.common).with_axes(
                "axis ",
                &self.output.names,
                None,
            )
        }
    }

    fn common_keys_mut(&mut self) -> &mut CommonKeys {
        &mut self.common
    }

    fn resolve_keys(&mut self, resolver: &mut ColumnResolver, _earlier: &[Outline]) {
        match resolver.layout {
            Layout::Rows => self.resolve_variables(resolver),
            Layout::Table => self.resolve_subtable(resolver),
            Layout::Correlation | Layout::Covariance => {
                let fault = Fault::new(
                    ErrorCode::NeedsRows,
                    "`ca` cannot read a correlation or covariance matrix",
                );
                let help = "use `layout = \"table\"` for counts, or `kind = \"pca\"` for a matrix";
                resolver.push_error(fault.with_help(help));
            }
        }
        self.output.reject_individuals(
            "in `ca`, whose maps have rows and columns but no individuals",
            resolver,
        );
        self.output.resolve_keys(self.fixed_axis_count(), resolver);
    }

    fn level_markers_mut(&mut self) -> Option<&mut Names> {
        Some(&mut self.output.names)
    }

    /// A level may be written with its variable, which the stored labels leave out.
    fn find_structure_row(
        &self,
        member: &str,
        findings: &Findings,
        _structure: &Structure,
    ) -> Option<usize> {
        let sides = find_coordinate_tables(findings)?;
        let find_on_side = |side: usize, label: &str| {
            Some(
                side * sides[0].rows.len()
                    + sides[side].rows.iter().position(|row| row == label)?,
            )
        };
        let find_qualified = |side: usize| {
            find_on_side(
                side,
                member
                    .strip_prefix(self.get_variable_names()?[side])?
                    .strip_prefix('=')?,
            )
        };
        (0..2)
            .find_map(|side| find_on_side(side, member))
            .or_else(|| (0..2).find_map(find_qualified))
    }
}
