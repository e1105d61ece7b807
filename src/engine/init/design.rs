//! Finds the columns of a survey's design: sampling weights, replicate weights, strata and primary
//! sampling units.

use super::columns::{ColumnKind, ColumnProfile, Exclusion};
use super::names::has_word;
use crate::data::likert_scales::is_among;

/// The weights of large surveys, without punctuation, in order of preference within each survey.
/// The lines are those of the ESS; PISA, TIMSS and PIAAC; the GSS and NHANES; other US surveys; and
/// others.
const SURVEY_WEIGHTS: &str = "anweight|pspwght|dweight|pweight|\
    wfstuwt|totwgt|houwgt|senwgt|senwt|spfwt0|\
    wtssps|wtssall|wtssnrps|wtssnr|wtss|wtmec2yr|wtmecprp|wtint2yr|wtintprp|\
    llcpwt|finalwt|perwt|pwgtp|wgtp|hhwt|asecwt|wtfinl|wtfa|wtfaa|\
    wweight|gweight|wghtpew|phrf|pesorake|pondera|fexp|facexp|fexc";
/// Weights whose names could be any variable's: those of PNAD, the Brazilian census, PNS, the WVS,
/// the DHS, ANES and CASEN.
const CODED_WEIGHTS: &str = "v1028|v1032|v1027|v1031|v4729|v0010|v00291|s017|s018|v005|hv005|mv005|v200010a|v200010b|\
    expr|factor|fator|fac|pw";
const WEIGHT_WORDS: &str =
    "weight|weights|wt|wts|wgt|wght|peso|pesos|poids|gewicht|waga|vikt|vekt|paino|pond|ponder";
const WEIGHT_PHRASES: &str =
    "ponderac|ponderad|ponderat|gewichtung|hochrechnung|de expans|weegfactor|weighting";
const SAMPLING_PHRASES: &str = "sampl|survey|svy|design|strat|raked|raking|calib|population|household|analysis|replicate|\
    probability|final student|amostr|muestr|campion|sondage";
const BODY_WORDS: &str = "kg|kgs|lb|lbs|g|grams|pounds|body|birth|corporal|nascer|gain|loss|bmxwt|bwt|lwt|birthweight|bodyweight";
const STRATA: &str = "strata|stratum|stratval|strat|sdmvstra|vstrat|varstr|varstrat|wvarstrr|ststr|pstrat|estrato|estratos|\
    strate|schicht|jkzone|fpc|psu|sdmvpsu|vpsu|ppsu|varpsu|varunit|jkrep|upa|upm|conglomerado";
const AMBIGUOUS_STRATA: &str =
    "cluster|clusters|secu|dnum|snum|prob|v001|v021|v022|v023|hv021|hv022|v4617|v4618";
const MIN_REPLICATES: usize = 4;

/// Marks the design's columns, and returns the indexes of the weights, the likeliest first.
/// `declared_weight` is the column that the file itself is weighted by.
pub fn mark_design(profiles: &mut [ColumnProfile], declared_weight: Option<&str>) -> Vec<usize> {
    mark_replicates(profiles);
    let mut weights: Vec<(usize, usize)> = Vec::new();
    for (index, profile) in profiles.iter().enumerate() {
        let rank = if declared_weight == Some(profile.name) {
            Some(0)
        } else {
            rank_weight(profiles, index)
        };
        if let Some(rank) = rank {
            weights.push((rank, index));
        }
    }
    weights.sort_unstable();
    for &(_, index) in &weights {
        profiles[index].kind = ColumnKind::Weight;
    }
    for profile in profiles
        .iter_mut()
        .filter(|profile| profile.kind != ColumnKind::Weight)
    {
        let name = &profile.column_name;
        let unnumbered = name.joined.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_named = is_among(unnumbered.trim_end_matches("id"), STRATA)
            || name.words.split(' ').count() <= 3 && name.has_word(STRATA);
        if is_named && !profile.is_rating_in_series()
            || name.contains_phrase("primary sampling unit|sampling stratum|variance stratum")
            || !weights.is_empty() && is_among(&name.joined, AMBIGUOUS_STRATA)
        {
            profile.kind = ColumnKind::Excluded(Exclusion::Design);
        }
    }
    weights.into_iter().map(|(_, index)| index).collect()
}

/// Replicate weights are a numbered series with a weight's name.
fn mark_replicates(profiles: &mut [ColumnProfile]) {
    let is_replicate = |profile: &ColumnProfile| {
        let joined = &profile.column_name.joined;
        let stem = joined.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_weight = ["wt", "wgt", "wght", "weight", "peso"]
            .iter()
            .any(|part| stem.contains(part));
        let is_named = is_among(
            stem,
            "wfstr|wfsturwt|pwgtp|wgtp|spfwt|rwgt|srwgt|rwt|brr|bsw|jk|jkw|repw|personfinwt",
        ) || is_weight
            && ["rep", "brr", "jk", "boot", "bs"]
                .iter()
                .any(|part| stem.contains(part))
            || joined.len() == 8
                && ["v1028", "v1032"]
                    .iter()
                    .any(|weight| joined.starts_with(weight));
        is_named
            && stem.len() < joined.len()
            && !is_among(joined, SURVEY_WEIGHTS)
            && profile.text_counts.is_empty()
    };
    let indexes: Vec<usize> = (0..profiles.len())
        .filter(|&index| is_replicate(&profiles[index]))
        .collect();
    // `brr1` to `brr6` could be the items of a questionnaire.
    let are_ratings = indexes
        .iter()
        .all(|&index| matches!(profiles[index].kind, ColumnKind::Coded(scale) if scale.low >= 1.0));
    if indexes.len() >= MIN_REPLICATES && !are_ratings {
        for index in indexes {
            profiles[index].kind = ColumnKind::Excluded(Exclusion::ReplicateWeight);
        }
    }
}

/// Returns the column's rank among candidate weights, or `None` if it is not one.
fn rank_weight(profiles: &[ColumnProfile], index: usize) -> Option<usize> {
    let profile = &profiles[index];
    let name = &profiles[index].column_name;
    let iter_neighbours = || {
        [index.wrapping_sub(1), index + 1]
            .into_iter()
            .filter_map(|other| profiles.get(other))
    };
    match profile.kind {
        ColumnKind::Measured | ColumnKind::Id => {}
        // Satisfaction with one's weight stands among items of the same scale.
        ColumnKind::Coded(_)
            if profile.stem.is_none()
                && iter_neighbours().all(|other| other.kind != profile.kind) => {}
        _ => return None,
    }
    let find_rank = |names: &str| {
        names
            .split('|')
            .position(|candidate| candidate == name.joined)
    };
    let stem = name.joined.trim_end_matches(|c: char| c.is_ascii_digit());
    // A question may mention weight, and `wtp` is willingness to pay.
    let is_weight_name = |words: &str| {
        has_word(words, WEIGHT_WORDS)
            && (words.split(' ').count() <= 4 || name.contains_phrase(SAMPLING_PHRASES))
    };
    let has_affix = ["wt", "wgt", "peso", "weight"]
        .iter()
        .any(|prefix| stem.starts_with(prefix))
        || ["wt", "wgt", "wght", "weight", "gewicht"]
            .iter()
            .any(|suffix| stem.ends_with(suffix));
    let has_weight_word = is_weight_name(&name.words)
        || is_weight_name(&name.label_words)
        || name.joined == "w"
        || has_affix && stem.len() <= 20 && !stem.starts_with("wtp") && !stem.starts_with("wta");
    // `V1028` or `w5` may be just one of many numbered measurements.
    let is_in_series = index >= 4
        && profiles[index - 4..index].iter().all(|other| {
            other.kind == ColumnKind::Measured && other.stem.is_some() && other.stem == profile.stem
        });
    if is_in_series {
        return None;
    }
    let is_measured = profile.kind == ColumnKind::Measured;
    let is_coded_weight = is_measured && find_rank(CODED_WEIGHTS).is_some();
    if !(has_weight_word
        || is_coded_weight
        || stem == "w"
        || find_rank(SURVEY_WEIGHTS).is_some()
        || name.contains_phrase(WEIGHT_PHRASES))
    {
        return None;
    }

    let numbers = profile.sample_sorted_numbers();
    let get_quantile = |share: f64| numbers[(share * (numbers.len() - 1) as f64) as usize];
    if numbers.is_empty() || get_quantile(0.05) < 0.0 {
        return None;
    }
    let is_normalized = (numbers.iter().sum::<f64>() / numbers.len() as f64 - 1.0).abs() < 0.15
        && numbers.iter().any(|number| number.fract() != 0.0);
    let is_adult_weight = get_quantile(0.05) >= 25.0
        && get_quantile(0.95) <= f64::min(350.0, 3.0 * get_quantile(0.05));
    let is_physical = name.has_word(BODY_WORDS) || has_word(&name.label_words, BODY_WORDS);
    let has_body_size = profiles.iter().any(|other| {
        other
            .column_name
            .has_word("height|ht|bmi|length|altura|estatura|talla|taille")
    });
    let count_kind = |is_kind: fn(&ColumnKind) -> bool| {
        profiles.iter().filter(|other| is_kind(&other.kind)).count()
    };
    let question_count = count_kind(|kind| {
        matches!(
            kind,
            ColumnKind::Coded(_)
                | ColumnKind::OrderedText
                | ColumnKind::Grouping
                | ColumnKind::Checkbox
        )
    });
    let is_questionnaire =
        question_count >= 4 && question_count > count_kind(|kind| *kind == ColumnKind::Measured);
    // Beside a height, only values too large for a body make a weight.
    let is_body_size = is_adult_weight || has_body_size && get_quantile(0.5) < 350.0;
    let has_design = profiles
        .iter()
        .any(|other| is_among(&other.column_name.joined, STRATA));

    if let Some(rank) = find_rank(SURVEY_WEIGHTS) {
        Some(1 + rank)
    } else if is_coded_weight {
        find_rank(CODED_WEIGHTS)
            .filter(|_| is_questionnaire || is_normalized || has_design)
            .map(|rank| 100 + rank)
    } else if is_physical {
        None
    } else if name.contains_phrase(WEIGHT_PHRASES)
        || has_weight_word && name.contains_phrase(SAMPLING_PHRASES)
    {
        Some(200)
    } else if is_normalized {
        (is_questionnaire || !has_body_size).then_some(300)
    } else {
        let is_plain = is_among(&name.joined, "w|wgt|wght|weights");
        (has_weight_word && (is_plain || (is_questionnaire || has_design) && !is_body_size))
            .then_some(400)
    }
}
