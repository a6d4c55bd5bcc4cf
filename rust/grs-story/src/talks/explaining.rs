//! Says why a node's rows would be said or offered, and why not.

use grs_core::database::story::{Speaker, Step};
use grs_core::layer::{Exact, Who};
use grs_core::{Block, Explanation, Miscast, Name, Obstacle, Outcome, supplied};

use super::Visit;
use super::state::Next;
use crate::{Story, names};

/// Where a talk is. Two talks at equal positions go on alike, if the world is the same for both.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TalkPosition {
    /// The npc whom the talk opened with.
    pub opener: Name,
    pub npc: Name,
    pub node: Name,
    /// The bits of the `randomnum` of this visit to the node.
    roll: Option<u64>,
    /// The listener, and all that the talk has yet to come back to or to do.
    pending: Vec<String>,
}

impl TalkPosition {
    pub fn roll(&self) -> Option<f64> {
        self.roll.map(f64::from_bits)
    }
}

impl Story<'_> {
    pub fn position(&self) -> Option<TalkPosition> {
        let (talk, _) = self.live()?;
        let (dialog, node) = self.layer.place(talk.npc_name(), &talk.node.0)?;
        let roll = |roll: Option<Exact<f64>>| roll.map(|it| it.0.to_string()).unwrap_or_default();
        let mut pending = vec![talk.listener.0.to_string()];
        for call in &talk.returns {
            let next = match &call.next {
                Next::Line => "line",
                Next::Best => "best",
                Next::Row(row) => row.rule.0.as_str(),
                Next::Options => "options",
                Next::End => "end",
            };
            pending.push(format!("{} {} {next} {}", call.caller.0, call.node.0, roll(call.roll)));
        }
        pending.extend(talk.path.victims.iter().map(|it| it.0.to_string()));
        for then in &talk.afterwards {
            let then = then.concept.0.to_string();
            pending.extend((!pending.contains(&then)).then_some(then));
        }
        let (opener, npc, node) = (talk.npc_name().clone(), dialog.npc.clone(), node.name.clone());
        Some(TalkPosition { opener, npc, node, roll: talk.roll.map(|it| it.0.to_bits()), pending })
    }

    /// `node` defaults to the one that a talk with this npc is at, or else the first.
    fn visit_to_explain(&self, npc: &Who, node: Option<&Name>) -> Result<Visit<'_>, String> {
        let npc = self.character(npc)?;
        let actor = npc.actor.ok_or_else(|| format!("{} is not in the scene.", npc.name))?;
        let going_on = self.live().filter(|(_, live)| live.actor == actor);
        let going_on = going_on.or_else(|| self.find_live(|live| live.actor == actor));
        let here = going_on.as_ref().and_then(|(talk, live)| self.visit(talk, live));
        let here =
            here.filter(|it| it.actor == actor && node.is_none_or(|node| *node == it.node.name));
        let (dialog, node) = self.find_node(&npc, node)?;
        let listener = going_on.map_or_else(|| self.leader(), |(_, live)| live.listener);
        Ok(here.unwrap_or(Visit { dialog, node, actor, listener, roll: None }))
    }

    fn explain(
        &self,
        visit: &Visit,
        concept: &Name,
        steps: &[Step],
    ) -> Result<Explanation, String> {
        let explanation = self.context.explain(visit.actor, &self.query(visit, concept, steps));
        explanation.ok_or_else(|| format!("{} is not in the scene.", visit.dialog.npc))
    }

    /// Explains which of a node's competing lines match, or which of its options.
    pub fn explain_node(
        &self,
        npc: &Who,
        node: Option<&Name>,
        of_options: bool,
    ) -> Result<Explanation, String> {
        let visit = self.visit_to_explain(npc, node)?;
        match of_options {
            true => self.explain(&visit, &names::OPTION, &visit.node.options),
            false => self.explain(&visit, &names::SAY, &visit.node.lines),
        }
    }

    /// Explains which of a node's rows with a speaker would be said, each with its speaker's facts.
    pub fn explain_speakers(&self, npc: &Who, node: Option<&Name>) -> Result<Explanation, String> {
        let visit = self.visit_to_explain(npc, node)?;
        let mut all = self.explain(&visit, &names::SPEECH, &[])?;
        for row in visit.node.speeches().filter(|row| row.speaker.is_some()) {
            let speaker = self.speaker_of(&visit, row);
            let actor = speaker.unwrap_or(visit.actor);
            let mut own =
                self.explain(&Visit { actor, ..visit }, &names::SPEECH, std::slice::from_ref(row))?;
            for rule in own.rules.iter_mut().filter(|_| speaker.is_none()) {
                let part =
                    row.speaker.as_ref().and_then(Speaker::name).unwrap_or(&supplied::FROM).clone();
                rule.block =
                    Some(Block::Uncast(Miscast { part, actor: None, obstacle: Obstacle::Absent }));
                rule.terms.clear();
                own.best.clear();
            }
            all.best.append(&mut own.best);
            all.rules.append(&mut own.rules);
        }
        all.outcome = if all.best.is_empty() { all.outcome } else { Outcome::WouldFire };
        Ok(all)
    }
}
