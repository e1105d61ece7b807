//! The header rows of Qualtrics and SurveyMonkey exports.

use super::decimal;
use super::header_detection::Row;
use crate::files::text::normalize_text;

pub fn is_import_row(row: &Row) -> bool {
    row.get(0).starts_with('{') && row.get(0).contains("ImportId")
}

/// Counts the header rows that Qualtrics puts below the names: the questions and, in text files,
/// its import ids.
pub fn count_qualtrics_rows(top: &Row, below: &[Row]) -> usize {
    if let Some(index) = below.iter().take(2).position(is_import_row) {
        return index + 1;
    }
    let get_cell_below = |name: &str| {
        Some(
            below
                .first()?
                .get(top.cells.iter().position(|cell| *cell == name)?),
        )
    };
    let is_question = |cell: &str| {
        !cell.is_empty() && !cell.starts_with("R_") && !cell.contains(|c: char| c.is_ascii_digit())
    };
    let has_question = ["StartDate", "ResponseId", "ResponseID"]
        .into_iter()
        .filter_map(get_cell_below)
        .any(is_question);
    let is_all_words = || !below[0].cells.iter().any(|cell| decimal::is_numeral(cell));
    usize::from((has_question || get_cell_below("V1") == Some("ResponseID")) && is_all_words())
}

pub fn is_survey_monkey(top: &Row, second: &Row) -> bool {
    let starts_with = |first: &str, next: &str| top.get(0) == first && top.get(1) == next;
    (starts_with("Respondent ID", "Collector ID") || starts_with("respondent_id", "collector_id"))
        && second.get(0).is_empty()
}

/// Joins SurveyMonkey's header rows. A question is only above its first column, and `second` names
/// each column.
pub fn join_survey_monkey_names(questions: &[String], second: &Row) -> Vec<String> {
    let mut question = "";
    let join_name = |index: usize| {
        let cell = questions.get(index).map_or("", String::as_str);
        question = if cell.is_empty() { question } else { cell };
        match second.get(index) {
            "" | "Response" | "Open-Ended Response" => cell.to_owned(),
            part => format!("{question} - {}", normalize_text(part)),
        }
    };
    (0..questions.len().max(second.cells.len()))
        .map(join_name)
        .collect()
}
