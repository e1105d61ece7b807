//! Resolves strL cells to the strings that follow the rows.

use foldhash::HashMap;

use super::StataFile;
use super::cell::StorageType;
use super::release::Release;
use super::trailer::{LongStringKey, read_trailer};
use crate::data::read::error::ReadError;
use crate::data::read::typed::binary::ByteOrder;

pub struct LongStrings {
    texts: HashMap<LongStringKey, Vec<u8>>,
    byte_order: ByteOrder,
    /// The release whose layout the cells have.
    cell_release: Release,
}

impl LongStrings {
    /// Reads the strings of `file`, unless none of `column_indexes` is a strL.
    pub fn read(
        file: &StataFile,
        column_indexes: impl Iterator<Item = usize>,
    ) -> Result<Self, ReadError> {
        let dictionary = &file.dictionary;
        let variables = column_indexes.map(|index| &dictionary.variables[index]);
        let variables = Vec::from_iter(
            variables.filter(|variable| variable.storage_type == StorageType::LongString),
        );
        let texts = HashMap::from_iter([((0, 0), Vec::new())]);
        let mut strings = Self {
            texts,
            byte_order: dictionary.byte_order,
            cell_release: dictionary.release,
        };
        if variables.is_empty() {
            return Ok(strings);
        }
        read_trailer(&file.file, dictionary, |key, text| {
            _ = strings.texts.insert(key, text)
        })?;

        // haven 2.5 writes format 119 with the cells of format 118, which only their dangling
        // references reveal.
        let mut records = file.open_records()?;
        while strings.cell_release.0 == 119
            && let Some(batch) = records.read_batch()?
        {
            let mut cells =
                batch.flat_map(|record| variables.iter().map(|variable| variable.get_cell(record)));
            if cells.any(|cell| strings.get_text(cell).is_err()) {
                strings.cell_release = Release(118);
            }
        }
        Ok(strings)
    }

    pub fn get_text(&self, cell: &[u8]) -> Result<&[u8], ReadError> {
        let (variable, row) = cell.split_at(self.cell_release.get_long_string_variable_size());
        let key = (
            self.byte_order.decode_uint(variable),
            self.byte_order.decode_uint(row),
        );
        Ok(self
            .texts
            .get(&key)
            .ok_or_else(|| format!("the strL {key:?} does not exist"))?)
    }
}
