//! The chapter of a correspondence analysis.

mod maps;
mod table;

use super::input::SIDES;
use super::options::Ca;
use super::results::{CaResults, IndependenceTest};
use crate::analysis::common::geometric::chapter::aids::{Aids, add_inertias};
use crate::analysis::common::geometric::chapter::{AxisKind, GeometricChapter, format_labels};
use crate::analysis::context::ChapterContext;
use crate::diagnostic::{WarningCode, WarningList};
use crate::document::{ChapterBody, NumberFormat, ReportTable, Section, sources};
use crate::i18n::{
    capitalize_first, format_chi_square, format_count, format_decimal, format_integer, quote_name,
    quote_names, tr, translate,
};

/// The table of supplementary points is truncated to this many axes.
const MAX_SUPPLEMENTARY_AXES: usize = 5;

struct CaChapter<'a> {
    keys: &'a Ca,
    results: &'a CaResults,
    common: GeometricChapter<'a>,
    /// The names of the two variables or, for a table in the file, "Rows" and "Columns".
    titles: [String; 2],
}

pub fn write_chapter(keys: &Ca, results: &CaResults, context: ChapterContext) -> ChapterBody {
    let plot_data = results.common.plot_input.build_plot_data(
        context.dataset,
        &keys.output.maps,
        &keys.supplementary.common,
    );
    let common = GeometricChapter::new(
        context,
        &results.common,
        &plot_data,
        AxisKind::ContingencyTable,
        None,
    );
    let variables = keys.get_variable_names();
    let titles = variables
        .unwrap_or([tr!("Rows"), tr!("Columns")])
        .map(str::to_owned);
    let chapter = CaChapter {
        keys,
        results,
        common,
        titles,
    };
    let mut sections = vec![chapter.write_table_section()];
    let mut summary = chapter.describe_association();
    if let Some(caveat) = chapter.get_test_caveat() {
        summary = format!("{summary} {caveat}");
    }
    if let [Some(rows), Some(columns)] = results.sides.each_ref().map(|side| side.cloud.as_ref()) {
        let aids = [(0, rows), (1, columns)].map(|(side, cloud)| {
            let mut aids = Aids::from_cloud(SIDES[side], cloud);
            aids.variable = variables.map(|names| names[side]);
            aids
        });
        if !common.is_noise() {
            let retained = tr!(
                "With {axes}, the analysis shows {} of the inertia.",
                common.format_retained_share(),
                axes = format_count(common.axis_count(), "axis")
            );
            summary = common.write_summary(format!("{summary} {retained}"), &aids);
        }
        sections.extend([
            chapter.write_inertia(),
            chapter.write_maps(&aids, columns),
            common.write_interpretation(&aids),
            chapter.write_supplementary_points(),
            common.write_supplementary_section(tr!(
                "A person's scores are the coordinates of their row."
            )),
        ]);
    }
    sections.extend([chapter.write_methods(), chapter.write_conventions()]);
    ChapterBody { summary, sections }
}

fn format_test(test: &IndependenceTest) -> String {
    format_chi_square([test.chi_square, test.df, test.p_value], 2)
}

fn get_supplementary_title(side: usize) -> &'static str {
    [tr!("Supplementary rows"), tr!("Supplementary columns")][side]
}

impl CaChapter<'_> {
    fn has_warning(&self, code: WarningCode) -> bool {
        self.common.context.warnings.has_code(code)
    }

    fn describe_association(&self) -> String {
        let sides = capitalize_first(&match self.keys.get_variable_names() {
            Some(names) => format_labels(names, &self.common.context.dataset.labels),
            None => tr!("the rows and the columns").to_owned(),
        });
        if self.has_warning(WarningCode::NoAssociation) {
            return tr!(
                "{sides} are exactly independent, so there is no axis and no map.",
                sides
            );
        }
        let Some(test) = &self.results.test else {
            return tr!(
                "The table has an inertia of {}. Its cells are not whole counts, so nothing can \
                 say whether that is more than chance.",
                format_decimal(self.results.total_inertia, 4)
            );
        };
        if !test.is_significant() {
            return tr!(
                "{sides} show no association beyond what chance gives ({test}). The axes were \
                 computed as the plan asks, but they are not a finding.",
                sides,
                test = format_test(test)
            );
        }
        let v = format_decimal(self.results.cramers_v, 2);
        let association = if test.is_highly_significant() {
            tr!(
                "{sides} are associated ({test}; Cramér's V = {v}).",
                sides,
                test = format_test(test),
                v
            )
        } else {
            tr!(
                "{sides} may be associated, but the evidence is weak ({test}; Cramér's V = {v}).",
                sides,
                test = format_test(test),
                v
            )
        };
        if !test.has_negligible_effect() {
            return association;
        }
        let caveat = tr!(
            "By Cohen's (1988) rule of thumb the effect is less than small, however clear its map."
        );
        format!("{association} {caveat}")
    }

    /// Why the chi-square test that the summary quotes may not be valid.
    fn get_test_caveat(&self) -> Option<&'static str> {
        if self.has_warning(WarningCode::NoAssociation) {
            None
        } else if self.has_warning(WarningCode::MaybePercentages) {
            Some(tr!(
                "The cells may be percentages, in which case that test does not hold."
            ))
        } else if self.has_warning(WarningCode::SmallExpected) {
            Some(tr!(
                "Some expected counts are small, so that test is only rough."
            ))
        } else {
            None
        }
    }

    fn write_inertia(&self) -> Section {
        let CaResults {
            inertias,
            test,
            average_inertia,
            ..
        } = self.results;
        let axes = format_count(self.common.axis_count(), "axis");
        let share = self.common.format_retained_share();
        let definition = tr!(
            "The analysis divides the total inertia among axes, each of which takes as much as it \
             can of what is left."
        );
        let retained = match self.keys.fixed_axis_count() {
            Some(_) => tr!(
                "The analysis keeps {axes}, with {share} of the total.",
                axes,
                share
            ),
            None => tr!(
                "Keeping the axes above the average inertia, and at least one, gives {axes}, with \
                 {share} of the total.",
                axes,
                share
            ),
        };
        let mut sentences = vec![definition.to_owned(), retained];
        let significant_count = test.as_ref().map_or(0, |test| test.significant_axis_count);
        if significant_count == inertias.eigenvalues.len() {
            let sentence = tr!(
                "By the chi-square of the remainder, every axis that was computed stands out from \
                 chance."
            );
            sentences.push(sentence.to_owned());
        } else if significant_count > 0 {
            sentences.push(tr!(
                "Beyond {}, no more inertia is left than chance would give, by the chi-square of \
                 the remainder.",
                format_count(significant_count, "axis")
            ));
        }
        let mut section = Section::new(tr!("Inertia"));
        section.push_paragraph(sentences.join(" "));
        let reference = (*average_inertia, tr!("Average inertia").to_owned());
        add_inertias(
            &mut section,
            inertias,
            self.common.axis_count(),
            &[],
            Some(reference),
        );
        section
    }

    fn write_supplementary_points(&self) -> Section {
        let mut section = Section::new(tr!("Supplementary rows and columns"));
        for (side, results) in self.results.sides.iter().enumerate() {
            let Some(points) = &results.supplementary else {
                continue;
            };
            if section.blocks.is_empty() {
                section.push_paragraph(tr!("These points did not shape the axes. Each is placed \
                                            by its own profile, and is read as an active point \
                                            of its kind is. One that lies near the origin has \
                                            nearly the average profile."));
            }
            let caption = format!("{}.", get_supplementary_title(side));
            let row_heading = capitalize_first(translate(SIDES[side].as_str()));
            let mut table = ReportTable::new(caption, &row_heading, &points.coordinates.rows);
            for axis in 0..self.common.axis_count().min(MAX_SUPPLEMENTARY_AXES) {
                let coordinate_heading = format!("{} {}", tr!("Coordinate"), axis + 1);
                table = table
                    .with_numbers(
                        coordinate_heading,
                        points.coordinates.values.column(axis),
                        NumberFormat::Fixed(3),
                    )
                    .with_numbers(
                        format!("cos² {}", axis + 1),
                        points.cos2.values.column(axis),
                        NumberFormat::Fixed(2),
                    );
            }
            section.push_table(table);
        }
        section
    }

    fn write_methods(&self) -> Section {
        let Self {
            keys,
            results,
            common,
            ..
        } = self;
        let mut methods = common.begin_methods(&keys.common, &keys.supplementary.common, true);
        let [rows, columns] = results.get_shape().map(format_integer);
        let source = methods.cite_source(&sources::GREENACRE_2007);
        methods.push_sentence(match keys.get_variable_names() {
            Some([row_variable, column_variable]) => tr!(
                "A correspondence analysis {source} was run on the {rows} × {columns} table of {} \
                 by {}.",
                quote_name(row_variable),
                quote_name(column_variable),
                source,
                rows,
                columns
            ),
            None => {
                tr!(
                    "A correspondence analysis {source} was run on a {rows} × {columns} table.",
                    source,
                    rows,
                    columns
                )
            }
        });
        let margin_warnings = common
            .context
            .warnings
            .iter()
            .filter(|warning| warning.code == WarningCode::PrintedMargin);
        let margins: Vec<&String> = margin_warnings
            .flat_map(|warning| &warning.subjects)
            .collect();
        if !margins.is_empty() {
            methods.push_sentence(tr!(
                "Printed totals or bases were left out: {}.",
                quote_names(margins)
            ));
        }
        if let Some(test) = &results.test {
            methods.push_sentence(tr!(
                "Pearson's test of independence gave {}.",
                format_test(test)
            ));
            methods.add_reference(&sources::COHEN_1988);
        }
        if common.axis_count() > 0 {
            let axes = format_count(common.axis_count(), "axis");
            let share = common.format_retained_share();
            methods.push_sentence(match keys.fixed_axis_count() {
                Some(_) => tr!(
                    "The solution was fixed at {axes}, with {share} of the inertia.",
                    axes,
                    share
                ),
                None => tr!(
                    "Keeping the axes above the average inertia, and at least one, led to {axes}, \
                     with {share} of the inertia.",
                    axes,
                    share
                ),
            });
        }
        let supplementary = results
            .sides
            .iter()
            .filter_map(|side| side.supplementary.as_ref());
        let labels: Vec<&String> = supplementary
            .flat_map(|points| &points.coordinates.rows)
            .collect();
        if !labels.is_empty() {
            methods.push_sentence(tr!(
                "Supplementary points were projected afterwards: {}.",
                quote_names(labels)
            ));
        }
        common.end_methods(methods)
    }

    fn write_conventions(&self) -> Section {
        let is_tested = self.results.test.is_some();
        let ca_conventions = [
            (
                true,
                tr!("Tables give principal coordinates. Each map's caption names its scaling."),
            ),
            (
                is_tested,
                tr!("The chi-square has no continuity correction, and is judged at the 5% level."),
            ),
            (
                true,
                tr!("An axis has its largest contributor on the positive side."),
            ),
        ];
        self.common
            .write_conventions(&self.keys.output, &ca_conventions)
    }
}
