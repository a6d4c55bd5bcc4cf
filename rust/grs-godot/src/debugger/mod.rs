//! Exchanges messages between the game and the editor's debugger tab. A release export never
//! attaches.

mod live_facts;

use std::time::{Duration, Instant};

use godot::classes::{EngineDebugger, Os};
use godot::prelude::*;
use grs_core::Time;
use grs_studio::debugger::{FeelingsReport, PerformerReport, Request};

use crate::debug_link::{Link, is_attached, set_attached, with};
use crate::host::GodotHost;
use crate::runtime::RUNTIME;
use crate::{process, settings};

const CAPTURE: &str = "grs";
/// The editor sets this variable for a game that it will watch, since a message would come after
/// `_ready`.
const WATCH_VARIABLE: &str = "GRS_DEBUGGER_WATCHES";
/// Godot drops a message of more than 8 MB.
const BYTES_PER_MESSAGE: usize = 1 << 20;
const STATE_INTERVAL: Duration = Duration::from_millis(250);

pub fn attach() {
    let mut debugger = EngineDebugger::singleton();
    if Os::singleton().is_debug_build() && debugger.is_active() && settings::has_autoload() {
        set_attached(true);
        with(|link| link.recorder.set_watched(std::env::var_os(WATCH_VARIABLE).is_some()));
        #[cfg(feature = "threads")]
        let capture = Callable::from_sync_fn("grs", capture);
        #[cfg(not(feature = "threads"))]
        let capture = Callable::from_fn("grs", capture);
        debugger.register_message_capture(CAPTURE, &capture);
        send_hello();
    }
}

fn send_hello() {
    EngineDebugger::singleton().send_message("grs:hello", &VarArray::new());
}

pub fn detach() {
    if is_attached() {
        set_attached(false);
        flush();
        with(|link| *link = Link::default());
        EngineDebugger::singleton().unregister_message_capture(CAPTURE);
    }
}

pub fn end_frame() {
    if is_attached() {
        let is_due = |link: &Link| link.state_sent.is_none_or(|it| it.elapsed() >= STATE_INTERVAL);
        if with(|link| {
            (link.facts_of.is_some() || link.feelings_of.is_some() || link.performer.is_some())
                && is_due(link)
        }) {
            send_state(live_facts::Bindings::Compute);
        }
        flush();
    }
}

/// Handles a request from the editor. A request may come in the middle of a script, at a
/// breakpoint. So this runs none of the game's code, and the signals of an edit wait for the end of
/// the frame.
fn capture(arguments: &[&Variant]) -> bool {
    let data = arguments.get(1).and_then(|data| data.try_to::<VarArray>().ok());
    let bytes = data.and_then(|data| data.get(0)?.try_to::<PackedByteArray>().ok());
    let Some(request) = bytes.and_then(|bytes| Request::from_bytes(bytes.as_slice())) else {
        return false;
    };
    match request {
        Request::Greet => {
            with(|link| link.recorder.start_over());
            send_hello();
        }
        Request::Watch { is_watching, facts_of, feelings_of, performer } => with(|link| {
            link.performer = performer;
            link.recorder.set_watched(is_watching);
            (link.facts_of, link.feelings_of, link.state_sent) = (facts_of, feelings_of, None);
        }),
        Request::SetFact { store, fact, value } => {
            RUNTIME.with(|engine| engine.write_fact(store, fact, value, Time::ZERO));
            with(|link| link.state_sent = None);
        }
        Request::Flush => {
            send_state(live_facts::Bindings::Skip);
            flush();
        }
    }
    true
}

/// Sends the current state of whatever the tab is showing.
fn send_state(bindings: live_facts::Bindings) {
    send_facts(bindings);
    send_performers(bindings);
    with(|link| {
        if let Some(centre) = &link.feelings_of {
            link.recorder.show_web(RUNTIME.with(|engine| FeelingsReport::of(engine, centre)));
        }
        link.state_sent = Some(Instant::now());
    });
}

fn send_performers(bindings: live_facts::Bindings) {
    let Some(chosen) = with(|link| link.performer) else { return };
    let mut company = RUNTIME.with(|engine| PerformerReport::of(engine, chosen));
    if bindings == live_facts::Bindings::Compute {
        RUNTIME.direct(&GodotHost, |context| company.weigh_offers(context));
    }
    with(|link| link.recorder.show_company(company));
}

fn send_facts(bindings: live_facts::Bindings) {
    let Some(owner) = with(|link| link.facts_of).filter(|_| process::on_main_thread()) else {
        return;
    };
    let (actors, stores) = (live_facts::actors(), live_facts::stores(owner, bindings));
    with(|link| {
        link.recorder.show_actors(actors);
        link.recorder.show_facts(owner, stores);
    });
}

fn flush() {
    let reports = with(|link| RUNTIME.with(|engine| link.recorder.take_reports(engine)));
    let mut pieces = reports.chunks(BYTES_PER_MESSAGE).peekable();
    while let Some(piece) = pieces.next() {
        let data = varray![&PackedByteArray::from(piece), pieces.peek().is_none()];
        EngineDebugger::singleton().send_message("grs:reports", &data);
    }
}
