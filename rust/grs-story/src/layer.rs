//! The layer as the engine sees it.

use std::any::Any;
use std::borrow::Cow;
use std::sync::Arc;

use grs_core::database::FactKind::{Bool, Number, Text};
use grs_core::database::Renames;
use grs_core::database::Swap;
use grs_core::layer::{
    Call, FactFamily, FactRequest, Layer, LayerContext, LayerKind, Unpaid, read_section, unread,
};
use grs_core::{ActorId, Engine, Name, Query, Selection, Value};

use crate::definitions::StoryLayer;
use crate::names::{self, FATE, HAS, PARTY, QUEST, READ, STAGE};
use crate::session::{self, Readiness, Session};
use crate::state::State;
use crate::{Story, bodies, facts, fates, party, quest_watch, talks, verbs};

pub static STORY: LayerKind = LayerKind {
    name: "story",
    node: "GrsStory",
    requirement: "place in the story",
    counts_turns: false,
    verbs: verbs::VERBS,
    facts: &[
        FactFamily::of(FATE, Text),
        FactFamily::of(HAS, Number),
        FactFamily::of(READ, Bool),
        FactFamily::of(QUEST, Text),
        FactFamily::of(STAGE, Text),
        FactFamily::of(PARTY, Number),
        FactFamily::of("node", Text),
        FactFamily::of("container", Text),
        FactFamily::of("item", Text),
        FactFamily::of("story.part", Text),
    ],
    has_sheets: |database| {
        database.story != Default::default()
            || database.actors.iter().any(|it| it.story != Default::default())
    },
    link: |databases| Arc::new(StoryLayer::link(databases)),
    read_actor_section: unread,
    read_world_section: read_section::<State>,
};

impl StoryLayer {
    pub fn of(engine: &Engine) -> Arc<Self> {
        engine.layer(&STORY).unwrap_or_else(|| Arc::new(Self::link(&[])))
    }

    fn is_on(&self, engine: &Engine) -> bool {
        self.is_used()
            || Session::of(engine).is_some_and(|session| session.was_configured)
            || engine.world_section::<State>(&STORY).is_some()
    }
}

/// Has every actor join the layer once the game has a story, so that all see the story's facts.
pub(crate) fn register_all_actors(engine: &mut Engine) {
    let layer = StoryLayer::of(engine);
    let (is_on, was_on) = (layer.is_on(engine), engine.is_member(ActorId::NOBODY, &STORY));
    engine.set_member(ActorId::NOBODY, &STORY, is_on);
    if is_on || was_on {
        engine
            .actors_in_scene()
            .into_iter()
            .for_each(|actor| _ = register_actor(&layer, engine, actor));
    }
}

/// Sets whether the actor is in the layer and in play. Returns its id if it has fallen.
fn register_actor(layer: &StoryLayer, engine: &mut Engine, actor: ActorId) -> Option<Name> {
    engine.set_member(actor, &STORY, engine.is_member(ActorId::NOBODY, &STORY));
    fates::bar_if_fallen(layer, engine, actor)
}

impl Layer for StoryLayer {
    fn amend(&mut self, change: Swap) -> bool {
        self.follow(change)
    }

    fn fact(&self, request: FactRequest, fact: &Name) -> Option<Cow<'_, Value>> {
        facts::fact(self, request.engine, fact).map(Cow::Owned)
    }

    fn perform(&self, context: &LayerContext, call: &Call, cause: &Query) -> Option<Query> {
        if let Err(why) = Story::look(context, |story| verbs::run(story, call, cause)) {
            context.with(|engine| engine.report(call.problem(&why)));
        }
        None
    }

    fn leading_cell(&self, rule: &Name) -> Option<(&'static str, String)> {
        self.next_after(rule)
    }

    fn is_payment(&self, verb: &Name) -> bool {
        verb.folded() == names::TAKE_VERB
            || (verb.folded() == names::QUEST_VERB && self.quests_take())
    }

    fn check_trade(&self, context: &LayerContext, calls: &[Call]) -> Result<(), Unpaid> {
        Story::look(context, |story| story.check_trade(calls))
    }

    fn knows(&self, call: &Call) -> bool {
        call.name(0).is_none_or(|name| match call.verb.folded() {
            names::GIVE_VERB | names::STOCK_VERB => self.items.contains_key(&name),
            names::QUEST_VERB => self.quests.contains_key(&name),
            _ => self.is_used(),
        })
    }

    /// Effects wait between scenes: a save may be loaded at a menu, where the game has no party and
    /// no inventory.
    fn is_set_up_for(&self, engine: &Engine, call: &Call) -> bool {
        let is_between_scenes =
            Session::of(engine).is_some_and(|it| it.was_configured && !it.has_listener);
        !is_between_scenes
            && (call.verb.folded() != names::SHARE_VERB || !party::living(self, engine).is_empty())
    }

    fn rename(&self, section: &mut dyn Any, renames: &Renames) {
        section.downcast_mut::<State>().into_iter().for_each(|state| state.rename(renames));
    }

    fn forget(&self, engine: &mut Engine, id: &Name) {
        fates::forget(engine, id, self.stocks.contains_key(id));
    }

    fn on_actor_left(&self, engine: &mut Engine, _: ActorId) {
        bodies::check_levels_soon(engine);
    }

    fn on_actor_freed(&self, engine: &mut Engine, actor: ActorId) {
        if let Some(session) = Session::of(engine) {
            let member = engine.refer_to(actor).filter(|_| session.settings.party.contains(&actor));
            Session::change(engine, |session| {
                session.generated_ids.remove(&actor);
                session.departed.extend(member);
            });
        }
    }

    fn selection(&self, concept: &Name) -> Option<Selection> {
        let own = [
            (&names::SAY, Selection::OnceFirst),
            (&names::SPEECH, Selection::InOrder),
            (&names::OPTION, Selection::Every),
            (&names::EXIT, Selection::FirstListed),
        ];
        own.into_iter().find(|(name, _)| ***name == *concept).map(|(_, selection)| selection)
    }

    fn on_actor_entered(&self, engine: &mut Engine, actor: ActorId) {
        if !engine.is_member(ActorId::NOBODY, &STORY) {
            return;
        }
        bodies::check_levels_soon(engine);
        let was_in_play = engine.is_present(actor);
        if let Some(id) = register_actor(self, engine, actor).filter(|_| was_in_play) {
            Session::change(engine, |session| session.arrivals.insert(id));
            session::ask_to_present(engine);
        } else if talks::is_awaited(engine, actor) {
            session::ask_to_present(engine);
        }
    }

    fn refresh_world(self: Arc<Self>, engine: &mut Engine) {
        if self.is_on(engine) || engine.is_member(ActorId::NOBODY, &STORY) {
            talks::after_load(engine);
            Session::change(engine, |session| {
                session.readiness = Readiness::Waiting;
                session.arrivals.extend(session.fates_shown.keys().cloned());
                (session.may_have_unread_note, session.has_unshown_deaths) = (true, true);
            });
            fates::take_dead_out_of_play(&self, engine);
            register_all_actors(engine);
            quest_watch::after_load(&self, engine);
            session::ask_to_present(engine);
        }
    }

    fn update(&self, context: &LayerContext) {
        Story::update_layer(context);
    }
}
