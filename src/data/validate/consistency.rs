//! Tests whether a number at the end of a scale is a valid answer, from the other answers in its
//! rows. An extreme answer predicts extreme answers to correlated items and an extreme response
//! style, and a missing-value code does not.

use crate::data::ratings::Scale;
use crate::data::{Column, Dataset, NumericColumn};

/// The maximum number of rows from which the correlations are estimated.
const MAX_SAMPLE_ROWS: usize = 500;
/// The maximum numbers of rows that are searched for the number, and of rows with it that are
/// tested.
const MAX_SEARCHED_ROWS: usize = 20_000;
const MAX_TESTED_ROWS: usize = 100;
/// Bounds the influence of one careless respondent.
const MAX_ROW_EVIDENCE: f64 = 2.5;
/// Subtracted for each row, since in real surveys many extreme answers are careless and look like
/// codes.
const CARELESS_ALLOWANCE: f64 = 0.1;
/// The odds ratio of using an end of the scale, for respondents with one extreme answer against the
/// others.
const EXTREME_STYLE_ODDS: f64 = 1.5;

/// The means and correlations of a block's items.
struct BlockModel {
    means: Vec<f64>,
    deviations: Vec<f64>,
    correlations: Vec<Vec<f64>>,
    /// A smaller correlation is within sampling error.
    min_correlation: f64,
}

impl BlockModel {
    /// `items` has each item's sampled answers, with NaN for none.
    fn fit(mut items: Vec<Vec<f64>>) -> Self {
        let mut means = Vec::new();
        let mut deviations = Vec::new();
        for answers in &mut items {
            let mean = compute_mean(answers.iter().copied());
            let deviation =
                compute_mean(answers.iter().map(|answer| (answer - mean).powi(2))).sqrt();
            for answer in answers.iter_mut() {
                *answer = (*answer - mean) / deviation;
            }
            means.push(mean);
            deviations.push(deviation);
        }
        let mut correlations = vec![vec![1.0; items.len()]; items.len()];
        for i in 0..items.len() {
            for j in 0..i {
                let correlation = compute_mean(items[i].iter().zip(&items[j]).map(|(a, b)| a * b));
                (correlations[i][j], correlations[j][i]) = (correlation, correlation);
            }
        }
        Self {
            means,
            deviations,
            correlations,
            min_correlation: 2.0 / (items[0].len() as f64).sqrt(),
        }
    }

    fn has_opposite_items(&self, items: &[usize]) -> bool {
        let max_correlation = -f64::max(self.min_correlation, 0.2);
        items.iter().any(|i| {
            items
                .iter()
                .any(|j| self.correlations[*i][*j] < max_correlation)
        })
    }

    /// Returns the log likelihood ratio of a row's other `answers`, if `item` is unanswered against
    /// if it is `extreme`.
    fn compute_evidence(&self, answers: &[f64], item: usize, extreme: f64) -> Option<f64> {
        let standardize =
            |index: usize, answer: f64| (answer - self.means[index]) / self.deviations[index];
        let weights = &self.correlations[item];
        let is_predictor = |i: &usize| {
            *i != item && !answers[*i].is_nan() && weights[*i].abs() > self.min_correlation
        };
        let predictors = Vec::from_iter((0..answers.len()).filter(is_predictor));
        let mut score = 0.0;
        let mut variance = 0.0;
        let mut coefficient = 0.0;
        for &i in &predictors {
            score += weights[i] * standardize(i, answers[i]);
            coefficient += weights[i] * weights[i];
            variance += predictors
                .iter()
                .map(|&j| weights[i] * weights[j] * self.correlations[i][j])
                .sum::<f64>();
        }
        let expected_score = coefficient * standardize(item, extreme);
        let evidence = expected_score * (expected_score / 2.0 - score) / variance;
        (variance > 0.0 && evidence.is_finite()).then_some(evidence)
    }
}

/// Returns the mean of the numbers that are not NaN.
fn compute_mean(numbers: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = numbers
        .filter(|number| !number.is_nan())
        .fold((0.0, 0.0), |(sum, count), number| {
            (sum + number, count + 1.0)
        });
    sum / count
}

/// Returns the evidence that `codes` mean no answer, rather than `extreme`, just beyond an end of
/// `scale`. It is negative if they look like answers. Each of `columns` comes with whether it is a
/// context column.
pub fn measure_inconsistency(
    dataset: &Dataset,
    columns: &[(&Column, bool)],
    scale: Scale,
    codes: &[i64],
    extreme: f64,
) -> f64 {
    let items = Vec::from_iter(
        columns
            .iter()
            .map(|(column, is_context)| (NumericColumn::from_column(column), *is_context)),
    );
    let get_cell = |(numbers, is_context): &(NumericColumn, bool), row: usize| {
        numbers.get(if *is_context {
            dataset.source_rows.get(row)
        } else {
            row
        })
    };
    let to_answer = |number: f64| {
        if scale.contains(number) {
            number
        } else {
            f64::NAN
        }
    };
    let is_code = |number: f64| codes.iter().any(|code| *code as f64 == number);
    let sample = dataset.select_all_rows().subsample_rows(MAX_SAMPLE_ROWS);
    let sample_item = |item| {
        sample
            .iter()
            .map(|row| to_answer(get_cell(item, row)))
            .collect()
    };
    let sampled_answers: Vec<Vec<f64>> = items.iter().map(sample_item).collect();
    let flag_end = |answer: &f64| match *answer {
        answer if answer.is_nan() => f64::NAN,
        answer => f64::from(u8::from(answer == scale.low || answer == scale.high)),
    };
    let end_share = compute_mean(sampled_answers.iter().flatten().map(flag_end));
    // The log likelihood ratio of one answer, which is at an end if `flag` is 1.
    let normaliser = libm::log(1.0 + (EXTREME_STYLE_ODDS - 1.0) * end_share);
    let log_odds = libm::log(EXTREME_STYLE_ODDS);
    let compute_style_evidence = |flag: f64| normaliser - flag * log_odds;
    let model = BlockModel::fit(sampled_answers);

    let searched = (0..dataset.len()).step_by(dataset.len().div_ceil(MAX_SEARCHED_ROWS).max(1));
    let coded_rows = searched.filter(|row| items.iter().any(|item| is_code(get_cell(item, *row))));
    let mut evidence = 0.0;
    let mut partial_count = 0;
    let mut full_count = 0;
    for row in coded_rows.take(MAX_TESTED_ROWS) {
        let answers = Vec::from_iter(items.iter().map(|item| to_answer(get_cell(item, row))));
        let coded_items =
            Vec::from_iter((0..items.len()).filter(|index| is_code(get_cell(&items[*index], row))));
        // The same extreme answer to negatively correlated items is implausible.
        if coded_items.len() >= 3 && model.has_opposite_items(&coded_items) {
            evidence += MAX_ROW_EVIDENCE;
            continue;
        } else if coded_items.len() >= 4 && answers.iter().all(|answer| answer.is_nan()) {
            full_count += 1;
            continue;
        }
        partial_count += 1;
        let row_evidence = compute_mean(
            coded_items
                .iter()
                .filter_map(|item| model.compute_evidence(&answers, *item, extreme)),
        );
        if !row_evidence.is_nan() {
            let style_terms = answers
                .iter()
                .map(flag_end)
                .map(compute_style_evidence)
                .filter(|term| !term.is_nan());
            let total = row_evidence + style_terms.sum::<f64>();
            evidence += total.clamp(-MAX_ROW_EVIDENCE, MAX_ROW_EVIDENCE) - CARELESS_ALLOWANCE;
        }
    }
    // A real extreme answer is given to some items more often than to all. A skipped page has the
    // code throughout.
    if full_count >= 4 * partial_count {
        evidence += MAX_ROW_EVIDENCE * f64::from(full_count);
    }
    evidence
}
