//! Matches each mark of a map to the nearest possible answer pattern, using only what the output
//! directory publishes.

use crate::geometric::{
    build_plan, create_project, generate_table_csv, generate_uniforms, run_analysis,
};
use crate::support::{Project, get_cell, list_warning_codes};

type Position = [f64; 2];

fn read_attribute(element: &str, name: &str) -> Option<f64> {
    element
        .split_once(&format!(" {name}=\""))?
        .1
        .split('"')
        .next()?
        .parse()
        .ok()
}

/// The vertices of each grey dot or contour, converted to axis units by the tick labels.
fn read_marks(svg: &str) -> Vec<Vec<Position>> {
    let axes =
        [("middle", "x", 0.0), ("end", "y", 0.35 * 11.0)].map(|(anchor, coordinate, baseline)| {
            let style = format!("font-size=\"11\" fill=\"#666666\" text-anchor=\"{anchor}\">");
            let read_tick = |line: &str| {
                let value: f64 = line
                    .split_once(&style)?
                    .1
                    .strip_suffix("</text>")?
                    .replace('−', "-")
                    .parse()
                    .ok()?;
                Some((read_attribute(line, coordinate)? - baseline, value))
            };
            let ticks = Vec::from_iter(svg.lines().filter_map(read_tick));
            let (first, last) = (ticks[0], ticks[ticks.len() - 1]);
            move |pixel: f64| first.1 + (pixel - first.0) * (last.1 - first.1) / (last.0 - first.0)
        });
    let read_vertex = |text: &str| {
        let (x, y) = text.split_once(' ').unwrap();
        [axes[0](x.parse().unwrap()), axes[1](y.parse().unwrap())]
    };
    let paths = svg
        .lines()
        .filter(|line| line.contains("#666666") && line.contains("opacity="));
    let subpaths = paths.flat_map(|line| line.split('"').nth(1).unwrap().split('M').skip(1));
    subpaths
        .map(|path| {
            path.trim_end_matches("h0")
                .trim_end_matches('Z')
                .split('L')
                .map(read_vertex)
                .collect()
        })
        .collect()
}

struct Decoder {
    /// The position of each possible pattern.
    candidates: Vec<Position>,
    /// Each row's pattern, as an index into `candidates`.
    row_patterns: Vec<usize>,
}

impl Decoder {
    /// `terms` has, for each variable and answer, what that answer adds to a position. `rows` has
    /// indices of answers.
    fn new(terms: &[Vec<Position>], rows: &[Vec<usize>]) -> Self {
        let mut candidates = vec![[0.0; 2]];
        for answers in terms {
            candidates = candidates
                .iter()
                .flat_map(|[x, y]| answers.iter().map(move |[dx, dy]| [x + dx, y + dy]))
                .collect();
        }
        let encode_pattern = |row: &Vec<usize>| {
            row.iter()
                .zip(terms)
                .fold(0, |code, (answer, answers)| code * answers.len() + answer)
        };
        Self {
            candidates,
            row_patterns: rows.iter().map(encode_pattern).collect(),
        }
    }

    fn find_nearest_pattern(&self, [x, y]: Position) -> usize {
        let distances = self
            .candidates
            .iter()
            .map(|[u, v]| (u - x).powi(2) + (v - y).powi(2));
        distances
            .enumerate()
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap()
            .0
    }

    /// The number of rows whose pattern is the one nearest to the centre of some mark.
    fn count_recovered_rows(&self, marks: &[Vec<Position>]) -> usize {
        let compute_center = |mark: &Vec<Position>| {
            [0, 1].map(|side| mark.iter().map(|at| at[side]).sum::<f64>() / mark.len() as f64)
        };
        let decoded = Vec::from_iter(
            marks
                .iter()
                .map(|mark| self.find_nearest_pattern(compute_center(mark))),
        );
        self.row_patterns
            .iter()
            .filter(|pattern| decoded.contains(pattern))
            .count()
    }

    /// The share of all vertices whose nearest pattern is some row's.
    fn compute_precision(&self, marks: &[Vec<Position>]) -> f64 {
        let vertices = marks.concat();
        vertices
            .iter()
            .filter(|at| self.row_patterns.contains(&self.find_nearest_pattern(**at)))
            .count() as f64
            / vertices.len() as f64
    }

    /// Asserts that the rows of `source` can be recovered from `figure` with points, and not with
    /// densities.
    fn assert_only_points_are_decodable(&self, project: &Project, source: &str, figure: &str) {
        let run_with_keys = |keys: &str| {
            let analysis = run_analysis(project, &format!("{source}{keys}"));
            (
                list_warning_codes(&analysis).contains(&"respondent_level_data"),
                read_marks(&project.read(figure)),
            )
        };
        let row_count = self.row_patterns.len();
        let (has_warning, marks) = run_with_keys("individuals = \"points\"");
        let recovered = self.count_recovered_rows(&marks);
        assert!(
            has_warning && 100 * recovered >= 95 * row_count,
            "points: {recovered} of {row_count} rows"
        );
        assert!(
            marks.is_sorted_by(|a, b| a[0][0] <= b[0][0]),
            "the dots must not be in file order"
        );

        let (has_warning, marks) = run_with_keys("");
        assert!(
            !has_warning && marks.len() >= 4 && marks.iter().all(|mark| mark.len() > 2),
            "expected only contours"
        );
        // Contours moved by a tenth of a unit carry no exact position, and hit this often by
        // chance.
        let shift_marks = |[dx, dy]: Position| {
            [Vec::from_iter(
                marks.concat().iter().map(|[x, y]| [x + dx, y + dy]),
            )]
        };
        let shifts = [[0.1, 0.0], [-0.1, 0.0], [0.0, 0.1], [0.0, -0.1]];
        let chance = shifts
            .map(|shift| self.compute_precision(&shift_marks(shift)))
            .iter()
            .sum::<f64>()
            / 4.0;
        let recovered = self.count_recovered_rows(&marks);
        let precision = self.compute_precision(&marks);
        assert!(
            50 * recovered <= row_count,
            "density: {recovered} of {row_count} rows"
        );
        assert!(
            precision < 1.5 * chance,
            "density: precision {precision}, chance {chance}"
        );
    }
}

#[test]
fn mca_map_is_decodable_only_as_points() {
    let project = create_project();
    let source = build_plan(
        "poison.csv",
        "mca",
        "active = [\"Nausea:Icecream\"]\nmethod = \"indicator\"\ndimensions = 2",
    );
    let tables = run_analysis(&project, &source)["tables"].take();
    let text = project.read("poison.csv").replace('"', "");
    let lines = Vec::from_iter(text.lines().map(|line| Vec::from_iter(line.split(','))));
    let first_column = lines[0].iter().position(|name| *name == "Nausea").unwrap();
    let columns = first_column..first_column + 11;
    let compute_terms = |column: usize| {
        let stem = &lines[1][column][..lines[1][column].len() - 1];
        let compute_term = |answer: &str| {
            [1, 2].map(|axis| {
                let label = format!("{}={stem}{answer}", lines[0][column]);
                let root = get_cell(&tables["eigenvalues"], &axis.to_string(), "singular_value");
                get_cell(
                    &tables["level_coordinates"],
                    &label,
                    &format!("axis {axis}"),
                ) / root
                    / 11.0
            })
        };
        vec![compute_term("n"), compute_term("y")]
    };
    let read_answers = |line: &Vec<&str>| {
        columns
            .clone()
            .map(|j| usize::from(line[j].ends_with('y')))
            .collect()
    };
    let rows = Vec::from_iter(lines[1..].iter().map(read_answers));
    let decoder = Decoder::new(&Vec::from_iter(columns.clone().map(compute_terms)), &rows);
    decoder.assert_only_points_are_decodable(&project, &source, "out/figures/a_individuals-1.svg");
}

#[test]
fn biplot_is_decodable_only_as_points() {
    let project = create_project();
    let uniforms = generate_uniforms(1200);
    let draw_row = |draws: &[f64]| {
        Vec::from_iter(
            draws[1..]
                .iter()
                .map(|draw| (draws[0] + 4.0 * draw) as usize),
        )
    };
    let rows = Vec::from_iter(uniforms.chunks(6).map(draw_row));
    project.write(
        "ratings.csv",
        generate_table_csv(200, 5, |i, j| rows[i][j] as f64),
    );
    let source = build_plan("ratings.csv", "pca", "active = [\"c1:c5\"]\nfactors = 2");
    let tables = run_analysis(&project, &source)["tables"].take();
    let compute_terms =
        |j: usize| {
            // The appendix publishes each mean and standard deviation.
            let mean = rows.iter().map(|row| row[j] as f64).sum::<f64>() / 200.0;
            let deviation = (rows
                .iter()
                .map(|row| (row[j] as f64 - mean).powi(2))
                .sum::<f64>()
                / 199.0)
                .sqrt();
            let weights = [1, 2].map(|axis| {
                let loading = get_cell(
                    &tables["loadings"],
                    &format!("c{}", j + 1),
                    &format!("axis {axis}"),
                );
                loading / get_cell(&tables["eigenvalues"], &axis.to_string(), "eigenvalue").sqrt()
            });
            Vec::from_iter((0..5).map(|answer| {
                weights.map(|weight| weight * (f64::from(answer) - mean) / deviation)
            }))
        };
    let decoder = Decoder::new(&Vec::from_iter((0..5).map(compute_terms)), &rows);
    decoder.assert_only_points_are_decodable(&project, &source, "out/figures/a_biplot-1.svg");
}
