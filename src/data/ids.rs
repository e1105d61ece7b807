//! The ids of rows.

use crate::files::text::normalize_text;

/// The id of each row, concatenated in one buffer.
#[derive(Clone, Debug, Default)]
pub struct Ids {
    text: String,
    ends: Vec<usize>,
}

impl Ids {
    pub fn push(&mut self, id: &str) {
        self.text.push_str(&normalize_text(id));
        self.ends.push(self.text.len());
    }

    pub fn append(&mut self, other: &Self) {
        self.ends
            .extend(other.ends.iter().map(|end| self.text.len() + end));
        self.text.push_str(&other.text);
    }

    #[inline]
    pub fn get(&self, row: usize) -> &str {
        &self.text[row.checked_sub(1).map_or(0, |previous| self.ends[previous])..self.ends[row]]
    }
}

/// Whether a column's name says that it identifies the rows: `id`, `ResponseId`, `participant_id`,
/// `Subject`.
pub fn is_id_name(name: &str) -> bool {
    const ID_NAMES: [&str; 22] = [
        "person",
        "seqn",
        "subj",
        "subjid",
        "lfdn",
        "participante",
        "respondente",
        "sujeito",
        "respondent",
        "participant",
        "subject",
        "case",
        "record",
        "serial",
        "pid",
        "uid",
        "uuid",
        "caseid",
        "userid",
        "respid",
        "responseid",
        "idno",
    ];
    let folded = name.to_lowercase();
    folded
        .split(|c: char| !c.is_alphanumeric())
        .any(|word| word == "id")
        && name.len() < 40
        || ["Id", "ID"].iter().any(|suffix| {
            name.strip_suffix(suffix)
                .is_some_and(|prefix| prefix.ends_with(char::is_lowercase))
        })
        || ID_NAMES.contains(&folded.as_str())
}
