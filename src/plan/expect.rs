//! Resolves `expect`, and rejects an expectation whose result could not depend on the data.

use indexmap::IndexSet;

use crate::analysis::interface::AnalysisKeys;
use crate::analysis::outline::Outline;
use crate::analysis::registry::{find_schema, list_schemas};
use crate::config::spanned::{Literals, Name};
use crate::data::resolver::ColumnResolver;
use crate::data::validate::DATA_WARNINGS;
use crate::diagnostic::{ErrorCode, Fault, WarningCode, suggest_closest};
use crate::i18n::{quote_alternatives, quote_name, quote_names};
use crate::results::ResultSchema;
use crate::results::expect::bound::Bound;
use crate::results::expect::options::{ANY_WARNING, CLAIMS, Expect};

const DEFAULT_MIN_LOADING: f64 = 0.3;

/// The warnings that `no_warnings` accepts for every kind, besides those about the data.
const SHARED_WARNINGS: &[WarningCode] = &[
    WarningCode::SmallGroup,
    WarningCode::NoModel,
    WarningCode::RespondentLevelData,
];

/// `outline` is that of `analysis`, whose keys are already resolved.
pub fn resolve_expect(
    expect: &mut Expect,
    analysis: &dyn AnalysisKeys,
    outline: &Outline,
    resolver: &mut ColumnResolver,
) {
    for (statistic, bounds) in &expect.bounds {
        let mut error = reject_unknown_statistic(statistic, outline.kind);
        if error.is_none() && resolver.is_valid {
            error = analysis.reject_unavailable_statistic(statistic, resolver);
        }
        let error = error.map(|error| error.with_span(statistic.span));
        for error in error
            .into_iter()
            .chain(reject_invalid_bounds(statistic, bounds))
        {
            resolver.push_error(error);
        }
    }
    for error in expect
        .claims
        .no_warnings
        .iter()
        .filter_map(|code| reject_unknown_warning(code, outline.kind))
    {
        resolver.push_error(error);
    }
    match expect.claims.loads_on.first() {
        Some((axis, _)) if outline.saved_model.is_some() => {
            resolver.reject_unused_key(
                "loads_on",
                axis.span,
                "with `saved_model`, which fits no loadings",
            );
        }
        _ => resolve_loadings(expect, outline, resolver),
    }
}

fn resolve_loadings(expect: &mut Expect, outline: &Outline, resolver: &mut ColumnResolver) {
    let claims = &mut expect.claims;
    match &claims.min_loading {
        Some(min) if !outline.has_loadings => {
            resolver.reject_unused_key("min_loading", min.span, "without loadings")
        }
        Some(min) if claims.loads_on.is_empty() => {
            resolver.reject_unused_key("min_loading", min.span, "without `loads_on`");
        }
        None if outline.has_loadings && !claims.loads_on.is_empty() => {
            claims.min_loading = Some(DEFAULT_MIN_LOADING.into());
        }
        _ => {}
    }
    let items = Vec::from_iter(outline.items().iter().copied().cloned());
    for (axis, members) in &mut claims.loads_on.0 {
        if let Some(error) = reject_unknown_axis(axis, outline) {
            resolver.reject_missing_key(error);
        }
        if members.is_empty() {
            let error = Fault::new(
                ErrorCode::NoColumns,
                format!("the list for {} is empty", quote_name(&*axis)),
            );
            resolver.push_error(
                error
                    .with_span(axis.span)
                    .with_help("list what must belong to it, or remove the entry"),
            );
        } else if resolver.is_valid && !items.is_empty() {
            let is_factor = |member: &mut Name| {
                outline.has_higher_order_factors && outline.axis_names.contains(&member.as_str())
            };
            let factors: Vec<Name> = members.value.extract_if(.., is_factor).collect();
            if !members.is_empty() {
                resolver.resolve_among(members, &items);
            }
            members.value.extend(factors);
        }
    }
}

fn reject_unknown_statistic(statistic: &Name, kind: &str) -> Option<Fault> {
    const AXIS_COUNT_WORDS: [&str; 5] = ["factors", "dimensions", "clusters", "components", "axes"];
    let known = find_schema(kind).list_expect_keys();
    if known.clone().any(|key| key == statistic.as_str())
        || find_schema(kind).parse_cell_key(statistic).is_some()
    {
        return None;
    }
    let help = match known.clone().find(|key| AXIS_COUNT_WORDS.contains(key)) {
        Some(key) if AXIS_COUNT_WORDS.contains(&statistic.as_str()) => {
            format!("did you mean {}?", quote_name(key))
        }
        _ => suggest_closest(statistic, known.clone().chain(CLAIMS))
            .unwrap_or_else(|| format!("it has {}", quote_alternatives(known))),
    };
    let message = format!(
        "{} is not a statistic of {}",
        quote_name(statistic),
        quote_name(kind)
    );
    Some(Fault::new(ErrorCode::UnknownStatistic, message).with_help(help))
}

fn reject_invalid_bounds(statistic: &Name, literals: &Literals) -> Option<Fault> {
    let mut bounds = Vec::new();
    for text in literals {
        match Bound::parse(&text.0) {
            Ok(bound) => bounds.push(bound),
            // A mistyped `no_warnings` already has its error.
            Err(_) if suggest_closest(statistic, CLAIMS).is_some() => return None,
            Err(help) => {
                let message = format!(
                    "{} is not a bound for {}",
                    quote_name(&text.0),
                    quote_name(statistic)
                );
                return Some(
                    Fault::new(ErrorCode::InvalidValue, message)
                        .with_span(text.span)
                        .with_help(help),
                );
            }
        }
    }
    (!Bound::are_compatible(&bounds)).then(|| {
        Fault::new(
            ErrorCode::Conflict,
            format!(
                "no value of {} can meet all of its bounds",
                quote_name(statistic)
            ),
        )
        .with_span(statistic.span)
        .with_help("every bound in a list must hold, so write a range as [\">= 4\", \"<= 5\"]")
    })
}

/// The codes that `no_warnings` accepts for a kind.
fn list_warning_codes(schema: &ResultSchema) -> IndexSet<&'static str> {
    schema
        .warnings
        .iter()
        .chain(SHARED_WARNINGS)
        .chain(DATA_WARNINGS)
        .map(|code| code.as_str())
        .collect()
}

fn reject_unknown_warning(code: &Name, kind: &str) -> Option<Fault> {
    let mut known = list_warning_codes(find_schema(kind));
    known.insert(ANY_WARNING);
    if known.contains(code.as_str()) {
        return None;
    }
    let other_kinds = list_schemas()
        .iter()
        .filter(|(_, schema)| list_warning_codes(schema).contains(code.as_str()));
    let other_kinds = Vec::from_iter(other_kinds.map(|(kind, _)| kind));
    let help = match suggest_closest(code, known.iter().copied()) {
        Some(help) => help,
        None if other_kinds.is_empty() => format!("choose from {}", quote_alternatives(known)),
        None => format!(
            "it belongs to {}; here, choose from {}",
            quote_names(other_kinds),
            quote_alternatives(known)
        ),
    };
    let message = format!(
        "{} is not a warning that {} can give",
        quote_name(code),
        quote_name(kind)
    );
    Some(
        Fault::new(ErrorCode::UnknownWarning, message)
            .with_span(code.span)
            .with_help(help),
    )
}

fn reject_unknown_axis(axis: &Name, outline: &Outline) -> Option<Fault> {
    let named = outline.axis_names.as_slice();
    let prefix = outline.axis_prefix;
    let number = prefix.and_then(|prefix| {
        axis.strip_prefix(prefix)?
            .parse::<std::num::NonZeroUsize>()
            .ok()
    });
    if number.is_some() || named.contains(&axis.as_str()) {
        return None;
    }
    let help =
        suggest_closest(axis, named.iter().copied()).unwrap_or_else(|| match (named, prefix) {
            ([], Some(prefix)) => {
                format!("name it first in `names`, or write its label, such as \"{prefix}1\"")
            }
            _ => format!("choose from {}", quote_names(named)),
        });
    let message = format!("nothing in this analysis is named {}", quote_name(axis));
    Some(
        Fault::new(ErrorCode::UnknownFactor, message)
            .with_span(axis.span)
            .with_help(help),
    )
}
