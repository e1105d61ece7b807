//! A seeded survey with columns for every kind of analysis.

use rand::SeedableRng;
use rand_distr::{Distribution, StandardNormal};
use rand_xoshiro::Xoshiro256PlusPlus;

const ROW_COUNT: usize = 160;

/// The loadings of each factor's items. Their signs differ, so that a plan can give a factor either
/// sign.
const LOADINGS: [f64; 3] = [0.8, -0.75, 0.7];

/// Two correlated factors, `a` and `b`, with three indicators of each type.
///
/// | Columns | Hold |
/// |---|---|
/// | `xa1` to `xb3` | Measurements |
/// | `ra1` to `rb3` | Ratings from 1 to 4 |
/// | `ca1` to `cb3` | `low`, `middle` or `high` |
/// | `id`, `group`, `age` | The row's id, and supplementary variables |
///
/// The last indicator of each type has some blank cells.
#[derive(Clone)]
pub struct Survey {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Survey {
    pub fn generate(seed: u64) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut draw_normal = || -> f64 { StandardNormal.sample(&mut rng) };
        let mut survey = Self {
            header: Vec::new(),
            rows: Vec::new(),
        };
        for row_index in 0..ROW_COUNT {
            let factor_a = draw_normal();
            let factor_b = 0.6 * factor_a + 0.8 * draw_normal();
            let mut cells = vec![
                ("id".to_owned(), format!("p{row_index}")),
                (
                    "group".to_owned(),
                    if factor_b + 2.0 * draw_normal() > 0.0 {
                        "east"
                    } else {
                        "west"
                    }
                    .to_owned(),
                ),
                (
                    "age".to_owned(),
                    format!("{:.1}", 45.0 + 3.0 * factor_a + 6.0 * draw_normal()),
                ),
            ];
            for (prefix, blank_period) in [('x', 17), ('r', 19), ('c', 23)] {
                for (factor_name, factor) in [('a', factor_a), ('b', factor_b)] {
                    for (number, loading) in (1..).zip(LOADINGS) {
                        let value = loading * factor + 0.6 * draw_normal();
                        let count_below =
                            |thresholds: &[f64]| thresholds.partition_point(|&cut| cut < value);
                        let text = match prefix {
                            _ if (factor_name, number, row_index % blank_period) == ('b', 3, 1) => {
                                String::new()
                            }
                            'x' => format!("{:.3}", 10.0 + value),
                            'r' => (1 + count_below(&[-0.7, 0.0, 0.7])).to_string(),
                            _ => ["low", "middle", "high"][count_below(&[-0.4, 0.4])].to_owned(),
                        };
                        cells.push((format!("{prefix}{factor_name}{number}"), text));
                    }
                }
            }
            let (header, row) = cells.into_iter().unzip();
            survey.header = header;
            survey.rows.push(row);
        }
        survey
    }

    /// Returns a copy with one more column. `compute_value` takes a row's index.
    pub fn with_column(&self, name: &str, compute_value: impl Fn(usize) -> f64) -> Self {
        let mut survey = self.clone();
        survey.header.push(name.to_owned());
        for (row_index, row) in survey.rows.iter_mut().enumerate() {
            row.push(compute_value(row_index).to_string());
        }
        survey
    }

    pub fn to_csv(&self) -> String {
        [&self.header]
            .into_iter()
            .chain(&self.rows)
            .map(|cells| cells.join(",") + "\n")
            .collect()
    }
}
