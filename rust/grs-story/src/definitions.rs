//! The story definitions of the loaded databases. Later databases replace what earlier ones say.

use std::collections::{BTreeMap, BTreeSet};

use grs_core::Name;
use grs_core::database::story::{Dialog, Goal, Item, Quest, Remains, Speaker, Stock, Way};
use grs_core::database::{Database, Swap};
use grs_core::layer::{SharedNames, with_nearest};
use rustc_hash::FxHashSet;

use crate::STORY;
use crate::names::TAKE_VERB;

#[derive(Default)]
pub(crate) struct StoryLayer {
    /// How many databases have a sheet or a verb of the layer.
    users: usize,
    pub dialogs: BTreeMap<Name, Dialog>,
    pub items: BTreeMap<Name, Item>,
    pub stocks: BTreeMap<Name, Stock>,
    pub quests: BTreeMap<Name, Quest>,
    /// How many databases have a quest with a `take`.
    takers: usize,
    /// The story cells of every row in an actors sheet, by the row's name.
    pub remains: BTreeMap<Name, Remains>,
    shared: SharedNames,
}

impl StoryLayer {
    pub fn link(databases: &[&Database]) -> Self {
        let mut layer = Self::default();
        databases.iter().for_each(|database| _ = layer.follow(Swap::adding(database)));
        layer
    }

    /// Returns false if the layer must be linked afresh instead.
    pub fn follow(&mut self, change: Swap) -> bool {
        let Self { users, dialogs, items, stocks, quests, takers, remains, shared } = self;
        change.recount(users, |database| STORY.is_used_by(database));
        change.recount(takers, has_quest_that_takes);
        shared.amend(dialogs, change, (|it| &it.story.dialogs, |it| &it.npc), |it, _| it.clone());
        shared.amend(items, change, (|it| &it.story.items, |it| &it.id), |it, _| it.clone());
        shared.amend(stocks, change, (|it| &it.story.stocks, |it| &it.id), |it, _| it.clone());
        shared.amend(quests, change, (|it| &it.story.quests, |it| &it.name), |it, _| it.clone());
        // A row that is only there for another layer leaves an earlier database's story cells alone.
        shared.amend(remains, change, (|it| &it.actors, |it| &it.name), |actor, earlier| {
            earlier.filter(|_| actor.story == Remains::default()).unwrap_or(actor.story.clone())
        });
        shared.is_exact()
    }

    pub fn is_used(&self) -> bool {
        self.users > 0
    }

    /// Whether any row of a quest has a `take`, so that moving a quest on can be a payment.
    pub fn quests_take(&self) -> bool {
        self.takers > 0
    }

    pub fn item(&self, id: &Name) -> Result<&Item, String> {
        expect("item", &self.items, id)
    }

    pub fn quest(&self, name: &Name) -> Result<&Quest, String> {
        expect("quest", &self.quests, name)
    }

    /// Returns the header and the text of the cell by which a row of a dialog or of a quest leads on.
    pub fn next_after(&self, rule: &Name) -> Option<(&'static str, String)> {
        let step = self.dialogs.values().flat_map(Dialog::steps).find(|step| step.rule == *rule);
        let stages = self.quests.values().flat_map(|quest| &quest.stages);
        let exit = stages.flat_map(|stage| &stage.exits).find(|exit| exit.rule == *rule);
        match (step.map(|it| (&it.way, &it.call)), exit.map(|it| &it.goal)) {
            (Some((Way::Next(next), _)), _) => Some(("next", next.to_string())),
            (Some((_, Some(call))), _) => Some(("call", call.to_string())),
            (_, Some(Goal::Stage(next))) => Some(("next", next.to_string())),
            _ => None,
        }
    }

    /// Returns the speakers and the other npcs that a talk with this npc may come to.
    pub fn others_in_talks_with<'a>(&'a self, npc: &'a Name) -> BTreeSet<&'a Name> {
        let (mut others, mut seen, mut open) = (BTreeSet::new(), BTreeSet::from([npc]), vec![npc]);
        while let Some(name) = open.pop() {
            for step in self.dialogs.get(name).into_iter().flat_map(Dialog::steps) {
                others.extend(step.speaker.as_ref().and_then(Speaker::name));
                open.extend(
                    step.addresses().filter_map(|it| it.npc.as_ref()).filter(|it| seen.insert(it)),
                );
            }
        }
        others.append(&mut seen);
        others.remove(npc);
        others
    }

    /// Returns the story cells of the row for a character's id, or else for its name.
    pub fn remains_of(&self, id: &Name, name: &Name) -> Option<&Remains> {
        self.remains.get(id).or_else(|| self.remains.get(name))
    }
}

fn has_quest_that_takes(database: &Database) -> bool {
    let stages = database.story.quests.iter().flat_map(|quest| &quest.stages);
    let exits = FxHashSet::from_iter(stages.flat_map(|it| &it.exits).map(|exit| &exit.rule));
    let rules = database.rules.iter().filter(|rule| exits.contains(&rule.name));
    rules.flat_map(|rule| rule.effects.iter()).any(|effect| effect.verb.folded() == TAKE_VERB)
}

fn expect<'a, T>(kind: &str, known: &'a BTreeMap<Name, T>, name: &Name) -> Result<&'a T, String> {
    let unknown = || with_nearest(&format!("no loaded sheet has the {kind}"), name, known.keys());
    known.get(name).ok_or_else(unknown)
}
