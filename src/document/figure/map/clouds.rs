//! Draws a map's unlabelled individuals, and writes the caption's notes on their densities.

use super::ScatterPlot;
use crate::document::figure::canvas::palette::MUTED;
use crate::document::figure::canvas::{Canvas, Shape};
use crate::document::figure::cloud::{CloudStyle, StyledCloud, find_peak};
use crate::document::figure::frame::Frame;
use crate::i18n::tr;

impl ScatterPlot {
    /// Returns the background, and then the members of each series.
    pub(super) fn list_clouds(&self) -> Vec<StyledCloud<'_>> {
        let mut clouds = vec![StyledCloud {
            cloud: &self.cloud,
            style: CloudStyle::Background,
            shape: Shape::Circle,
            color: MUTED,
        }];
        for (index, series) in self.series.iter().enumerate() {
            // A filled density would compete with an ellipse, or hide the active individuals.
            let is_outlined = series.is_supplementary || !series.ellipses.is_empty();
            let style = if is_outlined {
                CloudStyle::Outlined
            } else {
                CloudStyle::Filled
            };
            let shape = series.get_shape(index);
            let color = series.get_color(index);
            clouds.push(StyledCloud {
                cloud: &series.members,
                style,
                shape,
                color,
            });
        }
        clouds
    }

    pub(super) fn draw_clouds(&self, canvas: &mut Canvas, frame: &Frame) {
        let clouds = self.list_clouds();
        let densities = clouds.iter().filter_map(|styled| styled.cloud.as_density());
        let peak = self.is_one_dimensional().then(|| {
            densities
                .map(|density| find_peak(&density.marginal))
                .fold(0.0, f64::max)
        });
        for styled in &clouds {
            styled.draw_on(canvas, frame, peak);
        }
    }

    /// Returns the caption's sentences about the densities, if there are any.
    pub(super) fn describe_densities(&self) -> Vec<String> {
        let clouds = self.list_clouds();
        let densities = Vec::from_iter(
            clouds
                .iter()
                .filter_map(|styled| Some((styled.style, styled.cloud.as_density()?))),
        );
        let mut notes = Vec::new();
        for style in [
            CloudStyle::Background,
            CloudStyle::Filled,
            CloudStyle::Outlined,
        ] {
            if densities.iter().any(|(drawn, _)| *drawn == style) {
                notes.push(describe_style(style, self.is_one_dimensional()).to_owned());
            }
        }
        if let Some(min_size) = densities
            .first()
            .map(|(_, density)| density.min_size)
            .filter(|size| *size > 1)
        {
            notes.push(tr!(
                "Neighbours were pooled in sets of at least {min_size} before smoothing, so no \
                 single individual or outlier is shown.",
                min_size
            ));
        }
        notes
    }
}

fn describe_style(style: CloudStyle, is_one_dimensional: bool) -> &'static str {
    match (style, is_one_dimensional) {
        (CloudStyle::Background, false) => {
            tr!(
                "Grey contours enclose 25%, 50%, 75% and 95% of the smoothed density of the \
                 individuals."
            )
        }
        (CloudStyle::Filled, false) => {
            tr!(
                "Coloured contours enclose 25%, 50% and 75% of the smoothed density of each \
                 cluster."
            )
        }
        (CloudStyle::Outlined, false) => {
            tr!("A dashed contour encloses 75% of the smoothed density of its group.")
        }
        (CloudStyle::Background, true) => {
            tr!("The grey curve is the smoothed density of the individuals.")
        }
        (CloudStyle::Filled, true) => {
            tr!(
                "A coloured curve is the smoothed density of its cluster, with the same area \
                 whatever its size."
            )
        }
        (CloudStyle::Outlined, true) => {
            tr!(
                "A dashed curve is the smoothed density of its group, with the same area whatever \
                 its size."
            )
        }
    }
}
