//! Finds the variables behind a fact's name, and turns a rule's criteria into guards.

use std::sync::Arc;

use grs_core::database::conversation::owners_and_fields;
use grs_core::database::{self, Condition, Database, Rule, Term};
use grs_core::layer::after;
use grs_core::logic::{Logic, ValueSet};
use grs_core::{Name, Value, supplied};
use grs_story::STORY;
use grs_story::names::{self, ALIVE, FATE, HAS, PARTY, QUEST, READ, STAGE, UNSTARTED};
use rustc_hash::FxHashMap;

use super::builder::Builder;
use super::effects::{literal, story_verb};
use super::{Row, Variable, VariableId};

/// How the sheets write a fact.
#[derive(Clone, Copy, Default)]
pub(super) struct Written {
    on_world: bool,
    on_actors: bool,
    /// Whether any write does something other than count the fact down.
    is_supplied: bool,
}

impl Written {
    pub fn of(database: &Database) -> FxHashMap<Name, Self> {
        let mut written: FxHashMap<Name, Self> = FxHashMap::default();
        let mut note = |fact: &Name, is_of_world: bool, step: Option<&Value>| {
            let known = written.entry(fact.clone()).or_default();
            *(if is_of_world { &mut known.on_world } else { &mut known.on_actors }) = true;
            known.is_supplied |= step.and_then(Value::number).is_none_or(|it| it > 0.0);
        };
        let of_rules = database.rules.iter().map(|it| (&it.actor_writes, &it.world_writes));
        let of_concepts = database.concepts.iter().map(|it| (&it.actor_writes, &it.world_writes));
        for (own, of_world) in of_rules.chain(of_concepts) {
            for (write, is_of_world) in own
                .iter()
                .zip([false].into_iter().cycle())
                .chain(of_world.iter().zip([true].into_iter().cycle()))
            {
                let step =
                    if let database::Change::Add(step) = &write.change { Some(step) } else { None };
                note(&write.fact, is_of_world, step);
            }
        }
        for effect in database.effects() {
            match (story_verb(effect), literal(effect, 0).map(Value::to_name)) {
                (Some(names::FLAG_VERB), Some(fact)) => note(&fact, true, None),
                (Some(names::GAIN_VERB | names::SHARE_VERB), Some(fact)) => {
                    note(&fact, false, literal(effect, 1))
                }
                _ => {}
            }
        }
        written
    }
}

/// One side of a term.
struct Side<'a> {
    condition: &'a Arc<Condition>,
    is_negated: bool,
    is_optional: bool,
}

impl<'a> Builder<'a> {
    pub fn default_of(&self, fact: &Name) -> Option<Value> {
        self.database.facts.iter().find(|it| it.name == *fact)?.default.clone()
    }

    /// Whether the game supplies a fact. One that the sheets only ever spend must come from the game
    /// too, unless its default is a store to spend from.
    pub fn is_the_games(&self, fact: &Name) -> bool {
        let has_store =
            || self.default_of(fact).and_then(|it| it.number()).is_some_and(|it| it > 0.0);
        let is_free = self.written.get(fact).is_none_or(|it| !it.is_supplied && !has_store());
        let is_fixed = self.settings.facts.iter().any(|it| it.0 == *fact);
        self.settings.game_facts.contains(fact) || (is_free && !is_fixed)
    }

    pub fn is_written_on_actors(&self, fact: &Name) -> bool {
        self.written.get(fact).is_some_and(|it| it.on_actors)
    }

    pub fn item(&mut self, item: &Name) -> VariableId {
        self.model.variables.add(Variable::Item(item.clone()), Some(Value::Int(0)))
    }

    pub fn note_read(&mut self, item: &Name) -> VariableId {
        self.model.variables.add(Variable::Read(item.clone()), Some(Value::Bool(false)))
    }

    pub fn status(&mut self, quest: &Name) -> VariableId {
        self.model.variables.add(Variable::Status(quest.clone()), Some(Value::text(UNSTARTED)))
    }

    pub fn stage(&mut self, quest: &Name) -> VariableId {
        self.model.variables.add(Variable::Stage(quest.clone()), None)
    }

    /// Returns the character whom `Old_Tom` stands for.
    pub fn character(&self, name: &Name) -> Option<Name> {
        self.cast.iter().find(|it| names::are_alike(it, name)).cloned()
    }

    pub fn dead_from_start(&self, npc: &Name) -> Option<&'a Name> {
        self.database.actors.iter().find(|it| it.name == *npc)?.story.dead.as_ref()
    }

    pub fn fate(&mut self, npc: &Name) -> VariableId {
        let how = self.dead_from_start(npc).unwrap_or(&ALIVE).clone();
        self.model.variables.add(Variable::Fate(npc.clone()), Some(Value::Text(how)))
    }

    pub fn fact(&mut self, owner: Option<&Name>, fact: &Name) -> VariableId {
        let variable = Variable::Fact { owner: owner.cloned(), fact: fact.clone() };
        let known = self.model.variables.find(&variable);
        let id = known.unwrap_or_else(|| self.model.variables.add(variable, self.default_of(fact)));
        if owner.is_some_and(|it| self.listeners.contains(it)) {
            self.model.variables[id].is_cost = true;
        }
        id
    }

    fn of_story(&mut self, fact: &Name) -> Option<VariableId> {
        let name = |prefix| after(prefix, fact);
        Some(match STORY.family(fact)?.name {
            HAS => self.item(&name(HAS)?),
            READ => self.note_read(&name(READ)?),
            QUEST => self.status(&name(QUEST)?),
            STAGE => self.stage(&name(STAGE)?),
            FATE => self.fate(&name(FATE).map(|it| self.character(&it).unwrap_or(it))?),
            _ => return None,
        })
    }

    /// Splits `party.gold`, `from.gold` or `Lise.gold` into the actors that it may mean and their fact.
    fn owners_and_field(&self, fact: &Name) -> Option<(Vec<Name>, Name)> {
        if let Some(field) = after(PARTY, fact) {
            return Some((self.party.clone(), field));
        }
        let is_whole = self.written.contains_key(fact)
            || grs_import::LAYERS
                .iter()
                .any(|it| it.family(fact).is_some() && it.is_used_by(self.database));
        owners_and_fields(fact).take_while(|_| !is_whole).find_map(|(owner, field)| {
            let owners = match self.character(&owner) {
                _ if owner == *supplied::FROM => self.listeners.clone(),
                Some(actor) => vec![actor],
                None if self.is_written_on_actors(&field) => self.cast.clone(),
                None => return None,
            };
            Some((owners, field))
        })
    }

    /// Returns the variables that decide a fact's value in a query to one of the subjects.
    pub fn variables_of(&mut self, fact: &Name, subjects: &[Name]) -> Vec<VariableId> {
        if let Some(variable) = self.of_story(fact) {
            return vec![variable];
        }
        if let Some(variables) = self.feelings_behind(fact, subjects) {
            return variables;
        }
        let of_query = [&*supplied::CONCEPT, &supplied::WHO, &supplied::FROM, &supplied::RANDOMNUM];
        if of_query.contains(&fact) || STORY.family(fact).is_some_and(|it| it.name != PARTY) {
            return Vec::new();
        }
        if let Some((owners, field)) = self.owners_and_field(fact) {
            self.facts_read.insert(field.clone());
            return owners.iter().map(|owner| self.fact(Some(owner), &field)).collect();
        }
        self.facts_read.insert(fact.clone());
        let written = self.written.get(fact).copied().unwrap_or_default();
        let owners = subjects.iter().filter(|_| written.on_actors).map(Some);
        let is_fixed = self.settings.facts.iter().any(|it| it.0 == *fact);
        let world = (written.on_world || !written.on_actors || is_fixed || self.is_the_games(fact))
            .then_some(None);
        Vec::from_iter(owners.chain(world)).into_iter().map(|it| self.fact(it, fact)).collect()
    }

    /// Notes that a row reads a fact, and returns the fact's variables.
    pub fn read(&mut self, row: &mut Row, fact: &Name, subjects: &[Name]) -> Vec<VariableId> {
        let variables = self.variables_of(fact, subjects);
        row.reads.extend(&variables);
        if after(PARTY, fact).is_some() {
            self.read_fates(row, &self.party.clone());
        }
        variables
    }

    /// Notes that a row reads a fact whose exact value matters, as in a sum.
    pub fn read_exactly(
        &mut self,
        row: &mut Row,
        fact: &Name,
        subjects: &[Name],
    ) -> Vec<VariableId> {
        let variables = self.read(row, fact, subjects);
        variables.iter().for_each(|&it| self.model.variables[it].counter.is_opaque = true);
        variables
    }

    pub fn read_fates(&mut self, row: &mut Row, actors: &[Name]) {
        actors.iter().for_each(|actor| row.reads.push(self.fate(actor)));
    }

    fn sides(&self, term: &'a Term) -> Vec<Side<'a>> {
        match term {
            Term::InPlace(condition) => {
                vec![Side { condition, is_negated: false, is_optional: false }]
            }
            Term::Named(references) => Vec::from_iter(references.iter().filter_map(|it| {
                let criterion = *self.criteria.get(&it.criterion)?;
                Some(Side {
                    condition: &criterion.condition,
                    is_negated: it.negated,
                    is_optional: criterion.optional,
                })
            })),
        }
    }

    pub fn conditions(&self, rule: &'a Rule) -> Vec<&'a Arc<Condition>> {
        rule.terms.iter().flat_map(|term| self.sides(term)).map(|side| side.condition).collect()
    }

    /// Returns the names that a row tests its listener for.
    pub fn listeners_named(&self, rule: Option<&'a Rule>) -> Vec<Name> {
        let conditions = rule.into_iter().flat_map(|rule| self.conditions(rule));
        conditions
            .filter(|it| it.fact == *supplied::FROM)
            .flat_map(|it| it.texts().cloned())
            .collect()
    }

    /// Notes all that a rule's criteria read. If the rule is the row's own, its simple terms become
    /// guards.
    pub fn add_criteria(&mut self, row: &mut Row, rule: &'a Rule, subjects: &[Name], is_own: bool) {
        let implied = match row.node() {
            Some(_) if is_own => rule.terms.len() - rule.row_criteria().len(),
            _ => 0,
        };
        for term in &rule.terms[implied..] {
            let sides = self.sides(term);
            let mut variables = Vec::from_iter(
                sides.iter().flat_map(|it| self.add_test(row, rule, it.condition, subjects)),
            );
            variables.dedup();
            // A variable of feelings holds several at once, so no test is a guard on it.
            variables
                .retain(|&it| !matches!(self.model.variables.all[it].0, Variable::Feelings(_)));
            let passing = |side: &Side| {
                let is_same = side.condition.fact == sides[0].condition.fact && !side.is_optional;
                let passing = Logic::passing(side.condition).filter(|_| is_same)?;
                Some(if side.is_negated { passing.complement() } else { passing })
            };
            // A dead member's facts no longer count for the party.
            let is_plain = sides.iter().all(|it| after(PARTY, &it.condition.fact).is_none());
            match (&variables[..], sides.iter().map(passing).collect::<Option<Vec<_>>>()) {
                _ if !is_own => {}
                (&[variable], Some(sets)) if is_plain => {
                    self.guard(row, variable, ValueSet::union_of(&sets))
                }
                _ => row.has_only_guards = false,
            }
            row.has_only_guards &= !is_own || sides.len() == 1;
        }
    }

    fn add_test(
        &mut self,
        row: &mut Row,
        rule: &Rule,
        condition: &Arc<Condition>,
        subjects: &[Name],
    ) -> Vec<VariableId> {
        let numbers = || condition.literals().filter_map(Value::number);
        let is_plain = Logic::passing(condition).is_some();
        let mut all = Vec::new();
        for fact in condition.facts() {
            if *fact == *supplied::RANDOMNUM {
                let tested = self.model.thresholds.entry(rule.name.clone()).or_default();
                // Against another fact, every tenth of the range is tried.
                tested.extend(
                    numbers().chain((1..10).map(|it| f64::from(it * 10)).filter(|_| !is_plain)),
                );
            }
            let read = if is_plain { Self::read } else { Self::read_exactly };
            for variable in read(self, row, fact, subjects) {
                numbers().for_each(|it| self.model.variables[variable].counter.note_test(it));
                self.tests.entry(variable).or_default().push(condition.clone());
                all.push(variable);
            }
        }
        all
    }
}
