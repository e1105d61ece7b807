//! Finding the data file, on disk and in a zip file.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::input::{
    assert_matches_clean_survey, build_survey_plan, create_data_project, read_clean_survey,
    read_saved_file,
};
use crate::support::Project;

pub fn build_zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in members {
        writer
            .start_file(*name, SimpleFileOptions::default())
            .unwrap();
        writer.write_all(contents).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[test]
fn reads_a_zip_member_with_any_name() {
    for name in [
        "_Pilot study_January 8, 2027_10.15.csv",
        "_export/data.csv",
        "./data.csv",
        "data.csv",
    ] {
        let members = [
            ("__MACOSX/._data.csv", &b"x"[..]),
            (name, &read_clean_survey().into_bytes()),
            (".DS_Store", b"x"),
            ("Thumbs.db", b"x"),
        ];
        assert_matches_clean_survey(
            &create_data_project(build_zip(&members)),
            &build_survey_plan(""),
        );
    }
    create_data_project(build_zip(&[("a.csv", b"x"), ("_b.csv", b"x")]))
        .assert_rejected(&build_survey_plan(""), &["`a.csv` and `_b.csv`"]);
}

#[test]
fn rejects_an_encrypted_zip_file() {
    let mut bytes = build_zip(&[("data.csv", read_clean_survey().as_bytes())]);
    // Bit 0 of the general-purpose flags, in the local and the central header.
    let central = bytes
        .windows(4)
        .rposition(|window| window == b"PK\x01\x02")
        .unwrap();
    bytes[6] |= 1;
    bytes[central + 8] |= 1;
    create_data_project(bytes).assert_rejected(&build_survey_plan(""), &["locked with a password"]);
}

#[test]
fn matches_file_names_in_any_case_and_unicode_form() {
    let project = Project::with_files(&[]);
    project.write(
        "Sa\u{303}o [x]/ediça\u{303}o-1.csv",
        read_saved_file("wave-1.csv"),
    );
    project.write("Sa\u{303}o [x]/edição-2.CSV", read_saved_file("wave-2.csv"));
    project.write("Sa\u{303}o [x]/.edição-3.csv", "hidden");
    for path in [
        "\"São [x]/edição-?.csv\"",
        "\"**/edi*.csv\"",
        "[\"são [x]/edição-1.csv\", \"São [x]/EDIÇÃO-2.csv\"]",
    ] {
        let results =
            assert_matches_clean_survey(&project, &build_survey_plan("").replace("\"data\"", path));
        assert_eq!(results["data"]["files"][0]["file"], "edição-1.csv");
    }
}
