//! All characters and factions, with what the sheets say of them and what has happened to them.
//! [`Society`] is the layer's world section.

mod affinity;
mod broadcast;
mod changes;
mod definitions;
mod departed;
mod emotion;
mod hierarchy;
mod judged;
mod judging;
mod memory;
mod person;
mod renaming;
mod saved;
mod telling;
mod why;

use std::ops::{Index, IndexMut};
use std::sync::Arc;

pub(crate) use changes::Update;
pub use changes::{Change, Changes, DeedNames};
pub(crate) use definitions::Definitions;
pub use emotion::Emotion;
use grs_core::database::social::DeedKind;
use grs_core::layer::with_nearest;
use grs_core::{ActorId, Engine, Name};
use indexmap::IndexMap;
pub(crate) use judging::Judgement;
pub(crate) use person::{Deed, Person};
use rustc_hash::{FxBuildHasher, FxHashMap};
pub use why::{Basis, Cause, TraitPart, Why};

use crate::SOCIAL;

/// An index into [`Society::people`]. It is valid until a save is loaded, and its value never
/// affects a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Id(u32);

impl Id {
    fn place(self) -> usize {
        self.0 as usize
    }
}

/// An index into [`Society::kinds`], valid for as long as an [`Id`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct KindId(u32);

#[derive(Clone, Default)]
pub(crate) struct Society {
    /// A copy of the society shares each character until it changes. So a save takes its copy at
    /// once, and the game goes on while that is written.
    people: IndexMap<Name, Arc<Person>, FxBuildHasher>,
    /// The kinds of deed. One that the sheets no longer have is `None`, since it may still be
    /// remembered.
    kinds: IndexMap<Name, Option<DeedKind>, FxBuildHasher>,
    /// The number of the latest deed.
    deeds: u64,
    /// The backstory deeds, kept here so that two who know the same one share its number.
    backstory: Vec<Deed>,
    /// Whether the game has done anything yet. Until then, the backstory is judged afresh whenever
    /// the sheets change.
    pub has_history: bool,
    pub anonymous: FxHashMap<ActorId, Id>,
    /// The characters of the layer's members in play, which spares looking up their names. Any other
    /// actor is looked up by its name.
    pub bound: FxHashMap<ActorId, Id>,
    pub departed: departed::Departed,
    /// The ids of erased characters, which new ones reuse.
    free_ids: Vec<Id>,
}

fn key_at<T>(map: &IndexMap<Name, T, FxBuildHasher>, place: u32) -> &Name {
    map.get_index(place as usize).expect("nothing is ever removed").0
}

impl Index<Id> for Society {
    type Output = Person;

    fn index(&self, id: Id) -> &Person {
        &self.people[id.place()]
    }
}

impl IndexMut<Id> for Society {
    fn index_mut(&mut self, id: Id) -> &mut Person {
        Arc::make_mut(&mut self.people[id.place()])
    }
}

impl Society {
    /// Returns the society, or `None` in a game that has never had the layer's sheets.
    pub fn of(engine: &Engine) -> Option<&Self> {
        engine.world_section(&SOCIAL)
    }

    /// Takes the society out of the engine so that `work` can change both. Meanwhile the engine
    /// holds an empty one.
    pub fn change<T>(engine: &mut Engine, work: impl FnOnce(&mut Self, &mut Engine) -> T) -> T {
        engine.lend(|engine| engine.world_section_mut(&SOCIAL), work)
    }

    pub fn ids(&self) -> impl ExactSizeIterator<Item = Id> + use<> {
        (0..self.people.len() as u32).map(Id)
    }

    fn people_mut(&mut self) -> impl Iterator<Item = &mut Person> {
        self.people.values_mut().map(Arc::make_mut)
    }

    fn sort_by_name(&self, ids: &mut [Id]) {
        ids.sort_unstable_by_key(|&id| self.name(id));
    }

    pub fn find(&self, name: &Name) -> Option<Id> {
        self.people.get_index_of(name).map(|place| Id(place as u32))
    }

    pub fn find_or_add(&mut self, name: &Name) -> Id {
        self.find(name).unwrap_or_else(|| match self.free_ids.pop() {
            Some(id) => {
                _ = self.people.replace_index(id.place(), name.clone());
                id
            }
            None => Id(self.people.insert_full(name.clone(), Arc::default()).0 as u32),
        })
    }

    pub fn name(&self, id: Id) -> &Name {
        key_at(&self.people, id.0)
    }

    pub fn find_kind(&self, name: &Name) -> Option<KindId> {
        self.kinds.get_index_of(name).map(|place| KindId(place as u32))
    }

    fn find_or_add_kind(&mut self, name: &Name) -> KindId {
        self.find_kind(name)
            .unwrap_or_else(|| KindId(self.kinds.insert_full(name.clone(), None).0 as u32))
    }

    pub fn kind(&self, id: KindId) -> Option<&DeedKind> {
        self.kinds[id.0 as usize].as_ref()
    }

    pub fn kind_name(&self, id: KindId) -> &Name {
        key_at(&self.kinds, id.0)
    }

    pub fn expect_kind(&self, name: &Name) -> Result<(KindId, &DeedKind), String> {
        let found = self.find_kind(name).and_then(|id| Some((id, self.kind(id)?)));
        let known = self.kinds.values().flatten().map(|kind| &kind.name);
        found.ok_or_else(|| with_nearest("no loaded deeds sheet has", name, known))
    }
}
