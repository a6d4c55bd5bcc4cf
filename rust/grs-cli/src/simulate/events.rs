//! Generates a simulation's events in place of the game: which concept, to whom, with which facts.

use std::collections::{BTreeMap, BTreeSet};

use grs_core::database::conversation::{Part, ROW};
use grs_core::database::{Database, Target};
use grs_core::logic::{Demands, Logic, RuleLogic};
use grs_core::supplied::{CONCEPT, WHO};
use grs_core::{Name, Value};
use grs_performer::names::{DECIDE, STEP};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::Arguments;
use super::game_facts::GameFacts;
use super::layer_facts::LayerFacts;
use crate::failure::Failure;
use grs_studio::answers::Answers;
use grs_studio::casts::{facts_naming_actors, filler_actors, open_parts};
use grs_studio::vocabulary::{Vocabulary, unknown};

const TARGETED_SHARE: f64 = 0.75;
/// The share of events that are the player's steps, if the sheets have talks or stocks.
const PLAYERS_SHARE: f64 = 1.0 / 3.0;
/// How many follow-ups deep the facts of a targeted event try to match.
const TARGETED_REPLY_DEPTH: usize = 6;

pub struct GameEvent {
    pub who: Name,
    pub concept: Name,
    pub facts: Vec<(Name, Value)>,
}

impl GameEvent {
    pub fn fact(&self, fact: &Name) -> Option<&Value> {
        self.facts.iter().find(|(name, _)| name == fact).map(|(_, value)| value)
    }

    pub fn text(&self, fact: &Name) -> Option<Name> {
        self.fact(fact).map(|value| Name::new(&value.to_string()))
    }

    /// Adds a text fact to the event, unless the event already has that fact.
    pub fn supply(&mut self, fact: &Name, text: &Name) {
        if self.fact(fact).is_none() {
            self.facts.push((fact.clone(), Value::Text(text.clone())));
        }
    }
}

pub struct EventGenerator<'a> {
    pub cast: Vec<Name>,
    /// The concepts to send, each with its share of the events.
    events: Vec<(Name, f64)>,
    /// The rules that someone in the cast could say, by concept. The key `None` holds the rules
    /// that name no concept.
    candidates: BTreeMap<Option<Name>, Vec<Candidate>>,
    logic: Logic<'a>,
    answers: Answers<'a>,
    /// The index of each rule that holds a conversation's row, by its name.
    row_rules: BTreeMap<&'a Name, usize>,
    /// The facts that name an actor, and that no rule writes.
    actor_facts: BTreeSet<&'a Name>,
    game_facts: GameFacts,
    layer_facts: LayerFacts<'a>,
    mean_pause: f64,
    random: Pcg32,
}

#[derive(Clone)]
struct Candidate {
    rule: usize,
    speakers: Vec<Name>,
}

impl<'a> EventGenerator<'a> {
    pub fn new(
        database: &'a Database,
        arguments: &Arguments,
        has_player: bool,
    ) -> Result<Self, Failure> {
        let (logic, known) = (Logic::new(database), Vocabulary::of(database));
        let concepts =
            arguments.concept.iter().map(|(it, _)| unknown("concept", it, &known.concepts));
        let has_general_rules = logic.satisfiable().any(|(.., it)| it.texts(&CONCEPT).is_none());
        let facts = arguments.fact.iter().map(|(fact, _)| unknown("fact", fact, &known.facts));
        if let Some(message) = concepts.filter(|_| !has_general_rules).chain(facts).flatten().next()
        {
            return Err(Failure::Usage(message));
        }
        let cast = cast(database, &logic, &known, &arguments.who)?;
        let mut candidates: BTreeMap<Option<Name>, Vec<Candidate>> = BTreeMap::new();
        for (rule, _, demands) in logic.satisfiable() {
            let may_say = |name: &&Name| {
                demands.get(&WHO).is_none_or(|it| it.contains(Some(&Value::Text((*name).clone()))))
            };
            let candidate =
                Candidate { rule, speakers: cast.iter().filter(may_say).cloned().collect() };
            let concepts =
                demands.texts(&CONCEPT).map_or(vec![None], |it| it.into_iter().map(Some).collect());
            for concept in concepts.into_iter().filter(|_| !candidate.speakers.is_empty()) {
                candidates.entry(concept).or_default().push(candidate.clone());
            }
        }
        let of_rows = candidates.get(&Some(ROW.clone())).into_iter().flatten();
        let row_rules = of_rows.map(|it| (&database.rules[it.rule].name, it.rule)).collect();
        let mut actor_facts = facts_naming_actors(database);
        actor_facts.retain(|it| {
            !known.written.contains(it) && arguments.fact.iter().all(|fixed| fixed.0 != **it)
        });
        let mut generator = Self {
            row_rules,
            actor_facts,
            cast,
            events: arguments.concept.clone(),
            candidates,
            game_facts: GameFacts::new(database, &logic, &arguments.fact),
            layer_facts: LayerFacts::new(database),
            logic,
            answers: Answers::new(database),
            mean_pause: 60.0 / arguments.rate,
            // The engine uses the seed itself, so this generator needs a different one.
            random: Pcg32::seed_from_u64(!arguments.seed),
        };
        if generator.events.is_empty() {
            generator.events =
                generator.initial_concepts(database).into_iter().map(|it| (it, 1.0)).collect();
        }
        if generator.events.is_empty() && !has_player && database.behaviours.is_empty() {
            return Err(Failure::Usage(
                "no rule for these actors names a concept; give --concept".into(),
            ));
        }
        Ok(generator)
    }

    /// Returns the concepts that the game must send: those that no `then` sends, and one from each
    /// cycle of follow-ups.
    fn initial_concepts(&self, database: &Database) -> Vec<Name> {
        let follow_ups = |concept: &Name| {
            let candidates = self.candidates.get(&Some(concept.clone())).into_iter().flatten();
            let rules =
                candidates.filter_map(|candidate| self.logic.rules[candidate.rule].as_ref());
            let lines = rules
                .flat_map(|rule| self.answers.groups(rule.definition))
                .flat_map(|it| &it.lines);
            lines.filter_map(|line| Some(&line.then.as_ref()?.concept))
        };
        let is_a_layers = |concept: &Name| {
            *concept == *grs_mind::names::ASKING
                || *concept == *ROW
                || grs_story::names::is_its_own(concept)
                || (!database.behaviours.is_empty() && [&*DECIDE, &*STEP].contains(&concept))
                || database.story.stocks.iter().any(|stock| stock.per_member.contains(concept))
        };
        let concepts = || self.candidates.keys().flatten().filter(|it| !is_a_layers(it));
        let sent: BTreeSet<&Name> = concepts().flat_map(follow_ups).collect();
        let (replies, others): (Vec<&Name>, Vec<&Name>) =
            concepts().partition(|it| sent.contains(it));
        let (mut initial_concepts, mut reached) = (Vec::new(), BTreeSet::new());
        for concept in others.into_iter().chain(replies) {
            initial_concepts.extend((!reached.contains(concept)).then(|| concept.clone()));
            let mut open = vec![concept];
            while let Some(next) = open.pop() {
                if reached.insert(next) {
                    open.extend(follow_ups(next));
                }
            }
        }
        initial_concepts
    }

    /// Returns the seconds until the next event. It sums two uniform draws, which avoids maths
    /// functions whose results differ between platforms.
    pub fn pause(&mut self) -> f64 {
        self.mean_pause * (self.random.random::<f64>() + self.random.random::<f64>())
    }

    /// Decides whether the next event is a step of the player's, or else a query of the game's.
    pub fn is_players_turn(&mut self, has_player: bool) -> bool {
        self.events.is_empty() || (has_player && self.random.random_bool(PLAYERS_SHARE))
    }

    /// Returns values for the game's facts that let some row of the npc's dialog match.
    pub fn facts_for_talk(&mut self, npc: &Name) -> Vec<(Name, Value)> {
        let rows = [&*grs_story::names::SAY, &grs_story::names::OPTION]
            .map(|it| self.candidates.get(&Some(it.clone())));
        let rows = Vec::from_iter(
            rows.into_iter().flatten().flatten().filter(|it| it.speakers.contains(npc)),
        );
        let mut demands = Demands::default();
        if let Some(rule) =
            rows.choose(&mut self.random).and_then(|it| self.logic.rules[it.rule].as_ref())
        {
            self.game_facts.demand(rule, &self.logic, &mut demands, &mut self.random);
        }
        self.game_facts.satisfying(&demands, &mut self.random)
    }

    pub fn next(&mut self) -> GameEvent {
        let mut random = self.random.clone();
        let event = self.generate(&mut random);
        self.random = random;
        event
    }

    fn generate(&self, random: &mut Pcg32) -> GameEvent {
        let mut point = random.random::<f64>() * self.events.iter().map(|it| it.1).sum::<f64>();
        let hit = self.events.iter().position(|(_, share)| {
            point -= share;
            point < 0.0
        });
        let concept = self.events[hit.unwrap_or_default()].0.clone();
        let candidates = self.candidates_for(&concept);
        let candidate = candidates.choose(random).filter(|_| random.random_bool(TARGETED_SHARE));
        let speakers = candidate.map_or(&self.cast, |candidate| &candidate.speakers);
        let who = speakers.choose(random).cloned().unwrap_or_else(|| "".into());
        let facts = match candidate {
            Some(candidate) => {
                self.game_facts.satisfying(&self.demands_of_chain(candidate, random), random)
            }
            None => self.game_facts.any(
                candidates.iter().filter_map(|it| self.rule(it)),
                &self.logic,
                random,
            ),
        };
        let mut event = GameEvent { who, concept, facts };
        let target_rule = candidate.and_then(|candidate| self.rule(candidate));
        self.layer_facts.complete(&mut event, target_rule, &self.cast, random);
        let placeholders =
            target_rule.into_iter().flat_map(|it| self.game_facts.placeholders(it.definition));
        self.name_actors(&mut event, target_rule, random);
        event.facts.extend(placeholders.filter(|it| !self.actor_facts.contains(&it.0)));
        event
    }

    /// Gives each fact that names an actor one of the cast, who has no other part if that can be.
    fn name_actors(&self, event: &mut GameEvent, rule: Option<&RuleLogic>, random: &mut Pcg32) {
        let conversation = rule.and_then(|it| self.answers.conversation(&it.definition.name));
        let parts = conversation.map(|it| it.parts()).unwrap_or_default();
        let of_parts = parts
            .iter()
            .filter_map(|it| it.0.fact())
            .filter(|it| **it == *Part::Sender.label() || self.actor_facts.contains(it));
        let mut taken =
            Vec::from_iter(parts.iter().filter_map(|it| it.0.actor()).chain([&event.who]).cloned());
        for fact in of_parts.chain(self.actor_facts.iter().copied()) {
            let free = Vec::from_iter(self.cast.iter().filter(|it| !taken.contains(it)));
            let actor = free.choose(random).copied().or_else(|| self.cast.choose(random));
            if let Some(actor) = actor.filter(|_| event.fact(fact).is_none()) {
                event.supply(fact, actor);
                taken.push(actor.clone());
            }
        }
    }

    fn candidates_for(&self, concept: &Name) -> Vec<&Candidate> {
        [Some(concept.clone()), None]
            .iter()
            .filter_map(|it| self.candidates.get(it))
            .flatten()
            .collect()
    }

    fn rule(&self, candidate: &Candidate) -> Option<&RuleLogic<'a>> {
        self.logic.rules[candidate.rule].as_ref()
    }

    /// Returns what a rule needs of the facts, plus what a random chain of replies to it needs, as
    /// far as those agree.
    fn demands_of_chain(&self, first: &Candidate, random: &mut Pcg32) -> Demands {
        let (mut demands, mut rule) = (Demands::default(), self.rule(first));
        for _ in 0..=TARGETED_REPLY_DEPTH {
            let Some(current) = rule else { break };
            self.game_facts.demand(current, &self.logic, &mut demands, random);
            for row in self
                .answers
                .conversation(&current.definition.name)
                .into_iter()
                .flat_map(|it| &it.rows)
            {
                let own = row
                    .rule
                    .as_ref()
                    .and_then(|it| self.logic.rules[*self.row_rules.get(it)?].as_ref());
                if let Some(own) = own.filter(|_| random.random_bool(TARGETED_SHARE)) {
                    self.game_facts.demand(own, &self.logic, &mut demands, random);
                }
            }
            let lines =
                self.answers.groups(current.definition).into_iter().flat_map(|it| &it.lines);
            let follow_ups: Vec<_> = lines.filter_map(|line| line.then.as_ref()).collect();
            rule = follow_ups.choose(random).and_then(|then| {
                let mut candidates = self.candidates_for(&then.concept);
                if let Target::Actor(name) = &then.target {
                    candidates.retain(|candidate| candidate.speakers.contains(name));
                }
                self.rule(candidates.choose(random)?)
            });
        }
        demands
    }
}

fn cast(
    database: &Database,
    logic: &Logic,
    known: &Vocabulary,
    chosen: &[String],
) -> Result<Vec<Name>, Failure> {
    let is_asked = |demands: &Demands| demands.texts(&CONCEPT).is_none_or(|it| !it.contains(&ROW));
    let is_open = open_parts(database) > 0
        || logic.satisfiable().any(|(.., it)| it.texts(&WHO).is_none() && is_asked(it));
    let mut cast: BTreeSet<Name> = chosen.iter().map(|name| Name::new(name)).collect();
    if let Some(message) =
        cast.iter().find_map(|it| unknown("actor", it, &known.actors)).filter(|_| !is_open)
    {
        return Err(Failure::Usage(message));
    }
    if cast.is_empty() {
        cast.extend(known.actors.iter().cloned());
        // Rules that anyone may say need two actors, and a conversation one for each part.
        let parts = database.conversations.iter().map(|it| it.parts().len());
        let lacking =
            parts.chain(is_open.then_some(2)).max().unwrap_or_default().saturating_sub(cast.len());
        cast.extend(filler_actors().take(lacking));
    }
    Ok(cast.into_iter().collect())
}
