//! Records deaths at once, and takes the dead out of play once the talk is over.

use grs_core::layer::{Exact, Who, under};
use grs_core::{ActorId, Engine, Name, Space, supplied};

use crate::characters::{Character, actor_with_id, assign_unique_id};
use crate::definitions::StoryLayer;
use crate::names::{self, FATE};
use crate::session::{self, Readiness, Session};
use crate::state::{Death, Phase, State, key};
use crate::{STORY, Story, talks};

#[derive(Clone, Debug, PartialEq)]
pub struct Fate {
    /// The character's id.
    pub npc: Name,
    pub name: Name,
    pub how: Name,
    /// The place where the character died. It is empty if it started dead, or died out of the
    /// scene.
    pub place: Name,
    /// The level where the character died, as the host names it, if the game has set no place.
    pub level: Option<Name>,
    /// Where the body lies: two coordinates, three, or none if that is unknown.
    pub position: Vec<f64>,
    pub facing: Vec<f64>,
    pub has_body: bool,
    /// Whether the death is recorded but the character is still in play, as during a talk.
    pub is_standing: bool,
}

impl Death {
    pub fn fate(&self, npc: &Name) -> Fate {
        let numbers = |exact: &[Exact<f64>]| exact.iter().map(|it| it.0).collect();
        Fate {
            npc: npc.clone(),
            name: self.name.0.clone(),
            how: self.how.0.clone(),
            place: self.place.0.clone(),
            level: self.level.as_ref().map(|it| it.0.clone()),
            position: numbers(&self.position),
            facing: numbers(&self.facing),
            has_body: self.has_body,
            is_standing: self.phase == Phase::Standing,
        }
    }
}

impl State {
    /// Finds a death by the character's id, or else by its name.
    pub fn death_of(&self, npc: &Name) -> Option<(&Name, &Death)> {
        let is_alike = |(id, death): &(&Exact<Name>, &Death)| {
            names::are_alike(&id.0, npc) || names::are_alike(&death.name.0, npc)
        };
        let found = self.deaths.get_key_value(&key(npc));
        found.or_else(|| self.deaths.iter().find(is_alike)).map(|(id, death)| (&id.0, death))
    }
}

impl StoryLayer {
    pub fn fate_of(&self, engine: &Engine, Character { id, name, .. }: &Character) -> Option<Fate> {
        if let Some((id, death)) = State::of(engine).deaths.get_key_value(&key(id)) {
            return Some(death.fate(&id.0));
        }
        Some(Fate {
            how: self.remains_of(id, name)?.dead.clone()?,
            npc: id.clone(),
            name: name.clone(),
            place: "".into(),
            level: None,
            position: Vec::new(),
            facing: Vec::new(),
            has_body: true,
            is_standing: false,
        })
    }
}

/// Keeps a fallen actor out of play, or lets a living one back in. Returns a fallen actor's id.
pub(crate) fn bar_if_fallen(
    layer: &StoryLayer,
    engine: &mut Engine,
    actor: ActorId,
) -> Option<Name> {
    let fate = Character::of(engine, actor).and_then(|it| layer.fate_of(engine, &it));
    let fallen = fate.filter(|fate| !fate.is_standing);
    engine.set_disabled_by_layer(actor, fallen.is_some());
    Some(fallen?.npc)
}

/// Returns a character's actors. It may have two while two scenes overlap.
fn actors_of(engine: &Engine, id: &Name, name: &Name) -> Vec<ActorId> {
    let namesakes = engine.actors_named(name).iter().copied();
    let in_transit = actor_with_id(engine, id).filter(|&it| engine.is_in_transit(it));
    namesakes
        .filter(|&actor| Character::of(engine, actor).is_some_and(|it| it.id == *id))
        .chain(in_transit)
        .collect()
}

/// Drops a character's death, items and talks. The game is told to take any body away.
pub(crate) fn forget(engine: &mut Engine, id: &Name, is_stock: bool) {
    if engine.world_section::<State>(&STORY).is_none() {
        return;
    }
    talks::end_talks(engine, |talk| talk.npc.0 == *id);
    let death = State::change(engine, |state| {
        state.bookmarks.retain(|talk| talk.npc.0 != *id);
        state
            .cut_talks
            .iter_mut()
            .filter(|it| it.npc.0 == *id)
            .for_each(|it| it.path.npc.iter_mut().for_each(|who| who.id = None));
        state.containers.retain(|container, _| is_stock || container.0 != *id);
        state.deaths.remove(&key(id))
    });
    let Some(death) = death else { return };
    [id, &death.name.0]
        .into_iter()
        .for_each(|npc| engine.touch(&under(FATE, &names::unspaced(npc))));
    actor_with_id(engine, id)
        .into_iter()
        .for_each(|actor| engine.set_disabled_by_layer(actor, false));
    if Session::of(engine).is_some_and(|session| session.fates_shown.contains_key(id)) {
        Session::change(engine, |it| {
            (it.forgotten.insert(id.clone()), it.arrivals.insert(id.clone()))
        });
        session::ask_to_present(engine);
    }
}

/// Takes the newly dead out of play, unless a talk is going on or they are still speaking.
pub(crate) fn take_dead_out_of_play(layer: &StoryLayer, engine: &mut Engine) {
    let state = State::of(engine);
    let Some(session) = Session::of(engine).filter(|it| it.has_unshown_deaths) else { return };
    // A loaded talk whose npc has not turned up, or one of several players', delays only its own deaths.
    let is_held = |id: &Exact<Name>| {
        state.talks().any(|talk| {
            (talk.live.is_some() && !session.settings.is_coop)
                || session.readiness < Readiness::Presented
                || (talk.npc == *id && talk.live.is_none())
                || (talk.path.victims.contains(id) && talk.live.is_some())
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
            actors.into_iter().for_each(|actor| _ = bar_if_fallen(layer, engine, actor));
        }
    }
}

impl Story<'_> {
    /// Returns how the character died, or `None` if it is alive.
    pub fn fate(&self, who: &Who) -> Result<Option<Fate>, String> {
        let character = self.character(who)?;
        let fate = self.with(|engine| self.layer.fate_of(engine, &character));
        Ok(fate.map(|fate| self.placed(fate, character.actor)))
    }

    /// Fills in the position of a fate that has none, from where its actor stands.
    pub(crate) fn placed(&self, fate: Fate, actor: Option<ActorId>) -> Fate {
        match actor.filter(|_| fate.place.is_empty() && fate.position.is_empty()) {
            Some(actor) => {
                let (position, facing) = self.spot_of(actor);
                Fate { position, facing, ..fate }
            }
            None => fate,
        }
    }

    fn spot_of(&self, actor: ActorId) -> (Vec<f64>, Vec<f64>) {
        let Some(position) = self.context.host.position(actor) else { return Default::default() };
        let length = if position.space == Space::Flat { 2 } else { 3 };
        let finite = |it: [f64; 3]| it.map(|it| if it.is_finite() { it } else { 0.0 });
        let facing = self.context.host.facing(actor).map(|it| finite(it)[..length].to_vec());
        (finite(position.point)[..length].to_vec(), facing.unwrap_or_default())
    }

    /// Kills a character for the game. Unlike the `fate` effect, this cuts the character's line
    /// short.
    pub fn kill(&self, who: &Who, how: &Name, has_body: bool) -> Result<(), String> {
        let character = self.record_fate(who, how, has_body)?;
        self.end_talks_of(&character, true);
        let speaker = character.actor.filter(|&it| !self.is_talked_to(it));
        speaker.into_iter().for_each(|it| self.with(|engine| engine.stop(it)));
        Ok(())
    }

    /// Records a death. Returns the character as it was before, without any generated id.
    pub(crate) fn record_fate(
        &self,
        who: &Who,
        how: &Name,
        has_body: bool,
    ) -> Result<Character, String> {
        let character = self.character(who)?;
        let Character { id, name, actor } = &character;
        if how.is_empty() || *how == *names::ALIVE {
            return Err(format!(
                "{name} needs a fate such as `eaten`. It cannot be blank or `alive`."
            ));
        }
        let gender = actor.and_then(|it| self.context.fact_of(it, &supplied::GENDER));
        if let Some(fate) = self.with(|engine| self.layer.fate_of(engine, &character)) {
            return Err(format!("{name} is dead already ({}).", fate.how));
        }
        let here = actor.filter(|&it| self.with(|engine| engine.is_in_scene(it)));
        let (position, facing) = here.map(|actor| self.spot_of(actor)).unwrap_or_default();
        let place = here.map_or_else(|| "".into(), |_| self.session(|it| it.place()));
        let level = here.filter(|_| place.is_empty()).and_then(|it| self.context.host.level_of(it));
        let pair = actor.and_then(|it| Some((it, self.with(|engine| engine.id_sharer_of(it))?)));
        let is_in_two_levels =
            pair.is_some_and(|(one, other)| self.context.host.are_in_separate_levels(one, other));
        let generated = self.with(|engine| assign_unique_id(engine, &character, is_in_two_levels));
        let death = Death {
            how: key(how),
            name: key(name),
            place: Exact(place),
            level: level.map(Exact),
            gender: gender.map(Exact),
            shared_id: generated.as_ref().map(|_| key(id)),
            position: position.into_iter().map(Exact).collect(),
            facing: facing.into_iter().map(Exact).collect(),
            has_body,
            phase: Phase::Standing,
        };
        self.change(|state| {
            let own_id = key(generated.as_ref().unwrap_or(id));
            let carried = state.containers.remove(&key(id));
            state.containers.extend(carried.map(|carried| (own_id.clone(), carried)));
            state.deaths.insert(own_id, death);
        });
        self.session(|session| session.has_unshown_deaths = true);
        [id, name].into_iter().for_each(|npc| self.touch(FATE, npc));
        self.with(|engine| {
            // A member's death can change any `party.` fact.
            if Session::of(engine)
                .is_some_and(|it| it.settings.party.iter().any(|&it| Some(it) == *actor))
            {
                engine.touch_all();
            }
            engine.mark_dirty(&STORY);
        });
        Ok(character)
    }
}
