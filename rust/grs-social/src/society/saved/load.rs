//! Reads a society from a save. [`Society::apply_definitions`] must run on it afterwards.

use std::collections::BTreeMap;

use grs_core::Name;
use grs_core::layer::Exact;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::format::{self, Saved};
use crate::society::judged::{Judged, MOST_DEEDS};
use crate::society::person::{Feeling, Memory, Provenance};
use crate::society::{Deed, Id, Person, Society};

type Deeds = BTreeMap<u64, Deed>;

impl<'de> Deserialize<'de> for Society {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::load(Saved::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

impl Society {
    fn load(
        Saved { has_history, latest_deed: Exact(latest), deeds, characters }: Saved,
    ) -> Result<Self, String> {
        let judged = characters.values().flat_map(|it| it.judged.0.0.last()).map(|it| it.number());
        let old_news = characters
            .values()
            .flat_map(|it| it.old_trivia.iter().map(|it| it.1.0).chain([it.old_news.0]));
        let mut numbers = deeds.keys().map(|number| number.0).chain(judged).chain(old_news);
        if latest > MOST_DEEDS || numbers.any(|number| number > latest) {
            return Err("`latest_deed` does not fit the deeds' numbers".into());
        }
        let mut society = Self { deeds: latest, has_history, ..Self::default() };
        let deeds = deeds.into_iter().map(|(Exact(it), deed)| (it, society.load_deed(it, &deed)));
        let deeds: Deeds = deeds.collect();
        society.backstory = deeds.values().filter(|deed| deed.at.is_none()).copied().collect();
        for (Exact(name), character) in characters {
            let id = society.find_or_add(&name);
            let person = society.load_person(character, &deeds);
            society.put_loaded(id, person)?;
        }
        Ok(society)
    }

    fn ids_of<T: FromIterator<Id>>(&mut self, names: &[Exact<Name>]) -> T {
        names.iter().map(|name| self.find_or_add(&name.0)).collect()
    }

    fn load_deed(&mut self, number: u64, deed: &format::Deed) -> Deed {
        Deed {
            number,
            kind: self.find_or_add_kind(&deed.kind.0),
            doer: self.find_or_add(&deed.doer.0),
            target: deed.target.as_ref().map(|target| self.find_or_add(&target.0)),
            at: deed.at.map(|at| at.0),
            until: deed.until.map(|until| until.0),
        }
    }

    fn load_person(&mut self, saved: format::Character, deeds: &Deeds) -> Result<Person, String> {
        let mut judged = Judged { entries: saved.judged.0.0, old_news: Vec::new() };
        let trivia =
            saved.old_trivia.iter().map(|(size, it)| (size.0.try_into().unwrap_or(u8::MAX), it.0));
        for (size, number) in trivia.chain([(u8::MAX, saved.old_news.0)]).filter(|it| it.1 > 0) {
            judged.note_dropped(size, number);
        }
        for entry in &mut judged.entries {
            if deeds.get(&entry.number()).is_some_and(|deed| deed.at.is_none()) {
                entry.mark_as_backstory();
            }
        }
        Ok(Person {
            crowd: saved.crowd.map(|crowd| self.find_or_add(&crowd.0)),
            is_disabled: saved.is_disabled,
            joined: self.ids_of(&saved.joined),
            left: self.ids_of(&saved.left),
            emotion: saved.emotion.map(|it| (it.parts.map(|part| part.0), it.at.0)),
            feelings: saved.feelings.iter().map(|it| self.load_feeling(it)).collect(),
            memories: (saved.memories.iter().map(|it| self.load_memory(it, deeds)))
                .collect::<Result<_, _>>()?,
            judged,
            unremembered: saved
                .unremembered
                .and_then(|(it, count)| Some((*deeds.get(&it.0)?, count.0))),
            meetings: saved
                .meetings
                .iter()
                .map(|(it, at)| (self.find_or_add(&it.0), at.0))
                .collect(),
            ..Person::default()
        })
    }

    fn load_feeling(&mut self, saved: &format::Feeling) -> (Id, Feeling) {
        let about = self.find_or_add(&saved.about.0);
        let feeling = Feeling {
            value: saved.value.0,
            traits: saved.traits.unwrap_or_default().0,
            certainty: saved.certainty.0,
            start: saved.start.0,
            origin: saved
                .origin
                .as_ref()
                .map(|[a, b]| (self.find_or_add(&a.0), self.find_or_add(&b.0))),
            since: saved.since.0,
            is_kept: saved.is_kept,
        };
        (about, feeling)
    }

    fn load_memory(&mut self, saved: &format::Memory, deeds: &Deeds) -> Result<Memory, String> {
        let missing =
            || format!("deed {} is remembered, but is not among the `deeds`", saved.deed.0);
        Ok(Memory {
            deed: *deeds.get(&saved.deed.0).ok_or_else(missing)?,
            blamed: saved.blamed.as_ref().map(|(parent, it)| (self.find_or_add(&parent.0), it.0)),
            provenance: Provenance {
                belief: saved.belief.0,
                tellers: self.ids_of(&saved.tellers),
                tellings: saved.tellings.0,
            },
            judgement: saved.judgement.0,
            moved: saved.moved.0,
        })
    }
}
