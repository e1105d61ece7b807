//! The key `model`: how it can be written, and how it works with the other keys and commands.

use serde_json::Value;

use super::{ABILITIES, build_plan, create_holzinger_project};
use crate::support::{Project, assert_close, collect_strings, get_cell};

fn format_model_key(model: &str) -> String {
    format!("model = {}", Value::from(model))
}

fn fit_keys(project: &Project, keys: &str) -> Value {
    let plan = build_plan("holzinger.csv", "", keys) + "[report]\nformats = []";
    project.run_plan(&plan)["analyses"]["a"].take()
}

fn print_listing(project: &Project, keys: &str) -> String {
    project.write("plan.toml", build_plan("holzinger.csv", "", keys));
    let assertion = project
        .build_command(&["check", "plan.toml"])
        .assert()
        .success();
    String::from_utf8(assertion.get_output().stdout.clone()).unwrap()
}

#[test]
fn sem_is_stored_as_cfa_and_applies_its_saved_model() {
    let project = create_holzinger_project();
    let keys = "model = 'f =~ x1 + x2 + x3; f ~ x4'\nsave_model = true\nsave_scores = true";
    let build_sem_plan = |keys| build_plan("holzinger.csv", "", keys).replace("\"cfa\"", "\"sem\"");
    assert_eq!(
        project.run_plan(&build_sem_plan(keys))["analyses"]["a"]["kind"],
        "cfa"
    );
    let expected = project.read_scores("a");
    project.write("m.json", project.read("out/a.model.json"));
    project.run_plan(&build_sem_plan(
        "saved_model = 'm.json'\nsave_scores = true",
    ));
    crate::support::assert_table("scores", &project.read_scores("a"), &expected, 1e-5);
}

#[test]
fn pasted_spellings_give_the_same_results() {
    let project = create_holzinger_project();
    let fit_model =
        |model: &str| fit_keys(&project, &format_model_key(model))["tables"]["parameters"].take();
    let expected = fit_model("f =~ x1 + a*x2 + x3\nf ~ -0.1*x4");
    for model in [
        "# From the supplement\nmodel <- '\n  f =~ x1 + a*x2 + x3 # Spearman's\n  f ~ (-0.1)*x4\n'\n",
        "“f =˜ x1 + ‘a’∗x2 + x3;\u{a0}f ∼ −0.1∗x4\u{200b}”",
        "f\r\n= ~ x1 +\r\n\r\n! comment\r\nx2\r\n+ x3;;f =~ label(\"a\")*x2; `f` ~ -1/10*\"x4\"",
    ] {
        assert_eq!(fit_model(model), expected, "{model}");
    }
}

#[test]
fn names_can_have_dots_accents_and_spaces() {
    let project = create_holzinger_project();
    let data =
        project
            .read("holzinger.csv")
            .replacen("\"x1\",\"x2\",\"x3\"", "q.1,ação,item 3*", 1);
    project.write("holzinger.csv", data);
    let actual = fit_keys(
        &project,
        &format_model_key("percepção =~ q.1 + ação + `item 3*`"),
    );
    let rows = collect_strings(&actual["tables"]["parameters"]["rows"]);
    assert_eq!(
        rows[..3],
        [
            "percepção =~ q.1",
            "percepção =~ ação",
            "percepção =~ item 3*"
        ]
    );
}

#[test]
fn identification_changes_the_units_and_not_the_fit() {
    let project = create_holzinger_project();
    let [variance, marker] = ["variance", "marker"].map(|value| {
        fit_keys(
            &project,
            &format!("{ABILITIES}\nidentification = '{value}'"),
        )
    });
    let get_value =
        |results: &Value, row, column| get_cell(&results["tables"]["parameters"], row, column);
    assert_eq!(get_value(&marker, "visual =~ x1", "estimate"), 1.0);
    assert_eq!(get_value(&variance, "visual ~~ visual", "estimate"), 1.0);
    for row in ["visual =~ x1", "speed =~ x9", "visual ~~ speed"] {
        assert_close(
            row,
            get_value(&marker, row, "standardized"),
            get_value(&variance, row, "standardized"),
            1e-5,
        );
    }
}

#[test]
fn printed_model_and_listing_give_the_same_estimates() {
    let project = create_holzinger_project();
    for keys in [
        ABILITIES,
        "factors = { g = ['x1:x9'], t = ['x4:x6'], s = ['x7:x9'] }\northogonal = true",
        "factors = { f = ['x1:x3'] }\nregressions = { f = ['x4:x7'], x9 = ['x4'] }\ncovariances = [['x4', 'x1']]",
        "model = '''\nf =~ x1 + a*x2 + b*x3 # \"equal\"\ng =~ x4 + 1*x5\ng ~~ NA*g\n-(a - b)^3 == a - b'''\nidentification = 'variance'",
    ] {
        let expected = fit_keys(&project, keys);
        let listing = print_listing(&project, keys);
        let model =
            Vec::from_iter(listing.lines().filter_map(|line| line.strip_prefix("# "))).join("\n");
        let listed = project.run_plan(&listing)["analyses"]["a"].take();
        assert_eq!(listed["tables"], expected["tables"], "{listing}");

        let actual = fit_keys(&project, &format_model_key(&model));
        for statistic in ["chi_square", "df"] {
            let [actual, expected] = [&actual, &expected]
                .map(|results| results["statistics"][statistic].as_f64().unwrap());
            assert_close(&model, actual, expected, 1e-6);
        }
        let rows = collect_strings(&expected["tables"]["parameters"]["rows"]);
        for row in rows.into_iter().filter(|row| !row.contains("~~")) {
            let [actual, expected] = [&actual, &expected]
                .map(|results| get_cell(&results["tables"]["parameters"], row, "estimate"));
            assert_close(row, actual, expected, 1e-5);
        }
    }
}

#[test]
fn check_names_the_group_of_each_value() {
    let listing = print_listing(
        &create_holzinger_project(),
        "model = 'x1 ~ c(a, b)*x2'\ngroup = 'school'",
    );
    assert!(
        listing.contains("each c() are for school=Grant-White, school=Pasteur"),
        "{listing}"
    );
}

#[test]
fn check_prints_the_lavaan_arguments_of_a_multigroup_model() {
    let keys = format!(
        "{ABILITIES}\ngroup = 'school'\ngroup_equal = ['loadings', 'intercepts', 'factor_covariances']\npartial = ['x3']"
    );
    let listing = print_listing(&create_holzinger_project(), &keys);
    for argument in [
        r#"group = "school", group.label = c("Grant-White", "Pasteur")"#,
        r#"group.equal = c("loadings", "intercepts", "lv.covariances")"#,
        r#"group.partial = c("visual =~ x3", "x3 ~1")"#,
    ] {
        assert!(listing.contains(argument), "{listing}");
    }
}

#[test]
fn diff_lists_the_regressions_effects_and_defined_parameters() {
    let project = create_holzinger_project();
    let model = "model = 'x2 ~ a*x1; x3 ~ b*x2 + x1; product := a*b'";
    let old = fit_keys(&project, model);
    project.write("old.json", project.read("out/results.json"));
    let new = fit_keys(
        &project,
        &format!("{model}\nwhere = {{ column = 'sex', values = [1] }}"),
    );
    let assertion = project
        .build_command(&["diff", "old.json", "out"])
        .assert()
        .code(1);
    let printed = String::from_utf8_lossy(&assertion.get_output().stdout);
    for (table, row) in [
        ("parameters", "x2 ~ x1"),
        ("effects", "x1 -> x2 -> x3"),
        ("defined", "product"),
    ] {
        let line = (printed
            .lines()
            .find_map(|line| line.trim().strip_prefix(&format!("`{row}`"))))
        .unwrap();
        let values = Vec::from_iter(
            line.split_whitespace()
                .map(|text| text.parse::<f64>().unwrap()),
        );
        for (index, (results, column)) in [
            (&old, "estimate"),
            (&new, "estimate"),
            (&old, "standardized"),
            (&new, "standardized"),
        ]
        .into_iter()
        .enumerate()
        {
            assert_close(
                row,
                values[index],
                get_cell(&results["tables"][table], row, column),
                1e-3,
            );
        }
    }
}

#[test]
fn portuguese_reliability_of_a_group_has_one_colon() {
    let project = create_holzinger_project();
    let keys = format!(
        "{ABILITIES}\ngroup = 'sex'\ngroup_equal = ['loadings']\n[report]\nlanguage = 'pt'"
    );
    project.run_plan(&build_plan("holzinger.csv", "", &keys));
    super::assert_report(&project, &["Em `sex=1`: Ômega varia de"], &["Ômega:"]);
}
