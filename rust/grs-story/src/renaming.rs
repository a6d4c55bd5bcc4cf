//! Puts the present names in place of former ones, all through the layer's section.

use grs_core::Name;
use grs_core::database::{NameKind, Renames};

use crate::state::{Progress, State, key};

impl State {
    pub fn rename(&mut self, renames: &Renames) {
        let item = |name: &_| renames.of(NameKind::Item, name);
        renames.update_keys(&mut self.deaths, |it, id| it.of(NameKind::Character, id));
        for death in self.deaths.values_mut() {
            let names = death.shared_id.iter_mut().chain([&mut death.name]);
            names.for_each(|name| renames.update(NameKind::Character, name));
        }
        self.items.rename(item);
        self.read = self.read.iter().map(|note| key(&item(&note.0))).collect();
        renames.update_keys(&mut self.containers, |it, id| {
            it.of(NameKind::Character, &it.of(NameKind::Stock, id))
        });
        self.containers.values_mut().for_each(|container| container.items.rename(item));
        renames.update_keys(&mut self.quests, |it, quest| it.of(NameKind::Quest, quest));
        self.next_order = None;
        self.quests.iter_mut().for_each(|(quest, progress)| progress.rename(&quest.0, renames));
        self.talks_mut().for_each(|talk| talk.rename(renames));
        self.cut_talks.iter_mut().chain(&mut self.bookmarks).for_each(|talk| talk.rename(renames));
    }
}

impl Progress {
    fn rename(&mut self, quest: &Name, renames: &Renames) {
        for stage in self.earlier.iter_mut().chain([&mut self.stage]) {
            stage.0 = renames.within(NameKind::Stage, quest, &stage.0);
        }
        renames.update_keys(&mut self.shown, |it, stage| it.within(NameKind::Stage, quest, stage));
        self.shown.values_mut().for_each(|facts| renames.update_facts(facts));
    }
}
