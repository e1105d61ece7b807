//! Finds the axes that rare points dominate.

use super::warnings::format_small_percent;
use crate::analysis::common::axes::describe_axis;
use crate::diagnostic::{Warning, WarningCode};
use crate::i18n::{format_decimal, format_list, quote_names, tr};
use crate::numeric::sort_indices_descending;
use crate::results::select_labels;
use crate::stats::geometric::Cloud;
use crate::stats::geometric::rare::is_rare;

/// The warning names at most this many points for an axis.
const MAX_LEADING_POINTS: usize = 3;

pub struct RareAxes {
    /// A point whose share of the sample is under this is rare.
    threshold: f64,
    axes: Vec<RareAxis>,
}

struct RareAxis {
    index: usize,
    /// The total contribution of the rare points, in percent.
    contribution: f64,
    /// The labels of the rare points that contribute most.
    leading_points: Vec<String>,
}

impl RareAxes {
    /// Finds the axes that get over half their inertia from points whose value in `shares` is under
    /// `threshold`.
    ///
    /// Where most points are that rare, every axis qualifies. So they must also contribute twice
    /// their mass, unless `MAX_LEADING_POINTS` of them give the half.
    pub fn from_cloud(labels: &[String], cloud: &Cloud, shares: &[f64], threshold: f64) -> Self {
        let all_contributions = cloud.compute_contributions();
        let total_mass: f64 = cloud.masses.iter().sum();
        let mut axes = Vec::new();
        for index in 0..cloud.axis_count() {
            let contributions = all_contributions.column(index);
            let sum_contributions = |points: &[usize]| {
                points
                    .iter()
                    .map(|point| contributions[*point])
                    .sum::<f64>()
            };
            let mut points = sort_indices_descending(contributions);
            points.retain(|point| is_rare(shares[*point], threshold));
            let contribution = sum_contributions(&points);
            let mass = points.iter().map(|point| cloud.masses[*point]).sum::<f64>() / total_mass;
            points.truncate(MAX_LEADING_POINTS);
            if contribution > 50.0
                && (contribution > 200.0 * mass || sum_contributions(&points) > 50.0)
            {
                let leading = points
                    .iter()
                    .filter(|point| contributions[**point] > contributions[points[0]] / 3.0);
                axes.push(RareAxis {
                    index,
                    contribution,
                    leading_points: select_labels(labels, leading),
                });
            }
        }
        Self { threshold, axes }
    }

    pub fn to_warning(&self, axis_labels: &[String], advice: &str) -> Option<Warning> {
        if self.axes.is_empty() {
            return None;
        }
        let describe_axis = |axis: &RareAxis| {
            tr!(
                "{} gets {}% (most from {})",
                describe_axis(axis_labels, axis.index),
                format_decimal(axis.contribution, 0),
                quote_names(&axis.leading_points)
            )
        };
        let message = tr!(
            "An axis that gets over half its inertia from levels of under {} may only set a few \
             people apart: {}.",
            format_small_percent(self.threshold),
            format_list(self.axes.iter().map(describe_axis))
        );
        let subjects = select_labels(axis_labels, self.axes.iter().map(|axis| axis.index));
        Some(Warning::new(
            WarningCode::RareAxis,
            subjects,
            message,
            advice,
        ))
    }
}
