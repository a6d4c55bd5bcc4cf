//! Asks a layer whether a rule's payments can be made, before anything of that rule happens.

use super::{Host, Runtime};
use crate::engine::{Computed, DrawnRule, Gathered, QueryInputs};
use crate::layer::Unpaid;
use crate::{Name, Problem, Query, Selection};

impl Runtime {
    /// Checks that a drawn rule can make its payments. The game's own inventory may be asked, so
    /// the engine must not be locked.
    #[cold]
    pub(super) fn check_trade(
        &self,
        host: &impl Host,
        drawn_rule: &DrawnRule,
        asked: QueryInputs,
    ) -> Result<(), Unpaid> {
        let Some(payment_layer) = self.with(|engine| engine.payment_layer(drawn_rule)) else {
            return Ok(());
        };
        let (mut calls, problems) = self.with(|engine| engine.effects_of(drawn_rule, asked));
        if let Some(Problem::MissingArgument { verb, why, .. }) = problems.first() {
            return Err(format!("`{verb}` cannot run, since {why}.").into());
        }
        // A row that another row triggers must leave enough for that row's remaining payments.
        self.with(|engine| calls.extend(engine.effects_to_come().cloned()));
        self.with_context(host, |context| payment_layer.check_trade(context, &calls))
    }

    /// Checks the payments of a rule, and those of its first line if the group has no other.
    pub(super) fn check_rule(
        &self,
        host: &impl Host,
        rule: &Name,
        asked: QueryInputs,
    ) -> Result<(), Unpaid> {
        let drawn_rule = self.with(|engine| engine.with_first_line(rule, asked.1.actor));
        let drawn_rule = drawn_rule.map(DrawnRule::without_choices);
        drawn_rule.map_or(Ok(()), |drawn_rule| self.check_trade(host, &drawn_rule, asked))
    }

    /// For an explanation, notes the rules that would win but could not pay.
    pub(super) fn find_unpaid(
        &self,
        host: &impl Host,
        query: &Query,
        gathered: &mut Gathered,
        computed: &Computed,
    ) {
        while self.with(|engine| engine.has_payments()) {
            let explanation = self.with(|engine| engine.explain(query, gathered, computed));
            // An option that the party cannot pay for is offered all the same.
            let best = explanation.filter(|it| it.selection != Selection::Every).map(|it| it.best);
            let unpaid = Vec::from_iter(best.into_iter().flatten().filter_map(|rule| {
                let why = self.check_rule(host, &rule, (query, gathered, computed)).err()?.why;
                Some((rule, why))
            }));
            if unpaid.is_empty() {
                return;
            }
            gathered.unpaid.extend(unpaid);
        }
    }
}
