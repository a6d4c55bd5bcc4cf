//! Runs `GrsSocial`'s methods in the layer. Each function here reports any error, and then returns
//! `None`.

use godot::prelude::*;
use grs_core::Engine;
use grs_core::layer::LayerContext;
use grs_social::{View, Who};

use crate::classes::layers::characters::who;
use crate::convert::checked;
use crate::host::GodotHost;
use crate::runtime::RUNTIME;
use crate::{engine, process};

fn resolve_characters<const N: usize>(method: &str, given: [Variant; N]) -> Option<[Who; N]> {
    checked(method, given.iter().map(who).collect::<Result<Vec<_>, _>>())?.try_into().ok()
}

pub(super) fn query<const N: usize, T>(
    method: &str,
    given: [Variant; N],
    query: impl FnOnce(&mut View, [Who; N]) -> Result<T, String>,
) -> Option<T> {
    let characters = resolve_characters(method, given)?;
    checked(method, RUNTIME.with(|engine| View::with(engine, |view| query(view, characters))))
}

pub(super) fn change<const N: usize, T>(
    method: &str,
    given: [Variant; N],
    change: impl FnOnce(&mut Engine, [Who; N]) -> Result<T, String>,
) -> Option<T> {
    let characters = resolve_characters(method, given)?;
    checked(method, engine::update(|engine| change(engine, characters))?)
}

/// Runs a method that can make actors speak, which needs the main thread.
pub(super) fn direct<const N: usize, T>(
    method: &str,
    given: [Variant; N],
    direct: impl FnOnce(&LayerContext, [Who; N]) -> Result<T, String>,
) -> Option<T> {
    let characters =
        process::require_main_thread(method).then(|| resolve_characters(method, given))??;
    checked(method, RUNTIME.direct(&GodotHost, |context| direct(context, characters))?)
}
