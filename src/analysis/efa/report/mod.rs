//! The chapter of an exploratory factor analysis. Each submodule writes one section.

mod candidates;
mod communalities;
mod conventions;
mod item_order;
mod loadings;
mod methods;
mod model_fit;
mod reliability;
mod rotation;
mod sample;
mod scores;
mod stability;
mod suitability;
mod summary;
mod wlsmv;

use item_order::ItemOrder;

use super::options::Efa;
use super::results::EfaResults;
use crate::analysis::context::ChapterContext;
use crate::diagnostic::WarningList;
use crate::document::{ChapterBody, NumberFormat};
use crate::i18n::tr;
use crate::stats::association::options::Correlation;

/// An item-by-item table of more items is left to `results.json`.
const MAX_TABULATED_ITEMS: usize = 40;

pub fn write_chapter(keys: &Efa, results: &EfaResults, context: ChapterContext) -> ChapterBody {
    let writer = ChapterWriter {
        keys,
        results,
        context,
    };
    let order = results
        .solution
        .as_ref()
        .map(|solution| ItemOrder::new(solution, &context.dataset.labels));
    let mut retention = results.retention.write_section();
    writer.add_candidates(&mut retention, order.as_ref());
    let mut sections = vec![
        writer.write_sample(),
        writer.write_suitability(order.as_ref()),
        retention,
    ];
    if let Some((solution, order)) = results.solution.as_ref().zip(order.as_ref()) {
        sections.extend([
            writer.write_loadings(solution, order),
            writer.write_rotation(solution, order),
            writer.write_communalities(solution, order),
            writer.write_fit(solution),
            writer.write_reliability(solution, order),
            writer.write_stability(solution, order),
            writer.write_scores(solution, order),
            results
                .supplementary
                .write_section(context.warnings, writer.describe_score_bias(solution)),
        ]);
    }
    sections.extend([writer.write_methods(), writer.write_conventions()]);
    ChapterBody {
        summary: writer.write_summary(),
        sections,
    }
}

struct ChapterWriter<'a> {
    keys: &'a Efa,
    results: &'a EfaResults,
    context: ChapterContext<'a>,
}

impl ChapterWriter<'_> {
    fn is_noise(&self) -> bool {
        self.context.warnings.indicates_noise()
    }

    fn is_weighted(&self) -> bool {
        self.context.run.plan.data.weight.is_some()
    }

    /// The name of the analysed matrix inside a sentence.
    fn get_matrix_name(&self) -> &'static str {
        match *self.keys.correlation {
            Correlation::Pearson if self.results.sample.rows.is_none() => tr!("correlations"),
            Correlation::Pearson => tr!("Pearson correlations"),
            Correlation::Spearman => tr!("Spearman correlations"),
            Correlation::Polychoric => tr!("polychoric correlations"),
            Correlation::Mixed => tr!("polychoric, polyserial and Pearson correlations"),
            Correlation::Covariance => tr!("covariances"),
        }
    }

    /// The format of numbers in the units of the analysed matrix.
    fn select_matrix_format(&self) -> NumberFormat {
        let variances = self
            .results
            .matrix
            .covariances
            .iter()
            .flat_map(|covariances| covariances.values.diagonal());
        NumberFormat::for_magnitude(variances.fold(1.0, f64::min))
    }
}
