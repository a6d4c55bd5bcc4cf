//! The ordinary rules that touch the story: those that a row sets off, and those that answer the game.

use std::collections::BTreeSet;

use grs_core::database::conversation::{CONVERSE, ROW};
use grs_core::database::{Database, Effect, Rule, Term};
use grs_core::logic::{Logic, ValueSet};
use grs_core::{Name, Value, supplied};
use grs_story::names::{self, is_its_own};
use grs_studio::playthrough::Action;
use rustc_hash::{FxHashMap, FxHashSet};

use super::builder::{Builder, only_text};
use super::effects::{Context, literal, story_verb};
use super::{Kind, Row};

/// The concept that is sent for a rule which answers any.
const ANY_EVENT: &str = "anything";

/// Indexes the rules by what makes them run.
pub(super) struct Triggers<'a> {
    by_concept: FxHashMap<Name, Vec<&'a Rule>>,
    /// The rules that name no concept.
    general: Vec<&'a Rule>,
    /// For each rule that tests `who`, the values that pass, and the names among them if it lists any.
    who: FxHashMap<&'a Name, (ValueSet, Option<Vec<Name>>)>,
    tested: BTreeSet<&'a Name>,
    pub quest_effects: Vec<&'a Effect>,
    /// The rules whose effects are being added, since effects may lead back to their own rule.
    under_way: Vec<Name>,
}

impl<'a> Triggers<'a> {
    pub fn new(database: &'a Database) -> Self {
        let in_place = database.rules.iter().flat_map(|it| &it.terms);
        let in_place =
            in_place.filter_map(|it| if let Term::InPlace(it) = it { Some(it) } else { None });
        let conditions = in_place.chain(database.criteria.iter().map(|it| &it.condition));
        let mut triggers = Self {
            by_concept: FxHashMap::default(),
            general: Vec::new(),
            who: FxHashMap::default(),
            tested: conditions.flat_map(|it| it.facts()).collect(),
            quest_effects: database
                .effects()
                .filter(|it| story_verb(it) == Some(names::QUEST_VERB))
                .collect(),
            under_way: Vec::new(),
        };
        for (_, rule, demands) in Logic::new(database).satisfiable() {
            let rule = rule.definition;
            let who =
                demands.get(&supplied::WHO).map(|it| (it.clone(), demands.texts(&supplied::WHO)));
            triggers.who.extend(who.map(|it| (&rule.name, it)));
            match demands.texts(&supplied::CONCEPT) {
                Some(concepts) => concepts
                    .into_iter()
                    .for_each(|it| triggers.by_concept.entry(it).or_default().push(rule)),
                None => triggers.general.push(rule),
            }
        }
        triggers
    }

    pub fn rules_for(&self, concept: &Name) -> impl Iterator<Item = &'a Rule> {
        self.by_concept.get(concept).into_iter().flatten().chain(&self.general).copied()
    }

    /// Returns the speakers that a rule names, if it names any.
    pub fn speakers(&self, rule: &Rule) -> Option<&Vec<Name>> {
        self.who.get(&rule.name)?.1.as_ref()
    }

    fn admits(&self, rule: &Rule, who: &Name) -> bool {
        self.who.get(&rule.name).is_none_or(|it| it.0.contains(Some(&Value::Text(who.clone()))))
    }

    pub fn is_tested(&self, fact: &Name) -> bool {
        self.tested.contains(fact)
    }

    pub fn facts_tested(&self) -> impl Iterator<Item = &'a Name> {
        self.tested.iter().copied()
    }

    /// Marks a rule as under way until [`Self::leave`]. Returns false if it already is.
    pub fn enter(&mut self, rule: &Name) -> bool {
        let is_new = !self.under_way.contains(rule);
        self.under_way.extend(is_new.then(|| rule.clone()));
        is_new
    }

    pub fn leave(&mut self) {
        self.under_way.pop();
    }
}

impl<'a> Builder<'a> {
    fn concepts_sent(&self, rule: &Rule) -> Vec<&'a Name> {
        let lines = self.answers.groups(rule).into_iter().flat_map(|it| &it.lines);
        lines.filter_map(|line| Some(&line.then.as_ref()?.concept)).collect()
    }

    /// Returns a rule, and if it is a conversation the rules of its rows.
    fn with_rows(&self, rule: &'a Rule) -> impl Iterator<Item = &'a Rule> {
        let rows =
            self.answers.conversation(&rule.name).into_iter().flat_map(|it| it.hidden_rules());
        [rule].into_iter().chain(rows.filter_map(|it| self.rule(it)))
    }

    /// Returns the concepts and all that their follow-ups send, with every rule that may answer any.
    fn chain(&self, concepts: &[&'a Name]) -> (Vec<&'a Name>, Vec<&'a Rule>) {
        let (mut concepts, mut rules, mut seen) =
            (concepts.to_vec(), Vec::new(), FxHashSet::default());
        let mut next = 0;
        while let Some(&concept) = concepts.get(next) {
            for rule in self.triggers.rules_for(concept).filter(|it| seen.insert(&it.name)) {
                rules.extend(self.with_rows(rule));
                let sent = Vec::from_iter(
                    self.concepts_sent(rule).into_iter().filter(|it| !concepts.contains(it)),
                );
                concepts.extend(sent);
            }
            next += 1;
        }
        (concepts, rules)
    }

    /// Whether a rule has one of the story's effects, or writes a fact that passes the test.
    fn changes(&self, rule: &Rule, is_wanted: &impl Fn(&Name) -> bool) -> bool {
        let of_lines = self
            .answers
            .groups(rule)
            .into_iter()
            .flat_map(|it| &it.lines)
            .flat_map(|it| it.effects.iter());
        let matters = |effect: &Effect| match story_verb(effect) {
            Some(names::FLAG_VERB) => literal(effect, 0).is_none_or(|it| is_wanted(&it.to_name())),
            Some(_) => true,
            None => !effect.is_the_games && effect.verb == *CONVERSE,
        };
        rule.writes().any(|it| is_wanted(&it.fact))
            || rule.effects.iter().chain(of_lines).any(matters)
    }

    fn chain_changes(&self, concepts: &[&'a Name], is_wanted: &impl Fn(&Name) -> bool) -> bool {
        let (concepts, rules) = self.chain(concepts);
        let counters = self.database.concepts.iter().filter(|it| concepts.contains(&&it.name));
        counters.flat_map(|it| it.writes()).any(|it| is_wanted(&it.fact))
            || rules.iter().any(|rule| self.changes(rule, is_wanted))
    }

    /// Adds all that can happen as some actors answer these concepts.
    pub fn add_answers(&mut self, row: &mut Row, concepts: &'a [Name], context: Context) {
        for rule in Vec::from_iter(concepts.iter().flat_map(|it| self.triggers.rules_for(it))) {
            self.include(row, rule, context);
            self.add_follow_ups(row, rule);
        }
        concepts.iter().for_each(|concept| self.add_counters(row, concept, context.subjects));
    }

    fn add_counters(&mut self, row: &mut Row, concept: &Name, subjects: &[Name]) {
        let start = row.writes.len();
        for concept in self.database.concepts.iter().filter(|it| it.name == *concept) {
            self.add_writes(row, &concept.actor_writes, &concept.world_writes, subjects);
        }
        row.writes[start..].iter_mut().for_each(|it| it.is_certain = false);
    }

    pub fn add_follow_ups(&mut self, row: &mut Row, rule: &'a Rule) {
        let sent = self.concepts_sent(rule);
        if sent.is_empty() || !self.chain_changes(&sent, &|_| true) {
            return;
        }
        let ((concepts, rules), cast) = (self.chain(&sent), self.cast.clone());
        concepts.iter().for_each(|concept| self.add_counters(row, concept, &cast));
        rules.into_iter().for_each(|rule| self.include_for_anyone(row, rule));
    }

    fn include_for_anyone(&mut self, row: &mut Row, rule: &'a Rule) {
        if self.triggers.enter(&rule.name) {
            let subjects = self.triggers.speakers(rule).unwrap_or(&self.cast).clone();
            let named = self.answers.conversation(&rule.name).into_iter().flat_map(|it| &it.rows);
            let named = named
                .filter_map(|it| it.speaker.actor())
                .chain(self.triggers.speakers(rule).into_iter().flatten());
            self.read_fates(row, &Vec::from_iter(named.cloned()));
            self.include(row, rule, Context::of(&subjects));
            self.triggers.leave();
        }
    }

    pub fn add_conversations(&mut self, row: &mut Row, names: &[Name]) {
        for rule in Vec::from_iter(names.iter().filter_map(|it| self.rule(it))) {
            Vec::from_iter(self.with_rows(rule))
                .into_iter()
                .for_each(|it| self.include_for_anyone(row, it));
            if self.triggers.enter(&rule.name) {
                self.add_follow_ups(row, rule);
                self.triggers.leave();
            }
        }
    }

    /// Lets the game send each concept that no sheet sends, if an answer to it changes the story.
    pub fn add_events(&mut self) {
        let mut waiting = self.events();
        loop {
            let is_read = |fact: &Name| self.facts_read.contains(fact);
            let matters = |(concept, rule): &mut (Option<Name>, &'a Rule)| {
                let mut counters =
                    self.database.concepts.iter().filter(|it| Some(&it.name) == concept.as_ref());
                self.with_rows(rule).any(|it| self.changes(it, &is_read))
                    || counters.any(|it| it.writes().any(|write| is_read(&write.fact)))
                    || self.chain_changes(&self.concepts_sent(rule), &is_read)
            };
            let due = Vec::from_iter(waiting.extract_if(.., matters));
            if due.is_empty() {
                return;
            }
            for (concept, rule) in due {
                match concept {
                    Some(concept) => self.add_event(&concept, rule),
                    None => {
                        let mut row = Row::new(Kind::Game(Action::Converse(rule.name.clone())));
                        row.source = Some(rule.source.clone());
                        self.add_conversations(&mut row, std::slice::from_ref(&rule.name));
                        self.add_row(row);
                    }
                }
            }
        }
    }

    /// Returns each rule with a concept that the game may send it, or with none if it is a
    /// conversation that only its name starts.
    fn events(&self) -> Vec<(Option<Name>, &'a Rule)> {
        let mut sent: FxHashSet<&Name> =
            self.database.story.stocks.iter().flat_map(|it| &it.per_member).collect();
        for (concept, rules) in &self.triggers.by_concept {
            sent.extend(
                rules.iter().flat_map(|it| self.concepts_sent(it)).filter(|it| *it != concept),
            );
        }
        let conversed = self.database.effects().filter(|it| it.verb == *CONVERSE);
        let conversed =
            FxHashSet::from_iter(conversed.filter_map(|it| literal(it, 0)).map(Value::to_name));
        let is_the_games = |concept: &Name| !is_its_own(concept) && !sent.contains(concept);
        let by_concept =
            BTreeSet::from_iter(self.triggers.by_concept.keys().filter(|it| is_the_games(it)));
        let mut events = Vec::new();
        for concept in by_concept {
            for &rule in &self.triggers.by_concept[concept] {
                match self.answers.conversation(&rule.name) {
                    _ if *concept != *ROW => events.push((Some(concept.clone()), rule)),
                    Some(_) if !conversed.contains(&rule.name) => events.push((None, rule)),
                    _ => {}
                }
            }
        }
        events.extend(self.triggers.general.iter().map(|&rule| (Some(ANY_EVENT.into()), rule)));
        events
    }

    fn add_event(&mut self, concept: &Name, rule: &'a Rule) {
        let is_of_speaker = |effect: &Effect| {
            matches!(story_verb(effect), Some(names::FATE_VERB | names::GAIN_VERB))
        };
        let minds_speaker = self.triggers.speakers(rule).is_some()
            || !rule.actor_writes.is_empty()
            || rule.per_actor
            || rule.effects.iter().any(is_of_speaker)
            || self
                .database
                .concepts
                .iter()
                .any(|it| it.name == *concept && !it.actor_writes.is_empty())
            || self
                .conditions(rule)
                .iter()
                .flat_map(|it| it.facts())
                .any(|it| self.is_written_on_actors(it));
        let speakers =
            self.party.iter().chain(self.cast.iter().filter(|it| !self.party.contains(it)));
        let speakers = speakers.filter(|it| self.triggers.admits(rule, it)).cloned();
        for who in Vec::from_iter(speakers.take(if minds_speaker { usize::MAX } else { 1 })) {
            // The game can keep a rival from matching if that rival tests one of the game's facts.
            let is_rival = |it: &&'a Rule| {
                it.name != rule.name && self.triggers.admits(it, &who) && !self.tests_game_fact(it)
            };
            let rivals = Vec::from_iter(self.triggers.rules_for(concept).filter(is_rival));
            let rules = rivals.iter().chain([&rule]).map(|it| it.name.clone()).collect();
            let mut row =
                Row::new(Kind::Event { concept: concept.clone(), who: who.clone(), rules });
            let (subjects, fate) = (std::slice::from_ref(&who), self.fate(&who));
            row.source = Some(rule.source.clone());
            self.guard(&mut row, fate, only_text(names::ALIVE.as_str()));
            self.add_counters(&mut row, concept, subjects);
            // A query that is counted changes something even if no rule matches.
            match row.writes.is_empty() && self.answers.conversation(&rule.name).is_none() {
                true => self.add_rule(&mut row, rule, Context::of(subjects)),
                false => self.add_conversations(&mut row, std::slice::from_ref(&rule.name)),
            }
            for rival in rivals {
                self.with_rows(rival)
                    .collect::<Vec<_>>()
                    .into_iter()
                    .for_each(|it| self.include(&mut row, it, Context::of(subjects)));
                self.add_follow_ups(&mut row, rival);
            }
            self.add_row(row);
        }
    }

    fn tests_game_fact(&self, rule: &'a Rule) -> bool {
        let conditions = self.conditions(rule);
        conditions.iter().flat_map(|it| it.facts()).any(|fact| {
            let of_query = [&*supplied::CONCEPT, &supplied::WHO].contains(&fact);
            !of_query && grs_story::STORY.family(fact).is_none() && self.is_the_games(fact)
        })
    }
}
