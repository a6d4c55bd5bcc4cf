//! Finds the `GRS` autoload, for code that needs only its node.

use std::sync::Once;
use std::sync::atomic::{AtomicU64, Ordering};

use godot::prelude::*;

use crate::ids::object;
use crate::settings;

static ID: AtomicU64 = AtomicU64::new(0);

pub fn set(id: InstanceId) {
    ID.store(id.to_i64().cast_unsigned(), Ordering::Relaxed);
}

/// Returns the autoload's instance id, or 0 if none has been made.
pub fn id() -> u64 {
    ID.load(Ordering::Relaxed)
}

pub fn node() -> Option<Gd<Node>> {
    object(id())
}

pub fn warn_if_missing() {
    static WARNED: Once = Once::new();
    if node().is_none() && !settings::has_autoload() {
        WARNED.call_once(|| {
            godot_warn!(
                "GRS: the GRS autoload is missing, so no line will play. Enable the plugin in \
                     Project Settings > Plugins."
            );
        });
    }
}
