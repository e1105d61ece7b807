//! Writes a score file: a record for each row that remains after `prepare`, with empty fields where
//! it has no scores.

use std::io;
use std::io::Write;
use std::ops::Range;

use rayon::prelude::*;

use crate::analysis::output::Scores;
use crate::data::Dataset;
use crate::files::csv::{BYTE_ORDER_MARK, CsvWriter};
use crate::progress::Progress;

const BLOCKS_PER_BATCH: usize = 32;

/// If `id_column` is `None`, the first column holds row numbers.
pub fn write_scores(
    file: &mut (impl Write + Send),
    scores: &Scores,
    dataset: &Dataset,
    id_column: Option<&str>,
    progress: &dyn Progress,
) -> io::Result<()> {
    progress.begin("Writing the scores", dataset.len() as u64);
    let mut header = CsvWriter::default();
    header.write_text(id_column.unwrap_or("row"));
    header.write_text_record(&scores.axes);
    let header = header.into_bytes();
    let has_non_ascii_id = |row| dataset.get_id(row).is_some_and(|id| !id.is_ascii());
    if !header.is_ascii() || (id_column.is_some() && (0..dataset.len()).any(has_non_ascii_id)) {
        file.write_all(BYTE_ORDER_MARK)?;
    }

    let block_size = (65_536 / scores.projection.row_width().max(1)).clamp(256, 4096);
    let block_starts: Vec<usize> = (0..dataset.len()).step_by(block_size).collect();
    let format_block = |&start: &usize| {
        format_records(
            start..dataset.len().min(start + block_size),
            scores,
            dataset,
        )
    };
    let mut pending_blocks = vec![header];
    // Each batch is formatted while the previous one is written.
    for batch in block_starts.chunks(BLOCKS_PER_BATCH) {
        let (write_result, next_blocks) = rayon::join(
            || write_blocks(file, &pending_blocks),
            || batch.par_iter().map(format_block).collect(),
        );
        write_result?;
        pending_blocks = next_blocks;
        progress.advance((batch.len() * block_size) as u64);
    }
    write_blocks(file, &pending_blocks)
}

fn write_blocks(file: &mut impl Write, blocks: &[Vec<u8>]) -> io::Result<()> {
    for block in blocks {
        file.write_all(block)?;
    }
    Ok(())
}

fn format_records(rows: Range<usize>, scores: &Scores, dataset: &Dataset) -> Vec<u8> {
    let values = scores
        .projection
        .project_block(dataset.select_all_rows().get_block(rows.clone()));
    let mut writer = CsvWriter::with_capacity(rows.len() * (12 + 12 * values.columns()));
    for (offset, row) in rows.enumerate() {
        match dataset.get_id(row) {
            Some(id) => writer.write_text(id),
            None => writer.write_integer(dataset.get_row_number(row)),
        }
        let is_covered = scores.covered.contains(row);
        for value in values.row(offset) {
            if is_covered {
                writer.write_fixed(value);
            } else {
                writer.write_empty();
            }
        }
        writer.end_record();
    }
    writer.into_bytes()
}
