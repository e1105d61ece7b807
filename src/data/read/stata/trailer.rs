//! Parses the sections that follow the rows of a Stata file: long strings (strL) and value labels.

use std::fs::File;

use indexmap::IndexMap;

use super::cell::trim_at_null;
use super::dictionary::{Dictionary, Parser};
use crate::data::read::error::ReadError;
use crate::data::read::typed::binary::BinaryReader;

/// The label size before format 108.
const LEGACY_LABEL_SIZE: u64 = 8;

/// Pairs of a code and its undecoded label.
type LabelSet = Vec<(i32, Vec<u8>)>;
pub type LabelSets = IndexMap<Vec<u8>, LabelSet>;
/// The variable index and row index at which a long string first occurs.
pub type LongStringKey = (u64, u64);

/// Passes each long string to `visit_long_string`, and returns the label sets by name.
pub fn read_trailer(
    file: &File,
    dictionary: &Dictionary,
    mut visit_long_string: impl FnMut(LongStringKey, Vec<u8>),
) -> Result<LabelSets, ReadError> {
    let release = dictionary.release;
    let mut label_sets = LabelSets::new();
    let input = BinaryReader::from_file(file, dictionary.data_range.end, dictionary.byte_order)?;
    let mut parser = Parser { input, release };
    parser.expect_tags("</data><strls>")?;
    while release.has_tags() && parser.read_item_tag("GSO", "</strls>")? {
        let key = (
            parser.input.read_uint(4)?,
            parser.input.read_uint(release.get_row_index_size())?,
        );
        let _is_binary = parser.input.read_uint(1)?;
        let mut text = parser.input.read_prefixed_bytes(4)?;
        text.pop_if(|byte| *byte == 0);
        visit_long_string(key, text);
    }
    parser.expect_tags("<value_labels>")?;
    while if release.has_tags() {
        parser.read_item_tag("<lbl>", "</value_labels>")?
    } else {
        !parser.input.is_at_end()
    } {
        let (name, labels) = if release.0 >= 108 {
            read_label_set(&mut parser)?
        } else {
            read_legacy_label_set(&mut parser)?
        };
        // A variable without value labels has the empty name.
        if !name.is_empty() {
            label_sets.insert(name, labels);
        }
        parser.expect_tags("</lbl>")?;
    }
    parser.expect_tags("</stata_dta>")?;
    Ok(label_sets)
}

fn read_label_set(parser: &mut Parser) -> Result<(Vec<u8>, LabelSet), ReadError> {
    let table_size = parser.input.read_uint(4)?;
    let name = parser.read_string(parser.release.get_name_size())?;
    parser.input.skip_bytes(3)?;
    let table = parser.input.read_bytes(table_size)?;
    let byte_order = parser.input.byte_order;
    let mut labels = LabelSet::new();
    if !table.is_empty() {
        let mut input = BinaryReader::from_slice(&table, byte_order);
        let label_count = input.read_uint(4)?;
        let text_size = input.read_uint(4)?;
        let offsets = input.read_bytes(4 * label_count)?;
        let codes = input.read_bytes(4 * label_count)?;
        let text = input.read_bytes(text_size)?;
        for (offset, code) in offsets.chunks(4).zip(codes.chunks(4)) {
            let label = text
                .get(byte_order.decode_uint(offset) as usize..)
                .ok_or("a value label is outside its table")?;
            labels.push((
                byte_order.decode_uint(code) as i32,
                trim_at_null(label).to_vec(),
            ));
        }
    }
    Ok((name, labels))
}

fn read_legacy_label_set(parser: &mut Parser) -> Result<(Vec<u8>, LabelSet), ReadError> {
    let label_count = parser.input.read_uint(2)?;
    let name = parser.read_string(parser.release.get_name_size())?;
    parser.input.skip_bytes(1)?;
    let mut labels = LabelSet::new();
    for code in parser.input.read_bytes(2 * label_count)?.chunks(2) {
        let code = parser.input.byte_order.decode_uint(code) as i16;
        labels.push((code.into(), parser.read_string(LEGACY_LABEL_SIZE)?));
    }
    Ok((name, labels))
}
