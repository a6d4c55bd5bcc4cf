//! Every cell that names a fact, an actor or a concept.

use grs_core::database::{Change, Condition, FactKind, Operand, Rule, Target, Term};
use grs_core::layer::after;
use grs_core::{Name, Value, supplied, template};
use grs_story::names::PARTY;

use crate::column::Column;
use crate::diagnostic::Place;
use crate::layers::story;
use crate::read::Draft;
use crate::sheet::Record;

#[derive(Default)]
pub(crate) struct Mentions<'a> {
    pub facts: Vec<FactMention<'a>>,
    /// Each with the cell of its match.
    pub tests: Vec<(&'a Condition, Place<'a>)>,
    /// As rules test them, or as `then` asks them.
    pub actors: Vec<(&'a Name, Place<'a>)>,
    /// As rules and criteria test them.
    pub concepts: Vec<(&'a Name, Place<'a>)>,
}

pub(crate) struct FactMention<'a> {
    pub fact: Name,
    pub is_write: bool,
    pub as_text: bool,
    pub as_number: bool,
    pub place: Place<'a>,
}

impl FactMention<'_> {
    pub fn kind(&self) -> FactKind {
        if self.as_text { FactKind::Text } else { FactKind::Number }
    }
}

pub(crate) fn gather<'a>(draft: &'a Draft) -> Mentions<'a> {
    let mut mentions = Mentions::default();
    for (criterion, row) in draft.database.criteria.iter().zip(&draft.criterion_rows) {
        mentions.test(&criterion.condition, row.place(Column::Fact), row.place(Column::Match));
    }
    for (rule, &row) in draft.database.rules.iter().zip(&draft.rule_rows) {
        for term in &rule.terms {
            if let Term::InPlace(condition) = term {
                // The rows under an npc's name do not spell it again.
                let column = column_of(term, rule, row);
                if column != Column::Npc || row.text(column).is_some() {
                    mentions.test(condition, row.place(column), row.place(column));
                }
            }
        }
        let columns =
            [(&rule.actor_writes, Column::ApplyActor), (&rule.world_writes, Column::ApplyWorld)];
        for (writes, column) in columns {
            for write in writes {
                let value = match &write.change {
                    Change::Set(value) | Change::Add(value) => Some(value),
                    Change::Erase => None,
                    Change::Copy(fact) => {
                        mentions.add(fact.clone(), false, None, row.place(column));
                        None
                    }
                };
                mentions.add(write.fact.clone(), true, value, row.place(column));
            }
        }
    }
    for (_, line, row) in draft.lines() {
        for fact in template::facts_in(&line.text) {
            mentions.add(fact, false, None, row.place(Column::Response));
        }
        let Some(then) = &line.then else { continue };
        let place = row.place(Column::Then);
        then.facts
            .iter()
            .for_each(|(fact, value)| mentions.add(fact.clone(), true, Some(value), place));
        if let Target::Actor(name) = &then.target {
            mentions.actors.push((name, place));
        }
    }
    for (effect, place) in draft.effects() {
        let facts = effect.arguments.iter().filter_map(Operand::fact);
        facts.for_each(|fact| mentions.add(fact.clone(), false, None, place));
        if let Some(write) = story::fact_written(effect) {
            mentions.add(write.fact, true, write.value.as_ref(), place);
        }
    }
    if draft.story.has_sheets {
        let of_members =
            |it: &FactMention<'a>| Some(FactMention { fact: after(PARTY, &it.fact)?, ..*it });
        let of_members = Vec::from_iter(mentions.facts.iter().filter_map(of_members));
        mentions.facts.extend(of_members);
    }
    mentions
}

/// The short form's terms come first among a rule's, as do those that a row of dialog implies.
pub(super) fn column_of(term: &Term, rule: &Rule, row: Record) -> Column {
    let short = [Column::Concept, Column::Who].into_iter().filter(|&it| row.text(it).is_some());
    let implied =
        [Column::Npc, Column::Npc, Column::Node].into_iter().filter(|&it| row.sheet.kind.has(it));
    let own = implied.chain(short).zip(&rule.terms).find(|&(_, own)| std::ptr::eq(own, term));
    own.map_or(Column::Criteria, |(column, _)| column)
}

impl<'a> Mentions<'a> {
    fn add(&mut self, fact: Name, is_write: bool, value: Option<&Value>, place: Place<'a>) {
        let as_text = matches!(value, Some(Value::Text(_)));
        let as_number = value.is_some() && !as_text;
        self.facts.push(FactMention { fact, is_write, as_text, as_number, place });
    }

    fn test(&mut self, condition: &'a Condition, fact_place: Place<'a>, match_place: Place<'a>) {
        let fact = &condition.fact;
        self.tests.push((condition, match_place));
        self.add(fact.clone(), false, None, fact_place);
        for other in condition.facts().skip(1) {
            self.add(other.clone(), false, None, match_place);
        }
        let as_text = condition.texts().next().is_some();
        let as_number = condition.literals().any(|value| value.number().is_some());
        // One cell that allows for both is no accident.
        if as_text != as_number {
            let (fact, place) = (fact.clone(), match_place);
            self.facts.push(FactMention { fact, is_write: false, as_text, as_number, place });
        }
        let named = condition.texts().map(|name| (name, match_place));
        if *fact == *supplied::CONCEPT {
            self.concepts.extend(named);
        } else if [&*supplied::WHO, &*supplied::FROM, &*grs_social::names::DOER].contains(&fact) {
            self.actors.extend(named);
        }
    }
}
