//! Finds a spendable row that a writer has moved to another node or group.

use grs_core::database::{FullName, NameKind, Passage, Rename, Renames, Wording, pair_up};
use grs_core::{Name, stable_hash};
use rustc_hash::{FxHashMap, FxHashSet};

use super::changes::{Changes, key};

/// This prefix stands before the hash of a row that has been taken out. No save holds such a name.
const REMOVED: &str = "removed:";

pub(super) fn find(all: &mut [Changes], renames: &Renames) {
    find_unchanged(all);
    find_reworded(all, renames);
}

fn find_unchanged(all: &mut [Changes]) {
    let likeness =
        |it: &Passage| (it.wording.text.clone(), it.wording.substance.clone(), it.is_dialog);
    // A likeness that several fresh rows have leads nowhere.
    let mut homes: FxHashMap<_, Option<(usize, usize)>> = FxHashMap::default();
    for (family, changes) in all.iter().enumerate() {
        for (place, new) in changes.fresh.iter().enumerate() {
            homes.entry(likeness(new)).and_modify(|it| *it = None).or_insert(Some((family, place)));
        }
    }
    let unpaired = |it: &mut Changes| Vec::from_iter(it.fresh.drain(..).map(Some));
    let mut fresh = Vec::from_iter(all.iter_mut().map(unpaired));
    for changes in all.iter_mut() {
        for old in std::mem::take(&mut changes.gone) {
            let home = homes.get(&likeness(&old)).copied().flatten().filter(|_| old.is_spendable);
            match home.and_then(|(family, place)| fresh[family][place].take()) {
                Some(new) => changes.pairs.push((old, new)),
                None => changes.gone.push(old),
            }
        }
    }
    for (changes, left) in all.iter_mut().zip(fresh) {
        changes.fresh.extend(left.into_iter().flatten());
    }
}

/// Away from its own node, a row must both do the same and have like words. With only one of the
/// two, it becomes a suspect in the new row's node, so that the writer is asked.
fn find_reworded(all: &mut [Changes], renames: &Renames) {
    let risky = |side: fn(&Changes) -> &Vec<Passage>| -> Vec<(usize, Passage)> {
        let rows = all.iter().enumerate().flat_map(|(family, changes)| {
            side(changes)
                .iter()
                .filter(|it| it.could_pay_twice())
                .map(move |it| (family, it.clone()))
        });
        rows.collect()
    };
    let (gone, fresh) = (risky(|it| &it.gone), risky(|it| &it.fresh));
    let [before, after] = [&gone, &fresh]
        .map(|rows| Vec::from_iter(rows.iter().map(|it| it.1.wording.with_present_names(renames))));
    for (one, other) in pair_up(&before, &after) {
        let ((from, old), (to, new)) = (gone[one].clone(), fresh[other].clone());
        let words = |it: &Wording| [Wording { substance: String::new(), ..it.clone() }];
        let is_same = before[one].substance == after[other].substance
            && old.is_dialog == new.is_dialog
            && !pair_up(&words(&before[one]), &words(&after[other])).is_empty();
        match is_same {
            _ if from == to => {}
            true => {
                all[from].gone.retain(|it| (&it.holder, &it.line) != (&old.holder, &old.line));
                all[to].fresh.retain(|it| (&it.holder, &it.line) != (&new.holder, &new.line));
                all[from].pairs.push((old, new));
            }
            false => all[to].gone.push(old),
        }
    }
}

/// Returns a name that stands for the row's npc, its words and what it does.
fn removal_of(passage: &Passage) -> FullName {
    let npc = passage.holder.folded().split('.').next().filter(|_| passage.is_dialog);
    let Wording { text, substance } = &passage.wording;
    let hash = stable_hash(&[npc.unwrap_or_default(), text, substance].join("\n"));
    FullName::new(NameKind::Line, &Name::new(&format!("{REMOVED}{:012x}", hash >> 16)))
}

/// A writer may cut a row, save the sheet, and only then paste it. So the database notes the key of
/// each row that has gone, until the same row comes back. `keys` are those of the rows that there
/// are now.
pub(super) fn across_builds(
    all: &[Changes],
    earlier: &mut Vec<Rename>,
    keys: &FxHashSet<&Name>,
    renames: &Renames,
) -> Vec<Rename> {
    let is_removal = |it: &mut Rename| it.from.name.folded().starts_with(REMOVED);
    let removals = earlier.extract_if(.., is_removal);
    let mut removed =
        FxHashMap::from_iter(removals.map(|it| (it.from, renames.of(NameKind::Line, &it.to))));
    removed.retain(|_, old| !keys.contains(old));
    let rename = |(from, to)| Rename { from, to, is_stated: false };
    let mut found = Vec::new();
    for new in all.iter().flat_map(|it| &it.fresh).filter(|it| it.could_pay_twice()) {
        let moved = key(new).and_then(|new_key| Some((removed.remove(&removal_of(new))?, new_key)));
        found.extend(
            moved.map(|(old, new)| rename((FullName::new(NameKind::Line, &old), new.clone()))),
        );
    }
    for old in all.iter().flat_map(|it| &it.gone).filter(|it| it.could_pay_twice()) {
        removed.extend(
            key(old).filter(|it| !keys.contains(it)).map(|it| (removal_of(old), it.clone())),
        );
    }
    found.into_iter().chain(removed.into_iter().map(rename)).collect()
}
