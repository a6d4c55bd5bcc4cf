//! An apostrophe inside a word counts, so that "I'll" is not "ill". Players and writers often leave it
//! out, though, and these lists say where that does no harm.

/// These are no other word, so they are the same with an apostrophe and without.
const UNMISTAKABLE: &[&str] = &[
    "aint", "arent", "couldnt", "didnt", "doesnt", "dont", "hadnt", "hasnt", "havent", "heres",
    "hows", "im", "isnt", "ive", "shouldnt", "thats", "theres", "theyre", "wasnt", "werent",
    "whats", "wheres", "whos", "wouldnt", "youll", "youre", "youve",
];
/// A player who types one of these means that word, and not the contraction that is spelt like it.
const OTHER_WORDS: &[&str] =
    &["hell", "id", "ill", "shed", "shell", "wed", "well", "were", "whore"];

pub(crate) const APOSTROPHE: char = '\'';

pub(crate) fn is_apostrophe(character: char) -> bool {
    matches!(character, '\'' | '’' | '‘' | '`' | 'ʼ' | '′')
}

/// `word` is folded, and lacks its apostrophe.
pub(crate) fn is_unmistakable(word: impl Iterator<Item = char> + Clone) -> bool {
    UNMISTAKABLE.iter().any(|known| known.chars().eq(word.clone()))
}

/// The other way that a player may type a folded word or phrase of the lexicon, if it has one.
pub(crate) fn without_apostrophes(folded: &str) -> Option<String> {
    let bare = folded.contains(APOSTROPHE).then(|| folded.replace(APOSTROPHE, ""))?;
    (!OTHER_WORDS.contains(&bare.as_str())).then_some(bare)
}
