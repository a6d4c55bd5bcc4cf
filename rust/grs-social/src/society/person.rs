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

    /// The direct parents. This and the next three fields are derived from everyone's `row`,
    /// `crowd`, `joined` and `left`.
    pub parents: Ids,
    /// All ancestors, nearest first.
    pub ancestors: Ids,
    pub children: Vec<Id>,
    pub attributes: Attributes,

    /// The crowd that this character is one of, which is also a parent.
    pub crowd: Option<Id>,
    pub joined: Vec<Id>,
    /// The parents in its row that the character has left.
    pub left: Vec<Id>,
    /// The character's own feelings by subject, oldest first.
    pub feelings: IndexMap<Id, Feeling, FxBuildHasher>,
    /// The remembered deeds, in the order they were judged. Some may have expired.
    pub memories: Vec<Memory>,
    /// The latest deed that was too slight for a full memory, and how often it has been repeated.
    pub unremembered: Option<(Deed, u32)>,
    pub judged: Judged,
    /// Those whom the character has lately met, each with the time, oldest first.
    pub meetings: Vec<(Id, Time)>,
    /// The emotion as it was at its last change, and the time of that change.
    pub emotion: Option<(Emotion, Time)>,

    /// Whether its actor was disabled when last seen, so that the dead stay dead without an actor.
    pub is_disabled: bool,
    /// The actor of a crowd member that has no id. Such a character ends with its actor, and is not
    /// saved.
    pub anonymous_actor: Option<ActorId>,
}

/// What the factions and affinities sheets say of one character.
#[derive(Clone, Default)]
pub(crate) struct Row {
    pub exists: bool,
    pub is_crowd: bool,
    pub is_trait: bool,
    pub parents: Vec<Id>,
    pub affinities: FxHashMap<Id, f64>,
    pub attributes: Attributes,
}

/// The values that a character inherits. Each comes from the nearest ancestor that has it.
#[derive(Clone, Default)]
pub(crate) struct Attributes {
    pub motivations: Vec<(Name, f64)>,
    pub power: Option<f64>,
    pub baseline: [Option<f64>; 3],
}

/// A character's own affinity for someone, which overrides those of the sheets and its ancestors.
#[derive(Clone, Copy)]
pub(crate) struct Feeling {
    pub value: f64,
    /// How much of `value` the two's traits made up when it was last changed.
    pub traits: f64,
    pub certainty: f64,
    pub start: f64,
    /// Who held the feeling that `start` was taken from, and whom it was about.
    pub origin: Option<(Id, Id)>,
    /// The number of the latest deed when the feeling began. `start` counts no later deed.
    pub since: u64,
    /// Whether the game, an effect or a backstory has changed the feeling. If so, neither a
    /// broadcast nor the limit on feelings drops it.
    pub is_kept: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Deed {
    /// The deed's serial number, from 1.
    pub number: u64,
    pub kind: KindId,
    pub doer: Id,
    pub target: Option<Id>,
    /// When the deed was done, on the game clock, or `None` for a backstory.
    pub at: Option<Time>,
    /// When everyone forgets the deed. All do so at once, so gossip cannot bring it back as new.
    pub until: Option<Time>,
}

#[derive(Clone)]
pub(crate) struct Memory {
    pub deed: Deed,
    pub provenance: Provenance,
    pub judgement: f64,
    /// How much of the present affinity for the doer comes from this deed.
    pub moved: f64,
    /// The doer's first parent, if it was blamed, and how much of the affinity for it comes from
    /// this deed.
    pub blamed: Option<(Id, f64)>,
}

/// How a character learned of a deed.
#[derive(Clone)]
pub(crate) struct Provenance {
    pub belief: f64,
    /// The characters who passed the deed on, the witness first. A long chain keeps the witness and
    /// the latest.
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

impl Provenance {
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

impl Attributes {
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
    /// Whether the character's actors use the layer. Any other can only be a deed's doer or target.
    pub fn takes_part(&self) -> bool {
        self.row.exists || !self.parents.is_empty()
    }

    /// Whether anything has happened to the character that a save must hold.
    pub fn has_state(&self) -> bool {
        self.crowd.is_some()
            || self.is_disabled
            || self.emotion.is_some()
            || !self.meetings.is_empty()
            || !(self.joined.is_empty() && self.left.is_empty())
            || !(self.feelings.is_empty() && self.judged.entries.is_empty())
    }

    pub fn remembered(&self, now: Time) -> impl Iterator<Item = &Memory> {
        self.memories.iter().filter(move |memory| !memory.deed.is_over(now))
    }

    /// Drops all that has happened to the character. Its backstory stays marked as judged, or the
    /// next load would bring that back.
    pub fn forget(&mut self) {
        (self.feelings, self.memories, self.emotion) = Default::default();
        (self.joined, self.left, self.is_disabled) = Default::default();
        (self.unremembered, self.meetings, self.judged.old_news) = Default::default();
        self.judged.entries.retain(|entry| entry.is_backstory());
        self.judged.entries.shrink_to_fit();
    }

    /// Stops memories from counting as causes of the feelings that have been dropped or replaced.
    /// `is_gone` tests a feeling's subject.
    pub fn clear_causes(&mut self, is_gone: impl Fn(Id) -> bool) {
        for memory in &mut self.memories {
            if is_gone(memory.deed.doer) {
                memory.moved = 0.0;
            }
            memory.blamed.take_if(|(parent, _)| is_gone(*parent));
        }
    }
}
