//! The mathematics that correspondence analysis, MCA, PCA and FAMD share.
//!
//! Each method weights the columns of a table in its own way. They then share one `Decomposition`,
//! and one set of aids to interpretation in `Cloud`. The notation is that of `docs/geometric.md`.

pub mod cloud;
pub mod decomposition;
pub mod margins;
pub mod noise;
pub mod rare;

pub use cloud::{Cloud, ProjectedPoints, compute_axis_signs, compute_v_test};
pub use decomposition::{Decomposition, Spectrum};
