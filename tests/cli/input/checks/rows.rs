//! Rows that are not respondents, and unchecked checkboxes.

use super::support::{
    expect_warning, find_message, get_pasted_lines, list_messages, run_without_warning,
};
use crate::input::{
    assert_matches_clean_survey, build_survey_plan, create_data_project, edit_survey_lines,
    read_clean_survey,
};
use crate::support::{collect_strings, list_warning_codes};

const WORDS: [&str; 3] = ["Disagree", "Neutral", "Agree"];
const MCA: &str = "[[analysis]]\nname = \"a\"\nkind = \"mca\"\nactive = [\"q*\"]\n";

/// Returns 60 rows of 4 answers, each one of `levels`.
fn format_answers(levels: [&str; 3]) -> String {
    let format_row = |row: usize| {
        let answers = [row, row / 2, row / 3 + row, row / 5].map(|index| levels[index % 3]);
        format!("p{row},{}\n", answers.join(","))
    };
    (0..60).map(format_row).collect()
}

fn format_mca(data_keys: &str) -> String {
    format!("[data]\npath = \"data\"\nid = \"id\"\n{data_keys}\n{MCA}")
}

#[test]
fn rejects_frequency_rows_beside_text_answers() {
    let header = "id,q1,q2,q3,q4\n";
    let answers = format_answers(WORDS);
    let expected =
        create_data_project(format!("{header}{answers}")).run_plan(&format_mca(""))["analyses"]
            .take();
    for (above, below, rows) in [
        ("", "N,60,60,60,60\n", "[62]"),
        (
            "",
            "Disagree,20,20,21,20\nNeutral,20,20,20,20\nAgree,20,20,19,20\n",
            "[62, 63, 64]",
        ),
        ("", "Agree,33%,33%,32%,33%\n", "[62]"),
        ("N,60,60,60,60\n", "", "[2]"),
    ] {
        let project = create_data_project(format!("{header}{above}{answers}{below}"));
        let key = format!("ignore_rows = {rows}");
        project.assert_rejected(&format_mca(""), &["summary_row", &key]);
        assert_eq!(project.run_plan(&format_mca(&key))["analyses"], expected);
    }
    let labelled_ends = format_answers(["Never", "2", "Always"]);
    run_without_warning(
        &create_data_project(format!("{header}{labelled_ends}")),
        &format_mca(""),
    );
}

#[test]
fn rejects_counts_of_each_rating() {
    let format_frequency_row = |answer: u8| {
        let count_answers = |column: usize| {
            read_clean_survey()
                .lines()
                .filter(|line| line.split(',').nth(column) == Some(answer.to_string().as_str()))
                .count()
                .to_string()
        };
        format!(
            "n{answer},{},\n",
            Vec::from_iter((1..10).map(count_answers)).join(",")
        )
    };
    let project = create_data_project(
        read_clean_survey() + &String::from_iter((1..=6).map(format_frequency_row)),
    );
    let key = "ignore_rows = [122, 123, 124, 125, 126, 127]";
    project.assert_rejected(
        &build_survey_plan(""),
        &["summary_row", "counts of an answer", key],
    );
    assert_matches_clean_survey(&project, &build_survey_plan(key));
}

#[test]
fn rejects_a_total_under_frequencies() {
    let data = "q1,q2,n\na,x,5\na,y,9\nb,x,12\nb,y,3\nc,x,7\nc,y,8\n";
    let build_plan = |key: &str| format!("[data]\npath = \"data\"\ncount = \"n\"\n{key}\n{MCA}");
    let project = create_data_project(format!("{data}Total,,44\n"));
    project.assert_rejected(&build_plan(""), &["summary_row", "ignore_rows = [8]"]);
    assert_eq!(
        project.run_plan(&build_plan("ignore_rows = [8]"))["analyses"]["a"]["statistics"]["n"],
        44
    );
}

#[test]
fn excludes_the_base_row_of_a_table() {
    let rows = "Fresh,27,25,55\nSoft,48,89,58\nCrusty,76,16,15\n";
    let run_table = |first_rows: &str| {
        let plan = "[data]\npath = \"data\"\nlayout = \"table\"\n[[analysis]]\nname = \"a\"\nkind \
                    = \"ca\"";
        create_data_project(format!("attribute,A,B,C\n{first_rows}{rows}")).run_plan(plan)
            ["analyses"]["a"]
            .take()
    };
    let expected = run_table("");
    for bases in [
        "Base (n),161,161,161\n",
        "N,90,90,60\n",
        "Unweighted base,40,41,39\nBase,100,100,100\n",
    ] {
        let actual = run_table(bases);
        assert_eq!(actual["statistics"], expected["statistics"], "{bases}");
        assert!(list_warning_codes(&actual).contains(&"printed_margin"));
    }
    for category in [
        "Base,30,20,10\n",
        "N,30,20,10\n",
        "Base metal,161,161,161\n",
    ] {
        assert!(
            !list_warning_codes(&run_table(category)).contains(&"printed_margin"),
            "{category}"
        );
    }
}

#[test]
fn warns_of_previews_and_spam_that_the_plan_retains() {
    let create_project = |header: &str, statuses: [&str; 3]| {
        let get_status = |line: usize| statuses[usize::from(line < 6) + usize::from(line == 3)];
        create_data_project(edit_survey_lines(|line, text| match line {
            1 => format!("{text},{header}"),
            _ => format!("{text},{},R_{line}", get_status(line)),
        }))
    };
    for statuses in [["IP Address", "Survey Preview", "Spam"], ["0", "1", "8"]] {
        let project = create_project("Status,ResponseId", statuses);
        let lines = expect_warning(
            &project,
            &build_survey_plan(""),
            "test_responses",
            &["`Status` marks 4 rows"],
        );
        assert_eq!(
            run_without_warning(&project, &build_survey_plan(&lines))["preparation"][0]["rows_removed"],
            4
        );
    }
    run_without_warning(
        &create_project("Status,ResponseId", ["3", "1", "2"]),
        &build_survey_plan(""),
    );
    run_without_warning(
        &create_project("Status,code", ["0", "1", "2"]),
        &build_survey_plan(""),
    );
}

#[test]
fn rejects_an_mca_of_unfilled_checkboxes() {
    let project = create_data_project(format!("id,q1,q2,q3,q4\n{}", format_answers(["1", "", ""])));
    project.assert_rejected(
        &format_mca(""),
        &[
            "unfilled_ticks",
            r#"`step = "fill"`, `columns = ["q1:q4"]` and `value = 0`"#,
        ],
    );
    let filled = project.run_plan(&format_mca(
        "[[prepare]]\nstep = \"fill\"\ncolumns = [\"q1:q4\"]\nvalue = 0",
    ));
    let coded = create_data_project(format!(
        "id,q1,q2,q3,q4\n{}",
        format_answers(["1", "0", "0"])
    ))
    .run_plan(&format_mca(""));
    assert_eq!(filled["analyses"], coded["analyses"]);
    run_without_warning(&project, &format!("{}missing = \"level\"", format_mca("")));
}

#[test]
fn proposes_valid_yaml_lines() {
    let format_row = |(index, line): (usize, &str)| {
        let status = if index < 3 {
            "Survey Preview"
        } else {
            "IP Address"
        };
        let transport = if index == 7 {
            "bus;train"
        } else {
            ["bus", "train"][index % 2]
        };
        format!(
            "{line},{},{transport},{status},R_{index}\n",
            ["yes", ""][index / 7 % 2]
        )
    };
    let rows = String::from_iter(
        format_answers(WORDS)
            .replace("p9,", "p8,")
            .lines()
            .enumerate()
            .map(format_row),
    );
    let project = create_data_project(format!("id,q1,q2,q3,q4,q5,q6,Status,ResponseId\n{rows}"));
    let yaml =
        "analysis:\n  - { name: a, kind: mca, active: [\"q*\"] }\ndata:\n  path: data\n  id: id\n";
    for code in [
        "test_responses",
        "unfilled_ticks",
        "several_answers",
        "repeated_ids",
    ] {
        let message = find_message(project.write("plan.yaml", yaml), "plan.yaml", code);
        project.write(
            "plan.yaml",
            format!("{yaml}{}\n", get_pasted_lines(&message)),
        );
        let remaining = list_messages(&project, "plan.yaml");
        assert!(
            remaining
                .iter()
                .all(|message| message["level"] == "warning" && message["code"] != code),
            "{remaining:#?}"
        );
    }
    let results = project.run_plan(&format_mca(""));
    assert!(!results["warnings"].to_string().contains("bus;train"));
    assert!(
        results["warnings"]
            .as_array()
            .unwrap()
            .iter()
            .any(|warning| collect_strings(&warning["subjects"]) == ["q6"])
    );
}
