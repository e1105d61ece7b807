//! Parses the sections that precede the rows of a Stata file.

use std::fs::File;
use std::ops::Range;

use super::cell::{StorageType, trim_at_null};
use super::release::Release;
use crate::data::limits::COLUMNS;
use crate::data::read::error::ReadError;
use crate::data::read::typed::binary::{BinaryReader, ByteOrder};
use crate::data::read::typed::reject_variant;
use crate::data::read::typed::temporal::{
    NANOSECONDS_PER_DAY, NANOSECONDS_PER_MILLISECOND, TemporalKind, TimeScale,
};

/// 1960-01-01, in days since 1970-01-01.
const EPOCH_DAY: i128 = -3653;
const TIMESTAMP_SIZE: u64 = 18;
/// The map holds 14 section offsets. Some writers get them wrong, so the sections are read in
/// sequence instead.
const MAP_SIZE: u64 = 14 * 8;

/// Text is undecoded, because the encoding is selected from all of the file's text.
pub struct Variable {
    pub name: Vec<u8>,
    pub label: Vec<u8>,
    pub label_set_name: Vec<u8>,
    pub storage_type: StorageType,
    pub time_scale: Option<TimeScale>,
    /// The cell's byte range in a row.
    cell_range: Range<usize>,
}

impl Variable {
    #[inline]
    pub fn get_cell<'a>(&self, record: &'a [u8]) -> &'a [u8] {
        &record[self.cell_range.clone()]
    }
}

pub struct Dictionary {
    pub release: Release,
    pub byte_order: ByteOrder,
    pub variables: Vec<Variable>,
    pub row_count: usize,
    pub record_size: usize,
    /// The byte range of the rows in the file.
    pub data_range: Range<u64>,
}

impl Dictionary {
    pub fn read(file: &File, path: &str) -> Result<Self, ReadError> {
        let mut parser = Parser::new(
            BinaryReader::from_file(file, 0, ByteOrder::LittleEndian)?,
            path,
        )?;
        let (variable_count, row_count) = parser.read_header()?;
        let variables = parser.read_variables(variable_count)?;
        parser.skip_characteristics()?;
        parser.expect_tags("<data>")?;
        let Parser { input, release } = parser;
        let record_size = variables
            .last()
            .map_or(0, |variable| variable.cell_range.end);
        let data_size = row_count.saturating_mul(record_size as u64);
        input
            .check_remaining(data_size)
            .map_err(|_| format!("it is too short for its {row_count} rows"))?;
        let row_count = usize::try_from(row_count)?;
        let data_range = input.offset()..input.offset() + data_size;
        Ok(Self {
            release,
            byte_order: input.byte_order,
            variables,
            row_count,
            record_size,
            data_range,
        })
    }
}

/// Reads sections, with or without their tags as the release requires.
pub struct Parser<'a> {
    pub input: BinaryReader<'a>,
    pub release: Release,
}

impl<'a> Parser<'a> {
    /// Reads the release and the byte order at the start of the file.
    fn new(mut input: BinaryReader<'a>, path: &str) -> Result<Self, ReadError> {
        let signature = input.read_bytes(4)?;
        if signature != b"<sta" {
            input.byte_order = if signature[1] == 1 {
                ByteOrder::BigEndian
            } else {
                ByteOrder::LittleEndian
            };
            return Ok(Self {
                input,
                release: Release(signature[0]),
            });
        }
        expect_bytes(&mut input, "ta_dta><header><release>")?;
        let release = Release(str::from_utf8(&input.read_bytes(3)?)?.parse()?);
        if !release.has_tags() {
            let variant = format!(
                "a Stata file in format {}, which is not supported",
                release.0
            );
            return Err(reject_variant(
                path,
                &variant,
                "in Stata, save it again with `saveold, version(14)`",
            ));
        }
        expect_bytes(&mut input, "</release><byteorder>")?;
        input.byte_order = match &input.read_bytes(3)?[..] {
            b"LSF" => ByteOrder::LittleEndian,
            b"MSF" => ByteOrder::BigEndian,
            _ => return Err("its byte order is neither LSF nor MSF".into()),
        };
        Ok(Self { input, release })
    }

    /// Does nothing in a format without tags.
    pub fn expect_tags(&mut self, tags: &str) -> Result<(), ReadError> {
        if self.release.has_tags() {
            expect_bytes(&mut self.input, tags)
        } else {
            Ok(())
        }
    }

    /// Consumes `item_tag` and returns true, or consumes the longer `end_tag` and returns false.
    pub fn read_item_tag(&mut self, item_tag: &str, end_tag: &str) -> Result<bool, ReadError> {
        let offset = self.input.offset();
        let start = self.input.read_bytes(item_tag.len() as u64)?;
        if start == item_tag.as_bytes() {
            Ok(true)
        } else if end_tag.as_bytes().starts_with(&start) {
            self.expect_tags(&end_tag[start.len()..]).map(|()| false)
        } else {
            Err(format!("expected {item_tag} or {end_tag} at offset {offset}").into())
        }
    }

    /// Reads a null-terminated string from a field of `size` bytes.
    pub fn read_string(&mut self, size: u64) -> Result<Vec<u8>, ReadError> {
        Ok(trim_at_null(&self.input.read_bytes(size)?).to_vec())
    }

    /// Returns the variable count and the row count.
    fn read_header(&mut self) -> Result<(u64, u64), ReadError> {
        let release = self.release;
        self.expect_tags("</byteorder><K>")?;
        let variable_count = self.input.read_uint(release.get_variable_index_size())?;
        COLUMNS.check_amount("the file", variable_count as usize)?;
        self.expect_tags("</K><N>")?;
        let row_count = self.input.read_uint(release.get_row_index_size())?;
        if release.has_tags() {
            self.expect_tags("</N><label>")?;
            self.input
                .read_prefixed_bytes(if release.is_unicode() { 2 } else { 1 })?;
            self.expect_tags("</label><timestamp>")?;
            self.input.read_prefixed_bytes(1)?;
            self.expect_tags("</timestamp></header><map>")?;
            self.input.skip_bytes(MAP_SIZE)?;
            self.expect_tags("</map>")?;
        } else {
            self.input.skip_bytes(
                release.get_label_size() + if release.0 >= 105 { TIMESTAMP_SIZE } else { 0 },
            )?;
        }
        Ok((variable_count, row_count))
    }

    fn read_variables(&mut self, count: u64) -> Result<Vec<Variable>, ReadError> {
        let release = self.release;
        let type_size = if release.has_tags() { 2 } else { 1 };
        let type_codes = self.read_section("variable_types", count, type_size)?;
        let names = self.read_section("varnames", count, release.get_name_size())?;
        self.read_section("sortlist", count + 1, release.get_variable_index_size())?;
        let display_formats = self.read_section("formats", count, release.display_format_size())?;
        let label_set_names =
            self.read_section("value_label_names", count, release.get_name_size())?;
        let labels = self.read_section("variable_labels", count, release.get_label_size())?;

        let mut variables = Vec::new();
        let mut offset = 0;
        for (index, type_code) in type_codes.iter().enumerate() {
            let storage_type =
                StorageType::from_code(self.input.byte_order.decode_uint(type_code), release)?;
            variables.push(Variable {
                name: trim_at_null(&names[index]).to_vec(),
                label: trim_at_null(&labels[index]).to_vec(),
                label_set_name: trim_at_null(&label_set_names[index]).to_vec(),
                storage_type,
                time_scale: parse_time_scale(&display_formats[index]),
                cell_range: offset..offset + storage_type.cell_size(),
            });
            offset += storage_type.cell_size();
        }
        Ok(variables)
    }

    fn read_section(
        &mut self,
        tag_name: &str,
        field_count: u64,
        field_size: u64,
    ) -> Result<Vec<Vec<u8>>, ReadError> {
        self.expect_tags(&format!("<{tag_name}>"))?;
        let fields = (0..field_count)
            .map(|_| self.input.read_bytes(field_size))
            .collect::<Result<_, _>>()?;
        self.expect_tags(&format!("</{tag_name}>"))?;
        Ok(fields)
    }

    /// Characteristics, called expansion fields before format 117, hold notes and settings.
    fn skip_characteristics(&mut self) -> Result<(), ReadError> {
        if self.release.has_tags() {
            self.expect_tags("<characteristics>")?;
            while self.read_item_tag("<ch>", "</characteristics>")? {
                self.input.read_prefixed_bytes(4)?;
                self.expect_tags("</ch>")?;
            }
        } else if self.release.0 >= 105 {
            loop {
                let field_type = self.input.read_uint(1)?;
                self.input
                    .read_prefixed_bytes(if self.release.0 >= 110 { 4 } else { 2 })?;
                if field_type == 0 {
                    break;
                }
            }
        }
        Ok(())
    }
}

fn expect_bytes(input: &mut BinaryReader, expected: &str) -> Result<(), ReadError> {
    let offset = input.offset();
    if input.read_bytes(expected.len() as u64)? != expected.as_bytes() {
        return Err(format!("expected {expected} at offset {offset}").into());
    }
    Ok(())
}

/// Returns `None` unless `display_format` is that of a daily date or a timestamp.
fn parse_time_scale(display_format: &[u8]) -> Option<TimeScale> {
    let specifier = display_format
        .strip_prefix(b"%-")
        .or(display_format.strip_prefix(b"%"))?;
    let (kind, nanoseconds_per_unit) = match specifier {
        [b'd', ..] | [b't', b'd', ..] => (TemporalKind::Date, NANOSECONDS_PER_DAY),
        [b't', b'c' | b'C', ..] => (TemporalKind::Timestamp, NANOSECONDS_PER_MILLISECOND),
        _ => return None,
    };
    Some(TimeScale {
        kind,
        nanoseconds_per_unit,
        epoch_day: EPOCH_DAY,
    })
}
