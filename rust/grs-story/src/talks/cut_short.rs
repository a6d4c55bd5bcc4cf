//! A talk that is cut short loses nothing: the player has what its path gives, or can have it
//! again.
//!
//! Once a path has spent or changed anything, its lines go by unheard until it ends or comes to a
//! choice.

use grs_core::database::story::{Dialog, Step, Way};
use grs_core::database::{ResponseKind, Rule};
use grs_core::layer::{ActorRef, Answer, Exact, InterruptPolicy, QueryOptions};
use grs_core::{Engine, Name, Span};

use super::{Visit, resuming, steps};
use crate::characters::Character;
use crate::session::Readiness;
use crate::state::{Next, Path, State, Talk, key};
use crate::{STORY, Story, names};

/// The [activity](grs_core::layer::LayerContext::enter) of finishing the talks that were cut short.
const FINISHING: &str = "story.finishing";
/// The most lines that one cut talk may skip, so that an endless loop of nodes is left.
const MOST_UNHEARD_LINES: usize = 200;

impl Talk {
    /// Returns the name under which the dialog sheet has this talk's npc.
    pub fn npc_name(&self) -> &Name {
        self.path.npc.as_ref().map_or(&self.npc.0, |who| &who.name.0)
    }

    pub(super) fn opening<'a>(&'a self, dialog: &'a Dialog) -> Option<&'a Name> {
        self.path.hubs.first().map(|node| &node.0).or(dialog.nodes.first().map(|node| &node.name))
    }
}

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

/// Ends the talk, or the one from a save that is waiting for its npc. Returns whether there was
/// one.
pub(crate) fn end_talk(engine: &mut Engine) -> bool {
    let talk = State::of(engine).talk.is_some().then(|| State::change(engine, |it| it.talk.take()));
    let Some(mut talk) = talk.flatten() else { return false };
    talk.live
        .take()
        .filter(|live| live.is_speaking)
        .into_iter()
        .for_each(|it| engine.stop(it.actor));
    resuming::close_shown_talk(engine);
    if talk.next != Next::End && (talk.path.has_chosen || !talk.path.can_start_over) {
        talk.path.is_last_line = false;
        State::change(engine, |state| state.cut_talks.push(talk));
    }
    engine.mark_dirty(&STORY);
    true
}

impl Story<'_> {
    /// Ends the talk if the victim is its npc or its listener, unless the talk itself caused the
    /// death. A death by another rule's effect lets the present line finish.
    pub(crate) fn end_talk_of(&self, victim: &Character, is_the_games: bool) {
        let Some(talk) = self.state(|state| state.talk.clone()) else { return };
        let is_in_it = match &talk.live {
            Some(live) => victim.actor.is_some_and(|it| it == live.actor || it == live.listener),
            None => victim.id == talk.npc.0 || victim.id == talk.listener.0,
        };
        let is_own_doing = self.context.subject_of(steps::SAYING).is_some()
            || (!is_the_games && talk.live.as_ref().is_none_or(|live| live.has_just_moved));
        match talk.live.filter(|live| !is_the_games && live.is_speaking && live.offer.is_none()) {
            _ if !is_in_it || is_own_doing => {}
            Some(live) => self.update(live.serial, |talk, _| talk.path.is_last_line = true),
            None => _ = self.end_talk(),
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
        let is_ready = |talk: &Talk| {
            (is_set_up || (talk.path.was_live && !has_bag))
                && self.layer.dialogs.contains_key(talk.npc_name())
        };
        let next = |state: &mut State| {
            let place = state.cut_talks.iter().position(is_ready)?;
            state.cut_talks[..=place].rotate_right(1);
            state.cut_talks.first().cloned()
        };
        loop {
            if is_set_up || self.state(|state| state.cut_talks.iter().any(is_ready)) {
                self.check_quests();
            }
            let Some(talk) = self.change(next) else { break };
            if self.skip_next_line(&talk).is_none() {
                self.change(|state| state.cut_talks.drain(..state.cut_talks.len().min(1)).count());
            }
        }
    }

    /// Fires the first cut talk's next line without playing it. Returns `None` once that talk is
    /// over.
    fn skip_next_line(&self, talk: &Talk) -> Option<()> {
        let dialog = self.layer.dialogs.get(talk.npc_name())?;
        let node = dialog.node(&talk.node.0).filter(|_| talk.next != Next::End)?;
        let npc = talk
            .path
            .npc
            .clone()
            .unwrap_or_else(|| ActorRef::new(Some(talk.npc.0.clone()), talk.npc.0.clone()));
        let (actor, listener, is_dead) = self.with(|engine| {
            let (actor, listener) =
                (engine.stand_in(&npc), talk.path.listener.as_ref().map(|it| engine.stand_in(it)));
            let fate = Character::of(engine, actor).and_then(|it| self.layer.fate_of(engine, &it));
            (actor, listener, fate.is_some())
        });
        (is_dead || !talk.path.can_start_over).then_some(())?;
        let roll = talk.roll.map(|roll| roll.0).or_else(|| self.draw_roll(false));
        let visit =
            Visit { node, actor, listener: listener.unwrap_or_else(|| self.leader()), roll };
        if talk.next == Next::Options || self.has_looped(talk, dialog, is_dead) {
            self.leave_bookmark(talk, dialog, node, is_dead);
            return None;
        }
        let query = self.query(&visit, &names::SAY, &node.lines);
        let options =
            QueryOptions { policy: InterruptPolicy::Silent, ..query.options.as_deref()?.clone() };
        self.context.ask_and_settle(
            actor,
            &query.on(options),
            &mut |engine: &mut Engine, answer: &Answer| {
                let step = node.lines.iter().find(|it| Some(&it.rule) == answer.rule.as_ref());
                let line = answer.responses.iter().find(|it| it.kind == ResponseKind::Say);
                State::change(engine, |state| {
                    let Some(talk) = state.cut_talks.first_mut() else { return };
                    talk.path.hubs.extend(
                        talk.opening(dialog).filter(|_| talk.path.hubs.is_empty()).map(key),
                    );
                    talk.path.passed.push(key(&node.name));
                    talk.roll = roll.map(Exact);
                    talk.take(step.map_or(&Way::Stays, |step| &step.way));
                    talk.line = line.map(|line| steps::saved(line));
                });
            },
        );
        Some(())
    }

    /// Whether a cut talk has looped back to a node, and should stop there. A living npc goes on
    /// from there in its next talk. A dead one has no next talk, so it loops for as long as
    /// criteria may lead out.
    fn has_looped(&self, talk: &Talk, dialog: &Dialog, is_dead: bool) -> bool {
        let Path { hubs, passed, .. } = &talk.path;
        let Some(start) = passed.iter().rposition(|node| *node == talk.node) else {
            return !is_dead && hubs.contains(&talk.node);
        };
        let mut lines =
            passed[start..].iter().filter_map(|it| dialog.node(&it.0)).flat_map(|it| &it.lines);
        !is_dead
            || passed.len() >= MOST_UNHEARD_LINES
            || !lines.any(|step| self.with(|engine| has_criteria(engine, step)))
    }
}
