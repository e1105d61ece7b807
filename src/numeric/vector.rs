//! Operations on slices of numbers.

/// The dot product. It uses eight accumulators, so that it vectorises and still adds in a fixed
/// order.
pub fn dot(left: &[f64], right: &[f64]) -> f64 {
    let (left, left_rest) = left.as_chunks::<8>();
    let (right, right_rest) = right.as_chunks::<8>();
    let mut sums = [0.0; 8];
    for (a, b) in left.iter().zip(right) {
        for lane in 0..8 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.iter().sum::<f64>()
        + left_rest
            .iter()
            .zip(right_rest)
            .map(|(a, b)| a * b)
            .sum::<f64>()
}

pub fn compute_mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The quantile of `sorted`, which is ascending, by R's type 7 interpolation.
pub fn compute_quantile(sorted: &[f64], probability: f64) -> f64 {
    let position = probability * (sorted.len() - 1) as f64;
    let (below, above) = (
        sorted[position.floor() as usize],
        sorted[position.ceil() as usize],
    );
    below + position.fract() * (above - below)
}

/// The index of the largest value, or of the first one in a tie.
pub fn find_max_index(values: impl IntoIterator<Item = f64>) -> Option<usize> {
    values
        .into_iter()
        .enumerate()
        .reduce(|best, next| if next.1 > best.1 { next } else { best })
        .map(|best| best.0)
}

/// The indices of `values` in descending order of value. The sort is stable.
pub fn sort_indices_descending(values: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&a, &b| values[b].total_cmp(&values[a]));
    order
}

/// The largest absolute value, or 0 if `values` is empty.
pub fn compute_max_magnitude(values: &[f64]) -> f64 {
    values
        .iter()
        .fold(0.0, |largest, value| value.abs().max(largest))
}

#[inline]
pub fn compute_squared_distance(from: &[f64], to: &[f64]) -> f64 {
    from.iter().zip(to).map(|(a, b)| (a - b) * (a - b)).sum()
}

pub fn compute_cumulative_sums(values: &[f64]) -> Vec<f64> {
    let accumulate = |sum: &mut f64, value: &f64| {
        *sum += value;
        Some(*sum)
    };
    values.iter().scan(0.0, accumulate).collect()
}

/// The index of the first value whose magnitude is within the relative `tolerance` of the largest.
pub fn find_max_magnitude_index(values: &[f64], tolerance: f64) -> Option<usize> {
    let largest = compute_max_magnitude(values);
    values
        .iter()
        .position(|value| value.abs() >= largest * (1.0 - tolerance))
}

pub fn compute_square_roots(values: &[f64]) -> Vec<f64> {
    values.iter().map(|value| value.sqrt()).collect()
}

pub fn compute_reciprocals(values: &[f64]) -> Vec<f64> {
    values.iter().map(|value| 1.0 / value).collect()
}

pub fn compute_reciprocal_roots(values: &[f64]) -> Vec<f64> {
    values.iter().map(|value| 1.0 / value.sqrt()).collect()
}

#[inline]
pub fn add_elementwise(sums: &mut [f64], values: &[f64]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value;
    }
}
