//! The chapter of a factor analysis of mixed data.

use super::options::Famd;
use super::results::{FamdResults, PointTables};
use crate::analysis::common::categorical::maps::{add_variable_map, build_level_series};
use crate::analysis::common::geometric::chapter::aids::{
    Aids, PointKind, add_axis_columns, add_inertias,
};
use crate::analysis::common::geometric::chapter::{
    AxisKind, GeometricChapter, create_map_section, describe_no_structure,
};
use crate::analysis::common::geometric::factor_map::{FactorMap, describe_paths};
use crate::analysis::context::ChapterContext;
use crate::document::{ChapterBody, ReportTable, Section, sources};
use crate::i18n::{format_count, format_list, tr};

pub fn write_chapter(keys: &Famd, results: &FamdResults, context: ChapterContext) -> ChapterBody {
    let plot_data = results.common.plot_input.build_plot_data(
        context.dataset,
        &keys.output.maps,
        &keys.supplementary,
    );
    let p_value = Some(results.noise_test.p_value);
    let chapter = GeometricChapter::new(
        context,
        &results.common,
        &plot_data,
        AxisKind::Multivariate,
        p_value,
    );
    let clouds = [
        build_aids(
            PointKind::Variable,
            &results.numeric,
            results.average_contribution,
        ),
        build_aids(
            PointKind::Level,
            &results.levels,
            results.average_contribution,
        ),
    ];
    let variables =
        chapter.format_variable_count(results.numeric_count + results.categorical_count);
    let summary = if chapter.is_noise() {
        describe_no_structure(&variables)
    } else {
        chapter.write_summary(chapter.describe_retained_inertia(&variables), &clouds)
    };
    let conventions = [
        (true, tr!("Variances are divided by n, as FactoMineR does.")),
        (
            true,
            tr!("An axis has its largest contributor on the positive side."),
        ),
    ];
    let sections = vec![
        write_variables(results),
        write_inertia(results, &chapter),
        write_maps(results, &chapter, &clouds),
        write_interpretation(results, &chapter, &clouds),
        chapter.write_supplementary_section(""),
        write_methods(keys, results, &chapter),
        chapter.write_conventions(&keys.output, &conventions),
    ];
    ChapterBody { summary, sections }
}

fn build_aids(kind: PointKind, tables: &PointTables, average_contribution: f64) -> Aids<'_> {
    Aids::new(
        kind,
        &tables.coordinates,
        &tables.contributions,
        &tables.cos2,
        average_contribution,
    )
}

/// "3 numeric variables and 1 categorical variable"
fn format_variable_counts(results: &FamdResults) -> String {
    format_list([
        format_count(results.numeric_count, "numeric variable"),
        format_count(results.categorical_count, "categorical variable"),
    ])
}

fn write_variables(results: &FamdResults) -> Section {
    let mut section = Section::new(tr!("The variables"));
    section.push_paragraph(tr!(
        "The analysis describes {} by {}. Each numeric variable is standardised, and each level's \
         indicator is divided by the root of its share. So no variable of either type can bring \
         more than 1 to an axis.",
        format_count(results.common.size.n.round() as usize, "person"),
        format_variable_counts(results)
    ));
    section.push_table(results.frequencies.to_report_table());
    section
}

fn write_inertia(results: &FamdResults, chapter: &GeometricChapter) -> Section {
    let mut section = Section::new(tr!("Inertia"));
    let retention = tr!(
        "The analysis keeps {axes}, with {share} of the total.",
        axes = format_count(chapter.axis_count(), "axis"),
        share = chapter.format_retained_share()
    );
    let guideline = tr!("An axis with an inertia under 1 says less than one variable does.");
    section.push_paragraph(format!("{retention} {guideline}"));
    if let Some(paragraph) = chapter.describe_noise_test() {
        section.push_paragraph(paragraph);
    }
    let reference_line = Some((1.0, tr!("One variable's worth").to_owned()));
    add_inertias(
        &mut section,
        &results.inertias,
        chapter.axis_count(),
        &[],
        reference_line,
    );
    section
}

fn write_maps(
    results: &FamdResults,
    chapter: &GeometricChapter,
    [numeric, levels]: &[Aids; 2],
) -> Section {
    let mut section = create_map_section(chapter.is_noise());
    for map in FactorMap::list_maps(chapter.plot_data) {
        let arrows = map.build_active_series(tr!("Active variables"), numeric.coordinates, numeric);
        map.add_circle(
            &mut section,
            arrows,
            Some(numeric.cos2),
            results.common.get_supplementary_correlations(),
        );

        let mut series = build_level_series(&map, levels);
        series.push(map.build_passive_series(
            tr!("Supplementary levels"),
            results.common.get_supplementary_coordinates(),
        ));
        let explanation = tr!("Each level lies at the mean of the individuals who chose it.");
        let caption = [
            explanation,
            describe_paths(&series),
            &map.describe_low_cos2(&[levels.cos2]),
        ]
        .concat();
        map.add_individuals(
            &mut section,
            "individuals",
            tr!("The individuals with the levels"),
            &caption,
            series,
        );
        map.add_groupings(&mut section);

        let caption = tr!(
            "A variable's place on an axis is its r² if it is numeric, and its η² if it is \
             categorical."
        );
        add_variable_map(&mut section, &map, &results.links, &results.common, caption);
    }
    section
}

fn write_interpretation(
    results: &FamdResults,
    chapter: &GeometricChapter,
    clouds: &[Aids],
) -> Section {
    let mut section = chapter.write_interpretation(clouds);
    let caption = tr!("How closely each variable follows each axis.");
    let table = ReportTable::new(caption, tr!("Variable"), &results.links.rows);
    let note = tr!(
        "This is r² for a numeric variable and η² for a categorical one. Each column sums to the \
         axis's inertia."
    );
    section.push_table(add_axis_columns(table, &results.links).with_note(note));
    section
}

fn write_methods(keys: &Famd, results: &FamdResults, chapter: &GeometricChapter) -> Section {
    let mut methods = chapter.begin_methods(&keys.common, &keys.supplementary, true);
    let source = methods.cite_source(&sources::PAGES_2004);
    methods.push_sentence(tr!(
        "A factor analysis of mixed data {source} was run on {}.",
        format_variable_counts(results),
        source
    ));
    methods.push_sentence(tr!(
        "The solution was fixed at {axes}, with {share} of the inertia.",
        axes = format_count(chapter.axis_count(), "axis"),
        share = chapter.format_retained_share()
    ));
    chapter.end_methods(methods)
}
