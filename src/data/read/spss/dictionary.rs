//! Parses the records that precede the rows of an SPSS file.

use std::collections::VecDeque;
use std::fs::File;

use foldhash::HashMap;

use super::code_page::format_code_page;
use super::compression::Compression;
use super::variable::{ELEMENT_SIZE, MAX_SEGMENT_WIDTH, Variable, trim_padding};
use crate::data::read::error::ReadError;
use crate::data::read::typed::binary::{BinaryReader, ByteOrder};
use crate::data::read::typed::reject_variant;

const VARIABLE_RECORD: i32 = 2;
const VALUE_LABELS_RECORD: i32 = 3;
const LABELLED_VARIABLES_RECORD: i32 = 4;
const DOCUMENT_RECORD: i32 = 6;
const EXTENSION_RECORD: i32 = 7;
const TERMINATION_RECORD: i32 = 999;

const INTEGER_INFO: i32 = 3;
const FLOAT_INFO: i32 = 4;
const LONG_NAMES: i32 = 13;
const VERY_LONG_STRINGS: i32 = 14;
const ENCODING_NAME: i32 = 20;
const LONG_STRING_LABELS: i32 = 21;
const LONG_STRING_MISSING_VALUES: i32 = 22;

/// A very long string has one segment for each 252 bytes of its width, although a segment holds
/// 255.
const WIDTH_PER_SEGMENT: usize = 252;
/// LO, the second lowest float. It and the floats of greater magnitude, HI and system-missing, are
/// not data.
const LOWEST: f64 = f64::MIN.next_up();
const BLANK_ELEMENT: f64 = f64::from_ne_bytes([b' '; ELEMENT_SIZE]);

/// Pairs of an undecoded value and its undecoded label.
type LabelSet = Vec<(Vec<u8>, Vec<u8>)>;

pub struct Header {
    pub byte_order: ByteOrder,
    pub compression: Compression,
    pub compression_bias: f64,
    pub row_count: Option<usize>,
    weight_index: u64,
}

pub struct Dictionary {
    pub header: Header,
    pub variables: Vec<Variable>,
    pub label_sets: Vec<LabelSet>,
    pub encoding_name: Option<String>,
    pub record_size: usize,
    pub data_offset: u64,
    system_missing: f64,
}

impl Header {
    /// Also sets the byte order of `input`.
    fn read(input: &mut BinaryReader, path: &str) -> Result<Self, ReadError> {
        let signature = input.read_bytes(64)?;
        if signature[8..].starts_with(b"ENCRYPTED") {
            let help = "open it in SPSS, and save a copy without a password";
            return Err(reject_variant(
                path,
                "an SPSS file that is encrypted with a password",
                help,
            ));
        }
        if !signature.starts_with(b"$FL") {
            let help = "open it in SPSS or PSPP, and save it again as a sav file";
            return Err(reject_variant(
                path,
                "an SPSS file in the EBCDIC encoding of IBM mainframes",
                help,
            ));
        }
        input.byte_order = match input.read_bytes(4)?[..] {
            [2 | 3, 0, 0, 0] => ByteOrder::LittleEndian,
            [0, 0, 0, 2 | 3] => ByteOrder::BigEndian,
            ref layout_code => {
                return Err(format!("its layout code {layout_code:?} is invalid").into());
            }
        };
        // Writers disagree on the element count of a row, so it is computed from the variables
        // instead.
        let _element_count = input.read_i32()?;
        let compression = Compression::from_code(input.read_i32()?)?;
        let weight_index = input.read_uint(4)?;
        let row_count = usize::try_from(input.read_i32()?)
            .ok()
            .filter(|row_count| *row_count > 0);
        let compression_bias = input.read_f64()?;
        if compression != Compression::None
            && (compression_bias.fract() != 0.0 || compression_bias.abs() > 1e6)
        {
            return Err(format!("its compression bias {compression_bias:e} is invalid").into());
        }
        // The creation date and time, the file label and padding.
        input.skip_bytes(84)?;
        Ok(Self {
            byte_order: input.byte_order,
            compression,
            compression_bias,
            row_count,
            weight_index,
        })
    }
}

impl Dictionary {
    pub fn read(file: &File, path: &str) -> Result<Self, ReadError> {
        let mut input = BinaryReader::from_file(file, 0, ByteOrder::LittleEndian)?;
        let mut dictionary = Self {
            header: Header::read(&mut input, path)?,
            variables: Vec::new(),
            label_sets: Vec::new(),
            encoding_name: None,
            record_size: 0,
            data_offset: 0,
            system_missing: f64::MIN,
        };
        let mut extensions = HashMap::<i32, Vec<Vec<u8>>>::default();
        loop {
            match input.read_i32()? {
                VARIABLE_RECORD => dictionary.read_variable(&mut input)?,
                VALUE_LABELS_RECORD => dictionary.read_value_labels(&mut input)?,
                DOCUMENT_RECORD => {
                    let line_count = input.read_uint(4)?;
                    input.skip_bytes(80 * line_count)?;
                }
                EXTENSION_RECORD => {
                    let subtype = input.read_i32()?;
                    let size = input.read_uint(4)?;
                    let count = input.read_uint(4)?;
                    extensions
                        .entry(subtype)
                        .or_default()
                        .push(input.read_bytes(size * count)?);
                }
                TERMINATION_RECORD => break,
                other => {
                    return Err(format!(
                        "unknown record type {other} at offset {}",
                        input.offset() - 4
                    )
                    .into());
                }
            }
        }
        input.skip_bytes(4)?;
        dictionary.data_offset = input.offset();
        if let Some(variable) = dictionary.find_variable(dictionary.header.weight_index) {
            variable.is_weight = true;
        }
        dictionary.apply_extensions(extensions, path)?;
        Ok(dictionary)
    }

    /// Decodes the first element of `bytes`. Returns NaN for a system-missing value.
    #[inline]
    pub fn decode_number(&self, bytes: &[u8]) -> f64 {
        let number = self.header.byte_order.decode_f64(bytes);
        let is_missing =
            number.abs() >= -LOWEST || number == self.system_missing || number == BLANK_ELEMENT;
        if is_missing { f64::NAN } else { number }
    }

    /// The width alone gives the size of a cell, because SPSS Modeler writes no continuation
    /// records.
    fn read_variable(&mut self, input: &mut BinaryReader) -> Result<(), ReadError> {
        if let Some(mut variable) = Variable::read(input)? {
            variable.offset = self.record_size;
            self.record_size += variable.width.max(1).next_multiple_of(ELEMENT_SIZE);
            self.variables.push(variable);
        }
        Ok(())
    }

    /// `dictionary_index` counts the elements of a row from 1.
    fn find_variable(&mut self, dictionary_index: u64) -> Option<&mut Variable> {
        let offset = dictionary_index.checked_sub(1)? * ELEMENT_SIZE as u64;
        let index = self
            .variables
            .binary_search_by_key(&offset, |variable| variable.offset as u64)
            .ok()?;
        Some(&mut self.variables[index])
    }

    fn read_value_labels(&mut self, input: &mut BinaryReader) -> Result<(), ReadError> {
        let mut labels = LabelSet::new();
        for _ in 0..input.read_uint(4)? {
            let value = input.read_bytes(8)?;
            let label = input.read_prefixed_bytes(1)?;
            input.skip_bytes(7 - label.len() as u64 % 8)?;
            labels.push((value, label));
        }
        if input.read_i32()? != LABELLED_VARIABLES_RECORD {
            return Err(format!(
                "the value labels before offset {} have no variable list",
                input.offset()
            )
            .into());
        }
        let label_set_index = self.label_sets.len();
        self.label_sets.push(labels);
        for _ in 0..input.read_uint(4)? {
            if let Some(variable) = self.find_variable(input.read_uint(4)?) {
                variable.label_set_indexes.push(label_set_index);
            }
        }
        Ok(())
    }

    /// Applies the extension records in dependency order, whatever their order in the file.
    fn apply_extensions(
        &mut self,
        mut extensions: HashMap<i32, Vec<Vec<u8>>>,
        path: &str,
    ) -> Result<(), ReadError> {
        let byte_order = self.header.byte_order;
        let mut take_records = |subtype| extensions.remove(&subtype).unwrap_or_default();
        for record in take_records(INTEGER_INFO) {
            let read_field = |index: usize| {
                Some(byte_order.decode_uint(record.get(4 * index..4 * index + 4)?) as i32)
            };
            if let Some(2 | 3) = read_field(4) {
                let variant = "an SPSS file with IBM or VAX floating-point numbers";
                return Err(reject_variant(
                    path,
                    variant,
                    "open it in SPSS or PSPP, and save it again",
                ));
            }
            self.encoding_name = read_field(7).and_then(format_code_page);
        }
        for record in take_records(ENCODING_NAME)
            .iter()
            .map(|record| trim_padding(record))
        {
            if !record.is_empty() {
                self.encoding_name = Some(String::from_utf8_lossy(record).into_owned());
            }
        }
        for record in take_records(FLOAT_INFO) {
            self.system_missing = BinaryReader::from_slice(&record, byte_order).read_f64()?;
        }
        self.merge_segments(NameMap::parse(&take_records(VERY_LONG_STRINGS)))?;

        // The records of long strings refer to a variable by its long name or, from some writers,
        // its short name.
        let mut long_names = NameMap::parse(&take_records(LONG_NAMES));
        let mut indexes = HashMap::default();
        for (index, variable) in self.variables.iter_mut().enumerate() {
            let short_name = variable.name.to_ascii_uppercase();
            if let Some(long_name) = long_names.take_value(&short_name) {
                variable.name = long_name;
            }
            if variable.is_string() {
                indexes.entry(short_name).or_insert(index);
                indexes.insert(variable.name.to_ascii_uppercase(), index);
            }
        }
        let find_index = |name: &[u8]| {
            indexes
                .get(&trim_padding(name).to_ascii_uppercase())
                .copied()
        };
        self.read_long_string_labels(&take_records(LONG_STRING_LABELS).concat(), find_index)
            .map_err(|error| format!("in the value labels of long strings, {error}"))?;
        self.read_long_string_missing_values(
            &take_records(LONG_STRING_MISSING_VALUES).concat(),
            find_index,
        )
        .map_err(|error| format!("in the missing values of long strings, {error}").into())
    }

    /// Replaces the segments of each very long string with one variable.
    fn merge_segments(&mut self, mut widths: NameMap) -> Result<(), ReadError> {
        let mut segments = std::mem::take(&mut self.variables).into_iter();
        while let Some(mut variable) = segments.next() {
            if variable.width == MAX_SEGMENT_WIDTH
                && let Some(width) = widths.take_value(&variable.name)
            {
                let width = str::from_utf8(&width)?.trim().parse::<usize>()?;
                let mut stored_width = variable.width;
                for segment in segments
                    .by_ref()
                    .take(width.div_ceil(WIDTH_PER_SEGMENT).saturating_sub(1))
                {
                    if stored_width % MAX_SEGMENT_WIDTH == 0 {
                        stored_width += segment.width;
                    }
                }
                if !(1..=stored_width).contains(&width) {
                    return Err(format!(
                        "a string variable of width {width} has segments for {stored_width}"
                    )
                    .into());
                }
                variable.width = width;
            }
            self.variables.push(variable);
        }
        Ok(())
    }

    fn read_long_string_labels(
        &mut self,
        record: &[u8],
        find_index: impl Fn(&[u8]) -> Option<usize>,
    ) -> Result<(), ReadError> {
        let mut input = BinaryReader::from_slice(record, self.header.byte_order);
        while !input.is_at_end() {
            let name = input.read_prefixed_bytes(4)?;
            let _width = input.read_i32()?;
            let mut labels = LabelSet::new();
            for _ in 0..input.read_uint(4)? {
                labels.push((input.read_prefixed_bytes(4)?, input.read_prefixed_bytes(4)?));
            }
            if let Some(index) = find_index(&name) {
                self.variables[index]
                    .label_set_indexes
                    .push(self.label_sets.len());
                self.label_sets.push(labels);
            }
        }
        Ok(())
    }

    fn read_long_string_missing_values(
        &mut self,
        record: &[u8],
        find_index: impl Fn(&[u8]) -> Option<usize>,
    ) -> Result<(), ReadError> {
        let mut input = BinaryReader::from_slice(record, self.header.byte_order);
        while !input.is_at_end() {
            let name = input.read_prefixed_bytes(4)?;
            let value_count = input.read_uint(1)?;
            let value_size = input.read_uint(4)?;
            let mut values = Vec::new();
            for _ in 0..value_count {
                // Old versions of PSPP and ReadStat repeat the size before each value.
                let next_word = record[input.offset() as usize..].get(..4);
                if next_word.is_some_and(|word| input.byte_order.decode_uint(word) == value_size) {
                    input.skip_bytes(4)?;
                }
                values.push(input.read_bytes(value_size)?);
            }
            if let Some(index) = find_index(&name) {
                self.variables[index].missing_values = values;
            }
        }
        Ok(())
    }
}

/// The tab-separated `SHORTNAME=value` pairs of an extension record. Short names can repeat, so
/// each has a queue.
struct NameMap(HashMap<Vec<u8>, VecDeque<Vec<u8>>>);

impl NameMap {
    fn parse(records: &[Vec<u8>]) -> Self {
        let mut values = HashMap::<_, VecDeque<_>>::default();
        for pair in records
            .iter()
            .flat_map(|record| record.split(|byte| *byte == b'\t'))
        {
            if let Some(separator) = memchr::memchr(b'=', pair) {
                let name = trim_padding(&pair[..separator]);
                let value = trim_padding(&pair[separator + 1..]);
                values
                    .entry(name.to_ascii_uppercase())
                    .or_default()
                    .push_back(value.to_vec());
            }
        }
        Self(values)
    }

    fn take_value(&mut self, short_name: &[u8]) -> Option<Vec<u8>> {
        self.0
            .get_mut(&short_name.to_ascii_uppercase())?
            .pop_front()
    }
}
