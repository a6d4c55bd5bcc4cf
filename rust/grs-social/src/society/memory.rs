//! The deeds that a character remembers, and which it forgets once it can hold no more.

use grs_core::Time;
use smallvec::SmallVec;

use super::person::Memory;
use super::{Deed, Id, Society, Update};

/// What is more than this many times as strong as another is never dropped in its place.
pub(super) const GRAVER: f64 = 2.0;

impl Society {
    /// Yields the deeds that a character knows: its own memories, and those of its factions.
    pub fn known(&self, id: Id, now: Time) -> impl Iterator<Item = &Memory> {
        self.with_ancestors(id).flat_map(move |it| self[it].remembered(now))
    }

    /// Counts the other deeds with the same kind, doer and target that a character knows of.
    pub(super) fn repeats(&self, id: Id, deed: &Deed, now: Time) -> usize {
        let is_repeat = |other: &&Deed| other.is_like(deed) && other.number != deed.number;
        let alike = self.known(id, now).map(|memory| &memory.deed).filter(is_repeat);
        let mut numbers: SmallVec<[u64; 8]> = alike.map(|other| other.number).collect();
        numbers.sort_unstable();
        numbers.dedup();
        let unremembered =
            self[id].unremembered.filter(|it| is_repeat(&&it.0) && !it.0.is_over(now));
        numbers.len() + unremembered.map_or(0, |it| it.1 as usize)
    }

    /// Stores a memory, unless the character's are full of far graver ones.
    pub(super) fn remember(&mut self, id: Id, memory: Memory, update: &Update) {
        let person = &mut self[id];
        person.memories.retain(|it| !it.deed.is_over(update.now));
        while person.memories.len() >= update.settings.most_deeds {
            match first_to_forget(&person.memories, &memory) {
                Some(place) => _ = person.memories.remove(place),
                None => {
                    // The count lets a repeated gift wear thin all the same.
                    let is_alike =
                        |it: &(Deed, u32)| it.0.is_like(&memory.deed) && !it.0.is_over(update.now);
                    let count = person.unremembered.filter(is_alike).map_or(0, |it| it.1);
                    person.unremembered = Some((memory.deed, count.saturating_add(1)));
                    return;
                }
            }
        }
        person.memories.push(memory);
    }
}

/// Picks the memory that gives way to a new one, from among the slightest. Of those, repeats of the
/// new deed go last, since they are what weakens its judgement. Deeds that last for ever go next to
/// last.
fn first_to_forget(memories: &[Memory], new: &Memory) -> Option<usize> {
    let (size, is_repeat) =
        (|it: &Memory| it.judgement.abs(), |it: &Memory| it.deed.is_like(&new.deed));
    let of_repeats = memories.iter().filter(|it| is_repeat(it)).map(size).fold(size(new), f64::max);
    let slightest =
        memories.iter().filter(|it| !is_repeat(it)).map(size).fold(of_repeats, f64::min);
    let is_slight =
        |it: &Memory| size(it) <= GRAVER * if is_repeat(it) { size(new) } else { slightest };
    let worth = |it: &Memory| (is_repeat(it), it.deed.until.is_none(), size(it).to_bits());
    (0..memories.len())
        .filter(|&at| is_slight(&memories[at]))
        .min_by_key(|&at| worth(&memories[at]))
}
