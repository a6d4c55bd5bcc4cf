//! Finds ways through the states that a search has found.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::{Edge, Search, StateId};

impl Search {
    /// Returns the edges by which a state was first found.
    pub fn way_to(&self, state: StateId) -> Vec<Edge> {
        let earlier = |edge: &Edge| self.states[edge.from].origin;
        let mut way = Vec::from_iter(std::iter::successors(self.states[state].origin, earlier));
        way.reverse();
        way
    }

    /// Returns the fewest edges from a state to a wanted one, of those that pass the filter.
    pub fn way_from(
        &self,
        start: StateId,
        is_wanted: impl Fn(StateId) -> bool,
        is_open: impl Fn(&Edge) -> bool,
    ) -> Option<Vec<Edge>> {
        let (mut open, mut origins) =
            (VecDeque::from([start]), FxHashMap::from_iter([(start, None)]));
        while let Some(state) = open.pop_front() {
            if is_wanted(state) {
                let earlier = |edge: &Edge| origins[&edge.from];
                let mut way = Vec::from_iter(std::iter::successors(origins[&state], earlier));
                way.reverse();
                return Some(way);
            }
            for edge in self.states[state].edges.iter().filter(|it| is_open(it)) {
                origins.entry(edge.to).or_insert_with(|| {
                    open.push_back(edge.to);
                    Some(*edge)
                });
            }
        }
        None
    }

    pub fn edges(&self) -> impl Iterator<Item = &Edge> {
        self.states.iter().flat_map(|state| &state.edges)
    }

    /// Marks the wanted states, and each state from which some way leads to one.
    pub fn leading_to(&self, is_wanted: impl Fn(StateId) -> bool) -> Vec<bool> {
        let mut sources = vec![Vec::new(); self.states.len()];
        self.edges().for_each(|edge| sources[edge.to].push(edge.from));
        let mut marks = Vec::from_iter((0..self.states.len()).map(is_wanted));
        let mut open = Vec::from_iter((0..marks.len()).filter(|&it| marks[it]));
        while let Some(state) = open.pop() {
            open.extend(
                sources[state].iter().filter(|&&it| !std::mem::replace(&mut marks[it], true)),
            );
        }
        marks
    }

    /// Whether everything that can happen has been tried.
    pub fn is_exhaustive(&self) -> bool {
        self.is_finished() && self.states.iter().all(|it| !it.is_partial)
    }
}
