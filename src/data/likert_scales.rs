//! The common response labels of rating scales in English, Portuguese, Spanish, French and German,
//! and their order.

use unicode_normalization::UnicodeNormalization;

/// Complete scales, from the lowest rank to the highest. `|` separates the labels of one rank.
const SCALES: [&[&str]; 5] = [
    &[
        "pas du tout d accord",
        "pas d accord",
        "plutot pas d accord",
        "ni d accord ni pas d accord|ni en desaccord ni d accord|neutre",
        "plutot d accord",
        "d accord",
        "tout a fait d accord",
    ],
    &[
        "stimme uberhaupt nicht zu|stimme gar nicht zu|trifft uberhaupt nicht zu|trifft gar nicht \
         zu",
        "stimme nicht zu|trifft nicht zu",
        "stimme eher nicht zu|trifft eher nicht zu",
        "teils teils|weder noch|neutral",
        "stimme eher zu|trifft eher zu",
        "stimme zu|trifft zu",
        "stimme voll zu|stimme voll und ganz zu|stimme vollig zu|trifft voll zu|trifft voll und \
         ganz zu|trifft vollig zu",
    ],
    &[
        "never|not at all|none of the time|nunca|jamais|nie|niemals",
        "almost never|hardly ever|very rarely|quase nunca|casi nunca|presque jamais|fast nie",
        "rarely|seldom|a little of the time|raramente|rara vez|poucas vezes|pocas \
         veces|rarement|selten",
        "occasionally|several days|once in a while|ocasionalmente|de vez em quando|de vez en \
         cuando|gelegentlich",
        "sometimes|some of the time|as vezes|algumas vezes|a veces|algunas \
         veces|parfois|quelquefois|manchmal",
        "about half the time|half the time",
        "fairly often|quite often|more than half the days",
        "often|frequently|frequentemente|muitas vezes|a menudo|frecuentemente|muchas \
         veces|souvent|oft|haufig",
        "very often|very frequently|muito frequentemente|muy a menudo|tres souvent|sehr oft|sehr \
         haufig",
        "usually|mostly|most of the time|na maioria das vezes|meistens",
        "almost always|nearly every day|quase sempre|casi siempre|presque toujours|fast immer",
        "always|all of the time|every day|sempre|siempre|toujours|immer",
    ],
    &[
        "terrible|very poor|very bad|pessimo|muito ruim|muy malo",
        "poor|bad|ruim|mau|malo",
        "below average",
        "fair|average|neutral|neither poor nor good|nem ruim nem bom|nem ruim nem \
         boa|acceptable|ok|regular|razoavel",
        "above average",
        "good|bom|boa|bueno",
        "very good|muito bom|muito boa|muy bueno",
        "excellent|otimo|excelente",
    ],
    &[
        "none|very low|muito baixo|muy bajo",
        "low|mild|baixo|bajo|leve",
        "medium|moderate|average|medio|moderado",
        "high|severe|alto|grave",
        "very high|very severe|muito alto|muy alto",
    ],
];

/// The positive and negative anchor words of bipolar scales.
const POSITIVE_ANCHORS: &str = "agree|satisfied|likely|important|true|accurate|confident|useful|helpful|comfortable|effective|happy|\
    interested|concerned|familiar|easy|positive|good|well|like me|characteristic|support|concordo|satisfeito|satisfeita|\
    importante|provavel|de acuerdo|satisfecho|probable";
const NEGATIVE_ANCHORS: &str = "disagree|dissatisfied|unsatisfied|unlikely|unimportant|untrue|false|inaccurate|unhelpful|\
    uncomfortable|ineffective|unhappy|difficult|negative|bad|unlike me|uncharacteristic|oppose|discordo|insatisfeito|\
    insatisfeita|improvavel|en desacuerdo|insatisfecho|improbable";
/// The modifiers of an anchor word, each with its rank.
const MODIFIERS: [(&str, i32); 11] = [
    ("not at all|very slightly or not at all|nada", -7),
    ("not|nao", -4),
    ("not very|not so|not too", -1),
    ("very slightly|very little|muito pouco|muy poco", 0),
    (
        "slightly|a little|a little bit|mildly|pouco|um pouco|poco|un poco|ligeiramente",
        1,
    ),
    (
        "somewhat|partly|partially|tend to|probably|parcialmente|em parte|algo",
        2,
    ),
    (
        "moderately|a moderate amount|fairly|rather|moderadamente|medio|mais ou menos",
        3,
    ),
    ("", 4),
    ("mostly|quite|quite a bit|a lot|bastante", 5),
    (
        "strongly|very|very much|a great deal|muito|fortemente|muy|mucho",
        6,
    ),
    (
        "extremely|an extreme amount|completely|totally|definitely|very \
         strongly|totalmente|plenamente|completamente|extremamente",
        7,
    ),
];
const MIDPOINTS: &str =
    "neutral|undecided|uncertain|unsure|not sure|indifferent|neutro|indiferente|indeciso";
/// The lines are English, then Portuguese, Spanish, French and German.
const NON_ANSWERS: &str = "dont know|don t know|do not know|i don t know|i do not know|dk|dk na|dk ref|dk rf|n \
     a|na|nap|iap|not applicable|inapplicable|does not apply|doesn t apply|no opinion|can t \
     choose|cannot choose|can t say|cannot say|no answer|no response|nonresponse|non response|not \
     answered|unanswered|not asked|not asked in survey|not stated|not ascertained|not \
     available|not reported|not reached|not administered|not in \
     universe|niu|omitted|invalid|refusal|refused|refuse|refused to answer|refuse to \
     answer|declined|declined to answer|decline to answer|prefer not to say|prefer not to \
     answer|i prefer not to say|i prefer not to answer|rather not say|skipped|skipped on \
     web|valid skip|legitimate skip|missing|system missing|missing by design|other \
     missing|null|nao sei|nao sabe|nao respondeu|nao responde|nao se aplica|nao aplicavel|prefiro \
     nao responder|prefiro nao dizer|recusa|recusou|sem resposta|sem opiniao|nao informado|sem \
     declaracao|ignorado|ns nr|no se|no sabe|no aplica|no aplicable|no procede|no contesta|no \
     responde|sin respuesta|rechazo|prefiero no responder|prefiero no contestar|ns nc|n s|n c|ne \
     sais pas|je ne sais pas|ne sait pas|nsp|refus|refus de repondre|ne se prononce pas|sans \
     reponse|non reponse|pas de reponse|sans opinion|sans objet|non concerne|weiß nicht|weiss \
     nicht|ich weiß nicht|keine angabe|k a|keine antwort|verweigert|angabe verweigert|antwort \
     verweigert|nicht erhoben|nicht zutreffend|kann ich nicht sagen";

/// Returns the words of `text` in lower case, without accents or punctuation.
pub fn normalize_words(text: &str) -> String {
    let letters = text
        .nfd()
        .filter(|c| !unicode_normalization::char::is_combining_mark(*c));
    let spaced: String = letters
        .flat_map(char::to_lowercase)
        .map(|c| if c.is_alphanumeric() { c } else { ' ' })
        .collect();
    spaced.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether `words` equals one of the `|`-separated `choices`.
pub fn is_among(words: &str, choices: &str) -> bool {
    choices.split('|').any(|choice| choice == words)
}

/// Whether the label `text` means no answer. It may follow its code, as in `-8. Refused`, or join
/// several, as in `DK/Refused`.
pub fn is_non_answer(text: &str) -> bool {
    let is_listed = |part: &str| {
        let words = normalize_words(part);
        words.is_empty()
            || is_among(
                words.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' '),
                NON_ANSWERS,
            )
    };
    is_listed(text) || text.contains(['/', ';', ',']) && text.split(['/', ';', ',']).all(is_listed)
}

/// Returns the number in a label such as `1 - Never` or `Always (5)`.
pub fn parse_embedded_number(text: &str) -> Option<f64> {
    let words = normalize_words(text);
    let (numbers, others): (Vec<&str>, Vec<&str>) = words
        .split(' ')
        .partition(|word| word.parse::<u8>().is_ok());
    let has_separator = text.contains(['(', '=', ':', '-', '–', '.', ')']);
    let [number] = numbers[..] else { return None };
    let is_at_an_end =
        text.starts_with(number) || text.trim_end_matches(')').ends_with(&format!("({number}"));
    (has_separator && is_at_an_end && !others.is_empty()).then(|| number.parse().ok())?
}

/// Returns the signed rank of a modifier and an anchor, such as "strongly disagree". A midpoint has
/// rank 0.
fn rank_bipolar_label(words: &str) -> Option<i32> {
    if is_among(words, MIDPOINTS)
        || ["neither ", "nem ", "ni ", "nao concordo nem "]
            .iter()
            .any(|start| words.starts_with(start))
    {
        return Some(0);
    }
    let stems = POSITIVE_ANCHORS
        .split('|')
        .map(|stem| (stem, 1))
        .chain(NEGATIVE_ANCHORS.split('|').map(|stem| (stem, -1)))
        .chain([("", 1)]);
    stems.into_iter().find_map(|(stem, sign)| {
        let modifier = words
            .strip_suffix(stem)
            .or_else(|| words.strip_prefix(stem))?
            .trim();
        let (_, rank) = MODIFIERS
            .iter()
            .find(|(choices, _)| is_among(modifier, choices) && !words.is_empty())?;
        Some(sign * rank)
    })
}

/// Returns `labels` in ascending order, if they have distinct ranks on one known scale.
pub fn sort_labels<'a>(labels: &[&'a str]) -> Option<Vec<&'a str>> {
    let sort_by_rank = |get_rank: &dyn Fn(&str) -> Option<i32>| {
        let mut ranked_labels = labels
            .iter()
            .map(|text| Some((get_rank(&normalize_words(text))?, *text)))
            .collect::<Option<Vec<_>>>()?;
        ranked_labels.sort_unstable();
        ranked_labels
            .is_sorted_by(|a, b| a.0 < b.0)
            .then(|| ranked_labels.into_iter().map(|(_, text)| text).collect())
    };
    let sort_on_scale = |scale: &[&str]| {
        sort_by_rank(&|words| {
            Some(scale.iter().position(|choices| is_among(words, choices))? as i32)
        })
    };
    sort_by_rank(&rank_bipolar_label).or_else(|| SCALES.into_iter().find_map(sort_on_scale))
}

/// Returns the negative label and then the affirmative one, if `labels` is such a pair.
pub fn sort_binary_labels<'a>(labels: &[&'a str]) -> Option<Vec<&'a str>> {
    let find_label = |choices: &str| {
        labels
            .iter()
            .copied()
            .find(|text| is_among(&normalize_words(text), choices))
    };
    let negative = find_label("no|n|false|unchecked|not selected|incorrect|nao|falso|non|nein")?;
    let affirmative =
        find_label("yes|y|true|checked|selected|correct|sim|si|verdadeiro|verdadero|oui|ja")?;
    (labels.len() == 2).then(|| vec![negative, affirmative])
}

#[cfg(test)]
mod tests {
    use super::{is_non_answer, parse_embedded_number, sort_labels};

    #[test]
    fn recognises_the_non_answers_of_large_surveys() {
        for text in [
            "Refusal",
            "-9. Refused",
            "Don't know/Refused",
            "N/A",
            "Não sabe / Não respondeu",
            "NS/NC",
            "Refus",
        ] {
            assert!(is_non_answer(text), "{text}");
        }
        for text in ["5", "1,3", "No", "Agree/Don't know", "Trifft nicht zu"] {
            assert!(!is_non_answer(text), "{text}");
        }
    }

    #[test]
    fn sorts_the_labels_of_common_scales() {
        for scale in [
            "Strongly disagree|Disagree|Somewhat disagree|Neither agree nor disagree|Somewhat \
             agree|Agree|Strongly Agree",
            "Disagree strongly|Disagree a little|Neutral|Agree a little|Agree strongly",
            "Not at all important|Slightly important|Moderately important|Very \
             important|Extremely important",
            "Extremely unlikely|Somewhat unlikely|Somewhat likely|Extremely likely",
            "Discordo totalmente|Discordo|Não concordo nem discordo|Concordo \
             parcialmente|Concordo totalmente",
            "Not at all|Several days|More than half the days|Nearly every day",
            "Not at all|A little|Moderately|Quite a bit|Extremely",
            "Nunca|Raramente|Às vezes|Frequentemente|Sempre",
            "Very slightly or not at all|A little|Moderately|Quite a bit|Extremely",
            "Not at all|A little|A moderate amount|Very much|An extreme amount",
            "Nada|Muito pouco|Mais ou menos|Bastante|Extremamente",
            "Very poor|Poor|Neither poor nor good|Good|Very good",
            "Poor|Fair|Good|Very good|Excellent",
            "Pas du tout d'accord|Plutôt pas d'accord|Plutôt d'accord|Tout à fait d'accord",
            "Stimme gar nicht zu|Stimme eher nicht zu|Teils/teils|Stimme eher zu|Stimme voll zu",
            "Nie|Selten|Manchmal|Häufig|Immer",
        ] {
            let expected: Vec<&str> = scale.split('|').collect();
            let mut shuffled = expected.clone();
            shuffled.sort_unstable();
            assert_eq!(sort_labels(&shuffled), Some(expected));
        }
        assert_eq!(sort_labels(&["Agree", "Paris", "Disagree"]), None);
    }

    #[test]
    fn parses_the_number_in_a_label() {
        assert_eq!(
            ["1 - Never", "Always (5)", "2 years", "18-24"].map(parse_embedded_number),
            [Some(1.0), Some(5.0), None, None]
        );
    }
}
