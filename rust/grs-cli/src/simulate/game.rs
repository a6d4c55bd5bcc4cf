//! Plays the game's part in a simulation: it sends the events, and answers what the engine asks for.

use grs_core::{ActorId, Engine, Name, Query, StoreId, Time, Value, supplied};
use grs_studio::headless_host::HeadlessHost;
use grs_studio::playthrough::{Action, Playthrough};

use super::events::{EventGenerator, GameEvent};
use super::player::Player;
use super::record::{Duty, Record};

/// A run is stopped as endless once it has this many queries beyond 100 for each event, and beyond
/// one a second for each actor.
const RUNAWAY_QUERIES: usize = 200_000;

pub struct Game<'a> {
    pub play: Playthrough<Record>,
    pub generator: EventGenerator<'a>,
    pub player: Option<Player<'a>>,
    /// The facts that the last event has put into the world, so that its follow-ups see them too.
    event_facts: Vec<Name>,
}

impl<'a> Game<'a> {
    pub fn new(
        play: Playthrough<Record>,
        generator: EventGenerator<'a>,
        player: Option<Player<'a>>,
    ) -> Self {
        Self { play, generator, player, event_facts: Vec::new() }
    }

    fn host(&self) -> &HeadlessHost<Record> {
        &self.play.host
    }

    fn clock(&self) -> Time {
        self.play.with(|engine| engine.clock())
    }

    pub fn run(&mut self, minutes: u32) {
        let progress = crate::output::progress_bar(minutes as usize, "minutes");
        let (mut now, end) = (0.0, f64::from(minutes) * 60.0);
        while now < end {
            now = end.min(now + self.generator.pause());
            if !self.advance_to(now) {
                let problem = format!(
                    "the run was stopped after {} s, since its follow-ups go on without end",
                    self.clock()
                );
                self.host().observer.borrow_mut().problems.push(problem);
                break;
            }
            if now < end {
                self.send_event();
            }
            progress.set_position((now / 60.0) as u64);
        }
        progress.finish_and_clear();
    }

    fn send_event(&mut self) {
        let is_the_players = self.generator.is_players_turn(self.player.is_some());
        if is_the_players {
            if let Some(action) = self.player.as_mut().and_then(|it| it.next_step(&self.play)) {
                let facts = if let Action::Talk { npc, .. } = &action {
                    self.generator.facts_for_talk(npc)
                } else {
                    Vec::new()
                };
                self.begin_event(&facts);
                self.take(&action);
            }
            return;
        }
        let GameEvent { who, concept, facts } = self.generator.next();
        self.begin_event(&facts);
        let own = Vec::from_iter(facts.into_iter().filter(|(fact, _)| self.is_of_query(fact)));
        let (host, actor) = (self.host(), self.host().actor(&who));
        host.observer.borrow_mut().note_step(
            self.clock(),
            &Action::Send { concept: concept.clone(), who },
            &own,
        );
        // A query with facts of its own counts as a turn.
        let turn = (!own.is_empty()).then(|| host.runtime.with(Engine::begin_turn));
        host.runtime.dispatch(host, actor, &Query::new(concept, own));
        turn.into_iter().for_each(|turn| host.runtime.with(|engine| engine.end_turn(actor, turn)));
    }

    /// Whether a fact must be sent with the query, because the value that GRS or a layer supplies
    /// would hide the world's.
    fn is_of_query(&self, fact: &Name) -> bool {
        self.host().supplies(fact) || supplied::includes(fact)
    }

    fn begin_event(&mut self, facts: &[(Name, Value)]) {
        let of_world = Vec::from_iter(facts.iter().filter(|(fact, _)| !self.is_of_query(fact)));
        let earlier = std::mem::replace(
            &mut self.event_facts,
            of_world.iter().map(|it| it.0.clone()).collect(),
        );
        self.set_facts(earlier.iter().map(|fact| (fact, None)));
        self.set_facts(of_world.iter().map(|(fact, value)| (fact, Some(value))));
        self.host().observer.borrow_mut().begin_event(facts);
    }

    pub fn set_facts<'f>(&self, facts: impl Iterator<Item = (&'f Name, Option<&'f Value>)>) {
        let host = self.host();
        for (fact, value) in facts.map(|(fact, value)| (fact.clone(), value.cloned())) {
            let step = Action::Set { fact: fact.clone(), owner: None, value: value.clone() };
            host.observer.borrow_mut().note_step(self.clock(), &step, &[]);
            host.runtime
                .update(host, |it| it.write_fact(StoreId::DEFAULT_WORLD, fact, value, Time::ZERO));
        }
    }

    fn take(&self, action: &Action) {
        self.host().observer.borrow_mut().note_step(self.clock(), action, &[]);
        // The engine may refuse, as for a price that the party cannot pay. A player then tries something else.
        _ = self.play.begin(action);
        while self.play.look(|story| story.is_screen_open()) && self.play.close_screen() {}
    }

    fn do_duty(&mut self, duty: Duty) {
        let host = &self.play.host;
        let update = |work: &dyn Fn(&mut Engine) -> bool| _ = host.runtime.update(host, work);
        match duty {
            Duty::EndResponse(actor, _) => _ = host.runtime.update(host, |it| it.finish(actor)),
            Duty::EndStep(actor, token) => {
                update(&|it| grs_performer::finish(it, actor, token, true))
            }
            Duty::EndHold(actor, _) => update(&|it| grs_performer::stop(it, actor)),
            Duty::Choose => {
                let choice = self.player.as_mut().and_then(|player| player.choice(&self.play));
                choice.iter().for_each(|choice| self.take(choice));
                // A choice that is refused leaves the offer standing.
                if !self.play.options().is_empty() {
                    self.host().observer.borrow_mut().expect_choice(self.clock());
                }
            }
            Duty::CloseScreen => _ = self.play.close_screen(),
        }
    }

    /// Advances the clock to `target`, and does on the way what a game would. Returns false if the
    /// run has passed its limit of queries.
    fn advance_to(&mut self, target: f64) -> bool {
        let is_within_limit = |record: &Record| {
            record.queries
                < RUNAWAY_QUERIES + 100 * record.events + record.cast.len() * target as usize
        };
        while is_within_limit(&self.host().observer.borrow()) {
            let host = self.host();
            let first_duty = || host.observer.borrow().duties.first().copied();
            let duty = first_duty();
            let due = duty.filter(|it| it.0.seconds() <= target);
            let seconds =
                (due.map_or(target, |it| it.0.seconds()) - self.clock().seconds()).max(0.0);
            host.runtime.advance(host, seconds, || {
                is_within_limit(&host.observer.borrow()) && first_duty() == duty
            });
            match due {
                _ if first_duty() != duty => {}
                Some((_, duty)) => {
                    host.observer.borrow_mut().duties.remove(0);
                    self.do_duty(duty);
                }
                None => break,
            }
        }
        is_within_limit(&self.host().observer.borrow())
    }

    pub fn actors(&self) -> Vec<ActorId> {
        self.generator.cast.iter().map(|name| self.host().actor(name)).collect()
    }
}
