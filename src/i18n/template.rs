//! `tr!`: translated templates, checked at compile time.

use super::catalogue::{compare_bytes, find_portuguese};
use super::{localize_decimal_mark, translate};

/// Text in the current language. In a template, `{}` takes the next argument, `{1}` the second, and
/// `{total}` the argument that is written `total` or `total = expression`. Named arguments go last.
///
/// A missing translation, a placeholder without an argument and an unused argument are compile
/// errors.
macro_rules! tr {
    ($text:literal $(,)?) => {{
        const _: () = $crate::i18n::check_template($text, &[]);
        $crate::i18n::translate($text)
    }};
    ($template:literal, $($arguments:tt)+) => {
        $crate::i18n::tr!(@bind $template [] $($arguments)+)
    };
    (@bind $template:literal [$($bound:tt)*] $name:ident = $value:expr $(, $($rest:tt)*)?) => {
        $crate::i18n::tr!(@bind $template [$($bound)* (stringify!($name), $value)] $($($rest)*)?)
    };
    (@bind $template:literal [$($bound:tt)*] $value:expr $(, $($rest:tt)*)?) => {
        $crate::i18n::tr!(@bind $template [$($bound)* (stringify!($value), $value)] $($($rest)*)?)
    };
    (@bind $template:literal [$(($name:expr, $value:expr))+]) => {{
        const _: () = $crate::i18n::check_template($template, &[$($name),+]);
        $crate::i18n::fill_template($template, &[$(($name, $crate::i18n::Localize::localize(&$value))),+])
    }};
}
pub(crate) use tr;

/// Panics unless `template` has a translation, and its placeholders match `argument_names`.
pub const fn check_template(template: &str, argument_names: &[&str]) {
    assert!(
        find_portuguese(template).is_some(),
        "no catalogue in locales/pt has this text"
    );
    let mut remaining = template.as_bytes();
    let mut next_position = 0;
    let mut used_mask = 0u64;
    while let [first, rest @ ..] = remaining {
        remaining = rest;
        if *first != b'{' {
            continue;
        }
        let mut key_length = 0;
        while rest[key_length] != b'}' {
            key_length += 1;
        }
        let index = match rest.split_at(key_length).0 {
            [] => {
                next_position += 1;
                next_position - 1
            }
            [digit @ b'0'..=b'9'] => (*digit - b'0') as usize,
            key => find_argument(key, argument_names),
        };
        assert!(
            index < argument_names.len(),
            "a placeholder has no argument"
        );
        used_mask |= 1 << index;
    }
    assert!(
        used_mask.count_ones() as usize == argument_names.len(),
        "an argument has no placeholder"
    );
}

/// Returns `argument_names.len()` if no argument is named `key`.
const fn find_argument(key: &[u8], argument_names: &[&str]) -> usize {
    let mut index = 0;
    while index < argument_names.len()
        && compare_bytes(key, argument_names[index].as_bytes()).is_ne()
    {
        index += 1;
    }
    index
}

pub fn fill_template(template: &str, arguments: &[(&str, String)]) -> String {
    let mut pieces = translate(template).split('{');
    let mut positional = arguments.iter();
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (key, rest) = piece.split_once('}').unwrap_or((piece, ""));
        let argument = match key.parse::<usize>() {
            _ if key.is_empty() => positional.next(),
            Ok(index) => arguments.get(index),
            Err(_) => arguments.iter().find(|(name, _)| *name == key),
        };
        let (_, value) = argument.expect("`check_template` matched every placeholder");
        text.extend([value, rest]);
    }
    text
}

/// A value that can fill a placeholder.
pub trait Localize {
    fn localize(&self) -> String;
}

impl Localize for f64 {
    fn localize(&self) -> String {
        localize_decimal_mark(&self.to_string())
    }
}

macro_rules! impl_localize_with_display {
    ($($kind:ty),+) => {
        $(impl Localize for $kind {
            fn localize(&self) -> String {
                self.to_string()
            }
        })+
    };
}
impl_localize_with_display!(str, String, usize, u64, u32, i32);

impl<T: Localize + ?Sized> Localize for &T {
    fn localize(&self) -> String {
        T::localize(self)
    }
}

#[cfg(test)]
mod tests {
    use super::check_template;
    use crate::i18n::Language;

    #[test]
    fn binds_explicitly_named_arguments() {
        assert_eq!(tr!("axis {number}", number = 1 + 1), "axis 2");
        assert_eq!(
            Language::Pt.with_locale(|| tr!("axis {number}", number = 2)),
            "eixo 2"
        );
    }

    #[test]
    #[should_panic(expected = "a placeholder has no argument")]
    fn rejects_renamed_argument() {
        check_template("axis {number}", &["index"]);
    }

    #[test]
    #[should_panic(expected = "an argument has no placeholder")]
    fn rejects_unused_argument() {
        check_template("axis {number}", &["number", "index"]);
    }

    #[test]
    #[should_panic(expected = "no catalogue")]
    fn rejects_untranslated_text() {
        check_template("a key that no catalogue has", &[]);
    }
}
