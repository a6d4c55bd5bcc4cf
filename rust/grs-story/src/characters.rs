//! Which character an actor or a name stands for.

use grs_core::layer::{Who, with_nearest};
use grs_core::{ActorId, Engine, Name};

use crate::definitions::StoryLayer;
use crate::session::Session;
use crate::state::{State, key};
use crate::{Story, names};

#[derive(Clone)]
pub(crate) struct Character {
    /// The actor's `save_id`, or else its name. One of a crowd gets a generated id as it dies.
    pub id: Name,
    pub name: Name,
    pub actor: Option<ActorId>,
}

impl Character {
    pub fn of(engine: &Engine, actor: ActorId) -> Option<Self> {
        let generated = Session::of(engine).and_then(|session| session.generated_ids.get(&actor));
        let id = generated.filter(|id| State::of(engine).deaths.contains_key(&key(id)));
        let (id, name) =
            (id.or(engine.identity(actor))?.clone(), engine.actor_name(actor)?.clone());
        (!name.is_empty()).then_some(Self { id, name, actor: Some(actor) })
    }

    /// Finds a character by id or by name, whether it is in play, away or dead.
    pub fn find(layer: &StoryLayer, engine: &Engine, name: &Name) -> Option<Self> {
        if let Some(actor) = actor_with_generated_id(engine, name) {
            return Self::of(engine, actor);
        }
        let actor = engine.resolve(name);
        // A dead character's id takes precedence over a disabled actor's name.
        let is_sure = |&it: &ActorId| engine.is_present(it) || engine.holder_of(name) == actor;
        let of_actor = || Self::of(engine, actor.filter(is_sure)?);
        let disabled = || Self::of(engine, actor?);
        let of_death = || {
            let (id, death) = State::of(engine).death_of(name)?;
            let actor = actor_with_id(engine, id);
            Some(Self { id: id.clone(), name: death.name.0.clone(), actor })
        };
        let of_sheets = || {
            let name = layer.character_names().find(|it| names::are_alike(it, name))?;
            Some(Self { id: name.clone(), name: name.clone(), actor: engine.holder_of(name) })
        };
        of_actor().or_else(of_death).or_else(disabled).or_else(of_sheets)
    }
}

fn actor_with_generated_id(engine: &Engine, id: &Name) -> Option<ActorId> {
    let generated = &Session::of(engine).filter(|_| id.as_str().contains('#'))?.generated_ids;
    generated.iter().find(|(_, own)| *own == id).map(|(&actor, _)| actor)
}

pub(crate) fn actor_with_id(engine: &Engine, id: &Name) -> Option<ActorId> {
    actor_with_generated_id(engine, id).or_else(|| engine.holder_of(id))
}

/// Gives an actor that is about to die an id such as `Guard#3`, if its namesakes would otherwise
/// die with it. An actor that `is_in_two_levels` is one character with its double, and needs none.
pub(crate) fn assign_unique_id(
    engine: &mut Engine,
    Character { id, actor, .. }: &Character,
    is_in_two_levels: bool,
) -> Option<Name> {
    let (actor, deaths) = ((*actor)?, &State::of(engine).deaths);
    let is_crowd =
        || deaths.values().any(|death| death.shared_id.as_ref().is_some_and(|it| it.0 == *id));
    (!(engine.has_own_id(actor) || is_in_two_levels) || is_crowd()).then_some(())?;
    let is_free = |it: &Name| !deaths.contains_key(&key(it)) && actor_with_id(engine, it).is_none();
    let generated =
        (deaths.len() + 1..).map(|number| Name::new(&format!("{id}#{number}"))).find(is_free)?;
    Session::change(engine, |session| session.generated_ids.insert(actor, generated.clone()));
    Some(generated)
}

impl StoryLayer {
    fn character_names(&self) -> impl Iterator<Item = &Name> {
        self.remains.keys().chain(self.dialogs.keys())
    }
}

impl Story<'_> {
    pub(crate) fn character(&self, who: &Who) -> Result<Character, String> {
        self.with(|engine| match who {
            Who::Actor(ActorId::NOBODY) => {
                Err("nobody is speaking, so a character must be named.".into())
            }
            Who::Actor(actor) => Character::of(engine, *actor)
                .ok_or_else(|| "an actor was given that has yet to enter the scene.".into()),
            Who::Named(name) => Character::find(&self.layer, engine, name).ok_or_else(|| {
                with_nearest(
                    "no sheet and no actor has the name",
                    name,
                    self.layer.character_names(),
                )
            }),
        })
    }

    /// Resolves a name in an effect. One that several actors share means the nearest to the
    /// speaker.
    pub(crate) fn nearest(&self, who: Who, speaker: ActorId) -> Who {
        match &who {
            Who::Named(name) => self.context.resolve(name, speaker).map_or(who, Who::Actor),
            Who::Actor(_) => who,
        }
    }

    /// Returns the character's actor, even if the character is dead.
    pub fn actor(&self, who: &Who) -> Result<Option<ActorId>, String> {
        Ok(self.character(who)?.actor)
    }

    /// Returns the character's actor, or the reason why it cannot speak and act now.
    pub(crate) fn living_actor(&self, character: &Character) -> Result<ActorId, String> {
        let name = &character.name;
        self.with(|engine| match (self.layer.fate_of(engine, character), character.actor) {
            (Some(fate), _) => Err(format!("{name} is dead ({}).", fate.how)),
            (None, Some(actor)) if engine.is_present(actor) => Ok(actor),
            (None, Some(actor)) if engine.is_disabled(actor) => Err(format!("{name} is disabled.")),
            (None, _) => Err(format!("{name} is not in the scene.")),
        })
    }
}
