use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use super::{build_survey_plan, create_data_project, read_clean_survey};
use crate::support::{Project, resolve_repository_path};

fn capture_stdout(arguments: &[&str]) -> String {
    String::from_utf8(
        Project::with_files(&[])
            .build_command(arguments)
            .assert()
            .success()
            .get_output()
            .stdout
            .clone(),
    )
    .unwrap()
}

#[test]
fn explains_a_code_and_suggests_a_misspelled_one() {
    assert!(capture_stdout(&["explain", "error[ragged_row]:"]).contains("more or fewer cells"));
    let assertion = Project::with_files(&[])
        .build_command(&["explain", "raged_row"])
        .assert()
        .code(2);
    assert!(
        String::from_utf8_lossy(&assertion.get_output().stderr)
            .contains("did you mean `ragged_row`?")
    );
}

#[test]
fn documents_and_completes_every_command() {
    let help = capture_stdout(&["--help"]);
    let listed = help
        .split("Commands:\n")
        .nth(1)
        .unwrap()
        .lines()
        .map_while(|line| line.split_whitespace().next());
    let commands: Vec<&str> = listed.filter(|command| *command != "help").collect();
    assert!(commands.len() >= 6 && help.contains("Example:"));
    let scripts =
        ["bash", "zsh", "fish", "powershell"].map(|shell| capture_stdout(&["completions", shell]));
    for command in commands {
        assert!(
            capture_stdout(&[command, "--help"])
                .contains(&format!("Example:\n  factorplan {command}"))
        );
        assert!(scripts.iter().all(|script| script.contains(command)));
    }
}

struct ChildGuard(Child);

impl Drop for ChildGuard {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
fn watch_reruns_on_each_save_and_survives_an_invalid_plan() {
    let project = create_data_project(read_clean_survey());
    project.write("plan.toml", "[data");
    let mut command = Command::new(env!("CARGO_BIN_EXE_factorplan"));
    command
        .current_dir(project.resolve_path(""))
        .args(["run", "plan.toml", "--watch", "--out", "out"])
        .stderr(Stdio::piped());
    let mut watcher = ChildGuard(command.spawn().unwrap());
    let (sender, lines) = mpsc::channel();
    let output = BufReader::new(watcher.0.stderr.take().unwrap());
    std::thread::spawn(move || {
        output
            .lines()
            .map_while(Result::ok)
            .try_for_each(|line| sender.send(line))
    });
    let wait_for_run = || {
        let lines = std::iter::repeat_with(|| lines.recv_timeout(Duration::from_secs(60)).unwrap());
        lines
            .take_while(|line| !line.starts_with("Watching"))
            .collect::<String>()
    };
    assert!(wait_for_run().contains("plan_syntax"));
    project.write("plan.toml", build_survey_plan(""));
    assert!(wait_for_run().contains("Wrote") && project.read("out/report.md").contains("120 rows"));
    std::fs::remove_file(project.resolve_path("plan.toml")).unwrap();
    assert!(wait_for_run().contains("no such file"));
    project.write("plan.toml", build_survey_plan(""));
    wait_for_run();
    project.write(
        "data",
        read_clean_survey() + "121,1,2,3,4,5,6,1,2,3,Goiás\n",
    );
    assert!(wait_for_run().contains("Wrote") && project.read("out/report.md").contains("121 rows"));
}

#[cfg(target_os = "linux")]
#[test]
fn open_launches_the_report_or_warns() {
    use std::os::unix::fs::PermissionsExt;

    let project = create_data_project(read_clean_survey());
    project.write("plan.toml", build_survey_plan(""));
    let run = || {
        project
            .build_command(&["run", "plan.toml", "--open"])
            .env("PATH", project.resolve_path("bin"))
            .assert()
            .success()
    };
    assert!(String::from_utf8_lossy(&run().get_output().stderr).contains("not_opened"));
    project.write("bin/xdg-open", "#!/bin/sh\necho \"$1\" > opened");
    std::fs::set_permissions(
        project.resolve_path("bin/xdg-open"),
        std::fs::Permissions::from_mode(0o755),
    )
    .unwrap();
    run();
    let opened = (0..600).find_map(|_| {
        std::thread::sleep(Duration::from_millis(50));
        std::fs::read_to_string(project.resolve_path("opened"))
            .ok()
            .filter(|text| text.ends_with('\n'))
    });
    assert!(opened.unwrap().ends_with("reports/plan/report.html\n"));
}

/// Runs each `sh` block, applies each `diff` block, and looks for each `text` block in the output.
#[test]
fn tutorial_commands_give_the_documented_output() {
    let project = Project::with_files(&["examples/data/bfi.csv"]);
    let tutorial = std::fs::read_to_string(resolve_repository_path("docs/tutorial.md"))
        .unwrap()
        .replace('\r', "");
    let mut output = String::new();
    let mut commands = 0;
    for (kind, block) in tutorial
        .split("```")
        .skip(1)
        .step_by(2)
        .map(|block| block.split_once('\n').unwrap())
    {
        let get_diff_side = |sign: char| {
            block
                .lines()
                .filter(|line| line.starts_with([sign, ' ']))
                .map(|line| &line[1..])
                .collect::<Vec<_>>()
                .join("\n")
        };
        match kind {
            "sh" => {
                let words = block
                    .strip_prefix("./factorplan ")
                    .unwrap()
                    .split_whitespace();
                let arguments: Vec<&str> = words
                    .filter(|word| !["--open", "--watch"].contains(word))
                    .collect();
                let result = project.build_command(&arguments).output().unwrap();
                output = String::from_utf8_lossy(&[result.stdout, result.stderr].concat())
                    .replace('\\', "/");
                assert_eq!(
                    result.status.success(),
                    !output.contains("error["),
                    "{output}"
                );
                commands += 1;
            }
            "diff" => {
                assert!(
                    project.read("bfi.toml").contains(&get_diff_side('-')),
                    "{block}"
                );
                project.write(
                    "bfi.toml",
                    project
                        .read("bfi.toml")
                        .replacen(&get_diff_side('-'), &get_diff_side('+'), 1),
                );
            }
            "text" => {
                for line in block.lines() {
                    assert!(
                        output.contains(line.trim_end_matches('…').trim()),
                        "no {line:?} in:\n{output}"
                    );
                }
            }
            "toml" => assert!(project.read("bfi.toml").contains(block), "{block}"),
            _ => panic!("a block of {kind:?} is not checked"),
        }
    }
    assert!(
        commands >= 6
            && project
                .resolve_path("reports/bfi/scores/factors.csv")
                .exists()
            && !output.contains("error[")
    );
}
