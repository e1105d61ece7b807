//! Combines what the chapter says about each group of a multigroup model.

use super::restrictions::describe_group_equalities;
use crate::analysis::sem::options::Cfa;
use crate::analysis::sem::results::{FittedGroup, SemResults};
use crate::document::{Block, NumberFormat, ReportTable, Section};
use crate::i18n::{quote_name, quote_names, tr};

/// With more groups, the chapter has no sentence, figure or column for each.
pub const MAX_DESCRIBED_GROUPS: usize = 4;

/// `text`, after the name of `group` if the model has several.
pub fn name_group(group: &FittedGroup, text: &str) -> String {
    match &group.label {
        Some(label) => tr!("In {}: {}", quote_name(label), text),
        None => text.to_owned(),
    }
}

/// Adds what the groups share, and their sizes. Adds nothing for one group.
pub fn describe_multigroup_model(section: &mut Section, keys: &Cfa, results: &SemResults) {
    let Some(equalities) = describe_group_equalities(results) else {
        return;
    };
    let labels = &results.sample.group_labels;
    let mut sentences = vec![equalities];
    if keys.stated.group_count.is_some() {
        sentences.push(tr!(
            "The values of each `c()` are for {}, in that order.",
            quote_names(labels)
        ));
    }
    if labels.len() > MAX_DESCRIBED_GROUPS {
        sentences.push(tr!(
            "With more than {} groups, the tables have every group, but the text does not go \
             through them one by one.",
            MAX_DESCRIBED_GROUPS
        ));
    }
    section.push_paragraph(sentences.join(" "));
    let groups = results.fitted_groups.iter();
    let sizes = Vec::from_iter(groups.clone().map(|group| group.n));
    let mut table = ReportTable::new(tr!("The groups of the model."), tr!("Group"), labels)
        .with_numbers("n", &sizes, NumberFormat::Count);
    if results.measures.test.df > 0.0 {
        let terms = Vec::from_iter(groups.map(|group| group.chi_square));
        table = table
            .with_numbers(tr!("Chi-square"), &terms, NumberFormat::Fixed(2))
            .with_note(tr!(
                "The groups' terms sum to the unscaled chi-square. A term that is large for its \
                 group's size shows where the model fits worst."
            ));
    }
    section.push_table(table);
}

/// The sentences that `describe_group` writes: once if they are the same in every group, and
/// otherwise after each group's name.
pub fn describe_groups(
    results: &SemResults,
    describe_group: impl Fn(&FittedGroup) -> Vec<String>,
) -> Vec<String> {
    let groups = &results.fitted_groups;
    let mut texts = Vec::from_iter(groups.iter().map(describe_group));
    if texts.iter().all(|text| *text == texts[0]) {
        return texts.swap_remove(0);
    }
    if groups.len() > MAX_DESCRIBED_GROUPS {
        return Vec::new();
    }
    (groups.iter().zip(texts))
        .filter(|(_, text)| !text.is_empty())
        .map(|(group, text)| name_group(group, &text.join(" ")))
        .collect()
}

/// One section from those that `write_section` writes for each group. A table has each row once for
/// each group, and a text that differs among the groups names its group.
pub fn merge_sections(
    results: &SemResults,
    write_section: impl Fn(&FittedGroup) -> Option<Section>,
) -> Option<Section> {
    let groups = &results.fitted_groups;
    let mut sections: Vec<Section> = groups.iter().map(write_section).collect::<Option<_>>()?;
    if sections.len() == 1 {
        return sections.pop();
    }
    let mut merged = Section::new(sections[0].title.clone());
    let mut queues = Vec::from_iter(
        sections
            .into_iter()
            .map(|section| section.blocks.into_iter()),
    );
    loop {
        let blocks = (groups.iter().zip(&mut queues))
            .filter_map(|(group, queue)| Some((group, queue.next()?)));
        let blocks = Vec::from_iter(blocks);
        if blocks.is_empty() {
            return Some(merged);
        }
        merge_blocks(&mut merged, blocks, groups.len());
    }
}

/// `blocks` have the same index in their groups' sections.
fn merge_blocks(section: &mut Section, blocks: Vec<(&FittedGroup, Block)>, group_count: usize) {
    let is_described = group_count <= MAX_DESCRIBED_GROUPS;
    let mut paragraphs = Vec::new();
    let mut tables = Vec::new();
    for (group, block) in blocks {
        match block {
            Block::Paragraph(text) => paragraphs.push((group, text)),
            Block::Table(table) => tables.push((group, table)),
            _ if !is_described => {}
            Block::List(items) => {
                section.push_list(items.iter().map(|item| name_group(group, item)).collect())
            }
            Block::Figure(mut figure) => {
                figure.name = format!("{}-{}", figure.name, group.index + 1);
                figure.caption = name_group(group, &figure.caption);
                section.blocks.push(Block::Figure(figure));
            }
            Block::Code(_) => section.blocks.push(block),
        }
    }
    if paragraphs.len() == group_count && paragraphs.windows(2).all(|pair| pair[0].1 == pair[1].1) {
        section.push_paragraph(paragraphs.swap_remove(0).1);
    } else if is_described {
        for (group, text) in paragraphs {
            section.push_paragraph(name_group(group, &text));
        }
    }
    for table in merge_tables(tables) {
        section.push_table(table);
    }
}

/// Interleaves the rows of the tables that have the same caption and headings.
fn merge_tables(tables: Vec<(&FittedGroup, ReportTable)>) -> Vec<ReportTable> {
    let mut merged: Vec<(ReportTable, Vec<_>)> = Vec::new();
    for (group, mut table) in tables {
        let mut rows = Vec::from_iter(table.rows.drain(..).enumerate());
        for (_, row) in &mut rows {
            row.label = group.append_level(&row.label);
        }
        let is_alike = |other: &ReportTable| {
            other.caption == table.caption && other.headings == table.headings
        };
        match merged.iter_mut().find(|(other, _)| is_alike(other)) {
            Some((_, other_rows)) => other_rows.extend(rows),
            None => merged.push((table, rows)),
        }
    }
    let interleave_rows = |(mut table, mut rows): (ReportTable, Vec<(usize, _)>)| {
        rows.sort_by_key(|(index, _)| *index);
        let indices;
        (indices, table.rows) = rows.into_iter().unzip::<_, _, Vec<usize>, _>();
        table.with_row_groups(&indices)
    };
    merged.into_iter().map(interleave_rows).collect()
}
