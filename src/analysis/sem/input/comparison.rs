//! Reads the earlier models that `compare` names, and rejects one whose fit is not comparable.

use crate::analysis::context::Context;
use crate::analysis::output::StructuralFit;
use crate::analysis::sem::fit::Rival;
use crate::config::spanned::Name;
use crate::diagnostic::{ErrorCode, Fault, Faults};
use crate::i18n::{format_count, quote_name, quote_names};

pub fn read_rivals(
    names: &[Name],
    current: &StructuralFit,
    context: &Context,
) -> Result<Vec<Rival>, Faults> {
    Faults::collect_results(names.iter().map(|name| {
        let earlier = context.earlier.get(name.as_str());
        let rival = (earlier.and_then(|output| output.exports.structural_fit.as_ref()))
            .expect("an earlier model that `compare` names exports its fit");
        align_rival(name, rival, current).map_err(|(problem, help)| {
            let message = format!(
                "{} cannot be compared with this model: {problem}",
                quote_name(name)
            );
            Fault::new(ErrorCode::NotComparable, message)
                .with_span(name.span)
                .with_help(help)
        })
    }))
}

/// The error has the problem and its remedy.
fn align_rival(
    name: &Name,
    rival: &StructuralFit,
    current: &StructuralFit,
) -> Result<Rival, (String, &'static str)> {
    let find_index = |name: &String| current.variables.iter().position(|other| other == name);
    let unshared: Vec<&String> = (rival
        .variables
        .iter()
        .filter(|name| find_index(name).is_none()))
    .chain(
        current
            .variables
            .iter()
            .filter(|name| !rival.variables.contains(name)),
    )
    .collect();
    if !unshared.is_empty() {
        return Err((
            format!("only one of them has {}", quote_names(unshared)),
            "give both models the same observed variables. To omit a path, fix it at 0 in `model`, as in `y ~ 0*x`",
        ));
    }
    if rival.estimator != current.estimator {
        return Err((
            format!(
                "it has {}, and this one has {}",
                rival.estimator, current.estimator
            ),
            "give both models the same `method` and `missing`",
        ));
    }
    if let Some((rival_rows, rows)) = rival.rows.as_ref().zip(current.rows.as_ref())
        && !rival_rows.iter().eq(rows.iter())
    {
        let shared_count = rival_rows.iter().filter(|&row| rows.contains(row)).count();
        return Err((
            format!(
                "they were fitted to different rows ({} and {}, with {shared_count} in common)",
                format_count(rival_rows.len(), "row"),
                format_count(rows.len(), "row")
            ),
            "give both models the same `where` and `group`. With missing values, they also need the same observed predictors",
        ));
    }
    if rival.groups != current.groups {
        return Err((
            "they were fitted to different groups".to_owned(),
            "give both models the same `group`, and a `group_equal`, which can be `[]`",
        ));
    }
    let new_indices: Vec<usize> = rival.variables.iter().filter_map(find_index).collect();
    let [rival_table, table] = [rival, current].map(|model| &model.fit.model.table);
    let is_conditional = rival_table.layout.is_conditional || table.layout.is_conditional;
    let changed: Vec<&String> = (new_indices.iter().enumerate())
        .filter(|&(old, &new)| {
            let is_exogenous = rival_table.structure.get_exogenous_indices().contains(&old);
            rival_table.layout.threshold_counts[old] != table.layout.threshold_counts[new]
                || (is_conditional
                    && is_exogenous != table.structure.get_exogenous_indices().contains(&new))
        })
        .map(|(old, _)| &rival.variables[old])
        .collect();
    let fit = changed
        .is_empty()
        .then(|| rival.fit.reorder_variables(&new_indices))
        .flatten();
    let fit = fit.ok_or_else(|| {
        (
            format!(
                "under `wlsmv` they fit different statistics of {}",
                quote_names(changed)
            ),
            "give both models the same `ordinal` variables and the same observed predictors",
        )
    })?;
    Ok(Rival {
        name: name.value.clone(),
        fit,
        measures: rival.measures,
    })
}
