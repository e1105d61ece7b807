//! The analyses that every contract runs. A new kind of analysis needs one entry in `CASES`.

/// One analysis of the columns that `Survey` has.
pub struct Case {
    /// The analysis's name, which a later case can use in `from`.
    pub name: &'static str,
    pub kind: &'static str,
    /// Further plan keys. Patterns such as `"x*"` follow the file's column order, which one
    /// contract reverses.
    pub keys: &'static str,
    /// Two alternatives of further keys, which give some axis opposite signs, or else give a
    /// cluster two labels.
    pub orientations: [&'static str; 2],
    /// The statistics and table columns that may be null throughout. Any other that is fails the
    /// comparisons.
    pub null_keys: &'static [&'static str],
}

const BY_MEASUREMENT: [&str; 2] = [r#"names = { A = ["xa1"] }"#, r#"names = { B = ["xa2"] }"#];
const BY_RATING: [&str; 2] = [r#"names = { A = ["ra1"] }"#, r#"names = { B = ["ra2"] }"#];
const BY_LEVEL: [&str; 2] = [
    r#"names = { A = ["ca1=low"] }"#,
    r#"names = { B = ["ca1=high"] }"#,
];

pub const CASES: &[Case] = &[
    Case {
        name: "efa",
        kind: "efa",
        keys: r#"active = ["x*"]
            factors = 2
            method = "ml"
            supplementary = { categorical = ["group"], numeric = ["age"] }"#,
        orientations: BY_MEASUREMENT,
        null_keys: &["omega_total", "omega_hierarchical", "mardia_kurtosis"],
    },
    Case {
        name: "efa-ordinal",
        kind: "efa",
        keys: r#"active = ["r*"]
            factors = 2
            correlation = "polychoric"
            missing = "pairwise"
            rotation = "varimax""#,
        orientations: BY_RATING,
        null_keys: &[
            "sphericity_chi_square",
            "sphericity_p_value",
            "chi_square",
            "p_value",
            "rmsea",
            "rmsea_lower",
            "rmsea_upper",
            "cfi",
            "tli",
            "bic",
            "omega_total",
            "omega_hierarchical",
        ],
    },
    Case {
        name: "cfa",
        kind: "cfa",
        keys: r#"supplementary = { categorical = ["group"], numeric = ["age"] }
            method = "mlr""#,
        orientations: [
            r#"factors = { a = ["xa1", "xa2", "xa3"], b = ["xb1", "xb2", "xb3"] }"#,
            r#"factors = { a = ["xa2", "xa1", "xa3"], b = ["xb1", "xb2", "xb3"] }"#,
        ],
        null_keys: &[],
    },
    Case {
        name: "cfa-fiml-groups",
        kind: "cfa",
        keys: r#"missing = "fiml"
            method = "mlr"
            group = "group""#,
        orientations: [
            r#"factors = { a = ["ra1", "ra2", "ra3"], b = ["rb1", "rb2", "rb3"] }"#,
            r#"factors = { a = ["ra2", "ra1", "ra3"], b = ["rb1", "rb2", "rb3"] }"#,
        ],
        null_keys: &[],
    },
    Case {
        name: "cfa-ordinal",
        kind: "cfa",
        keys: r#"method = "wlsmv""#,
        orientations: [
            r#"factors = { a = ["ra1", "ra2", "ra3"], b = ["rb1", "rb2", "rb3"] }"#,
            r#"factors = { a = ["ra2", "ra1", "ra3"], b = ["rb1", "rb2", "rb3"] }"#,
        ],
        null_keys: &["p_value", "log_likelihood", "aic", "bic"],
    },
    Case {
        name: "sem-mediation",
        kind: "cfa",
        keys: r#"regressions = { a = ["age"], b = ["a", "age"] }"#,
        orientations: [
            r#"factors = { a = ["xa1", "xa2", "xa3"], b = ["xb1", "xb2", "xb3"] }"#,
            r#"factors = { a = ["xa2", "xa1", "xa3"], b = ["xb1", "xb2", "xb3"] }"#,
        ],
        null_keys: &[],
    },
    Case {
        name: "pca",
        kind: "pca",
        keys: r#"active = ["xa*", "xb3"]
            factors = 2
            supplementary = { categorical = ["group"], numeric = ["age"] }"#,
        orientations: BY_MEASUREMENT,
        null_keys: &[],
    },
    Case {
        name: "ca",
        kind: "ca",
        keys: r#"active = ["ca1", "rb1"]
            supplementary = { categorical = ["group"] }"#,
        orientations: BY_LEVEL,
        null_keys: &[],
    },
    Case {
        name: "mca",
        kind: "mca",
        keys: r#"active = ["c*"]
            dimensions = 2
            supplementary = { categorical = ["group"], numeric = ["age"] }"#,
        orientations: BY_LEVEL,
        null_keys: &[],
    },
    Case {
        name: "famd",
        kind: "famd",
        keys: r#"active = { numeric = ["xa*"], categorical = ["cb*"] }
            supplementary = { categorical = ["group"], numeric = ["age"] }"#,
        orientations: BY_MEASUREMENT,
        null_keys: &[],
    },
    Case {
        name: "cluster",
        kind: "cluster",
        keys: r#"from = "pca"
            clusters = 3"#,
        orientations: BY_MEASUREMENT,
        null_keys: &[],
    },
];
