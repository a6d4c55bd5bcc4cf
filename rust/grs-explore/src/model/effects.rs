//! Works out what a rule's writes, effects and lines can change.

use grs_core::database::conversation::CONVERSE;
use grs_core::database::{self, Effect, Line, Operand, Rule};
use grs_core::logic::ValueSet;
use grs_core::{Name, Span, Value, supplied};
use grs_story::STORY;
use grs_story::names::{self, ALIVE, NOBODY};
use rustc_hash::FxHashMap;

use super::builder::{Builder, at_least};
use super::{Change, Row, Variable, VariableId, Write};

/// Returns the effect's verb, if it is one of the story's.
pub(super) fn story_verb(effect: &Effect) -> Option<&'static str> {
    STORY.verb(&effect.verb).filter(|_| !effect.is_the_games).map(|it| it.name)
}

pub(super) fn literal(effect: &Effect, place: usize) -> Option<&Value> {
    if let Operand::Literal(value) = effect.arguments.get(place)? { Some(value) } else { None }
}

/// Who a rule runs for.
#[derive(Clone, Copy)]
pub(super) struct Context<'c> {
    /// The actors of whom one is the speaker.
    pub subjects: &'c [Name],
    /// The stock that is being filled.
    pub stock: Option<&'c Name>,
}

impl<'c> Context<'c> {
    pub fn of(subjects: &'c [Name]) -> Self {
        Self { subjects, stock: None }
    }
}

impl<'a> Builder<'a> {
    /// Adds all that a row's own rule tests and does, and all that the rule sets off.
    pub fn add_rule(&mut self, row: &mut Row, rule: &'a Rule, context: Context) {
        self.add_criteria(row, rule, context.subjects, true);
        if let Some(&[spent]) = self.add_history(row, rule, context.subjects).as_deref() {
            self.guard(row, spent, ValueSet::missing());
        }
        self.add_changes(row, rule, context);
        self.add_follow_ups(row, rule);
    }

    /// Adds a rule that may or may not run as part of a row.
    pub fn include(&mut self, row: &mut Row, rule: &'a Rule, context: Context) {
        let (first, has_only_guards) = (row.writes.len(), row.has_only_guards);
        self.add_criteria(row, rule, context.subjects, false);
        self.add_history(row, rule, context.subjects);
        self.add_changes(row, rule, context);
        let is_limited = rule.once || !rule.cooldown.is_zero();
        for write in &mut row.writes[first..] {
            (write.is_certain, write.is_limited) = (false, write.is_limited || is_limited);
        }
        row.has_only_guards = has_only_guards;
    }

    /// Notes that a rule is used up as it runs. Returns the variables that say whether it is.
    fn add_history(
        &mut self,
        row: &mut Row,
        rule: &Rule,
        subjects: &[Name],
    ) -> Option<Vec<VariableId>> {
        let groups = self.answers.groups(rule);
        let lines = || groups.iter().flat_map(|it| &it.lines);
        let is_own = rule.per_actor || groups.iter().any(|it| it.per_actor);
        let actors = if is_own { subjects.iter().cloned().map(Some).collect() } else { vec![None] };
        let cooldown =
            if let Span::Seconds(time) = rule.cooldown { time } else { Default::default() };
        let wait =
            lines().map(|it| it.resay_delay).chain([cooldown]).max().filter(|it| !it.is_zero());
        let runs_out = |it: &&database::Group| {
            it.one_round || it.lines.iter().all(|line| line.once || !line.resay_delay.is_zero())
        };
        let can_run_out = rule.once || !rule.cooldown.is_zero() || groups.iter().any(runs_out);
        let does_something = |line: &Line| !line.effects.is_empty() || line.then.is_some();
        let has_choice = groups.iter().any(|it| it.lines.len() > 1);
        let mut add = |row: &mut Row, variable: Variable| {
            let id = self.model.variables.add(variable, None);
            self.model.variables[id].longest_wait = wait.map(|it| it.seconds());
            row.reads.push(id);
            row.writes.push(Write::to(id, ValueSet::missing().complement()));
            id
        };
        for actor in
            actors.iter().filter(|_| has_choice && (can_run_out || lines().any(does_something)))
        {
            add(row, Variable::Rounds { actor: actor.clone(), rule: rule.name.clone() });
        }
        row.has_only_guards &= !can_run_out || actors.len() == 1;
        let spent = |actor| add(row, Variable::Spent { actor, rule: rule.name.clone() });
        can_run_out.then(|| actors.into_iter().map(spent).collect())
    }

    pub fn add_changes(&mut self, row: &mut Row, rule: &'a Rule, context: Context) {
        self.add_writes(row, &rule.actor_writes, &rule.world_writes, context.subjects);
        rule.effects.iter().for_each(|effect| self.add_effect(row, effect, context));
        let first = row.writes.len();
        for effect in self
            .answers
            .groups(rule)
            .into_iter()
            .flat_map(|it| &it.lines)
            .flat_map(|it| it.effects.iter())
        {
            self.add_effect(row, effect, context);
        }
        row.writes[first..].iter_mut().for_each(|it| it.is_certain = false);
    }

    /// Adds a guard for each `take` that nothing earlier in the row helps to pay.
    pub fn add_price(&mut self, row: &mut Row, rule: &Rule) {
        let before_gifts = rule
            .effects
            .iter()
            .take_while(|it| !matches!(story_verb(it), Some(names::GIVE_VERB | names::QUEST_VERB)));
        for effect in before_gifts.filter(|it| story_verb(it) == Some(names::TAKE_VERB)) {
            let count = if effect.arguments.len() > 1 {
                literal(effect, 1).and_then(Value::whole)
            } else {
                Some(1)
            };
            if let Some((item, count @ 1..)) = literal(effect, 0).zip(count) {
                let item = self.item(&item.to_name());
                self.guard(row, item, at_least(count));
            }
        }
    }

    pub fn add_writes(
        &mut self,
        row: &mut Row,
        own: &[database::Write],
        of_world: &[database::Write],
        subjects: &[Name],
    ) {
        let own = own.iter().flat_map(|write| subjects.iter().map(move |it| (write, Some(it))));
        for (write, owner) in own.chain(of_world.iter().map(|it| (it, None))) {
            write.sources().for_each(|fact| _ = self.read_exactly(row, fact, subjects));
            let variable = self.fact(owner, &write.fact);
            let change = match &write.change {
                database::Change::Set(value) => Change::To(ValueSet::only(value)),
                database::Change::Erase => Change::To(ValueSet::missing()),
                database::Change::Add(step) => Change::By(step.number()),
                database::Change::AddSum(_) => Change::By(None),
                database::Change::Copy(_) | database::Change::Compute(_) => {
                    Change::To(ValueSet::anything())
                }
            };
            let is_certain = owner.is_none() || subjects.len() == 1;
            row.writes.push(Write { is_certain, ..Write::new(variable, change) });
            if let Span::Seconds(lifetime) = write.lifetime
                && !lifetime.is_zero()
            {
                let left = Variable::Lifetime { owner: owner.cloned(), fact: write.fact.clone() };
                let left = self.model.variables.add(left, None);
                for id in [variable, left] {
                    let longest = &mut self.model.variables[id].longest_wait;
                    *longest = Some(lifetime.seconds().max(longest.unwrap_or_default()));
                }
                self.model.variables[variable].depends_on = vec![left];
                row.writes.push(Write::to(left, ValueSet::anything()));
            }
        }
    }

    /// Returns the names that an argument may be: its own, or any of `known` if a fact gives it.
    pub fn names(
        &mut self,
        row: &mut Row,
        argument: &Operand,
        context: Context,
        known: &[Name],
    ) -> Vec<Name> {
        match argument {
            Operand::Literal(value) => vec![value.to_name()],
            Operand::Fact(fact) if *fact == *supplied::WHO => context.subjects.to_vec(),
            Operand::Fact(fact) if *fact == *supplied::FROM && row.node().is_some() => {
                self.listeners.clone()
            }
            _ => {
                for variable in Vec::from_iter(
                    argument.facts().flat_map(|it| self.read_exactly(row, it, context.subjects)),
                ) {
                    self.names_taken.entry(variable).or_default().extend(known.iter().cloned());
                }
                known.to_vec()
            }
        }
    }

    /// Returns an amount, or `None` if play can change it.
    fn amount(
        &mut self,
        row: &mut Row,
        argument: Option<&Operand>,
        context: Context,
    ) -> Option<f64> {
        let Some(argument) = argument else { return Some(1.0) };
        argument.facts().for_each(|fact| _ = self.read_exactly(row, fact, context.subjects));
        let is_fixed =
            |fact: &&Name| !self.written.contains_key(*fact) && !self.triggers.is_tested(fact);
        let value = |fact: &Name| {
            let given = self.settings.facts.iter().rfind(|it| it.0 == *fact).map(|it| it.1.clone());
            Some((fact.clone(), given.or_else(|| self.default_of(fact))?))
        };
        let fixed = FxHashMap::from_iter(argument.facts().filter(is_fixed).filter_map(value));
        argument.value(&fixed).ok()?.number()
    }

    fn add_effect(&mut self, row: &mut Row, effect: &Effect, context: Context) {
        let Some(first) = effect.arguments.first() else { return };
        let (story, start) = (&self.database.story, row.writes.len());
        let items = || Vec::from_iter(story.items.iter().map(|it| it.id.clone()));
        let second = effect.arguments.get(1);
        match story_verb(effect) {
            Some(verb @ (names::GIVE_VERB | names::TAKE_VERB)) => {
                let (count, is_payment) =
                    (self.amount(row, second, context), verb == names::TAKE_VERB);
                for item in self.names(row, first, context, &items()) {
                    let item = self.item(&item);
                    let step = count.unwrap_or(f64::INFINITY) * if is_payment { -1.0 } else { 1.0 };
                    row.writes.push(Write::new(item, Change::By(Some(step))));
                    if is_payment {
                        row.reads.push(item);
                        row.has_only_guards = false;
                        self.model.variables[item].counter.note_test(count.unwrap_or(1.0));
                    }
                }
            }
            Some(names::STOCK_VERB) => {
                let count = self.amount(row, second, context).unwrap_or(f64::INFINITY);
                let known =
                    Vec::from_iter(story.stocks.iter().map(|it| &it.id).chain(&self.cast).cloned());
                let containers = match effect.arguments.get(2) {
                    Some(named) => self.names(row, named, context, &known),
                    None => Vec::from_iter(context.stock.cloned()),
                };
                for item in self.names(row, first, context, &items()) {
                    for container in &containers {
                        row.writes.push(Write::new(
                            self.contents(container, &item),
                            Change::By(Some(count)),
                        ));
                    }
                }
            }
            Some(names::QUEST_VERB) => self.add_quest_effect(row, effect, context),
            Some(names::FATE_VERB) => self.add_fate_effect(row, effect, context),
            Some(verb) => self.add_fact_effect(row, verb, effect, context),
            None if !effect.is_the_games && effect.verb == *CONVERSE => {
                let known =
                    Vec::from_iter(self.database.conversations.iter().map(|it| it.name.clone()));
                let names = self.names(row, first, context, &known);
                self.add_conversations(row, &names);
            }
            None => self.add_feeling_effect(row, effect, context),
        }
        let is_choice = !matches!(first, Operand::Literal(_));
        row.writes[start..].iter_mut().for_each(|it| it.is_certain &= !is_choice);
    }

    fn add_fate_effect(&mut self, row: &mut Row, effect: &Effect, context: Context) {
        let has_body = literal(effect, 1).is_none_or(|it| it.to_name() != *NOBODY);
        let victims = match effect.arguments.get(if has_body { 1 } else { 2 }) {
            Some(named) => self.names(row, named, context, &self.cast.clone()),
            None => context.subjects.to_vec(),
        };
        effect.arguments[0]
            .facts()
            .for_each(|fact| _ = self.read_exactly(row, fact, context.subjects));
        let any_death = ValueSet::texts().without(&ValueSet::only(&Value::Text(ALIVE.clone())));
        let how =
            literal(effect, 0).map_or(any_death, |it| ValueSet::only(&Value::Text(it.to_name())));
        for victim in victims {
            let victim = self.character(&victim).unwrap_or(victim);
            self.add_death(row, &victim, how.clone(), has_body);
        }
    }

    fn add_fact_effect(&mut self, row: &mut Row, verb: &str, effect: &Effect, context: Context) {
        let second = effect.arguments.get(1);
        let known = Vec::from_iter(
            self.triggers.facts_tested().filter(|it| !it.as_str().contains('.')).cloned(),
        );
        let facts = self.names(row, &effect.arguments[0], context, &known);
        let amount = self.amount(row, second, context);
        if verb == names::FLAG_VERB {
            let value =
                if second.is_some() { literal(effect, 1) } else { Some(&Value::Bool(true)) };
            for fact in facts {
                row.writes.push(Write::to(
                    self.fact(None, &fact),
                    value.map_or_else(ValueSet::anything, ValueSet::only),
                ));
            }
            return;
        }
        let owners = match effect.arguments.get(2) {
            _ if verb == names::SHARE_VERB => self.party.clone(),
            Some(named) => self.names(row, named, context, &self.cast.clone()),
            None => context.subjects.to_vec(),
        };
        if verb == names::SHARE_VERB {
            self.read_fates(row, &owners);
        }
        for (fact, owner) in facts.iter().flat_map(|fact| owners.iter().map(move |it| (fact, it))) {
            let variable = self.fact(Some(&self.character(owner).unwrap_or(owner.clone())), fact);
            self.model.variables[variable].is_reward |= self.listeners.contains(owner);
            row.writes.push(Write {
                is_certain: owners.len() == 1,
                ..Write::new(variable, Change::By(amount))
            });
        }
    }
}
