//! Builds and validates a correlation or covariance matrix from a table with labelled rows.

use super::Dataset;
use super::likert_scales::{is_among, normalize_words};
use super::options::Layout;
use crate::config::spanned::Name;
use crate::diagnostic::{ErrorCode, Fault, Faults, find_closest};
use crate::i18n::quote_name;
use crate::numeric::Matrix;

/// The relative tolerance for a cell and its transpose, and for a unit diagonal.
const TOLERANCE: f64 = 1e-6;

const STATISTIC_WORDS: &str = "m|mean|means|average|sd|sds|s|d|std|stdev|dev|standard|deviation|deviations|se|n|min|max|\
    minimum|maximum|range|median|mdn|variance|skew|skewness|kurtosis|kurt|alpha|α|omega|ω|cronbach|cronbachs|mcdonald|\
    reliability|composite|cr|ave|msv|asv|icc|vif|items|of|number|no|obs|media|medias|dp|desvio|padrao|de|dt|desviacion|\
    tipica|estandar|alfa|assimetria|curtose|mw|mittelwert|standardabweichung|moyenne|ecart|type|et";

/// Whether a row or column label names a descriptive statistic, such as `M`, `Std. Dev.` or
/// `Cronbach's α`.
pub fn is_statistic_label(label: &str) -> bool {
    normalize_words(label)
        .split(' ')
        .all(|word| is_among(word, STATISTIC_WORDS))
}

/// Returns the header of the column of row labels, in a matrix or a table.
pub fn get_corner(dataset: &Dataset) -> &str {
    &dataset.origin.header[0]
}

/// Returns the symmetric submatrix of `variables`. Either triangle may be blank in the file.
pub fn read_symmetric_matrix(
    dataset: &Dataset,
    layout: Layout,
    variables: &[Name],
) -> Result<Matrix, Faults> {
    let corner = get_corner(dataset);
    let column_names = &dataset.origin.header[1..];
    let build_fault = |message: String, row: usize, column: &str| {
        Fault::new(ErrorCode::InvalidMatrix, message)
            .with_location(dataset.locate_cell(row, column))
    };
    let known_names = foldhash::HashSet::from_iter(column_names.iter().map(String::as_str));
    let mut rows_by_name = foldhash::HashMap::default();
    // The reader blanks the labels of a printed table's statistics and notes.
    let labels = (0..dataset.len()).map(|row| (row, dataset.get_id(row).unwrap_or_default()));
    for (row, label) in labels.filter(|(_, label)| !label.is_empty()) {
        let problem = match rows_by_name.insert(label, row) {
            Some(_) => "twice",
            None if !known_names.contains(label) => "but no column of that name",
            None => continue,
        };
        let unmatched = column_names
            .iter()
            .map(String::as_str)
            .filter(|column| !rows_by_name.contains_key(column));
        let ignore_hint = dataset
            .origin
            .get_ignorable_row(row)
            .map(|row| format!("; leave out a row of means or notes with `ignore_rows = [{row}]`"));
        let help = match find_closest(label, unmatched) {
            Some(column) => format!("give it the name of its column, {}", quote_name(column)),
            None => {
                format!(
                    "the first row and the first column must have the same names{}",
                    ignore_hint.unwrap_or_default()
                )
            }
        };
        return Err(build_fault(
            format!("the matrix has the row {} {problem}", quote_name(label)),
            row,
            corner,
        )
        .with_help(help)
        .into());
    }
    let rows = Faults::collect_results(variables.iter().map(|variable| {
        rows_by_name.get(variable.as_str()).copied().ok_or_else(|| {
            let message = format!(
                "the matrix has the column {} but no row of that name",
                quote_name(variable)
            );
            Fault::new(ErrorCode::InvalidMatrix, message)
                .with_span(variable.span)
                .with_help("add its row, or leave it out with `exclude`")
        })
    }))?;
    let columns = Faults::collect_results(
        variables
            .iter()
            .map(|variable| dataset.read_numbers(variable, &dataset.select_all_rows())),
    )?;
    let cells = Matrix::from_fn(rows.len(), rows.len(), |i, j| columns[j].get(rows[i]));
    let matrix = cells.zip_map(&cells.transpose(), |cell, transposed| {
        match (cell.is_nan(), transposed.is_nan()) {
            (false, false) => (cell + transposed) / 2.0,
            _ => cell.max(transposed),
        }
    });

    let diagonal = (0..rows.len()).map(|i| (i, i, matrix[(i, i)]));
    for (i, j, value) in diagonal.chain(matrix.below_diagonal()) {
        let scale = (matrix[(i, i)] * matrix[(j, j)]).sqrt();
        let (problem, help) = if value.is_nan() {
            (
                "is blank".to_owned(),
                "fill in the diagonal and at least one triangle",
            )
        } else if i == j && layout == Layout::Correlation && (value - 1.0).abs() > TOLERANCE {
            (
                format!("is {value}, not 1"),
                "put ones on the diagonal, or use `layout = \"covariance\"` for covariances",
            )
        } else if i == j && value <= 0.0 {
            (
                format!("is {value}, but a variance must be above 0"),
                "correct the cell, or leave the variable out",
            )
        } else if (cells[(i, j)] - cells[(j, i)]).abs() > TOLERANCE * scale {
            (
                format!(
                    "is {} below the diagonal and {} above it",
                    cells[(i, j)],
                    cells[(j, i)]
                ),
                "correct one, or blank a triangle",
            )
        } else if value.abs() > scale * (1.0 + TOLERANCE) {
            (
                format!("is {value}, which implies a correlation outside -1 to 1"),
                "correct the cell",
            )
        } else {
            continue;
        };
        let message = format!(
            "the cell for {} and {} {problem}",
            quote_name(&variables[i]),
            quote_name(&variables[j])
        );
        return Err(build_fault(message, rows[i], &variables[j])
            .with_help(help)
            .into());
    }
    Ok(matrix)
}
