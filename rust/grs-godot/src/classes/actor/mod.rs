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
use crate::tree::self_and_ancestors;
use crate::{actor_cache, convert, engine, files, names, process, remote, voice};

/// Lets a character speak the lines in your sheets.
///
/// Add a `GrsActor` as a child of the character. When something happens to the character, call
/// `dispatch` with a concept, which is your word for the event: `actor.dispatch("hit")`. GRS picks
/// the rule that fits best, and emits `said` with the text to show.
///
/// An actor takes part while it is in the scene tree and can process. A paused actor answers
/// nothing, and its current line waits.
#[derive(GodotClass)]
#[class(base = Node, tool)]
pub struct GrsActor {
    /// The character's name. Rules see it as the fact `who`, and the `then` column and
    /// `GRS.get_actor()` find the actor by it. If it is empty, the parent node's name is used. Many
    /// actors may share a name.
    #[export]
    #[var(get, set)]
    actor_name: GString,

    /// The actor's own facts. This is the actor's first `GrsFactDictionary` child, or a built-in
    /// dictionary if it has no such child.
    #[var(get, no_set)]
    facts: PhantomVar<Option<Gd<GrsFactDictionary>>>,

    /// Shared dictionaries that the actor's rules can also read, such as its faction's or its
    /// map's. GRS looks for a fact in the actor's own `facts` first, then in these, and then in the
    /// world's.
    #[export]
    #[var(set)]
    extra_facts: DictionaryList,

    /// Actors with the same talk group speak one at a time. A concept with a higher priority
    /// interrupts whichever of them is speaking. Leave this empty for an actor that never waits for
    /// others.
    #[export]
    #[var(set)]
    talk_group: GString,

    /// Another member of the talk group holds this actor up only from within this distance, in
    /// pixels or metres. With 0, it does so from anywhere.
    #[export(range = (0.0, 2000.0, 0.1, or_greater))]
    #[var(set)]
    talk_radius: f64,
    /// The channels that the actor has, such as `radio`, besides those in the actors sheet. The actor
    /// can speak and hear a concept that has one of these channels, at any distance. To change the
    /// list from a script, assign a new one.
    #[export]
    #[var(set)]
    channels: PackedStringArray,
    /// How far `then any`, `then all`, conversations and the fact `speakers_nearby` reach from this
    /// actor, in pixels or metres. With 0, the project setting `grs/nearby_radius_2d` or
    /// `grs/nearby_radius_3d` is used.
    ///
    /// An actor's position is that of its nearest `Node2D` or `Node3D` ancestor. An actor with no
    /// such ancestor counts as near everyone.
    #[export(range = (0.0, 2000.0, 0.1, or_greater))]
    #[var(set)]
    nearby_radius: f64,

    /// The `AudioStreamPlayer`, `AudioStreamPlayer2D` or `AudioStreamPlayer3D` that plays the clips
    /// named in the sheets' `audio` column.
    #[export]
    #[var(get, set, hint = NODE_TYPE, hint_string = "AudioStreamPlayer,AudioStreamPlayer2D,AudioStreamPlayer3D")]
    voice_player: PhantomVar<Option<Gd<Node>>>,

    /// If true, the actor takes part in nothing, as if it had left the scene, but keeps its memory.
    /// This property is not stored in GRS's saves.
    #[export]
    #[var(set)]
    disabled: bool,

    /// If true, the actor's memory outlives this node, so that the same character remembers in the
    /// next scene. The memory is the actor's facts, and its history with rules and groups that have
    /// the flag `peractor`. Switch this off for the members of a crowd.
    #[export_group(name = "Memory")]
    #[export]
    #[var(set)]
    remember: bool,

    /// The key that the actor's memory is stored under, across scenes and in saves. If it is empty,
    /// `actor_name` is used. Give actors that share a name different ids, such as `guard_1` and
    /// `guard_2`.
    #[export]
    #[var(set)]
    save_id: GString,

    /// A concept that the actor dispatches by itself every `idle_interval` seconds. Leave it empty
    /// for no idle talk.
    #[export_group(name = "Idle", prefix = "idle_")]
    #[export]
    #[var(set)]
    idle_concept: GString,

    /// The seconds of game time from one dispatch of `idle_concept` to the next.
    #[export(range = (0.1, 120.0, 0.1, or_greater, suffix = "s"))]
    #[var(set)]
    idle_interval: f64,

    /// The most seconds by which each idle wait randomly differs from `idle_interval`. An interval
    /// of 10 with a jitter of 2 gives waits of 8 to 12 seconds.
    #[export(range = (0.0, 60.0, 0.1, or_greater, suffix = "s"))]
    #[var(set)]
    idle_jitter: f64,

    /// The parent's name. It is kept if Godot later replaces that name with a generated one.
    default_name: GString,
    /// The `voice_player` is held by id, since it may be freed before the actor.
    chosen_player: Option<InstanceId>,
    own_facts: OwnFacts,
    /// The frame in which the actor first entered the tree.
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
            talk_radius: 0.0,
            channels: PackedStringArray::new(),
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
    /// Emitted when the actor starts a response of any type.
    #[signal]
    fn responded(response: Gd<GrsResponse>);

    /// Emitted after `responded` for a response of the type `say`, which is a spoken line. Show
    /// `text` to the player.
    #[signal]
    fn said(text: GString);

    /// Emitted after `responded` for a response of the type `log`. GRS also prints `text` to the
    /// output.
    #[signal]
    fn logged(text: GString);

    /// Emitted exactly once for each response: when the response ends or is interrupted, or when
    /// the actor leaves the tree. If one response interrupts another, the old one's `finished`
    /// comes before the new one's `responded`.
    #[signal]
    fn finished(response: Gd<GrsResponse>);

    /// Tells the actor that `concept` has happened, and plays the response of the rule that fits
    /// best. `facts` hold for this query only, as in `dispatch("hit", {"damage": 12})`.
    ///
    /// The rule's facts are written and the signals are emitted before this method returns. Returns
    /// true if a rule fired, even a rule with no responses.
    #[func(gd_self)]
    fn dispatch(
        this: Gd<Self>,
        concept: StringName,
        #[opt(default = &FactTable::none())] facts: FactTable,
    ) -> bool {
        Self::send(&this, &Query::new(names::of_string_name(&concept), convert::facts(&facts.0)))
    }

    /// Returns what `dispatch` would do with the same arguments, and why, without changing
    /// anything. Print the result to read it: `print(actor.explain("hit"))`.
    #[func(gd_self)]
    fn explain(
        this: Gd<Self>,
        concept: StringName,
        #[opt(default = &FactTable::none())] facts: FactTable,
    ) -> Option<Gd<GrsExplanation>> {
        if !process::require_main_thread("explain") {
            return None;
        }
        let query = Query::new(names::of_string_name(&concept), convert::facts(&facts.0));
        RUNTIME
            .explain(&GodotHost, actor_id(this.instance_id()), &query)
            .map(GrsExplanation::create)
    }

    /// Returns the name that the player should see: the `display_name` from the actors sheet or else
    /// the `actor_name`, in the player's language.
    #[func(gd_self)]
    fn get_display_name(this: Gd<Self>) -> GString {
        let name = names::of_string(&this.bind().effective_name());
        super::response::display_name(actor_id(this.instance_id()), &name, false)
    }

    /// Returns true if the actor is playing a response, or is in a conversation that is not paused. A
    /// concept with the priority `nopriority` does not count.
    #[func(gd_self)]
    fn is_busy(this: Gd<Self>) -> bool {
        let id = actor_id(this.instance_id());
        RUNTIME.with(|engine| engine.is_busy(id) && !engine.is_in_transit(id))
    }

    /// Ends the actor's current response now, and lets its follow-up (the `then` column) run. Call
    /// this to end a response whose `delay` is `manual`.
    #[func(gd_self)]
    fn finish(this: Gd<Self>) {
        engine::update(|engine| engine.finish(actor_id(this.instance_id())));
    }

    /// Interrupts the actor's current response. Unlike `finish`, this cancels the follow-up.
    #[func(gd_self)]
    fn stop(this: Gd<Self>) {
        voice::silence(actor_id(this.instance_id()));
        engine::update(|engine| engine.stop(actor_id(this.instance_id())));
    }

    /// Plays a response that another multiplayer peer chose, in this machine's language. `data` is
    /// the result of `GrsResponse.to_dictionary()` on that peer.
    ///
    /// No rule is chosen, no fact is written and no follow-up is sent. Returns an error if `data`
    /// is malformed, or names a line that no loaded database has.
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

    // The subtitles call this. A `max_distance` of 0 means any, and a negative one the actor's reach.
    #[func(gd_self)]
    fn _can_hear(this: Gd<Self>, response: Gd<GrsResponse>, max_distance: f64) -> bool {
        let radius = (max_distance >= 0.0).then_some(if max_distance > 0.0 {
            max_distance
        } else {
            f64::INFINITY
        });
        RUNTIME.can_hear(
            &GodotHost,
            actor_id(this.instance_id()),
            &response.bind().source(),
            radius,
        )
    }

    // The speech bubbles and the driver call this to find their actor.
    #[func]
    fn _nearest_to(node: Gd<Node>) -> Option<Gd<Self>> {
        Self::nearest_to(node)
    }

    // The driver calls this for a `sound` step. Returns the clip's seconds, or -1 if there is no
    // clip to play.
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
        actor_cache::set_extra_facts(self.id(), &value.0);
        self.extra_facts = value;
    }

    #[func]
    fn set_talk_group(&mut self, value: GString) {
        self.talk_group = value;
        self.refresh();
    }

    #[func]
    fn set_talk_radius(&mut self, value: f64) {
        self.talk_radius = value;
        self.refresh();
    }

    #[func]
    fn set_channels(&mut self, value: PackedStringArray) {
        self.channels = value;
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
        self.flush_signals();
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
        if !actor_cache::is_present(id)
            && !this.is_inside_tree()
            && this.bind().first_frame.is_none()
        {
            godot_error!(
                "GRS: `{}` was dispatched before its actor entered the scene tree.",
                query.concept
            );
            return false;
        }
        RUNTIME.dispatch(&GodotHost, id, query)
    }

    /// Finds the actor nearest to a node. It searches below each ancestor in turn, shallow nodes
    /// first.
    pub fn nearest_to(start: Gd<Node>) -> Option<Gd<Self>> {
        let mut searched = None;
        for ancestor in self_and_ancestors(Some(start)) {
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
