//! Writes the society to a save.

use grs_core::Name;
use grs_core::layer::Exact;
use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

use super::format::{self, Saved};
use crate::society::person::{Feeling, Memory};
use crate::society::{Deed, DeedNames, Id, Person, Society};

impl Serialize for Society {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let deeds = self.saved_deeds().into_iter();
        let deeds = deeds.map(|deed| (Exact(deed.number), self.saved_deed(deed))).collect();
        let characters =
            self.saved_ids().map(|id| (self.exact(id), self.saved_character(&self[id]))).collect();
        Saved { has_history: self.has_history, latest_deed: Exact(self.deeds), deeds, characters }
            .serialize(serializer)
    }
}

impl Society {
    pub(super) fn saved_ids(&self) -> impl Iterator<Item = Id> {
        self.ids().filter(|&id| self[id].has_state() && self[id].anonymous_actor.is_none())
    }

    /// Returns every backstory deed, and each other deed that someone remembers, sorted by number.
    pub(super) fn saved_deeds(&self) -> Vec<&Deed> {
        let remembered = self.people.values().flat_map(|it| &it.memories).map(|it| &it.deed);
        let unremembered = self.people.values().flat_map(|it| &it.unremembered).map(|it| &it.0);
        let mut deeds = FxHashMap::default();
        self.backstory.iter().chain(remembered).chain(unremembered).for_each(|deed| {
            deeds.entry(deed.number).or_insert(deed);
        });
        let mut numbers = Vec::from_iter(deeds.keys().copied());
        numbers.sort_unstable();
        numbers.iter().map(|number| deeds[number]).collect()
    }

    fn exact(&self, id: Id) -> Exact<Name> {
        Exact(self.name(id).clone())
    }

    fn saved_deed(&self, deed: &Deed) -> format::Deed {
        let DeedNames { kind, doer, target } = self.names_in(deed);
        let (at, until) = (deed.at.map(Exact), deed.until.map(Exact));
        format::Deed { kind: Exact(kind), doer: Exact(doer), target: target.map(Exact), at, until }
    }

    fn saved_character(&self, person: &Person) -> format::Character {
        let names = |ids: &[Id]| ids.iter().map(|&id| self.exact(id)).collect();
        let feeling = |(&about, feeling): (&Id, &Feeling)| format::Feeling {
            about: self.exact(about),
            value: Exact(feeling.value),
            traits: (feeling.traits != 0.0).then_some(Exact(feeling.traits)),
            certainty: Exact(feeling.certainty),
            start: Exact(feeling.start),
            since: Exact(feeling.since),
            origin: feeling.origin.map(|(holder, about)| [self.exact(holder), self.exact(about)]),
            is_kept: feeling.is_kept,
        };
        let memory = |memory: &Memory| format::Memory {
            deed: Exact(memory.deed.number),
            judgement: Exact(memory.judgement),
            belief: Exact(memory.provenance.belief),
            moved: Exact(memory.moved),
            blamed: memory.blamed.map(|(parent, moved)| (self.exact(parent), Exact(moved))),
            tellers: names(&memory.provenance.tellers),
            tellings: Exact(memory.provenance.tellings),
        };
        let old_news = &person.judged.old_news[..];
        let all_sizes = old_news.first().filter(|it| it.0 == u8::MAX);
        let trivia = &old_news[all_sizes.iter().len()..];
        format::Character {
            crowd: person.crowd.map(|id| self.exact(id)),
            is_disabled: person.is_disabled,
            joined: names(&person.joined),
            left: names(&person.left),
            emotion: person
                .emotion
                .map(|(parts, at)| format::Emotion { parts: parts.map(Exact), at: Exact(at) }),
            feelings: person.feelings.iter().map(feeling).collect(),
            memories: person.memories.iter().map(memory).collect(),
            judged: Exact(format::Judged(person.judged.entries.clone())),
            old_news: Exact(all_sizes.map_or(0, |it| it.1)),
            old_trivia: trivia.iter().map(|&(size, it)| (Exact(size.into()), Exact(it))).collect(),
            unremembered: person
                .unremembered
                .map(|(deed, count)| (Exact(deed.number), Exact(count))),
            meetings: person.meetings.iter().map(|&(id, at)| (self.exact(id), Exact(at))).collect(),
        }
    }
}
