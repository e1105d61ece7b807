//! Input past each limit is rejected within a bound on memory and CPU time.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::{build_survey_plan, create_data_project, read_clean_survey, replace_survey_cells};
use crate::support::Project;

#[track_caller]
fn assert_rejected(project: &Project, plan_file: &str, expected_phrase: &str) {
    let mut command = project.build_command(&["run", plan_file, "--threads", "2"]);
    if cfg!(target_os = "linux") {
        command = assert_cmd::Command::new("sh");
        let script =
            format!("ulimit -v 1000000; ulimit -t 20; exec \"$0\" run {plan_file} --threads 2");
        command.current_dir(project.resolve_path("")).args([
            "-c",
            &script,
            env!("CARGO_BIN_EXE_factorplan"),
        ]);
    }
    let message =
        String::from_utf8_lossy(&command.assert().code(2).get_output().stderr).into_owned();
    assert!(message.contains(expected_phrase), "{message}");
}

#[track_caller]
fn assert_data_rejected(data: impl AsRef<[u8]>, expected_phrase: &str) {
    assert_rejected(
        create_data_project(data).write("plan.toml", build_survey_plan("")),
        "plan.toml",
        expected_phrase,
    );
}

#[test]
fn rejects_too_many_columns() {
    assert_data_rejected(
        format!("{}\n{}\n", "a,".repeat(100_001), "1,".repeat(100_001)),
        "over 100,000 columns",
    );
}

#[test]
fn rejects_an_oversized_cell_or_line() {
    assert_data_rejected(
        replace_survey_cells(&[(100, 10, &"a".repeat(1_000_001))]),
        "a cell has over 1,000,000 bytes",
    );
    assert_data_rejected(
        read_clean_survey() + &"a".repeat(70_000_000),
        "over 32,000,000 bytes",
    );
    assert_data_rejected(",".repeat(70_000_000), "over 32,000,000 bytes");
}

#[test]
fn rejects_a_decompression_bomb() {
    let compress = |text: &str| {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
        encoder.write_all(text.as_bytes()).unwrap();
        encoder.finish().unwrap()
    };
    let ten_megabytes =
        compress(&format!("1,1,1,1,1,1,1,1,1,1,{}\n", "a".repeat(979)).repeat(10_000));
    assert_data_rejected(
        [compress(&read_clean_survey()), ten_megabytes.repeat(500)].concat(),
        "decompresses to over 250 times its size",
    );

    let mut workbook = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    workbook
        .start_file("xl/workbook.xml", zip::write::SimpleFileOptions::default())
        .unwrap();
    workbook.write_all(&vec![b' '; 101_000_000]).unwrap();
    assert_data_rejected(
        workbook.finish().unwrap().into_inner(),
        "decompresses to over 250 times its size",
    );
}

#[test]
#[cfg(target_os = "linux")]
fn rejects_data_that_exceeds_memory() {
    let (header, row) = (
        "id,x1,x2,x3,x4,x5,x6,N1,N2,N3,região\n",
        "7,1.1,1.2,1.3,1.4,1.6,1.7,1.8,1.9,2.1,2.2\n",
    );
    let project = create_data_project(format!("{header}{}", row.repeat(30_000)));
    // The rest of the file is sparse and is never read: its length alone causes the error.
    std::fs::File::options()
        .write(true)
        .open(project.resolve_path("data"))
        .unwrap()
        .set_len(2_000_000_000)
        .unwrap();
    assert_rejected(
        project.write("plan.toml", build_survey_plan("")),
        "plan.toml",
        "the data needs about 3.9 GB of memory",
    );
}

#[test]
fn rejects_too_many_levels_or_items() {
    let rows: String = (0..20_000)
        .map(|row| format!("{},{},{},level {row}\n", row % 5, row % 7, row % 3))
        .collect();
    let project = create_data_project(format!("a,b,c,text\n{rows}"));
    for analysis in [
        "kind = \"efa\"\nactive = [\"a:c\"]\nsupplementary = { categorical = [\"text\"] }",
        "kind = \"mca\"\nactive = [\"*\"]",
    ] {
        project.write(
            "plan.toml",
            format!("[data]\npath = \"data\"\n[[analysis]]\nname = \"a\"\n{analysis}"),
        );
        assert_rejected(&project, "plan.toml", "`text`");
    }
    let format_line =
        |cell: &dyn Fn(usize) -> String| (0..30_000).map(cell).collect::<Vec<_>>().join(",") + "\n";
    let project = create_data_project(
        format_line(&|column| format!("v{column}"))
            + &format_line(&|_| "1".into())
            + &format_line(&|_| "2".into()),
    );
    project.write(
        "plan.toml",
        "[data]\npath = \"data\"\n[[analysis]]\nname = \"a\"\nkind = \"efa\"\nactive = [\"*\"]",
    );
    assert_rejected(&project, "plan.toml", "error[limit]");
}

#[test]
fn rejects_an_oversized_plan() {
    let project = create_data_project(read_clean_survey());
    assert_rejected(
        project.write(
            "plan.toml",
            build_survey_plan(&"# a comment\n".repeat(90_000)),
        ),
        "plan.toml",
        "over 1,000,000 bytes",
    );
    assert_rejected(
        project.write("plan.toml", build_survey_plan("") + "bootstrap = 1000000"),
        "plan.toml",
        "`bootstrap` cannot be",
    );
    let format_alias = |level: usize| {
        format!(
            "a{level}: &a{level} [{}]\n",
            format!("*a{},", level - 1).repeat(9)
        )
    };
    let aliases = format!(
        "a0: &a0 [x]\n{}",
        (1..20).map(format_alias).collect::<String>()
    );
    assert_rejected(
        project.write("plan.yaml", aliases),
        "plan.yaml",
        "aliases repeat more than",
    );
}
