//! No output outside `scores/` holds one respondent's value or text.

use crate::efa::simulate_ratings;
use crate::output::read_directory_files;
use crate::support::{Project, assert_table};

/// 200 employees. Row 7 has the only "Executive office" and the top salary.
fn write_staff() -> Project {
    let mut text = "a,b,c,d,salary,age,department\n".to_owned();
    for (index, row) in simulate_ratings(5, 200, 4, 1, 0.7).iter().enumerate() {
        let salary = if index == 7 {
            187_654
        } else {
            31_237 + 197 * index
        };
        let department = if index == 7 {
            "Executive office"
        } else {
            ["Sales", "Design", "Support"][index % 3]
        };
        let answers = row
            .iter()
            .map(|answer| format!("{answer},"))
            .collect::<String>();
        text += &format!("{answers}{salary},{},{department}\n", 19 + index * 7 % 45);
    }
    let project = Project::with_files(&[]);
    project.write("staff.csv", text);
    project
}

fn format_plan(keys: &str) -> String {
    format!(
        "[data]\npath = \"staff.csv\"\n[report]\nformats = [\"html\", \"markdown\", \
         \"csv\"]\n[[analysis]]\nname = \"a\"\n{keys}"
    )
}

#[track_caller]
fn assert_not_stored(project: &Project, phrases: &[&str]) {
    for (file, bytes) in read_directory_files(&project.resolve_path("out"))
        .into_iter()
        .filter(|(file, _)| !file.starts_with("scores/"))
    {
        let text = String::from_utf8(bytes).unwrap();
        for phrase in phrases {
            assert!(!text.contains(phrase), "{file} has {phrase:?}");
        }
    }
}

#[test]
fn outputs_omit_the_minimum_and_maximum_of_a_measurement() {
    let project = write_staff();
    project.run_plan(&format_plan(
        "kind = \"pca\"\nactive = [\"a:age\"]\nfactors = 2\nsave_model = true",
    ));
    assert_not_stored(&project, &["187654", "187,654", "31237", "31,237"]);
    assert!(
        project
            .read("out/a.model.json")
            .contains("\"high\": 200000")
    );

    project.write("model.json", project.read("out/a.model.json"));
    project.write(
        "staff.csv",
        project.read("staff.csv").replace("187654", "7654321"),
    );
    let wave = project.write(
        "plan.toml",
        format_plan("kind = \"pca\"\nsaved_model = \"model.json\""),
    );
    let assertion = wave
        .build_command(&["run", "plan.toml", "--out", "out"])
        .assert()
        .success();
    assert!(String::from_utf8_lossy(&assertion.get_output().stderr).contains("`salary` = 7654321"));
    assert_not_stored(&project, &["7654321", "7,654,321"]);
}

#[test]
fn saved_model_scores_a_rare_level_without_storing_its_text() {
    for action in ["passive", "merge"] {
        let project = write_staff();
        let keys = format!(
            "active = [\"a:d\", \"department\"]\nrare = {{ below = 0.02, action = \"{action}\" }}"
        );
        project.run_plan(&format_plan(&format!(
            "kind = \"mca\"\n{keys}\nsave_model = true\nsave_scores = true"
        )));
        assert_not_stored(&project, &["Executive"]);
        project
            .build_command(&[
                "score",
                "out/a.model.json",
                "staff.csv",
                "--out",
                "out/scores/again.csv",
            ])
            .assert()
            .success();
        assert_table(
            action,
            &project.read_scores("again"),
            &project.read_scores("a"),
            1e-7,
        );
    }
}

#[test]
fn wave_prints_a_rare_unseen_level_without_storing_it() {
    let project = write_staff();
    let data = project.read("staff.csv");
    project.write("staff.csv", data.replace("Executive office", "Sales"));
    project.run_plan(&format_plan(
        "kind = \"mca\"\nactive = [\"a:d\", \"department\"]\nsave_model = true",
    ));
    project
        .write("model.json", project.read("out/a.model.json"))
        .write("staff.csv", data);
    project.write(
        "plan.toml",
        format_plan("kind = \"mca\"\nsaved_model = \"model.json\""),
    );
    let assertion = project
        .build_command(&["run", "plan.toml", "--out", "out"])
        .assert()
        .success();
    assert!(
        String::from_utf8_lossy(&assertion.get_output().stderr)
            .contains("department=Executive office")
    );
    assert_not_stored(&project, &["Executive"]);
}

#[test]
fn wave_omits_the_rare_level_text_of_a_format_1_model() {
    let project = write_staff();
    let keys = "active = [\"a:d\", \"department\"]\nrare = { below = 0.02, action = \"passive\" \
                }\nsave_model = true";
    project.run_plan(&format_plan(&format!(
        "kind = \"mca\"\n{keys}\nsupplementary = {{ min_group_size = 1 }}"
    )));
    let model = project
        .read("out/a.model.json")
        .replacen("\"format\": 2", "\"format\": 1", 1);
    assert!(model.contains("Executive"));
    let wave = project
        .write("model.json", model)
        .run_plan(&format_plan("kind = \"mca\"\nsaved_model = \"model.json\""));
    assert_eq!(wave["analyses"]["a"]["statistics"]["n"], 200);
    assert_not_stored(&project, &["Executive"]);
}
