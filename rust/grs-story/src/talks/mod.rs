//! Talks. The game starts one and chooses in it; `steps` moves it on in between.

mod bookmarks;
mod cut_short;
mod resuming;
mod steps;

use std::sync::Arc;

use grs_core::database::story::{Dialog, Node, Step};
use grs_core::layer::{Exact, Who, with_nearest};
use grs_core::{ActorId, Explanation, Name, Query, Value, supplied};

pub(crate) use cut_short::end_talk;
pub(crate) use resuming::{after_load, is_awaited};

use crate::characters::Character;
use crate::state::{Next, Path, Talk, key};
use crate::story::query_among;
use crate::{STORY, Story, StoryEvent, Text, names};

/// The part of a talk that no save holds.
#[derive(Clone)]
pub(crate) struct LiveTalk {
    /// The serial number tells this talk from one that the game has started in its place.
    serial: u64,
    actor: ActorId,
    listener: ActorId,
    /// Whether the line has yet to end.
    is_speaking: bool,
    offer: Option<Vec<Text>>,
    /// Whether the talk came from a save, and has not moved on since.
    is_resumed: bool,
    /// Whether a row has just fired, and the quests have not been checked since.
    has_just_moved: bool,
}

/// The option that the game chooses, by its index or by its text.
pub enum Choice {
    At(i64),
    /// A text from the present offer. One from an earlier offer is refused.
    Labelled(Text),
}

/// One visit to a node of a talk, with the two who are talking.
#[derive(Clone, Copy)]
struct Visit<'a> {
    node: &'a Node,
    actor: ActorId,
    listener: ActorId,
    /// The `randomnum` of this visit, if any row of dialog uses one.
    roll: Option<f64>,
}

impl Story<'_> {
    fn live(&self) -> Option<(Talk, LiveTalk)> {
        self.state(|state| state.talk.clone())
            .and_then(|mut it| it.live.take().map(|live| (it, live)))
    }

    pub fn is_talking(&self) -> bool {
        self.talking_to().is_some()
    }

    pub fn talking_to(&self) -> Option<ActorId> {
        self.state(|state| Some(state.talk.as_ref()?.live.as_ref()?.actor))
    }

    /// Returns the options on offer, which are none unless the talk is waiting for a choice.
    pub fn options(&self) -> Vec<Text> {
        self.live().and_then(|(_, live)| live.offer).unwrap_or_default()
    }

    fn dialog_of(&self, actor: ActorId) -> Option<&Dialog> {
        self.with(|engine| self.layer.dialogs.get(engine.actor_name(actor)?))
    }

    fn visit(&self, talk: &Talk, live: &LiveTalk) -> Option<Visit<'_>> {
        let node = self.dialog_of(live.actor)?.node(&talk.node.0)?;
        let roll = talk.roll.map(|roll| roll.0);
        Some(Visit { node, actor: live.actor, listener: live.listener, roll })
    }

    fn draw_roll(&self, dry_run: bool) -> Option<f64> {
        self.with(|engine| engine.draw_randomnum(&[&names::SAY, &names::OPTION], dry_run))
    }

    fn query<'a>(
        &self,
        visit: &Visit,
        concept: &Name,
        steps: impl IntoIterator<Item = &'a Step>,
    ) -> Query {
        let mut facts = vec![(names::NODE.clone(), Value::Text(visit.node.name.clone()))];
        facts.extend(visit.roll.map(|roll| (supplied::RANDOMNUM.clone(), Value::Float(roll))));
        let query = query_among(concept, facts, steps.into_iter().map(|step| &step.rule));
        match self.with(|engine| engine.actor_name(visit.listener).cloned()) {
            Some(name) => query.sent_by(visit.listener, name),
            None => query,
        }
    }

    fn matching(&self, visit: &Visit, concept: &Name, steps: &[Step]) -> Vec<Name> {
        self.context.matching(visit.actor, &self.query(visit, concept, steps))
    }

    fn find_node(&self, npc: &Character, node: Option<&Name>) -> Result<&Node, String> {
        let dialogs = &self.layer.dialogs;
        let silent = || with_nearest("no dialog sheet has the npc", &npc.name, dialogs.keys());
        let dialog = dialogs.get(&npc.name).ok_or_else(silent)?;
        let Some(name) = node else { return dialog.nodes.first().ok_or_else(silent) };
        dialog.node(name).ok_or_else(|| {
            let start = format!("{} has no node", dialog.npc);
            with_nearest(&start, name, dialog.nodes.iter().map(|node| &node.name))
        })
    }

    fn opening(
        &self,
        npc: &Who,
        node: Option<&Name>,
        by: Option<&Who>,
    ) -> Result<(Visit<'_>, Option<Talk>), String> {
        let npc = self.character(npc)?;
        let (actor, listener) = (self.living_actor(&npc)?, self.member(by)?);
        let node = self.find_node(&npc, node)?;
        if let Some(other) = self.talking_to() {
            let other = self.character(&other.into())?.name;
            return Err(format!("a talk with {other} is going on. Call end_talk() first."));
        }
        self.count_bag();
        // The random number is not used up here, so a talk opens with the one that `can_talk` saw.
        let visit = Visit { node, actor, listener, roll: self.draw_roll(true) };
        if let Some(bookmark) = self.bookmark(&visit) {
            return Ok((visit, Some(bookmark)));
        }
        let Node { name, lines, options } = node;
        let is_silent = self.matching(&visit, &names::SAY, lines).is_empty()
            && self.matching(&visit, &names::OPTION, options).is_empty();
        if is_silent {
            // Use the random number up, so that the next try has a new one.
            self.draw_roll(false);
            return Err(format!("no row of {}'s node `{name}` matches now.", npc.name));
        }
        Ok((visit, None))
    }

    /// Checks whether [`Self::talk`] would start a talk. The error says why not.
    pub fn can_talk(&self, npc: &Who, node: Option<&Name>, by: Option<&Who>) -> Result<(), String> {
        self.opening(npc, node, by).map(drop)
    }

    /// Starts a talk. `node` defaults to the npc's first, and the listener `by` to the party's
    /// leader.
    pub fn talk(&self, npc: &Who, node: Option<&Name>, by: Option<&Who>) -> Result<(), String> {
        let mut opening = self.opening(npc, node, by)?;
        // A talk from a save may be waiting for its npc, and must not lose what its path gives.
        if self.end_talk() {
            self.finish_cut_talks();
            opening = self.opening(npc, node, by)?;
        }
        let (visit @ Visit { node, actor, listener, .. }, bookmark) = opening;
        self.drop_bookmarks(&visit, bookmark.as_ref());
        let id = |actor| self.with(|it| key(it.identity(actor).unwrap_or(&"".into())));
        let fresh = || Talk {
            npc: id(actor),
            listener: id(listener),
            node: key(&node.name),
            roll: self.draw_roll(false).map(Exact),
            next: Next::Line,
            line: None,
            path: Path { hubs: vec![key(&node.name)], can_start_over: true, ..Path::default() },
            live: None,
        };
        let talk = bookmark.map_or_else(fresh, |mut talk| {
            talk.line.take_if(|_| talk.next == Next::Line);
            talk.path.hubs.truncate(1);
            talk.path.passed.clear();
            Talk { listener: id(listener), ..talk }
        });
        let line = talk.line.clone();
        self.change(|state| state.talk = Some(talk));
        let serial = self.go_live(actor, listener, false);
        line.into_iter().for_each(|line| _ = self.say_again(serial, actor, line));
        Ok(())
    }

    fn go_live(&self, actor: ActorId, listener: ActorId, is_resumed: bool) -> u64 {
        self.close_shown_talk();
        let (serial, name) = (self.next_serial(), self.with(|it| it.identity(actor).cloned()));
        let name = name.unwrap_or_else(|| "".into());
        let live = LiveTalk {
            serial,
            actor,
            listener,
            is_speaking: false,
            offer: None,
            is_resumed,
            has_just_moved: false,
        };
        self.with(|engine| engine.set_actors_in_talk(vec![actor, listener]));
        let [npc, listener] = [actor, listener].map(|it| self.with(|engine| engine.refer_to(it)));
        self.change(|state| {
            let Some(talk) = &mut state.talk else { return };
            (talk.live, talk.path.npc, talk.path.listener, talk.path.was_live) =
                (Some(live), npc, listener, true);
        });
        self.session(|session| session.talk_shown = Some((name.clone(), actor)));
        self.with(|engine| engine.watch_actor(actor, &STORY, true));
        self.tell(StoryEvent::TalkStarted(name));
        serial
    }

    fn next_serial(&self) -> u64 {
        self.session(|session| {
            session.serial += 1;
            session.serial
        })
    }

    /// Takes an option. If its criteria no longer hold, it is refused and the options are offered
    /// anew. If the party cannot pay for it, it is refused and the offer stands.
    pub fn choose(&self, choice: Choice) -> Result<(), String> {
        let (talk, live) = self.live().ok_or("there is no talk to choose in.")?;
        let offer = live.offer.as_ref().ok_or("no options are on offer.")?;
        let label = match choice {
            Choice::At(index) => {
                usize::try_from(index).ok().and_then(|it| offer.get(it)).ok_or_else(|| {
                    format!("there is no option {index}: they run from 0 to {}.", offer.len() - 1)
                })?
            }
            Choice::Labelled(label) => offer
                .iter()
                .find(|it| Arc::ptr_eq(it, &label))
                .ok_or("that option is not from the present offer.")?,
        };
        self.count_bag();
        let visit = self.visit(&talk, &live);
        let step = visit
            .as_ref()
            .and_then(|it| it.node.options.iter().find(|step| step.rule == label.rule));
        if let Some((visit, step)) = visit.as_ref().zip(step) {
            let (only, query) =
                (std::slice::from_ref(step), self.query(visit, &names::OPTION, [step]));
            if let Err(unpaid) = self.context.check_trade(visit.actor, &query, &step.rule)
                && !self.matching(visit, &names::OPTION, only).is_empty()
            {
                return Err(self.with(|engine| unpaid.tell(engine)));
            }
            if self.say(visit, live.serial, &names::OPTION, only).is_some() {
                return Ok(());
            }
        }
        self.withdraw_offer(&talk, &live);
        Err("that option no longer holds.".into())
    }

    /// Takes the offer back. If no option is left, the line that was waiting for a choice ends too.
    fn withdraw_offer(&self, talk: &Talk, live: &LiveTalk) {
        self.update(live.serial, |_, live| live.offer = None);
        let left =
            self.visit(talk, live).map(|it| self.matching(&it, &names::OPTION, &it.node.options));
        if left.is_none_or(|options| options.is_empty()) {
            self.advance();
        }
    }

    /// Ends the present line, unless options are waiting. Returns whether a line was ended.
    pub fn advance(&self) -> bool {
        let waiting = self.live().filter(|(_, live)| live.is_speaking && live.offer.is_none());
        let Some((_, live)) = waiting else { return false };
        self.update(live.serial, |_, live| live.is_speaking = false);
        self.with(|engine| engine.finish(live.actor));
        true
    }

    /// Ends the talk, or one from a save that is waiting for its npc. Returns whether there was
    /// one.
    pub fn end_talk(&self) -> bool {
        self.with(end_talk)
    }

    fn close_shown_talk(&self) {
        self.with(resuming::close_shown_talk);
    }

    /// Explains which of a node's lines match, or which of its options. `node` defaults to the one
    /// that a talk with this npc is at, or else the first.
    pub fn explain_node(
        &self,
        npc: &Who,
        node: Option<&Name>,
        of_options: bool,
    ) -> Result<Explanation, String> {
        let npc = self.character(npc)?;
        let absent = || format!("{} is not in the scene.", npc.name);
        let actor = npc.actor.ok_or_else(absent)?;
        let going_on = self.live().filter(|(_, live)| live.actor == actor);
        let node =
            self.find_node(&npc, node.or(going_on.as_ref().map(|(talk, _)| &talk.node.0)))?;
        let here = going_on.as_ref().filter(|(talk, _)| talk.node.0 == node.name);
        let roll = here.and_then(|(talk, _)| Some(talk.roll?.0));
        let listener = going_on.map_or_else(|| self.leader(), |(_, live)| live.listener);
        let (concept, steps) =
            if of_options { (&names::OPTION, &node.options) } else { (&names::SAY, &node.lines) };
        let query = self.query(&Visit { node, actor, listener, roll }, concept, steps);
        self.context.explain(actor, &query).ok_or_else(absent)
    }
}
