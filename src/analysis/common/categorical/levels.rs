//! Disclosure control for levels that are not active, and the steps of an ordered scale.

use crate::data::MISSING_LEVEL;
use crate::data::likert_scales::is_non_answer;
use crate::data::ratings::is_conventional_code;
use crate::diagnostic::{Warning, WarningCode};
use crate::i18n::{format_count, quote_names, tr};
use crate::results::select_labels;
use crate::stats::disclosure::select_withheld_groups;

/// What the outputs may publish about a level that is not active.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LevelDisclosure {
    Published,
    /// Under `min_group_size`: neither its label nor its numbers.
    Small,
    /// Its label only, because its numbers would give a small level's by subtraction.
    Complementary,
}

impl LevelDisclosure {
    /// Classifies the groups of one variable by their respondent counts.
    pub fn classify_groups(counts: &[f64], min_group_size: usize) -> Vec<Self> {
        let classify_group = |(count, is_withheld): (&f64, bool)| {
            if is_small(*count, min_group_size) {
                Self::Small
            } else if is_withheld && *count > 0.0 {
                Self::Complementary
            } else {
                Self::Published
            }
        };
        counts
            .iter()
            .zip(select_withheld_groups(counts, min_group_size))
            .map(classify_group)
            .collect()
    }

    /// The indices at which `disclosures` has this value.
    pub fn find_indices(self, disclosures: &[Self]) -> Vec<usize> {
        (0..disclosures.len())
            .filter(|index| disclosures[*index] == self)
            .collect()
    }
}

/// Whether a group is non-empty and under `min_group_size`. With a `min_group_size` of 1 none is,
/// even at a fractional count.
pub fn is_small(respondent_count: f64, min_group_size: usize) -> bool {
    min_group_size > 1 && respondent_count > 0.0 && respondent_count < min_group_size as f64
}

/// The levels that are not active and that the outputs omit.
#[derive(Default)]
pub struct WithheldLevels {
    pub small: Vec<String>,
    pub complementary: Vec<String>,
    /// The variables that have a small level.
    pub variables: Vec<String>,
}

impl WithheldLevels {
    pub fn add_variable(
        &mut self,
        variable: &str,
        labels: &[String],
        disclosures: &[LevelDisclosure],
    ) {
        self.small.extend(select_labels(
            labels,
            LevelDisclosure::Small.find_indices(disclosures),
        ));
        self.complementary.extend(select_labels(
            labels,
            LevelDisclosure::Complementary.find_indices(disclosures),
        ));
        if disclosures.contains(&LevelDisclosure::Small)
            && !self.variables.iter().any(|name| name == variable)
        {
            self.variables.push(variable.to_owned());
        }
    }

    /// Only the terminal names the small levels: their text can identify someone.
    pub fn to_warning(&self, min_group_size: usize) -> Option<Warning> {
        if self.small.is_empty() {
            return None;
        }
        let mut message = tr!(
            "Levels of under {min_group_size} people are not described here. That leaves out {} \
             of {}.",
            format_count(self.small.len(), "level"),
            quote_names(&self.variables),
            min_group_size
        );
        if !self.complementary.is_empty() {
            message += &tr!(
                " Results are also withheld for {}, from which theirs would follow by subtraction.",
                quote_names(&self.complementary)
            );
        }
        let missing_count = self
            .small
            .iter()
            .filter(|label| label.ends_with(MISSING_LEVEL))
            .count();
        let recode_advice = tr!(
            "Merge them with other levels in a `recode` step or, if nobody could be recognised, \
             lower `min_group_size` under `supplementary`."
        );
        let advice = match missing_count {
            0 => recode_advice.to_owned(),
            _ if missing_count < self.small.len() => {
                format!(
                    "{recode_advice} {}",
                    tr!("Missing answers need a `fill` step instead.")
                )
            }
            _ => tr!(
                "Give the missing answers an existing level in a `fill` step or, if nobody could \
                 be recognised, lower `min_group_size` under `supplementary`."
            )
            .to_owned(),
        };
        let terminal_detail = Some(tr!("Not shown: {}.", quote_names(&self.small)));
        Some(Warning {
            terminal_detail,
            ..Warning::new(
                WarningCode::SmallGroup,
                self.variables.clone(),
                message,
                advice,
            )
        })
    }
}

/// The indices of the `levels` that are steps of a scale: not "Don't know", `(missing)`, or a
/// missing-value code such as 99 among ratings.
pub fn find_scale_steps(levels: &[String]) -> Vec<usize> {
    const RATING_RANGE: std::ops::RangeInclusive<f64> = -5.0..=12.0;
    let numbers = Vec::from_iter(levels.iter().map(|level| level.parse::<f64>().ok()));
    let is_rating_scale = numbers
        .iter()
        .flatten()
        .all(|number| is_conventional_code(*number) || RATING_RANGE.contains(number));
    let is_step = |index: &usize| match numbers[*index] {
        Some(number) => !(is_rating_scale && is_conventional_code(number)),
        None => !(levels[*index].contains(char::is_alphabetic) && is_non_answer(&levels[*index])),
    };
    (0..levels.len()).filter(is_step).collect()
}

#[cfg(test)]
mod tests {
    use super::find_scale_steps;

    #[test]
    fn excludes_non_responses_at_any_index() {
        let find_steps =
            |levels: &str| find_scale_steps(&Vec::from_iter(levels.split('|').map(str::to_owned)));
        assert_eq!(find_steps("Refused|Low|Don't know|High|(missing)"), [1, 3]);
        assert_eq!(find_steps("-9|1|2|3|99"), [1, 2, 3]);
        assert_eq!(find_steps("65|66|67"), [0, 1, 2]);
        assert_eq!(find_steps("-|+|++"), [0, 1, 2]);
    }
}
