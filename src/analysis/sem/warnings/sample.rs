//! Warnings about the sample: its size, its exclusions, and its overlap with the exploratory
//! sample.

use indexmap::IndexSet;

use crate::analysis::sem::input::predictors::PredictorRemedy;
use crate::analysis::sem::options::{Cfa, Missing};
use crate::analysis::sem::results::SemResults;
use crate::diagnostic::{Warning, WarningCode};
use crate::i18n::{
    format_count, format_integer, format_list, format_percent, quote_name, quote_names, tr,
};

pub fn check_shared_rows(keys: &Cfa, results: &SemResults) -> Option<Warning> {
    let from = keys.from.as_ref()?;
    let (shared, remedy) = match results.sample.shared_row_count {
        Some(0) => return None,
        Some(row_count) => (
            format_count(row_count, "row"),
            tr!(
                "Divide the rows with a `split` step, and give each analysis its own part with \
                 `where`."
            ),
        ),
        None => (
            tr!("their matrix").to_owned(),
            tr!("Confirm it on the matrix of another sample."),
        ),
    };
    let message = tr!(
        "This analysis and {}, which found the structure, share {shared}.",
        quote_name(from),
        shared
    );
    let reason = tr!(
        "A structure tends to fit the sample it was found in better than a new one, so the fit is \
         optimistic."
    );
    Some(Warning::new(
        WarningCode::SameRows,
        vec![from.value.clone()],
        message,
        format!("{reason} {remedy}"),
    ))
}

pub fn check_sample_size(results: &SemResults) -> Option<Warning> {
    let message = tr!(
        "The model estimates {} from {} of {}. Bentler and Chou's (1987) rule of thumb asks for 5 \
         people a parameter.",
        format_count(results.measures.parameter_count, "parameter"),
        if results.sample.is_weighted {
            tr!("an effective sample")
        } else {
            tr!("a sample")
        },
        format_integer(results.sample.effective_n.round() as usize)
    );
    let advice =
        tr!("With so few, the chi-square rejects too often and the standard errors are too small.");
    results
        .is_small_sample()
        .then(|| Warning::new(WarningCode::FewRows, Vec::new(), message, advice))
}

pub fn check_exclusions(keys: &Cfa, results: &SemResults) -> Option<Warning> {
    let sample = &results.sample;
    let exclusions = sample.exclusions;
    if !sample.has_many_exclusions() {
        return None;
    }
    let format_respondents = |count: f64, share: f64| {
        let share = format_percent(share);
        format!("{} ({share})", format_count(count as usize, "person"))
    };
    let mut message = Vec::new();
    let mut advice = vec![tr!("They may differ from the rest.").to_owned()];
    if let Some(group) = &keys.group
        && exclusions.ungrouped_count > 0.0
    {
        let respondents =
            format_respondents(exclusions.ungrouped_count, sample.get_ungrouped_share());
        message.push(tr!(
            "A missing value of {} excludes {}.",
            quote_name(group),
            respondents
        ));
        advice.push(
            tr!("Only an analysis without `group` can use those who have no group.").to_owned(),
        );
    }
    if exclusions.incomplete_count > 0.0 {
        message.push(tr!(
            "Missing answers exclude {}.",
            format_respondents(exclusions.incomplete_count, sample.get_incomplete_share())
        ));
        advice.push(
            match (&sample.missing_alternative, results.options.missing) {
                (Some(alternative), _) => tr!(
                    "Compare with {}, which keeps {} of those with missing answers.",
                    alternative.format_keys(),
                    format_integer(alternative.recovered_count as usize)
                ),
                (None, Missing::Fiml) => {
                    tr!("FIML needs every observed predictor and at least one answer.").to_owned()
                }
                (None, Missing::Pairwise) => {
                    tr!("Pairwise deletion needs every observed predictor and at least one answer.")
                        .to_owned()
                }
                (None, Missing::Listwise) => {
                    tr!("Consider removing the variables that are most often missing.").to_owned()
                }
            },
        );
    }
    if let Some(predictors) = &sample.missing_predictors {
        message.push(tr!(
            "A missing predictor ({}) accounts for {} of them.",
            quote_names(&predictors.names),
            format_integer(predictors.excluded_count as usize)
        ));
        advice.push(describe_remedy(keys, predictors.remedy.as_ref()));
    }
    Some(Warning::new(
        WarningCode::ManyIncompleteRows,
        Vec::new(),
        message.join(" "),
        advice.join(" "),
    ))
}

fn describe_remedy(keys: &Cfa, remedy: Option<&PredictorRemedy>) -> String {
    let change = match remedy {
        Some(PredictorRemedy::Covariances(line)) => tr!("set {}", quote_name(line)),
        Some(PredictorRemedy::Statements(line)) if keys.model.is_some() => {
            tr!("add {} to `model`", quote_name(line))
        }
        Some(PredictorRemedy::Statements(line)) => {
            tr!("state the model in `model`, and add {}", quote_name(line))
        }
        None => return tr!("Compare with a model without the incomplete predictors.").to_owned(),
    };
    tr!(
        "To keep them, bring the predictors into the model, which then treats them as normally distributed: {}.",
        change
    )
}

pub fn check_coverage(results: &SemResults) -> Option<Warning> {
    let coverage = results
        .sample
        .coverage
        .as_ref()
        .filter(|coverage| coverage.has_unobserved_pairs())?;
    let names = &results.model.names;
    let format_pairs = |pairs: &[(usize, usize)]| {
        format_list(
            pairs
                .iter()
                .map(|&(a, b)| tr!("{} with {}", quote_name(&names[a]), quote_name(&names[b]))),
        )
    };
    let mut sentences = Vec::new();
    if !coverage.unobserved_pairs.is_empty() {
        sentences.push(tr!(
            "No respondent has both variables of these pairs: {}.",
            format_pairs(&coverage.unobserved_pairs)
        ));
    }
    for (label, pairs) in &coverage.group_pairs {
        sentences.push(tr!(
            "Within {}, nobody has {}.",
            quote_name(label),
            format_pairs(pairs)
        ));
    }
    let pairs = coverage.group_pairs.iter().flat_map(|(_, pairs)| pairs);
    let variables: IndexSet<usize> = (coverage.unobserved_pairs.iter().chain(pairs))
        .flat_map(|&(a, b)| [a, b])
        .collect();
    let advice = tr!(
        "That is expected in a planned-missing design. Such a pair has no residual and adds no degree of \
         freedom, so the data cannot test what the model implies about it."
    );
    Some(Warning::new(
        WarningCode::UnobservedPair,
        results.model.select_names(variables),
        sentences.join(" "),
        advice,
    ))
}
