//! What the writer and the reader both expect to come next.

use grs_core::Time;

use super::amounts::Amount;
use crate::society::Id;

const MOST_EXPIRIES: u64 = 1 << 16;

/// The four ways in which a feeling's origin is written.
pub(super) mod origin {
    pub const NONE: u64 = 0;
    /// The character's own feeling about the subject's [`faction`](super::Subject::faction).
    pub const OWN: u64 = 1;
    /// The latest origin that was not a character's own feeling.
    pub const SHARED: u64 = 2;
    /// The two names follow.
    pub const NAMED: u64 = 3;
}

pub(super) const BELIEF: [Amount; 3] = [Amount::ONE; 3];
pub(super) const USUAL: [Amount; 3] = [Amount::ZERO, Amount::HIGHEST, Amount::LOWEST];

#[inline(always)]
pub(super) fn like(earlier: Amount) -> [Amount; 3] {
    [earlier, Amount::HIGHEST, Amount::LOWEST]
}

/// Judgements that all go one way add as much to the certainty as they move the feeling.
#[inline(always)]
pub(super) fn certainty(start: Amount, value: Amount) -> [Amount; 3] {
    [start.distance_to(value), Amount::ZERO, Amount::HIGHEST]
}

pub(super) fn moved(judgement: Amount) -> [Amount; 3] {
    [judgement, Amount::ZERO, Amount::ZERO]
}

/// What the feelings so far suggest about one name.
#[derive(Clone, Copy)]
pub(super) struct Subject {
    /// The feeling about this name last began as a character's own feeling about `faction`.
    pub faction: Id,
    /// The start of the last feeling that began as one about this name.
    pub start: Amount,
}

impl Subject {
    pub fn new(id: Id) -> Self {
        Self { faction: id, start: Amount::ZERO }
    }
}

/// When each deed expires, by the last bits of its number. All who judged a deed agree on that.
pub(super) struct Expiries(Vec<Time>);

impl Expiries {
    pub fn new(latest_deed: u64) -> Self {
        Self(vec![Time::MAX; latest_deed.min(MOST_EXPIRIES).next_power_of_two() as usize])
    }

    #[inline(always)]
    pub fn of(&mut self, deed: u64) -> &mut Time {
        let place = deed as usize & (self.0.len() - 1);
        &mut self.0[place]
    }
}
