//! The wording of questions, in sentences and in tables.

use indexmap::IndexMap;

use crate::config::spanned::Spanned;
use crate::data::prepare::options::Step;
use crate::document::{Cell, ReportTable};
use crate::i18n::{quote_name, tr, truncate_middle};

const REVERSED_MARK: &str = " (R)";

/// Appends "(R)" to the wording of each reverse-scored item, whose high scores mean the opposite of
/// what it says. An item without wording gets the mark alone, unless `wording` is empty.
pub fn mark_reversed_items(wording: &mut IndexMap<String, String>, steps: &[Spanned<Step>]) {
    if wording.is_empty() {
        return;
    }
    let reversed_columns = steps.iter().flat_map(|step| match &step.value {
        Step::Reverse(step) => step.targets.columns.as_slice(),
        _ => &[],
    });
    let mut is_reversed = IndexMap::<&str, bool>::new();
    for column in reversed_columns {
        *is_reversed.entry(column).or_default() ^= true;
    }
    for (column, _) in is_reversed
        .into_iter()
        .filter(|(_, is_reversed)| *is_reversed)
    {
        let text = wording.entry(column.to_owned()).or_default();
        if !text.ends_with(REVERSED_MARK) {
            text.push_str(REVERSED_MARK);
        }
    }
}

/// Whether `text` is more than the mark of a reverse-scored item.
pub fn has_words(text: &str) -> bool {
    text != REVERSED_MARK
}

/// An item's name, with its wording where the plan or the file has any.
pub fn describe_item(item: &str, wording: &IndexMap<String, String>) -> String {
    wording.get(item).map_or_else(
        || quote_name(item),
        |text| format!("{} {}", quote_name(item), quote_wording(text, wording)),
    )
}

/// Quotes `text`, truncated for use in a sentence. A long text first loses the stem that it shares
/// with other `wording`.
pub fn quote_wording(text: &str, wording: &IndexMap<String, String>) -> String {
    const MAX_LENGTH: usize = 90;
    if !has_words(text) {
        return text.trim_start().to_owned();
    }
    let full_text = text;
    let text = text.strip_suffix(REVERSED_MARK).unwrap_or(text);
    let measure_common_prefix = |other: &String| {
        text.bytes()
            .zip(other.bytes())
            .take_while(|(a, b)| a == b)
            .count()
    };
    let stem_length = wording
        .values()
        .filter(|other| *other != full_text)
        .map(measure_common_prefix)
        .max()
        .unwrap_or(0);
    let shortened = match text[..text.floor_char_boundary(stem_length)].rfind(' ') {
        Some(space) if space > MAX_LENGTH / 3 && text.chars().count() > MAX_LENGTH => {
            &format!("…{}", &text[space..])
        }
        _ => text,
    };
    format!(
        "“{}”{}",
        truncate_middle(shortened, MAX_LENGTH).replace('`', "'"),
        &full_text[text.len()..]
    )
}

/// Adds a column with the wording of the item of each row, if any has one.
pub fn add_wording_column<'a>(
    table: ReportTable,
    items: impl IntoIterator<Item = &'a String>,
    wording: &IndexMap<String, String>,
) -> ReportTable {
    let wordings = Vec::from_iter(items.into_iter().map(|item| wording.get(item)));
    if !wordings.iter().flatten().any(|text| has_words(text)) {
        return table;
    }
    let has_reversed_item = wordings
        .iter()
        .flatten()
        .any(|text| text.ends_with(REVERSED_MARK));
    let heading = if has_reversed_item {
        tr!("Wording (R: reverse-scored)")
    } else {
        tr!("Wording")
    };
    table.with_column(
        heading,
        wordings
            .into_iter()
            .map(|text| Cell::from_text(text.map_or("", |text| text.trim_start()).to_owned())),
    )
}
