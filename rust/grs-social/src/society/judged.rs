//! The deeds that one character has judged, remembered or not, so that it judges none twice.

use grs_core::Time;

use super::Deed;

/// The most entries kept for deeds that have not expired. Past it, the oldest become `old_news`.
const MOST: usize = 256;
/// How many entries a trim keeps. Dropping many at once makes trims rare.
const LEFT_AFTER_TRIMMING: usize = 224;

#[derive(Clone, Default)]
pub(crate) struct Judged {
    /// The judged deeds, sorted by number.
    pub entries: Vec<Entry>,
    /// Deeds up to this number may have lost their entries, so they all count as judged. A
    /// backstory deed is exempt, since it always keeps its entry.
    pub old_news: u64,
}

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub number: u64,
    pub until: Option<Time>,
    pub is_backstory: bool,
    pub has_mattered: bool,
}

impl Judged {
    /// Returns whether the deed's judgement was large enough to count, or `None` if it is unjudged.
    pub fn has_mattered(&self, deed: &Deed) -> Option<bool> {
        match self.entries.binary_search_by_key(&deed.number, |entry| entry.number) {
            Ok(place) => Some(self.entries[place].has_mattered),
            Err(_) => (deed.at.is_some() && deed.number <= self.old_news).then_some(true),
        }
    }

    pub fn add(&mut self, deed: &Deed, has_mattered: bool, now: Time) {
        if self.entries.len() >= MOST {
            self.trim(now);
        }
        let Deed { number, until, at, .. } = *deed;
        let place = self.entries.partition_point(|entry| entry.number < number);
        self.entries
            .insert(place, Entry { number, until, is_backstory: at.is_none(), has_mattered });
    }

    fn trim(&mut self, now: Time) {
        self.entries.retain(|entry| entry.until.is_none_or(|until| until > now));
        let mut newest_first = self.entries.iter().rev().filter(|entry| !entry.is_backstory);
        if let Some(&Entry { number, .. }) = newest_first.nth(LEFT_AFTER_TRIMMING) {
            self.old_news = self.old_news.max(number);
            self.entries.retain(|entry| entry.is_backstory || entry.number > number);
        }
    }
}
