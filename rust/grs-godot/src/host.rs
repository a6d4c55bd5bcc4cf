//! Answers the runtime's questions from the scene tree.

use godot::prelude::*;
use grs_core::{ActorId, Cue, Event, Host, Name, Position, Rendition, Space, StoreId, Value};

use crate::classes::{GrsActor, GrsFactDictionary};
use crate::runtime::object;
use crate::tree::lineage;
use crate::{outbox, settings, translation, voice};

pub struct GodotHost;

impl Host for GodotHost {
    fn deliver(&self, events: Vec<Event>) {
        outbox::deliver(events);
    }

    fn handler_depth(&self) -> u32 {
        outbox::handler_depth()
    }

    fn compute(&self, store: StoreId, fact: &Name) -> Option<Value> {
        GrsFactDictionary::compute(&object(store.0)?, fact)
    }

    fn localise(&self, actor: ActorId, cue: &Cue) -> Rendition {
        Rendition {
            translation: cue.speech.and_then(|text| translation::translate(cue.id, text)),
            audio_length: voice::prepare(actor, cue.audio),
        }
    }

    fn extra_stores(&self, actor: ActorId) -> Vec<StoreId> {
        object::<GrsActor>(actor.0).map(|actor| actor.bind().extra_stores()).unwrap_or_default()
    }

    fn position(&self, actor: ActorId) -> Option<Position> {
        let actor = object::<Node>(actor.0).filter(|actor| actor.is_inside_tree());
        lineage(actor).find_map(|node| match node.try_cast::<Node2D>() {
            Ok(flat) => {
                let Vector2 { x, y } = flat.get_global_position();
                Some(Position { space: Space::Flat, point: [x, y, 0.0].map(f64::from) })
            }
            Err(node) => {
                let point = node.try_cast::<Node3D>().ok()?.get_global_position().to_array();
                Some(Position { space: Space::Solid, point: point.map(f64::from) })
            }
        })
    }

    fn default_radius(&self, space: Space) -> f64 {
        settings::nearby_radius(space)
    }

    fn is_leaving(&self, actor: ActorId) -> bool {
        lineage(object(actor.0)).any(|node| node.is_queued_for_deletion())
    }
}
