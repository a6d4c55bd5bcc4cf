//! What an optional layer is: sheets, facts, verbs and a section of the save.
//!
//! A [`Layer`] is made from the loaded databases and changes only with them. All else it keeps in
//! [`Section`]s: one for each actor, which goes from scene to scene and into saves with the actor's
//! facts, and one for the world. An actor that has joined no layer pays for none.

mod amending;
mod grid;
mod helpers;
mod position_cache;
mod who;

use std::any::Any;
use std::borrow::Cow;
use std::fmt::Debug;
use std::sync::Arc;

pub use amending::SharedNames;
pub use grid::{Cell, Grid};
pub use helpers::{after, excerpt, round_to_millionths, under, with_nearest};
pub use position_cache::PositionCache;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;
pub use who::Who;

use crate::database::{Database, FactKind, FollowUp, Literal, Renames, Swap};
use crate::engine::Cause;
pub use crate::engine::{
    ActorRef, AsText, Compact, Exact, GatheredFacts, Prompt, SAYING, Stored, TALK_PRIORITY, Talker,
    Touched, Turn, Wait, Work,
};
pub use crate::runtime::LayerContext;
use crate::{ActorId, Engine, Name, Problem, Query, Refusal, Response, Selection, Value};

/// What is known of a layer before any sheet is read.
pub struct LayerKind {
    /// The layer's key in a save.
    pub name: &'static str,
    /// The layer's class in Godot, for messages.
    pub node: &'static str,
    /// What an actor needs in order to join the layer. It completes the message "the actor has no
    /// ...".
    pub requirement: &'static str,
    /// Whether turns pass for the layer's members.
    pub counts_turns: bool,
    pub verbs: &'static [VerbKind],
    pub facts: &'static [FactFamily],
    /// Tells whether a database has any of the layer's sheets.
    pub has_sheets: fn(&Database) -> bool,
    /// Builds the layer from the loaded databases. Later databases replace what earlier ones say.
    pub link: fn(&[&Database]) -> Arc<dyn Layer>,
    /// Reads an actor's section from a save. Use [`read_section`], or [`unread`] if the layer has
    /// no such section.
    pub read_actor_section: SectionReader,
    pub read_world_section: SectionReader,
}

pub type SectionReader = fn(&Stored) -> Result<Box<dyn Section>, String>;

pub struct VerbKind {
    pub name: &'static str,
    pub parameters: &'static [Parameter],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Parameter {
    Number,
    /// The argument names a thing of this kind.
    Named(&'static str),
    /// The argument names a thing of this kind, and may be left out. Optional parameters come last.
    Optional(&'static str),
    /// The argument is a count of these things, and may be left out.
    Count(&'static str),
}

impl VerbKind {
    pub fn takes(&self, count: usize) -> bool {
        let is_needed = |it: &&Parameter| matches!(it, Parameter::Number | Parameter::Named(_));
        let needed = self.parameters.iter().filter(is_needed);
        (needed.count()..=self.parameters.len()).contains(&count)
    }
}

/// A fact that a layer supplies. A name that ends in a dot stands for all facts with that prefix.
pub struct FactFamily {
    pub name: &'static str,
    /// The facts' type, or `None` if they may hold anything.
    pub kind: Option<FactKind>,
}

impl FactFamily {
    pub const fn of(name: &'static str, kind: FactKind) -> Self {
        Self { name, kind: Some(kind) }
    }
}

impl LayerKind {
    pub fn verb(&self, name: &Name) -> Option<&'static VerbKind> {
        self.verbs.iter().find(|verb| verb.name == name.folded())
    }

    pub fn family(&self, fact: &Name) -> Option<&'static FactFamily> {
        self.facts.iter().find(|family| match family.name.ends_with('.') {
            true => fact.folded().starts_with(family.name),
            false => fact.folded() == family.name,
        })
    }

    pub fn is_used_by(&self, database: &Database) -> bool {
        (self.has_sheets)(database)
            || database.effects().any(|it| !it.is_the_games && self.verb(&it.verb).is_some())
    }
}

/// A layer's behaviour, built from the loaded databases. `fact`, `perform` and `refresh` are called
/// only for an actor that has joined the layer, except that anyone may use the verbs once
/// [`ActorId::NOBODY`] has joined.
pub trait Layer: Any + Send + Sync {
    /// Follows a change of one database in place, which spares linking all of them again. If it
    /// returns false, the layer is thrown away and linked afresh.
    fn amend(&mut self, _change: Swap) -> bool {
        false
    }

    /// Supplies one of the layer's facts as a query needs it. It is asked after the query's own
    /// facts and before any stored one.
    fn fact(&self, request: FactRequest, fact: &Name) -> Option<Cow<'_, Value>>;

    /// Runs one of the layer's verbs. `cause` is the query that was answered. It may return a query
    /// for the same actor, which is asked before the next effect.
    fn perform(&self, context: &LayerContext, call: &Call, cause: &Query) -> Option<Query>;

    /// Whether the verb is a payment, without which none of its row's effects may happen.
    fn is_payment(&self, _verb: &Name) -> bool {
        false
    }

    /// Checks that the effects of a row with a payment could all run now. It must change nothing.
    fn check_trade(&self, _context: &LayerContext, _calls: &[Call]) -> Result<(), Unpaid> {
        Ok(())
    }

    /// Whether the loaded sheets have what an effect from a save names. If not, the effect waits
    /// for them.
    fn knows(&self, _call: &Call) -> bool {
        true
    }

    /// Whether the game has set up what an effect from a save needs. If not, the effect waits.
    fn is_set_up_for(&self, _engine: &Engine, _call: &Call) -> bool {
        true
    }

    /// Puts the present names in place of former ones, in an actor's section or in the world's.
    fn rename(&self, _section: &mut dyn Any, _renames: &Renames) {}

    /// Returns a copy of the world's section, if the layer has a form of its own for a save as bytes.
    /// That comes back as [`Stored::Compact`]. The game waits for the copy, so it must be quick.
    fn compact(&self, _world: &dyn Any) -> Option<Box<dyn Compact>> {
        None
    }

    /// Merges a namesake's `earlier` section into an actor's `own`, as the actor takes over the
    /// namesake's memory.
    fn inherit(&self, _own: &mut dyn Any, _earlier: &dyn Any) {}

    /// Drops all that the world's section keeps of the character with this id.
    fn forget(&self, _engine: &mut Engine, _id: &Name) {}

    /// Returns how one of the layer's own concepts chooses among its rules, or `None` for the
    /// default.
    fn selection(&self, _concept: &Name) -> Option<Selection> {
        None
    }

    /// Returns the header and the text of the cell by which one of the layer's own rules leads on
    /// to another. The report of a loop quotes it.
    fn leading_cell(&self, _rule: &Name) -> Option<(&'static str, String)> {
        None
    }

    /// Called when the actor's section or the sheets have been replaced.
    fn refresh(&self, _engine: &mut Engine, _actor: ActorId) {}

    /// Called when the actor's alarm goes off. It may return a query for the actor.
    fn on_timer(&self, _engine: &mut Engine, _actor: ActorId) -> Option<Query> {
        None
    }

    /// Called when any actor has entered the scene, or has been set up anew in it.
    fn on_actor_entered(&self, _engine: &mut Engine, _actor: ActorId) {}

    /// Called when any actor has left the scene or been disabled, or when an object has left.
    fn on_actor_left(&self, _engine: &mut Engine, _actor: ActorId) {}

    /// Called when a member has joined or left a talk or a conversation, or faces another in it.
    /// The engine is in mid-change, so the layer should only note that it must look again.
    fn on_company_changed(&self, _engine: &mut Engine, _actor: ActorId) {}

    /// Called just before any actor is removed for good.
    fn on_actor_freed(&self, _engine: &mut Engine, _actor: ActorId) {}

    /// Called when the world's section or the sheets have been replaced, before [`Self::refresh`].
    fn refresh_world(self: Arc<Self>, _engine: &mut Engine) {}

    /// Called after [`Engine::mark_dirty`], once the host has had all events so far. It is never
    /// called while an [activity](LayerContext::enter) with the layer's name is under way.
    fn update(&self, _context: &LayerContext) {}
}

/// Why the effects of a row cannot all run.
pub struct Unpaid {
    pub why: String,
    /// The reason without any counts, so that one warning covers every try.
    pub reason_without_counts: String,
    /// The event to send to the game, if there is one.
    pub event: Option<Arc<dyn LayerEvent>>,
}

impl Unpaid {
    /// Queues the event for the game, and returns the reason.
    pub fn tell(self, engine: &mut Engine) -> String {
        self.event.into_iter().for_each(|event| engine.tell(ActorId::NOBODY, event));
        self.why
    }
}

impl From<String> for Unpaid {
    fn from(why: String) -> Self {
        Self { reason_without_counts: why.clone(), why, event: None }
    }
}

/// The actor and the query that a layer is asked to supply a fact for.
#[derive(Clone, Copy)]
pub struct FactRequest<'a> {
    pub engine: &'a Engine,
    pub actor: ActorId,
    /// The query that needs the fact, or `None` if the fact is read outside a query.
    pub query: Option<&'a Query>,
}

/// What a layer remembers of one actor, or of the world. Numbers in it must be [`Exact`].
pub trait Section: Any + Send + Sync {
    fn duplicate(&self) -> Box<dyn Section>;

    fn to_json(&self) -> Result<Json, String>;
    fn to_packed(&self) -> Result<Vec<u8>, String>;
}

impl<T: Any + Send + Sync + Clone + Serialize> Section for T {
    fn duplicate(&self) -> Box<dyn Section> {
        Box::new(self.clone())
    }

    fn to_json(&self) -> Result<Json, String> {
        serde_json::to_value(self).map_err(|error| error.to_string())
    }

    fn to_packed(&self) -> Result<Vec<u8>, String> {
        rmp_serde::to_vec_named(self).map_err(|error| error.to_string())
    }
}

impl Clone for Box<dyn Section> {
    fn clone(&self) -> Self {
        (**self).duplicate()
    }
}

pub fn read_section<T: Section + DeserializeOwned>(
    stored: &Stored,
) -> Result<Box<dyn Section>, String> {
    Ok(Box::new(stored.read::<T>()?))
}

/// Reads a section without interpreting it, so that the next save carries it along.
pub fn unread(stored: &Stored) -> Result<Box<dyn Section>, String> {
    read_section::<Json>(stored)
}

/// An event of a layer's own. The host receives it in order with the engine's events.
pub trait LayerEvent: Any + Debug + Send + Sync {}

/// An effect with its facts filled in.
#[derive(Clone, Debug)]
pub struct Call {
    /// The actor whose rule has the effect, or [`ActorId::NOBODY`].
    pub actor: ActorId,
    pub rule: Name,
    pub verb: Name,
    pub arguments: Vec<Value>,
    /// The fact that each argument came from, if any did.
    pub origins: Vec<Option<Name>>,
    pub is_the_games: bool,
    pub(crate) cause: Option<Cause>,
}

impl Call {
    /// Returns the argument at this index as a name.
    pub fn name(&self, place: usize) -> Option<Name> {
        Some(self.arguments.get(place)?.to_name())
    }

    pub fn number(&self, value: &Value) -> Result<f64, String> {
        let is_text =
            || format!("`{}` needs a number, and got {}.", self.verb, excerpt(Literal(value)));
        value.number().ok_or_else(is_text)
    }

    pub fn problem(&self, why: &str) -> Problem {
        Problem::OfLayer(format!("in the rule `{}`, {why}", self.rule))
    }
}

/// What sets a layer's query apart from a game's.
#[derive(Clone, Debug, Default)]
pub struct QueryOptions {
    pub policy: InterruptPolicy,
    /// Extra facts for the query. They are looked up after the query's own, and count as supplied
    /// by GRS.
    pub facts: Option<Arc<dyn LayerFacts>>,
    /// Whether a [`Mistype`] keeps every rule from firing.
    pub is_strict: bool,
    /// If this is set, only these rules may fire.
    pub only_rules: Option<Vec<Name>>,
    /// How to choose among the matching rules. `None` leaves that to the concept.
    pub selection: Option<Selection>,
    /// If the query is part of a talk, this is the talk's listener. Its responses then cut off no other
    /// talk's, and their follow-ups are left to the layer.
    pub listener: Option<ActorId>,
    /// Data for the layer's own verbs, which read it with [`Query::context`].
    pub context: Option<Arc<dyn Any + Send + Sync>>,
}

/// The facts that a layer supplies with a query. Each is computed only if a rule needs it.
pub trait LayerFacts: Debug + Send + Sync {
    fn get(&self, fact: &Name) -> Option<Cow<'_, Value>>;

    /// Returns all the facts, for the tools and for saves.
    fn all(&self) -> Vec<(Name, Value)>;
}

impl LayerFacts for Vec<(Name, Value)> {
    fn get(&self, fact: &Name) -> Option<Cow<'_, Value>> {
        self.iter().rfind(|(name, _)| name == fact).map(|(_, value)| Cow::Borrowed(value))
    }

    fn all(&self) -> Vec<(Name, Value)> {
        self.clone()
    }
}

/// How a query treats what the actor and its talk group are already playing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, serde::Deserialize)]
pub enum InterruptPolicy {
    #[default]
    Usual,
    /// The query also interrupts responses of equal priority, and never waits.
    CutsIn,
    /// The query acts like `CutsIn`, except that its responses start once the actor's own have
    /// ended.
    Follows,
    /// Nothing refuses the query, not even a pause. Its responses pause with [`ActorId::NOBODY`].
    Insists,
    /// The query is for gestures and the like: only rules that name its concept answer, and their
    /// responses play alongside the actor's own. Speech is left out if the actor or its talk group
    /// is speaking.
    Aside,
    /// The query's rule writes, is spent and runs its effects, but nothing is played. The actor
    /// need not be in play.
    Silent,
}

/// What became of a layer's query.
#[derive(Debug, Default)]
pub struct Answer {
    pub rule: Option<Name>,
    /// The rule's responses, and then those of the queries that its effects sent.
    pub responses: Vec<Arc<Response>>,
    /// For a talk's query, these are the follow-ups, each with the index of its response.
    pub follow_ups: Vec<(usize, FollowUp)>,
    /// Why no rule was tried, if none was.
    pub failure: Option<Failure>,
    /// The effects that have yet to run.
    pub(crate) calls: Vec<Call>,
}

#[derive(Debug)]
pub enum Failure {
    Absent,
    Refused(Refusal),
    Mistyped(Mistype),
}

/// A rule that fails only because one of its range tests met a fact that holds text.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, serde::Deserialize, thiserror::Error)]
#[error("the rule `{rule}` tests `{test}`, which needs a number, but `{fact}` holds text")]
pub struct Mistype {
    pub rule: Name,
    pub test: String,
    pub fact: Name,
}
