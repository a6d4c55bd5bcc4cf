//! Finds the earlier wording of a line that has no id.

/// How similar two texts must be, from 0 to 1, for one to count as a rewording of the other.
const MIN_SIMILARITY: f64 = 0.7;
/// The most pairs of texts compared for one file. Past this, rewordings of lines with no id are no
/// longer searched for.
const COMPARISONS: usize = 2_000_000;

/// Compares two texts but ignores whitespace, since translation tools rewrap comments.
pub(crate) fn is_same(a: &str, b: &str) -> bool {
    a.split_whitespace().eq(b.split_whitespace())
}

/// Things whose texts match no current line. Each text may be a line's earlier one.
pub(crate) struct Orphans<T> {
    texts: Vec<(T, Vec<[char; 2]>)>,
    comparisons: usize,
}

impl<T: Clone> Orphans<T> {
    pub fn new<'a>(texts: impl IntoIterator<Item = (T, &'a str)>) -> Self {
        let texts = texts.into_iter().map(|(thing, text)| (thing, bigrams(text)));
        Self { texts: texts.collect(), comparisons: 0 }
    }

    pub fn most_similar(&mut self, text: &str) -> Option<T> {
        self.comparisons += self.texts.len();
        let own =
            (!self.texts.is_empty() && self.comparisons <= COMPARISONS).then(|| bigrams(text))?;
        let likeness = |other: &[[char; 2]]| {
            let shared = own.iter().filter(|pair| other.binary_search(pair).is_ok()).count();
            2.0 * shared as f64 / (own.len() + other.len()).max(1) as f64
        };
        let alike = self.texts.iter().map(|(thing, pairs)| (likeness(pairs), thing));
        let best = alike.filter(|it| it.0 >= MIN_SIMILARITY).max_by(|a, b| a.0.total_cmp(&b.0));
        best.map(|(_, thing)| thing.clone())
    }
}

/// Returns a text's distinct pairs of adjacent characters, sorted. They are computed once, since
/// each text is compared with many others.
fn bigrams(text: &str) -> Vec<[char; 2]> {
    let mut pairs: Vec<_> = text.chars().zip(text.chars().skip(1)).map(<[char; 2]>::from).collect();
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}
