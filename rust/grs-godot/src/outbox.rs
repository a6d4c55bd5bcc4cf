//! Turns the engine's events into signals, in order, whatever their handlers do.
//!
//! There is one queue. A handler that calls GRS first sends what was already waiting. Only the
//! `finished` of a response that is still being announced holds the queue up, so that every
//! listener hears a response start before it hears it finish.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::AudioStream;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use grs_core::database::ResponseKind;
use grs_core::layer::LayerEvent;
use grs_core::{ActorId, Ending, Event, Name, PlayId, Response, StoreId, Value};
use rustc_hash::FxHashMap;

use crate::signals::{self, Signal};
use crate::takes::Take;
use crate::voice::{self, Playback};
use crate::{autoload, convert, hooks, ids};

enum Notice {
    Responded(PlayId),
    RespondedAnywhere(PlayId),
    /// The signal is `said` or `logged`.
    Text(PlayId, &'static Signal),
    Finished {
        play: PlayId,
        ending: Ending,
    },
    FactChanged(StoreId, Name, Option<Value>),
    LayerEvent(ActorId, Arc<dyn LayerEvent>),
}

struct Live {
    source: Arc<Response>,
    /// The `GrsResponse` and its `interrupted` flag, which are made only once a signal has a
    /// listener.
    response: Option<(Variant, Arc<AtomicBool>)>,
    was_announced: bool,
    /// The response's recording, which is held here until it starts to play.
    take: Option<Take>,
    playback: Option<Playback>,
    /// The listeners of `finished`, which are copied here when the actor is freed.
    last_listeners: Vec<(Callable, ConnectFlags)>,
}

impl Live {
    fn response(&mut self) -> &(Variant, Arc<AtomicBool>) {
        self.response.get_or_insert_with(|| {
            let was_interrupted = Arc::default();
            (
                (hooks::get().create_response)(self.source.clone(), Arc::clone(&was_interrupted)),
                was_interrupted,
            )
        })
    }
}

#[derive(Default)]
struct Outbox {
    /// The signals that are waiting, each with the number of handlers that led to it.
    queue: VecDeque<(Notice, u32)>,
    live: FxHashMap<PlayId, Live>,
    /// The signals being emitted, innermost last: the response that each announces, and its depth.
    emitting: Vec<(Option<PlayId>, u32)>,
    is_held: bool,
}

thread_local! {
    static OUTBOX: RefCell<Outbox> = RefCell::default();
}

pub fn deliver(events: Vec<Event>) {
    let clips = voice::take_prepared();
    events.into_iter().for_each(|event| enqueue(event, &clips));
    drop(clips);
    while let Some(notice) = OUTBOX.with_borrow_mut(Outbox::begin_next) {
        // An emission that panics would otherwise hold the queue up for good.
        scopeguard::defer!(_ = OUTBOX.with_borrow_mut(|outbox| outbox.emitting.pop()));
        emit(notice);
    }
}

/// Runs `work`. If a handler is running, the signals that `work` delivers are only queued.
pub fn without_nesting(work: impl FnOnce()) {
    OUTBOX.with_borrow_mut(|outbox| outbox.is_held = !outbox.emitting.is_empty());
    scopeguard::defer!(OUTBOX.with_borrow_mut(|outbox| outbox.is_held = false));
    work();
}

/// Lets the listeners of an actor that is being freed still hear its queued `finished`.
pub fn keep_listeners(id: ActorId, actor: &Gd<Node>) {
    OUTBOX.with_borrow_mut(|Outbox { queue, live, .. }| {
        let mut is_first = true;
        for (notice, _) in queue {
            let Notice::Finished { play, .. } = notice else { continue };
            let Some(live) =
                live.get_mut(play).filter(|it| it.source.actor == id && it.was_announced)
            else {
                continue;
            };
            let connections = actor.get_signal_connection_list("finished");
            let listeners = connections.iter_shared().filter_map(|connection| {
                let flags: ConnectFlags = connection.get("flags")?.try_to().ok()?;
                let is_spent = !is_first && flags.is_set(ConnectFlags::ONE_SHOT);
                (!is_spent).then_some((connection.get("callable")?.try_to().ok()?, flags))
            });
            live.last_listeners = listeners.collect();
            is_first = false;
        }
    });
}

pub fn handler_depth() -> u32 {
    OUTBOX.with_borrow(|outbox| outbox.emitting.last().map_or(0, |&(_, depth)| depth + 1))
}

/// Releases Godot's objects while Godot is still there.
pub fn clear() {
    drop(OUTBOX.take());
    drop(voice::take_prepared());
}

impl Outbox {
    fn begin_next(&mut self) -> Option<Notice> {
        let is_announcing = |play| self.emitting.iter().any(|&(started, _)| started == Some(play));
        let (notice, depth) = self.queue.pop_front_if(|(notice, _)| {
            !self.is_held
                && !matches!(*notice, Notice::Finished { play, .. } if is_announcing(play))
        })?;
        let announced = match notice {
            Notice::Responded(play) | Notice::RespondedAnywhere(play) | Notice::Text(play, ..) => {
                Some(play)
            }
            Notice::Finished { .. } | Notice::FactChanged(..) | Notice::LayerEvent(..) => None,
        };
        self.emitting.push((announced, depth));
        Some(notice)
    }
}

fn enqueue(event: Event, clips: &FxHashMap<String, Gd<AudioStream>>) {
    let depth = handler_depth();
    let push = |notice| OUTBOX.with_borrow_mut(|outbox| outbox.queue.push_back((notice, depth)));
    match event {
        Event::Started(started) => {
            let play = started.play;
            push(Notice::Responded(play));
            push(Notice::RespondedAnywhere(play));
            match started.kind {
                ResponseKind::Say => push(Notice::Text(play, &signals::SAID)),
                ResponseKind::Log => {
                    godot_print!("{}", started.text);
                    push(Notice::Text(play, &signals::LOGGED));
                }
                ResponseKind::Group | ResponseKind::Label | ResponseKind::Custom(_) => {}
            }
            let live = Live {
                take: voice::take_of(&started, clips),
                source: started,
                response: None,
                was_announced: false,
                playback: None,
                last_listeners: Vec::new(),
            };
            OUTBOX.with_borrow_mut(|outbox| outbox.live.insert(play, live));
        }
        Event::Finished { play, ending } => push(Notice::Finished { play, ending }),
        Event::FactChanged { store, name, value } => push(Notice::FactChanged(store, name, value)),
        Event::LayerEvent(actor, event) => push(Notice::LayerEvent(actor, event)),
        Event::Problem(problem) if problem.is_error() => godot_error!("GRS: {problem}"),
        Event::Problem(problem) => godot_warn!("GRS: {problem}"),
    }
}

/// Emits one queued signal. Each object is looked up afresh, since the last handler may have freed
/// it.
fn emit(notice: Notice) -> Option<()> {
    let response = |live: &mut Live| live.response().0.clone();
    match notice {
        Notice::Responded(play) => {
            start_voice(play);
            announce(play, None, &signals::RESPONDED, response)
        }
        Notice::RespondedAnywhere(play) => {
            announce(play, Some(autoload::id()), &signals::RESPONDED, response)
        }
        Notice::Text(play, signal) => {
            announce(play, None, signal, |it| it.source.text.to_variant())
        }
        Notice::FactChanged(store, name, value) => {
            let heard = signals::FACT_CHANGED.heard_on(store.0)?;
            heard.emit(&[name.as_str().to_variant(), convert::variant(value.as_ref())]);
            Some(())
        }
        Notice::Finished { play, ending } => finish(play, ending),
        Notice::LayerEvent(actor, event) => {
            hooks::get().layer_nodes.iter().find_map(|node| (node.emit_signals)(actor, &event))
        }
    }
}

fn finish(play: PlayId, ending: Ending) -> Option<()> {
    let mut live = OUTBOX.with_borrow_mut(|outbox| outbox.live.remove(&play))?;
    if let Some(playback) = live.playback.take() {
        playback.end(ending);
    }
    let id = live.source.actor.0;

    if live.response.is_none() && live.last_listeners.is_empty() {
        signals::FINISHED.heard_on(id)?;
    }
    let (response, was_interrupted) = live.response().clone();
    was_interrupted.store(ending == Ending::Interrupted, Ordering::Relaxed);
    call_last_listeners(&live.last_listeners, &response);
    signals::FINISHED.heard_on(id)?.emit(&[response]);
    Some(())
}

fn start_voice(play: PlayId) -> Option<()> {
    let (actor, take, offset) = OUTBOX.with_borrow_mut(|outbox| {
        let live = outbox.live.get_mut(&play)?;
        Some((live.source.actor, live.take.take()?, live.source.resumed_at.unwrap_or_default()))
    })?;
    let playback = Playback::start(actor, &take, offset.seconds());
    OUTBOX.with_borrow_mut(|outbox| outbox.live.get_mut(&play).map(|live| live.playback = playback))
}

/// Emits a response's signal on `source`, or else on the actor. Nothing is emitted if the actor has
/// been freed.
fn announce(
    play: PlayId,
    source: Option<u64>,
    signal: &'static Signal,
    argument: impl FnOnce(&mut Live) -> Variant,
) -> Option<()> {
    let (heard, argument) = OUTBOX.with_borrow_mut(|outbox| {
        let live = outbox.live.get_mut(&play)?;
        let actor = live.source.actor.0;
        live.was_announced = live.was_announced || ids::exists(actor);
        let heard = signal.heard_on(source.unwrap_or(actor))?;
        (source.is_none() || ids::exists(actor)).then(|| (heard, argument(live)))
    })?;
    heard.emit(&[argument]);
    Some(())
}

fn call_last_listeners(listeners: &[(Callable, ConnectFlags)], response: &Variant) {
    for (listener, flags) in listeners.iter().filter(|(listener, _)| listener.is_valid()) {
        if flags.is_set(ConnectFlags::DEFERRED) {
            listener.call_deferred(std::slice::from_ref(response));
        } else {
            listener.call(std::slice::from_ref(response));
        }
    }
}
