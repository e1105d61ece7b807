//! Axes that reflect a pattern of missingness.

use super::{
    append_clustering, build_plan, draw_answer, extract_plan_lines, format_header, generate_csv,
    run_analysis,
};
use crate::support::{Project, list_warning_codes};

/// Twelve related questions, with a missing value wherever `is_missing(row, question, uniform)`
/// holds.
fn write_survey(is_missing: impl Fn(usize, usize, f64) -> bool) -> Project {
    let csv = generate_csv(&format_header(12), 600, |row, uniforms| {
        let format_cell = |question: usize| {
            if is_missing(row, question, uniforms[20 + question]) {
                String::new()
            } else {
                draw_answer(uniforms[40], 0.5, uniforms[question])
            }
        };
        Vec::from_iter((0..12).map(format_cell)).join(",")
    });
    let project = Project::with_files(&[]);
    project.write("d.csv", csv);
    project
}

fn plan_mca(keys: &str) -> String {
    build_plan("d.csv", "mca", &format!("active = [\"q*\"]\n{keys}"))
}

/// Checks that the default is rejected with `expected_count` remedies, and that each one runs.
fn assert_remedies_run(project: &Project, expected_phrases: &[&str], expected_count: usize) {
    let message = project.assert_rejected(&plan_mca(""), expected_phrases);
    let lines = extract_plan_lines(
        message
            .rsplit_once("set `")
            .map(|(start, _)| &message[start.len()..])
            .unwrap(),
    );
    assert_eq!(lines.len(), expected_count, "{message}");
    for line in lines {
        let actual = run_analysis(project, &plan_mca(line));
        assert_eq!(
            list_warning_codes(&actual).contains(&"missing_axis"),
            line.contains("passive"),
            "{line}"
        );
    }
}

#[test]
fn rejects_split_ballot_with_valid_remedies() {
    let project = write_survey(|row, question, _| row % 2 == 0 && question >= 4);
    assert_remedies_run(
        &project,
        &["missing_together", "`q5`", "`q12`", "300 complete rows"],
        3,
    );
}

#[test]
fn omits_remedies_that_leave_no_data() {
    let project = write_survey(|row, question, _| question / 4 == row % 3);
    let message = project.assert_rejected(
        &plan_mca("dimensions = 4"),
        &["missing_together", "`missing = \"passive\"`"],
    );
    assert!(
        !message.contains("listwise") && !message.contains("exclude"),
        "{message}"
    );
}

#[test]
fn warns_of_missingness_axis_when_missing_is_set() {
    let project = write_survey(|row, question, _| row % 2 == 0 && question >= 4);
    for treatment in ["passive", "level"] {
        let results = project.run_plan(&append_clustering(
            &plan_mca(&format!("missing = \"{treatment}\"")),
            "",
        ));
        assert!(
            ["a", "c"].iter().all(
                |name| list_warning_codes(&results["analyses"][name]).contains(&"missing_axis")
            )
        );
        assert!(
            project
                .read("out/report.md")
                .contains("largely follows missing answers")
        );
    }
}

#[test]
fn accepts_missing_values_that_form_no_axis() {
    let scattered = write_survey(|_, _, uniform| uniform < 0.25);
    let single = write_survey(|row, question, _| question == 0 && row % 2 == 0);
    let few_dropouts = write_survey(|row, question, _| question >= 8 && row % 40 == 0);
    for project in [scattered, single, few_dropouts] {
        for keys in ["", "dimensions = 100"] {
            assert!(
                !list_warning_codes(&run_analysis(&project, &plan_mca(keys)))
                    .contains(&"missing_axis")
            );
        }
    }
}
