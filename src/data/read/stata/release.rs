//! The differences between dta formats. Sizes are in bytes.

use std::ops::RangeInclusive;

/// A format number.
#[derive(Clone, Copy)]
pub struct Release(pub u8);

impl Release {
    /// The formats whose sections are enclosed in XML-like tags.
    const TAGGED: RangeInclusive<u8> = 117..=121;

    pub fn has_tags(self) -> bool {
        Self::TAGGED.contains(&self.0)
    }

    pub fn is_unicode(self) -> bool {
        self.0 >= 118
    }

    /// Whether `.a` to `.z` exist.
    pub fn has_extended_missing_values(self) -> bool {
        self.0 >= 113
    }

    /// Of the variable count, and of each entry in the sort list.
    pub fn get_variable_index_size(self) -> u64 {
        if matches!(self.0, 119 | 121) { 4 } else { 2 }
    }

    pub fn get_row_index_size(self) -> u64 {
        match self.0 {
            ..=102 => 2,
            103..=117 => 4,
            118.. => 8,
        }
    }

    /// Of the name of a variable or label set.
    pub fn get_name_size(self) -> u64 {
        match self.0 {
            ..=109 => 9,
            110..=117 => 33,
            118.. => 129,
        }
    }

    pub fn display_format_size(self) -> u64 {
        match self.0 {
            ..=104 => 7,
            105..=113 => 12,
            114..=117 => 49,
            118.. => 57,
        }
    }

    /// Of the label of a variable or, in a format without tags, of the dataset.
    pub fn get_label_size(self) -> u64 {
        match self.0 {
            ..=107 => 32,
            108..=117 => 81,
            118.. => 321,
        }
    }

    /// Of the variable index in a strL cell. The rest of its 8 bytes is the row index.
    pub fn get_long_string_variable_size(self) -> usize {
        match self.0 {
            118 | 120 => 2,
            119 | 121 => 3,
            _ => 4,
        }
    }
}
