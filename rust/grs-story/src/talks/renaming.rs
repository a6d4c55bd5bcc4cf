//! Puts the present names in place of former ones, all through a talk.

use grs_core::Name;
use grs_core::database::story::Address;
use grs_core::database::{NameKind, Renames};
use grs_core::layer::Exact;

use super::places::node_key;
use super::state::{FollowUp, Line, Next, Path, Talk, Target, Turn};

impl Talk {
    pub fn rename(&mut self, renames: &Renames) {
        let Path { npc, listener, cast, victims, .. } = &mut self.path;
        let ids = victims.iter_mut().chain([&mut self.npc, &mut self.listener]);
        ids.for_each(|id| renames.update(NameKind::Character, id));
        npc.iter_mut().chain(listener).chain(cast).for_each(|who| who.rename(renames));
        let home = self.npc_name().clone();
        let rename_node = |key: &mut Exact<Name>| {
            let Address { npc, node } = Address::of(&key.0);
            let npc = npc.map_or(home.clone(), |npc| renames.of(NameKind::Character, &npc));
            key.0 = node_key(&home, &npc, &renames.within(NameKind::Node, &npc, &node));
        };
        self.path
            .hubs
            .iter_mut()
            .chain(&mut self.path.passed)
            .chain([&mut self.node])
            .for_each(rename_node);
        self.next.rename(renames);
        for call in &mut self.returns {
            [&mut call.caller, &mut call.node].into_iter().for_each(rename_node);
            call.next.rename(renames);
        }
        self.line.iter_mut().for_each(|line| line.rename(renames));
        self.afterwards.iter_mut().for_each(|then| then.rename(renames));
        for turn in &mut self.turns {
            match turn {
                Turn::Say(line) => line.rename(renames),
                Turn::Ask(then) => then.rename(renames),
            }
        }
    }
}

impl Next {
    fn rename(&mut self, renames: &Renames) {
        if let Self::Row(row) = self {
            let rules = row.after.iter_mut().chain(&mut row.head).chain([&mut row.rule]);
            rules.for_each(|rule| renames.update(NameKind::Rule, rule));
        }
    }
}

impl Line {
    fn rename(&mut self, renames: &Renames) {
        self.speaker.iter_mut().for_each(|who| who.rename(renames));
        renames.update(NameKind::Concept, &mut self.concept);
        renames.update(NameKind::Rule, &mut self.rule);
        self.via
            .iter_mut()
            .chain([&mut self.id])
            .for_each(|key| renames.update(NameKind::Line, key));
        renames.update_facts(&mut self.facts);
    }
}

impl FollowUp {
    fn rename(&mut self, renames: &Renames) {
        self.speaker.rename(renames);
        match &mut self.target {
            Target::Named(name) => renames.update(NameKind::Character, name),
            Target::Actor(who) => who.rename(renames),
            Target::Any | Target::All => {}
        }
        renames.update(NameKind::Concept, &mut self.concept);
        renames.update_facts(&mut self.facts);
    }
}
