//! Renames characters and deeds after a patch, and erases characters that the game is done with.

use std::sync::Arc;

use grs_core::Name;
use grs_core::database::{NameKind, Renames};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Id, Person, Society};

/// Renames a map's keys in place, so that indices stay valid. If another entry already has the new
/// name, the two swap names, unless that entry `has_state`.
fn rekey<T>(
    map: &mut IndexMap<Name, T, FxBuildHasher>,
    present: impl Fn(&Name) -> Name,
    has_state: impl Fn(&T) -> bool,
) {
    for place in 0..map.len() {
        let Some((former, name)) = map.get_index(place).map(|(it, _)| (it.clone(), present(it)))
        else {
            continue;
        };
        match map.get_full(&name) {
            None => _ = map.replace_index(place, name),
            Some((other, _, rival)) if other != place && !has_state(rival) => {
                _ = map.replace_index(other, placeholder_name(other));
                _ = map.replace_index(place, name);
                _ = map.replace_index(other, former);
            }
            Some(_) => {}
        }
    }
}

/// Returns a placeholder key for an unused entry. No sheet and no actor can have such a name.
fn placeholder_name(place: usize) -> Name {
    Name::new(&format!("\0{place}"))
}

impl Society {
    pub fn rename(&mut self, renames: &Renames) {
        rekey(
            &mut self.people,
            |name| renames.of(NameKind::Character, name),
            |it| !it.feelings.is_empty(),
        );
        rekey(&mut self.kinds, |name| renames.of(NameKind::Deed, name), |_| false);
    }

    /// Drops all that has happened to a character, and all that others feel and know about it. Its
    /// id is freed too, unless the sheets name it or it `stays` in the scene.
    pub fn erase(&mut self, id: Id, stays: bool) {
        // A deed done to one of a crowd is still remembered, with the crowd as its target.
        let crowd = self[id].crowd;
        let members = self.members(id);
        self.forget(id, stays);
        self.bound.retain(|_, it| *it != id);
        // Changing the others too would copy the whole town while a save shares it.
        for person in self.people.values_mut().filter(|it| it.has_traces_of(id)) {
            Arc::make_mut(person).erase_traces_of(id, crowd);
        }
        if !members.is_empty() {
            self.rebuild_hierarchy();
        }
        let is_in_sheets = self[id].row.exists
            || self.backstory.iter().any(|deed| deed.doer == id || deed.target == Some(id))
            || self
                .people
                .values()
                .any(|it| it.row.parents.contains(&id) || it.row.affinities.contains_key(&id));
        if !stays
            && !is_in_sheets
            && self[id].row.affinities.is_empty()
            && self[id].anonymous_actor.is_none()
        {
            self.free(id);
        }
    }

    /// Gives up an id that nothing refers to, for a new character to take.
    pub(super) fn free(&mut self, id: Id) {
        self[id] = Person::default();
        _ = self.people.replace_index(id.place(), placeholder_name(id.place()));
        self.free_ids.push(id);
    }
}

impl Person {
    fn has_traces_of(&self, id: Id) -> bool {
        let mut is_known = self.crowd == Some(id);
        self.visit_known(|it| is_known |= it == id);
        is_known
    }

    fn erase_traces_of(&mut self, id: Id, crowd: Option<Id>) {
        self.feelings.shift_remove(&id);
        for feeling in self.feelings.values_mut() {
            feeling.origin.take_if(|(holder, about)| *holder == id || *about == id);
        }
        self.memories.retain(|memory| memory.deed.doer != id || memory.deed.at.is_none());
        for memory in &mut self.memories {
            if memory.deed.target == Some(id) && memory.deed.at.is_some() {
                memory.deed.target = crowd;
            }
            memory.blamed.take_if(|(parent, _)| *parent == id);
            memory.provenance.tellers.retain(|teller| *teller != id);
        }
        self.unremembered.take_if(|(deed, _)| deed.doer == id || deed.target == Some(id));
        self.meetings.retain(|&(other, _)| other != id);
        self.joined.retain(|&parent| parent != id);
        self.left.retain(|&parent| parent != id);
        self.crowd.take_if(|row| *row == id);
    }
}
