//! Finds the best rules for a query. This has no side effects, and once warm it allocates nothing.

use super::keys::{FactId, Key};
use super::tree::{Entry, Gate, Mask, NodeId, NodeKind};
use super::{Catalog, Facts};
use crate::database::Tier;
use crate::{Name, Score, Value};

/// How good an answer is. The tier counts before the score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    pub tier: Tier,
    pub score: Score,
}

/// A [`Rank`] packed into one number that sorts in the same order.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) struct PackedRank(pub u64);

impl PackedRank {
    /// A rank below that of every rule.
    const NONE: Self = Self(0);
    /// The limits on terms and weights keep every score within this many bits, its sign included.
    const SCORE_BITS: u32 = 60;

    fn unpacked(self) -> Option<Rank> {
        let tiers = [None, Some(Tier::Last), Some(Tier::Plain), Some(Tier::First)];
        let units =
            (self.0 % (1 << Self::SCORE_BITS)).cast_signed() - (1 << (Self::SCORE_BITS - 1));
        Some(Rank {
            tier: tiers[(self.0 >> Self::SCORE_BITS) as usize % 4]?,
            score: Score::from_units(units),
        })
    }
}

impl Rank {
    pub(super) fn packed(self) -> PackedRank {
        let score = (self.score.units() + (1 << (PackedRank::SCORE_BITS - 1))).cast_unsigned();
        PackedRank((self.tier as u64 + 1) << PackedRank::SCORE_BITS | score)
    }
}

/// A source of facts that can also give each value as the catalog's [`Key`]. It must include the
/// fact `concept`.
pub trait Keyed: Facts {
    fn key(&mut self, fact: FactId) -> Key;
}

/// Working space that is reused from one query to the next.
#[derive(Clone, Default)]
pub struct Search {
    /// For each fact, the number of the query that last looked it up, and what that found.
    keys: Vec<(u64, Key)>,
    query_number: u64,
    winners: Vec<usize>,
}

/// Looks each fact up at most once, and only if a rule that is still in the running tests it.
struct CachedKeys<'a, F> {
    catalog: &'a Catalog,
    facts: &'a F,
    keys: &'a mut [(u64, Key)],
    query_number: u64,
}

impl<F: Facts> Facts for CachedKeys<'_, F> {
    fn get(&self, fact: &Name) -> Option<&Value> {
        self.facts.get(fact)
    }
}

impl<F: Facts> Keyed for CachedKeys<'_, F> {
    fn key(&mut self, fact: FactId) -> Key {
        let (symbols, known) = (&self.catalog.symbols, &mut self.keys[fact.index()]);
        if known.0 != self.query_number {
            *known = (self.query_number, symbols.key(self.facts.get(&symbols.facts[fact.index()])));
        }
        known.1
    }
}

impl Search {
    /// Finds the rank of the best matching rules among those that `can_fire`.
    pub fn run(
        &mut self,
        catalog: &Catalog,
        facts: &impl Facts,
        can_fire: impl FnMut(usize) -> bool,
    ) -> Option<Rank> {
        self.keys.resize(catalog.fact_count(), (0, Key::MISSING));
        self.query_number += 1;
        let Self { keys, query_number, winners } = self;
        let facts = &mut CachedKeys { catalog, facts, keys, query_number: *query_number };
        Walk { catalog, facts, can_fire, winners, best: PackedRank::NONE }.run()
    }

    /// Works like [`Self::run`], for facts whose keys are known beforehand.
    pub fn run_keyed(
        &mut self,
        catalog: &Catalog,
        facts: &mut impl Keyed,
        can_fire: impl FnMut(usize) -> bool,
    ) -> Option<Rank> {
        Walk { catalog, facts, can_fire, winners: &mut self.winners, best: PackedRank::NONE }.run()
    }

    /// Returns the rules that tied for the win in the last run, in order of name.
    pub fn winners(&self) -> &[usize] {
        &self.winners
    }
}

struct Walk<'a, F, C> {
    catalog: &'a Catalog,
    facts: &'a mut F,
    can_fire: C,
    winners: &'a mut Vec<usize>,
    best: PackedRank,
}

impl<F: Keyed, C: FnMut(usize) -> bool> Walk<'_, F, C> {
    fn run(mut self) -> Option<Rank> {
        self.winners.clear();
        for roots in self.catalog.index.roots(self.facts.key(FactId::CONCEPT)) {
            roots.iter().for_each(|&root| self.visit(root));
        }
        if self.winners.len() > 1 {
            self.catalog.sort_by_name(self.winners);
        }
        self.best.unpacked()
    }

    fn visit(&mut self, mut id: NodeId) {
        let forest = &self.catalog.index.forest;
        while let Some(node) = forest.node(id).filter(|node| node.best >= self.best) {
            match node.kind {
                NodeKind::Split(fact, branches) => match branches.get(self.facts.key(fact)) {
                    NodeId::NONE => {}
                    branch => self.visit(branch),
                },
                NodeKind::Leaf { gates, entries } => {
                    let matching =
                        self.pass_gates(gates, Mask::MAX >> (Mask::BITS - entries.len() as u32));
                    self.enter(entries, matching);
                }
            }
            id = node.next;
        }
    }

    #[inline]
    fn pass_gates(&mut self, gates: &[[u32; 4]], mut alive: Mask) -> Mask {
        for Gate { span, rules } in gates.iter().copied().map(Gate::read) {
            if rules & alive == 0 {
                continue;
            }
            let holds = match span.fact {
                Gate::WHOLE_TERM => self.holds(span.width as usize),
                fact => span.contains(self.facts.key(fact)),
            };
            alive &= if holds { Mask::MAX } else { !rules };
            if alive == 0 {
                break;
            }
        }
        alive
    }

    #[inline(never)]
    fn holds(&mut self, term: usize) -> bool {
        let term = &self.catalog.terms[term];
        match &term.spans {
            Some(spans) => spans.iter().any(|span| span.contains(self.facts.key(span.fact))),
            None => self.catalog.weigh(term, self.facts).is_some(),
        }
    }

    #[inline]
    fn enter(&mut self, entries: &[[u32; 3]], mut matching: Mask) {
        while matching != 0 {
            let Entry { bound, rule, is_constant } =
                Entry::read(entries[matching.trailing_zeros() as usize]);
            matching &= matching - 1;
            if bound < self.best {
                return;
            }
            let rank = if is_constant { bound } else { self.rank(rule).packed() };
            if rank >= self.best && (self.can_fire)(rule) {
                if rank > self.best {
                    self.best = rank;
                    self.winners.clear();
                }
                self.winners.push(rule);
            }
        }
    }

    /// Computes the rank of a rule that is known to match.
    #[inline(never)]
    fn rank(&self, rule: usize) -> Rank {
        let of_cast = self.catalog.conversation(rule).map(|it| it.weight);
        let rule = &self.catalog.rules[rule];
        let weights = self.catalog.terms_of(rule).filter_map(|(term, _)| match term.is_constant {
            true => Some(term.best_weight),
            false => self.catalog.weigh(term, self.facts),
        });
        Rank { tier: rule.bound.tier, score: weights.chain(of_cast).sum() }
    }
}
