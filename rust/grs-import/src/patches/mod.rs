//! Lets the saves of a released game follow later sheets.
//!
//! The `was` column tells of renamed things. Reworded lines are found by comparing the sheets with the
//! database that was last built from them, which also hands on all that earlier builds found.

mod moves;
mod rewording;
mod stated;
pub(crate) mod stored;
mod vanished;

use std::collections::BTreeMap;

use grs_core::database::{Database, FullName, NameKind, Rename, Renames, silent_key};
use grs_core::line_keys;
use rustc_hash::FxHashSet;

use crate::diagnostic::{Diagnostic, Report};
use crate::files::{Contents, Folder, read_whole};
use crate::read::Draft;

/// The folder's own `.tres`, or else one that is left from before the folder was renamed.
pub(crate) fn last_build(folder: &impl Folder) -> Option<Database> {
    let (own, mut names) = (folder.database_name(), folder.file_names().ok()?);
    names.retain(|name| name.ends_with(".tres"));
    names.sort_by_key(|name| (*name != own, name.clone()));
    let text = |name: &String| {
        Some(String::from_utf8_lossy(&read_whole(folder, name).ok()?).replace("\r\n", "\n"))
    };
    let file = names.iter().filter_map(text).find(|text| crate::stored::is_generated(text))?;
    let renames = stored::salvage(&file);
    let contents = crate::stored::contents_of(file.into_bytes());
    let whole = contents.and_then(|(version, text)| crate::stored::decode("", version, &text).ok());
    Some(whole.unwrap_or(Database { renames, ..Database::default() }))
}

/// All that a save can name, lines included.
fn names_in(database: &Database) -> FxHashSet<FullName> {
    let keys = database.groups.iter().flat_map(|group| line_keys(group));
    let silent = database.rules.iter().filter(|rule| rule.once).map(|rule| silent_key(&rule.name));
    let mut names = database.names();
    names.extend(keys.chain(silent).map(|key| FullName::new(NameKind::Line, &key)));
    names
}

fn target(Rename { from, to, .. }: &Rename) -> FullName {
    from.renamed(to)
}

/// Gives the database its renames, and tells the writer of whatever old saves cannot follow.
pub(crate) fn follow<'a>(draft: &mut Draft<'a>, contents: &'a Contents, report: &mut Report) {
    let last = contents.last_build.as_ref();
    draft.database.renames = stated::read(draft, &contents.sheets, last, report);
    // A row with an error may be missing from the draft, and would seem to have vanished.
    let is_whole =
        contents.lost_kinds.is_empty() && !report.diagnostics.iter().any(Diagnostic::is_error);
    let Some(last) = last.filter(|_| is_whole) else { return };

    // A name that the writer has taken out of a `was` cell is withdrawn. One whose row has been renamed
    // again still leads there.
    let defined = names_in(&draft.database);
    let is_kept = |it: &&Rename| !it.is_stated || !defined.contains(&target(it));
    let handed_on =
        last.renames.iter().filter(is_kept).map(|it| Rename { is_stated: false, ..it.clone() });
    draft.database.renames.splice(..0, handed_on);
    let reworded = rewording::follow(draft, last, report);

    let defined = names_in(&draft.database);
    let (stated, earlier): (Vec<_>, Vec<_>) =
        draft.database.renames.drain(..).partition(|it| it.is_stated);
    let all =
        earlier.into_iter().chain(reworded).chain(stated).filter(|it| !defined.contains(&it.from));
    draft.database.renames =
        BTreeMap::from_iter(all.map(|it| (it.from.clone(), it))).into_values().collect();
    vanished::check(
        draft,
        (last, &defined),
        &Renames::link(&[&draft.database]),
        &contents.folder,
        report,
    );
}
