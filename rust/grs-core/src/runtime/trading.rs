//! Asks a layer whether a rule's payments can be made, before anything of that rule happens.

use super::{Host, Runtime};
use crate::engine::{Asked, Computed, Gathered, Performance};
use crate::layer::Unpaid;
use crate::{Name, Problem, Query, Selection};

impl Runtime {
    /// Checks that a drawn rule can make its payments. The game's own inventory may be asked, so
    /// the engine must not be locked.
    #[cold]
    pub(super) fn check_trade(
        &self,
        host: &impl Host,
        performance: &Performance,
        asked: Asked,
    ) -> Result<(), Unpaid> {
        let Some(collector) = self.with(|engine| engine.collector(performance)) else {
            return Ok(());
        };
        let (mut calls, problems) = self.with(|engine| engine.effects_of(performance, asked));
        if let Some(Problem::MissingArgument { verb, fact, .. }) = problems.first() {
            return Err(format!("`{verb}` needs the fact `{fact}`, which is missing.").into());
        }
        // A row that another row triggers must leave enough for that row's remaining payments.
        self.with(|engine| calls.extend(engine.effects_to_come().cloned()));
        self.with_context(host, |context| collector.check_trade(context, &calls))
    }

    /// Checks the payments of a rule, and those of its first line if the group has no other.
    pub(super) fn check_rule(
        &self,
        host: &impl Host,
        rule: &Name,
        asked: Asked,
    ) -> Result<(), Unpaid> {
        let opening = self.with(|engine| engine.opening_of(rule, asked.1.actor));
        let opening = opening.map(Performance::without_choices);
        opening.map_or(Ok(()), |opening| self.check_trade(host, &opening, asked))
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
