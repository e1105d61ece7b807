//! The warnings of a correspondence analysis.

use super::input::TableNotice;
use super::options::Ca;
use super::results::{CaResults, IndependenceTest};
use crate::analysis::common::categorical::small_levels::warn_of_small_levels;
use crate::analysis::common::categorical::warnings::{
    warn_of_empty_levels, warn_of_unmatched_levels,
};
use crate::analysis::common::geometric::chapter::aids::PointKind;
use crate::analysis::common::geometric::warnings::{
    warn_of_arch, warn_of_fewer_axes, warn_of_no_association, warn_of_noise,
};
use crate::analysis::context::Context;
use crate::diagnostic::{Warning, WarningCode};
use crate::i18n::{format_count, format_integer, format_p_value, quote_name, quote_names, tr};

pub const CODES: &[WarningCode] = &[
    WarningCode::ArchEffect,
    WarningCode::NoAssociation,
    WarningCode::RareAxis,
    WarningCode::SmallExpected,
    WarningCode::EmptyLevel,
    WarningCode::FewerAxes,
    WarningCode::IncompleteRows,
    WarningCode::MapSkipped,
    WarningCode::MarkersDisagree,
    WarningCode::PrintedMargin,
    WarningCode::SuspectMargin,
    WarningCode::MaybePercentages,
    WarningCode::UnmatchedLevel,
    WarningCode::ManyIncompleteRows,
    WarningCode::WeakStructure,
    WarningCode::SmallLevel,
    WarningCode::SmallGroup,
];

pub fn list_warnings(keys: &Ca, results: &CaResults, context: &Context) -> Vec<Warning> {
    let axes = &results.common.axes;
    let min_group_size = keys.supplementary.common.min_group_size();
    let test = results.test.as_ref();
    let [rows, columns] = &results.sides;
    let fit_warnings = [
        rows.rare_axes.to_warning(
            axes,
            tr!("Make those rows supplementary, or merge them with similar ones."),
        ),
        columns.rare_axes.to_warning(
            axes,
            tr!("Make those columns supplementary, or merge them with similar ones."),
        ),
        if axes.is_empty() {
            Some(warn_of_no_association(tr!("The rows and the columns are \
                                             exactly independent, so \
                                             there is no axis.")))
        } else {
            test.and_then(warn_of_independence)
        },
        results.arch_share.map(|share| warn_of_arch(axes, share)),
        test.and_then(|test| test.sparse_cell_count)
            .map(|count| warn_of_sparse_cells(count, results.cell_count())),
    ];
    let withheld_note = tr!("Their cells are withheld, as are any from which theirs would follow.");
    // The default of two axes is no request, so a table with one axis does not warn.
    let requested_count = keys
        .fixed_axis_count()
        .filter(|_| keys.dimensions.span.is_some());
    let notices = results
        .notices
        .iter()
        .filter_map(|notice| build_notice_warning(notice, min_group_size));
    let warnings = notices
        .chain(fit_warnings.into_iter().flatten())
        .chain(results.naming.list_warnings("axis"))
        .chain(warn_of_small_levels(
            &results.small_levels,
            min_group_size,
            0,
            Some(withheld_note),
            context,
        ))
        .chain(requested_count.and_then(|count| warn_of_fewer_axes(count, axes.len())));
    results
        .common
        .finish_warnings(warnings.collect(), &keys.output.maps)
}

/// `None` for a notice whose list is empty.
fn build_notice_warning(notice: &TableNotice, min_group_size: usize) -> Option<Warning> {
    match notice {
        TableNotice::UnmatchedLevels(levels) => warn_of_unmatched_levels(levels),
        TableNotice::Base { label } => Some(warn_of_base(label)),
        TableNotice::Margin { side, label } => Some(warn_of_margin(*side, label)),
        TableNotice::EmptyLines { side, labels } => warn_of_empty_levels(side.as_str(), labels),
        TableNotice::SuspectMargins(labels) => warn_of_suspect_margins(labels),
        TableNotice::PossiblePercentages { side } => Some(warn_of_percentages(*side)),
        TableNotice::WithheldLevels(levels) => levels.to_warning(min_group_size),
    }
}

fn warn_of_base(label: &str) -> Warning {
    let message = tr!(
        "{} gives the sample sizes of the table, so it is taken for a base and left out.",
        quote_name(label)
    );
    let advice = tr!("If it is a category, give it another label in the file.");
    Warning::new(
        WarningCode::PrintedMargin,
        vec![label.to_owned()],
        message,
        advice,
    )
}

fn warn_of_margin(side: PointKind, label: &str) -> Warning {
    let name = quote_name(label);
    let message = if side == PointKind::Row {
        tr!(
            "The row {} is the sum of the other active rows, so it is taken for a total and left \
             out.",
            name
        )
    } else {
        tr!(
            "The column {} is the sum of the other active columns, so it is taken for a total and \
             left out.",
            name
        )
    };
    let advice =
        tr!("Remove it from the file, or leave it out of `active`, to make this warning go.");
    Warning::new(
        WarningCode::PrintedMargin,
        vec![label.to_owned()],
        message,
        advice,
    )
}

fn warn_of_suspect_margins(labels: &[String]) -> Option<Warning> {
    if labels.is_empty() {
        return None;
    }
    let message = tr!(
        "A line that is labelled like a total, but is not the sum of the others, stays active: {}.",
        quote_names(labels)
    );
    let advice = tr!(
        "A total counts the same people twice. If it is one, leave it out of `active` or make it \
         supplementary."
    );
    Some(Warning::new(
        WarningCode::SuspectMargin,
        labels.to_vec(),
        message,
        advice,
    ))
}

fn warn_of_percentages(side: PointKind) -> Warning {
    let message = if side == PointKind::Row {
        tr!(
            "Every row adds up to about 100, as percentages do. The table is read as counts of \
             people."
        )
    } else {
        tr!(
            "Every column adds up to about 100, as percentages do. The table is read as counts of \
             people."
        )
    };
    let advice = tr!(
        "If these are percentages, n and the chi-square test do not hold: analyse the counts \
         instead."
    );
    Warning::new(WarningCode::MaybePercentages, Vec::new(), message, advice)
}

fn warn_of_independence(test: &IndependenceTest) -> Option<Warning> {
    (test.significant_axis_count == 0).then(|| {
        warn_of_noise(tr!(
            "The chi-square test cannot tell this table from one of unrelated rows and columns \
             ({}).",
            format_p_value(test.p_value)
        ))
    })
}

fn warn_of_sparse_cells(sparse_cell_count: usize, cell_count: usize) -> Warning {
    let message = tr!(
        "Independence expects fewer than 5 in {} of the table's {}, so the p-value is only rough.",
        format_integer(sparse_cell_count),
        format_count(cell_count, "cell")
    );
    let advice = tr!(
        "The map is not affected. If the test matters, merge small levels with a `recode` step."
    );
    Warning::new(WarningCode::SmallExpected, Vec::new(), message, advice)
}
