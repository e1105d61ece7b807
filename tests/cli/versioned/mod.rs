//! Analyses in version control: `expect`, `diff`, `verify`, stored results, and messages for
//! machines.

mod diff;
mod expect;
mod git_workflow;
mod library;
mod messages;
mod stored;

use serde_json::Value;

use crate::support::Project;

/// A plan with every kind of analysis. `<...>` marks where a test may put keys.
const EVERY_KIND: &str = r#"
[data]
path = "holzinger.csv"
id = "id"

[[analysis]]
name = "efa"
kind = "efa"
active = ["x1:x9"]
factors = 3
compare = [2, { rule = "parallel", replicates = 20 }]
method = "ml"
bootstrap = 20
supplementary = { categorical = ["school"], numeric = ["ageyr"] }
<efa>

[[analysis]]
name = "pca"
kind = "pca"
active = ["x1:x9"]
factors = 3
compare = [2, { rule = "parallel", replicates = 20 }]
rotation = "promax"
supplementary = { categorical = ["school"] }
<pca>

[[analysis]]
name = "cluster"
kind = "cluster"
from = "pca"
clusters = 3
into = "type"
<cluster>

[[analysis]]
name = "ca"
kind = "ca"
active = ["ageyr", "agemo"]
supplementary = { categorical = ["school"] }
<ca>

[[analysis]]
name = "mca"
kind = "mca"
active = ["sex", "school", "ageyr"]
dimensions = 2
supplementary = { categorical = ["type"] }
<mca>

[[analysis]]
name = "famd"
kind = "famd"
active = { numeric = ["x1:x6"], categorical = ["school", "sex"] }
<famd>

[[analysis]]
name = "cfa"
kind = "cfa"
factors = { visual = ["x1:x3"], verbal = ["x4:x6"], speed = ["x7:x9"] }
method = "mlr"
group = "school"
<cfa>

[report]
formats = ["markdown"]
"#;

const KINDS: [&str; 7] = ["efa", "pca", "cluster", "ca", "mca", "famd", "cfa"];

fn build_every_kind_plan(keys: &[(&str, &str)]) -> String {
    let find_keys = |kind: &str| {
        keys.iter()
            .find(|(name, _)| *name == kind)
            .map_or("", |(_, keys)| keys)
    };
    KINDS.iter().fold(EVERY_KIND.to_owned(), |plan, kind| {
        plan.replace(&format!("<{kind}>"), find_keys(kind))
    })
}

/// A plan with one analysis of the same data, named `a`.
fn build_single_plan(kind: &str, keys: &str) -> String {
    format!(
        "[data]\npath = \"holzinger.csv\"\n[[analysis]]\nname = \"a\"\nkind = \"{kind}\"\n{keys}\n"
    )
}

fn create_project() -> Project {
    Project::with_files(&["examples/data/holzinger.csv"])
}

/// Standard output and standard error of a command that must end with this status.
#[track_caller]
fn run_command(project: &Project, arguments: &[&str], status: i32) -> [String; 2] {
    let output = project
        .build_command(arguments)
        .assert()
        .code(status)
        .get_output()
        .clone();
    [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
}

#[track_caller]
fn assert_mentions(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(
            text.contains(phrase),
            "no mention of {phrase:?} in:\n{text}"
        );
    }
}

fn parse_json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}
