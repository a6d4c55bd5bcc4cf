//! The rows and the variables that can matter to a goal: those that the goal's rows read, the rows
//! that write those, and so on.

mod cache;
mod talks;

use std::collections::BTreeSet;

pub use cache::NeedsCache;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
pub use talks::points_that_may_trap;

use crate::model::{Kind, Model, RowId, VariableId};
use crate::world::State;

/// What a search is about: whether some rows run, and what becomes of a variable.
#[derive(Clone)]
pub struct Goal {
    pub rows: Vec<RowId>,
    pub variable: Option<VariableId>,
}

impl From<Vec<RowId>> for Goal {
    fn from(rows: Vec<RowId>) -> Self {
        Self { rows, variable: None }
    }
}

#[derive(PartialEq, Eq, Hash)]
pub struct Cone {
    /// The goal's rows, and those that write the cone's variables.
    pub acting: FixedBitSet,
    /// Those, and the rows of dialog that lead to them or out of their talks.
    pub rows: FixedBitSet,
    pub variables: FixedBitSet,
}

impl Cone {
    /// Builds a goal's cone. Only `live` rows count, and with a state only the writes that
    /// can still happen.
    pub fn new(
        model: &Model,
        goal: &Goal,
        live: &FixedBitSet,
        state: Option<State>,
        cache: &mut NeedsCache,
    ) -> Self {
        let no_rows = || FixedBitSet::with_capacity(model.rows.len());
        let variables = FixedBitSet::with_capacity(model.variables.all.len());
        let mut cone = Self { acting: no_rows(), rows: no_rows(), variables };
        let (mut acting, mut openings) = (goal.rows.clone(), no_rows());
        let (mut reading, mut read) = (Vec::<RowId>::new(), Vec::from_iter(goal.variable));
        // A talk's needs are worked out again whenever one of its rows turns out to act.
        let (mut needs, mut outdated) = (FxHashMap::default(), BTreeSet::new());
        loop {
            while let Some(id) = acting.pop() {
                if live[id] && !cone.acting.put(id) {
                    let own = model.rows[id].node().map_or(&[][..], |it| &model.nodes[it].openings);
                    for &opening in own.iter().filter(|&&it| live[it]) {
                        reading.extend((!openings.put(opening)).then_some(opening));
                        if let Kind::Opening(_, node) = model.rows[opening].kind {
                            outdated.insert(node);
                        }
                    }
                    reading.push(id);
                }
            }
            let is_settled = reading.is_empty();
            while is_settled && let Some(start) = outdated.pop_first() {
                let need = cache.of_talk(model, start, live, &cone.acting);
                reading.extend(&need.reading);
                needs.insert(start, need);
            }
            read.extend(reading.drain(..).flat_map(|it| &model.rows[it].reads));
            while let Some(variable) = read.pop() {
                if !cone.variables.put(variable) {
                    read.extend(&model.variables[variable].depends_on);
                    acting.extend(writers(model, variable, state));
                }
            }
            if is_settled && acting.iter().all(|&it| !live[it] || cone.acting[it]) {
                cone.rows.extend(needs.values().flat_map(|it| it.rows.iter().copied()));
                cone.rows.union_with(&openings);
                cone.rows.union_with(&cone.acting);
                return cone;
            }
        }
    }
}

/// Returns the rows that can still write a variable.
pub fn writers<'a>(
    model: &'a Model,
    variable: VariableId,
    state: Option<State<'a>>,
) -> impl Iterator<Item = RowId> {
    model.writers[variable].iter().copied().filter(move |&row| {
        let mut writes = model.rows[row].writes.iter().filter(|it| it.variable == variable);
        state.is_none_or(|state| writes.any(|it| state.allows(it)))
    })
}
