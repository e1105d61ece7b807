//! Reads and validates the data of an exploratory factor analysis.

mod counts;
mod memory;
mod wlsmv;

pub use memory::check_solution_memory;

use super::options::{Efa, EfaOptions};
use crate::analysis::common::association::ObservedData;
use crate::analysis::common::selection::Selection;
use crate::analysis::common::supplementary::SupplementaryData;
use crate::data::Dataset;
use crate::data::options::Data;
use crate::diagnostic::{Fault, Faults};
use crate::stats::adequacy::PreparedMatrix;
use crate::stats::extraction::Wlsmv;

pub struct EfaInput<'a> {
    pub selection: Selection,
    pub observed: ObservedData,
    pub supplements: SupplementaryData<'a>,
}

impl<'a> EfaInput<'a> {
    /// Returns every error that can be found without computing the correlations.
    pub fn read(keys: &'a Efa, dataset: &Dataset, data: &Data) -> Result<Self, Faults> {
        let mut faults = Faults::default();
        match counts::check_item_count(keys) {
            Ok(()) => counts::check_factor_counts(keys, &mut faults),
            Err(fault) => faults.push(fault),
        }
        let selection = Selection::new(dataset, &keys.common.filters, &keys.supplementary.filters);
        let Some(selection) = faults.absorb_result(selection) else {
            return Err(faults);
        };
        faults.absorb_result(counts::check_replicate_count(keys));
        let observed = ObservedData::new(
            dataset,
            data,
            &keys.active,
            &selection,
            *keys.correlation,
            Some(keys.missing()),
        );
        let observed = faults.absorb_result(observed);
        if let Some(observed) = &observed
            && faults.is_empty()
        {
            faults.absorb_result(memory::check_estimation_memory(keys, observed, dataset));
        }
        let supplements = faults.absorb_result(SupplementaryData::new(
            &keys.supplementary,
            dataset,
            &selection,
        ));
        match observed.zip(supplements) {
            Some((observed, supplements)) => faults.into_result(Self {
                selection,
                observed,
                supplements,
            }),
            None => Err(faults),
        }
    }

    /// Computes the matrix to analyse, and checks that it can be factored as `keys` ask. Under
    /// WLSMV, it also builds the estimator.
    pub fn compute_matrix(
        &self,
        keys: &Efa,
        options: &EfaOptions,
    ) -> Result<(PreparedMatrix, Option<Wlsmv>), Fault> {
        let association = self.observed.compute_association(&keys.active)?;
        let answers = self.observed.get_answers().filter(|_| keys.is_wlsmv());
        let wlsmv = answers
            .map(|answers| wlsmv::build_estimator(keys, answers, &association))
            .transpose()?;
        let prepared = options
            .prepare_matrix(association)
            .map_err(|defect| self.observed.build_defect_error(defect, &keys.active))?;
        counts::check_retention(keys, &prepared)?;
        Ok((prepared, wlsmv))
    }
}
