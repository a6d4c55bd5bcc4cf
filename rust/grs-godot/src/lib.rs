//! What Godot loads: thin classes over `grs-core` and `grs-import`.
//!
//! The modules are declared below in groups. A module imports only from its own group and from
//! earlier ones, and never in a circle:
//!
//! 1. ids and other basics
//! 2. conversions
//! 3. signals, and the hooks
//! 4. services
//! 5. the outbox
//! 6. the host
//! 7. users of the host
//! 8. classes
//! 9. the editor's tools and the entry point
//!
//! Where an earlier module must call into a class, it goes through the table in `hooks.rs`. The
//! layers' nodes are listed once, in `classes/layers/mod.rs`.
//!
//! A signal handler or a bound fact may call back into any class, or free it. So methods that can
//! reach user code are `gd_self`, and hold no `bind` while they do.
//!
//! To use another of Godot's classes, add it to the list in `rust/xtask/src/bindings.rs`.

// 1. Ids and other basics.
mod autoload;
mod disk;
mod ids;
mod method_binds;
mod process;
mod project_folder;
mod runtime;
mod settings;
mod tree;

// 2. Conversions between Godot's values and the engine's.
mod arguments;
mod convert;
mod json;
mod names;
mod remote;

// 3. Signals, and the hooks into the classes.
mod hooks;
mod signals;

// 4. Services that the outbox and the host use.
mod actor_cache;
mod clips;
mod debug_link;
mod files;
mod levels;
mod portraits;
mod position;
mod takes;
mod translation;
mod voice;

// 5. The outbox, which turns the engine's events into signals.
mod outbox;

// 6. The host, which answers the engine's questions.
mod host;

// 7. Users of the host.
mod debugger;
mod engine;
mod saves;
mod tree_exit;

// 8. The classes that scripts see.
mod classes;

// 9. The editor's tools and the entry point.
#[cfg(feature = "editor")]
mod editor;
mod entry;
