//! Compiles a model that refers to variables by name to a definition that refers to them by index.

use indexmap::{IndexMap, IndexSet};

use crate::analysis::sem::naming::{ModelSource, NamedModel};
use crate::analysis::sem::options::Cfa;
use crate::analysis::sem::syntax::{StatedFactor, StatedModel, Term, TermKind};
use crate::config::spanned::Name;
use crate::stats::sem::{
    ExploratoryBlock, Identification, ModelDefinition, ModelStructure, Modifier, ParameterKey,
    Path, Setting,
};

pub struct IndexedModel<'a> {
    stated: &'a StatedModel,
    /// Whether `stated` comes from `model`. Where a model of keys differs from lavaan's defaults,
    /// this one follows them.
    is_syntax: bool,
    /// The observed responses, the exogenous observed variables, then the factors.
    variables: IndexMap<&'a str, &'a Name>,
    observed_count: usize,
    exogenous_count: usize,
}

impl<'a> IndexedModel<'a> {
    pub fn new(stated: &'a StatedModel, is_syntax: bool) -> Self {
        let list_left = |kind| stated.list_terms(kind).map(|term| &term.left);
        let list_right = |kind| stated.list_terms(kind).map(|term| &term.right);
        // A predictor is modelled, and not exogenous, if any other kind of term names it.
        let other_terms = stated
            .terms
            .values()
            .filter(|term| !matches!(term.kind, TermKind::Loading | TermKind::Regression));
        let other_names = other_terms.flat_map(|term| [&term.left, &term.right]);
        let mut responses =
            Vec::from_iter(list_right(TermKind::Loading).chain(list_left(TermKind::Regression)));
        if is_syntax {
            // lavaan's order, which decides the two sides of each covariance's label.
            let modelled: IndexSet<&str> = other_names.clone().map(|name| name.as_str()).collect();
            responses.extend(
                list_right(TermKind::Regression).filter(|name| modelled.contains(name.as_str())),
            );
            responses
                .extend(list_left(TermKind::Covariance).chain(list_right(TermKind::Covariance)));
        }
        responses.extend(other_names);

        let mut variables = IndexMap::new();
        let mut add_observed = |names: Vec<&'a Name>| {
            for name in names
                .into_iter()
                .filter(|name| !stated.factors.contains_key(name.as_str()))
            {
                variables.entry(name.as_str()).or_insert(name);
            }
            variables.len()
        };
        let response_count = add_observed(responses);
        let observed_count = add_observed(list_right(TermKind::Regression).collect());
        variables.extend(
            stated
                .factors
                .values()
                .map(|factor| (factor.name.as_str(), &factor.name)),
        );
        Self {
            stated,
            is_syntax,
            variables,
            observed_count,
            exogenous_count: observed_count - response_count,
        }
    }

    pub fn list_columns(&self) -> Vec<Name> {
        self.variables
            .values()
            .take(self.observed_count)
            .map(|&name| name.clone())
            .collect()
    }

    fn get_index(&self, name: &Name) -> usize {
        self.variables
            .get_index_of(name.as_str())
            .expect("`variables` has every name of the model")
    }

    fn get_key(&self, term: &Term) -> ParameterKey {
        let (left, right) = (self.get_index(&term.left), self.get_index(&term.right));
        // lavaan names a factor before an observed variable.
        let rank = |index: usize| (self.is_syntax && index < self.observed_count, index);
        match term.kind {
            TermKind::Loading => ParameterKey::Path(Path {
                from: left,
                to: right,
            }),
            TermKind::Regression => ParameterKey::Path(Path {
                from: right,
                to: left,
            }),
            TermKind::Covariance if rank(left) <= rank(right) => {
                ParameterKey::Covariance(left, right)
            }
            TermKind::Covariance => ParameterKey::Covariance(right, left),
            TermKind::Intercept => ParameterKey::Intercept(left),
            TermKind::Threshold(index) => ParameterKey::Threshold(left, index),
            TermKind::Scale => ParameterKey::Scale(left),
        }
    }

    pub fn build_named_model(&self, is_orthogonal: bool) -> NamedModel {
        let get_marker =
            |factor: &StatedFactor| self.get_index(factor.marker.as_ref().unwrap_or(&factor.name));
        let mut structure = ModelStructure {
            observed_count: self.observed_count,
            exogenous_count: self.exogenous_count,
            markers: self.stated.factors.values().map(get_marker).collect(),
            is_orthogonal,
            isolates_modelled_predictors: self.is_syntax,
            exploratory_blocks: self.list_blocks(),
            ..ModelStructure::default()
        };
        let mut source = ModelSource {
            is_syntax: self.is_syntax,
            variables: self.variables.values().map(|name| name.span).collect(),
            constraints: self
                .stated
                .constraints
                .iter()
                .map(|(_, text)| text.clone())
                .collect(),
            ..ModelSource::default()
        };
        for term in self.stated.terms.values() {
            let key = self.get_key(term);
            match (key, term.kind) {
                (ParameterKey::Path(path), TermKind::Loading) => structure.loadings.push(path),
                (ParameterKey::Path(path), _) => structure.regressions.push(path),
                (ParameterKey::Covariance(a, b), _) if a != b => structure.covariances.push((a, b)),
                _ => {}
            }
            source.terms.extend(term.span.map(|span| (key, span)));
        }
        NamedModel {
            structure,
            names: self.variables.keys().map(|&name| name.to_owned()).collect(),
            source,
        }
    }

    fn list_blocks(&self) -> Vec<ExploratoryBlock> {
        let mut blocks = IndexMap::<&str, Vec<usize>>::new();
        for factor in self.stated.factors.values() {
            if let Some(block) = &factor.block {
                blocks
                    .entry(block.as_str())
                    .or_default()
                    .push(self.get_index(&factor.name));
            }
        }
        blocks
            .into_iter()
            .map(|(name, factors)| ExploratoryBlock::new(name.to_owned(), factors))
            .collect()
    }

    /// `structure` is that of `build_named_model`. The definition's can have further defaults.
    pub fn build_definition(&self, keys: &Cfa, structure: ModelStructure) -> ModelDefinition {
        let mut definition = ModelDefinition {
            structure,
            identification: keys.get_identification(),
            parameterization: keys.get_parameterization(),
            statements: IndexMap::new(),
            defined_parameters: self.stated.defined_parameters.clone(),
            constraints: self
                .stated
                .constraints
                .iter()
                .map(|(constraint, _)| constraint.clone())
                .collect(),
            ..ModelDefinition::default()
        };
        for term in self.stated.terms.values() {
            let key = self.get_key(term);
            let is_in_structure =
                matches!(key, ParameterKey::Path(_)) || key.is_off_diagonal_covariance();
            if !is_in_structure || term.modifiers != [Modifier::default()] {
                definition.statements.insert(key, term.modifiers.clone());
            }
        }
        if self.is_syntax {
            apply_unit_defaults(&mut definition);
            apply_orthogonality(&mut definition);
        }
        definition
    }
}

/// Applies two rules of lavaan. `start()` on the parameter that sets a factor's unit gives its
/// fixed value, and a factor that is the single indicator of another has no residual variance.
fn apply_unit_defaults(definition: &mut ModelDefinition) {
    let structure = &definition.structure;
    for factor in structure.get_factor_indices() {
        let variance = ParameterKey::Covariance(factor, factor);
        let unit = match definition.identification {
            Identification::Marker if !structure.is_exploratory(factor) => {
                ParameterKey::Path(Path {
                    from: factor,
                    to: structure.get_marker(factor),
                })
            }
            _ => variance,
        };
        for modifier in definition.statements.get_mut(&unit).into_iter().flatten() {
            if modifier.setting.is_none() {
                modifier.setting = modifier.start.take().map(Setting::Fixed);
            }
        }
        if structure.is_only_indicator(factor) {
            let fixed = Modifier {
                setting: Some(Setting::Fixed(0.0)),
                ..Modifier::default()
            };
            definition.statements.entry(variance).or_insert(vec![fixed]);
        }
    }
}

fn apply_orthogonality(definition: &mut ModelDefinition) {
    let with_orthogonality = |is_orthogonal| ModelStructure {
        is_orthogonal,
        ..definition.structure.clone()
    };
    let orthogonal = with_orthogonality(true);
    let observed_count = orthogonal.observed_count;
    let (factor_pairs, other_pairs): (Vec<_>, Vec<_>) = (with_orthogonality(false)
        .list_free_covariances()
        .into_iter())
    .partition(|&(a, b)| a.min(b) >= observed_count);
    let get_fixed_value = |key| match definition.get_modifier(0, key)?.setting? {
        Setting::Fixed(value) => Some(value),
        Setting::Free => None,
    };
    if definition.structure.is_orthogonal {
        // In lavaan, `orthogonal` leaves free the covariance of a latent and an observed outcome.
        let is_missing = |pair: &(usize, usize)| {
            pair.0 >= observed_count && !orthogonal.covariances.contains(pair)
        };
        definition
            .structure
            .covariances
            .extend(other_pairs.into_iter().filter(is_missing));
    } else if let Some(general) = orthogonal.find_general_factor()
        && !orthogonal.is_exploratory(general)
        && factor_pairs
            .iter()
            .filter(|&&(a, b)| !orthogonal.are_rotated_together(a, b))
            .all(|&(a, b)| get_fixed_value(ParameterKey::Covariance(a, b)) == Some(0.0))
        && orthogonal
            .list_indicators(general)
            .any(|to| get_fixed_value(ParameterKey::Path(Path { from: general, to })).is_none())
    {
        // A bifactor model that states its zeros. A growth curve, with fixed loadings, is not one.
        definition.structure.is_orthogonal = true;
        apply_orthogonality(definition);
    }
}
