//! Compares every cell of the files in `tests/data/typed/generated` with an independent reader's,
//! and corrupts them.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Map, Value as Json, json};

use crate::data::Value;
use crate::data::options::Data;
use crate::data::read::file;
use crate::data::read::file::ColumnRequest;
use crate::diagnostic::Fault;
use crate::progress::Silent;

fn get_fixture_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/data/typed")
        .join(name)
}

fn read_fixture(name: &str) -> Vec<u8> {
    fs::read(get_fixture_path("generated").join(name)).unwrap()
}

/// Returns each fixture's name, with its columns as the independent reader returns them.
fn load_references() -> Vec<(String, Json)> {
    let groups: Vec<Json> =
        serde_json::from_slice(&fs::read(get_fixture_path("expected.json")).unwrap()).unwrap();
    let mut references = Vec::new();
    for group in groups {
        for name in group["files"].as_array().unwrap() {
            references.push((name.as_str().unwrap().to_owned(), group["columns"].clone()));
        }
    }
    assert_eq!(
        references.len(),
        fs::read_dir(get_fixture_path("generated")).unwrap().count()
    );
    references
}

fn read_columns(bytes: &[u8]) -> Result<Json, Fault> {
    read_columns_with_plan(bytes, json!({ "path": [] }))
}

/// Returns all columns in the layout of `expected.json`.
fn read_columns_with_plan(bytes: &[u8], options: Json) -> Result<Json, Fault> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    let options: Data = serde_json::from_value(options).unwrap();
    let opened = file::open_path(file.path(), &options)?;
    let request = ColumnRequest {
        columns: opened.fields.iter().map(|field| field.index).collect(),
        id: None,
    };
    let mut columns = Map::new();
    if !opened.fields.is_empty() {
        let contents = (opened.read_rows)(&request, &Silent)?;
        for (field, column) in opened.fields.iter().zip(&contents.columns) {
            assert_eq!(column.len(), contents.row_count);
            let cells = (0..column.len()).map(|row| match column.get(row) {
                Value::Missing => Json::Null,
                Value::Number(number) => json!(number),
                Value::Text(text) => json!(text),
                Value::Labelled(number, label) => json!([number, label]),
            });
            columns.insert(
                field.name.clone(),
                json!({ "label": field.label, "cells": Json::from_iter(cells) }),
            );
        }
    }
    Ok(columns.into())
}

#[test]
fn reads_the_same_cells_as_the_reference_reader() {
    for (name, expected) in load_references() {
        assert_eq!(
            read_columns(&read_fixture(&name)).map_err(|fault| fault.message),
            Ok(expected),
            "{name}"
        );
    }
}

#[test]
fn reads_the_same_cells_across_batch_boundaries() {
    const REPEAT_COUNT: usize = 700;
    for name in ["no-row-count-bytecode.sav", "no-row-count-uncompressed.sav"] {
        let mut bytes = read_fixture(name);
        let mut expected = read_columns(&bytes).unwrap();
        let data_offset = memchr::memmem::find(&bytes, &999u64.to_le_bytes()).unwrap() + 8;
        bytes.extend(bytes[data_offset..].repeat(REPEAT_COUNT - 1));
        for column in expected.as_object_mut().unwrap().values_mut() {
            column["cells"] = vec![column["cells"].as_array().unwrap().clone(); REPEAT_COUNT]
                .concat()
                .into();
        }
        assert!(read_columns(&bytes).unwrap() == expected, "{name}");
    }
}

#[test]
fn not_missing_keeps_a_stata_missing_value_by_code_or_label() {
    for (entry, expected) in [
        (".a", json!(".a")),
        ("Refused", json!(".a")),
        (".b", Json::Null),
    ] {
        let options = json!({ "path": [], "not_missing": [{ "value": entry }] });
        assert_eq!(
            read_columns_with_plan(&read_fixture("118.dta"), options).unwrap()["rating"]["cells"]
                [2],
            expected
        );
    }
}

#[test]
fn rejects_a_truncated_file() {
    for name in [
        "bytecode.sav",
        "uncompressed.sav",
        "zlib.sav",
        "no-row-count-zlib.sav",
        "121.dta",
        "default.parquet",
    ] {
        let bytes = read_fixture(name);
        for length in (16..bytes.len()).rev().step_by(13) {
            assert_eq!(
                read_columns(&bytes[..length]).unwrap_err().code,
                "damaged_file",
                "{name}, {length} bytes"
            );
        }
    }
}

/// `FUZZ_CASES=5000 cargo test --lib corrupt` tries more mutations of each file.
#[test]
fn corrupt_bytes_cause_no_panic_or_excessive_allocation() {
    const PATTERNS: [&[u8]; 5] = [
        b"\xff\xff\xff\x7f",
        b"\xff\xff\xff\xff",
        b"\x7f\xff\xff\xff",
        b"\0\0\0\0",
        b"\x80",
    ];
    let case_count = std::env::var("FUZZ_CASES").map_or(100, |count| count.parse().unwrap());
    for (file_index, (name, _)) in load_references().into_iter().enumerate() {
        let original = read_fixture(&name);
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(file_index as u64);
        for case in 0..case_count {
            let mut bytes = original.clone();
            for _ in 0..rng.random_range(1..4) {
                let offset = rng.random_range(4..bytes.len() - 4);
                match PATTERNS.get(rng.random_range(0..2 * PATTERNS.len())) {
                    Some(pattern) => bytes[offset..][..pattern.len()].copy_from_slice(pattern),
                    None => bytes[offset] ^= 1 << rng.random_range(0..8),
                }
            }
            // `catch_read_errors` turns a panic into this message, which only the Parquet library
            // may cause.
            let is_panic = read_columns(&bytes)
                .is_err_and(|fault| fault.message.contains("do not fit the format"));
            assert!(
                !is_panic || name.ends_with(".parquet"),
                "{name}, case {case}"
            );
        }
    }
}
