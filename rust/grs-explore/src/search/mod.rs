//! Searches the moments that differ in a goal's cone.

mod graph;
mod pumping;

use std::collections::VecDeque;
use std::rc::Rc;

use fixedbitset::FixedBitSet;
use grs_core::{Name, Time, Value};
use rustc_hash::FxHashMap;

use crate::closure::Closure;
use crate::cone::{Cone, Goal};
use crate::model::{Kind, Model, RowId, Variable};
use crate::world::{MomentId, Move, State, TransitionId, World};
use crate::{Limit, reduction};

pub type StateId = usize;
/// Each quest's variable, with the number of its value.
type Statuses = Vec<(u32, u32)>;

/// A search goes by breadth for this many states, which finds the shortest ways. It then goes by
/// depth, which comes to the late parts of a story that is too large to search whole.
const STATES_BY_BREADTH: usize = 5000;

/// The moments that are alike in all that matters to the goal.
pub struct SearchState {
    /// The first such moment that was found, which stands for them all.
    pub moment: MomentId,
    pub cone: Rc<Cone>,
    pub edges: Vec<Edge>,
    /// The edge by which `moment` was found.
    pub origin: Option<Edge>,
    pub is_expanded: bool,
    /// Whether some of what could happen next has not been tried, even once the state is expanded.
    pub is_partial: bool,
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub from: StateId,
    pub to: StateId,
    pub transition: TransitionId,
    /// Whether the edge stands for a loop that is run many times, and so is no step of play.
    pub is_assumed: bool,
}

/// All that tells two moments apart within a cone.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    cone: *const Cone,
    values: Box<[(u32, u32)]>,
    talk: Option<(grs_story::TalkPosition, Vec<RowId>)>,
    bookmarks: Vec<(Name, Name)>,
}

pub struct Search {
    goal: Goal,
    /// The goal's cone at any moment, within which each moment has its own.
    widest: Cone,
    /// The cone for each set of rows that can still run, with the quests' statuses.
    cones: FxHashMap<(FixedBitSet, Statuses), Rc<Cone>>,
    distinct_cones: rustc_hash::FxHashSet<Rc<Cone>>,
    pub states: Vec<SearchState>,
    by_key: FxHashMap<Key, StateId>,
    /// The state of each moment outside a talk that has been looked at.
    by_moment: FxHashMap<MomentId, StateId>,
    frontier: VecDeque<StateId>,
    latest: StateId,
    /// Whether independent steps are tried in only one order, and whether that has left any out.
    is_reducing: bool,
    pub has_reduced: bool,
    /// The loops that raise a counter for ever, each as its first state and its last edge.
    pub pumps: Vec<(StateId, Edge)>,
    bytes: usize,
}

impl Search {
    /// Starts a search for all that bears on a goal. `start` must be outside any talk.
    pub fn new(world: &mut World, goal: impl Into<Goal>, start: MomentId) -> Self {
        Self::without(world, goal.into(), start, &[])
    }

    /// Starts a search that leaves some rows out. What it reaches is reached, but it proves no more.
    pub fn without(world: &mut World, goal: Goal, start: MomentId, rows: &[RowId]) -> Self {
        let mut all = FixedBitSet::with_capacity(world.model.rows.len());
        all.insert_range(..);
        rows.iter().for_each(|&row| all.remove(row));
        let (cones, distinct_cones, states, by_key, by_moment, frontier, pumps) =
            Default::default();
        let widest = Cone::new(world.model, &goal, &all, None, world.needs.get_mut());
        let mut search = Self {
            goal,
            widest,
            cones,
            distinct_cones,
            states,
            by_key,
            by_moment,
            frontier,
            latest: 0,
            is_reducing: true,
            has_reduced: false,
            pumps,
            bytes: 0,
        };
        search.find_or_add(world, start, None);
        search
    }

    /// Has the search try every order of steps, so that the ways that it finds are the shortest.
    pub fn in_every_order(self) -> Self {
        Self { is_reducing: false, ..self }
    }

    /// Returns the edges of the state that was expanded last.
    pub fn latest_edges(&self) -> &[Edge] {
        &self.states[self.latest].edges
    }

    pub fn is_finished(&self) -> bool {
        self.frontier.is_empty()
    }

    /// Expands states until none is left, until there are `most`, or until the search has what it wants.
    pub fn run(
        &mut self,
        world: &mut World,
        most: usize,
        is_enough: impl Fn(&Self, &World) -> bool,
    ) -> Result<(), Limit> {
        while self.states.len() < most && !is_enough(self, world) {
            let next = match self.states.len() < STATES_BY_BREADTH {
                true => self.frontier.pop_front(),
                false => self.frontier.pop_back(),
            };
            let Some(state) = next else { break };
            if let Some(limit) = world.limit_passed(self.bytes) {
                self.frontier.push_front(state);
                return Err(limit);
            }
            self.latest = state;
            self.expand(world, state);
        }
        Ok(())
    }

    fn expand(&mut self, world: &mut World, id: StateId) {
        let (moment, cone) = (self.states[id].moment, self.states[id].cone.clone());
        let mut is_partial = cone.variables.ones().any(|it| world.model.variables[it].is_sampled);
        for made in self.moves(world.state(moment), &cone) {
            let outcomes = world.outcomes(moment, &made);
            is_partial |= outcomes.is_partial;
            for transition in outcomes.transitions {
                self.follow(world, id, transition);
            }
        }
        (self.states[id].is_expanded, self.states[id].is_partial) = (true, is_partial);
    }

    fn moves(&mut self, state: State, cone: &Cone) -> Vec<Move> {
        if let Some(talk) = &state.moment.talk {
            let own = talk.node.map_or(&[][..], |it| &state.model.nodes[it].options);
            let leave = own.iter().filter(|&&it| state.model.rows[it].rule.is_none());
            // A bookmark can open a talk at a menu that the cone has left out.
            let is_known = own.iter().any(|&it| cone.rows[it]);
            let options =
                talk.options.iter().chain(leave).filter(|&&it| cone.rows[it] || !is_known);
            return options.copied().map(Move::Row).collect();
        }
        let mut steps = reduction::all_steps(state, cone);
        if self.is_reducing && steps.len() > 1 {
            let count = std::mem::replace(
                &mut steps,
                reduction::needed_steps(state, cone, &self.goal.rows),
            )
            .len();
            self.has_reduced |= steps.len() < count;
        }
        let made = |row: RowId| match state.model.rows[row].kind {
            Kind::Wait => time_to_next_change(state, cone).map(Move::Wait),
            _ => Some(Move::Row(row)),
        };
        steps.into_iter().filter_map(made).collect()
    }

    fn add_edge(
        &mut self,
        world: &mut World,
        from: StateId,
        transition: TransitionId,
        moment: MomentId,
    ) {
        let is_assumed = moment != world.transitions[transition].to;
        let edge = Edge { from, to: self.states.len(), transition, is_assumed };
        let to = self.find_or_add(world, moment, Some(edge));
        self.bytes += 2 * size_of::<Edge>();
        self.states[from].edges.push(Edge { to, ..edge });
    }

    fn find_or_add(
        &mut self,
        world: &mut World,
        moment: MomentId,
        origin: Option<Edge>,
    ) -> StateId {
        if let Some(&known) = self.by_moment.get(&moment) {
            return known;
        }
        let is_in_talk = world.moments[moment].talk.is_some();
        let cone = self.cone_after(world, moment, origin.map(|it| it.from));
        let key = key(world, moment, &cone);
        let bytes = 2 * (size_of::<SearchState>() + size_of::<Key>()) + size_of_val(&*key.values);
        let id = *self.by_key.entry(key).or_insert_with(|| {
            self.frontier.push_back(self.states.len());
            self.states.push(SearchState {
                moment,
                cone,
                edges: Vec::new(),
                origin,
                is_expanded: false,
                is_partial: false,
            });
            self.bytes += bytes;
            self.states.len() - 1
        });
        self.by_moment.extend((!is_in_talk).then_some((moment, id)));
        id
    }

    /// A talk keeps the cone that it began with, and any other moment has a cone of its own.
    fn cone_after(&mut self, world: &World, moment: MomentId, from: Option<StateId>) -> Rc<Cone> {
        let (model, state) = (world.model, world.state(moment));
        if let Some(from) = from.filter(|_| state.moment.talk.is_some()) {
            return self.states[from].cone.clone();
        }
        let live = Closure::of_all_play(state, &self.widest).rows;
        let is_status = |it: &&(u32, u32)| {
            self.widest.variables[it.0 as usize]
                && matches!(model.variables.all[it.0 as usize].0, Variable::Status(_))
        };
        let statuses = state.moment.values.iter().filter(is_status).copied().collect();
        let cone = self.cones.entry((live, statuses)).or_insert_with_key(|(live, _)| {
            let cone = Rc::new(Cone::new(
                model,
                &self.goal,
                live,
                Some(state),
                &mut world.needs.borrow_mut(),
            ));
            self.bytes += model.rows.len() / 2 + 4 * size_of::<Cone>();
            self.distinct_cones.insert(cone.clone());
            self.distinct_cones.get(&cone).cloned().unwrap_or(cone)
        });
        cone.clone()
    }
}

/// Returns the cone's variables that are not blank, with one value for all that behave alike.
pub fn values_in(
    model: &Model,
    table: &mut crate::world::Values,
    values: &[(u32, u32)],
    cone: &Cone,
) -> Box<[(u32, u32)]> {
    let alike = |&(variable, value): &(u32, u32)| {
        let (number, counter) =
            (table.get(value).and_then(Value::number), &model.variables[variable as usize].counter);
        match number.map(|it| counter.representative(it)).filter(|it| it.is_infinite()) {
            Some(endless) => (variable, table.id(Some(&Value::Float(endless)))),
            None => (variable, value),
        }
    };
    values.iter().filter(|it| cone.variables[it.0 as usize]).map(alike).collect()
}

fn key(world: &mut World, moment: MomentId, cone: &Rc<Cone>) -> Key {
    let moment = world.moments[moment].clone();
    let talk = moment.talk.as_ref().map(|talk| {
        (talk.position.clone(), talk.options.iter().copied().filter(|&it| cone.rows[it]).collect())
    });
    let values = values_in(world.model, &mut world.values, &moment.values, cone);
    Key { cone: Rc::as_ptr(cone), values, talk, bookmarks: moment.bookmarks.clone() }
}

/// Returns how long it is until the first of the cone's cooldowns and lifetimes runs out.
fn time_to_next_change(state: State, cone: &Cone) -> Option<Time> {
    let left = cone.variables.ones().filter_map(|id| {
        let (variable, description) = &state.model.variables.all[id];
        let (longest, value) = (description.longest_wait?, state.get(id)?);
        (!matches!(variable, Variable::Fact { .. })).then(|| value.number().unwrap_or(longest))
    });
    Time::from_seconds(left.min_by(f64::total_cmp)?)
}
