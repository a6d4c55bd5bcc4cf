//! Set-up, checks and packaging. The tests that drive Godot use this library too.

pub mod addon;
mod bindings;
pub mod cross;
pub mod csharp;
pub mod demo;
pub mod lint;
mod notices;
pub mod package;
pub mod paths;
pub mod platform;
pub mod process;
pub mod product;
pub mod project;
pub mod setup;
pub mod transcript;
