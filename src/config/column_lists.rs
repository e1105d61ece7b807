//! Translates other programs' notation for a list of columns: `a, b`, `a + b`, `a TO d`, `a-d` and
//! column numbers.

use super::columns::matches_pattern;

const LIST_SEPARATORS: [char; 3] = [',', ';', '+'];
const RANGE_SEPARATORS: [&str; 9] = [
    " to ",
    " thru ",
    " through ",
    "...",
    "…",
    "..",
    "-",
    "–",
    ":",
];

/// The names that an entry can refer to, with the file's columns first and in order.
pub struct ColumnNames<'a>(pub Vec<&'a str>);

impl ColumnNames<'_> {
    /// Returns the entries that `text` stands for, or `None` if it is valid or is not in a known
    /// notation.
    pub fn translate_entry(&self, text: &str) -> Option<Vec<String>> {
        if self.is_valid(text) {
            return None;
        }
        if let Some(entry) = self
            .find_by_number(text)
            .map(str::to_owned)
            .or_else(|| self.parse_range(text))
        {
            return Some(vec![entry]);
        }
        let mut tokens = Vec::new();
        for part in text.split(LIST_SEPARATORS).map(str::trim) {
            match self.parse_item(part) {
                Some(_) => tokens.push(part),
                None => tokens.extend(part.split_whitespace()),
            }
        }
        let mut items = Vec::<String>::new();
        let mut tokens = tokens.into_iter();
        while let Some(token) = tokens.next() {
            if RANGE_SEPARATORS
                .iter()
                .any(|separator| separator.trim().eq_ignore_ascii_case(token))
            {
                let range = format!("{}:{}", items.pop()?, tokens.next()?);
                items.push(range);
            } else {
                items.push(token.to_owned());
            }
        }
        // A minority of unknown names is kept, so that each gets its own error.
        let known_count = items
            .iter()
            .filter_map(|item| self.parse_item(item))
            .count();
        let is_list = items.len() > 1 && 2 * known_count > items.len();
        let is_range = items.len() == 1 && known_count == 1 && items[0].contains(':');
        (is_list || is_range).then(|| {
            items
                .into_iter()
                .map(|item| self.parse_item(&item).unwrap_or(item))
                .collect()
        })
    }

    fn is_valid(&self, text: &str) -> bool {
        let is_range = |(index, _): (usize, &str)| {
            self.0.contains(&text[..index].trim()) && self.0.contains(&text[index + 1..].trim())
        };
        self.0.iter().any(|column| matches_pattern(text, column))
            || text.match_indices(':').any(is_range)
    }

    fn parse_item(&self, text: &str) -> Option<String> {
        if self.is_valid(text) {
            return Some(text.to_owned());
        }
        let column = self
            .find_index(text)
            .map(|index| self.0[index])
            .or_else(|| self.find_by_number(text));
        column.map(str::to_owned).or_else(|| self.parse_range(text))
    }

    fn parse_range(&self, text: &str) -> Option<String> {
        let lowercase = text.to_ascii_lowercase();
        let mut splits = RANGE_SEPARATORS
            .iter()
            .flat_map(|separator| lowercase.match_indices(*separator));
        let (first, last) = splits.find_map(|(index, separator)| {
            let (first, last) = (text[..index].trim(), text[index + separator.len()..].trim());
            // `q1-8` stands for `q1-q8`.
            let stem = first.trim_end_matches(|c: char| c.is_ascii_digit());
            let last_index = self
                .find_index(last)
                .or_else(|| self.find_index(&format!("{stem}{last}")));
            self.find_index(first)
                .zip(last_index)
                .or_else(|| self.parse_number(first).zip(self.parse_number(last)))
        })?;
        Some(format!(
            "{}:{}",
            self.0[first.min(last)],
            self.0[first.max(last)]
        ))
    }

    fn find_index(&self, text: &str) -> Option<usize> {
        let exact = self.0.iter().position(|column| *column == text);
        exact.or_else(|| {
            self.0
                .iter()
                .position(|column| column.eq_ignore_ascii_case(text))
        })
    }

    fn find_by_number(&self, text: &str) -> Option<&str> {
        self.parse_number(text).map(|index| self.0[index])
    }

    /// Returns the index for a column number counted from 1. Where names are numbers, `text` is a
    /// mistyped name.
    fn parse_number(&self, text: &str) -> Option<usize> {
        let index = text.parse::<usize>().ok()?.checked_sub(1)?;
        (index < self.0.len() && self.0.iter().all(|column| column.parse::<usize>().is_err()))
            .then_some(index)
    }
}
