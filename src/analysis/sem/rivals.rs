//! Compares a solution with the earlier models that `compare` names, and exports it for later ones.

use super::fit::{Comparison, Rival, Solution};
use super::input::comparison::read_rivals;
use super::input::specification::Specification;
use super::options::{Cfa, SemOptions};
use crate::analysis::context::Context;
use crate::analysis::output::StructuralFit;
use crate::config::spanned::get_keyword;
use crate::data::Rows;
use crate::diagnostic::Faults;
use crate::stats::sem::Discrepancy;

/// What a model was fitted to.
pub struct FittedSample<'a> {
    pub options: SemOptions,
    /// `None` for a matrix.
    pub rows: Option<&'a Rows>,
    /// Empty unless the model is a multigroup one.
    pub group_labels: &'a [String],
    pub discrepancies: Vec<Box<dyn Discrepancy>>,
}

/// Returns the comparison, if `keys` ask for one, and the fit, if a later analysis needs it.
pub fn compare_with_rivals(
    keys: &Cfa,
    specification: &Specification,
    solution: &Solution,
    sample: FittedSample,
    context: &Context,
) -> Result<(Option<Comparison>, Option<StructuralFit>), Faults> {
    let name = keys.common.name.as_str();
    let mut all_rivals = context
        .plan
        .analyses
        .iter()
        .flat_map(|analysis| analysis.rivals);
    let is_rival = all_rivals.any(|rival| rival.value == name);
    if keys.compare.is_empty() && !is_rival {
        return Ok((None, None));
    }
    let exported = StructuralFit {
        variables: specification
            .columns
            .iter()
            .map(|column| column.value.clone())
            .collect(),
        rows: sample.rows.cloned(),
        groups: sample.group_labels.to_vec(),
        estimator: format!(
            "`method = \"{}\"` with `missing = \"{}\"`",
            get_keyword(&sample.options.estimator),
            get_keyword(&sample.options.missing)
        ),
        fit: solution.fit.get_unrotated().clone(),
        measures: solution.measures,
    };
    let rivals = read_rivals(&keys.compare, &exported, context)?;
    let comparison = (!rivals.is_empty()).then(|| {
        let current = Rival {
            name: name.to_owned(),
            fit: exported.fit.clone(),
            measures: exported.measures,
        };
        let groups = Vec::from_iter(sample.discrepancies.iter().map(|group| &**group));
        Comparison::new(&current, &rivals, &groups)
    });
    Ok((comparison, is_rival.then_some(exported)))
}
