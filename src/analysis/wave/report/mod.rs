//! The chapter of a wave on the axes of a saved model.

mod maps;
mod summary;

use super::options::Saved;
use super::results::{
    ClusterComparison, GroupComparison, PairedMoments, VariableComparison, WaveResults,
};
use crate::analysis::common::axes::format_axis_heading;
use crate::analysis::common::report::columns::add_nonempty_columns;
use crate::analysis::common::supplementary::report::localize_axis_headings;
use crate::analysis::context::ChapterContext;
use crate::document::{Cell, ChapterBody, NumberFormat, ReportTable, Section};
use crate::i18n::{format_chi_square, format_decimal, quote_name, tr};
use crate::numeric::compute_max_magnitude;
use crate::saved_model::Model;

pub fn write_chapter(keys: &Saved, results: &WaveResults, context: ChapterContext) -> ChapterBody {
    let model = &context.run.models.opened[keys.common.name.as_str()].model;
    let plot_data =
        results
            .plot_input
            .build_plot_data(context.dataset, &keys.maps, &keys.supplementary);
    let sections = [
        write_clusters(results),
        write_scores(results),
        maps::write_maps(results, model, &plot_data),
        write_variables(results, model),
        results.supplementary.write_section(context.warnings, ""),
        write_methods(keys, results, model, context),
    ];
    ChapterBody {
        summary: summary::write_summary(results, model),
        sections: sections
            .into_iter()
            .filter(|section| !section.blocks.is_empty())
            .collect(),
    }
}

fn write_clusters(results: &WaveResults) -> Section {
    let mut section = Section::new(tr!("The clusters in this wave"));
    let Some(ClusterComparison {
        test,
        p_value,
        groups: Some(groups),
        ..
    }) = &results.clusters
    else {
        return section;
    };
    section.push_paragraph(tr!(
        "Each row joins the saved cluster whose centre is nearest. No centre has moved."
    ));
    let mut table = build_percentage_table(
        tr!("The share of each cluster."),
        tr!("wave|Cluster"),
        groups,
    );
    if !p_value.is_nan() {
        table = table.with_note(tr!(
            "Pearson's test of equal shares, for independent samples: {}.",
            format_chi_square([test.chi_square, test.df, *p_value], 2)
        ));
    }
    section.push_table(table);
    section
}

fn write_scores(results: &WaveResults) -> Section {
    let mut section = Section::new(tr!("This wave beside the fitted sample"));
    section.push_paragraph(tr!(
        "Nothing was fitted here. The axes, centres and weights are those in {}, so a score means \
         the same in both samples.",
        quote_name(&results.model_file.file)
    ));
    let scores = &results.scores;
    let format =
        NumberFormat::for_magnitude(compute_max_magnitude(&scores.moments.fitted_deviations));
    let table = ReportTable::new(
        tr!("The scores in both samples."),
        tr!("wave|Axis"),
        &format_headings(&scores.axes),
    );
    let table = add_moment_columns(table, &scores.moments, format);
    if let Some(coordinates) = &results.row_coordinates {
        section.push_table(table);
        let caption = tr!("Where the table's rows lie.");
        section.push_table(ReportTable::from_table(
            caption,
            tr!("wave|Row"),
            &localize_axis_headings(coordinates),
            NumberFormat::Fixed(3),
        ));
        return section;
    }
    let intervals = (0..scores.axes.len()).map(|axis| {
        Cell::from_estimate(
            [
                scores.differences[axis],
                scores.lower[axis],
                scores.upper[axis],
            ],
            format,
        )
    });
    let table = add_nonempty_columns(
        table.with_column(tr!("Difference [95% interval]"), intervals),
        &[
            (
                tr!("wave|Shift"),
                &scores.moments.shifts,
                NumberFormat::Fixed(2),
            ),
            ("p", &scores.p_values, NumberFormat::PValue),
        ],
    );
    section.push_table(
        table.with_note(tr!("The shift is the difference in standard deviations \
                             of the fitted sample. Intervals and p are Welch's, \
                             and hold if the two samples have different people.")),
    );
    section
}

fn write_variables(results: &WaveResults, model: &Model) -> Section {
    let mut section = Section::new(tr!("The model's variables in this wave"));
    if let Some(variables) = &results.variables {
        section.push_table(build_variable_table(variables));
        section.push_table(build_correlation_table(variables));
        if let Some(congruences) = &variables.congruences {
            section.push_table(build_congruence_table(&results.scores.axes, congruences));
        }
    }
    if let Some(levels) = &results.levels {
        section.push_table(if model.scoring.is_table() {
            build_percentage_table(tr!("The share of each column."), tr!("wave|Column"), levels)
        } else {
            build_percentage_table(tr!("The share of each level."), tr!("wave|Level"), levels)
        });
    }
    section
}

fn write_methods(
    keys: &Saved,
    results: &WaveResults,
    model: &Model,
    context: ChapterContext,
) -> Section {
    let eligible_n = Some(results.n + results.unscored_n);
    let mut methods = context.begin_methods(
        &keys.common.filters,
        &keys.supplementary.filters,
        results.n,
        eligible_n,
    );
    if !results.columns_with_unapplied_steps.is_empty() {
        methods.push_sentence(tr!(
            "Those changes to the answers did not enter the scores."
        ));
    }
    methods.push_sentence(tr!(
        "The rows were scored with the model {}, saved by factorplan {} from an earlier sample, \
         with that sample's recodes, cut points, centres and weights; nothing was estimated again.",
        quote_name(&model.name),
        model.version
    ));
    if !model.scoring.is_table() {
        methods.push_sentence(tr!("Mean scores were compared with the earlier sample's \
                                   by Welch's t test for independent samples."));
    }
    methods.into_section()
}

fn build_variable_table(variables: &VariableComparison) -> ReportTable {
    let moments = &variables.moments;
    let caption = tr!("The variables after the model's steps.");
    let table = ReportTable::new(caption, tr!("Variable"), &variables.correlations.rows);
    let format = NumberFormat::for_magnitude(
        moments
            .fitted_deviations
            .iter()
            .copied()
            .fold(f64::NAN, f64::min),
    );
    let table = add_moment_columns(table, moments, format);
    add_nonempty_columns(
        table,
        &[(tr!("wave|Shift"), &moments.shifts, NumberFormat::Fixed(2))],
    )
}

fn build_correlation_table(variables: &VariableComparison) -> ReportTable {
    const FORMAT: NumberFormat = NumberFormat::Fixed(2);
    let VariableComparison {
        correlations,
        fitted_correlations,
        ..
    } = variables;
    let caption = tr!(
        "Each variable's correlation with the scores here and, in brackets, in the fitted sample."
    );
    let mut table = ReportTable::new(caption, tr!("Variable"), &correlations.rows);
    for (axis, label) in correlations.columns.iter().enumerate() {
        let pairs = correlations
            .values
            .column(axis)
            .iter()
            .zip(fitted_correlations.values.column(axis));
        let cells = pairs.map(|(&wave, &fitted)| {
            let cell = Cell::from_formatted(format!(
                "{} ({})",
                format_decimal(wave, 2),
                format_decimal(fitted, 2)
            ));
            cell.with_number("", wave, FORMAT)
                .with_number(tr!("Fitted sample"), fitted, FORMAT)
        });
        table = table.with_column(format_axis_heading(label), cells);
    }
    table
}

fn build_congruence_table(axes: &[String], congruences: &[f64]) -> ReportTable {
    let note = tr!(
        "Scores are made from these variables, which keeps congruence high. It can show that an \
         axis has changed its meaning, but only a confirmatory analysis by group tests that it \
         has not."
    );
    ReportTable::new(
        tr!("How alike those correlations are."),
        tr!("wave|Axis"),
        &format_headings(axes),
    )
    .with_numbers(
        tr!("Tucker's congruence"),
        congruences,
        NumberFormat::Fixed(3),
    )
    .with_note(note)
}

fn build_percentage_table(caption: &str, corner: &str, groups: &GroupComparison) -> ReportTable {
    add_nonempty_columns(
        ReportTable::new(caption, corner, groups.get_labels()),
        &[
            (
                tr!("Fitted %"),
                &groups.fitted_percentages,
                NumberFormat::Fixed(1),
            ),
            (tr!("% here"), &groups.percentages, NumberFormat::Fixed(1)),
            (
                tr!("Difference in points"),
                &groups.differences,
                NumberFormat::Fixed(1),
            ),
        ],
    )
}

fn add_moment_columns(
    table: ReportTable,
    moments: &PairedMoments,
    format: NumberFormat,
) -> ReportTable {
    add_nonempty_columns(
        table,
        &[
            (tr!("Fitted mean"), &moments.fitted_means, format),
            (tr!("Fitted SD"), &moments.fitted_deviations, format),
            (tr!("Mean here"), &moments.means, format),
            (tr!("SD here"), &moments.deviations, format),
        ],
    )
}

fn format_headings(axes: &[String]) -> Vec<String> {
    axes.iter().map(|axis| format_axis_heading(axis)).collect()
}
