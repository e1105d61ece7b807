//! The plan keys `factors` and `compare`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::config::spanned::Spanned;
use crate::data::resolver::ColumnResolver;
use crate::diagnostic::{ErrorCode, Fault};
use crate::i18n::quote_name;
use crate::stats::retention::options::{Factors, Parallel, RandomData, RetentionOptions, Rule};

/// The keys that decide the number of factors.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
pub struct Retention {
    /// The number of factors or components to retain: a number or a rule. It is `"parallel"` by
    /// default.
    pub factors: Option<Spanned<Factors>>,
    /// Other rules to compare, and other numbers of factors to fit: `["map", "kaiser", 4, 6]`.
    #[serde(default)]
    #[schemars(length(max = 100))]
    pub compare: Vec<Spanned<Factors>>,
}

impl Retention {
    pub fn to_options(&self) -> RetentionOptions {
        RetentionOptions {
            factors: *self.get_factors(),
            compare: self.compare.iter().map(|factors| **factors).collect(),
        }
    }

    /// The number of factors, where the plan fixes it.
    pub fn get_fixed_count(&self) -> Option<usize> {
        if let Factors::Fixed(count) = *self.get_factors() {
            Some(count)
        } else {
            None
        }
    }

    pub fn get_factors(&self) -> Spanned<Factors> {
        self.factors
            .clone()
            .unwrap_or_else(|| Factors::Rule(Rule::Parallel(Parallel::default())).into())
    }

    /// Every requested rule, the deciding one first.
    pub fn list_rules(&self) -> impl Iterator<Item = Spanned<Rule>> {
        std::iter::once(self.get_factors())
            .chain(self.compare.iter().cloned())
            .filter_map(|factors| match *factors {
                Factors::Rule(rule) => Some(factors.with_value(rule)),
                Factors::Fixed(_) => None,
            })
    }

    /// Every requested fixed count.
    pub fn list_fixed_counts(&self) -> impl Iterator<Item = Spanned<usize>> {
        self.factors
            .iter()
            .chain(&self.compare)
            .filter_map(|factors| match **factors {
                Factors::Fixed(count) => Some(factors.with_value(count)),
                Factors::Rule(_) => None,
            })
    }

    /// Applies `resolve` to the settings of each parallel analysis.
    pub fn resolve_parallel(&mut self, resolve: impl Fn(Parallel) -> Parallel) {
        for factors in self.factors.iter_mut().chain(&mut self.compare) {
            if let Factors::Rule(Rule::Parallel(settings)) = &mut factors.value {
                *settings = resolve(*settings);
            }
        }
    }

    pub fn resolve_options(&mut self, resolver: &mut ColumnResolver) {
        self.factors = Some(self.get_factors());
        for rule in self.list_rules() {
            if !resolver.has_n
                && (rule.needs_chi_square() || matches!(*rule, Rule::Parallel(_) | Rule::Ekc))
            {
                let message = format!(
                    "the rule {} needs the sample size",
                    quote_name(rule.get_keyword())
                );
                let help = "add `n` under `data`, or set `factors` to a number, \"kaiser\", \
                            \"scree\", \"variance\" or \"map\"";
                resolver.push_error(
                    Fault::new(ErrorCode::NeedsN, message)
                        .with_span(rule.span)
                        .with_help(help),
                );
            }
            if matches!(
                *rule,
                Rule::Parallel(Parallel {
                    random_data: RandomData::Permutation,
                    ..
                })
            ) {
                resolver.require_rows("permutation", rule.span);
            }
        }
    }
}
