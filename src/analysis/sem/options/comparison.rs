//! Validates the names in `compare`.

use super::Cfa;
use crate::analysis::interface::Analysis;
use crate::analysis::outline::Outline;
use crate::data::resolver::ColumnResolver;
use crate::diagnostic::{ErrorCode, Fault, suggest_or_list};
use crate::i18n::quote_name;

impl Cfa {
    pub(super) fn validate_rivals(&self, resolver: &mut ColumnResolver, earlier: &[Outline]) {
        let models = earlier
            .iter()
            .filter(|analysis| analysis.kind == Self::KIND);
        let candidates: Vec<&str> = models.map(Outline::name).collect();
        for (index, name) in self.compare.iter().enumerate() {
            let fault = if self.compare[..index]
                .iter()
                .any(|other| other.value == name.value)
            {
                Fault::new(
                    ErrorCode::InvalidValue,
                    format!("`compare` has {} twice", quote_name(name)),
                )
                .with_help("list the model once")
            } else if !candidates.contains(&name.as_str()) {
                let help = if candidates.is_empty() {
                    "put the rival models first, and `compare` in the last one".to_owned()
                } else {
                    suggest_or_list(name, candidates.iter().copied())
                };
                let message = format!("no earlier `sem` or `cfa` is named {}", quote_name(name));
                Fault::new(ErrorCode::UnknownAnalysis, message).with_help(help)
            } else {
                continue;
            };
            resolver.push_error(fault.with_span(name.span));
        }
    }
}
