//! A bookmark is the node at which a cut talk stopped. If nothing else leads to that node, the next
//! talk opens there.

use grs_core::database::Change;
use grs_core::database::story::{Address, Node, Step, Way};
use grs_core::{Engine, Name};

use super::Visit;
use super::cut_short::{changes_anything, comes_once, has_criteria, is_free, rule_of};
use super::places::node_key;
use super::state::{Next, Talk};
use crate::state::State;
use crate::{Story, names};

/// Whether the row takes an item away, or may lower a number.
fn charges(engine: &Engine, step: &Step) -> bool {
    rule_of(engine, step).is_some_and(|rule| {
        rule.effects.iter().any(|it| it.verb.folded() == names::TAKE_VERB)
            || rule.writes().any(|write| match &write.change {
                Change::Add(step) => step.number() < Some(0.0),
                change => change.sum().is_some(),
            })
    })
}

impl Talk {
    /// Whether a call that the talk is in has lines to come back to, which a fresh talk may not reach.
    fn has_lines_after_call(&self) -> bool {
        self.returns.iter().any(|it| !matches!(it.next, Next::Options | Next::End))
    }
}

impl Story<'_> {
    /// Returns the node that the talk opened with.
    pub(super) fn opening_of<'a>(&'a self, talk: &'a Talk) -> Option<&'a Name> {
        let first = || Some(&self.layer.dialogs.get(talk.npc_name())?.nodes.first()?.name);
        talk.path.hubs.first().map(|node| &node.0).or_else(first)
    }

    pub(super) fn leave_bookmark(&self, talk: &Talk, node: &Node, is_dead: bool) {
        let opening = self.opening_of(talk);
        let is_same = |it: &Talk| {
            (&it.npc, &it.node, self.opening_of(it)) == (&talk.npc, &talk.node, opening)
        };
        let is_kept = !is_dead && opening != Some(&talk.node.0) && self.can_be_left(talk, node);
        self.change(|state| {
            state.bookmarks.retain(|it| !is_same(it));
            state.bookmarks.extend(is_kept.then(|| talk.clone()));
        });
    }

    /// Whether the player can get out of the node's options. A menu that only the game can close
    /// must not be all that an npc ever offers again. One whose options all have criteria may close
    /// with the first choice.
    fn can_be_left(&self, talk: &Talk, node: &Node) -> bool {
        self.with(|engine| {
            node.options.is_empty()
                || node.options.iter().any(|it| it.way != Way::Stays || comes_once(engine, it))
                || (!talk.path.hubs.contains(&talk.node)
                    && node.options.iter().all(|it| has_criteria(engine, it)))
        })
    }

    /// Returns the bookmarks of talks that opened with this node, latest first.
    fn bookmarks(&self, opening: &Visit) -> Vec<Talk> {
        self.with(|engine| {
            let is_for_it = |talk: &&Talk| {
                engine.identity(opening.actor) == Some(&talk.npc.0)
                    && self.opening_of(talk) == Some(&opening.node.name)
            };
            State::of(engine).bookmarks.iter().rev().filter(is_for_it).cloned().collect()
        })
    }

    /// Returns the visit that a talk would make to a node, or `None` if the node's npc is not there.
    fn visit_from<'a>(&'a self, opening: &Visit, key: &Name) -> Option<Visit<'a>> {
        let (dialog, node) = self.layer.place(&opening.dialog.npc, key)?;
        let actor = match dialog.npc == opening.dialog.npc {
            true => opening.actor,
            false => self.actor_near(&dialog.npc, opening.actor).filter(|&it| self.is_alive(it))?,
        };
        Some(Visit { dialog, node, actor, listener: opening.listener, roll: opening.roll })
    }

    /// Finds the bookmark to open at: one that still has something to give, and that no free path
    /// reaches.
    pub(super) fn bookmark(&self, opening: &Visit) -> Option<Talk> {
        self.bookmarks(opening).into_iter().find(|talk| {
            let Some(visit) = self.visit_from(opening, &talk.node.0) else { return false };
            let visit = Visit { roll: talk.roll.map(|it| it.0).or(opening.roll), ..visit };
            let lines =
                if talk.next == Next::Line { self.speeches(&visit).concat() } else { Vec::new() };
            let mut steps = lines.into_iter().chain(self.offered(&visit));
            talk.has_lines_after_call()
                || (steps.any(|step| self.leads_on(step))
                    && !self.leads_freely(opening, &talk.node.0))
        })
    }

    /// Drops the bookmarks that are used up as a talk opens. A choice that the player has yet to
    /// make is kept, even while it has nothing on offer.
    pub(super) fn drop_bookmarks(&self, opening: &Visit, used: Option<&Talk>) {
        let mut spent = self.bookmarks(opening);
        spent.retain(|talk| match (used, self.layer.place(talk.npc_name(), &talk.node.0)) {
            (Some(used), _) => used.node == talk.node,
            (None, None) => true,
            (None, Some(_)) if talk.has_lines_after_call() => false,
            (None, Some((_, node))) => {
                talk.path.hubs.contains(&talk.node)
                    || !node.options.iter().any(|step| self.leads_on(step))
                    || self.leads_freely(opening, &talk.node.0)
            }
        });
        let is_spent = |talk: &Talk| {
            spent.iter().any(|it| {
                (&it.npc, &it.node, &it.path.hubs) == (&talk.npc, &talk.node, &talk.path.hubs)
            })
        };
        self.change(|state| state.bookmarks.retain(|it| !is_spent(it)));
    }

    fn leads_on(&self, step: &Step) -> bool {
        step.addresses().next().is_some() || self.with(|engine| changes_anything(engine, step))
    }

    /// Returns each series of rows that could be said at a visit, up to the row that leads away.
    fn speeches<'a>(&self, visit: &Visit<'a>) -> Vec<Vec<&'a Step>> {
        let (lines, query) = (&visit.node.lines, self.query(visit, &names::SAY, &visit.node.lines));
        let best = self.context.explain(visit.actor, &query).map(|it| it.best).unwrap_or_default();
        let best = Vec::from_iter(lines.iter().filter(|step| best.contains(&step.rule)));
        let speech = |head: Option<&'a Step>| {
            let rows = visit
                .node
                .leading
                .iter()
                .chain(head)
                .chain(head.iter().flat_map(|it| &it.following));
            let mut said = Vec::from_iter(
                rows.filter(|it| it.speaker.is_none() || self.would_be_said(visit, it)),
            );
            let last = said.iter().position(|it| it.speaker.is_some() && it.way != Way::Stays);
            said.truncate(last.map_or(usize::MAX, |last| last + 1));
            said
        };
        if best.is_empty() {
            vec![speech(None)]
        } else {
            best.into_iter().map(Some).map(speech).collect()
        }
    }

    pub(super) fn offered<'a>(&self, visit: &Visit<'a>) -> Vec<&'a Step> {
        let matching = self.matching(visit, &names::OPTION, &visit.node.options);
        visit.node.options.iter().filter(|step| matching.contains(&step.rule)).collect()
    }

    /// Whether a new talk could get to the node as things stand, and spend or change nothing on the
    /// way. The lines before its first choice belong to every talk, and count only if they charge
    /// the player. What lies beyond a call does not count, since the called node may charge.
    fn leads_freely(&self, opening: &Visit, goal: &Name) -> bool {
        let mut reached = vec![(opening.node.name.clone(), false)];
        for place in 0.. {
            let Some((key, has_chosen)) = reached.get(place).cloned() else { break };
            let Some(visit) = self.visit_from(opening, &key) else { continue };
            let is_open = |step: &Step, has_chosen: bool| {
                self.with(|it| if has_chosen { is_free(it, step) } else { !charges(it, step) })
            };
            let (mut onward, mut has_options) = (Vec::new(), false);
            for speech in self.speeches(&visit) {
                let call = speech.iter().position(|it| it.call.is_some());
                let said = &speech[..call.map_or(speech.len(), |call| call + 1)];
                if said.iter().all(|step| is_open(step, has_chosen)) {
                    let last = said.iter().rfind(|it| it.way != Way::Stays || it.call.is_some());
                    onward.extend(last.map(|&step| (step, has_chosen)));
                    has_options |= last.is_none();
                }
            }
            let options =
                self.offered(&visit).into_iter().filter(|it| has_options && is_open(it, true));
            for (step, has_chosen) in onward.into_iter().chain(options.map(|it| (it, true))) {
                let Some(Address { npc, node }) = step.addresses().next() else { continue };
                let next =
                    node_key(&opening.dialog.npc, npc.as_ref().unwrap_or(&visit.dialog.npc), node);
                let is_new = reached.iter().all(|it| it.0 != next);
                reached.extend(is_new.then_some((next, has_chosen)));
            }
        }
        reached.iter().any(|(node, _)| node == goal)
    }
}
