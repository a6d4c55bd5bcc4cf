//! The lexicon's words, and every place in a text where one of them is.

use std::collections::BTreeMap;
use std::ops::Range;

use grs_core::database::mind::{Negation, Word};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Limits;
use crate::contractions::without_apostrophes;
use crate::endings::{self, Stems};
use crate::finder::Finder;
use crate::folded::{Folded, LONGEST_RUN};
use crate::folding::{Letters, as_turkish, spellings};
use crate::negation::covers;
use crate::typos::{self, Typos};
use crate::words::Words;

/// What a word's weight is multiplied by if it has another ending, or a typo. Both leave a sure
/// word above 0.5, which is what rules usually ask for.
const ENDING_FACTOR: f64 = 0.8;
const TYPO_FACTOR: f64 = 0.6;

/// Room for this many matches is enough for most texts.
pub(crate) const USUAL_MATCHES: usize = 56;

/// One tag that a word stands for, with the word's weight.
#[derive(Clone, Copy)]
pub(crate) struct Sense {
    pub tag: u32,
    /// The word's index among its tag's words.
    pub word: u32,
    pub weight: f64,
    pub negation: Option<Negation>,
}

type Senses = SmallVec<[Sense; 1]>;
type Matches<'a> = SmallVec<[Match<'a>; USUAL_MATCHES]>;
type ByKey = FxHashMap<String, Senses>;

pub(crate) struct Match<'a> {
    pub span: Range<usize>,
    pub senses: &'a [Sense],
    /// What the word's weight is multiplied by.
    pub factor: f64,
}

pub(crate) struct Vocabulary {
    whole_words: Finder<Senses>,
    parts: Finder<Senses>,
    stems: Vec<Stems<Senses>>,
    typos: Typos<Senses>,
}

impl Vocabulary {
    pub fn new<'a>(words: impl IntoIterator<Item = (&'a Word, Sense)>) -> Self {
        let [mut whole_words, mut parts]: [ByKey; 2] = Default::default();
        let (mut stems, mut typos) = (BTreeMap::new(), BTreeMap::<_, Senses>::new());
        for (Word { text, matching, .. }, sense) in words {
            let exact = if matching.is_part { &mut parts } else { &mut whole_words };
            for spelling in spellings(text.as_str()) {
                let bare = without_apostrophes(&spelling);
                bare.into_iter()
                    .chain([spelling])
                    .for_each(|it| exact.entry(it).or_default().push(sense));
            }
            let is_loose = matching.endings.is_some() || matching.allows_typos;
            let texts = is_loose.then(|| [as_turkish(text.as_str()), Some(text.to_string())]);
            for text in texts.into_iter().flatten().flatten() {
                let words = Letters::of(&text, Limits::default().characters).words(LONGEST_RUN);
                if let Some(language) = &matching.endings
                    && let Some(stemmer) = endings::stemmer(language.folded())
                {
                    let (_, by_key) = stems.entry(language).or_insert((stemmer, ByKey::default()));
                    by_key.entry(endings::key(stemmer, &words)).or_default().push(sense);
                }
                if let Some(key) = typos::key(&words).filter(|_| matching.allows_typos) {
                    typos.entry(key).or_default().push(sense);
                }
            }
        }
        Self {
            whole_words: Finder::new(whole_words),
            parts: Finder::new(parts),
            stems: stems.into_values().map(|(stemmer, it)| Stems::new(stemmer, it)).collect(),
            typos: Typos::new(typos),
        }
    }

    /// Returns the words that the text spells exactly.
    pub fn exact_matches(&self, folded: &Folded) -> Matches<'_> {
        let mut matches = Matches::new();
        let (starts, ends) = (|at| folded.starts_word(at), |at| folded.ends_word(at));
        self.whole_words.find(&folded.text, starts, ends, |start, end, senses| {
            if folded.is_whole(start, end) {
                matches.push(Match { span: start..end, senses, factor: 1.0 });
            }
        });
        self.parts.find(&folded.text, anywhere(folded), anywhere(folded), |start, end, senses| {
            matches.push(Match { span: start..end, senses, factor: 1.0 })
        });
        matches
    }

    /// Returns the words of the text, however they are spelt. `folded` is `letters` folded.
    pub fn matches(&self, letters: &Letters, folded: &Folded) -> Matches<'_> {
        let mut matches = self.exact_matches(folded);
        if folded.is_stretched {
            self.add_stretched(folded, &mut matches);
        }
        if self.stems.is_empty() && self.typos.is_empty() {
            return matches;
        }
        // A stretch may stand for one letter or for two.
        let counts = 1..=if folded.is_stretched { 2 } else { 1 };
        let readings = SmallVec::<[Words; 2]>::from_iter(counts.map(|count| letters.words(count)));
        for (stems, words) in
            self.stems.iter().flat_map(|it| readings.iter().map(move |words| (it, words)))
        {
            stems.find(words, |span, senses| {
                matches.push(Match { span, senses, factor: ENDING_FACTOR })
            });
        }
        // A word of the lexicon is meant as it is typed, and is no typo for another.
        let mut known_until = vec![0; folded.text.len()];
        for Match { span, .. } in matches.iter().filter(|_| !self.typos.is_empty()) {
            known_until[span.clone()].iter_mut().for_each(|end| *end = span.end.max(*end));
        }
        let is_unknown = |span: &Range<usize>| known_until[span.start] < span.end;
        let mut misspelt = Vec::new();
        for words in &readings {
            self.typos.find(words, is_unknown, |span, senses| {
                misspelt.push(Match { span, senses, factor: TYPO_FACTOR })
            });
        }
        matches.extend(misspelt);
        matches
    }

    /// Adds the words with a letter once that the text has stretched. The word that keeps the most
    /// letters wins, so that "goooood" is `good` and not also `god`.
    fn add_stretched<'a>(&'a self, folded: &Folded, matches: &mut Matches<'a>) {
        let mut found = Vec::new();
        let (starts, ends) = (|at| folded.starts_word(at), |at| folded.ends_word(at));
        self.whole_words.find_stretched(folded, starts, ends, |start, end, left_out, senses| {
            found.extend(folded.is_whole(start, end).then_some((left_out, start..end, senses)))
        });
        let inside = anywhere(folded);
        self.parts.find_stretched(folded, inside, inside, |start, end, left_out, senses| {
            found.push((left_out, start..end, senses))
        });
        found.sort_by_key(|it| it.0);
        for equals in found.chunk_by(|a, b| a.0 == b.0) {
            let better = matches.len();
            for (_, span, senses) in equals {
                if !matches[..better].iter().any(|it| covers(&it.span, span)) {
                    matches.push(Match { span: span.clone(), senses, factor: 1.0 });
                }
            }
        }
    }
}

/// Returns a test of whether a `part` word may start or end at an offset.
fn anywhere(folded: &Folded) -> impl Fn(usize) -> bool + Copy {
    |at| folded.text.is_char_boundary(at) && !folded.is_inside_number(at)
}
