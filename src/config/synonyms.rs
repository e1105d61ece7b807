//! What other programs call our keys and values: lavaan, Mplus, psych, FactoMineR, SPSS, pandas and
//! scikit-learn.

/// Each keyword that has a second name, with that name. Validation replaces it with the keyword.
const ALIASES: &[(&str, &str)] = &[("cfa", "sem")];

pub fn find_alias(keyword: &str) -> Option<&'static str> {
    ALIASES
        .iter()
        .find(|(name, _)| *name == keyword)
        .map(|(_, alias)| *alias)
}

/// Each key or keyword with its synonyms. An ambiguous synonym is listed under each meaning.
pub const SYNONYMS: &[(&str, &str)] = &[
    // Keys
    (
        "active",
        "items variables vars var columns cols indicators usevariables usevar features",
    ),
    ("analysis", "analyses model models"),
    ("bootstrap", "boot nboot niter resamples"),
    ("categorical", "qualisup quali qualitative groups nominal"),
    ("clusters", "k nclusters nbclust centers"),
    ("columns", "items variables vars cols"),
    ("correlation", "cor corr matrix"),
    ("count", "freq frequency fweight"),
    ("covariances", "with residualcovariances"),
    ("decimal", "dec"),
    ("delimiter", "sep separator delim"),
    (
        "dimensions",
        "factors ncp nd nf axes dims ndim components ncomponents",
    ),
    (
        "factors",
        "dimensions nfactors nfactor nf nfac ncp ncomp components ncomponents numfactors retain \
         model",
    ),
    ("formats", "output outputs"),
    ("group", "grouping by multigroup"),
    ("group_equal", "groupequal"),
    ("header_row", "header skip skiprows"),
    ("id", "indexcol rownames idvariable"),
    ("identification", "stdlv"),
    ("ignore_rows", "skip skiprows"),
    ("into", "as newname output to"),
    ("kind", "type analysis"),
    ("language", "lang locale idioma"),
    ("levels", "passive excl"),
    ("method", "estimator estimation extraction extract fm"),
    ("missing", "use naaction"),
    (
        "missing_codes",
        "missing na navalues nastrings missingvalues",
    ),
    ("model", "syntax formula lavaan"),
    ("n", "nobs samplenobs nobservations samplesize"),
    ("numeric", "quantisup quanti quantitative continuous"),
    ("ordinal", "ordered"),
    ("partial", "grouppartial"),
    ("path", "file files filename dataset input"),
    ("prepare", "steps preprocess transform define"),
    ("regressions", "paths on structural"),
    ("replicates", "iterations niter nsim"),
    ("report", "output"),
    ("rotation", "rotate"),
    ("save_scores", "save savedata"),
    ("scale", "range"),
    ("seed", "randomstate randomseed"),
    ("sheet", "sheetname worksheet tab"),
    (
        "supplementary",
        "passive illustrative sup supplemental qualisup quantisup indsup covariates",
    ),
    ("weight", "weights wt samplingweights roww pweight"),
    ("where", "filter subset select if useobservations indsup"),
    // Values
    ("anderson_rubin", "anderson ar"),
    ("ca", "afc anacor correspondence correspondenceanalysis sca"),
    ("cfa", "confirmatory lavaan path growth mediation"),
    ("cluster", "hcpc kmeans ward clustering hclust"),
    ("covariance", "cov"),
    ("docx", "word doc msword"),
    ("efa", "fa afe exploratory factor factoranalysis factanal"),
    ("en", "english eng enus engb enuk"),
    ("factor_covariances", "lvcovariances"),
    ("factor_variances", "lvvariances"),
    ("famd", "afdm pcamix mixed"),
    ("fiml", "ml direct mlx fullinformation"),
    ("kaiser", "eigenvalue eigenvalues k1 guttman mineigen"),
    ("keep_rows", "filter subset select"),
    (
        "listwise",
        "complete completeobs completecases omit naomit casewise",
    ),
    ("markdown", "md"),
    ("mca", "acm homals mjca"),
    ("minres", "uls ols minimumresidual"),
    ("ml", "mle maximumlikelihood"),
    ("mlr", "mlm mlmv robust"),
    ("none", "no false unrotated norotate"),
    ("oblimin", "oblique directoblimin"),
    ("paf", "pa principalaxis principalaxisfactoring"),
    ("pairwise", "pairwisecompleteobs"),
    ("parallel", "pa horn parallelanalysis"),
    ("passive", "supplementary specific excl"),
    ("pc", "pca principal principalcomponents"),
    ("pca", "acp principal prcomp princomp principalcomponents"),
    ("pearson", "cor"),
    ("polychoric", "poly tet tetrachoric ordinal"),
    ("pt", "ptbr ptpt br portuguese português portugues"),
    ("recode", "replace map"),
    ("reverse", "invert reflect reversecode"),
    ("varimax", "orthogonal"),
    ("wlsmv", "dwls wls wlsm ordinal"),
    ("xlsx", "excel xls"),
];

/// Returns the first of `candidates` that `input` is a synonym of, ignoring case and punctuation.
pub fn find_synonym<'a>(
    input: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let normalized = normalize_name(input);
    candidates.into_iter().find(|candidate| {
        SYNONYMS.iter().any(|(keyword, synonyms)| {
            keyword == candidate && synonyms.split(' ').any(|synonym| synonym == normalized)
        })
    })
}

/// The arguments of lavaan that no key corresponds to, each with what replaces it in a `cfa`.
const LAVAAN_ARGUMENTS: &[(&str, &str)] = &[
    (
        "meanstructure",
        "remove it: means are modelled under FIML, with several groups, and where `model` states an intercept, as in `x ~ 1`",
    ),
    (
        "se",
        "remove it: `method` determines the standard errors, which are robust under \"mlr\" and \"wlsmv\", and `bootstrap` resamples them",
    ),
    (
        "test",
        "remove it: `method` determines the test, which is scaled under \"mlr\" and \"wlsmv\"",
    ),
    (
        "fixedx",
        "remove it: a predictor is modelled where `model` or `covariances` states its covariances, and is fixed otherwise",
    ),
    (
        "grouplabel",
        "remove it: the groups are in sorted order, and `where` selects them",
    ),
];

pub fn explain_lavaan_argument(input: &str) -> Option<&'static str> {
    let normalized = normalize_name(input);
    let (_, help) = LAVAAN_ARGUMENTS
        .iter()
        .find(|(name, _)| *name == normalized)?;
    Some(help)
}

fn normalize_name(name: &str) -> String {
    name.to_lowercase()
        .chars()
        .filter(|c| c.is_alphanumeric())
        .collect()
}
