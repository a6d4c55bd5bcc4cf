//! Deaths: recorded at once, and shown once the talk is over.

use std::collections::BTreeMap;

use grs_core::layer::{Exact, Who};
use grs_core::{ActorId, Engine, Name, Space, Value, supplied};

use crate::cast::Character;
use crate::names::{self, FATE};
use crate::session::{Readiness, Session};
use crate::sheets::Sheets;
use crate::state::{Death, Phase, State, key};
use crate::{STORY, Story, StoryNews};

#[derive(Clone, Debug, PartialEq)]
pub struct Fate {
    /// The character's id.
    pub npc: Name,
    pub name: Name,
    pub how: Name,
    /// Empty for one who started dead, or who died away from the scene.
    pub place: Name,
    /// Two numbers, three, or none.
    pub position: Vec<f64>,
    pub facing: Vec<f64>,
    pub has_body: bool,
    /// It is recorded, and the scene does not show it yet.
    pub is_standing: bool,
}

impl Death {
    fn fate(&self, npc: &Name) -> Fate {
        let numbers = |exact: &[Exact<f64>]| exact.iter().map(|it| it.0).collect();
        Fate {
            npc: npc.clone(),
            name: self.name.0.clone(),
            how: self.how.0.clone(),
            place: self.place.0.clone(),
            position: numbers(&self.position),
            facing: numbers(&self.facing),
            has_body: self.has_body,
            is_standing: self.phase == Phase::Standing,
        }
    }
}

impl State {
    /// By id, or else by name.
    pub fn death_of(&self, npc: &Name) -> Option<(&Name, &Death)> {
        let is_alike = |(id, death): &(&Exact<Name>, &Death)| {
            names::are_alike(&id.0, npc) || names::are_alike(&death.name.0, npc)
        };
        let found = self.deaths.get_key_value(&key(npc));
        found.or_else(|| self.deaths.iter().find(is_alike)).map(|(id, death)| (&id.0, death))
    }
}

impl Sheets {
    pub fn fate_of(&self, engine: &Engine, Character { id, name, .. }: &Character) -> Option<Fate> {
        if let Some((id, death)) = State::of(engine).deaths.get_key_value(&key(id)) {
            return Some(death.fate(&id.0));
        }
        Some(Fate {
            how: self.remains_of(id, name)?.dead.clone()?,
            npc: id.clone(),
            name: name.clone(),
            place: "".into(),
            position: Vec::new(),
            facing: Vec::new(),
            has_body: true,
            is_standing: false,
        })
    }
}

/// Keeps the dead out of play, and lets the living back in. Returns its id if it is dead.
pub(crate) fn bar_if_fallen(sheets: &Sheets, engine: &mut Engine, actor: ActorId) -> Option<Name> {
    let fate = Character::of(engine, actor).and_then(|it| sheets.fate_of(engine, &it));
    let fallen = fate.filter(|fate| !fate.is_standing);
    engine.set_barred(actor, fallen.is_some());
    Some(fallen?.npc)
}

/// All of them, since namesakes with no id of their own share a fate.
fn actors_of(engine: &Engine, id: &Name, name: &Name) -> Vec<ActorId> {
    let namesakes = engine.actors_named(name).iter().copied();
    namesakes.filter(|&actor| engine.identity(actor) == Some(id)).collect()
}

/// Takes the doomed out of play, unless there is a talk or they are still speaking.
pub(crate) fn let_fall(sheets: &Sheets, engine: &mut Engine) {
    let state = State::of(engine);
    let Some(session) = Session::of(engine).filter(|it| it.has_unshown_deaths) else { return };
    // A loaded talk whose npc has not turned up holds nobody else back.
    let is_held = |id: &Exact<Name>| {
        state.talk.as_ref().is_some_and(|talk| {
            talk.live.is_some() || session.readiness < Readiness::Presented || talk.npc == *id
        })
    };
    let standing =
        state.deaths.iter().filter(|(id, death)| death.phase == Phase::Standing && !is_held(id));
    let standing: Vec<_> = standing.map(|(id, it)| (id.clone(), it.name.0.clone())).collect();
    for (id, name) in standing {
        let actors = actors_of(engine, &id.0, &name);
        let is_speaking = actors.iter().any(|&actor| engine.is_playing(actor));
        actors.iter().for_each(|&actor| engine.watch_actor(actor, &STORY, is_speaking));
        if !is_speaking {
            State::change(engine, |it| it.deaths.get_mut(&id).map(|it| it.phase = Phase::Fallen));
            actors.into_iter().for_each(|actor| _ = bar_if_fallen(sheets, engine, actor));
        }
    }
}

impl Story<'_> {
    /// `None` for the living.
    pub fn fate(&self, who: &Who) -> Result<Option<Fate>, String> {
        let character = self.character(who)?;
        let fate = self.with(|engine| self.sheets.fate_of(engine, &character));
        Ok(fate.map(|fate| self.placed(fate, character.actor)))
    }

    /// One that has no spot of its own lies where its actor stands.
    fn placed(&self, fate: Fate, actor: Option<ActorId>) -> Fate {
        match actor.filter(|_| fate.place.is_empty() && fate.position.is_empty()) {
            Some(actor) => {
                let (position, facing) = self.spot_of(actor);
                Fate { position, facing, ..fate }
            }
            None => fate,
        }
    }

    fn spot_of(&self, actor: ActorId) -> (Vec<f64>, Vec<f64>) {
        let Some(position) = self.scene.host.position(actor) else { return Default::default() };
        let length = if position.space == Space::Flat { 2 } else { 3 };
        let finite = |it: [f64; 3]| it.map(|it| if it.is_finite() { it } else { 0.0 });
        let facing = self.scene.host.facing(actor).map(|it| finite(it)[..length].to_vec());
        (finite(position.point)[..length].to_vec(), facing.unwrap_or_default())
    }

    /// For the game. Outside a talk it cuts the character's line short, which the effect does not.
    pub fn kill(&self, who: &Who, how: &Name, has_body: bool) -> Result<(), String> {
        let actor = self.character(who)?.actor;
        self.record_fate(who, how, has_body)?;
        actor.filter(|_| !self.is_talking()).iter().for_each(|&it| self.with(|e| e.stop(it)));
        Ok(())
    }

    pub(crate) fn record_fate(&self, who: &Who, how: &Name, has_body: bool) -> Result<(), String> {
        let character = self.character(who)?;
        let Character { id, name, actor } = &character;
        if how.is_empty() || *how == *names::ALIVE {
            return Err(format!("a fate says how {name} died, as `eaten` does."));
        }
        if let Some(fate) = self.with(|engine| self.sheets.fate_of(engine, &character)) {
            return Err(format!("{name} is dead already ({}).", fate.how));
        }
        let here = actor.filter(|&it| self.with(|engine| engine.is_in_scene(it)));
        let (position, facing) = here.map(|actor| self.spot_of(actor)).unwrap_or_default();
        let death = Death {
            how: key(how),
            name: key(name),
            place: Exact(here.map_or_else(|| "".into(), |_| self.session(|it| it.place()))),
            position: position.into_iter().map(Exact).collect(),
            facing: facing.into_iter().map(Exact).collect(),
            has_body,
            phase: Phase::Standing,
        };
        self.change(|state| state.deaths.insert(key(id), death));
        self.session(|session| session.has_unshown_deaths = true);
        [id, name].into_iter().for_each(|npc| self.touch(FATE, npc));
        self.with(|engine| {
            // The party may have lost its best.
            if Session::of(engine)
                .is_some_and(|it| it.settings.party.iter().any(|&it| Some(it) == *actor))
            {
                engine.touch_all();
            }
            engine.stir(&STORY);
        });
        Ok(())
    }

    /// Announces those who have fallen since the game was last told.
    pub(crate) fn show_deaths(&self) {
        if !self.session(|session| session.has_unshown_deaths) {
            return;
        }
        let in_phase = |phase: Phase| -> Vec<Fate> {
            self.state(|state| {
                let deaths = state.deaths.iter().filter(|(_, death)| death.phase == phase);
                deaths.map(|(id, death)| death.fate(&id.0)).collect()
            })
        };
        for fate in in_phase(Phase::Fallen) {
            self.change(|it| it.deaths.get_mut(&key(&fate.npc)).map(|it| it.phase = Phase::Shown));
            let remains = self.sheets.remains_of(&fate.npc, &fate.name);
            let whose = vec![(supplied::WHO.clone(), Value::Text(fate.name.clone()))];
            let line = self.text(remains.and_then(|it| it.death_line.as_ref()), whose);
            let actor = self.with(|engine| engine.holder_of(&fate.npc));
            let actor = actor.filter(|&it| self.with(|engine| engine.is_in_scene(it)));
            self.tell(StoryNews::FateShown(fate.clone(), line));
            self.show(self.as_seen_here(fate, actor));
        }
        let is_more_to_come = !in_phase(Phase::Standing).is_empty();
        self.session(|session| session.has_unshown_deaths = is_more_to_come);
    }

    /// `None` if it has nothing to do with this level. `actor` is its own, if that is in the scene.
    fn as_seen_here(&self, fate: Fate, actor: Option<ActorId>) -> Option<Fate> {
        let is_unplaced = fate.place.is_empty() && fate.position.is_empty();
        let lies_here = match is_unplaced {
            true => actor.is_some(),
            false => fate.place == self.session(|session| session.place()),
        };
        let has_body = fate.has_body && lies_here;
        (lies_here || actor.is_some()).then(|| Fate { has_body, ..self.placed(fate, actor) })
    }

    fn show(&self, fate: Option<Fate>) -> Option<()> {
        let fate = fate?;
        self.session(|session| {
            session.arrivals.remove(&fate.npc);
            session.fates_shown.insert(fate.npc.clone(), fate.clone());
        });
        self.tell(StoryNews::Removed(fate.npc.clone()));
        fate.has_body.then(|| self.tell(StoryNews::BodyLaid(fate)))
    }

    /// Tells the game of the dead who have entered or been loaded, and of those who live again.
    pub(crate) fn show_scene(&self) {
        let mut dead: BTreeMap<Name, (Fate, Option<ActorId>)> = BTreeMap::new();
        self.with(|engine| {
            let deaths = State::of(engine).deaths.iter();
            dead.extend(deaths.map(|(id, death)| (id.0.clone(), (death.fate(&id.0), None))));
            let scene = engine.actors_in_scene().into_iter();
            for character in scene.filter_map(|actor| Character::of(engine, actor)) {
                let fate = self.sheets.fate_of(engine, &character);
                dead.extend(fate.map(|fate| (character.id, (fate, character.actor))));
            }
        });
        dead.retain(|_, (fate, _)| !fate.is_standing);
        let (shown, arrivals) =
            self.session(|it| (it.fates_shown.clone(), std::mem::take(&mut it.arrivals)));
        for (npc, old) in shown.iter().filter(|(npc, _)| !dead.contains_key(npc)) {
            // The game may have freed the actor of one who started dead.
            let absent = Character { id: npc.clone(), name: old.name.clone(), actor: None };
            if self.with(|it| self.sheets.fate_of(it, &absent)).is_none_or(|it| it.is_standing) {
                self.session(|session| session.fates_shown.remove(npc));
                self.tell(StoryNews::Restored(npc.clone()));
            } else if arrivals.contains(npc) {
                self.show(Some(old.clone()));
            }
        }
        for (npc, (fate, actor)) in dead {
            let phase = self.state(|state| state.deaths.get(&key(&npc)).map(|it| it.phase));
            match (self.as_seen_here(fate, actor), shown.get(&npc)) {
                _ if phase == Some(Phase::Fallen) => {}
                (Some(fate), old) if old != Some(&fate) || arrivals.contains(&npc) => {
                    self.show(Some(fate));
                }
                (None, Some(old)) if !old.position.is_empty() && !old.place.is_empty() => {
                    self.session(|session| session.fates_shown.remove(&npc));
                    self.tell(StoryNews::Removed(npc));
                }
                _ => {}
            }
        }
    }
}
