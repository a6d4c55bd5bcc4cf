use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use grs_core::{ActorId, ActorProfile, Name};
use grs_performer::Offering;
use once_cell::sync::OnceCell;

use crate::arguments::NodeList;
use crate::classes::dictionary_list::DictionaryList;
use crate::classes::layers::member;
use crate::classes::own_facts::OwnFacts;
use crate::classes::{GrsActor, GrsFactDictionary};
use crate::host::GodotHost;
use crate::ids::{actor_id, object};
use crate::runtime::RUNTIME;
use crate::{departures, names, presence, process, tree};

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

    /// The fact `object`. Left empty, it is its parent's name, or that of the parent's scene file if Godot
    /// has made the name up.
    #[export]
    #[var(set)]
    object_name: GString,

    /// What its facts are kept under, across scenes and in saves. Left empty, it is its path, unless its
    /// parent is a scene's root that a script has spawned: such an object is not remembered.
    #[export]
    #[var(set)]
    save_id: GString,

    /// What rules see as `object.NAME`. It is the first `GrsFactDictionary` child, or else a built-in one.
    #[var(get, no_set)]
    facts: PhantomVar<Option<Gd<GrsFactDictionary>>>,

    own_facts: OwnFacts,
    /// Itself or its actor, while it is in a game's tree.
    entered_as: Option<ActorId>,
    /// The actor that it made an object of, once it has left the tree.
    left_actor: Option<ActorId>,
    /// Kept, so that one which is carried off stays the same in a save.
    first_place: OnceCell<Option<Name>>,
    first_frame: Option<u64>,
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
            left_actor: None,
            first_place: OnceCell::new(),
            first_frame: None,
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
            NodeNotification::ENTER_TREE if !process::is_editor() => self.enter(),
            NodeNotification::EXIT_TREE => self.leave(),
            NodeNotification::UNPARENTED => self.withdraw_from_actor(),
            NodeNotification::PREDELETE => {
                self.leave();
                self.withdraw_from_actor();
                RUNTIME.with(|engine| engine.remove_actor(self.id()));
                self.own_facts.close();
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let actor = member::parent_actor(&self.base());
        let advice = "This actor has a GrsObject already. List all its offers in one.";
        actor.map(|_| member::warnings(&self.base(), advice)).unwrap_or_default()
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
    fn get_facts(&self) -> Option<Gd<GrsFactDictionary>> {
        object(RUNTIME.with(|engine| engine.actor_store(self.thing()))?.0)
    }

    #[func]
    fn set_offers(&mut self, value: PackedStringArray) {
        self.offers = value;
        self.apply();
    }

    #[func]
    fn set_slots(&mut self, value: i64) {
        self.slots = value;
        self.apply();
    }

    #[func]
    fn set_disabled(&mut self, value: bool) {
        self.disabled = value;
        self.apply();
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
        member::parent_actor(&self.base()).unwrap_or(self.id())
    }

    pub fn spot(&self, slot: usize) -> Option<Gd<Node>> {
        self.spots.0.get(slot.checked_rem(self.spots.0.len())?)?.try_to().ok()
    }

    fn profile(&self) -> ActorProfile {
        let name = Some(self.object_name.clone()).filter(|it| !it.is_empty());
        let name = name.or_else(|| self.base().get_parent().as_ref().map(usual_name));
        let place = || self.first_place.get_or_init(|| place_in_level(&self.base())).clone();
        let memory_id = Some(names::of_string(&self.save_id)).filter(|id| !id.is_empty());
        ActorProfile {
            memory_id: memory_id.or_else(place),
            ..ActorProfile::object(names::of_string(&name.unwrap_or_default()))
        }
    }

    fn enter(&mut self) {
        self.entered_as = Some(self.thing());
        self.first_frame.get_or_insert_with(process::current_frame);
        if self.entered_as == Some(self.id()) {
            presence::enter(self.id(), self.to_gd().upcast(), DictionaryList::default().0);
            RUNTIME.enter(&GodotHost, self.id(), self.profile());
        }
        self.apply();
    }

    fn withdraw_from_actor(&mut self) {
        if let Some(actor) = self.left_actor.take() {
            RUNTIME.with(|engine| grs_performer::withdraw(engine, actor));
        }
    }

    fn rename(&self) {
        if self.entered_as == Some(self.id()) {
            RUNTIME.set_profile(
                &GodotHost,
                self.id(),
                self.profile(),
                self.first_frame == Some(process::current_frame()),
            );
        }
    }

    /// What follows from it waits for the next call or frame, since Godot may be in the middle of
    /// changing the tree.
    fn apply(&self) {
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
    /// A character offers only while it is in play, so that one stays until this node is taken from it.
    fn leave(&mut self) {
        match self.entered_as.take() {
            Some(thing) if thing == self.id() => {
                presence::leave(thing);
                departures::exit_tree(thing, self.to_gd().upcast());
            }
            thing => self.left_actor = thing.or(self.left_actor),
        }
    }
}

/// Godot makes up a name for a second instance of a scene, which is then called after its file.
fn usual_name(node: &Gd<Node>) -> GString {
    let (name, file) = (GString::from(&node.get_name()), node.get_scene_file_path());
    if tree::is_made_up(&name) && !file.is_empty() { file.get_file().get_basename() } else { name }
}

/// `None` unless its parent is part of a saved scene. A spawned cup would get the facts of the last one.
fn place_in_level(object: &Node) -> Option<Name> {
    let level =
        std::iter::successors(object.get_parent()?.get_owner(), |it| it.get_owner()).last()?;
    let (file, path) = (level.get_scene_file_path(), object.get_path().to_string());
    (!path.contains('@')).then(|| Name::new(&format!("{file}:{path}")))
}
