//! Builds the active table by cross-tabulating two variables.

use super::builder::TableBuilder;
use super::{TableNotice, Tabulation, memory};
use crate::analysis::ca::options::Ca;
use crate::analysis::common::categorical::columns::{
    describe_variable, find_unmatched_levels, list_passive_values, reject_identifier,
    select_complete_rows,
};
use crate::analysis::common::categorical::levels::{LevelDisclosure, WithheldLevels};
use crate::analysis::common::categorical::small_levels::SmallLevels;
use crate::analysis::common::geometric::plot_data::Variable;
use crate::analysis::common::geometric::results::RowCounts;
use crate::analysis::common::selection::Selection;
use crate::config::spanned::Name;
use crate::data::{Categories, Dataset, Value};
use crate::diagnostic::{ErrorCode, Fault, Faults};
use crate::i18n::{format_integer, quote_name};
use crate::numeric::Matrix;
use crate::results::select_labels;
use crate::stats::Sample;
use crate::stats::crossing::{Counts, build_cross_table, compute_level_sizes};

const MAX_CELLS: usize = 25_000_000;

/// A column of the data, coded as levels.
struct CodedVariable<'a> {
    name: &'a Name,
    categories: Categories,
}

impl<'a> CodedVariable<'a> {
    fn new(name: &'a Name, dataset: &Dataset, sample: &Sample) -> Self {
        Self {
            name,
            categories: Categories::new(dataset.get_column(name), &sample.rows),
        }
    }

    fn get_levels(&self) -> &[Value] {
        &self.categories.levels
    }

    /// Each of `levels` as `variable=level`.
    fn qualify_labels(&self, levels: &[usize]) -> Vec<String> {
        select_labels(
            &describe_variable(self.name, self.get_levels(), false, true).labels,
            levels,
        )
    }

    /// The number of respondents of `sample` at each of `levels`.
    fn count_respondents(&self, sample: &Sample, levels: &[usize]) -> Vec<f64> {
        let sizes = compute_level_sizes(&self.categories, sample);
        levels.iter().map(|level| sizes[*level].n).collect()
    }

    /// Whether each row of `dataset` has one of `levels`, which are sorted.
    fn flag_rows(&self, dataset: &Dataset, levels: &[usize]) -> Vec<bool> {
        let is_listed = |value: &Value| {
            let level = self
                .get_levels()
                .binary_search_by(|level| level.compare_levels(value));
            level.is_ok_and(|level| levels.binary_search(&level).is_ok())
        };
        dataset
            .select_all_rows()
            .iter()
            .map(dataset.get_column(self.name).build_reader(is_listed))
            .collect()
    }

    /// The indices of the active levels, and of those in `supplementary.levels`.
    fn partition_levels(&self, keys: &Ca) -> (Vec<usize>, Vec<usize>) {
        let passive_values = list_passive_values(&keys.supplementary.levels, self.name);
        (0..self.get_levels().len()).partition(|level| {
            !passive_values
                .iter()
                .any(|value| self.get_levels()[*level].matches(value))
        })
    }

    /// The weight of `sample` in each pair of a level of `self` and a level of `columns`.
    fn cross_with(&self, columns: &Self, sample: &Sample) -> Result<Matrix, Fault> {
        let cell_count = self.get_levels().len() * columns.get_levels().len();
        if cell_count > MAX_CELLS {
            let message = format!(
                "crossing {} gives {} cells, and the limit is {}",
                quote_name(self.name),
                format_integer(cell_count),
                format_integer(MAX_CELLS)
            );
            let help = "merge levels with a `recode` step";
            return Err(Fault::new(ErrorCode::Limit, message)
                .with_span(self.name.span)
                .with_help(help));
        }
        memory::check_cross_table(cell_count)?;
        Ok(build_cross_table(
            &self.categories,
            &columns.categories,
            sample,
        ))
    }
}

/// Cross-tabulates the two variables in `names` over the active rows that have both.
pub fn cross_variables(
    keys: &Ca,
    names: &[Name],
    dataset: &Dataset,
    selection: &Selection,
) -> Result<Tabulation, Faults> {
    let unmatched_levels = find_unmatched_levels(dataset, &keys.supplementary.levels)?;
    let complete = select_complete_rows(dataset, names, &selection.active)?;
    let variables = [0, 1].map(|side| CodedVariable::new(&names[side], dataset, &complete));
    Faults::collect_results(variables.iter().map(|variable| {
        reject_identifier(
            variable.name,
            variable.get_levels().len(),
            complete.compute_size().n,
        )
    }))?;
    let counts = {
        let weights = variables[0].cross_with(&variables[1], &selection.active)?;
        Counts::from_fn(weights.rows(), weights.columns(), |j| {
            weights.column(j).to_vec()
        })
    };
    let [
        (active_rows, supplementary_rows),
        (active_columns, supplementary_columns),
    ] = variables
        .each_ref()
        .map(|variable| variable.partition_levels(keys));
    let mut builder = TableBuilder {
        counts,
        labels: variables
            .each_ref()
            .map(|variable| variable.get_levels().iter().map(Value::to_string).collect()),
        active: [active_rows, active_columns],
        supplementary: [supplementary_rows, supplementary_columns],
        is_printed: false,
        notices: vec![TableNotice::UnmatchedLevels(unmatched_levels)],
    };
    let mut screening = Screening {
        dataset,
        min_group_size: keys.supplementary.common.min_group_size(),
        withheld: WithheldLevels::default(),
    };
    screening.remove_small_supplementary_levels(&mut builder, &variables, &complete);
    let table = builder
        .build_active_table()
        .map_err(|fault| fault.with_span(keys.active.span))?;

    let active = builder.active.clone();
    let [in_active_row, in_active_column] =
        [0, 1].map(|side| variables[side].flag_rows(dataset, &active[side]));
    let sample = complete.filter(|row| in_active_row[row] && in_active_column[row]);
    let mut tabulation = builder.build_tabulation(
        table,
        sample.compute_size(),
        variables[0].categories.clone(),
        sample,
    );
    tabulation.row_counts = Some(RowCounts::new(selection, complete.compute_size()));
    for (side, (variable, levels)) in variables.iter().zip(&active).enumerate() {
        screening.withhold_small_active_levels(&mut tabulation, side, variable, levels);
        let is_ordered = levels
            .iter()
            .all(|level| variable.get_levels()[*level].as_number().is_some());
        let description = describe_variable(variable.name, variable.get_levels(), is_ordered, true);
        tabulation.variables.push(Variable {
            labels: description.levels.clone(),
            ..description
        });
    }

    // The levels of a supplementary variable become supplementary rows.
    let sample = selection.active.filter(|row| in_active_column[row]);
    let supplementary_rows = &mut tabulation.supplementary[0];
    for name in keys.supplementary.common.categorical.iter() {
        let variable = CodedVariable::new(name, dataset, &sample);
        reject_identifier(name, variable.get_levels().len(), sample.compute_size().n)?;
        let levels = screening.select_disclosed_levels(
            &variable,
            &Vec::from_iter(0..variable.get_levels().len()),
            &sample,
        );
        let counts = variable
            .cross_with(&variables[1], &selection.active)?
            .select_rows(&levels)
            .select_columns(&active[1]);
        supplementary_rows.values = Matrix::stack_rows([&supplementary_rows.values, &counts]);
        supplementary_rows
            .rows
            .extend(variable.qualify_labels(&levels));
    }
    tabulation
        .notices
        .push(TableNotice::WithheldLevels(screening.withheld));
    Ok(tabulation)
}

/// Applies `min_group_size` to the levels.
struct Screening<'a> {
    dataset: &'a Dataset,
    min_group_size: usize,
    withheld: WithheldLevels,
}

impl Screening<'_> {
    /// Those of the supplementary `levels` that are large enough in `sample`. The rest are added to
    /// `withheld`.
    fn select_disclosed_levels(
        &mut self,
        variable: &CodedVariable,
        levels: &[usize],
        sample: &Sample,
    ) -> Vec<usize> {
        let disclosures = LevelDisclosure::classify_groups(
            &variable.count_respondents(sample, levels),
            self.min_group_size,
        );
        self.withheld.add_variable(
            variable.name,
            &variable.qualify_labels(levels),
            &disclosures,
        );
        LevelDisclosure::Published
            .find_indices(&disclosures)
            .into_iter()
            .map(|index| levels[index])
            .collect()
    }

    /// A supplementary level is projected from its respondents in the other side's active levels,
    /// so only those count.
    fn remove_small_supplementary_levels(
        &mut self,
        builder: &mut TableBuilder,
        variables: &[CodedVariable; 2],
        complete: &Sample,
    ) {
        for (side, levels) in builder.supplementary.iter_mut().enumerate() {
            if !levels.is_empty() {
                let is_counted =
                    variables[1 - side].flag_rows(self.dataset, &builder.active[1 - side]);
                *levels = self.select_disclosed_levels(
                    &variables[side],
                    levels,
                    &complete.filter(|row| is_counted[row]),
                );
            }
        }
    }

    /// Sets `disclosed` and `small_levels` for the active `levels` of `side`.
    fn withhold_small_active_levels(
        &self,
        tabulation: &mut Tabulation,
        side: usize,
        variable: &CodedVariable,
        levels: &[usize],
    ) {
        let counts = variable.count_respondents(&tabulation.sample, levels);
        let disclosures = LevelDisclosure::classify_groups(&counts, self.min_group_size);
        tabulation.disclosed[side] = LevelDisclosure::Published.find_indices(&disclosures);
        let labels = select_labels(
            &variable.qualify_labels(levels),
            LevelDisclosure::Small.find_indices(&disclosures),
        );
        if !labels.is_empty() {
            tabulation.small_levels.push(SmallLevels {
                variable: variable.name.value.clone(),
                labels,
                level_counts: levels
                    .iter()
                    .map(|level| variable.get_levels()[*level].clone())
                    .zip(counts)
                    .collect(),
                ..SmallLevels::default()
            });
        }
    }
}
