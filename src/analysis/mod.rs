//! One directory for each kind of analysis, and the parts that the kinds share.

pub mod ca;
pub mod cluster;
pub mod common;
pub mod context;
pub mod efa;
pub mod famd;
pub mod interface;
pub mod mca;
pub mod outline;
pub mod output;
pub mod pca;
pub mod registry;
pub mod sem;
pub mod wave;
