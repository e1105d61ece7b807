//! Path diagrams: of a measurement model, and of a structural model.

mod measurement;
mod structural;

pub use measurement::{Link, MeasurementDiagram};
pub use structural::{Edge, EdgeKind, StructuralDiagram, Variable};

use super::figure::canvas::{Anchor, Canvas, Font};
use crate::i18n::{format_count, tr};

/// Draws `group_label` under the diagram, so that a saved figure still names its group.
fn finish_svg(
    mut canvas: Canvas,
    title: &str,
    group_label: Option<&str>,
    [width, mut height]: [f64; 2],
) -> String {
    if let Some(label) = group_label {
        let font = Font {
            is_bold: true,
            ..Font::new(13.0).with_anchor(Anchor::Middle)
        };
        canvas.draw_text(
            [width / 2.0, height + 6.0],
            &font.truncate_text(label, width - 24.0),
            font,
        );
        height += 24.0;
    }
    canvas.into_svg(title, width, height)
}

fn describe_omitted_labels(count: usize) -> Option<String> {
    (count > 0).then(|| {
        tr!(
            "There was no room for the numbers of {}; the tables have them.",
            format_count(count, "link")
        )
    })
}
