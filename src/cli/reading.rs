//! The options for reading a data file, for the commands that have no plan.

use serde_json::{Map, Value as Json, json};

use crate::diagnostic::{Fault, Warning};

#[derive(clap::Args, serde::Serialize)]
#[command(next_help_heading = "Only for a file that can be read in two ways")]
pub struct ReadOptions {
    /// The sheet of a workbook, by name or number
    #[arg(long)]
    sheet: Option<String>,
    /// What separates the cells: "," ";" "|" " " or tab
    #[arg(long, value_name = "MARK")]
    delimiter: Option<String>,
    /// The decimal mark: "." or ","
    #[arg(long, value_name = "MARK")]
    decimal: Option<String>,
    /// The text's encoding, such as windows-1252
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// The row of column names, counted from 1
    #[arg(long, value_name = "ROW")]
    header_row: Option<u32>,
    /// The names of all the columns, such as x1,x2,x3, for a file with no header row
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    column_names: Option<Vec<String>>,
    /// Rows to leave out, such as 2,3
    #[arg(long, value_name = "ROWS", value_delimiter = ',')]
    ignore_rows: Option<Vec<u32>>,
}

impl ReadOptions {
    /// Returns the options that were given, as keys of `data`.
    pub fn to_data_keys(&self) -> Map<String, Json> {
        let mut keys = json!(self).as_object().cloned().unwrap_or_default();
        keys.retain(|_, value| !value.is_null());
        keys
    }
}

/// Rewrites the plan keys in the help of `fault` as options of `command`: `header_row = 3` becomes
/// `--header-row 3`.
pub fn rewrite_fault_help(fault: &Fault, command: &str) -> Fault {
    const KEYS: [&str; 9] = [
        "missing_codes",
        "not_missing",
        "sheet",
        "delimiter",
        "decimal",
        "encoding",
        "header_row",
        "column_names",
        "ignore_rows",
    ];
    let rewrite_key =
        |part: &str| match part.split_once(" = ").filter(|(key, _)| KEYS.contains(key)) {
            Some(("column_names", value)) => {
                format!("--column-names {}", value.replace(['[', ']', '"', ' '], ""))
            }
            Some((key, value)) => {
                format!(
                    "--{} {}",
                    key.replace('_', "-"),
                    value
                        .trim_matches(['[', ']'])
                        .replace(", ", ",")
                        .replace("\"\\t\"", "tab")
                )
            }
            None => part.to_owned(),
        };
    let rewrite_help = |help: &String| {
        let help = help
            .replace("under `data`, add", &format!("run `{command}` again with"))
            .replace(" under `data`", " to the command");
        let help = help.replace(
            "`path` is relative to the plan's directory",
            "check the name, and the working directory",
        );
        help.split('`')
            .map(rewrite_key)
            .collect::<Vec<_>>()
            .join("`")
    };
    Fault {
        help: fault.help.as_ref().map(rewrite_help),
        span: None,
        ..fault.clone()
    }
}

/// Like `rewrite_fault_help`, for the advice of a warning.
pub fn rewrite_warning_advice(warning: &Warning) -> Warning {
    Warning {
        advice: warning.advice.replace("`encoding`", "`--encoding`"),
        ..warning.clone()
    }
}
