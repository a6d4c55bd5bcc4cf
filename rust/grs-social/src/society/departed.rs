//! Frees the members of a crowd who have left for good, once nobody knows of them.

use grs_core::Name;

use super::{Deed, Id, Person, Society};

/// A sweep visits everyone, so it waits for at least this many to leave.
const FEWEST_SWEPT: usize = 64;

#[derive(Clone, Default)]
pub(crate) struct Departed {
    /// Each id with the name that it had, since an erased id is reused.
    members: Vec<(Id, Name)>,
    /// How many the last sweep had to keep.
    kept: usize,
    /// The lowest number that a new member's name may have, so that no name comes back.
    pub next_number: usize,
}

impl Deed {
    fn characters(&self) -> impl Iterator<Item = Id> + use<> {
        [self.doer].into_iter().chain(self.target)
    }
}

impl Person {
    /// Calls `visit` with each character that this one refers to.
    pub(super) fn visit_known(&self, mut visit: impl FnMut(Id)) {
        for (&about, feeling) in &self.feelings {
            visit(about);
            feeling.origin.into_iter().flat_map(<[Id; 2]>::from).for_each(&mut visit);
        }
        for memory in &self.memories {
            memory.deed.characters().chain(memory.blamed.map(|it| it.0)).for_each(&mut visit);
            memory.provenance.tellers.iter().copied().for_each(&mut visit);
        }
        self.unremembered.iter().flat_map(|it| it.0.characters()).for_each(&mut visit);
        self.meetings.iter().map(|it| it.0).for_each(&mut visit);
        let groups = [&self.parents[..], &self.row.parents, &self.joined, &self.left];
        groups.into_iter().flatten().chain(self.row.affinities.keys()).copied().for_each(visit);
    }
}

impl Society {
    pub fn note_departure(&mut self, id: Id) {
        self.departed.members.push((id, self.name(id).clone()));
        let Departed { members, kept, .. } = &self.departed;
        let others = (self.people.len() - self.free_ids.len()).saturating_sub(members.len());
        if members.len() - kept >= FEWEST_SWEPT.max((others + kept) / 4) {
            self.sweep();
        }
    }

    fn sweep(&mut self) {
        let mut is_known = vec![false; self.people.len()];
        self.people.values().for_each(|it| it.visit_known(|id| is_known[id.place()] = true));
        self.backstory.iter().flat_map(Deed::characters).for_each(|id| is_known[id.place()] = true);
        for (id, name) in std::mem::take(&mut self.departed.members) {
            let person = &self[id];
            let is_in_use =
                person.has_state() || person.row.exists || !person.row.affinities.is_empty();
            match self.name(id) == &name {
                true if is_known[id.place()] || is_in_use => self.departed.members.push((id, name)),
                true => self.free(id),
                false => {}
            }
        }
        self.departed.kept = self.departed.members.len();
    }
}
