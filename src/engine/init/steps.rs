//! The `prepare` steps that the planned analyses need, and those that only the user can decide on.

use indexmap::IndexMap;
use serde_json::{Map, Value as Json, json};

use super::answers::AnswerSample;
use super::columns::{ColumnKind, ColumnProfile, Exclusion};
use super::instruments::{Block, Instrument};
use super::rows::Planner;
use super::template::{Entry, Section};
use crate::data::likert_scales::{normalize_words, parse_embedded_number};
use crate::data::validate::test_responses::find_test_responses;
use crate::data::validate::to_json_literal;
use crate::data::{Dataset, Reading, Value};
use crate::i18n::{format_count, quote_name, quote_names, select_plural};

fn list_filter_entries(
    step: &str,
    column: &str,
    key: &'static str,
    value: impl Into<Json>,
) -> [Entry; 3] {
    [
        Entry::new("step", step),
        Entry::new("column", column),
        Entry::new(key, value),
    ]
}

/// Removes a survey service's preview and spam rows from `dataset`, and returns the equivalent step
/// and its summary line.
pub fn drop_test_responses(dataset: &mut Dataset) -> Option<(Section, String)> {
    let responses =
        find_test_responses(dataset).filter(|responses| responses.row_count < dataset.len())?;
    let rows = {
        let is_test = dataset
            .get_column(&responses.column)
            .build_reader(|value| responses.values.iter().any(|other| value.matches(other)));
        dataset.select_all_rows().filter(|row| !is_test(row))
    };
    dataset.retain_rows(&rows);
    let values: Vec<Json> = responses.values.iter().map(to_json_literal).collect();
    let entries = list_filter_entries("drop_rows", &responses.column, "values", values);
    let summary_line = format!(
        "to leave out {} of previews, tests or spam",
        format_count(responses.row_count, "row")
    );
    Some((
        Section::new(
            "Previews, test responses and spam are not respondents.",
            entries,
        ),
        summary_line,
    ))
}

impl Planner<'_> {
    fn add_step(
        &mut self,
        comment: &str,
        step: &str,
        columns: &[&ColumnProfile],
        key: &'static str,
        value: Json,
    ) {
        let entries = [
            Entry::new("step", step),
            Entry::new("columns", self.list_columns(columns)),
            Entry::new(key, value),
        ];
        self.template.steps.push(Section::new(comment, entries));
    }

    /// Suggests a filter for each consent item that some rows answer differently from the rest.
    pub(super) fn suggest_consent_filters(&mut self, profiles: &[ColumnProfile]) {
        let is_divided = |profile: &&ColumnProfile| {
            profile.kind == ColumnKind::Excluded(Exclusion::Consent) && profile.distinct_count > 1
        };
        for profile in profiles.iter().filter(is_divided) {
            let Some((most_frequent, _)) = profile.find_mode() else {
                continue;
            };
            let entries = list_filter_entries(
                "keep_rows",
                profile.name,
                "values",
                [to_json_literal(&most_frequent)],
            );
            let comment =
                "Not everyone gave this answer. If it is the consent to take part, use this step.";
            self.template
                .steps
                .push(Section::new_suggestion(comment, entries));
            self.template.questions.push(format!(
                "whether to keep only those who consented in {}",
                quote_name(profile.name)
            ));
        }
    }

    /// `weight` rejects a row that has none, so its suggestion comes with the steps that remove
    /// such rows.
    pub(super) fn suggest_weight_filters(&mut self, weight: &ColumnProfile, reading: &Reading) {
        if weight
            .cells
            .count_cells(|value| value.as_number().is_none_or(|number| number < 0.0))
            == 0
        {
            return;
        }
        let comment = "Some rows have no weight. With `weight`, use this step too.";
        let codes = reading
            .missing
            .iter()
            .filter(|cells| cells.column == weight.name)
            .map(|cells| cells.code.as_str());
        let texts: Vec<&str> = codes
            .chain(weight.text_counts.iter().map(|(text, _)| text.as_str()))
            .filter(|text| Value::parse(text).is_text())
            .collect();
        if !texts.is_empty() {
            self.template.steps.push(Section::new_suggestion(
                comment,
                list_filter_entries("drop_rows", weight.name, "values", texts),
            ));
        }
        self.template.steps.push(Section::new_suggestion(
            comment,
            list_filter_entries("keep_rows", weight.name, "min", 0),
        ));
    }

    /// Columns share a step unless a value that one of them blanks is an answer in another.
    pub(super) fn blank_non_answers(&mut self, columns: &[&ColumnProfile]) {
        let mut groups = Vec::<(Vec<&ColumnProfile>, Vec<&Value>)>::new();
        let is_answer = |profile: &ColumnProfile, value: &Value| {
            !profile.non_answers.contains(value)
                && profile.cells.count_cells(|cell| cell.matches(value)) > 0
        };
        for &profile in columns
            .iter()
            .filter(|profile| !profile.non_answers.is_empty())
        {
            let is_compatible = |(members, values): &&mut (Vec<&ColumnProfile>, Vec<&Value>)| {
                let mut new_values = profile
                    .non_answers
                    .iter()
                    .filter(|value| !values.contains(value));
                (members[0].kind == ColumnKind::Measured) == (profile.kind == ColumnKind::Measured)
                    && !values.iter().any(|value| is_answer(profile, value))
                    && !new_values
                        .any(|value| members.iter().any(|member| is_answer(member, value)))
            };
            match groups.iter_mut().find(is_compatible) {
                Some((members, values)) => {
                    members.push(profile);
                    values.extend(&profile.non_answers);
                    values.sort_by(|a, b| a.compare_levels(b));
                    values.dedup();
                }
                None => groups.push((vec![profile], profile.non_answers.iter().collect())),
            }
        }
        for (members, values) in groups {
            let comment = format!(
                "Check this: {} to mean no answer.",
                select_plural(values.len(), "this value seems", "these values seem")
            );
            let summary_line = format!(
                "to treat as no answer: {} in {}",
                quote_names(values.iter().map(ToString::to_string)),
                quote_names(self.list_columns(&members))
            );
            self.template.summary.push(summary_line);
            self.add_step(
                &comment,
                "blank",
                &members,
                "values",
                values.into_iter().map(to_json_literal).collect(),
            );
        }
    }

    /// `is_numeric` says whether an analysis uses a column as numbers.
    pub(super) fn fill_checkboxes(
        &mut self,
        checkboxes: &[&ColumnProfile],
        is_numeric: impl Fn(&ColumnProfile) -> bool,
    ) {
        const COMMENT: &str = "A blank here is a box that was not ticked. If some rows were not \
                               asked, remove them first.";
        let is_one = |profile: &ColumnProfile| {
            profile
                .find_mode()
                .is_some_and(|(mark, _)| mark.as_number() == Some(1.0))
        };
        let is_text = |profile: &ColumnProfile| !profile.text_counts.is_empty();
        let (numbers, words): (Vec<&ColumnProfile>, Vec<&ColumnProfile>) = checkboxes
            .iter()
            .partition(|profile| is_numeric(profile) || !is_text(profile));
        let recoded: Vec<&ColumnProfile> = numbers
            .iter()
            .copied()
            .filter(|profile| is_numeric(profile) && !is_one(profile))
            .collect();
        if !recoded.is_empty() {
            let marks = recoded
                .iter()
                .filter_map(|profile| Some((profile.find_mode()?.0.to_string(), 1.into())));
            self.add_step(
                "A ticked box counts 1.",
                "recode",
                &recoded,
                "values",
                marks.collect::<Map<_, _>>().into(),
            );
        }
        for (columns, value) in [(numbers, json!(0)), (words, json!("not ticked"))] {
            if !columns.is_empty() {
                self.add_step(COMMENT, "fill", &columns, "value", value);
            }
        }
    }

    /// Adds the steps that convert the text labels of `block` to numbers.
    pub(super) fn score_labels(&mut self, block: &Block) {
        let mut counts = IndexMap::<&str, usize>::new();
        for item in &block.items {
            for (text, count) in item
                .text_counts
                .iter()
                .filter(|(text, _)| !item.is_non_answer(&Value::parse(text)))
            {
                *counts.entry(text).or_default() += count;
            }
        }
        if block.labels.is_empty() {
            let numbers: Map<String, Json> = counts
                .keys()
                .filter_map(|&text| Some((text.to_owned(), parse_embedded_number(text)?.into())))
                .collect();
            if !numbers.is_empty() {
                self.add_step(
                    "Each answer counts the number that it gives.",
                    "recode",
                    &block.items,
                    "values",
                    numbers.into(),
                );
            }
            return;
        }
        let mut levels = Vec::new();
        let mut respellings = Map::new();
        counts.sort_by(|_, a, _, b| b.cmp(a));
        for label in &block.labels {
            let mut spellings = counts
                .keys()
                .copied()
                .filter(|text| normalize_words(text) == *label);
            let most_frequent = spellings.next().unwrap_or(label);
            respellings.extend(spellings.map(|text| (text.to_owned(), most_frequent.into())));
            levels.push(most_frequent);
        }
        if !respellings.is_empty() {
            self.add_step(
                "Each answer gets one spelling.",
                "recode",
                &block.items,
                "values",
                respellings.into(),
            );
        }
        let comment = "The answers count 1, 2, 3 and so on. Check their order, and add any level \
                       that no one chose.";
        self.add_step(
            comment,
            "order_levels",
            &block.items,
            "levels",
            levels.into(),
        );
    }

    pub(super) fn suggest_reversal(&mut self, instrument: &Instrument) {
        let reversed = AnswerSample::from_instrument(instrument).find_reversed();
        if reversed.is_empty() {
            return;
        }
        // `reverse` rejects an answer outside `scale`.
        let [mut low, mut high] = instrument.range.map(f64::from);
        for item in reversed
            .iter()
            .filter(|item| item.kind != ColumnKind::OrderedText)
        {
            for number in item
                .cells
                .count_values(|value| !item.is_non_answer(value))
                .iter()
                .filter_map(|(value, _)| value.as_number())
            {
                (low, high) = (low.min(number), high.max(number));
            }
        }
        let comment = "These items run against their neighbours, so they may be worded the other \
                       way round. If the questionnaire agrees, and `scale` is its lowest and \
                       highest answer, use this step.";
        let entries = [
            Entry::new("step", "reverse"),
            Entry::new(
                "columns",
                reversed.iter().map(|item| item.name).collect::<Json>(),
            ),
            Entry::new("scale", json!([low, high])),
        ];
        self.template
            .steps
            .push(Section::new_suggestion(comment, entries));
    }
}
