//! Keeps what each talk needs, since the cones of a story share most of their talks.

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::talks::{self, Needs};
use crate::model::{Model, NodeId, Point, RowId};

/// The cache starts afresh when it holds about this many bytes.
const MOST_BYTES: usize = 16 << 20;

#[derive(Default)]
pub struct NeedsCache {
    /// The rows that a talk from each node could ever come to.
    rows: FxHashMap<NodeId, Vec<RowId>>,
    /// The key has two bits for each of those rows: whether it is live, and whether it acts.
    known: FxHashMap<(NodeId, FixedBitSet), Rc<Needs>>,
    bytes: usize,
}

impl NeedsCache {
    pub(super) fn of_talk(
        &mut self,
        model: &Model,
        start: NodeId,
        live: &FixedBitSet,
        acting: &FixedBitSet,
    ) -> Rc<Needs> {
        if self.bytes > MOST_BYTES {
            (self.known, self.bytes) = Default::default();
        }
        let rows = self.rows.entry(start).or_insert_with(|| {
            let points = model.reachable([Point::Entry(start)], |_| true);
            points.into_iter().flat_map(|it| model.rows_at(it)).collect()
        });
        let mut key = FixedBitSet::with_capacity(2 * rows.len());
        for (place, &row) in rows.iter().enumerate() {
            key.set(2 * place, live[row]);
            key.set(2 * place + 1, acting[row]);
        }
        let needs = self.known.entry((start, key)).or_insert_with(|| {
            let needs = talks::needs(model, start, live, acting);
            self.bytes +=
                4 * size_of::<Needs>() + rows.len() / 4 + 2 * size_of_val(&needs.rows[..]);
            Rc::new(needs)
        });
        needs.clone()
    }
}
