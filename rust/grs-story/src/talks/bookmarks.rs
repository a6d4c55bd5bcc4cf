//! A bookmark is the node at which a cut talk stopped. If nothing else leads to that node, the next
//! talk opens there.

use grs_core::database::Change;
use grs_core::database::story::{Dialog, Node, Step, Way};
use grs_core::{Engine, Name};

use super::Visit;
use super::cut_short::{changes_anything, comes_once, has_criteria, is_free, rule_of};
use crate::state::{Next, State, Talk};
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

fn is_bookmark_for(talk: &Talk, engine: &Engine, dialog: &Dialog, opening: &Visit) -> bool {
    engine.identity(opening.actor) == Some(&talk.npc.0)
        && talk.opening(dialog) == Some(&opening.node.name)
}

impl Story<'_> {
    pub(super) fn leave_bookmark(&self, talk: &Talk, dialog: &Dialog, node: &Node, is_dead: bool) {
        let is_same = |it: &Talk| {
            (&it.npc, &it.node, it.opening(dialog)) == (&talk.npc, &talk.node, talk.opening(dialog))
        };
        let is_kept =
            !is_dead && talk.opening(dialog) != Some(&node.name) && self.can_be_left(talk, node);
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
    fn bookmarks(&self, dialog: &Dialog, opening: &Visit) -> Vec<Talk> {
        self.with(|engine| {
            let all = State::of(engine).bookmarks.iter().rev();
            all.filter(|it| is_bookmark_for(it, engine, dialog, opening)).cloned().collect()
        })
    }

    /// Finds the bookmark to open at: one that still has something to give, and that no free path
    /// reaches.
    pub(super) fn bookmark(&self, opening: &Visit) -> Option<Talk> {
        let dialog = self.dialog_of(opening.actor)?;
        self.bookmarks(dialog, opening).into_iter().find(|talk| {
            let Some(node) = dialog.node(&talk.node.0) else { return false };
            let roll = talk.roll.map(|it| it.0).or(opening.roll);
            let visit = Visit { node, roll, ..*opening };
            let lines = if talk.next == Next::Line { &node.lines[..] } else { &[] };
            let mut steps = self.best_lines(&visit, lines).into_iter().chain(self.offered(&visit));
            steps.any(|step| self.leads_on(step)) && !self.leads_freely(dialog, opening, &node.name)
        })
    }

    /// Drops the bookmarks that are used up as a talk opens. A choice that the player has yet to
    /// make is kept, even while it has nothing on offer.
    pub(super) fn drop_bookmarks(&self, opening: &Visit, used: Option<&Talk>) {
        let Some(dialog) = self.dialog_of(opening.actor) else { return };
        let mut spent = self.bookmarks(dialog, opening);
        spent.retain(|talk| match used {
            Some(used) => used.node == talk.node,
            None => {
                talk.path.hubs.contains(&talk.node)
                    || dialog.node(&talk.node.0).is_none_or(|node| !self.may_give_more(node))
                    || self.leads_freely(dialog, opening, &talk.node.0)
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
        matches!(step.way, Way::Next(_)) || self.with(|engine| changes_anything(engine, step))
    }

    fn may_give_more(&self, node: &Node) -> bool {
        node.options.iter().any(|step| self.leads_on(step))
    }

    fn best_lines<'a>(&self, visit: &Visit, lines: &'a [Step]) -> Vec<&'a Step> {
        let explanation = self.context.explain(visit.actor, &self.query(visit, &names::SAY, lines));
        let best = explanation.map(|it| it.best).unwrap_or_default();
        lines.iter().filter(|step| best.contains(&step.rule)).collect()
    }

    fn offered<'a>(&self, visit: &Visit<'a>) -> Vec<&'a Step> {
        let matching = self.matching(visit, &names::OPTION, &visit.node.options);
        visit.node.options.iter().filter(|step| matching.contains(&step.rule)).collect()
    }

    /// Whether a new talk could get to the node as things stand, and spend or change nothing on the
    /// way. The lines before its first choice belong to every talk, and count only if they charge
    /// the player.
    fn leads_freely(&self, dialog: &Dialog, opening: &Visit, goal: &Name) -> bool {
        let mut reached = vec![(opening.node, false)];
        for place in 0.. {
            let Some(&(node, has_chosen)) = reached.get(place) else { break };
            let visit = Visit { node, ..*opening };
            let is_open = |&(step, has_chosen): &(&Step, bool)| {
                self.with(|it| if has_chosen { is_free(it, step) } else { !charges(it, step) })
            };
            let best_lines = self.best_lines(&visit, &node.lines);
            let lines =
                Vec::from_iter(best_lines.iter().map(|&it| (it, has_chosen)).filter(is_open));
            let has_options =
                best_lines.is_empty() || lines.iter().any(|it| it.0.way == Way::Stays);
            let options = self.offered(&visit).into_iter().filter(|_| has_options);
            for (step, has_chosen) in
                lines.into_iter().chain(options.map(|it| (it, true)).filter(is_open))
            {
                let next = if let Way::Next(name) = &step.way { dialog.node(name) } else { None };
                let is_new = |next: &&Node| reached.iter().all(|it| it.0.name != next.name);
                reached.extend(next.filter(is_new).map(|next| (next, has_chosen)));
            }
        }
        reached.iter().any(|(node, _)| node.name == *goal)
    }
}
