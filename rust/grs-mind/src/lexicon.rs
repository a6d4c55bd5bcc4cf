//! The tags of the loaded databases, and finding their words in a text.

use std::sync::Arc;

use grs_core::Name;
use grs_core::database::Database;
use rustc_hash::FxHashMap;

use crate::finder::Finder;
use crate::folding::{Folded, normalize};
use crate::names::{self, ACROSTIC, SLOT, TAG};

/// A tag with the names of its facts, which take a while to make.
#[derive(Debug)]
pub(crate) struct Label {
    pub tag: Name,
    pub fact: Name,
    pub slot_fact: Name,
}

impl Label {
    pub fn new(tag: &Name) -> Arc<Self> {
        Arc::new(Self {
            tag: tag.clone(),
            fact: names::under(TAG, tag),
            slot_fact: names::under(SLOT, tag),
        })
    }
}

/// What one word means to one tag.
struct Sense {
    tag: usize,
    word: Name,
    weight: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Spelling {
    Plain,
    Acrostic,
}

pub(crate) struct Lexicon {
    /// For each tag, its label in each [`Spelling`].
    labels: Vec<[Arc<Label>; 2]>,
    places: FxHashMap<Name, usize>,
    whole_words: Finder<Vec<Sense>>,
    parts: Finder<Vec<Sense>>,
}

pub(crate) struct Hit<'a> {
    pub label: &'a Arc<Label>,
    pub word: &'a Name,
    pub weight: f64,
    start: usize,
    end: usize,
}

impl Lexicon {
    /// A tag has the words that any of the databases gives it.
    pub fn link(databases: &[&Database]) -> Self {
        let (mut labels, mut places) = (Vec::new(), FxHashMap::default());
        let [mut whole_words, mut parts]: [FxHashMap<String, Vec<Sense>>; 2] = Default::default();
        for tag in databases.iter().flat_map(|database| &database.mind.tags) {
            let place = *places.entry(tag.name.clone()).or_insert_with(|| {
                labels.push([&tag.name, &names::under(ACROSTIC, &tag.name)].map(Label::new));
                labels.len() - 1
            });
            for word in &tag.words {
                let senses = if word.is_part { &mut parts } else { &mut whole_words };
                let sense = Sense { tag: place, word: word.text.clone(), weight: word.weight };
                senses.entry(normalize(word.text.as_str())).or_default().push(sense);
            }
        }
        Self { labels, places, whole_words: Finder::new(whole_words), parts: Finder::new(parts) }
    }

    pub fn label(&self, tag: &Name) -> Option<&Arc<Label>> {
        Some(&self.labels[*self.places.get(tag)?][Spelling::Plain as usize])
    }

    pub fn is_empty(&self) -> bool {
        self.labels.is_empty()
    }

    /// Each tag once, with its heaviest word; of equals the earliest, and then the longest. They are
    /// in the order of those words.
    pub fn find<'a>(&'a self, folded: &Folded, spelling: Spelling) -> Vec<Hit<'a>> {
        let (mut hits, mut places, text) = (Vec::<Hit>::new(), FxHashMap::default(), &folded.text);
        let mut note = |start: usize, end: usize, senses: &'a Vec<Sense>| {
            if spelling == Spelling::Acrostic && text[start..end].chars().count() < 2 {
                return;
            }
            for Sense { tag, word, weight } in senses {
                let label = &self.labels[*tag][spelling as usize];
                let hit = Hit { label, word, weight: *weight, start, end };
                let place = *places.entry(*tag).or_insert(hits.len());
                match hits.get_mut(place) {
                    None => hits.push(hit),
                    Some(best)
                        if (hit.weight, best.start, end) >= (best.weight, start, best.end) =>
                    {
                        *best = hit
                    }
                    Some(_) => {}
                }
            }
        };
        let (starts, ends) = (|at| folded.starts_word(at), |at| folded.ends_word(at));
        self.whole_words.find(text, starts, ends, |start, end, senses| {
            if folded.is_whole(start, end) {
                note(start, end, senses);
            }
        });
        let anywhere = |at| text.is_char_boundary(at);
        self.parts.find(text, anywhere, anywhere, note);
        hits.sort_by_key(|hit| hit.start);
        hits
    }
}
