//! The maps of a table's rows and columns.

use super::CaChapter;
use crate::analysis::ca::results::SideResults;
use crate::analysis::common::geometric::chapter::aids::Aids;
use crate::analysis::common::geometric::chapter::create_map_section;
use crate::analysis::common::geometric::factor_map::{FactorMap, describe_paths};
use crate::analysis::common::geometric::options::Scaling;
use crate::analysis::common::geometric::results::CloudTables;
use crate::document::Section;
use crate::document::figure::Series;
use crate::i18n::tr;

impl CaChapter<'_> {
    /// `aids` are those of the rows and of the columns, and `columns` has the tables of the latter.
    pub(super) fn write_maps(&self, aids: &[Aids; 2], columns: &CloudTables) -> Section {
        let mut section = create_map_section(self.common.is_noise());
        for map in FactorMap::list_maps(self.common.plot_data) {
            self.add_map(&mut section, &map, aids, columns);
        }
        section
    }

    fn add_map(
        &self,
        section: &mut Section,
        map: &FactorMap,
        aids: &[Aids; 2],
        column_tables: &CloudTables,
    ) {
        let scaling = *map.keys.scaling;
        let [row_results, column_results] = &self.results.sides;
        let mut cos2_tables = vec![aids[0].cos2, aids[1].cos2];
        if let Some(points) = &row_results.supplementary {
            cos2_tables.push(&points.cos2);
        }
        let [rows, supplementary_rows] =
            self.build_side_series(map, 0, &aids[0], scaling == Scaling::AsymmetricColumns);
        let [columns, supplementary_columns] = if scaling == Scaling::Contribution {
            let arrows = map.build_active_series(
                &self.titles[1],
                &column_tables.contribution_coordinates,
                &aids[1],
            );
            [
                Series {
                    has_arrows: true,
                    paths: Vec::new(),
                    ..arrows
                },
                Series::default(),
            ]
        } else {
            if let Some(points) = &column_results.supplementary {
                cos2_tables.push(&points.cos2);
            }
            self.build_side_series(map, 1, &aids[1], scaling == Scaling::Asymmetric)
        };
        let series = vec![rows, columns, supplementary_rows, supplementary_columns];
        let (title, explanation) = describe_scaling(scaling);
        let caption = [
            explanation,
            describe_paths(&series),
            &map.describe_low_cos2(&cos2_tables),
        ]
        .concat();
        map.add_map(section, "map", &caption, &map.build_map(title, series));
    }

    /// The active and the supplementary points of `side`, in principal or, with `is_standard`,
    /// standard coordinates.
    fn build_side_series(
        &self,
        map: &FactorMap,
        side: usize,
        aids: &Aids,
        is_standard: bool,
    ) -> [Series; 2] {
        let SideResults { supplementary, .. } = &self.results.sides[side];
        let active = map.build_active_series(&self.titles[side], aids.coordinates, aids);
        let coordinates = supplementary.as_ref().map(|points| &points.coordinates);
        let mut passive =
            map.build_passive_series(super::get_supplementary_title(side), coordinates);
        if let Some(points) = supplementary {
            map.add_cos2(&mut passive, &points.cos2);
        }
        let get_factor = |axis: usize| {
            if is_standard {
                1.0 / self.results.inertias.singular_values[axis]
            } else {
                1.0
            }
        };
        [active, passive].map(|series| map.scale_series(series, get_factor))
    }
}

/// The title of a map, and how to read it.
fn describe_scaling(scaling: Scaling) -> (&'static str, &'static str) {
    match scaling {
        Scaling::Symmetric => (
            tr!("The symmetric map"),
            tr!(
                "Rows that lie close together have similar profiles, and so do columns. The \
                 distance between a row and a column has no meaning: read their directions from \
                 the origin. The same direction means that they occur together more often than \
                 expected, and opposite directions less often."
            ),
        ),
        Scaling::Asymmetric => (
            tr!("The asymmetric map"),
            tr!(
                "Rows are in principal and columns in standard coordinates. Each row lies at the \
                 mean of the columns, weighted by its profile, so it is drawn towards the columns \
                 that it favours."
            ),
        ),
        Scaling::AsymmetricColumns => (
            tr!("The asymmetric map"),
            tr!(
                "Columns are in principal and rows in standard coordinates. Each column lies at \
                 the mean of the rows, weighted by its profile, so it is drawn towards the rows \
                 that it favours."
            ),
        ),
        Scaling::Contribution => (
            tr!("The contribution biplot"),
            tr!(
                "Rows are in principal coordinates. The square of an arrow's reach along an axis \
                 is that column's share of the axis. Read a row by where it falls along an arrow, \
                 and not by its distance from the tip."
            ),
        ),
    }
}
