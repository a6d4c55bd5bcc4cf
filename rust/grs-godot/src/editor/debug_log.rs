//! Holds the log of one run of the game, for the debugger tab.

use godot::prelude::*;
use grs_core::StoreId;
use grs_studio::debugger::{FactOwner, Log, Request};

use super::{parsed, size, to_variant};
use crate::convert;

#[derive(GodotClass)]
#[class(base = RefCounted, init, tool, internal)]
pub(super) struct GrsDebugLog {
    pub log: Log,
    /// The pieces of a frame's reports are collected here until the last has come.
    pieces: Vec<u8>,
}

fn bytes(request: &Request) -> PackedByteArray {
    request.to_bytes().into()
}

#[godot_api]
impl GrsDebugLog {
    #[func]
    fn restart(&mut self) {
        (self.log, self.pieces) = Default::default();
    }

    #[func]
    fn receive(&mut self, piece: PackedByteArray, is_last: bool) {
        self.pieces.extend(piece.as_slice());
        if is_last {
            let received = self.log.receive(&std::mem::take(&mut self.pieces));
            convert::or_report(received.map_err(|error| error.to_string()));
        }
    }

    // `owner`, `centre` and `performer` are keys of rows of `owners`, `characters` and
    // `performers`. Each is empty while its view is hidden.
    #[func]
    fn watch_request(
        is_watching: bool,
        owner: String,
        centre: String,
        performer: String,
    ) -> PackedByteArray {
        let facts_of = (!owner.is_empty()).then(|| FactOwner::of_key(&owner));
        let feelings_of = Some(centre).filter(|centre| !centre.is_empty());
        bytes(&Request::Watch {
            is_watching,
            facts_of,
            feelings_of,
            performer: performer.parse().ok(),
        })
    }

    #[func]
    fn greeting_request() -> PackedByteArray {
        bytes(&Request::Greet)
    }

    #[func]
    fn flush_request() -> PackedByteArray {
        bytes(&Request::Flush)
    }

    // Returns the request's bytes, or else a text that says what is wrong.
    #[func]
    fn edit_request(&self, store: String, fact: String, text: String) -> Variant {
        match self.log.edit(StoreId(store.parse().unwrap_or_default()), &fact, &text) {
            Ok(request) => bytes(&request).to_variant(),
            Err(why) => why.to_variant(),
        }
    }

    #[func]
    fn outcomes() -> Variant {
        to_variant(Log::outcomes())
    }

    #[func]
    fn clear_timeline(&mut self) {
        self.log.clear_timeline();
    }

    #[func]
    fn timeline(&self, filter: Variant, limit: i64) -> Variant {
        to_variant(self.log.timeline(&parsed(&filter).unwrap_or_default(), size(limit)))
    }

    #[func]
    fn status(&self) -> GString {
        self.log.status().as_str().into()
    }

    #[func]
    fn detail(&self, id: i64, speaker: i64, search: String, limit: i64) -> Variant {
        to_variant(self.log.detail(size(id), size(speaker), &search, size(limit)))
    }

    #[func]
    fn owners(&self, search: String, limit: i64) -> Variant {
        to_variant(self.log.owners(&search, size(limit)))
    }

    #[func]
    fn facts(&self, owner: String, search: String, limit: i64) -> Variant {
        to_variant(self.log.facts(FactOwner::of_key(&owner), &search, size(limit)))
    }

    #[func]
    fn characters(&self, search: String, limit: i64) -> Variant {
        to_variant(self.log.characters(&search, size(limit)))
    }

    #[func]
    fn feelings(&self, centre: String) -> Variant {
        to_variant(self.log.feelings(&centre))
    }

    #[func]
    fn reasons(&self, centre: String, judge: String, subject: String) -> Variant {
        to_variant(self.log.reasons(&centre, &judge, &subject))
    }

    #[func]
    fn performers(&self, search: String, limit: i64) -> Variant {
        to_variant(self.log.performers(&search, size(limit)))
    }

    #[func]
    fn performance(&self) -> Variant {
        to_variant(self.log.performance())
    }

    #[func]
    fn heard(&self, filter: Variant, limit: i64) -> Variant {
        to_variant(self.log.heard(&parsed(&filter).unwrap_or_default(), size(limit)))
    }
}
