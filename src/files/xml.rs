//! Escapes text for XML: SVG figures and the parts of Word and Excel files.

/// The characters that `escape_text` replaces with references.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EscapeSet {
    /// `&`, `<`, `>` and `"`, which suffice for element content and double-quoted attributes.
    Minimal,
    /// Also `'`, `` ` `` and `=`, as handlebars does for HTML.
    Extended,
}

/// Escapes `text` for an element or an attribute. Non-printable characters become spaces.
pub fn escape_text(text: &str, set: EscapeSet) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match (character, set) {
            ('&', _) => escaped.push_str("&amp;"),
            ('<', _) => escaped.push_str("&lt;"),
            ('>', _) => escaped.push_str("&gt;"),
            ('"', _) => escaped.push_str("&quot;"),
            ('\'', EscapeSet::Extended) => escaped.push_str("&#x27;"),
            ('`', EscapeSet::Extended) => escaped.push_str("&#x60;"),
            ('=', EscapeSet::Extended) => escaped.push_str("&#x3D;"),
            _ if is_non_printable(character) => escaped.push(' '),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// Replaces each non-printable character with a space, for a library that does its own escaping.
pub fn replace_non_printable(text: &str) -> String {
    text.replace(is_non_printable, " ")
}

/// Whether `character` is a control character, or one of the two noncharacters that XML forbids.
fn is_non_printable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}')
}

#[cfg(test)]
mod tests {
    use super::{EscapeSet, escape_text};

    #[test]
    fn escapes_markup_and_replaces_non_printable_characters() {
        let text = "<a b=\"'`\">&\0\u{ffff}é";
        assert_eq!(
            escape_text(text, EscapeSet::Minimal),
            "&lt;a b=&quot;'`&quot;&gt;&amp;  é"
        );
        assert_eq!(
            escape_text(text, EscapeSet::Extended),
            "&lt;a b&#x3D;&quot;&#x27;&#x60;&quot;&gt;&amp;  é"
        );
    }
}
