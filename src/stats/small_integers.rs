//! Exact sums and products of small integers, such as ratings. A vector register holds four times
//! as many `i16` as `f64`.

use crate::data::{Block, NumericColumn};
use crate::numeric::{Matrix, run_vectorized};

/// With offsets up to this, the sums of products over a block of `Sample::reduce` cannot overflow
/// an `i32`.
const MAX_OFFSET: f64 = 127.0;

/// Columns whose values are all integers within `MAX_OFFSET` of a centre.
pub struct SmallIntegerColumns<'a> {
    /// Each column's codes, and the offset of each code.
    columns: Vec<(&'a [u8], [i16; 256])>,
    pub centres: Vec<f64>,
}

impl<'a> SmallIntegerColumns<'a> {
    pub fn new(columns: &'a [NumericColumn], approximate_centres: &[f64]) -> Option<Self> {
        let centres: Vec<f64> = approximate_centres
            .iter()
            .map(|centre| centre.round())
            .collect();
        let encode_offsets = |(column, centre): (&'a NumericColumn, &f64)| {
            let (codes, values) = column.as_coded()?;
            let is_small = |value: &f64| {
                value.is_nan() || (value.fract() == 0.0 && (value - centre).abs() <= MAX_OFFSET)
            };
            values
                .iter()
                .all(is_small)
                .then(|| (codes, values.map(|value| (value - centre) as i16)))
        };
        Some(Self {
            columns: columns
                .iter()
                .zip(&centres)
                .map(encode_offsets)
                .collect::<Option<_>>()?,
            centres,
        })
    }

    /// The sums of a block's offsets, as one column, and their products.
    pub fn compute_sums(&self, block: Block) -> (Matrix, Matrix) {
        let order = self.columns.len();
        let row_count = block.len();
        // A column of ones gives the sums, and one of zeros may complete the last pair.
        let padded_order = (order + 1).next_multiple_of(2);
        let mut cells = vec![0; padded_order * row_count];
        for (j, (codes, offsets)) in self.columns.iter().enumerate() {
            block.gather(codes, &mut cells[j * row_count..][..row_count], |code| {
                offsets[usize::from(code)]
            });
        }
        cells[order * row_count..][..row_count].fill(1);
        let get_pair = |j: usize| cells[j * row_count..][..2 * row_count].split_at(row_count);
        let mut products = Matrix::zeros(padded_order, padded_order);
        run_vectorized(
            #[inline(always)]
            || {
                for j in (0..padded_order).step_by(2) {
                    for i in (j..padded_order).step_by(2) {
                        let sums = compute_four_products(get_pair(i), get_pair(j));
                        for (k, sum) in sums.into_iter().enumerate() {
                            products[(i + k % 2, j + k / 2)] = f64::from(sum);
                        }
                    }
                }
            },
        );
        let sums = Matrix::from_fn(order, 1, |j, _| products[(order, j)]);
        (
            sums,
            Matrix::from_fn(order, order, |i, j| products[(i.max(j), i.min(j))]),
        )
    }
}

/// The dot products of two columns with two others, so that each loaded value is used twice.
#[inline(always)]
fn compute_four_products((a, b): (&[i16], &[i16]), (c, d): (&[i16], &[i16])) -> [i32; 4] {
    let mut sums = [0i32; 4];
    let row_count = a.len();
    let (b, c, d) = (&b[..row_count], &c[..row_count], &d[..row_count]);
    for row in 0..row_count {
        let (a, b, c, d) = (
            i32::from(a[row]),
            i32::from(b[row]),
            i32::from(c[row]),
            i32::from(d[row]),
        );
        sums = [
            sums[0] + a * c,
            sums[1] + b * c,
            sums[2] + a * d,
            sums[3] + b * d,
        ];
    }
    sums
}

#[cfg(test)]
mod tests {
    use crate::data::{Column, NumericColumn, Rows, Value};
    use crate::numeric::compute_max_magnitude;
    use crate::numeric::random::SeededRng;
    use crate::stats::{Moments, Sample};

    #[test]
    fn integer_moments_match_floating_point_moments() {
        for (order, row_count, min) in [(1, 3, 0), (4, 40_001, 1990), (7, 333, -3)] {
            let mut rng = SeededRng::new(1, "test", order);
            let mut draw_column = |_| {
                Vec::from_iter((0..row_count).map(|_| f64::from(min) + rng.draw_index(100) as f64))
            };
            let values = Vec::from_iter((0..order).map(&mut draw_column));
            let encode = |values: &Vec<f64>| {
                NumericColumn::from_column(&Column::from_iter(
                    values.iter().copied().map(Value::Number),
                ))
            };
            let coded = Vec::from_iter(values.iter().map(encode));
            let sample = Sample::unweighted(Rows::All(row_count));
            assert!(
                super::SmallIntegerColumns::new(&coded, &vec![f64::from(min) + 50.0; order])
                    .is_some()
            );
            let actual = Moments::from_columns(&coded, &sample);
            let expected = Moments::from_columns(
                &Vec::from_iter(values.into_iter().map(NumericColumn::from)),
                &sample,
            );
            assert!(compute_max_magnitude((&actual.scatter - &expected.scatter).values()) < 1e-10);
            assert!(
                actual
                    .means
                    .iter()
                    .zip(&expected.means)
                    .all(|(a, b)| (a - b).abs() < 1e-10)
            );
        }
    }
}
