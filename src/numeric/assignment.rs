//! The assignment problem, by the Hungarian method.

use super::Matrix;

/// Assigns a distinct column to each row so as to maximise the sum of `gains`. If there are more
/// rows than columns, the unassigned rows are `None`.
pub fn solve_assignment(gains: &Matrix) -> Vec<Option<usize>> {
    let order = gains.rows().max(gains.columns());
    let get_cost = |i: usize, j: usize| {
        if i < gains.rows() && j < gains.columns() && gains[(i, j)].is_finite() {
            -gains[(i, j)]
        } else {
            0.0
        }
    };
    // Column `order` is a sentinel, at which each augmenting path starts.
    let mut row_potentials = vec![0.0; order];
    let mut column_potentials = vec![0.0; order + 1];
    let mut assigned_rows = vec![None; order + 1];
    for new_row in 0..order {
        let mut slack = vec![f64::INFINITY; order + 1];
        let mut predecessors = vec![order; order + 1];
        let mut visited = vec![false; order + 1];
        let mut column = order;
        assigned_rows[column] = Some(new_row);
        while let Some(row) = assigned_rows[column] {
            visited[column] = true;
            for j in (0..order).filter(|&j| !visited[j]) {
                let reduced_cost = get_cost(row, j) - row_potentials[row] - column_potentials[j];
                if reduced_cost < slack[j] {
                    slack[j] = reduced_cost;
                    predecessors[j] = column;
                }
            }
            column = (0..order)
                .filter(|&j| !visited[j])
                .min_by(|&a, &b| slack[a].total_cmp(&slack[b]))
                .unwrap_or(0);
            let step = slack[column];
            for j in 0..=order {
                match assigned_rows[j].filter(|_| visited[j]) {
                    Some(row) => {
                        row_potentials[row] += step;
                        column_potentials[j] -= step;
                    }
                    None => slack[j] -= step,
                }
            }
        }
        while column != order {
            assigned_rows[column] = assigned_rows[predecessors[column]];
            column = predecessors[column];
        }
    }
    (0..gains.rows())
        .map(|row| {
            assigned_rows[..gains.columns()]
                .iter()
                .position(|assigned| *assigned == Some(row))
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn maximises_the_total_where_the_greedy_choice_does_not() {
        let gains = Matrix::from_columns(&[[9.0, 8.0, 1.0], [8.0, 1.0, 2.0]]);
        assert_eq!(solve_assignment(&gains), [Some(1), Some(0), None]);
        assert_eq!(solve_assignment(&gains.transpose()), [Some(1), Some(0)]);
    }
}
