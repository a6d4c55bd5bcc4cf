//! Plays every step in every order, with none of `grs explore`'s reasoning. States are told apart by
//! their saves.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use grs_core::database::Database;
use grs_core::{ActorId, Event, Name, Query, ScriptedDraws, Time, Verdict};
use grs_story::{Overview, Status, StoryEvent};
use grs_studio::headless_host::{HeadlessHost, Observer};
use grs_studio::playthrough::{Action, Playthrough, SEED, Step};
use serde_json::{Value as Json, json};

#[derive(Default)]
struct Log {
    rules: Vec<Name>,
    stages: Vec<(Name, Name)>,
    ended: Vec<Name>,
}

impl Observer for Log {
    fn observe(&mut self, _: &Query, _: &[ActorId], verdict: Verdict) {
        if let Verdict::Fired { rule, .. } = verdict {
            self.rules.push(rule.clone());
        }
    }

    fn on_event(&mut self, _: Time, event: Event) {
        let Event::LayerEvent(_, event) = event else { return };
        match (&*event as &dyn Any).downcast_ref() {
            Some(StoryEvent::Quest { name, status: Status::Open, stage, .. }) => {
                self.stages.push((name.clone(), stage.clone()))
            }
            Some(StoryEvent::Quest { name, .. }) => self.ended.push(name.clone()),
            _ => {}
        }
    }
}

type Game = Playthrough<Log>;

pub struct Exhaustive {
    start: Game,
    ids: HashMap<String, usize>,
    depths: Vec<usize>,
    /// The states in which each quest is open and cannot end.
    locked: BTreeMap<Name, BTreeSet<usize>>,
    pub rules_reached: BTreeSet<Name>,
    pub stages_reached: BTreeSet<(Name, Name)>,
}

/// Returns all of a save that can decide anything later.
fn key(game: &Game) -> String {
    let save = game.with(|engine| engine.save_state()).unwrap();
    let names =
        |map: &Json| Vec::from_iter(map.as_object().into_iter().flatten().map(|it| it.0.clone()));
    let values = |facts: &Json| {
        BTreeMap::from_iter(
            facts.as_object().unwrap().iter().map(|(name, it)| (name.clone(), it["value"].clone())),
        )
    };
    let actors =
        save["actors"].as_object().unwrap().iter().map(|(name, it)| (name, values(&it["facts"])));
    let actors = Vec::from_iter(actors.filter(|it| !it.1.is_empty()));
    let story = game.with(|engine| {
        let story = Overview(engine);
        let quests = story.quests().map(|it| {
            format!(
                "{} {:?} {} {:?}",
                it.quest,
                it.status,
                it.stage,
                BTreeSet::from_iter(it.earlier.iter().map(|it| &it.0))
            )
        });
        let containers = Vec::from_iter(
            story.containers().map(|(id, goods, _)| (id, BTreeMap::from_iter(goods))),
        );
        let (items, read) =
            (BTreeMap::from_iter(story.items()), Vec::from_iter(story.notes_read()));
        format!(
            "{:?}",
            (items, read, containers, Vec::from_iter(quests), Vec::from_iter(story.deaths()))
        )
    });
    let position =
        game.position().map(|it| (it.roll().map(|roll| roll > 50.0), it.npc, it.node, it.opener));
    let returns = &save["layers"]["story"]["talk"]["returns"];
    let returns = Vec::from_iter(returns.as_array().into_iter().flatten().map(|it| {
        json!([it["node"], it["next"], it["caller"], it["roll"].as_str().map(|it| it > "50")])
    }));
    let victims = &save["layers"]["story"]["talk"]["path"]["victims"];
    let spent = [names(&save["history"]["rules"]), names(&save["history"]["lines"])];
    json!([values(&save["world"]), actors, spent, story, format!("{position:?}"), returns, victims])
        .to_string()
}

fn actions(game: &Game, database: &Database, of_game: &[Action]) -> Vec<Action> {
    if game.position().is_some() {
        return game.options().iter().filter_map(|it| game.choice_of(&it.rule)).collect();
    }
    let story = &database.story;
    let talks = story.dialogs.iter().map(|it| Action::Talk {
        npc: it.npc.clone(),
        node: None,
        listener: None,
    });
    let goods = story.stocks.iter().map(|it| (&it.id, &it.contents));
    let goods = goods.chain(database.actors.iter().map(|it| (&it.name, &it.story.carries)));
    let takes = goods.flat_map(|(id, goods)| {
        goods.iter().map(|it| Action::Take { item: it.0.clone(), container: id.clone() })
    });
    let uses =
        story.items.iter().filter(|it| it.on_use.is_some()).map(|it| Action::Use(it.id.clone()));
    talks.chain(takes).chain(uses).chain(of_game.iter().cloned()).collect()
}

/// Returns the game after each way in which chance can have a step turn out.
fn outcomes(game: &Game, action: &Action, script: &ScriptedDraws) -> Vec<Game> {
    let (mut open, mut games) = (vec![Vec::new()], Vec::new());
    while let Some(outcomes) = open.pop() {
        let after = game.duplicate(Log::default());
        after.with(|engine| {
            engine
                .script_draws(Some(ScriptedDraws { outcomes: outcomes.clone(), ..script.clone() }))
        });
        let is_taken = after.take(&action.clone().into()).is_ok();
        match after.with(|engine| engine.script_draws(None)).unwrap().counts.get(outcomes.len()) {
            Some(&count) => open.extend((0..count).map(|it| [&outcomes[..], &[it]].concat())),
            None => games.extend(is_taken.then_some(after)),
        }
    }
    games
}

impl Exhaustive {
    /// Returns `None` if the story has more than `most` states. `of_game` are the game's own steps.
    pub fn play(database: &Arc<Database>, of_game: &[Action], most: usize) -> Option<Self> {
        let start = Playthrough::new(
            HeadlessHost::new(database.clone(), SEED, Log::default()).unwrap(),
            SEED,
        );
        let tests_chance = database
            .rules
            .iter()
            .filter(|it| it.terms.iter().any(|term| term.to_string().contains("randomnum")));
        let thresholds = Arc::new(tests_chance.map(|it| (it.name.clone(), vec![50.0])).collect());
        let script = ScriptedDraws { thresholds, ..ScriptedDraws::default() };
        let (mut games, mut edges) = (vec![start.duplicate(Log::default())], Vec::new());
        let (ids, (locked, rules_reached, stages_reached)) =
            ([(key(&start), 0)].into(), Default::default());
        let mut all = Self { start, ids, depths: vec![0], locked, rules_reached, stages_reached };
        for from in 0.. {
            let Some(game) = games.get(from) else { break };
            (games.len() <= most).then_some(())?;
            let actions = actions(game, database, of_game);
            for after in Vec::from_iter(actions.iter().flat_map(|it| outcomes(game, it, &script))) {
                let log = after.host.observer.take();
                let to = *all.ids.entry(key(&after)).or_insert_with(|| {
                    all.depths.push(all.depths[from] + 1);
                    games.push(after);
                    games.len() - 1
                });
                all.rules_reached.extend(log.rules);
                all.stages_reached.extend(log.stages);
                edges.push((from, to, log.ended));
            }
        }
        for quest in database.story.quests.iter().map(|it| &it.name) {
            let mut can_end = vec![false; games.len()];
            let mut spread = || {
                edges
                    .iter()
                    .rev()
                    .filter(|(from, to, ended)| {
                        (ended.contains(quest) || can_end[*to])
                            && !std::mem::replace(&mut can_end[*from], true)
                    })
                    .count()
            };
            while spread() > 0 {}
            let is_open = |game: &Game| {
                game.with(|it| {
                    Overview(it).quests().any(|it| it.quest == quest && it.status == Status::Open)
                })
            };
            all.locked.insert(
                quest.clone(),
                (0..games.len()).filter(|&it| !can_end[it] && is_open(&games[it])).collect(),
            );
        }
        all.locked.retain(|_, states| !states.is_empty());
        Some(all)
    }

    /// Returns each quest that has a softlock, with the fewest steps that lead to one.
    pub fn softlocks(&self) -> BTreeMap<Name, usize> {
        let fewest =
            |states: &BTreeSet<usize>| states.iter().map(|&it| self.depths[it]).min().unwrap();
        self.locked.iter().map(|(quest, states)| (quest.clone(), fewest(states))).collect()
    }

    /// Whether the steps lead to a state in which the quest is open and cannot end.
    pub fn shows_softlock(&self, quest: &Name, steps: &[Step]) -> bool {
        let game = self.start.duplicate(Log::default());
        let is_played = steps.iter().all(|step| game.take(step).is_ok());
        // Plain play tries only one roll at a menu that tests none, and the seed may give the other.
        let keys = [key(&game), key(&game).replace("(Some(true),", "(Some(false),")];
        let id = keys.iter().find_map(|it| self.ids.get(it));
        is_played && id.zip(self.locked.get(quest)).is_some_and(|(id, locked)| locked.contains(id))
    }
}
