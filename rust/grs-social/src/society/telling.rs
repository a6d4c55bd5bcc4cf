//! Passes deeds on, by gossip between two who like each other.

use super::person::Provenance;
use super::{Change, Deed, Id, Judgement, Society, Update};
use crate::SCALE;

/// A deed that one character is about to tell another.
pub(super) struct Tale {
    pub deed: Deed,
    pub provenance: Provenance,
    /// The teller's own judgement of the deed.
    judgement: Judgement,
}

/// What one of two characters told and heard as they gossiped.
#[derive(Default)]
pub(crate) struct Exchange {
    pub told: Vec<Judgement>,
    pub heard: Vec<Judgement>,
}

impl Society {
    /// Returns the deeds that the teller knows and the listener does not, oldest first.
    pub(super) fn tales(&self, teller: Id, listener: Id, trust: f64, update: &Update) -> Vec<Tale> {
        let memories = self.with_ancestors(teller).flat_map(|keeper| {
            self[keeper].remembered(update.now).map(move |memory| (keeper, memory))
        });
        let news = memories.filter(|(_, memory)| self.is_news_to(listener, &memory.deed));
        let mut tales = Vec::from_iter(news.map(|(keeper, memory)| {
            let own = match keeper == teller {
                true => memory.provenance.clone(),
                false => memory.provenance.retold(keeper, 1.0),
            };
            let (deed, is_hearsay) = (memory.deed, own.tellings > 0);
            let judgement = Judgement {
                deed,
                value: memory.judgement,
                is_hearsay,
                is_target: deed.target == Some(teller),
            };
            Tale { deed, provenance: own.retold(teller, trust), judgement }
        }));
        tales.sort_by_key(|tale| tale.deed.number);
        tales.dedup_by_key(|tale| tale.deed.number);
        tales
    }

    /// Has two characters swap deeds. Both speak from what they knew and felt beforehand, so their
    /// order makes no difference.
    pub fn gossip(&mut self, pair: [Id; 2], update: &mut Update) -> [Exchange; 2] {
        let trust = [0, 1].map(|side| self.affinity(pair[1 - side], pair[side]) / SCALE.end());
        let mut exchanges: [Exchange; 2] = Default::default();
        if trust.iter().any(|&trust| trust <= 0.0) {
            return exchanges;
        }
        let tales = [0, 1].map(|side| self.tales(pair[side], pair[1 - side], trust[side], update));
        for (side, tales) in tales.into_iter().enumerate() {
            let (teller, listener) = (pair[side], pair[1 - side]);
            update.changes.reserve(2 * tales.len());
            for Tale { deed, provenance, judgement } in tales {
                let Some(heard) = self.judge(listener, deed, provenance, update) else { continue };
                self.feel_judgement(listener, deed.doer, heard.value, update);
                exchanges[side].told.push(judgement);
                exchanges[1 - side].heard.push(heard);
            }
            if let count @ 1.. = exchanges[side].told.len() {
                let [teller, listener] = [teller, listener].map(|id| self.name(id).clone());
                update.changes.push(Change::Gossip { teller, listener, count });
            }
        }
        exchanges
    }
}
