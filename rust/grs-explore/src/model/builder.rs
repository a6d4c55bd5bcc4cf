//! Builds the model of a database, and links its rows through their variables.

use std::collections::BTreeSet;
use std::sync::Arc;

use grs_core::database::{Condition, Criterion, Database, Rule};
use grs_core::logic::ValueSet;
use grs_core::{Name, Value};
use grs_import::Sources;
use grs_studio::answers::Answers;
use grs_studio::playthrough::{self, Action};
use rustc_hash::{FxHashMap, FxHashSet};

use super::events::Triggers;
use super::facts::Written;
use super::{Change, Guard, Kind, Model, Row, RowId, Variable, VariableId, Write};
use crate::Settings;

pub(super) struct Builder<'a> {
    pub model: Model,
    pub database: &'a Database,
    pub sources: &'a Sources,
    pub settings: &'a Settings,
    pub answers: Answers<'a>,
    pub criteria: FxHashMap<&'a Name, &'a Criterion>,
    pub triggers: Triggers<'a>,
    pub written: FxHashMap<Name, Written>,
    /// Every actor, the party among them.
    pub cast: Vec<Name>,
    pub party: Vec<Name>,
    /// Those whom an npc may be talking to. The party's leader comes first.
    pub listeners: Vec<Name>,
    /// The names of the facts that the rows so far read.
    pub facts_read: FxHashSet<Name>,
    /// The tests of each variable, from which follow the values that the sheets tell apart.
    pub tests: FxHashMap<VariableId, Vec<Arc<Condition>>>,
    /// For a fact that an effect takes as a name, these are the names that would make sense.
    pub names_taken: FxHashMap<VariableId, BTreeSet<Name>>,
}

impl Model {
    pub fn new(database: &Database, sources: &Sources, settings: &Settings) -> Self {
        let mut builder = Builder {
            model: Self::default(),
            database,
            sources,
            settings,
            answers: Answers::new(database),
            criteria: database.criteria.iter().map(|it| (&it.name, it)).collect(),
            triggers: Triggers::new(database),
            written: Written::of(database),
            cast: Vec::new(),
            party: Vec::new(),
            listeners: Vec::new(),
            facts_read: FxHashSet::default(),
            tests: FxHashMap::default(),
            names_taken: FxHashMap::default(),
        };
        builder.model.follows_feelings = builder.can_follow_feelings();
        builder.choose_cast();
        builder.add_talks();
        builder.add_quests();
        builder.add_items();
        builder.add_events();
        builder.add_containers();
        builder.add_deaths();
        builder.add_game_values();
        builder.add_wait();
        builder.link()
    }
}

impl<'a> Builder<'a> {
    fn choose_cast(&mut self) {
        let player = playthrough::player();
        self.party.clone_from(&self.settings.party);
        if self.party.is_empty() {
            // A stock holds something for a named member only if that member is in the party.
            let concepts = self.database.story.stocks.iter().flat_map(|it| &it.per_member);
            let rules = concepts.flat_map(|concept| self.triggers.rules_for(concept));
            let named =
                BTreeSet::from_iter(rules.flat_map(|it| self.triggers.speakers(it)).flatten());
            self.party.extend(
                [&player].into_iter().chain(named.into_iter().filter(|it| **it != player)).cloned(),
            );
        }
        if self.party != [player] {
            self.model.opening.push(Action::Party(self.party.clone()));
        }
        self.model.opening.extend(self.settings.facts.iter().map(|(fact, value)| Action::Set {
            fact: fact.clone(),
            owner: None,
            value: Some(value.clone()),
        }));
        let mut cast = playthrough::cast([self.database]);
        cast.extend(self.party.iter().cloned());
        self.cast = cast.into_iter().collect();
        self.listeners.clone_from(&self.party);
        if self.settings.party.is_empty() {
            let steps = self.database.story.dialogs.iter().flat_map(|it| it.steps());
            let named = steps.flat_map(|step| self.listeners_named(self.rule(&step.rule)));
            let named = BTreeSet::from_iter(named.filter(|it| !self.party.contains(it)));
            self.listeners.extend(named);
        }
    }

    /// The importer has checked that every rule which a sheet names is there.
    pub fn rule(&self, name: &Name) -> Option<&'a Rule> {
        self.answers.rule(name)
    }

    pub fn add_row(&mut self, row: Row) -> RowId {
        self.model.rows.push(row);
        self.model.rows.len() - 1
    }

    pub fn guard(&mut self, row: &mut Row, variable: VariableId, passing: ValueSet) {
        row.reads.push(variable);
        row.guards.push(Guard { variable, passing, enablers: Vec::new() });
    }

    fn add_wait(&mut self) {
        let mut row = Row::new(Kind::Wait);
        for (id, (_, description)) in self.model.variables.all.iter().enumerate() {
            row.writes
                .extend(description.longest_wait.map(|_| Write::to(id, ValueSet::anything())));
        }
        self.add_row(row);
    }

    fn link(self) -> Model {
        let mut model = self.model;
        let count = model.variables.all.len();
        (model.writers, model.readers) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        for (id, row) in model.rows.iter_mut().enumerate() {
            row.reads.sort_unstable();
            row.reads.dedup();
            row.reads.iter().for_each(|&it| model.readers[it].push(id));
            for write in &row.writes {
                let writers = &mut model.writers[write.variable];
                writers.extend((writers.last() != Some(&id)).then_some(id));
                note_step(&mut model.variables, write, &row.reads);
            }
        }
        for id in 0..model.rows.len() {
            let mut guards = std::mem::take(&mut model.rows[id].guards);
            guards.iter_mut().for_each(|guard| guard.enablers = enablers(&model, guard));
            // A test that always holds is no obstacle, as for a character whom nothing kills.
            guards.retain(|guard| {
                let blank = model.variables[guard.variable].blank.as_ref();
                let is_fixed = matches!(model.variables.all[guard.variable].0, Variable::Fate(_));
                !(is_fixed
                    && model.writers[guard.variable].is_empty()
                    && guard.passing.contains(blank))
            });
            model.rows[id].guards = guards;
        }
        model
    }
}

fn note_step(variables: &mut super::Variables, write: &Write, reads: &[VariableId]) {
    let Change::By(step) = write.change else { return };
    let is_of_world = matches!(variables.all[write.variable].0, Variable::Fact { owner: None, .. });
    let description = &mut variables[write.variable];
    let falls = step.is_none_or(|it| it < 0.0);
    description.counter.rises |= step.is_none_or(|it| it > 0.0);
    description.counter.falls |= falls;
    description.counter.steps += step.filter(|it| it.is_finite()).unwrap_or(1.0).abs();
    description.is_cost |= falls && is_of_world;
    // A fact of the world is a currency if some row tests it and then pays with it.
    description.is_reward |= falls && is_of_world && reads.contains(&write.variable);
}

fn enablers(model: &Model, guard: &Guard) -> Vec<(RowId, usize)> {
    let (variable, description) = &model.variables.all[guard.variable];
    let is_count = matches!(variable, Variable::Item(_) | Variable::Contents { .. });
    let numbers = guard.passing.and(&ValueSet::numbers());
    let (inside, outside) = (numbers.samples(), ValueSet::numbers().without(&numbers).samples());
    let counts = |values: &[Value]| Vec::from_iter(values.iter().filter_map(Value::number));
    let (inside, outside) = (counts(&inside), counts(&outside));
    // With one range on each side, a count can cross the line in only one direction.
    let is_simple = is_count && inside.len() == 1 && outside.len() == 1;
    let needs_more = is_simple.then(|| inside[0] > outside[0]);
    let can_enable = |write: &Write| match &write.change {
        Change::To(values) => {
            values.meets(&guard.passing)
                || (values.contains(None) && guard.passing.contains(description.blank.as_ref()))
        }
        Change::By(step) => step.zip(needs_more).is_none_or(|(step, more)| (step > 0.0) == more),
    };
    let writes = model.writers[guard.variable].iter().flat_map(|&row| {
        model.rows[row].writes.iter().enumerate().map(move |(index, write)| (row, index, write))
    });
    let writes = writes.filter(|(.., write)| write.variable == guard.variable && can_enable(write));
    writes.map(|(row, index, _)| (row, index)).collect()
}

impl Write {
    pub fn new(variable: VariableId, change: Change) -> Self {
        Self { variable, change, condition: None, is_limited: false, is_certain: true }
    }

    pub fn to(variable: VariableId, values: ValueSet) -> Self {
        Self::new(variable, Change::To(values))
    }
}

pub(super) fn only_text(text: &str) -> ValueSet {
    ValueSet::only(&Value::text(text))
}

/// Returns the counts from `least` up.
pub(super) fn at_least(least: i64) -> ValueSet {
    use grs_core::database::{Comparison, Operand, Pattern, Test};
    let test = Test::Compare(Comparison::AtLeast, Operand::Literal(Value::Int(least)));
    ValueSet::passing(&Pattern { sides: vec![vec![test]] }).unwrap_or_else(ValueSet::numbers)
}
