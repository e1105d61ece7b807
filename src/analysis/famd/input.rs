//! Reads and validates the data of a factor analysis of mixed data.

use super::options::{ActiveVariables, Famd};
use crate::analysis::common::association::ObservedData;
use crate::analysis::common::categorical::coding::{CodedVariables, CodingOptions};
use crate::analysis::common::categorical::columns::select_complete_rows;
use crate::analysis::common::categorical::memory;
use crate::analysis::common::categorical::options::{MissingPolicy, RarePolicy};
use crate::analysis::common::geometric::markers::Markers;
use crate::analysis::common::geometric::options::Levels;
use crate::analysis::common::selection::Selection;
use crate::analysis::common::supplementary::SupplementaryData;
use crate::analysis::context::Context;
use crate::data::{Dataset, NumericColumn};
use crate::diagnostic::{ErrorCode, Fault, Faults};
use crate::stats::Sample;
use crate::stats::association::Answers;
use crate::stats::association::options::Correlation;

const MAX_NUMERIC_VARIABLES: usize = 2000;

pub struct FamdInput<'a> {
    pub selection: Selection,
    /// The rows that are complete on every active variable.
    pub sample: Sample,
    pub numeric: Vec<NumericColumn>,
    pub coded: CodedVariables,
    pub supplements: SupplementaryData<'a>,
    pub markers: Markers<'a>,
}

impl<'a> FamdInput<'a> {
    pub fn read(keys: &'a Famd, dataset: &Dataset, context: &Context) -> Result<Self, Faults> {
        let ActiveVariables {
            numeric: numeric_names,
            categorical: categorical_names,
        } = &keys.active;
        if numeric_names.len() > MAX_NUMERIC_VARIABLES {
            let message = format!("`famd` takes at most {MAX_NUMERIC_VARIABLES} numeric variables");
            return Err(Fault::new(ErrorCode::Limit, message)
                .with_span(numeric_names.span)
                .with_help("use `kind = \"pca\"`, with the categorical variables as supplementary")
                .into());
        }
        let selection = Selection::new(dataset, &keys.common.filters, &keys.supplementary.filters)?;
        let supplements = SupplementaryData::new(&keys.supplementary, dataset, &selection)?;
        let complete = Selection {
            active: select_complete_rows(dataset, categorical_names, &selection.active)?,
            covered: selection.covered.clone(),
            passive: selection.passive.clone(),
        };
        let observed = ObservedData::new(
            dataset,
            context.plan.data,
            numeric_names,
            &complete,
            Correlation::Pearson,
            None,
        )?;
        let Answers {
            items: numeric,
            sample,
            ..
        } = observed
            .get_answers()
            .expect("`resolve_keys` requires a row for each respondent")
            .clone();
        let options = CodingOptions {
            missing: MissingPolicy::Listwise,
            rare: RarePolicy::default(),
            passive_levels: &Levels::default(),
            min_group_size: keys.supplementary.min_group_size(),
        };
        let coded = CodedVariables::read(
            dataset,
            categorical_names,
            &selection.covered,
            &sample,
            options,
        )?;
        if coded.categories.is_empty() {
            return Err(Fault::new(
                ErrorCode::TooFewVariables,
                "no categorical variable has more than one level",
            )
            .with_span(categorical_names.span)
            .with_help("use `kind = \"pca\"` for the numeric variables alone")
            .into());
        }
        let labels = numeric_names
            .iter()
            .map(|name| &name.value)
            .chain(&coded.frequencies.labels);
        let markers = Markers::new(&keys.output.names, labels.cloned().collect())?;
        memory::check_decomposition(&coded.categories, numeric.len(), sample.rows.len(), false)
            .map_err(|fault| fault.with_span(categorical_names.span))?;
        Ok(Self {
            selection,
            sample,
            numeric,
            coded,
            supplements,
            markers,
        })
    }
}

/// The error for a numeric variable whose variance overflows or underflows.
pub fn reject_variance(keys: &Famd) -> Fault {
    Fault::new(
        ErrorCode::NoCorrelation,
        "some values are too large or too close together to be standardised",
    )
    .with_span(keys.active.numeric.span)
    .with_help("rescale the variables")
}
