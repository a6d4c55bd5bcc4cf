//! The layer's section of a save. Times are on the game clock.

use std::collections::BTreeMap;
use std::fmt::Write;

use grs_core::layer::{AsText, Exact};
use grs_core::{Name, Time};
use serde::{Deserialize, Serialize};

use crate::society::judged::{Entry, MOST_DEEDS};

pub(super) type Number = Exact<f64>;

#[derive(Serialize, Deserialize)]
pub(crate) struct Saved {
    pub(super) has_history: bool,
    pub(super) latest_deed: Exact<u64>,
    /// Every backstory deed, and each other deed that someone remembers, by number.
    pub(super) deeds: BTreeMap<Exact<u64>, Deed>,
    /// The characters to whom something has happened. The rest are left out.
    pub(super) characters: BTreeMap<Exact<Name>, Character>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Deed {
    pub kind: Exact<Name>,
    pub doer: Exact<Name>,
    pub target: Option<Exact<Name>>,
    /// When the deed was done, or null for a backstory.
    #[serde(deserialize_with = "Option::deserialize")]
    pub at: Option<Exact<Time>>,
    #[serde(deserialize_with = "Option::deserialize")]
    pub until: Option<Exact<Time>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Character {
    pub crowd: Option<Exact<Name>>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_disabled: bool,
    pub joined: Vec<Exact<Name>>,
    pub left: Vec<Exact<Name>>,
    pub emotion: Option<Emotion>,
    pub feelings: Vec<Feeling>,
    pub memories: Vec<Memory>,
    pub judged: Exact<Judged>,
    /// Every deed up to this number counts as judged.
    pub old_news: Exact<u64>,
    /// Each pair is a size, and the number up to which deeds no larger than that count as judged.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub old_trivia: Vec<(Exact<u32>, Exact<u64>)>,
    /// The number of a deed that was too slight to remember, and how often it was repeated.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unremembered: Option<(Exact<u64>, Exact<u32>)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub meetings: Vec<(Exact<Name>, Exact<Time>)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Emotion {
    /// The emotion's pleasure, arousal and dominance.
    pub parts: [Number; 3],
    pub at: Exact<Time>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Feeling {
    pub about: Exact<Name>,
    pub value: Number,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub traits: Option<Number>,
    pub certainty: Number,
    pub start: Number,
    pub since: Exact<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<[Exact<Name>; 2]>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_kept: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Memory {
    pub deed: Exact<u64>,
    pub judgement: Number,
    pub belief: Number,
    pub moved: Number,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub blamed: Option<(Exact<Name>, Number)>,
    pub tellers: Vec<Exact<Name>>,
    pub tellings: Exact<u32>,
}

/// A character's judged deeds, saved as one text because there are very many. `7@1800000000!:40`
/// is deed 7, the time it expires, `!` if it mattered, and its size. A deed that never expires has no
/// `@`, and the size may be missing.
pub(super) struct Judged(pub Vec<Entry>);

impl AsText for Judged {
    const DESCRIPTION: &str = "a list of deeds' numbers in rising order";

    fn write(&self) -> String {
        let mut text = String::new();
        for entry in &self.0 {
            let until =
                entry.expiry().map(|until| format!("@{}", until.write())).unwrap_or_default();
            let mark = if entry.has_mattered() { "!" } else { "" };
            _ = write!(text, "{}{until}{mark}", entry.number());
            _ = match entry.known_size() {
                Some(size) => write!(text, ":{size} "),
                None => write!(text, " "),
            };
        }
        text.pop();
        text
    }

    fn read(text: &str) -> Option<Self> {
        let entry = |item: &str| {
            let (item, size) = match item.split_once(':') {
                Some((item, size)) => (item, Some(size.parse().ok()?)),
                None => (item, None),
            };
            let (item, has_mattered) =
                item.strip_suffix('!').map_or((item, false), |it| (it, true));
            let (number, until) = match item.split_once('@') {
                Some((number, until)) => (number, Some(Time::read(until)?)),
                None => (item, None),
            };
            let number = number.parse().ok().filter(|&number| number <= MOST_DEEDS)?;
            Some(Entry::new(number, until, has_mattered, size))
        };
        let entries: Vec<Entry> = text.split_whitespace().map(entry).collect::<Option<_>>()?;
        entries.is_sorted_by(|a, b| a.number() < b.number()).then_some(Self(entries))
    }
}
