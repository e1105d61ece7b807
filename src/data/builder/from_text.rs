//! Builds column chunks from the cells of a text file, one tile of rows at a time.

use super::{ColumnBuilder, DIRECT_CODE_COUNT, TILE_ROWS, extend_while, to_wide_cell};
use crate::data::cell_parser::{CellParser, parse_short_decimal, parse_short_integer};

impl ColumnBuilder {
    /// Builds one chunk for each of `columns` from `records` of UTF-8 `text`. Each entry of
    /// `columns` is a column index and whether to start wide. `locate_cell` returns the start and
    /// length of a cell.
    pub(in crate::data) fn from_text_records<Record>(
        text: &[u8],
        records: &[Record],
        locate_cell: impl Fn(&Record, usize) -> (usize, usize) + Copy,
        columns: &[(usize, bool)],
        parser: &mut CellParser,
    ) -> Vec<Self> {
        let create_builder = |&(_, is_wide): &(usize, bool)| {
            let mut builder = Self {
                wide: is_wide.then(Vec::new),
                ..Self::default()
            };
            builder.reserve_rows(records.len());
            builder
        };
        let mut builders: Vec<Self> = columns.iter().map(create_builder).collect();
        let first_tag = parser.reserve_tags(columns.len());
        for tile in records.chunks(TILE_ROWS) {
            for ((builder, &(column, _)), tag) in builders.iter_mut().zip(columns).zip(first_tag..)
            {
                builder.extend_from_text(
                    text,
                    tile,
                    move |record| locate_cell(record, column),
                    parser,
                    tag,
                );
            }
        }
        builders
    }

    #[inline]
    fn extend_from_text<Record>(
        &mut self,
        text: &[u8],
        records: &[Record],
        locate_cell: impl Fn(&Record) -> (usize, usize) + Copy,
        parser: &mut CellParser,
        tag: u64,
    ) {
        let mut parsed_count = 0;
        while parsed_count < records.len() {
            let rest = &records[parsed_count..];
            let entries = &self.entries;
            parsed_count += match &mut self.wide {
                Some(wide) => {
                    let mark = parser.get_mark_byte();
                    extend_while(
                        wide,
                        rest,
                        #[inline(always)]
                        move |record| parse_short_decimal(text, locate_cell(record), mark),
                        |record| {
                            let (start, length) = locate_cell(record);
                            let cell = &text[start..start + length];
                            parser.parse_number(cell).or_else(|| {
                                entries
                                    .get_full(cell)
                                    .map(|(entry, _, value)| to_wide_cell(entry, value))
                            })
                        },
                    )
                }
                None => extend_while(
                    &mut self.narrow,
                    rest,
                    #[inline(always)]
                    move |record| parse_short_integer(text, locate_cell(record)),
                    |record| {
                        parser.find_code(tag, text, locate_cell(record), |cell| {
                            Some((DIRECT_CODE_COUNT + entries.get_index_of(cell)?) as u8)
                        })
                    },
                ),
            };
            if let Some((start, length)) = records.get(parsed_count).map(&locate_cell) {
                self.push_text(&text[start..start + length], parser);
                parsed_count += 1;
            }
        }
    }
}
