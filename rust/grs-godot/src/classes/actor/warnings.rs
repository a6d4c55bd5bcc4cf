//! Gives an actor its configuration warnings in the editor's Scene dock.

use godot::prelude::*;

use super::GrsActor;
use crate::ids::store_id;
use crate::{process, settings};

impl GrsActor {
    pub(super) fn warnings(&self) -> PackedStringArray {
        let root = self.base().get_tree_or_null().and_then(|tree| tree.get_edited_scene_root());
        let is_root = root.is_some_and(|root| root.instance_id() == self.base().instance_id());
        let children = self.base().get_children();
        let dictionaries = children.iter_shared().filter(|it| it.is_class("GrsFactDictionary"));
        let extra = self.extra_facts.stores();
        let unused = dictionaries.skip(1).any(|it| !extra.contains(&store_id(it.instance_id())));
        let warnings = [
            (
                !settings::has_autoload(),
                "The GRS autoload is missing. Enable the GRS plugin in Project Settings > Plugins.",
            ),
            (
                is_root && self.actor_name.is_empty(),
                "This actor has no parent to take a name from. Set Actor Name, or make it a \
                 child of the character.",
            ),
            (
                unused,
                "Only the first GrsFactDictionary child is this actor's own. List the others in \
                 Extra Facts.",
            ),
            (
                !self.remember && !self.save_id.is_empty(),
                "Save ID does nothing while Remember is off.",
            ),
            (
                !self.idle_concept.is_empty() && self.idle_jitter > self.idle_interval,
                "Idle Jitter is longer than Idle Interval, so some idle queries come with no wait.",
            ),
        ];
        warnings.into_iter().filter(|&(applies, _)| applies).map(|(_, it)| it.into()).collect()
    }

    pub(super) fn refresh_warnings(&mut self) {
        if process::is_editor() {
            self.base_mut().update_configuration_warnings();
        }
    }
}
