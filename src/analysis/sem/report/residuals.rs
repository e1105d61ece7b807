//! Local fit: the residual correlations and the modification indices.

use super::estimates::format_pair;
use super::groups::{MAX_DESCRIBED_GROUPS, merge_sections, name_group};
use super::parameter_table::format_parameter;
use crate::analysis::common::report::columns::add_nonempty_columns;
use crate::analysis::common::report::loadings::draw_heat_map;
use crate::analysis::sem::fit::MeanResidual;
use crate::analysis::sem::options::Cfa;
use crate::analysis::sem::results::{
    FittedGroup, MAX_SMALL_RESIDUAL, Residual, SemResults, count_large_residuals,
};
use crate::document::{Cell, NumberFormat, ReportTable, Section};
use crate::i18n::{format_count, format_decimal, format_integer, quote_name, tr};
use crate::stats::sem::{Modification, ParameterKey, Path};

/// The largest number of rows in the tables of residuals and of modification indices.
const MAX_TABLE_ROWS: usize = 10;

/// Returns `None` for a saturated model.
pub fn write_section(keys: &Cfa, results: &SemResults) -> Option<Section> {
    let residuals = results.rank_residuals();
    if results.measures.test.df <= 0.0 || residuals.is_empty() {
        return None;
    }
    let mut section = Section::new(tr!("Where the model misfits"));
    write_residuals(&mut section, results, &residuals);
    write_mean_residuals(&mut section, results);
    write_modifications(&mut section, keys, results);
    Some(section)
}

/// `residuals` are ranked, and not empty.
fn write_residuals(section: &mut Section, results: &SemResults, residuals: &[Residual]) {
    let largest = residuals[0];
    let finding = match count_large_residuals(residuals) {
        0 => tr!("No pair has one so large.").to_owned(),
        large_count => tr!(
            "That holds for {} of the {all}, and most of all for {} with {} ({}).",
            format_integer(large_count),
            quote_name(largest.pair[0]),
            largest.group.append_level(quote_name(largest.pair[1])),
            format_decimal(largest.value, 2),
            all = format_count(residuals.len(), "pair")
        ),
    };
    section.push_paragraph(tr!(
        "A residual is an observed correlation less the one that the model implies. By Kline's \
         (2016) rule of thumb, one over 0.10 in size needs explaining, though small samples give \
         some by chance. {finding}",
        finding
    ));
    if results.is_conditional {
        section.push_paragraph(tr!("These residuals, like the SRMR, are conditional on \
                                    the observed predictors, so they do not show misfit \
                                    in the predictors' effects."));
    }
    if results.fitted_groups.len() <= MAX_DESCRIBED_GROUPS {
        for group in &results.fitted_groups {
            let name = match group.label {
                Some(_) => format!("residuals-{}", group.index + 1),
                None => "residuals".to_owned(),
            };
            let caption = tr!(
                "Residual correlations. Blue pairs correlate more than the model says, and orange \
                 ones less."
            );
            let picture = draw_heat_map(
                tr!("Residual correlations"),
                tr!("Residual"),
                &group.residuals,
                0.3,
            );
            section.push_figure(name, name_group(group, caption), picture);
        }
    }
    let (labels, values): (Vec<String>, Vec<f64>) = residuals
        .iter()
        .take(MAX_TABLE_ROWS)
        .map(|residual| {
            (
                residual.group.append_level(format_pair(residual.pair)),
                residual.value,
            )
        })
        .unzip();
    let table = ReportTable::new(tr!("The largest residuals."), tr!("Pair"), &labels);
    section.push_table(table.with_numbers(
        tr!("Residual"),
        &values,
        NumberFormat::Salient(3, MAX_SMALL_RESIDUAL),
    ));
}

fn write_mean_residuals(section: &mut Section, results: &SemResults) {
    let merged = merge_sections(results, |group| {
        let rows = &group.mean_residuals;
        rows.first()?;
        let collect_column = |get: fn(&MeanResidual) -> f64| Vec::from_iter(rows.iter().map(get));
        let labels = results
            .model
            .select_names(rows.iter().map(|row| row.variable));
        let table = ReportTable::new(tr!("Observed and implied means."), tr!("Variable"), &labels)
            .with_numbers(
                tr!("mean|Observed"),
                &collect_column(|row| row.observed),
                NumberFormat::Fixed(3),
            )
            .with_numbers(
                tr!("mean|Implied"),
                &collect_column(|row| row.implied),
                NumberFormat::Fixed(3),
            )
            .with_numbers(
                tr!("Residual"),
                &collect_column(|row| row.residual),
                NumberFormat::Salient(3, MAX_SMALL_RESIDUAL),
            );
        let mut part = Section::new("");
        part.push_paragraph(tr!(
            "The model also restricts the means. Their residuals are in standard deviations."
        ));
        part.push_table(table);
        Some(part)
    });
    section
        .blocks
        .extend(merged.into_iter().flat_map(|part| part.blocks));
}

fn write_modifications(section: &mut Section, keys: &Cfa, results: &SemResults) {
    if results.modifications.is_empty() {
        section.push_paragraph(tr!("No modification index could be computed."));
        return;
    }
    let modifications: Vec<(&FittedGroup, Modification)> = results
        .list_significant_modifications()
        .take(MAX_TABLE_ROWS)
        .collect();
    let definition = tr!(
        "A modification index is how much the unscaled chi-square should fall if one parameter is \
         added."
    );
    let threshold = if results.measures.scaled.is_some() {
        tr!("These indices are not scaled, so 3.84 is only a rough threshold, and no test.")
    } else {
        tr!("Even in a true model, one in twenty passes 3.84.")
    };
    let advice = if modifications.is_empty() {
        tr!("None passes it here.")
    } else {
        tr!(
            "Add a parameter only for a substantive reason, and one at a time: a model changed to \
             suit these data is no longer confirmed by them."
        )
    };
    section.push_paragraph(format!("{definition} {threshold} {advice}"));
    if !modifications.is_empty() {
        section.push_table(build_modification_table(keys, results, &modifications));
    }
}

fn build_modification_table(
    keys: &Cfa,
    results: &SemResults,
    modifications: &[(&FittedGroup, Modification)],
) -> ReportTable {
    let labels: Vec<String> = (modifications.iter())
        .map(|(group, Modification { key, .. })| {
            group.append_level(
                if matches!(key, ParameterKey::Path(_)) || key.is_off_diagonal_covariance() {
                    format_parameter(results, *key)
                } else {
                    results.model.format_label(*key)
                },
            )
        })
        .collect();
    let collect_column = |get: fn(&Modification) -> f64| {
        Vec::from_iter(modifications.iter().map(|(_, row)| get(row)))
    };
    let table = add_nonempty_columns(
        ReportTable::new(
            tr!("The largest modification indices."),
            tr!("Parameter"),
            &labels,
        ),
        &[
            (
                tr!("Index"),
                &collect_column(|row| row.index),
                NumberFormat::Fixed(1),
            ),
            (
                tr!("Expected change"),
                &collect_column(|row| row.expected_change),
                NumberFormat::Fixed(3),
            ),
            (
                tr!("Standardised"),
                &collect_column(|row| row.standardized_change),
                NumberFormat::Fixed(3),
            ),
        ],
    );
    let changes = modifications.iter().map(|(_, modification)| {
        Cell::from_text(describe_plan_change(keys, results, modification))
    });
    let table = table
        .with_column(tr!("In the plan"), changes)
        .with_note(tr!("The change is a forecast from the present fit. It \
                        overshoots where the misfit is large, and can then \
                        pass 1."));
    if !results.is_multigroup() {
        return table;
    }
    table.with_note(tr!(
        "Each index is for one group, though a change to the plan applies to all unless `c()` \
         limits it. No index tests an equality across the groups."
    ))
}

/// How to free the parameter of `modification` in the plan.
fn describe_plan_change(keys: &Cfa, results: &SemResults, modification: &Modification) -> String {
    let model = &results.model;
    if model.source.is_syntax {
        let label = model.format_modification_label(modification);
        return match results.table.get_row(0, modification.key) {
            Some(_) => tr!("Free {} with NA*", label),
            None => tr!("Add {} to the model", label),
        };
    }
    let [a, b] = model.get_variable_names(modification.key);
    let ParameterKey::Path(Path { from, to }) = modification.key else {
        return tr!("Add {a} and {b} to the covariances", a, b);
    };
    // A plan rejects a loading and a regression between the same two variables.
    let opposite_paths = if modification.is_loading {
        &model.structure.regressions
    } else {
        &model.structure.loadings
    };
    if opposite_paths.contains(&Path { from: to, to: from }) {
        tr!("Not available beside the path from {b} to {a}", a, b)
    } else if !modification.is_loading {
        tr!("Add {a} to the predictors of {b}", a, b)
    } else if keys.factors.iter().any(|(factor, _)| factor.value == *a) {
        tr!("List {b} under the factor {a} too", a, b)
    } else {
        tr!(
            "List each factor's items in place of the exploratory analysis, with {b} under {a} too",
            a,
            b
        )
    }
}
