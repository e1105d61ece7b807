//! Extraction by diagonally weighted least squares, with the scaled test (WLSMV). The unrotated
//! factors are fitted as a structural equation model, from the optima of `minres`.

use super::{Extraction, Extractor};
use crate::numeric::{Matrix, compute_reciprocal_roots, compute_square_roots};
use crate::stats::association::{Answers, Association};
use crate::stats::casewise::{LatentMoments, Purpose, Variable};
use crate::stats::sem::{
    Baseline, Discrepancy, FitMeasures, LeastSquares, Minimum, Model, ModelDefinition,
    ModelStructure, ParameterKey, ParameterTable, Path, Problem, RamMatrices, Setting,
    fit_baseline, rotate_to_echelon,
};

/// The WLSMV estimator of one sample.
pub struct Wlsmv {
    discrepancy: LeastSquares,
    /// `None` if only point estimates are needed.
    baseline: Option<Baseline>,
}

impl Wlsmv {
    /// `association` has the unsmoothed latent correlations of `answers`. The error lists the items
    /// whose statistics cannot be estimated.
    pub fn new(
        answers: &Answers,
        association: &Association,
        purpose: Purpose,
    ) -> Result<Self, Vec<usize>> {
        let variables = Vec::from_iter(answers.items.iter().enumerate().map(|(item, column)| {
            let ordinal = association
                .latent
                .as_ref()
                .and_then(|latent| latent.items[item].as_ref());
            Variable {
                column: column.clone(),
                levels: ordinal.map_or_default(|ordinal| ordinal.levels.clone()),
            }
        }));
        let moments = LatentMoments::estimate(
            &variables,
            &[],
            &association.correlations,
            &answers.sample,
            purpose,
        )?;
        let mut wlsmv = Self {
            discrepancy: LeastSquares::new(moments),
            baseline: None,
        };
        if purpose == Purpose::Inference {
            wlsmv.baseline = Some(fit_baseline(&wlsmv.build_table(&[]), &[&wlsmv.discrepancy]));
        }
        Ok(wlsmv)
    }

    /// Refits the optima in `minres`, the result of `extractor`, and returns the best. If none
    /// converges, it returns `minres` marked as not converged, with no measures.
    pub fn refine_extraction(
        &self,
        extractor: &Extractor,
        minres: Extraction,
    ) -> (Extraction, Option<FitMeasures>) {
        let factor_count = minres.loadings.columns();
        let alternatives = minres
            .alternative_starts
            .iter()
            .map(|start| extractor.fit_matrix(factor_count, start).loadings);
        let best = std::iter::once(minres.loadings.clone())
            .chain(alternatives)
            .filter_map(|start| self.minimize_from(&start))
            .min_by(|a, b| a.1.value.total_cmp(&b.1.value));
        let Some((anchors, minimum)) = best else {
            return (
                Extraction {
                    converged: false,
                    ..minres
                },
                None,
            );
        };

        let scales =
            compute_reciprocal_roots(&self.discrepancy.get_sample_moments().covariance.diagonal());
        let paths = &minimum.implied[0].ram.paths;
        let loadings = Matrix::from_fn(scales.len(), factor_count, |item, factor| {
            scales[item] * paths[(item, scales.len() + factor)]
        });
        let principal_axes = &loadings * &loadings.column_products().eigen().vectors;
        let extraction = Extraction {
            discrepancy: minimum.value,
            alternative_starts: minres.alternative_starts,
            ..Extraction::from_loadings(
                principal_axes,
                extractor.prepared.matrix(),
                minimum.iteration_count,
                true,
            )
        };
        let groups: &[&dyn Discrepancy] = &[&self.discrepancy];
        let measures = self.baseline.and_then(|baseline| {
            let model = Model::new(self.build_table(&anchors));
            let fit = Problem {
                model: &model,
                groups,
            }
            .compute_inference(minimum)
            .ok()?;
            Some(FitMeasures::new(&fit, baseline, groups, true))
        });
        (extraction.with_positive_sums(), measures)
    }

    /// The model of orthogonal factors in which the anchor of each has no loading on a later one.
    fn build_table(&self, anchors: &[usize]) -> ParameterTable {
        let moments = self.discrepancy.get_sample_moments();
        let item_count = moments.means.len();
        let mut loadings = Vec::new();
        for factor in 0..anchors.len() {
            let items = (0..item_count).filter(|item| !anchors[..factor].contains(item));
            loadings.extend(items.map(|to| Path {
                from: item_count + factor,
                to,
            }));
        }
        let structure = ModelStructure {
            observed_count: item_count,
            markers: anchors.to_vec(),
            loadings,
            is_orthogonal: true,
            ..ModelStructure::default()
        };
        ParameterTable::new(&ModelDefinition::new(structure), &moments.to_layout(), 1)
    }

    /// Returns the anchors and the minimum. `standardized` has the starting loadings, in any orthogonal rotation.
    fn minimize_from(&self, standardized: &Matrix) -> Option<(Vec<usize>, Minimum)> {
        let (anchors, echelon) =
            rotate_to_echelon(standardized, &Vec::from_iter(0..standardized.rows()));
        // A factor with no loadings is not identified.
        if !echelon.is_finite() {
            return None;
        }
        let moments = self.discrepancy.get_sample_moments();
        let mut table = self.build_table(&anchors);
        // The thresholds are estimated by their sample values, so the optimiser can leave them fixed.
        for (item, thresholds) in moments.thresholds.iter().enumerate() {
            for (index, &value) in thresholds.iter().enumerate() {
                table.set_row(
                    0,
                    ParameterKey::Threshold(item, index),
                    Setting::Fixed(value),
                );
            }
        }
        let model = Model::new(table);
        let loadings = echelon.scale_rows(&compute_square_roots(&moments.covariance.diagonal()));
        let communalities = loadings.row_sums_of_squares();
        let mut start = RamMatrices::zeros(model.variable_count);
        for (&key, parameter) in &model.table.groups[0] {
            let value = parameter.get_fixed_value().unwrap_or_else(|| match key {
                ParameterKey::Path(Path { from, to }) => loadings[(to, from - loadings.rows())],
                ParameterKey::Covariance(item, _) => {
                    moments.covariance[(item, item)] - communalities[item]
                }
                ParameterKey::Intercept(item) => moments.means[item],
                ParameterKey::Threshold(..) | ParameterKey::Scale(_) => {
                    unreachable!("thresholds and scales are fixed")
                }
            });
            start.set_parameter(key, value);
        }
        let minimum = Problem {
            model: &model,
            groups: &[&self.discrepancy],
        }
        .minimize(&[start])
        .ok()?;
        Some((anchors, minimum))
    }
}
