//! Progress reporting for long-running steps.

/// Receives the progress of a run. Work may advance from several threads at once.
pub trait Progress: Sync {
    /// Starts `step`, which has `total` units of work. `total` is 0 if it is unknown.
    fn begin(&self, _step: &str, _total: u64) {}

    /// Reports that `units` more units of the current step are complete.
    fn advance(&self, _units: u64) {}
}

/// Discards progress reports.
pub struct Silent;

impl Progress for Silent {}
