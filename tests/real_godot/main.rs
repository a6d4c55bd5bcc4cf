//! Tests that run real, headless Godot. Any error, warning, panic or leak that it prints fails
//! them, unless a test announced it.
#![cfg(test)]

mod demo;
mod editor;
mod harness;
mod package;
mod scratch;
mod suites;
