//! The warnings about values that the fitted data did not have.

use super::OutOfRangeValues;
use crate::diagnostic::{Warning, WarningCode};
use crate::i18n::{format_count, format_list, quote_name, tr};

const MAX_SUBJECTS: usize = 100;

/// Returns up to two warnings: one for unseen levels, and one for numbers outside the fitted
/// ranges.
pub fn list_range_warnings(
    out_of_range: &[OutOfRangeValues],
    min_group_size: usize,
) -> Vec<Warning> {
    let warnings = [
        warn_of_unseen_levels(out_of_range, min_group_size),
        warn_of_outlying_numbers(out_of_range),
    ];
    warnings.into_iter().flatten().collect()
}

/// A level with fewer than `min_group_size` rows is named only on the terminal.
fn warn_of_unseen_levels(
    out_of_range: &[OutOfRangeValues],
    min_group_size: usize,
) -> Option<Warning> {
    let mut subjects = Vec::new();
    let mut published = Vec::new();
    let mut withheld = Vec::new();
    for OutOfRangeValues {
        column, answers, ..
    } in out_of_range
        .iter()
        .filter(|values| values.fitted_range.is_none())
    {
        let mut rare_row_count = 0;
        for (answer, row_count) in answers {
            let label = format!("{column}={answer}");
            let description = format!(
                "{} ({})",
                quote_name(&label),
                format_count(*row_count, "row")
            );
            if *row_count >= min_group_size {
                subjects.push(label);
                published.push(description);
            } else {
                rare_row_count += row_count;
                withheld.push(description);
            }
        }
        if rare_row_count > 0 {
            subjects.push(column.clone());
            published.push(tr!(
                "rare answers in {} ({})",
                quote_name(column),
                format_count(rare_row_count, "row")
            ));
        }
    }
    if subjects.is_empty() {
        return None;
    }
    subjects.truncate(MAX_SUBJECTS);
    let message = tr!(
        "The model has no place for {}. Rows with such an answer are not placed on its axes.",
        format_list(published)
    );
    let advice = tr!(
        "Correct the spelling, recode each to a level that the model has, or fit the model again."
    );
    let terminal_detail =
        (!withheld.is_empty()).then(|| tr!("The rare answers are {}.", format_list(withheld)));
    Some(Warning {
        terminal_detail,
        ..Warning::new(WarningCode::UnseenLevel, subjects, message, advice)
    })
}

/// The numbers themselves are shown only on the terminal.
fn warn_of_outlying_numbers(out_of_range: &[OutOfRangeValues]) -> Option<Warning> {
    let mut columns = Vec::new();
    let mut descriptions = Vec::new();
    let mut examples = Vec::new();
    for OutOfRangeValues {
        column,
        answers,
        fitted_range,
    } in out_of_range
    {
        let (Some(range), Some((example, _))) = (fitted_range, answers.last()) else {
            continue;
        };
        let cells = format_count(
            answers.iter().map(|(_, cell_count)| cell_count).sum(),
            "cell",
        );
        columns.push(column.clone());
        descriptions.push(tr!(
            "{} ({} outside {} to {})",
            quote_name(column),
            cells,
            range.low,
            range.high
        ));
        examples.push(format!("{} = {example}", quote_name(column)));
    }
    if columns.is_empty() {
        return None;
    }
    let message = tr!(
        "Some answers lie outside the fitted ones, and were scored as they are: {}.",
        format_list(descriptions)
    );
    let advice = tr!(
        "Check that the scale and the units are the same, and that these are not codes for no \
         answer."
    );
    let terminal_detail = Some(tr!("For example: {}.", format_list(examples)));
    Some(Warning {
        terminal_detail,
        ..Warning::new(WarningCode::OutsideFittedRange, columns, message, advice)
    })
}
