//! The Social layer: how characters feel about each other, and why.
//!
//! `society` is the model, and knows nothing of actors. The rest ties it to the scene: who is who,
//! who sees a deed, and the facts, verbs and queries through which rules act on feelings.

mod actions;
mod characters;
mod facts;
mod layer;
mod meetings;
pub mod names;
mod queries;
mod settings;
mod society;
mod thinking;
mod verbs;
mod view;
mod witnesses;

pub use actions::{
    DeedReport, broadcast, feel, forget, join, leave, meet, move_affinity, report_deed,
    set_affinity,
};
pub use grs_core::layer::Who;
pub use layer::SOCIAL;
pub use settings::{Settings, configure};
pub use society::{Basis, Cause, Change, Changes, DeedNames, Emotion, TraitPart, Why};
pub use view::View;

/// The range of affinities, impacts, bearings and emotions.
pub const SCALE: std::ops::RangeInclusive<f64> = -100.0..=100.0;
/// The most ancestors that one character or faction may have.
pub const MOST_ANCESTORS: usize = 64;

fn within_scale(number: f64) -> f64 {
    grs_core::layer::round_to_millionths(number.clamp(*SCALE.start(), *SCALE.end()))
}
