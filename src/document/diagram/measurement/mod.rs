//! The diagram of a measurement model. Items are in a column on the right and factors to their left, so that the
//! figure grows downwards with the number of items and keeps its width.

mod layout;
mod links;

use layout::Layout;

use crate::document::Picture;
use crate::document::figure::WIDTH;
use crate::document::figure::canvas::{Anchor, Canvas, Font, Stroke, palette};
use crate::i18n::tr;
use crate::results::Table;

/// A diagram over any of these limits is illegible, and is omitted.
const MAX_OBSERVED_VARIABLES: usize = 150;
const MAX_FACTORS: usize = 20;
const MAX_LINKS: usize = 600;

/// Variables are indexed in this order: the observed ones, then the factors.
#[derive(Default)]
pub struct MeasurementDiagram {
    pub observed: Vec<String>,
    pub factors: Vec<String>,
    pub loadings: Vec<Link>,
    /// The small cross-loadings of an exploratory model, which are faint and have no label.
    pub minor_loadings: Vec<Link>,
    /// The `(from, to)` of each loading that places its item, even if another loading is larger.
    pub targets: Vec<(usize, usize)>,
    pub correlations: Vec<Link>,
    /// Names the group, in a multigroup model.
    pub group_label: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    /// The standardised estimate.
    pub value: f64,
}

impl MeasurementDiagram {
    /// The loadings in `pattern` whose absolute value reaches `threshold`, and the non-zero factor
    /// `correlations`.
    pub fn from_salient_loadings(
        pattern: &Table,
        correlations: Option<&Table>,
        threshold: f64,
    ) -> Self {
        let item_count = pattern.rows.len();
        let cells = (0..pattern.columns.len()).flat_map(|j| (0..item_count).map(move |i| (i, j)));
        let loadings = cells.map(|(i, j)| Link {
            from: item_count + j,
            to: i,
            value: pattern.values[(i, j)],
        });
        let mut loadings: Vec<Link> = loadings
            .filter(|link| link.value.abs() >= threshold)
            .collect();
        loadings.sort_by(|a, b| {
            a.from
                .cmp(&b.from)
                .then(b.value.abs().total_cmp(&a.value.abs()))
        });
        let pairs = correlations
            .into_iter()
            .flat_map(|table| table.values.below_diagonal());
        let correlations = pairs.map(|(i, j, value)| Link {
            from: item_count + j,
            to: item_count + i,
            value,
        });
        Self {
            observed: pattern.rows.clone(),
            factors: pattern.columns.clone(),
            loadings,
            correlations: correlations
                .filter(|link| link.value.abs() > 1e-9)
                .collect(),
            ..Self::default()
        }
    }

    /// Returns `None` if the diagram has no link, or is over a size limit.
    pub fn draw(&self) -> Option<Picture> {
        let link_count = self.loadings.len() + self.correlations.len();
        if link_count == 0
            || link_count > MAX_LINKS
            || self.observed.len() > MAX_OBSERVED_VARIABLES
            || self.factors.len() > MAX_FACTORS
        {
            return None;
        }
        let layout = Layout::new(self);
        let mut canvas = Canvas::default();
        let note = links::draw_links(self, &layout, &mut canvas);
        for (variable, (node, name)) in layout
            .nodes
            .iter()
            .zip(self.observed.iter().chain(&self.factors))
            .enumerate()
        {
            let area = node.area;
            let is_factor = variable >= self.observed.len();
            let font = Font {
                is_bold: is_factor,
                ..Font::new(layout::FONT_SIZE).with_anchor(Anchor::Middle)
            };
            if is_factor {
                canvas.draw_ellipse(
                    area.center(),
                    [area.width() / 2.0, area.height() / 2.0],
                    palette::WHITE,
                    Stroke::solid(node.color, 1.8),
                );
            } else {
                canvas.draw_rectangle(area, palette::WHITE, Stroke::solid(node.color, 1.0));
            }
            canvas.draw_text(
                area.center(),
                &font.truncate_text(name, area.width() - if is_factor { 16.0 } else { 8.0 }),
                font,
            );
        }
        Some(Picture {
            svg: super::finish_svg(
                canvas,
                tr!("Path diagram"),
                self.group_label.as_deref(),
                [WIDTH, layout.height],
            ),
            note,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::Matrix;

    #[test]
    fn places_every_node_and_label_of_five_factors_and_forty_items() {
        let build_names = |prefix: &str, count: usize| {
            (1..=count)
                .map(|k| format!("{prefix} {k}"))
                .collect::<Vec<_>>()
        };
        let items = build_names("A long name for question", 40);
        let factors = build_names("A long name for factor", 5);
        let get_loading = |i: usize, j: usize| {
            if i / 8 == j {
                -0.7
            } else if (i, j) == (3, 2) {
                0.35
            } else {
                0.1
            }
        };
        let pattern = Table::new(&items, &factors, Matrix::from_fn(40, 5, get_loading));
        let correlations = Table::new(&factors, &factors, Matrix::from_fn(5, 5, |_, _| -0.25));
        let diagram = MeasurementDiagram::from_salient_loadings(&pattern, Some(&correlations), 0.3);

        let Layout { nodes, height } = Layout::new(&diagram);
        for (k, node) in nodes.iter().enumerate() {
            assert!(
                node.area.left > 0.0
                    && node.area.right < WIDTH
                    && node.area.top > 0.0
                    && node.area.bottom < height
            );
            assert!(
                !nodes[..k]
                    .iter()
                    .any(|other| other.area.overlaps(&node.area))
            );
        }
        let Picture { svg, note } = diagram.draw().unwrap();
        assert_eq!(note, None);
        assert_eq!(
            [">−0.70<", ">0.35<", ">−0.25<", ">0.10<"].map(|text| svg.matches(text).count()),
            [40, 1, 10, 0]
        );
    }
}
