//! The translations under `locales/`, keyed by their English text.

use std::cmp::Ordering;

use super::Language;

/// Pairs of English and Portuguese, sorted by the English. `build.rs` writes them.
static PORTUGUESE: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/portuguese.rs"));

/// The text for `english` in the current language. A leading `context|` separates two senses of one
/// English word.
pub fn translate(english: &str) -> &str {
    let untranslated = match english.split_once('|') {
        Some((context, text)) if context.bytes().all(|byte| byte.is_ascii_lowercase()) => text,
        _ => english,
    };
    match Language::current() {
        Language::En => untranslated,
        Language::Pt => find_portuguese(english).unwrap_or(untranslated),
    }
}

/// A binary search that `tr!` can also run at compile time.
pub const fn find_portuguese(english: &str) -> Option<&'static str> {
    let mut entries = PORTUGUESE;
    while let (before, [(key, translation), after @ ..]) = entries.split_at(entries.len() / 2) {
        entries = match compare_bytes(english.as_bytes(), key.as_bytes()) {
            Ordering::Less => before,
            Ordering::Equal => return Some(translation),
            Ordering::Greater => after,
        };
    }
    None
}

pub(super) const fn compare_bytes(mut left: &[u8], mut right: &[u8]) -> Ordering {
    loop {
        match (left, right) {
            ([a, left_rest @ ..], [b, right_rest @ ..]) if *a == *b => {
                (left, right) = (left_rest, right_rest)
            }
            ([], []) => return Ordering::Equal,
            ([a, ..], [b, ..]) if *a < *b => return Ordering::Less,
            ([], _) => return Ordering::Less,
            _ => return Ordering::Greater,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    /// The placeholders of `template`, with the positional ones numbered.
    fn list_placeholders(template: &str) -> BTreeSet<String> {
        let mut positions = 0..;
        let keys = template
            .split('{')
            .skip(1)
            .filter_map(|piece| Some(piece.split_once('}')?.0));
        keys.map(|key| {
            if key.is_empty() {
                positions.next().unwrap().to_string()
            } else {
                key.to_owned()
            }
        })
        .collect()
    }

    #[test]
    fn translations_have_the_placeholders_of_their_keys() {
        assert!(PORTUGUESE.len() > 400);
        for (english, portuguese) in PORTUGUESE {
            assert_eq!(
                list_placeholders(english),
                list_placeholders(portuguese),
                "{english:?}"
            );
            assert_eq!(find_portuguese(english), Some(*portuguese));
        }
        assert_eq!(find_portuguese("a key that no catalogue has"), None);
    }
}
