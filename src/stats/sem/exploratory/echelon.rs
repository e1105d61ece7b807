//! The unrotated model and its starting values.
//!
//! Uncorrelated factors are determined up to an orthogonal rotation, which the echelon form fixes:
//! the first anchor item loads on the first factor only, the second on the first two, and so on.

use super::sharing::{decorrelate_references, fix_at_zero, get_status};
use super::{BlockInstance, find_rotation_sets};
use crate::numeric::{Matrix, compute_reciprocal_roots, find_max_index};
use crate::stats::SampleSize;
use crate::stats::adequacy::PreparedMatrix;
use crate::stats::association::Association;
use crate::stats::association::options::Correlation;
use crate::stats::extraction::{Extractor, Method};
use crate::stats::sem::{ModelStructure, ParameterKey, ParameterTable, Problem, RamMatrices};

/// A factor that the extraction leaves without loadings starts with one of this size.
const MIN_START_LOADING: f64 = 0.1;

/// Replaces the standardised starting `values` of each block by the factors of its items' own
/// `correlations`. They start unrelated to every other variable.
pub fn start_blocks(
    structure: &ModelStructure,
    correlations: &Matrix,
    shrinkage: f64,
    values: &mut RamMatrices,
) {
    for block in structure
        .exploratory_blocks
        .iter()
        .filter(|block| block.is_rotated())
    {
        for &factor in &block.factors {
            for other in 0..structure.variable_count() {
                values.paths[(factor, other)] = 0.0;
                values.paths[(other, factor)] = 0.0;
                values.set_parameter(
                    ParameterKey::Covariance(factor, other),
                    f64::from(other == factor),
                );
            }
        }
        let items = block.list_items(structure);
        let loadings = extract_loadings(&correlations.select(&items), block.factors.len());
        let communalities = loadings.row_sums_of_squares();
        for (row, &item) in items.iter().enumerate() {
            for (&factor, loading) in block.factors.iter().zip(loadings.row(row)) {
                values.paths[(item, factor)] = shrinkage.sqrt() * loading;
            }
            values.residual_covariance[(item, item)] =
                1.0 - shrinkage * communalities[row].min(1.0);
        }
    }
}

/// The best maximum likelihood solution of the extraction's starts, because a block has the local
/// optima of an EFA.
fn extract_loadings(correlations: &Matrix, factor_count: usize) -> Matrix {
    let item_count = correlations.rows();
    let correlations = correlations.map(|value| if value.is_finite() { value } else { 0.0 });
    let association = Association::new(
        &correlations,
        vec![0.0; item_count],
        SampleSize::unweighted(f64::NAN),
    );
    let mut loadings = PreparedMatrix::new(association, Correlation::Pearson, true, false)
        .map_or_else(
            |_| Matrix::zeros(item_count, factor_count),
            |prepared| {
                let extractor = Extractor {
                    prepared: &prepared,
                    method: Method::Ml,
                    stops_early: false,
                };
                extractor.extract(factor_count).loadings
            },
        );
    for (factor, square) in loadings.column_sums_of_squares().into_iter().enumerate() {
        if square < MIN_START_LOADING * MIN_START_LOADING {
            loadings[(factor, factor)] = MIN_START_LOADING;
        }
    }
    loadings
}

/// Chooses the anchors from `starts`, transforms `starts` to that echelon form, and returns its table.
pub fn convert_to_echelon(
    problem: Problem,
    sets: &[Vec<BlockInstance>],
    starts: &mut [RamMatrices],
) -> ParameterTable {
    let table = &problem.model.table;
    let structure = &table.structure;
    let mut anchors = Vec::new();
    for instances in sets {
        let reference = instances[0];
        let block = reference.get_block(structure);
        let covariance = &problem.groups[reference.group]
            .get_sample_moments()
            .covariance;
        let scales =
            compute_reciprocal_roots(&covariance.select(&block.list_items(structure)).diagonal());
        let select_loadings = |instance: BlockInstance, starts: &[RamMatrices]| {
            let loadings = instance
                .get_block(structure)
                .select_loadings(structure, &starts[instance.group]);
            Matrix::from_fn(scales.len(), loadings.columns(), |i, j| {
                scales[i] * loadings[(i, j)]
            })
        };
        let covariances = starts[reference.group]
            .residual_covariance
            .select(&block.factors);
        let loadings = &select_loadings(reference, starts)
            * &covariances.eigen().rebuild(|value| value.abs().sqrt());
        let (rows, echelon) =
            rotate_to_echelon(&loadings, &list_anchor_candidates(table, instances));
        for &instance in instances {
            let loadings = select_loadings(instance, starts);
            let transform =
                &loadings.column_products().pseudo_inverse() * &loadings.transpose_times(&echelon);
            // A start whose loadings are collinear stays as it is.
            let _ = instance
                .get_block(structure)
                .transform_factors(&mut starts[instance.group], &transform);
        }
        anchors.push(rows);
    }
    build_echelon_table(table, sets, &anchors)
}

/// The unrotated table with arbitrary anchors, which is as identified as any other at a random
/// point. Returns `None` unless `table` has a block that can be rotated.
pub fn to_generic_echelon_table(table: &ParameterTable) -> Option<ParameterTable> {
    if !table.structure.has_rotated_block() {
        return None;
    }
    let sets = find_rotation_sets(table).ok()?;
    let anchors = Vec::from_iter(
        sets.iter()
            .map(|instances| list_anchor_candidates(table, instances)),
    );
    Some(build_echelon_table(table, &sets, &anchors))
}

/// `anchors` has rows of the loadings for each of `sets`.
fn build_echelon_table(
    table: &ParameterTable,
    sets: &[Vec<BlockInstance>],
    anchors: &[Vec<usize>],
) -> ParameterTable {
    let mut unrotated = decorrelate_references(table, sets);
    for (instances, rows) in sets.iter().zip(anchors) {
        let block = instances[0].get_block(&table.structure);
        let items = block.list_items(&table.structure);
        for (rank, &row) in rows.iter().enumerate() {
            for column in rank + 1..block.factors.len() {
                fix_at_zero(
                    &mut unrotated,
                    instances[0].group,
                    block.get_loading_key(items[row], column),
                );
            }
        }
    }
    unrotated.structure.exploratory_blocks.clear();
    unrotated
}

/// The rows of the items whose loadings are equal in all `instances`, or all rows if those are too
/// few.
fn list_anchor_candidates(table: &ParameterTable, instances: &[BlockInstance]) -> Vec<usize> {
    let statuses = Vec::from_iter(instances.iter().map(|instance| {
        let block = instance.get_block(&table.structure);
        let items = block.list_items(&table.structure).into_iter();
        Vec::from_iter(
            items.map(|item| get_status(table, instance.group, block.get_loading_key(item, 0))),
        )
    }));
    let rows = 0..statuses[0].len();
    let shared = Vec::from_iter(rows.clone().filter(|&row| {
        statuses
            .iter()
            .all(|other| other.contains(&statuses[0][row]))
    }));
    if shared.len() < instances[0].get_block(&table.structure).factors.len() {
        rows.collect()
    } else {
        shared
    }
}

/// The anchor of each factor, among the rows `candidates`, and the orthogonal rotation of `loadings`
/// in which no anchor loads on a later factor.
pub fn rotate_to_echelon(loadings: &Matrix, candidates: &[usize]) -> (Vec<usize>, Matrix) {
    let anchors = select_anchors(loadings, candidates);
    let echelon = loadings * &loadings.select_rows(&anchors).transpose().orthonormalized();
    (anchors, echelon)
}

/// Picks, for each factor, the candidate row that is furthest from the span of the earlier picks.
/// The echelon form is then far from singular, as it need not be with the first items.
fn select_anchors(loadings: &Matrix, candidates: &[usize]) -> Vec<usize> {
    let mut residuals = loadings.select_rows(candidates);
    let mut anchors = Vec::new();
    for _ in 0..loadings.columns() {
        let squares = residuals.row_sums_of_squares().into_iter().zip(candidates);
        let distances =
            squares.map(|(square, row)| if anchors.contains(row) { -1.0 } else { square });
        let index = find_max_index(distances).unwrap_or(0);
        anchors.push(candidates[index]);
        let direction = residuals
            .select_rows(&[index])
            .transpose()
            .with_unit_columns();
        residuals = &residuals - &(&residuals * &direction).times_transpose(&direction);
    }
    anchors
}
