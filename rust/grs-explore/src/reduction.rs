//! Picks the steps that a search must try at a moment, and leaves the others for later.
//!
//! The steps form a stubborn set: nothing that the other steps can do brings the goal's rows nearer,
//! changes what these steps do, or is changed by them. So whatever can be reached at all can be
//! reached by taking one of these first.

use fixedbitset::FixedBitSet;

use crate::closure::Closure;
use crate::cone::{Cone, writers};
use crate::model::{Guard, Kind, Model, Point, RowId, Variable, VariableId};
use crate::world::State;

struct Reduction<'a> {
    state: State<'a>,
    model: &'a Model,
    cone: &'a Cone,
    /// The rows that no other step may run, and those that have yet to be looked at.
    held: FixedBitSet,
    to_hold: Vec<RowId>,
    included: FixedBitSet,
    to_include: Vec<RowId>,
    steps: Vec<RowId>,
}

/// Whether the row is a step that can be taken outside a talk.
fn is_step(model: &Model, row: RowId) -> bool {
    !matches!(model.rows[row].kind, Kind::Line(_) | Kind::Option(_) | Kind::Automatic)
}

/// Returns every step of the cone that might be taken now.
pub fn all_steps(state: State, cone: &Cone) -> Vec<RowId> {
    let is_open = |&row: &RowId| !state.model.rows[row].guards.iter().any(|it| state.fails(it));
    cone.rows.ones().filter(|&row| is_step(state.model, row)).filter(is_open).collect()
}

pub fn needed_steps(state: State, cone: &Cone, goal: &[RowId]) -> Vec<RowId> {
    let (model, none) = (state.model, FixedBitSet::with_capacity(state.model.rows.len()));
    let (to_hold, to_include, steps) = (goal.to_vec(), Vec::new(), Vec::new());
    let mut reduction = Reduction {
        state,
        model,
        cone,
        held: none.clone(),
        to_hold,
        included: none,
        to_include,
        steps,
    };
    loop {
        match reduction.to_include.pop() {
            Some(step) => reduction.include(step),
            None => match reduction.to_hold.pop() {
                Some(row) => reduction.hold(row),
                None => break,
            },
        }
    }
    reduction.steps.sort_unstable();
    reduction.steps
}

impl<'a> Reduction<'a> {
    /// Sees to it that only the picked steps can run a row, or make it possible.
    fn hold(&mut self, id: RowId) {
        if !self.cone.rows[id] || self.held.put(id) {
            return;
        }
        let row = &self.model.rows[id];
        let failing =
            row.guards.iter().filter(|it| self.cone.variables[it.variable] && self.state.fails(it));
        if !self.keep_failing(failing.collect()) {
            self.include_steps_of(id);
        }
    }

    fn include_steps_of(&mut self, id: RowId) {
        let row = &self.model.rows[id];
        match (&row.kind, row.node()) {
            (_, Some(node)) => self.to_include.extend(&self.model.nodes[node].openings),
            (Kind::Automatic, _) => row.reads.iter().for_each(|&it| self.hold_writers(it)),
            _ => self.to_include.push(id),
        }
    }

    fn enablers(&self, guard: &'a Guard) -> impl Iterator<Item = RowId> {
        let can_happen = |&&(row, write): &&(RowId, usize)| {
            self.cone.rows[row] && self.state.allows(&self.model.rows[row].writes[write])
        };
        guard.enablers.iter().filter(can_happen).map(|it| it.0)
    }

    /// Holds all that could make one of these guards pass. Returns false if there is no guard.
    fn keep_failing(&mut self, guards: Vec<&'a Guard>) -> bool {
        // A quest's state is preferred, since that usually rules out a whole later part of the story.
        let cost = |guard: &&'a Guard| {
            let new = self.enablers(guard).filter(|&it| !self.held[it]).count();
            let variable = &self.model.variables.all[guard.variable].0;
            (
                new > 0,
                !matches!(variable, Variable::Status(_)),
                !matches!(variable, Variable::Stage(_)),
                new,
            )
        };
        let Some(guard) = guards.into_iter().min_by_key(cost) else { return false };
        self.to_hold.extend(Vec::from_iter(self.enablers(guard)));
        true
    }

    fn hold_writers(&mut self, variable: VariableId) {
        if self.cone.variables[variable] {
            self.to_hold.extend(
                writers(self.model, variable, Some(self.state)).filter(|&it| !self.held[it]),
            );
        }
    }

    fn include(&mut self, step: RowId) {
        if !self.cone.rows[step] || self.included.put(step) {
            return;
        }
        let closure = Closure::of_step(self.state, self.cone, step);
        let met = closure.points.iter().flat_map(|&point| self.model.rows_at(point));
        for row in
            Vec::from_iter(met.chain([step]).filter(|&it| self.cone.rows[it] && !closure.rows[it]))
        {
            self.keep_failing(closure.obstacles(row).collect());
        }
        for point in &closure.points {
            let Point::Entry(node) = *point else { continue };
            // A line that is sure to match keeps others from being said, and must go on matching.
            for &(line, _) in self.model.nodes[node].lines.iter().filter(|it| closure.is_sure(it.0))
            {
                self.model.rows[line].guards.iter().for_each(|it| self.hold_writers(it.variable));
            }
        }
        if closure.rows.is_disjoint(&self.cone.acting) {
            return;
        }
        self.steps.push(step);
        for variable in closure.rows.ones().flat_map(|row| &self.model.rows[row].reads) {
            self.hold_writers(*variable);
        }
        for variable in closure.written.ones() {
            self.hold_writers(variable);
            for &reader in self.model.readers[variable].iter().filter(|&&it| self.cone.rows[it]) {
                if !closure.rows[reader] && !self.keep_failing(closure.obstacles(reader).collect())
                {
                    self.include_steps_of(reader);
                } else if closure.rows[reader] && self.model.rows[reader].node().is_some() {
                    // Other talks may come to the same row.
                    self.include_steps_of(reader);
                }
            }
        }
    }
}
