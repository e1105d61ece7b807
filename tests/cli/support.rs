//! A temporary project directory to run plans in, and assertions on their outputs.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

/// Statistics that describe an optimiser's path. `verify` does not compare their values.
pub const PATH_DEPENDENT_STATISTICS: [&str; 4] = [
    "iterations",
    "rotation_criterion_before",
    "rotation_starts_at_best",
    "rotation_optima",
];

/// Resolves `path` against the repository's root.
pub fn resolve_repository_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Lists the files under `directory`, recursively.
pub fn list_files(directory: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(directory)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| {
            if path.is_dir() {
                list_files(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

/// Lists the plans in `pipelines/`, but not the outputs in its subdirectories.
pub fn list_pipelines() -> Vec<PathBuf> {
    let directory = resolve_repository_path("pipelines");
    list_files(&directory)
        .into_iter()
        .filter(|path| path.parent() == Some(&directory))
        .collect()
}

/// Reads `tests/references/<name>.json`, which the R script of that name writes.
pub fn load_reference(name: &str) -> Value {
    serde_json::from_slice(
        &fs::read(resolve_repository_path(&format!(
            "tests/references/{name}.json"
        )))
        .unwrap(),
    )
    .unwrap()
}

pub struct Project(TempDir);

impl Project {
    /// Creates a directory with a copy of each of the repository's `files`, under its file name.
    pub fn with_files(files: &[&str]) -> Self {
        let project = Self(TempDir::new().unwrap());
        for file in files.iter().map(|file| resolve_repository_path(file)) {
            fs::copy(&file, project.0.path().join(file.file_name().unwrap())).unwrap();
        }
        project
    }

    pub fn resolve_path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.resolve_path(name).parent().unwrap()).unwrap();
        fs::write(self.resolve_path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.resolve_path(name)).unwrap()
    }

    /// Builds a command that runs the binary in this directory.
    pub fn build_command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_factorplan"));
        command.current_dir(self.0.path()).args(arguments);
        command
    }

    /// Runs a TOML plan into `out/`, and returns its `results.json`.
    #[track_caller]
    pub fn run_plan(&self, plan: &str) -> Value {
        self.write("plan.toml", plan)
            .build_command(&["run", "plan.toml", "--out", "out"])
            .assert()
            .success();
        serde_json::from_str(&self.read("out/results.json")).unwrap()
    }

    /// Asserts that a TOML plan exits with status 2, writes nothing and prints `expected_phrases`.
    /// Returns stderr.
    #[track_caller]
    pub fn assert_rejected(&self, plan: &str, expected_phrases: &[&str]) -> String {
        let message = self
            .write("plan.toml", plan)
            .assert_file_rejected("plan.toml", expected_phrases);
        crate::remedies::assert_proposed_lines_work(self, plan, &message);
        message
    }

    #[track_caller]
    pub fn assert_file_rejected(&self, plan: &str, expected_phrases: &[&str]) -> String {
        let assertion = self
            .build_command(&["run", plan, "--out", "refused"])
            .assert()
            .code(2);
        let message = String::from_utf8_lossy(&assertion.get_output().stderr).into_owned();
        for phrase in expected_phrases {
            assert!(
                message.contains(phrase),
                "no mention of {phrase:?} in:\n{message}"
            );
        }
        assert!(
            !self.resolve_path("refused").exists(),
            "a rejected run created its output directory"
        );
        message
    }

    /// Reads the last run's score file of `analysis` as a table, with null for a blank cell.
    pub fn read_scores(&self, analysis: &str) -> Value {
        let text = self.read(&format!("out/scores/{analysis}.csv"));
        let lines: Vec<Vec<&str>> = text.lines().map(|line| line.split(',').collect()).collect();
        let parse_scores = |line: &Vec<&str>| {
            line[1..]
                .iter()
                .map(|cell| cell.parse::<f64>().ok())
                .collect::<Vec<_>>()
        };
        serde_json::json!({
            "rows": lines[1..].iter().map(|line| line[0]).collect::<Vec<_>>(),
            "columns": lines[0][1..],
            "values": lines[1..].iter().map(parse_scores).collect::<Vec<_>>(),
        })
    }
}

pub fn collect_strings(list: &Value) -> Vec<&str> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item.as_str().unwrap())
        .collect()
}

/// Returns the cell of `table` with these labels, or NaN if it is null. Panics if a label is
/// absent.
#[track_caller]
pub fn get_cell(table: &Value, row: &str, column: &str) -> f64 {
    let find_index = |side: &str, label: &str| {
        collect_strings(&table[side])
            .iter()
            .position(|candidate| *candidate == label)
    };
    let (Some(row_index), Some(column_index)) =
        (find_index("rows", row), find_index("columns", column))
    else {
        panic!(
            "no cell [{row}, {column}] among {} and {}",
            table["rows"], table["columns"]
        )
    };
    table["values"][row_index][column_index]
        .as_f64()
        .unwrap_or(f64::NAN)
}

/// Lists the codes of an analysis's warnings.
pub fn list_warning_codes(analysis: &Value) -> Vec<&str> {
    analysis["warnings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|warning| warning["code"].as_str().unwrap())
        .collect()
}

/// Asserts that `actual` is within `tolerance` of `expected`. The tolerance is relative for a
/// magnitude over 1.
///
/// NaN is close to nothing, so a value that is missing on both sides fails. Assert `is_null` where
/// that is expected.
#[track_caller]
pub fn assert_close(name: &str, actual: f64, expected: f64, tolerance: f64) {
    let is_close =
        expected.is_finite() && (actual - expected).abs() <= tolerance * expected.abs().max(1.0);
    assert!(is_close, "{name} is {actual}, expected {expected}");
}

/// Removes from `table` each column that is among `null_columns` and holds only nulls.
pub fn remove_null_columns(table: &mut Value, null_columns: &[&str]) {
    for column in null_columns {
        let Some(index) = collect_strings(&table["columns"])
            .iter()
            .position(|label| label == column)
        else {
            continue;
        };
        let rows = table["values"].as_array_mut().unwrap();
        if rows.iter().all(|row| row[index].is_null()) {
            for row in rows {
                row.as_array_mut().unwrap().remove(index);
            }
            table["columns"].as_array_mut().unwrap().remove(index);
        }
    }
}

/// Asserts that every cell of the table `expected` is in `actual`, under the same labels.
///
/// A cell that `expected` stores as null must be stored as null in `actual`. A column with no
/// number fails, so name it to `remove_null_columns` first.
#[track_caller]
pub fn assert_table(name: &str, actual: &Value, expected: &Value, tolerance: f64) {
    let (rows, columns) = (
        collect_strings(&expected["rows"]),
        collect_strings(&expected["columns"]),
    );
    assert!(
        !rows.is_empty() && !columns.is_empty(),
        "{name} has no expected values"
    );
    for (column_index, column) in columns.iter().enumerate() {
        let mut has_number = false;
        for (row_index, row) in rows.iter().enumerate() {
            let (cell_name, actual_value) = (
                format!("{name}[{row}, {column}]"),
                get_cell(actual, row, column),
            );
            match expected["values"][row_index].get(column_index) {
                Some(Value::Null) => assert!(
                    actual_value.is_nan(),
                    "{cell_name} is {actual_value}, expected null"
                ),
                Some(Value::Number(number)) => {
                    assert_close(
                        &cell_name,
                        actual_value,
                        number.as_f64().unwrap(),
                        tolerance,
                    );
                    has_number = true;
                }
                other => panic!("the expected value of {cell_name} is {other:?}"),
            }
        }
        assert!(
            has_number,
            "the column `{column}` of {name} is null on both sides"
        );
    }
}

/// Asserts that every statistic and table of `expected`, an analysis of `results.json`, is in
/// `actual`.
#[track_caller]
pub fn assert_findings(actual: &Value, expected: &Value, tolerance: f64) {
    let get_entries = |key: &str| expected[key].as_object().into_iter().flatten();
    assert!(
        get_entries("statistics")
            .chain(get_entries("tables"))
            .count()
            > 0,
        "there are no expected values"
    );
    for (name, expected_value) in get_entries("statistics") {
        let [actual_value, expected_value] = [&actual["statistics"][name], expected_value]
            .map(|value| value.as_f64().unwrap_or(f64::NAN));
        assert_close(name, actual_value, expected_value, tolerance);
    }
    for (name, table) in get_entries("tables") {
        assert_table(name, &actual["tables"][name], table, tolerance);
    }
}
