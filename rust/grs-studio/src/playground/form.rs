//! Builds the playground's form, which has a field for each fact that matters to the query.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use grs_core::database::{Condition, FactKind, Literal};
use grs_core::logic::ValueSet;
use grs_core::{Name, Origin, Snapshot, Value, supplied};
use grs_import::value_from_text;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::Playground;
use crate::library::Entry;
use crate::wording::{self, counted, sentence};

const TESTS_LISTED: usize = 12;
const MOST_OFFERED: usize = 200;

/// Where a fact is stored, which decides who else sees it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Holder {
    Query,
    #[serde(rename = "actor")]
    Speaker,
    World,
}

impl Holder {
    /// Returns the holder that is closest to where a real game had a fact, or `None` for a default.
    pub(super) fn of(origin: Origin) -> Option<Self> {
        match origin {
            Origin::Query | Origin::QueryExtra | Origin::Supplied => Some(Self::Query),
            Origin::Actor | Origin::ActorExtra => Some(Self::Speaker),
            Origin::World | Origin::OtherActor => Some(Self::World),
            Origin::Default => None,
        }
    }
}

#[derive(Debug, Serialize)]
pub struct Field {
    pub fact: String,
    pub text: String,
    /// The value that the query sees while the field is blank.
    pub placeholder: String,
    pub holder: Holder,
    /// Whether GRS supplies the fact, so that only the query can override it.
    pub is_supplied: bool,
    pub help: String,
    pub problem: String,
}

/// How the rules that could answer use one fact.
#[derive(Default)]
struct Usage<'a> {
    rules: usize,
    /// The conditions already in `tests`. They are compared by address, since rules share most.
    seen: FxHashSet<*const Condition>,
    tests: Vec<&'a Condition>,
    last_user: Option<&'a Name>,
}

pub(super) fn is_settable(fact: &Name) -> bool {
    *fact != *supplied::CONCEPT && *fact != *supplied::WHO
}

/// Writes a value as a user would type it. A text is quoted only if it would otherwise be misread.
fn typed(kind: Option<FactKind>, value: &Value) -> String {
    match value {
        Value::Text(text)
            if !text.is_empty()
                && read(kind, text.as_str().trim())
                    .is_ok_and(|it| it.to_string() == text.as_str() && it == *value) =>
        {
            text.to_string()
        }
        Value::Text(_) | Value::Bool(_) => Literal(value).to_string(),
        Value::Int(_) | Value::Float(_) => value.to_string(),
    }
}

/// Parses a value as `kind` if possible, and otherwise as any type, since the game allows that too.
fn read(kind: Option<FactKind>, text: &str) -> Result<Value, String> {
    value_from_text(kind, text).or_else(|_| value_from_text(None, text))
}

impl Playground {
    /// Sets a fact from the text in its field. Blank text leaves the fact missing.
    pub fn set_fact(&mut self, fact: &Name, text: &str) {
        let value = (!text.trim().is_empty())
            .then(|| read(self.kind_of(fact, self.usage().get(fact)), text.trim()));
        let holder = self.seen(fact).map_or_else(|| self.holder_of(fact), |(_, holder)| holder);
        self.store_fact(fact.clone(), value.clone().and_then(Result::ok), holder);
        if let Some(Err(why)) = value {
            self.refused
                .insert(fact.clone(), (text.to_owned(), wording::with_quotes(&sentence(&why))));
        }
    }

    pub fn set_holder(&mut self, fact: &Name, holder: Holder) {
        if !self.is_supplied(fact) {
            self.store_fact(fact.clone(), self.seen(fact).map(|(value, _)| value), holder);
        }
    }

    /// Suggests values for a fact that would change which rules match.
    pub fn offers(&self, fact: &Name) -> Vec<String> {
        let usage = self.usage();
        let (usage, mut values) = (usage.get(fact), Vec::new());
        let kind = self.kind_of(fact, usage);
        for condition in usage.iter().flat_map(|usage| &usage.tests) {
            values.extend(condition.literals().cloned());
            let passing = ValueSet::passing(&condition.pattern);
            values.extend(passing.iter().flat_map(ValueSet::samples));
        }
        if *fact == *supplied::FROM || kind == Some(FactKind::Actor) {
            values.extend(self.library.vocabulary.actors.iter().cloned().map(Value::Text));
        }
        if kind == Some(FactKind::Bool) {
            values = vec![Value::Bool(false), Value::Bool(true)];
        }
        let order = |it: &Value| (it.number().is_none(), it.number().unwrap_or_default());
        values.sort_by(|a, b| {
            order(a)
                .partial_cmp(&order(b))
                .unwrap_or(std::cmp::Ordering::Equal)
                .then_with(|| a.to_string().cmp(&b.to_string()))
        });
        values.dedup_by(|a, b| a.matches(b));
        values.iter().take(MOST_OFFERED).map(|value| typed(kind, value)).collect()
    }

    /// Returns the form's fields. The facts that the most rules use come first.
    pub(super) fn fields(&self, snapshot: &Snapshot) -> Vec<Field> {
        let mut usage: Vec<_> = self.usage().into_iter().collect();
        if self.text().is_some() {
            let is_given = |fact: &Name| self.given.iter().any(|it| it.fact == *fact);
            usage.retain(|(fact, _)| is_given(fact) || !self.is_read_from_text(fact));
        }
        usage.sort_by(|a, b| (Reverse(a.1.rules), &a.0).cmp(&(Reverse(b.1.rules), &b.0)));
        let field = |(fact, usage): (Name, Usage)| {
            let kind = self.kind_of(&fact, Some(&usage));
            let found = snapshot.facts.iter().find(|it| it.0 == fact).map(|it| (&it.1, it.2));
            let stated = found.filter(|it| !matches!(it.1, Origin::Supplied | Origin::Default));
            let (text, problem) = self.refused.get(&fact).cloned().unwrap_or_else(|| {
                stated
                    .map(|(value, _)| (typed(kind, value), mismatch(kind, value)))
                    .unwrap_or_default()
            });
            Field {
                fact: fact.to_string(),
                text,
                placeholder: match found.filter(|_| stated.is_none()) {
                    Some((value, _)) => wording::value(value),
                    None => "missing".to_owned(),
                },
                holder: stated
                    .and_then(|it| Holder::of(it.1))
                    .unwrap_or_else(|| self.holder_of(&fact)),
                is_supplied: self.is_supplied(&fact),
                help: help(&usage),
                problem,
            }
        };
        usage.into_iter().map(field).collect()
    }

    fn is_supplied(&self, fact: &Name) -> bool {
        supplied::includes(fact) || self.host.supplies(fact)
    }

    /// Returns a fact's typed or remembered value, and where it is stored.
    fn seen(&self, fact: &Name) -> Option<(Value, Holder)> {
        let (_, value, origin) = self.snapshot()?.facts.into_iter().find(|it| it.0 == *fact)?;
        Some((value, Holder::of(origin).filter(|_| origin != Origin::Supplied)?))
    }

    /// Returns where to store a fact. Unless the user chose, it goes where rules would write it, so
    /// that they can change it.
    pub(super) fn holder_of(&self, fact: &Name) -> Holder {
        match self.holders.get(fact) {
            _ if self.is_supplied(fact) => Holder::Query,
            Some(&chosen) => chosen,
            None if self.library.vocabulary.written_on_speakers.contains(fact) => Holder::Speaker,
            None => Holder::World,
        }
    }

    fn usage(&self) -> FxHashMap<Name, Usage<'_>> {
        let (library, speaker) = (&*self.library, self.speaker_name());
        let could_answer = |entry: &&Entry| {
            entry.admits(&supplied::CONCEPT, &self.concept)
                && entry.admits(&supplied::WHO, &speaker)
        };
        let mut usage: FxHashMap<Name, Usage> = FxHashMap::default();
        for entry in library.entries.iter().filter(could_answer) {
            let tested = entry
                .conditions
                .iter()
                .flat_map(|it| it.facts().map(|fact| (fact.clone(), Some(&**it))));
            let speakers = entry
                .conversation
                .iter()
                .flat_map(|it| &it.rows)
                .filter_map(|row| row.speaker.fact());
            let taken = entry.rules().flat_map(|rule| rule.facts_taken()).chain(speakers).cloned();
            let shown = library.lines(entry).flat_map(|line| line.facts_taken()).chain(taken);
            for (fact, test) in
                tested.chain(shown.map(|fact| (fact, None))).filter(|it| is_settable(&it.0))
            {
                let usage = usage.entry(fact).or_default();
                usage.rules +=
                    usize::from(usage.last_user.replace(&entry.name) != Some(&entry.name));
                usage.tests.extend(test.filter(|&it| usage.seen.insert(it)));
            }
        }
        usage
    }

    /// Returns a fact's declared type, or else the type that all tests of it agree on.
    fn kind_of(&self, fact: &Name, usage: Option<&Usage>) -> Option<FactKind> {
        let mut declared = self.library.databases.iter().rev().flat_map(|db| &db.database.facts);
        let declared = declared.find(|it| it.name == *fact).and_then(|it| it.kind);
        let supplied = supplied::all().into_iter().find(|it| it.0 == fact).map(|it| it.1);
        supplied.or(declared).or_else(|| {
            let own = usage?.tests.iter().filter(|test| test.fact == *fact);
            let mut kinds = own.flat_map(|test| test.literals()).map(FactKind::of);
            let first = kinds.next()?;
            kinds.all(|kind| kind == first).then_some(first)
        })
    }

    /// Returns facts that make the entry match, except those whose current value already does.
    pub(super) fn example(&self, entry: &Entry) -> Vec<(Name, Value)> {
        let (usage, current) =
            (self.usage(), self.snapshot().map(|it| it.facts).unwrap_or_default());
        let demands = entry.demands.iter().flat_map(|demands| demands.iter());
        let sample = |(fact, values): (&Name, &ValueSet)| {
            let kind = self.kind_of(fact, Some(usage.get(fact)?));
            let current = current.iter().find(|it| it.0 == *fact).map(|it| &it.1);
            // `randomnum` is always fixed, since it would be rolled again after the first play.
            if values.contains(current) && *fact != *supplied::RANDOMNUM {
                return None;
            }
            let others = [Value::Int(1), Value::Int(0), Value::text("something")];
            let value =
                values.samples().into_iter().chain(others).find(|it| values.contains(Some(it)))?;
            Some(match (kind, value.whole()) {
                (Some(FactKind::Bool), Some(whole @ 0..=1)) => {
                    (fact.clone(), Value::Bool(whole == 1))
                }
                _ => (fact.clone(), value),
            })
        };
        demands.filter_map(sample).collect()
    }
}

fn mismatch(kind: Option<FactKind>, value: &Value) -> String {
    match (kind, FactKind::of(value)) {
        (Some(FactKind::Number | FactKind::Bool), FactKind::Text) => {
            "This is text, and the rules want a number."
        }
        (Some(FactKind::Text | FactKind::Actor), FactKind::Number | FactKind::Bool) => {
            "This is a number, and the rules want text."
        }
        _ => "",
    }
    .to_owned()
}

fn help(usage: &Usage) -> String {
    let tests: BTreeSet<String> =
        usage.tests.iter().take(MOST_OFFERED).map(ToString::to_string).collect();
    let more = (tests.len() > TESTS_LISTED).then(|| "…".to_owned());
    let title = format!("Used by {} here.", counted(usage.rules, "rule"));
    [title]
        .into_iter()
        .chain(tests.into_iter().take(TESTS_LISTED))
        .chain(more)
        .collect::<Vec<_>>()
        .join("\n")
}
