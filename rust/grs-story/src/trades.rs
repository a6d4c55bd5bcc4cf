//! A row with a `take` is a trade: all of its effects happen, or none.

use std::sync::Arc;

use grs_core::layer::{Call, Unpaid};
use grs_core::{ActorId, Name, Query};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::inventory::{checked_count, too_many};
use crate::names::{GIVE_VERB, QUEST_VERB, TAKE_VERB};
use crate::{MOST_OF_AN_ITEM, Story, StoryEvent, verbs};

impl Story<'_> {
    /// Runs the gifts and payments in order on a copy of the counts. If an effect completes a
    /// quest's row, that row's gifts and payments are part of the trade.
    pub(crate) fn check_trade(&self, calls: &[Call]) -> Result<(), Unpaid> {
        let mut counts: FxHashMap<Name, u32> = FxHashMap::default();
        let (mut to_come, mut moved) =
            (Vec::from_iter(calls.iter().rev().cloned()), FxHashSet::default());
        while let Some(call) = &to_come.pop() {
            let is_payment = match call.verb.folded() {
                _ if call.is_the_games => continue,
                QUEST_VERB => {
                    let first_move =
                        call.name(0).zip(call.name(1)).filter(|it| moved.insert(it.0.clone()));
                    let effects =
                        first_move.and_then(|(quest, to)| self.effects_of_move(&quest, &to));
                    to_come.extend(effects.into_iter().flatten().rev());
                    continue;
                }
                TAKE_VERB => true,
                GIVE_VERB => false,
                _ => continue,
            };
            let Some((item, count)) = verbs::goods(call)? else { continue };
            let count = checked_count(count)?;
            let item = match is_payment {
                true => self.known_or_held(&item)?,
                false => self.layer.item(&item)?.id.clone(),
            };
            let held = counts.entry(item.clone()).or_insert_with(|| self.count(&item));
            *held = match is_payment {
                true => held.checked_sub(count).ok_or_else(|| shortfall(&item, count, *held))?,
                false if count <= MOST_OF_AN_ITEM.saturating_sub(*held) => *held + count,
                false => return Err(too_many(&item).into()),
            };
        }
        Ok(())
    }

    /// Checks the trade of a rule that the game has asked for. The error is the reason to refuse
    /// it.
    pub(crate) fn expect_payable(
        &self,
        actor: ActorId,
        query: &Query,
        rule: &Name,
    ) -> Result<(), String> {
        let checked = self.context.check_trade(actor, query, rule);
        checked.map_err(|unpaid| self.with(|engine| unpaid.tell(engine)))
    }

    /// Checks the trade of a rule that the layer runs by itself. With no caller to return the
    /// reason to, the engine reports it.
    pub(crate) fn can_pay(&self, actor: ActorId, query: &Query, rule: &Name) -> bool {
        let checked = self.context.check_trade(actor, query, rule);
        checked.map_err(|unpaid| self.with(|engine| engine.refuse_payment(rule, unpaid))).is_ok()
    }
}

fn shortfall(item: &Name, needed: u32, held: u32) -> Unpaid {
    Unpaid {
        why: format!("`take` needs {needed} of `{item}`, and the party has {held}."),
        reason_without_counts: format!("the party has too few of `{item}` for its `take`."),
        event: Some(Arc::new(StoryEvent::TradeRefused { item: item.clone(), needed, held })),
    }
}
