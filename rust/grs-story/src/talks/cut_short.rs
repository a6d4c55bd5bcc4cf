//! A talk that is cut short loses nothing: the player has what its path gives, or can have it
//! again.
//!
//! Once a path has spent or changed anything, its lines go by unheard until it ends or comes to a
//! choice.

use grs_core::database::story::{Dialog, Speaker, Step};
use grs_core::database::{ResponseKind, Rule};
use grs_core::layer::{ActorRef, Answer, Exact, InterruptPolicy, SAYING};
use grs_core::{ActorId, Ending, Engine, Name, Span};

use super::places::{self, Due};
use super::state::{Next, Path, Talk, Turn};
use super::{Visit, cast, steps, turns};
use crate::characters::Character;
use crate::session::Readiness;
use crate::state::{State, key};
use crate::{STORY, Story};

/// The [activity](grs_core::layer::LayerContext::enter) of finishing the talks that were cut short.
const FINISHING: &str = "story.finishing";
/// The most lines that one cut talk may skip, so that an endless loop of nodes is left.
const MOST_UNHEARD_LINES: usize = 200;
/// This bounds a cut talk whose calls fan out, which no count of nodes would.
const MOST_UNHEARD_STEPS: usize = 10_000;

pub(super) fn rule_of<'a>(engine: &'a Engine, step: &Step) -> Option<&'a Rule> {
    Some(engine.catalog().rule(engine.catalog().place_of(&step.rule)?))
}

pub(super) fn changes_anything(engine: &Engine, step: &Step) -> bool {
    rule_of(engine, step).is_some_and(Rule::changes_anything)
}

pub(super) fn comes_once(engine: &Engine, step: &Step) -> bool {
    engine.catalog().place_of(&step.rule).is_some_and(|place| engine.catalog().comes_once(place))
}

pub(super) fn has_criteria(engine: &Engine, step: &Step) -> bool {
    rule_of(engine, step).is_some_and(|rule| !rule.row_criteria().is_empty())
}

/// Whether taking the step changes and spends nothing, so that it can be taken again.
pub(super) fn is_free(engine: &Engine, step: &Step) -> bool {
    !changes_anything(engine, step)
        && !comes_once(engine, step)
        && rule_of(engine, step).is_none_or(|rule| rule.cooldown == Span::ZERO)
}

/// Ends talks, also those from a save that are waiting for their npcs. Returns whether there were any.
pub(crate) fn end_talks(engine: &mut Engine, which: impl Fn(&Talk) -> bool) -> bool {
    if !State::of(engine).talks().any(&which) {
        return false;
    }
    for mut talk in State::change(engine, |state| state.take_talks(which)) {
        talk.live
            .take()
            .into_iter()
            .for_each(|live| steps::end_line(engine, &live, Ending::Interrupted));
        talk.turns.retain(|turn| matches!(turn, Turn::Ask(_)));
        talk.afterwards.retain(|then| turns::send_afterwards(engine, then).is_none());
        talk.turns.extend(talk.afterwards.drain(..).map(Turn::Ask));
        let is_over = talk.is_at_end() && talk.turns.is_empty();
        if !is_over && (talk.path.has_chosen || !talk.path.can_start_over) {
            talk.path.is_last_line = false;
            State::change(engine, |state| state.cut_talks.push(talk));
        }
    }
    cast::sync(engine);
    engine.mark_dirty(&STORY);
    true
}

impl Story<'_> {
    /// Ends each talk whose npc or listener is the victim, unless the talk itself caused the death. A
    /// death by another rule's effect lets the present line finish.
    pub(crate) fn end_talks_of(&self, victim: &Character, is_the_games: bool) {
        let of_actor = victim.actor.and_then(|it| self.with(|engine| Character::of(engine, it)));
        let (id, saying) =
            (key(&of_actor.as_ref().unwrap_or(victim).id), self.context.subject_of(SAYING));
        for talk in self.state(|state| Vec::from_iter(state.talks().cloned())) {
            let is_own_doing = match &talk.live {
                Some(live)
                    if saying.as_ref().is_some_and(|it| it.as_str() == live.serial.to_string()) =>
                {
                    true
                }
                live => !is_the_games && live.as_ref().is_none_or(|live| live.has_just_moved),
            };
            let Some(live) = &talk.live else {
                let is_in_it = victim.id == talk.npc.0 || victim.id == talk.listener.0;
                let is_this = |it: &Talk| it.live.is_none() && it.listener == talk.listener;
                self.with(|engine| {
                    end_talks(engine, |it| is_in_it && !is_own_doing && is_this(it))
                });
                continue;
            };
            let is_in_it = victim.actor.is_some_and(|it| it == live.actor || it == live.listener);
            let is_last_line = !is_the_games && live.line.is_some() && live.offer.is_none();
            self.update(live.serial, |talk, _| {
                talk.path.victims.extend(is_own_doing.then(|| id.clone()));
                talk.path.is_last_line |= is_in_it && !is_own_doing && is_last_line;
            });
            if is_in_it && !is_own_doing && !is_last_line {
                self.end(live);
            }
        }
    }

    /// Follows each cut talk's path to its end. After a load, or while the game's own inventory may
    /// be gone with its scene, the talks wait until the game is set up.
    pub(crate) fn finish_cut_talks(&self) {
        if self.state(|state| state.cut_talks.is_empty())
            || self.context.subject_of(FINISHING).is_some()
        {
            return;
        }
        let _finishing = self.context.enter(FINISHING, Some(FINISHING.into()));
        let (is_set_up, has_bag) =
            self.session(|it| (it.readiness > Readiness::Waiting, it.settings.bag.is_some()));
        let first_ready = |engine: &mut Engine| {
            State::of(engine).cut_talks.iter().position(|talk| {
                (is_set_up || (talk.path.was_live && !has_bag))
                    && self.layer.dialogs.contains_key(talk.npc_name())
                    && cast::awaited_verb(engine, talk).is_none()
            })
        };
        loop {
            if is_set_up || self.with(first_ready).is_some() {
                self.check_quests();
            }
            let Some(place) = self.with(first_ready) else { break };
            let talk = self.change(|state| {
                state.cut_talks[..=place].rotate_right(1);
                state.cut_talks[0].path.unheard += 1;
                state.cut_talks[0].clone()
            });
            if talk.path.unheard > MOST_UNHEARD_STEPS || self.skip_next_line(&talk).is_none() {
                self.change(|state| state.cut_talks.drain(..state.cut_talks.len().min(1)).count());
            }
        }
    }

    /// Returns one of the talk's cast or a stand-in for it if it has left the scene since. One who has
    /// died since is returned too, since the rest of its own node must still be given.
    fn unheard_actor(&self, talk: &Talk, name: &Name, near: ActorId) -> Option<ActorId> {
        let was_there = talk.path.npc.iter().chain(&talk.path.cast).find(|it| it.name.0 == *name);
        let actor = was_there.map(|who| self.with(|engine| engine.stand_in(who)));
        actor.or_else(|| self.actor_near(name, near).filter(|&it| self.is_alive(it)))
    }

    /// Fires the first cut talk's next line without playing it. Returns `None` once that talk is
    /// over.
    fn skip_next_line(&self, talk: &Talk) -> Option<()> {
        let by_name = |name: &Name| ActorRef::new(Some(name.clone()), name.clone());
        let stand_in = |who: &ActorRef| self.with(|engine| engine.stand_in(who));
        let opener = stand_in(&talk.path.npc.clone().unwrap_or_else(|| by_name(&talk.npc.0)));
        let is_dead = !self.is_alive(opener);
        (is_dead || !talk.path.can_start_over).then_some(())?;
        let listener = talk.path.listener.as_ref().map_or_else(|| self.leader(), stand_in);
        if let Some(Turn::Ask(then)) = talk.turns.first() {
            self.change(|state| state.cut_talks.first_mut().map(|it| it.turns.remove(0)));
            let answers = self.ask_unheard(then, listener);
            return self.change(|state| {
                state.cut_talks.first_mut().map(|it| _ = it.turns.splice(..0, answers))
            });
        }
        let place =
            self.layer.place(talk.npc_name(), &talk.node.0).filter(|_| talk.next != Next::End);
        let actor =
            place.and_then(|(Dialog { npc, .. }, _)| match self.unheard_actor(talk, npc, opener) {
                _ if npc == talk.npc_name() => Some(opener),
                // A call can do without its npc, but what the player has paid for must still be given.
                None if talk.returns.is_empty() => Some(stand_in(&by_name(npc))),
                actor => actor,
            });
        let Some(((dialog, node), actor)) = place.zip(actor) else {
            return self.change(|state| state.cut_talks.first_mut()?.come_back().then_some(()));
        };
        let roll = talk.roll.map(|roll| roll.0).or_else(|| self.draw_roll(node, false));
        let visit = Visit { dialog, node, actor, listener, roll };
        match talk.due(node) {
            Some(due) if !self.has_looped(talk, is_dead) => {
                self.fire_unheard(talk, &visit, due, opener)
            }
            None if !talk.returns.is_empty() && self.offered(&visit).is_empty() => {
                self.change(|state| state.cut_talks.first_mut().map(Talk::come_back));
            }
            _ => {
                self.leave_bookmark(talk, node, is_dead);
                return None;
            }
        }
        Some(())
    }

    fn fire_unheard(&self, talk: &Talk, visit: &Visit, due: Due, opener: ActorId) {
        let (steps, opening) = (due.steps(visit.node), self.opening_of(talk).map(key));
        let speaker = match steps.first().and_then(|it| it.speaker.as_ref()) {
            Some(Speaker::Listener) => {
                Some(visit.listener).filter(|&it| it != ActorId::NOBODY && self.is_alive(it))
            }
            Some(Speaker::Named(name)) if *name != visit.dialog.npc => {
                self.unheard_actor(talk, name, visit.actor).filter(|&it| self.is_alive(it))
            }
            _ => Some(visit.actor),
        };
        let settle = &mut |engine: &mut Engine, answer: &Answer| {
            let step = steps.iter().find(|it| Some(&it.rule) == answer.rule.as_ref());
            let line = answer.responses.iter().find(|it| it.kind == ResponseKind::Say);
            let line = line.map(|line| turns::saved(engine, line, line.actor, opener));
            let asks = speaker.map(|it| turns::asks(engine, answer, it, visit.listener));
            let absent = match due {
                Due::Row(run) if speaker.is_none() => {
                    Some((run, places::is_unconditional(engine, &run)))
                }
                _ => None,
            };
            State::change(engine, |state| {
                let Some(talk) = state.cut_talks.first_mut() else { return };
                let Path { hubs, passed, .. } = &mut talk.path;
                hubs.extend(opening.clone().filter(|_| hubs.is_empty()));
                if talk.next == Next::Line {
                    passed.push(talk.node.clone());
                    talk.line = None;
                }
                talk.turns = asks.unwrap_or_default();
                (talk.roll, talk.line) = (visit.roll.map(Exact), line.or(talk.line.take()));
                match absent {
                    Some((run, is_unconditional)) => talk.pass_absent(visit, run, is_unconditional),
                    None => _ = talk.pass(visit, due, step),
                }
            });
        };
        let query = self.query_as(InterruptPolicy::Silent, visit, due.concept(), steps);
        match speaker {
            Some(speaker) => _ = self.context.ask_and_settle(speaker, &query, settle),
            None => self.with(|engine| settle(engine, &Answer::default())),
        }
    }

    /// Whether a cut talk has looped back to a node, and should stop there. A living npc goes on
    /// from there in its next talk. A dead one has no next talk, so it loops for as long as
    /// criteria may lead out.
    fn has_looped(&self, talk: &Talk, is_dead: bool) -> bool {
        let Path { hubs, passed, .. } = &talk.path;
        if talk.next != Next::Line {
            return false;
        }
        let Some(start) = passed.iter().rposition(|node| *node == talk.node) else {
            return !is_dead && hubs.contains(&talk.node);
        };
        let nodes =
            passed[start..].iter().filter_map(|it| self.layer.place(talk.npc_name(), &it.0));
        let mut lines = nodes.flat_map(|(_, node)| node.speeches());
        !is_dead
            || passed.len() >= MOST_UNHEARD_LINES
            || !lines.any(|step| self.with(|engine| has_criteria(engine, step)))
    }
}
