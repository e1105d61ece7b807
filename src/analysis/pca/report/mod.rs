//! The chapter of a principal component analysis.

mod maps;

use super::options::{Association, Pca};
use super::results::{PcaResults, RotationResults};
use crate::analysis::common::axes::format_axis_heading;
use crate::analysis::common::geometric::chapter::aids::{Aids, MAX_EXPANDED_ROWS, PointKind};
use crate::analysis::common::geometric::chapter::{
    AxisKind, GeometricChapter, describe_no_structure,
};
use crate::analysis::common::report::columns::add_nonempty_columns;
use crate::analysis::common::report::conventions;
use crate::analysis::common::report::loadings::{add_rotation_sentence, draw_heat_map};
use crate::analysis::common::report::questions::add_wording_column;
use crate::analysis::common::retention::report::format_rule_name;
use crate::analysis::common::supplementary::report::localize_axis_headings;
use crate::analysis::context::ChapterContext;
use crate::diagnostic::{WarningCode, WarningList};
use crate::document::{Block, ChapterBody, NumberFormat, ReportTable, Section, sources};
use crate::i18n::{format_count, quote_name, tr};

struct PcaChapter<'a> {
    keys: &'a Pca,
    results: &'a PcaResults,
    common: GeometricChapter<'a>,
}

pub fn write_chapter(keys: &Pca, results: &PcaResults, context: ChapterContext) -> ChapterBody {
    let plot_data = results.common.plot_input.build_plot_data(
        context.dataset,
        &keys.output.maps,
        &keys.supplementary,
    );
    let common = GeometricChapter {
        is_rotated: results.get_rotation().is_some(),
        has_parallel_analysis: results.retention.parallel.is_some(),
        ..GeometricChapter::new(
            context,
            &results.common,
            &plot_data,
            AxisKind::Component,
            Some(results.noise.p_value),
        )
    };
    let chapter = PcaChapter {
        keys,
        results,
        common,
    };
    let variables = common.format_variable_count(keys.active.len());
    let mut sections = vec![chapter.write_variables(), chapter.write_retention()];
    let summary = if let Some(components) = &results.components {
        let aids = Aids::new(
            PointKind::Variable,
            &components.loadings,
            &components.contributions,
            &components.cos2,
            components.average_contribution,
        );
        if let Some(rotation) = &components.rotation {
            sections.push(chapter.write_rotation(rotation));
        }
        sections.push(chapter.write_maps(components, &aids));
        sections.push(chapter.write_interpretation(aids));
        sections.push(common.write_supplementary_section(""));
        chapter.write_summary(&variables, aids)
    } else {
        let rule = results
            .retention
            .deciding_rule
            .expect("a fixed `factors` retains at least one component");
        tr!(
            "No component was kept: {} finds none in the {variables}.",
            format_rule_name(rule),
            variables
        )
    };
    sections.extend([chapter.write_methods(), chapter.write_conventions()]);
    ChapterBody { summary, sections }
}

impl PcaChapter<'_> {
    fn write_summary(&self, variables: &str, aids: Aids) -> String {
        if self.common.is_noise() {
            return describe_no_structure(variables);
        }
        let opening = tr!(
            "With {}, the analysis shows {} of the variance of the {variables}.",
            format_count(self.common.axis_count(), "component"),
            self.common.format_retained_share(),
            variables
        );
        let mut sentences = vec![self.common.write_summary(opening, &[aids])];
        if let Some(warning) = self
            .common
            .context
            .warnings
            .find_code(WarningCode::DominantVariable)
        {
            sentences.push(warning.message.clone());
        }
        let (min_count, max_count) = self.results.retention.get_count_range();
        if min_count < max_count {
            sentences.push(tr!(
                "The rules disagree on the number of components, from {fewest} to {most}.",
                fewest = min_count,
                most = max_count
            ));
        }
        sentences.join(" ")
    }

    fn write_variables(&self) -> Section {
        let mut section = Section::new(tr!("The variables"));
        let opening = tr!(
            "A principal component is a weighted sum of the {} that holds as much of their \
             variance as it can, beyond what the earlier ones hold. Each component is an axis of \
             the maps.",
            format_count(self.keys.active.len(), "variable")
        );
        let scaling = match *self.keys.correlation {
            Association::Pearson => {
                tr!(
                    "The analysis reads their correlations, so each counts alike whatever its \
                     unit."
                )
            }
            Association::Covariance => {
                tr!(
                    "The analysis reads their covariances, so those that vary most count most, \
                     and units matter."
                )
            }
        };
        section.push_paragraph(format!("{opening} {scaling}"));

        let variables = &self.results.variables;
        let mut table = ReportTable::new(
            tr!("The active variables."),
            tr!("Variable"),
            &variables.names,
        );
        table = add_wording_column(table, &variables.names, &self.common.context.dataset.labels);
        table.is_collapsed = variables.names.len() > MAX_EXPANDED_ROWS;
        section.push_table(add_nonempty_columns(
            table,
            &[
                (tr!("Mean"), &variables.means, NumberFormat::Fixed(3)),
                (
                    tr!("SD"),
                    &variables.standard_deviations,
                    NumberFormat::Fixed(3),
                ),
                (
                    tr!("Share of its variance kept"),
                    &variables.communalities,
                    NumberFormat::Fixed(3),
                ),
            ],
        ));
        if let Some(correlations) = &self.results.correlations {
            let title = tr!("The correlations between the variables");
            let figure = draw_heat_map(title, tr!("Correlation"), correlations, 1.0);
            section.push_figure("correlations", format!("{title}."), figure);
        }
        section
    }

    fn write_retention(&self) -> Section {
        let mut section = self.results.retention.write_section();
        if let Some(paragraph) = self.common.describe_noise_test() {
            section.blocks.insert(1, Block::Paragraph(paragraph));
        }
        section
    }

    fn write_rotation(&self, rotation: &RotationResults) -> Section {
        let mut section = Section::new(tr!("Rotation"));
        section.push_paragraph(tr!(
            "The components are turned by {}, so that each follows a few variables closely. They \
             hold the same variance in all, shared out anew, so they are no longer principal \
             components. Their scores have variance 1.",
            quote_name(self.keys.rotation.get_keyword())
        ));
        let labels: Vec<String> = rotation
            .labels
            .iter()
            .map(|label| format_axis_heading(label))
            .collect();
        section.push_table(add_nonempty_columns(
            ReportTable::new(
                tr!("The variance of the rotated components."),
                tr!("Component"),
                &labels,
            ),
            &[
                (tr!("Variance"), &rotation.variances, NumberFormat::Fixed(3)),
                ("%", &rotation.percentages, NumberFormat::Fixed(1)),
            ],
        ));
        if let Some(oblique) = &rotation.oblique {
            let table = ReportTable::new(
                tr!("The correlations between the components."),
                tr!("Component"),
                &labels,
            )
            .with_all_columns(
                &localize_axis_headings(&oblique.component_correlations),
                NumberFormat::Fixed(3),
            );
            section.push_table(table.with_note(tr!(
                "The maps draw these axes at right angles although \
                                     they correlate, so an arrow can pass the circle, and \
                                     a variable's cos² do not add up over axes."
            )));
        }
        section
    }

    fn write_interpretation(&self, aids: Aids) -> Section {
        let mut section = self.common.write_interpretation(&[aids]);
        for (count, loadings) in &self.results.compared_loadings {
            let caption = tr!(
                "For comparison, the loadings of {}.",
                format_count(*count, "component")
            );
            let table = ReportTable::from_table(
                caption,
                tr!("Variable"),
                &localize_axis_headings(loadings),
                NumberFormat::Fixed(3),
            );
            section.push_table(table.into_collapsed());
        }
        section
    }

    fn write_methods(&self) -> Section {
        let Self {
            keys,
            results,
            common,
        } = self;
        let mut methods = common.begin_methods(&keys.common, &keys.supplementary, true);
        let source = methods.cite_source(&sources::HOTELLING_1933);
        methods.push_sentence(tr!(
            "A principal component analysis {source} was run on the {} of {}.",
            if *keys.correlation == Association::Covariance {
                tr!("covariances")
            } else {
                tr!("correlations")
            },
            format_count(keys.active.len(), "variable"),
            source
        ));
        results.retention.write_methods(&mut methods);
        if results.components.is_some() {
            methods.push_sentence(tr!(
                "The solution held {} of the variance.",
                common.format_retained_share()
            ));
        }
        if let Some(rotation) = results.get_rotation() {
            add_rotation_sentence(&mut methods, &keys.rotation, rotation.start_count);
        }
        common.end_methods(methods)
    }

    fn write_conventions(&self) -> Section {
        let GeometricChapter {
            context,
            is_rotated,
            has_parallel_analysis,
            ..
        } = self.common;
        let plan = context.run.plan;
        let seed = conventions::describe_seed(plan.seed);
        let pca_conventions = [
            (
                !plan.data.layout.is_matrix(),
                tr!("Variances and covariances are divided by n − 1."),
            ),
            (
                !is_rotated,
                tr!("A loading is an eigenvector's element times the root of its eigenvalue."),
            ),
            (
                is_rotated,
                conventions::describe_normalization(&self.keys.rotation),
            ),
            (is_rotated || has_parallel_analysis, &seed),
            (
                true,
                tr!("A component is signed so that its loadings sum positive."),
            ),
        ];
        self.common
            .write_conventions(&self.keys.output, &pca_conventions)
    }
}
