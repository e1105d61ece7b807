//! The chapter of a multiple correspondence analysis.

mod maps;
mod methods;

use std::cmp::Ordering;

use super::fit::TARGET_PERCENT;
use super::options::{InertiaMethod, Mca};
use super::results::{AxisTables, McaResults, PassiveLevels};
use crate::analysis::common::categorical::options::MissingPolicy;
use crate::analysis::common::geometric::chapter::aids::{
    Aids, PointKind, add_axis_columns, add_inertias,
};
use crate::analysis::common::geometric::chapter::{
    AxisKind, GeometricChapter, describe_no_structure,
};
use crate::analysis::context::ChapterContext;
use crate::document::{ChapterBody, NumberFormat, ReportTable, Section};
use crate::i18n::{format_count, format_decimal, format_percent, tr};

/// A Burt table of more levels is too wide for a page.
const MAX_BURT_LEVELS: usize = 12;
/// The table of passive levels has two columns for each of at most this many axes.
const MAX_PASSIVE_AXES: usize = 5;

pub fn write_chapter(keys: &Mca, results: &McaResults, context: ChapterContext) -> ChapterBody {
    let plot_data = results.common.plot_input.build_plot_data(
        context.dataset,
        &keys.output.maps,
        &keys.supplementary.common,
    );
    let p_value = Some(results.noise_test.p_value);
    let chapter = GeometricChapter::new(
        context,
        &results.common,
        &plot_data,
        AxisKind::Multivariate,
        p_value,
    );
    let variables = chapter.format_variable_count(results.variable_count);

    let mut sections = vec![write_levels(keys, results)];
    let summary = if let Some(tables) = &results.axis_tables {
        let levels = Aids::from_cloud(PointKind::Level, &tables.levels);
        sections.push(write_inertia(keys, results, &chapter));
        sections.push(maps::write_section(&chapter, results, tables, &levels));
        sections.push(write_interpretation(&chapter, tables, levels));
        if let Some(passive_levels) = &tables.passive_levels {
            sections.push(write_passive_levels(passive_levels));
        }
        sections.push(chapter.write_supplementary_section(tr!(
            "Mean scores are put on the scale of the \
                                                     levels, so each is the group's place on \
                                                     their map."
        )));
        write_summary(results, &chapter, levels, &variables)
    } else {
        tr!(
            "The {variables} give no axis above the average inertia, so there is no map.",
            variables
        )
    };
    sections.push(methods::write_methods(keys, results, &chapter));
    sections.push(methods::write_conventions(keys, results, &chapter));
    ChapterBody { summary, sections }
}

fn write_summary(
    results: &McaResults,
    chapter: &GeometricChapter,
    levels: Aids,
    variables: &str,
) -> String {
    if chapter.is_noise() {
        return describe_no_structure(variables);
    }
    let opening = match results.inertia.retained_greenacre_share {
        Some(share) => tr!(
            "With {axes}, the analysis shows {share} of the association among the {variables}, by \
             Greenacre's adjustment.",
            axes = format_count(chapter.axis_count(), "axis"),
            share = format_percent(share),
            variables
        ),
        None => chapter.describe_retained_inertia(variables),
    };
    chapter.write_summary(opening, &[levels])
}

fn describe_missing_values(keys: &Mca, results: &McaResults) -> &'static str {
    match *keys.missing {
        MissingPolicy::Passive | MissingPolicy::Level if !results.has_missing_values => {
            tr!("No answer was missing.")
        }
        MissingPolicy::Passive => {
            tr!(
                "Any missing answer was a passive level: the person stayed, and the answer was \
                 not fitted."
            )
        }
        MissingPolicy::Level => tr!("Any missing answer counted as one more level."),
        MissingPolicy::Listwise => {
            tr!("Only the rows that answered every active variable were used.")
        }
    }
}

/// A sentence for each merger of rare levels.
fn describe_mergers(keys: &Mca, results: &McaResults) -> Vec<String> {
    let min_group_size = keys.supplementary.common.min_group_size();
    results
        .diagnostics
        .coding
        .mergers
        .iter()
        .map(|merger| merger.to_sentence(min_group_size))
        .collect()
}

fn describe_method(method: InertiaMethod) -> &'static str {
    match method {
        InertiaMethod::Indicator => tr!("The inertias are those of the indicator matrix."),
        InertiaMethod::Burt => {
            tr!("The inertias are those of the Burt table: the squares of the indicator matrix's.")
        }
        InertiaMethod::Adjusted => {
            tr!(
                "The inertias are Greenacre's adjusted ones, whose percentages need not sum to \
                 100."
            )
        }
    }
}

fn write_levels(keys: &Mca, results: &McaResults) -> Section {
    let mut section = Section::new(tr!("The levels"));
    let opening = tr!(
        "The analysis describes {} by {} of {}. It places people together when they chose the \
         same levels, and levels together when the same people chose them.",
        format_count(results.common.size.n.round() as usize, "person"),
        format_count(results.active_level_count, "active level"),
        format_count(results.variable_count, "variable")
    );
    let mut paragraph = format!("{opening} {}", describe_missing_values(keys, results));
    if results.passive_level_count > 0 {
        paragraph += &tr!(
            " With {} left passive, it is a specific MCA (Le Roux & Rouanet, 2010).",
            format_count(results.passive_level_count, "level")
        );
    }
    section.push_paragraph(paragraph);
    let mergers = describe_mergers(keys, results);
    if !mergers.is_empty() {
        section.push_list(mergers);
    }
    section.push_table(results.frequencies.to_report_table());
    if let Some(burt_table) = results
        .burt_table
        .as_ref()
        .filter(|table| table.rows.len() <= MAX_BURT_LEVELS)
    {
        let caption = tr!("The Burt table: how many chose each pair of levels.");
        section.push_table(ReportTable::from_table(
            caption,
            tr!("Level"),
            burt_table,
            NumberFormat::Count,
        ));
    }
    section
}

/// Explains why `DimensionRule::Auto` retained `retained_count` axes.
fn explain_auto_rule(retained_count: usize, target_count: usize) -> String {
    if target_count == 0 {
        return tr!(
            "No axis has any modified inertia, so the default keeps only enough for a map."
        )
        .to_owned();
    }
    let target = tr!(
        "It takes {} to reach {TARGET_PERCENT}% of Benzécri's modified inertia.",
        format_count(target_count, "axis"),
        TARGET_PERCENT
    );
    let limit = match retained_count.cmp(&target_count) {
        Ordering::Equal => return target,
        Ordering::Greater => tr!("The default keeps at least two, for a map."),
        Ordering::Less => {
            tr!("Past the first two, the default keeps only those that stand out from noise.")
        }
    };
    format!("{target} {limit}")
}

fn write_inertia(keys: &Mca, results: &McaResults, chapter: &GeometricChapter) -> Section {
    let inertia = &results.inertia;
    let mut sentences = vec![
        describe_method(keys.method).to_owned(),
        tr!(
            "Benzécri's (1979) rule of thumb reads only the axes whose indicator inertia exceeds \
             1/Q = {}, where Q is the number of variables. Here that gives {}; even noise puts \
             nearly half the axes above that bound.",
            format_decimal(inertia.average, 4),
            format_count(inertia.above_average_count, "axis")
        ),
    ];
    if keys.dimensions.is_auto() {
        sentences.push(explain_auto_rule(
            chapter.axis_count(),
            inertia.target_axis_count,
        ));
    }
    sentences.push(tr!(
        "The analysis keeps {axes}, with {share} of the total.",
        axes = format_count(chapter.axis_count(), "axis"),
        share = chapter.format_retained_share()
    ));
    let mut section = Section::new(tr!("Inertia"));
    section.push_paragraph(sentences.join(" "));
    if let Some(paragraph) = chapter.describe_noise_test() {
        section.push_paragraph(paragraph);
    }
    if keys.method != InertiaMethod::Adjusted {
        section.push_paragraph(tr!("Low percentages are normal in an MCA, and do not \
                                    mean a poor map: the total inertia grows with the \
                                    number of levels, however the answers are related. \
                                    Benzécri's percentages correct for this and are \
                                    optimistic. Greenacre's (2007) are shares of the \
                                    association between different variables, however \
                                    slight that is."));
    }
    let reference_line = match keys.method {
        InertiaMethod::Indicator => Some((inertia.average, "1/Q")),
        InertiaMethod::Burt => Some((inertia.squared_average, "1/Q²")),
        InertiaMethod::Adjusted => None,
    };
    let reference_line =
        reference_line.map(|(value, bound)| (value, tr!("Benzécri's bound, {bound}", bound)));
    let adjusted_percentages = [
        (tr!("Benzécri's %"), inertia.benzecri_percentages.as_slice()),
        (
            tr!("Greenacre's %"),
            inertia.greenacre_percentages.as_slice(),
        ),
    ];
    add_inertias(
        &mut section,
        &inertia.table,
        chapter.axis_count(),
        &adjusted_percentages,
        reference_line,
    );
    section
}

fn write_interpretation(chapter: &GeometricChapter, tables: &AxisTables, levels: Aids) -> Section {
    let mut section = chapter.write_interpretation(&[levels]);
    let table = ReportTable::new(
        tr!("How closely each variable follows each axis."),
        tr!("Variable"),
        &tables.eta2.rows,
    );
    let note =
        tr!("η² is the share of an axis's variance that lies between the variable's levels.");
    section.push_table(add_axis_columns(table, &tables.eta2).with_note(note));
    section
}

fn write_passive_levels(
    PassiveLevels {
        coordinates,
        v_tests,
    }: &PassiveLevels,
) -> Section {
    let mut table = ReportTable::new(
        tr!("The passive levels, which did not shape the axes."),
        tr!("Level"),
        &coordinates.rows,
    );
    for axis in 0..coordinates.columns.len().min(MAX_PASSIVE_AXES) {
        let format_heading = |name: &str| format!("{name} {}", axis + 1);
        table = table
            .with_numbers(
                format_heading(tr!("Coordinate")),
                coordinates.values.column(axis),
                NumberFormat::Fixed(3),
            )
            .with_numbers(
                format_heading(tr!("v-test")),
                v_tests.values.column(axis),
                NumberFormat::Salient(1, 1.96),
            );
    }
    let mut section = Section::new(tr!("Passive levels"));
    section.push_table(
        table.with_note(tr!("A v-test beyond ±1.96 marks a level that lies \
                             farther from the centre than a random group of its \
                             size would.")),
    );
    section
}
