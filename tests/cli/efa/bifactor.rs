//! Bi-geomin, and the orthogonal forms of geomin and of target rotation.

use super::{HARMAN, analyze_efa, create_project, format_efa_plan};
use crate::support::{assert_findings, collect_strings, load_reference};

/// The general factor is listed last, and must still come first.
const BIFACTOR_TARGET: &str = "{ name = \"target\", orthogonal = true, target = { \
    verbal = [\"GeneralInformation:WordMeaning\"], speed = [\"Addition:StraightCurvedCapitals\"], \
    memory = [\"WordRecognition:FigureWord\"], general = [\"*\"] } }";

fn format_keys(rotation: &str) -> String {
    format!("factors = 4\nmethod = \"ml\"\nrotation = {rotation}")
}

#[test]
fn matches_gparotation_and_describes_each_rotation() {
    let (project, reference) = (create_project(), load_reference("bifactor"));
    for (name, rotation, sentence) in [
        (
            "bigeomin",
            "\"bigeomin\"",
            "Bi-geomin is orthogonal, with epsilon 0.01",
        ),
        (
            "oblique_bigeomin",
            "{ name = \"bigeomin\", orthogonal = false }",
            "Bi-geomin is oblique",
        ),
        (
            "orthogonal_geomin",
            "{ name = \"geomin\", orthogonal = true }",
            "Geomin is orthogonal",
        ),
        (
            "orthogonal_target",
            BIFACTOR_TARGET,
            "The target rotation is orthogonal.",
        ),
    ] {
        let analysis = analyze_efa(&project, HARMAN, &format_keys(rotation));
        assert_findings(&analysis, &reference[name], 2e-5);
        assert!(project.read("out/report.md").contains(sentence), "{name}");
    }
}

#[test]
fn from_gives_a_bifactor_model() {
    let project = create_project();
    for rotation in ["\"bigeomin\"", BIFACTOR_TARGET] {
        let plan = format_efa_plan(HARMAN, &format_keys(rotation))
            + "[[analysis]]\nname = \"b\"\nkind = \"cfa\"\nfrom = \"a\"\n";
        let results = project.run_plan(&plan);
        let columns =
            collect_strings(&results["analyses"]["b"]["tables"]["reliability"]["columns"]);
        assert!(columns.contains(&"omega_hierarchical"), "{rotation}");
    }
}

#[test]
fn rejects_bigeomin_with_two_factors() {
    let plan = format_efa_plan(HARMAN, "factors = 2\nrotation = \"bigeomin\"");
    create_project().assert_rejected(&plan, &["at least two group factors"]);
}
