//! Gathers every cell that names a fact, an actor or a concept.

use grs_core::database::{Change, Operand, Rule, Target, Term};
use grs_core::template;

use crate::draft::{Draft, Mentions};
use crate::registry::LAYER_IMPORTS;
use crate::sheets::criteria::{self, FACT, MATCH};
use crate::sheets::responses::{RESPONSE, THEN};
use crate::sheets::rules::{APPLY_ACTOR, APPLY_WORLD, column_of};
use crate::table::Record;

pub(crate) fn gather<'a>(draft: &'a Draft<'a>) -> Mentions<'a> {
    let mut mentions = Mentions::default();
    for (criterion, row) in draft.database.criteria.iter().zip(draft.rows(&criteria::SPEC)) {
        mentions.add_test(&criterion.condition, row.place(FACT), row.place(MATCH));
    }
    for (rule, &row) in draft.database.rules.iter().zip(&draft.rule_rows) {
        add_rule(rule, row, &mut mentions);
    }
    for (_, line, row) in draft.lines() {
        for fact in template::facts_in(&line.text) {
            mentions.add_read(fact, row.place(RESPONSE));
        }
        let Some(then) = &line.then else { continue };
        let place = row.place(THEN);
        then.facts.iter().for_each(|(fact, it)| mentions.add_write(fact.clone(), Some(it), place));
        if let Target::Actor(name) = &then.target {
            mentions.actors.push((name, place));
        }
    }
    for (effect, place) in draft.effects() {
        let facts = effect.arguments.iter().filter_map(Operand::fact);
        facts.for_each(|fact| mentions.add_read(fact.clone(), place));
        if let Some((fact, value)) = LAYER_IMPORTS.iter().find_map(|it| it.fact_written(effect)) {
            mentions.add_write(fact, value.as_ref(), place);
        }
    }
    LAYER_IMPORTS.iter().for_each(|layer| layer.add_mentions(draft, &mut mentions));
    mentions
}

fn add_rule<'a>(rule: &'a Rule, row: Record<'a>, mentions: &mut Mentions<'a>) {
    for term in &rule.terms {
        let Term::InPlace(condition) = term else { continue };
        let column = column_of(term, rule, row);
        // The nameless rows under an npc do not spell its name again.
        if column != row.sheet.kind.spec.key || row.key().is_some() {
            let place = row.place(column);
            mentions.add_test(condition, place, place);
        }
    }
    for (writes, column) in [(&rule.actor_writes, APPLY_ACTOR), (&rule.world_writes, APPLY_WORLD)] {
        for write in writes {
            let value = match &write.change {
                Change::Set(value) | Change::Add(value) => Some(value),
                Change::Erase => None,
                Change::Copy(fact) => {
                    mentions.add_read(fact.clone(), row.place(column));
                    None
                }
            };
            mentions.add_write(write.fact.clone(), value, row.place(column));
        }
    }
}
