//! Tests that run real, headless Godot. Any error, warning, panic or leak that it prints fails
//! them, unless a test announced it.
#![cfg(test)]

mod agreement;
mod demo;
mod determinism;
mod editor;
#[cfg(target_os = "linux")]
mod export;
mod harness;
#[expect(dead_code, reason = "the tests in `platforms` use the rest")]
mod libraries;
mod live_reload;
mod multiplayer;
mod neighbours;
mod package;
mod scratch;
mod suites;
mod views;
