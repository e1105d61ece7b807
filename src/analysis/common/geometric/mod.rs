//! What the geometric analyses share: PCA, CA, MCA, FAMD, and the clusterings and waves on their
//! axes.

pub mod chapter;
pub mod factor_map;
pub mod fitted_axes;
pub mod markers;
pub mod memory;
pub mod options;
pub mod plot_data;
pub mod rare_axes;
pub mod results;
pub mod warnings;
