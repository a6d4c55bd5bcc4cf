//! What the party or a container holds.

use grs_core::Name;
use grs_core::database::story::Goods;
use grs_core::layer::Exact;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::MOST_OF_AN_ITEM;

/// Items with their counts. A save lists them in the order they were added.
#[derive(Clone, Default)]
pub(crate) struct ItemCounts {
    held: FxHashMap<Name, Held>,
    /// How many times an item has been added that was not there.
    arrivals: u64,
}

#[derive(Clone, Copy)]
struct Held {
    arrival: u64,
    count: u32,
}

impl ItemCounts {
    /// Adds up the counts of an item that is listed twice.
    pub fn of(goods: &[(Name, u32)]) -> Self {
        let mut counts = Self::default();
        for (item, count) in goods {
            let earlier = counts.count(item);
            let most = if earlier == 0 { u32::MAX } else { MOST_OF_AN_ITEM };
            counts.set(item, earlier.saturating_add(*count).min(most));
        }
        counts
    }

    /// Returns the items in the order they were added.
    pub fn goods(&self) -> Goods {
        let mut held = Vec::from_iter(&self.held);
        held.sort_unstable_by_key(|it| it.1.arrival);
        held.into_iter().map(|(item, it)| (item.clone(), it.count)).collect()
    }

    /// Returns the item as it was spelt when it was added, with its count.
    pub fn get(&self, item: &Name) -> Option<(Name, u32)> {
        self.held.get_key_value(item).map(|(item, it)| (item.clone(), it.count))
    }

    pub fn count(&self, item: &Name) -> u32 {
        self.held.get(item).map_or(0, |it| it.count)
    }

    /// Renames the items. If two become one, their counts are added up.
    pub fn rename(&mut self, present: impl Fn(&Name) -> Name) {
        *self = Self::of(&Goods::from_iter(
            self.goods().iter().map(|(item, count)| (present(item), *count)),
        ));
    }

    pub fn has_room(&self, item: &Name, count: u32) -> bool {
        count <= MOST_OF_AN_ITEM.saturating_sub(self.count(item))
    }

    pub fn set(&mut self, item: &Name, count: u32) {
        match self.held.get_mut(item) {
            _ if count == 0 => _ = self.held.remove(item),
            Some(held) => held.count = count,
            None => {
                self.held.insert(item.clone(), Held { arrival: self.arrivals, count });
                self.arrivals += 1;
            }
        }
    }
}

impl Serialize for ItemCounts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.goods().into_iter().map(|it| (Exact(it.0), Exact(it.1))))
    }
}

impl<'de> Deserialize<'de> for ItemCounts {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let listed = Vec::<(Exact<Name>, Exact<u32>)>::deserialize(deserializer)?;
        Ok(Self::of(&Goods::from_iter(listed.into_iter().map(|(item, count)| (item.0, count.0)))))
    }
}
