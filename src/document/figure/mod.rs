//! Figures, each drawn as one self-contained SVG element. They compute no statistic.

mod bars;
pub mod canvas;
mod cloud;
mod dendrogram;
mod frame;
mod heat_map;
mod labels;
mod legend;
mod map;
mod scree;

#[cfg(test)]
mod tests;

pub use bars::{BarChart, ProfileChart};
pub use cloud::{Cloud, CloudStyle, MAX_DOTS};
pub use dendrogram::{Dendrogram, Join};
pub use heat_map::HeatMap;
pub use map::{Ellipse, Guide, Point, ScatterPlot, Series};
pub use scree::ScreePlot;

/// Every figure's width, in SVG user units.
pub const WIDTH: f64 = 720.0;
