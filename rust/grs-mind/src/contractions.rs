//! An apostrophe inside a word counts, so that "I'll" is not "ill". Players and writers often leave
//! it out, though, and these lists say where that does no harm.

/// Contractions that spell no other word without their apostrophe, so both spellings fold alike.
const UNMISTAKABLE: &[&str] = &[
    "aint", "arent", "couldnt", "didnt", "doesnt", "dont", "hadnt", "hasnt", "havent", "heres",
    "hows", "im", "isnt", "ive", "shouldnt", "thats", "theres", "theyre", "wasnt", "werent",
    "whats", "wheres", "whos", "wouldnt", "youll", "youre", "youve",
];
/// Words that a contraction would become without its apostrophe. A player who types one means the
/// word, and not the contraction.
const OTHER_WORDS: &[&str] =
    &["hell", "id", "ill", "shed", "shell", "wed", "well", "were", "whore"];

pub(crate) const APOSTROPHE: char = '\'';

pub(crate) fn is_apostrophe(character: char) -> bool {
    matches!(character, '\'' | '’' | '‘' | '`' | 'ʼ' | '′')
}

/// Whether `word`, which is folded and lacks its apostrophe, can only be a contraction.
pub(crate) fn is_unmistakable(word: impl Iterator<Item = char> + Clone) -> bool {
    UNMISTAKABLE.iter().any(|known| known.chars().eq(word.clone()))
}

/// Returns a folded word or phrase without its apostrophes, as a player may type it. Returns `None`
/// if it has none, or would become another word.
pub(crate) fn without_apostrophes(folded: &str) -> Option<String> {
    let bare = folded.contains(APOSTROPHE).then(|| folded.replace(APOSTROPHE, ""))?;
    (!OTHER_WORDS.contains(&bare.as_str())).then_some(bare)
}
