//! Loads, swaps and unloads databases.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::Engine;
use crate::catalog::SegmentId;
use crate::database::{Database, Passage, Swap};
use crate::{Catalog, LinkError, Name};

type Families = BTreeMap<Name, Vec<Passage>>;

#[derive(Clone)]
pub(super) struct Loaded {
    id: SegmentId,
    database: Arc<Database>,
    /// The verbs of the database's effects, less the game's own.
    pub verbs: Vec<Name>,
    /// These are computed at the first need, and clones share them.
    paying_lines: Arc<OnceLock<Families>>,
}

impl Loaded {
    /// Returns the once-only lines that pay and have no `id`, by group or node. An empty list still
    /// replaces an earlier database's.
    pub fn paying_lines(&self) -> &Families {
        self.paying_lines.get_or_init(|| {
            let mut families = self.database.passages();
            for passages in families.values_mut() {
                passages.retain(|it| it.could_pay_twice() && !it.has_id && it.line.is_some());
                passages.shrink_to_fit();
            }
            families
        })
    }
}

impl Engine {
    /// Adds a database, or swaps the one from the same folder. On an error nothing changes.
    pub fn load(&mut self, folder: &str, database: Arc<Database>) -> Result<(), LinkError> {
        let next = self.databases.last().map_or(0, |(_, it)| it.id.0 + 1);
        let id = self.databases.get(folder).map_or(SegmentId(next), |it| it.id);
        let verbs = database.effects().filter(|it| !it.is_the_games).map(|it| &it.verb);
        let verbs = FxHashSet::from_iter(verbs).into_iter().cloned().collect();
        let loaded = Loaded { id, database, verbs, paying_lines: Arc::default() };
        self.change_database(folder, id, Some(loaded))
    }

    pub fn unload(&mut self, folder: &str) -> Result<(), LinkError> {
        let id = self.databases.get(folder).map(|it| it.id);
        id.map_or(Ok(()), |id| self.change_database(folder, id, None))
    }

    /// Returns the loaded databases by folder, in the order they were loaded.
    pub fn databases(&self) -> impl Iterator<Item = (&str, &Arc<Database>)> {
        self.databases.iter().map(|(folder, it)| (folder.as_str(), &it.database))
    }

    /// Returns work that a save would otherwise do while it holds the engine, once for each database.
    pub fn work_ahead_of_save(&self) -> impl FnOnce() + use<> {
        let databases = Vec::from_iter(self.databases.values().cloned());
        move || databases.iter().for_each(|it| _ = it.paying_lines())
    }

    fn change_database(
        &mut self,
        folder: &str,
        id: SegmentId,
        new: Option<Loaded>,
    ) -> Result<(), LinkError> {
        self.change_catalog(id, new.as_ref().map(|it| &*it.database))?;
        let changed = Vec::from_iter(self.databases.get(folder).into_iter().chain(&new));
        let wordings = self.wordings_in(&changed);
        let old = match new.clone() {
            Some(new) => self.databases.insert(folder.to_owned(), new),
            None => self.databases.shift_remove(folder),
        };
        let [removed, added] = [&old, &new].map(|it| it.as_ref().map(|it| &*it.database));
        let change = Swap { removed, added };
        let all = || Vec::from_iter(self.databases.values().map(|it| &*it.database));
        let renames_more = self.renames.relink(change, all);
        self.layers.iter_mut().for_each(|slot| slot.relink(change, all));
        self.note_payments();
        self.titles = Arc::default();
        self.ranges.clear();
        self.budget.forget_runaways();
        self.plan_store.changes_anything.clear();
        if renames_more || !wordings.is_empty() {
            let renames = self.renames_since(wordings);
            self.rename_all(&renames);
        }
        if change.both().any(|it| !it.actors.is_empty()) {
            self.refresh_talk_groups();
        }
        self.refresh_conversations();
        self.refresh_layers();
        self.resume_soon();
        Ok(())
    }

    fn change_catalog(&mut self, id: SegmentId, new: Option<&Database>) -> Result<(), LinkError> {
        // Work that is under way may hold the catalog, and must go on seeing it as it was.
        let held = match Arc::try_unwrap(std::mem::take(&mut self.catalog)) {
            Ok(catalog) => match catalog.change(id, new) {
                Some(changed) => {
                    self.catalog = Arc::new(changed);
                    return Ok(());
                }
                None => None,
            },
            Err(held) => Some(held),
        };
        let before = Vec::from_iter(self.databases.values().map(|it| (it.id, &*it.database)));
        let mut after = before.clone();
        after.retain(|it| it.0 != id);
        if let Some(new) = new {
            after.insert(after.partition_point(|it| it.0 < id), (id, new));
        }
        match Catalog::link_as(&after) {
            Ok(linked) => self.catalog = Arc::new(linked),
            Err(error) => {
                let restored = || Arc::new(Catalog::link_as(&before).unwrap_or_default());
                self.catalog = held.unwrap_or_else(restored);
                return Err(error);
            }
        }
        Ok(())
    }
}
