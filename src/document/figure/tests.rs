//! Invariants of the figures, checked on their SVG.

use super::canvas::{Area, Font};
use super::*;
use crate::numeric::Matrix;
use crate::numeric::random::SeededRng;
use crate::stats::SampleSize;
use crate::stats::density::Density;
use crate::stats::positions::Cell;

fn parse_attribute(element: &str, name: &str) -> Option<f64> {
    element
        .split_once(&format!(" {name}=\""))?
        .1
        .split('"')
        .next()?
        .parse()
        .ok()
}

/// Returns the text and the box of each label of a map. Only labels have a halo.
fn parse_label_boxes(svg: &str) -> Vec<(String, Area)> {
    let parse_label = |element: &str| {
        let text = element.split_once('>')?.1.strip_suffix("</text>")?;
        let font = Font::new(parse_attribute(element, "font-size")?);
        let center = [
            parse_attribute(element, "x")?,
            parse_attribute(element, "y")? - 0.35 * font.size,
        ];
        Some((
            text.to_owned(),
            Area::from_center(center, [font.measure_width(text), font.line_height()])
                .expand_by(-0.1),
        ))
    };
    svg.lines()
        .filter(|line| line.contains("paint-order"))
        .map(|line| parse_label(line).unwrap())
        .collect()
}

fn build_random_map(seed: usize, count: usize) -> ScatterPlot {
    let mut rng = SeededRng::new(7, "map", seed);
    let flatness = rng.draw_uniform();
    let points = (0..count).map(|index| Point {
        position: [rng.draw_normal().powi(3), flatness * rng.draw_normal()],
        label: format!(
            "{index} {}",
            "Wide 漢 label "
                .chars()
                .cycle()
                .take(index * index % 45)
                .collect::<String>()
        ),
        priority: -(index as f64),
        ..Point::default()
    });
    let series = Series {
        points: points.collect(),
        has_arrows: seed.is_multiple_of(3),
        ..Series::default()
    };
    ScatterPlot {
        series: vec![series],
        ..ScatterPlot::default()
    }
}

#[test]
fn labels_never_overlap_or_leave_the_frame() {
    for (seed, count) in [1, 2, 5, 12, 30, 69, 71, 150, 900]
        .into_iter()
        .cycle()
        .take(36)
        .enumerate()
    {
        let picture = build_random_map(seed, count).draw_picture();
        let bottom = parse_attribute(&picture.svg, "height").unwrap() - frame::BOTTOM_MARGIN;
        let frame = Area {
            left: frame::LEFT_MARGIN,
            top: 14.0,
            right: WIDTH - frame::RIGHT_MARGIN,
            bottom,
        };
        let boxes = parse_label_boxes(&picture.svg);
        for (index, (text, area)) in boxes.iter().enumerate() {
            assert!(frame.contains(area), "{text} leaves map {seed}");
            assert!(
                !boxes[..index].iter().any(|(_, other)| other.overlaps(area)),
                "{text} overlaps in map {seed}"
            );
        }
        assert!(
            boxes.len() >= count.min(5),
            "map {seed} has {} labels",
            boxes.len()
        );
        assert_eq!(picture.note.is_some(), boxes.len() < count);
    }
}

#[test]
fn crowded_map_labels_highest_priority_points() {
    let boxes = parse_label_boxes(&build_random_map(1, 150).draw_picture().svg);
    let ranks: Vec<usize> = boxes
        .iter()
        .map(|(text, _)| text.split(' ').next().unwrap().parse().unwrap())
        .collect();
    assert!(
        ranks.contains(&0) && ranks.iter().all(|rank| *rank < 45),
        "{ranks:?}"
    );
}

#[test]
fn map_has_equal_aspect_ratio() {
    let points = [[0.0, 0.0], [3.0, 0.0], [0.0, 0.5]].map(|position| Point {
        position,
        ..Point::default()
    });
    let svg = ScatterPlot {
        series: vec![Series {
            points: points.into(),
            ..Series::default()
        }],
        ..ScatterPlot::default()
    }
    .draw_picture()
    .svg;
    let markers = svg
        .lines()
        .rev()
        .filter_map(|line| Some([parse_attribute(line, "cx")?, parse_attribute(line, "cy")?]));
    let [origin, right, top] = markers.collect::<Vec<_>>()[..] else {
        panic!("{svg}")
    };
    assert!(((right[0] - origin[0]) / (origin[1] - top[1]) - 6.0).abs() < 0.01);
}

#[test]
fn svg_size_is_bounded_for_large_inputs() {
    let mut rng = SeededRng::new(7, "large", 0);
    let cells = (0..10_000).map(|index| Cell {
        index: [index % 100, index / 100],
        size: SampleSize::unweighted(f64::from(1 + index % 59)),
    });
    let cloud = Cloud::Density(
        Density::estimate(cells.collect(), [0.1; 2], 5)
            .unwrap()
            .into(),
    );
    let labels: Vec<String> = (0..500).map(|index| format!("item {index}")).collect();
    let values = Matrix::from_fn(500, 500, |_, _| rng.draw_normal());
    let heat_map = build_square_heat_map(labels, &values, 1.0);
    for picture in [
        ScatterPlot {
            cloud,
            ..ScatterPlot::default()
        }
        .draw_picture(),
        heat_map.draw_picture(),
    ] {
        assert!(
            picture.svg.len() < 200_000 && picture.note.is_some(),
            "{}",
            picture.svg.len()
        );
    }
}

#[test]
fn svg_has_no_unescaped_text_or_non_finite_numbers() {
    let text = || "<b a=\"1\">&\u{0}\n".to_owned();
    let extreme_values = [f64::NAN, f64::INFINITY, 1e308, -1e308, 1e-320, 0.0];
    for value in extreme_values {
        let points = vec![
            Point {
                position: [value, 1.0],
                label: text(),
                priority: value,
                detail: text(),
            },
            Point::default(),
        ];
        let series = Series {
            name: text(),
            has_arrows: true,
            points,
            ..Series::default()
        };
        let guides = vec![Guide {
            direction: [value, 0.0],
            label: text(),
        }];
        let (labels, values) = (vec![text()], Matrix::from_fn(1, 1, |_, _| value));
        let pictures = [
            ScatterPlot {
                title: text(),
                series: vec![series; 2],
                cloud: Cloud::Points(vec![[value; 2]]),
                guides,
                ..ScatterPlot::default()
            }
            .draw_picture(),
            ScreePlot {
                values: vec![value],
                reference: Some((value, text())),
                ..ScreePlot::default()
            }
            .draw_picture(),
            BarChart {
                labels: labels.clone(),
                values: vec![value],
                ..BarChart::default()
            }
            .draw_picture(),
            build_square_heat_map(labels, &values, value).draw_picture(),
            ScatterPlot::default().draw_picture(),
            ScreePlot::default().draw_picture(),
            build_square_heat_map(Vec::new(), &Matrix::default(), 0.0).draw_picture(),
        ];
        for picture in pictures {
            assert!(
                !["NaN", "inf", "<b", "\u{0}"]
                    .iter()
                    .any(|forbidden| picture.svg.contains(forbidden)),
                "{}",
                picture.svg
            );
        }
    }
}

#[test]
fn dendrogram_is_independent_of_small_branch_height() {
    let draw_svg = |outlier_height: f64, min_branch_size: usize| {
        let joins = [([0, 1], 0.2), ([4, 2], 0.5), ([5, 3], outlier_height)];
        let dendrogram = Dendrogram {
            joins: joins.map(|(nodes, height)| Join { nodes, height }).into(),
            leaf_clusters: vec![0, 0, 1, 2],
            leaf_sizes: vec![6.0, 7.0, 8.0, 1.0],
            cluster_names: vec![Some("A".into()), Some("B".into()), None],
            min_branch_size,
            ..Dendrogram::default()
        };
        dendrogram.draw_picture().map(|picture| picture.svg)
    };
    assert_eq!(draw_svg(0.6, 5).unwrap(), draw_svg(9.0, 5).unwrap());
    assert_ne!(draw_svg(0.6, 0), draw_svg(9.0, 0));
    assert_eq!(draw_svg(0.6, 9), None);
}

fn build_square_heat_map(labels: Vec<String>, values: &Matrix, limit: f64) -> HeatMap<'_> {
    HeatMap {
        title: String::new(),
        rows: labels.clone(),
        columns: labels,
        values,
        limit,
        legend: String::new(),
    }
}
