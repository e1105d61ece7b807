use super::{
    assert_matches_reference, build_plan, create_project, run_analysis, write_expanded_survey,
};
use crate::support::{
    Project, assert_close, assert_findings, collect_strings, get_cell, list_warning_codes,
};

fn plan_survey(data: &str, keys: &str) -> String {
    build_plan(data, "mca", &format!("active = [\"Tea:sugar\"]\n{keys}"))
}

#[test]
fn matches_factominer_for_each_missing_policy_and_row_selection() {
    let project = create_project();
    let cases = [
        (
            "passive",
            "",
            "dimensions = 3\nsupplementary = { categorical = [\"sex\"], levels = { \"*\" = \
             [\"green\"] } }",
        ),
        (
            "level",
            "",
            "save_contributions = true\ndimensions = 3\nmissing = \"level\"\nsupplementary = { \
             categorical = [\"sex\"] }",
        ),
        ("listwise", "", "dimensions = 3\nmissing = \"listwise\""),
        (
            "weighted",
            "weight = \"weight\"",
            "dimensions = 3\nsupplementary = { categorical = [\"sex\"] }",
        ),
        (
            "individuals",
            "",
            "dimensions = 3\nmissing = \"level\"\nsupplementary = { min_group_size = 1, where = { \
             column = \"age\", min = 60 } }",
        ),
        (
            "women",
            "",
            "dimensions = 2\nmissing = \"level\"\nwhere = { column = \"sex\", values = [\"F\"] \
             }\nsupplementary = { min_group_size = 1 }",
        ),
        (
            "burt",
            "",
            "dimensions = 3\nmissing = \"level\"\nmethod = \"burt\"\nsupplementary = { \
             categorical = [\"sex\"] }",
        ),
    ];
    for (reference_name, data, keys) in cases {
        println!("{reference_name}");
        let actual = assert_matches_reference(
            &project,
            &plan_survey(&format!("tea-survey.csv\n{data}"), keys),
            reference_name,
            1e-8,
        );
        assert_eq!(
            list_warning_codes(&actual).contains(&"incomplete_rows"),
            reference_name == "listwise"
        );
    }
}

#[test]
fn leaves_scores_of_incomplete_rows_blank() {
    let project = create_project();
    run_analysis(
        &project,
        &plan_survey(
            "tea-survey.csv",
            "missing = \"listwise\"\nsave_scores = true",
        ),
    );
    let data = project.read("tea-survey.csv");
    let scores = project.read("out/scores/a.csv");
    assert_eq!(data.lines().count(), scores.lines().count());
    assert!(
        data.lines()
            .zip(scores.lines())
            .all(|(values, scores)| values.contains(",,") == scores.ends_with(','))
    );
}

#[test]
fn adjusted_method_matches_mjca_and_detects_arch_effect() {
    let keys = "active = [\"A:D\"]\nmethod = \"adjusted\"\ndimensions = 3\nsupplementary = { \
                categorical = [\"sex\"] }";
    assert_matches_reference(
        &create_project(),
        &build_plan("wg93.csv", "mca", keys),
        "adjusted",
        1e-8,
    );
    let rows = (0..120).map(|row| {
        format!(
            "{},{},{}\n",
            row / 24,
            (row + 6) / 26,
            (row + 3 * (row % 5)) / 27
        )
    });
    let project = Project::with_files(&[]);
    project.write(
        "scale.csv",
        rows.fold("p,q,r\n".to_owned(), |text, line| text + &line),
    );
    assert!(
        list_warning_codes(&run_analysis(
            &project,
            &build_plan("scale.csv", "mca", "active = [\"*\"]")
        ))
        .contains(&"arch_effect")
    );
}

#[test]
fn counts_equal_repeated_rows() {
    let project = create_project();
    let keys = "supplementary = { categorical = [\"sex\"], numeric = [\"age\"] }\nrare = { action \
                = \"merge\" }";
    write_expanded_survey(&project);
    let counted = run_analysis(
        &project,
        &plan_survey("tea-survey.csv\ncount = \"count\"", keys),
    );
    assert_findings(
        &counted,
        &run_analysis(&project, &plan_survey("expanded.csv", keys)),
        1e-8,
    );
}

#[test]
fn merges_rare_levels_into_other_or_an_ordered_neighbour() {
    let keys = "active = [\"Tea\", \"How\", \"how\", \"where\", \"price\", \"sugar\"]\ndimensions \
                = 2\nrare = { action = \"merge\" }";
    let project = create_project();
    assert_matches_reference(
        &project,
        &build_plan("tea.csv", "mca", keys),
        "merged",
        1e-8,
    );
    let actual = run_analysis(
        &project,
        &build_plan(
            "wg93.csv",
            "mca",
            "active = [\"A\", \"C\"]\nrare = { below = 0.1, action = \"merge\" }",
        ),
    );
    let levels = collect_strings(&actual["tables"]["level_coordinates"]["rows"]);
    assert_eq!(
        levels,
        ["A=1", "A=2", "A=3", "A=4+5", "C=1", "C=2", "C=3", "C=4+5"]
    );
    assert!(
        project
            .read("out/report.md")
            .contains("In `A`, `4` and `5` became `4+5`.")
    );
}

/// Example 5.10 of the textbook: eight children determine the second axis.
#[test]
fn warns_of_rare_levels_unless_they_are_passive() {
    let project = create_project();
    let active = "active = [\"Nausea:Icecream\"]\nnames = { Ill = [\"Fever=Fever_y\"] \
                  }\ndimensions = \"benzecri\"";
    let actual = run_analysis(&project, &build_plan("poison.csv", "mca", active));
    assert_eq!(
        (
            list_warning_codes(&actual),
            &actual["statistics"]["dimensions"]
        ),
        (vec!["rare_axis", "rare_level", "small_level"], &4.into())
    );
    assert_eq!(
        collect_strings(&actual["warnings"][0]["subjects"]),
        ["axis 2", "axis 3", "axis 4"]
    );
    assert_close(
        "Benzécri's percentage",
        get_cell(&actual["tables"]["eigenvalues"], "1", "benzecri_percent"),
        97.141502,
        1e-7,
    );
    assert_close(
        "Greenacre's percentage",
        get_cell(&actual["tables"]["eigenvalues"], "1", "greenacre_percent"),
        83.2410035,
        1e-7,
    );
    assert!(
        get_cell(
            &actual["tables"]["level_coordinates"],
            "Fever=Fever_y",
            "Ill"
        ) > 0.0
    );
    let specific = run_analysis(
        &project,
        &build_plan(
            "poison.csv",
            "mca",
            &format!(
                "{active}\nrare = {{ below = 0.1, action = \"passive\" }}\nsupplementary = {{ \
                 min_group_size = 1 }}"
            ),
        ),
    );
    assert_eq!(
        (
            list_warning_codes(&specific),
            collect_strings(&specific["tables"]["passive_coordinates"]["rows"]).len()
        ),
        (vec![], 4)
    );
}

#[test]
fn warns_of_constant_variables_and_empty_levels() {
    let project = Project::with_files(&[]);
    project.write(
        "d.csv",
        "p,q,same,new\na,x,k,0\na,x,k,0\na,y,k,0\nb,y,k,0\nb,y,k,0\nc,y,k,1\n",
    );
    let keys = "active = [\"p:same\"]\nsupplementary = { min_group_size = 1, where = { column = \
                \"new\", values = [1] } }";
    let actual = run_analysis(&project, &build_plan("d.csv", "mca", keys));
    assert_eq!(
        list_warning_codes(&actual),
        ["weak_structure", "constant_variable", "empty_level"]
    );
    assert_close(
        "the total inertia",
        actual["statistics"]["total_inertia"].as_f64().unwrap(),
        1.0,
        1e-9,
    );
    project.assert_rejected(
        &build_plan("d.csv", "mca", "active = [\"p\", \"same\"]"),
        &["fewer than 2 variables"],
    );
}

#[test]
fn rejects_invalid_levels_markers_maps_and_identifiers() {
    let cases: [(&str, &[&str]); 5] = [
        (
            "supplementary = { levels = { Tea = [\"gren\"] } }",
            &["`gren`", "`green`"],
        ),
        (
            "supplementary = { levels = { sex = [\"F\"] } }",
            &["`sex` is not active"],
        ),
        ("names = { Green = [\"green\"] }", &["`Tea=green`"]),
        ("dimensions = 2\nmaps = [{ axes = [1, 3] }]", &["axis 3"]),
        ("maps = [{ axes = [2, 2] }]", &["two different axes"]),
    ];
    let project = create_project();
    for (keys, expected_phrases) in cases {
        project.assert_rejected(&plan_survey("tea-survey.csv", keys), expected_phrases);
    }
    project.assert_rejected(
        &build_plan(
            "decathlon.csv",
            "mca",
            "active = [\"athlete\", \"Competition\"]",
        ),
        &["`athlete`", "41 different values"],
    );
}
