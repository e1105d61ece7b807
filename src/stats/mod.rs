//! Statistics that several analyses share. Each pass over the rows uses fixed blocks and merges
//! them in a fixed order, so results do not depend on the thread count. Counts and sampling weights
//! are applied here, for every method.

pub mod adequacy;
pub mod association;
pub mod axes;
pub mod casewise;
pub mod crossing;
pub mod density;
pub mod disclosure;
pub mod distribution;
pub mod extraction;
pub mod fit_indices;
pub mod geometric;
pub mod groups;
pub mod missingness;
pub mod moments;
pub mod normality;
pub mod percentile;
pub mod points;
pub mod positions;
pub mod projection;
pub mod repeated;
pub mod retention;
pub mod rotation;
pub mod sample;
pub mod sem;
mod small_integers;
pub mod supplementary;
pub mod two_samples;

pub use moments::{Moments, read_block};
pub use points::Points;
pub use sample::{Sample, SampleBlock, SampleSize};
