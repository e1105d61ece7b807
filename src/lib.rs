//! Factor analysis, correspondence analysis, MCA and PCA, from a plan file to a report.
//!
//! [`run`] runs a plan. Its [`Results`] hold the [`Findings`] of each analysis, and [`Run::save`]
//! writes the report.
//!
//! ```
//! let run = factorplan::run("pipelines/big-five.toml")?;
//! let traits = &run.results.analyses["traits"];
//! assert_eq!(traits.statistic("factors"), 5.0);
//! assert!(traits.tables["pattern"].get("N1", "Neuroticism") > 0.8);
//! # Ok::<(), factorplan::Faults>(())
//! ```
//!
//! A [`Method`] fits one analysis to a [`Table`] of numbers in memory, with the options that a plan
//! takes.
//!
//! ```
//! use factorplan::{Method, Table};
//!
//! let counts = Table::from_rows(&["yes", "no"], &[[30.0, 10.0], [10.0, 30.0]])?.with_rows(&["young", "old"]);
//! let findings = Method::ca().fit(&counts)?;
//! assert!((findings.statistic("chi_square") - 20.0).abs() < 1e-9);
//! # Ok::<(), factorplan::Faults>(())
//! ```
//!
//! [`Results::read`] and [`Results::compare`] implement the commands `diff` and `verify`. For
//! progress, or to check a plan without running it, call the steps of [`run`] separately:
//! [`PlanFile::read`], [`Checked::new`], [`Checked::run`].

mod analysis;
pub mod cli;
mod config;
mod data;
mod diagnostic;
mod document;
mod engine;
mod files;
mod i18n;
mod memory;
mod numeric;
mod output;
mod plan;
mod progress;
mod render;
mod results;
mod saved_model;
mod stats;

pub use diagnostic::{Fault, Faults, Location, Span, Warning};
pub use engine::{Checked, Method, Run, ScoreOptions, run};
pub use numeric::Matrix;
pub use output::{OutputFolder, Scored, score};
pub use plan::PlanFile;
pub use progress::{Progress, Silent};
pub use results::diff::{Comparison, Tolerance};
pub use results::{Expectation, Findings, ModelFile, Results, Table};

/// The parts of a [`Comparison`].
pub mod changes {
    pub use crate::results::diff::{
        AnalysisChange, AxisPair, CellChange, Fate, Inputs, Move, StatisticChange, TableChange,
        Turnover, WarningChange,
    };
}
