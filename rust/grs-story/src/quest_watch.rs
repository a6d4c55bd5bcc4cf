//! Finds the quests that a change of facts may have moved.

use std::collections::BTreeSet;
use std::sync::Arc;

use grs_core::layer::{Work, after};
use grs_core::{ActorId, Engine, Gate, Name, Query, supplied};
use rustc_hash::FxHashMap;

use crate::definitions::StoryLayer;
use crate::names::{EXIT, PARTY};
use crate::quests::tested;
use crate::session::Session;
use crate::state::{State, key};
use crate::{STORY, Status, Story};

/// With fewer quests than this to check, a first quick look costs more than it saves.
const MANY_QUESTS: usize = 4;

#[derive(Default)]
pub(crate) struct QuestWatch {
    /// The quests, in order of name.
    quests: Vec<Name>,
    /// The exits that have criteria, quest by quest.
    exits: Vec<WatchedExit>,
    /// Where each quest's exits start, and then where the last one's end.
    starts: Vec<usize>,
    /// The quests that test each fact, by their indices.
    by_fact: FxHashMap<Name, Vec<usize>>,
}

struct WatchedExit {
    /// The exit's rule, by its index in the catalog.
    rule: usize,
    gate: Option<Gate>,
    quest: usize,
    stage: Name,
}

/// Marks all quests to be checked. They are indexed only then, since more databases may come first.
pub(crate) fn after_load(layer: &StoryLayer, engine: &mut Engine) {
    Session::change(engine, |session| session.quest_watch = None);
    engine.touch_all();
    if !layer.quests.is_empty() {
        engine.mark_dirty(&STORY);
    }
}

impl QuestWatch {
    fn of(layer: &StoryLayer, engine: &mut Engine) -> Arc<Self> {
        if let Some(known) = Session::of(engine).and_then(|it| it.quest_watch.clone()) {
            return known;
        }
        let (catalog, mut watch) = (engine.catalog(), Self { starts: vec![0], ..Self::default() });
        for (index, quest) in layer.quests.values().enumerate() {
            let exits = quest.stages.iter().flat_map(|it| tested(it).map(move |exit| (it, exit)));
            for (stage, exit) in exits {
                let Some(rule) = catalog.place_of(&exit.rule) else { continue };
                let (gate, stage) = (catalog.gate_of(rule), stage.name.clone());
                watch.exits.push(WatchedExit { rule, gate, quest: index, stage });
                // A fact that an effect takes, such as a price, can decide whether the party can pay.
                let facts = catalog.facts_tested(rule).chain(catalog.rule(rule).effects.facts());
                for fact in facts.filter(|&fact| *fact != *supplied::CONCEPT) {
                    let fact = after(PARTY, fact).unwrap_or(fact.clone());
                    let users = watch.by_fact.entry(fact).or_default();
                    users.extend((users.last() != Some(&index)).then_some(index));
                }
            }
            watch.quests.push(quest.name.clone());
            watch.starts.push(watch.exits.len());
        }
        engine.watch_facts(&STORY, watch.by_fact.keys().cloned().collect());
        Session::change(engine, |session| Arc::clone(session.quest_watch.insert(watch.into())))
    }

    fn users_of(&self, facts: &BTreeSet<Name>) -> Vec<usize> {
        let users = facts.iter().filter_map(|fact| self.by_fact.get(fact));
        let mut users = Vec::from_iter(users.flatten().copied());
        users.sort();
        users.dedup();
        users
    }
}

impl Story<'_> {
    /// Takes the first by name of the quests that are to be checked.
    pub(crate) fn next_to_check(&self) -> Option<Name> {
        let touched = self.with(|engine| engine.take_touched(&STORY));
        if touched.is_all || !touched.facts.is_empty() {
            let watch = self.with(|engine| QuestWatch::of(&self.layer, engine));
            let users = match touched.is_all {
                true => Vec::from_iter(0..watch.quests.len()),
                false => self.skip_unmoved(&watch, watch.users_of(&touched.facts)),
            };
            let names = users.into_iter().map(|it| watch.quests[it].clone());
            self.session(|session| session.quests_to_check.extend(names));
        }
        self.session(|session| session.quests_to_check.pop_first())
    }

    /// Drops the quests before the first that may move. Most changes move none, and this tests them
    /// all with one gathering of facts. Those after it must wait, since its effects may concern them.
    fn skip_unmoved(&self, watch: &Arc<QuestWatch>, mut quests: Vec<usize>) -> Vec<usize> {
        if quests.len() < MANY_QUESTS || self.session(|it| !it.quests_to_check.is_empty()) {
            return quests;
        }
        let query = Query::new(EXIT.clone(), Vec::new());
        let facts = self.context.gather_facts(ActorId::NOBODY, &query, true);
        let first_kept = self.with(|engine| {
            let present = Session::of(engine).and_then(|it| it.quest_watch.as_ref());
            // Each quest draws its own `randomnum`, and a bound fact may have loaded a database.
            if facts.roll().is_some() || !present.is_some_and(|it| Arc::ptr_eq(it, watch)) {
                return 0;
            }
            engine.spend(Work::Position, quests.len());
            let is_open = |exit: &&WatchedExit| {
                let progress = State::of(engine).quests.get(&key(&watch.quests[exit.quest]));
                progress.is_some_and(|it| it.status == Status::Open && it.stage.0 == exit.stage)
            };
            let exits =
                quests.iter().flat_map(|&it| &watch.exits[watch.starts[it]..watch.starts[it + 1]]);
            let first = engine
                .which_may_hold(&facts, &query, exits, |it| (it.rule, it.gate.as_ref()))
                .find(is_open);
            first.map_or(usize::MAX, |exit| exit.quest)
        });
        quests.retain(|&it| it >= first_kept);
        quests
    }
}
