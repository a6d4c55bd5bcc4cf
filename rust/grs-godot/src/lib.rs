//! What Godot loads: thin classes over `grs-core` and `grs-import`.
//!
//! A signal handler or a bound fact may call back into any class, or free it. So methods that can
//! reach user code are `gd_self`, and hold no `bind` while they do.
//!
//! To use another of the engine's classes, add it to the list in `rust/xtask/src/bindings.rs`.

mod anchor;
mod arguments;
mod characters;
mod classes;
mod convert;
mod debugger;
mod departures;
#[cfg(feature = "editor")]
mod editor;
mod entry;
mod files;
mod host;
mod json;
mod levels;
mod live_reload;
mod loader;
mod marks;
mod method_binds;
mod names;
mod outbox;
mod presence;
mod project_folder;
mod remote;
mod runtime;
mod saves;
mod settings;
mod signals;
mod takes;
mod translation;
mod tree;
mod verbs;
mod voice;
