//! Applies each plan line that an error's help proposes, and checks that the plan then gets past
//! that error.
//!
//! `Project` calls this whenever it asserts that a TOML plan is rejected, so it covers every such
//! plan in the suite.

use serde_json::{Map, Value};

use crate::support::Project;

/// Errors that mean that the proposed line itself was not accepted.
const REJECTION_CODES: [&str; 4] = ["invalid_value", "unknown_key", "unused_key", "conflict"];

#[track_caller]
pub fn assert_proposed_lines_work(project: &Project, plan_text: &str, messages: &str) {
    let Ok(plan) = toml::from_str::<Value>(plan_text) else {
        return;
    };
    if messages
        .lines()
        .all(|line| parse_proposals(line).is_empty())
    {
        return;
    }
    let errors = collect_errors(project, "plan.toml");
    for error in &errors {
        let help = error["help"].as_str().unwrap_or_default();
        // Advice that depends on a condition or on a further edit must be accepted, but may not end
        // the error.
        let must_fix = !["if ", ", and write"]
            .iter()
            .any(|phrase| help.contains(phrase));
        for keys in parse_proposals(help) {
            let is_effective = |plan: &Value| {
                // JSON is valid YAML.
                let remaining = collect_errors(
                    project.write("remedy.yaml", plan.to_string()),
                    "remedy.yaml",
                );
                let is_known = |other: &Value| {
                    errors
                        .iter()
                        .any(|known| known["message"] == other["message"])
                };
                let is_rejection = |other: &Value| {
                    let message = other["message"].as_str().unwrap();
                    REJECTION_CODES.iter().any(|code| other["code"] == *code)
                        && !is_known(other)
                        && (must_fix || keys.keys().any(|key| message.contains(key)))
                };
                !remaining.iter().any(|other| {
                    is_rejection(other) || (must_fix && other["message"] == error["message"])
                })
            };
            assert!(
                list_insertions(&plan, &keys).iter().any(is_effective),
                "{keys:?} does not fix {error} in:\n{plan_text}"
            );
        }
    }
}

/// The `key = value` spans in backticks. Those joined by a comma, "and" or "with" are one proposal.
fn parse_proposals(help: &str) -> Vec<Map<String, Value>> {
    let (mut proposals, spans) = (
        Vec::<Map<String, Value>>::new(),
        Vec::from_iter(help.split('`')),
    );
    let mut previous_index = None;
    for index in (1..spans.len())
        .step_by(2)
        .filter(|&index| spans[index].contains(" = "))
    {
        let (Ok(keys), preceding) = (
            toml::from_str::<Map<_, _>>(spans[index]),
            spans[..index].join("`"),
        ) else {
            continue;
        };
        let is_joined = previous_index == index.checked_sub(2)
            && [", ", " and ", " with "].contains(&spans[index - 1]);
        // Such a line belongs in an analysis that the plan does not have yet.
        if ["an analysis with ", "a `cfa` with "]
            .iter()
            .any(|phrase| preceding.ends_with(phrase))
        {
            continue;
        }
        match proposals.last_mut().filter(|_| is_joined) {
            Some(proposal) => proposal.extend(keys),
            None => proposals.push(keys),
        }
        previous_index = Some(index);
    }
    proposals
}

fn collect_errors(project: &Project, plan_file: &str) -> Vec<Value> {
    let arguments = [
        "run",
        plan_file,
        "--out",
        "remedy",
        "--message-format",
        "json",
    ];
    let stderr = project.build_command(&arguments).output().unwrap().stderr;
    _ = std::fs::remove_dir_all(project.resolve_path("remedy"));
    let messages = str::from_utf8(&stderr)
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    messages
        .filter(|message| message["level"] == "error")
        .collect()
}

/// The plan with `line` in each of its tables in turn, and with it in every analysis at once. A
/// step goes first.
fn list_insertions(plan: &Value, line: &Map<String, Value>) -> Vec<Value> {
    if line.contains_key("step") {
        let (mut extended, later_steps) = (
            plan.clone(),
            plan["prepare"].as_array().into_iter().flatten().cloned(),
        );
        extended["prepare"] = std::iter::once(Value::Object(line.clone()))
            .chain(later_steps)
            .collect();
        return vec![extended];
    }
    let list_pointers = |section: &str| {
        let count = plan[section].as_array().map_or(0, Vec::len);
        Vec::from_iter((0..count).map(|index| format!("/{section}/{index}")))
    };
    let mut tables = [
        list_pointers("analysis"),
        vec!["/data".into()],
        list_pointers("prepare"),
    ]
    .concat();
    tables.extend(["/report".into(), String::new()]);
    for analysis in list_pointers("analysis") {
        let keys = plan
            .pointer(&analysis)
            .and_then(Value::as_object)
            .into_iter()
            .flat_map(Map::keys);
        tables.extend(
            keys.flat_map(|key| [format!("{analysis}/{key}"), format!("{analysis}/{key}/0")]),
        );
    }
    let insert = |pointers: &[String]| {
        let mut plan = plan.clone();
        for pointer in pointers {
            plan.pointer_mut(pointer)?
                .as_object_mut()?
                .extend(line.clone());
        }
        Some(plan)
    };
    tables
        .chunks(1)
        .chain([list_pointers("analysis").as_slice()])
        .filter_map(insert)
        .collect()
}
