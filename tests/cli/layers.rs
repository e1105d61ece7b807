//! Imports go only from a layer to those below it, as docs/architecture.md lists them.

use std::fs;

use crate::support::{list_files, resolve_repository_path};

/// The top-level modules, from the lowest layer up.
const LAYERS: [&[&str]; 10] = [
    &["numeric", "i18n", "progress"],
    &["diagnostic", "files", "memory"],
    &["config"],
    &["data"],
    &["stats"],
    &["results", "document", "saved_model"],
    &["analysis", "render"],
    &["plan"],
    &["engine"],
    &["output", "cli"],
];

/// The modules of `analysis` that are not kinds.
const SHARED_ANALYSIS_MODULES: [&str; 5] = ["common", "context", "interface", "outline", "output"];

/// Resolves the `crate::` and `super::` paths in `source`, the text of `module`, as far as their
/// first brace.
fn list_imports(module: &[String], source: &str) -> Vec<Vec<String>> {
    let code = source.split("\n#[cfg(test)]\nmod tests {").next().unwrap();
    let mut imports = Vec::new();
    for line in code
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"))
    {
        for word in
            line.split(|character: char| !character.is_alphanumeric() && !"_:{".contains(character))
        {
            let segments =
                Vec::from_iter(word.trim_start_matches('{').split("::").map(str::to_owned));
            let parent_count = segments
                .iter()
                .take_while(|segment| *segment == "super")
                .count();
            if segments.len() > 1 && segments[0] == "crate" {
                imports.push(segments[1..].to_vec());
            } else if segments.len() > parent_count && parent_count > 0 {
                imports.push(
                    [
                        &module[..module.len() - parent_count],
                        &segments[parent_count..],
                    ]
                    .concat(),
                );
            }
        }
    }
    imports
}

fn is_allowed(module: &[String], import: &[String]) -> bool {
    let find_layer = |name: &str| LAYERS.iter().position(|layer| layer.contains(&name));
    let (source, target) = (module[0].as_str(), import[0].as_str());
    let source_layer = find_layer(source).unwrap_or_else(|| panic!("`LAYERS` lacks {source}"));
    // This also rejects `crate::Item` and `crate::{...}`, which would hide the layer of the item.
    let Some(target_layer) = find_layer(target) else {
        return false;
    };
    match (source, target) {
        ("render", "analysis") | ("analysis", "render") | ("output", "cli") => false,
        (_, "analysis") => {
            let Some(submodule) = import.get(1) else {
                return false;
            };
            let importer = module.get(1).filter(|_| source == "analysis");
            source_layer >= target_layer
                && (SHARED_ANALYSIS_MODULES.contains(&submodule.as_str())
                    || importer
                        .is_some_and(|importer| importer == submodule || importer == "registry")
                    || (submodule == "registry" && source_layer > target_layer))
        }
        _ => source_layer >= target_layer,
    }
}

#[test]
fn modules_import_only_from_lower_layers() {
    let root = resolve_repository_path("src");
    let mut violations = Vec::new();
    let mut import_count = 0;
    for file in list_files(&root)
        .into_iter()
        .filter(|file| file.extension().is_some_and(|extension| extension == "rs"))
    {
        let path = file.strip_prefix(&root).unwrap().with_extension("");
        let module = path
            .iter()
            .map(|segment| segment.to_string_lossy().into_owned());
        let module = Vec::from_iter(module.filter(|segment| segment != "mod"));
        if ["lib", "main"].contains(&module[0].as_str()) {
            continue;
        }
        for import in list_imports(
            &module,
            &fs::read_to_string(&file).unwrap().replace("\r\n", "\n"),
        ) {
            import_count += 1;
            if !is_allowed(&module, &import) {
                violations.push(format!(
                    "{} imports {}",
                    module.join("::"),
                    import.join("::")
                ));
            }
        }
    }
    assert!(
        import_count > 1000,
        "only {import_count} imports were found"
    );
    assert!(violations.is_empty(), "{violations:#?}");
}

#[test]
fn rejects_upward_and_cross_kind_imports() {
    let check = |module: &str, source: &str| {
        let module = Vec::from_iter(module.split("::").map(str::to_owned));
        is_allowed(&module, &list_imports(&module, source)[0])
    };
    assert!(check("analysis::efa::fit", "use crate::stats::Sample;"));
    assert!(check(
        "analysis::efa",
        "use super::common::selection::Selection;"
    ));
    assert!(check(
        "analysis::registry",
        "Efa(super::efa::options::Efa),"
    ));
    assert!(!check("stats::sample", "use crate::plan::Plan;"));
    assert!(!check("analysis::pca", "use super::efa::options::Efa;"));
    assert!(!check(
        "analysis::common::keys",
        "use crate::analysis::registry::AnalysisEntry;"
    ));
    assert!(!check(
        "engine",
        "use crate::analysis::wave::options::Saved;"
    ));
    assert!(!check("render::docx", "use crate::analysis::common::keys;"));
    assert!(!check("data", "use crate::{Fault, Results};"));
}
