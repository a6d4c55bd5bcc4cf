//! Finds every word of the lexicon in one pass over a text, however many words there are.

use std::collections::BTreeMap;

use aho_corasick::AhoCorasick;
use grs_core::Name;
use grs_core::database::Database;
use rustc_hash::FxHashMap;

use crate::folding::{Folded, normalize};
use crate::names::{self, ACROSTIC, SLOT, TAG};

/// A tag with the names of its facts, which take a while to make.
#[derive(Clone, Debug)]
pub(crate) struct Label {
    pub tag: Name,
    pub fact: Name,
    pub slot_fact: Name,
}

impl Label {
    pub fn new(tag: &Name) -> Self {
        Self { tag: tag.clone(), fact: names::under(TAG, tag), slot_fact: names::under(SLOT, tag) }
    }
}

/// What one word means to one tag.
struct Sense {
    tag: usize,
    word: Name,
    weight: f64,
    is_part: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Spelling {
    Plain,
    Acrostic,
}

#[derive(Default)]
pub(crate) struct Lexicon {
    /// For each tag, its label in each [`Spelling`].
    labels: Vec<[Label; 2]>,
    places: FxHashMap<Name, usize>,
    /// `None` if there are no words.
    automaton: Option<AhoCorasick>,
    /// By the automaton's patterns.
    senses: Vec<Vec<Sense>>,
}

pub(crate) struct Hit<'a> {
    pub label: &'a Label,
    pub word: &'a Name,
    pub weight: f64,
    start: usize,
}

impl Lexicon {
    /// A tag has the words that any of the databases gives it.
    pub fn link(databases: &[&Database]) -> Self {
        let (mut lexicon, mut senses) = (Self::default(), BTreeMap::<String, Vec<Sense>>::new());
        for tag in databases.iter().flat_map(|database| &database.mind.tags) {
            let place = *lexicon.places.entry(tag.name.clone()).or_insert_with(|| {
                let acrostic = names::under(ACROSTIC, &tag.name);
                lexicon.labels.push([Label::new(&tag.name), Label::new(&acrostic)]);
                lexicon.labels.len() - 1
            });
            for word in &tag.words {
                let (weight, is_part) = (word.weight, word.is_part);
                let sense = Sense { tag: place, word: word.text.clone(), weight, is_part };
                senses.entry(normalize(word.text.as_str())).or_default().push(sense);
            }
        }
        senses.remove("");
        // Building fails only past thousands of millions of letters, which no sheet can hold.
        lexicon.automaton =
            (!senses.is_empty()).then(|| AhoCorasick::new(senses.keys()).ok()).flatten();
        lexicon.senses = senses.into_values().collect();
        lexicon
    }

    pub fn label(&self, tag: &Name) -> Option<&Label> {
        Some(&self.labels[*self.places.get(tag)?][Spelling::Plain as usize])
    }

    pub fn tags(&self) -> impl ExactSizeIterator<Item = &Name> {
        self.labels.iter().map(|[plain, _]| &plain.tag)
    }

    /// Each tag once, with its heaviest word; of equals the earliest, and then the longest. They are
    /// in the order of those words.
    pub fn find(&self, folded: &Folded, spelling: Spelling) -> Vec<Hit<'_>> {
        let (mut hits, mut places) = (Vec::<Hit>::new(), FxHashMap::default());
        let matches = self.automaton.iter().flat_map(|it| it.find_overlapping_iter(&folded.text));
        for found in matches {
            let (start, is_whole) = (found.start(), folded.is_whole(found.start(), found.end()));
            if spelling == Spelling::Acrostic && folded.text[found.range()].chars().count() < 2 {
                continue;
            }
            let senses = self.senses[found.pattern().as_usize()].iter();
            for Sense { tag, word, weight, .. } in senses.filter(|it| is_whole || it.is_part) {
                let label = &self.labels[*tag][spelling as usize];
                let hit = Hit { label, word, weight: *weight, start };
                let place = *places.entry(*tag).or_insert(hits.len());
                match hits.get_mut(place) {
                    None => hits.push(hit),
                    Some(best) if (hit.weight, best.start) >= (best.weight, start) => *best = hit,
                    Some(_) => {}
                }
            }
        }
        hits.sort_by_key(|hit| hit.start);
        hits
    }
}
