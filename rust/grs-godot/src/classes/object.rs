use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use grs_core::{ActorId, ActorProfile, Name};
use grs_performer::Offering;
use once_cell::sync::OnceCell;

use super::own_facts::OwnFacts;
use super::{GrsActor, GrsFactDictionary};
use crate::arguments::{DictionaryList, NodeList};
use crate::host::GodotHost;
use crate::runtime::{self, RUNTIME, actor_id, object};
use crate::{names, presence};

/// Offers behaviours to the performers around it.
///
/// Add one to a chair or a cup, and list rows of a behaviours sheet in `offers`. Its place is that of
/// the nearest `Node2D` or `Node3D` above it. As a child of a `GrsActor`, it makes that character the
/// object, with the actor's name and facts.
#[derive(GodotClass)]
#[class(base = Node, tool)]
pub struct GrsObject {
    /// The names of behaviours.
    #[export]
    #[var(set)]
    offers: PackedStringArray,

    /// How many performers may use it at once. 0 is any number.
    #[export(range = (0.0, 16.0, or_greater))]
    #[var(set)]
    slots: i64,

    /// Where its users stand, and which way they face: a marker for each slot. Without any, they stop
    /// near the object.
    #[export]
    spots: NodeList,

    /// While it is, it offers nothing, and those who use it stop.
    #[export]
    #[var(set)]
    disabled: bool,

    /// The fact `object`. Left empty, it is its parent's name.
    #[export]
    #[var(set)]
    object_name: GString,

    /// What its facts are kept under, across scenes and in saves. Left empty, it is its path if it was
    /// placed in the editor; one that a script has spawned is then not remembered.
    #[export]
    #[var(set)]
    save_id: GString,

    /// What rules see as `object.NAME`. It is the first `GrsFactDictionary` child, or else a built-in one.
    #[var(get, no_set)]
    facts: PhantomVar<Option<Gd<GrsFactDictionary>>>,

    own_facts: OwnFacts,
    /// Itself or its actor, while it is in a game's tree.
    entered_as: Option<ActorId>,
    /// Kept, so that one which is carried off stays the same in a save.
    first_place: OnceCell<Option<Name>>,
    base: Base<Node>,
}

#[godot_api]
impl INode for GrsObject {
    fn init(base: Base<Node>) -> Self {
        let own_facts = OwnFacts::new(&base);
        RUNTIME.with(|engine| {
            engine.add_actor(actor_id(base.to_init_gd().instance_id()), own_facts.store)
        });
        Self {
            offers: PackedStringArray::new(),
            slots: 1,
            spots: NodeList::default(),
            disabled: false,
            object_name: GString::new(),
            save_id: GString::new(),
            facts: PhantomVar::default(),
            own_facts,
            entered_as: None,
            first_place: OnceCell::new(),
            base,
        }
    }

    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::CHILD_ORDER_CHANGED => {
                if let Some((_, store)) = OwnFacts::follow(self, |this| &mut this.own_facts) {
                    RUNTIME.with(|engine| engine.set_actor_store(self.id(), store));
                }
            }
            NodeNotification::ENTER_TREE if !runtime::is_editor() => self.enter(),
            NodeNotification::EXIT_TREE => self.leave(),
            NodeNotification::PREDELETE => {
                self.leave();
                RUNTIME.with(|engine| engine.remove_actor(self.id()));
                self.own_facts.close();
            }
            _ => {}
        }
    }
}

#[godot_api]
impl GrsObject {
    /// The actors that hold its slots, whether they are using it or on their way.
    #[func]
    fn users(&self) -> Array<Gd<GrsActor>> {
        let users = RUNTIME.with(|engine| grs_performer::users(engine, self.thing()));
        users.into_iter().filter_map(|user| object(user.0)).collect()
    }

    #[func]
    fn _withdraw_if_gone(&self) {
        if self.entered_as != Some(self.id()) {
            RUNTIME.with(|engine| grs_performer::withdraw(engine, self.id()));
        }
    }

    #[func]
    fn get_facts(&self) -> Option<Gd<GrsFactDictionary>> {
        object(RUNTIME.with(|engine| engine.actor_store(self.thing()))?.0)
    }

    #[func]
    fn set_offers(&mut self, value: PackedStringArray) {
        self.offers = value;
        self.announce();
    }

    #[func]
    fn set_slots(&mut self, value: i64) {
        self.slots = value;
        self.announce();
    }

    #[func]
    fn set_disabled(&mut self, value: bool) {
        self.disabled = value;
        self.announce();
    }

    #[func]
    fn set_object_name(&mut self, value: GString) {
        self.object_name = value;
        self.rename();
    }

    #[func]
    fn set_save_id(&mut self, value: GString) {
        self.save_id = value;
        self.rename();
    }
}

impl GrsObject {
    /// The one that stands for a thing.
    pub fn of(thing: ActorId) -> Option<Gd<Self>> {
        let child =
            |actor: Gd<Node>| actor.get_children().iter_shared().find_map(|it| it.try_cast().ok());
        object::<Node>(thing.0)?.try_cast().map_or_else(child, Some)
    }

    fn id(&self) -> ActorId {
        actor_id(self.base().instance_id())
    }

    /// What the engine knows it as.
    pub fn thing(&self) -> ActorId {
        let actor = self.base().get_parent().and_then(|it| it.try_cast::<GrsActor>().ok());
        actor.map_or(self.id(), |actor| actor_id(actor.instance_id()))
    }

    pub fn spot(&self, slot: usize) -> Option<Gd<Node>> {
        self.spots.0.get(slot.checked_rem(self.spots.0.len())?)?.try_to().ok()
    }

    fn profile(&self) -> ActorProfile {
        let parent = self.base().get_parent();
        let name = Some(self.object_name.clone()).filter(|it| !it.is_empty());
        let name =
            name.or_else(|| Some(GString::from(&parent.as_ref()?.get_name()))).unwrap_or_default();
        let memory_id = Some(names::of_string(&self.save_id)).filter(|id| !id.is_empty());
        ActorProfile {
            memory_id: memory_id
                .or_else(|| self.first_place.get_or_init(|| place_in_level(&parent?)).clone()),
            is_disabled: true,
            ..ActorProfile::named(names::of_string(&name))
        }
    }

    fn enter(&mut self) {
        self.entered_as = Some(self.thing());
        if self.entered_as == Some(self.id()) {
            presence::enter(self.id(), self.to_gd().upcast(), DictionaryList::default());
            RUNTIME.enter(&GodotHost, self.id(), self.profile());
        }
        self.announce();
    }

    fn rename(&self) {
        if self.entered_as == Some(self.id()) {
            RUNTIME.set_profile(&GodotHost, self.id(), self.profile(), true);
        }
    }

    /// What follows from it waits for the next call or frame, since Godot may be in the middle of
    /// changing the tree.
    fn announce(&self) {
        let Some(thing) = self.entered_as else { return };
        let offers =
            self.offers.as_slice().iter().map(names::of_string).filter(|it| !it.is_empty());
        let offering = Offering {
            offers: offers.collect(),
            slots: self.slots.max(0) as usize,
            is_character: thing != self.id(),
        };
        RUNTIME.with(|engine| match self.disabled {
            true => grs_performer::withdraw(engine, thing),
            false => grs_performer::offer(engine, thing, offering),
        });
    }

    /// Its users wait until the end of the frame, since it may only be moving to a hand that has picked it up.
    fn leave(&mut self) {
        let Some(thing) = self.entered_as.take() else { return };
        let is_in_use = RUNTIME.with(|engine| !grs_performer::users(engine, thing).is_empty());
        let may_return = is_in_use && thing == self.id();
        presence::leave(self.id());
        RUNTIME.with(|engine| {
            match may_return {
                true => grs_performer::offer(engine, thing, Offering::default()),
                false => grs_performer::withdraw(engine, thing),
            }
            engine.leave(self.id());
        });
        if may_return {
            self.base().callable("_withdraw_if_gone").call_deferred(&[]);
        }
    }
}

/// `None` for a node that is in no saved scene. A spawned cup would get the facts of the last one.
fn place_in_level(node: &Gd<Node>) -> Option<Name> {
    let level = std::iter::successors(node.get_owner(), |it| it.get_owner()).last()?;
    let (file, path) = (level.get_scene_file_path(), node.get_path().to_string());
    (!path.contains('@')).then(|| Name::new(&format!("{file}:{path}")))
}
