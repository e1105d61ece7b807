use super::layers::LayeredGraph;
use super::routes::intersects_polyline;
use super::{Edge, EdgeKind, Layout, StructuralDiagram, Variable};
use crate::document::figure::canvas::Area;
use crate::numeric::random::SeededRng;

fn create_variable(name: &str, factor_index: Option<usize>, item_count: usize) -> Variable {
    Variable {
        name: name.to_owned(),
        factor_index,
        annotation: Some("R² = 0.25".to_owned()),
        items: vec![("item".to_owned(), 0.7); item_count],
    }
}

fn create_edge(from: usize, to: usize, kind: EdgeKind) -> Edge {
    Edge {
        from,
        to,
        kind,
        label: "−0.25".to_owned(),
        is_dashed: false,
    }
}

fn create_path_model(variable_count: usize, paths: &[(usize, usize)]) -> StructuralDiagram {
    StructuralDiagram {
        variables: (0..variable_count)
            .map(|_| create_variable("x", None, 0))
            .collect(),
        edges: paths
            .iter()
            .map(|&(from, to)| create_edge(from, to, EdgeKind::Regression))
            .collect(),
        group_label: None,
    }
}

/// A model of 2 to 10 variables, with items, long names, covariances and feedback loops.
fn generate_diagram(replicate: usize) -> StructuralDiagram {
    let mut rng = SeededRng::new(1, "diagram", replicate);
    let variable_count = 2 + rng.draw_index(9);
    let mut diagram = create_path_model(0, &[(0, 1)]);
    for index in 0..variable_count {
        let name = "a long name ".repeat(rng.draw_index(5)) + "x";
        let is_factor = rng.draw_uniform() < 0.5;
        let item_count = if is_factor {
            rng.draw_index(2) * rng.draw_index(9)
        } else {
            0
        };
        diagram.variables.push(create_variable(
            &name,
            is_factor.then_some(index),
            item_count,
        ));
    }
    let density = 0.1 + 0.4 * rng.draw_uniform();
    for to in 2..variable_count {
        for from in 0..to {
            for (edge, probability) in [
                (create_edge(from, to, EdgeKind::Regression), density),
                (create_edge(to, from, EdgeKind::Regression), 0.03),
                (create_edge(from, to, EdgeKind::Covariance), 0.08),
            ] {
                if rng.draw_uniform() < probability {
                    diagram.edges.push(edge);
                }
            }
        }
    }
    diagram
}

#[test]
fn random_layouts_have_no_overlaps() {
    let mut edge_count = 0;
    let mut omitted_count = 0;
    for replicate in 0..200 {
        let diagram = generate_diagram(replicate);
        let Layout {
            positions,
            routes,
            labels,
        } = diagram.compute_layout();
        let canvas = Area::from_center(positions.size.map(|side| side / 2.0), positions.size);
        let obstacles = positions.list_node_areas();
        let node_areas = obstacles.iter().map(|area| area.expand_by(-0.01));
        let areas = Vec::from_iter(node_areas.chain(labels.areas.iter().flatten().copied()));
        for (index, area) in areas.iter().enumerate() {
            assert!(canvas.contains(area), "replicate {replicate}: {area:?}");
            assert!(
                !areas[..index].iter().any(|other| other.overlaps(area)),
                "replicate {replicate}: {area:?}"
            );
        }
        for (edge, route) in diagram.edges.iter().zip(&routes) {
            for (end, point) in [(edge.from, route[0]), (edge.to, route[route.len() - 1])] {
                let area = positions.nodes[end].area.expand_by(0.01);
                assert_eq!(area.clamp_point(point), point, "replicate {replicate}");
            }
            assert!(
                route
                    .iter()
                    .all(|&point| canvas.clamp_point(point) == point),
                "replicate {replicate}"
            );
            for (index, area) in obstacles.iter().enumerate() {
                let is_end = [edge.from, edge.to].contains(&index);
                assert!(
                    is_end || !intersects_polyline(&area.expand_by(-0.01), route),
                    "replicate {replicate}: the edge from {} to {} crosses {area:?}",
                    edge.from,
                    edge.to
                );
            }
        }
        edge_count += diagram.edges.len();
        omitted_count += labels.count_omitted();
    }
    assert!(edge_count > 1000);
    assert_eq!(omitted_count, 0);
}

#[test]
fn a_direct_path_passes_straight_under_the_mediator() {
    let Layout {
        positions, routes, ..
    } = create_path_model(3, &[(0, 1), (1, 2), (0, 2)]).compute_layout();
    let [predictor, mediator, outcome] = [0, 1, 2].map(|variable| positions.nodes[variable].area);
    assert!(predictor.right < mediator.left && mediator.right < outcome.left);
    assert_eq!(routes[2].len(), 2);
    assert!(routes[2].iter().all(|point| point[1] > mediator.bottom));
}

#[test]
fn reorders_layers_to_remove_crossings() {
    let diagram = create_path_model(9, &[(0, 5), (1, 3), (2, 4), (3, 8), (4, 6), (5, 7), (0, 7)]);
    assert_eq!(LayeredGraph::new(&diagram).compute_cost(), 0);
}

#[test]
fn a_feedback_loop_shares_a_layer() {
    let graph = LayeredGraph::new(&create_path_model(
        5,
        &[(0, 2), (1, 3), (2, 3), (3, 2), (3, 4)],
    ));
    let layers = Vec::from_iter(graph.vertices.iter().map(|vertex| vertex.layer));
    assert_eq!(layers, [0, 0, 1, 1, 2]);
}

#[test]
fn omits_a_diagram_of_too_many_variables() {
    assert!(create_path_model(40, &[(0, 1)]).draw().is_some());
    assert!(create_path_model(41, &[(0, 1)]).draw().is_none());
}
