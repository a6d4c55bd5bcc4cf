//! One character or faction.

use grs_core::{ActorId, Name, Time};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::judged::Judged;
use super::{Emotion, Id, KindId};

pub(crate) type Ids = SmallVec<[Id; 4]>;

#[derive(Clone, Default)]
pub(crate) struct Person {
    pub row: Row,

    /// These four follow from everyone's rows and choices of parents.
    pub parents: Ids,
    /// The nearest first.
    pub ancestors: Ids,
    pub children: Vec<Id>,
    pub nature: Nature,

    /// The row that it is one of many actors of. That is a parent too.
    pub crowd: Option<Id>,
    pub joined: Vec<Id>,
    /// Parents that its row gives it.
    pub left: Vec<Id>,
    /// By subject, the oldest first.
    pub feelings: IndexMap<Id, Feeling, FxBuildHasher>,
    /// In the order they were judged. Some may have run out.
    pub memories: Vec<Memory>,
    pub judged: Judged,
    /// As it was when it last moved.
    pub emotion: Option<(Emotion, Time)>,

    /// As its actor last was, so that the dead stay so once their actors are gone.
    pub is_disabled: bool,
    /// For one of a crowd that has no id. It ends with this actor, and is not saved.
    pub extra: Option<ActorId>,
}

/// What the sheets say.
#[derive(Clone, Default)]
pub(crate) struct Row {
    pub exists: bool,
    pub is_crowd: bool,
    pub parents: Vec<Id>,
    pub affinities: FxHashMap<Id, f64>,
    pub nature: Nature,
}

/// What is handed down, a part at a time.
#[derive(Clone, Default)]
pub(crate) struct Nature {
    pub motivations: Vec<(Name, f64)>,
    pub power: Option<f64>,
    pub baseline: [Option<f64>; 3],
}

/// An affinity of its own, which hides those of the sheets and of its ancestors.
#[derive(Clone, Copy)]
pub(crate) struct Feeling {
    pub value: f64,
    pub certainty: f64,
    pub start: f64,
    /// Who held the value that it started from, and about whom.
    pub origin: Option<(Id, Id)>,
    /// The number of the latest deed at that time. No later one is in the start.
    pub since: u64,
    /// The game or a backstory has had a hand in it, so nothing drops it.
    pub is_kept: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Deed {
    /// Counts up from 1.
    pub number: u64,
    pub kind: KindId,
    pub doer: Id,
    pub target: Option<Id>,
    /// On the game clock. `None` for a backstory.
    pub at: Option<Time>,
    /// Everyone forgets it at the same moment, so it can never come round as news again.
    pub until: Option<Time>,
}

#[derive(Clone)]
pub(crate) struct Memory {
    pub deed: Deed,
    pub account: Account,
    pub judgement: f64,
    /// How much of the present feeling about the doer it has made.
    pub moved: f64,
    /// The same for the doer's first parent.
    pub blamed: Option<(Id, f64)>,
}

/// How a deed came to someone.
#[derive(Clone)]
pub(crate) struct Account {
    pub belief: f64,
    /// The witness first. A long line of them loses some from its middle.
    pub tellers: Ids,
    pub tellings: u32,
}

impl Deed {
    pub fn is_over(&self, now: Time) -> bool {
        self.until.is_some_and(|until| until <= now)
    }

    pub fn is_like(&self, other: &Self) -> bool {
        (self.kind, self.doer, self.target) == (other.kind, other.doer, other.target)
    }
}

impl Account {
    pub const MOST_TELLERS: usize = 8;

    pub fn first_hand() -> Self {
        Self { belief: 1.0, tellers: Ids::new(), tellings: 0 }
    }

    pub fn retold(&self, teller: Id, trust: f64) -> Self {
        let mut tellers = self.tellers.clone();
        if tellers.len() >= Self::MOST_TELLERS {
            tellers.remove(1);
        }
        tellers.push(teller);
        Self { belief: self.belief * trust, tellers, tellings: self.tellings.saturating_add(1) }
    }
}

impl Nature {
    pub fn inherit(&mut self, ancestor: &Self) {
        for motivation in &ancestor.motivations {
            if self.importance(&motivation.0).is_none() {
                self.motivations.push(motivation.clone());
            }
        }
        self.power = self.power.or(ancestor.power);
        self.baseline = [0, 1, 2].map(|part| self.baseline[part].or(ancestor.baseline[part]));
    }

    pub fn importance(&self, motivation: &Name) -> Option<f64> {
        self.motivations.iter().find(|(name, _)| name == motivation).map(|it| it.1)
    }
}

impl Person {
    /// Whether its actors use the layer. Anyone else can only do deeds and suffer them.
    pub fn takes_part(&self) -> bool {
        self.row.exists || !self.parents.is_empty()
    }

    pub fn remembered(&self, now: Time) -> impl Iterator<Item = &Memory> {
        self.memories.iter().filter(move |memory| !memory.deed.is_over(now))
    }

    /// Its backstory stays judged, or the next load would bring that back.
    pub fn forget(&mut self) {
        (self.feelings, self.memories, self.emotion) = Default::default();
        (self.joined, self.left, self.is_disabled) = Default::default();
        self.judged.old_news = 0;
        self.judged.entries.retain(|entry| entry.is_backstory);
        self.judged.entries.shrink_to_fit();
    }

    /// For when the feelings about these are gone or begin anew.
    pub fn disown_causes(&mut self, is_gone: impl Fn(Id) -> bool) {
        for memory in &mut self.memories {
            if is_gone(memory.deed.doer) {
                memory.moved = 0.0;
            }
            memory.blamed.take_if(|(parent, _)| is_gone(*parent));
        }
    }
}
