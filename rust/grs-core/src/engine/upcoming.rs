//! Works out from what is being said which lines may come next.

use super::Engine;
use crate::catalog::Upcoming;
use crate::database::story::{Dialog, Node, is_of_talks};
use crate::{Name, Response};

/// A line that anyone may say is expected of at most this many characters.
const MOST_SPEAKERS: usize = 8;

impl Engine {
    fn dialogs(&self) -> Vec<&Dialog> {
        self.databases().flat_map(|(_, database)| &database.story.dialogs).collect()
    }

    /// Returns at most `limit` of the lines with which a character may start to speak.
    pub fn first_lines_of(&self, speaker: &Name, limit: usize) -> Vec<Upcoming> {
        self.catalog.first_lines_of(speaker).take(limit).collect()
    }

    /// Returns at most `limit` of the lines that may follow a response: the rest of its
    /// conversation, the next turns of its talk, and the answers to its follow-up.
    pub fn lines_after(&self, response: &Response, limit: usize) -> Vec<Upcoming> {
        let mut anyone = Vec::from_iter(response.speaker.clone());
        for name in self.present.values().filter_map(|&actor| self.actor_name(actor)) {
            if anyone.len() == MOST_SPEAKERS {
                break;
            }
            anyone.extend((!anyone.contains(name)).then(|| name.clone()));
        }
        let own = self.catalog.place_of(&response.rule).filter(|_| response.is_of_conversation);
        let then =
            response.line.iter().filter_map(|(group, index)| group.lines[*index].then.as_ref());
        let rules = own.into_iter().chain(then.flat_map(|it| self.catalog.rules_for(&it.concept)));
        let lines = rules.flat_map(|rule| self.catalog.lines_of_rule(rule, &anyone));
        self.next_in_talk(response).chain(lines).take(limit).collect()
    }

    fn next_in_talk(&self, response: &Response) -> impl Iterator<Item = Upcoming> {
        let dialogs = if is_of_talks(&response.concept) { self.dialogs() } else { Vec::new() };
        let mut nodes = dialogs.iter().flat_map(|&it| it.nodes.iter().map(move |node| (it, node)));
        let here = nodes.find(|(_, node)| node.steps().any(|step| step.rule == response.rule));
        let exits = here.into_iter().flat_map(|(dialog, node)| {
            node.steps().flat_map(|step| step.addresses()).map(move |it| (dialog, it))
        });
        let next = exits.filter_map(|(own, address)| {
            let of_other = address.npc.as_ref().map(|npc| dialogs.iter().find(|it| it.npc == *npc));
            let dialog = of_other.map_or(Some(own), |it| it.copied())?;
            Some((dialog, dialog.node(&address.node)?))
        });
        let nodes: Vec<(&Dialog, &Node)> = here.into_iter().chain(next).collect();
        let listener = response.listener.and_then(|it| self.actor_name(it));
        let steps =
            nodes.into_iter().flat_map(|(it, node)| node.steps().map(move |step| (it, step)));
        steps.flat_map(move |(dialog, step)| {
            let own = step.speaker.as_ref().map_or(Some(&dialog.npc), |it| it.name().or(listener));
            let speakers =
                Vec::from_iter(listener.filter(|_| step.is_spoken).into_iter().chain(own));
            let rule = self.catalog.place_of(&step.rule);
            rule.map(|rule| self.catalog.lines_by(rule, speakers)).into_iter().flatten()
        })
    }
}
