//! The methods paragraph and the conventions.

use super::{describe_mergers, describe_method, describe_missing_values};
use crate::analysis::common::categorical::options::{MissingPolicy, RareAction};
use crate::analysis::common::geometric::chapter::GeometricChapter;
use crate::analysis::common::geometric::warnings::format_small_percent;
use crate::analysis::mca::fit::TARGET_PERCENT;
use crate::analysis::mca::options::{DimensionRule, Dimensions, InertiaMethod, Mca};
use crate::analysis::mca::results::McaResults;
use crate::document::sources::Methods;
use crate::document::{Section, sources};
use crate::i18n::{format_count, format_integer, format_list, format_percent, quote_name, tr};

pub fn write_methods(keys: &Mca, results: &McaResults, chapter: &GeometricChapter) -> Section {
    let is_listwise = *keys.missing == MissingPolicy::Listwise;
    let mut methods = chapter.begin_methods(&keys.common, &keys.supplementary.common, is_listwise);
    let source = methods.cite_source(&sources::GREENACRE_2007);
    methods.push_sentence(tr!(
        "A multiple correspondence analysis {source} was run on {} with {} (n = {}).",
        format_count(results.variable_count, "variable"),
        format_count(results.active_level_count, "active level"),
        format_integer(results.common.size.n.round() as usize),
        source
    ));
    if !is_listwise {
        methods.push_sentence(describe_missing_values(keys, results));
    }
    add_rare_levels(&mut methods, keys, results);
    if results.passive_level_count > 0 {
        add_passive_levels(&mut methods, keys, results);
    }
    if chapter.axis_count() > 0 {
        add_retention(&mut methods, keys, results, chapter);
    }
    chapter.end_methods(methods)
}

fn add_rare_levels(methods: &mut Methods, keys: &Mca, results: &McaResults) {
    let below = format_small_percent(keys.rare.below);
    let mergers = describe_mergers(keys, results);
    if !mergers.is_empty() {
        methods.push_sentence(tr!(
            "Levels that under {below} of the people had were merged where possible.",
            below
        ));
    } else if keys.rare.action == RareAction::Passive {
        methods.push_sentence(tr!(
            "Any level that under {below} of the people had was made passive.",
            below
        ));
    }
    for sentence in mergers {
        methods.push_sentence(sentence);
    }
}

fn add_passive_levels(methods: &mut Methods, keys: &Mca, results: &McaResults) {
    let mut items = Vec::from_iter(results.passive_labels.iter().map(quote_name));
    let withheld_count = results.count_withheld_passive_levels();
    if withheld_count > 0 {
        let min_group_size = keys.supplementary.common.min_group_size();
        items.push(tr!(
            "{} of under {} people",
            format_count(withheld_count, "level"),
            min_group_size
        ));
    }
    let source = methods.cite_source(&sources::LE_ROUX_2010);
    methods.push_sentence(tr!(
        "It was a specific analysis {source}, with these levels passive: {passive}.",
        source,
        passive = format_list(items)
    ));
}

fn add_retention(
    methods: &mut Methods,
    keys: &Mca,
    results: &McaResults,
    chapter: &GeometricChapter,
) {
    let axes = format_count(chapter.axis_count(), "axis");
    let share = chapter.format_retained_share();
    let source = methods.cite_source(&sources::BENZECRI_1979);
    methods.push_sentence(match *keys.dimensions {
        Dimensions::Fixed(_) => tr!(
            "The solution was fixed at {axes}, with {share} of the inertia.",
            axes,
            share
        ),
        Dimensions::Rule(DimensionRule::Auto) => tr!(
            "The leading axes that reached {TARGET_PERCENT}% of the modified inertia {source} \
             were kept: at least two where they existed, and a further one only if it stood out \
             from noise. That led to {axes}, with {share} of the inertia.",
            TARGET_PERCENT,
            source,
            axes,
            share
        ),
        Dimensions::Rule(DimensionRule::Benzecri) => tr!(
            "Keeping the axes above the average inertia {source}, and at least two, led to \
             {axes}, with {share} of the inertia.",
            source,
            axes,
            share
        ),
    });
    methods.push_sentence(describe_method(keys.method));
    if let Some(share) = results.inertia.retained_greenacre_share
        && keys.method != InertiaMethod::Adjusted
        && !chapter.is_noise()
    {
        methods.push_sentence(tr!(
            "By Greenacre's adjustment, the share was {share}.",
            share = format_percent(share)
        ));
    }
}

pub fn write_conventions(keys: &Mca, results: &McaResults, chapter: &GeometricChapter) -> Section {
    let conventions = [
        (true, describe_method(keys.method)),
        (true, tr!("Variances are divided by n, as FactoMineR does.")),
        (
            true,
            tr!("An axis has its largest contributor on the positive side."),
        ),
        (
            results.passive_level_count > 0,
            tr!("A variable's η² counts its passive levels too."),
        ),
    ];
    chapter.write_conventions(&keys.output, &conventions)
}
