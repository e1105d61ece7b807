//! The section on indirect and total effects. Its sentences describe estimates and intervals, and
//! make no causal claim.

use super::estimate_columns::{add_value_columns, count_interval_decimals, format_with_interval};
use crate::analysis::sem::results::{
    EffectGroup, PairEffects, SemResults, list_poor_indices, list_route_names,
};
use crate::document::sources::{self, Methods};
use crate::document::{NumberFormat, ReportTable, Section};
use crate::i18n::{format_decimal, format_integer, quote_name, quote_names, tr};
use crate::stats::sem::MAX_SPECIFIC_EFFECTS;

/// Sentences describe this many pairs of variables at most. The tables have them all.
const MAX_DESCRIBED_PAIRS: usize = 8;
const MAX_SUMMARIZED_PAIRS: usize = 3;
const MAX_EXPANDED_ROWS: usize = 40;

pub fn write_section(results: &SemResults) -> Option<Section> {
    let groups = &results.derived.effect_groups;
    if groups.is_empty() {
        return None;
    }
    let mut section = Section::new(tr!("Indirect and total effects"));
    section.push_paragraph(tr!(
        "An indirect effect is the product of the coefficients along a path through one or more \
         mediators, summed over all such paths. The total effect adds the direct one. They are \
         causal effects only if the arrows point the right way and no common cause is omitted, \
         which the fit cannot show."
    ));
    if results.is_interpretable() {
        if !list_poor_indices(&results.measures).is_empty() {
            section.push_paragraph(tr!(
                "The model fits poorly, so these effects may be biased."
            ));
        }
        describe_pairs(&mut section, results);
    } else {
        section.push_paragraph(tr!(
            "These estimates are given for the record, and are not interpreted: see the warnings."
        ));
    }
    for group in groups {
        section.push_table(build_table(results, group));
    }
    Some(section)
}

/// The sentences for the chapter's summary. They name the largest effects whose intervals exclude
/// zero, or else the largest one.
pub fn summarize_effects(results: &SemResults) -> Vec<String> {
    let pairs = rank_pairs(results);
    let mut named = pairs.clone();
    named.retain(|(_, pair)| pair.excludes_zero(&pair.indirect));
    let has_intervals =
        (pairs.iter()).all(|(_, pair)| pair.get_interpreted(&pair.indirect).lower.is_finite());
    let mut sentences = Vec::new();
    if pairs.len() > 1 && has_intervals {
        sentences.push(tr!(
            "The 95% interval excludes zero for {} of the {} indirect effects, each summed over \
             its paths.",
            format_integer(named.len()),
            format_integer(pairs.len())
        ));
    }
    if named.is_empty() {
        named.extend(pairs.first());
    }
    for (group, pair) in named.into_iter().take(MAX_SUMMARIZED_PAIRS) {
        sentences.push(describe_indirect_effect(results, group, pair));
    }
    if let [(_, pair)] = pairs[..] {
        sentences.push(describe_interval(pair).to_owned());
    }
    sentences
}

pub fn describe_methods(methods: &mut Methods, results: &SemResults) {
    let derived = &results.derived;
    if derived.effect_groups.is_empty() {
        return;
    }
    let source = methods.cite_source(&sources::BOLLEN_1987);
    methods.push_sentence(tr!(
        "Indirect and total effects were computed from products of the path coefficients {source}.",
        source
    ));
    if let Some(draw_count) = derived.monte_carlo_draw_count {
        let source = methods.cite_source(&sources::PREACHER_2012);
        methods.push_sentence(tr!(
            "Their standard errors came from the delta method, and their 95% confidence intervals \
             from {} Monte Carlo draws {source}.",
            format_integer(draw_count),
            source
        ));
    }
}

/// The pairs by decreasing absolute standardised indirect effect. Those without one come last.
fn rank_pairs(results: &SemResults) -> Vec<(&EffectGroup, &PairEffects)> {
    let get_size = |pair: &PairEffects| pair.indirect.standardized.value.abs().max(0.0);
    let mut pairs = Vec::from_iter(results.derived.iter_pairs());
    pairs.sort_by(|a, b| get_size(b.1).total_cmp(&get_size(a.1)));
    pairs
}

fn describe_pairs(section: &mut Section, results: &SemResults) {
    let mut pairs = rank_pairs(results);
    if pairs.len() > MAX_DESCRIBED_PAIRS {
        section.push_paragraph(tr!(
            "Of the {} indirect effects, these are the {} with the largest standardised values. \
             The intervals are not adjusted for their number.",
            format_integer(pairs.len()),
            MAX_DESCRIBED_PAIRS
        ));
        pairs.truncate(MAX_DESCRIBED_PAIRS);
    }
    let describe = |(group, pair)| describe_pair(results, group, pair);
    section.push_list(pairs.into_iter().map(describe).collect());
}

fn describe_pair(results: &SemResults, group: &EffectGroup, pair: &PairEffects) -> String {
    let mut sentences = vec![describe_indirect_effect(results, group, pair)];
    let [unstandardized, standardized] = [pair.indirect.unstandardized, pair.indirect.standardized];
    if unstandardized.value.is_nan() {
        return sentences.concat();
    }
    sentences.push(describe_interval(pair).to_owned());
    if unstandardized.lower.is_finite()
        && standardized.lower.is_finite()
        && unstandardized.excludes_zero() != standardized.excludes_zero()
    {
        sentences.push(if pair.has_latent_end {
            tr!(
                "The interval of the unstandardised effect, {}, disagrees, but it depends on how \
                 the factors get their units.",
                format_with_interval(unstandardized)
            )
        } else {
            tr!(
                "The interval of the standardised effect, {}, disagrees, so the evidence is \
                 marginal.",
                format_with_interval(standardized)
            )
        });
    }
    if pair.has_opposed_specific_effects() {
        sentences.push(
            tr!("Its paths have estimates of opposite signs, which offset each other.").to_owned(),
        );
    }
    let direct =
        (pair.direct.as_ref()).map(|direct| format_with_interval(pair.get_interpreted(direct)));
    let total = format_with_interval(pair.get_interpreted(&pair.total));
    sentences.push(match direct {
        Some(direct) if pair.has_latent_end => tr!(
            "The standardised direct effect is {}, and the total effect {}.",
            direct,
            total
        ),
        Some(direct) => tr!(
            "The direct effect is {}, and the total effect {}.",
            direct,
            total
        ),
        None => {
            tr!("The model assumes no direct effect, so this is also the total effect.").to_owned()
        }
    });
    if pair.has_opposed_direct_effect() {
        let sentence = tr!(
            "The direct and indirect estimates have opposite signs, so they offset each other in \
             the total."
        );
        sentences.push(sentence.to_owned());
    }
    sentences.join(" ")
}

fn describe_indirect_effect(
    results: &SemResults,
    group: &EffectGroup,
    pair: &PairEffects,
) -> String {
    let [from, to] = [pair.ends.from, pair.ends.to].map(|i| quote_name(&results.model.names[i]));
    let subject = match &group.level {
        Some(level) => tr!(
            "In {}, the indirect effect of {from} on {to}",
            quote_name(level),
            from,
            to
        ),
        None => tr!("The indirect effect of {from} on {to}", from, to),
    };
    let estimate = pair.get_interpreted(&pair.indirect);
    if estimate.value.is_nan() {
        return tr!(
            "{subject} has no value, because it passes through an unstable feedback loop.",
            subject
        );
    }
    let formatted = format_with_interval(estimate);
    if pair.has_latent_end {
        return tr!("{subject}, standardised, is {}.", formatted, subject);
    }
    let standardized = pair.indirect.standardized;
    tr!(
        "{subject} is {}, or {} standardised.",
        formatted,
        format_decimal(standardized.value, count_interval_decimals(standardized, 2)),
        subject
    )
}

fn describe_interval(pair: &PairEffects) -> &'static str {
    if pair.excludes_zero(&pair.indirect) {
        tr!("Its interval excludes zero.")
    } else if pair.get_interpreted(&pair.indirect).lower.is_finite() {
        tr!("Its interval includes zero, so the data do not establish it.")
    } else {
        tr!("It has no interval.")
    }
}

fn build_table(results: &SemResults, group: &EffectGroup) -> ReportTable {
    let names = &results.model.names;
    let mut rows = Vec::new();
    let mut pair_indices = Vec::new();
    for (index, pair) in group.pairs.iter().enumerate() {
        for effect in &pair.specific {
            rows.push(effect.with_key(list_route_names(&effect.key, names).join(" → ")));
        }
        let ends = list_route_names(&pair.total.key, names).join(" → ");
        rows.push(pair.indirect.with_key(tr!("{} (indirect)", ends)));
        rows.extend(
            pair.direct
                .map(|direct| direct.with_key(tr!("{} (direct)", ends))),
        );
        rows.push(pair.total.with_key(tr!("{} (total)", ends)));
        pair_indices.resize(rows.len(), index);
    }
    let caption = match &group.level {
        Some(level) => tr!("Indirect and total effects in {}.", quote_name(level)),
        None => tr!("Indirect and total effects.").to_owned(),
    };
    let labels = Vec::from_iter(rows.iter().map(|row| row.key.clone()));
    let table = ReportTable::new(caption, tr!("Effect"), &labels);
    let mut table =
        add_value_columns(table, &rows, NumberFormat::Fixed(3)).with_row_groups(&pair_indices);
    table.notes.extend(list_notes(results, group));
    if rows.len() > MAX_EXPANDED_ROWS {
        table.into_collapsed()
    } else {
        table
    }
}

fn list_notes(results: &SemResults, group: &EffectGroup) -> Vec<String> {
    let mut notes = vec![match results.derived.monte_carlo_draw_count {
        Some(draw_count) => tr!(
            "The intervals of indirect and total effects are percentiles of {} Monte Carlo draws, \
             so they need not be symmetric.",
            format_integer(draw_count)
        ),
        None => tr!("The intervals are percentiles of the bootstrap replicates.").to_owned(),
    }];
    if group.is_truncated {
        notes.push(tr!(
            "Only the {} shortest paths are listed. Indirect and total effects count every path.",
            MAX_SPECIFIC_EFFECTS
        ));
    }
    if group.has_feedback {
        let note = tr!(
            "Indirect and total effects count every pass around a feedback loop, so they can \
             differ from the sum of the listed paths."
        );
        notes.push(note.to_owned());
    }
    let ordinal = (group.variables.iter().copied()).filter(|&i| results.is_ordinal(i));
    let ordinal = results.model.select_names(ordinal);
    if !ordinal.is_empty() {
        notes.push(tr!(
            "The effects refer to the latent response behind each ordinal variable ({}).",
            quote_names(ordinal)
        ));
    }
    notes
}
