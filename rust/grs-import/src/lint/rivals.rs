//! Finds the rules that match whenever a given rule does, and that can rank higher.
//!
//! Comparing every pair would cost the square of the rules. Instead, rules are filed in a tree by
//! their required terms, and each rule walks only the branches that its own terms ensure. Few walks
//! go deep, so a node gets its branches only when a walk comes to it.

use std::cmp::Reverse;
use std::ops::Range;
use std::rc::Rc;

use grs_core::logic::{Demands, Logic, RuleLogic, TermId, ValueSet};
use grs_core::{Name, Rank, Value};
use rustc_hash::FxHashMap;

/// After this many comparisons, a rule is given the benefit of the doubt.
const STEPS_PER_RULE: usize = 1000;
/// A term is filed under at most this many facts, and this many values of each.
const MOST_KEYS: usize = 16;
const ROOT: usize = 0;

/// A key under which a term is filed. Any rule that ensures the term has at least one of its keys.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Text(Name, Name),
    Number(Name, u64),
    Fact(Name),
    Term(TermId),
}

/// A key's number in [`Keys`].
type KeyId = usize;

/// The keys of the terms that have been filed.
#[derive(Default)]
struct Keys {
    ids: FxHashMap<Key, KeyId>,
    /// The keys that a demand gives its rule, by the address of its values, which rules share.
    of_demands: FxHashMap<*const ValueSet, [Option<KeyId>; 2]>,
}

struct Filing {
    keys: Vec<KeyId>,
    is_by_value: bool,
    uses: usize,
}

struct Rival {
    place: usize,
    bound: Rank,
    /// The stretch of [`Rivals::paths`] that leads from the rival's present node to its last.
    path: Range<usize>,
}

struct Node {
    /// The stretch of [`Rivals::rivals`] that belongs here, best first. Until the node has its
    /// branches, that includes the rules which belong further down.
    rivals: Range<usize>,
    /// The node's stretch of [`Rivals::branches`], sorted by key and then best first.
    branches: Option<Range<usize>>,
}

struct Branch {
    key: KeyId,
    term: TermId,
    node: usize,
    /// The best rank among the rules that it leads to.
    best: Rank,
}

pub(super) struct Rivals<'a> {
    logic: &'a Logic<'a>,
    keys: Keys,
    filings: FxHashMap<TermId, Filing>,
    best: Option<Rank>,
    rivals: Vec<Rival>,
    paths: Vec<TermId>,
    nodes: Vec<Node>,
    branches: Vec<Branch>,
}

impl<'a> Rivals<'a> {
    /// Takes the rules with their positions in the database.
    pub fn new(logic: &'a Logic<'a>, rules: Vec<(usize, &RuleLogic)>) -> Self {
        let (mut keys, mut filings) = (Keys::default(), FxHashMap::<_, Filing>::default());
        let (mut rivals, mut paths) = (Vec::with_capacity(rules.len()), Vec::new());
        for (place, rule) in rules {
            let (start, ids) = (paths.len(), rule.terms.iter().map(|&(id, _)| id));
            for id in ids.filter(|&id| logic.terms[id].required && !logic.terms[id].always_holds) {
                filings.entry(id).or_insert_with(|| keys.file(id, logic)).uses += 1;
                paths.push(id);
            }
            rivals.push(Rival { place, bound: rule.bound, path: start..paths.len() });
        }
        let mut order = Vec::new();
        for rival in &rivals {
            let path = &mut paths[rival.path.clone()];
            // Rare terms that can be looked up by value go first, since they rule out the most.
            order.extend(path.iter().map(|id| (!filings[id].is_by_value, filings[id].uses, *id)));
            order.sort_unstable();
            path.iter_mut().zip(order.drain(..)).for_each(|(step, (.., id))| *step = id);
        }
        let best = rivals.iter().map(|it| it.bound).max();
        let nodes = vec![Node { rivals: 0..rivals.len(), branches: None }];
        Self { logic, keys, filings, best, rivals, paths, nodes, branches: Vec::new() }
    }

    /// Returns a rival of the rule that `wins`, with its position in the database.
    pub fn find(
        &mut self,
        rule: &RuleLogic,
        demands: &Demands,
        wins: impl Fn(&RuleLogic) -> bool,
    ) -> Option<(usize, &'a RuleLogic<'a>)> {
        self.best.filter(|&best| best > rule.bound)?;
        let logic = self.logic;
        let keys = self.keys.of_rule(rule, demands, logic);
        let (mut open, mut steps) = (vec![ROOT], 0..STEPS_PER_RULE);
        while let Some(node) = open.pop() {
            let branches = self.nodes[node].branches.clone().unwrap_or_else(|| self.split(node));
            let here = self.rivals[self.nodes[node].rivals.clone()].iter();
            for &Rival { place, .. } in here.take_while(|it| it.bound > rule.bound) {
                steps.next()?;
                if let Some(rival) = logic.rules[place].as_ref().filter(|it| wins(it)) {
                    return Some((place, rival));
                }
            }
            let branches = &self.branches[branches];
            for &key in &keys {
                let filed = branches[branches.partition_point(|it| it.key < key)..].iter();
                for branch in filed.take_while(|it| it.key == key && it.best > rule.bound) {
                    steps.next()?;
                    if rule.has_term(branch.term) || demands.fulfils(&logic.terms[branch.term]) {
                        open.push(branch.node);
                    }
                }
            }
        }
        None
    }

    /// Hands a node's rules on to a new node for each term that comes next, and returns the branches.
    fn split(&mut self, node: usize) -> Range<usize> {
        let (all, first_branch) = (self.nodes[node].rivals.clone(), self.branches.len());
        let next_term = |rival: &Rival| self.paths[rival.path.clone()].first().copied();
        let rivals = &mut self.rivals[all.clone()];
        rivals.sort_by_cached_key(|it| (next_term(it), Reverse(it.bound), it.place));
        let own = all.start..all.start + rivals.partition_point(|it| it.path.is_empty());

        let (mut children, mut start) = (Vec::new(), own.end);
        for run in rivals[own.len()..].chunk_by(|a, b| next_term(a) == next_term(b)) {
            let (Rival { place, bound, .. }, stretch) = (&run[0], start..start + run.len());
            children.extend(next_term(&run[0]).map(|term| (*bound, *place, term, stretch)));
            start += run.len();
        }
        rivals[own.len()..].iter_mut().for_each(|rival| rival.path.start += 1);
        children.sort_unstable_by_key(|&(best, place, ..)| (Reverse(best), place));
        for (best, _, term, rivals) in children {
            let branch = |&key: &KeyId| Branch { key, term, node: self.nodes.len(), best };
            self.branches.extend(self.filings[&term].keys.iter().map(branch));
            self.nodes.push(Node { rivals, branches: None });
        }
        let branches = first_branch..self.branches.len();
        self.branches[branches.clone()].sort_unstable_by_key(|it| (it.key, it.node));
        self.nodes[node] = Node { rivals: own, branches: Some(branches.clone()) };
        branches
    }
}

impl Keys {
    fn file(&mut self, id: TermId, logic: &Logic) -> Filing {
        let keys_of = |(fact, values): &(Name, Rc<ValueSet>)| match values.members() {
            Some(members) if members.len() <= MOST_KEYS => {
                members.iter().map(|it| value_key(fact, it)).collect()
            }
            _ => vec![Key::Fact(fact.clone())],
        };
        let choices = &logic.terms[id].by_fact;
        let mut keys = Vec::from_iter(choices.iter().take(MOST_KEYS).flat_map(keys_of));
        keys.extend((choices.len() > 1).then_some(Key::Term(id)));
        let is_by_value = !matches!(keys.first(), Some(Key::Fact(_)));
        let id_of = |key| {
            let next = self.ids.len();
            *self.ids.entry(key).or_insert(next)
        };
        Filing { keys: keys.into_iter().map(id_of).collect(), is_by_value, uses: 0 }
    }

    /// Returns those of a rule's keys under which any term is filed.
    fn of_rule(&mut self, rule: &RuleLogic, demands: &Demands, logic: &Logic) -> Vec<KeyId> {
        let mut keys = Vec::with_capacity(2 * rule.terms.len());
        for (fact, values) in demands.iter() {
            let own = self.of_demands.entry(std::ptr::from_ref(values)).or_insert_with(|| {
                let first = values.members().and_then(|it| Some(value_key(fact, it.first()?)));
                [first, Some(Key::Fact(fact.clone()))].map(|key| self.ids.get(&key?).copied())
            });
            keys.extend(own.iter().flatten());
        }
        let choices = rule.terms.iter().filter(|&&(id, _)| logic.terms[id].by_fact.len() > 1);
        keys.extend(choices.filter_map(|&(id, _)| self.ids.get(&Key::Term(id))));
        keys
    }
}

fn value_key(fact: &Name, value: &Value) -> Key {
    match value {
        Value::Text(text) => Key::Text(fact.clone(), text.clone()),
        _ => Key::Number(fact.clone(), value.number().unwrap_or_default().to_bits()),
    }
}
