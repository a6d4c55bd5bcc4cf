//! Keeps the layer's settings in step with the nodes, and turns its events into signals.

use std::any::Any;
use std::sync::Arc;

use godot::prelude::*;
use grs_core::layer::{LayerEvent, Who};
use grs_core::{ActorId, Name};
use grs_story::{Bag, Settings, Story, StoryEvent, Text};

use super::inventory::{self, CHANGED, GameInventory, ITEM_CHANGED};
use super::{GrsStory, values};
use crate::classes::layers::active_nodes::ActiveNodes;
use crate::classes::layers::characters;
use crate::classes::{GrsActor, GrsResponse};
use crate::ids::object;
use crate::names::optional;
use crate::runtime::RUNTIME;
use crate::{convert, process, tree};

/// Only the latest node to enter the tree emits signals.
static NODES: ActiveNodes = ActiveNodes::new();

impl GrsStory {
    fn id(&self) -> u64 {
        self.base().instance_id().to_i64().cast_unsigned()
    }

    pub(super) fn enter(&self) {
        // A node that has only moved to another parent has already emitted everything.
        let has_moved =
            self.left_in_frame.take() == Some(process::current_frame()) && NODES.all().is_empty();
        NODES.enter(self.id());
        self.take_over(!has_moved);
    }

    pub fn latest() -> Option<Gd<Node>> {
        NODES.latest()
    }

    fn take_over(&self, is_new: bool) {
        self.applied.take();
        self.apply(is_new);
        self.follow_pause();
    }

    /// Pauses a talk's lines along with this node, whatever their speaker's node does.
    pub(super) fn follow_pause(&self) {
        if NODES.is_latest(self.id()) {
            let is_paused = tree::is_paused(&self.base());
            RUNTIME.with(|engine| engine.set_paused(ActorId::NOBODY, is_paused));
        }
    }

    pub(super) fn exit(&self) {
        let was_latest = NODES.is_latest(self.id());
        NODES.exit(self.id());
        if was_latest {
            self.left_in_frame.set(Some(process::current_frame()));
            RUNTIME.with(|engine| {
                grs_story::withdraw(engine);
                engine.set_paused(ActorId::NOBODY, false);
            });
            NODES.latest::<Self>().into_iter().for_each(|other| other.bind().take_over(true));
        }
    }

    /// Gives the layer any changed settings. Every method does this, since a script may have
    /// changed `party` in place.
    pub(super) fn apply(&self, is_new: bool) {
        let settings = (
            self.members(),
            optional(&self.place),
            [self.waits_for_player, self.is_coop],
            self.inventory.object_id_unchecked(),
        );
        if !NODES.is_latest(self.id())
            || (self.applied.replace(Some(settings.clone())).as_ref() == Some(&settings) && !is_new)
        {
            return;
        }
        let (party, place, [waits_for_player, is_coop], inventory) = settings;
        let bag = inventory.map(|id| Arc::new(GameInventory(id)) as Arc<dyn Bag>);
        RUNTIME.with(|it| {
            grs_story::configure(
                it,
                Settings { party, place, waits_for_player, is_coop, bag, ..Settings::default() },
                is_new,
            )
        });
        self.defer("_present");
    }

    pub(super) fn defer(&self, method: &str) {
        self.base().callable(method).call_deferred(&[]);
    }

    fn members(&self) -> Vec<ActorId> {
        let listed = self
            .party
            .0
            .iter_shared()
            .filter(|it| it.get_type() != VariantType::OBJECT || it.booleanize());
        let actor = |member: Variant| match characters::anyone(&member) {
            Ok(Some(Who::Actor(actor))) => Some(actor),
            Ok(None) => None,
            Ok(Some(Who::Named(name))) => {
                report_member(format!("`{name}` is a name. List the GrsActor node, or its parent."))
            }
            Err(why) => report_member(why),
        };
        listed.filter_map(actor).collect()
    }

    pub(super) fn replace_inventory(&mut self, inventory: Variant) {
        let Some(new) = convert::or_report(inventory::checked(&inventory)) else { return };
        let old = std::mem::replace(&mut self.inventory, inventory).try_to::<Gd<Object>>();
        let listeners = std::mem::take(&mut self.inventory_listeners);
        if let Ok(mut old) = old {
            listeners.iter().for_each(|(signal, listener)| old.disconnect(*signal, listener));
        }
        for signal in [CHANGED, ITEM_CHANGED] {
            if let Some(mut new) = new.clone().filter(|it| it.has_signal(signal)) {
                let listener = self.recount_on(signal);
                new.connect(signal, &listener);
                self.inventory_listeners.push((signal, listener));
            }
        }
        self.apply(false);
    }

    fn recount_on(&self, signal: &'static str) -> Callable {
        let id = self.id();
        let recount = move |arguments: &[&Variant]| {
            let named =
                arguments.first().filter(|it| signal == ITEM_CHANGED && convert::is_text(it));
            let item = named.and_then(|it| optional(&it.stringify()));
            let recount = |story: &Story| match &item {
                Some(item) => story.count_in_bag(item),
                None => story.count_bag(),
            };
            NODES.latest().filter(|_| NODES.is_latest(id)).and_then(|this| {
                Self::with_context(&this, "add_item", |context| Story::look(context, recount))
            });
        };
        Callable::from_linked_fn("GrsStory.recount", &self.to_gd(), recount)
    }

    pub(super) fn present(this: &Gd<Self>) {
        if NODES.is_latest(this.bind().id()) {
            Self::with_context(this, "_present", |context| {
                Story::look(context, |story| story.present())
            });
        }
    }

    pub fn emit_signals(_: ActorId, event: &Arc<dyn LayerEvent>) -> Option<()> {
        let (event, node) = ((&**event as &dyn Any).downcast_ref()?, NODES.latest::<Self>()?);
        let name = |name: &Name| name.as_str().to_variant();
        let actor = |id: &ActorId| object::<GrsActor>(id.0).to_variant();
        let line = |text: Option<&Text>| text.map(values::response).to_variant();
        let (signal, arguments) = match event {
            StoryEvent::Stale => {
                node.bind().defer("_present");
                return Some(());
            }
            StoryEvent::TalkStarted(npc) => ("talk_started", vec![name(npc)]),
            StoryEvent::Entered(listener) => ("listener_entered", vec![actor(listener)]),
            StoryEvent::Left(listener) => ("listener_left", vec![actor(listener)]),
            StoryEvent::Line(text) => ("line_started", vec![line(Some(text))]),
            StoryEvent::Options(options) => {
                ("options_offered", vec![values::options(options).to_variant()])
            }
            StoryEvent::Chosen(option) => {
                ("option_chosen", vec![GrsResponse::of_option(option.clone()).to_variant()])
            }
            StoryEvent::TalkEnded(npc) => ("talk_ended", vec![name(npc)]),
            StoryEvent::Removed(npc) => ("npc_removed", vec![name(npc)]),
            StoryEvent::FateShown(fate, text) => {
                ("fate_shown", vec![name(&fate.npc), name(&fate.how), line(text.as_ref())])
            }
            StoryEvent::BodyLaid(fate) => (
                "body_laid",
                vec![name(&fate.npc), values::vector(&fate.position), values::vector(&fate.facing)],
            ),
            StoryEvent::Restored(npc) => ("npc_restored", vec![name(npc)]),
            StoryEvent::Stocking(container) => ("stocking", vec![name(container)]),
            StoryEvent::Opened(container, text) => {
                ("container_opened", vec![name(container), line(text.as_ref())])
            }
            StoryEvent::NoteOpened(item, text) => {
                ("note_opened", vec![name(item), line(Some(text))])
            }
            StoryEvent::Inventory { item, count, change } => {
                ("inventory_changed", vec![name(item), count.to_variant(), change.to_variant()])
            }
            StoryEvent::TradeRefused { item, needed, held } => {
                ("trade_refused", vec![name(item), needed.to_variant(), held.to_variant()])
            }
            StoryEvent::Quest { name: quest, status, stage, .. } => {
                ("quest_changed", vec![name(quest), status.as_str().to_variant(), name(stage)])
            }
        };
        Signal::from_object_signal(&node, signal).emit(&arguments);
        Some(())
    }
}

fn report_member(why: String) -> Option<ActorId> {
    let problem = grs_core::Problem::OfLayer(format!("in the GrsStory's party, {why}"));
    RUNTIME.with(|engine| engine.report(problem));
    None
}
