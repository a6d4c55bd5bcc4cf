//! Finds who is near a place without reading the position of everyone in a large crowd each time.

use super::{LayerContext, Work};
use crate::{ActorId, Engine, Position, Space, Time};

/// With up to this many actors, no cache is kept and every position is read each time.
const SMALL_CROWD: usize = 256;
const SECONDS_TRUSTED: f64 = 0.25;

/// Where everyone was a moment ago. A layer keeps it in its workspace.
#[derive(Clone)]
pub struct PositionCache {
    taken: Time,
    space: Space,
    /// The actors with their positions, sorted by x.
    placed: Vec<([f64; 3], ActorId)>,
    /// The actors that have no position in this space, and those that have entered since the cache
    /// was filled.
    others: Vec<ActorId>,
}

impl PositionCache {
    pub fn welcome(kept: &mut Option<Self>, actor: ActorId) {
        kept.take_if(|position_cache| {
            position_cache.others.push(actor);
            position_cache.others.len() > position_cache.placed.len()
        });
    }

    fn around(&self, places: &[Position], reach: f64, now: Time) -> Option<Vec<ActorId>> {
        let is_usable = (0.0..SECONDS_TRUSTED).contains(&(now - self.taken).seconds())
            && places.iter().all(|place| place.space == self.space);
        let mut found = is_usable.then(|| self.others.clone())?;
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

    /// Returns those of `everyone` who were within `reach` of any of the places, and perhaps more,
    /// in no useful order. If `places` is empty, it returns everyone.
    pub fn candidates(
        context: &LayerContext,
        kept: fn(&mut Engine) -> Option<&mut Option<Self>>,
        everyone: fn(&Engine) -> Vec<ActorId>,
        places: &[Position],
        reach: f64,
    ) -> Vec<ActorId> {
        let charged = |found: Vec<ActorId>| {
            context.spend(Work::Position, found.len());
            found
        };
        let now = context.with(|engine| engine.steady_time());
        let known = |engine: &mut Engine| kept(engine)?.as_ref()?.around(places, reach, now);
        if let Some(found) = (!places.is_empty()).then(|| context.with(known)).flatten() {
            return charged(found);
        }
        let everyone = context.with(|engine| everyone(engine));
        let Some(&Position { space, .. }) = places.first().filter(|_| everyone.len() > SMALL_CROWD)
        else {
            return charged(everyone);
        };
        let mut position_cache = Self { taken: now, space, placed: Vec::new(), others: Vec::new() };
        for &actor in &everyone {
            match context.host.position(actor).filter(|position| position.space == space) {
                Some(position) => position_cache.placed.push((position.point, actor)),
                None => position_cache.others.push(actor),
            }
        }
        position_cache.placed.sort_unstable_by(|a, b| a.0[0].total_cmp(&b.0[0]));
        let found = position_cache.around(places, reach, now).unwrap_or(everyone);
        context.with(|engine| kept(engine).map(|kept| *kept = Some(position_cache)));
        charged(found)
    }
}
