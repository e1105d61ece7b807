//! Reads and validates the data of a multiple correspondence analysis.

use std::collections::BTreeSet;

use super::fit::MissingnessAxis;
use super::options::Mca;
use crate::analysis::common::categorical::coding::{CodedVariables, CodingOptions};
use crate::analysis::common::categorical::columns::select_complete_rows;
use crate::analysis::common::categorical::memory;
use crate::analysis::common::categorical::options::MissingPolicy;
use crate::analysis::common::geometric::markers::Markers;
use crate::analysis::common::selection::Selection;
use crate::analysis::common::supplementary::SupplementaryData;
use crate::data::Dataset;
use crate::diagnostic::{ErrorCode, Fault, Faults};
use crate::i18n::{format_integer, quote_names};
use crate::results::select_labels;
use crate::stats::Sample;

/// Listwise deletion is proposed only if it leaves this many rows.
const MIN_COMPLETE_ROWS: usize = 10;

pub struct McaInput<'a> {
    pub selection: Selection,
    /// The fitted rows.
    pub sample: Sample,
    pub coded: CodedVariables,
    pub supplements: SupplementaryData<'a>,
    pub markers: Markers<'a>,
}

impl<'a> McaInput<'a> {
    pub fn read(keys: &'a Mca, dataset: &Dataset) -> Result<Self, Faults> {
        let supplementary = &keys.supplementary.common;
        let selection = Selection::new(dataset, &keys.common.filters, &supplementary.filters)?;
        let sample = match *keys.missing {
            MissingPolicy::Listwise => {
                select_complete_rows(dataset, &keys.active, &selection.active)?
            }
            MissingPolicy::Passive | MissingPolicy::Level => selection.active.clone(),
        };
        let options = CodingOptions {
            missing: *keys.missing,
            rare: keys.rare,
            passive_levels: &keys.supplementary.levels,
            min_group_size: supplementary.min_group_size(),
        };
        let mut faults = Faults::default();
        let coded = faults.absorb_result(CodedVariables::read(
            dataset,
            &keys.active,
            &selection.covered,
            &sample,
            options,
        ));
        let supplements =
            faults.absorb_result(SupplementaryData::new(supplementary, dataset, &selection));
        let (coded, supplements) = coded.zip(supplements).ok_or(faults)?;
        if coded.frequencies.variables.len() < 2 || coded.frequencies.active_levels.len() < 2 {
            let message = "fewer than 2 variables are non-constant and have active levels";
            return Err(Fault::new(ErrorCode::TooFewVariables, message)
                .with_span(keys.active.span)
                .with_help("check the filters, `rare` and `supplementary.levels`")
                .into());
        }
        let markers = Markers::new(&keys.output.names, coded.frequencies.list_active_labels())?;
        memory::check_decomposition(
            &coded.categories,
            0,
            sample.rows.len(),
            keys.output.save_large_tables,
        )
        .map_err(|fault| fault.with_span(keys.active.span))?;
        Ok(Self {
            selection,
            sample,
            coded,
            supplements,
            markers,
        })
    }

    /// Fails if there are `axes` and the plan does not set `missing`. It proposes only remedies
    /// that leave enough data.
    pub fn reject_missingness_axes(
        &self,
        keys: &Mca,
        dataset: &Dataset,
        axes: &[MissingnessAxis],
    ) -> Result<(), Fault> {
        if axes.is_empty() || keys.missing.span.is_some() {
            return Ok(());
        }
        let variable_indices =
            BTreeSet::from_iter(axes.iter().flat_map(|axis| &axis.variable_indices));
        let variables = select_labels(&self.coded.frequencies.variables, variable_indices);
        let mut remedies = Vec::new();
        let complete_count = select_complete_rows(dataset, &keys.active, &self.sample)
            .map_or(0, |complete| complete.rows.len());
        if complete_count >= MIN_COMPLETE_ROWS {
            let row_count = format_integer(complete_count);
            remedies.push(format!(
                "`missing = \"listwise\"` to analyse the {row_count} complete rows"
            ));
        }
        if keys.active.len() >= variables.len() + 2 {
            let columns = Vec::from_iter(
                keys.exclude
                    .iter()
                    .map(|column| &column.value)
                    .chain(&variables),
            );
            let array = serde_json::json!(columns)
                .to_string()
                .replace("\",\"", "\", \"");
            remedies.push(format!(
                "`exclude = {array}` to analyse the other variables"
            ));
        }
        remedies.push("`missing = \"passive\"` to keep the axis, with a warning".to_owned());
        let message = format!(
            "axis {} shows who has no answer to {}, which are missing together, as in a split \
             ballot or after a filter question",
            axes[0].axis + 1,
            quote_names(&variables)
        );
        Err(Fault::new(ErrorCode::MissingTogether, message)
            .with_span(keys.active.span)
            .with_help(format!("set {}", remedies.join("; or "))))
    }
}
