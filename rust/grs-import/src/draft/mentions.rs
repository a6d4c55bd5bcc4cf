//! Every cell that names a fact, an actor or a concept. These need no definition, so the checks
//! compare their uses with each other.

use grs_core::database::{Condition, FactKind};
use grs_core::{Name, Sum, Value, supplied};
use rustc_hash::FxHashSet;

use crate::diagnostic::{Code, Fault, Place, Report, Shown};

#[derive(Default)]
pub(crate) struct Mentions<'a> {
    pub facts: Vec<FactMention<'a>>,
    /// Every test of a fact, with the cell of its match.
    pub tests: Vec<(&'a Condition, Place<'a>)>,
    /// The actors that rules test for, or that `then` asks.
    pub actors: Vec<(&'a Name, Place<'a>)>,
    /// The concepts that rules and criteria test for.
    pub concepts: Vec<(&'a Name, Place<'a>)>,
    /// The facts that are read of another actor, without the part before the dot.
    pub of_other_actors: FxHashSet<Name>,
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

impl<'a> Mentions<'a> {
    pub fn add_read(&mut self, fact: Name, place: Place<'a>) {
        let (is_write, as_text, as_number) = (false, false, false);
        self.facts.push(FactMention { fact, is_write, as_text, as_number, place });
    }

    /// `value` is `None` if the cell does not tell what is written.
    pub fn add_write(&mut self, fact: Name, value: Option<&Value>, place: Place<'a>) {
        let as_text = matches!(value, Some(Value::Text(_)));
        let as_number = value.is_some() && !as_text;
        self.facts.push(FactMention { fact, is_write: true, as_text, as_number, place });
    }

    /// Notes that the facts of a sum are used as numbers.
    pub fn add_sum(&mut self, sum: &Sum, place: Place<'a>) {
        let (is_write, as_text, as_number) = (false, false, true);
        let mention = |fact| FactMention { fact, is_write, as_text, as_number, place };
        self.facts.extend(sum.facts().cloned().map(mention));
    }

    pub fn add_test(&mut self, test: &'a Condition, fact_place: Place<'a>, match_place: Place<'a>) {
        let fact = &test.fact;
        self.tests.push((test, match_place));
        test.facts_tested().for_each(|fact| self.add_read(fact.clone(), fact_place));
        test.facts_compared().for_each(|other| self.add_read(other.clone(), match_place));
        test.sums().for_each(|sum| self.add_sum(sum, match_place));
        if test.sum.is_some() {
            return;
        }
        let as_text = test.texts().next().is_some();
        let as_number = test.literals().any(|value| value.number().is_some());
        // A cell that allows for both a text and a number does so on purpose.
        if as_text != as_number {
            let (fact, place) = (fact.clone(), match_place);
            self.facts.push(FactMention { fact, is_write: false, as_text, as_number, place });
        }
        let named = test.texts().map(|name| (name, match_place));
        if *fact == *supplied::CONCEPT {
            self.concepts.extend(named);
        } else if *fact == *supplied::WHO || *fact == *supplied::FROM {
            self.actors.extend(named);
        }
    }

    /// Returns each text that a test compares the fact with, and its cell.
    pub fn texts_tested(&self, fact: &Name) -> impl Iterator<Item = (&'a Name, Place<'a>)> {
        let tests = self.tests.iter().filter(move |(test, _)| test.fact == *fact);
        tests.flat_map(|&(test, place)| test.texts().map(move |text| (text, place)))
    }

    /// Reports each of the listed concepts that no rule answers.
    pub fn expect_answers(&self, listed: &[(Name, Place)], help: &str, report: &mut Report) {
        let answered: FxHashSet<&Name> = self.concepts.iter().map(|&(name, _)| name).collect();
        for (concept, place) in listed.iter().filter(|(concept, _)| !answered.contains(concept)) {
            let cause = format!("no rule answers the concept {}", Shown(concept.as_str()));
            let nearest = report.nearest(concept.as_str(), answered.iter().map(|it| it.as_str()));
            let fault = Fault::new(Code::UnknownConcept, cause).help(help).did_you_mean(nearest);
            report.add(*place, fault);
        }
    }
}
