//! Degenerate data, and models that cannot be fitted.

use super::{
    BFI, HARMAN, analyze_efa, create_project, format_csv, format_efa_plan, simulate_ratings,
    write_triangle,
};
use crate::support::{get_cell, list_warning_codes};

const DATA: &str = "[data]\npath = \"data.csv\"";
const INDEFINITE: [&str; 4] = ["1", ".9,1", ".9,-.5,1", ".3,.2,.1,1"];

fn get_subjects<'a>(analysis: &'a serde_json::Value, code: &str) -> Vec<&'a str> {
    let warning = analysis["warnings"]
        .as_array()
        .unwrap()
        .iter()
        .find(|warning| warning["code"] == code);
    crate::support::collect_strings(
        &warning.unwrap_or_else(|| panic!("no {code} in {:?}", list_warning_codes(analysis)))["subjects"],
    )
}

#[test]
fn retains_no_factor_from_noise() {
    let project = create_project();
    project.write(
        "data.csv",
        format_csv("a,b,c,d,e,f", &simulate_ratings(3, 300, 6, 1, 0.0)),
    );
    for rule in ["parallel", "map", "ekc", "bic", "lr_test"] {
        let analysis = analyze_efa(
            &project,
            DATA,
            &format!("active = [\"*\"]\nfactors = \"{rule}\"\nsave_scores = true"),
        );
        assert_eq!(analysis["statistics"]["factors"], 0, "{rule}");
        assert_eq!(
            list_warning_codes(&analysis)[..3],
            ["no_factors", "uncorrelated", "low_kmo"]
        );
        assert!(project.read("out/report.md").contains("No factor was kept"));
    }
}

#[test]
fn does_not_interpret_factors_of_noise() {
    let project = create_project();
    for (seed, correlation) in (0..12).zip(["pearson", "polychoric"].into_iter().cycle()) {
        project.write(
            "data.csv",
            format_csv("a,b,c,d,e,f,g,h", &simulate_ratings(seed, 200, 8, 1, 0.0)),
        );
        let analysis = analyze_efa(
            &project,
            DATA,
            &format!(
                "active = [\"*\"]\nfactors = 2\nmethod = \"pc\"\ncorrelation = \"{correlation}\""
            ),
        );
        let report = project.read("out/report.md");
        assert!(
            list_warning_codes(&analysis).contains(&"weak_structure")
                && report.contains("it is not a finding"),
            "{seed}"
        );
        assert!(!report.contains("strongest"), "{seed}");
    }
}

#[test]
fn lists_problem_items_as_warning_subjects() {
    let analysis = analyze_efa(
        &create_project(),
        "[data]\npath = \"bfi.csv\"",
        "active = [\"A1:O5\"]\nfactors = 5\nmethod = \"ml\"\nrotation = \"varimax\"",
    );
    assert_eq!(get_subjects(&analysis, "low_communality"), ["A1"]);
    assert!(
        ["A5", "E3", "E5", "N4"]
            .iter()
            .all(|item| get_subjects(&analysis, "cross_loading").contains(item))
    );
    assert!(
        ["A1", "C4", "C5", "E1", "E2", "O2", "O5"]
            .iter()
            .all(|item| get_subjects(&analysis, "unreversed_item").contains(item))
    );
}

#[test]
fn labels_and_signs_factors_by_their_markers() {
    let keys = "active = [\"C*\", \"N*\"]\nfactors = 2\nnames = { Sloppy = [\"C4\"], Anxious = \
                [\"N1\", \"C1\"], Third = [\"N2\"] }";
    let analysis = analyze_efa(&create_project(), "[data]\npath = \"bfi.csv\"", keys);
    let pattern = &analysis["tables"]["pattern"];
    assert!(get_cell(pattern, "C4", "Sloppy") > 0.5 && get_cell(pattern, "C1", "Sloppy") < -0.5);
    assert!(get_cell(&analysis["tables"]["score_weights"], "C4", "Sloppy") > 0.0);
    assert!(list_warning_codes(&analysis).contains(&"markers_disagree"));
}

#[test]
fn caps_a_rule_and_rejects_an_unidentified_fixed_count() {
    let project = create_project();
    let keys = "active = [\"N*\"]\nfactors = { rule = \"variance\", share = 0.95 }";
    let analysis = analyze_efa(&project, BFI, keys);
    assert!(
        analysis["statistics"]["factors"] == 2
            && list_warning_codes(&analysis).contains(&"capped_factors")
    );
    project.assert_rejected(
        &format_efa_plan(BFI, "active = [\"N*\"]\nfactors = 3"),
        &["-2 degrees of freedom", "at most 2"],
    );
}

#[test]
fn accepts_a_singular_matrix_only_for_components() {
    let project = create_project();
    let data =
        format!("{BFI}\n[[prepare]]\nstep = \"sum\"\ncolumns = [\"N1\", \"N2\"]\ninto = \"total\"");
    let keys = "active = [\"N*\", \"total\"]\nfactors = 2";
    project.assert_rejected(
        &format_efa_plan(&data, keys),
        &["among `N1`, `N2` and `total`"],
    );
    let analysis = analyze_efa(
        &project,
        &data,
        &format!("{keys}\nmethod = \"pc\"\nscores = \"thurstone\""),
    );
    assert!(
        analysis["statistics"]["kmo"].is_null()
            && list_warning_codes(&analysis).contains(&"singular_matrix")
    );
    assert!(
        (get_cell(&analysis["tables"]["score_quality"], "F1", "determinacy") - 1.0).abs() < 1e-8
    );
}

#[test]
fn smooths_an_indefinite_matrix_only_on_request() {
    let project = create_project();
    let data = write_triangle(&project, &INDEFINITE, 100);
    project.assert_rejected(
        &format_efa_plan(&data, "factors = 1"),
        &["not positive definite", "`smooth = true`"],
    );
    let analysis = analyze_efa(
        &project,
        &data,
        "factors = 1\nmethod = \"ml\"\nsmooth = true",
    );
    let changes = ["x1", "x2", "x3"]
        .iter()
        .zip([("x2", 0.9), ("x3", -0.5), ("x1", 0.9)])
        .map(|(row, (column, old))| {
            (get_cell(&analysis["tables"]["correlation"], row, column) - old).abs()
        });
    assert!(
        (analysis["statistics"]["smoothing_largest_change"]
            .as_f64()
            .unwrap()
            - changes.fold(0.0, f64::max))
        .abs()
            < 1e-8
    );
    assert!(
        list_warning_codes(&analysis).contains(&"smoothed")
            && analysis["statistics"]["chi_square"].is_null()
    );
}

#[test]
fn reports_nonconvergence_without_a_finite_solution() {
    let project = create_project();
    // One factor would need an infinite loading on x1 to leave x2 and x3 uncorrelated.
    let analysis = analyze_efa(
        &project,
        &write_triangle(&project, &["1", ".5,1", ".5,-.1,1"], 200),
        "factors = 1\nmethod = \"paf\"",
    );
    assert_eq!(
        list_warning_codes(&analysis)[..2],
        ["not_converged", "heywood"]
    );
    assert!(
        project
            .read("out/report.md")
            .contains("there is no result to report")
    );
}

#[test]
fn converges_from_a_saddle_point_of_varimax() {
    let project = create_project();
    let rows = [
        "1",
        ".52,1",
        ".52,.52,1",
        ".2,.2,.2,1",
        ".2,.2,.2,.52,1",
        ".2,.2,.2,.52,.52,1",
    ];
    let analysis = analyze_efa(
        &project,
        &write_triangle(&project, &rows, 300),
        "factors = 2\nrotation = \"varimax\"",
    );
    assert!((get_cell(&analysis["tables"]["pattern"], "x1", "F1") - 0.5f64.sqrt()).abs() < 1e-8);
}

#[test]
fn warns_of_ordinal_items_and_rejects_chi_square_rules_on_polychorics() {
    let project = create_project();
    let data = "[data]\npath = \"awkward-ratings.csv\"";
    assert!(
        get_subjects(
            &analyze_efa(&project, data, "active = [\"*\"]\nfactors = 1"),
            "ordinal_items"
        )
        .contains(&"binary")
    );
    project.assert_rejected(
        &format_efa_plan(
            data,
            "active = [\"*\"]\ncorrelation = \"polychoric\"\nfactors = \"bic\"",
        ),
        &["is not valid", "wlsmv"],
    );
    project.assert_rejected(
        &format_efa_plan(
            BFI,
            "active = [\"N*\", \"age\"]\ncorrelation = \"polychoric\"",
        ),
        &["`age`", "mixed"],
    );
}

#[test]
fn rejects_items_without_common_respondents() {
    let project = create_project();
    let mut rows = simulate_ratings(1, 100, 4, 1, 0.7);
    for (index, row) in rows.iter_mut().enumerate() {
        row[index % 2] = f64::NAN;
    }
    project.write("data.csv", format_csv("a,b,c,d", &rows));
    project.assert_rejected(
        &format_efa_plan(DATA, "active = [\"*\"]"),
        &["0 usable rows", "`a` is missing in 50"],
    );
    for missing in ["pairwise", "fiml"] {
        project.assert_rejected(
            &format_efa_plan(DATA, &format!("active = [\"*\"]\nmissing = \"{missing}\"")),
            &["`a` and `b` have no correlation"],
        );
    }
}

#[test]
fn omits_tests_for_a_matrix_without_n() {
    let project = create_project();
    let data = HARMAN.replace("n = 145", "");
    project.assert_rejected(
        &format_efa_plan(&data, ""),
        &["`parallel` needs the sample size"],
    );
    let analysis = analyze_efa(&project, &data, "factors = \"kaiser\"\nmethod = \"ml\"");
    assert!(
        analysis["statistics"]["n"].is_null()
            && analysis["statistics"]["chi_square"].is_null()
            && analysis["statistics"]["kmo"].is_number()
    );
    project.assert_rejected(
        &format_efa_plan(HARMAN, "factors = 2\nsave_scores = true\nbootstrap = 100"),
        &["`save_scores` needs data", "`bootstrap` needs data"],
    );
}

#[test]
fn suppresses_a_small_group_in_every_output() {
    let project = create_project();
    let data = format!(
        "{BFI}\n[[prepare]]\nstep = \"cut\"\ncolumn = \"age\"\ninto = \"band\"\nbreaks = \
         [80]\nlabels = [\"most\", \"eldest\"]"
    );
    let analysis = analyze_efa(
        &project,
        &data,
        "active = [\"N*\"]\nfactors = 1\nsupplementary = { categorical = [\"band\"] }",
    );
    assert_eq!(
        analysis["tables"]["supplementary_coordinates"]["rows"],
        serde_json::json!([]),
        "`band=most` would disclose the small group"
    );
    assert!(
        list_warning_codes(&analysis).contains(&"small_group")
            && !project.read("out/report.html").contains("band=eldest")
    );
}

#[test]
fn counts_factors_beyond_noise_with_missing_answers() {
    let project = create_project();
    let data = "[data]\npath = \"data.csv\"";
    let header = (1..=12)
        .map(|item| format!("q{item}"))
        .collect::<Vec<_>>()
        .join(",");
    let mut rows = simulate_ratings(3, 1000, 12, 3, 0.75);
    for row in &mut rows[25..] {
        row[11] = f64::NAN;
    }
    project.write("data.csv", format_csv(&header, &rows));
    let analysis = analyze_efa(
        &project,
        data,
        "active = [\"q*\"]\nmissing = \"pairwise\"\nsmooth = true\nsave_scores = true",
    );
    assert_eq!(analysis["statistics"]["factors_beyond_noise"], 3);
    assert!(
        ["thin_pair", "unscored_rows"]
            .iter()
            .all(|code| list_warning_codes(&analysis).contains(code))
    );

    for seed in 0..4 {
        let mut rows = simulate_ratings(seed, 400, 12, 1, 0.0);
        let missingness_draws = simulate_ratings(seed + 10, 400, 12, 1, 0.0);
        for (value, draw) in rows.iter_mut().flatten().zip(missingness_draws.concat()) {
            if draw > 3.0 {
                *value = f64::NAN;
            }
        }
        project.write("data.csv", format_csv(&header, &rows));
        let analysis = analyze_efa(
            &project,
            data,
            "active = [\"q*\"]\nmissing = \"fiml\"\nfactors = \"ekc\"",
        );
        assert_eq!(analysis["statistics"]["factors_beyond_noise"], 0);
    }
}

#[test]
fn converges_on_items_with_unequal_variances() {
    let project = create_project();
    let rescale_row = |row: Vec<f64>| {
        row.iter()
            .zip(1..)
            .map(|(value, unit)| value * f64::from(unit))
            .collect()
    };
    let rows: Vec<Vec<f64>> = simulate_ratings(5, 500, 12, 3, 0.7)
        .into_iter()
        .map(rescale_row)
        .collect();
    project.write("data.csv", format_csv("a,b,c,d,e,f,g,h,i,j,k,l", &rows));
    let keys = "active = [\"*\"]\nfactors = 3\ncorrelation = \"covariance\"";
    assert!(
        !list_warning_codes(&analyze_efa(&project, "[data]\npath = \"data.csv\"", keys))
            .contains(&"not_converged")
    );
}

#[test]
fn recodes_ordered_levels_by_label_or_code() {
    let project = create_project();
    let labels = ["never", "rarely", "sometimes", "often", "always"];
    let rows = simulate_ratings(2, 200, 4, 1, 0.7);
    let format_line = |row: &Vec<f64>| {
        row.iter()
            .map(|code| labels[*code as usize - 1])
            .collect::<Vec<_>>()
            .join(",")
            + "\n"
    };
    project.write(
        "data.csv",
        format!(
            "a,b,c,d\n{}",
            rows.iter().map(format_line).collect::<String>()
        ),
    );
    let [by_label, by_code] = ["always = \"often\"", "5 = 4"].map(|merge| {
        let order =
            format!("[[prepare]]\nstep = \"order_levels\"\ncolumns = [\"*\"]\nlevels = {labels:?}");
        let recode =
            format!("[[prepare]]\nstep = \"recode\"\ncolumns = [\"*\"]\nvalues = {{ {merge} }}");
        analyze_efa(
            &project,
            &format!("[data]\npath = \"data.csv\"\n{order}\n{recode}"),
            "active = [\"*\"]\nfactors = 1",
        )
    });
    assert_eq!(by_label["tables"]["pattern"], by_code["tables"]["pattern"]);
}

#[test]
fn locates_a_group_of_supplementary_rows_without_testing_it() {
    let project = create_project();
    let groups = "supplementary = { categorical = [\"gender\"], where = { column = \"gender\", \
                  values = [2] } }";
    let analysis = analyze_efa(
        &project,
        BFI,
        &format!("active = [\"N*\"]\nfactors = 1\nsave_scores = true\n{groups}"),
    );
    let (scores, data) = (project.read_scores("a"), project.read("bfi.csv"));
    let is_second = data
        .lines()
        .skip(1)
        .map(|line| line.split(',').nth(26) == Some("2"));
    let group_scores = scores["values"]
        .as_array()
        .unwrap()
        .iter()
        .zip(is_second)
        .filter(|(_, is_second)| *is_second);
    let group_scores: Vec<f64> = group_scores
        .filter_map(|(row, _)| row[0].as_f64())
        .collect();
    let group_mean = get_cell(
        &analysis["tables"]["supplementary_coordinates"],
        "gender=2",
        "F1",
    );
    assert!(
        (group_mean - group_scores.iter().sum::<f64>() / group_scores.len() as f64).abs() < 1e-7
    );
    assert!(
        get_cell(
            &analysis["tables"]["supplementary_v_test"],
            "gender=2",
            "F1"
        )
        .is_nan()
    );
}

#[test]
fn reports_a_near_duplicate_and_avoids_its_local_optimum() {
    // Three groups of 16 items, and a last item that is nearly the first.
    let get_block_correlation = |i: usize, j: usize| {
        if i == j {
            1.0
        } else {
            [0.36, 0.1, 0.1][(i - j) % 3]
        }
    };
    let get_correlation = |i: usize, j: usize| {
        if i == 48 && j < 48 {
            0.96 * get_block_correlation(j, 0)
        } else {
            get_block_correlation(i, j)
        }
    };
    let format_row = |i: usize| {
        (0..=i)
            .map(|j| format!("{:.4}", get_correlation(i, j)))
            .collect::<Vec<_>>()
            .join(",")
    };
    let project = create_project();
    let rows = (0..49).map(format_row).collect::<Vec<_>>();
    let data = write_triangle(
        &project,
        &rows.iter().map(String::as_str).collect::<Vec<_>>(),
        500,
    );
    let analysis = analyze_efa(
        &project,
        &data,
        "active = [\"*\"]\nfactors = 3\nmethod = \"ml\"",
    );
    // R 4.5.3: factanal(covmat = R, factors = 3, n.obs = 500, start = matrix(0.5, 49)). A local
    // optimum has 1091.77.
    assert!((analysis["statistics"]["chi_square"].as_f64().unwrap() - 990.8060).abs() < 1e-3);
    assert_eq!(get_subjects(&analysis, "near_duplicate"), ["x49"]);
}
