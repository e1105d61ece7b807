//! The section on the factor scores.

use super::{ChapterWriter, ItemOrder};
use crate::analysis::common::geometric::plot_data::{Layer, RowUnit, build_score_layer};
use crate::analysis::common::report::columns::add_nonempty_columns;
use crate::analysis::efa::options::ScoreMethod;
use crate::analysis::efa::results::SolutionResults;
use crate::document::figure::{Point, ScatterPlot, Series};
use crate::document::{NumberFormat, Picture, ReportTable, Section};
use crate::i18n::tr;
use crate::results::Table;
use crate::stats::association::options::Correlation;
use crate::stats::extraction::Method;

impl ChapterWriter<'_> {
    /// The section is empty if the scores cannot be computed.
    pub fn write_scores(&self, solution: &SolutionResults, order: &ItemOrder) -> Section {
        let mut section = Section::new(tr!("Scores"));
        let Some(quality) = &solution.score_quality else {
            return section;
        };
        section.push_paragraph(self.describe_scores());
        section.push_table(add_nonempty_columns(
            ReportTable::new(
                tr!("How well the scores stand for the factors."),
                tr!("Factor"),
                solution.get_factor_labels(),
            ),
            &[
                (
                    tr!("Determinacy"),
                    &quality.determinacies,
                    NumberFormat::Fixed(3),
                ),
                (
                    tr!("Variance of the scores"),
                    &quality.variances,
                    NumberFormat::Fixed(3),
                ),
            ],
        ));
        if let Some(scores) = &self.context.exports.scores
            && self.results.has_score_map()
        {
            let layer = build_score_layer(
                scores,
                &self.keys.individuals,
                self.keys.supplementary.min_group_size(),
            );
            if !layer.cloud.is_empty() {
                let caption = tr!("Scores on the first two factors.").to_owned()
                    + &RowUnit::Respondent.describe_points([&layer]);
                section.push_figure(
                    "scores",
                    caption,
                    self.draw_score_map(layer, solution.get_factor_labels()),
                );
            }
        }
        let weights = order.tabulate_matrix(
            tr!("Score weights."),
            &solution.score_weights,
            NumberFormat::Fixed(3),
        );
        section.push_table(weights.into_collapsed());
        section
    }

    fn describe_scores(&self) -> String {
        let mut text = tr!(
            "Scores are estimated by {method}. A factor is never observed, so its scores only \
             approximate it; their determinacy is their correlation with it.",
            method = get_score_method_name(*self.keys.scores)
        );
        if self.results.sample.has_incomplete_rows() {
            text += tr!(" A row that lacks an answer has no scores.");
        }
        if self.keys.correlation.is_latent() || *self.keys.correlation == Correlation::Spearman {
            text += tr!(
                " The weights are applied to the standardised answers themselves, so the figures \
                 below are approximate, and somewhat too high."
            );
        }
        if *self.keys.save_scores {
            text += &tr!(
                " They are saved in `scores/{}.csv`.",
                *self.keys.common.name
            );
        }
        text
    }

    fn draw_score_map(&self, individuals: Layer, factors: &[String]) -> Picture {
        let groups = self.results.supplementary.groups.iter();
        ScatterPlot {
            title: tr!("Factor scores").to_owned(),
            axis_titles: [factors[0].clone(), factors[1].clone()],
            series: groups
                .map(|groups| build_mean_series(&groups.coordinates.estimates))
                .collect(),
            cloud: individuals.cloud,
            cloud_name: tr!("Individuals").to_owned(),
            priority_criterion: tr!("lie furthest from the origin").to_owned(),
            ..ScatterPlot::default()
        }
        .draw_picture()
    }

    /// The caveat for relations between the scores and supplementary variables.
    pub fn describe_score_bias(&self, solution: &SolutionResults) -> &'static str {
        let is_regression = matches!(
            *self.keys.scores,
            ScoreMethod::Regression | ScoreMethod::Thurstone
        );
        if *self.keys.method == Method::Pc {
            tr!(
                "The scores are weighted sums of the items, so these relations include the items' \
                 measurement error."
            )
        } else if is_regression && solution.is_admissible() {
            tr!(
                "Regression scores are biased estimates of the factors, so these relations can be \
                 weaker or stronger than the factors' own. `scores = \"bartlett\"` gives unbiased \
                 scores."
            )
        } else {
            tr!(
                "The scores only estimate the factors, so these relations can be weaker or \
                 stronger than the factors' own."
            )
        }
    }
}

fn build_mean_series(means: &Table) -> Series {
    let build_point = |(row, level): (usize, &String)| {
        let [x, y] = [0, 1].map(|factor| means.values[(row, factor)]);
        Point {
            position: [x, y],
            label: level.clone(),
            priority: x * x + y * y,
            ..Point::default()
        }
    };
    Series {
        name: tr!("Group means").to_owned(),
        is_supplementary: true,
        points: means.rows.iter().enumerate().map(build_point).collect(),
        ..Series::default()
    }
}

pub fn get_score_method_name(method: ScoreMethod) -> &'static str {
    match method {
        ScoreMethod::Regression => tr!("the regression method"),
        ScoreMethod::Bartlett => tr!("Bartlett's method"),
        ScoreMethod::Thurstone => tr!("Thurstone's regression on the observed matrix"),
        ScoreMethod::AndersonRubin => tr!("Anderson and Rubin's method"),
        ScoreMethod::TenBerge => tr!("ten Berge's method"),
    }
}
