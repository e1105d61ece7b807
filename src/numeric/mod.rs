//! Linear algebra, optimisation, distributions and seeded randomness. Nothing here is specific to
//! an analysis.

pub mod assignment;
pub mod bivariate;
pub mod block;
mod decomposition;
pub mod distribution;
pub mod leading;
mod matrix;
pub mod newton;
mod product;
pub mod quasi_newton;
pub mod random;
pub mod root;
mod vector;

pub use decomposition::{Cholesky, Eigen};
pub use matrix::Matrix;
pub use vector::*;

/// Runs `kernel` with the widest vector instructions that the processor supports. `kernel` must be
/// `#[inline(always)]`. It is `FnOnce` so that no call shim, which would be compiled without those
/// instructions, wraps it.
pub fn run_vectorized<T>(kernel: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(kernel)
}

/// Rounds `number` to ten significant digits. A subnormal number becomes 0.
pub fn round_to_ten_digits(number: f64) -> f64 {
    if !number.is_normal() {
        return if number.is_finite() { 0.0 } else { number };
    }
    if !(1e-13..1e10).contains(&number.abs()) {
        return format!("{number:.9e}").parse().unwrap_or(number);
    }
    // Powers of ten up to 1e22 are exact, so the division gives the double nearest to the rounded
    // decimal.
    let mut scale = if number.abs() < 1.0 { 1e10 } else { 1.0 };
    while number.abs() * scale < 1e9 {
        scale *= 10.0;
    }
    (number * scale).round() / scale
}
