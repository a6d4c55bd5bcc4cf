//! Runs `GrsStory`'s methods in the layer.

use godot::prelude::*;
use grs_story::Story;

use super::GrsStory;
use crate::arguments::AnyValue;
use crate::classes::layers::characters::anyone;
use crate::host::GodotHost;
use crate::runtime::RUNTIME;
use crate::{convert, process};

impl GrsStory {
    pub(super) fn with_context<T>(
        this: &Gd<Self>,
        method: &str,
        work: impl FnOnce(&grs_core::layer::LayerContext) -> T,
    ) -> Option<T> {
        process::require_main_thread(method).then_some(())?;
        this.bind().apply(false);
        RUNTIME.direct(&GodotHost, work)
    }

    /// Runs a method that only reads. Reports any error, and then returns `None`.
    pub(super) fn query<T>(
        this: &Gd<Self>,
        method: &str,
        query: impl FnOnce(&Story) -> Result<T, String>,
    ) -> Option<T> {
        let result = Self::with_context(this, method, |context| Story::look(context, query))?;
        convert::checked(method, result)
    }

    /// Runs a method that may be refused in the ordinary course of a game. A refusal is only a
    /// warning.
    pub(super) fn attempt<T>(
        this: &Gd<Self>,
        method: &str,
        work: impl FnOnce(&Story) -> Result<T, String>,
    ) -> Option<T> {
        let result = Self::with_context(this, method, |context| Story::direct(context, work))?;
        Self::note_refusal(this, result)
            .map_err(|why| godot_warn!("GRS: {method}() was refused: {why}"))
            .ok()
    }

    /// Runs a method on one listener's talk. With no listener, that is the leader's, or else the oldest.
    pub(super) fn in_talk<T>(
        story: &Story,
        listener: &AnyValue,
        work: impl FnOnce(&Story) -> T,
    ) -> Result<T, String> {
        Ok(work(&story.of(anyone(&listener.0)?.as_ref())?))
    }

    /// Runs a method that cannot fail.
    pub(super) fn run(this: &Gd<Self>, method: &str, work: impl FnOnce(&Story)) {
        Self::with_context(this, method, |context| Story::direct(context, work));
    }

    pub(super) fn note_refusal<T>(this: &Gd<Self>, result: Result<T, String>) -> Result<T, String> {
        // A handler may have freed the node.
        if this.is_instance_valid() {
            this.clone().bind_mut().refusal =
                result.as_ref().err().map(GString::from).unwrap_or_default();
        }
        result
    }
}
