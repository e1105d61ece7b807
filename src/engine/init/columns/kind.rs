//! The kinds of column that `init` distinguishes, and its reasons for excluding one.

use crate::data::ratings::Scale;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ColumnKind {
    /// Small integers, which may be ratings or group codes.
    Coded(Scale),
    /// Text labels that have a known order, or that contain their numbers.
    OrderedText,
    Measured,
    Grouping,
    /// A checkbox: one value if it is checked, and otherwise a blank.
    Checkbox,
    Id,
    Weight,
    Count,
    Excluded(Exclusion),
}

/// Why no analysis uses a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Exclusion {
    Bookkeeping,
    Personal,
    RowIndex,
    Identifier,
    Consent,
    AttentionCheck,
    Design,
    ReplicateWeight,
    Constant,
    Sparse,
    AmbiguousDecimal,
    PartlyNumeric,
    FreeText,
    MultipleAnswers,
}

impl Exclusion {
    /// Completes "Columns left out, as".
    pub fn describe_reason(self) -> &'static str {
        match self {
            Self::Bookkeeping => "they describe the response and not the person's answers",
            Self::Personal => "they hold personal data",
            Self::RowIndex => "they number the rows",
            Self::Identifier => "they are further ids",
            Self::Consent => "they record consent",
            Self::AttentionCheck => "they are attention checks",
            Self::Design => {
                "they are the strata or sampling units of a survey design, which plans cannot use \
                 yet"
            }
            Self::ReplicateWeight => "they are replicate weights, which plans cannot use yet",
            Self::Constant => "they hold one value or none",
            Self::Sparse => "most rows have no answer",
            Self::AmbiguousDecimal => {
                "their decimal mark is in doubt, which `decimal = \".\"` or `decimal = \",\"` \
                 would settle"
            }
            Self::PartlyNumeric => {
                "they are numeric apart from text in some cells, such as a currency sign, `<` or \
                 brackets, which must be removed in the file"
            }
            Self::FreeText => "they hold dates, too many categories or free text",
            Self::MultipleAnswers => "their cells hold several ticked boxes",
        }
    }
}
