//! The chapter of a structural equation model.

mod bootstrap;
mod comparison;
mod conventions;
mod defined;
mod diagram;
mod effects;
mod esem;
mod estimate_columns;
mod estimates;
mod estimation_methods;
mod groups;
mod growth;
mod identification;
mod interpretation;
mod invariance;
mod invariance_assessment;
mod invariance_means;
mod invariance_methods;
mod invariance_parameters;
mod latent_means;
mod methods;
mod model;
mod model_fit;
mod parameter_table;
mod residuals;
mod restrictions;
mod summary;
mod validity;

use super::options::Cfa;
use super::results::SemResults;
use crate::analysis::context::ChapterContext;
use crate::document::ChapterBody;
use crate::i18n::tr;

pub fn write_chapter(keys: &Cfa, results: &SemResults, context: ChapterContext) -> ChapterBody {
    let caution = tr!(
        "These relations are those of estimated scores, and can be weaker or stronger than the \
         factors' own. `regressions` and `group` estimate the factors' own."
    );
    let sections = [
        Some(model::write_section(keys, results)),
        Some(model_fit::write_section(results)),
        results.comparison.as_ref().map(comparison::write_section),
        esem::write_section(keys, results),
        growth::write_section(results),
        Some(estimates::write_section(results, context)),
        latent_means::write_section(results),
        effects::write_section(results),
        defined::write_section(results),
        bootstrap::write_section(results),
        groups::merge_sections(results, |group| {
            validity::write_section(group, context.warnings).filter(|_| group.has_scale())
        }),
        residuals::write_section(keys, results),
        invariance::write_section(keys, results),
        Some(
            results
                .supplementary
                .write_section(context.warnings, caution),
        ),
        Some(methods::write_section(keys, results, context)),
        Some(conventions::write_section(results)),
    ];
    ChapterBody {
        summary: summary::write_summary(keys, results, context),
        sections: sections.into_iter().flatten().collect(),
    }
}
