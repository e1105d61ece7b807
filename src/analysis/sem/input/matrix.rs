//! Reads a correlation or covariance matrix.

use super::specification::Specification;
use crate::data::Dataset;
use crate::data::matrix::read_symmetric_matrix;
use crate::data::options::Data;
use crate::diagnostic::{ErrorCode, Fault, Faults};
use crate::stats::{Moments, SampleSize};

/// The matrix is assumed to have the divisor n - 1, and is rescaled to the divisor n.
pub fn read_moments(
    data: &Data,
    specification: &Specification,
    dataset: &Dataset,
) -> Result<Moments, Faults> {
    let matrix = read_symmetric_matrix(dataset, *data.layout, &specification.columns)?;
    let size = SampleSize::unweighted(data.n());
    if size.n <= matrix.rows() as f64 {
        let message = format!(
            "{} variables need a sample larger than {}",
            matrix.rows(),
            size.n
        );
        return Err(Fault::new(ErrorCode::TooFewRows, message)
            .with_help("check `n` under `data`")
            .into());
    }
    Ok(Moments {
        size,
        means: vec![0.0; matrix.rows()],
        scatter: matrix.map(|value| value / size.compute_bessel_correction()),
    })
}
