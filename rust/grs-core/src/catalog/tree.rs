//! The decision trees, as they lie in memory.
//!
//! A split looks up one fact, and leads to the rules that demand its value. A leaf has a few rules
//! as the bits of a mask, and each of their terms once, as a gate that clears the bits of the rules
//! that need it. Either is followed by a `next` node, for the rules that it does not cover.
//!
//! With many rules, a search mostly waits for memory. So all nodes are words of one array, where
//! each has its table or its gates right behind it, and a concept's tree is one stretch.

use super::keys::{FactId, Key, Span};
use super::search::PackedRank;

pub(super) type Mask = u32;

/// How many words a node's header has: two for the best rank, then `next`, the fact or [`LEAF`],
/// and the size.
const HEAD: usize = 5;
const LEAF: u32 = u32::MAX;
/// A leaf's size word holds its number of rules in this many low bits, and its number of gates
/// above them.
const RULE_COUNT_BITS: u32 = 8;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct NodeId(u32);

impl NodeId {
    pub const NONE: Self = Self(u32::MAX);
}

pub(super) struct Node<'a> {
    /// The best rank of any rule in this node or in the nodes after it.
    pub best: PackedRank,
    pub next: NodeId,
    pub kind: NodeKind<'a>,
}

pub(super) enum NodeKind<'a> {
    Split(FactId, Branches<'a>),
    Leaf { gates: &'a [[u32; 4]], entries: &'a [[u32; 3]] },
}

/// A hash table of keys and nodes. Its length is a power of two, and some slot is always empty.
pub(super) struct Branches<'a>(&'a [[u32; 2]]);

pub(super) struct Gate {
    /// The keys that pass the gate. For a term that is not a single span, `fact` is
    /// [`Self::WHOLE_TERM`] and `width` is the term's index.
    pub span: Span,
    pub rules: Mask,
}

/// A rule in a leaf. A leaf's entries are sorted with the best first.
pub(super) struct Entry {
    pub bound: PackedRank,
    pub rule: usize,
    /// Whether the rule's rank is exactly `bound` whenever it matches.
    pub is_constant: bool,
}

fn halves(rank: PackedRank) -> [u32; 2] {
    [rank.0 as u32, (rank.0 >> 32) as u32]
}

fn joined(low: u32, high: u32) -> PackedRank {
    PackedRank(u64::from(high) << 32 | u64::from(low))
}

impl Gate {
    pub const WHOLE_TERM: FactId = FactId(u32::MAX);

    fn words(&self) -> [u32; 4] {
        [self.span.fact.0, self.span.start.0, self.span.width, self.rules]
    }

    #[inline]
    pub fn read([fact, start, width, rules]: [u32; 4]) -> Self {
        Self { span: Span { fact: FactId(fact), start: Key(start), width }, rules }
    }
}

impl Entry {
    fn words(&self) -> [u32; 3] {
        let [low, high] = halves(self.bound);
        [low, high, (self.rule as u32) << 1 | u32::from(self.is_constant)]
    }

    #[inline]
    pub fn read([low, high, rule]: [u32; 3]) -> Self {
        Self { bound: joined(low, high), rule: rule as usize >> 1, is_constant: rule & 1 == 1 }
    }
}

impl Branches<'_> {
    /// Returns the slot that has the key, or else the empty slot where the key belongs.
    #[inline]
    fn slot(&self, key: Key) -> usize {
        let last = self.0.len() - 1;
        let mut slot =
            ((u64::from(key.0.wrapping_mul(0x9e37_79b9)) * self.0.len() as u64) >> 32) as usize;
        while self.0[slot][0] != key.0 && NodeId(self.0[slot][1]) != NodeId::NONE {
            slot = (slot + 1) & last;
        }
        slot
    }

    #[inline]
    pub fn get(&self, key: Key) -> NodeId {
        NodeId(self.0[self.slot(key)][1])
    }
}

#[derive(Default)]
pub(super) struct Forest(Vec<u32>);

impl Forest {
    #[inline]
    pub fn node(&self, id: NodeId) -> Option<Node<'_>> {
        let (&[low, high, next, fact, size], body) =
            self.0.get(id.0 as usize..)?.split_first_chunk::<HEAD>()?;
        let size = size as usize;
        let kind = if fact == LEAF {
            let (gates, entries) = body.split_at(4 * (size >> RULE_COUNT_BITS));
            let entries = &entries[..3 * (size % (1 << RULE_COUNT_BITS))];
            NodeKind::Leaf { gates: gates.as_chunks().0, entries: entries.as_chunks().0 }
        } else {
            NodeKind::Split(FactId(fact), Branches(body[..2 * size].as_chunks().0))
        };
        Some(Node { best: joined(low, high), next: NodeId(next), kind })
    }

    fn add_head(&mut self, best: PackedRank, fact: u32, size: usize) -> NodeId {
        let (id, [low, high]) = (NodeId(self.0.len() as u32), halves(best));
        self.0.extend([low, high, NodeId::NONE.0, fact, size as u32]);
        id
    }

    pub fn add_split(&mut self, best: PackedRank, fact: FactId, branch_count: usize) -> NodeId {
        let slots = (branch_count * 2).next_power_of_two();
        let id = self.add_head(best, fact.0, slots);
        self.0.resize(self.0.len() + 2 * slots, NodeId::NONE.0);
        id
    }

    pub fn add_leaf(&mut self, gates: &[Gate], entries: &[Entry]) -> NodeId {
        let id =
            self.add_head(entries[0].bound, LEAF, gates.len() << RULE_COUNT_BITS | entries.len());
        self.0.extend(
            gates.iter().flat_map(Gate::words).chain(entries.iter().flat_map(Entry::words)),
        );
        id
    }

    pub fn set_next(&mut self, id: NodeId, next: NodeId) {
        self.0[id.0 as usize + 2] = next.0;
    }

    pub fn set_branch(&mut self, split: NodeId, key: Key, child: NodeId) {
        if let Some(Node { kind: NodeKind::Split(_, branches), .. }) = self.node(split) {
            let at = split.0 as usize + HEAD + 2 * branches.slot(key);
            self.0[at..at + 2].copy_from_slice(&[key.0, child.0]);
        }
    }
}
