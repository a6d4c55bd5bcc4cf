//! The layer as the engine sees it.

use std::any::Any;
use std::borrow::Cow;
use std::sync::Arc;

use grs_core::database::FactKind::{Bool, Number, Text};
use grs_core::database::Renames;
use grs_core::layer::{
    Call, Compact, FactFamily, FactRequest, Layer, LayerContext, LayerKind, Stored, read_section,
    unread,
};
use grs_core::{ActorId, Engine, Name, Query, Value};

use crate::names::{AFFINITY, CERTAINTY, EMOTIONS, IN, KNOWS};
use crate::settings::Workspace;
use crate::society::{Definitions, Society, Update};
use crate::{facts, meetings, thinking, verbs};
use grs_core::layer::PositionCache;

pub static SOCIAL: LayerKind = LayerKind {
    name: "social",
    node: "GrsSocial",
    requirement: "row in a factions sheet",
    counts_turns: false,
    verbs: verbs::VERBS,
    facts: &[
        FactFamily::of("affinity", Number),
        FactFamily::of(AFFINITY, Number),
        FactFamily::of("certainty", Number),
        FactFamily::of(CERTAINTY, Number),
        FactFamily::of(IN, Bool),
        FactFamily::of(KNOWS, Bool),
        FactFamily::of(EMOTIONS[0], Number),
        FactFamily::of(EMOTIONS[1], Number),
        FactFamily::of(EMOTIONS[2], Number),
        FactFamily::of("power_gap", Number),
        FactFamily::of("deed", Text),
        FactFamily::of("doer", Text),
        FactFamily::of("target", Text),
        FactFamily::of("judgement", Number),
        FactFamily::of("hearsay", Bool),
        FactFamily::of("is_target", Bool),
        FactFamily::of("reach", Text),
    ],
    has_sheets: |database| database.social != Default::default(),
    link: |databases| Arc::new(Social(Definitions::link(databases))),
    read_actor_section: unread,
    read_world_section: |stored| match stored {
        Stored::Compact(bytes) => Ok(Box::new(Society::from_compact(bytes)?)),
        _ => read_section::<Society>(stored),
    },
};

struct Social(Definitions);

pub(crate) fn register_actor(society: &mut Society, engine: &mut Engine, actor: ActorId) {
    society.bind_actor(engine, actor);
    thinking::start(society, engine, actor);
    Workspace::position_cache(engine)
        .into_iter()
        .for_each(|kept| PositionCache::welcome(kept, actor));
}

impl Layer for Social {
    fn fact(&self, request: FactRequest, fact: &Name) -> Option<Cow<'_, Value>> {
        facts::fact(request, fact).map(Cow::Owned)
    }

    fn perform(&self, context: &LayerContext, call: &Call, cause: &Query) -> Option<Query> {
        if let Err(why) = verbs::run(context, call, cause) {
            context.with(|engine| engine.report(call.problem(&why)));
        }
        None
    }

    fn on_timer(&self, engine: &mut Engine, actor: ActorId) -> Option<Query> {
        thinking::think(engine, actor)
    }

    fn on_actor_entered(&self, engine: &mut Engine, actor: ActorId) {
        if Society::of(engine).is_some() {
            Society::change(engine, |society, engine| register_actor(society, engine, actor));
        }
    }

    fn on_actor_left(&self, engine: &mut Engine, actor: ActorId) {
        if Society::of(engine).is_some() {
            Society::change(engine, |society, _| society.bound.remove(&actor));
        }
    }

    fn on_actor_freed(&self, engine: &mut Engine, actor: ActorId) {
        if Society::of(engine).is_some() {
            Society::change(engine, |society, _| society.remove_anonymous(actor));
        }
    }

    fn compact(&self, world: &dyn Any) -> Option<Box<dyn Compact>> {
        Some(Box::new(world.downcast_ref::<Society>()?.clone()))
    }

    fn rename(&self, section: &mut dyn Any, renames: &Renames) {
        section.downcast_mut::<Society>().into_iter().for_each(|society| society.rename(renames));
    }

    fn forget(&self, engine: &mut Engine, id: &Name) {
        if let Some(character) = Society::of(engine).and_then(|society| society.find(id)) {
            Society::change(engine, |society, engine| {
                let stays = engine.resolve(id).is_some_and(|actor| engine.is_in_scene(actor));
                society.erase(character, stays);
            });
        }
    }

    fn refresh_world(self: Arc<Self>, engine: &mut Engine) {
        if self.0.is_empty() && Society::of(engine).is_none() {
            let actors = engine.actors_in_scene();
            return actors.into_iter().for_each(|actor| engine.set_member(actor, &SOCIAL, false));
        }
        Workspace::of(engine).into_iter().for_each(|workspace| workspace.position_cache = None);
        Society::change(engine, |society, engine| {
            society.bound.clear();
            // Judging a backstory is not something that happens in play, so it sends no events.
            society.apply_definitions(&self.0, &mut Update::of(engine));
            engine
                .actors_in_scene()
                .into_iter()
                .for_each(|actor| society.bind_actor(engine, actor));
        });
        thinking::restart_all(engine);
        meetings::schedule(engine);
    }

    fn update(&self, context: &LayerContext) {
        meetings::hold(context);
    }
}
