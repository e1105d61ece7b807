//! Evaluates the plan's `expect` against the findings of an analysis.

pub mod bound;
pub mod options;

use bound::Bound;
use options::{ANY_WARNING, Expect};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Findings, ResultSchema, Structure, append_level};
use crate::config::spanned::{Literals, Name};
use crate::diagnostic::{Span, Warning};
use crate::i18n::{
    format_decimal, format_list, localize_decimal_mark, quote_name, quote_names, tr,
};
use crate::numeric::round_to_ten_digits;

/// One expectation of the plan, and whether it holds.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct Expectation {
    /// Its key under `expect`: a statistic, `loads_on.<factor>` or `no_warnings.<code>`.
    pub name: String,
    /// The expected value, in the report's language.
    pub wanted: String,
    /// The actual value, in the report's language.
    pub found: String,
    /// Whether the results meet it.
    pub holds: bool,
    /// Its location in the plan. It is not stored.
    #[serde(skip)]
    pub span: Option<Span>,
}

/// `data_warnings` are those about the data that the analysis read. `find_row` resolves a member of
/// `loads_on`.
pub fn evaluate_expectations(
    expect: &Expect,
    schema: &ResultSchema,
    findings: &Findings,
    data_warnings: &[Warning],
    find_row: impl Fn(&str, &Structure) -> Option<usize>,
) -> Vec<Expectation> {
    let claims = &expect.claims;
    let mut expectations = Vec::new();
    for (key, bounds) in &expect.bounds {
        expectations.push(evaluate_bounds(key, bounds, schema, findings));
    }
    if !claims.loads_on.is_empty() {
        let structure = (schema.read_structure)(findings);
        for (axis, members) in claims.loads_on.iter() {
            // In a multigroup model, a member must load in every group.
            let mut labels = Vec::new();
            for member in members.iter() {
                if structure.groups.is_empty() {
                    labels.push(member.as_str().to_owned());
                }
                let groups = structure.groups.iter();
                labels.extend(groups.map(|group| append_level(member, group)));
            }
            let rows = Vec::from_iter(
                labels
                    .iter()
                    .map(|label| (label.as_str(), find_row(label, &structure))),
            );
            expectations.push(evaluate_loadings(
                axis,
                &rows,
                claims.min_loading.as_deref().copied(),
                &structure,
            ));
        }
    }
    for code in &claims.no_warnings {
        expectations.push(evaluate_no_warnings(
            code,
            findings.warnings.iter().chain(data_warnings),
        ));
    }
    expectations
}

fn evaluate_bounds(
    key: &Name,
    literals: &Literals,
    schema: &ResultSchema,
    findings: &Findings,
) -> Expectation {
    let bounds: Vec<Bound> = literals
        .iter()
        .filter_map(|text| Bound::parse(&text.0).ok())
        .collect();
    // The stored value is tested, so that a reader of the file reaches the same conclusion.
    let is_within = |value: f64| {
        bounds
            .iter()
            .all(|bound| bound.accepts_value(round_to_ten_digits(value)))
    };
    let format_value = |value: f64| {
        let is_faithful = |rounded: f64| {
            is_within(rounded) == is_within(value) && (rounded == 0.0) == (value == 0.0)
        };
        format_faithfully(value, 3, is_faithful)
    };
    let expected = format_list(bounds.iter().map(|bound| {
        format!(
            "{}{}",
            bound.relation,
            format_faithfully(bound.limit, 0, |rounded| rounded == bound.limit)
        )
    }));
    let build_expectation = |expected, actual, holds| Expectation {
        name: key.value.clone(),
        wanted: expected,
        found: actual,
        holds,
        span: key.span,
    };

    let Some((_, spec, column)) = schema
        .list_bounded_columns()
        .find(|(expect_key, ..)| *expect_key == key.as_str())
    else {
        let value = match schema.parse_cell_key(key) {
            Some((spec, row, column)) => (findings.find_table(spec))
                .and_then(|table| {
                    let index = table.rows.iter().position(|label| label == row)?;
                    Some(table.column(column)?[index])
                })
                .unwrap_or(f64::NAN),
            None => findings.statistic(key),
        };
        return build_expectation(expected, format_value(value), is_within(value));
    };
    let rows = findings
        .find_table(*spec)
        .and_then(|table| Some(table.rows.iter().zip(table.column(column.key)?)));
    let rows = Vec::from_iter(rows.into_iter().flatten().skip(column.skipped_row_count));
    let failures = rows.iter().filter(|(_, value)| !is_within(**value));
    let failures = format_list(
        failures.map(|(row, value)| format!("{}: {}", quote_name(row), format_value(**value))),
    );
    let holds = failures.is_empty() && !rows.is_empty();
    let min = rows
        .iter()
        .map(|(_, value)| **value)
        .fold(f64::NAN, f64::min);
    let max = rows
        .iter()
        .map(|(_, value)| **value)
        .fold(f64::NAN, f64::max);
    let actual = if !failures.is_empty() {
        failures
    } else if min < max {
        tr!("from {} to {}", format_value(min), format_value(max))
    } else {
        format_value(min)
    };
    build_expectation(tr!("{} for each", expected), actual, holds)
}

/// Formats `value` with the fewest decimals whose rounding passes `is_faithful`, so that 0.7996 is
/// not shown as 0.800.
fn format_faithfully(value: f64, min_decimals: usize, is_faithful: impl Fn(f64) -> bool) -> String {
    if !value.is_finite() {
        return tr!("no value").to_owned();
    }
    let round_value = |decimals: usize| format!("{value:.decimals$}").parse().unwrap_or(value);
    let min_decimals = if value.fract() == 0.0 {
        0
    } else {
        min_decimals
    };
    match (min_decimals..=8).find(|decimals| is_faithful(round_value(*decimals))) {
        Some(decimals) => format_decimal(value, decimals),
        None if value.abs() < 1e-6 && is_faithful(value) => {
            localize_decimal_mark(&format!("{value:.1e}"))
        }
        None => localize_decimal_mark(&round_to_ten_digits(value).to_string()),
    }
}

/// Each of `members` comes with its row in `structure`, if it has one.
fn evaluate_loadings(
    axis: &Name,
    members: &[(&str, Option<usize>)],
    min_loading: Option<f64>,
    structure: &Structure,
) -> Expectation {
    let table = &structure.table;
    let member_names = quote_names(members.iter().map(|(member, _)| member));
    let expected = match min_loading {
        Some(min) => tr!(
            "{} mainly here, with loadings of at least {} in size",
            member_names,
            min
        ),
        None => tr!("{} mainly here", member_names),
    };
    let build_expectation = |actual, holds| Expectation {
        name: format!("loads_on.{}", **axis),
        wanted: expected,
        found: actual,
        holds,
        span: axis.span,
    };
    let Some(column) = table.columns.iter().position(|label| *label == **axis) else {
        return build_expectation(tr!("nothing named {}", quote_name(axis)), false);
    };
    let is_large =
        |loading: f64| min_loading.is_none_or(|min| round_to_ten_digits(loading.abs()) >= min);
    let mut failures = Vec::new();
    for &(member, row) in members {
        let member = quote_name(member);
        let Some(row) = row else {
            failures.push(tr!("{} not in the solution", member));
            continue;
        };
        let primary_axis = structure.find_primary_axis(row);
        let loading = table.values[(row, column)];
        if structure.get_strength(row, primary_axis) > structure.get_strength(row, column) {
            failures.push(tr!(
                "{} mainly on {} ({}, against {} here)",
                member,
                quote_name(&table.columns[primary_axis]),
                format_decimal(table.values[(row, primary_axis)], 2),
                format_decimal(loading, 2)
            ));
        } else if loading.is_nan() || !is_large(loading) {
            failures.push(tr!(
                "{} at only {}",
                member,
                format_faithfully(loading, 2, |rounded| !is_large(rounded))
            ));
        }
    }
    if !failures.is_empty() {
        return build_expectation(format_list(failures), false);
    }
    let strengths = members
        .iter()
        .filter_map(|(_, row)| Some(structure.get_strength((*row)?, column)));
    match strengths.reduce(f64::min).filter(|_| min_loading.is_some()) {
        Some(weakest) => build_expectation(
            tr!(
                "all of them, the weakest at {}",
                format_faithfully(weakest, 2, is_large)
            ),
            true,
        ),
        None => build_expectation(tr!("all of them").to_owned(), true),
    }
}

fn evaluate_no_warnings<'a>(
    code: &Name,
    warnings: impl Iterator<Item = &'a Warning>,
) -> Expectation {
    let mut raised = Vec::new();
    for warning in warnings.filter(|warning| [ANY_WARNING, &warning.code].contains(&code.as_str()))
    {
        raised.push(if warning.subjects.is_empty() {
            quote_name(&warning.code)
        } else {
            tr!(
                "{} about {}",
                quote_name(&warning.code),
                quote_names(&warning.subjects)
            )
        });
    }
    let expected = tr!("no such warning").to_owned();
    Expectation {
        name: format!("no_warnings.{}", **code),
        holds: raised.is_empty(),
        found: if raised.is_empty() {
            expected.clone()
        } else {
            raised.join("; ")
        },
        wanted: expected,
        span: code.span,
    }
}
