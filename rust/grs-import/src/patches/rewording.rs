//! Lines that have no `id` go by their words, so a reworded one has a new key. This finds its old
//! one.

use std::sync::Arc;

use grs_core::database::{
    Database, FullName, NameKind, Passage, Rename, Renames, pair_up, silent_key,
};
use grs_core::{Name, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::changes::{Changes, key};
use super::moves;
use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::draft::Draft;
use crate::sheets::responses::RESPONSE;

/// How many of the rows that have gone a message lists.
const MOST_SUSPECTS: usize = 5;

/// `is_stated` says whether a `was` cell has named a line.
fn compare(
    mut old: Vec<Passage>,
    new: Vec<Passage>,
    renames: &Renames,
    is_stated: impl Fn(&Name) -> bool,
) -> Changes {
    let mut new = Vec::from_iter(new.into_iter().map(Some));
    let known = new
        .iter()
        .flatten()
        .enumerate()
        .filter(|(_, it)| it.has_id || key(it).is_some_and(&is_stated));
    let known =
        FxHashMap::from_iter(known.filter_map(|(place, it)| Some((key(it)?.clone(), place))));
    let mut pairs = Vec::new();
    old.retain(|passage| {
        let same = key(passage).and_then(|key| new[*known.get(key)?].take());
        same.map(|same| pairs.push((passage.clone(), same))).is_none()
    });
    let new = Vec::from_iter(new.into_iter().flatten());
    let [before, after] = [&old, &new]
        .map(|all| Vec::from_iter(all.iter().map(|it| it.wording.with_present_names(renames))));
    let found = pair_up(&before, &after);
    let [mut old, mut new] = [old, new].map(|all| Vec::from_iter(all.into_iter().map(Some)));
    pairs.extend(
        found.into_iter().filter_map(|(one, other)| old[one].take().zip(new[other].take())),
    );
    Changes {
        pairs,
        gone: old.into_iter().flatten().collect(),
        fresh: new.into_iter().flatten().collect(),
    }
}

/// Returns a row's name without the number that tells rows with the same words apart.
fn unnumbered(name: &Name) -> &str {
    let is_number = |tail: &str| tail.len() < 6 && tail.bytes().all(|it| it.is_ascii_digit());
    name.folded()
        .rsplit_once('.')
        .filter(|(_, tail)| is_number(tail))
        .map_or(name.folded(), |it| it.0)
}

/// Rows of dialog with the same words are numbered in order, so one could come by a name that saves
/// know another by. Each keeps its own number, or else gets a name that no row has ever had.
fn lasting_names(all: &[Changes], database: &Database, renames: &Renames) -> FxHashMap<Name, Name> {
    let olds = all.iter().flat_map(|it| it.pairs.iter().map(|pair| &pair.0).chain(&it.gone));
    let earlier = FxHashSet::from_iter(olds.map(|it| &it.holder));
    let mut former = FxHashMap::default();
    for Rename { from, .. } in database.renames.iter().filter(|it| it.from.kind == NameKind::Line) {
        let holder = from.name.as_str().split_once(':').map(|it| Name::new(it.0));
        former.extend(holder.map(|holder| (holder, from.name.clone())));
    }
    let mut in_use = FxHashSet::from_iter(database.rules.iter().map(|rule| rule.name.clone()));
    let mut lasting = FxHashMap::default();
    for changes in all {
        let rows = changes
            .pairs
            .iter()
            .map(|(old, new)| (Some(old), new))
            .chain(changes.fresh.iter().map(|it| (None, it)));
        for (old, new) in rows.filter(|(_, new)| new.is_dialog) {
            let is_anothers = |name: &Name| {
                let heir = former.get(name).map(|key| renames.of(NameKind::Line, key));
                earlier.contains(name) || heir.is_some_and(|heir| old.and_then(key) != Some(&heir))
            };
            let name = match old.map(|old| &old.holder) {
                Some(own) if unnumbered(own) == unnumbered(&new.holder) => Some(own.clone()),
                _ if is_anothers(&new.holder) => {
                    let mut numbered =
                        (2..).map(|it| Name::new(&format!("{}.{it}", unnumbered(&new.holder))));
                    numbered.find(|name| !is_anothers(name) && in_use.insert(name.clone()))
                }
                _ => None,
            };
            lasting.extend(
                name.filter(|name| *name != new.holder).map(|name| (new.holder.clone(), name)),
            );
        }
    }
    lasting
}

impl Draft<'_> {
    fn rename_rows(&mut self, names: &FxHashMap<Name, Name>) {
        let reply = |name: &Name| Name::new(&format!("{name}.reply"));
        let mut all = names.clone();
        all.extend(names.iter().map(|(from, to)| (reply(from), reply(to))));
        let rename = |name: &mut Name| *name = all.get(name).unwrap_or(name).clone();
        for rule in self
            .database
            .rules
            .iter_mut()
            .filter(|it| names.contains_key(&it.name))
            .map(Arc::make_mut)
        {
            rule.groups.iter_mut().chain([&mut rule.name]).for_each(rename);
        }
        let groups = self.database.groups.iter_mut().filter(|group| all.contains_key(&group.name));
        groups.for_each(|group| rename(&mut Arc::make_mut(group).name));
        let nodes = self.database.story.dialogs.iter_mut().flat_map(|dialog| &mut dialog.nodes);
        nodes.for_each(|node| node.change_steps(|step| rename(&mut step.rule)));
        let renamed =
            names.iter().filter_map(|(from, to)| Some((to.clone(), *self.made_rules.get(from)?)));
        let renamed = Vec::from_iter(renamed);
        self.made_rules.extend(renamed);
    }
}

fn doubt(new: &Passage, gone: &[Passage]) -> Option<Fault> {
    let suspects =
        Vec::from_iter(gone.iter().filter(|it| it.could_pay_twice()).take(MOST_SUSPECTS));
    let nearest =
        grs_core::nearest(&new.wording.text, suspects.iter().map(|it| it.wording.text.as_str()));
    let old =
        suspects.iter().find(|it| Some(it.wording.text.as_str()) == nearest).or(suspects.first())?;
    let cause = format!(
        "this may be {} from the last build with new wording, so a player who has had that row may get it again",
        Shown(&old.wording.text)
    );
    let keys = Vec::from_iter(
        suspects
            .iter()
            .filter_map(|it| Some(format!("`{}` for {}", key(it)?, Shown(&it.wording.text)))),
    );
    let help =
        format!("if it is an earlier row, write that row's key under `was`: {}", keys.join(", "));
    new.could_pay_twice().then(|| Fault::new(Code::RewordedRow, cause).help(help))
}

fn twin() -> Fault {
    let cause = "this line had the same words as another of its group, and saves cannot tell which of them was spent";
    Fault::new(Code::RewordedRow, cause)
        .help("undo the change, run `grs lines --fill-ids`, and make it again")
}

/// Returns the passage under the names that it has come to have since.
fn brought_up_to_date(mut passage: Passage, renames: &Renames) -> Passage {
    passage.holder = renames.of(NameKind::Group, &passage.holder);
    passage.line.iter_mut().for_each(|(_, key)| *key = renames.of(NameKind::Line, key));
    passage
}

/// Returns the renames that lead from the last build's keys to the draft's.
pub(super) fn follow(draft: &mut Draft, last: &Database, report: &mut Report) -> Vec<Rename> {
    let (renames, mut families) = (Renames::link(&[&draft.database]), draft.database.passages());
    let stated =
        draft.database.renames.iter().filter(|it| it.is_stated && it.from.kind == NameKind::Line);
    let stated = FxHashSet::from_iter(stated.map(|it| it.to.clone()));
    let mut all = Vec::from_iter(last.passages().into_iter().map(|(family, old)| {
        let new = families.remove(&renames.of(NameKind::Group, &family)).unwrap_or_default();
        let old = old.into_iter().map(|it| brought_up_to_date(it, &renames)).collect();
        compare(old, new, &renames, |key| stated.contains(key))
    }));
    all.extend(families.into_values().map(|fresh| Changes { fresh, ..Changes::default() }));
    moves::find(&mut all, &renames);

    let lasting = lasting_names(&all, &draft.database, &renames);
    draft.rename_rows(&lasting);
    for new in all
        .iter_mut()
        .flat_map(|it| it.pairs.iter_mut().map(|pair| &mut pair.1).chain(&mut it.fresh))
    {
        let Some(name) = lasting.get(&new.holder) else { continue };
        for (_, key) in new.line.iter_mut().filter(|_| !new.has_id) {
            *key = Name::new(&key.folded().replacen(new.holder.folded(), name.folded(), 1));
        }
        new.holder = name.clone();
    }

    let keys = all.iter().flat_map(|it| it.pairs.iter().map(|pair| &pair.1).chain(&it.fresh));
    let keys = FxHashSet::from_iter(keys.filter_map(key));
    let limited =
        draft.database.rules.iter().filter(|rule| rule.once || rule.cooldown != Span::ZERO);
    let limited = FxHashSet::from_iter(limited.map(|rule| &rule.name));
    let (mut found, mut doubts) = (Vec::new(), Vec::new());
    for Changes { pairs, gone, fresh } in &all {
        for (old, new) in pairs.iter().filter(|(old, _)| old.is_spendable) {
            let rename = |kind, from, to: &Name| Rename {
                from: FullName::new(kind, from),
                to: to.clone(),
                is_stated: false,
            };
            if old.holder != new.holder && new.is_dialog && limited.contains(&new.holder) {
                found.push(rename(NameKind::Rule, &old.holder, &new.holder));
            }
            let [from, to] =
                [old, new].map(|it| key(it).cloned().unwrap_or_else(|| silent_key(&it.holder)));
            let has_words = key(old).or(key(new)).is_some();
            match Some((&from, &to)).filter(|_| has_words && from != to) {
                Some((from, _)) if keys.contains(from) => {
                    doubts.extend(new.pays.then(|| (new, twin())))
                }
                Some((from, to)) => found.push(rename(NameKind::Line, from, to)),
                None => {}
            }
        }
        doubts.extend(fresh.iter().filter_map(|new| Some((new, doubt(new, gone)?))));
    }
    found.extend(moves::across_builds(&all, &mut draft.database.renames, &keys, &renames));
    let rows = FxHashMap::from_iter(
        draft.database.groups.iter().map(|it| &it.name).zip(&draft.group_rows),
    );
    for (new, fault) in doubts {
        let row = new.line.as_ref().and_then(|(index, _)| rows.get(&new.holder)?.lines.get(*index));
        row.into_iter().for_each(|row| report.add(row.place(RESPONSE), fault.clone()));
    }
    found
}
