//! Shows the game the dead and their bodies, each in the level where it fell.

use std::collections::{BTreeMap, BTreeSet};

use grs_core::{ActorId, Engine, Name};

use crate::characters::{Character, actor_with_id};
use crate::session::{self, Session};
use crate::state::{Phase, State, key};
use crate::{Fate, STORY, Story, StoryEvent};

/// Has the bodies checked again. Any actor that enters or leaves may mean a change of level, even
/// while the game's story node stays.
pub(crate) fn check_levels_soon(engine: &mut Engine) {
    let is_due = Session::of(engine).is_some_and(|it| it.has_listener && !it.has_asked_to_present);
    if is_due && State::of(engine).deaths.values().any(|death| death.level.is_some()) {
        session::ask_to_present(engine);
    }
}

impl Story<'_> {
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
            // Earlier events are delivered first. One of their handlers may save, and that save
            // must still have this death to announce.
            if self.with(|engine| engine.has_events()) {
                return self.with(|engine| engine.mark_dirty(&STORY));
            }
            self.change(|it| it.deaths.get_mut(&key(&fate.npc)).map(|it| it.phase = Phase::Shown));
            let remains = self.layer.remains_of(&fate.npc, &fate.name);
            let line = self.text_about(
                remains.and_then(|it| it.death_line.as_ref()),
                &fate.npc,
                &fate.name,
            );
            let actor = self.with(|engine| actor_with_id(engine, &fate.npc));
            let actor = actor.filter(|&it| self.with(|engine| engine.is_in_scene(it)));
            self.tell(StoryEvent::FateShown(fate.clone(), line));
            self.show(self.fate_in_this_level(fate, actor));
        }
        let is_more_to_come = !in_phase(Phase::Standing).is_empty();
        self.session(|session| session.has_unshown_deaths = is_more_to_come);
    }

    /// Returns the fate as the present level should show it, or `None` if it does not concern this
    /// level. `actor` is the character's actor, if that is in the scene.
    fn fate_in_this_level(&self, fate: Fate, actor: Option<ActorId>) -> Option<Fate> {
        let is_unplaced = fate.place.is_empty() && fate.position.is_empty();
        let lies_here = match is_unplaced {
            true => actor.is_some(),
            false => {
                let is_here =
                    |level| self.context.host.is_level_here(level).unwrap_or(actor.is_some());
                fate.place == self.session(|session| session.place())
                    && fate.level.as_ref().is_none_or(is_here)
            }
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
        self.tell(StoryEvent::Removed(fate.npc.clone()));
        fate.has_body.then(|| self.tell(StoryEvent::BodyLaid(fate)))
    }

    /// Tells the game of the dead who have entered or been loaded, and of those who live again.
    pub(crate) fn show_scene(&self, was_shown: bool) {
        let levels = self
            .state(|it| BTreeSet::from_iter(it.deaths.values().filter_map(|it| it.level.clone())));
        let levels = levels
            .into_iter()
            .map(|level| (level.0.clone(), self.context.host.is_level_here(&level.0)))
            .collect();
        let is_up_to_date = self.session(|session| {
            let now = (session.settings.place.clone(), levels);
            std::mem::replace(&mut session.shown_for, now) == session.shown_for
                && session.arrivals.is_empty()
        });
        if was_shown && is_up_to_date {
            return;
        }
        let mut dead: BTreeMap<Name, (Fate, Option<ActorId>)> = BTreeMap::new();
        self.with(|engine| {
            let deaths = State::of(engine).deaths.iter();
            dead.extend(deaths.map(|(id, death)| (id.0.clone(), (death.fate(&id.0), None))));
            let actors = engine.actors_in_scene().into_iter();
            for character in actors.filter_map(|actor| Character::of(engine, actor)) {
                let fate = self.layer.fate_of(engine, &character);
                dead.extend(fate.map(|fate| (character.id, (fate, character.actor))));
            }
        });
        dead.retain(|_, (fate, _)| !fate.is_standing);
        let (shown, arrivals) =
            self.session(|it| (it.fates_shown.clone(), std::mem::take(&mut it.arrivals)));
        let forgotten = self.session(|session| std::mem::take(&mut session.forgotten));
        for (npc, old) in shown.iter().filter(|(npc, _)| !dead.contains_key(npc)) {
            // The game may have freed the actor of one who started dead.
            let absent = Character { id: npc.clone(), name: old.name.clone(), actor: None };
            if self.with(|it| self.layer.fate_of(it, &absent)).is_none_or(|it| it.is_standing) {
                self.session(|session| session.fates_shown.remove(npc));
                // A forgotten character must not be spawned again, so only its body is removed.
                let actor = self
                    .with(|engine| actor_with_id(engine, npc).filter(|&it| engine.is_in_scene(it)));
                let is_gone = forgotten.contains(npc)
                    && actor.is_none_or(|it| self.context.host.is_leaving(it));
                self.tell(if is_gone { StoryEvent::Removed } else { StoryEvent::Restored }(
                    npc.clone(),
                ));
            } else if arrivals.contains(npc) {
                self.show(Some(old.clone()));
            }
        }
        for (npc, (fate, actor)) in dead {
            let phase = self.state(|state| state.deaths.get(&key(&npc)).map(|it| it.phase));
            match (self.fate_in_this_level(fate, actor), shown.get(&npc)) {
                _ if phase == Some(Phase::Fallen) => {}
                (Some(fate), old) if old != Some(&fate) || arrivals.contains(&npc) => {
                    self.show(Some(fate));
                }
                (None, Some(old))
                    if !old.position.is_empty()
                        && (!old.place.is_empty() || old.level.is_some()) =>
                {
                    self.session(|session| session.fates_shown.remove(&npc));
                    self.tell(StoryEvent::Removed(npc));
                }
                _ => {}
            }
        }
    }
}
