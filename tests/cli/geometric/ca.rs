use super::{
    assert_matches_reference, build_plan, create_project, generate_table_csv, generate_uniforms,
    run_analysis,
};
use crate::support::{
    Project, assert_close, assert_findings, assert_table, collect_strings, get_cell,
    list_warning_codes,
};

const TABLE_DATA: &str = "table.csv\nlayout = \"table\"";
const HAIR_DATA: &str = "hair-eye.csv\ncount = \"Freq\"";

fn create_table_project(text: &str) -> Project {
    let project = Project::with_files(&[]);
    project.write("table.csv", text);
    project
}

#[test]
fn matches_factominer_with_supplementary_rows_and_columns() {
    let keys = "dimensions = 3\nsupplementary = { rows = [\"comfort:to_live\"], columns = \
                [\"thirty:more_fifty\"] }";
    let project = create_project();
    let plan = build_plan("children.csv\nlayout = \"table\"", "ca", keys);
    let actual = assert_matches_reference(&project, &plan, "children", 1e-8);
    for table in ["row_coordinates", "supplementary_row_coordinates"] {
        assert_table(
            "scores",
            &project.read_scores("a"),
            &actual["tables"][table],
            1e-7,
        );
    }
}

#[test]
fn matches_factominer_with_counts_a_passive_level_and_a_supplementary_variable() {
    let keys = "active = [\"Hair\", \"Eye\"]\nsupplementary = { categorical = [\"Sex\"], levels = \
                { Eye = [\"Hazel\"] } }";
    assert_matches_reference(
        &create_project(),
        &build_plan(HAIR_DATA, "ca", keys),
        "hair",
        1e-8,
    );
}

#[test]
fn computes_the_same_leading_axes_for_a_large_table_and_its_transpose() {
    let uniforms = generate_uniforms(260 * 230);
    let get_count =
        |i: usize, j: usize| (uniforms[j * 260 + i] * (6 + (i + 1) * (j + 1) % 7) as f64).floor();
    let plan = build_plan(TABLE_DATA, "ca", "dimensions = 4");
    let tall = assert_matches_reference(
        &create_table_project(&generate_table_csv(260, 230, get_count)),
        &plan,
        "large",
        1e-8,
    );
    assert_eq!(
        collect_strings(&tall["tables"]["eigenvalues"]["rows"]).len(),
        20
    );
    let wide = run_analysis(
        &create_table_project(&generate_table_csv(230, 260, |i, j| get_count(j, i))),
        &plan,
    );
    assert_table(
        "eigenvalues",
        &wide["tables"]["eigenvalues"],
        &tall["tables"]["eigenvalues"],
        1e-9,
    );
    let coordinates = [
        get_cell(&wide["tables"]["column_coordinates"], "c9", "axis 4"),
        get_cell(&tall["tables"]["row_coordinates"], "r9", "axis 4"),
    ];
    assert_close("a coordinate", coordinates[0], coordinates[1], 1e-8);
}

#[test]
fn ignores_the_scale_of_weights_and_tests_with_the_effective_n() {
    let project = Project::with_files(&[]);
    let analyze_scaled = |scale: f64| {
        let cells = [
            ("a,x", 1.0),
            ("a,x", 3.0),
            ("a,y", 1.0),
            ("b,x", 1.0),
            ("b,y", 2.0),
            ("b,y", 2.0),
        ];
        project.write(
            "w.csv",
            cells
                .iter()
                .fold("p,q,w\n".to_owned(), |text, (row, weight)| {
                    format!("{text}{row},{}\n", weight * scale)
                }),
        );
        run_analysis(
            &project,
            &build_plan("w.csv\nweight = \"w\"", "ca", "active = [\"p\", \"q\"]"),
        )
    };
    // The table is 4 1 / 1 4, so phi is 0.6; Kish's n is 100 / 20.
    let expected = serde_json::json!({ "statistics": { "n": 6, "effective_n": 5, "total_inertia": 0.36, "chi_square": 1.8 } });
    assert_findings(&analyze_scaled(1.0), &expected, 1e-9);
    assert_findings(&analyze_scaled(1e6), &analyze_scaled(1.0), 1e-9);
}

#[test]
fn excludes_printed_totals_and_empty_lines() {
    let plan = build_plan(TABLE_DATA, "ca", "");
    let expected = run_analysis(
        &create_table_project("r,x,y,z\na,45,15,10\nb,30,45,15\nc,15,20,55\n"),
        &plan,
    );
    let printed = "r,x,y,none,z,N\nboth,90,80,0,80,250\na,45,15,0,10,70\nb,30,45,0,15,90\nnobody,\
                   0,0,0,0,0\nc,15,20,0,55,90\n";
    let actual = run_analysis(&create_table_project(printed), &plan);
    assert_findings(&actual, &expected, 1e-9);
    assert_eq!(
        list_warning_codes(&actual),
        [
            "printed_margin",
            "printed_margin",
            "empty_level",
            "empty_level"
        ]
    );
    let partial = run_analysis(
        &create_table_project("r,x,y,Total\na,45,15,90\nb,30,45,99\n"),
        &plan,
    );
    assert_eq!(list_warning_codes(&partial), ["suspect_margin"]);
}

#[test]
fn warns_of_a_table_that_may_hold_percentages() {
    for table in [
        "r,x,y,z\na,60,25,14\nb,20,45,36\n",
        "r,x,y\na,60,20\nb,25,45\nc,15,35\n",
    ] {
        assert_eq!(
            list_warning_codes(&run_analysis(
                &create_table_project(table),
                &build_plan(TABLE_DATA, "ca", "")
            )),
            ["maybe_percentages"]
        );
    }
}

#[test]
fn retains_no_axis_under_exact_independence() {
    for table in [
        "r,x,y\na,3,7\nb,3,7\n",
        "r,x,y,z\na,0.1,0.3,0.7\nb,0.3,0.9,2.1\nc,0.7,2.1,4.9\n",
    ] {
        let actual = run_analysis(
            &create_table_project(table),
            &build_plan(TABLE_DATA, "ca", "save_scores = true"),
        );
        assert_eq!(
            (
                actual["statistics"]["dimensions"].as_f64(),
                list_warning_codes(&actual)[0]
            ),
            (Some(0.0), "no_association")
        );
    }
}

#[test]
fn omits_the_test_for_fractional_cells() {
    let actual = run_analysis(
        &create_table_project("r,x,y\na,3.5,7\nb,9,2\n"),
        &build_plan(TABLE_DATA, "ca", ""),
    );
    assert!(
        actual["statistics"]["chi_square"].is_null() && actual["statistics"]["p_value"].is_null()
    );
    assert_eq!(actual["statistics"]["dimensions"], 1);
}

#[test]
fn names_and_signs_an_axis_by_its_markers() {
    let keys = "active = [\"Hair\", \"Eye\"]\ndimensions = \"average\"\nnames = { Dark = \
                [\"Black\", \"Eye=Brown\"] }";
    let actual = run_analysis(&create_project(), &build_plan(HAIR_DATA, "ca", keys));
    assert_eq!(
        collect_strings(&actual["tables"]["row_coordinates"]["columns"]),
        ["Dark"]
    );
    assert_close(
        "black hair",
        get_cell(&actual["tables"]["row_coordinates"], "Black", "Dark"),
        0.50456243,
        1e-7,
    );
}

#[test]
fn warns_of_an_arch_for_a_single_gradient() {
    let band = generate_table_csv(9, 8, |i, j| {
        (40.0 - 12.0 * (i as f64 * 7.0 / 8.0 - j as f64).abs())
            .max(1.0)
            .round()
    });
    assert!(
        list_warning_codes(&run_analysis(
            &create_table_project(&band),
            &build_plan(TABLE_DATA, "ca", "")
        ))
        .contains(&"arch_effect")
    );
    assert!(
        list_warning_codes(&run_analysis(
            &create_project(),
            &build_plan(HAIR_DATA, "ca", "active = [\"Hair\", \"Eye\"]")
        ))
        .is_empty()
    );
}

#[test]
fn rejects_invalid_tables_with_the_location_of_the_cell() {
    let cases: [(&str, &str, &[&str]); 7] = [
        (
            "r,tea,milk\nnorth,4,-2\nsouth,3,9\n",
            "",
            &["`milk`", "`-2`", "`north`", "table.csv:2:3"],
        ),
        (
            "r,tea,milk\nnorth,4,\nsouth,3,9\n",
            "",
            &["a blank", "write 0"],
        ),
        ("r,tea,milk\nnorth,4,x\nsouth,3,9\n", "", &["not a number"]),
        (
            "r,tea,milk\nnorth,4,1\nnorth,3,9\n",
            "",
            &["repeats the label `north`"],
        ),
        ("r,tea,milk\nnorth,0,0\nsouth,0,0\n", "", &["0 rows"]),
        (
            "r,tea,milk\nnorth,4,1\nsouth,3,9\n",
            "supplementary = { rows = [\"nort\"] }",
            &["no row `nort`", "`north`"],
        ),
        (
            "r,tea,milk\nnorth,4,1\nsouth,3,9\n",
            "active = [\"tea\", \"milk\"]",
            &["already a table"],
        ),
    ];
    for (table, keys, expected_phrases) in cases {
        create_table_project(table)
            .assert_rejected(&build_plan(TABLE_DATA, "ca", keys), expected_phrases);
    }
    create_project().assert_rejected(
        &build_plan("children.csv", "ca", ""),
        &["layout = \"table\""],
    );
    create_project().assert_rejected(
        &build_plan(
            "decathlon.csv",
            "ca",
            "active = [\"athlete\", \"Competition\"]",
        ),
        &["`athlete`", "41"],
    );
}
