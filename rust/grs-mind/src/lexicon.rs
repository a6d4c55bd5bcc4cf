//! The tags of the loaded databases, and which of them a text has.

use std::ops::Range;
use std::sync::Arc;

use grs_core::Name;
use grs_core::database::Database;
use grs_core::layer::round_to_millionths;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::folded::Folded;
use crate::folding::Letters;
use crate::names::{self, ACROSTIC, NEGATED, SLOT, TAG};
use crate::negation::{Negator, covers, is_negated};
use crate::vocabulary::{Match, Sense, USUAL_MATCHES, Vocabulary};

/// A tag with its words and the names of its facts, which are slow to build for each query.
#[derive(Debug)]
pub(crate) struct TagInfo {
    pub tag: Name,
    pub fact: Name,
    pub slot_fact: Name,
    pub words: Arc<[Name]>,
}

impl TagInfo {
    pub fn new(tag: &Name) -> Arc<Self> {
        Self::with_words(tag, Arc::default())
    }

    fn with_words(tag: &Name, words: Arc<[Name]>) -> Arc<Self> {
        Arc::new(Self {
            words,
            tag: tag.clone(),
            fact: names::under(TAG, tag),
            slot_fact: names::under(SLOT, tag),
        })
    }
}

/// The tags that the words of one tag can give.
struct Forms {
    plain: Form,
    acrostic: Form,
    negated: Form,
}

struct Form {
    info: Arc<TagInfo>,
    /// A number that two forms share if they have the same name, as a negated `hungry` does with a
    /// row's own `not_hungry`.
    key: usize,
}

pub(crate) struct Lexicon {
    forms: Vec<Forms>,
    places: FxHashMap<Name, usize>,
    vocabulary: Vocabulary,
    has_negators: bool,
    /// Whether any word has a Turkish `ı`.
    pub has_dotless: bool,
}

pub(crate) struct Hit<'a> {
    pub info: &'a Arc<TagInfo>,
    pub word: u32,
    pub weight: f64,
    span: Range<usize>,
}

/// The best hit so far for each tag.
#[derive(Default)]
struct Hits<'a> {
    all: Vec<Hit<'a>>,
    places: FxHashMap<usize, usize>,
}

impl<'a> Hits<'a> {
    fn with_room() -> Self {
        let places = FxHashMap::with_capacity_and_hasher(USUAL_MATCHES, FxBuildHasher);
        Self { all: Vec::with_capacity(USUAL_MATCHES), places }
    }

    /// Keeps a tag's heaviest word. Ties go to the earliest, and then the longest.
    fn note(&mut self, form: &'a Form, found: &Match, sense: &Sense) {
        let weight = match found.factor {
            1.0 => sense.weight,
            factor => round_to_millionths(sense.weight * factor),
        };
        let hit = Hit { info: &form.info, word: sense.word, weight, span: found.span.clone() };
        let place = *self.places.entry(form.key).or_insert(self.all.len());
        match self.all.get_mut(place) {
            None => self.all.push(hit),
            Some(best)
                if (weight, best.span.start, hit.span.end)
                    >= (best.weight, hit.span.start, best.span.end) =>
            {
                *best = hit
            }
            Some(_) => {}
        }
    }

    fn in_order(mut self) -> Vec<Hit<'a>> {
        self.all.sort_by_key(|hit| hit.span.start);
        self.all
    }
}

impl Lexicon {
    /// Builds the lexicon. A tag has the words that any of the databases gives it.
    pub fn link(databases: &[&Database]) -> Self {
        let (mut tags, mut places, mut senses) = (Vec::new(), FxHashMap::default(), Vec::new());
        for tag in databases.iter().flat_map(|database| &database.mind.tags) {
            let place = *places.entry(tag.name.clone()).or_insert_with(|| {
                tags.push((&tag.name, Vec::new()));
                tags.len() - 1
            });
            let (_, words) = &mut tags[place];
            for word in &tag.words {
                let (weight, negation) = (word.weight, word.matching.negation);
                senses.push((
                    word,
                    Sense { tag: place as u32, word: words.len() as u32, weight, negation },
                ));
                words.push(word.text.clone());
            }
        }
        let count = tags.len();
        let forms = tags.into_iter().enumerate().map(|(place, (tag, words))| {
            let words = Arc::<[Name]>::from(words);
            let form =
                |tag: &Name, key| Form { info: TagInfo::with_words(tag, words.clone()), key };
            let opposite = names::after(NEGATED, tag).filter(|it| places.contains_key(it));
            let opposite = opposite.unwrap_or_else(|| names::under(NEGATED, tag));
            Forms {
                plain: form(tag, place),
                acrostic: form(&names::under(ACROSTIC, tag), place),
                negated: form(&opposite, places.get(&opposite).copied().unwrap_or(count + place)),
            }
        });
        Self {
            forms: forms.collect(),
            has_negators: senses.iter().any(|(_, sense)| sense.negation.is_some()),
            has_dotless: senses.iter().any(|(word, _)| word.text.as_str().contains('ı')),
            vocabulary: Vocabulary::new(senses),
            places,
        }
    }

    pub fn info(&self, tag: &Name) -> Option<&Arc<TagInfo>> {
        let forms = |tag: &Name| Some(&self.forms[*self.places.get(tag)?]);
        let negated =
            || Some(&forms(&names::after(NEGATED, tag)?)?.negated).filter(|it| it.info.tag == *tag);
        Some(&forms(tag).map(|it| &it.plain).or_else(negated)?.info)
    }

    pub fn is_empty(&self) -> bool {
        self.forms.is_empty()
    }

    /// Returns one hit for each tag in any of a text's readings, in the order of the text.
    pub fn find<'t>(
        &self,
        readings: impl Iterator<Item = (&'t Letters, &'t Folded)>,
    ) -> Vec<Hit<'_>> {
        let mut hits = Hits::with_room();
        for (letters, folded) in readings {
            let matches = self.vocabulary.matches(letters, folded);
            let negators = if self.has_negators { negators(&matches) } else { Vec::new() };
            for found in &matches {
                let is_negated = is_negated(folded, &negators, &found.span);
                for sense in found.senses.iter().filter(|it| it.negation.is_none()) {
                    let forms = &self.forms[sense.tag as usize];
                    if !is_negated {
                        hits.note(&forms.plain, found, sense);
                    } else if !is_in_phrase_of_tag(found, sense, &matches) {
                        hits.note(&forms.negated, found, sense);
                    }
                }
            }
        }
        hits.in_order()
    }

    /// Works like [`Self::find`] on the first letters of a text's lines.
    pub fn find_acrostics(&self, readings: impl Iterator<Item = Folded>) -> Vec<Hit<'_>> {
        let mut hits = Hits::default();
        for folded in readings {
            let is_long = |it: &&Match| folded.text[it.span.clone()].chars().count() > 1;
            for found in self.vocabulary.exact_matches(&folded).iter().filter(is_long) {
                for sense in found.senses.iter().filter(|it| it.negation.is_none()) {
                    hits.note(&self.forms[sense.tag as usize].acrostic, found, sense);
                }
            }
        }
        hits.in_order()
    }
}

fn is_longer(outer: &Match, inner: &Match) -> bool {
    outer.span != inner.span && covers(&outer.span, &inner.span)
}

fn negators(matches: &[Match]) -> Vec<Negator> {
    let mut negators = Vec::new();
    for found in matches {
        for negation in found.senses.iter().filter_map(|it| it.negation) {
            let phrases = matches.iter().filter(|it| is_longer(it, found));
            let phrase = phrases.map(|it| it.span.clone()).max_by_key(Range::len);
            negators.push(Negator { span: found.span.clone(), negation, phrase });
        }
    }
    negators
}

/// Whether a longer phrase speaks for the word, as "can't thank you enough" does for "thank you".
fn is_in_phrase_of_tag(found: &Match, sense: &Sense, matches: &[Match]) -> bool {
    let mut phrases = matches.iter().filter(|it| is_longer(it, found));
    phrases.any(|it| it.senses.iter().any(|other| other.tag == sense.tag))
}
