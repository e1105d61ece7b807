//! Finds the totals and bases that were printed with a table.

use crate::data::likert_scales::{is_among, normalize_words};
use crate::numeric::find_max_index;
use crate::stats::crossing::Counts;

/// The row and the column, if any, that is the sum of the others. `get_tolerance` gives the
/// relative error that each row and each column is allowed. The table has no empty row or column.
pub fn find_margins(
    counts: &Counts,
    get_tolerance: [&dyn Fn(usize) -> f64; 2],
) -> [Option<usize>; 2] {
    let row_totals = counts.compute_row_totals();
    let column_totals = counts.compute_column_totals();
    [
        find_sum_line(
            &row_totals,
            &column_totals,
            get_tolerance[0],
            |row, column| counts.get(row, column),
        ),
        find_sum_line(
            &column_totals,
            &row_totals,
            get_tolerance[1],
            |column, row| counts.get(row, column),
        ),
    ]
}

/// A line that is the sum of the others holds half of every crossing line.
fn find_sum_line(
    totals: &[f64],
    crossing_totals: &[f64],
    get_tolerance: &dyn Fn(usize) -> f64,
    get_cell: impl Fn(usize, usize) -> f64,
) -> Option<usize> {
    // With two equal lines, either could be the total.
    let line = find_max_index(totals.iter().copied()).filter(|_| totals.len() > 2)?;
    let is_half = |(other, total): (usize, &f64)| {
        (2.0 * get_cell(line, other) - total).abs() <= get_tolerance(line) * total
    };
    crossing_totals
        .iter()
        .enumerate()
        .all(is_half)
        .then_some(line)
}

/// Whether a line of a table gives the number of respondents behind each crossing line.
/// `is_largest` returns whether each of its cells is the maximum of its crossing line, as the
/// counts of a base are.
pub fn is_base(label: &str, is_largest: impl FnOnce() -> bool) -> bool {
    const QUALIFIERS: &str = "n|size|sizes|weighted|unweighted|effective|all|total|respondents|answering|sample|\
                              ponderada|entrevistados|respondentes";
    const SAMPLE_SIZES: &str = "sample size|weighted n|unweighted n|effective n|effective sample \
                                size|total n|number of respondents|tamanho da amostra|tamano de \
                                la muestra";
    const AMBIGUOUS: &str = "base|bases|basis|n|n obs|sample|amostra|muestra|respondents|all \
                             respondents|total respondents|total sample|total \
                             answering|respondentes|entrevistados";
    let words = normalize_words(label);
    let has_word = |choices: &str| words.split(' ').any(|word| is_among(word, choices));
    let has_base = has_word("base|bases|basis");
    // A base can be less than the percentages under it, so an unambiguous label suffices. "Base
    // metal" and "N" for north are categories, unless their counts say otherwise.
    is_among(&words, SAMPLE_SIZES)
        || (has_base && has_word(QUALIFIERS))
        || ((is_among(&words, AMBIGUOUS) || label.to_lowercase().starts_with("base:"))
            && is_largest())
}
