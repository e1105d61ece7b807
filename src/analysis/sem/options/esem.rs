//! The keys of exploratory structural equation modelling.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Cfa;
use super::model::Identification;
use crate::analysis::common::rotation::{Rotation, Search};
use crate::analysis::outline::Outline;
use crate::config::spanned::{Keyed, Name, Spanned};
use crate::data::resolver::ColumnResolver;
use crate::diagnostic::{ErrorCode, Fault, Span};
use crate::i18n::quote_name;

/// A model that is pasted from lavaan gets lavaan's rotation.
const LAVAAN_EPSILON: f64 = 0.001;

#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
pub struct EsemKeys {
    /// Exploratory structural equation modelling: every factor loads on every item, and the
    /// loadings are rotated. With `orthogonal` and a factor that lists every item, it is bifactor
    /// ESEM.
    #[serde(default, rename = "esem")]
    pub is_enabled: Spanned<bool>,
    /// The rotation of the standardised loadings. With `esem`, the default is a target that is made
    /// from `factors` or `from`. For the `efa()` blocks of `model`, it is geomin with lavaan's
    /// `epsilon` of 0.001.
    pub rotation: Option<Spanned<Rotation>>,
}

impl Cfa {
    /// Fills in the defaults of `rotation`. `columns` are the observed variables of the model.
    pub(super) fn resolve_esem(
        &mut self,
        columns: &[Name],
        earlier: &[Outline],
        resolver: &mut ColumnResolver,
    ) {
        let has_blocks = self
            .stated
            .factors
            .values()
            .any(|factor| factor.block.is_some());
        if *self.esem.is_enabled {
            self.validate_esem(resolver);
        } else if !has_blocks {
            let has_syntax_error = self.model.is_some() && self.stated.statements.is_empty();
            if let Some(rotation) = self.esem.rotation.as_ref().filter(|_| !has_syntax_error) {
                let reason = "without `esem = true`, or an `efa()` block in `model`";
                resolver.reject_unused_key("rotation", rotation.span, reason);
            }
            return;
        }
        let is_orthogonal =
            self.orthogonal || self.find_source(earlier).is_some_and(is_bifactor_source);
        let search = Search::default();
        let default = if has_blocks {
            Rotation::Geomin {
                search,
                epsilon: LAVAAN_EPSILON,
                orthogonal: None,
            }
        } else {
            Rotation::Target {
                search,
                target: Keyed::default(),
                orthogonal: None,
            }
        };
        let rotation = self
            .esem
            .rotation
            .get_or_insert(self.esem.is_enabled.with_value(default));
        if let Rotation::Geomin { orthogonal, .. } | Rotation::Target { orthogonal, .. } =
            &mut rotation.value
            && is_orthogonal
        {
            orthogonal.get_or_insert(true);
        }
        rotation.value.resolve_options(false, columns, resolver);
        // The listing of `check` then has the target beside the model in lavaan's syntax.
        if let Rotation::Target { target, .. } = &mut rotation.value
            && target.is_empty()
            && self.from.is_none()
        {
            target.clone_from(&self.factors);
        }

        let keyword = quote_name(rotation.get_keyword());
        if matches!(rotation.value, Rotation::None) {
            let message = "the unrotated loadings of an ESEM are arbitrary, so it needs a rotation";
            push_conflict(resolver, message, rotation.span, "remove `rotation`");
        } else if self.orthogonal && !rotation.is_orthogonal() {
            let message = format!(
                "this {keyword} rotation is oblique, which contradicts `orthogonal = true`"
            );
            push_conflict(
                resolver,
                message,
                rotation.span,
                "remove `orthogonal`, or choose an orthogonal rotation",
            );
        }
        if let Some(min_loading) = &self.min_cross_loading
            && !matches!(&rotation.value, Rotation::Target { target, .. } if target.is_empty())
        {
            let reason = "on an ESEM, unless `from` gives its target";
            resolver.reject_unused_key("min_cross_loading", min_loading.span, reason);
        }
    }

    fn validate_esem(&self, resolver: &mut ColumnResolver) {
        let span = self.esem.is_enabled.span;
        if self.model.is_some() {
            let help = "remove `esem`, and mark the rotated factors in `model`, as in \
                        `efa(\"a\")*f1 + efa(\"a\")*f2 =~ x1 + x2 + x3 + x4 + x5`";
            push_conflict(
                resolver,
                "`esem` cannot be combined with `model`",
                span,
                help,
            );
        } else if self.from.is_none() && self.factors.len() < 2 {
            resolver.reject_unused_key("esem", span, "with fewer than two factors");
        }
        if let Some(identification) = &self.identification
            && **identification == Identification::Marker
            && self.model.is_none()
        {
            let reason = "with `esem`, whose rotation gives each factor a variance of 1";
            resolver.reject_unused_key("identification", identification.span, reason);
        }
    }
}

fn is_bifactor_source(source: &Outline) -> bool {
    source.rotation.is_some_and(|rotation| {
        let items = Vec::from_iter(source.items().iter().map(|&item| item.clone()));
        let factor_count = rotation.get_target().len();
        rotation.has_bifactor_criterion()
            || rotation
                .to_options(&items, 0)
                .method
                .has_general_factor(factor_count)
    })
}

fn push_conflict(
    resolver: &mut ColumnResolver,
    message: impl Into<String>,
    span: Option<Span>,
    help: &str,
) {
    resolver.push_error(
        Fault::new(ErrorCode::Conflict, message)
            .with_span(span)
            .with_help(help),
    );
}
