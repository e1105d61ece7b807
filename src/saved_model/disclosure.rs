//! Keeps the text of rare answers out of a model, which still recognises them by a digest.

use super::{Answer, Level, Model, Scoring};
use crate::data::{Categories, Dataset};
use crate::stats::Sample;
use crate::stats::crossing::compute_level_sizes;

const DIGEST_HEX_DIGITS: usize = 16;

pub fn compute_digest(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..DIGEST_HEX_DIGITS].to_owned()
}

impl Model {
    /// Conceals each text value that fewer than `min_size` respondents in `sample` have, unless it
    /// is an active level.
    pub fn conceal_rare_answers(&mut self, prepared: &Dataset, sample: &Sample, min_size: usize) {
        let Scoring::Linear { categorical, .. } = &mut self.scoring else {
            return;
        };
        for term in categorical.iter_mut().filter(|_| min_size > 1) {
            let answers = Categories::new(prepared.get_column(&term.column), &sample.rows);
            let sizes = answers
                .levels
                .iter()
                .zip(compute_level_sizes(&answers, sample));
            let common: foldhash::HashSet<&str> = sizes
                .filter(|(_, size)| size.n >= min_size as f64)
                .filter_map(|(answer, _)| answer.as_text())
                .collect();
            for (index, level) in term.levels.iter_mut().enumerate() {
                level.conceal_answers(index, |text| !common.contains(text));
            }
        }
    }

    /// Conceals the small passive levels of a format 1 model, which stored their text. Their sizes
    /// follow from `fitted`.
    pub fn conceal_stored_small_levels(&mut self, min_size: usize) {
        let Scoring::Linear { categorical, .. } = &mut self.scoring else {
            return;
        };
        let levels = categorical
            .iter_mut()
            .flat_map(|term| term.levels.iter_mut().enumerate());
        for ((index, level), fitted) in levels.zip(&self.fitted.levels) {
            if self.format == 1 && (fitted.share * self.fitted.n).round().max(1.0) < min_size as f64
            {
                level.conceal_answers(index, |_| true);
            }
        }
    }
}

impl Level {
    /// Replaces each rare text by its digest, unless it names this level and the level is active.
    fn conceal_answers(&mut self, index: usize, is_rare: impl Fn(&str) -> bool) {
        let is_passive = self.weights.iter().all(|weight| *weight == 0.0);
        for answer in &mut self.answers {
            if let Answer::Text(text) = answer
                && is_rare(text)
                && (is_passive || *text != self.name)
            {
                if *text == self.name {
                    self.name = format!("(small level {})", index + 1);
                }
                *answer = Answer::Digest {
                    digest: compute_digest(text),
                };
            }
        }
    }
}
