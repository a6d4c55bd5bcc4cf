use godot::classes::AudioStream;
use godot::classes::notify::NodeNotification;
use godot::global::Error;
use godot::prelude::*;
use grs_core::Performed;
use grs_core::layer::Call;
use grs_core::{Engine, Query, StoreId, Tick, limits};

use super::database::{GrsDatabase, live_reload};
use super::own_facts::OwnFacts;
use super::query::GrsQuery;
use super::verbs::{VerbHandler, Verbs};
use super::{GrsActor, GrsFactDictionary, GrsResponse};
use crate::arguments::FactTable;
use crate::host::GodotHost;
use crate::ids::object;
use crate::runtime::RUNTIME;
use crate::{
    autoload, clips, convert, engine, files, names, process, saves, settings, tree_exit, voice,
};

/// The class of the `GRS` autoload, which holds the databases, the world's facts, the game clock
/// and saves.
///
/// Enabling the plugin adds the autoload. Use it through the name `GRS`, as in
/// `GRS.facts.set_fact("night", true)`, and do not make another.
#[derive(GodotClass)]
#[class(base = Node)]
pub struct GrsSystem {
    /// The world's facts, which every actor's rules can read. A query's or an actor's fact of the
    /// same name wins over one here.
    #[var(get, no_set)]
    facts: PhantomVar<Option<Gd<GrsFactDictionary>>>,

    /// If true, GRS's time passes by itself, following `Engine.time_scale`. The game clock stops
    /// while this node is paused, and each actor stops while its own node is paused. Switch this
    /// off to move time on yourself with `advance()`.
    #[var]
    auto_advance: bool,

    /// The locale of the recordings, if the player wants the voices in another language than the
    /// text. If it is empty, the voices follow the text.
    #[var(get, set)]
    voice_locale: PhantomVar<GString>,

    own_facts: OwnFacts,
    verbs: Verbs,
    is_autoload: bool,
    has_started: bool,
    base: Base<Node>,
}

#[godot_api]
impl INode for GrsSystem {
    fn init(base: Base<Node>) -> Self {
        let own_facts = OwnFacts::new(&base);
        let is_autoload = autoload::node().is_none();
        if is_autoload {
            autoload::set(base.to_init_gd().instance_id());
            RUNTIME.with(|engine| engine.set_world_store(own_facts.store));
        }
        let facts = PhantomVar::default();
        Self {
            facts,
            auto_advance: is_autoload,
            voice_locale: PhantomVar::default(),
            own_facts,
            verbs: Verbs::default(),
            is_autoload,
            has_started: false,
            base,
        }
    }

    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE if !self.is_autoload => {
                godot_error!(
                    "GRS: a game has one GrsSystem, the GRS autoload. Remove this other one."
                );
            }
            _ if !self.is_autoload => {}
            NodeNotification::ENTER_TREE if !self.has_started => {
                self.has_started = true;
                let _unbound = self.base_mut();
                settings::databases().iter().for_each(load_listed_database);
            }
            NodeNotification::READY | NodeNotification::PAUSED | NodeNotification::UNPAUSED => {
                self.follow_pause();
            }
            NodeNotification::CHILD_ORDER_CHANGED => {
                if let Some((_, store)) = OwnFacts::follow(self, |this| &mut this.own_facts) {
                    RUNTIME.with(|engine| engine.set_world_store(store));
                }
            }
            NodeNotification::PREDELETE => {
                RUNTIME.with(|engine| engine.set_world_store(StoreId::DEFAULT_WORLD));
                self.own_facts.close();
            }
            _ => {}
        }
    }

    #[func(gd_self)]
    fn process(this: Gd<Self>, delta: f64) {
        if this.bind().auto_advance {
            // A handler that pauses the game holds back the rest of this frame's replies too.
            let is_running =
                || this.is_instance_valid() && this.is_inside_tree() && this.can_process();
            RUNTIME.tick(&GodotHost, delta, Tick::Frame, is_running);
        }
    }
}

#[godot_api]
impl GrsSystem {
    /// Emitted when any actor starts a response, so that a subtitle box needs only one connection.
    #[signal]
    fn responded(response: Gd<GrsResponse>);

    /// Emitted when a conversation starts, before its first line.
    #[signal]
    fn conversation_started(name: GString);

    /// Emitted when a conversation has been cut off, and waits for its cast to be free again.
    #[signal]
    fn conversation_paused(name: GString);

    /// Emitted when a paused conversation picks up again, before its next line.
    #[signal]
    fn conversation_resumed(name: GString);

    /// Emitted exactly once for each `conversation_started`. `completed` is true if the conversation
    /// got to the end of its last line, and false if it was dropped, stopped or given up.
    #[signal]
    fn conversation_ended(name: GString, completed: bool);

    /// Loads a `GrsDatabase`, so that actors can use its rules. The rules of all loaded databases
    /// compete, and a later rule, group or concept replaces an earlier one of the same name.
    ///
    /// Loading a database from the same folder again replaces the old version, and keeps all that
    /// GRS remembers. A database with errors is refused, and nothing changes.
    #[func(gd_self)]
    fn load_database(_this: Gd<Self>, database: Option<Gd<Resource>>) -> Error {
        load(database)
    }

    /// Unloads a database, or the loaded database that came from the same folder. GRS still
    /// remembers which of its lines were said.
    #[func(gd_self)]
    fn unload_database(_this: Gd<Self>, database: Option<Gd<Resource>>) {
        let Some(database) = convert::or_report(GrsDatabase::expect(database)) else { return };
        let folder = database.bind().identity();
        live_reload::forget(&folder);
        files::note_database(&folder, false);
        convert::or_report(
            RUNTIME.with(|engine| engine.unload(&folder)).map_err(|it| it.to_string()),
        );
    }

    /// Sends a `GrsQuery` to its actor. Returns true if a rule fired, even a rule with no
    /// responses. Returns false if none did, or if the query has to wait for its turn.
    #[func(gd_self)]
    fn dispatch(_this: Gd<Self>, query: Option<Gd<GrsQuery>>) -> bool {
        let query = query.ok_or_else(|| "GRS.dispatch() needs a GrsQuery, and got null.".into());
        convert::or_report(query).is_some_and(GrsQuery::dispatch)
    }

    /// Puts a concept to every actor, and plays only the best answer. If `group` is given, only the
    /// actors that are in that node group, or whose parent is, are asked. Returns the actor that
    /// answered, or null.
    #[func(gd_self)]
    fn dispatch_any(
        _this: Gd<Self>,
        concept: StringName,
        #[opt(default = &FactTable::none())] facts: FactTable,
        #[opt(default = "")] group: StringName,
    ) -> Option<Gd<GrsActor>> {
        if !process::require_main_thread("dispatch_any") {
            return None;
        }
        let is_member = |actor: &Gd<Node>| {
            actor.is_in_group(&group) || actor.get_parent().is_some_and(|it| it.is_in_group(&group))
        };
        let mut asked = RUNTIME.with(|engine| engine.present_actors());
        if !group.is_empty() {
            asked.retain(|actor| object(actor.0).as_ref().is_some_and(is_member));
        }
        let query = Query::new(names::of_string_name(&concept), convert::facts(&facts.0));
        object(RUNTIME.dispatch_any(&GodotHost, &asked, &query)?.0)
    }

    /// Starts a conversation by its name, whatever its concept. Every line sees `facts`. Returns false
    /// if the conversation's criteria fail, if it is spent or already under way, or if its cast is not
    /// there and free.
    ///
    /// If the cast has `self`, pass that actor as the fact `who`. Otherwise the first actor that fits
    /// gets the part.
    #[func(gd_self)]
    fn start_conversation(
        _this: Gd<Self>,
        name: StringName,
        #[opt(default = &FactTable::none())] facts: FactTable,
    ) -> bool {
        process::require_main_thread("start_conversation")
            && RUNTIME.start_conversation(
                &GodotHost,
                &names::of_string_name(&name),
                convert::facts(&facts.0),
            )
    }

    /// Ends a conversation that is being held or is paused, and interrupts its line. The conversation
    /// does not resume.
    #[func(gd_self)]
    fn stop_conversation(_this: Gd<Self>, name: StringName) {
        engine::update(|engine| engine.stop_conversation(&names::of_string_name(&name)));
    }

    /// Makes a verb in the sheets' `effects` column call `callable`. List the verb in a verbs sheet
    /// too.
    ///
    /// The callable gets the speaking `GrsActor`, and then the effect's arguments: for the effect
    /// `heal 5`, it is called with the speaker and 5. Registering a verb again replaces its
    /// callable, and an empty `Callable()` removes it.
    ///
    /// If the verbs sheet has `yes` under `waits`, the row's other effects and its talk or conversation
    /// wait for as long as the callable awaits. A callable may also return a `Signal` to wait for.
    #[func]
    fn register_effect(&mut self, name: StringName, callable: Callable) {
        self.verbs.register(names::of_string_name(&name), &callable);
    }

    #[func]
    fn get_voice_locale(&self) -> GString {
        clips::voice_locale().as_str().into()
    }

    #[func]
    fn set_voice_locale(&self, locale: GString) {
        clips::set_voice_locale(locale.to_string());
    }

    /// Loads an audio clip whose path came from a sheet, such as a response's `audio` or a `sound`
    /// step's `text`, so that you can play it yourself. Unlike `load()`, this reads a mod's plain
    /// .ogg, .wav and .mp3 files, and never runs a mod's script. Returns null if there is no such
    /// clip.
    #[func(gd_self)]
    fn load_clip(_this: Gd<Self>, path: GString) -> Option<Gd<AudioStream>> {
        clips::load(&path.to_string())
    }

    /// Returns the actor with this `actor_name`, or null if there is none. If several share the
    /// name, this returns the first to have entered the tree.
    #[func(gd_self)]
    fn get_actor(_this: Gd<Self>, name: StringName) -> Option<Gd<GrsActor>> {
        object(RUNTIME.find_actor(&GodotHost, &names::of_string_name(&name))?.0)
    }

    /// Returns every actor in the scene tree that is not disabled, in the order they entered the
    /// tree.
    #[func(gd_self)]
    fn get_actors(_this: Gd<Self>) -> Array<Gd<GrsActor>> {
        let present = RUNTIME.with(|engine| engine.present_actors());
        present.into_iter().filter_map(|actor| object(actor.0)).collect()
    }

    /// Interrupts every response, ends every conversation, and drops pending follow-ups and waiting
    /// queries. Call this before a cutscene, for example.
    #[func(gd_self)]
    fn stop_all(_this: Gd<Self>) {
        voice::silence_all();
        engine::update(Engine::stop_all);
    }

    /// Starts a new game. This calls `stop_all()`, forgets all that was said and written, and
    /// restores every dictionary's `initial_facts`. The loaded databases, the actors, bound facts,
    /// the clock and the random generator stay as they are.
    #[func(gd_self)]
    fn reset(_this: Gd<Self>) {
        voice::silence_all();
        engine::update_between_steps(Engine::reset);
    }

    /// Saves all that GRS remembers to a file, such as `user://game.save`. You can call this at any
    /// moment and on any thread. If writing fails, or the file is read-only, this returns an error
    /// and any earlier file stays whole.
    #[func(gd_self)]
    fn save_file(_this: Gd<Self>, path: GString) -> Error {
        saves::to_file(&path)
    }

    /// Loads a file that `save_file()` wrote. Returns `ERR_FILE_NOT_FOUND` if there is no such
    /// file. If the file is damaged or comes from a newer GRS, this prints the reason, returns an
    /// error and changes nothing.
    #[func(gd_self)]
    fn load_file(_this: Gd<Self>, path: GString) -> Error {
        saves::from_file(&path)
    }

    /// Returns all that GRS remembers as compact bytes with a checksum, to put inside your game's
    /// own save file.
    #[func(gd_self)]
    fn save_bytes(_this: Gd<Self>) -> PackedByteArray {
        saves::to_bytes().map(PackedByteArray::from).unwrap_or_default()
    }

    /// Loads a save that `save_bytes()` returned. If the save is damaged or comes from a newer GRS,
    /// this prints the reason, returns an error and changes nothing.
    #[func(gd_self)]
    fn load_bytes(_this: Gd<Self>, bytes: PackedByteArray) -> Error {
        saves::from_bytes(bytes.as_slice())
    }

    /// Returns all that GRS remembers as a dictionary, which survives being converted to JSON and
    /// back. This form is readable, but larger and slower than `save_bytes()`.
    #[func(gd_self)]
    fn save_state(_this: Gd<Self>) -> VarDictionary {
        saves::to_dictionary()
    }

    /// Loads a save that `save_state()` returned. Like every load, this interrupts the responses
    /// that are playing, and resumes those in the save. If the save is damaged or comes from a
    /// newer GRS, this prints the reason, returns an error and changes nothing.
    #[func(gd_self)]
    fn load_state(_this: Gd<Self>, state: Variant) -> Error {
        saves::from_dictionary(&state)
    }

    /// Erases all that GRS keeps under a `save_id`: the character's facts and history, its death
    /// and its body, its feelings, and what others feel and know about it.
    ///
    /// Call this for a spawned character that will never come back, before or after freeing it. If
    /// the character stays in the scene, it starts afresh.
    #[func(gd_self)]
    fn forget(_this: Gd<Self>, save_id: StringName) {
        let id = names::of_string_name(&save_id);
        engine::update_between_steps(|engine| engine.forget(&id));
    }

    /// Seeds GRS's own random generator, and restarts the idle timers. The same seed and the same
    /// calls then give the same lines. Godot's random generator is not affected.
    #[func(gd_self)]
    fn set_seed(_this: Gd<Self>, seed: i64) {
        RUNTIME.with(|engine| engine.set_seed(seed.cast_unsigned()));
    }

    /// Moves the game clock on by `seconds`, and runs everything that falls due in time order, so
    /// one long step has the same result as many short ones. Use this when `auto_advance` is off,
    /// or to skip time.
    #[func(gd_self)]
    fn advance(_this: Gd<Self>, seconds: f64) {
        if !(0.0..=limits::SECONDS).contains(&seconds) {
            godot_error!("GRS: advance() takes 0 to {} seconds, not {seconds}.", limits::SECONDS);
        } else if process::require_main_thread("advance") {
            RUNTIME.advance(&GodotHost, seconds, || true);
        }
    }

    /// Returns the time on GRS's game clock, in seconds.
    #[func(gd_self)]
    fn get_time(_this: Gd<Self>) -> f64 {
        RUNTIME.with(|engine| engine.clock().seconds())
    }

    #[func(gd_self)]
    fn _process_paused(this: Gd<Self>) {
        let is_paused = || this.is_instance_valid() && crate::tree::is_paused(this.upcast_ref());
        if is_paused() && this.bind().auto_advance {
            RUNTIME.tick(&GodotHost, this.get_process_delta_time(), Tick::PausedFrame, is_paused);
        }
    }

    #[func]
    fn _flush_signals() {
        engine::flush_signals();
    }

    #[func]
    fn _watch_detached() {
        tree_exit::watch_detached();
    }

    #[func]
    fn _check_detached() {
        tree_exit::check_detached();
    }

    #[func]
    fn _end_scene() {
        tree_exit::end_scene();
    }

    #[func]
    fn get_facts(&self) -> Option<Gd<GrsFactDictionary>> {
        self.own_facts.get()
    }
}

impl GrsSystem {
    /// Connects the tree's `process_frame` while this node is paused, to drive the actors that are
    /// not paused.
    fn follow_pause(&self) {
        let Some(mut tree) = self.base().get_tree_or_null() else { return };
        let process = self.base().callable("_process_paused");
        match (self.base().can_process(), tree.is_connected("process_frame", &process)) {
            (false, false) => _ = tree.connect("process_frame", &process),
            (true, true) => tree.disconnect("process_frame", &process),
            _ => {}
        }
    }

    /// Calls the callable that the game registered for a verb. Returns whether there is one.
    pub fn perform(call: &Call) -> bool {
        Self::handler_for(call).map(|handler| handler.perform(call)).is_some()
    }

    pub fn start(call: &Call) -> Performed {
        Self::handler_for(call).map_or(Performed::Unknown, |handler| handler.start(call))
    }

    fn handler_for(call: &Call) -> Option<VerbHandler> {
        object::<Self>(autoload::id())?.bind().verbs.handler(&call.verb)
    }
}

fn load(resource: Option<Gd<Resource>>) -> Error {
    let Some(mut database) = convert::or_report(GrsDatabase::expect(resource)) else {
        return Error::ERR_INVALID_PARAMETER;
    };
    let folder = database.bind().identity();
    let contents = database.bind_mut().contents();
    let loaded = contents.and_then(|contents| {
        RUNTIME.with(|engine| engine.load(&folder, contents)).map_err(|error| error.to_string())
    });
    let loaded = loaded
        .map(|()| files::note_database(&folder, database.bind().is_in_project()))
        .map(|()| live_reload::watch(&folder, &database))
        .map_err(|why| format!("the database of {folder} was not loaded.\n{why}"));
    convert::error_code(loaded)
}

fn load_listed_database(path: &GString) {
    match try_load::<Resource>(path) {
        Ok(resource) => _ = load(Some(resource)),
        Err(_) => godot_error!(
            "GRS: the project setting grs/databases lists {path}, which cannot be loaded."
        ),
    }
}
