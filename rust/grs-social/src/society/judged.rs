//! The deeds that one character has judged, remembered or not, so that it judges none twice.

use grs_core::Time;

use super::{Deed, Id, Society};

/// The most entries kept for deeds that have not expired. Past it, the slightest become `old_news`.
const MOST: usize = 256;
/// How many entries a trim keeps. Dropping many at once makes trims rare.
const LEFT_AFTER_TRIMMING: usize = 224;
/// A deed that mattered must not count again merely because the judge has come to care a little more.
const MARGIN: f64 = 1.5;
/// The size of a deed that mattered, if the save that it came from gives none.
const UNKNOWN_SIZE: u8 = 16;
/// The highest number that a deed in a save may have. An [`Entry`] has room for twice as many.
pub(super) const MOST_DEEDS: u64 = u64::MAX >> (Entry::DETAILS_WIDTH + 1);

#[derive(Clone, Default)]
pub(crate) struct Judged {
    /// The judged deeds, sorted by number.
    pub entries: Vec<Entry>,
    /// Each pair is a size and a number, the largest size first. A deed within both may have lost
    /// its entry, and so counts as judged. A backstory deed always keeps its entry.
    pub old_news: Vec<(u8, u64)>,
}

/// One judged deed. It is packed tightly, since gossip spends much of its time searching these.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    /// The deed's number, and below it the details: three flags and a byte for the size.
    bits: u64,
    /// When the deed expires, or [`Time::MAX`] for never.
    pub until: Time,
}

fn size_of(weight: f64) -> u8 {
    weight.abs().ceil() as u8
}

impl Entry {
    pub const DETAILS_WIDTH: u32 = 11;
    const HAS_SIZE: u64 = 1 << 8;
    const HAS_MATTERED: u64 = 1 << 9;
    const IS_BACKSTORY: u64 = 1 << 10;

    pub fn new(number: u64, until: Option<Time>, has_mattered: bool, size: Option<u8>) -> Self {
        let size = size.map_or(0, |size| Self::HAS_SIZE | u64::from(size));
        let details = size | if has_mattered { Self::HAS_MATTERED } else { 0 };
        Self::with_details(number, until.unwrap_or(Time::MAX), details)
    }

    pub fn with_details(number: u64, until: Time, details: u64) -> Self {
        Self { bits: number << Self::DETAILS_WIDTH | details, until }
    }

    pub fn number(self) -> u64 {
        self.bits >> Self::DETAILS_WIDTH
    }

    /// Returns the flags and the size. Saves hold them as they are.
    pub fn details(self) -> u64 {
        self.bits % (1 << Self::DETAILS_WIDTH)
    }

    pub fn expiry(self) -> Option<Time> {
        (self.until != Time::MAX).then_some(self.until)
    }

    pub fn has_mattered(self) -> bool {
        self.bits & Self::HAS_MATTERED != 0
    }

    pub fn is_backstory(self) -> bool {
        self.bits & Self::IS_BACKSTORY != 0
    }

    pub fn mark_as_backstory(&mut self) {
        self.bits |= Self::IS_BACKSTORY;
    }

    /// Returns the deed's weight to the judge, good or bad, before doubt and repeats had lessened it.
    pub fn known_size(self) -> Option<u8> {
        (self.bits & Self::HAS_SIZE != 0).then_some(self.bits as u8)
    }

    fn size(self) -> u8 {
        self.known_size().unwrap_or(if self.has_mattered() { UNKNOWN_SIZE } else { 0 })
    }
}

impl Society {
    /// Returns whether the deed's judgement was large enough to count, or `None` if it is unjudged.
    pub(super) fn has_mattered(&self, id: Id, deed: &Deed) -> Option<bool> {
        let Judged { entries, old_news } = &self[id].judged;
        if let Ok(place) = entries.binary_search_by_key(&deed.number, |entry| entry.number()) {
            return Some(entries[place].has_mattered());
        }
        let &(largest, _) = old_news.iter().find(|it| deed.at.is_some() && deed.number <= it.1)?;
        let is_slight = self.weight(id, deed).is_none_or(|it| size_of(it) <= largest);
        (is_slight || self[id].memories.iter().any(|it| it.deed.number == deed.number))
            .then_some(true)
    }
}

impl Judged {
    /// Records a judgement. A deed that is already on record stays as it is.
    pub fn add(&mut self, deed: &Deed, weight: f64, has_mattered: bool, now: Time) {
        if self.entries.len() >= MOST {
            self.trim(now);
        }
        let Deed { number, until, at, .. } = *deed;
        let size = Some(size_of(if has_mattered { weight * MARGIN } else { weight }));
        let mut entry = Entry::new(number, until, has_mattered, size);
        if at.is_none() {
            entry.mark_as_backstory();
        }
        if let Err(place) = self.entries.binary_search_by_key(&number, |entry| entry.number()) {
            self.entries.insert(place, entry);
        }
    }

    pub fn note_dropped(&mut self, size: u8, number: u64) {
        if !self.old_news.iter().any(|it| it.0 >= size && it.1 >= number) {
            self.old_news.retain(|it| it.0 > size || it.1 > number);
            self.old_news.insert(self.old_news.partition_point(|it| it.0 > size), (size, number));
        }
    }

    fn trim(&mut self, now: Time) {
        self.entries.retain(|entry| entry.until > now);
        let rank = |entry: &Entry| (entry.size(), entry.number());
        let mut ranks =
            Vec::from_iter(self.entries.iter().filter(|it| !it.is_backstory()).map(rank));
        let Some(excess) = ranks.len().checked_sub(LEFT_AFTER_TRIMMING + 1) else { return };
        let (slighter, &mut last, _) = ranks.select_nth_unstable(excess);
        slighter.iter().chain([&last]).for_each(|&(size, number)| self.note_dropped(size, number));
        self.entries.retain(|entry| entry.is_backstory() || rank(entry) > last);
    }
}
