//! The document's only inline markup: code spans between backticks.

use crate::files::xml::replace_non_printable;

/// Returns each non-empty span of `text`, with whether it is code. With an odd number of backticks,
/// none is code.
pub fn split_code_spans(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let max_spans = if text.matches('`').count().is_multiple_of(2) {
        usize::MAX
    } else {
        1
    };
    text.splitn(max_spans, '`')
        .zip([false, true].into_iter().cycle())
        .filter(|(span, _)| !span.is_empty())
}

/// Returns `text` on one line, without the backticks of its code spans.
pub fn strip_code_marks(text: &str) -> String {
    split_code_spans(text)
        .map(|(span, _)| replace_non_printable(span))
        .collect()
}

/// Returns the first sentence of `text`, without its full stop or backticks.
pub fn get_first_sentence(text: &str) -> String {
    strip_code_marks(text)
        .split(". ")
        .next()
        .unwrap_or_default()
        .trim_end_matches('.')
        .to_owned()
}
