//! Seeded survey files, built a column at a time.

use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;

pub struct Survey {
    rng: Xoshiro256PlusPlus,
    pub row_count: usize,
    pub columns: Vec<(String, Vec<String>)>,
}

impl Survey {
    pub fn new(seed: u64, row_count: usize) -> Self {
        Self {
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            row_count,
            columns: Vec::new(),
        }
    }

    pub fn draw_below(&mut self, bound: usize) -> usize {
        self.rng.random_range(0..bound)
    }

    pub fn draw_normal(&mut self) -> f64 {
        self.rng.sample(StandardNormal)
    }

    pub fn add_column<T: ToString>(
        &mut self,
        name: &str,
        mut cell: impl FnMut(&mut Self, usize) -> T,
    ) -> &mut Self {
        let cells = (0..self.row_count)
            .map(|row| cell(self, row).to_string())
            .collect();
        self.columns.push((name.to_owned(), cells));
        self
    }

    pub fn add_choices(&mut self, name: &str, choices: &str) -> &mut Self {
        let choices: Vec<&str> = choices.split('|').collect();
        self.add_column(name, |survey, _| choices[survey.draw_below(choices.len())])
    }

    pub fn add_lognormal(&mut self, name: &str, median: f64, spread: f64) -> &mut Self {
        self.add_column(name, |survey, _| {
            format!("{:.4}", median * libm::exp(spread * survey.draw_normal()))
        })
    }

    /// Adds indicators of one factor, named by `pattern` with a number for `#`. `cell` formats a
    /// standard normal response.
    pub fn add_indicators(
        &mut self,
        pattern: &str,
        count: usize,
        cell: impl Fn(f64) -> String,
    ) -> &mut Self {
        let factor: Vec<f64> = (0..self.row_count).map(|_| self.draw_normal()).collect();
        for number in 1..=count {
            let name = pattern.replace('#', &number.to_string());
            self.add_column(&name, |survey, row| {
                cell(0.75 * factor[row] + 0.66 * survey.draw_normal())
            });
        }
        self
    }

    /// Adds ratings of one factor, whose `|`-separated `levels` are all in use.
    pub fn add_items(&mut self, pattern: &str, count: usize, levels: &str) -> &mut Self {
        let levels: Vec<&str> = levels.split('|').collect();
        let to_index = |response: f64| {
            (((response + 2.0) / 4.0 * levels.len() as f64) as usize).min(levels.len() - 1)
        };
        self.add_indicators(pattern, count, |response| {
            levels[to_index(response)].to_owned()
        })
    }

    pub fn to_csv(&self) -> String {
        let quote_cell = |cell: &String| {
            if cell.contains([',', ';']) {
                format!("\"{cell}\"")
            } else {
                cell.clone()
            }
        };
        let header: Vec<String> = self
            .columns
            .iter()
            .map(|(name, _)| quote_cell(name))
            .collect();
        let write_row = |row: usize| {
            self.columns
                .iter()
                .map(|(_, cells)| quote_cell(&cells[row]))
                .collect::<Vec<_>>()
                .join(",")
                + "\n"
        };
        header.join(",") + "\n" + &(0..self.row_count).map(write_row).collect::<String>()
    }
}

pub const FIVE_POINTS: &str = "1|2|3|4|5";
pub const AGREEMENT: &str =
    "Strongly disagree|Disagree|Neither agree nor disagree|Agree|Strongly agree";

/// 150 rows of six items, `q1` to `q6`.
pub fn generate_ratings() -> Survey {
    let mut survey = Survey::new(1, 150);
    survey.add_items("q#", 6, FIVE_POINTS);
    survey
}
