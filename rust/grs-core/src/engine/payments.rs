//! A row's effects are a whole trade, so a rule that cannot make its payments does not fire.

use std::sync::Arc;

use super::history::Availability;
use super::{DrawnRule, Engine, Work};
use crate::database::Effect;
use crate::layer::{Layer, Unpaid};
use crate::{Name, Problem};

impl Engine {
    fn payment_layer_of(&self, effect: &Effect) -> Option<&Arc<dyn Layer>> {
        let mut layers = self.layers.iter().map(|slot| &slot.layer);
        layers.find(|layer| !effect.is_the_games && layer.is_payment(&effect.verb))
    }

    pub(super) fn note_payments(&mut self) {
        let mut verbs = self.databases.values().flat_map(|it| &it.verbs);
        self.has_payments =
            verbs.any(|verb| self.layers.iter().any(|it| it.layer.is_payment(verb)));
    }

    /// Whether any loaded effect is a payment.
    pub(crate) fn has_payments(&self) -> bool {
        self.has_payments
    }

    /// Returns the layer that must agree before the effects run, if any of them is a payment.
    pub(crate) fn payment_layer(&self, drawn_rule: &DrawnRule) -> Option<Arc<dyn Layer>> {
        let mut found = None;
        if self.has_payments {
            drawn_rule.for_each_effect(|it| found = found.or_else(|| self.payment_layer_of(it)));
        }
        found.cloned()
    }

    /// Takes back a draw that cannot pay, and notes a line that may be to blame. Returns whether
    /// the rule has other lines to try.
    pub(crate) fn reject_unpaid_draw(
        &mut self,
        drawn_rule: DrawnRule,
        unpaid: &mut Vec<Name>,
    ) -> bool {
        let line = drawn_rule.last_line_with(|effect| self.payment_layer_of(effect).is_some());
        let (catalog, rule, actor) =
            (Arc::clone(&drawn_rule.catalog), drawn_rule.rule, drawn_rule.actor);
        self.give_back(drawn_rule);
        self.spend(Work::Query, 1);
        let (Some(line), Some(actor)) = (line, self.actors.get(&actor)) else { return false };
        unpaid.push(line);
        let availability =
            Availability::new(&catalog, &self.history, &actor.history, self.now()).without(unpaid);
        catalog.rules[rule].groups.iter().all(|&group| availability.has_response(group))
    }

    /// Tells the game that a rule's effects were left out, and warns the writer once.
    pub fn refuse_payment(&mut self, rule: &Name, unpaid: Unpaid) {
        self.report(Problem::Unpaid {
            rule: rule.clone(),
            why: unpaid.reason_without_counts.clone(),
        });
        unpaid.tell(self);
    }
}
