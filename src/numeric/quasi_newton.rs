//! The BFGS method for a function that is close to one whose Hessian is already factorised, such
//! as the discrepancy of a resample. It needs only gradients.

use super::dot;

const MAX_ITERATIONS: usize = 40;
const MAX_STEP_HALVINGS: usize = 8;

/// A function's value and gradient at one point, with whatever else the caller needs from there.
pub struct Evaluation<T> {
    pub value: f64,
    pub gradient: Vec<f64>,
    pub state: T,
}

/// One iteration's change of the point and of the gradient, and their inner product.
struct Secant {
    step: Vec<f64>,
    gradient_change: Vec<f64>,
    product: f64,
}

/// Returns a point whose squared Newton decrement is at most `tolerance` and its state, or `None` if
/// the search does not reach one quickly. `solve` applies the inverse of the initial Hessian, and
/// `evaluate` returns `None` outside the function's domain.
pub fn minimize<T>(
    start: &[f64],
    tolerance: f64,
    solve: impl Fn(&[f64]) -> Vec<f64>,
    evaluate: impl Fn(&[f64]) -> Option<Evaluation<T>>,
) -> Option<(Vec<f64>, T)> {
    let mut point = start.to_vec();
    let mut current = evaluate(&point)?;
    let mut secants = Vec::new();
    for _ in 0..MAX_ITERATIONS {
        let direction = apply_inverse_hessian(&secants, &solve, &current.gradient);
        let decrement = dot(&direction, &current.gradient);
        if decrement.abs() <= tolerance {
            return Some((point, current.state));
        }
        let (trial, next) = (0..MAX_STEP_HALVINGS).find_map(|halving_count| {
            let length = 1.0 / (1 << halving_count) as f64;
            let mut trial = point.clone();
            add_scaled(&mut trial, -length, &direction);
            let next = evaluate(&trial)?;
            (next.value <= current.value - 1e-4 * length * decrement).then_some((trial, next))
        })?;
        let step = subtract_vectors(&trial, &point);
        let gradient_change = subtract_vectors(&next.gradient, &current.gradient);
        let product = dot(&step, &gradient_change);
        // Without positive curvature, the update would make the Hessian indefinite.
        if product > 0.0 {
            secants.push(Secant {
                step,
                gradient_change,
                product,
            });
        }
        (point, current) = (trial, next);
    }
    None
}

/// Nocedal's two-loop recursion.
fn apply_inverse_hessian(
    secants: &[Secant],
    solve: impl Fn(&[f64]) -> Vec<f64>,
    gradient: &[f64],
) -> Vec<f64> {
    let mut vector = gradient.to_vec();
    let mut weights = Vec::new();
    for secant in secants.iter().rev() {
        let weight = dot(&secant.step, &vector) / secant.product;
        add_scaled(&mut vector, -weight, &secant.gradient_change);
        weights.push(weight);
    }
    let mut vector = solve(&vector);
    for (secant, weight) in secants.iter().zip(weights.into_iter().rev()) {
        let correction = dot(&secant.gradient_change, &vector) / secant.product;
        add_scaled(&mut vector, weight - correction, &secant.step);
    }
    vector
}

fn add_scaled(sums: &mut [f64], multiplier: f64, values: &[f64]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += multiplier * value;
    }
}

fn subtract_vectors(left: &[f64], right: &[f64]) -> Vec<f64> {
    left.iter().zip(right).map(|(a, b)| a - b).collect()
}
