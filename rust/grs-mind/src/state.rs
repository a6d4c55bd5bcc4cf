//! What one mind remembers, laid out as its section of a save.

use std::collections::VecDeque;

use grs_core::layer::Exact;
use grs_core::{ActorId, Engine, Name};
use serde::{Deserialize, Serialize};

use crate::{Limits, MIND};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct State {
    /// The mood is null until it first moves, so that it follows the actors sheet until then.
    #[serde(deserialize_with = "Option::deserialize")]
    pub mood: Option<Exact<f64>>,
    /// How many turns the mind has had.
    pub turns: Exact<u32>,
    #[serde(deserialize_with = "Option::deserialize")]
    pub question: Option<Pending>,
    /// The senders who have typed at this mind, most recent last.
    pub senders: VecDeque<Sender>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Pending {
    pub name: Exact<Name>,
    /// How many more turns the question stays open.
    pub turns: Exact<u32>,
}

/// One sender's recent texts. Names and texts are kept as hashes, so that a save is small and holds
/// no player's words.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Sender {
    name: Exact<u64>,
    /// The hashes of the folded texts, most recent last.
    texts: VecDeque<Exact<u64>>,
}

/// The hashes of a sender's name and of the folded text.
#[derive(Clone, Copy)]
pub(crate) struct Fingerprint {
    pub sender: u64,
    pub text: u64,
}

impl State {
    pub fn of(engine: &Engine, actor: ActorId) -> Option<&Self> {
        engine.section(actor, &MIND)
    }

    pub fn of_mut(engine: &mut Engine, actor: ActorId) -> Option<&mut Self> {
        engine.section_mut(actor, &MIND)
    }

    pub fn repeats(&self, fingerprint: Fingerprint, limits: Limits) -> usize {
        let sender = self.senders.iter().rfind(|sender| sender.name.0 == fingerprint.sender);
        let recent = sender.into_iter().flat_map(|it| it.texts.iter().rev().take(limits.texts));
        recent.filter(|text| text.0 == fingerprint.text).count()
    }

    pub fn note(&mut self, fingerprint: Fingerprint, limits: Limits) {
        let place = self.senders.iter().rposition(|sender| sender.name.0 == fingerprint.sender);
        let known = place.and_then(|place| self.senders.remove(place));
        let mut sender =
            known.unwrap_or(Sender { name: Exact(fingerprint.sender), texts: VecDeque::new() });
        sender.texts.push_back(Exact(fingerprint.text));
        sender.texts.drain(..sender.texts.len().saturating_sub(limits.texts));
        self.senders.push_back(sender);
        self.senders.drain(..self.senders.len().saturating_sub(limits.senders));
    }

    /// Merges in the state of an earlier actor with the same id. Turns add up, and otherwise this
    /// state wins wherever it has a value.
    pub fn inherit(&mut self, earlier: &Self) {
        self.mood = self.mood.or(earlier.mood);
        self.turns.0 = self.turns.0.saturating_add(earlier.turns.0);
        self.question = self.question.take().or_else(|| earlier.question.clone());
        for sender in earlier.senders.iter().rev() {
            if self.senders.iter().all(|own| own.name != sender.name) {
                self.senders.push_front(sender.clone());
            }
        }
    }

    pub fn count_turn(&mut self) {
        self.turns.0 = self.turns.0.saturating_add(1);
    }

    pub fn age_question(&mut self) {
        self.question.take_if(|pending| {
            pending.turns.0 = pending.turns.0.saturating_sub(1);
            pending.turns.0 == 0
        });
    }
}
