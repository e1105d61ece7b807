//! A rectangle on the canvas.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Area {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Area {
    pub fn from_center([x, y]: [f64; 2], [width, height]: [f64; 2]) -> Self {
        Self {
            left: x - width / 2.0,
            top: y - height / 2.0,
            right: x + width / 2.0,
            bottom: y + height / 2.0,
        }
    }

    pub fn width(&self) -> f64 {
        self.right - self.left
    }

    pub fn height(&self) -> f64 {
        self.bottom - self.top
    }

    pub fn center(&self) -> [f64; 2] {
        [
            (self.left + self.right) / 2.0,
            (self.top + self.bottom) / 2.0,
        ]
    }

    /// Returns the area expanded by `margin` on every side.
    pub fn expand_by(&self, margin: f64) -> Self {
        Self::from_center(
            self.center(),
            [self.width() + 2.0 * margin, self.height() + 2.0 * margin],
        )
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.left <= other.left
            && other.right <= self.right
            && self.top <= other.top
            && other.bottom <= self.bottom
    }

    /// Returns the point of the area that is nearest to `[x, y]`.
    pub fn clamp_point(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [
            x.max(self.left).min(self.right),
            y.max(self.top).min(self.bottom),
        ]
    }

    /// Whether a segment intersects the area: their bounding boxes overlap, and the area has
    /// corners on both sides of it.
    pub fn intersects_segment(&self, [[x, y], [u, v]]: [[f64; 2]; 2]) -> bool {
        let is_on_positive_side =
            |corner_x: f64, corner_y: f64| (u - x) * (corner_y - y) > (v - y) * (corner_x - x);
        let first_side = is_on_positive_side(self.left, self.top);
        self.overlaps(&Self {
            left: x.min(u),
            top: y.min(v),
            right: x.max(u),
            bottom: y.max(v),
        }) && [
            is_on_positive_side(self.right, self.top),
            is_on_positive_side(self.left, self.bottom),
            is_on_positive_side(self.right, self.bottom),
        ]
        .contains(&!first_side)
    }
}
