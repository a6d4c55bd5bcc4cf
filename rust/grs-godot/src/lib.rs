//! The library that Godot loads: thin classes over `grs-core` and `grs-import`.
//!
//! A signal handler or a bound fact may call back into any class, or free it. So methods that can
//! reach user code are `gd_self`, and hold no `bind` while they do.

mod anchor;
mod arguments;
mod characters;
mod classes;
mod convert;
mod debugger;
mod departures;
mod editor;
mod entry;
mod files;
mod host;
mod json;
mod levels;
mod live_reload;
mod loader;
mod marks;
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
