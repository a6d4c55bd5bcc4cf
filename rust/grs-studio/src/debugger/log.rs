//! Stores what the editor has received from one run of the game.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::rc::Rc;

use grs_core::{Name, PlayId, QueryOutcome, Time, Trace};
use grs_import::stored;
use rustc_hash::FxHashMap;

use super::wire::{FactOwner, LiveActor, LiveStore, Report};
use super::{FeelingsReport, PerformerReport};
use crate::library::{FolderDatabase, Library};

/// Past any of these three limits, the oldest queries are dropped.
pub const QUERIES_KEPT: usize = 5000;
const BYTES_KEPT: usize = 16 << 20;
/// How many versions of the rules are kept. Each reload of the sheets makes one.
const RULE_SETS_KEPT: u32 = 8;

#[derive(Default)]
pub struct Log {
    pub(super) records: VecDeque<Record>,
    /// The id of the first record. Ids count up from there.
    pub(super) first_id: usize,
    bytes: usize,
    /// The id of the record that started each response.
    plays: FxHashMap<PlayId, usize>,
    pub(super) rules: Rc<RuleSet>,
    pub(super) dropped: usize,
    pub(super) skipped: usize,
    pub(super) unwatched: usize,
    /// How many queries were skipped or unwatched since the last record.
    gap: usize,
    pub(super) heard: FxHashMap<Name, u32>,
    pub(super) actors: Vec<LiveActor>,
    pub(super) facts: Option<(FactOwner, Vec<LiveStore>)>,
    pub(super) web: Option<FeelingsReport>,
    pub(super) company: Option<PerformerReport>,
}

pub(super) struct Record {
    pub trace: Trace,
    pub rules: Rc<RuleSet>,
    pub interruption: Option<Interruption>,
    /// How many queries just before this one were not recorded.
    pub gap: usize,
    bytes: usize,
}

pub(super) struct Interruption {
    pub at: Time,
    /// The speaker and the rule that interrupted the response, or `None` if the game stopped it.
    pub by: Option<(Name, Name)>,
}

/// The databases that the game had loaded at one time.
#[derive(Default)]
pub(super) struct RuleSet {
    number: u32,
    pub texts: Vec<(String, Rc<str>)>,
    library: OnceCell<Library>,
}

impl RuleSet {
    pub fn library(&self) -> &Library {
        self.library.get_or_init(|| {
            let databases = self.texts.iter().filter_map(|(folder, text)| {
                let database = stored::decode(folder, stored::FORMAT_VERSION, text).ok()?;
                Some(FolderDatabase::stored(folder, database.into()))
            });
            Library::new(databases.collect())
        })
    }
}

#[derive(Debug, thiserror::Error)]
#[error(
    "the game sent something that the editor cannot read. Do both have the same version of GRS?"
)]
pub struct Unreadable;

impl Log {
    pub fn receive(&mut self, mut bytes: &[u8]) -> Result<(), Unreadable> {
        while !bytes.is_empty() {
            let (report, rest) = postcard::take_from_bytes(bytes).map_err(|_| Unreadable)?;
            self.take(report, bytes.len() - rest.len());
            bytes = rest;
        }
        Ok(())
    }

    /// Empties the timeline, but keeps the counts of heard lines.
    pub fn clear_timeline(&mut self) {
        self.first_id += self.records.len();
        (self.records, self.plays, self.bytes) = Default::default();
        (self.dropped, self.skipped, self.unwatched, self.gap) = Default::default();
    }

    pub(super) fn record(&self, id: usize) -> Option<&Record> {
        self.records.get(id.checked_sub(self.first_id)?)
    }

    fn take(&mut self, report: Report, bytes: usize) {
        match report {
            Report::Databases(texts) => {
                let known = |folder: &str| {
                    self.rules.texts.iter().find(|it| it.0 == folder).map(|it| it.1.clone())
                };
                let texts = texts.into_iter().filter_map(|(folder, text)| {
                    let text = text.map(Rc::from).or_else(|| known(&folder))?;
                    Some((folder, text))
                });
                // A rule set that no query used does not count towards the limit.
                let number = self.rules.number + u32::from(Rc::strong_count(&self.rules) > 1);
                self.rules =
                    Rc::new(RuleSet { number, texts: texts.collect(), library: OnceCell::new() });
            }
            Report::Query(trace) => self.add(trace, bytes),
            Report::Skipped(count) => {
                (self.skipped, self.gap) = (self.skipped + count, self.gap + count)
            }
            Report::Unwatched(count) => {
                (self.unwatched, self.gap) = (self.unwatched + count, self.gap + count)
            }
            Report::Interrupted { play, at } => self.interrupt(play, Interruption { at, by: None }),
            Report::Heard(counts) => self.heard.extend(counts),
            Report::Actors(actors) => self.actors = actors,
            Report::Facts(owner, stores) => self.facts = Some((owner, stores)),
            Report::FeelingsReport(web) => self.web = Some(web),
            Report::PerformerReport(company) => self.company = Some(company),
        }
    }

    fn add(&mut self, trace: Trace, bytes: usize) {
        if let (QueryOutcome::Fired(firing), Some(speaker)) =
            (&trace.outcome, trace.asked.first.first())
        {
            for &play in &firing.cut_short {
                let by = Some((speaker.who.clone(), firing.rule.clone()));
                self.interrupt(play, Interruption { at: trace.at, by });
            }
            let id = self.first_id + self.records.len();
            self.plays.extend(firing.played.iter().map(|played| (played.play, id)));
        }
        self.bytes += bytes;
        self.records.push_back(Record {
            trace,
            rules: self.rules.clone(),
            interruption: None,
            gap: std::mem::take(&mut self.gap),
            bytes,
        });
        while self.is_overfull()
            && let Some(oldest) = self.records.pop_front()
        {
            if let QueryOutcome::Fired(firing) = &oldest.trace.outcome {
                firing.played.iter().for_each(|played| _ = self.plays.remove(&played.play));
            }
            (self.first_id, self.dropped) = (self.first_id + 1, self.dropped + 1);
            self.bytes -= oldest.bytes;
        }
    }

    fn is_overfull(&self) -> bool {
        let is_outdated =
            |record: &Record| record.rules.number + RULE_SETS_KEPT <= self.rules.number;
        self.records.len() > QUERIES_KEPT
            || (self.records.len() > 1 && self.bytes > BYTES_KEPT)
            || self.records.front().is_some_and(is_outdated)
    }

    fn interrupt(&mut self, play: PlayId, interruption: Interruption) {
        let place = self.plays.get(&play).map(|id| id - self.first_id);
        if let Some(record) = place.and_then(|place| self.records.get_mut(place)) {
            record.interruption.get_or_insert(interruption);
        }
    }
}
