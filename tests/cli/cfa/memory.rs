//! A model that is within the limits but too large for the memory is rejected, and does not abort.
#![cfg(target_os = "linux")]

use super::{build_plan, convert_to_rating, draw_items, simulate_project};

#[test]
fn rejects_models_that_exceed_the_address_space_limit() {
    let header: String = (1..=120).map(|index| format!("v{index},")).collect();
    let project = simulate_project(&format!("{header}g,band"), 1400, |index, draw_normal| {
        let ratings = draw_items(120, draw_normal)
            .into_iter()
            .map(convert_to_rating);
        ratings
            .chain([(index % 2) as f64, (index % 10) as f64])
            .collect()
    });
    // One covariance matrix of WLSMV's statistics takes 450 MB, and the matrices of the steps
    // for 10 groups over 800 MB.
    for keys in ["method = \"wlsmv\"\ngroup = \"g\"", "group = \"band\""] {
        project.write(
            "plan.toml",
            build_plan(
                "d.csv",
                "",
                &format!("factors = {{ f = [\"v*\"] }}\n{keys}"),
            ),
        );
        let script = "ulimit -v 800000; exec \"$0\" run plan.toml --threads 2";
        let mut command = assert_cmd::Command::new("sh");
        command.current_dir(project.resolve_path("")).args([
            "-c",
            script,
            env!("CARGO_BIN_EXE_factorplan"),
        ]);
        let message =
            String::from_utf8_lossy(&command.assert().code(2).get_output().stderr).into_owned();
        assert!(
            message.contains("this confirmatory analysis needs about"),
            "{message}"
        );
    }
}
