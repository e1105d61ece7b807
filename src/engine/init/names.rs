//! What a column's name says about its role, and which columns are named as a series.

use indexmap::IndexMap;

use crate::data::likert_scales::{is_among, normalize_words};

const BACKGROUND: &str = "gender|sex|age|ageyr|agemo|agea|gndr|education|edu|educ|eduyrs|eisced|income|\
    grade|year|wave|group|condition|cohort|region|country|cntry|cnt|school|race|ethnicity|\
    nationality|marital|religion|occupation|employment|department|riagendr|ridageyr|\
    sexo|genero|idade|edad|etaria|escolaridade|escolaridad|educacion|renda|ingreso|ingresos|regiao|estado|uf|cidade|pais|\
    raca|grupo|ano|curso|sexe|geschlecht|bildung";
/// Background only as a whole name: `MPG.city` and `state_anxiety` are not.
const BACKGROUND_NAMES: &str = "male|female|degree|round|treatment|arm|state|city|language|study|source|time|visit|session|cluster";
const SCORES: &str = "total|tot|sum|mean|avg|score|soma|escore|puntaje";
/// Published questionnaires. Other prefixes on one response scale are taken for subscales of one
/// instrument.
const INSTRUMENTS: &str = "phq|gad|pss|swls|rses|rse|bfi|tipi|ipip|neo|dass|cesd|ces|bdi|bai|stai|panas|hads|ghq|who|whoqol|\
    wemwbs|swemwbs|sdq|ucla|mbi|uwes|erq|ders|maas|ffmq|scs|brs|gse|mspss|isi|psqi|audit|pcl|epds|sus|npi|iri|lot|rosenberg|\
    hexaco|spin|pswq|oci|ies|kessler";
const WAVES: &str = "pre|post|retest|baseline|followup|fu";

/// A column's header and variable label, as lower-case words without accents or punctuation.
pub struct ColumnName {
    /// The header in the file, before any `rename`.
    pub header: String,
    pub words: String,
    /// `words` without spaces.
    pub joined: String,
    /// Empty if the file gives no label.
    pub label_words: String,
}

impl ColumnName {
    pub fn new(header: &str, label: Option<&str>) -> Self {
        let words = normalize_words(header);
        let label_words = label.map(normalize_words).unwrap_or_default();
        Self {
            header: header.to_owned(),
            joined: words.replace(' ', ""),
            words,
            label_words,
        }
    }

    /// Whether the header has one of the `|`-separated `choices` as a word.
    pub fn has_word(&self, choices: &str) -> bool {
        has_word(&self.words, choices)
    }

    /// Whether the header or the label contains one of the `|`-separated `phrases`.
    pub fn contains_phrase(&self, phrases: &str) -> bool {
        phrases
            .split('|')
            .any(|phrase| self.words.contains(phrase) || self.label_words.contains(phrase))
    }

    /// Whether it describes the respondent: `age`, or "What is your gender?" but not "I like my
    /// school".
    pub fn is_background(&self) -> bool {
        [&self.words, &self.label_words].into_iter().any(|words| {
            let is_question = ["what is your", "what s your", "qual ", "cual es"]
                .iter()
                .any(|start| words.starts_with(start));
            let max_words = if is_question { 10 } else { 4 };
            let is_statement = has_word(words, "i|my|eu|meu|minha");
            words.split(' ').count() <= max_words && !is_statement && has_word(words, BACKGROUND)
                || is_among(words, BACKGROUND_NAMES)
                || words.starts_with("how old")
        })
    }

    pub fn is_score(&self) -> bool {
        self.words.split(' ').count() <= 3 && self.has_word(SCORES)
    }

    /// The published questionnaire that the name starts with, as `phq` in `PHQ9_1`.
    pub fn find_instrument(&self) -> Option<&str> {
        let first = self.words.split(|c: char| !c.is_alphabetic()).next()?;
        (is_among(first, INSTRUMENTS) && self.words.split(' ').count() <= 3).then_some(first)
    }

    /// The occasion that the name marks, as `t2` in `calm_t2`.
    pub fn find_wave(&self) -> Option<&str> {
        let is_numbered = |word: &str| {
            word.strip_prefix(['t', 'w'])
                .is_some_and(|rest| rest.parse::<u8>().is_ok())
        };
        let wave = self
            .words
            .split(' ')
            .find(|word| is_among(word, WAVES) || is_numbered(word))?;
        (!self.header.contains(' ') && wave != self.words).then_some(wave)
    }
}

pub fn has_word(words: &str, choices: &str) -> bool {
    words.split(' ').any(|word| is_among(word, choices))
}

/// Returns each header's stem, if others share it: `mood` for `mood_1`, or the question above a
/// grid's rows.
pub fn find_stems(headers: &[&str]) -> Vec<Option<String>> {
    let candidates: Vec<Vec<String>> = headers.iter().map(|header| list_stems(header)).collect();
    let mut counts = foldhash::HashMap::<&str, usize>::default();
    for stem in candidates.iter().filter_map(|stems| stems.first()) {
        *counts.entry(stem).or_default() += 1;
    }
    let find_stem = |(index, stems): (usize, &Vec<String>)| {
        let iter_neighbours = || {
            [index.wrapping_sub(1), index + 1]
                .into_iter()
                .filter_map(|other| candidates.get(other))
        };
        let adjacent = stems
            .iter()
            .find(|stem| iter_neighbours().any(|others| others.contains(stem)));
        adjacent
            .or_else(|| stems.first().filter(|stem| counts[stem.as_str()] >= 3))
            .cloned()
    };
    candidates.iter().enumerate().map(find_stem).collect()
}

/// The indexes of some columns by their stem, which is empty for those in no series.
pub fn group_by_stem<'a>(
    stems: impl Iterator<Item = &'a Option<String>>,
) -> IndexMap<&'a str, Vec<usize>> {
    let mut series = IndexMap::<&str, Vec<usize>>::new();
    for (index, stem) in stems.enumerate() {
        series
            .entry(stem.as_deref().unwrap_or_default())
            .or_default()
            .push(index);
    }
    series
}

/// The header without each part that may number an item, the likeliest first.
fn list_stems(header: &str) -> Vec<String> {
    if let Some((question, _)) = header.split_once('[').or_else(|| header.rsplit_once(" - ")) {
        return vec![question.trim().to_owned()];
    }
    let unmarked = ["_rev", "_r", "_R", ".r", "r", "R"]
        .iter()
        .find_map(|mark| header.strip_suffix(mark));
    let header = unmarked
        .filter(|rest| rest.ends_with(|c: char| c.is_ascii_digit()))
        .unwrap_or(header);
    let mut stems = Vec::new();
    let mut end = header.len();
    let is_digit = |c: char| c.is_ascii_digit();
    if let Some(rest) = header
        .strip_suffix(|c: char| c.is_ascii_alphabetic())
        .filter(|rest| rest.ends_with(is_digit))
    {
        stems.push(rest.to_owned());
    }
    while let Some(last) = header[..end].rfind(is_digit) {
        end = header[..last].trim_end_matches(is_digit).len();
        stems.push(format!(
            "{}{}",
            header[..end].trim_end_matches(['_', '.', '-', ' ']),
            &header[last + 1..]
        ));
    }
    if let Some((prefix, _)) = header.split_once(['_', '.']) {
        stems.push(prefix.to_owned());
    }
    stems
}

#[cfg(test)]
mod tests {
    use super::find_stems;

    #[test]
    fn finds_the_stems_of_numbered_series() {
        for (headers, expected) in [
            ("Q1_1|Q1_2|Q2_1|Q2_2|age", "Q1|Q1|Q2|Q2|"),
            ("anx1_t1|anx2_t1|dep1|dep2r", "anx_t1|anx_t1|dep|dep"),
            ("A1|C1|A2|C2|A3|C3", "A|C|A|C|A|C"),
            (
                "Agree? [calm]|Agree? [tense]|q5a|q5b|phq_sleep|phq_mood",
                "Agree?|Agree?|q5|q5|phq|phq",
            ),
        ] {
            let stems = find_stems(&headers.split('|').collect::<Vec<_>>());
            assert_eq!(
                stems
                    .into_iter()
                    .map(Option::unwrap_or_default)
                    .collect::<Vec<_>>()
                    .join("|"),
                expected
            );
        }
    }
}
