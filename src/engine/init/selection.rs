//! Sorts the usable columns into pools, and chooses the analyses of each.

use super::analyses::{
    ProposedAnalysis, plan_ca, plan_cfa, plan_clusters, plan_efa, plan_famd, plan_mca, plan_pca,
};
use super::answers::AnswerSample;
use super::columns::{ColumnKind, ColumnProfile};
use super::instruments::{Instrument, MIN_ITEMS, find_instruments};
use super::kind::AnalysisKind;
use crate::diagnostic::Fault;
use crate::i18n::{format_count, format_list};

/// More analyses of one kind would clutter the report, so only the largest instruments get one.
const MAX_INSTRUMENTS: usize = 8;
/// An instrument that far fewer rows answer than the other columns still gets an analysis from this
/// many rows.
const MIN_INSTRUMENT_ROWS: usize = 50;
const RATING: &str = "rating item";
const MEASUREMENT: &str = "measurement";
const CATEGORY: &str = "categorical column";
const CHECKBOX: &str = "check box column";

type Columns<'a> = Vec<&'a ColumnProfile<'a>>;

#[derive(Default)]
pub struct ColumnPools<'a> {
    pub instruments: Vec<Instrument<'a>>,
    pub measures: Columns<'a>,
    /// Categorical columns, ticked boxes included.
    pub groupings: Columns<'a>,
    /// Columns that are blank in most of the rows that answer the others.
    pub sparse: Columns<'a>,
}

impl<'a> ColumnPools<'a> {
    pub fn new(profiles: &'a [ColumnProfile<'a>], kind: Option<AnalysisKind>) -> Self {
        let is_usable = |profile: &&ColumnProfile| {
            matches!(
                profile.kind,
                ColumnKind::Coded(_)
                    | ColumnKind::OrderedText
                    | ColumnKind::Measured
                    | ColumnKind::Grouping
                    | ColumnKind::Checkbox
            )
        };
        let usable: Columns = profiles.iter().filter(is_usable).collect();
        // Blank rows must not make every column look sparse, so the reference is the median column.
        let typical_count = compute_median_answers(usable.iter().copied());
        let min_label_count = if kind.is_some_and(AnalysisKind::needs_numbers) {
            2
        } else {
            3
        };
        let mut pools = Self {
            instruments: find_instruments(&usable, min_label_count),
            ..Self::default()
        };
        for instrument in &mut pools.instruments {
            let item_count = compute_median_answers(instrument.list_items());
            for block in &mut instrument.blocks {
                block.items.retain(|item| {
                    2 * item.answer_count >= item_count
                        && item_count >= MIN_INSTRUMENT_ROWS.min(typical_count / 2)
                });
            }
            instrument.blocks.retain(|block| !block.items.is_empty());
        }
        pools
            .instruments
            .retain(|instrument| instrument.list_items().count() >= MIN_ITEMS);
        let items: foldhash::HashSet<&str> =
            pools.list_items().iter().map(|item| item.name).collect();
        for profile in usable
            .into_iter()
            .filter(|profile| !items.contains(profile.name))
        {
            let is_unlabelled = profile
                .cells
                .iter_entries()
                .all(|(value, _)| value.as_text().is_none());
            match profile.kind {
                _ if 2 * count_answers(profile) < typical_count => pools.sparse.push(profile),
                ColumnKind::Coded(scale) if is_unlabelled && scale.high - scale.low > 7.0 => {
                    pools.measures.push(profile)
                }
                ColumnKind::Coded(_)
                    if profile.distinct_count > 5.max(profile.answer_count / 2) =>
                {
                    pools.measures.push(profile)
                }
                ColumnKind::Measured => pools.measures.push(profile),
                _ => pools.groupings.push(profile),
            }
        }
        pools
    }

    pub fn list_items(&self) -> Columns<'a> {
        self.instruments
            .iter()
            .flat_map(Instrument::list_items)
            .collect()
    }

    /// The answers to each of the largest instruments, in file order.
    fn sample_instruments(&self) -> impl Iterator<Item = AnswerSample<'a>> {
        let mut indexes: Vec<usize> = (0..self.instruments.len()).collect();
        indexes
            .sort_by_key(|&index| std::cmp::Reverse(self.instruments[index].list_items().count()));
        indexes.truncate(MAX_INSTRUMENTS);
        indexes.sort_unstable();
        indexes
            .into_iter()
            .map(|index| AnswerSample::from_instrument(&self.instruments[index]))
    }

    pub fn select_analyses(
        &self,
        kind: Option<AnalysisKind>,
    ) -> Result<Vec<ProposedAnalysis<'a>>, Fault> {
        let Some(kind) = kind else {
            return Ok(self.select_by_contents());
        };
        let analyses = self.select_kind(kind);
        if !analyses.is_empty() {
            return Ok(analyses);
        }
        let counts = [
            (self.list_items().len(), RATING),
            (self.measures.len(), MEASUREMENT),
            (self.groupings.len(), CATEGORY),
        ];
        let all_kinds = <AnalysisKind as clap::ValueEnum>::value_variants()
            .iter()
            .copied();
        let supported: Vec<AnalysisKind> = all_kinds
            .filter(|other| !self.select_kind(*other).is_empty())
            .collect();
        Err(kind.build_unsuitable_fault(
            &format_list(counts.map(|(number, noun)| format_count(number, noun))),
            &supported,
        ))
    }

    /// The largest pool gets an analysis. Another gets one too if it has enough columns that are
    /// not background variables.
    fn select_by_contents(&self) -> Vec<ProposedAnalysis<'a>> {
        let select_columns = |pool: &[&'a ColumnProfile<'a>], other_pool_size: usize| {
            let foreground = remove_background(pool);
            match foreground.len() {
                length if length >= 5 || (length >= 3 && length >= other_pool_size) => foreground,
                _ if other_pool_size < 3 && pool.len() >= other_pool_size.max(2) => pool.to_vec(),
                _ => Vec::new(),
            }
        };
        let mut analyses: Vec<ProposedAnalysis> = self
            .sample_instruments()
            .filter_map(|answers| plan_efa(answers, RATING))
            .collect();
        let item_count: usize = analyses.iter().map(|analysis| analysis.numeric.len()).sum();
        let measures = select_columns(
            &self.measures,
            item_count.max(remove_background(&self.groupings).len()),
        );
        analyses.extend(plan_pca(
            AnswerSample::from_profiles(&measures),
            MEASUREMENT,
            false,
        ));
        let groupings = select_columns(
            &self.groupings,
            item_count.max(measures.len() + usize::from(measures.len() > 2)),
        );
        analyses.extend(match groupings[..] {
            [rows, columns] => plan_ca([rows, columns]),
            _ => plan_categories(&groupings),
        });
        if analyses.is_empty() {
            analyses.extend(plan_famd(&self.measures, &self.groupings));
        }
        analyses
    }

    fn select_kind(&self, kind: AnalysisKind) -> Vec<ProposedAnalysis<'a>> {
        let items = self.list_items();
        // The foreground columns, or all of them where those are too few.
        let prefer_foreground = |pool: &[&'a ColumnProfile<'a>], min_count: usize| {
            Some(remove_background(pool))
                .filter(|columns| columns.len() >= min_count)
                .unwrap_or_else(|| pool.to_vec())
        };
        let plan_numeric = |min_count: usize,
                            plan: &dyn Fn(
            AnswerSample<'a>,
            &'static str,
        ) -> Option<Vec<ProposedAnalysis<'a>>>| {
            let mut analyses: Vec<ProposedAnalysis> = self
                .sample_instruments()
                .filter_map(|answers| plan(answers, RATING))
                .flatten()
                .collect();
            if analyses.is_empty()
                || remove_background(&self.measures).len() >= items.len().clamp(3, 5)
            {
                analyses.extend(
                    plan(
                        AnswerSample::from_profiles(&prefer_foreground(&self.measures, min_count)),
                        MEASUREMENT,
                    )
                    .into_iter()
                    .flatten(),
                );
            }
            if analyses.is_empty() {
                let codes = self.groupings.iter().filter(|profile| {
                    matches!(profile.kind, ColumnKind::Checkbox | ColumnKind::Coded(_))
                });
                let columns: Columns = self.measures.iter().chain(codes).copied().collect();
                analyses.extend(
                    plan(
                        AnswerSample::from_profiles(&prefer_foreground(&columns, min_count)),
                        "numeric column",
                    )
                    .into_iter()
                    .flatten(),
                );
            }
            analyses
        };
        // Ratings are categories too, where the file has few others.
        let has_categories = remove_background(&self.groupings).len() >= items.len().min(5);
        let categories = if has_categories {
            self.groupings.clone()
        } else {
            [items.as_slice(), &self.groupings].concat()
        };
        match kind {
            AnalysisKind::Efa => {
                plan_numeric(3, &|answers, noun| Some(vec![plan_efa(answers, noun)?]))
            }
            AnalysisKind::Cfa => plan_numeric(3, &plan_cfa),
            AnalysisKind::Pca => plan_numeric(2, &|answers, noun| {
                Some(vec![plan_pca(answers, noun, false)?])
            }),
            AnalysisKind::Mca => {
                Vec::from_iter(plan_categories(&prefer_foreground(&categories, 2)))
            }
            AnalysisKind::Ca => {
                // A variable with two levels would leave the map one axis.
                let mut columns = categories;
                columns.sort_by_key(|profile| (profile.distinct_count < 3, profile.is_background));
                Vec::from_iter(columns.array_windows().find_map(|pair| plan_ca(*pair)))
            }
            AnalysisKind::Famd if self.groupings.is_empty() => {
                Vec::from_iter(plan_famd(&self.measures, &items))
            }
            AnalysisKind::Famd => Vec::from_iter(plan_famd(
                &[items.as_slice(), &self.measures].concat(),
                &self.groupings,
            )),
            AnalysisKind::Cluster => self
                .plan_cluster_axes()
                .and_then(plan_clusters)
                .unwrap_or_default(),
        }
    }

    /// The analysis of the largest pool, whose axes the rows are clustered on.
    fn plan_cluster_axes(&self) -> Option<ProposedAnalysis<'a>> {
        let mut candidates: Vec<ProposedAnalysis> = self
            .sample_instruments()
            .filter_map(|answers| plan_pca(answers, RATING, true))
            .collect();
        candidates.extend(plan_pca(
            AnswerSample::from_profiles(&remove_background(&self.measures)),
            MEASUREMENT,
            true,
        ));
        candidates.extend(plan_categories(&remove_background(&self.groupings)));
        let largest = candidates
            .into_iter()
            .rev()
            .max_by_key(|analysis| analysis.list_columns().count());
        largest
            .or_else(|| plan_famd(&self.measures, &self.groupings))
            .or_else(|| {
                plan_pca(
                    AnswerSample::from_profiles(&self.measures),
                    MEASUREMENT,
                    true,
                )
            })
            .or_else(|| plan_categories(&self.groupings))
    }
}

/// An MCA of the check boxes alone where they are most of the columns, and otherwise of all.
fn plan_categories<'a>(columns: &[&'a ColumnProfile<'a>]) -> Option<ProposedAnalysis<'a>> {
    let checkboxes: Columns = columns
        .iter()
        .copied()
        .filter(|profile| profile.kind == ColumnKind::Checkbox)
        .collect();
    if checkboxes.len() >= 3 && 2 * checkboxes.len() > columns.len() {
        plan_mca(&checkboxes, CHECKBOX)
    } else {
        plan_mca(columns, CATEGORY)
    }
}

fn remove_background<'a>(pool: &[&'a ColumnProfile<'a>]) -> Columns<'a> {
    pool.iter()
        .copied()
        .filter(|profile| !profile.is_background)
        .collect()
}

fn count_answers(profile: &ColumnProfile) -> usize {
    if profile.kind == ColumnKind::Checkbox {
        profile.cells.len()
    } else {
        profile.answer_count
    }
}

fn compute_median_answers<'a>(profiles: impl Iterator<Item = &'a ColumnProfile<'a>>) -> usize {
    let mut counts: Vec<usize> = profiles.map(count_answers).collect();
    counts.sort_unstable();
    counts.get(counts.len() / 2).copied().unwrap_or(0)
}
