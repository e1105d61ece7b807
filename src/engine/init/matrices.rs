//! Plans for a matrix of correlations or covariances.

use super::answers::has_full_rank;
use super::kind::AnalysisKind;
use super::model;
use super::names::{find_stems, group_by_stem};
use super::reader::{FileData, Reader};
use super::template::{Entry, PlanTemplate, Section};
use crate::data::Note;
use crate::diagnostic::Fault;
use crate::i18n::{format_count, quote_name, quote_names};
use crate::numeric::Matrix;

pub struct MatrixFile {
    layout: &'static str,
    header: Vec<String>,
    /// The columns that have a row.
    variables: Vec<String>,
    correlations: Matrix,
    /// The labels of the statistics and notes that the reader left out.
    omitted: Vec<String>,
    /// Whether the variances all lie where reliabilities would.
    may_have_reliabilities: bool,
}

/// A cheap test on data that was read as rows: it is square, or nearly so and some headers are
/// numbers or are among the labels.
pub fn may_be_matrix(
    FileData {
        dataset,
        reading,
        header,
        ..
    }: &FileData,
) -> bool {
    if dataset.len() > 4 * header.len() + 10 || header.len() > dataset.len() + 20 {
        return false;
    }
    if (header.len() - 1..=header.len()).contains(&dataset.len()) {
        return true;
    }
    let strip_number = |text: &str| {
        text.trim_start_matches(|c: char| !c.is_alphabetic())
            .to_owned()
    };
    let cells = header
        .iter()
        .take(2)
        .flat_map(|column| dataset.get_column(column).iter_entries());
    let labels: foldhash::HashSet<String> = cells
        .filter_map(|(value, _)| value.as_text())
        .map(strip_number)
        .collect();
    let headers = header
        .iter()
        .map(|column| strip_number(reading.renamed.get(column).unwrap_or(column)));
    headers
        .filter(|name| name.is_empty() || labels.contains(name))
        .count()
        >= 2
}

impl MatrixFile {
    /// Returns the file as a matrix, if it nearly is one. A mistyped cell is left for `check` to
    /// locate.
    pub fn read(reader: &Reader) -> Option<Self> {
        ["correlation", "covariance"]
            .into_iter()
            .find_map(|layout| Self::from_data(reader.read_layout(layout).ok()?, layout))
    }

    fn from_data(
        FileData {
            dataset,
            reading,
            header,
            ..
        }: FileData,
        layout: &'static str,
    ) -> Option<Self> {
        let rows: foldhash::HashMap<&str, usize> = (0..dataset.len())
            .filter_map(|row| Some((dataset.get_id(row)?, row)))
            .collect();
        let variables: Vec<String> = header
            .iter()
            .filter(|column| rows.contains_key(column.as_str()))
            .cloned()
            .collect();
        let order = variables.len();
        if order < 2 || 4 * order < 3 * header.len() || dataset.len() > 4 * order + 10 {
            return None;
        }
        let get_cell = |i: usize, j: usize| {
            dataset
                .get_column(&variables[j])
                .get(rows[variables[i].as_str()])
                .as_number()
        };
        let matrix = Matrix::from_fn(order, order, |i, j| {
            get_cell(i, j)
                .or_else(|| get_cell(j, i))
                .unwrap_or(f64::NAN)
        });
        let is_valid_variance = |variance: &f64| {
            if layout == "correlation" {
                (variance - 1.0).abs() < 1e-3
            } else {
                *variance > 0.0
            }
        };
        if !matrix.diagonal().iter().all(is_valid_variance) {
            return None;
        }

        // A square table of counts has the same labels too, but is not symmetric. Two triangles of
        // correlations may differ.
        let correlations = matrix.with_unit_diagonal();
        let is_valid = |&(i, j, value): &(usize, usize, f64)| {
            value.abs() < 1.001
                && ((value - correlations[(j, i)]).abs() < 0.02
                    || layout == "correlation" && value.fract() != 0.0)
        };
        let invalid_count = correlations
            .below_diagonal()
            .filter(|cell| !is_valid(cell))
            .count();
        let has_fractions = matrix
            .values()
            .iter()
            .any(|value| value.fract().abs() > 0.0);
        let max_invalid_count = if has_fractions {
            order * (order - 1) / 6
        } else {
            0
        };
        if invalid_count > max_invalid_count {
            return None;
        }
        let mut notes = reading.files.into_iter().flat_map(|file| file.notes);
        let omitted = notes.find_map(|note| {
            if let Note::PrintedMatrix(labels) = note {
                Some(labels)
            } else {
                None
            }
        });
        // Whole numbers are counts that happen to be symmetric, unless the two sides have the very
        // same names.
        if !has_fractions && omitted.is_some() {
            return None;
        }
        let omitted = omitted.unwrap_or_default();
        let may_have_reliabilities = layout == "covariance"
            && matrix
                .diagonal()
                .iter()
                .all(|variance| (0.5..1.0).contains(variance));
        Some(Self {
            layout,
            header,
            variables,
            correlations,
            omitted,
            may_have_reliabilities,
        })
    }

    /// The sample size in a note such as "Note. N = 1,250."
    fn find_sample_size(&self) -> Option<usize> {
        let mut sizes = Vec::new();
        for label in &self.omitted {
            for (before, after) in label
                .match_indices('=')
                .map(|(index, _)| (label[..index].trim_end(), label[index + 1..].trim_start()))
            {
                if before
                    .strip_suffix(['N', 'n'])
                    .is_some_and(|rest| !rest.ends_with(char::is_alphanumeric))
                {
                    let (number, rest) = after.split_at(
                        after
                            .find(|c: char| !c.is_ascii_digit() && c != ',' && c != '.')
                            .unwrap_or(after.len()),
                    );
                    let is_range =
                        rest.trim_start().starts_with(['-', '–']) || rest.starts_with(" to ");
                    sizes.push(
                        number
                            .replace([',', '.'], "")
                            .parse()
                            .ok()
                            .filter(|_| !is_range),
                    );
                }
            }
        }
        let [size] = sizes[..] else { return None };
        size.filter(|size| *size > self.variables.len().max(2))
    }

    pub fn build_template(&self, kind: Option<AnalysisKind>) -> Result<PlanTemplate, Fault> {
        use super::kind::AnalysisKind::{Cfa, Efa, Pca};
        let layout = self.layout;
        let order = self.variables.len();
        let description = format!("a {layout} matrix of {}", format_count(order, "variable"));
        let supported: &[AnalysisKind] = if order >= 3 { &[Efa, Pca, Cfa] } else { &[Pca] };
        let kind = kind.unwrap_or(supported[0]);
        if !supported.contains(&kind) {
            return Err(kind.build_unsuitable_fault(&format!("only {description}"), supported));
        }
        let sample_size = self.find_sample_size();
        let mut template = PlanTemplate {
            summary: vec![format!("{} of {description}", quote_name(kind.as_str()))],
            ..PlanTemplate::default()
        };
        template.data.push(Entry::new("layout", layout));
        template.data.push(match sample_size {
            Some(size) => Entry::new("n", size).with_remark("from the table's note"),
            None => Entry::new("n", 200)
                .into_suggestion("put the number of people here, for tests and parallel analysis"),
        });
        if sample_size.is_none() {
            template
                .questions
                .push("the sample size `n`, which tests and parallel analysis need".to_owned());
        }
        if self.may_have_reliabilities {
            let question = "whether the diagonal holds variances. If it holds reliabilities, put \
                            each in brackets in the file, and run `init` again";
            template.exclusion_notes.push(format!("Decide {question}."));
            template.questions.push(question.to_owned());
        }
        let statistics: Vec<&String> = self
            .omitted
            .iter()
            .filter(|label| label.chars().count() <= 30)
            .collect();
        if !statistics.is_empty() {
            template.exclusion_notes.push(format!(
                "Rows and columns left out, as they are not variables: {}.",
                quote_names(statistics)
            ));
        }

        let stems = find_stems(
            &self
                .variables
                .iter()
                .map(String::as_str)
                .collect::<Vec<_>>(),
        );
        let correlations = Some(&self.correlations).filter(|matrix| matrix.is_finite());
        let factors = (kind == Cfa)
            .then(|| model::find_factors(&group_by_stem(stems.iter()), correlations))
            .flatten();
        if factors.is_none() {
            let first_kind = if kind == Cfa { Efa } else { kind };
            let mut entries = vec![
                Entry::new("name", first_kind.get_default_name()),
                Entry::new("kind", first_kind.as_str()),
            ];
            let unmatched: Vec<&str> = self
                .header
                .iter()
                .filter(|column| !self.variables.contains(column))
                .map(String::as_str)
                .collect();
            if !unmatched.is_empty() {
                entries.push(
                    Entry::new("exclude", unmatched).with_remark("the matrix has no row for these"),
                );
            }
            entries.push(match sample_size {
                Some(_) => Entry::new("factors", "parallel")
                    .with_remark("parallel analysis chooses how many; or give a number"),
                None => Entry::new("factors", "kaiser").with_remark(
                    "once `n` is given, \"parallel\" is the better rule; or give a number",
                ),
            });
            if first_kind == Efa && correlations.is_some_and(|matrix| !has_full_rank(matrix)) {
                entries.push(
                    Entry::new("smooth", true)
                        .with_remark("the matrix is not positive definite: check its cells"),
                );
            }
            template.analyses.push(Section::new(
                "The structure behind all the variables of the matrix.",
                entries,
            ));
        }
        if kind == Cfa {
            let items: Vec<&str> = self.variables.iter().map(String::as_str).collect();
            let (comment, structure) = match factors {
                Some(factors) => (
                    model::NAMED_FACTORS,
                    model::write_factors(&factors, &items, &self.header),
                ),
                None => (
                    model::EXPLORED_FACTORS,
                    Entry::new("from", Efa.get_default_name()),
                ),
            };
            template.analyses.push(Section::new(
                comment,
                [
                    Entry::new("name", Cfa.get_default_name()),
                    Entry::new("kind", "cfa"),
                    structure,
                ],
            ));
            template.questions.push(model::FACTORS_QUESTION.to_owned());
        }
        Ok(template)
    }
}
