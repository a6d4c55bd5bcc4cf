//! Generates a simulation's events in place of the game: which concept, to whom, with which facts.

use std::collections::{BTreeMap, BTreeSet};

use grs_core::database::{Database, Target};
use grs_core::logic::{Demands, Logic, RuleLogic};
use grs_core::supplied::{CONCEPT, WHO};
use grs_core::{Name, Value};
use grs_performer::names::{DECIDE, STEP};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::Arguments;
use super::occasions::Occasions;
use super::situations::Situations;
use crate::failure::Failure;
use grs_studio::answers::Answers;
use grs_studio::vocabulary::{Vocabulary, unknown};

const STAGED_SHARE: f64 = 0.75;
/// How many follow-ups deep the facts of a targeted event try to match.
const REPLIES_STAGED: usize = 6;
/// The actors that are added for rules that anyone may say, when the sheets name too few to hold a
/// conversation.
const EXTRAS: [&str; 2] = ["Someone", "Someone else"];

pub struct Happening {
    pub who: Name,
    pub concept: Name,
    pub facts: Vec<(Name, Value)>,
}

impl Happening {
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

pub struct Director<'a> {
    pub cast: Vec<Name>,
    /// The concepts to send, each with its share of the events.
    events: Vec<(Name, f64)>,
    /// The rules that someone in the cast could say, by concept. The key `None` holds the rules
    /// that name no concept.
    roles: BTreeMap<Option<Name>, Vec<Role>>,
    logic: Logic<'a>,
    answers: Answers<'a>,
    situations: Situations,
    occasions: Occasions<'a>,
    mean_pause: f64,
    random: Pcg32,
}

#[derive(Clone)]
struct Role {
    rule: usize,
    speakers: Vec<Name>,
}

impl<'a> Director<'a> {
    pub fn new(database: &'a Database, arguments: &Arguments) -> Result<Self, Failure> {
        let (logic, known) = (Logic::new(database), Vocabulary::of(database));
        let concepts =
            arguments.concept.iter().map(|(it, _)| unknown("concept", it, &known.concepts));
        let has_general_rules = logic.satisfiable().any(|(.., it)| it.texts(&CONCEPT).is_none());
        let facts = arguments.fact.iter().map(|(fact, _)| unknown("fact", fact, &known.facts));
        if let Some(slip) = concepts.filter(|_| !has_general_rules).chain(facts).flatten().next() {
            return Err(Failure::Usage(slip));
        }
        let cast = cast(&logic, &known, &arguments.who)?;
        let mut roles: BTreeMap<Option<Name>, Vec<Role>> = BTreeMap::new();
        for (rule, _, demands) in logic.satisfiable() {
            let may_say = |name: &&Name| {
                demands.get(&WHO).is_none_or(|it| it.contains(Some(&Value::Text((*name).clone()))))
            };
            let role = Role { rule, speakers: cast.iter().filter(may_say).cloned().collect() };
            let concepts =
                demands.texts(&CONCEPT).map_or(vec![None], |it| it.into_iter().map(Some).collect());
            for concept in concepts.into_iter().filter(|_| !role.speakers.is_empty()) {
                roles.entry(concept).or_default().push(role.clone());
            }
        }
        let mut director = Self {
            cast,
            events: arguments.concept.clone(),
            roles,
            situations: Situations::new(database, &logic, &arguments.fact),
            occasions: Occasions::new(database),
            logic,
            answers: Answers::new(database),
            mean_pause: 60.0 / arguments.rate,
            // The engine uses the seed itself, so this generator needs a different one.
            random: Pcg32::seed_from_u64(!arguments.seed),
        };
        if director.events.is_empty() {
            director.events = director.openers(database).into_iter().map(|it| (it, 1.0)).collect();
        }
        if director.events.is_empty() {
            return Err(Failure::Usage(
                "no rule for these actors names a concept; give --concept".into(),
            ));
        }
        Ok(director)
    }

    /// Returns the concepts that the game must send: those that no `then` sends, and one from each
    /// cycle of follow-ups.
    fn openers(&self, database: &Database) -> Vec<Name> {
        let follow_ups = |concept: &Name| {
            let roles = self.roles.get(&Some(concept.clone())).into_iter().flatten();
            let rules = roles.filter_map(|role| self.logic.rules[role.rule].as_ref());
            let lines = rules
                .flat_map(|rule| self.answers.groups(rule.definition))
                .flat_map(|it| &it.lines);
            lines.filter_map(|line| Some(&line.then.as_ref()?.concept))
        };
        let is_a_layers = |concept: &Name| {
            *concept == *grs_mind::names::ASKING
                || grs_story::names::is_its_own(concept)
                || (!database.behaviours.is_empty() && [&*DECIDE, &*STEP].contains(&concept))
                || database.story.stocks.iter().any(|stock| stock.per_member.contains(concept))
        };
        let concepts = || self.roles.keys().flatten().filter(|it| !is_a_layers(it));
        let sent: BTreeSet<&Name> = concepts().flat_map(follow_ups).collect();
        let (replies, others): (Vec<&Name>, Vec<&Name>) =
            concepts().partition(|it| sent.contains(it));
        let (mut openers, mut reached) = (Vec::new(), BTreeSet::new());
        for concept in others.into_iter().chain(replies) {
            openers.extend((!reached.contains(concept)).then(|| concept.clone()));
            let mut open = vec![concept];
            while let Some(next) = open.pop() {
                if reached.insert(next) {
                    open.extend(follow_ups(next));
                }
            }
        }
        openers
    }

    /// Returns the seconds until the next event. It sums two uniform draws, which avoids maths
    /// functions whose results differ between platforms.
    pub fn pause(&mut self) -> f64 {
        self.mean_pause * (self.random.random::<f64>() + self.random.random::<f64>())
    }

    pub fn next(&mut self) -> Happening {
        let mut random = self.random.clone();
        let happening = self.happening(&mut random);
        self.random = random;
        happening
    }

    fn happening(&self, random: &mut Pcg32) -> Happening {
        let mut point = random.random::<f64>() * self.events.iter().map(|it| it.1).sum::<f64>();
        let hit = self.events.iter().position(|(_, share)| {
            point -= share;
            point < 0.0
        });
        let concept = self.events[hit.unwrap_or_default()].0.clone();
        let roles = self.roles_for(&concept);
        let role = roles.choose(random).filter(|_| random.random_bool(STAGED_SHARE));
        let speakers = role.map_or(&self.cast, |role| &role.speakers);
        let who = speakers.choose(random).cloned().unwrap_or_else(|| "".into());
        let facts = match role {
            Some(role) => self.situations.meeting(&self.demands_of_chain(role, random), random),
            None => self.situations.any(
                roles.iter().filter_map(|it| self.rule(it)),
                &self.logic,
                random,
            ),
        };
        let mut happening = Happening { who, concept, facts };
        let staged = role.and_then(|role| self.rule(role));
        self.occasions.complete(&mut happening, staged, &self.cast, random);
        let stand_ins = staged.into_iter().flat_map(|it| self.situations.stand_ins(it.definition));
        happening.facts.extend(stand_ins);
        happening
    }

    fn roles_for(&self, concept: &Name) -> Vec<&Role> {
        [Some(concept.clone()), None].iter().filter_map(|it| self.roles.get(it)).flatten().collect()
    }

    fn rule(&self, role: &Role) -> Option<&RuleLogic<'a>> {
        self.logic.rules[role.rule].as_ref()
    }

    /// Returns what a rule needs of the facts, plus what a random chain of replies to it needs, as
    /// far as those agree.
    fn demands_of_chain(&self, first: &Role, random: &mut Pcg32) -> Demands {
        let (mut demands, mut rule) = (Demands::default(), self.rule(first));
        for _ in 0..=REPLIES_STAGED {
            let Some(current) = rule else { break };
            self.situations.demand(current, &self.logic, &mut demands, random);
            let lines =
                self.answers.groups(current.definition).into_iter().flat_map(|it| &it.lines);
            let follow_ups: Vec<_> = lines.filter_map(|line| line.then.as_ref()).collect();
            rule = follow_ups.choose(random).and_then(|then| {
                let mut roles = self.roles_for(&then.concept);
                if let Target::Actor(name) = &then.target {
                    roles.retain(|role| role.speakers.contains(name));
                }
                self.rule(roles.choose(random)?)
            });
        }
        demands
    }
}

fn cast(logic: &Logic, known: &Vocabulary, chosen: &[String]) -> Result<Vec<Name>, Failure> {
    let is_open = logic.satisfiable().any(|(.., demands)| demands.texts(&WHO).is_none());
    let mut cast: BTreeSet<Name> = chosen.iter().map(|name| Name::new(name)).collect();
    if let Some(slip) =
        cast.iter().find_map(|it| unknown("actor", it, &known.actors)).filter(|_| !is_open)
    {
        return Err(Failure::Usage(slip));
    }
    if cast.is_empty() {
        cast.extend(known.actors.iter().cloned());
        let lacking = if is_open { EXTRAS.len().saturating_sub(cast.len()) } else { 0 };
        cast.extend(EXTRAS.into_iter().take(lacking).map(Name::new));
    }
    Ok(cast.into_iter().collect())
}
