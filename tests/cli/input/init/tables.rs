//! Tables of counts, and matrices as journals print them.

use super::generate::Survey;
use super::{
    assert_has, assert_lacks, create_data_project, get_statistic, plan_and_run, write_plan,
};

const PLAIN_MATRIX: &str = ",Calm,Rested,Happy,Tense\nCalm,1,,,\nRested,0.52,1,,\nHappy,0.48,0.41,\
                            1,\nTense,-0.39,-0.35,-0.33,1\n";
const MATRIX_PLAN: &str = "[data]\npath = \"data\"\nlayout = \"correlation\"\nn = \
                           250\n[[analysis]]\nname = \"a\"\nkind = \"efa\"\nfactors = 1\n";

#[test]
fn reads_printed_matrices_like_the_plain_one() {
    let expected = create_data_project(PLAIN_MATRIX).run_plan(MATRIX_PLAN)["analyses"].take();
    for data in [
        "Variable,1,2,3,4\n1. Calm,—,,,\n2. Rested,.52**,—,,\n3. Happy,.48**,.41**,—,\n4. \
         Tense,−.39**,−.35*,−.33*,—\n",
        "Variable,M,SD,1,2,3\n1. Calm,3.1,0.9\n2. Rested,2.8,1.1,.52**\n3. \
         Happy,3.5,0.8,.48**,.41**\n4. Tense,2.2,1.0,-.39**,– .35*,-.33†\n",
        ",(1),(2),(3),(4)\n(1) Calm,(.85),.52***,.48***,-.39**\n(2) \
         Rested,,(.79),.41**,-.35*\n(3) Happy,,,(.91),-.33 ns\n(4) \
         Tense,,,,(.70)\nM,3.1,2.8,3.5,2.2\nSD,0.9,1.1,0.8,1.0\nNote. *p < .05. **p < .01.\n",
        "Table 2. Correlations\n\nMeasure;1.;2.;3.;4.;α\nCalm;-;;;;0,85\nRested;0,52**;-;;;0,79\n\
         Happy;,48**;,41**;-;;0,91\nTense;-0,39;-0,35*;-0,33*;-;0,70\n",
        "No.,Variable,1,2,3,4\n1,Calm,.85,,,\n2,Rested,.52**,.79,,\n3,Happy,.48**,.41**,.91,\n4,\
         Tense,-.39**,-.35*,-.33*,.70\n",
        ",V1,V2,V3,V4\nCalm,1,,,\nRested,.52,1,,\nHappy,.48,.41,1,\nTense,-.39,-.35,-.33,1\n",
        "Calm,Rested,Happy,Tense\n1,.52,.48,-.39\n.52,1,.41,-.35\n.48,.41,1,-.33\n-.39,-.35,-.33,\
         1\n",
        ",Calm,Rested,Happy\nRested,.52**,,\nHappy,.48**,.41**,\nTense,-.39**,-.35*,-.33*\n",
        ",Mean,Std. \
         Dev.,Calm,Rested,Happy,Tense\nCalm,3.1,0.9,1,,,\nRested,2.8,1.1,.52,1,,\nHappy,3.5,0.8,.\
         48,.41,1,\nTense,2.2,1.0,-.39,-.35,-.33,1\n",
        "Variable,1,2,3\nPositive,,,\n1. Calm,,,\n2. Rested,.52**,,\n,\"[.42, .61]\",,\n3. \
         Happy,.48**,.41**,\nNegative,,,\n4. Tense,-.39**,-.35*,-.33*\n",
    ] {
        println!("{data}");
        assert_eq!(
            create_data_project(data).run_plan(MATRIX_PLAN)["analyses"],
            expected
        );
        assert_has(
            &plan_and_run(data, &[]).0,
            &["layout = \"correlation\"", "kind = \"efa\"", "# n = "],
        );
    }
}

#[test]
fn takes_the_sample_size_from_the_note_and_accepts_excluded_statistics() {
    let data =
        ",M,SD,a,b,c\na,3,1,1,,\nb,2,1,.5,1,\nc,4,1,.4,.3,1\n\"Note. N = 1,250. *p < .05.\"\n";
    let (plan, results) = plan_and_run(data, &[]);
    assert_has(&plan, &["\nn = 1250", "not variables: `M`"]);
    assert_eq!(get_statistic(&results, "factors", "n"), 1250.0);
    assert_eq!(
        get_statistic(
            &create_data_project(data).run_plan(&format!("{MATRIX_PLAN}exclude = [\"M\", \"SD\"]")),
            "a",
            "n"
        ),
        250.0
    );
}

#[test]
fn locates_a_mistyped_cell_of_a_printed_matrix() {
    let project = create_data_project(
        "Variable,1,2,3,4\n1. Calm,—,,,\n2. Rested,.52**,—,,\n3. Happy,.48**,41**,—,\n4. \
         Active,.39**,.35*,.33*,—\n",
    );
    let output = project
        .build_command(&["init", "data"])
        .assert()
        .code(2)
        .get_output()
        .stderr
        .clone();
    assert_has(
        &String::from_utf8_lossy(&output),
        &["invalid_matrix", "`Happy` and `Rested` is 41", "data:4:3"],
    );
    assert_has(&project.read("data.toml"), &["layout = \"correlation\""]);
}

#[test]
fn plans_a_ca_of_sites_by_species() {
    for (corner, prefix, zero) in [("site", "", "0"), ("", "S", "0"), ("Plot", "P", "")] {
        let mut survey = Survey::new(8, 60);
        survey.add_column(corner, |_, row| format!("{prefix}{}", row + 1));
        for species in
            "Achimill Agrostol Airaprae Alopgeni Anthodor Bellpere Bromhord Chenalbu".split(' ')
        {
            survey.add_column(species, |survey, _| {
                match libm::exp(1.5 * survey.draw_normal() + 0.3) as usize {
                    0 => zero.to_owned(),
                    count => count.to_string(),
                }
            });
        }
        let (plan, _) = plan_and_run(survey.to_csv(), &[]);
        assert_has(&plan, &["layout = \"table\"", "kind = \"ca\""]);
        assert_eq!(plan.contains("step = \"fill\""), zero.is_empty());
    }
    // Symptom ratings have as many zeros.
    let mut survey = Survey::new(8, 60);
    survey
        .add_column("", |_, row| row + 1)
        .add_items("s#", 8, "0|0|0|1|2|3");
    assert_lacks(&write_plan(survey.to_csv()), &["layout"]);
}

#[test]
fn plans_a_ca_of_a_table_of_percentages() {
    for data in [
        "age,tea,milk,gin\nyoung,62.5,25.0,12.5\nadult,30.2,45.3,24.5\nold,10.1,20.4,69.5\n",
        "image,Acme,Bolt,Cove\nModern,62%,25%,40%\nCheap,18%,71%,33%\nReliable,45%,30%,80%\n",
    ] {
        assert_has(
            &plan_and_run(data, &[]).0,
            &["layout = \"table\"", "Percentages are not counts"],
        );
    }
}

#[test]
fn infers_a_count_column_from_a_complete_cross_classification() {
    let format_row = |row: usize| {
        let rank = ["L", "M", "U"][row % 3];
        let job = ["C", "E", "O"][row / 3 % 3];
        let sex = ["F", "M"][row / 9];
        format!("{rank},{job},{sex},{}\n", 20 + row * 37 % 90)
    };
    let rows: String = (0..18).map(format_row).collect();
    assert_has(
        &plan_and_run(format!("hs,phs,sex,f\n{rows}"), &[]).0,
        &["count = \"f\"", "whether `f` counts people"],
    );
    assert_lacks(
        &write_plan(format!("hs,phs,sex,score\n{rows}")),
        &["count ="],
    );
}

#[test]
fn makes_the_total_of_a_table_with_bases_supplementary() {
    let table = ",Total,A,B,C\nUnweighted base,900,400,380,120\nWeighted \
                 base,900,405,370,125\nStylish,45%,61%,40%,33%\nCheap,20%,10%,18%,45%\nDurable,40%\
                 ,35%,42%,30%\n";
    let (plan, results) = plan_and_run(table, &[]);
    assert_has(
        &plan,
        &["supplementary = { columns = [\"Total\"] }", "# percentages"],
    );
    assert!(!results.to_string().contains("suspect_margin"));
}

#[test]
fn rejects_distances_unless_a_ca_is_requested() {
    let table = ",Athens,Rome,Paris\nAthens,0,817,3000\nRome,817,0,1476\nParis,3000,1476,0\n";
    let output = create_data_project(table)
        .build_command(&["init", "data"])
        .assert()
        .code(2)
        .get_output()
        .clone();
    assert_has(
        &String::from_utf8_lossy(&output.stderr),
        &["matrix of distances", "--kind ca"],
    );
    assert_has(
        &plan_and_run(table, &["--kind", "ca"]).0,
        &["kind = \"ca\""],
    );
}

#[test]
fn reads_a_lower_triangle_aligned_with_spaces() {
    let matrix = "          Sntnc Vcblr Sffxs Pdgrs Lttrs\nSentences 1.00                   \
                  \nVocabul   0.83  1.00       \nSuffixes  0.45  0.49  1.00\nPedigrees 0.54  0.54  \
                  0.32  1.00\nLetters   0.38  0.36  0.32  0.45  1.00\n";
    assert_has(&plan_and_run(matrix, &[]).0, &["layout = \"correlation\""]);
}
