//! Passes deeds on, by gossip between two who like each other, or by a broadcast to a faction.

use rustc_hash::FxHashSet;

use super::person::Provenance;
use super::{Change, Deed, Id, Judgement, Society, Update};
use crate::SCALE;

/// A deed that one character is about to tell another.
struct Tale {
    deed: Deed,
    provenance: Provenance,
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
    fn tales(&self, teller: Id, listener: Id, trust: f64, update: &Update) -> Vec<Tale> {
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

    /// Has a faction judge the deeds that the crier knows, with the crier's own belief. Returns how
    /// many were new to the faction.
    pub fn broadcast(&mut self, crier: Id, faction: Id, update: &mut Update) -> usize {
        let (mut count, mut taken_up) = (0, Vec::new());
        for Tale { deed, provenance, .. } in self.tales(crier, faction, 1.0, update) {
            count += usize::from(self.judge(faction, deed, provenance, update).is_some());
            // If the deed did not matter to the faction, its members have nothing to inherit in
            // place of their own view.
            taken_up
                .extend(self[faction].judged.has_mattered(&deed).filter(|&it| it).map(|_| deed));
        }
        if !taken_up.is_empty() {
            // Ancestors go first: once a squad drops its own view, its members can inherit the
            // faction's.
            let mut members = self.members(faction);
            members.sort_by_key(|&member| self[member].ancestors.len());
            members
                .into_iter()
                .for_each(|it| self.adopt_faction_view(it, faction, &taken_up, update));
        }
        count
    }

    fn adopt_faction_view(&mut self, member: Id, faction: Id, deeds: &[Deed], update: &mut Update) {
        let grave = self[member].remembered(update.now);
        let grave = grave.filter(|memory| memory.judgement.abs() >= update.settings.grudge);
        let grudges = FxHashSet::from_iter(grave.flat_map(|memory| {
            [memory.deed.doer].into_iter().chain(memory.blamed.map(|(parent, _)| parent))
        }));
        for deed in deeds.iter().filter(|deed| !grudges.contains(&deed.doer)) {
            let blamed = self.blamed_for(deed).map(|it| it.0).filter(|it| !grudges.contains(it));
            for subject in [deed.doer].into_iter().chain(blamed) {
                self.revert_to_inherited(member, subject, faction, update);
            }
            if self.read(member, deed.doer).source == Some((faction, deed.doer)) {
                self[member].memories.retain(|memory| memory.deed.number != deed.number);
            }
        }
    }
}
