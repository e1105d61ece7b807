//! Plans each kind of analysis for data with one row per respondent, with the options that its
//! answers need.

use serde_json::json;

use super::answers::{AnswerSample, has_full_rank};
use super::columns::ColumnProfile;
use super::instruments::MIN_ITEMS;
use super::kind::AnalysisKind;
use super::model;
use super::template::Entry;
use crate::i18n::quote_names;

/// With fewer complete rows than this share, listwise deletion loses too much.
const MIN_COMPLETE_SHARE: f64 = 0.7;
/// Where only listwise deletion is available, columns are left out until this share of the rows is
/// complete.
const MIN_LISTWISE_SHARE: f64 = 0.5;
/// In fewer rows, polychoric correlations are too often 1 or undefined.
const MIN_WLSMV_ROWS: usize = 100;
const MIN_CLUSTER_ROWS: usize = 6;

pub struct ProposedAnalysis<'a> {
    pub kind: AnalysisKind,
    /// The stem of its columns, which names it where a plan has several analyses of one kind.
    pub stem: Option<&'a str>,
    pub comment: String,
    /// The noun for its columns in terminal messages.
    pub noun: &'static str,
    pub numeric: Vec<&'a ColumnProfile<'a>>,
    pub categorical: Vec<&'a ColumnProfile<'a>>,
    /// For a CFA, each factor's name and its indexes in `numeric`.
    pub factors: Vec<(String, Vec<usize>)>,
    /// Whether it continues the analysis before it, and so lists no columns.
    pub has_from: bool,
    pub options: Vec<Entry>,
}

impl<'a> ProposedAnalysis<'a> {
    fn new(kind: AnalysisKind, comment: impl Into<String>, options: Vec<Entry>) -> Self {
        let numeric = Vec::new();
        let categorical = Vec::new();
        let factors = Vec::new();
        Self {
            kind,
            stem: None,
            comment: comment.into(),
            noun: "variable",
            numeric,
            categorical,
            factors,
            has_from: false,
            options,
        }
    }

    /// Takes its columns from `answers`.
    fn with_answers(mut self, answers: &AnswerSample<'a>, noun: &'static str) -> Self {
        if !answers.removed.is_empty() {
            let removed = quote_names(answers.removed.iter().map(|profile| profile.name));
            self.comment += &format!(
                " Left out, as too few rows answer them together with the others: {removed}."
            );
        }
        let first = answers.profiles[0];
        let series = answers.group_by_stem();
        let stem = first
            .column_name
            .find_instrument()
            .or(first.stem.as_deref().filter(|_| series.len() == 1));
        let is_categorical = matches!(self.kind, AnalysisKind::Ca | AnalysisKind::Mca);
        *(if is_categorical {
            &mut self.categorical
        } else {
            &mut self.numeric
        }) = answers.profiles.clone();
        Self { stem, noun, ..self }
    }

    pub fn list_columns(&self) -> impl Iterator<Item = &'a ColumnProfile<'a>> {
        self.numeric.iter().chain(&self.categorical).copied()
    }
}

fn choose_parallel_analysis() -> Entry {
    Entry::new("factors", "parallel")
        .with_remark("parallel analysis chooses how many; or give a number")
}

/// Removes the columns that would keep the others from being correlated. Returns whether deletion
/// must be pairwise.
fn prepare_correlations(answers: &mut AnswerSample) -> bool {
    answers.retain_correlated();
    let is_pairwise = answers.compute_complete_share() < MIN_COMPLETE_SHARE;
    if !is_pairwise {
        answers.retain_complete(0.0);
    }
    is_pairwise
}

pub fn plan_efa<'a>(
    mut answers: AnswerSample<'a>,
    noun: &'static str,
) -> Option<ProposedAnalysis<'a>> {
    let is_pairwise = prepare_correlations(&mut answers);
    let item_count = answers.profiles.len();
    if item_count < MIN_ITEMS {
        return None;
    }
    let (row_count, correlations) = if is_pairwise {
        (answers.row_count(), answers.correlate_all_rows())
    } else {
        (
            answers.count_complete_rows(),
            answers.correlate_complete_rows(),
        )
    };
    let can_fit =
        row_count > item_count + 1 && correlations.is_none_or(|matrix| has_full_rank(&matrix));
    let mut options = vec![
        choose_parallel_analysis(),
        Entry::new("rotation", "oblimin")
            .with_remark("lets the factors correlate; \"varimax\" does not"),
    ];
    let level_count = answers.count_levels();
    let polychoric = Entry::new("correlation", "polychoric");
    let is_binary = level_count == 2 && can_fit && !is_pairwise;
    if is_binary {
        options.push(polychoric.with_remark("suits items with two answers"));
    } else if level_count <= 10 {
        options
            .push(polychoric.into_suggestion("treats the answers as ordered, not evenly spaced"));
    }
    if is_pairwise {
        let remark = format!(
            "only {:.0}% of the rows answer every item",
            100.0 * answers.compute_complete_share()
        );
        options.push(Entry::new("missing", "pairwise").with_remark(remark));
    }
    if is_binary || is_pairwise {
        options.push(
            Entry::new("smooth", true)
                .with_remark("repairs such correlations if they conflict, with a warning"),
        );
    }
    if !can_fit {
        options
            .push(Entry::new("method", "pc").with_remark(
                "there are too few rows for other methods, or an item repeats others",
            ));
    }
    let mut comment = format!("Exploratory factor analysis of the {noun}s.");
    let series = answers.group_by_stem();
    if series.len() > 1
        && series
            .iter()
            .all(|(stem, indexes)| !stem.is_empty() && indexes.len() >= MIN_ITEMS)
    {
        comment += &format!(
            " If the series {} are separate instruments, give each its own analysis.",
            quote_names(series.keys())
        );
    }
    Some(ProposedAnalysis::new(AnalysisKind::Efa, comment, options).with_answers(&answers, noun))
}

/// Returns a CFA, after an EFA where the names of the columns do not give the factors.
pub fn plan_cfa<'a>(
    mut answers: AnswerSample<'a>,
    noun: &'static str,
) -> Option<Vec<ProposedAnalysis<'a>>> {
    let is_ordinal = answers.count_levels() <= 4 && answers.count_complete_rows() >= MIN_WLSMV_ROWS;
    if is_ordinal {
        answers.retain_complete(MIN_LISTWISE_SHARE);
    } else {
        answers.retain_correlated();
    }
    if answers.profiles.len() < MIN_ITEMS {
        return None;
    }
    let method = if is_ordinal {
        Entry::new("method", "wlsmv").with_remark("suits items with few answers")
    } else {
        Entry::new("method", "mlr")
            .with_remark("robust to non-normal answers; or \"ml\", or \"wlsmv\" for ratings")
    };
    let mut options = vec![method];
    if !is_ordinal && answers.compute_complete_share() < 0.95 {
        options.push(
            Entry::new("missing", "fiml").with_remark("keeps the rows that lack some answers"),
        );
    }
    match model::find_factors(
        &answers.group_by_stem(),
        answers.correlate_all_rows().as_ref(),
    ) {
        Some(factors) => {
            let cfa = ProposedAnalysis::new(AnalysisKind::Cfa, model::NAMED_FACTORS, options)
                .with_answers(&answers, noun);
            Some(vec![ProposedAnalysis { factors, ..cfa }])
        }
        None => {
            let cfa = ProposedAnalysis {
                has_from: true,
                ..ProposedAnalysis::new(AnalysisKind::Cfa, model::EXPLORED_FACTORS, options)
            };
            Some(vec![plan_efa(answers, noun)?, cfa])
        }
    }
}

/// With `is_for_clusters` it keeps a fixed number of components, since a rule could keep none.
pub fn plan_pca<'a>(
    mut answers: AnswerSample<'a>,
    noun: &'static str,
    is_for_clusters: bool,
) -> Option<ProposedAnalysis<'a>> {
    answers.retain_complete(MIN_LISTWISE_SHARE);
    let column_count = answers.profiles.len();
    if column_count < 2 {
        return None;
    }
    let factors = if is_for_clusters {
        let eigenvalues = answers
            .correlate_complete_rows()
            .map(|matrix| matrix.eigenvalues())
            .unwrap_or_default();
        let count = eigenvalues
            .iter()
            .filter(|eigenvalue| **eigenvalue > 1.0)
            .count()
            .clamp(2, 10);
        Entry::new("factors", count).with_remark("the clusters are formed on this many components")
    } else if column_count > 3 && answers.count_complete_rows() > 3 * column_count {
        choose_parallel_analysis()
    } else {
        Entry::new("factors", 2).with_remark("or a rule, such as \"parallel\"")
    };
    let comment = format!("Principal component analysis of the {noun}s, each standardised.");
    Some(
        ProposedAnalysis::new(AnalysisKind::Pca, comment, vec![factors])
            .with_answers(&answers, noun),
    )
}

pub fn plan_ca<'a>(pair: [&'a ColumnProfile<'a>; 2]) -> Option<ProposedAnalysis<'a>> {
    let mut answers = AnswerSample::from_profiles(&pair);
    answers.retain_complete(0.0);
    let comment = "Correspondence analysis of the table that crosses the two.";
    (answers.profiles.len() == 2).then(|| {
        ProposedAnalysis::new(AnalysisKind::Ca, comment, Vec::new())
            .with_answers(&answers, "variable")
    })
}

pub fn plan_mca<'a>(
    columns: &[&'a ColumnProfile<'a>],
    noun: &'static str,
) -> Option<ProposedAnalysis<'a>> {
    let mut answers = AnswerSample::from_profiles(columns);
    let mut options = Vec::new();
    // Answers that are missing together would form an axis of their own.
    let is_unshared: Vec<bool> = answers
        .flag_jointly_missing()
        .into_iter()
        .map(|is_shared| !is_shared)
        .collect();
    let unshared_count = is_unshared.iter().filter(|flag| **flag).count();
    if unshared_count < columns.len()
        && unshared_count >= 3
        && answers.compute_complete_share() < MIN_COMPLETE_SHARE
    {
        answers.retain_columns(&is_unshared);
    }
    if answers.flag_jointly_missing().contains(&true)
        || answers.has_blank_rows && answers.compute_complete_share() >= MIN_LISTWISE_SHARE
    {
        answers.retain_complete(MIN_LISTWISE_SHARE);
        options.push(
            Entry::new("missing", "listwise")
                .with_remark("some rows lack several answers together"),
        );
    }
    let rare = Entry::new("rare", json!({ "below": 0.05, "action": "passive" }));
    options.push(rare.into_suggestion("keeps rare answers from shaping the axes"));
    let mut comment = format!("Multiple correspondence analysis of the {noun}s.");
    if columns.iter().any(|profile| {
        profile.kind == super::columns::ColumnKind::Grouping && profile.distinct_count > 2
    }) {
        comment += " If their answers are in fact ordered, an `order_levels` step lets `kind = \
                    \"efa\"` analyse them.";
    }
    (answers.profiles.len() >= 2).then(|| {
        ProposedAnalysis::new(AnalysisKind::Mca, comment, options).with_answers(&answers, noun)
    })
}

pub fn plan_famd<'a>(
    numeric: &[&'a ColumnProfile<'a>],
    categorical: &[&'a ColumnProfile<'a>],
) -> Option<ProposedAnalysis<'a>> {
    let mut answers = AnswerSample::from_profiles(&[numeric, categorical].concat());
    answers.retain_complete(MIN_LISTWISE_SHARE);
    let numeric_names: foldhash::HashSet<&str> =
        numeric.iter().map(|profile| profile.name).collect();
    let (numeric, categorical): (Vec<_>, Vec<_>) = answers
        .profiles
        .iter()
        .partition(|profile| numeric_names.contains(profile.name));
    if numeric.is_empty() || categorical.is_empty() {
        return None;
    }
    let comment = "Factor analysis of mixed data: numeric and categorical columns on one map.";
    let options = vec![Entry::new("dimensions", 2).with_remark("the number of axes to keep")];
    Some(ProposedAnalysis {
        numeric,
        categorical,
        ..ProposedAnalysis::new(AnalysisKind::Famd, comment, options)
            .with_answers(&answers, "variable")
    })
}

/// Returns `axes`, followed by the clusters of its rows.
pub fn plan_clusters(axes: ProposedAnalysis) -> Option<Vec<ProposedAnalysis>> {
    if axes.list_columns().next()?.answer_count < MIN_CLUSTER_ROWS {
        return None;
    }
    let clusters = ProposedAnalysis::new(
        AnalysisKind::Cluster,
        model::CLUSTERS,
        vec![model::choose_cluster_count()],
    );
    Some(vec![
        axes,
        ProposedAnalysis {
            has_from: true,
            ..clusters
        },
    ])
}
