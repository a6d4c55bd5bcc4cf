//! The layer as the engine sees it.

use std::any::Any;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use grs_core::database::FactKind::{Number, Text};
use grs_core::database::Renames;
use grs_core::database::Swap;
use grs_core::database::performer::{Behaviour, StepKind};
use grs_core::layer::{
    Call, FactFamily, FactRequest, Layer, LayerContext, LayerKind, PositionCache, SharedNames,
    read_section, with_nearest,
};
use grs_core::{ActorId, Engine, Name, Query, Value};

use crate::names::OF_OBJECT;
use crate::pending_exits::{self, PendingExits};
use crate::performers::{ActingPerformer, Performers};
use crate::state::State;
use crate::{facts, scheduler, verbs};

pub static PERFORMER: LayerKind = LayerKind {
    name: "performer",
    node: "GrsPerformer",
    requirement: "GrsPerformer",
    counts_turns: false,
    verbs: verbs::VERBS,
    facts: &[
        FactFamily::of("offer", Text),
        FactFamily::of("object", Text),
        FactFamily { name: OF_OBJECT, kind: None },
        FactFamily::of("distance", Number),
        FactFamily::of("since", Number),
        FactFamily::of("streak", Number),
        FactFamily::of("urgency", Number),
        FactFamily::of("goal", Text),
    ],
    has_sheets: |database| !database.behaviours.is_empty(),
    link: |databases| {
        let mut layer = PerformerLayer::default();
        databases.iter().for_each(|database| _ = layer.amend(Swap::adding(database)));
        Arc::new(layer)
    },
    read_actor_section: read_section::<State>,
    read_world_section: read_section::<PendingExits>,
};

#[derive(Default)]
pub(crate) struct PerformerLayer {
    /// How many databases have a sheet or a verb of the layer.
    users: usize,
    shared: SharedNames,
    pub behaviours: BTreeMap<Name, Arc<Behaviour>>,
}

impl PerformerLayer {
    pub fn of(engine: &Engine) -> Arc<Self> {
        engine.layer(&PERFORMER).unwrap_or_default()
    }

    pub fn behaviour(&self, name: &Name) -> Result<&Arc<Behaviour>, String> {
        let unknown =
            || with_nearest("no loaded sheet has the behaviour", name, self.behaviours.keys());
        self.behaviours.get(name).ok_or_else(unknown)
    }
}

/// Runs `change` only if the layer is in use, so that a game with no performer and no object pays
/// nothing as actors come and go.
fn if_in_use(engine: &mut Engine, change: impl FnOnce(&mut Performers, &mut Engine)) {
    if Performers::of(engine).is_some() {
        Performers::change(engine, change);
    }
}

impl Layer for PerformerLayer {
    fn amend(&mut self, change: Swap) -> bool {
        let Self { users, shared, behaviours } = self;
        change.recount(users, |database| PERFORMER.is_used_by(database));
        shared.amend(behaviours, change, (|it| &it.behaviours, |it| &it.name), |it, _| {
            it.clone().into()
        });
        shared.is_exact()
    }

    fn fact(&self, request: FactRequest, fact: &Name) -> Option<Cow<'_, Value>> {
        facts::fact(request, fact).map(Cow::Owned)
    }

    fn perform(&self, context: &LayerContext, call: &Call, cause: &Query) -> Option<Query> {
        if let Err(why) = verbs::run(context, call, cause) {
            context.with(|engine| engine.report(call.problem(&why)));
        }
        None
    }

    fn leading_cell(&self, rule: &Name) -> Option<(&'static str, String)> {
        let behaviour = self.behaviours.values().find(|behaviour| behaviour.rule == *rule)?;
        behaviour.steps.iter().find_map(|step| match step.kind {
            StepKind::Call | StepKind::Dispatch | StepKind::Invite => {
                Some(("response", step.text.clone()))
            }
            _ => Some(("exit", step.exit.as_ref()?.to_string())),
        })
    }

    fn rename(&self, section: &mut dyn Any, renames: &Renames) {
        section.downcast_mut::<State>().into_iter().for_each(|state| state.rename(renames));
        section.downcast_mut::<PendingExits>().into_iter().for_each(|exits| exits.rename(renames));
    }

    fn inherit(&self, own: &mut dyn Any, earlier: &dyn Any) {
        if let Some((own, earlier)) = own.downcast_mut::<State>().zip(earlier.downcast_ref()) {
            own.inherit(earlier);
        }
    }

    /// Drops the character's goal. What the goal's exits do to the world still happens.
    fn forget(&self, engine: &mut Engine, id: &Name) {
        if let Some(actor) = engine.holder_of(id).filter(|_| Performers::of(engine).is_some()) {
            Performers::with(engine, actor, |acting| acting.queue_exits());
        }
        PendingExits::forget(engine, id);
    }

    fn refresh(&self, engine: &mut Engine, actor: ActorId) {
        Performers::with(engine, actor, |acting| acting.refresh());
    }

    fn on_timer(&self, engine: &mut Engine, actor: ActorId) -> Option<Query> {
        Performers::with(engine, actor, |acting| acting.wake());
        None
    }

    fn on_company_changed(&self, engine: &mut Engine, actor: ActorId) {
        Performers::with(engine, actor, |acting| acting.wake());
    }

    fn on_actor_entered(&self, engine: &mut Engine, actor: ActorId) {
        if_in_use(engine, |performers, engine| {
            PositionCache::welcome(&mut performers.position_cache, actor);
            performers.acting(engine, actor).iter_mut().for_each(ActingPerformer::refresh);
        });
    }

    fn on_actor_left(&self, engine: &mut Engine, actor: ActorId) {
        if_in_use(engine, |performers, engine| {
            performers.acting(engine, actor).iter_mut().for_each(ActingPerformer::leave);
            performers.objects.remove_unless_character(actor);
            performers.forget(engine, actor);
        });
    }

    fn on_actor_freed(&self, engine: &mut Engine, actor: ActorId) {
        if Performers::of(engine).is_some() {
            crate::withdraw(engine, actor);
            Performers::change(engine, |performers, engine| {
                performers.performers.remove(&actor);
                performers.forget(engine, actor);
            });
        }
    }

    /// [`ActorId::NOBODY`] joins the layer, so that even a rule with no speaker can use its verbs.
    fn refresh_world(self: Arc<Self>, engine: &mut Engine) {
        engine.set_member(ActorId::NOBODY, &PERFORMER, self.users > 0);
        if_in_use(engine, |performers, _| performers.position_cache = None);
        pending_exits::after_load(engine);
    }

    fn update(&self, context: &LayerContext) {
        scheduler::update(context);
    }
}
