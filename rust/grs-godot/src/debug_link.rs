//! Records queries and events for the editor's debugger tab, which `debugger` sends them to.
//!
//! Unless the tab is watching, a query pays only for reading two flags.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use grs_core::{Event, Trace};
use grs_studio::debugger::{FactOwner, Recorder};
use once_cell::sync::Lazy;

use crate::runtime::RUNTIME;

static IS_ATTACHED: AtomicBool = AtomicBool::new(false);
static HAS_ROOM: AtomicBool = AtomicBool::new(false);
static LINK: Lazy<Mutex<Link>> = Lazy::new(Mutex::default);

#[derive(Default)]
pub struct Link {
    pub recorder: Recorder,
    pub facts_of: Option<FactOwner>,
    pub feelings_of: Option<String>,
    pub performer: Option<u64>,
    pub state_sent: Option<Instant>,
}

/// Runs `work` with the link locked. `work` must not run the game's code.
pub fn with<T>(work: impl FnOnce(&mut Link) -> T) -> T {
    let mut link = LINK.lock().unwrap_or_else(PoisonError::into_inner);
    let result = work(&mut link);
    HAS_ROOM.store(link.recorder.has_room(), Ordering::Relaxed);
    result
}

pub fn set_attached(is_attached: bool) {
    IS_ATTACHED.store(is_attached, Ordering::Relaxed);
}

#[inline]
pub fn is_attached() -> bool {
    IS_ATTACHED.load(Ordering::Relaxed)
}

#[inline]
pub fn is_tracing() -> bool {
    HAS_ROOM.load(Ordering::Relaxed)
}

#[inline]
pub fn count_query() {
    if is_attached() {
        with(|link| link.recorder.count_query());
    }
}

pub fn record(trace: Trace) {
    with(|link| RUNTIME.with(|engine| link.recorder.record(trace, engine)));
}

#[inline]
pub fn record_events(events: &[Event]) {
    if is_attached() {
        with(|link| RUNTIME.with(|engine| link.recorder.hear(events, engine)));
    }
}
