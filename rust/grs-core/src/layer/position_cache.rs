//! Finds who is near a place without reading the position of everyone in a large crowd each time.

use super::{Cell, Grid, LayerContext, Work};
use crate::{ActorId, Engine, Position, Space, Time};

/// With up to this many actors, no cache is kept and every position is read each time.
const SMALL_CROWD: usize = 256;
const SECONDS_TRUSTED: f64 = 0.25;

/// Where everyone was a moment ago. A layer keeps it in its workspace.
#[derive(Clone)]
pub struct PositionCache {
    taken: Time,
    space: Space,
    placed: Vec<([f64; 3], ActorId)>,
    /// The indices into `placed`, by cells of this `width`.
    grid: Grid,
    width: f64,
    /// The shortest reach that was asked for, to which the next cache suits its cells.
    least_reach: f64,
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

    fn around(&mut self, places: &[Position], reach: f64, now: Time) -> Option<Vec<ActorId>> {
        let is_usable = (0.0..SECONDS_TRUSTED).contains(&(now - self.taken).seconds())
            && places.iter().all(|place| place.space == self.space);
        let mut found = is_usable.then(|| self.others.clone())?;
        self.least_reach = self.least_reach.min(reach);
        for &Position { space, point: centre } in places {
            let mut look_at = |&(point, actor): &([f64; 3], ActorId)| {
                let is_near = |axis: usize| (point[axis] - centre[axis]).abs() <= reach;
                if is_near(0) && is_near(1) && is_near(2) {
                    found.push(actor);
                }
            };
            let corner = |by: f64| Position { space, point: centre.map(|it| it + by) };
            let [low, high] = [-reach, reach].map(|by| Cell::of(corner(by), self.width));
            let cells =
                (high.x.abs_diff(low.x) as f64 + 1.0) * (high.y.abs_diff(low.y) as f64 + 1.0);
            if cells > self.placed.len() as f64 {
                self.placed.iter().for_each(look_at);
                continue;
            }
            for x in low.x..=high.x {
                for y in low.y..=high.y {
                    let filed = self.grid.get(Cell { x, y, ..low });
                    filed.iter().for_each(|it| look_at(&self.placed[it.1 as usize]));
                }
            }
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
        let known = |engine: &mut Engine| kept(engine)?.as_mut()?.around(places, reach, now);
        if let Some(found) = (!places.is_empty()).then(|| context.with(known)).flatten() {
            return charged(found);
        }
        let everyone = context.with(|engine| everyone(engine));
        let Some(&Position { space, .. }) = places.first().filter(|_| everyone.len() > SMALL_CROWD)
        else {
            return charged(everyone);
        };
        let earlier = context.with(|engine| Some(kept(engine)?.take()?.least_reach));
        let width = earlier.map_or(reach, |it| it.min(reach)).clamp(f64::MIN_POSITIVE, f64::MAX);
        let (mut placed, mut others) = (Vec::with_capacity(everyone.len()), Vec::new());
        for &actor in &everyone {
            match context.host.position(actor).filter(|position| position.space == space) {
                Some(position) => placed.push((position.point, actor)),
                None => others.push(actor),
            }
        }
        let cell = |&(point, _): &_| Cell::of(Position { space, point }, width);
        let grid = Grid::new(&Vec::from_iter(placed.iter().map(cell)));
        let mut position_cache =
            Self { taken: now, space, placed, grid, width, least_reach: reach, others };
        let found = position_cache.around(places, reach, now).unwrap_or(everyone);
        context.with(|engine| kept(engine).map(|kept| *kept = Some(position_cache)));
        charged(found)
    }
}
