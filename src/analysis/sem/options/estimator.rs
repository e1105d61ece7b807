//! Rejects the keys and the expectations that the estimator does not support.

use super::{Cfa, Estimator, Missing};
use crate::analysis::interface::Analysis;
use crate::config::spanned::get_keyword;
use crate::data::resolver::ColumnResolver;
use crate::diagnostic::{ErrorCode, Fault};
use crate::i18n::quote_name;

impl Cfa {
    /// Resolves `missing`, `information` and `ordinal`.
    pub(super) fn resolve_estimator_keys(&mut self, resolver: &mut ColumnResolver) {
        let is_wlsmv = *self.method == Estimator::Wlsmv;
        let conflict = match self.missing() {
            Missing::Fiml if is_wlsmv => Some((
                "`fiml` needs a likelihood, which `wlsmv` does not have",
                "change it to \"pairwise\", or keep it and use `method = \"mlr\"`",
            )),
            Missing::Pairwise if !is_wlsmv => Some((
                "`pairwise` needs `wlsmv`: the tests of maximum likelihood do not hold on a pairwise matrix",
                "use `missing = \"fiml\"`, which also keeps the incomplete rows",
            )),
            _ => None,
        };
        match conflict.zip(self.missing.as_ref()) {
            Some(((message, help), missing)) => {
                resolver.push_error(
                    Fault::new(ErrorCode::Conflict, message)
                        .with_span(missing.span)
                        .with_help(help),
                );
            }
            None => resolver.resolve_missing_key(&mut self.missing),
        }
        if let Some(information) = &self.information
            && (*self.method != Estimator::Ml
                || resolver.has_weights
                || self.missing() == Missing::Fiml)
        {
            resolver.reject_unused_key(
                "information",
                information.span,
                "under `mlr`, `wlsmv`, `fiml` or sampling weights",
            );
        }
        match &mut self.ordinal {
            Some(list) if is_wlsmv => _ = resolver.resolve_list(list, &mut Default::default(), &[]),
            Some(list) => {
                let fault = Fault::new(
                    ErrorCode::UnusedKey,
                    "`ordinal` has no effect unless `method` is \"wlsmv\"",
                );
                resolver.push_error(
                    fault
                        .with_span(list.span)
                        .with_help("remove it, or use `method = \"wlsmv\"`"),
                );
            }
            None => {}
        }
    }

    /// The problem with expecting `key` under this estimator, and the help.
    pub(super) fn find_estimator_conflict(
        &self,
        key: &str,
        resolver: &ColumnResolver,
    ) -> Option<(String, String)> {
        let is_wlsmv = *self.method == Estimator::Wlsmv;
        let is_promoted = *self.method == Estimator::Ml && resolver.has_weights;
        let method = if is_promoted {
            "sampling weights".to_owned()
        } else {
            quote_name(get_keyword(&*self.method))
        };
        if *self.method == Estimator::Ml && !is_promoted {
            let unscaled = key
                .strip_suffix("_scaled")
                .or(key.strip_suffix("_robust"))?;
            return Some((
                format!("is not computed under {method}"),
                format!(
                    "write {}, or set `method` to \"mlr\" or \"wlsmv\"",
                    quote_name(unscaled)
                ),
            ));
        }
        if is_wlsmv && ["log_likelihood", "aic", "bic"].contains(&key) {
            return Some((
                format!("needs a likelihood, which {method} does not have"),
                "use `cfi_robust` or `srmr`".to_owned(),
            ));
        }
        let schema = Self::build_schema();
        let [robust, scaled] = ["robust", "scaled"]
            .map(|suffix| format!("{key}_{suffix}"))
            .map(|variant| {
                schema
                    .list_expect_keys()
                    .any(|key| key == variant)
                    .then(|| quote_name(&variant))
            });
        let help = match (robust, scaled?) {
            (Some(robust), scaled) if is_wlsmv => {
                format!(
                    "write {robust} instead, or {scaled} if the model has a continuous or exogenous variable"
                )
            }
            (Some(variant), _) | (None, variant) => format!("write {variant} instead"),
        };
        Some((format!("is unscaled, and misleads under {method}"), help))
    }
}
