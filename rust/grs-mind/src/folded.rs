//! A folded text, with the places where its typed words began and ended.

pub(crate) const STARTS_WORD: u16 = 1;
pub(crate) const ENDS_WORD: u16 = 2;
/// These two flags mark a shortened run of a letter in which no typed word is that letter once, or
/// twice. The run's edges could otherwise make one up: "tea aardvark" does not hold the word "a".
pub(crate) const NOT_ALONE: u16 = 4;
pub(crate) const NOT_DOUBLED: u16 = 8;
pub(crate) const INSIDE_NUMBER: u16 = 16;
pub(crate) const STARTS_CLAUSE: u16 = 32;
/// These two flags mark the second letter of a run that one typed word has stretched. Two words
/// may share a run, so one flag is for a word that ends with it, and one for a word that starts so.
pub(crate) const STRETCHED_END: u16 = 64;
pub(crate) const STRETCHED_START: u16 = 128;
/// The edge is that of an apostrophe, as in "I'm", and so lies inside what a player calls one word.
pub(crate) const AT_APOSTROPHE: u16 = 256;
pub(crate) const LONGEST_RUN: usize = 2;

pub(crate) struct Folded {
    pub text: String,
    /// The flags, such as `STARTS_WORD`, for each byte of the text and for its end.
    pub edges: Vec<u16>,
    /// Whether any typed word has a letter three times in a row.
    pub is_stretched: bool,
}

impl Folded {
    pub fn with_room(bytes: usize) -> Self {
        Self { text: String::with_capacity(bytes), edges: vec![0; bytes + 1], is_stretched: false }
    }

    pub fn starts_word(&self, offset: usize) -> bool {
        self.edges[offset] & STARTS_WORD != 0
    }

    pub fn ends_word(&self, offset: usize) -> bool {
        self.edges[offset] & ENDS_WORD != 0
    }

    pub fn starts_clause(&self, offset: usize) -> bool {
        self.edges[offset] & STARTS_CLAUSE != 0
    }

    pub fn is_at_apostrophe(&self, offset: usize) -> bool {
        self.edges[offset] & AT_APOSTROPHE != 0
    }

    pub fn is_inside_number(&self, offset: usize) -> bool {
        self.edges[offset] & INSIDE_NUMBER != 0
    }

    /// Whether a word may lack the letter at `offset`. It `is_second` if only one comes before it.
    pub fn may_leave_out(&self, offset: usize, is_second: bool) -> bool {
        self.edges[offset] & (STRETCHED_START | if is_second { 0 } else { STRETCHED_END }) != 0
    }

    /// Whether a word may lack the letter at `offset`, and end there.
    pub fn may_end_without(&self, offset: usize) -> bool {
        self.edges[offset] & STRETCHED_END != 0
    }

    /// Whether whole words of the typed text lie between these bytes.
    pub fn is_whole(&self, start: usize, end: usize) -> bool {
        let is_made_up = || {
            let letters = self.text[start..end].chars().take(LONGEST_RUN + 1).count();
            self.edges[start] & [0, NOT_ALONE, NOT_DOUBLED, 0][letters] != 0
        };
        self.starts_word(start) && self.ends_word(end) && !is_made_up()
    }

    /// Whether the text holds `word`, which must be folded, as a whole word or phrase.
    pub fn has_whole(&self, word: &str) -> bool {
        let mut starts = (0..self.text.len()).filter(|&at| self.starts_word(at));
        !word.is_empty() && starts.any(|start| self.has_whole_at(start, word))
    }

    fn has_whole_at(&self, start: usize, word: &str) -> bool {
        let (mut at, mut previous) = (start, ' ');
        for letter in word.chars() {
            let width = previous.len_utf8();
            if at > start && letter != previous && self.may_leave_out(at, at - start == width) {
                at += width;
            }
            if !self.text[at..].starts_with(letter) {
                return false;
            }
            (at, previous) = (at + letter.len_utf8(), letter);
        }
        self.is_whole(start, at)
            || (self.may_end_without(at) && self.is_whole(start, at + previous.len_utf8()))
    }
}
