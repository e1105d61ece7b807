//! Groups rating items into blocks that share their answers, and blocks into instruments.

use indexmap::IndexMap;

use super::columns::ColumnProfile;
use super::scales::{Item, Levels, split_by_scale};
use crate::data::likert_scales::normalize_words;
use crate::data::{Value, likert_scales};

pub const MIN_ITEMS: usize = 3;
/// Fewer numbered names may be a coincidence among items with names of their own.
const MIN_SERIES_ITEMS: usize = 5;

/// Items with the same answers.
pub struct Block<'a> {
    pub items: Vec<&'a ColumnProfile<'a>>,
    /// The normalised labels in ascending order. Empty if the answers are numbers, or contain their
    /// numbers.
    pub labels: Levels,
}

/// The items of one questionnaire, on one range.
pub struct Instrument<'a> {
    pub blocks: Vec<Block<'a>>,
    /// The lowest and highest answer, once words are numbers.
    pub range: [i32; 2],
}

/// `profiles` are the columns that an analysis may use, in file order. Text labels form a scale
/// only with at least `min_label_count` levels.
pub fn find_instruments<'a>(
    profiles: &[&'a ColumnProfile<'a>],
    min_label_count: usize,
) -> Vec<Instrument<'a>> {
    // Text labels identify their scale wherever the column is. Unlabelled numbers identify it only
    // by adjacency.
    let mut text_items = Vec::new();
    let mut runs = vec![Vec::<Item>::new()];
    for (index, &profile) in profiles.iter().enumerate() {
        let item = Item::new(profile).filter(|item| !is_background(item, profiles, index));
        let last = runs.len() - 1;
        match item {
            Some(item) if item.has_text_levels => {
                text_items.push(item);
                runs.push(Vec::new());
            }
            Some(item)
                if runs[last]
                    .last()
                    .is_none_or(|previous| have_same_labels(previous.profile, profile)) =>
            {
                runs[last].push(item)
            }
            item => runs.push(Vec::from_iter(item)),
        }
    }
    let mut instruments = Vec::<Instrument>::new();
    for (levels, items) in runs
        .into_iter()
        .flat_map(separate_series)
        .chain([text_items])
        .flat_map(split_by_scale)
    {
        let has_text_levels = items[0].has_text_levels;
        let parse_level = |index: usize| levels[index].parse().unwrap_or_default();
        let range = if has_text_levels {
            [1, levels.len() as i32]
        } else {
            [parse_level(0), parse_level(levels.len() - 1)]
        };
        let mut parts = IndexMap::<_, Vec<&ColumnProfile>>::new();
        for item in items
            .iter()
            .filter(|_| !has_text_levels || levels.len() >= min_label_count)
        {
            parts
                .entry(get_identity(item.profile))
                .or_default()
                .push(item.profile);
        }
        // One item on several occasions is a series of its own.
        if parts.len() > 1 && parts.values().all(|part| part.len() == 1) {
            parts = IndexMap::from([([None; 2], parts.into_values().flatten().collect())]);
        }
        for items in parts.into_values() {
            let block = Block {
                items,
                labels: if has_text_levels {
                    levels.clone()
                } else {
                    Vec::new()
                },
            };
            match instruments
                .iter_mut()
                .rev()
                .take(100)
                .find(|instrument| instrument.range == range && instrument.accepts_block(&block))
            {
                Some(instrument) => instrument.add_block(block),
                None => instruments.push(Instrument {
                    blocks: vec![block],
                    range,
                }),
            }
        }
    }
    instruments.retain(|instrument| instrument.list_items().count() >= MIN_ITEMS);
    instruments.sort_by_cached_key(|instrument| {
        profiles
            .iter()
            .position(|profile| profile.name == instrument.blocks[0].items[0].name)
    });
    instruments
}

/// Where numbered series make up most of `run`, returns its other columns as a run of their own.
/// Bare numbers in a similar range do not make `smoke` one of `q1` to `q30`, though the same value
/// labels do.
fn separate_series(run: Vec<Item>) -> [Vec<Item>; 2] {
    let is_numbered = |item: &&Item| {
        item.profile.stem.is_some()
            && item
                .profile
                .column_name
                .header
                .contains(|c: char| c.is_ascii_digit())
    };
    let numbered_count = run.iter().filter(is_numbered).count();
    let has_series = numbered_count >= MIN_SERIES_ITEMS && 2 * numbered_count > run.len();
    let is_outside = |item: &Item| {
        has_series && item.profile.stem.is_none() && list_labels(item.profile).next().is_none()
    };
    let (others, series): (Vec<Item>, Vec<Item>) = run.into_iter().partition(is_outside);
    [others, series]
}

fn is_background(item: &Item, profiles: &[&ColumnProfile], index: usize) -> bool {
    let profile = item.profile;
    // Satisfaction with `income` or `school` stands between items of its own scale, and `school_1`
    // is one of a series.
    let is_alike = |other: usize| {
        profiles
            .get(other)
            .is_some_and(|other| !other.is_background && other.kind == profile.kind)
    };
    let is_numbered =
        profile.stem.is_some() && profile.name.ends_with(|c: char| c.is_ascii_digit());
    let is_item = !item.is_binary()
        && (is_numbered || is_alike(index.wrapping_sub(1)) && is_alike(index + 1));
    profile.is_background && !is_item
}

/// Items that differ in this belong to different instruments, or to different occasions of one.
fn get_identity<'a>(profile: &'a ColumnProfile) -> [Option<&'a str>; 2] {
    [
        profile.column_name.find_instrument(),
        profile.column_name.find_wave(),
    ]
}

fn list_labels<'a>(profile: &'a ColumnProfile) -> impl Iterator<Item = (f64, &'a str)> {
    let answers = profile
        .cells
        .iter_entries()
        .filter(|(value, _)| !profile.is_non_answer(value));
    answers.filter_map(|(value, _)| value.as_number().zip(value.as_text()))
}

fn have_same_labels(a: &ColumnProfile, b: &ColumnProfile) -> bool {
    let is_consistent = |(code, label)| {
        list_labels(b)
            .all(|(other_code, other_label)| (code == other_code) == (label == other_label))
    };
    list_labels(a).next().is_some() == list_labels(b).next().is_some()
        && list_labels(a).all(is_consistent)
}

impl Block<'_> {
    /// Returns the score of `value` after the plan's steps.
    pub fn get_number(&self, value: &Value) -> Option<f64> {
        if self.labels.is_empty() {
            return value
                .as_number()
                .or_else(|| likert_scales::parse_embedded_number(value.as_text()?));
        }
        let label = normalize_words(value.as_text()?);
        self.labels
            .iter()
            .position(|level| *level == label)
            .map(|index| index as f64 + 1.0)
    }

    /// Whether something shows that its codes are ratings, and not those of groups.
    fn has_ratings(&self) -> bool {
        let first = self.items[0];
        let labels: Vec<&str> = list_labels(first).map(|(_, label)| label).collect();
        self.items.len() >= MIN_ITEMS
            || !self.labels.is_empty()
            || first.column_name.find_instrument().is_some()
            || labels.len() > 2 && likert_scales::sort_labels(&labels).is_some()
    }
}

impl<'a> Instrument<'a> {
    pub fn list_items(&self) -> impl Iterator<Item = &'a ColumnProfile<'a>> + Clone {
        self.blocks
            .iter()
            .flat_map(|block| block.items.iter().copied())
    }

    /// Whether a block on the same range, elsewhere in the file, continues this instrument.
    fn accepts_block(&self, block: &Block) -> bool {
        let first = block.items[0];
        let is_related = |other: &Block| {
            let last = other.items[other.items.len() - 1];
            let has_same_stem =
                first.stem.is_some() && other.items.iter().any(|item| item.stem == first.stem);
            let are_ratings =
                other.has_ratings() && (block.has_ratings() || have_same_labels(last, first));
            get_identity(last) == get_identity(first)
                && (has_same_stem && are_ratings
                    || !block.labels.is_empty() && block.labels == other.labels)
        };
        self.blocks.iter().any(is_related)
    }

    fn add_block(&mut self, block: Block<'a>) {
        match self
            .blocks
            .iter_mut()
            .find(|other| other.labels == block.labels)
        {
            Some(other) => other.items.extend(block.items),
            None => self.blocks.push(block),
        }
    }
}
