//! Gathers every cell that names a fact, an actor or a concept.

use std::cell::LazyCell;

use grs_core::database::conversation::{Part, owners_and_fields};
use grs_core::database::{Change, FactKind, Operand, Rule, Target, Term, Write};
use grs_core::{Name, supplied, template};
use rustc_hash::{FxHashMap, FxHashSet};

use super::parts::Parts;
use crate::diagnostic::Place;
use crate::draft::{Draft, FactMention, Mentions};
use crate::registry::LAYER_IMPORTS;
use crate::sheets::criteria::{self, FACT, MATCH};
use crate::sheets::responses::{RESPONSE, THEN};
use crate::sheets::rules::{APPLY_ACTOR, APPLY_WORLD, WHO, column_of};
use crate::sheets::{concepts, conversations, facts};
use crate::table::Record;

pub(crate) fn gather<'a>(draft: &'a Draft<'a>) -> Mentions<'a> {
    let mut mentions = Mentions::default();
    for (criterion, row) in draft.database.criteria.iter().zip(draft.rows(&criteria::SPEC)) {
        mentions.add_test(&criterion.condition, row.place(FACT), row.place(MATCH));
    }
    for (rule, &row) in draft.database.rules.iter().zip(&draft.rule_rows) {
        add_rule(rule, row, &mut mentions);
    }
    for (write, place) in writes(draft) {
        let value = if let Change::Set(value) | Change::Add(value) = &write.change {
            Some(value)
        } else {
            None
        };
        write.sources().for_each(|fact| mentions.add_read(fact.clone(), place));
        write.change.sum().into_iter().for_each(|sum| mentions.add_sum(sum, place));
        mentions.add_write(write.fact.clone(), value, place);
    }
    for (conversation, rows) in draft.conversations() {
        for row in &conversation.rows {
            match (&row.speaker, rows.lines[row.line].place(conversations::SPEAKER)) {
                (Part::Actor(name), place) => mentions.actors.push((name, place)),
                (Part::Fact(fact), place) => mentions.add_read(fact.clone(), place),
                _ => {}
            }
        }
    }
    for (_, line, row) in draft.lines() {
        for fact in template::facts_in(&line.text) {
            mentions.add_read(fact, row.place(RESPONSE));
        }
        let Some(then) = &line.then else { continue };
        let place = row.place(THEN);
        then.facts.iter().for_each(|(fact, it)| mentions.add_write(fact.clone(), Some(it), place));
        then.copies.iter().for_each(|(fact, _)| mentions.add_write(fact.clone(), None, place));
        then.facts_taken().for_each(|fact| mentions.add_read(fact.clone(), place));
        if let Target::Actor(name) = &then.target {
            mentions.actors.push((name, place));
        }
    }
    for (effect, place) in draft.effects() {
        let facts = effect.arguments.iter().flat_map(Operand::facts);
        effect
            .arguments
            .iter()
            .filter_map(Operand::sum)
            .for_each(|sum| mentions.add_sum(sum, place));
        facts.for_each(|fact| mentions.add_read(fact.clone(), place));
        if let Some((fact, value)) = LAYER_IMPORTS.iter().find_map(|it| it.fact_written(effect)) {
            mentions.add_write(fact, value.as_ref(), place);
        }
    }
    LAYER_IMPORTS.iter().for_each(|layer| layer.add_mentions(draft, &mut mentions));
    split_other_actors_facts(draft, &mut mentions);
    mentions
}

fn add_rule<'a>(rule: &'a Rule, row: Record<'a>, mentions: &mut Mentions<'a>) {
    for term in &rule.terms {
        let Term::InPlace(condition) = term else { continue };
        let column = column_of(term, rule, row);
        // A conversation's last term only repeats its `speaker` cells.
        if row.sheet.kind.is(&conversations::SPEC)
            && condition.fact == *supplied::WHO
            && row.text(WHO).is_none()
            && rule.terms.last() == Some(term)
            && !rule.groups.is_empty()
        {
            continue;
        }
        // The nameless rows under an npc do not spell its name again.
        if column != row.sheet.kind.spec.key || row.key().is_some() {
            let place = row.place(column);
            mentions.add_test(condition, place, place);
        }
    }
}

/// Returns the writes of all rules and concepts, each with its cell.
pub(super) fn writes<'a>(draft: &'a Draft<'a>) -> impl Iterator<Item = (&'a Write, Place<'a>)> {
    let rules = draft
        .database
        .rules
        .iter()
        .map(|it| [&it.actor_writes, &it.world_writes])
        .zip(&draft.rule_rows);
    let concepts = draft.database.concepts.iter().map(|it| [&it.actor_writes, &it.world_writes]);
    rules.chain(concepts.zip(draft.rows(&concepts::SPEC))).flat_map(|(lists, row)| {
        let cells = lists.into_iter().zip([APPLY_ACTOR, APPLY_WORLD]);
        cells.flat_map(|(writes, column)| writes.iter().map(|write| (write, row.place(column))))
    })
}

/// Counts `attacker.health` as a use of both `attacker` and `health`. A conversation's parts are
/// owners too, within its own rows.
fn split_other_actors_facts(draft: &Draft, mentions: &mut Mentions) {
    let actor_facts = draft.database.facts.iter().filter(|it| it.kind == Some(FactKind::Actor));
    let owners = FxHashSet::from_iter(actor_facts.map(|it| &it.name).chain([&*supplied::FROM]));
    let casts =
        FxHashMap::from_iter(draft.database.conversations.iter().map(|it| (&it.name, it.parts())));
    let written = mentions.facts.iter().filter(|it| it.is_write && it.fact.as_str().contains('.'));
    let written = FxHashSet::from_iter(written.map(|it| it.fact.clone()));
    // A criterion has no conversation of its own, and may serve any.
    let all_parts =
        LazyCell::new(|| Parts::new(FxHashSet::from_iter(casts.values().flatten().map(|it| it.0))));
    let own_parts =
        casts.iter().map(|(&name, cast)| (name, Parts::new(cast.iter().map(|it| it.0))));
    let own_parts = FxHashMap::from_iter(own_parts);
    let mut reads = Vec::new();
    for FactMention { fact, place, .. } in mentions.facts.iter_mut().filter(|it| !it.is_write) {
        let parts = match place.subject.filter(|_| !casts.is_empty()) {
            Some((item, name)) if item == conversations::SPEC.item => {
                own_parts.get(&Name::new(name))
            }
            Some((item, _)) if item == criteria::SPEC.item => Some(&*all_parts),
            _ => None,
        };
        let is_plain = parts.is_none_or(Parts::is_empty) && !fact.as_str().contains('.');
        if is_plain || written.contains(fact) || draft.names(&facts::SPEC).has(fact) {
            continue;
        }
        if let Some(field) = parts.and_then(|parts| parts.field_of(fact)) {
            mentions.of_other_actors.insert(field.clone());
            *fact = field;
        }
        while let Some((owner, field)) =
            { owners_and_fields(fact).find(|it| owners.contains(&it.0)) }
        {
            reads.push((owner, *place));
            mentions.of_other_actors.insert(field.clone());
            *fact = field;
        }
    }
    reads.into_iter().for_each(|(owner, place)| mentions.add_read(owner, place));
}
