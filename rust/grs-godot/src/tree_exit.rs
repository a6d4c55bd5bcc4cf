//! Tells an actor that is leaving the scene from one that is only moving to another parent.
//!
//! Godot takes both out of the tree alike. So the actor is in transit until it is back, or else
//! until it is freed, its scene is changed, or the frame ends. A speaking actor must be known to
//! have left before the nodes around it are freed, since the handlers of its `finished` use them.

use std::cell::RefCell;

use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use grs_core::ActorId;

use crate::host::GodotHost;
use crate::ids::object;
use crate::runtime::RUNTIME;
use crate::tree::{self, self_and_ancestors};
use crate::{autoload, engine, outbox};

/// A speaking actor in transit. Once it is out of the tree, `top` holds the root of its branch and
/// that node's count of children, which falls as the branch begins to be freed.
struct Watched {
    actor: ActorId,
    top: Option<(InstanceId, i32)>,
}

thread_local! {
    static WATCHED: RefCell<Vec<Watched>> = RefCell::default();
}

fn call_once_on(mut node: Gd<Node>, signal: &str, method: &str) {
    let callable = autoload::node().map(|system| system.callable(method));
    if let Some(callable) = callable.filter(|it| !node.is_connected(signal, it)) {
        node.connect_flags(signal, &callable, ConnectFlags::ONE_SHOT);
    }
}

/// Handles the exit of an actor or an object from the tree. Godot is in the middle of removing
/// nodes, and crashes if a handler frees one or changes scene now. So `finished` waits until the
/// removal is done, or the whole scene is about to go.
pub fn exit_tree(actor: ActorId, node: Gd<Node>) {
    let will_be_freed = tree::will_be_freed(Some(node.clone()));
    let is_speaking =
        RUNTIME.with(
            |engine| if will_be_freed { engine.leave(actor) } else { engine.begin_transit(actor) },
        );
    if !is_speaking {
        return;
    }
    let scene = node.get_tree_or_null().and_then(|tree| tree.get_current_scene());
    scene.into_iter().for_each(|scene| call_once_on(scene, "tree_exiting", "_end_scene"));
    if will_be_freed {
        call_once_on(node, "tree_exited", "_flush_signals");
    } else {
        WATCHED.with_borrow_mut(|watched| watched.push(Watched { actor, top: None }));
        call_once_on(node, "tree_exited", "_watch_detached");
    }
}

fn watch(actor: ActorId) -> Option<(InstanceId, i32)> {
    let top = self_and_ancestors(object(actor.0)).last().filter(|top| !top.is_inside_tree())?;
    call_once_on(top.clone(), "child_order_changed", "_check_detached");
    Some((top.instance_id(), top.get_child_count_ex().include_internal(true).done()))
}

pub fn watch_detached() {
    WATCHED.with_borrow_mut(|watched| {
        watched
            .iter_mut()
            .rev()
            .take_while(|it| it.top.is_none())
            .for_each(|it| it.top = watch(it.actor));
    });
}

fn finish_exits(has_left: impl Fn(&mut Watched) -> bool) {
    let left = WATCHED.with_borrow_mut(|watched| {
        watched.retain(|it| RUNTIME.with(|engine| engine.is_in_transit(it.actor)));
        Vec::from_iter(watched.extract_if(.., has_left))
    });
    RUNTIME.with(|engine| left.iter().for_each(|it| _ = engine.leave(it.actor)));
    engine::flush_signals();
}

pub fn check_detached() {
    finish_exits(|watched| {
        let before = std::mem::replace(&mut watched.top, watch(watched.actor));
        before.zip(watched.top).is_some_and(|(before, now)| before.0 == now.0 && now.1 < before.1)
    });
}

/// Handles the exit of the current scene, with all the actors that are still below it. The root can
/// take no child and no other scene now, so verbs wait for a deferred call, which comes before the
/// scene is freed.
pub fn end_scene() {
    autoload::node().into_iter().for_each(|mut it| _ = it.call_deferred("_flush_signals", &[]));
    tree::while_ending_scene(|| finish_exits(|watched| watched.top.is_none()));
}

pub fn end_frame() {
    WATCHED.with_borrow_mut(Vec::clear);
    outbox::without_nesting(|| RUNTIME.end_frame(&GodotHost));
}
