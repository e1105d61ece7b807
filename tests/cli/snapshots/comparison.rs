//! Comparisons that allow for rounding differences between processors, and for nothing else.

use serde_json::{Value, json};

use crate::support::PATH_DEPENDENT_STATISTICS;

/// The default of `verify --tolerance`, which is relative for numbers over 1.
const STORED_TOLERANCE: f64 = 1e-4;

/// How a text writes its numbers.
#[derive(Clone, Copy)]
pub enum Notation {
    /// Prose with this decimal mark. An integer is a count or a label, and must be equal, unless it
    /// is a percentage.
    Prose(char),
    /// SVG, which drops trailing zeros, so that `12` is one unit from `12.1`.
    Svg,
}

/// Splits `text` into its numbers and the fragments around them. There is one more fragment than
/// there are numbers.
pub fn split_numbers(text: &str, decimal_mark: char) -> (Vec<&str>, Vec<&str>) {
    let is_digit = |character: char| character.is_ascii_digit();
    let (mut fragments, mut numbers, mut rest) = (Vec::new(), Vec::new(), text);
    while let Some(digit_index) = rest.find(is_digit) {
        let fragment = rest[..digit_index]
            .strip_suffix(['-', '−'])
            .unwrap_or(&rest[..digit_index]);
        let mut tail = rest[digit_index..].trim_start_matches(is_digit);
        if let Some(fraction) = tail
            .strip_prefix(decimal_mark)
            .filter(|fraction| fraction.starts_with(is_digit))
        {
            tail = fraction.trim_start_matches(is_digit);
        }
        fragments.push(fragment);
        numbers.push(&rest[fragment.len()..rest.len() - tail.len()]);
        rest = tail;
    }
    fragments.push(rest);
    (fragments, numbers)
}

/// Whether two lines are equal, apart from one unit in the last printed digit of each rounded
/// number.
fn is_same_line(expected: &str, actual: &str, notation: Notation) -> bool {
    if expected == actual {
        return true;
    }
    let decimal_mark = match notation {
        Notation::Prose(decimal_mark) => decimal_mark,
        Notation::Svg => '.',
    };
    let (fragments, expected_numbers) = split_numbers(expected, decimal_mark);
    let (actual_fragments, actual_numbers) = split_numbers(actual, decimal_mark);
    let is_same_number = |index: usize| {
        let pair = [expected_numbers[index], actual_numbers[index]];
        let decimals = pair.map(|number| {
            number
                .split_once(decimal_mark)
                .map_or(0, |(_, fraction)| fraction.len())
        });
        let values = pair.map(|number| {
            number
                .replace('−', "-")
                .replace(decimal_mark, ".")
                .parse::<f64>()
                .unwrap()
        });
        let max_decimals = decimals[0].max(decimals[1]);
        let is_rounded = max_decimals > 0 || fragments[index + 1].starts_with('%');
        let is_same_format = decimals[0] == decimals[1] || matches!(notation, Notation::Svg);
        let unit_count = (values[0] - values[1]).abs() * 10f64.powi(max_decimals as i32);
        // Equal values differ in their text only by the minus sign's form, or by the sign of zero.
        let is_adjacent = unit_count.round() == 1.0 || values == [0.0, 0.0];
        pair[0] == pair[1] || (is_rounded && is_same_format && is_adjacent)
    };
    fragments == actual_fragments && (0..expected_numbers.len()).all(is_same_number)
}

/// Describes the first line in which `actual` differs from `expected`.
pub fn find_text_difference(expected: &str, actual: &str, notation: Notation) -> Option<String> {
    let (mut expected_lines, mut actual_lines) = (expected.split('\n'), actual.split('\n'));
    let mut line_number = 0;
    loop {
        line_number += 1;
        match (expected_lines.next(), actual_lines.next()) {
            (None, None) => return None,
            (Some(expected), Some(actual)) if is_same_line(expected, actual, notation) => {}
            (expected, actual) => {
                let [expected, actual] =
                    [expected, actual].map(|line| line.unwrap_or("(end of file)"));
                return Some(format!(
                    "line {line_number}\n  expected: {expected}\n  actual:   {actual}"
                ));
            }
        }
    }
}

/// Lists the path and the actual value of each difference between two `results.json` values that
/// are at `path`.
///
/// Keys must be in the same order. File checksums change with any digit, so only their keys are
/// compared.
pub fn find_json_differences(path: &str, expected: &Value, actual: &Value) -> Vec<String> {
    let is_same = match (expected, actual) {
        (Value::Object(expected), Value::Object(actual)) if expected.keys().eq(actual.keys()) => {
            let compare =
                |(key, value)| find_json_differences(&format!("{path}/{key}"), value, &actual[key]);
            return expected.iter().flat_map(compare).collect();
        }
        (Value::Object(_), Value::Object(actual)) => {
            return vec![format!(
                "{path} has the keys {:?}",
                Vec::from_iter(actual.keys())
            )];
        }
        (Value::Array(expected), Value::Array(actual)) if expected.len() == actual.len() => {
            let compare = |(index, value)| {
                find_json_differences(&format!("{path}/{index}"), value, &actual[index])
            };
            return expected.iter().enumerate().flat_map(compare).collect();
        }
        (Value::Number(expected), Value::Number(actual)) => {
            let [expected, actual] = [expected, actual].map(|number| number.as_f64().unwrap());
            (actual - expected).abs() <= STORED_TOLERANCE * expected.abs().max(1.0)
                || path
                    .rsplit_once("/statistics/")
                    .is_some_and(|(_, key)| PATH_DEPENDENT_STATISTICS.contains(&key))
        }
        (Value::String(_), Value::String(_)) if path.starts_with("/checksums/") => true,
        (Value::String(expected), Value::String(actual)) if expected.contains(' ') => {
            is_same_line(expected, actual, Notation::Prose('.'))
        }
        _ => expected == actual,
    };
    if is_same {
        Vec::new()
    } else {
        vec![format!("{path} = {actual}")]
    }
}

#[test]
fn text_may_differ_only_by_one_unit_of_a_rounded_number() {
    let (english, portuguese) = (Notation::Prose('.'), Notation::Prose(','));
    for (expected, actual, notation, is_same) in [
        ("r = 0.39.", "r = 0.40.", english, true),
        ("−0.01 and 9.9", "0.00 and 10.0", english, true),
        ("43% agree", "44% agree", english, true),
        ("r = 0,39", "r = 0,40", portuguese, true),
        ("M12 5", "M12.1 5", Notation::Svg, true),
        ("r = 0.39", "r = 0.41", english, false),
        ("r = 0.39", "r = −0.39", english, false),
        ("r = −0.39", "r = -0.39", english, false),
        ("r = 0.39", "r = 0.390", english, false),
        ("r = 0.39", "p = 0.39", english, false),
        ("r = 0.39", "r = ", english, false),
        ("r = 0,39", "r = 0.39", portuguese, false),
        ("2,436 rows", "2,437 rows", english, false),
        ("F1", "F2", english, false),
        ("M12 5", "M13 5", Notation::Svg, false),
        ("a\nb", "a\nb\n", english, false),
    ] {
        assert_eq!(
            find_text_difference(expected, actual, notation).is_none(),
            is_same,
            "{expected:?}, {actual:?}"
        );
    }
}

#[test]
fn stored_results_may_differ_only_within_the_tolerance_of_verify() {
    let expected = json!({ "statistics": { "kmo": 0.8, "n": 300, "iterations": 7 } });
    for (statistics, is_same) in [
        (json!({ "kmo": 0.80009, "n": 300, "iterations": 8 }), true),
        (json!({ "kmo": 0.80011, "n": 300, "iterations": 7 }), false),
        (json!({ "kmo": 0.8, "n": 301, "iterations": 7 }), false),
        (json!({ "kmo": null, "n": 300, "iterations": 7 }), false),
        (json!({ "kmo": 0.8, "n": 300 }), false),
        (json!({ "n": 300, "kmo": 0.8, "iterations": 7 }), false),
    ] {
        let actual = json!({ "statistics": statistics });
        assert_eq!(
            find_json_differences("", &expected, &actual).is_empty(),
            is_same,
            "{actual}"
        );
    }
}
