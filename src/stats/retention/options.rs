//! The retention rules and their settings.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::config::schema::with_shorthand;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Factors {
    /// A fixed number.
    Fixed(#[schemars(range(min = 1, max = 1000))] usize),
    Rule(Rule),
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(tag = "rule", rename_all = "snake_case")]
#[schemars(transform = with_shorthand)]
pub enum Rule {
    /// Parallel analysis: retains factors until the first eigenvalue that random data of the same
    /// size would reach.
    Parallel(Parallel),
    /// Retains the eigenvalues above 1, or above their mean on covariances. It tends to
    /// overextract.
    Kaiser,
    /// Retains the eigenvalues before the scree plot's elbow, found by Raîche's optimal
    /// coordinates.
    Scree,
    /// Retains enough eigenvalues to reach a share of the total variance.
    Variance {
        /// The share to reach, as a fraction.
        #[serde(default = "get_default_share")]
        #[schemars(range(max = 1), extend("exclusiveMinimum" = 0))]
        share: f64,
    },
    /// Velicer's minimum average partial correlation, in its 1976 form.
    Map,
    /// The empirical Kaiser criterion, which allows for the sample size.
    Ekc,
    /// The maximum likelihood solution with the lowest chi-square - df ln n.
    Bic,
    /// The first count that the likelihood-ratio test does not reject at 0.05. It overextracts in
    /// large samples.
    LrTest,
}

fn get_default_share() -> f64 {
    0.6
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct Parallel {
    /// The number of random data sets. The default is 1,000, and falls to 500, 200 or 100 as each
    /// costs more to compute. `check` prints the number for your data.
    #[schemars(range(min = 10, max = 100_000))]
    pub replicates: Option<usize>,
    /// The percentile of the random eigenvalues that a real one must exceed.
    #[schemars(range(min = 50, max = 100))]
    pub percentile: f64,
    /// How the random data is generated.
    pub random_data: RandomData,
}

impl Parallel {
    /// `auto` never shuffles more answers than this.
    const MAX_AUTO_SHUFFLED_CELLS: f64 = 1e6;

    /// Whether `random_data` allows shuffling data of `cell_count` answers.
    pub fn may_permute(self, cell_count: f64) -> bool {
        match self.random_data {
            RandomData::Auto => cell_count <= Self::MAX_AUTO_SHUFFLED_CELLS,
            explicit => explicit == RandomData::Permutation,
        }
    }
}

impl Default for Parallel {
    fn default() -> Self {
        Self {
            replicates: None,
            percentile: 95.0,
            random_data: RandomData::Auto,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RandomData {
    /// `permutation` where it is cheap, or where normal theory would be inaccurate. Otherwise
    /// `normal`.
    Auto,
    /// Permutes each column, and computes the same kind of correlation again.
    Permutation,
    /// Draws the correlations of independent normal variables, at a cost that does not grow with
    /// the rows.
    Normal,
}

impl Rule {
    pub fn get_keyword(self) -> String {
        serde_json::json!(self)["rule"]
            .as_str()
            .unwrap_or_default()
            .to_owned()
    }

    /// Whether the rule fits maximum likelihood solutions and reads their chi-square.
    pub fn needs_chi_square(self) -> bool {
        matches!(self, Self::Bic | Self::LrTest)
    }
}

/// The resolved values of the keys `factors` and `compare`.
#[derive(Clone, Debug)]
pub struct RetentionOptions {
    pub factors: Factors,
    pub compare: Vec<Factors>,
}

impl RetentionOptions {
    /// Each rule once, the deciding one first.
    pub fn list_distinct_rules(&self) -> Vec<Rule> {
        let mut rules = Vec::new();
        for factors in std::iter::once(&self.factors).chain(&self.compare) {
            if let Factors::Rule(rule) = factors
                && !rules.contains(rule)
            {
                rules.push(*rule);
            }
        }
        rules
    }

    /// The fixed counts in `compare`.
    pub fn list_compared_counts(&self) -> impl Iterator<Item = usize> + Clone {
        self.compare.iter().filter_map(|factors| match *factors {
            Factors::Fixed(count) => Some(count),
            Factors::Rule(_) => None,
        })
    }
}
