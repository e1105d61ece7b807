//! Text styles and text metrics.

use super::palette;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy)]
pub struct Font<'a> {
    pub size: f64,
    pub color: &'a str,
    pub anchor: Anchor,
    pub is_bold: bool,
    pub is_italic: bool,
    /// A white outline, which keeps text legible over lines and dots.
    pub has_halo: bool,
    /// Degrees clockwise.
    pub angle: f64,
}

/// Advance widths of the printable ASCII characters in Arial and Helvetica, in thousandths of the
/// font size.
#[rustfmt::skip]
const ASCII_WIDTHS: [u16; 95] = [
    278, 278, 355, 556, 556, 889, 667, 191, 333, 333, 389, 584, 278, 333, 278, 278,
    556, 556, 556, 556, 556, 556, 556, 556, 556, 556, 278, 278, 584, 584, 584, 556,
    1015, 667, 667, 722, 722, 667, 611, 778, 722, 278, 500, 667, 556, 833, 722, 778,
    667, 778, 722, 667, 611, 722, 667, 944, 667, 667, 611, 278, 278, 278, 469, 556,
    333, 556, 556, 500, 556, 556, 278, 556, 556, 222, 222, 500, 222, 833, 556, 556,
    556, 556, 333, 500, 278, 556, 500, 722, 500, 500, 500, 334, 260, 334, 584,
];

/// In units of the font size. Non-ASCII widths depend on the reader's fonts, so they are
/// overestimated.
fn get_advance_width(character: char) -> f64 {
    match character {
        ' '..='~' => f64::from(ASCII_WIDTHS[character as usize - 32]) / 1000.0,
        'æ' | 'œ' | 'Æ' | 'Œ' | '…' => 1.0,
        'ß'..='ÿ' | '−' => 0.62,
        '\u{a0}'..='\u{24f}' => 0.8,
        '\u{370}'..='\u{52f}' if character.is_lowercase() => 0.83,
        '\u{1f000}'.. => 1.4,
        _ if character.is_control() => 0.28,
        _ => 1.1,
    }
}

impl<'a> Font<'a> {
    /// Returns the default style at `size`: dark, upright and anchored at its start.
    pub const fn new(size: f64) -> Self {
        Self {
            size,
            color: palette::FOREGROUND,
            anchor: Anchor::Start,
            is_bold: false,
            is_italic: false,
            has_halo: false,
            angle: 0.0,
        }
    }

    pub const fn with_color(self, color: &'a str) -> Self {
        Self { color, ..self }
    }

    pub const fn with_anchor(self, anchor: Anchor) -> Self {
        Self { anchor, ..self }
    }

    pub fn measure_width(&self, text: &str) -> f64 {
        let bold_extra = if self.is_bold { 0.06 } else { 0.0 };
        self.size
            * text
                .chars()
                .map(|character| get_advance_width(character) + bold_extra)
                .sum::<f64>()
    }

    pub fn line_height(&self) -> f64 {
        1.15 * self.size
    }

    pub fn measure_max_width(&self, texts: &[String]) -> f64 {
        texts
            .iter()
            .map(|text| self.measure_width(text))
            .fold(0.0, f64::max)
    }

    /// Replaces the middle of `text` with an ellipsis if it exceeds `max_width`. Labels often
    /// differ only at the end.
    pub fn truncate_text(&self, text: &str, max_width: f64) -> String {
        if self.measure_width(text) <= max_width {
            return text.to_owned();
        }
        let mut remaining_width = max_width - self.measure_width("…");
        let mut characters = text.chars();
        let mut head = String::new();
        let mut tail = String::new();
        for step in 0.. {
            // Three of every five characters come from the start.
            let from_start = step % 5 % 2 == 0;
            let Some(character) = (if from_start {
                characters.next()
            } else {
                characters.next_back()
            }) else {
                break;
            };
            remaining_width -= self.measure_width(character.encode_utf8(&mut [0; 4]));
            if remaining_width < 0.0 {
                break;
            }
            if from_start {
                head.push(character)
            } else {
                tail.insert(0, character)
            }
        }
        format!("{}…{}", head.trim_end(), tail.trim_start())
    }
}
