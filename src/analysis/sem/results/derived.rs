//! The defined parameters, the indirect and total effects, and the counts of the bootstrap.

use super::declarations::{list_estimate_columns, list_value_pairs};
use crate::analysis::sem::fit::{DerivedEstimates, ReplicateCounts, Solution};
use crate::results::DiffPolicy::Highlighted;
use crate::results::{
    Declare, Dimension, Disclosure, Recorder, Sign, TableSpec, append_level, get_level,
};
use crate::stats::sem::{
    EffectKey, EffectKind, Estimate, GroupEffects, ParameterKey, Path, WaldEstimate,
};

pub(super) const DEFINED: TableSpec = TableSpec {
    key: "defined",
    rows: Dimension::Other("Defined parameters"),
    columns: Dimension::Named,
    sign: Sign::ByColumn,
    disclosure: Disclosure::Aggregate,
    diff: Highlighted,
    description: "The parameters that `:=` defines, with the columns of `parameters`. A \
                  standardised value is the same expression of the standardised parameters.",
};

pub(super) const EFFECTS: TableSpec = TableSpec {
    key: "effects",
    rows: Dimension::Parameter,
    columns: Dimension::Named,
    sign: Sign::ByColumn,
    disclosure: Disclosure::Aggregate,
    diff: Highlighted,
    description: "Where regressions form a chain: the specific effects `x -> m -> y`, and their \
                  sums `x -> y (indirect)` and `x -> y (total)`, with the columns of \
                  `parameters`. The limits are percentiles of Monte Carlo draws, or of the \
                  replicates of `bootstrap`.",
};

#[derive(Default)]
pub struct DerivedResults {
    pub defined: Vec<Estimate<String>>,
    /// The groups whose regressions form a chain.
    pub effect_groups: Vec<EffectGroup>,
    /// The rows of `effects`, by label.
    effect_rows: Vec<Estimate<String>>,
    /// `None` without effects, and with `bootstrap`.
    pub monte_carlo_draw_count: Option<usize>,
    pub bootstrap: Option<ReplicateCounts>,
}

pub struct EffectGroup {
    /// `None` unless the model has several groups.
    pub level: Option<String>,
    pub pairs: Vec<PairEffects>,
    /// Whether some specific effects are not listed.
    pub is_truncated: bool,
    pub has_feedback: bool,
    pub unstable_variables: Vec<usize>,
    /// The variables of all effects.
    pub variables: Vec<usize>,
}

/// The effects of one variable on another.
pub struct PairEffects {
    pub ends: Path,
    /// Whether either end is a factor. An unstandardised effect and its interval then depend on how
    /// the model is identified, so the standardised one is interpreted.
    pub has_latent_end: bool,
    pub specific: Vec<Estimate<EffectKey>>,
    pub indirect: Estimate<EffectKey>,
    /// `None` if the model has no such path.
    pub direct: Option<Estimate>,
    pub total: Estimate<EffectKey>,
}

impl DerivedResults {
    /// `group_labels` is empty unless the model has several groups.
    pub fn new(
        derived: DerivedEstimates,
        solution: &Solution,
        names: &[String],
        group_labels: &[String],
    ) -> Self {
        let mut results = Self {
            defined: derived.defined,
            monte_carlo_draw_count: derived.monte_carlo_draw_count,
            bootstrap: derived.bootstrap,
            ..Self::default()
        };
        for effects in derived.effects {
            let group_label = group_labels.get(effects.group);
            for effect in &effects.estimates {
                let label = format_effect_label(&effect.key, names);
                results.effect_rows.push(effect.with_key(match group_label {
                    Some(group_label) => append_level(&label, group_label),
                    None => label,
                }));
            }
            results.effect_groups.push(EffectGroup {
                level: group_label.map(|label| get_level(label).to_owned()),
                pairs: list_pairs(&effects, solution),
                is_truncated: effects.graph.is_truncated,
                has_feedback: effects.graph.has_feedback(),
                unstable_variables: effects.unstable_variables,
                variables: effects.graph.variables,
            });
        }
        results
    }

    pub fn iter_pairs(&self) -> impl Iterator<Item = (&EffectGroup, &PairEffects)> + Clone {
        (self.effect_groups.iter())
            .flat_map(|group| group.pairs.iter().map(move |pair| (group, pair)))
    }
}

impl PairEffects {
    /// The scale of `estimate` that the report interprets.
    pub fn get_interpreted<Key>(&self, estimate: &Estimate<Key>) -> WaldEstimate {
        if self.has_latent_end {
            estimate.standardized
        } else {
            estimate.unstandardized
        }
    }

    pub fn excludes_zero<Key>(&self, estimate: &Estimate<Key>) -> bool {
        self.get_interpreted(estimate).excludes_zero()
    }

    /// Whether the intervals of the direct and the indirect effect lie on opposite sides of zero.
    pub fn has_opposed_direct_effect(&self) -> bool {
        let direct = self
            .direct
            .iter()
            .map(|direct| self.get_interpreted(direct));
        has_opposed_intervals(direct.chain([self.get_interpreted(&self.indirect)]))
    }

    /// Whether the intervals of two specific effects lie on opposite sides of zero.
    pub fn has_opposed_specific_effects(&self) -> bool {
        has_opposed_intervals(
            self.specific
                .iter()
                .map(|effect| self.get_interpreted(effect)),
        )
    }
}

fn has_opposed_intervals(mut estimates: impl Iterator<Item = WaldEstimate> + Clone) -> bool {
    estimates.clone().any(|estimate| estimate.lower > 0.0)
        && estimates.any(|estimate| estimate.upper < 0.0)
}

fn list_pairs(effects: &GroupEffects, solution: &Solution) -> Vec<PairEffects> {
    let parameters = &solution.groups[effects.group].estimates;
    let factors = solution.fit.model.table.structure.get_factor_indices();
    let build_pair = |rows: &[Estimate<EffectKey>]| {
        let (specific, [indirect, total]) = rows.split_last_chunk::<2>()?;
        let ends = total.key.ends;
        let direct = effects.graph.find_edge(ends).and_then(|_| {
            (parameters.iter()).find(|parameter| parameter.key == ParameterKey::Path(ends))
        });
        Some(PairEffects {
            ends,
            has_latent_end: factors.contains(&ends.from) || factors.contains(&ends.to),
            specific: specific.to_vec(),
            indirect: indirect.clone(),
            direct: direct.copied(),
            total: total.clone(),
        })
    };
    (effects.estimates.chunk_by(|a, b| a.key.ends == b.key.ends))
        .filter_map(build_pair)
        .collect()
}

/// The names from the source of `key` to its target.
pub fn list_route_names<'a>(key: &EffectKey, names: &'a [String]) -> Vec<&'a str> {
    let mediators = match &key.kind {
        EffectKind::Specific(mediators) => &mediators[..],
        EffectKind::Indirect | EffectKind::Total => &[],
    };
    let route = [&[key.ends.from], mediators, &[key.ends.to]].concat();
    route.into_iter().map(|i| names[i].as_str()).collect()
}

fn format_effect_label(key: &EffectKey, names: &[String]) -> String {
    list_route_names(key, names).join(" -> ")
        + match key.kind {
            EffectKind::Specific(_) => "",
            EffectKind::Indirect => " (indirect)",
            EffectKind::Total => " (total)",
        }
}

fn list_labels(rows: &[Estimate<String>]) -> Option<Vec<String>> {
    (!rows.is_empty()).then(|| rows.iter().map(|row| row.key.clone()).collect())
}

impl Declare for DerivedResults {
    fn declare(recorder: &mut Recorder<Self>) {
        recorder.add_column_table(
            DEFINED,
            |results| list_labels(&results.defined),
            list_estimate_columns(|results: &Self| Some(list_value_pairs(&results.defined))),
        );
        recorder.add_column_table(
            EFFECTS,
            |results| list_labels(&results.effect_rows),
            list_estimate_columns(|results: &Self| Some(list_value_pairs(&results.effect_rows))),
        );
        recorder.add_statistic(
            "monte_carlo_draws",
            "Without `bootstrap`, the number of draws behind the intervals of `effects`.",
            |results| results.monte_carlo_draw_count,
        );
        recorder.include_part(|results| results.bootstrap.as_mut());
    }
}

impl Declare for ReplicateCounts {
    fn declare(recorder: &mut Recorder<Self>) {
        recorder.add_statistic(
            "bootstrap_replicates",
            "The number of bootstrap replicates.",
            |counts| counts.requested,
        );
        recorder.add_statistic(
            "bootstrap_failed",
            "The replicates that could not be fitted, which are excluded.",
            |counts| counts.failed,
        );
        recorder.add_statistic(
            "bootstrap_inadmissible",
            "The replicates with an improper solution, which are included.",
            |counts| counts.inadmissible,
        );
    }
}
