//! The parents, ancestors and members of characters and factions.

use rustc_hash::FxHashSet;

use super::person::Ids;
use super::{Id, Society};
use crate::MOST_ANCESTORS;

impl Society {
    pub fn with_ancestors(&self, id: Id) -> impl Iterator<Item = Id> + Clone {
        std::iter::once(id).chain(self[id].ancestors.iter().copied())
    }

    /// Whether `id` is in the faction at any depth. Everyone counts as being in itself.
    pub fn is_in(&self, id: Id, faction: Id) -> bool {
        id == faction || self[id].ancestors.contains(&faction)
    }

    /// Returns a character's first parent that is no trait. One of a crowd takes the first parent of
    /// the crowd's row, and has the row itself only if there is no other.
    pub fn first_parent(&self, id: Id) -> Option<Id> {
        let crowd = self[id].crowd;
        let mut parents = crowd.into_iter().chain([id]).flat_map(|it| &self[it].parents).copied();
        parents.find(|&parent| Some(parent) != crowd && !self[parent].row.is_trait).or(crowd)
    }

    /// Follows first parents to the topmost faction. Other parents are traits and ranks, and are
    /// ignored.
    pub fn whole_faction(&self, id: Id) -> Id {
        let line = std::iter::successors(Some(id), |&it| self.first_parent(it));
        line.take(MOST_ANCESTORS).last().unwrap_or(id)
    }

    /// Returns the faction's members at any depth, sorted by name.
    pub fn members(&self, faction: Id) -> Vec<Id> {
        let (mut members, mut seen) = (vec![faction], FxHashSet::from_iter([faction]));
        let mut next = 0;
        while let Some(&member) = members.get(next) {
            members.extend(self[member].children.iter().filter(|&&child| seen.insert(child)));
            next += 1;
        }
        members.swap_remove(0);
        self.sort_by_name(&mut members);
        members
    }

    /// Adds the faction to a character's parents. Returns false if it was one already.
    pub fn join(&mut self, id: Id, faction: Id) -> Result<bool, String> {
        let (name, other) = (self.name(id), self.name(faction));
        if self[id].parents.contains(&faction) {
            return Ok(false);
        } else if self.is_in(faction, id) {
            return Err(format!(
                "`{name}` cannot join `{other}`, or it would be its own ancestor."
            ));
        }
        let gained = self.with_ancestors(faction).filter(|&it| !self.is_in(id, it)).count();
        if self[id].ancestors.len() + gained > MOST_ANCESTORS {
            return Err(format!(
                "`{name}` cannot join `{other}`: it may have at most {MOST_ANCESTORS} ancestors."
            ));
        }
        let person = &mut self[id];
        person.left.retain(|&parent| parent != faction);
        person.joined.extend(Some(faction).filter(|it| !person.row.parents.contains(it)));
        self.rebuild_hierarchy_of(id);
        Ok(true)
    }

    /// Removes the faction from a character's parents. Returns false if it was not one.
    pub fn leave(&mut self, id: Id, faction: Id) -> Result<bool, String> {
        let (person, name, other) = (&self[id], self.name(id), self.name(faction));
        if person.crowd == Some(faction) || id == faction {
            return Err(format!(
                "`{name}` cannot leave `{other}`, its own row in the factions sheet."
            ));
        } else if !person.parents.contains(&faction) {
            let through = person.parents.iter().find(|&&parent| self.is_in(parent, faction));
            return through.map_or(Ok(false), |&parent| {
                let parent = self.name(parent);
                Err(format!(
                    "`{name}` is in `{other}` only through `{parent}`. Leave that instead."
                ))
            });
        }
        let person = &mut self[id];
        person.joined.retain(|&parent| parent != faction);
        person.left.extend(Some(faction).filter(|it| person.row.parents.contains(it)));
        self.rebuild_hierarchy_of(id);
        Ok(true)
    }

    /// Resets a character to what the sheets say. Unless it `stays`, it also leaves its crowd.
    pub fn forget(&mut self, id: Id, stays: bool) {
        self[id].forget();
        self[id].crowd.take_if(|_| !stays);
        self.rebuild_hierarchy_of(id);
    }

    pub fn set_crowd(&mut self, id: Id, crowd: Option<Id>) {
        if std::mem::replace(&mut self[id].crowd, crowd) != crowd {
            self.rebuild_hierarchy_of(id);
        }
    }

    pub(super) fn rebuild_hierarchy(&mut self) {
        for person in self.people_mut() {
            (person.parents, person.children) = Default::default();
        }
        self.ids().for_each(|id| self.link_to_parents(id));
        self.ids().for_each(|id| self.inherit(id));
    }

    fn rebuild_hierarchy_of(&mut self, id: Id) {
        self.link_to_parents(id);
        self.members(id).into_iter().chain([id]).for_each(|it| self.inherit(it));
    }

    fn link_to_parents(&mut self, id: Id) {
        for parent in std::mem::take(&mut self[id].parents) {
            self[parent].children.retain(|&child| child != id);
        }
        let person = &self[id];
        let given = person.row.parents.iter().filter(|parent| !person.left.contains(parent));
        let wanted = Ids::from_iter(given.chain(&person.crowd).chain(&person.joined).copied());
        for parent in wanted {
            if parent != id && !self[id].parents.contains(&parent) {
                self[id].parents.push(parent);
                self[parent].children.push(id);
            }
        }
    }

    /// Recomputes a character's ancestors and what it inherits from them. It tolerates a cycle,
    /// which two databases, or a save and edited sheets, can make between them.
    fn inherit(&mut self, id: Id) {
        let (mut line, mut next) = (Ids::from_slice(&[id]), 0);
        while let Some(&heir) = line.get(next) {
            for &parent in &self[heir].parents {
                if line.len() <= MOST_ANCESTORS && !line.contains(&parent) {
                    line.push(parent);
                }
            }
            next += 1;
        }
        line.remove(0);
        let mut attributes = self[id].row.attributes.clone();
        line.iter().for_each(|&ancestor| attributes.inherit(&self[ancestor].row.attributes));
        (self[id].ancestors, self[id].attributes) = (line, attributes);
    }
}
