//! The interpretation of the axes in sentences, with the caveats that the warnings imply.

use super::aids::{Aids, MAX_INTERPRETED_AXES};
use super::{AxisKind, GeometricChapter, format_labels};
use crate::analysis::common::axes::describe_axis;
use crate::diagnostic::{WarningCode, WarningList};
use crate::document::Section;
use crate::i18n::{
    capitalize_first, format_count, format_decimal, format_list, format_p_value, format_percent, tr,
};
use crate::numeric::sort_indices_descending;

const MAX_SUMMARIZED_AXES: usize = 3;
/// A smaller cloud gets no bar charts, because its table is as easy to read.
const MIN_CHARTED_POINTS: usize = 6;

/// Why an axis should not be interpreted.
#[derive(Clone, Copy, PartialEq)]
enum Caveat {
    MissingAnswers,
    RareLevels,
    Arch,
    Noise,
}

/// The points with the largest contributions on the two sides of an axis.
struct Contrast {
    sentence: String,
    /// Their total contribution, in percent.
    contribution: f64,
}

/// The summary where no axis is distinguishable from noise. `variables` is as in "18 variables (n =
/// 300)".
pub fn describe_no_structure(variables: &str) -> String {
    tr!(
        "The {variables} show no structure beyond what chance gives. The axes were computed as \
         the plan asks, but they are not a finding.",
        variables
    )
}

impl GeometricChapter<'_> {
    /// The summary: `opening`, then the first axes without a caveat, then the caveats.
    pub fn write_summary(&self, opening: String, clouds: &[Aids]) -> String {
        if self.context.warnings.has_code(WarningCode::NotConverged) {
            return format!(
                "{opening} {}",
                tr!("The rotation did not converge, so the axes are not described.")
            );
        }
        // Question wording makes each label much longer.
        let max_points = if self.context.dataset.labels.is_empty() {
            3
        } else {
            1
        };
        let max_points_per_cloud = (max_points / clouds.len()).max(1);
        let mut sentences = vec![opening];
        for axis in self
            .list_axes_with(None)
            .into_iter()
            .take(MAX_SUMMARIZED_AXES)
        {
            sentences.push(
                self.describe_contrast(clouds, axis, max_points_per_cloud)
                    .sentence,
            );
        }
        let caveats = [
            Caveat::MissingAnswers,
            Caveat::RareLevels,
            Caveat::Arch,
            Caveat::Noise,
        ];
        sentences.extend(
            caveats
                .into_iter()
                .filter_map(|caveat| self.summarize_caveat(caveat)),
        );
        let beyond_noise_count = self.results.beyond_noise_count;
        if self.is_rotated && beyond_noise_count < self.axis_count() as f64 {
            sentences.push(tr!(
                "Before rotation, noise could account for all but {}, so the evidence for so many \
                 is weak.",
                format_count(beyond_noise_count as usize, "axis")
            ));
        }
        sentences.join(" ")
    }

    /// The sentence on the axes that have `caveat`, if any do.
    fn summarize_caveat(&self, caveat: Caveat) -> Option<String> {
        let axes = self.list_axes_with(Some(caveat));
        let subject = match axes[..] {
            [] => return None,
            [axis] => capitalize_first(&describe_axis(&self.results.axes, axis)),
            [first, .., last] if axes.len() > 3 && last - first < axes.len() => {
                tr!("Axes {} to {}", first + 1, last + 1)
            }
            _ => tr!(
                "Axes {}",
                format_list(axes.iter().map(|axis| (axis + 1).to_string()))
            ),
        };
        Some(match (caveat, axes.len()) {
            (Caveat::MissingAnswers, 1) => {
                tr!("{subject} largely follows missing answers.", subject)
            }
            (Caveat::MissingAnswers, _) => {
                tr!("{subject} largely follow missing answers.", subject)
            }
            (Caveat::RareLevels, 1) => tr!("{subject} is built mostly by rare levels.", subject),
            (Caveat::RareLevels, _) => tr!("{subject} are built mostly by rare levels.", subject),
            (Caveat::Arch, _) => tr!("{subject} mostly bends the first into an arch.", subject),
            (Caveat::Noise, 1) => tr!("{subject} does not stand out from noise.", subject),
            (Caveat::Noise, _) => tr!("{subject} do not stand out from noise.", subject),
        })
    }

    /// The paragraph on the test that no two variables are related, where it has a p-value.
    pub fn describe_noise_test(&self) -> Option<String> {
        let p_value = self
            .association_p_value
            .filter(|p_value| p_value.is_finite())?;
        let test = tr!(
            "A test of the hypothesis that no two variables are related gives {}.",
            format_p_value(p_value)
        );
        Some(match self.results.beyond_noise_count {
            0.0 => format!(
                "{test} {}",
                tr!("At the 1% level, not even the first axis stands out from noise.")
            ),
            axis_count @ 1.0.. => {
                let criteria = if self.has_parallel_analysis {
                    tr!("parallel analysis and the empirical Kaiser criterion")
                } else {
                    tr!("the empirical Kaiser criterion")
                };
                let support = tr!(
                    "The first axis stands out from noise. With any later ones judged by \
                     {criteria}, the evidence supports {axes}.",
                    criteria,
                    axes = format_count(axis_count as usize, "axis")
                );
                format!("{test} {support}")
            }
            _ => test,
        })
    }

    /// The section that interprets the axes: a few sentences for each, then each cloud's charts and
    /// tables.
    pub fn write_interpretation(&self, clouds: &[Aids]) -> Section {
        let mut section = Section::new(tr!("What the axes mean"));
        let interpreted_count = self.axis_count().min(MAX_INTERPRETED_AXES);
        if self.is_noise() {
            section.push_paragraph(tr!("The axes cannot be told from noise, so they are not \
                                        interpreted. Their numbers follow for the record."));
        } else if self.context.warnings.has_code(WarningCode::NotConverged) {
            section.push_paragraph(tr!(
                "The rotation did not converge, so the axes are not described."
            ));
        } else {
            section.push_paragraph(tr!("An axis means what the points that build it have in \
                                        common. Those named here are the largest of the \
                                        points that contribute more than the average, the \
                                        rule of thumb of Le Roux and Rouanet (2010). Which \
                                        side is positive is only a convention."));
            section.push_list(
                (0..interpreted_count)
                    .map(|axis| self.describe_axis(clouds, axis))
                    .collect(),
            );
        }
        if interpreted_count < self.axis_count() {
            let remaining_axes = format_count(self.axis_count() - interpreted_count, "axis");
            section.push_paragraph(tr!(
                "`results.json` has the same numbers for {} more.",
                remaining_axes
            ));
        }
        let coordinate_heading = if self.axis_kind == AxisKind::Component {
            tr!("Loading")
        } else {
            tr!("Coordinate")
        };
        for aids in clouds {
            if aids.coordinates.rows.len() >= MIN_CHARTED_POINTS {
                aids.add_bar_charts(&mut section, self.plot_data);
            }
            aids.add_tables(&mut section, coordinate_heading);
        }
        section
    }

    fn list_axes_with(&self, caveat: Option<Caveat>) -> Vec<usize> {
        (0..self.axis_count())
            .filter(|axis| self.find_caveat(*axis) == caveat)
            .collect()
    }

    fn find_caveat(&self, axis: usize) -> Option<Caveat> {
        let warnings = self.context.warnings;
        let is_subject_of = |code: WarningCode| {
            warnings.iter().any(|warning| {
                warning.code == code && warning.subjects.contains(&self.results.axes[axis])
            })
        };
        if is_subject_of(WarningCode::MissingAxis) {
            Some(Caveat::MissingAnswers)
        } else if is_subject_of(WarningCode::RareAxis) {
            Some(Caveat::RareLevels)
        } else if axis == 1 && warnings.has_code(WarningCode::ArchEffect) {
            Some(Caveat::Arch)
        } else if !self.is_rotated && axis as f64 >= self.results.beyond_noise_count {
            Some(Caveat::Noise)
        } else {
            None
        }
    }

    fn describe_axis(&self, clouds: &[Aids], axis: usize) -> String {
        let contrast = self.describe_contrast(clouds, axis, 4);
        let share = format_percent(self.results.percentages[axis] / 100.0);
        let contribution = format_decimal(contrast.contribution, 0);
        let mut sentences = vec![contrast.sentence];
        sentences.push(if self.axis_kind == AxisKind::Component {
            tr!(
                "It holds {share} of the variance, and they give it {}% of that.",
                contribution,
                share
            )
        } else {
            tr!(
                "It holds {share} of the inertia, and they give it {}% of that.",
                contribution,
                share
            )
        });
        if let Some(caveat) = self.find_caveat(axis) {
            let sentence = match caveat {
                Caveat::MissingAnswers => {
                    tr!("It largely follows who has no answer, so it is no contrast of opinions.")
                }
                Caveat::RareLevels => {
                    tr!("Rare levels build most of it, so it may describe only a few cases.")
                }
                Caveat::Arch => tr!("Most of it is the first axis bent into an arch, so it may \
                                     be no second gradient."),
                Caveat::Noise => {
                    tr!("It does not stand out from noise, so another sample may well not show it.")
                }
            };
            sentences.push(sentence.to_owned());
        }
        sentences.join(" ")
    }

    /// Names at most `max_points` points of each cloud on each side of `axis`, among those above
    /// the average.
    fn describe_contrast(&self, clouds: &[Aids], axis: usize, max_points: usize) -> Contrast {
        let mut sides = [Vec::new(), Vec::new()];
        let mut contribution = 0.0;
        for aids in clouds {
            let contributions = aids.contributions.values.column(axis);
            let mut rows = sort_indices_descending(contributions);
            rows.retain(|row| contributions[*row] >= aids.average_contribution * (1.0 - 1e-9));
            for (labels, is_positive) in sides.iter_mut().zip([true, false]) {
                let is_on_side =
                    |row: &usize| (aids.coordinates.values[(*row, axis)] > 0.0) == is_positive;
                for row in rows.iter().copied().filter(is_on_side).take(max_points) {
                    let label = &aids.coordinates.rows[row];
                    labels.push(
                        aids.variable.map_or_else(
                            || label.clone(),
                            |variable| format!("{variable}={label}"),
                        ),
                    );
                    contribution += contributions[row];
                }
            }
        }
        if self.axis_kind == AxisKind::ContingencyTable {
            // The rows' contributions sum to 100, and so do the columns'.
            contribution /= 2.0;
        }
        let [positive, negative] =
            sides.map(|labels| format_labels(labels, &self.context.dataset.labels));
        let axis = capitalize_first(&describe_axis(&self.results.axes, axis));
        let sentence = match (self.axis_kind, positive.is_empty(), negative.is_empty()) {
            (AxisKind::Component, _, true) => tr!("{axis} rises with {positive}.", axis, positive),
            (AxisKind::Component, true, _) => tr!("{axis} falls with {negative}.", axis, negative),
            (AxisKind::Component, ..) => {
                tr!(
                    "{axis} rises with {positive}, and falls with {negative}.",
                    axis,
                    positive,
                    negative
                )
            }
            (_, _, true) => tr!(
                "{axis} has {positive} on its positive side, against the rest.",
                axis,
                positive
            ),
            (_, true, _) => tr!(
                "{axis} has {negative} on its negative side, against the rest.",
                axis,
                negative
            ),
            _ => tr!(
                "{axis} sets {positive} (positive) against {negative} (negative).",
                axis,
                positive,
                negative
            ),
        };
        Contrast {
            sentence,
            contribution,
        }
    }
}
