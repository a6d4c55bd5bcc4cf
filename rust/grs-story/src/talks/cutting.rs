//! A talk that is cut short loses nothing: the player has what its path gives, or can have it again.
//!
//! Once a path has spent or changed anything, its lines go by unheard until it ends or comes to a choice.
//! If nothing else leads to that choice, the next talk opens there.

use grs_core::database::story::{Dialog, Node, Step, Way};
use grs_core::database::{ResponseKind, Rule};
use grs_core::layer::{ActorRef, Answer, Exact, Manner, Occasion};
use grs_core::{Engine, Name, Span};

use super::{Moment, resuming, steps};
use crate::cast::Character;
use crate::session::Readiness;
use crate::state::{Next, State, Talk, key};
use crate::{STORY, Story, names};

/// The activity of following the path of a talk that was cut short.
const FINISHING: &str = "story.finishing";

impl Talk {
    /// That of its dialog.
    pub fn npc_name(&self) -> &Name {
        self.path.npc.as_ref().map_or(&self.npc.0, |who| &who.name.0)
    }

    fn opening<'a>(&'a self, dialog: &'a Dialog) -> Option<&'a Name> {
        self.path.hubs.first().map(|node| &node.0).or(dialog.nodes.first().map(|node| &node.name))
    }
}

fn rule_of<'a>(engine: &'a Engine, step: &Step) -> Option<&'a Rule> {
    Some(engine.catalog().rule(engine.catalog().place_of(&step.rule)?))
}

fn changes_anything(engine: &Engine, step: &Step) -> bool {
    rule_of(engine, step)
        .is_some_and(|rule| !rule.effects.is_empty() || rule.writes().next().is_some())
}

fn comes_once(engine: &Engine, step: &Step) -> bool {
    engine.catalog().place_of(&step.rule).is_some_and(|place| engine.catalog().comes_once(place))
}

/// Whether taking the step leaves all as it was, so that it can be taken again.
pub(super) fn is_free(engine: &Engine, step: &Step) -> bool {
    !changes_anything(engine, step)
        && !comes_once(engine, step)
        && rule_of(engine, step).is_none_or(|rule| rule.cooldown == Span::ZERO)
}

/// Ends the talk, or the one from a save that is waiting for its npc. Returns whether there was one.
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
    engine.stir(&STORY);
    true
}

impl Story<'_> {
    /// A talk ends as its npc or its listener dies, unless that is its own doing. A death by another
    /// rule's effect lets the present line finish.
    pub(crate) fn end_talk_of(&self, victim: &Character, is_the_games: bool) {
        let Some(talk) = self.state(|state| state.talk.clone()) else { return };
        let is_in_it = match &talk.live {
            Some(live) => victim.actor.is_some_and(|it| it == live.actor || it == live.listener),
            None => victim.id == talk.npc.0 || victim.id == talk.listener.0,
        };
        let is_own_doing = self.scene.subject_of(steps::SAYING).is_some()
            || (!is_the_games && talk.live.as_ref().is_none_or(|live| live.has_just_moved));
        match talk.live.filter(|live| !is_the_games && live.is_speaking && live.offer.is_none()) {
            _ if !is_in_it || is_own_doing => {}
            Some(live) => self.update(live.serial, |talk, _| talk.path.is_last_line = true),
            None => _ = self.end_talk(),
        }
    }

    /// After a load, and while a game's own inventory may be gone with its scene, they wait for the game.
    pub(crate) fn finish_cut_talks(&self) {
        if self.state(|state| state.cut_talks.is_empty())
            || self.scene.subject_of(FINISHING).is_some()
        {
            return;
        }
        let _finishing = self.scene.enter(FINISHING, Some(FINISHING.into()));
        let (is_set_up, has_bag) =
            self.session(|it| (it.readiness > Readiness::Waiting, it.settings.bag.is_some()));
        let is_ready = |talk: &Talk| {
            (is_set_up || (talk.path.was_live && !has_bag))
                && self.sheets.dialogs.contains_key(talk.npc_name())
        };
        let next = |state: &mut State| {
            let place = state.cut_talks.iter().position(is_ready)?;
            state.cut_talks[..=place].rotate_right(1);
            state.cut_talks.first().cloned()
        };
        loop {
            if is_set_up {
                self.check_quests();
            }
            let Some(talk) = self.change(next) else { break };
            if self.go_on_unheard(&talk).is_none() {
                self.change(|state| state.cut_talks.drain(..state.cut_talks.len().min(1)).count());
            }
        }
    }

    /// Takes one step along the path of the first cut talk. `None` once that is over.
    fn go_on_unheard(&self, talk: &Talk) -> Option<()> {
        let dialog = self.sheets.dialogs.get(talk.npc_name())?;
        let node = dialog.node(&talk.node.0).filter(|_| talk.next != Next::End)?;
        let npc = talk
            .path
            .npc
            .clone()
            .unwrap_or_else(|| ActorRef::new(Some(talk.npc.0.clone()), talk.npc.0.clone()));
        let (actor, listener, is_dead) = self.with(|engine| {
            let (actor, listener) =
                (engine.stand_in(&npc), talk.path.listener.as_ref().map(|it| engine.stand_in(it)));
            let fate = Character::of(engine, actor).and_then(|it| self.sheets.fate_of(engine, &it));
            (actor, listener, fate.is_some())
        });
        (is_dead || !talk.path.can_start_over).then_some(())?;
        let roll = talk.roll.map(|roll| roll.0).or_else(|| self.draw_roll(false));
        let moment =
            Moment { node, actor, listener: listener.unwrap_or_else(|| self.leader()), roll };
        if talk.next == Next::Options || talk.path.hubs.contains(&talk.node) {
            let is_same =
                |it: &Talk| it.npc == talk.npc && it.opening(dialog) == talk.opening(dialog);
            let is_kept =
                !is_dead && talk.opening(dialog) != Some(&node.name) && self.can_be_left(node);
            self.change(|state| {
                state.bookmarks.retain(|it| !is_same(it));
                state.bookmarks.extend(is_kept.then(|| talk.clone()));
            });
            return None;
        }
        let query = self.query(&moment, &names::SAY, &node.lines);
        let occasion = Occasion { manner: Manner::Silent, ..query.occasion.as_deref()?.clone() };
        self.scene.ask_and_settle(
            actor,
            &query.on(occasion),
            &mut |engine: &mut Engine, answer: &Answer| {
                let step = node.lines.iter().find(|it| Some(&it.rule) == answer.rule.as_ref());
                let line = answer.responses.iter().find(|it| it.kind == ResponseKind::Say);
                State::change(engine, |state| {
                    let Some(talk) = state.cut_talks.first_mut() else { return };
                    // It is marked as a hub, so that a circle of lines is gone round only once.
                    talk.path.hubs.extend(
                        talk.opening(dialog).filter(|_| talk.path.hubs.is_empty()).map(key),
                    );
                    talk.path.hubs.push(key(&node.name));
                    talk.roll = roll.map(Exact);
                    talk.take(step.map_or(&Way::Stays, |step| &step.way));
                    talk.line = line.map(|line| steps::saved(line));
                });
            },
        );
        Some(())
    }

    /// A menu that only the game can close must not be all that an npc ever offers again.
    fn can_be_left(&self, node: &Node) -> bool {
        node.options.is_empty()
            || node
                .options
                .iter()
                .any(|step| step.way != Way::Stays || self.with(|it| comes_once(it, step)))
    }

    /// Where the last talk that opened with this node was cut short, if there is still something to be
    /// had there and no free way leads to it.
    pub(super) fn bookmark(&self, opening: &Moment) -> Option<Talk> {
        let dialog = self.dialog_of(opening.actor)?;
        let talk = self.with(|engine| {
            let mut bookmarks = State::of(engine).bookmarks.iter();
            bookmarks.find(|it| is_bookmark_for(it, engine, dialog, opening)).cloned()
        })?;
        let node = dialog.node(&talk.node.0)?;
        let moment = Moment { node, roll: talk.roll.map(|it| it.0).or(opening.roll), ..*opening };
        let lines = if talk.next == Next::Line { &node.lines[..] } else { &[] };
        let mut steps = self.winners(&moment, lines).into_iter().chain(self.offered(&moment));
        let has_more = steps
            .any(|it| matches!(it.way, Way::Next(_)) || self.with(|e| changes_anything(e, it)));
        (has_more && !self.leads_freely(dialog, opening, &node.name)).then_some(talk)
    }

    pub(super) fn drop_bookmark(&self, opening: &Moment) {
        let Some(dialog) = self.dialog_of(opening.actor) else { return };
        self.with(|engine| {
            let mut bookmarks = State::of(engine).bookmarks.clone();
            bookmarks.retain(|it| !is_bookmark_for(it, engine, dialog, opening));
            State::change(engine, |state| state.bookmarks = bookmarks);
        });
    }

    fn winners<'a>(&self, moment: &Moment, lines: &'a [Step]) -> Vec<&'a Step> {
        let explanation = self.scene.explain(moment.actor, &self.query(moment, &names::SAY, lines));
        let best = explanation.map(|it| it.best).unwrap_or_default();
        lines.iter().filter(|step| best.contains(&step.rule)).collect()
    }

    fn offered<'a>(&self, moment: &Moment<'a>) -> Vec<&'a Step> {
        let matching = self.matching(moment, &names::OPTION, &moment.node.options);
        moment.node.options.iter().filter(|step| matching.contains(&step.rule)).collect()
    }

    /// Whether a new talk could get to the node as things stand, and pay nothing on the way.
    fn leads_freely(&self, dialog: &Dialog, opening: &Moment, goal: &Name) -> bool {
        let takes = |step: &Step| {
            let is_payment =
                |rule: &Rule| rule.effects.iter().any(|it| it.verb.folded() == names::TAKE_VERB);
            self.with(|engine| rule_of(engine, step).is_some_and(is_payment))
        };
        let mut reached = vec![opening.node];
        for place in 0.. {
            let Some(&node) = reached.get(place) else { break };
            let moment = Moment { node, ..*opening };
            let mut steps = self.winners(&moment, &node.lines);
            let has_options = steps.is_empty() || steps.iter().any(|step| step.way == Way::Stays);
            steps.retain(|step| !takes(step));
            let options = self.offered(&moment).into_iter().filter(|_| has_options);
            steps.extend(options.filter(|step| !self.with(|it| changes_anything(it, step))));
            for step in steps {
                let next = if let Way::Next(name) = &step.way { dialog.node(name) } else { None };
                reached.extend(next.filter(|next| reached.iter().all(|it| it.name != next.name)));
            }
        }
        reached.iter().any(|node| node.name == *goal)
    }
}

fn is_bookmark_for(talk: &Talk, engine: &Engine, dialog: &Dialog, opening: &Moment) -> bool {
    engine.identity(opening.actor) == Some(&talk.npc.0)
        && talk.opening(dialog) == Some(&opening.node.name)
}
