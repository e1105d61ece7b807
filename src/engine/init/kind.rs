//! The kinds of analysis that `init` can plan.

use crate::diagnostic::{ErrorCode, Fault};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum AnalysisKind {
    /// Exploratory factor analysis
    Efa,
    /// Confirmatory factor analysis
    #[value(alias = "sem")]
    Cfa,
    /// Principal component analysis
    Pca,
    /// Correspondence analysis
    Ca,
    /// Multiple correspondence analysis
    Mca,
    /// Factor analysis of mixed data
    Famd,
    /// Clusters of rows, on the axes of the analysis that suits the columns
    Cluster,
}

impl AnalysisKind {
    /// Returns its `kind` in a plan.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Efa => "efa",
            Self::Cfa => "cfa",
            Self::Pca => "pca",
            Self::Ca => "ca",
            Self::Mca => "mca",
            Self::Famd => "famd",
            Self::Cluster => "cluster",
        }
    }

    pub(super) fn get_default_name(self) -> &'static str {
        match self {
            Self::Efa => "factors",
            Self::Cfa => "model",
            Self::Pca => "components",
            Self::Ca => "map",
            Self::Mca => "categories",
            Self::Famd => "mixed",
            Self::Cluster => "clusters",
        }
    }

    pub(super) fn needs_numbers(self) -> bool {
        matches!(self, Self::Efa | Self::Cfa | Self::Pca)
    }

    /// The error for a file that cannot support this kind. `contents` completes "the file has".
    pub(super) fn build_unsuitable_fault(self, contents: &str, supported: &[Self]) -> Fault {
        let requirement = match self {
            Self::Efa | Self::Cfa => "3 rating items or measurements, or a matrix of 3 variables",
            Self::Pca => "2 numeric columns, or a matrix",
            Self::Ca => "2 categorical columns, or a table of counts",
            Self::Mca => "2 categorical columns",
            Self::Famd => "a numeric column and a categorical one",
            Self::Cluster => "at least 6 rows, and 2 columns to compare them on",
        };
        let message = format!(
            "`--kind {}` needs {requirement}, and the file has {contents}",
            self.as_str()
        );
        let options = crate::i18n::quote_alternatives(
            supported
                .iter()
                .map(|kind| format!("--kind {}", kind.as_str())),
        );
        let help = match supported {
            [] => {
                "run `init` without `--kind` to see which columns are left out, and why".to_owned()
            }
            _ => format!("use {options}, or leave `--kind` out"),
        };
        Fault::new(ErrorCode::UnsuitableKind, message).with_help(help)
    }
}
