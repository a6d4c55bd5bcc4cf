//! Starts a talk.

use grs_core::database::story::{Dialog, Node};
use grs_core::layer::{Exact, Who, with_nearest};
use grs_core::{ActorId, Name};

use super::cast::{self, Shown};
use super::state::{Next, Path, Talk};
use super::{LiveTalk, Visit, end_talks};
use crate::characters::Character;
use crate::state::{State, key};
use crate::{Story, StoryEvent, names};

impl Story<'_> {
    pub(super) fn find_node(
        &self,
        npc: &Character,
        node: Option<&Name>,
    ) -> Result<(&Dialog, &Node), String> {
        let dialogs = &self.layer.dialogs;
        let silent = || {
            match dialogs.is_empty() {
            true => "no database with a dialog sheet is loaded. Add its `.tres` to the project setting `grs/databases`.".into(),
            false => with_nearest("no dialog sheet has the npc", &npc.name, dialogs.keys()),
        }
        };
        let dialog = dialogs.get(&npc.name).ok_or_else(silent)?;
        let Some(name) = node else {
            return Ok((dialog, dialog.nodes.first().ok_or_else(silent)?));
        };
        dialog.node(name).map(|node| (dialog, node)).ok_or_else(|| {
            let start = format!("{} has no node", dialog.npc);
            with_nearest(&start, name, dialog.nodes.iter().map(|node| &node.name))
        })
    }

    /// Checks that the listener is free. A game that names no listener is taken to have one player.
    fn expect_free(
        &self,
        npc: &Character,
        listener: ActorId,
        is_named: bool,
    ) -> Result<(), String> {
        let is_alone = !is_named && !self.session(|it| it.settings.is_coop);
        if let Some((_, other)) = self.find_live(|it| is_alone || it.listener == listener) {
            return Err(format!("a talk with {} is going on. Call end_talk() first.", other.npc));
        }
        self.with(|engine| {
            let mut earlier = State::of(engine).cut_talks.iter().filter(|it| it.npc.0 == npc.id);
            match earlier.find_map(|talk| cast::awaited_verb(engine, talk)) {
                Some(verb) => {
                    Err(format!("the last talk with {} is still waiting for `{verb}`.", npc.name))
                }
                None => Ok(()),
            }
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
        let (dialog, node) = self.find_node(&npc, node)?;
        self.expect_free(&npc, listener, by.is_some())?;
        self.count_bag();
        // The random number is not used up here, so a talk opens with the one that `can_talk` saw.
        let visit = Visit { dialog, node, actor, listener, roll: self.draw_roll(node, true) };
        if let Some(bookmark) = self.bookmark(&visit) {
            return Ok((visit, Some(bookmark)));
        }
        let leads_on = node.lines.is_empty()
            && node.options.is_empty()
            && node.leading.last().is_some_and(|it| self.is_only_way_on(it));
        let is_silent = self.matching(&visit, &names::SAY, &node.lines).is_empty()
            && self.matching(&visit, &names::OPTION, &node.options).is_empty()
            && !node.leading.iter().any(|row| self.would_be_said(&visit, row))
            && !leads_on;
        if is_silent {
            // Use the random number up, so that the next try has a new one.
            self.draw_roll(node, false);
            return Err(format!("no row of {}'s node `{}` matches now.", npc.name, node.name));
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
        let id = |actor| self.with(|it| key(it.identity(actor).unwrap_or(&"".into())));
        // A talk from a save may be waiting for its npc, and must not lose what its path gives.
        let (own, is_coop) = (id(opening.0.listener), self.session(|it| it.settings.is_coop));
        let is_replaced = |talk: &Talk| talk.live.is_none() && (!is_coop || talk.listener == own);
        if self.with(|engine| end_talks(engine, is_replaced)) {
            self.finish_cut_talks();
            opening = self.opening(npc, node, by)?;
        }
        let (visit @ Visit { node, actor, listener, .. }, bookmark) = opening;
        self.drop_bookmarks(&visit, bookmark.as_ref());
        let fresh = || Talk {
            npc: id(actor),
            listener: id(listener),
            node: key(&node.name),
            roll: self.draw_roll(node, false).map(Exact),
            next: Next::Line,
            line: None,
            turns: Vec::new(),
            afterwards: Vec::new(),
            returns: Vec::new(),
            path: Path { hubs: vec![key(&node.name)], can_start_over: true, ..Path::default() },
            live: None,
        };
        let mut talk = bookmark.map_or_else(fresh, |mut talk| {
            talk.line.take_if(|_| talk.next == Next::Line);
            talk.path.hubs.truncate(1);
            (talk.path.passed, talk.path.victims, talk.path.unheard) = Default::default();
            Talk { listener: id(listener), ..talk }
        });
        talk.path.began = self.with(|engine| engine.mark_for_waits());
        self.go_live(talk, [actor, actor, listener], false);
        Ok(())
    }

    /// Adds the talk to those that are going on, and says its line if it has one.
    pub(super) fn go_live(
        &self,
        mut talk: Talk,
        [opener, actor, listener]: [ActorId; 3],
        is_resumed: bool,
    ) {
        let serial = self.session(|session| {
            session.serial += 1;
            session.serial
        });
        let refer_to = |actor| self.with(|engine| engine.refer_to(actor));
        (talk.path.npc, talk.path.listener) =
            (refer_to(opener).or(talk.path.npc), refer_to(listener));
        (talk.path.cast, talk.path.was_live) = (self.cast_for(talk.npc_name(), actor), true);
        let live = LiveTalk {
            serial,
            opener,
            actor,
            npc: refer_to(actor).map_or_else(|| "".into(), |it| it.name.0),
            listener,
            speakers: vec![actor],
            line: None,
            offer: None,
            timer: None,
            is_resumed,
            has_just_moved: false,
        };
        let (npc, line) = (talk.npc.0.clone(), talk.line.take());
        self.change(|state| state.add_talk(Talk { live: Some(live.clone()), ..talk }));
        self.with(cast::sync);
        self.session(|it| it.talks_shown.push(Shown { serial, npc: npc.clone(), listener }));
        self.tell(StoryEvent::Entered(listener));
        self.tell(StoryEvent::TalkStarted(npc));
        line.into_iter().for_each(|line| _ = self.say_saved(&live, line));
    }
}
