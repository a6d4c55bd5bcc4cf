//! A text's words one by one, for the kinds of matching that look at whole typed words.

use std::ops::Range;

pub(crate) struct Words {
    /// The folded words with nothing between them.
    text: String,
    pub all: Vec<TypedWord>,
}

pub(crate) struct TypedWord {
    letters: Range<usize>,
    /// Where the word lies in the [folded text](crate::folded::Folded).
    pub span: Range<usize>,
    /// Whether the word can have endings or typos. A number cannot, nor can a script without spaces.
    pub is_spelt: bool,
}

impl Words {
    pub fn with_capacity(letters: usize) -> Self {
        Self { text: String::with_capacity(letters), all: Vec::with_capacity(letters / 4) }
    }

    pub fn begin(&mut self, start: usize) {
        let letters = self.text.len()..self.text.len();
        self.all.push(TypedWord { letters, span: start..start, is_spelt: true });
    }

    /// Adds a letter to the last word, which then ends at `end` in the folded text.
    pub fn push(&mut self, letter: char, is_spelt: bool, end: usize) {
        if let Some(word) = self.all.last_mut() {
            self.text.push(letter);
            (word.letters.end, word.span.end) = (self.text.len(), end);
            word.is_spelt &= is_spelt;
        }
    }

    pub fn drop_last(&mut self) {
        self.all.pop();
    }

    /// Returns the letters of the words from `first` to `last`.
    pub fn letters(&self, first: usize, last: usize) -> &str {
        &self.text[self.all[first].letters.start..self.all[last].letters.end]
    }

    pub fn span(&self, first: usize, last: usize) -> Range<usize> {
        self.all[first].span.start..self.all[last].span.end
    }
}
