//! The tree of a hierarchical clustering, with its cut.

use super::canvas::palette::MUTED;
use super::canvas::{Anchor, Area, Canvas, Font, Shape, Stroke, palette};
use super::frame::{Frame, LEFT_MARGIN, RIGHT_MARGIN};
use super::legend::Symbol;
use super::{WIDTH, legend};
use crate::document::Picture;
use crate::i18n::{format_integer, tr};

const MAX_TIPS: usize = 60;

#[derive(Clone, Default)]
pub struct Dendrogram {
    pub title: String,
    pub height_title: String,
    /// In order of height. With n leaves, join k makes node n + k.
    pub joins: Vec<Join>,
    /// A label for each leaf, or empty.
    pub leaf_labels: Vec<String>,
    /// The cluster of each leaf once the tree is cut.
    pub leaf_clusters: Vec<usize>,
    /// The number of individuals at each leaf.
    pub leaf_sizes: Vec<f64>,
    /// `None` for a withheld cluster, which is drawn in grey.
    pub cluster_names: Vec<Option<String>>,
    /// A branch with fewer individuals is omitted, and so is the join that attaches it. 0 keeps
    /// all.
    pub min_branch_size: usize,
}

#[derive(Clone, Copy, Default)]
pub struct Join {
    pub nodes: [usize; 2],
    pub height: f64,
}

/// The part of the tree that is drawn.
#[derive(Default)]
struct PrunedTree {
    /// The nodes at which the drawing ends, from left to right.
    tips: Vec<usize>,
    /// The node that each join makes, with the join. Children precede their parents.
    joins: Vec<(usize, Join)>,
}

impl Dendrogram {
    /// Returns `None` if no join has `min_branch_size` individuals on both sides.
    pub fn draw_picture(&self) -> Option<Picture> {
        let leaf_count = self.joins.len() + 1;
        let first_cut_node = (2 * leaf_count)
            .saturating_sub(self.cluster_names.len())
            .max(leaf_count);
        let tree = self.prune_tree();
        if tree.joins.is_empty() {
            return None;
        }
        // A node above the cut spans several clusters, and has none.
        let mut node_clusters = Vec::from_iter(
            self.leaf_clusters
                .iter()
                .map(|cluster| self.cluster_names[*cluster].is_some().then_some(*cluster)),
        );
        for join in &self.joins {
            node_clusters.push(
                node_clusters[join.nodes[0]].filter(|_| node_clusters.len() < first_cut_node),
            );
        }
        let get_color = |cluster: Option<usize>| cluster.map_or(MUTED, palette::get_series_color);
        let get_symbol = |cluster: Option<usize>| Symbol::Marker {
            shape: cluster.map_or(Shape::Circle, Shape::for_series),
            color: get_color(cluster),
            is_hollow: cluster.is_none(),
        };

        let mut canvas = Canvas::default();
        let mut entries = Vec::new();
        for (cluster, name) in self.cluster_names.iter().enumerate() {
            if let Some(name) = name
                && tree
                    .tips
                    .iter()
                    .any(|tip| node_clusters[*tip] == Some(cluster))
            {
                entries.push((get_symbol(Some(cluster)), name.as_str()));
            }
        }
        if tree.tips.iter().any(|tip| node_clusters[*tip].is_none()) {
            entries.push((get_symbol(None), tr!("Withheld clusters")));
        }
        let top = legend::draw_legend(&mut canvas, LEFT_MARGIN, &entries);
        let max_height = tree
            .joins
            .last()
            .map(|(_, join)| join.height)
            .filter(|height| *height > 0.0)
            .unwrap_or(1.0);
        let area = Area {
            left: LEFT_MARGIN,
            top,
            right: WIDTH - RIGHT_MARGIN,
            bottom: top + 320.0,
        };
        let frame = Frame {
            area,
            ranges: [[-1.0, tree.tips.len() as f64], [0.0, 1.04 * max_height]],
        };
        frame.draw_left_axis(
            &mut canvas,
            &frame.compute_ticks(1, 36.0),
            &self.height_title,
        );

        let mut positions = vec![[0.0; 2]; node_clusters.len()];
        for (index, tip) in tree.tips.iter().enumerate() {
            positions[*tip] = frame.to_canvas([index as f64, 0.0]);
        }
        for (node, join) in &tree.joins {
            let [left, right] = join.nodes.map(|node| positions[node]);
            let [_, y] = frame.to_canvas([0.0, join.height]);
            let stroke = Stroke::solid(get_color(node_clusters[*node]), 1.3);
            canvas.draw_line(&[left, [left[0], y], [right[0], y], right], stroke);
            positions[*node] = [(left[0] + right[0]) / 2.0, y];
        }
        let mut notes = Vec::new();
        // The line lies between drawn joins, because a pruned join's height describes a single row.
        let (below, above) = tree.joins.split_at(
            tree.joins
                .partition_point(|(node, _)| *node < first_cut_node),
        );
        if let Some((_, join)) = above.first() {
            let height = (join.height + below.last().map_or(0.0, |(_, join)| join.height)) / 2.0;
            canvas.draw_line(
                &frame.ranges[0].map(|x| frame.to_canvas([x, height])),
                Stroke::dashed(palette::FOREGROUND, 1.0),
            );
            notes.push(tr!("The dashed line is the cut.").to_owned());
        }
        let labels = if tree.tips.len() == leaf_count {
            self.leaf_labels.as_slice()
        } else {
            &[]
        };
        let size = if leaf_count > 45 { 9.0 } else { 11.0 };
        let font = Font {
            angle: -90.0,
            ..Font::new(size).with_anchor(Anchor::End)
        };
        for tip in &tree.tips {
            get_symbol(node_clusters[*tip]).draw_at(&mut canvas, positions[*tip]);
            if let Some(label) = labels.get(*tip) {
                canvas.draw_text(
                    [positions[*tip][0], area.bottom + 10.0],
                    &font.truncate_text(label, 140.0),
                    font,
                );
            }
        }
        if tree.tips.len() < leaf_count {
            notes.push(tr!(
                "Only the top {} branches are drawn.",
                format_integer(tree.tips.len())
            ));
        }
        if self.min_branch_size > 1 {
            notes.push(tr!(
                "Branches of under {} people are left out.",
                self.min_branch_size
            ));
        }
        let height = area.bottom + 18.0 + font.measure_max_width(labels).min(140.0);
        Some(Picture {
            svg: canvas.into_svg(&self.title, WIDTH, height),
            note: (!notes.is_empty()).then(|| notes.join(" ")),
        })
    }

    fn prune_tree(&self) -> PrunedTree {
        let leaf_count = self.joins.len() + 1;
        let first_opened_node =
            leaf_count + leaf_count.saturating_sub(MAX_TIPS.max(self.cluster_names.len()));
        let mut sizes = self.leaf_sizes.clone();
        for join in &self.joins {
            sizes.push(sizes[join.nodes[0]] + sizes[join.nodes[1]]);
        }
        // Descends past each join that has one small side. Returns the node reached, and its join
        // if that is drawn.
        let resolve_node = |mut node: usize| {
            while node >= first_opened_node {
                let join = self.joins[node - leaf_count];
                match join
                    .nodes
                    .map(|child| sizes[child] >= self.min_branch_size as f64)
                {
                    [true, true] => return (node, Some(join)),
                    [true, false] => node = join.nodes[0],
                    [false, true] => node = join.nodes[1],
                    [false, false] => break,
                }
            }
            (node, None)
        };
        let mut tree = PrunedTree::default();
        let mut pending = vec![sizes.len() - 1];
        while let Some(node) = pending.pop() {
            match resolve_node(node) {
                (node, Some(join)) => {
                    // The larger branch goes left, so the layout does not depend on how the leaves
                    // are numbered.
                    let mut nodes = join.nodes.map(|child| resolve_node(child).0);
                    nodes.sort_by(|a, b| sizes[*b].total_cmp(&sizes[*a]).then(b.cmp(a)));
                    pending.extend(nodes.iter().rev());
                    tree.joins.push((node, Join { nodes, ..join }));
                }
                (node, None) => tree.tips.push(node),
            }
        }
        tree.joins.sort_by_key(|(node, _)| *node);
        tree
    }
}
