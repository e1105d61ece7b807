//! The output directory and the contents of its files.

mod safety;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::efa::{BFI, create_project, format_csv, format_efa_plan, simulate_ratings};
use crate::support::{Project, list_files};

const KEYS: &str = "active = [\"C*\", \"N*\"]\nfactors = 2\nsave_scores = true";

/// Returns the contents of every file under `directory`, by relative path.
pub fn read_directory_files(directory: &Path) -> BTreeMap<String, Vec<u8>> {
    let to_relative_path = |path: &Path| {
        path.strip_prefix(directory)
            .unwrap()
            .to_string_lossy()
            .replace('\\', "/")
    };
    list_files(directory)
        .iter()
        .map(|path| (to_relative_path(path), fs::read(path).unwrap()))
        .collect()
}

#[test]
fn outputs_are_independent_of_thread_count_and_directory() {
    let mut rows = simulate_ratings(1, 40_000, 8, 2, 0.7);
    for (index, row) in rows.iter_mut().enumerate() {
        row[0] += (index % 997) as f64 / 1000.0;
    }
    let keys = "active = [\"*\"]\nfactors = { rule = \"parallel\", replicates = 20 }\nmethod = \
                \"ml\"\nbootstrap = 20\nsave_scores = true";
    let outputs = ["1", "2", "5"].map(|threads| {
        let project = Project::with_files(&[]);
        project
            .write("data.csv", format_csv("a,b,c,d,e,f,g,h", &rows))
            .write(
                "plan.toml",
                format_efa_plan("[data]\npath = \"data.csv\"", keys),
            );
        project
            .build_command(&[
                "run",
                project.resolve_path("plan.toml").to_str().unwrap(),
                "--threads",
                threads,
            ])
            .assert()
            .success();
        read_directory_files(&project.resolve_path("reports/plan"))
    });
    assert!(outputs[0].len() > 8 && outputs[0] == outputs[1] && outputs[0] == outputs[2]);
}

#[test]
fn results_list_their_files_and_a_rerun_removes_only_those() {
    let project = create_project();
    let listed = project.run_plan(&format_efa_plan(BFI, KEYS))["files"].clone();
    assert_eq!(
        serde_json::json!(
            read_directory_files(&project.resolve_path("out"))
                .keys()
                .collect::<Vec<_>>()
        ),
        listed
    );
    project
        .write("out/notes.txt", "mine")
        .write("out/figures/mine.svg", "mine");
    project.run_plan(&format_efa_plan(
        BFI,
        "active = [\"N*\"]\nfactors = 1\n[report]\nformats = [\"html\"]",
    ));
    assert_eq!(
        Vec::from_iter(read_directory_files(&project.resolve_path("out")).into_keys()),
        [
            "figures/mine.svg",
            "notes.txt",
            "report.html",
            "results.json"
        ]
    );
}

#[test]
fn rejected_run_leaves_the_outputs_unchanged() {
    let project = create_project();
    project.run_plan(&format_efa_plan(
        BFI,
        "active = [\"N*\"]\nfactors = 1\n[report]\nformats = [\"html\"]",
    ));
    project.write("out/report.md", "my own notes");
    let before = read_directory_files(&project.resolve_path("out"));
    let singular =
        format!("{BFI}\n[[prepare]]\nstep = \"sum\"\ncolumns = [\"N1\", \"N2\"]\ninto = \"N6\"");
    for (name, text, cause) in [
        ("plan.toml", format_efa_plan(BFI, KEYS), "`report.md`"),
        ("plan.toml", format_efa_plan(&singular, KEYS), "singular"),
        ("other.toml", format_efa_plan(BFI, KEYS), "`plan.toml`"),
    ] {
        let assertion = project
            .write(name, text)
            .build_command(&["run", name, "--out", "out"])
            .assert()
            .code(2);
        assert!(String::from_utf8_lossy(&assertion.get_output().stderr).contains(cause));
        assert!(read_directory_files(&project.resolve_path("out")) == before);
    }
}

#[test]
fn edited_manifest_cannot_delete_other_files() {
    let project = create_project();
    project.run_plan(&format_efa_plan(BFI, KEYS));
    project.write("out/notes.txt", "mine").write(
        "out/results.json",
        project.read("out/results.json").replace(
            "\"files\": [",
            "\"files\": [\"../bfi.csv\", \"scores/../../bfi.csv\", \"notes.txt\", ",
        ),
    );
    project.run_plan(&format_efa_plan(BFI, KEYS));
    assert!(
        project.resolve_path("bfi.csv").exists() && project.resolve_path("out/notes.txt").exists()
    );
}

#[test]
fn recovers_from_a_run_interrupted_between_renames() {
    let project = create_project();
    project.run_plan(&format_efa_plan(BFI, KEYS));
    let expected_files = read_directory_files(&project.resolve_path("out"));
    project
        .write("out/.factorplan-staging/scores--a.csv", "half a file")
        .write(
            "out/.factorplan-staging/results.json",
            &expected_files["results.json"],
        );
    fs::remove_file(project.resolve_path("out/results.json"))
        .and(fs::remove_file(project.resolve_path("out/scores/a.csv")))
        .unwrap();
    project.run_plan(&format_efa_plan(BFI, KEYS));
    assert!(read_directory_files(&project.resolve_path("out")) == expected_files);
}

#[test]
fn each_of_several_plans_gets_a_subdirectory() {
    let project = create_project();
    project
        .write("one.toml", format_efa_plan(BFI, KEYS))
        .write("two.toml", format_efa_plan(BFI, KEYS))
        .write("bad.toml", "")
        .write("One.yaml", "");
    project
        .build_command(&["run", "one.toml", "One.yaml", "--out", "all"])
        .assert()
        .code(2);
    assert!(!project.resolve_path("all").exists());
    project
        .build_command(&["run", "one.toml", "bad.toml", "two.toml", "--out", "all"])
        .assert()
        .code(2);
    assert!(
        project.resolve_path("all/one/report.html").exists()
            && project.resolve_path("all/two/report.html").exists()
    );
}

#[test]
fn ids_appear_only_in_git_ignored_score_files() {
    let project = create_project();
    let data = format!(
        "{BFI}\n[[prepare]]\nstep = \"drop_rows\"\ncolumn = \"id\"\nvalues = [61617, 70001]"
    );
    project.run_plan(&format_efa_plan(&data, KEYS));
    assert!(
        project.read("out/scores/.gitignore").ends_with("\n*\n")
            && project
                .read("out/scores/a.csv")
                .starts_with("id,F1,F2\n61618,")
    );
    for (name, bytes) in read_directory_files(&project.resolve_path("out"))
        .into_iter()
        .filter(|(name, _)| !name.starts_with("scores/"))
    {
        let text = String::from_utf8(bytes).unwrap();
        assert!(
            text.split(|c: char| !c.is_ascii_digit() && c != '.')
                .all(|token| !["61617", "61618", "70001"].contains(&token)),
            "{name}"
        );
    }
}
