//! Tests that drive the binary as a user does, a module for each feature.

mod cfa;
mod contracts;
mod disclosure;
mod efa;
mod geometric;
mod input;
mod layers;
mod messages;
mod models;
mod output;
mod plan;
mod prepare;
mod remedies;
mod report;
mod snapshots;
mod supplementary;
mod support;
mod versioned;
