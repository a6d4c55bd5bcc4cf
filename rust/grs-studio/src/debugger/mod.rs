//! The debugger has two ends. A [`Recorder`] in the game sends snapshots, and a [`Log`] in the
//! editor explains them with the game's own databases, so they can be read after the game has
//! ended.

mod feelings;
mod heard;
mod live_facts;
mod log;
mod performers;
mod recorder;
mod timeline;
mod web;
mod wire;

pub use feelings::{EVERYONE, Graph};
pub use heard::{Heard, HeardFilter};
pub use log::{Log, QUERIES_KEPT};
pub use performers::PerformerReport;
pub use recorder::{QUERIES_PER_FRAME, Recorder};
pub use timeline::{Detail, TimelineFilter};
pub use web::FeelingsReport;
pub use wire::{FactOwner, LiveActor, LiveFact, LiveStore, Request};
