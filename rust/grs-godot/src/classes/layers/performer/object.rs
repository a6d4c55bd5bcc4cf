use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use grs_core::{ActorId, ActorProfile, Name};
use grs_performer::Offering;
use once_cell::sync::OnceCell;

use crate::arguments::NodeList;
use crate::classes::dictionary_list::DictionaryList;
use crate::classes::layers::actor_child;
use crate::classes::own_facts::OwnFacts;
use crate::classes::{GrsActor, GrsFactDictionary};
use crate::host::GodotHost;
use crate::ids::{actor_id, object};
use crate::runtime::RUNTIME;
use crate::{actor_cache, names, process, tree, tree_exit};

/// Offers behaviours, such as sitting or drinking, to each `GrsPerformer` nearby.
///
/// Add a `GrsObject` to a chair or a cup, and list behaviours from a behaviours sheet in `offers`.
/// The object's position is that of its nearest `Node2D` or `Node3D` ancestor. As a child of a
/// `GrsActor`, this node makes that character the object, with the actor's name and facts.
#[derive(GodotClass)]
#[class(base = Node, tool)]
pub struct GrsObject {
    /// The names of the behaviours that this object offers, as the behaviours sheet spells them.
    #[export]
    #[var(set)]
    offers: PackedStringArray,

    /// How many performers may use this object at once. 0 means any number.
    #[export(range = (0.0, 16.0, or_greater))]
    #[var(set)]
    slots: i64,

    /// A marker node for each slot, which shows where that slot's user stands and which way it
    /// faces. Without any spots, users stop near the object.
    #[export]
    spots: NodeList,

    /// If true, the object offers nothing, and any performers that are using it stop.
    #[export]
    #[var(set)]
    disabled: bool,

    /// The object's name, which rules see as the fact `object`. If it is empty, the parent node's
    /// name is used. If Godot generated that name, as with `@Node2D@2`, the name of the parent's
    /// scene file is used instead.
    #[export]
    #[var(set)]
    object_name: GString,

    /// The key that the object's facts are stored under, across scenes and in saves. If it is
    /// empty, the node's path is used. An object whose parent was spawned by a script is remembered
    /// only if you set this.
    #[export]
    #[var(set)]
    save_id: GString,

    /// The object's facts, which rules see as `object.NAME`. This is the object's first
    /// `GrsFactDictionary` child, or a built-in dictionary if it has no such child.
    #[var(get, no_set)]
    facts: PhantomVar<Option<Gd<GrsFactDictionary>>>,

    own_facts: OwnFacts,
    /// The id that the object is registered under while it is in a game's tree: its own or its
    /// actor's.
    entered_as: Option<ActorId>,
    /// The actor that this node made an object of. It is set once the node has left the tree.
    left_actor: Option<ActorId>,
    /// The object's first path is kept, so that an object which is carried off keeps its id in a
    /// save.
    first_path: OnceCell<Option<Name>>,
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
            first_path: OnceCell::new(),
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
        let actor = actor_child::parent_actor(&self.base());
        let advice = "This actor has a GrsObject already. List all its offers in one.";
        actor.map(|_| actor_child::warnings(&self.base(), advice)).unwrap_or_default()
    }
}

#[godot_api]
impl GrsObject {
    /// Returns the actors that hold this object's slots, whether they are using it or are on their
    /// way.
    #[func]
    fn users(&self) -> Array<Gd<GrsActor>> {
        let users = RUNTIME.with(|engine| grs_performer::users(engine, self.engine_id()));
        users.into_iter().filter_map(|user| object(user.0)).collect()
    }

    #[func]
    fn get_facts(&self) -> Option<Gd<GrsFactDictionary>> {
        object(RUNTIME.with(|engine| engine.actor_store(self.engine_id()))?.0)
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
    /// Finds the object that the engine knows by an id, which is the object's own or its actor's.
    pub fn of(thing: ActorId) -> Option<Gd<Self>> {
        let child =
            |actor: Gd<Node>| actor.get_children().iter_shared().find_map(|it| it.try_cast().ok());
        object::<Node>(thing.0)?.try_cast().map_or_else(child, Some)
    }

    fn id(&self) -> ActorId {
        actor_id(self.base().instance_id())
    }

    /// Returns the id that the engine knows this object by: its parent actor's, or else its own.
    pub fn engine_id(&self) -> ActorId {
        actor_child::parent_actor(&self.base()).unwrap_or(self.id())
    }

    pub fn spot(&self, slot: usize) -> Option<Gd<Node>> {
        self.spots.0.get(slot.checked_rem(self.spots.0.len())?)?.try_to().ok()
    }

    fn profile(&self) -> ActorProfile {
        let name = Some(self.object_name.clone()).filter(|it| !it.is_empty());
        let name = name.or_else(|| self.base().get_parent().as_ref().map(default_name));
        let place = || self.first_path.get_or_init(|| path_in_level(&self.base())).clone();
        let memory_id = Some(names::of_string(&self.save_id)).filter(|id| !id.is_empty());
        ActorProfile {
            memory_id: memory_id.or_else(place),
            ..ActorProfile::object(names::of_string(&name.unwrap_or_default()))
        }
    }

    fn enter(&mut self) {
        self.entered_as = Some(self.engine_id());
        self.first_frame.get_or_insert_with(process::current_frame);
        if self.entered_as == Some(self.id()) {
            actor_cache::enter(self.id(), self.to_gd().upcast(), DictionaryList::default().0);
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

    /// Gives the engine the object's offers. The consequences wait for the next call or frame,
    /// since Godot may be in the middle of changing the tree.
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

    /// Handles the object's exit from the tree. Its users wait until the end of the frame, since it
    /// may only be moving to a hand that has picked it up. A character offers only while it is in
    /// play, so a character's offers stay until this node is taken from it.
    fn leave(&mut self) {
        match self.entered_as.take() {
            Some(thing) if thing == self.id() => {
                actor_cache::leave(thing);
                tree_exit::exit_tree(thing, self.to_gd().upcast());
            }
            thing => self.left_actor = thing.or(self.left_actor),
        }
    }
}

/// Returns a node's name, or the name of its scene file if Godot generated the node's, as it does
/// for a second instance of a scene.
fn default_name(node: &Gd<Node>) -> GString {
    let (name, file) = (GString::from(&node.get_name()), node.get_scene_file_path());
    if tree::is_generated_name(&name) && !file.is_empty() {
        file.get_file().get_basename()
    } else {
        name
    }
}

/// Returns the object's path as a memory id, if its parent is part of a saved scene. A spawned cup
/// has none, or it would get the facts of the last one.
fn path_in_level(object: &Node) -> Option<Name> {
    let level =
        std::iter::successors(object.get_parent()?.get_owner(), |it| it.get_owner()).last()?;
    let (file, path) = (level.get_scene_file_path(), object.get_path().to_string());
    (!path.contains('@')).then(|| Name::new(&format!("{file}:{path}")))
}
