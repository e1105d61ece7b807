//! Roots of a function of one variable.

const MAX_ITERATIONS: usize = 200;

/// Finds the root of a decreasing function in `[low, high]`, or else the bound nearest to it, by a
/// bracketed secant method. `evaluate` returns the value and an approximation of the negated
/// derivative, which is used until there is a secant.
pub fn find_root(
    start: f64,
    [low, high]: [f64; 2],
    tolerance: f64,
    evaluate: impl Fn(f64) -> (f64, f64),
) -> f64 {
    let mut below: Option<f64> = None;
    let mut above: Option<f64> = None;
    let mut previous: Option<(f64, f64)> = None;
    let mut point = start.clamp(low, high);
    for iteration in 0..MAX_ITERATIONS {
        let (value, rate) = evaluate(point);
        if value > 0.0 {
            below = Some(point)
        } else {
            above = Some(point)
        }
        let secant =
            previous.map(|(earlier, earlier_value)| (earlier_value - value) / (point - earlier));
        let proposal = point + value / secant.filter(|rate| *rate > 0.0).unwrap_or(rate);
        let (from, to) = (below.unwrap_or(low), above.unwrap_or(high));
        let next = match proposal {
            // Bisecting on alternate iterations bounds the work where the secant converges slowly.
            _ if (from..=to).contains(&proposal) && (iteration < 10 || iteration % 2 == 0) => {
                proposal
            }
            _ if proposal > to && above.is_none() && iteration >= 5 => high,
            _ if proposal < from && below.is_none() && iteration >= 5 => low,
            _ => (from + to) / 2.0,
        };
        if (next - point).abs() <= tolerance {
            return next;
        }
        previous = Some((point, value));
        point = next;
    }
    point
}
