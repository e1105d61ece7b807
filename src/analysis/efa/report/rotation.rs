//! The section on the rotation.

use super::{ChapterWriter, ItemOrder};
use crate::analysis::common::rotation::Rotation;
use crate::analysis::efa::results::SolutionResults;
use crate::document::figure::{Guide, Point, ScatterPlot, Series};
use crate::document::{NumberFormat, Picture, ReportTable, Section};
use crate::i18n::{format_count, format_decimal, tr};
use crate::numeric::compute_max_magnitude;
use crate::results::Table;
use crate::stats::rotation::RotationSearch;

impl ChapterWriter<'_> {
    /// The section is empty for one factor.
    pub fn write_rotation(&self, solution: &SolutionResults, order: &ItemOrder) -> Section {
        let mut section = Section::new(tr!("Rotation"));
        let factor_count = solution.get_factor_labels().len();
        if factor_count < 2 {
            return section;
        }
        let Some(search) = &solution.rotation else {
            section.push_paragraph(match *self.keys.rotation {
                Rotation::Bifactor(_) | Rotation::Bigeomin { .. } if factor_count < 3 => {
                    tr!(
                        "The factors were not rotated, because a bifactor rotation needs three or \
                         more."
                    )
                }
                _ => tr!("The factors were not rotated."),
            });
            section.push_figure(
                "loading-plot",
                tr!("The items on the first two factors."),
                draw_loading_plot(tr!("Loadings"), &solution.pattern, solution, Vec::new()),
            );
            return section;
        };
        section.push_paragraph(self.describe_search(search, solution.has_converged));

        let guides = build_axis_guides(solution);
        let guide_note = if guides.is_empty() {
            ""
        } else {
            tr!(" The dashed lines are the rotated axes.")
        };
        section.push_figure(
            "before-rotation",
            tr!(
                "The items on the first two factors, before rotation.{}",
                guide_note
            ),
            draw_loading_plot(
                tr!("Loadings before rotation"),
                &solution.unrotated,
                solution,
                guides,
            ),
        );
        section.push_figure(
            "after-rotation",
            tr!("The items on the first two factors, after rotation."),
            draw_loading_plot(
                tr!("Loadings after rotation"),
                &solution.pattern,
                solution,
                Vec::new(),
            ),
        );
        let caption = tr!("Loadings before rotation.");
        section.push_table(
            order
                .tabulate_matrix(caption, &solution.unrotated, self.select_matrix_format())
                .into_collapsed(),
        );
        section.push_table(
            ReportTable::from_table(
                tr!("The rotation matrix."),
                tr!("Unrotated"),
                &solution.rotation_matrix,
                NumberFormat::Fixed(3),
            )
            .with_note(tr!(
                "The unrotated loadings times this matrix are the rotated ones."
            ))
            .into_collapsed(),
        );
        section
    }

    fn describe_search(&self, search: &RotationSearch, has_converged: bool) -> String {
        let criterion = match *self.keys.rotation {
            Rotation::Promax { .. } => "varimax".to_owned(),
            _ => self.keys.rotation.get_keyword(),
        };
        let agreement = if !has_converged {
            tr!("The solution did not converge.").to_owned()
        } else if search.start_count == 1 {
            tr!("Only one start was tried.").to_owned()
        } else if search.optimum_count == 1 {
            tr!(
                "All {starts} starts reached the same optimum.",
                starts = search.start_count
            )
        } else {
            tr!(
                "The {starts} starts reached {optima} different optima. The best is shown; it was \
                 found by {}.",
                format_count(search.best_start_count, "start"),
                starts = search.start_count,
                optima = search.optimum_count
            )
        };
        let [before, after] = search.criterion.map(|value| format_decimal(value, 4));
        tr!(
            "Rotation changes how the factors read, not how well they fit. The {criterion} \
             criterion went from {before} to {after}. {agreement}",
            criterion,
            before,
            after,
            agreement
        )
    }
}

/// The rotated axes in the plane of the unrotated ones. Empty for more than two factors, whose axes
/// leave that plane.
fn build_axis_guides(solution: &SolutionResults) -> Vec<Guide> {
    if solution.get_factor_labels().len() != 2 {
        return Vec::new();
    }
    let axes = solution.compute_rotated_axes();
    let factors = solution.get_factor_labels().iter().enumerate();
    factors
        .map(|(j, label)| Guide {
            direction: [axes[(0, j)], axes[(1, j)]],
            label: label.clone(),
        })
        .collect()
}

/// Plots the first two columns of `loadings`. The series are the items of factor 0, of factor 1 and
/// of all others.
fn draw_loading_plot(
    title: &str,
    loadings: &Table,
    solution: &SolutionResults,
    guides: Vec<Guide>,
) -> Picture {
    let build_point = |item: usize| {
        let [x, y] = [0, 1].map(|factor| loadings.values[(item, factor)]);
        let detail = tr!(
            "(loadings {} and {})",
            format_decimal(x, 2),
            format_decimal(y, 2)
        );
        Point {
            position: [x, y],
            label: loadings.rows[item].clone(),
            priority: x * x + y * y,
            detail,
        }
    };
    let build_series = |index: usize| {
        let name = if index < 2 {
            tr!("Mainly {}", solution.get_factor_labels()[index])
        } else {
            tr!("Mainly another factor").to_owned()
        };
        let items = (0..loadings.rows.len())
            .filter(|&item| solution.items.primary_factors[item].min(2) == index);
        Series {
            name,
            points: items.map(build_point).collect(),
            ..Series::default()
        }
    };
    ScatterPlot {
        title: title.to_owned(),
        axis_titles: [loadings.columns[0].clone(), loadings.columns[1].clone()],
        series: (0..3)
            .map(build_series)
            .filter(|series| !series.points.is_empty())
            .collect(),
        has_unit_circle: (0.2..=1.2).contains(&compute_max_magnitude(loadings.values.values())),
        guides,
        priority_criterion: tr!("lie furthest from the origin").to_owned(),
        ..ScatterPlot::default()
    }
    .draw_picture()
}
