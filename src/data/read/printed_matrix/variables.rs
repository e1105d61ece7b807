//! Pairs the rows of a printed matrix with its columns, and finds those that are not variables.

use super::Table;
use crate::data::likert_scales::{is_among, normalize_words};
use crate::data::matrix::is_statistic_label;

/// A triangle without its diagonal has no row for one end variable, or no column.
pub struct Variable {
    pub name: String,
    pub row: Option<usize>,
    pub column: Option<usize>,
}

#[derive(Default)]
pub struct Matching {
    pub variables: Vec<Variable>,
    /// Descriptive statistics, section headings and notes.
    pub omitted_rows: Vec<usize>,
    pub omitted_columns: Vec<usize>,
    /// Columns that have no row and no known meaning.
    pub unmatched_columns: Vec<usize>,
}

pub fn match_variables(table: &Table) -> Matching {
    match_by_number(table).unwrap_or_else(|| match_by_name(table))
}

/// Splits `3. Calm`, `(3) Calm` or `3 - Calm` into 3 and `Calm`. The name is empty for `3`, `3.` or
/// `(3)`.
pub fn split_ordinal(label: &str) -> Option<(usize, &str)> {
    let text = label.trim_start_matches(['(', '[']);
    let (digits, rest) = text.split_at(
        text.find(|c: char| !c.is_ascii_digit())
            .unwrap_or(text.len()),
    );
    let name = rest.trim_start_matches(['.', ')', ']', ':', '-', '–', ' ']);
    let is_decimal = name.starts_with(|c: char| c.is_ascii_digit()) && !rest.contains(' ');
    (!is_decimal && (name.is_empty() || name.len() < rest.len()))
        .then_some((digits.parse().ok()?, name))
}

fn is_note(label: &str) -> bool {
    let words = normalize_words(label);
    let first_word = words.split(' ').next().unwrap_or_default();
    label.starts_with(['*', '†'])
        || label.contains(['=', '<'])
        || is_among(
            first_word,
            "note|notes|nota|notas|source|fonte|fuente|anmerkung",
        )
}

/// For columns headed 1, 2, 3 and so on, whose names are in the row labels.
fn match_by_number(table: &Table) -> Option<Matching> {
    let mut columns = foldhash::HashMap::default();
    let mut matching = Matching::default();
    for (column, header) in table.headers.iter().enumerate() {
        match split_ordinal(header) {
            Some((number, "")) if columns.insert(number, column).is_some() => return None,
            Some((_, "")) => {}
            _ => matching.omitted_columns.push(column),
        }
    }
    let (first, last) = (*columns.keys().min()?, *columns.keys().max()?);
    let has_same_labels = columns
        .values()
        .all(|&column| table.labels.contains(&table.headers[column]));
    if columns.len() < 2 || first > 2 || last - first + 1 != columns.len() || has_same_labels {
        return None;
    }
    let parse_numbered_row = |(row, label): (usize, &'_ String)| {
        let (number, name) = split_ordinal(label).filter(|(_, name)| !name.is_empty())?;
        Some((row, number, name.to_owned()))
    };
    let mut rows: Vec<(usize, usize, String)> = table
        .labels
        .iter()
        .enumerate()
        .filter_map(parse_numbered_row)
        .collect();
    if rows.len() < 2 {
        rows.clear();
        for (row, label) in table
            .labels
            .iter()
            .enumerate()
            .filter(|(_, label)| !label.is_empty() && !is_note(label))
        {
            if rows.len() < last || !is_statistic_label(label) {
                rows.push((row, rows.len() + 1, label.clone()));
            }
        }
    }
    let is_consecutive = rows.is_sorted_by(|a, b| a.1 + 1 == b.1);
    if !is_consecutive || rows.first()?.1 > first || !(last..=last + 1).contains(&rows.last()?.1) {
        return None;
    }
    for (row, number, name) in &rows {
        // Sections such as "Time 1" and "Time 2" repeat the names, which then keep their numbers.
        let is_repeated = rows.iter().any(|other| other.0 != *row && other.2 == *name);
        let name = if is_repeated {
            format!("{number}. {name}")
        } else {
            name.clone()
        };
        matching.variables.push(Variable {
            name,
            row: Some(*row),
            column: columns.get(number).copied(),
        });
    }
    matching.omitted_rows = (0..table.labels.len())
        .filter(|row| rows.iter().all(|other| other.0 != *row))
        .collect();
    Some(matching)
}

/// A row that matches no column keeps its label, so that `matrix::symmetric` reports it.
fn match_by_name(table: &Table) -> Matching {
    let mut rows = foldhash::HashMap::default();
    for (row, label) in table
        .labels
        .iter()
        .enumerate()
        .filter(|(_, label)| !label.is_empty())
    {
        rows.entry(label.as_str()).or_insert(row);
    }
    for (row, label) in table.labels.iter().enumerate() {
        if let Some((_, name)) = split_ordinal(label).filter(|(_, name)| !name.is_empty()) {
            rows.entry(name).or_insert(row);
        }
    }
    let mut matching = Matching::default();
    let mut is_matched = vec![false; table.labels.len()];
    for (column, header) in table.headers.iter().enumerate() {
        match rows.get(header.as_str()) {
            Some(&row) => {
                is_matched[row] = true;
                matching.variables.push(Variable {
                    name: header.clone(),
                    row: Some(row),
                    column: Some(column),
                });
            }
            None if is_statistic_label(header) => matching.omitted_columns.push(column),
            None => matching.unmatched_columns.push(column),
        }
    }
    let mut unmatched_rows = Vec::new();
    for (row, label) in table
        .labels
        .iter()
        .enumerate()
        .filter(|(row, _)| !is_matched[*row])
    {
        let is_heading = table
            .columns
            .iter()
            .all(|column| column.get(row).is_missing());
        if label.is_empty() || is_heading || is_note(label) || is_statistic_label(label) {
            matching.omitted_rows.push(row);
        } else {
            unmatched_rows.push(row);
        }
    }
    if let [row] = unmatched_rows[..] {
        add_end_variables(table, row, &mut matching);
    } else if unmatched_rows.len() == matching.unmatched_columns.len() {
        match_by_order(table, &unmatched_rows, &mut matching);
    }
    matching
}

/// For headers that abbreviate the row labels, or are placeholders such as `V1`. A single mismatch
/// is a typing error.
fn match_by_order(table: &Table, unmatched_rows: &[usize], matching: &mut Matching) {
    let mut pairs: Vec<_> = matching
        .variables
        .iter()
        .map(|variable| (variable.column, variable.row))
        .collect();
    pairs.extend(
        matching
            .unmatched_columns
            .iter()
            .zip(unmatched_rows)
            .map(|(&column, &row)| (Some(column), Some(row))),
    );
    pairs.sort_unstable();
    if unmatched_rows.is_empty() || !pairs.is_sorted_by_key(|(_, row)| *row) {
        return;
    }
    let is_placeholder = |header: &str| {
        header
            .strip_prefix(['V', 'X'])
            .is_some_and(|rest| rest.parse::<usize>().is_ok())
    };
    let has_better_labels = matching
        .unmatched_columns
        .iter()
        .all(|&column| is_placeholder(&table.headers[column]))
        && unmatched_rows
            .iter()
            .all(|&row| table.labels[row].contains(char::is_alphabetic))
        && foldhash::HashSet::from_iter(&table.labels).len() == table.labels.len();
    for (column, &row) in matching.unmatched_columns.drain(..).zip(unmatched_rows) {
        let name = if has_better_labels {
            &table.labels[row]
        } else {
            &table.headers[column]
        };
        matching.variables.push(Variable {
            name: name.clone(),
            row: Some(row),
            column: Some(column),
        });
    }
    matching.variables.sort_by_key(|variable| variable.column);
}

/// Completes a triangle that is printed without the empty row or column of its end variables.
fn add_end_variables(table: &Table, row: usize, matching: &mut Matching) {
    let (Some(first), Some(last)) = (matching.variables.first(), matching.variables.last()) else {
        return;
    };
    let label = &table.labels[row];
    let name = split_ordinal(label)
        .map_or(label.as_str(), |(_, name)| name)
        .to_owned();
    let row_only = Variable {
        name,
        row: Some(row),
        column: None,
    };
    let build_column_variable = |column: usize| Variable {
        name: table.headers[column].clone(),
        row: None,
        column: Some(column),
    };
    let (is_top, is_bottom) = (Some(row) < first.row, Some(row) > last.row);
    // Under a diagonal of numbers, a further row is more likely a statistic with an unknown label.
    let has_no_diagonal = table.get_cell(last, last).as_number().is_none();
    let (start, end) = match matching.unmatched_columns[..] {
        [column] if is_bottom && Some(column) < first.column => {
            (Some(build_column_variable(column)), row_only)
        }
        [column] if is_top && Some(column) > last.column => {
            (Some(row_only), build_column_variable(column))
        }
        [] if is_bottom && has_no_diagonal => (None, row_only),
        _ => return,
    };
    matching.unmatched_columns.clear();
    matching.variables.splice(..0, start);
    matching.variables.push(end);
}
