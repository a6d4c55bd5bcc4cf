//! Keeps a search finite where a loop can raise or lower a counter for ever.
//!
//! A loop that ends as it began, but for counters that are already past every test, can be run any
//! number of times. The search goes on from a moment at which those counters are very large.

use super::{Edge, Search, StateId, key};
use crate::model::VariableId;
use crate::world::{MomentId, Move, TransitionId, World};

/// The most values that are tried as a counter comes back from very large to its tests.
const MOST_REMAINDERS: i64 = 16;

impl Search {
    pub(super) fn follow(&mut self, world: &mut World, from: StateId, transition: TransitionId) {
        let (model, to) = (world.model, world.transitions[transition].to);
        let pumped = self.states[from]
            .cone
            .variables
            .ones()
            .filter(|&it| model.variables[it].counter.can_be_pumped());
        let counters = Vec::from_iter(pumped);
        let assume = |world: &mut World, counts| {
            let outcomes = world.outcomes(to, &Move::Assume(counts));
            Vec::from_iter(outcomes.transitions.iter().map(|&it| world.transitions[it].to))
        };
        let (mut moments, mut pumped) = (vec![to], Vec::new());
        if let Some((start, counts)) = self.find_loop(world, from, to, &counters) {
            self.pumps.push((start, Edge { from, to: start, transition, is_assumed: false }));
            (moments, pumped) = (assume(world, counts.clone()), counts);
        }
        for count in comebacks(world, transition, &counters) {
            moments.extend(assume(world, [&pumped[..], &[count]].concat()));
        }
        moments.into_iter().for_each(|moment| self.add_edge(world, from, transition, moment));
    }

    /// Finds an earlier state that this moment repeats with counters further out. Returns it, and
    /// the values that those counters come to in time.
    fn find_loop(
        &mut self,
        world: &mut World,
        from: StateId,
        to: MomentId,
        counters: &[VariableId],
    ) -> Option<(StateId, Vec<(VariableId, i64)>)> {
        let model = world.model;
        let counts = |world: &World, moment| {
            let count = |&it: &VariableId| {
                Some(model.variables[it].counter.representative(world.state(moment).count(it)?))
            };
            counters.iter().map(count).collect::<Option<Vec<f64>>>()
        };
        let last = counts(world, to)?;
        let (mut lowest, mut highest) = (last.clone(), last.clone());
        let is_out = |place: usize, low: f64, high: f64| {
            let counter = &model.variables[counters[place]].counter;
            (low > counter.most, high < counter.least)
        };
        let mut earlier = Some(from);
        while let Some(id) = earlier {
            let (state, first) = (&self.states[id], counts(world, self.states[id].moment)?);
            earlier = state.origin.map(|it| it.from);
            let (mut moved, mut is_repeatable, mut may_be_later) = (Vec::new(), true, false);
            for (place, &variable) in counters.iter().enumerate() {
                (lowest[place], highest[place]) =
                    (lowest[place].min(first[place]), highest[place].max(first[place]));
                let (is_above, is_below) = is_out(place, lowest[place], highest[place]);
                let plenty = model.variables[variable].counter.plenty() as i64;
                may_be_later |= (is_above || is_below) && last[place].is_finite();
                match last[place].total_cmp(&first[place]) {
                    std::cmp::Ordering::Equal => {}
                    std::cmp::Ordering::Greater if is_above => moved.push((variable, plenty)),
                    std::cmp::Ordering::Less if is_below => moved.push((variable, -plenty)),
                    _ => is_repeatable = false,
                }
            }
            may_be_later.then_some(())?;
            if is_repeatable
                && !moved.is_empty()
                && self.is_same_but_for(world, id, (from, to), counters)
            {
                return Some((id, moved));
            }
        }
        None
    }

    fn is_same_but_for(
        &mut self,
        world: &mut World,
        earlier: StateId,
        (from, to): (StateId, MomentId),
        counters: &[VariableId],
    ) -> bool {
        let (moment, cone) = (self.states[earlier].moment, self.states[earlier].cone.clone());
        let [one, other] = [moment, to].map(|moment| {
            let mut key = key(world, moment, &cone);
            key.values = key
                .values
                .iter()
                .filter(|it| !counters.contains(&(it.0 as usize)))
                .copied()
                .collect();
            key
        });
        one == other && self.cone_after(world, to, Some(from)) == cone
    }
}

/// Returns the values just outside its tests, for each very large counter that a step brings back.
fn comebacks(
    world: &World,
    transition: TransitionId,
    counters: &[VariableId],
) -> Vec<(VariableId, i64)> {
    let transition = &world.transitions[transition];
    let mut counts = Vec::new();
    for &variable in counters {
        let counter = &world.model.variables[variable].counter;
        let [before, after] = [transition.from, transition.to]
            .map(|it| world.state(it).count(variable).unwrap_or_default());
        let step = (before.abs() - after.abs()).ceil() as i64;
        if counter.is_plenty(after) && step > 0 {
            let (edge, sign) =
                if after > 0.0 { (counter.most.floor(), 1) } else { (counter.least.ceil(), -1) };
            counts.extend(
                (1..=step.min(MOST_REMAINDERS)).map(|it| (variable, edge as i64 + sign * it)),
            );
        }
    }
    counts
}
