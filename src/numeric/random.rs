//! Seeded random generators. Each replicate has one of its own, so results do not depend on thread
//! scheduling.

use rand::{Rng, SeedableRng};
use rand_distr::{Binomial, ChiSquared, Distribution, StandardNormal};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::Matrix;

pub struct SeededRng(Xoshiro256PlusPlus);

impl SeededRng {
    /// The generator for one `replicate` of the task `purpose`. Tasks with the same `seed` get
    /// independent streams.
    pub fn new(seed: u64, purpose: &str, replicate: usize) -> Self {
        let mut hasher = blake3::Hasher::new();
        hasher
            .update(&seed.to_le_bytes())
            .update(&(replicate as u64).to_le_bytes())
            .update(purpose.as_bytes());
        Self(Xoshiro256PlusPlus::from_seed(hasher.finalize().into()))
    }

    /// Uniform on [0, 1).
    pub fn draw_uniform(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn draw_normal(&mut self) -> f64 {
        StandardNormal.sample(&mut self.0)
    }

    pub fn draw_index(&mut self, bound: usize) -> usize {
        self.draw_indices([bound as u64])[0]
    }

    pub fn draw_binomial(&mut self, trials: u64, probability: f64) -> u64 {
        Binomial::new(trials, probability.min(1.0))
            .map_or(0, |binomial| binomial.sample(&mut self.0))
    }

    /// Several uniform indices, each below its bound, from one draw: the method of
    /// Brackett-Rozinsky and Lemire (2025). The product of the bounds must fit in 64 bits.
    #[inline(always)]
    fn draw_indices<const COUNT: usize>(&mut self, bounds: [u64; COUNT]) -> [usize; COUNT] {
        let product: u64 = bounds.iter().product();
        loop {
            let mut remainder = self.0.next_u64();
            let indices = bounds.map(|bound| {
                let wide = u128::from(remainder) * u128::from(bound);
                remainder = wide as u64;
                (wide >> 64) as usize
            });
            if remainder >= product || remainder >= product.wrapping_neg() % product {
                return indices;
            }
        }
    }

    /// The Fisher-Yates shuffle. It dominates the time of a parallel analysis, so indices are drawn
    /// in batches.
    pub fn shuffle<T>(&mut self, values: &mut [T]) {
        let remaining = self.shuffle_down_to::<T, 1>(values, values.len(), 1 << 28);
        let remaining = self.shuffle_down_to::<T, 2>(values, remaining, 1 << 14);
        let remaining = self.shuffle_down_to::<T, 4>(values, remaining, 4);
        self.shuffle_down_to::<T, 1>(values, remaining, 1);
    }

    fn shuffle_down_to<T, const COUNT: usize>(
        &mut self,
        values: &mut [T],
        mut remaining: usize,
        min_remaining: usize,
    ) -> usize {
        while remaining > min_remaining {
            for index in self.draw_indices::<COUNT>(std::array::from_fn(|i| (remaining - i) as u64))
            {
                remaining -= 1;
                values.swap(remaining, index);
            }
        }
        remaining
    }

    /// A rotation drawn uniformly from all orthogonal matrices.
    pub fn draw_orthogonal_matrix(&mut self, order: usize) -> Matrix {
        Matrix::from_fn(order, order, |_, _| self.draw_normal()).orthonormalized()
    }

    /// Bartlett's factor of the cross-products of `df` rows of independent standard normals: its
    /// `row_products` follow a Wishart distribution.
    pub fn draw_wishart_root(&mut self, order: usize, df: f64) -> Matrix {
        let rank = order.min(df.ceil() as usize);
        Matrix::from_fn(order, rank, |i, j| match i.cmp(&j) {
            std::cmp::Ordering::Less => 0.0,
            std::cmp::Ordering::Equal => ChiSquared::new(df - j as f64)
                .map_or(0.0, |chi| chi.sample(&mut self.0))
                .sqrt(),
            std::cmp::Ordering::Greater => self.draw_normal(),
        })
    }
}

/// Ascending indices below `total`: all of them, or else a random one from each of `max_count`
/// equal strata. A fixed stride would miss one of two kinds of rows that alternate.
pub fn draw_stratified_indices(total: usize, max_count: usize) -> impl Iterator<Item = usize> {
    let mut rng = SeededRng::new(0, "spread", 0);
    let count = max_count.min(total);
    let get_start = move |stratum: usize| (stratum as u64 * total as u64 / count as u64) as usize;
    (0..count).map(move |stratum| {
        get_start(stratum) + rng.draw_index(get_start(stratum + 1) - get_start(stratum))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stratified_indices_cover_even_and_odd_rows() {
        let odd_count = draw_stratified_indices(100_000, 50_000)
            .filter(|index| index % 2 == 1)
            .count();
        assert!((24_500..25_500).contains(&odd_count), "{odd_count}");
        assert!(
            draw_stratified_indices(7, 9).eq(0..7)
                && draw_stratified_indices(1000, 30).is_sorted_by(|a, b| a < b)
        );
    }

    #[test]
    fn shuffles_each_value_to_each_index_equally_often() {
        let mut rng = SeededRng::new(1, "test", 0);
        let mut counts = [[0.0; 11]; 11];
        for _ in 0..22_000 {
            let mut values: Vec<usize> = (0..11).collect();
            rng.shuffle(&mut values);
            for (index, &value) in values.iter().enumerate() {
                counts[value][index] += 1.0;
            }
        }
        let chi_square: f64 = counts
            .as_flattened()
            .iter()
            .map(|count| (count - 2000.0) * (count - 2000.0) / 2000.0)
            .sum();
        assert!(chi_square < 170.0, "{chi_square}");
    }
}
