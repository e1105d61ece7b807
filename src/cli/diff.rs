use std::path::PathBuf;

use super::paths::expand_single_path;
use super::{Status, terminal};
use crate::diagnostic::Faults;
use crate::results;
use crate::results::Results;
use crate::results::diff::{Comparison, Tolerance};

#[derive(clap::Args)]
pub struct Options {
    /// The earlier results.json, or its directory
    old: PathBuf,
    /// The later results.json, or its directory
    new: PathBuf,
    #[command(flatten)]
    compare_options: CompareOptions,
}

#[derive(clap::Args)]
pub struct CompareOptions {
    /// How to print the comparison
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// How far two numbers may differ and still be the same; in proportion, for those over 1.
    /// Counts must be equal
    #[arg(long, value_name = "NUMBER", default_value_t = Tolerance::default().0, value_parser = parse_tolerance)]
    tolerance: f64,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// Plain text
    #[default]
    Terminal,
    /// For a pull request
    Markdown,
    /// One JSON object on a line, with every change
    Json,
}

fn parse_tolerance(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|number| (0.0..1.0).contains(number))
        .ok_or("write a number from 0 to under 1, such as 0.01")
}

impl CompareOptions {
    /// Compares two results, and prints the comparison.
    pub fn print_comparison(&self, old: &Results, new: &Results) -> Comparison {
        let comparison = old.compare(new, Tolerance(self.tolerance));
        let text = match self.format {
            Format::Terminal => comparison.to_string(),
            Format::Markdown => comparison.markdown(),
            Format::Json => serde_json::json!(comparison).to_string(),
        };
        terminal::print_result(&(text + "\n"));
        comparison
    }
}

pub fn run_command(options: &Options) -> Status {
    let read_results = |argument: &PathBuf| {
        let path = expand_single_path(argument)?;
        Results::read(if path.is_dir() {
            path.join(results::FILE)
        } else {
            path
        })
    };
    match Faults::collect_results([&options.old, &options.new].map(read_results)) {
        Ok(results)
            if options
                .compare_options
                .print_comparison(&results[0], &results[1])
                .differs =>
        {
            Status::Failure
        }
        Ok(_) => Status::Success,
        Err(faults) => terminal::report_errors(&faults, None),
    }
}
