//! The methods that the panel's Playground calls.

use godot::prelude::*;
use grs_core::Name;
use grs_studio::playground::Playground;

use super::debug_log::GrsDebugLog;
use super::studio::GrsStudio;
use super::{parsed, size, to_variant};

/// The first seed is below this, so that it is short enough to copy into a game.
const SEEDS: u64 = 10_000;

#[godot_api(secondary)]
impl GrsStudio {
    #[func]
    fn playground_view(&mut self, search: String, limit: i64) -> Variant {
        to_variant(self.playground().view(&search, size(limit)))
    }

    #[func]
    fn transcript(&mut self) -> Variant {
        to_variant(self.playground().transcript())
    }

    #[func]
    fn ask(&mut self, speaker: String, concept: String) {
        self.playground().ask(&speaker, &concept);
    }

    #[func]
    fn type_text(&mut self, text: String) {
        self.playground().type_text(&text);
    }

    #[func]
    fn set_fact(&mut self, text: String, fact: String) {
        self.playground().set_fact(&Name::new(&fact), &text);
    }

    #[func]
    fn set_holder(&mut self, holder: Variant, fact: String) {
        if let Some(holder) = parsed(&holder) {
            self.playground().set_holder(&Name::new(&fact), holder);
        }
    }

    #[func]
    fn offers(&mut self, fact: String) -> PackedStringArray {
        self.playground().offers(&Name::new(&fact)).iter().map(GString::from).collect()
    }

    #[func]
    fn play(&mut self) {
        self.playground().play();
    }

    #[func]
    fn wait(&mut self, seconds: f64) {
        self.playground().wait(seconds);
    }

    #[func]
    fn start_afresh(&mut self) {
        self.playground().start_afresh();
    }

    #[func]
    fn set_seed(&mut self, seed: i64) {
        self.playground().set_seed(seed as u64);
    }

    #[func]
    fn clear_facts(&mut self) {
        self.playground().clear_facts();
    }

    #[func]
    fn take_rule(&mut self, rule: String) {
        self.playground().take_rule(&Name::new(&rule));
    }

    // Copies a logged query to the playground, and chooses the databases that the game had. Returns
    // whether the log still has the query.
    #[func]
    fn take_query(&mut self, log: Gd<GrsDebugLog>, id: i64, speaker: i64) -> bool {
        let log = log.bind();
        let taken = log.log.for_playground(size(id), size(speaker), |it| self.project.has(it));
        let Some((snapshot, folders, notes)) = taken else { return false };
        self.project.choose(folders);
        self.playground().take_snapshot(snapshot, notes);
        true
    }
}

impl GrsStudio {
    fn playground(&mut self) -> &mut Playground {
        let library = self.project.library();
        let playground = self
            .playground
            .get_or_insert_with(|| Playground::new(library.clone(), rand::random_range(0..SEEDS)));
        playground.follow(library);
        playground
    }
}
