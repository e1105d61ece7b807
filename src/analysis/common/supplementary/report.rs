//! The section and the methods sentences on supplementary variables.

use super::results::{
    Effect, EffectSize, GroupResults, Intervals, StrongestRelation, SupplementaryResults,
};
use crate::analysis::common::axes::format_axis_heading;
use crate::diagnostic::{Warning, WarningList};
use crate::document::sources::Methods;
use crate::document::{Cell, NumberFormat, ReportTable, Section, sources};
use crate::i18n::{format_count, format_decimal, format_p_value, quote_name, quote_names, tr};
use crate::results::Table;

impl SupplementaryResults {
    /// The section is empty without supplementary variables. `warnings` are those of the whole
    /// analysis, and `caution` follows the first sentence.
    pub fn write_section(&self, warnings: &[Warning], caution: &str) -> Section {
        let mut section = Section::new(tr!("Supplementary variables"));
        if self.is_empty() {
            return section;
        }
        section.push_paragraph(
            tr!(
                "These variables took no part in the fit. Each is related to the scores over the \
                 rows that have both. {caution}",
                caution
            )
            .trim_end(),
        );
        if let Some(id_count) = self.distinct_id_count {
            section.push_paragraph(tr!(
                "Some ids have several rows, which are not independent. The intervals and tests \
                 in this section treat the rows of each of the {} as one cluster.",
                format_count(id_count, "id")
            ));
        }
        section.push_paragraph(if warnings.indicates_noise() {
            tr!("The scores cannot be told from noise, so these relations are not interpreted.")
                .to_owned()
        } else {
            describe_strongest_relation(&self.strongest_relation)
        });
        if let Some(groups) = &self.groups {
            write_group_means(&mut section, groups);
            section.push_table(tabulate_effect_sizes(groups));
        }
        if let Some(covariates) = &self.covariates {
            section.push_table(
                ReportTable::new(
                    tr!("Correlations with the scores."),
                    tr!("Variable"),
                    &covariates.correlations.rows,
                )
                .with_numbers("n", &covariates.sample_sizes, NumberFormat::Count)
                .with_all_columns(
                    &localize_axis_headings(&covariates.correlations),
                    NumberFormat::Fixed(2),
                ),
            );
        }
        section
    }

    /// Adds nothing without supplementary variables.
    pub fn write_methods(&self, methods: &mut Methods) {
        let categorical = self.groups.iter().flat_map(|groups| &groups.eta2.rows);
        let numeric = self
            .covariates
            .iter()
            .flat_map(|covariates| &covariates.correlations.rows);
        let variables = Vec::from_iter(categorical.chain(numeric));
        if variables.is_empty() {
            return;
        }
        methods.push_sentence(tr!(
            "As a supplementary step, the scores were related to {}.",
            quote_names(variables)
        ));
        if self.distinct_id_count.is_some() {
            methods.push_sentence(tr!("Those comparisons used cluster-robust standard \
                                    errors, with each id as a cluster."));
        }
        methods.add_reference(&sources::COHEN_1988);
    }
}

fn describe_strongest_relation(strongest: &StrongestRelation) -> String {
    let relation = match strongest {
        StrongestRelation::Untestable => return tr!("No relation could be tested.").to_owned(),
        StrongestRelation::NotSignificant => {
            return tr!(
                "No relation is larger than chance could give, allowing for the number of \
                 comparisons."
            )
            .to_owned();
        }
        StrongestRelation::Significant(relation) => relation,
    };
    let measure = match relation.effect {
        Effect::EtaSquared(eta2) => format!("η² = {}", format_decimal(eta2, 3)),
        Effect::Correlation(r) => format!("r = {}", format_decimal(r, 2)),
    };
    let size = match relation.effect.classify_size() {
        EffectSize::Negligible => tr!("effect|negligible"),
        EffectSize::Small => tr!("effect|small"),
        EffectSize::Medium => tr!("effect|medium"),
        EffectSize::Large => tr!("effect|large"),
    };
    tr!(
        "The strongest relation beyond chance is that of {} with {} ({measure}), a {} effect by \
         Cohen's (1988) rule of thumb.",
        quote_name(&relation.variable),
        quote_name(format_axis_heading(&relation.axis)),
        size,
        measure
    )
}

fn write_group_means(section: &mut Section, groups: &GroupResults) {
    if groups.level_sizes.is_empty() {
        section.push_paragraph(tr!("Every group is withheld, so no mean scores are shown."));
        return;
    }
    let tabulate_levels = |caption: &str, intervals: &Intervals| {
        let table = ReportTable::new(caption, tr!("Group"), &intervals.estimates.rows)
            .with_numbers("n", &groups.level_sizes, NumberFormat::Count)
            .with_row_groups(&groups.variable_indices);
        add_interval_columns(
            table,
            &intervals.estimates,
            &intervals.lower,
            &intervals.upper,
        )
    };
    section.push_table(tabulate_levels(
        tr!("Mean scores by group, with 95% intervals."),
        groups.get_mean_scores(),
    ));
    if groups.means.is_some() {
        section.push_table(
            tabulate_levels(
                tr!("Coordinates of the supplementary levels, with 95% intervals."),
                &groups.coordinates,
            )
            .with_note(tr!(
                "These are the mean scores on the scale of the active levels' coordinates."
            )),
        );
    }
}

fn tabulate_effect_sizes(groups: &GroupResults) -> ReportTable {
    let format_cell = |index: (usize, usize)| {
        let cell = NumberFormat::Fixed(3).format_cell(groups.eta2.values[index]);
        let p_value = groups.p_values.values[index];
        let text = if p_value.is_nan() {
            cell.text.clone()
        } else {
            format!("{} ({})", cell.text, format_p_value(p_value))
        };
        Cell { text, ..cell }.with_number("p", p_value, NumberFormat::PValue)
    };
    let table = ReportTable::new(
        tr!("Effect sizes of the groups."),
        tr!("Variable"),
        &groups.eta2.rows,
    );
    add_axis_columns(table, &groups.eta2, format_cell).with_note(tr!("η² is the share of the \
                                                                      scores' variance that lies \
                                                                      between the groups; p is \
                                                                      from the F test of equal \
                                                                      means."))
}

/// A copy of `table` whose columns have the axis headings of the report's language.
pub fn localize_axis_headings(table: &Table) -> Table {
    Table {
        columns: table
            .columns
            .iter()
            .map(|label| format_axis_heading(label))
            .collect(),
        ..table.clone()
    }
}

/// Appends a column for each axis of `estimates`, with cells such as "0.42 [0.35, 0.49]".
pub fn add_interval_columns(
    table: ReportTable,
    estimates: &Table,
    lower: &Table,
    upper: &Table,
) -> ReportTable {
    add_axis_columns(table, estimates, |index| {
        match [estimates, lower, upper].map(|source| source.values[index]) {
            values @ [_, lower, upper] if lower < upper => {
                Cell::from_estimate(values, NumberFormat::Fixed(2))
            }
            [estimate, ..] => NumberFormat::Fixed(2).format_cell(estimate),
        }
    })
}

/// Appends a column for each axis of `source`. `format_cell` takes a `(row, column)` index of
/// `source`.
fn add_axis_columns(
    mut table: ReportTable,
    source: &Table,
    format_cell: impl Fn((usize, usize)) -> Cell,
) -> ReportTable {
    for (column, label) in source.columns.iter().enumerate() {
        table = table.with_column(
            format_axis_heading(label),
            (0..source.rows.len()).map(|row| format_cell((row, column))),
        );
    }
    table
}
