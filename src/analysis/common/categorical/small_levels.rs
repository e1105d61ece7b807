//! Lists the levels under `min_group_size` that active coordinates disclose, with the `prepare`
//! steps that merge them.

use serde_json::{Value as Json, json};

use super::levels::{find_scale_steps, is_small};
use super::merging::find_other_level;
use crate::analysis::context::Context;
use crate::config::syntax::Syntax;
use crate::data::Value;
use crate::data::validate::prefix_publication_caution;
use crate::diagnostic::{Warning, WarningCode};
use crate::i18n::{quote_names, tr};
use crate::numeric::find_max_index;
use crate::results::select_labels;
use crate::stats::geometric::rare::merge_neighbours;

/// A variable that has a small active level, or whose passive levels are small in total.
#[derive(Default)]
pub struct SmallLevels {
    pub variable: String,
    /// The small active levels, as `variable=level`.
    pub labels: Vec<String>,
    /// The levels that a `recode` step can name, which are those before `rare` merged any, with
    /// their respondent counts.
    pub level_counts: Vec<(Value, f64)>,
    /// Whether the list has a small level that is merged or passive, whose text must not be stored.
    pub has_private_text: bool,
    /// Whether the passive levels total under `min_group_size`. The active coordinates determine
    /// their mean position.
    pub has_small_passive_total: bool,
    /// The size of the group that missing answers belong to. `None` under listwise deletion.
    pub missing_group_size: Option<f64>,
}

/// The steps that leave one variable with no small level.
struct Remedy {
    steps: Vec<Json>,
    /// Whether the variable is constant afterwards.
    leaves_one_level: bool,
}

/// Levels that a `recode` step replaces by `target`.
struct LevelGroup {
    levels: Vec<usize>,
    target: String,
}

impl SmallLevels {
    /// Plans the steps that merge the small levels. Missing values that are then still too few are
    /// filled with the mode.
    fn plan_remedy(&self, min_group_size: usize) -> Remedy {
        let labels = Vec::from_iter(self.level_counts.iter().map(|(value, _)| value.to_string()));
        let scale_steps = find_scale_steps(&labels);
        let is_ordered = scale_steps.len() > 1
            && scale_steps
                .iter()
                .all(|level| self.level_counts[*level].0.as_number().is_some());
        let groups = if is_ordered {
            self.group_scale_steps(&scale_steps, &labels, min_group_size)
        } else {
            Vec::from_iter(self.group_into_other(&labels, min_group_size))
        };
        // A non-response such as "Don't know" has no neighbour on a scale, so it is set to missing.
        let is_blanked = |level: &usize| {
            is_ordered
                && !scale_steps.contains(level)
                && is_small(self.get_count(*level), min_group_size)
        };
        let blanked_levels = Vec::from_iter((0..labels.len()).filter(is_blanked));

        let mut replacements = serde_json::Map::new();
        for LevelGroup { levels, target } in &groups {
            for label in levels
                .iter()
                .map(|level| &labels[*level])
                .filter(|label| *label != target)
            {
                replacements.insert(label.clone(), json!(target));
            }
        }
        let mut steps = Vec::new();
        if !replacements.is_empty() {
            steps.push(
                json!({ "step": "recode", "columns": [self.variable], "values": replacements }),
            );
        }
        if !blanked_levels.is_empty() {
            let values = select_labels(&labels, &blanked_levels);
            steps.push(json!({ "step": "blank", "columns": [self.variable], "values": values }));
        }
        let blanked_count = self.sum_counts(&blanked_levels);
        if self
            .missing_group_size
            .is_some_and(|size| is_small(size + blanked_count, min_group_size))
            && let Some(mode) = find_max_index(self.level_counts.iter().map(|(_, count)| *count))
        {
            let value = replacements
                .get(&labels[mode])
                .cloned()
                .unwrap_or_else(|| json!(labels[mode]));
            steps.push(json!({ "step": "fill", "columns": [self.variable], "value": value }));
        }
        let merged_count: usize = groups.iter().map(|group| group.levels.len() - 1).sum();
        Remedy {
            steps,
            leaves_one_level: labels.len() - merged_count - blanked_levels.len() < 2,
        }
    }

    /// Groups adjacent `scale_steps`. The largest level of a group is its target, so that the
    /// column stays numeric.
    fn group_scale_steps(
        &self,
        scale_steps: &[usize],
        labels: &[String],
        min_group_size: usize,
    ) -> Vec<LevelGroup> {
        let counts = Vec::from_iter(scale_steps.iter().map(|level| self.get_count(*level)));
        let mut groups = Vec::new();
        for run in merge_neighbours(&counts, min_group_size as f64) {
            let largest = find_max_index(counts[run.clone()].iter().copied()).unwrap_or(0);
            let levels = scale_steps[run].to_vec();
            groups.push(LevelGroup {
                target: labels[levels[largest]].clone(),
                levels,
            });
        }
        groups
    }

    /// Groups the small levels with `other`, and with the next smallest level if the group is still
    /// small.
    fn group_into_other(&self, labels: &[String], min_group_size: usize) -> Option<LevelGroup> {
        let other = find_other_level(self.level_counts.iter().map(|(value, _)| value));
        let (mut levels, remaining): (Vec<usize>, Vec<usize>) =
            (0..labels.len()).partition(|level| {
                is_small(self.get_count(*level), min_group_size)
                    || self.level_counts[*level].0 == other
            });
        let mut target = other.to_string();
        if is_small(self.sum_counts(&levels), min_group_size)
            && let Some(smallest) = remaining
                .into_iter()
                .min_by(|a, b| self.get_count(*a).total_cmp(&self.get_count(*b)))
        {
            levels.push(smallest);
            target = format!("{}+{target}", labels[smallest]);
        }
        (!levels.is_empty()).then_some(LevelGroup { levels, target })
    }

    fn get_count(&self, level: usize) -> f64 {
        self.level_counts[level].1
    }

    fn sum_counts(&self, levels: &[usize]) -> f64 {
        levels.iter().map(|level| self.get_count(*level)).sum()
    }
}

/// Whether an analysis adds `column`, so that no `prepare` step can change it.
fn is_added_by_analysis(column: &str, context: &Context) -> bool {
    context
        .plan
        .analyses
        .iter()
        .filter_map(|analysis| analysis.added_column)
        .any(|added| added.value == column)
}

pub fn format_steps(steps: &[Json], context: &Context) -> String {
    let items = Vec::from_iter(
        steps
            .iter()
            .map(|step| context.syntax.format_section_item("prepare", step)),
    );
    match context.syntax {
        Syntax::Yaml if context.plan.prepare.is_empty() => {
            format!("prepare:\n{}", items.join("\n"))
        }
        Syntax::Yaml => items.join("\n"),
        Syntax::Toml => items.join("\n\n"),
    }
}

/// The warning `small_level`. The analysis still runs if up to `spare_count` variables are merged
/// into one level each. `withheld_note` is a sentence on the tables that the analysis withholds.
pub fn warn_of_small_levels(
    variables: &[SmallLevels],
    min_group_size: usize,
    spare_count: usize,
    withheld_note: Option<&str>,
    context: &Context,
) -> Option<Warning> {
    let labels = Vec::from_iter(variables.iter().flat_map(|levels| levels.labels.clone()));
    let passive_variables = variables
        .iter()
        .filter(|levels| levels.has_small_passive_total);
    let passive_variables = Vec::from_iter(passive_variables.map(|levels| levels.variable.clone()));
    if labels.is_empty() && passive_variables.is_empty() {
        return None;
    }
    let remedies = Vec::from_iter(
        variables
            .iter()
            .map(|levels| levels.plan_remedy(min_group_size)),
    );
    let can_collapse = remedies
        .iter()
        .filter(|remedy| remedy.leaves_one_level)
        .count()
        <= spare_count;
    let mut steps = Vec::new();
    let mut collapsed = Vec::new();
    let mut unmergeable = Vec::new();
    let mut is_private = false;
    for (levels, remedy) in variables
        .iter()
        .zip(remedies)
        .filter(|(_, remedy)| !remedy.steps.is_empty())
    {
        if (remedy.leaves_one_level && !can_collapse)
            || is_added_by_analysis(&levels.variable, context)
        {
            unmergeable.push(&levels.variable);
            continue;
        }
        if remedy.leaves_one_level {
            collapsed.push(&levels.variable);
        }
        is_private |= levels.has_private_text;
        steps.extend(remedy.steps);
    }

    let mut advice = Vec::new();
    if !steps.is_empty() {
        advice.push(if is_private {
            tr!("To merge them, add the steps that the terminal prints to the plan.").to_owned()
        } else {
            tr!("To merge them, add these steps to the plan.").to_owned()
        });
    }
    if !collapsed.is_empty() {
        advice.push(tr!(
            "That leaves a single active level in {}.",
            quote_names(collapsed)
        ));
    }
    if !unmergeable.is_empty() {
        advice.push(tr!(
            "No step can merge the levels of {} and leave enough to analyse.",
            quote_names(unmergeable)
        ));
    }
    if steps.iter().any(|step| step["step"] == "fill") {
        advice.push(
            tr!(
                "A `fill` step gives missing answers the most common answer. To leave those \
                 people out instead, omit it and set `missing = \"listwise\"`."
            )
            .to_owned(),
        );
    }
    advice.push(
        tr!("If nobody could be recognised, set `min_group_size = 1` under `supplementary`.")
            .to_owned(),
    );
    let mut sentences = Vec::new();
    if !labels.is_empty() {
        sentences.push(tr!(
            "These active levels each hold under {min_group_size} people, whose other answers \
             their coordinates may reveal: {}.",
            quote_names(&labels),
            min_group_size
        ));
    }
    if !passive_variables.is_empty() {
        sentences.push(tr!(
            "In each of these variables, the passive levels together hold under {min_group_size} \
             people: {}. Their mean position follows from the active levels' coordinates, and may \
             reveal their other answers.",
            quote_names(&passive_variables),
            min_group_size
        ));
    }
    if let Some(note) = withheld_note {
        sentences.push(note.to_owned());
    }
    let subjects = [labels, passive_variables].concat();
    let mut warning = Warning::new(
        WarningCode::SmallLevel,
        subjects,
        sentences.join(" "),
        advice.join(" "),
    );
    let plan_text = (!steps.is_empty()).then(|| format_steps(&steps, context));
    if is_private {
        warning.terminal_detail = plan_text.map(|text| prefix_publication_caution(&text));
    } else {
        warning.paste = plan_text;
    }
    Some(warning)
}
