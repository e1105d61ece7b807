//! The left side, operator and right side of a parameter.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Path {
    pub from: usize,
    pub to: usize,
}

/// Identifies one cell of a group's RAM matrices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ParameterKey {
    Path(Path),
    /// A variance if the two indices are equal. For an endogenous variable it refers to the
    /// residual.
    Covariance(usize, usize),
    Intercept(usize),
    /// An ordinal variable, and the index of one of its thresholds.
    Threshold(usize, usize),
    /// The reciprocal standard deviation of an ordinal variable's latent response, in the delta
    /// parameterisation.
    Scale(usize),
}

impl ParameterKey {
    /// `[from, to]` for a path. A key of one variable repeats it.
    pub fn get_variable_indices(self) -> [usize; 2] {
        match self {
            Self::Path(Path { from: a, to: b }) | Self::Covariance(a, b) => [a, b],
            Self::Intercept(a) | Self::Threshold(a, _) | Self::Scale(a) => [a, a],
        }
    }

    /// Whether it is a covariance of two different variables.
    pub fn is_off_diagonal_covariance(self) -> bool {
        matches!(self, Self::Covariance(a, b) if a != b)
    }

    /// The other spelling of a covariance. Any other key has only one.
    pub fn transpose(self) -> Self {
        match self {
            Self::Covariance(a, b) => Self::Covariance(b, a),
            key => key,
        }
    }

    /// The same parameter of the variables that `map_variable` returns.
    pub fn map_variables(self, map_variable: impl Fn(usize) -> usize) -> Self {
        let [a, b] = self.get_variable_indices().map(map_variable);
        match self {
            Self::Path(_) => Self::Path(Path { from: a, to: b }),
            Self::Covariance(..) => Self::Covariance(a, b),
            Self::Intercept(_) => Self::Intercept(a),
            Self::Threshold(_, index) => Self::Threshold(a, index),
            Self::Scale(_) => Self::Scale(a),
        }
    }
}
