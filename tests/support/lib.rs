//! [`TestHost`] plays the engine from sheets, as a tool or a game would drive it.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::{Arc, Weak};

use grs_core::database::{Database, Literal};
use grs_core::layer::{Call, LayerKind};
use grs_core::{
    ActorId, ActorProfile, ConversationChange, Ending, Engine, Event, Explanation, Host,
    LocalisedLine, Message, Name, Performed, PlayId, Position, Query, Response, RunningVerb,
    Runtime, Space, StoreId, Time, Trace, Value, Verdict,
};
use grs_import::{Code, Compiled, Diagnostic, MemoryFolder, stored};
use grs_mind::{Reaction, Stimulus};
use grs_social::{Change, Changes};
use grs_story::StoryEvent;
use grs_studio::debugger::Recorder;

pub mod parsers;
mod performer;
mod social;
mod story;
pub mod workbooks;

const LINTS: [Code; 11] = [
    Code::Contradiction,
    Code::AlwaysBeaten,
    Code::UnusedConcept,
    Code::UnusedCriterion,
    Code::UnusedGroup,
    Code::UnansweredThen,
    Code::EndlessChain,
    Code::MixedTypes,
    Code::UnknownFact,
    Code::SimilarName,
    Code::BadPlaceholder,
];

/// Makes a list of facts, as in `facts! { hp: 3, map: "harbour" }`.
#[macro_export]
macro_rules! facts {
    ($($name:ident: $value:expr),* $(,)?) => {
        vec![$((grs_core::Name::new(stringify!($name)), $crate::IntoValue::value($value))),*]
    };
}

pub trait IntoValue {
    fn value(self) -> Value;
}

macro_rules! into_value {
    ($($from:ty => $make:expr,)*) => {
        $(impl IntoValue for $from {
            fn value(self) -> Value {
                $make(self)
            }
        })*
    };
}

into_value! {
    bool => Value::Bool,
    i64 => Value::Int,
    f64 => Value::Float,
    &str => Value::text,
}

/// Compiles sheets written as one text. A line such as `== facts` starts `facts.csv`, and lines
/// before any such line go into `rules.csv`. Indentation is dropped.
pub fn compile(sheets: &str) -> Compiled {
    compile_over(sheets, None)
}

/// Compiles sheets like [`compile`], in a folder that holds the `.tres` of its last build.
pub fn compile_over(sheets: &str, last_build: Option<&str>) -> Compiled {
    let mut files: Vec<(String, String)> = Vec::new();
    for line in sheets.trim().lines().map(|line| line.trim_start_matches(' ')) {
        match (line.strip_prefix("== "), files.last_mut()) {
            (Some(name), _) => files.push((format!("{name}.csv"), String::new())),
            (None, Some((_, text))) => *text += &format!("{line}\n"),
            (None, None) => files.push(("rules.csv".into(), format!("{line}\n"))),
        }
    }
    files.extend(last_build.map(|text| ("grs.tres".into(), text.into())));
    let files: Vec<(&str, &String)> = files.iter().map(|(name, text)| (&**name, text)).collect();
    grs_import::compile(&MemoryFolder(&files))
}

/// Returns each diagnostic as `code file:cell`. Lints are left out, since a sheet that is cut down
/// to show one thing has unused parts.
pub fn places(compiled: &Compiled) -> Vec<String> {
    compiled.diagnostics.iter().filter(|it| !LINTS.contains(&it.code)).map(place).collect()
}

/// Returns every diagnostic, lints included, as `code file:cell`.
pub fn all_places(compiled: &Compiled) -> Vec<String> {
    compiled.diagnostics.iter().map(place).collect()
}

fn place(it: &Diagnostic) -> String {
    let tab = if it.tab.is_empty() { String::new() } else { format!("[{}]", it.tab) };
    format!("{} {}{tab}:{}{}", it.code.as_str(), it.file, it.column, it.row)
}

/// Returns the database as a game gets it: compiled, stored and read back.
pub fn database(sheets: &str) -> Database {
    let compiled = compile(sheets);
    let database = compiled.database.unwrap_or_else(|| panic!("{:#?}", compiled.diagnostics));
    let read_back = stored::decode("test.tres", stored::FORMAT_VERSION, &stored::encode(&database));
    assert_eq!(read_back.as_ref(), Ok(&database));
    database
}

pub type Facts = Vec<(Name, Value)>;

/// Stands in for the game's code. It is called with `None` for every signal, and with the verb's
/// name for each of the game's verbs.
pub type Script = Rc<dyn Fn(&TestHost, Option<&str>)>;

/// A verb with `waits`, which runs for as long as the host holds its token.
struct Running(Weak<()>);

impl RunningVerb for Running {
    fn is_over(&self) -> bool {
        self.0.strong_count() == 0
    }
}

pub struct TestHost {
    pub runtime: Runtime,
    names: RefCell<Vec<String>>,
    positions: RefCell<HashMap<ActorId, f64>>,
    /// Actors whose sight is blocked.
    pub blind: RefCell<Vec<ActorId>>,
    /// The changes that the Social layer has announced.
    pub changes: RefCell<Vec<Change>>,
    /// The events that the Story layer has announced.
    pub story_events: RefCell<Vec<StoryEvent>>,
    pub extra_stores: RefCell<Vec<StoreId>>,
    pub responses: RefCell<Vec<Arc<Response>>>,
    pub finished: RefCell<Vec<PlayId>>,
    pub problems: RefCell<Vec<String>>,
    /// The game's verbs that have run. Every verb exists but `unregistered`, and `panic true`
    /// panics.
    pub performed: RefCell<Vec<String>>,
    running: RefCell<Vec<Arc<()>>>,
    /// How many times an actor has been asked a query.
    pub queries: Cell<usize>,
    /// The game's end of the debugger, which nobody watches at first.
    pub recorder: RefCell<Recorder>,
    pub script: RefCell<Option<Script>>,
    /// The translations by their source text, and the language that they are in.
    pub translations: RefCell<HashMap<String, String>>,
    pub language: RefCell<String>,
    step_log: RefCell<performer::StepLog>,
    log: RefCell<Vec<String>>,
    heard: RefCell<Vec<String>>,
}

#[derive(Clone, Copy)]
pub struct Actor<'a> {
    host: &'a TestHost,
    pub id: ActorId,
}

impl TestHost {
    pub const RADIUS: f64 = 10.0;

    pub fn new(sheets: &str) -> Self {
        Self::seeded(sheets, 1)
    }

    pub fn seeded(sheets: &str, seed: u64) -> Self {
        let host = Self::with_layers(seed, &grs_import::LAYERS);
        host.load("game", sheets);
        host
    }

    /// Makes a host with these layers and no database.
    pub fn with_layers(seed: u64, layers: &[&'static LayerKind]) -> Self {
        Self {
            runtime: Runtime::new(seed, layers),
            names: RefCell::default(),
            positions: RefCell::default(),
            blind: RefCell::default(),
            changes: RefCell::default(),
            story_events: RefCell::default(),
            extra_stores: RefCell::default(),
            responses: RefCell::default(),
            finished: RefCell::default(),
            problems: RefCell::default(),
            performed: RefCell::default(),
            running: RefCell::default(),
            queries: Cell::default(),
            translations: RefCell::default(),
            language: RefCell::default(),
            recorder: RefCell::default(),
            script: RefCell::default(),
            step_log: RefCell::default(),
            log: RefCell::default(),
            heard: RefCell::default(),
        }
    }

    pub fn load(&self, folder: &str, sheets: &str) {
        assert_eq!(self.engine(|engine| engine.load(folder, Arc::new(database(sheets)))), Ok(()));
    }

    pub fn engine<T>(&self, work: impl FnOnce(&mut Engine) -> T) -> T {
        self.runtime.update(self, work).expect("nothing nests in this host")
    }

    pub fn save_bytes(&self) -> Vec<u8> {
        self.runtime.with(|engine| engine.save_packed()).expect("any state can be saved").to_bytes()
    }

    pub fn load_bytes(&self, bytes: &[u8]) -> Result<(), grs_core::SaveError> {
        self.engine(|engine| engine.load_packed(&grs_core::Packed::from_bytes(bytes)?))
    }

    pub fn actor(&self, name: &str) -> Actor<'_> {
        self.actor_with(ActorProfile { memory_id: None, ..ActorProfile::named(name) })
    }

    pub fn actor_in(&self, name: &str, talk_group: &str) -> Actor<'_> {
        self.actor_with(ActorProfile { talk_group: talk_group.into(), ..ActorProfile::named(name) })
    }

    pub fn actor_with(&self, profile: ActorProfile) -> Actor<'_> {
        self.names.borrow_mut().push(profile.name.to_string());
        let actor = Actor { host: self, id: ActorId(self.names.borrow().len() as u64) };
        self.engine(|engine| {
            engine.add_store(actor.store());
            engine.add_actor(actor.id, actor.store());
        });
        self.runtime.enter(self, actor.id, profile);
        actor
    }

    pub fn set(&self, store: StoreId, facts: Facts) {
        self.engine(|engine| {
            engine.add_store(store);
            for (name, value) in facts {
                engine.write_fact(store, name, Some(value), Time::ZERO);
            }
        });
    }

    pub fn world_fact(&self, name: &str) -> Option<Value> {
        self.runtime.read_fact(self, StoreId::DEFAULT_WORLD, &name.into())
    }

    pub fn advance(&self, seconds: f64) {
        self.runtime.advance(self, seconds, || true);
    }

    /// Finishes the verbs with `waits` that are running, and returns how many there were.
    pub fn finish_verbs(&self) -> usize {
        let count = self.running.take().len();
        self.advance(0.0);
        count
    }

    /// Asserts that the only problem since the last call is one dropped loop, and returns it.
    #[track_caller]
    pub fn dropped_loop(&self) -> String {
        let mut problems = self.problems.take();
        assert!(
            matches!(&problems[..], [it] if it.contains("a loop was dropped")),
            "{problems:#?}"
        );
        problems.remove(0)
    }

    /// Returns the texts that started since the last call.
    pub fn heard(&self) -> Vec<String> {
        self.heard.take()
    }

    /// Returns the events since the last call, as `TIME WHO: TEXT`, `TIME end TEXT` or
    /// `TIME cut TEXT`.
    pub fn log(&self) -> Vec<String> {
        self.log.take()
    }

    fn run_script(&self, verb: Option<&str>) {
        let script = self.script.borrow().clone();
        script.into_iter().for_each(|script| script(self, verb));
    }

    /// Returns the actor in the scene that has this id.
    pub fn with_id(&self, id: &str) -> Actor<'_> {
        let holder = self.runtime.with(|engine| engine.holder_of(&id.into()));
        Actor { host: self, id: holder.unwrap_or_else(|| panic!("nobody has the id {id}")) }
    }

    pub fn actor_name(&self, actor: ActorId) -> String {
        self.names.borrow()[actor.0 as usize - 1].clone()
    }

    pub fn last(&self) -> Arc<Response> {
        self.responses.borrow().last().cloned().expect("nothing has been said")
    }
}

impl Actor<'_> {
    pub fn store(self) -> StoreId {
        StoreId(self.id.0)
    }

    pub fn at(self, x: f64) -> Self {
        self.host.positions.borrow_mut().insert(self.id, x);
        self
    }

    pub fn knowing(self, facts: Facts) -> Self {
        self.host.set(self.store(), facts);
        self
    }

    pub fn fact(self, name: &str) -> Option<Value> {
        self.host.runtime.read_fact(self.host, self.store(), &name.into())
    }

    pub fn send(self, concept: &str) -> bool {
        self.send_with(concept, Vec::new())
    }

    pub fn send_with(self, concept: &str, facts: Facts) -> bool {
        self.host.runtime.dispatch(self.host, self.id, &Query::new(concept, facts))
    }

    /// Sends a query and finishes the answer at once. Returns its texts, joined by `+`.
    pub fn reply_with(self, concept: &str, facts: Facts) -> String {
        self.host.heard();
        self.send_with(concept, facts);
        self.finish();
        self.host.heard().join("+")
    }

    pub fn reply(self, concept: &str) -> String {
        self.reply_with(concept, Vec::new())
    }

    /// Sends a concept `count` times and joins the replies, with `-` for silence.
    pub fn replies(self, concept: &str, count: usize) -> String {
        let or_dash = |text: String| if text.is_empty() { "-".into() } else { text };
        (0..count).map(|_| or_dash(self.reply(concept))).collect()
    }

    pub fn explain(self, concept: &str, facts: Facts) -> Explanation {
        let query = Query::new(concept, facts);
        self.host.runtime.explain(self.host, self.id, &query).expect("the actor exists")
    }

    pub fn with_mind(self) -> Self {
        self.host.engine(|engine| engine.set_member(self.id, &grs_mind::MIND, true));
        self
    }

    pub fn react(self, stimulus: &Stimulus) -> Arc<Reaction> {
        grs_mind::react(&self.host.runtime, self.host, self.id, stimulus)
    }

    /// Has Ann type a text at this actor, and returns its reaction.
    pub fn hears(self, text: &str) -> Arc<Reaction> {
        self.react(&Stimulus::say("Ann", text))
    }

    pub fn is_busy(self) -> bool {
        self.host.engine(|engine| engine.is_busy(self.id))
    }

    pub fn set_paused(self, is_paused: bool) {
        self.host.engine(|engine| engine.set_paused(self.id, is_paused));
    }

    pub fn finish(self) {
        self.host.engine(|engine| engine.finish(self.id));
    }

    pub fn stop(self) {
        self.host.engine(|engine| engine.stop(self.id));
    }

    pub fn remove(self) {
        self.host.engine(|engine| engine.remove_actor(self.id));
    }
}

impl Host for TestHost {
    fn deliver(&self, events: Vec<Event>) {
        let now = self.runtime.with(|engine| engine.clock());
        self.runtime.with(|engine| self.recorder.borrow_mut().hear(&events, engine));
        for event in events {
            match event {
                Event::Started(response) => {
                    let who = self.actor_name(response.actor);
                    self.log.borrow_mut().push(format!("{now} {who}: {}", response.text));
                    self.heard.borrow_mut().push(response.text.clone());
                    self.responses.borrow_mut().push(response);
                }
                Event::Finished { play, ending } => {
                    self.finished.borrow_mut().push(play);
                    let responses = self.responses.borrow();
                    let ended = responses.iter().rfind(|it| it.play == play).expect("it started");
                    let how = if ending == Ending::Interrupted { "cut" } else { "end" };
                    self.log.borrow_mut().push(format!("{now} {how} {}", ended.text));
                }
                Event::Problem(problem) => self.problems.borrow_mut().push(problem.to_string()),
                Event::LayerEvent(actor, event) => {
                    let event = &*event as &dyn std::any::Any;
                    self.story_events.borrow_mut().extend(event.downcast_ref().cloned());
                    event.downcast_ref().into_iter().for_each(|it| self.follow(actor, now, it));
                    let changes = event.downcast_ref::<Changes>();
                    self.changes.borrow_mut().extend(changes.iter().flat_map(|it| it.0.clone()));
                }
                Event::Conversation(name, change) => {
                    let what = match change {
                        ConversationChange::Started => "starts",
                        ConversationChange::Paused(_) => "pauses",
                        ConversationChange::Resumed => "resumes",
                        ConversationChange::Completed => "completes",
                        ConversationChange::Lost(_) => "is lost",
                    };
                    self.log.borrow_mut().push(format!("{now} {name} {what}"));
                }
                Event::FactChanged { .. } => {}
            }
        }
        self.run_script(None);
    }

    fn observe(&self, _: &Query, asked: &[ActorId], _: Verdict) {
        self.queries.update(|count| count + asked.len());
        self.recorder.borrow_mut().count_query();
    }

    fn is_tracing(&self) -> bool {
        self.recorder.borrow().has_room()
    }

    fn trace(&self, trace: Trace) {
        self.runtime.with(|engine| self.recorder.borrow_mut().record(trace, engine));
    }

    fn compute(&self, _: StoreId, fact: &Name) -> Option<Value> {
        panic!("`{fact}` is not bound; bindings are tested in Godot")
    }

    fn perform(&self, call: &Call) -> bool {
        let arguments: Vec<_> = call.arguments.iter().map(|it| Literal(it).to_string()).collect();
        self.performed.borrow_mut().push(format!("{}({})", call.verb, arguments.join(", ")));
        assert_ne!(self.performed.borrow().last().map(String::as_str), Some("panic(true)"));
        self.run_script(Some(call.verb.as_str()));
        call.verb.as_str() != "unregistered"
    }

    fn start(&self, call: &Call) -> Performed {
        if !self.perform(call) {
            return Performed::Unknown;
        }
        let token = Arc::new(());
        self.running.borrow_mut().push(Arc::clone(&token));
        Performed::Running(Arc::new(Running(Arc::downgrade(&token))))
    }

    fn translate(&self, _: ActorId, message: &Message) -> LocalisedLine {
        let translation = self.translations.borrow().get(message.cue.text).cloned();
        let language = translation.as_ref().map(|_| self.language.borrow().as_str().into());
        LocalisedLine { translation, language, ..LocalisedLine::default() }
    }

    fn extra_stores(&self, _: ActorId) -> Vec<StoreId> {
        self.extra_stores.borrow().clone()
    }

    fn position(&self, actor: ActorId) -> Option<Position> {
        let x = *self.positions.borrow().get(&actor)?;
        Some(Position { space: Space::Flat, point: [x, 0.0, 0.0] })
    }

    fn default_radius(&self, _: Space) -> f64 {
        Self::RADIUS
    }

    fn can_see(&self, watcher: ActorId, _: ActorId) -> bool {
        !self.blind.borrow().contains(&watcher)
    }

    fn is_leaving(&self, _: ActorId) -> bool {
        false
    }
}
