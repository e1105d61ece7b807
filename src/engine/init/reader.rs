//! Reads the data files as the plan will, in each layout that they might have.

use std::path::Path;

use indexmap::IndexSet;
use serde_json::{Map, Value as Json, json};

use crate::config::syntax::Syntax;
use crate::data::{Dataset, Reading, Source};
use crate::diagnostic::Faults;
use crate::plan::PlanFile;
use crate::progress::Progress;

/// A longer header gets a short name.
const MAX_NAME_LENGTH: usize = 32;

/// The data files, with the keys of `data` that say how to read them.
pub struct Reader<'a> {
    pub plan_path: &'a Path,
    pub keys: Map<String, Json>,
    pub progress: &'a dyn Progress,
}

pub struct FileData {
    pub dataset: Dataset,
    pub reading: Reading,
    /// The columns that a plan can name, those that were not read included.
    pub header: Vec<String>,
    /// The column that tells stacked files apart.
    pub source: Option<String>,
}

/// Data with one row per respondent, and the plan keys that are needed to read it.
pub struct RowData {
    pub data: FileData,
    /// `source` and `rename`.
    pub keys: Map<String, Json>,
    /// The columns that only some of the stacked files have.
    pub unshared_columns: IndexSet<String>,
}

impl Reader<'_> {
    /// Opens the data as a plan would, with `overrides` added to the keys.
    fn open_source<T>(
        &self,
        overrides: Json,
        use_source: impl FnOnce(Source) -> Result<T, Faults>,
    ) -> Result<T, Faults> {
        let mut keys = self.keys.clone();
        keys.extend(overrides.as_object().cloned().unwrap_or_default());
        let lines: String = keys
            .iter()
            .map(|(key, value)| Syntax::Toml.format_entry(key, value) + "\n")
            .collect();
        let text = format!("[data]\n{lines}[[analysis]]\nname = \"a\"\nkind = \"efa\"\n");
        let file = PlanFile::from_text(self.plan_path.to_owned(), text, Syntax::Toml);
        let mut faults = Faults::default();
        let partial_plan = file.parse(&mut faults);
        if let Some(partial_plan) = &partial_plan {
            partial_plan.plan.data.validate(&mut faults);
        }
        let partial_plan = faults
            .into_result(partial_plan)?
            .expect("a plan without errors is parsed");
        use_source(Source::open(file.folder(), &partial_plan.plan.data)?)
    }

    fn read_source(
        &self,
        source: Source,
        is_used: impl Fn(&str) -> bool,
    ) -> Result<FileData, Faults> {
        let header = source.list_columns().to_vec();
        let (dataset, reading) = source.read(is_used, self.progress)?;
        Ok(FileData {
            dataset,
            reading,
            header,
            source: None,
        })
    }

    pub fn read_layout(&self, layout: &str) -> Result<FileData, Faults> {
        self.open_source(json!({ "layout": layout }), |source| {
            self.read_source(source, |_| true)
        })
    }

    /// Reads the columns that all files have, under short names. `stacked_paths` is empty for a
    /// single file.
    pub fn read_rows(&self, stacked_paths: &[String]) -> Result<RowData, Faults> {
        let mut header = Vec::new();
        let mut renames = Map::new();
        let unchanged = self.open_source(json!({}), |source| {
            (header, renames) = (source.list_columns().to_vec(), list_short_names(&source));
            (renames.is_empty() && stacked_paths.is_empty())
                .then(|| self.read_source(source, |_| true))
                .transpose()
        })?;
        let mut keys = Map::new();
        let mut unshared_columns = IndexSet::new();
        if let Some(data) = unchanged {
            return Ok(RowData {
                data,
                keys,
                unshared_columns,
            });
        }
        let first: IndexSet<String> = header.into_iter().collect();
        for path in stacked_paths.iter().skip(1) {
            // Naming the first file too keeps valid a key such as `sheet` that only that one has a
            // use for.
            let columns: IndexSet<String> = self
                .open_source(json!({ "path": [path, &stacked_paths[0]] }), |source| {
                    Ok(source.list_columns().iter().cloned().collect())
                })?;
            let get_short_name = |column: &String| {
                renames
                    .get(column)
                    .and_then(Json::as_str)
                    .unwrap_or(column)
                    .to_owned()
            };
            unshared_columns.extend(first.symmetric_difference(&columns).map(get_short_name));
        }
        let mut source = (!stacked_paths.is_empty()).then(|| "source".to_owned());
        if let Some(name) = &mut source {
            while first.contains(name) || unshared_columns.contains(name) {
                *name += "_file";
            }
            keys.insert("source".to_owned(), name.as_str().into());
        }
        if !renames.is_empty() {
            keys.insert("rename".to_owned(), renames.into());
        }
        let data = self.open_source(keys.clone().into(), |source| {
            self.read_source(source, |column| !unshared_columns.contains(column))
        })?;
        Ok(RowData {
            data: FileData { source, ..data },
            keys,
            unshared_columns,
        })
    }
}

/// Returns new names for the columns whose headers are long or duplicated.
fn list_short_names(source: &Source) -> Map<String, Json> {
    let repeated: foldhash::HashMap<&str, &str> = source.iter_duplicate_names().collect();
    let taken: foldhash::HashSet<&String> = source.list_columns().iter().collect();
    let rename_column = |(column, number): (&String, usize)| {
        let header = repeated.get(column.as_str()).copied().unwrap_or(column);
        let mut short = if header.chars().count() > MAX_NAME_LENGTH {
            format!("q{number}")
        } else if header != column {
            format!("{header}_{number}")
        } else {
            return None;
        };
        while taken.contains(&short) {
            short.push('_');
        }
        Some((column.clone(), short.into()))
    };
    source
        .list_columns()
        .iter()
        .zip(1..)
        .filter_map(rename_column)
        .collect()
}
