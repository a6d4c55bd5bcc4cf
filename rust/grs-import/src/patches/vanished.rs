//! Tells the writer of a name that saves can hold, and that the last build had and this one lacks.

use std::collections::BTreeSet;

use grs_core::database::{Database, FullName, NameKind, Renames};
use grs_core::{Name, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::checks::mentions;
use crate::diagnostic::{Code, Fault, Place, Report, Shown};
use crate::draft::{Draft, Names};
use crate::registry::LAYER_IMPORTS;

/// Returns the names under which a game with this database may have saved anything.
fn saved_names(database: &Database) -> BTreeSet<FullName> {
    let is_always_saved =
        |it: &FullName| !matches!(it.kind, NameKind::Rule | NameKind::Group | NameKind::Concept);
    let mut names = BTreeSet::from_iter(database.names().into_iter().filter(is_always_saved));
    let nodes = database.story.dialogs.iter().flat_map(|dialog| &dialog.nodes);
    let rows = FxHashSet::from_iter(nodes.flat_map(|node| node.steps()).map(|step| &step.rule));
    let groups =
        database.passages().into_iter().filter(|(_, it)| it.iter().all(|it| !it.is_dialog));
    let mut groups = BTreeSet::from_iter(groups.map(|(name, _)| name));
    for rule in database.rules.iter().filter(|rule| !rows.contains(&rule.name)) {
        if groups.remove(&rule.name) || rule.once || rule.cooldown != Span::ZERO {
            names.insert(FullName::new(NameKind::Rule, &rule.name));
        }
    }
    let is_saved_otherwise =
        |fact: &Name| LAYER_IMPORTS.iter().any(|it| it.saved_name_of(fact).is_some());
    names.retain(|it| it.kind != NameKind::Fact || !is_saved_otherwise(&it.name));
    names.extend(groups.iter().map(|group| FullName::new(NameKind::Group, group)));
    let steps = database.behaviours.iter().flat_map(|behaviour| &behaviour.steps);
    let writes = database.writes().chain(steps.flat_map(|it| &it.object_writes));
    let facts =
        writes.map(|write| write.fact.clone()).chain(database.effects().filter_map(|effect| {
            Some(LAYER_IMPORTS.iter().find_map(|layer| layer.fact_written(effect))?.0)
        }));
    names.extend(facts.map(|fact| FullName::new(NameKind::Fact, &fact)));
    names.extend(database.renames.iter().filter(|it| it.is_stated).map(|it| it.from.clone()));
    names
}

/// Returns the cell of everything that could be the new name of something.
fn cells<'a>(draft: &'a Draft) -> FxHashMap<FullName, Place<'a>> {
    let mut cells = FxHashMap::default();
    for mention in mentions::gather(draft).facts.into_iter().rev() {
        cells.insert(FullName::new(NameKind::Fact, &mention.fact), mention.place);
    }
    for (fact, place) in LAYER_IMPORTS.iter().flat_map(|layer| layer.other_writes(draft)) {
        cells.insert(FullName::new(NameKind::Fact, fact), place);
    }
    let mut add = |kind, owner: Option<&Name>, names: &Names<'a>| {
        let full = |name: &Name| FullName { kind, owner: owner.cloned(), name: name.clone() };
        let own = names.defined.iter().filter(|(name, _)| !draft.made_rules.contains_key(name));
        cells.extend(own.map(|(name, &place)| (full(name), place)));
    };
    // A character may have rows in several sheets, and the earliest sheet's cell is kept.
    for of_kind in draft.kinds().iter().rev() {
        let spec = of_kind.spec;
        spec.saved_as.into_iter().for_each(|kind| add(kind, None, &of_kind.names));
        if let Some(parts) = &spec.parts {
            for (owner, outline) in &of_kind.outlines {
                add(parts.saved_as, Some(owner), &outline.part_names);
            }
        }
    }
    cells
}

/// Reports each name of the `last` build that is not among the `defined` names of the draft.
pub(super) fn check(
    draft: &Draft,
    (last, defined): (&Database, &FxHashSet<FullName>),
    renames: &Renames,
    folder: &str,
    report: &mut Report,
) {
    let earlier = saved_names(last);
    let mut vanished = BTreeSet::from_iter(earlier.iter().map(|it| renames.follow(it)));
    // The parts of an npc or a quest that has gone are not told of one by one.
    let has_owner = |it: &FullName| {
        it.kind
            .owner()
            .zip(it.owner.as_ref())
            .is_none_or(|(kind, owner)| defined.contains(&FullName::new(kind, owner)))
    };
    vanished.retain(|it| !defined.contains(it) && has_owner(it));
    if vanished.is_empty() {
        return;
    }
    let (cells, mut known) = (cells(draft), last.names());
    known.extend(earlier);
    let known = FxHashSet::from_iter(known.iter().map(|it| renames.follow(it)));
    let mut fresh = Vec::from_iter(cells.iter().filter(|(name, _)| !known.contains(name)));
    // A fact that the sheets only test may have been there all along.
    let saved = saved_names(&draft.database);
    fresh.retain(|(name, _)| name.kind != NameKind::Fact || saved.contains(name));
    // The group of a reply has its name among the rules' too.
    fresh.retain(|(name, _)| name.kind != NameKind::Rule || defined.contains(name));
    fresh.sort_by_key(|&(name, _)| name);
    for gone in vanished.iter().filter(|it| !cells.contains_key(it)) {
        let family = |it: &FullName| (it.kind, &it.owner).cmp(&(gone.kind, &gone.owner));
        let alike = &fresh[fresh.partition_point(|it| family(it.0).is_lt())
            ..fresh.partition_point(|it| family(it.0).is_le())];
        let nearest = report.nearest(gone.name.as_str(), alike.iter().map(|it| it.0.name.as_str()));
        let successor = nearest
            .and_then(|nearest| alike.iter().find(|it| it.0.name.as_str() == nearest))
            .or(alike.first());
        let (kind, name) = (gone.kind.as_str(), Shown(gone.name.as_str()));
        let owner =
            gone.owner.as_ref().map(|it| format!(" of {}", Shown(it.as_str()))).unwrap_or_default();
        let cause = format!(
            "the {kind} {name}{owner} is gone since the last build, and players' saves may hold it"
        );
        let row = if gone.kind == NameKind::Fact { "its row in a facts sheet" } else { "its row" };
        let help = match successor {
            Some((successor, _)) => format!(
                "if it is now {}, write {name} under `was` on {row}",
                Shown(successor.name.as_str())
            ),
            None => format!("if it has a new name, write {name} under `was` on {row}"),
        };
        let place = successor.map_or(Place::file(folder), |&(_, &place)| place);
        report.add(place, Fault::new(Code::VanishedName, cause).help(help));
    }
}
