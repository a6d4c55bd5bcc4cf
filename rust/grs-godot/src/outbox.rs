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
use grs_core::{
    ActorId, ConversationChange, Ending, Event, Name, PlayId, Response, StoreId, Value,
};
use rustc_hash::FxHashMap;

use crate::signals::{self, Signal};
use crate::takes::Take;
use crate::voice::{self, Playback};
use crate::{autoload, clips, convert, hooks, ids};

enum QueuedSignal {
    Responded(PlayId),
    RespondedAnywhere(PlayId),
    /// The signal is `said` or `logged`.
    Text(PlayId, &'static Signal),
    Finished {
        play: PlayId,
        ending: Ending,
    },
    FactChanged(StoreId, Name, Option<Value>),
    Conversation(Name, ConversationChange),
    LayerEvent(ActorId, Arc<dyn LayerEvent>),
}

struct ActiveResponse {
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

impl ActiveResponse {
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
    queue: VecDeque<(QueuedSignal, u32)>,
    active: FxHashMap<PlayId, ActiveResponse>,
    /// The signals being emitted, innermost last: the response that each announces, and its depth.
    emitting: Vec<(Option<PlayId>, u32)>,
    is_held: bool,
}

thread_local! {
    static OUTBOX: RefCell<Outbox> = RefCell::default();
}

pub fn deliver(events: Vec<Event>) {
    let prepared = voice::take_prepared();
    events.into_iter().for_each(|event| enqueue(event, &prepared));
    drop(prepared);
    while let Some(queued) = OUTBOX.with_borrow_mut(Outbox::begin_next) {
        // An emission that panics would otherwise hold the queue up for good.
        scopeguard::defer!(_ = OUTBOX.with_borrow_mut(|outbox| outbox.emitting.pop()));
        emit(queued);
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
    OUTBOX.with_borrow_mut(|Outbox { queue, active, .. }| {
        let mut is_first = true;
        for (queued, _) in queue {
            let QueuedSignal::Finished { play, .. } = queued else { continue };
            let Some(active) =
                active.get_mut(play).filter(|it| it.source.actor == id && it.was_announced)
            else {
                continue;
            };
            let connections = actor.get_signal_connection_list("finished");
            let listeners = connections.iter_shared().filter_map(|connection| {
                let flags: ConnectFlags = connection.get("flags")?.try_to().ok()?;
                let is_spent = !is_first && flags.is_set(ConnectFlags::ONE_SHOT);
                (!is_spent).then_some((connection.get("callable")?.try_to().ok()?, flags))
            });
            active.last_listeners = listeners.collect();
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
    fn begin_next(&mut self) -> Option<QueuedSignal> {
        let is_announcing = |play| self.emitting.iter().any(|&(started, _)| started == Some(play));
        let (queued, depth) = self.queue.pop_front_if(|(queued, _)| {
            !self.is_held
                && !matches!(*queued, QueuedSignal::Finished { play, .. } if is_announcing(play))
        })?;
        let announced = match queued {
            QueuedSignal::Responded(play)
            | QueuedSignal::RespondedAnywhere(play)
            | QueuedSignal::Text(play, ..) => Some(play),
            QueuedSignal::Finished { .. }
            | QueuedSignal::FactChanged(..)
            | QueuedSignal::Conversation(..)
            | QueuedSignal::LayerEvent(..) => None,
        };
        self.emitting.push((announced, depth));
        Some(queued)
    }
}

fn enqueue(event: Event, prepared: &FxHashMap<String, Gd<AudioStream>>) {
    let depth = handler_depth();
    let push = |queued| OUTBOX.with_borrow_mut(|outbox| outbox.queue.push_back((queued, depth)));
    match event {
        Event::Started(started) => {
            let play = started.play;
            clips::note_line(&started);
            push(QueuedSignal::Responded(play));
            push(QueuedSignal::RespondedAnywhere(play));
            match started.kind {
                ResponseKind::Say => push(QueuedSignal::Text(play, &signals::SAID)),
                ResponseKind::Log => {
                    godot_print!("{}", started.text);
                    push(QueuedSignal::Text(play, &signals::LOGGED));
                }
                ResponseKind::Group | ResponseKind::Label | ResponseKind::Custom(_) => {}
            }
            let active = ActiveResponse {
                take: voice::take_of(&started, prepared),
                source: started,
                response: None,
                was_announced: false,
                playback: None,
                last_listeners: Vec::new(),
            };
            OUTBOX.with_borrow_mut(|outbox| outbox.active.insert(play, active));
        }
        Event::Finished { play, ending } => push(QueuedSignal::Finished { play, ending }),
        Event::FactChanged { store, name, value } => {
            push(QueuedSignal::FactChanged(store, name, value))
        }
        Event::Conversation(name, change) => push(QueuedSignal::Conversation(name, change)),
        Event::LayerEvent(actor, event) => push(QueuedSignal::LayerEvent(actor, event)),
        Event::Problem(problem) if problem.is_error() => godot_error!("GRS: {problem}"),
        Event::Problem(problem) => godot_warn!("GRS: {problem}"),
    }
}

/// Emits one queued signal. Each object is looked up afresh, since the last handler may have freed
/// it.
fn emit(queued: QueuedSignal) -> Option<()> {
    let response = |active: &mut ActiveResponse| active.response().0.clone();
    match queued {
        QueuedSignal::Responded(play) => {
            start_voice(play);
            emit_for_response(play, None, &signals::RESPONDED, response)
        }
        QueuedSignal::RespondedAnywhere(play) => {
            emit_for_response(play, Some(autoload::id()), &signals::RESPONDED, response)
        }
        QueuedSignal::Text(play, signal) => {
            emit_for_response(play, None, signal, |it| it.source.text.to_variant())
        }
        QueuedSignal::FactChanged(store, name, value) => {
            let connected = signals::FACT_CHANGED.if_connected(store.0)?;
            connected.emit(&[name.as_str().to_variant(), convert::variant(value.as_ref())]);
            Some(())
        }
        QueuedSignal::Conversation(name, change) => {
            let (signal, is_completed) = match change {
                ConversationChange::Started => (&signals::CONVERSATION_STARTED, None),
                ConversationChange::Paused(_) => (&signals::CONVERSATION_PAUSED, None),
                ConversationChange::Resumed => (&signals::CONVERSATION_RESUMED, None),
                ConversationChange::Completed => (&signals::CONVERSATION_ENDED, Some(true)),
                ConversationChange::Lost(_) => (&signals::CONVERSATION_ENDED, Some(false)),
            };
            let arguments = [name.as_str().to_variant()]
                .into_iter()
                .chain(is_completed.map(|it| it.to_variant()));
            signal.if_connected(autoload::id())?.emit(&Vec::from_iter(arguments));
            Some(())
        }
        QueuedSignal::Finished { play, ending } => finish(play, ending),
        QueuedSignal::LayerEvent(actor, event) => {
            hooks::get().layer_nodes.iter().find_map(|node| (node.emit_signals)(actor, &event))
        }
    }
}

fn finish(play: PlayId, ending: Ending) -> Option<()> {
    let mut active = OUTBOX.with_borrow_mut(|outbox| outbox.active.remove(&play))?;
    if let Some(playback) = active.playback.take() {
        playback.end(ending);
    }
    let id = active.source.actor.0;

    if active.response.is_none() && active.last_listeners.is_empty() {
        signals::FINISHED.if_connected(id)?;
    }
    let (response, was_interrupted) = active.response().clone();
    was_interrupted.store(ending == Ending::Interrupted, Ordering::Relaxed);
    call_last_listeners(&active.last_listeners, &response);
    signals::FINISHED.if_connected(id)?.emit(&[response]);
    Some(())
}

fn start_voice(play: PlayId) -> Option<()> {
    let (actor, take, offset) = OUTBOX.with_borrow_mut(|outbox| {
        let active = outbox.active.get_mut(&play)?;
        Some((
            active.source.actor,
            active.take.take()?,
            active.source.resumed_at.unwrap_or_default(),
        ))
    })?;
    let playback = Playback::start(actor, &take, offset.seconds());
    OUTBOX.with_borrow_mut(|outbox| {
        outbox.active.get_mut(&play).map(|active| active.playback = playback)
    })
}

/// Emits a response's signal on `source`, or else on the actor. Nothing is emitted if the actor has
/// been freed.
fn emit_for_response(
    play: PlayId,
    source: Option<u64>,
    signal: &'static Signal,
    argument: impl FnOnce(&mut ActiveResponse) -> Variant,
) -> Option<()> {
    let (connected, argument) = OUTBOX.with_borrow_mut(|outbox| {
        let active = outbox.active.get_mut(&play)?;
        let actor = active.source.actor.0;
        ids::exists(actor).then_some(())?;
        active.was_announced = true;
        let connected = match source {
            Some(source) => signal.if_connected(source),
            None => signal.if_connected_on_living(actor),
        };
        Some((connected?, argument(active)))
    })?;
    connected.emit(&[argument]);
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
