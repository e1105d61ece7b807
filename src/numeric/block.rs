//! Matrices that are block diagonal plus low rank. Every operation is linear in the number of
//! blocks.

use super::Matrix;

/// The block in row g and column h is `left`[g] `right`[h]', plus `diagonal`[g] if g = h.
#[derive(Clone, Debug)]
pub struct BlockMatrix {
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
pub struct Block {
    /// It need not be square.
    pub diagonal: Matrix,
    pub left: Matrix,
    pub right: Matrix,
}

impl BlockMatrix {
    pub fn from_diagonal(matrices: impl IntoIterator<Item = Matrix>) -> Self {
        let blocks = matrices.into_iter().map(|diagonal| Block {
            left: Matrix::zeros(diagonal.rows(), 0),
            right: Matrix::zeros(diagonal.columns(), 0),
            diagonal,
        });
        Self {
            blocks: blocks.collect(),
        }
    }

    pub fn get_block(&self, row: usize, column: usize) -> Matrix {
        let product = (self.blocks[row].left).times_transpose(&self.blocks[column].right);
        if row == column {
            product + &self.blocks[row].diagonal
        } else {
            product
        }
    }

    pub fn transpose(&self) -> Self {
        let blocks = self.blocks.iter().map(|block| Block {
            diagonal: block.diagonal.transpose(),
            left: block.right.clone(),
            right: block.left.clone(),
        });
        Self {
            blocks: blocks.collect(),
        }
    }

    pub fn scale(mut self, factor: f64) -> Self {
        for Block { diagonal, left, .. } in &mut self.blocks {
            for value in diagonal.values_mut().iter_mut().chain(left.values_mut()) {
                *value *= factor;
            }
        }
        self
    }

    /// The rank of the product is the sum of the two ranks.
    pub fn multiply(&self, other: &Self) -> Self {
        let inner = self.multiply_factors(other);
        let blocks = self.blocks.iter().zip(&other.blocks).map(|(a, b)| Block {
            diagonal: &a.diagonal * &b.diagonal,
            left: (&a.diagonal * &b.left + &(&a.left * &inner)).append_columns(&a.left),
            right: (b.right.clone()).append_columns(&b.diagonal.transpose_times(&a.right)),
        });
        Self {
            blocks: blocks.collect(),
        }
    }

    pub fn compute_trace(&self) -> f64 {
        (self.blocks.iter())
            .map(|block| {
                block.diagonal.diagonal().iter().sum::<f64>() + block.left.inner(&block.right)
            })
            .sum()
    }

    /// The trace of the product with `other`, without forming that product.
    pub fn compute_product_trace(&self, other: &Self) -> f64 {
        let local = self.blocks.iter().zip(&other.blocks).map(|(a, b)| {
            a.diagonal.inner(&b.diagonal.transpose())
                + b.right.inner(&(&a.diagonal * &b.left))
                + a.right.inner(&(&b.diagonal * &a.left))
        });
        local.sum::<f64>()
            + (self.multiply_factors(other)).inner(&other.multiply_factors(self).transpose())
    }

    /// `self` times the matrix that has `rows` for each block.
    pub fn apply(&self, rows: &[Matrix]) -> Vec<Matrix> {
        let pairs = self.blocks.iter().zip(rows);
        let inner = sum_matrices(
            pairs
                .clone()
                .map(|(block, rows)| block.right.transpose_times(rows)),
        );
        (pairs.map(|(block, rows)| &block.diagonal * rows + &(&block.left * &inner))).collect()
    }

    /// J' `self` J, where `jacobian` has the rows of J for each block.
    pub fn compute_quadratic_form(&self, jacobian: &[Matrix]) -> Matrix {
        let products = jacobian.iter().zip(self.apply(jacobian));
        sum_matrices(products.map(|(rows, product)| rows.transpose_times(&product)))
    }

    /// The right factor of `self`, transposed, times the left factor of `other`.
    fn multiply_factors(&self, other: &Self) -> Matrix {
        sum_matrices(
            (self.blocks.iter().zip(&other.blocks)).map(|(a, b)| a.right.transpose_times(&b.left)),
        )
    }
}

pub fn sum_matrices(matrices: impl Iterator<Item = Matrix>) -> Matrix {
    matrices
        .reduce(|sum, matrix| sum + &matrix)
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::random::SeededRng;

    fn draw_blocks(shapes: [(usize, usize); 3], rank: usize, rng: &mut SeededRng) -> BlockMatrix {
        let mut draw_matrix =
            |rows, columns| Matrix::from_fn(rows, columns, |_, _| rng.draw_normal());
        let blocks = shapes.map(|(rows, columns)| Block {
            diagonal: draw_matrix(rows, columns),
            left: draw_matrix(rows, rank),
            right: draw_matrix(columns, rank),
        });
        BlockMatrix {
            blocks: blocks.to_vec(),
        }
    }

    fn convert_to_dense(matrix: &BlockMatrix) -> Matrix {
        let rows = [0, 1, 2].map(|g| {
            (1..3).fold(matrix.get_block(g, 0), |row, h| {
                row.append_columns(&matrix.get_block(g, h))
            })
        });
        Matrix::stack_rows(&rows)
    }

    #[test]
    fn products_and_traces_equal_the_dense_ones() {
        for seed in 0..9 {
            let mut rng = SeededRng::new(seed, "test", 0);
            let a = draw_blocks([(2, 3), (4, 1), (3, 3)], seed as usize % 3, &mut rng);
            let b = draw_blocks([(3, 2), (1, 4), (3, 3)], seed as usize / 3, &mut rng);
            let expected = &convert_to_dense(&a) * &convert_to_dense(&b);
            let product = a.multiply(&b);
            let error = &convert_to_dense(&product) - &expected;
            assert!(error.inner(&error) < 1e-24);

            let trace: f64 = expected.diagonal().iter().sum();
            assert!((product.compute_trace() - trace).abs() < 1e-12);
            assert!((a.compute_product_trace(&b) - trace).abs() < 1e-12);

            let jacobian = [2, 4, 3].map(|rows| Matrix::from_fn(rows, 2, |_, _| rng.draw_normal()));
            let dense = Matrix::stack_rows(&jacobian);
            let error = &product.compute_quadratic_form(&jacobian)
                - &dense.transpose_times(&(&expected * &dense));
            assert!(error.inner(&error) < 1e-20);
        }
    }
}
