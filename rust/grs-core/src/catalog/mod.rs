//! The loaded databases, linked into one indexed rule set.

mod conversations;
mod declarations;
mod explain;
mod index;
mod keys;
mod line_key;
mod link;
mod loop_report;
mod names;
mod other_actors;
mod ranges;
mod search;
mod segments;
mod selection;
mod speakers;
mod stacked;
mod tree;
mod tree_builder;
mod upcoming;
mod usage;

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

pub(crate) use conversations::{CastTest, LinkedConversation, LinkedPart, PartFact};
pub use keys::{FactId, Key};
pub use line_key::{earlier_key, line_keys, stable_hash};
pub use link::LinkError;
pub(crate) use ranges::{Numeric, Ranges};
pub use search::{Keyed, Rank, Search};
pub(crate) use segments::SegmentId;
pub use selection::Selection;
pub(crate) use selection::best_ranked;
pub use upcoming::Upcoming;

use crate::database::{Condition, Group, Rule};
use crate::{Name, Score, Value};

/// Where a query finds its facts.
pub trait Facts {
    fn get(&self, fact: &Name) -> Option<&Value>;
}

impl<S: std::hash::BuildHasher> Facts for std::collections::HashMap<Name, Value, S> {
    fn get(&self, fact: &Name) -> Option<&Value> {
        Self::get(self, fact)
    }
}

#[derive(Default)]
pub struct Catalog {
    segments: BTreeMap<SegmentId, segments::Segment>,
    traits: segments::Traits,
    /// How much of the lists below is out of use, counted in their items.
    waste: usize,
    pub(crate) checks: Vec<Check>,
    /// Each database's distinct terms, stored once however many of its rules have them.
    terms: Vec<LinkedTerm>,
    /// Each database's rules, sorted by name so that row order cannot affect a seeded run.
    pub(crate) rules: Vec<LinkedRule>,
    pub(crate) groups: Vec<LinkedGroup>,
    conversations: Vec<LinkedConversation>,
    rule_places: stacked::Stacked<u32>,
    group_places: stacked::Stacked<u32>,
    declared: declarations::Declarations,
    symbols: keys::Symbols,
    index: index::Index,
}

/// One of a rule's terms, in a form that is tested without a look at the rule.
pub struct Gate {
    fact: Name,
    span: keys::Span,
}

/// A criterion, named or written in place.
pub(crate) struct Check {
    pub condition: Arc<Condition>,
    pub weight: Score,
    pub optional: bool,
}

pub(crate) struct LinkedRule {
    pub definition: Arc<Rule>,
    /// Each term's index in the catalog, and its index among the definition's terms.
    terms: Box<[(u32, u16)]>,
    pub groups: SmallVec<[usize; 2]>,
    /// The best rank that the rule can reach.
    pub bound: Rank,
    /// Whether the rule can fire whatever has been said, so that history need not be checked.
    pub is_always_available: bool,
    /// Whether a later database has a rule of the same name.
    is_replaced: bool,
    /// Whether the rule is a conversation's, or one of its rows'.
    is_tied: bool,
    /// The index of the conversation that the rule starts.
    conversation: Option<u32>,
}

pub(crate) struct LinkedTerm {
    pub sides: SmallVec<[Side; 1]>,
    pub required: bool,
    pub best_weight: Score,
    /// Whether the term adds its best weight to every rule that matches.
    is_constant: bool,
    /// The term holds if a fact's key is in one of these spans. It is `None` if the term must be
    /// tested on the values themselves.
    spans: Option<keys::Spans>,
    /// The facts that the term tests or compares with.
    facts: SmallVec<[FactId; 2]>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Side {
    pub check: usize,
    pub negated: bool,
}

pub(crate) struct LinkedGroup {
    pub definition: Arc<Group>,
    /// For each line, the group that the line draws from. The list is empty if no line draws from
    /// one.
    inner_groups: Box<[Option<usize>]>,
    /// The facts in the lines' placeholders and effects, those of inner groups included.
    shown: Box<[FactId]>,
    /// Whether the group draws from another, or another from it.
    is_tied: bool,
    /// The lines' keys. They are computed on first use, since most groups never play in one
    /// session.
    keys: OnceLock<Box<[Name]>>,
}

impl LinkedGroup {
    /// Returns the key of each line, in the order of the lines.
    pub fn keys(&self) -> &[Name] {
        self.keys.get_or_init(|| line_keys(&self.definition).collect())
    }

    pub fn inner_group(&self, line: usize) -> Option<usize> {
        *self.inner_groups.get(line)?
    }
}

impl Catalog {
    /// Whether any conversation can answer the concept.
    pub fn has_conversation_for(&self, concept: &Name) -> bool {
        self.has_conversations()
            && self.rules_for(concept).into_iter().any(|it| self.conversation(it).is_some())
    }

    /// Returns the rule at an index that [`Search::winners`] gives.
    pub fn rule(&self, place: usize) -> &Rule {
        &self.rules[place].definition
    }

    pub fn place_of(&self, rule: &Name) -> Option<usize> {
        self.rule_places.get(rule).map(|&place| place as usize)
    }

    /// Compares two rules by name. Wherever rules have an order it is this one, so that a seeded
    /// run does not depend on how its rules are spread over databases.
    pub(crate) fn by_name(&self, one: usize, other: usize) -> Ordering {
        match self.segments.len() {
            1 => one.cmp(&other),
            _ => self.rule(one).name.cmp(&self.rule(other).name),
        }
    }

    pub(crate) fn sort_by_name(&self, rules: &mut [usize]) {
        rules.sort_by(|&one, &other| self.by_name(one, other));
    }

    pub(crate) fn matches(&self, place: usize, facts: &impl Facts) -> bool {
        let mut terms = self.terms_of(&self.rules[place]);
        let key = |fact: FactId| self.key(facts.get(&self.symbols.facts[fact.index()]));
        terms.all(|(term, _)| match &term.spans {
            _ if !term.required => true,
            Some(spans) => spans.iter().any(|span| span.contains(key(span.fact))),
            None => self.weigh(term, facts).is_some(),
        })
    }

    /// Returns a quick test that a rule must pass to match, if the rule has one.
    pub fn gate_of(&self, place: usize) -> Option<Gate> {
        let required = self.terms_of(&self.rules[place]).filter(|it| it.0.required);
        let mut spans = required.filter_map(|(term, _)| match term.spans.as_deref()? {
            &[span] if span.fact != FactId::CONCEPT => Some(span),
            _ => None,
        });
        // A fresh copy of the name lies beside those of the neighbouring gates in memory.
        spans
            .next()
            .map(|span| Gate { fact: self.symbols.facts[span.fact.index()].as_str().into(), span })
    }

    pub(crate) fn passes(&self, Gate { fact, span }: &Gate, facts: &impl Facts) -> bool {
        span.contains(self.key(facts.get(fact)))
    }

    /// Whether the rule or its lines have effects. It is also true, to be safe, if the rule's
    /// groups draw from other groups.
    pub(crate) fn may_have_effects(&self, place: usize) -> bool {
        let rule = &self.rules[place];
        let mut groups = rule.groups.iter().map(|&group| &self.groups[group]);
        let has_any = |group: &LinkedGroup| {
            !group.inner_groups.is_empty()
                || group.definition.lines.iter().any(|it| !it.effects.is_empty())
        };
        !rule.definition.effects.is_empty() || groups.any(has_any)
    }

    /// Whether an answer to the concept, or any follow-up that it leads to, may have writes or
    /// effects.
    pub(crate) fn may_change_anything(&self, concept: &Name) -> bool {
        let (mut concepts, mut seen_concepts) = (vec![concept], FxHashSet::default());
        let (mut groups, mut seen_groups) = (Vec::new(), FxHashSet::default());
        while let Some(concept) = concepts.pop() {
            if self.counter(concept).is_some() {
                return true;
            }
            let rules = seen_concepts.insert(concept).then(|| self.rules_for(concept));
            for rule in rules.into_iter().flatten().map(|place| &self.rules[place]) {
                let rows =
                    rule.conversation.iter().flat_map(|&it| &self.conversations[it as usize].rows);
                let of_rows = rows.filter_map(|row| Some(self.rule(row.rule?)));
                if of_rows.chain([&*rule.definition]).any(Rule::changes_anything) {
                    return true;
                }
                groups.extend(rule.groups.iter().copied());
            }
            while let Some(place) = groups.pop() {
                let Some(group) = seen_groups.insert(place).then(|| &self.groups[place]) else {
                    continue;
                };
                let lines = group.definition.lines.iter();
                if lines.clone().any(|line| !line.effects.is_empty()) {
                    return true;
                }
                concepts.extend(lines.filter_map(|line| Some(&line.then.as_ref()?.concept)));
                groups.extend(group.inner_groups.iter().flatten());
            }
        }
        false
    }

    /// Returns the facts that a rule's terms test, with repeats.
    pub fn facts_tested(&self, place: usize) -> impl Iterator<Item = &Name> {
        let facts = self.terms_of(&self.rules[place]).flat_map(|(term, _)| &term.facts);
        facts.map(|fact| &self.symbols.facts[fact.index()])
    }

    /// Returns the rule's terms, each with its index among the definition's terms.
    pub(crate) fn terms_of<'a>(
        &'a self,
        rule: &'a LinkedRule,
    ) -> impl Iterator<Item = (&'a LinkedTerm, usize)> {
        rule.terms.iter().map(|&(term, written_at)| (&self.terms[term as usize], written_at.into()))
    }

    /// Returns the weight that a term adds to the score, or `None` if the term does not hold.
    pub(crate) fn weigh(&self, term: &LinkedTerm, facts: &impl Facts) -> Option<Score> {
        let checks = term.sides.iter().map(|side| (&self.checks[side.check], side.negated));
        let holding = checks.filter(|(check, negated)| check.condition.holds(facts) != *negated);
        holding.map(|(check, _)| check.weight).max()
    }

    pub fn fact_count(&self) -> usize {
        self.symbols.facts.len()
    }

    /// Returns `None` if no rule or line has used the fact.
    pub fn fact_id(&self, fact: &Name) -> Option<FactId> {
        self.symbols.facts.get_index_of(fact).map(|place| FactId(place as u32))
    }

    pub fn key(&self, value: Option<&Value>) -> Key {
        self.symbols.key(value)
    }
}
