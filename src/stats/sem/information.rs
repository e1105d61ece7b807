//! A symmetric matrix over the parameter vector, such as the information matrix.
//!
//! Most parameters are private to one group, so the matrix has a block for each group, bordered by
//! the shared parameters. Eliminating the blocks makes the cost linear in the number of groups.

use super::Model;
use super::identification::MIN_EIGENVALUE;
use crate::numeric::block::{Block, BlockMatrix};
use crate::numeric::{Cholesky, Matrix};

/// Above this order, the null space is sought among the shared parameters, or in one group.
const MAX_DENSE_ORDER: usize = 1000;

/// The index of a parameter among the shared ones, or among its group's private ones.
#[derive(Clone, Copy)]
enum Slot {
    Shared(usize),
    Private(usize),
}

/// Splits the parameter vector. A parameter is shared if several groups or a constraint use it.
pub struct Partition {
    slots: Vec<Slot>,
    shared: Vec<usize>,
    /// By group.
    private: Vec<Vec<usize>>,
}

impl Partition {
    pub fn new(model: &Model) -> Self {
        let mut owners = vec![None; model.keys.len()];
        let mut is_shared = vec![false; model.keys.len()];
        for (group, parameters) in model.groups.iter().enumerate() {
            for &index in &parameters.indices {
                is_shared[index] |= *owners[index].get_or_insert(group) != group;
            }
        }
        for constraint in &model.constraints {
            for &index in constraint.expression.list_parameters() {
                is_shared[index] = true;
            }
        }
        let mut shared = Vec::new();
        let mut private = vec![Vec::new(); model.groups.len()];
        let assign_slot = |(index, owner): (usize, Option<usize>)| match owner {
            Some(group) if !is_shared[index] => {
                private[group].push(index);
                Slot::Private(private[group].len() - 1)
            }
            _ => {
                shared.push(index);
                Slot::Shared(shared.len() - 1)
            }
        };
        Self {
            slots: owners.into_iter().enumerate().map(assign_slot).collect(),
            shared,
            private,
        }
    }

    pub fn get_shared_parameters(&self) -> &[usize] {
        &self.shared
    }

    /// The index among the shared parameters of the one at `index`, which a constraint uses.
    pub fn get_shared_index(&self, index: usize) -> usize {
        let (Slot::Shared(slot) | Slot::Private(slot)) = self.slots[index];
        slot
    }
}

/// Its parameters are in the `units` that it was pooled with.
pub struct BorderedMatrix<'a> {
    partition: &'a Partition,
    /// Shared by shared.
    corner: Matrix,
    /// By group: private by private, and private by shared.
    blocks: Vec<(Matrix, Matrix)>,
}

/// A matrix from which the private parameters have been eliminated.
struct Elimination {
    /// By group: the factorised block, and its solution for the border.
    blocks: Vec<(Cholesky, Matrix)>,
    schur_complement: Matrix,
}

impl Elimination {
    /// Factorises the Schur complement, in the basis `tangents` if there is one.
    fn factorize_shared(&self, tangents: Option<&Matrix>) -> Option<Cholesky> {
        match tangents {
            None => self.schur_complement.cholesky(),
            Some(tangents) => {
                (tangents.transpose_times(&(&self.schur_complement * tangents))).cholesky()
            }
        }
    }
}

impl<'a> BorderedMatrix<'a> {
    /// Sums `matrices`, each over one group's free parameters and with that group's weight.
    pub fn pool(
        model: &Model,
        partition: &'a Partition,
        matrices: impl IntoIterator<Item = (Matrix, f64)>,
        units: &[f64],
    ) -> Self {
        let shared_count = partition.shared.len();
        let mut corner = Matrix::zeros(shared_count, shared_count);
        let mut blocks = Vec::new();
        for (group, (matrix, weight)) in matrices.into_iter().enumerate() {
            let private_count = partition.private[group].len();
            let mut block = Matrix::zeros(private_count, private_count);
            let mut border = Matrix::zeros(private_count, shared_count);
            let indices = &model.groups[group].indices;
            for (column, &b) in indices.iter().enumerate() {
                let multiplier = weight * units[b];
                for (&a, value) in indices.iter().zip(matrix.column(column)) {
                    if *value == 0.0 {
                        continue;
                    }
                    let cell = match (partition.slots[a], partition.slots[b]) {
                        (Slot::Private(i), Slot::Private(j)) => &mut block[(i, j)],
                        (Slot::Private(i), Slot::Shared(j)) => &mut border[(i, j)],
                        (Slot::Shared(i), Slot::Shared(j)) => &mut corner[(i, j)],
                        (Slot::Shared(_), Slot::Private(_)) => continue,
                    };
                    *cell += multiplier * units[a] * value;
                }
            }
            blocks.push((block, border));
        }
        Self {
            partition,
            corner,
            blocks,
        }
    }

    /// Adds N N', where `normals` has a row for each shared parameter.
    pub fn add_normals(self, normals: &Matrix) -> Self {
        self.add_to_corner(&normals.row_products())
    }

    /// Adds `matrix`, which is over the shared parameters.
    pub fn add_to_corner(mut self, matrix: &Matrix) -> Self {
        self.corner = self.corner + matrix;
        self
    }

    pub fn list_diagonal(&self) -> Vec<f64> {
        let matrices = self.blocks.iter().map(|(block, _)| block);
        (matrices.chain([&self.corner]).flat_map(Matrix::diagonal)).collect()
    }

    /// Whether it is positive definite, to within `MIN_EIGENVALUE` at a unit diagonal.
    pub fn is_full_rank(&self) -> bool {
        self.is_definite_along(None)
    }

    /// As `is_full_rank`. With `tangents`, the shared parameters vary only in the span of its
    /// columns.
    pub fn is_definite_along(&self, tangents: Option<&Matrix>) -> bool {
        self.corner.is_finite()
            && (self.blocks.iter()).all(|(block, border)| block.is_finite() && border.is_finite())
            && (self.eliminate(|value| value * (1.0 - MIN_EIGENVALUE)))
                .is_some_and(|elimination| elimination.factorize_shared(tangents).is_some())
    }

    /// Solves with `ridge` added to the diagonal. Returns `None` unless that is positive definite.
    pub fn solve(&self, right_side: &[f64], ridge: f64) -> Option<Vec<f64>> {
        let Partition {
            shared, private, ..
        } = self.partition;
        let elimination = self.eliminate(|value| value + ridge)?;
        let gather =
            |indices: &[usize]| Matrix::from_fn(indices.len(), 1, |i, _| right_side[indices[i]]);
        let mut shared_side = gather(shared);
        for ((_, solved_border), indices) in elimination.blocks.iter().zip(private) {
            shared_side = &shared_side - &solved_border.transpose_times(&gather(indices));
        }
        let shared_part = elimination.schur_complement.cholesky()?.solve(&shared_side);
        let mut solution = vec![0.0; right_side.len()];
        let mut scatter = |indices: &[usize], part: &Matrix| {
            for (&index, &value) in indices.iter().zip(part.values()) {
                solution[index] = value;
            }
        };
        scatter(shared, &shared_part);
        for ((cholesky, solved_border), indices) in elimination.blocks.iter().zip(private) {
            scatter(
                indices,
                &(&cholesky.solve(&gather(indices)) - &(solved_border * &shared_part)),
            );
        }
        Some(solution)
    }

    /// The inverse in the parameters' own units, with a block for each group's free parameters.
    /// With `tangents`, the shared parameters vary only in the span of its columns.
    pub fn invert(
        &self,
        model: &Model,
        units: &[f64],
        tangents: Option<&Matrix>,
    ) -> Option<BlockMatrix> {
        let elimination = self.eliminate(|value| value)?;
        let cholesky = elimination.factorize_shared(tangents)?;
        let shared_inverse = match tangents {
            None => cholesky.inverse(),
            Some(tangents) => tangents * &cholesky.solve(&tangents.transpose()),
        };
        let blocks = elimination.blocks;
        let blocks =
            blocks
                .iter()
                .zip(&model.groups)
                .map(|((cholesky, solved_border), parameters)| {
                    let count = parameters.indices.len();
                    let get_slot = |row: usize| self.partition.slots[parameters.indices[row]];
                    let get_unit = |row: usize| units[parameters.indices[row]];
                    let inverse = cholesky.inverse();
                    let right = Matrix::from_fn(count, shared_inverse.rows(), |row, j| {
                        get_unit(row)
                            * match get_slot(row) {
                                Slot::Shared(i) => f64::from(i == j),
                                Slot::Private(i) => -solved_border[(i, j)],
                            }
                    });
                    Block {
                        diagonal: Matrix::from_fn(count, count, |a, b| {
                            match (get_slot(a), get_slot(b)) {
                                (Slot::Private(i), Slot::Private(j)) => {
                                    get_unit(a) * get_unit(b) * inverse[(i, j)]
                                }
                                _ => 0.0,
                            }
                        }),
                        left: &right * &shared_inverse,
                        right,
                    }
                });
        Some(BlockMatrix {
            blocks: blocks.collect(),
        })
    }

    /// The part of the matrix in which to look for its null space, with the index of each row in
    /// the parameter vector. For speed, that is one group's block if that alone is singular.
    pub fn extract_singular_part(&self) -> (Matrix, Vec<usize>) {
        let Partition {
            shared, private, ..
        } = self.partition;
        let singular = (self.blocks.iter().zip(private))
            .find(|((block, _), _)| self.blocks.len() > 1 && !super::is_full_rank(block));
        if let Some(((block, _), indices)) = singular {
            return (block.clone(), indices.clone());
        }
        let order = self.partition.slots.len();
        if order > MAX_DENSE_ORDER
            && self.blocks.len() > 1
            && let Some(elimination) = self.eliminate(|value| value)
        {
            if !shared.is_empty() {
                return (elimination.schur_complement, shared.clone());
            }
            let minima = (self.blocks.iter()).map(|(block, _)| {
                let eigenvalues = block.with_unit_diagonal().eigenvalues();
                eigenvalues.last().copied().unwrap_or(f64::INFINITY)
            });
            if let Some((group, _)) = minima.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)) {
                return (self.blocks[group].0.clone(), private[group].clone());
            }
        }
        let mut dense = Matrix::zeros(order, order);
        let mut copy_cells = |rows: &[usize], columns: &[usize], part: &Matrix| {
            for (j, &b) in columns.iter().enumerate() {
                for (&a, &value) in rows.iter().zip(part.column(j)) {
                    dense[(a, b)] = value;
                    dense[(b, a)] = value;
                }
            }
        };
        copy_cells(shared, shared, &self.corner);
        for ((block, border), indices) in self.blocks.iter().zip(private) {
            copy_cells(indices, indices, block);
            copy_cells(indices, shared, border);
        }
        (dense, (0..order).collect())
    }

    /// `adjust` transforms each diagonal cell first.
    fn eliminate(&self, adjust: impl Fn(f64) -> f64) -> Option<Elimination> {
        let adjust_diagonal =
            |matrix: &Matrix| matrix.clone().with_diagonal(|i| adjust(matrix[(i, i)]));
        let mut schur_complement = adjust_diagonal(&self.corner);
        let mut blocks = Vec::new();
        for (block, border) in &self.blocks {
            let cholesky = adjust_diagonal(block).cholesky()?;
            let solved_border = cholesky.solve(border);
            schur_complement = &schur_complement - &border.transpose_times(&solved_border);
            blocks.push((cholesky, solved_border));
        }
        Some(Elimination {
            blocks,
            schur_complement,
        })
    }
}
