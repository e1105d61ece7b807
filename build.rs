//! Compiles the translation catalogues into a sorted table, which `tr!` checks at compile time.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

const CATALOGUE_DIRECTORY: &str = "locales/pt";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={CATALOGUE_DIRECTORY}");
    let mut translations = BTreeMap::new();
    for entry in fs::read_dir(CATALOGUE_DIRECTORY)? {
        let path = entry?.path();
        if path.extension().is_none_or(|extension| extension != "toml") {
            continue;
        }
        let catalogue: BTreeMap<String, String> = toml::from_str(&fs::read_to_string(&path)?)
            .map_err(|error| format!("{}: {error}", path.display()))?;
        for (english, portuguese) in catalogue {
            if translations.insert(english.clone(), portuguese).is_some() {
                return Err(format!("{english:?} is in two catalogues").into());
            }
        }
    }
    let table = format!("&{:?}", Vec::from_iter(translations));
    fs::write(
        PathBuf::from(env::var("OUT_DIR")?).join("portuguese.rs"),
        table,
    )?;
    Ok(())
}
