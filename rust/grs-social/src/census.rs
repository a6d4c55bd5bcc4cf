//! Finds the actors near a deed without reading the position of everyone in a large crowd each time.

use grs_core::layer::Scene;
use grs_core::{ActorId, Engine, Position, Space, Time};

use crate::SOCIAL;
use crate::settings::Workspace;

/// Up to this many, every position is read for every deed.
const SMALL_CROWD: usize = 256;
const SECONDS_TRUSTED: f64 = 0.25;
/// Someone who was this many radii away may have come near since.
const MARGIN: f64 = 2.0;

/// Where everyone was a moment ago.
pub(crate) struct Census {
    taken: Time,
    space: Space,
    /// In order of x.
    placed: Vec<([f64; 3], ActorId)>,
    /// Those with no place in this space, and those who have come since.
    others: Vec<ActorId>,
}

impl Census {
    pub fn welcome(engine: &mut Engine, actor: ActorId) {
        if let Some(Workspace { census: kept @ Some(_), .. }) = Workspace::of(engine) {
            kept.take_if(|census| {
                census.others.push(actor);
                census.others.len() > census.placed.len()
            });
        }
    }

    fn around(&self, places: &[Position], radius: f64, now: Time) -> Option<Vec<ActorId>> {
        let is_usable = (0.0..SECONDS_TRUSTED).contains(&(now - self.taken).seconds())
            && places.iter().all(|place| place.space == self.space);
        let (mut found, reach) = (is_usable.then(|| self.others.clone())?, radius * MARGIN);
        for Position { point: centre, .. } in places {
            let start = self.placed.partition_point(|(point, _)| point[0] < centre[0] - reach);
            let slab = self.placed[start..].iter().take_while(|it| it.0[0] <= centre[0] + reach);
            let near =
                slab.filter(|(point, _)| (1..3).all(|it| (point[it] - centre[it]).abs() <= reach));
            found.extend(near.map(|&(_, actor)| actor));
        }
        found.sort_unstable_by_key(|actor| actor.0);
        found.dedup();
        Some(found)
    }
}

/// Those who use the layer and may be within the radius of any of the places, in no useful order.
/// With no place, that is everyone.
pub(crate) fn candidates(scene: &Scene, places: &[Position], radius: f64) -> Vec<ActorId> {
    let now = scene.with(|engine| engine.clock());
    let is_placed = !places.is_empty();
    let kept =
        |engine: &mut Engine| Workspace::of(engine)?.census.as_ref()?.around(places, radius, now);
    if let Some(found) = is_placed.then(|| scene.with(kept)).flatten() {
        return found;
    }
    let everyone = scene.with(|engine| {
        let mut present = engine.present_actors();
        present.retain(|&actor| engine.is_member(actor, &SOCIAL));
        present
    });
    let Some(&Position { space, .. }) = places.first().filter(|_| everyone.len() > SMALL_CROWD)
    else {
        return everyone;
    };
    let mut census = Census { taken: now, space, placed: Vec::new(), others: Vec::new() };
    for &actor in &everyone {
        match scene.host.position(actor).filter(|position| position.space == space) {
            Some(position) => census.placed.push((position.point, actor)),
            None => census.others.push(actor),
        }
    }
    census.placed.sort_unstable_by(|a, b| a.0[0].total_cmp(&b.0[0]));
    let found = census.around(places, radius, now).unwrap_or(everyone);
    scene.with(|engine| Workspace::of(engine).map(|it| it.census = Some(census)));
    found
}
