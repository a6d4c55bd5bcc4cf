//! The GRS rule engine. Time and a seed go in and events come out: there is no I/O, wall clock or
//! Godot here, so games, tools and tests all run the same code.
//!
//! A [`database::Database`] is what one folder of sheets says. A [`Catalog`] links and indexes the
//! loaded databases. The [`Engine`] holds all that changes during play, and a [`Runtime`] drives
//! it on behalf of a [`Host`] that may call back in at any moment.

pub mod bbcode;
mod cast;
mod catalog;
pub mod clip_path;
pub mod database;
pub mod dotless;
mod engine;
mod event;
mod explanation;
pub mod layer;
pub mod limits;
pub mod locale;
pub mod logic;
mod name;
mod pace;
pub mod pacing;
mod query;
mod runtime;
mod score;
mod snapshot;
mod suggest;
mod sum;
pub mod template;
mod time;
mod trace;
mod value;

pub use cast::{CastReport, Miscast, Obstacle};
pub use catalog::{
    Catalog, FactId, Facts, Gate, Key, Keyed, LinkError, Rank, Search, Selection, Upcoming,
    earlier_key, line_keys, stable_hash,
};
pub use engine::{
    ActorProfile, Engine, Idle, Packed, RemoteError, RemoteLine, SAVE_VERSION, SaveCopy, SaveError,
    ScriptedDraws, Tick,
};
pub use event::{ConversationChange, Cutoff, Ending, Event, PlayId, Problem, Response};
pub use explanation::{Block, CheckReport, Explanation, Origin, Outcome, RuleReport, TermReport};
pub use name::{Name, Pointee, fold, supplied};
pub use query::{ActorId, Query, StoreId};
pub use runtime::{
    Clip, Cue, Host, LocalisedLine, Message, Performed, Position, RunningVerb, Runtime, Space,
    Verdict, distance,
};
pub use score::Score;
pub use snapshot::{BlockingResponse, Refusal, Snapshot};
pub use suggest::nearest;
pub use sum::{Lack, Sum, SumError};
pub use time::{Span, Time};
pub use trace::{Firing, Played, QueryOutcome, Sample, SkipReason, Trace, Written};
pub use value::Value;
