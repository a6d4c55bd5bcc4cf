//! Tests the set-up, and the manual's promises about itself.
#![cfg(test)]

mod finding_godot;
mod imports;
mod manual;
mod merging;
mod transcripts;
