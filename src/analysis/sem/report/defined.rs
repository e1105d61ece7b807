//! The section on the parameters that `:=` defines.

use super::estimate_columns::{add_value_columns, format_with_interval};
use crate::analysis::sem::results::SemResults;
use crate::document::sources::Methods;
use crate::document::{NumberFormat, ReportTable, Section};
use crate::i18n::{format_list, quote_name, tr};

const MAX_SUMMARIZED_PARAMETERS: usize = 4;

pub fn write_section(results: &SemResults) -> Option<Section> {
    let defined = &results.derived.defined;
    if defined.is_empty() {
        return None;
    }
    let mut section = Section::new(tr!("Defined parameters"));
    if !results.is_interpretable() {
        section.push_paragraph(tr!(
            "These estimates are given for the record, and are not interpreted: see the warnings."
        ));
    }
    let labels = Vec::from_iter(defined.iter().map(|row| row.key.clone()));
    let z_values = Vec::from_iter(defined.iter().map(|row| row.unstandardized.z));
    let p_values = Vec::from_iter(defined.iter().map(|row| row.unstandardized.p_value));
    let table = ReportTable::new(tr!("Defined parameters."), tr!("Parameter"), &labels);
    let mut table = add_value_columns(table, defined, NumberFormat::Fixed(3))
        .with_numbers("z", &z_values, NumberFormat::Fixed(2))
        .with_numbers("p", &p_values, NumberFormat::PValue)
        .with_note(tr!(
            "z and p test the unstandardised estimate. A standardised value is the same \
             expression of the standardised parameters, in which a shared label stands for its \
             first parameter."
        ));
    if results.derived.bootstrap.is_none() {
        table = table.with_note(tr!(
            "These intervals are symmetric. For a product or a ratio, `bootstrap` gives more \
             accurate ones."
        ));
    }
    section.push_table(table);
    Some(section)
}

/// The sentence for the chapter's summary. A later definition usually builds on the earlier ones,
/// so the last ones are named.
pub fn summarize_defined(results: &SemResults) -> Option<String> {
    let defined = &results.derived.defined;
    let named = &defined[defined.len().saturating_sub(MAX_SUMMARIZED_PARAMETERS)..];
    let clauses = named.iter().map(|row| {
        format!(
            "{} = {}",
            quote_name(&row.key),
            format_with_interval(row.unstandardized)
        )
    });
    (!named.is_empty()).then(|| tr!("Among the defined parameters, {}.", format_list(clauses)))
}

pub fn describe_methods(methods: &mut Methods, results: &SemResults) {
    if !results.derived.defined.is_empty() && results.derived.bootstrap.is_none() {
        methods.push_sentence(tr!(
            "Defined parameters had delta-method standard errors and Wald intervals."
        ));
    }
}
