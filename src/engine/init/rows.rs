//! Plans for a file with one row per respondent.

use indexmap::{IndexMap, IndexSet};
use serde_json::{Map, Value as Json, json};

use super::analyses::ProposedAnalysis;
use super::columns::{ColumnKind, ColumnProfile, Exclusion, profile_columns};
use super::kind::AnalysisKind;
use super::reader::FileData;
use super::selection::ColumnPools;
use super::template::{Entry, PlanTemplate, Section};
use super::{counts, design, model, steps};
use crate::config::snippet::collapse_ranges;
use crate::data::{Note, Reading};
use crate::diagnostic::{ErrorCode, Fault};
use crate::i18n::{format_count, quote_name, quote_names};

/// More supplementary columns of one type would clutter the report.
const MAX_SUPPLEMENTARY: usize = 6;

pub struct Planner<'a> {
    header: &'a [String],
    pub template: PlanTemplate,
}

/// The columns that are compared with the axes of every analysis.
struct Supplementary<'a> {
    categorical: Vec<&'a ColumnProfile<'a>>,
    numeric: Vec<&'a ColumnProfile<'a>>,
}

pub fn plan_rows(data: FileData, kind: Option<AnalysisKind>) -> Result<PlanTemplate, Fault> {
    let FileData {
        mut dataset,
        reading,
        header,
        source,
    } = data;
    let mut planner = Planner {
        header: &header,
        template: PlanTemplate::default(),
    };
    if let Some((step, summary_line)) = steps::drop_test_responses(&mut dataset) {
        planner.template.steps.push(step);
        planner.template.summary.push(summary_line);
    }
    let mut profiles = profile_columns(
        &dataset,
        &reading,
        kind.is_some_and(AnalysisKind::needs_numbers),
    );
    if let Some(profile) = profiles
        .iter_mut()
        .find(|profile| Some(profile.name) == source.as_deref() && profile.distinct_count > 1)
    {
        (profile.kind, profile.is_background) = (ColumnKind::Grouping, true);
    }
    let weights = design::mark_design(&mut profiles, find_declared_weight(&reading));
    let has_counts = counts::mark_count(&mut profiles);
    let pools = ColumnPools::new(&profiles, kind);
    planner.describe_roles(
        &profiles,
        &weights
            .iter()
            .map(|&index| &profiles[index])
            .collect::<Vec<_>>(),
        &reading,
    );
    planner.describe_exclusions(&profiles, &pools.sparse);
    let analyses = pools.select_analyses(kind)?;
    if analyses.is_empty() {
        let reasons = planner.template.exclusion_notes.join(" ");
        let help = format!(
            "an analysis needs 2 columns of ratings, measurements or categories. {reasons}"
        );
        return Err(Fault::new(
            ErrorCode::NothingToAnalyse,
            "the file has too few columns that can be analysed",
        )
        .with_help(help.trim()));
    }
    let supplementary = planner.select_supplementary(&pools, &analyses);
    planner.add_analyses(&analyses, &supplementary);
    planner.suggest_consent_filters(&profiles);
    planner.add_steps(&pools, &analyses, &supplementary, has_counts);
    Ok(planner.template)
}

fn find_declared_weight(reading: &Reading) -> Option<&str> {
    let mut notes = reading.files.iter().flat_map(|file| &file.notes);
    notes.find_map(|note| {
        if let Note::UnusedWeight(column) = note {
            Some(column.as_str())
        } else {
            None
        }
    })
}

impl Planner<'_> {
    /// The columns in file order, with ranges for runs of them.
    pub(super) fn list_columns(&self, profiles: &[&ColumnProfile]) -> Vec<String> {
        let selected: foldhash::HashSet<&str> =
            profiles.iter().map(|profile| profile.name).collect();
        collapse_ranges(
            &self
                .header
                .iter()
                .filter(|column| selected.contains(column.as_str()))
                .collect::<Vec<_>>(),
            self.header,
        )
    }

    /// Writes `id`, `count` and the question about `weight`.
    fn describe_roles(
        &mut self,
        profiles: &[ColumnProfile],
        weights: &[&ColumnProfile],
        reading: &Reading,
    ) {
        let find_profile = |kind: ColumnKind| profiles.iter().find(|profile| profile.kind == kind);
        let data = &mut self.template.data;
        if let Some(id) = find_profile(ColumnKind::Id) {
            data.push(Entry::new("id", id.name).with_remark("names the rows in score files"));
        }
        if let Some(column) = find_profile(ColumnKind::Count) {
            data.push(
                Entry::new("count", column.name)
                    .with_remark("each row stands for this many people"),
            );
        }
        if let Some(column) =
            find_profile(ColumnKind::Count).filter(|column| !counts::has_count_name(column))
        {
            let question = format!(
                "whether {} counts people: if it is a measurement, remove `count`",
                quote_name(column.name)
            );
            self.template
                .exclusion_notes
                .push(format!("Decide {question}."));
            self.template.questions.push(question);
        }
        let Some((weight, others)) = weights.split_first() else {
            return;
        };
        data.push(
            Entry::new("weight", weight.name)
                .into_suggestion("if these are sampling weights; the run is unweighted without it"),
        );
        if !others.is_empty() {
            let sentence = format!(
                "Columns left out, as they may be other sampling weights: {}.",
                quote_names(self.list_columns(others))
            );
            self.template.exclusion_notes.push(sentence);
        }
        let question = format!(
            "whether {} is a sampling weight: if so, remove the # before `weight`",
            quote_name(weight.name)
        );
        self.template.questions.push(question);
        self.suggest_weight_filters(weight, reading);
    }

    fn describe_exclusions(&mut self, profiles: &[ColumnProfile], sparse: &[&ColumnProfile]) {
        let mut excluded = IndexMap::<Exclusion, Vec<&ColumnProfile>>::new();
        for profile in profiles {
            if let ColumnKind::Excluded(exclusion) = profile.kind {
                excluded.entry(exclusion).or_default().push(profile);
            }
        }
        for id in profiles
            .iter()
            .filter(|profile| profile.kind == ColumnKind::Id)
            .skip(1)
        {
            excluded.entry(Exclusion::Identifier).or_default().push(id);
        }
        if !sparse.is_empty() {
            excluded.insert(Exclusion::Sparse, sparse.to_vec());
        }
        for (exclusion, columns) in excluded {
            let sentence = format!(
                "Columns left out, as {}: {}.",
                exclusion.describe_reason(),
                quote_names(self.list_columns(&columns))
            );
            self.template.exclusion_notes.push(sentence);
        }
    }

    /// Takes the first of the columns that no analysis uses, background first, and names the rest
    /// in a comment.
    fn select_supplementary<'a>(
        &mut self,
        pools: &ColumnPools<'a>,
        analyses: &[ProposedAnalysis<'a>],
    ) -> Supplementary<'a> {
        let active: foldhash::HashSet<&str> = analyses
            .iter()
            .flat_map(ProposedAnalysis::list_columns)
            .map(|profile| profile.name)
            .collect();
        let mut unused: Vec<&ColumnProfile> = pools
            .list_items()
            .into_iter()
            .filter(|item| !active.contains(item.name))
            .collect();
        let takes_numeric = analyses
            .iter()
            .any(|analysis| analysis.kind != AnalysisKind::Ca);
        let mut select_columns = |pool: &[&'a ColumnProfile<'a>], max_count: usize| {
            let mut columns: Vec<&ColumnProfile> = pool
                .iter()
                .copied()
                .filter(|profile| !active.contains(profile.name))
                .collect();
            columns.sort_by_key(|profile| !profile.is_background);
            unused.extend(columns.drain(columns.len().min(max_count)..));
            columns
        };
        let categorical = select_columns(&pools.groupings, MAX_SUPPLEMENTARY);
        let numeric = select_columns(
            &pools.measures,
            if takes_numeric { MAX_SUPPLEMENTARY } else { 0 },
        );
        if !unused.is_empty() {
            let sentence = format!(
                "Columns that could be analysed, or supplementary, too: {}.",
                quote_names(self.list_columns(&unused))
            );
            self.template.exclusion_notes.push(sentence);
        }
        Supplementary {
            categorical,
            numeric,
        }
    }

    fn add_analyses(&mut self, analyses: &[ProposedAnalysis], supplementary: &Supplementary) {
        let mut analysis_names = IndexSet::<String>::new();
        let mut summary = Vec::new();
        for (index, analysis) in analyses.iter().enumerate() {
            let has_siblings = analyses
                .iter()
                .filter(|other| other.kind == analysis.kind)
                .count()
                > 1;
            let stem = analysis
                .stem
                .filter(|stem| has_siblings && model::is_short_name(stem));
            let base = stem.map_or(analysis.kind.get_default_name().to_owned(), |stem| {
                format!(
                    "{}_{}",
                    analysis.kind.get_default_name(),
                    stem.to_lowercase()
                )
            });
            let mut candidates =
                std::iter::once(base.clone()).chain((2..).map(|number| format!("{base}_{number}")));
            analysis_names.extend(candidates.find(|candidate| !analysis_names.contains(candidate)));

            let keyword = analysis.kind.as_str();
            let mut entries = vec![
                Entry::new("name", analysis_names[index].as_str()),
                Entry::new("kind", keyword),
            ];
            let columns: Vec<&ColumnProfile> = analysis.list_columns().collect();
            if analysis.has_from {
                entries.push(Entry::new("from", analysis_names[index - 1].as_str()));
                summary.push(format!(
                    "{} from {}",
                    quote_name(keyword),
                    quote_name(&analysis_names[index - 1])
                ));
            } else {
                entries.push(self.write_active(analysis));
                entries.extend(self.write_supplementary(supplementary, analysis.kind));
                summary.push(format!(
                    "{} of {}: {}",
                    quote_name(keyword),
                    format_count(columns.len(), analysis.noun),
                    quote_names(self.list_columns(&columns))
                ));
            }
            entries.extend(analysis.options.iter().cloned());
            if analysis.kind != AnalysisKind::Ca {
                entries.push(
                    Entry::new("save_scores", true)
                        .into_suggestion("writes each row's scores to a file"),
                );
            }
            self.template
                .analyses
                .push(Section::new(&analysis.comment, entries));
        }
        self.template.summary.splice(..0, summary);
        if analyses
            .iter()
            .any(|analysis| analysis.kind == AnalysisKind::Cfa)
        {
            self.template
                .questions
                .push(model::FACTORS_QUESTION.to_owned());
        }
    }

    fn write_active(&self, analysis: &ProposedAnalysis) -> Entry {
        let numeric = self.list_columns(&analysis.numeric);
        let categorical = self.list_columns(&analysis.categorical);
        match analysis.kind {
            AnalysisKind::Cfa => {
                let items: Vec<&str> = analysis.numeric.iter().map(|item| item.name).collect();
                model::write_factors(&analysis.factors, &items, self.header)
            }
            AnalysisKind::Famd => Entry::new(
                "active",
                json!({ "numeric": numeric, "categorical": categorical }),
            ),
            _ => Entry::new("active", [numeric, categorical].concat()),
        }
    }

    fn write_supplementary(
        &self,
        supplementary: &Supplementary,
        kind: AnalysisKind,
    ) -> Option<Entry> {
        let mut lists = Map::<String, Json>::new();
        if !supplementary.categorical.is_empty() {
            lists.insert(
                "categorical".to_owned(),
                self.list_columns(&supplementary.categorical).into(),
            );
        }
        if !supplementary.numeric.is_empty() && kind != AnalysisKind::Ca {
            lists.insert(
                "numeric".to_owned(),
                self.list_columns(&supplementary.numeric).into(),
            );
        }
        (!lists.is_empty())
            .then(|| Entry::new("supplementary", lists).with_remark("compared, not fitted"))
    }

    /// With `has_counts` the rows are answer patterns, whose unweighted correlations say nothing
    /// about reversed items.
    fn add_steps(
        &mut self,
        pools: &ColumnPools,
        analyses: &[ProposedAnalysis],
        supplementary: &Supplementary,
        has_counts: bool,
    ) {
        let numeric: Vec<&ColumnProfile> = analyses
            .iter()
            .flat_map(|analysis| &analysis.numeric)
            .chain(&supplementary.numeric)
            .copied()
            .collect();
        let categorical = analyses
            .iter()
            .flat_map(|analysis| &analysis.categorical)
            .chain(&supplementary.categorical)
            .copied();
        let used: Vec<&ColumnProfile> = numeric.iter().copied().chain(categorical).collect();
        let collect_names = |profiles: &[&ColumnProfile]| {
            profiles
                .iter()
                .map(|profile| profile.name.to_owned())
                .collect::<foldhash::HashSet<_>>()
        };
        let numeric_names = collect_names(&numeric);
        let used_names = collect_names(&used);
        let instruments: Vec<_> = pools
            .instruments
            .iter()
            .filter(|instrument| {
                instrument
                    .list_items()
                    .any(|item| used_names.contains(item.name))
            })
            .collect();

        let items = instruments
            .iter()
            .flat_map(|instrument| instrument.list_items())
            .filter(|item| !numeric_names.contains(item.name));
        let checkboxes: Vec<&ColumnProfile> = used
            .iter()
            .copied()
            .filter(|profile| profile.kind == ColumnKind::Checkbox)
            .collect();
        let categorical_checkboxes = checkboxes
            .iter()
            .copied()
            .filter(|checkbox| !numeric_names.contains(checkbox.name));
        self.blank_non_answers(
            &numeric
                .iter()
                .copied()
                .chain(items)
                .chain(categorical_checkboxes)
                .collect::<Vec<_>>(),
        );
        self.fill_checkboxes(&checkboxes, |profile| numeric_names.contains(profile.name));
        for block in instruments.iter().flat_map(|instrument| &instrument.blocks) {
            self.score_labels(block);
        }
        for instrument in instruments {
            if !has_counts
                && instrument
                    .list_items()
                    .any(|item| numeric_names.contains(item.name))
            {
                self.suggest_reversal(instrument);
            }
        }
    }
}
