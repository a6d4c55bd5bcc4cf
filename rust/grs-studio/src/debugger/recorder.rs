//! The game's end of the debugger records queries, and encodes them for the editor.

use std::sync::Arc;

use grs_core::database::Database;
use grs_core::{ConversationChange, Ending, Engine, Event, Name, Trace};
use grs_import::stored;
use rustc_hash::{FxHashMap, FxHashSet};

use super::wire::{FactOwner, LiveActor, LiveStore, Report};
use super::{FeelingsReport, PerformerReport};

/// Past either of these limits, a frame's other queries are only counted, so that a game with a
/// crowd stays playable.
pub const QUERIES_PER_FRAME: usize = 100;
const BYTES_PER_FRAME: usize = 1 << 20;

#[derive(Default)]
pub struct Recorder {
    is_watched: bool,
    /// How many queries there have been since the editor last watched.
    unwatched: usize,
    outgoing: Vec<u8>,
    frame: Frame,
    /// How often each line has played. Lines are counted while the editor is not watching too, or
    /// one that played earlier would be shown as unheard.
    heard: FxHashMap<Name, u32>,
    newly_heard: FxHashSet<Name>,
    /// This field and those below hold what was last sent, so that only changes are sent again.
    databases: Vec<(String, Arc<Database>)>,
    actors: Option<Vec<LiveActor>>,
    facts: Option<(FactOwner, Vec<LiveStore>)>,
    web: Option<FeelingsReport>,
    company: Option<PerformerReport>,
}

#[derive(Default)]
struct Frame {
    queries: usize,
    bytes: usize,
    skipped: usize,
    interruptions: usize,
}

impl Recorder {
    pub fn set_watched(&mut self, is_watched: bool) {
        if is_watched && !self.is_watched {
            self.newly_heard.extend(self.heard.keys().cloned());
            if let count @ 1.. = std::mem::take(&mut self.unwatched) {
                self.send(&Report::Unwatched(count));
            }
        }
        self.is_watched = is_watched;
    }

    /// Forgets what was sent, so that a new log in the editor gets everything again.
    pub fn start_over(&mut self) {
        *self = Self { heard: std::mem::take(&mut self.heard), ..Self::default() };
    }

    pub fn has_room(&self) -> bool {
        self.is_watched
            && self.frame.queries < QUERIES_PER_FRAME
            && self.frame.bytes < BYTES_PER_FRAME
    }

    /// Counts a query that cannot be recorded. Call it for every query, before [`Self::record`].
    pub fn count_query(&mut self) {
        self.unwatched += usize::from(!self.is_watched);
        self.frame.skipped += usize::from(self.is_watched && !self.has_room());
    }

    pub fn record(&mut self, trace: Trace, engine: &Engine) {
        self.send_databases(engine);
        let before = self.outgoing.len();
        self.send(&Report::Query(trace));
        self.frame.queries += 1;
        self.frame.bytes += self.outgoing.len() - before;
    }

    pub fn hear(&mut self, events: &[Event], engine: &Engine) {
        for event in events {
            match event {
                Event::Started(response) => {
                    let count = self.heard.entry(response.id.clone()).or_default();
                    *count = count.saturating_add(1);
                    self.newly_heard.extend(self.is_watched.then(|| response.id.clone()));
                }
                &Event::Finished { play, ending: Ending::Interrupted }
                    if self.is_watched && self.frame.interruptions < super::QUERIES_KEPT =>
                {
                    self.frame.interruptions += 1;
                    self.send(&Report::Interrupted { play, at: engine.clock() });
                }
                // A query's own trace tells that a conversation has started.
                Event::Conversation(name, change)
                    if self.has_room() && *change != ConversationChange::Started =>
                {
                    let trace = Trace::of_change(engine.clock(), name.clone(), change.clone());
                    self.record(trace, engine);
                }
                _ => {}
            }
        }
    }

    pub fn show_actors(&mut self, actors: Vec<LiveActor>) {
        if self.actors.as_ref() != Some(&actors) {
            self.send(&Report::Actors(actors.clone()));
            self.actors = Some(actors);
        }
    }

    pub fn show_facts(&mut self, owner: FactOwner, stores: Vec<LiveStore>) {
        if self.facts.as_ref().is_none_or(|sent| sent.0 != owner || sent.1 != stores) {
            self.send(&Report::Facts(owner, stores.clone()));
            self.facts = Some((owner, stores));
        }
    }

    pub fn show_web(&mut self, web: FeelingsReport) {
        if self.web.as_ref() != Some(&web) {
            self.send(&Report::FeelingsReport(web.clone()));
            self.web = Some(web);
        }
    }

    pub fn show_company(&mut self, company: PerformerReport) {
        if self.company.as_ref() != Some(&company) {
            self.send(&Report::PerformerReport(company.clone()));
            self.company = Some(company);
        }
    }

    /// Ends a frame. Returns the bytes to send to a [`super::Log`], which are often empty.
    pub fn take_reports(&mut self, engine: &Engine) -> Vec<u8> {
        if self.is_watched {
            self.send_databases(engine);
        }
        if !self.newly_heard.is_empty() {
            let counts = self.newly_heard.drain().map(|key| (self.heard[&key], key));
            let counts = counts.map(|(count, key)| (key, count)).collect();
            self.send(&Report::Heard(counts));
        }
        if let skipped @ 1.. = std::mem::take(&mut self.frame).skipped {
            self.send(&Report::Skipped(skipped));
        }
        std::mem::take(&mut self.outgoing)
    }

    fn send_databases(&mut self, engine: &Engine) {
        let is_sent = |(folder, database), (sent_folder, sent): &(String, Arc<Database>)| {
            sent_folder == folder && Arc::ptr_eq(database, sent)
        };
        let mut pairs = engine.databases().zip(&self.databases);
        if engine.databases().count() == self.databases.len() && pairs.all(|(a, b)| is_sent(a, b)) {
            return;
        }
        let texts = engine.databases().map(|loaded| {
            let is_known = self.databases.iter().any(|sent| is_sent(loaded, sent));
            (loaded.0.to_owned(), (!is_known).then(|| stored::encode(loaded.1)))
        });
        self.send(&Report::Databases(texts.collect()));
        self.databases =
            engine.databases().map(|(folder, it)| (folder.to_owned(), it.clone())).collect();
    }

    fn send(&mut self, report: &Report) {
        self.outgoing.extend(postcard::to_stdvec(report).unwrap_or_default());
    }
}
