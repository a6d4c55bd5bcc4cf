//! Reduces text to the letters that matter, and remembers where its words began and ended.
//!
//! Saves hold hashes of folded texts, so a change here makes a mind forget what was typed at it.

use caseless::Caseless;
use unicode_normalization::char::is_combining_mark;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};

use crate::Limits;
use crate::contractions::{APOSTROPHE, is_apostrophe, is_unmistakable};
use crate::folded::{
    AT_APOSTROPHE, ENDS_WORD, Folded, INSIDE_NUMBER, LONGEST_RUN, NOT_ALONE, NOT_DOUBLED,
    STARTS_CLAUSE, STARTS_WORD, STRETCHED_END, STRETCHED_START,
};
use crate::numbers::{
    groups_thousands, is_digit, is_in_number, is_long_roman, is_power_or_fraction,
};
use crate::words::Words;

const KATAKANA_TO_HIRAGANA: u32 = 0x60;

/// Returns the folded form of a text, in which typed text and the lexicon's words are compared.
pub fn normalize(text: &str) -> String {
    Letters::of(text, Limits::default().characters).fold().text
}

/// Returns the text as a Turk would mean its capital `I`, if it has one.
pub(crate) fn as_turkish(text: &str) -> Option<String> {
    text.contains('I').then(|| text.replace('I', "ı"))
}

/// Returns the folded forms that a word of a sheet or a memory may have been typed in.
pub(crate) fn spellings(text: &str) -> impl Iterator<Item = String> {
    as_turkish(text).map(|it| normalize(&it)).into_iter().chain([normalize(text)])
}

/// Truncates `text` to at most `characters` characters.
pub(crate) fn cut(text: &str, characters: usize) -> &str {
    match text.len() <= characters {
        true => text,
        false => text.char_indices().nth(characters).map_or(text, |(end, _)| &text[..end]),
    }
}

/// The kind of separator that was dropped before a letter.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    #[default]
    None,
    Apostrophe,
    Word,
    /// A comma, a full stop or the like.
    Clause,
    Line,
    BlankLine,
}

/// NFKC would make a space of the acute accent, which many keyboards give for an apostrophe. It
/// would also join a power or a fraction to the number before it, so that 10² became 102.
fn ready_for_nfkc(text: &str) -> impl Iterator<Item = char> {
    let pairs = [' '].into_iter().chain(text.chars()).zip(text.chars());
    pairs.flat_map(|(previous, character)| {
        let gap = is_power_or_fraction(character)
            && is_digit(previous)
            && !is_power_or_fraction(previous);
        gap.then_some(' ').into_iter().chain([if character == '´' {
            APOSTROPHE
        } else {
            character
        }])
    })
}

#[derive(Default)]
pub(crate) struct Letters {
    letters: Vec<(char, Gap)>,
    /// The separator seen since the last letter.
    gap: Gap,
    /// Whether the last word goes on past the limit.
    is_cut_short: bool,
    /// Whether the text has a number. Most have none, and skip the tests for one.
    has_number: bool,
}

impl Letters {
    pub fn of(whole: &str, limit: usize) -> Self {
        let text = cut(whole, limit);
        let mut letters = Self {
            letters: Vec::with_capacity(text.len()),
            gap: Gap::BlankLine,
            ..Self::default()
        };
        if text.is_ascii() || text.chars().all(needs_no_tables) {
            letters.read(text.chars().map(narrowed));
        } else if is_nfkc_quick(text.chars()) == IsNormalized::Yes {
            letters.read(text.chars());
        } else {
            letters.read(Vec::from_iter(ready_for_nfkc(text).nfkc()).into_iter());
        }
        // NFKC can expand one character into many, so the limit is applied again.
        letters.is_cut_short = letters.letters.len() > limit
            || (letters.gap == Gap::None
                && whole[text.len()..]
                    .starts_with(|it| is_letter(it) && (is_digit(it) || !is_unspaced(it))));
        letters.letters.truncate(limit);
        letters
    }

    fn read(&mut self, mut characters: impl Iterator<Item = char> + Clone) {
        let mut last = ' ';
        while let Some(character) = characters.next() {
            let (previous, next) =
                (std::mem::replace(&mut last, character), || characters.clone().next());
            match character {
                'a'..='z' | 'A'..='Z' => self.push(character.to_ascii_lowercase()),
                ' ' => self.end_word(),
                '\r' if next() == Some('\n') => {}
                '\n' | '\r' | '\u{2028}' | '\u{2029}' => {
                    self.gap = if self.gap >= Gap::Line { Gap::BlankLine } else { Gap::Line };
                }
                'ぁ'..='ゖ' => self.push(character),
                'ァ'..='ヶ' | 'ヽ' | 'ヾ' => {
                    let hiragana = char::from_u32(u32::from(character) - KATAKANA_TO_HIRAGANA);
                    self.push(hiragana.unwrap_or(character));
                }
                _ if is_digit(character) => self.push_in_number(character),
                '.' | ',' | ':' | '/' | '⁄' | '٫' | '-' | '−'
                    if next().is_some_and(|it| is_digit(it) || it == '.') =>
                {
                    self.read_sign(previous, character, characters.clone());
                }
                _ if is_apostrophe(character) => self.read_apostrophe(characters.clone()),
                _ if ends_clause(character)
                    || matches!((previous, character), (' ' | '-', '-')) =>
                {
                    self.gap = self.gap.max(Gap::Clause)
                }
                '\0'..='\x7f' => self.end_word(),
                '\u{4e00}'..='\u{9fff}' => self.push(character),
                _ if is_filler(character) => {}
                _ if is_combining_mark(character) => {
                    self.letters.extend((self.gap == Gap::None).then_some((character, Gap::None)));
                }
                // Case folding would give this letter a combining dot, which nobody types.
                'İ' => self.push('i'),
                _ if is_letter(character) => {
                    std::iter::once(character).default_case_fold().for_each(|it| self.push(it));
                }
                _ => self.end_word(),
            }
        }
    }

    fn push(&mut self, letter: char) {
        self.letters.push((letter, std::mem::take(&mut self.gap)));
    }

    /// Adds a character of a number. A space parts it from an earlier number, or "4 5" would be 45.
    fn push_in_number(&mut self, character: char) {
        if self.gap != Gap::None && self.letters.last().is_some_and(|last| is_digit(last.0)) {
            self.letters.push((' ', Gap::Word));
        }
        self.has_number = true;
        self.push(character);
    }

    /// Yields the letters of the current word, last letter first.
    fn word_so_far(&self) -> impl Iterator<Item = char> + Clone {
        let start = self.letters.iter().rposition(|it| it.1 != Gap::None).unwrap_or_default();
        let word = if self.gap == Gap::None { &self.letters[start..] } else { &[] };
        word.iter().rev().map(|it| it.0)
    }

    /// Keeps the signs that make a number what it is, as in -5, .5, 4.5, 1/2 and 3:30.
    fn read_sign(
        &mut self,
        previous: char,
        sign: char,
        mut after: impl Iterator<Item = char> + Clone,
    ) {
        let starts_word =
            (is_unspaced(previous) || !is_letter(previous)) && !matches!(previous, '.' | '-');
        let has_digit = after.clone().next().is_some_and(is_digit);
        match sign {
            ',' if groups_thousands(self.word_so_far(), after.clone()) => {}
            '-' | '−' if is_digit(previous) => self.end_word(),
            '-' | '−' if starts_word && (has_digit || after.nth(1).is_some_and(is_digit)) => {
                self.push_in_number('-')
            }
            '.' if !has_digit => self.gap = self.gap.max(Gap::Clause),
            _ if !has_digit => self.end_word(),
            '⁄' if is_digit(previous) => self.push('/'),
            '٫' if is_digit(previous) => self.push('.'),
            _ if is_digit(previous) => self.push(sign),
            '.' if starts_word || self.word_so_far().eq(['-']) => {
                ['0', '.'].into_iter().for_each(|it| self.push_in_number(it))
            }
            _ => self.end_word(),
        }
    }

    fn read_apostrophe(&mut self, after: impl Iterator<Item = char> + Clone) {
        let is_spelt =
            |it: char| is_letter(it) && !is_digit(it) && !is_unspaced(it) && !is_apostrophe(it);
        let ending = after.take_while(|&it| is_spelt(it)).map(|it| it.to_ascii_lowercase());
        let before = Vec::from_iter(self.word_so_far());
        let Some((&last, next)) =
            before.first().filter(|&&it| is_spelt(it)).zip(ending.clone().next())
        else {
            return self.end_word();
        };
        // The word goes on after "n't", or "can't" would hold the word "can".
        let gap = if (last, next) == ('n', 't') { Gap::None } else { Gap::Apostrophe };
        if !is_unmistakable(before.into_iter().rev().chain(ending)) {
            self.letters.push((APOSTROPHE, gap));
        }
        self.gap = gap;
    }

    fn end_word(&mut self) {
        self.gap = self.gap.max(Gap::Word);
    }

    /// Returns the first letter of each line, with each stanza as one word, for acrostics. Returns
    /// `None` for a single line.
    pub fn initials(&self) -> Option<Self> {
        let firsts = self.letters.iter().filter(|&&(_, gap)| gap >= Gap::Line);
        firsts.clone().nth(1)?;
        let join = |gap| if gap == Gap::Line { Gap::None } else { gap };
        let letters = firsts.map(|&(letter, gap)| (letter, join(gap))).collect();
        Some(Self { letters, has_number: self.has_number, ..Self::default() })
    }

    /// Whether a word may start or end before this letter. In a script that is written without
    /// spaces, a word may start anywhere.
    fn is_edge_before(&self, index: usize) -> bool {
        let Some(&(letter, gap)) = self.letters.get(index) else { return !self.is_cut_short };
        let Some(previous) = index.checked_sub(1).map(|it| self.letters[it].0) else { return true };
        gap != Gap::None
            || ((is_unspaced(letter) || is_unspaced(previous))
                && !self.is_inside_number(index)
                && (letter >= 'ぁ' || !is_combining_mark(letter)))
    }

    fn is_inside_number(&self, index: usize) -> bool {
        let start = index.checked_sub(1).filter(|_| self.has_number);
        let pair = start.and_then(|start| self.letters.get(start..=index));
        matches!(pair, Some(&[(previous, _), (letter, Gap::None)]) if is_in_number(previous) && is_in_number(letter))
    }

    /// Whether the letter is part of a number, in which no run may be shortened.
    fn is_exact(&self, index: usize) -> bool {
        let is_roman = || {
            let start =
                self.letters[..=index].iter().rposition(|it| it.1 != Gap::None).unwrap_or_default();
            let rest = self.letters[start + 1..].iter().take_while(|it| it.1 == Gap::None);
            is_long_roman([&self.letters[start]].into_iter().chain(rest).map(|it| it.0))
        };
        is_digit(self.letters[index].0)
            || (matches!(self.letters[index].0, 'i' | 'x') && is_roman())
    }

    /// Yields each run of one letter, with the index at which it starts.
    fn runs(&self) -> impl Iterator<Item = (usize, &[(char, Gap)])> {
        let mut next = 0;
        std::iter::from_fn(move || {
            let (index, &(letter, _)) = (next, self.letters.get(next)?);
            let goes_on = |&other: &usize| {
                self.letters[other].0 == letter && !self.is_exact(other) && !self.is_exact(index)
            };
            next += 1 + (index + 1..self.letters.len()).take_while(goes_on).count();
            Some((index, &self.letters[index..next]))
        })
    }

    /// Returns the typed words one by one. Their places are those that [`Self::fold`] gives them.
    /// A stretched letter comes `stretched_to` times.
    pub fn words(&self, stretched_to: usize) -> Words {
        let (mut words, mut start) = (Words::with_capacity(self.letters.len()), 0);
        for (index, run) in self.runs() {
            let (letter, kept) = (run[0].0, run.len().min(LONGEST_RUN));
            let is_spelt = letter.is_ascii_lowercase()
                || !(is_unspaced(letter) || is_in_number(letter) || letter == ' ');
            let mut offset = 0;
            while offset < run.len() {
                if self.is_edge_before(index + offset) {
                    words.begin(start + (kept - kept.min(run.len() - offset)) * letter.len_utf8());
                }
                let rest =
                    (offset + 1..run.len()).take_while(|it| !self.is_edge_before(index + it));
                let length = 1 + rest.count();
                offset += length;
                let end = start + kept.min(offset) * letter.len_utf8();
                let count = if length > LONGEST_RUN { stretched_to } else { length };
                (0..count).for_each(|_| words.push(letter, is_spelt, end));
            }
            start += kept * letter.len_utf8();
        }
        if self.is_cut_short {
            words.drop_last();
        }
        words
    }

    pub fn fold(&self) -> Folded {
        let mut folded = Folded::with_room(self.letters.iter().map(|it| it.0.len_utf8()).sum());
        for (index, run) in self.runs() {
            let (letter, start) = (run[0].0, folded.text.len());
            if self.is_inside_number(index) {
                folded.edges[start] |= INSIDE_NUMBER;
            }
            let kept = run.len().min(LONGEST_RUN);
            // Two words may share what is left of a run, as in "miss spider".
            for offset in (0..run.len()).filter(|offset| self.is_edge_before(index + offset)) {
                let (before, after) = (offset.min(kept), (run.len() - offset).min(kept));
                folded.edges[start + before * letter.len_utf8()] |= ENDS_WORD;
                let kind = match run[offset].1 {
                    Gap::None | Gap::Word => 0,
                    Gap::Apostrophe => AT_APOSTROPHE,
                    Gap::Clause | Gap::Line | Gap::BlankLine => STARTS_CLAUSE,
                };
                folded.edges[start + (kept - after) * letter.len_utf8()] |= STARTS_WORD | kind;
            }
            if run.len() > kept {
                let edges: Vec<usize> =
                    (index..=index + run.len()).filter(|&it| self.is_edge_before(it)).collect();
                let has_single = edges.windows(2).any(|pair| pair[1] - pair[0] == 1);
                let has_longer =
                    edges.last().zip(edges.first()).is_some_and(|(last, first)| last - first > 1);
                let alone = if has_single { 0 } else { NOT_ALONE };
                folded.edges[start] |= alone | if has_longer { 0 } else { NOT_DOUBLED };
                let in_each_word = || run.chunk_by(|_, next| next.1 == Gap::None);
                let flag = |piece: Option<&[_]>, flag| {
                    if piece.is_some_and(|it| it.len() > LONGEST_RUN) { flag } else { 0 }
                };
                let stretch = flag(in_each_word().next(), STRETCHED_END)
                    | flag(in_each_word().next_back(), STRETCHED_START);
                folded.edges[start + letter.len_utf8()] |= alone | stretch;
                folded.is_stretched |= stretch != 0;
            }
            (0..kept).for_each(|_| folded.text.push(letter));
        }
        folded.edges[folded.text.len()] = if self.is_cut_short { 0 } else { ENDS_WORD };
        folded
    }
}

/// Whether NFKC does no more to the character than [`narrowed`] does. That holds for most English
/// and Japanese, which can then skip Unicode's tables.
fn needs_no_tables(character: char) -> bool {
    matches!(character, '\0'..='~' | '、' | '。' | 'ぁ'..='ゖ' | 'ァ'..='ー' | '\u{4e00}'..='\u{9fff}' | '！'..='～')
}

fn narrowed(character: char) -> char {
    match character {
        '！'..='～' => char::from((u32::from(character) - u32::from('！')) as u8 + b'!'),
        other => other,
    }
}

fn ends_clause(character: char) -> bool {
    matches!(
        character,
        '.' | ',' | ';' | ':' | '!' | '?' | '、' | '。' | '–' | '—' | '،' | '؟' | '।'
    )
}

fn is_letter(character: char) -> bool {
    // Unicode counts some emoji as letters.
    character.is_alphanumeric() && !matches!(character, '\u{1f000}'..='\u{1ffff}')
}

/// Whether the character is dropped without ending a word: a long-vowel mark, or one that is
/// invisible or only shapes its neighbour.
fn is_filler(character: char) -> bool {
    matches!(
        character,
        'ー' | '\u{ad}' | '\u{640}' | '\u{115f}' | '\u{1160}' | '\u{200c}'..='\u{200f}' | '\u{2060}'
            | '\u{20dd}'..='\u{20e4}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{e0100}'..='\u{e01ef}'
    )
}

/// Whether the character's script is written without spaces: Thai, Lao, Tibetan, Burmese, Khmer,
/// kana, Bopomofo, Han or Yi.
fn is_unspaced(character: char) -> bool {
    matches!(
        character,
        '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3005}'..='\u{312f}'
            | '\u{31f0}'..='\u{a4cf}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}'
    )
}

/// Trims the text, and puts a space for each character that would break a line of speech.
pub(crate) fn on_one_line(text: &str) -> String {
    // A change of direction would run on into the writer's own words.
    let breaks_line = |it: char| {
        it.is_control() || matches!(it, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.trim().replace(breaks_line, " ")
}
