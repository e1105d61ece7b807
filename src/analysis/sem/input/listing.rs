//! Writes a model in lavaan's syntax, for `check`.

use indexmap::IndexSet;
use serde_json::Value;

use super::rows::RowInput;
use super::specification::{Specification, collect_statements};
use crate::analysis::sem::naming::NamedModel;
use crate::analysis::sem::options::Cfa;
use crate::analysis::sem::syntax::{Formula, Operator, Setting};
use crate::config::spanned::Name;
use crate::data::Dataset;
use crate::results::get_level;
use crate::stats::sem::{
    Identification, ModelStructure, ParameterClass, ParameterKey, ParameterTable, Path,
};

/// The statements of the model, then those that its other keys imply. Returns `None` with `from`,
/// whose model is not known before the run.
pub fn format_model(keys: &Cfa, dataset: &Dataset) -> Option<String> {
    if keys.from.is_some() {
        return None;
    }
    let stated = collect_statements(keys, None).ok()?;
    let specification = Specification::compile(keys, &stated, None).ok()?;
    let names = Vec::from_iter(specification.model.names.iter().cloned().map(Name::from));
    // The headings are comments in the syntax too, so that every line can be pasted.
    let mut lines = vec!["# The model in lavaan's syntax".to_owned()];
    let compares_samples = keys.group.is_some() || keys.invariance.occasions.is_some();
    if keys.tests_invariance() {
        lines.push("# It omits the equalities that the tests of invariance add".to_owned());
    } else if let Some(group) = &keys.group {
        let rows = RowInput::select_rows(keys, &specification, dataset).ok()?;
        if stated.group_count.is_some() {
            let labels = Vec::from_iter(rows.groups.iter().map(|group| group.label.as_str()));
            lines.push(format!(
                "# The values of each c() are for {}",
                labels.join(", ")
            ));
        }
        let arguments = list_group_arguments(group, &specification, &rows);
        lines.push(format!("# In lavaan, add: {}", arguments.join(", ")));
    }
    let mut implied = list_covariances(&specification.model, &names);
    if specification.definition.identification == Identification::Variance && !keys.is_path_model()
    {
        // A stated variance would stay fixed in every sample, once the loadings are equal.
        if compares_samples {
            lines.push(
                "# It needs identification = \"variance\", or std.lv = TRUE in lavaan".to_owned(),
            );
        } else {
            implied.extend(list_units(&specification, &names));
        }
    }
    lines.extend(stated.statements.iter().map(ToString::to_string));
    if !implied.is_empty() {
        lines.push("# Implied by the defaults and the other keys".to_owned());
        lines.extend(implied.iter().map(Formula::to_string));
    }
    Some(lines.join("\n"))
}

/// The arguments of lavaan's `sem()` for the keys `group`, `group_equal` and `partial`.
fn list_group_arguments(
    group: &Name,
    specification: &Specification,
    rows: &RowInput,
) -> Vec<String> {
    let Specification {
        definition, model, ..
    } = specification;
    let equality = &definition.equality;
    let table = ParameterTable::new(
        definition,
        &rows.to_threshold_layout(),
        rows.groups.len().max(1),
    );
    let exempt = (equality.list_covered_keys(&table).into_iter())
        .filter(|&key| equality.is_exempt(&table, key));
    let vectors = [
        (
            "group.label",
            Value::from_iter(rows.groups.iter().map(|group| get_level(&group.label))),
        ),
        (
            "group.equal",
            Value::from_iter(equality.classes.iter().map(|&class| get_lavaan_name(class))),
        ),
        (
            "group.partial",
            Value::from_iter(exempt.map(|key| model.format_label(key))),
        ),
    ];
    let mut arguments = vec![format!("group = {}", Value::from(group.as_str()))];
    for (name, values) in vectors {
        let values = Vec::from_iter(
            values
                .as_array()
                .into_iter()
                .flatten()
                .map(Value::to_string),
        );
        if !values.is_empty() {
            arguments.push(format!("{name} = c({})", values.join(", ")));
        }
    }
    arguments
}

fn get_lavaan_name(class: ParameterClass) -> &'static str {
    match class {
        ParameterClass::Loadings => "loadings",
        ParameterClass::Intercepts => "intercepts",
        ParameterClass::Thresholds => "thresholds",
        ParameterClass::Residuals => "residuals",
        ParameterClass::ResidualCovariances => "residual.covariances",
        ParameterClass::Regressions => "regressions",
        ParameterClass::FactorVariances => "lv.variances",
        ParameterClass::FactorCovariances => "lv.covariances",
        ParameterClass::Means => "means",
    }
}

/// The covariances that are free without being stated, and those that `orthogonal` fixes.
fn list_covariances(model: &NamedModel, names: &[Name]) -> Vec<Formula> {
    let structure = &model.structure;
    let free: IndexSet<(usize, usize)> = structure.list_free_covariances().into_iter().collect();
    let is_exogenous =
        |&(a, b): &(usize, usize)| structure.is_exogenous_moment(ParameterKey::Covariance(a, b));
    // Stating one covariance of an exogenous variable removes its default ones, so then all are
    // stated.
    let states_exogenous = (free.iter())
        .any(|pair| !is_exogenous(pair) && structure.get_exogenous_indices().contains(&pair.1));
    let is_rotated = |&(a, b): &(usize, usize)| {
        structure
            .exploratory_blocks
            .iter()
            .any(|block| block.factors.contains(&a) && block.factors.contains(&b))
    };
    let oblique = ModelStructure {
        is_orthogonal: false,
        ..structure.clone()
    };
    let is_stated = |&(a, b): &(usize, usize)| {
        model
            .source
            .terms
            .contains_key(&ParameterKey::Covariance(a, b))
    };
    let mut pairs = oblique.list_free_covariances();
    pairs.retain(|pair| {
        !is_stated(pair) && !is_rotated(pair) && (states_exogenous || !is_exogenous(pair))
    });
    let build_formula = |pairs: &[(usize, usize)]| {
        let formula = Formula::new(
            &names[pairs[0].0],
            Operator::Covariance,
            pairs.iter().map(|&(_, b)| &names[b]),
        );
        if free.contains(&pairs[0]) {
            formula
        } else {
            formula.with_setting(&Setting::Fixed(0.0))
        }
    };
    pairs
        .chunk_by(|a, b| a.0 == b.0 && free.contains(a) == free.contains(b))
        .map(build_formula)
        .collect()
}

/// The statements that free each marker loading and fix each factor's variance.
fn list_units(specification: &Specification, names: &[Name]) -> Vec<Formula> {
    let Specification {
        definition, model, ..
    } = specification;
    let mut formulas = Vec::new();
    let has_default = |key| {
        definition
            .get_modifier(0, key)
            .is_none_or(|modifier| modifier.setting.is_none())
    };
    for factor in model
        .structure
        .get_factor_indices()
        .filter(|&factor| !model.structure.is_exploratory(factor))
    {
        let (name, marker) = (&names[factor], model.structure.get_marker(factor));
        if !model.structure.is_phantom(factor)
            && has_default(ParameterKey::Path(Path {
                from: factor,
                to: marker,
            }))
        {
            formulas.push(
                Formula::new(name, Operator::Loading, [&names[marker]])
                    .with_setting(&Setting::Free),
            );
        }
        if has_default(ParameterKey::Covariance(factor, factor)) {
            formulas.push(
                Formula::new(name, Operator::Covariance, [name]).with_setting(&Setting::Fixed(1.0)),
            );
        }
    }
    formulas
}
