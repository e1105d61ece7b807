//! A run never destroys a user's file: an edited output, a link's target, or the outputs of a
//! concurrent run.

use std::fs;

use serde_json::Value;

use super::read_directory_files;
use crate::efa::{BFI, create_project, format_efa_plan};
use crate::support::{Project, collect_strings};

fn format_plan(formats: &str, has_scores: bool) -> String {
    format_efa_plan(
        BFI,
        &format!(
            "active = [\"N*\"]\nfactors = 1\nsave_scores = {has_scores}\n[report]\nformats = \
             [{formats}]"
        ),
    )
}

/// Runs `text` into `out/`, and returns the messages.
#[track_caller]
fn run_expecting(project: &Project, text: &str, exit_code: i32) -> String {
    let run = project
        .write("plan.toml", text)
        .build_command(&["run", "plan.toml", "--out", "out"])
        .assert()
        .code(exit_code);
    String::from_utf8_lossy(&run.get_output().stderr).into_owned()
}

#[track_caller]
fn assert_manifest_matches_directory(project: &Project) {
    let results: Value = serde_json::from_str(&project.read("out/results.json")).unwrap();
    assert_eq!(
        Vec::from_iter(read_directory_files(&project.resolve_path("out")).keys()),
        collect_strings(&results["files"])
    );
}

#[test]
fn edited_output_is_neither_overwritten_nor_deleted() {
    for file in [
        "report.md",
        "tables.xlsx",
        "figures/a_scree.svg",
        "scores/a.csv",
    ] {
        let project = create_project();
        let text = format_plan("\"markdown\", \"xlsx\"", true);
        project.run_plan(&text);
        let path = format!("out/{file}");
        project.write(
            &path,
            [
                fs::read(project.resolve_path(&path)).unwrap(),
                b"edited".to_vec(),
            ]
            .concat(),
        );
        let before = read_directory_files(&project.resolve_path("out"));
        assert!(
            run_expecting(&project, &text, 2).contains(&format!("`{file}` in `out` has changed"))
        );
        assert!(read_directory_files(&project.resolve_path("out")) == before);

        assert!(
            run_expecting(&project, &format_plan("\"html\"", false), 0).contains("outputs_kept")
        );
        let after = read_directory_files(&project.resolve_path("out"));
        assert!(after[file] == before[file]);
        assert_eq!(
            after.contains_key("scores/.gitignore"),
            file.starts_with("scores/")
        );
    }
}

#[test]
fn windows_line_endings_do_not_count_as_an_edit() {
    let project = create_project();
    project.run_plan(&format_plan("\"markdown\"", true));
    for (file, bytes) in read_directory_files(&project.resolve_path("out")) {
        project.write(
            &format!("out/{file}"),
            String::from_utf8(bytes).unwrap().replace('\n', "\r\n"),
        );
    }
    project.run_plan(&format_plan("\"html\"", false));
    assert_manifest_matches_directory(&project);
}

#[test]
fn ignored_scores_are_replaced_after_results_are_pulled() {
    let (local, remote, text) = (
        create_project(),
        create_project(),
        format_plan("\"html\"", true),
    );
    local.run_plan(&text);
    remote.run_plan(&text.replace("N*", "C*"));
    for file in ["out/results.json", "out/report.html"] {
        local.write(file, remote.read(file));
    }
    local.run_plan(&text.replace("N*", "E*"));
    assert_manifest_matches_directory(&local);
}

#[test]
fn outputs_without_checksums_are_backed_up_once() {
    let project = create_project();
    let mut results = project.run_plan(&format_plan("\"markdown\", \"html\"", false));
    results
        .as_object_mut()
        .unwrap()
        .remove("checksums")
        .unwrap();
    project
        .write("out/results.json", results.to_string())
        .write("out/report.md", "edited");
    let text = format_plan("\"markdown\"", false);
    assert!(run_expecting(&project, &text, 0).contains("previous-outputs"));
    assert_eq!(project.read("out/previous-outputs/report.md"), "edited");
    assert_eq!(project.read("out/previous-outputs/.gitignore"), "*\n");
    assert!(!run_expecting(&project, &text, 0).contains("previous-outputs"));
    fs::remove_dir_all(project.resolve_path("out/previous-outputs")).unwrap();
    assert_manifest_matches_directory(&project);
}

#[test]
#[cfg(unix)]
fn symbolic_links_are_never_followed() {
    use std::os::unix::fs::symlink;
    let links = [
        (".factorplan-staging", "", 2),
        (".factorplan-staging/lock", "a.csv", 0),
        (".factorplan-staging/.gitignore", "a.csv", 0),
        (".factorplan-staging/report.html", "a.csv", 0),
        (".factorplan-staging/results.json", "a.csv", 0),
        (".factorplan-staging/inner", "", 0),
        ("scores", "", 2),
        ("scores/a.csv", "a.csv", 2),
        ("scores/.gitignore", "a.csv", 2),
        ("report.html", "a.csv", 2),
    ];
    for (link, target, exit_code) in links {
        let project = create_project();
        let text = format_plan("\"html\"", true);
        project.run_plan(&text);
        // The copy has the recorded checksum, so only the link's type protects it.
        project.write("outside/a.csv", project.read("out/scores/a.csv"));
        let (link_path, before) = (
            project.resolve_path(&format!("out/{link}")),
            read_directory_files(&project.resolve_path("outside")),
        );
        _ = fs::remove_dir_all(&link_path).or_else(|_| fs::remove_file(&link_path));
        fs::create_dir_all(link_path.parent().unwrap()).unwrap();
        symlink(project.resolve_path("outside").join(target), link_path).unwrap();
        run_expecting(&project, &text, exit_code);
        project.write("plan.toml", format_plan("\"markdown\"", false));
        project
            .build_command(&["run", "plan.toml", "--out", "out"])
            .output()
            .unwrap();
        assert!(
            read_directory_files(&project.resolve_path("outside")) == before,
            "{link}"
        );
    }
}

#[test]
fn manifest_is_read_under_the_lock() {
    let project = create_project();
    project.write(
        "first/plan.toml",
        format_plan("\"html\"", false).replace("bfi.csv", "../bfi.csv"),
    );
    let plan_file = factorplan::PlanFile::read(project.resolve_path("first/plan.toml")).unwrap();
    let directory =
        factorplan::OutputFolder::open(&project.resolve_path("out"), &plan_file).unwrap();
    project.run_plan(&format_plan("\"markdown\"", true));
    factorplan::run(project.resolve_path("first/plan.toml"))
        .unwrap()
        .write(&directory, &factorplan::Silent)
        .unwrap();
    assert_manifest_matches_directory(&project);
}

#[test]
fn concurrent_runs_leave_consistent_outputs() {
    let project = create_project();
    let variants = [
        ("\"html\"", true),
        ("\"markdown\"", false),
        ("\"csv\"", true),
        ("\"html\"", false),
    ];
    std::thread::scope(|scope| {
        for (index, (formats, has_scores)) in variants.into_iter().enumerate() {
            let path = format!("{index}/plan.toml");
            project.write(
                &path,
                format_plan(formats, has_scores).replace("bfi.csv", "../bfi.csv"),
            );
            let mut command = project.build_command(&["run", &path, "--out", "out"]);
            scope.spawn(move || command.assert().success());
        }
    });
    assert_manifest_matches_directory(&project);
}

#[cfg(target_os = "linux")]
fn run_in_shell(project: &Project, script: &str) -> assert_cmd::assert::Assert {
    let mut command = assert_cmd::Command::new("sh");
    command
        .current_dir(project.resolve_path(""))
        .args(["-c", script, env!("CARGO_BIN_EXE_factorplan")])
        .assert()
}

#[test]
#[cfg(target_os = "linux")]
fn unwritable_standard_output_is_an_error() {
    let project = create_project();
    project.run_plan(&format_plan("\"html\"", false));
    for arguments in [
        "check plan.toml",
        "diff out out",
        "schema",
        "explain heywood",
        "completions bash",
        "--help",
    ] {
        let run = run_in_shell(&project, &format!("\"$0\" {arguments} >/dev/full")).code(2);
        assert!(
            String::from_utf8_lossy(&run.get_output().stderr)
                .contains("cannot write to standard output")
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn failed_write_leaves_no_file() {
    let project = create_project();
    let before = read_directory_files(&project.resolve_path(""));
    for arguments in ["init bfi.csv", "templates"] {
        // With the signal ignored, a write past the size limit fails as on a full disk.
        run_in_shell(
            &project,
            &format!("trap '' XFSZ; ulimit -f 0; \"$0\" {arguments}"),
        )
        .code(2);
        assert!(
            read_directory_files(&project.resolve_path("")) == before,
            "{arguments}"
        );
    }
}
