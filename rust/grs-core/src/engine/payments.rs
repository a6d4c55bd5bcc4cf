//! A row's effects are a whole trade, so a rule that cannot make its payments does not fire.

use std::sync::Arc;

use super::{Engine, Performance};
use crate::database::Effect;
use crate::layer::{Layer, Unpaid};
use crate::{ActorId, Name, Problem};

impl Engine {
    fn collector_of(&self, effect: &Effect) -> Option<&Arc<dyn Layer>> {
        let mut layers = self.layers.iter().map(|slot| &slot.layer);
        layers.find(|layer| !effect.is_the_games && layer.is_payment(&effect.verb))
    }

    pub(super) fn note_payments(&mut self) {
        let mut effects = self.databases.values().flat_map(|database| database.effects());
        let has_payments = effects.any(|effect| self.collector_of(effect).is_some());
        drop(effects);
        self.has_payments = has_payments;
    }

    /// Whether any loaded effect is a payment.
    pub(crate) fn has_payments(&self) -> bool {
        self.has_payments
    }

    /// The layer that must agree before the effects run, if any of them is a payment.
    pub(crate) fn collector(&self, performance: &Performance) -> Option<Arc<dyn Layer>> {
        let mut found = None;
        if self.has_payments {
            performance.for_each_effect(|it| found = found.or_else(|| self.collector_of(it)));
        }
        found.cloned()
    }

    /// Tells the game that a rule's effects were left out, and warns the writer once.
    pub fn refuse_payment(&mut self, rule: &Name, unpaid: Unpaid) {
        self.report(Problem::Unpaid { rule: rule.clone(), why: unpaid.lasting_why });
        unpaid.news.into_iter().for_each(|news| self.tell(ActorId::NOBODY, news));
    }
}
