//! Formats names, lists and numbers for sentences, in the current language.

mod catalogue;
mod locale;
mod template;

pub use catalogue::translate;
pub use locale::Language;
pub(crate) use template::tr;
pub use template::{Localize, check_template, fill_template};
use unicode_normalization::UnicodeNormalization;

/// A user's name or value in backticks, on one line and truncated to 80 characters.
pub fn quote_name(text: impl AsRef<str>) -> String {
    let sanitize = |c: char| match c {
        '`' => '\'',
        _ if c.is_control() => ' ',
        _ => c,
    };
    format!(
        "`{}`",
        truncate_middle(text.as_ref(), 80)
            .chars()
            .map(sanitize)
            .collect::<String>()
    )
}

/// Truncates `text` to `length` characters. The middle is removed, since long texts often differ
/// only at the end.
pub fn truncate_middle(text: &str, length: usize) -> String {
    match text.chars().count().checked_sub(length) {
        Some(excess @ 1..) => {
            let head = (length - 1) / 2;
            text.chars()
                .take(head)
                .chain(['…'])
                .chain(text.chars().skip(head + excess + 1))
                .collect()
        }
        _ => text.to_owned(),
    }
}

/// "`a`, `b` and `c`"
pub fn quote_names(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    format_list(items.into_iter().map(quote_name))
}

/// "`a`, `b` or `c`", however many there are.
pub fn quote_alternatives(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    join_with_conjunction(items.into_iter().map(quote_name).collect(), tr!("or"))
}

/// "a, b and c". A long list ends in "and 40 more".
pub fn format_list(items: impl IntoIterator<Item = String>) -> String {
    const MAX_LISTED_ITEMS: usize = 12;
    let mut items: Vec<String> = items.into_iter().collect();
    if items.len() > MAX_LISTED_ITEMS + 1 {
        let omitted_count = items.split_off(MAX_LISTED_ITEMS).len();
        items.push(tr!("{} more", format_integer(omitted_count)));
    }
    join_with_conjunction(items, tr!("and"))
}

fn join_with_conjunction(mut items: Vec<String>, conjunction: &str) -> String {
    match items.pop() {
        Some(last) if items.is_empty() => last,
        Some(last) => format!("{} {conjunction} {last}", items.join(", ")),
        None => String::new(),
    }
}

/// "2,436"
pub fn format_integer(number: usize) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(Language::current().get_separators().0);
        }
        text.push(digit);
    }
    text
}

/// "1 row", "2,436 rows". The catalogues have both forms of each noun.
pub fn format_count(number: usize, noun: &str) -> String {
    let plural = match noun {
        "axis" => "axes".to_owned(),
        "person" => "people".to_owned(),
        _ => format!("{noun}s"),
    };
    format!(
        "{} {}",
        format_integer(number),
        translate(select_plural(number, noun, &plural))
    )
}

/// `singular` if `number` is 1, and `plural` otherwise.
pub fn select_plural<'a>(number: usize, singular: &'a str, plural: &'a str) -> &'a str {
    if number == 1 { singular } else { plural }
}

/// A number to fixed decimals, with a true minus sign and no negative zero. A missing one is a
/// dash.
pub fn format_decimal(number: f64, decimals: usize) -> String {
    if !number.is_finite() {
        return "–".to_owned();
    }
    let digits = localize_decimal_mark(&format!("{:.decimals$}", number.abs()));
    let negative = number < 0.0 && digits.bytes().any(|digit| digit > b'0');
    if negative {
        format!("−{digits}")
    } else {
        digits
    }
}

/// The fewest decimals, from `min_decimals` up, at which `first` and `second` are formatted
/// differently.
pub fn count_distinguishing_decimals(first: f64, second: f64, min_decimals: usize) -> usize {
    (min_decimals..12)
        .find(|decimals| format_decimal(first, *decimals) != format_decimal(second, *decimals))
        .unwrap_or(12)
}

/// Formats `number` with enough decimals that it is not rounded to `bound`.
pub fn format_against_bound(number: f64, bound: f64, decimals: usize) -> String {
    format_decimal(
        number,
        count_distinguishing_decimals(number.abs(), bound, decimals),
    )
}

/// "χ²(9) = 138.29, p < 0.001"
pub fn format_chi_square([statistic, df, p]: [f64; 3], decimals: usize) -> String {
    tr!(
        "χ²({df}) = {}, {}",
        format_decimal(statistic, decimals),
        format_p_value(p),
        df
    )
}

/// The minimum and the maximum of the finite numbers, to two decimals.
pub fn format_min_max(numbers: impl Iterator<Item = f64> + Clone) -> Option<[String; 2]> {
    let finite = numbers.filter(|number| number.is_finite());
    Some(
        [finite.clone().reduce(f64::min)?, finite.reduce(f64::max)?]
            .map(|number| format_decimal(number, 2)),
    )
}

/// A number as Rust writes it, with the language's decimal mark.
pub fn localize_decimal_mark(digits: &str) -> String {
    digits.replace('.', Language::current().get_separators().1)
}

/// A share of 1 as "42.3%".
pub fn format_percent(share: f64) -> String {
    format!("{}%", format_decimal(100.0 * share, 1))
}

/// "p = 0.032" or "p < 0.001"
pub fn format_p_value(p: f64) -> String {
    if p < 0.001 {
        format!("p < {}", format_decimal(0.001, 3))
    } else {
        format!("p = {}", format_decimal(p, 3))
    }
}

/// The text with its first letter in upper case.
pub fn capitalize_first(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map_or_else(String::new, |first| {
        first.to_uppercase().chain(letters).collect()
    })
}

/// A file name as a file system that ignores case and accent composition compares it.
pub fn fold_file_name(file_name: &str) -> String {
    file_name.to_lowercase().nfc().collect()
}

/// Why a file could not be read or written, without the system's error number.
pub fn describe_io_error(kind: std::io::ErrorKind) -> String {
    match kind {
        std::io::ErrorKind::NotFound => "there is no such file".to_owned(),
        std::io::ErrorKind::IsADirectory => "it is a directory".to_owned(),
        std::io::ErrorKind::AlreadyExists | std::io::ErrorKind::NotADirectory => {
            "a file has the name of a required directory".to_owned()
        }
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::format_against_bound;

    #[test]
    fn does_not_round_a_number_to_its_bound() {
        assert_eq!(
            [0.1, 0.1996, -0.2004].map(|number| format_against_bound(number, 0.2, 2)),
            ["0.10", "0.1996", "−0.2004"]
        );
    }
}
