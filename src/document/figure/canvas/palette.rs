//! Colour-blind-safe colours, and marker shapes that distinguish the series in greyscale.

pub const FOREGROUND: &str = "#222222";
pub const MUTED: &str = "#666666";
pub const BORDER: &str = "#999999";
pub const GRID_LINE: &str = "#e8e8e8";
pub const WHITE: &str = "#ffffff";

/// Okabe and Ito's hues, darkened to be legible as text on white.
const COLORS: [&str; 7] = [
    "#0065a3", "#c24e00", "#007a59", "#a8467f", "#222222", "#946600", "#6a3fb5",
];

/// Returns the colour of the series at index `series`. Colour and shape together distinguish 56
/// series.
pub fn get_series_color(series: usize) -> &'static str {
    COLORS[series % COLORS.len()]
}

/// Returns the fill and the text colour of a bar `segment`. Dark and light fills alternate, for
/// greyscale printing.
pub fn get_fill_colors(segment: usize) -> (&'static str, &'static str) {
    const FILLS: [&str; 12] = [
        "#0065a3", "#f2c063", "#007a59", "#a9d8f3", "#b34700", "#f5ed86", "#7d3560", "#d4d4d4",
        "#332288", "#9bdcc6", "#444444", "#ebc1d8",
    ];
    (
        FILLS[segment % FILLS.len()],
        if segment.is_multiple_of(2) {
            WHITE
        } else {
            FOREGROUND
        },
    )
}

/// Maps `value` from orange at -1, through white, to blue at 1.
pub fn get_diverging_color(value: f64) -> String {
    let end: [f64; 3] = if value < 0.0 {
        [194.0, 78.0, 0.0]
    } else {
        [0.0, 84.0, 147.0]
    };
    let [red, green, blue] =
        end.map(|channel| (250.0 + value.abs().min(1.0) * (channel - 250.0)).round() as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Circle,
    Triangle,
    Square,
    Diamond,
    TriangleDown,
    Star,
    TriangleRight,
    Hourglass,
}

impl Shape {
    pub fn for_series(series: usize) -> Self {
        use Shape::*;
        [
            Circle,
            Triangle,
            Square,
            Diamond,
            TriangleDown,
            Star,
            TriangleRight,
            Hourglass,
        ][series % 8]
    }

    /// Returns a polygon of the same apparent size as the unit circle. `Circle` has no vertices.
    pub(super) fn get_vertices(self) -> &'static [[f64; 2]] {
        match self {
            Self::Circle => &[],
            Self::Triangle => &[[0.0, -1.3], [1.2, 0.9], [-1.2, 0.9]],
            Self::Square => &[[-0.9, -0.9], [0.9, -0.9], [0.9, 0.9], [-0.9, 0.9]],
            Self::Diamond => &[[0.0, -1.3], [1.2, 0.0], [0.0, 1.3], [-1.2, 0.0]],
            Self::TriangleDown => &[[0.0, 1.3], [1.2, -0.9], [-1.2, -0.9]],
            Self::Star => &[
                [0.0, -1.4],
                [0.4, -0.4],
                [1.4, 0.0],
                [0.4, 0.4],
                [0.0, 1.4],
                [-0.4, 0.4],
                [-1.4, 0.0],
                [-0.4, -0.4],
            ],
            Self::TriangleRight => &[[1.3, 0.0], [-0.9, 1.2], [-0.9, -1.2]],
            Self::Hourglass => &[[-1.1, -1.1], [1.1, -1.1], [-1.1, 1.1], [1.1, 1.1]],
        }
    }
}
