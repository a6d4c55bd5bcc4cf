//! The tags of the loaded databases, and finding their words in a text.

use std::sync::Arc;

use grs_core::Name;
use grs_core::database::Database;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::contractions::without_apostrophes;
use crate::finder::Finder;
use crate::folding::{Folded, spellings};
use crate::names::{self, ACROSTIC, SLOT, TAG};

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

/// One tag that a word stands for, with the word's weight.
struct WordTag {
    tag: u32,
    /// The word's index in the tag's [`TagInfo::words`].
    word: u32,
    weight: f64,
}

type WordTags = SmallVec<[WordTag; 1]>;

/// The initial capacity for hits, which is enough for most texts.
const USUAL_HITS: usize = 56;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Spelling {
    Plain,
    Acrostic,
}

pub(crate) struct Lexicon {
    /// For each tag, its info for each [`Spelling`].
    infos: Vec<[Arc<TagInfo>; 2]>,
    places: FxHashMap<Name, usize>,
    whole_words: Finder<WordTags>,
    parts: Finder<WordTags>,
    /// Whether any word has a Turkish `ı`.
    pub has_dotless: bool,
}

pub(crate) struct Hit<'a> {
    pub info: &'a Arc<TagInfo>,
    pub word: u32,
    pub weight: f64,
    start: usize,
    end: usize,
}

impl Lexicon {
    /// Builds the lexicon. A tag has the words that any of the databases gives it.
    pub fn link(databases: &[&Database]) -> Self {
        let (mut tags, mut places) = (Vec::new(), FxHashMap::default());
        let [mut whole_words, mut parts]: [FxHashMap<String, WordTags>; 2] = Default::default();
        let mut has_dotless = false;
        for tag in databases.iter().flat_map(|database| &database.mind.tags) {
            let place = *places.entry(tag.name.clone()).or_insert_with(|| {
                tags.push((&tag.name, Vec::new()));
                tags.len() - 1
            });
            let (_, words) = &mut tags[place];
            for word in &tag.words {
                let word_tags = if word.is_part { &mut parts } else { &mut whole_words };
                has_dotless |= word.text.as_str().contains('ı');
                let folded = spellings(word.text.as_str());
                for spelling in
                    folded.flat_map(|it| without_apostrophes(&it).into_iter().chain([it]))
                {
                    let sense = WordTag {
                        tag: place as u32,
                        word: words.len() as u32,
                        weight: word.weight,
                    };
                    word_tags.entry(spelling).or_default().push(sense);
                }
                words.push(word.text.clone());
            }
        }
        let infos = tags.into_iter().map(|(tag, words)| {
            let words = Arc::<[Name]>::from(words);
            [tag, &names::under(ACROSTIC, tag)].map(|tag| TagInfo::with_words(tag, words.clone()))
        });
        let (whole_words, parts) = (Finder::new(whole_words), Finder::new(parts));
        Self { infos: infos.collect(), places, whole_words, parts, has_dotless }
    }

    pub fn info(&self, tag: &Name) -> Option<&Arc<TagInfo>> {
        Some(&self.infos[*self.places.get(tag)?][Spelling::Plain as usize])
    }

    pub fn is_empty(&self) -> bool {
        self.infos.is_empty()
    }

    /// Returns one hit for each tag in the text, in the order of the text. A tag's hit is its
    /// heaviest word; ties go to the earliest, and then the longest.
    pub fn find<'a>(&'a self, readings: &[Folded], spelling: Spelling) -> Vec<Hit<'a>> {
        let mut readings = readings.iter().map(|folded| self.find_in(folded, spelling));
        let mut hits = readings.next().unwrap_or_default();
        for hit in readings.flatten() {
            match hits.iter_mut().find(|it| Arc::ptr_eq(it.info, hit.info)) {
                None => hits.push(hit),
                Some(best) if hit.weight > best.weight => *best = hit,
                Some(_) => {}
            }
        }
        hits.sort_by_key(|hit| hit.start);
        hits
    }

    fn find_in<'a>(&'a self, folded: &Folded, spelling: Spelling) -> Vec<Hit<'a>> {
        let (mut hits, text) = (Vec::<Hit>::with_capacity(USUAL_HITS), &folded.text);
        let mut places = FxHashMap::with_capacity_and_hasher(USUAL_HITS, FxBuildHasher);
        let mut note = |start: usize, end: usize, word_tags: &WordTags| {
            if spelling == Spelling::Acrostic && text[start..end].chars().count() < 2 {
                return;
            }
            for &WordTag { tag, word, weight } in word_tags {
                let info = &self.infos[tag as usize][spelling as usize];
                let hit = Hit { info, word, weight, start, end };
                let place = *places.entry(tag).or_insert(hits.len());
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
        self.whole_words.find(text, starts, ends, |start, end, word_tags| {
            if folded.is_whole(start, end) {
                note(start, end, word_tags);
            }
        });
        let anywhere = |at| text.is_char_boundary(at) && !folded.is_inside_number(at);
        self.parts.find(text, anywhere, anywhere, note);
        hits
    }
}
