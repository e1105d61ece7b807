//! The rows of one analysis: its `where`, its supplementary rows, and the counts and weights of the
//! rest.

use crate::data::prepare::options::Filter;
use crate::data::{Dataset, Rows};
use crate::diagnostic::{ErrorCode, Fault, Faults};
use crate::stats::Sample;

pub struct Selection {
    /// The rows that match `where`, all of which get scores.
    pub covered: Rows,
    /// The rows that match `supplementary.where`.
    pub passive: Rows,
    /// The other covered rows, except those with a count or weight of 0.
    pub active: Sample,
}

impl Selection {
    pub fn new(
        dataset: &Dataset,
        filters: &[Filter],
        passive_filters: &[Filter],
    ) -> Result<Self, Faults> {
        let covered = dataset.apply_filters(filters, &dataset.select_all_rows())?;
        let (passive, active) = if passive_filters.is_empty() {
            (Rows::All(0), covered.clone())
        } else {
            let passive = dataset.apply_filters(passive_filters, &covered)?;
            let is_passive = passive.to_mask(dataset.len());
            (passive, covered.filter(|row| !is_passive[row]))
        };
        let active = Sample::new(dataset, &active)?;
        if active.rows.is_empty() {
            let fault = Fault::new(
                ErrorCode::NoRows,
                "no row is left to fit: all are supplementary, or have a count or weight of 0",
            );
            return Err(fault
                .with_help("check `supplementary.where`, `count` and `weight`")
                .into());
        }
        Ok(Self {
            covered,
            passive,
            active,
        })
    }
}
