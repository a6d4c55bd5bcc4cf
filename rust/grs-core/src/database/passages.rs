//! Finds a line or a row of dialog again after a writer has reworded it.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::renames::stem;
use super::story::Step;
use super::{Database, Group, Line, Listed, Order, Renames, Rule};
use crate::{Name, Span, fold, line_keys};

/// Two texts that are this alike are the same line, if their `substance` is equal.
const ALIKE: f64 = 0.6;
/// Two texts that are this alike are the same line, even if their `substance` differs.
const NEARLY_EQUAL: f64 = 0.85;
/// The best match must be this far ahead of the next.
const LEAD: f64 = 0.1;
/// This limit and the next bound the work of pairing, which is quadratic in the length of texts and
/// in the number of lines.
const COMPARED_CHARACTERS: usize = 200;
const MOST_COMPARISONS: usize = 2500;

/// The suffix of the key for a row of dialog that has no words. A save knows such a row by its
/// rule.
const SILENT: &str = ":silent";

/// Returns the key for a row of dialog with no words. It lets a rename link that row to the same
/// row with words.
pub fn silent_key(rule: &Name) -> Name {
    Name::new(&[rule.folded(), SILENT].concat())
}

pub(crate) fn rule_of_silent_key(key: &Name) -> Option<Name> {
    key.folded().strip_suffix(SILENT).map(Name::new)
}

/// What tells a line from the others around it.
#[derive(Clone, Debug, PartialEq)]
pub struct Wording {
    pub text: String,
    /// The line's criteria, writes, effects and destination, as one text. It is empty if the line
    /// has none of those.
    pub substance: String,
}

impl Wording {
    /// Replaces former names in the `substance`, so that a row still compares equal after a rename.
    pub fn with_present_names(&self, renames: &Renames) -> Self {
        let is_in_name = |it: char| it.is_alphanumeric() || it == '_';
        let present = |piece: &str| {
            let word = piece.trim_end_matches(|it| !is_in_name(it));
            [renames.of_any_kind(&word.into()).folded(), &piece[word.len()..]].concat()
        };
        let substance = self.substance.split_inclusive(|it| !is_in_name(it)).map(present).collect();
        Self { text: self.text.clone(), substance }
    }
}

/// A line of a group, or a row of dialog.
#[derive(Clone, Debug)]
pub struct Passage {
    /// The name of the passage's group. For a row of dialog, that is also the name of its rule.
    pub holder: Name,
    pub is_dialog: bool,
    /// The line's index in the group, and its key in saves. A row of dialog may have no line.
    pub line: Option<(usize, Name)>,
    pub has_id: bool,
    /// Whether a save can keep the passage from playing again, for good or for a while.
    pub is_spendable: bool,
    /// Whether the passage changes anything, or leads on to something that may.
    pub pays: bool,
    pub wording: Wording,
}

impl Passage {
    /// Whether the player would get the passage's rewards again if a save no longer recognised it.
    pub fn could_pay_twice(&self) -> bool {
        self.is_spendable && self.pays
    }
}

fn substance(parts: &[String]) -> String {
    fold(&parts.join(" "))
}

fn of_group(group: &Group, rule_pays: bool) -> Vec<Passage> {
    let passage = |(index, (line, key)): (usize, (&Line, Name))| {
        let then = line.then.as_ref().map(ToString::to_string).unwrap_or_default();
        let substance = substance(&[Listed(&line.effects, ";").to_string(), then]);
        Passage {
            holder: group.name.clone(),
            is_dialog: false,
            line: Some((index, key)),
            has_id: line.id.is_some(),
            is_spendable: line.once || group.one_round || group.order == Order::Sequential,
            pays: rule_pays || !substance.is_empty(),
            wording: Wording { text: line.text.clone(), substance },
        }
    };
    group.lines.iter().zip(line_keys(group)).enumerate().map(passage).collect()
}

fn of_row(rule: &Rule, group: Option<&Group>, step: &Step) -> Passage {
    let line = group.and_then(|group| group.lines.first().zip(line_keys(group).next()));
    let next = Listed(&Vec::from_iter(step.addresses()), " ").to_string();
    Passage {
        holder: rule.name.clone(),
        is_dialog: true,
        has_id: line.as_ref().is_some_and(|(line, _)| line.id.is_some()),
        is_spendable: rule.once
            || rule.cooldown != Span::ZERO
            || line.as_ref().is_some_and(|it| it.0.once),
        pays: rule.changes_anything() || !next.is_empty(),
        wording: Wording {
            text: line.as_ref().map(|(line, _)| line.text.clone()).unwrap_or_default(),
            substance: substance(&[
                Listed(rule.row_criteria(), " ").to_string(),
                Listed(&Vec::from_iter(rule.writes()), " ").to_string(),
                Listed(&rule.effects, ";").to_string(),
                next,
            ]),
        },
        line: line.map(|(_, key)| (0, key)),
    }
}

impl Database {
    /// Returns the passages of each group and dialog node that has a spendable one. A node's lines
    /// and its options are listed apart, under names that renames follow as they do a group's.
    pub fn passages(&self) -> BTreeMap<Name, Vec<Passage>> {
        let rules = FxHashMap::from_iter(self.rules.iter().map(|it| (&it.name, &**it)));
        let mut groups = FxHashMap::from_iter(self.groups.iter().map(|it| (&it.name, &**it)));
        let mut families = BTreeMap::new();
        for dialog in &self.story.dialogs {
            for node in &dialog.nodes {
                for (part, steps) in [
                    ("say", Vec::from_iter(node.speeches())),
                    ("option", Vec::from_iter(&node.options)),
                ] {
                    let rows = steps.into_iter().filter_map(|step| {
                        Some(of_row(rules.get(&step.rule)?, groups.remove(&step.rule), step))
                    });
                    families.insert(
                        stem(&[&dialog.npc, &node.name, &part.into()]),
                        Vec::from_iter(rows),
                    );
                }
            }
        }
        let paying = self.rules.iter().filter(|rule| rule.changes_anything());
        let paying = FxHashSet::from_iter(paying.flat_map(|rule| &rule.groups));
        let can_run_out = |it: &&Group| {
            it.one_round || it.order == Order::Sequential || it.lines.iter().any(|line| line.once)
        };
        for group in groups.into_values().filter(can_run_out) {
            families.insert(group.name.clone(), of_group(group, paying.contains(&group.name)));
        }
        families.retain(|_, passages| passages.iter().any(|it| it.is_spendable));
        families
    }
}

fn likeness(old: &Wording, new: &Wording) -> f64 {
    let start = |it: &Wording| String::from_iter(fold(&it.text).chars().take(COMPARED_CHARACTERS));
    let likeness = strsim::normalized_damerau_levenshtein(&start(old), &start(new));
    match old.substance == new.substance {
        // A row with the same criteria and effects is the same row, even in quite other words.
        true if !old.substance.is_empty() || likeness >= ALIKE => 1.0 + likeness,
        false if likeness >= NEARLY_EQUAL => likeness,
        _ => 0.0,
    }
}

/// Returns the index of the highest score, if it is well ahead of the others.
fn clear_winner(scores: impl Iterator<Item = f64> + Clone) -> Option<usize> {
    let (place, best) = scores.clone().enumerate().max_by(|a, b| a.1.total_cmp(&b.1))?;
    (best > 0.0 && scores.filter(|&score| score > best - LEAD).count() == 1).then_some(place)
}

/// Pairs each old wording with the new one that it has become, by index. A wording that could have
/// become either of two is left out.
pub fn pair_up<'a>(old: &'a [Wording], new: &'a [Wording]) -> Vec<(usize, usize)> {
    let (mut old_left, mut new_left) = (Vec::from_iter(0..old.len()), Vec::from_iter(0..new.len()));
    let mut pairs = Vec::new();
    for is_strict in [true, false] {
        let key = |it: &'a Wording| (it.text.as_str(), is_strict.then_some(it.substance.as_str()));
        let mut unpaired: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        new_left
            .iter()
            .rev()
            .for_each(|&place| unpaired.entry(key(&new[place])).or_default().push(place));
        old_left.retain(|&place| {
            let found = unpaired.get_mut(&key(&old[place])).and_then(Vec::pop);
            found.map(|found| pairs.push((place, found))).is_none()
        });
        new_left = unpaired.into_values().flatten().collect();
        new_left.sort_unstable();
    }
    if old_left.len() * new_left.len() <= MOST_COMPARISONS {
        let row = |&one: &usize| {
            Vec::from_iter(new_left.iter().map(|&other| likeness(&old[one], &new[other])))
        };
        let scores = Vec::from_iter(old_left.iter().map(row));
        for (one, row) in scores.iter().enumerate() {
            let is_mutual =
                |&other: &usize| clear_winner(scores.iter().map(|it| it[other])) == Some(one);
            pairs.extend(
                clear_winner(row.iter().copied())
                    .filter(is_mutual)
                    .map(|it| (old_left[one], new_left[it])),
            );
        }
    }
    pairs
}
