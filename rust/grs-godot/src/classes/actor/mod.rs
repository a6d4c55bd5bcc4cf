mod lifecycle;
mod warnings;

use std::collections::VecDeque;

use godot::builtin::AnyArray;
use godot::classes::notify::NodeNotification;
use godot::global::Error;
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use grs_core::{ActorId, Query};

use super::dictionary_list::DictionaryList;
use super::explanation::GrsExplanation;
use super::own_facts::OwnFacts;
use super::{GrsFactDictionary, GrsResponse};
use crate::arguments::FactTable;
use crate::host::GodotHost;
use crate::ids::actor_id;
use crate::runtime::RUNTIME;
use crate::takes::{Choices, Take};
use crate::tree::lineage;
use crate::{convert, engine, files, names, presence, process, remote, voice};

/// Gives a character its voice.
///
/// Add one as a child of the character. Call `dispatch` when something happens to it, and show
/// the text of the `said` signal. It takes part while it is in the scene tree and can process: while
/// it is paused, it answers nothing and its line stands still.
#[derive(GodotClass)]
#[class(base = Node, tool)]
pub struct GrsActor {
    /// The fact `who`, and the name that `then` and `GRS.get_actor()` look for. Left empty, it is
    /// the parent node's name. Many actors may share one.
    #[export]
    #[var(get, set)]
    actor_name: GString,

    /// The actor's own facts: its `GrsFactDictionary` child if it has one, or else a built-in one.
    #[var(get, no_set)]
    facts: PhantomVar<Option<Gd<GrsFactDictionary>>>,

    /// Further facts to look in, such as its faction's or its map's. They come after its own and
    /// before the world's.
    #[export]
    #[var(set)]
    extra_facts: DictionaryList,

    /// Actors that share a talk group take turns. A higher priority interrupts whoever is speaking.
    #[export]
    #[var(set)]
    talk_group: GString,

    /// How far `then any`, `then all` and `speakers_nearby` reach from this actor. It is measured
    /// between the nearest `Node2D` or `Node3D` ancestors, and 0 takes the project setting
    /// `grs/nearby_radius_2d` or `grs/nearby_radius_3d`. An actor with no position is near everyone.
    #[export(range = (0.0, 2000.0, 0.1, or_greater))]
    #[var(set)]
    nearby_radius: f64,

    /// An `AudioStreamPlayer`, `AudioStreamPlayer2D` or `AudioStreamPlayer3D` that plays the clips of
    /// the `audio` column.
    #[export]
    #[var(get, set, hint = NODE_TYPE, hint_string = "AudioStreamPlayer,AudioStreamPlayer2D,AudioStreamPlayer3D")]
    voice_player: PhantomVar<Option<Gd<Node>>>,

    /// A disabled actor takes part in nothing, as if it had left the scene, but keeps its memory.
    /// Saves do not hold this.
    #[export]
    #[var(set)]
    disabled: bool,

    /// Whether its facts and its `peractor` state outlive the node, so that the character remembers
    /// in the next scene. Switch it off for a crowd.
    #[export_group(name = "Memory")]
    #[export]
    #[var(set)]
    remember: bool,

    /// What its memory is kept under. Left empty, it is `actor_name`.
    #[export]
    #[var(set)]
    save_id: GString,

    /// A concept to dispatch now and then. Leave it empty for none.
    #[export_group(name = "Idle", prefix = "idle_")]
    #[export]
    #[var(set)]
    idle_concept: GString,

    /// Seconds of game time from one idle query to the next.
    #[export(range = (0.1, 120.0, 0.1, or_greater, suffix = "s"))]
    #[var(set)]
    idle_interval: f64,

    /// Each wait is longer or shorter than `idle_interval` by up to this many seconds.
    #[export(range = (0.0, 60.0, 0.1, or_greater, suffix = "s"))]
    #[var(set)]
    idle_jitter: f64,

    /// The parent's name, unless Godot has since replaced that with a made-up one.
    default_name: GString,
    /// By id, since it may be freed first.
    chosen_player: Option<InstanceId>,
    own_facts: OwnFacts,
    /// The frame in which it first entered the tree.
    first_frame: Option<u64>,
    base: Base<Node>,
}

#[godot_api]
impl INode for GrsActor {
    fn init(base: Base<Node>) -> Self {
        let own_facts = OwnFacts::new(&base);
        let id = actor_id(base.to_init_gd().instance_id());
        RUNTIME.with(|engine| engine.add_actor(id, own_facts.store));
        Self {
            actor_name: GString::new(),
            facts: PhantomVar::default(),
            extra_facts: DictionaryList::default(),
            talk_group: GString::new(),
            nearby_radius: 0.0,
            voice_player: PhantomVar::default(),
            disabled: false,
            remember: true,
            save_id: GString::new(),
            idle_concept: GString::new(),
            idle_interval: 10.0,
            idle_jitter: 0.0,
            default_name: GString::new(),
            chosen_player: None,
            own_facts,
            first_frame: None,
            base,
        }
    }

    // Notifications arrive even when a script overrides `_enter_tree` or `_exit_tree`.
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::CHILD_ORDER_CHANGED => self.follow_own_facts(),
            NodeNotification::PARENTED => self.default_name = GString::new(),
            NodeNotification::PATH_RENAMED => self.refresh(),
            NodeNotification::ENTER_TREE if !process::is_editor() => self.enter(),
            NodeNotification::PAUSED | NodeNotification::UNPAUSED => self.follow_pause(),
            NodeNotification::EXIT_TREE => self.leave(),
            NodeNotification::PREDELETE => self.end(),
            _ => {}
        }
    }

    // A copy or a packed scene must not freeze the name that was only a default.
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name == "actor_name"
            && self.actor_name.is_empty()
            && !process::is_editor()
        {
            property.usage = PropertyUsageFlags::EDITOR;
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings()
    }
}

#[godot_api]
impl GrsActor {
    /// Emitted as a response of any type starts.
    #[signal]
    fn responded(response: Gd<GrsResponse>);

    /// Emitted after `responded` for a response of the type `say`.
    #[signal]
    fn said(text: GString);

    /// Emitted after `responded` for a response of the type `log`.
    #[signal]
    fn logged(text: GString);

    /// Emitted exactly once for each response: when it ends, is interrupted, or its actor leaves
    /// the tree. It comes before the `responded` of a response that interrupts it.
    #[signal]
    fn finished(response: Gd<GrsResponse>);

    /// Asks for a response to `concept`, with `facts` that hold for this query only. Memory is
    /// written and signals are emitted before it returns. Returns true if a rule fired, even one
    /// with no responses.
    #[func(gd_self)]
    fn dispatch(
        this: Gd<Self>,
        concept: StringName,
        #[opt(default = &FactTable::default())] facts: FactTable,
    ) -> bool {
        Self::send(&this, &Query::new(names::of_string_name(&concept), convert::facts(&facts.0)))
    }

    /// What `dispatch` would do, and why. It changes nothing. Print the result to read it.
    #[func(gd_self)]
    fn explain(
        this: Gd<Self>,
        concept: StringName,
        #[opt(default = &FactTable::default())] facts: FactTable,
    ) -> Option<Gd<GrsExplanation>> {
        if !process::require_main_thread("explain") {
            return None;
        }
        let query = Query::new(names::of_string_name(&concept), convert::facts(&facts.0));
        RUNTIME
            .explain(&GodotHost, actor_id(this.instance_id()), &query)
            .map(GrsExplanation::create)
    }

    /// Whether it is playing a response. One to a `nopriority` concept does not count.
    #[func(gd_self)]
    fn is_busy(this: Gd<Self>) -> bool {
        let id = actor_id(this.instance_id());
        RUNTIME.with(|engine| engine.is_busy(id) && !engine.is_in_transit(id))
    }

    /// Ends what it is playing now, and lets the follow-up run. This is how a response with the
    /// delay `manual` ends.
    #[func(gd_self)]
    fn finish(this: Gd<Self>) {
        engine::update(|engine| engine.finish(actor_id(this.instance_id())));
    }

    /// Interrupts what it is playing, which cancels the follow-up.
    #[func(gd_self)]
    fn stop(this: Gd<Self>) {
        voice::silence(actor_id(this.instance_id()));
        engine::update(|engine| engine.stop(actor_id(this.instance_id())));
    }

    /// Plays a `GrsResponse.to_dictionary()` from another peer, in this machine's language. It chooses
    /// nothing, writes no memory and sends no follow-up. Data that is malformed, or names a line
    /// that no loaded database has, is refused.
    #[func(gd_self)]
    fn play_remote(this: Gd<Self>, data: FactTable) -> Error {
        if !process::require_main_thread("play_remote") {
            return Error::ERR_UNAVAILABLE;
        }
        let played = remote::parse(&data.0).and_then(|line| {
            let played = RUNTIME.play_remote(&GodotHost, actor_id(this.instance_id()), &line);
            played.map_err(|error| error.to_string())
        });
        let played = played.map_err(|why| format!("play_remote() refused a response: {why}"));
        convert::error_code(played)
    }

    // For the speech bubbles.
    #[func]
    fn _nearest_to(node: Gd<Node>) -> Option<Gd<Self>> {
        Self::nearest_to(node)
    }

    // For the driver. It returns the clip's seconds, or -1 if there is no clip to play.
    #[func]
    fn _play_clip(mut player: Gd<Node>, path: GString) -> f64 {
        let path = path.to_string();
        let take = files::load_clip(&path).map(|it| Take::of(it, &path, &mut Choices::default()));
        take.map_or(-1.0, |take| voice::play(&mut player, &take, 0.0))
    }

    #[func]
    fn _restore_pitch(mut player: Gd<Node>) {
        voice::restore_pitch(&mut player);
    }

    #[func]
    pub fn get_voice_player(&self) -> Option<Gd<Node>> {
        Gd::try_from_instance_id(self.chosen_player?).ok()
    }

    #[func]
    fn set_voice_player(&mut self, value: Option<Gd<Node>>) {
        match value {
            Some(other) if !voice::is_player(&other) => {
                godot_error!(
                    "GRS: a voice_player must be an audio stream player, not a {}.",
                    other.get_class()
                );
            }
            player => self.chosen_player = player.map(|player| player.instance_id()),
        }
    }

    #[func]
    fn get_facts(&self) -> Option<Gd<GrsFactDictionary>> {
        self.own_facts.get()
    }

    #[func]
    fn get_actor_name(&self) -> GString {
        if process::is_editor() { self.actor_name.clone() } else { self.effective_name() }
    }

    #[func]
    fn set_actor_name(&mut self, value: GString) {
        self.actor_name = value;
        self.refresh();
    }

    #[func]
    fn set_extra_facts(&mut self, value: DictionaryList) {
        presence::set_extra_facts(self.id(), &value.0);
        self.extra_facts = value;
    }

    #[func]
    fn set_talk_group(&mut self, value: GString) {
        self.talk_group = value;
        self.refresh();
    }

    #[func]
    fn set_nearby_radius(&mut self, value: f64) {
        self.nearby_radius = value;
        self.refresh();
    }

    #[func]
    fn set_disabled(&mut self, value: bool) {
        self.disabled = value;
        self.refresh();
        self.settle();
    }

    #[func]
    fn set_remember(&mut self, value: bool) {
        self.remember = value;
        self.refresh();
    }

    #[func]
    fn set_save_id(&mut self, value: GString) {
        self.save_id = value;
        self.refresh();
    }

    #[func]
    fn set_idle_concept(&mut self, value: GString) {
        self.idle_concept = value;
        self.refresh();
    }

    #[func]
    fn set_idle_interval(&mut self, value: f64) {
        self.idle_interval = value;
        self.refresh();
    }

    #[func]
    fn set_idle_jitter(&mut self, value: f64) {
        self.idle_jitter = value;
        self.refresh();
    }
}

impl GrsActor {
    pub fn send(this: &Gd<Self>, query: &Query) -> bool {
        if !process::require_main_thread("dispatch") {
            return false;
        }
        let id = actor_id(this.instance_id_unchecked());
        if !presence::is_present(id) && !this.is_inside_tree() && this.bind().first_frame.is_none()
        {
            godot_error!(
                "GRS: `{}` was dispatched before its actor entered the scene tree.",
                query.concept
            );
            return false;
        }
        RUNTIME.dispatch(&GodotHost, id, query)
    }

    /// Searches below each ancestor in turn, shallow nodes first.
    pub fn nearest_to(start: Gd<Node>) -> Option<Gd<Self>> {
        let mut searched = None;
        for ancestor in lineage(Some(start)) {
            let mut open = VecDeque::from([ancestor.clone()]);
            while let Some(node) = open.pop_front() {
                let children = node.get_children();
                if let Ok(actor) = node.try_cast() {
                    return Some(actor);
                }
                open.extend(children.iter_shared().filter(|it| Some(it) != searched.as_ref()));
            }
            searched = Some(ancestor);
        }
        None
    }

    pub fn extra_list(&self) -> AnyArray {
        self.extra_facts.0.clone()
    }

    fn id(&self) -> ActorId {
        actor_id(self.base().instance_id())
    }
}
