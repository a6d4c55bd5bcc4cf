//! A map to which each database adds its own entries, and from which they can be taken out again.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::SegmentId;
use crate::Name;

pub(super) struct Stacked<T> {
    /// Each name's entries, in the order of their databases. No list is empty.
    stacks: FxHashMap<Name, SmallVec<[(SegmentId, T); 1]>>,
    names: FxHashMap<SegmentId, Vec<Name>>,
}

impl<T> Default for Stacked<T> {
    fn default() -> Self {
        Self { stacks: FxHashMap::default(), names: FxHashMap::default() }
    }
}

impl<T> Stacked<T> {
    /// Adds a database's entries. Of two with one name, the later counts.
    pub fn add(&mut self, id: SegmentId, entries: impl Iterator<Item = (Name, T)>) {
        let mut names = Vec::with_capacity(entries.size_hint().0);
        self.stacks.reserve(names.capacity());
        entries.for_each(|(name, value)| self.insert(id, name, value, &mut names));
        if !names.is_empty() {
            self.names.insert(id, names);
        }
    }

    fn insert(&mut self, id: SegmentId, name: Name, value: T, names: &mut Vec<Name>) {
        let stack = self.stacks.entry(name.clone()).or_default();
        match stack.binary_search_by_key(&id, |it| it.0) {
            Ok(place) => stack[place].1 = value,
            Err(place) => {
                stack.insert(place, (id, value));
                names.push(name);
            }
        }
    }

    pub fn remove(&mut self, id: SegmentId) {
        for name in self.names.remove(&id).into_iter().flatten() {
            let Some(stack) = self.stacks.get_mut(&name) else { continue };
            if stack.len() == 1 {
                self.stacks.remove(&name);
            } else if let Ok(place) = stack.binary_search_by_key(&id, |it| it.0) {
                stack.remove(place);
            }
        }
    }

    /// Returns a name's entries, in the order of their databases.
    #[inline]
    pub fn stack(&self, name: &Name) -> &[(SegmentId, T)] {
        self.stacks.get(name).map_or(&[], |it| it)
    }

    /// Returns the entry of the last database that has the name.
    #[inline]
    pub fn get(&self, name: &Name) -> Option<&T> {
        Some(&self.stack(name).last()?.1)
    }

    /// Returns what the last database to say anything on a matter says.
    #[inline]
    pub fn find<'a, U>(&'a self, name: &Name, says: impl Fn(&'a T) -> Option<U>) -> Option<U> {
        self.stack(name).iter().rev().find_map(|it| says(&it.1))
    }

    /// Returns the names that a database shares with others.
    pub fn shared_by(&self, id: SegmentId) -> Vec<Name> {
        let own = self.names.get(&id).into_iter().flatten();
        own.filter(|name| self.stack(name).len() > 1).cloned().collect()
    }
}
