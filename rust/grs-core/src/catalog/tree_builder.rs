//! Builds a decision tree for each concept's rules.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::keys::{FactId, Key, Span};
use super::tree::{Entry, Forest, Gate, Mask, NodeId};
use super::{Catalog, LinkedTerm};

/// Up to this many rules are quicker to try than to split.
const FEW_RULES: usize = 4;
/// A split must leave at most this share of the rules to try.
const WORTHWHILE: f64 = 0.7;
/// The most copies of one rule in a tree. A rule that allows several values is filed under each, so
/// this bounds the tree's size.
const MOST_COPIES: usize = 32;

/// A rule on its way down the tree.
#[derive(Clone, Copy)]
struct Filed {
    rule: usize,
    /// How many leaves the rule may end up in.
    copies: usize,
}

pub(super) struct TreeBuilder<'a> {
    catalog: &'a Catalog,
    forest: &'a mut Forest,
    /// The index of the database's first term. The two lists below start at that term.
    first_term: usize,
    /// The key that each fact must have for a query to reach the node being built.
    known: Vec<(FactId, Key)>,
    /// For each term, the fact of which it demands particular values.
    keyed_facts: Vec<Option<FactId>>,
    /// For each term, the rules of the leaf being made that need it.
    masks: Vec<Mask>,
}

fn keyed_fact(term: &LinkedTerm) -> Option<FactId> {
    let spans = term.spans.as_ref().filter(|_| term.required)?;
    let fact = spans.first()?.fact;
    spans
        .iter()
        .all(|span| span.fact == fact && (span.width as usize) < MOST_COPIES)
        .then_some(fact)
}

fn keys(term: &LinkedTerm) -> impl Iterator<Item = Key> + Clone {
    let spans = term.spans.iter().flatten();
    spans.flat_map(|span| (0..=span.width).map(|step| Key(span.start.0.wrapping_add(step))))
}

impl<'a> TreeBuilder<'a> {
    /// Makes a builder for the rules of one database, which has these terms.
    pub fn new(catalog: &'a Catalog, terms: Range<usize>, forest: &'a mut Forest) -> Self {
        let (first_term, masks) = (terms.start, vec![0; terms.len()]);
        let keyed_facts = catalog.terms[terms].iter().map(keyed_fact).collect();
        Self { catalog, forest, first_term, known: Vec::new(), keyed_facts, masks }
    }

    /// Builds one tree and returns its root. `rules` must be sorted by their bounds, best first.
    pub fn build_tree(&mut self, rules: &[usize], concept: Option<Key>) -> NodeId {
        self.known = Vec::from_iter(concept.map(|key| (FactId::CONCEPT, key)));
        self.build_node(rules.iter().map(|&rule| Filed { rule, copies: 1 }).collect())
    }

    fn build_node(&mut self, mut rules: Vec<Filed>) -> NodeId {
        let Some(best) = rules.first().map(|it| self.catalog.rules[it.rule].bound.packed()) else {
            return NodeId::NONE;
        };
        let Some(fact) = self.best_split(&rules) else {
            let leaves: Vec<NodeId> =
                rules.chunks(Mask::BITS as usize).map(|it| self.leaf(it)).collect();
            leaves.windows(2).for_each(|pair| self.forest.set_next(pair[0], pair[1]));
            return leaves[0];
        };
        let mut filed: Vec<(Key, Filed)> = Vec::new();
        rules.retain(|&rule| {
            let Some((_, term)) = self.choices(rule).find(|&(own, _)| own == fact) else {
                return true;
            };
            let copies = rule.copies * keys(term).count();
            filed.extend(keys(term).map(|key| (key, Filed { copies, ..rule })));
            false
        });
        filed.sort_by_key(|&(key, _)| key);
        filed.dedup_by_key(|&mut (key, filed)| (key, filed.rule));
        let by_key = || filed.chunk_by(|a, b| a.0 == b.0);

        let split = self.forest.add_split(best, fact, by_key().count());
        // Every query that reaches the split also visits the remaining rules, so their nodes go
        // right behind it in memory.
        let next = self.build_node(rules);
        self.forest.set_next(split, next);
        for same in by_key() {
            let key = same[0].0;
            self.known.push((fact, key));
            let child = self.build_node(same.iter().map(|&(_, rule)| rule).collect());
            self.known.pop();
            self.forest.set_branch(split, key, child);
        }
        split
    }

    /// Returns the terms that the rule could be split on, each with its fact.
    fn choices(&self, filed: Filed) -> impl Iterator<Item = (FactId, &'a LinkedTerm)> {
        self.catalog.rules[filed.rule].terms.iter().filter_map(move |&(term, _)| {
            let fact = self.keyed_facts[term as usize - self.first_term]?;
            let term = &self.catalog.terms[term as usize];
            let is_open = self.known.iter().all(|&(known, _)| known != fact);
            (is_open && filed.copies * keys(term).count() <= MOST_COPIES).then_some((fact, term))
        })
    }

    /// Picks the fact that leaves the fewest rules to try, assuming that each value is as common as
    /// the rules that demand it.
    fn best_split(&self, rules: &[Filed]) -> Option<FactId> {
        if rules.len() <= FEW_RULES {
            return None;
        }
        #[derive(Default)]
        struct Tally {
            last_rule: Option<usize>,
            rules: usize,
            copies: usize,
            squares: usize,
        }
        let mut tallies: FxHashMap<FactId, Tally> = FxHashMap::default();
        let mut sizes: FxHashMap<(FactId, Key), usize> = FxHashMap::default();
        for &filed in rules {
            for (fact, term) in self.choices(filed) {
                let tally = tallies.entry(fact).or_default();
                if tally.last_rule.replace(filed.rule) == Some(filed.rule) {
                    continue;
                }
                tally.rules += 1;
                for key in keys(term) {
                    let size = sizes.entry((fact, key)).or_default();
                    tally.squares += 2 * *size + 1;
                    tally.copies += 1;
                    *size += 1;
                }
            }
        }
        let left = |tally: &Tally| {
            (rules.len() - tally.rules) as f64 + tally.squares as f64 / tally.copies as f64
        };
        let costs = tallies.iter().map(|(&fact, tally)| (left(tally), fact));
        let (cost, fact) = costs.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))?;
        (cost <= WORTHWHILE * rules.len() as f64).then_some(fact)
    }

    fn leaf(&mut self, rules: &[Filed]) -> NodeId {
        let (mut gates, mut entries) = (Vec::new(), Vec::with_capacity(rules.len()));
        let mut needed: Vec<usize> = Vec::new();
        for (bit, filed) in rules.iter().enumerate() {
            let rule = &self.catalog.rules[filed.rule];
            let mut is_constant = true;
            for place in rule.terms.iter().map(|&(term, _)| term as usize) {
                let term = &self.catalog.terms[place];
                is_constant &= term.is_constant;
                if term.required {
                    let mask = &mut self.masks[place - self.first_term];
                    needed.extend((*mask == 0).then_some(place));
                    *mask |= 1 << bit;
                }
            }
            entries.push(Entry { bound: rule.bound.packed(), rule: filed.rule, is_constant });
        }
        for place in needed {
            let rules = std::mem::take(&mut self.masks[place - self.first_term]);
            let spans = self.catalog.terms[place].spans.as_deref();
            let is_known = |span: &Span| {
                self.known.iter().any(|&(it, key)| it == span.fact && span.contains(key))
            };
            let span = match spans {
                Some(spans) if spans.iter().any(is_known) => continue,
                Some(&[only]) => only,
                _ => Span { fact: Gate::WHOLE_TERM, start: Key::MISSING, width: place as u32 },
            };
            gates.push(Gate { span, rules });
        }
        // The gates that can rule out the most rules go first. Among equals, the narrowest span
        // goes first.
        gates.sort_unstable_by_key(|Gate { span, rules }| {
            (span.fact == Gate::WHOLE_TERM, rules.count_zeros(), span.width)
        });
        self.forest.add_leaf(&gates, &entries)
    }
}
