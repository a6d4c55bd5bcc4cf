//! The `was` column.
//!
//! One row can name several things, as a quest's first row names the quest and a stage. A former
//! name is that of whichever had it in the last build. If that does not tell, it is taken for each.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use grs_core::database::{Database, FullName, NameKind, Rename};
use grs_core::{Name, line_keys};
use rustc_hash::{FxHashMap, FxHashSet};

use super::names::names_in;
use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::draft::Draft;
use crate::registry::LAYER_IMPORTS;
use crate::schema::WAS;
use crate::syntax::{self, split_list, unquoted};
use crate::table::{Record, Sheet};

type RowKey<'a> = (&'a str, &'a str, u32);

fn key<'a>(row: &Record<'a>) -> RowKey<'a> {
    (&row.sheet.path, &row.sheet.tab, row.row.number)
}

/// A former name of something on a row.
struct FormerName<'a> {
    from: FullName,
    to: Name,
    row: Record<'a>,
    /// Whether the name may as well be that of something else on the row.
    is_a_guess: bool,
}

/// Returns what a row names, the outermost thing first.
fn things_on(row: Record, rule: Option<&Name>, line: Option<&Name>) -> Vec<FullName> {
    let spec = row.sheet.kind.spec;
    let Some(kind) = spec.saved_as else { return Vec::new() };
    let owner = syntax::spaced_name(row.owner).unwrap_or_else(|_| row.owner.into());
    let name = if row.sheet.is_nameless() { rule } else { row.key().map(|_| &owner) };
    let named = name.map(|name| FullName::new(kind, name));
    let part = spec.parts.as_ref().and_then(|parts| {
        Some(FullName::within(parts.saved_as, &owner, &row.text(parts.column)?.into()))
    });
    let line = line.map(|key| FullName::new(NameKind::Line, key));
    [named, part, line].into_iter().flatten().collect()
}

/// A name that may have spaces needs no quotes, so several of those have commas between them.
fn names_in_cell(text: &str, kind: NameKind) -> Vec<Name> {
    let may_have_spaces = matches!(kind, NameKind::Character | NameKind::Concept);
    let items = text
        .split([',', ';', '|', '\n', '、', '，', '；'])
        .map(str::trim)
        .filter(|it| !it.is_empty());
    let words = items.flat_map(|item| {
        match may_have_spaces && !item.contains(grs_core::database::QUOTES) {
            true => vec![item],
            false => split_list(item).collect(),
        }
    });
    words.map(|word| Name::new(unquoted(word).as_deref().unwrap_or(word))).collect()
}

fn shown(FullName { kind, name, .. }: &FullName) -> String {
    format!("the {} {}", kind.as_str(), Shown(name.as_str()))
}

pub(super) fn read(draft: &Draft, last: Option<&Database>, report: &mut Report) -> Vec<Rename> {
    let defined = LazyCell::new(|| names_in(&draft.database));
    let once_known = LazyCell::new(|| {
        let names = last.into_iter().flat_map(|it| {
            names_in(it).into_iter().chain(it.renames.iter().map(|it| it.from.clone()))
        });
        FxHashSet::from_iter(names.map(|it| (it.kind, it.name)))
    });
    let lines = LazyCell::new(|| {
        let groups = draft.database.groups.iter().zip(&draft.group_rows).rev();
        FxHashMap::from_iter(
            groups.flat_map(|(group, rows)| rows.lines.iter().map(key).zip(line_keys(group))),
        )
    });
    let rules = LazyCell::new(|| {
        let names = draft.database.rules.iter().map(|rule| &rule.name);
        FxHashMap::from_iter(draft.rule_rows.iter().map(key).zip(names))
    });
    let mut readings: BTreeMap<FullName, Vec<FormerName>> = BTreeMap::new();
    for row in draft.sheets().iter().flat_map(Sheet::records).filter(|row| !row.is_switched_off()) {
        let Some(text) = row.text(WAS) else { continue };
        let mut by_name: BTreeMap<Name, Vec<&FullName>> = BTreeMap::new();
        let things = things_on(row, rules.get(&key(&row)).copied(), lines.get(&key(&row)));
        for thing in things.iter().filter(|it| !it.name.as_str().starts_with('#')) {
            let names =
                names_in_cell(text, thing.kind).into_iter().filter(|name| *name != thing.name);
            let fits = |name: &Name| thing.kind == NameKind::Line || !name.as_str().contains(':');
            names.filter(fits).for_each(|name| by_name.entry(name).or_default().push(thing));
        }
        if things.is_empty() && row.sheet.kind.spec.has_steps {
            let fault =
                Fault::new(Code::BadWas, "this row names nothing that could have had another name");
            report.add(row.place(WAS), fault.help("move it to the row that has the new name"));
        }
        for (name, mut things) in by_name {
            let was_known = |thing: &&FullName| once_known.contains(&(thing.kind, name.clone()));
            if things.iter().any(was_known) {
                things.retain(was_known);
            } else if things.len() > 1 {
                things.retain(|thing| thing.kind != NameKind::Line);
            }
            let free =
                Vec::from_iter(things.iter().filter(|it| !defined.contains(&it.renamed(&name))));
            if let (Some(thing), true) = (things.last(), free.is_empty()) {
                let cause = format!(
                    "{} still exists, so a save could mean either that or this row",
                    shown(&thing.renamed(&name))
                );
                let help = "give the other row a name that has never been used, or take the name out of this cell";
                report.add(row.place(WAS), Fault::new(Code::BadWas, cause).help(help));
            }
            for thing in &free {
                let is_a_guess = free.last() != Some(thing);
                let reading = FormerName {
                    from: thing.renamed(&name),
                    to: thing.name.clone(),
                    row,
                    is_a_guess,
                };
                readings.entry(reading.from.clone()).or_default().push(reading);
            }
        }
    }
    let settled = readings.into_values().filter_map(|rivals| settle(rivals, report));
    settled.flat_map(|reading| with_implied(reading, &defined)).collect()
}

/// Picks one of the rows that claim a former name, since only one can have had it.
fn settle<'a>(mut rivals: Vec<FormerName<'a>>, report: &mut Report) -> Option<FormerName<'a>> {
    if rivals.iter().any(|it| it.to != rivals[0].to) {
        rivals.retain(|it| !it.is_a_guess);
    }
    let mut rivals = rivals.into_iter();
    let first = rivals.next()?;
    for other in rivals.filter(|other| other.to != first.to) {
        let cause =
            format!("{} also lists {} as a former name", first.row.place(WAS), shown(&first.from));
        let help = "keep the name on the row that old saves should follow";
        report.add(other.row.place(WAS), Fault::new(Code::BadWas, cause).help(help));
    }
    Some(first)
}

/// Returns the rename and those that go with it: a rule with lines of its own is a group too, and a
/// question is both.
fn with_implied(
    FormerName { from, to, .. }: FormerName,
    defined: &FxHashSet<FullName>,
) -> Vec<Rename> {
    let stored = LAYER_IMPORTS
        .iter()
        .filter(|_| from.kind == NameKind::Fact)
        .find_map(|layer| layer.saved_name_of(&from.name).zip(layer.saved_name_of(&to)));
    if let Some((name, to)) = stored {
        return vec![Rename { from: from.renamed(&name), to, is_stated: true }];
    }
    let kinds = match from.kind {
        NameKind::Rule => &[NameKind::Group][..],
        NameKind::Question => &[NameKind::Rule, NameKind::Group],
        _ => &[],
    };
    let is_renamed = |it: &FullName| defined.contains(&it.renamed(&to)) && !defined.contains(it);
    let companions = kinds.iter().map(|&kind| FullName::new(kind, &from.name)).filter(is_renamed);
    companions
        .chain([from.clone()])
        .map(|from| Rename { from, to: to.clone(), is_stated: true })
        .collect()
}
