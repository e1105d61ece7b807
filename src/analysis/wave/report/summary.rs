//! The opening sentences of a wave's chapter.

use crate::analysis::common::axes::format_axis_heading;
use crate::analysis::wave::results::{AxisShift, ClusterComparison, GroupComparison, WaveResults};
use crate::i18n::{format_count, format_decimal, format_integer, format_p_value, quote_name, tr};
use crate::saved_model::Model;

pub fn write_summary(results: &WaveResults, model: &Model) -> String {
    let name = quote_name(&model.name);
    if let Some(coordinates) = &results.row_coordinates {
        let rows = format_count(coordinates.rows.len(), "row");
        return tr!(
            "The saved model {model} places the table's {rows} on its axes.",
            model = name,
            rows
        );
    }
    let [n, fitted_n] = [results.n, results.fitted_n].map(|n| format_integer(n.round() as usize));
    let opening = tr!(
        "The saved model {model} scores {} people here, and was fitted to {}.",
        n,
        fitted_n,
        model = name
    );
    let change = match &results.clusters {
        Some(ClusterComparison {
            groups: Some(groups),
            p_value,
            ..
        }) => Some(describe_cluster_change(groups, *p_value)),
        _ => describe_shift(results.scores.find_largest_shift()),
    };
    match change {
        Some(change) => format!("{opening} {change}"),
        None => opening,
    }
}

fn describe_cluster_change(clusters: &GroupComparison, p_value: f64) -> String {
    let index = clusters.find_largest_difference();
    let before = format_decimal(clusters.fitted_percentages[index], 1);
    let after = format_decimal(clusters.percentages[index], 1);
    if before == after {
        return tr!("No cluster's share changed by as much as 0.1 percentage points.").to_owned();
    }
    let cluster = quote_name(&clusters.get_labels()[index]);
    let change = tr!(
        "The cluster that changed most is {}, from {}% to {}%.",
        cluster,
        before,
        after
    );
    if p_value.is_nan() {
        return change;
    }
    tr!(
        "{} If the samples are independent, a test of equal shares gives {}.",
        change,
        format_p_value(p_value)
    )
}

/// Returns `None` if `shift` is undefined, because the fitted scores were constant.
fn describe_shift(
    AxisShift {
        axis,
        shift,
        lower,
        upper,
    }: AxisShift,
) -> Option<String> {
    if format_decimal(shift, 2) == format_decimal(0.0, 2) {
        return Some(tr!("No mean score moved by as much as 0.01 standard deviations.").to_owned());
    }
    if !shift.is_finite() {
        return None;
    }
    let change = tr!(
        "The mean that moved most is that of {}, by {} standard deviations.",
        quote_name(format_axis_heading(axis)),
        format_decimal(shift, 2)
    );
    if !lower.is_finite() {
        return Some(change);
    }
    Some(tr!(
        "{} If the samples are independent, its 95% interval is {} to {}.",
        change,
        format_decimal(lower, 2),
        format_decimal(upper, 2)
    ))
}
