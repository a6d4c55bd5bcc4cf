//! The changes that the layer reports to the game.

use grs_core::layer::LayerEvent;
use grs_core::{ActorId, Engine, Name, Time};
use serde::{Deserialize, Serialize};

use super::{Deed, Id, Society, Why};
use crate::Settings;

/// All the changes that one call made, in order.
#[derive(Debug)]
pub struct Changes(pub Vec<Change>);

impl LayerEvent for Changes {}

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Judged {
        judge: Name,
        deed: DeedNames,
        judgement: f64,
        teller: Option<Name>,
    },
    /// An affinity has changed. No change is reported for those who only inherit it.
    Affinity {
        judge: Name,
        subject: Name,
        value: f64,
    },
    /// One character has told another of `count` deeds that were new to the listener.
    Gossip {
        teller: Name,
        listener: Name,
        count: usize,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DeedNames {
    pub kind: Name,
    pub doer: Name,
    pub target: Option<Name>,
}

impl std::fmt::Display for DeedNames {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} by {}", self.kind, self.doer)?;
        self.target.iter().try_for_each(|target| write!(f, " to {target}"))
    }
}

impl std::fmt::Display for Change {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Judged { judge, deed, judgement, .. } => {
                write!(f, "{judge} judges {deed}: {}.", Why::signed(*judgement))
            }
            Self::Affinity { judge, subject, value } => {
                write!(f, "{judge} now feels {} about {subject}.", Why::signed(*value))
            }
            Self::Gossip { teller, listener, count: 1 } => {
                write!(f, "{teller} has told {listener} of a deed.")
            }
            Self::Gossip { teller, listener, count } => {
                write!(f, "{teller} has told {listener} of {count} deeds.")
            }
        }
    }
}

/// The time and the settings for one call into the society, and the changes made so far.
pub(crate) struct Update {
    pub now: Time,
    pub settings: Settings,
    pub changes: Vec<Change>,
}

impl Update {
    pub fn of(engine: &Engine) -> Self {
        Self { now: engine.clock(), settings: Settings::of(engine).clone(), changes: Vec::new() }
    }

    pub fn announce(self, engine: &mut Engine) {
        if !self.changes.is_empty() {
            engine.tell(ActorId::NOBODY, std::sync::Arc::new(Changes(self.changes)));
        }
    }
}

impl Society {
    pub fn names_in(&self, deed: &Deed) -> DeedNames {
        DeedNames {
            kind: self.kind_name(deed.kind).clone(),
            doer: self.name(deed.doer).clone(),
            target: deed.target.map(|target| self.name(target).clone()),
        }
    }

    pub(super) fn note_affinity(
        &self,
        pair: (Id, Id),
        before: f64,
        value: f64,
        update: &mut Update,
    ) {
        if value != before {
            let [judge, subject] = [pair.0, pair.1].map(|id| self.name(id).clone());
            update.changes.push(Change::Affinity { judge, subject, value });
        }
    }
}
