//! Lets the saves of a released game follow later sheets.
//!
//! The `was` column tells of renamed things. Reworded lines are found by comparing the sheets with
//! the database that was last built from them, which also hands on all that earlier builds found.

mod changes;
mod moves;
mod names;
mod rewording;
mod stated;
mod vanished;

use std::collections::BTreeMap;

use grs_core::database::{Database, FullName, Rename, Renames};

use crate::diagnostic::{Code, Diagnostic, Fault, Place, Report};
use crate::draft::Draft;
use crate::files::{Folder, path_in, read_whole};
use crate::stored;
use names::names_in;

/// Returns the text of the folder's own `.tres`, or else of one that is left from before the folder
/// was renamed.
pub(crate) fn last_text(folder: &impl Folder) -> Result<Option<String>, Fault> {
    let (own, mut names) = (folder.database_name(), folder.file_names().unwrap_or_default());
    names.retain(|name| name.ends_with(".tres"));
    names.sort_by_key(|name| (*name != own, name.clone()));
    for name in names {
        match read_whole(folder, &name) {
            Ok(bytes) => {
                let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
                if stored::is_generated(&text) {
                    return Ok(Some(text));
                }
            }
            // A build that went on without the file would lose its former names.
            Err(fault) if name == own && fault.code() == Code::Unreadable => return Err(fault),
            Err(_) => {}
        }
    }
    Ok(None)
}

fn last_build(folder: &impl Folder, report: &mut Report) -> Option<Database> {
    let path = path_in(folder, &folder.database_name());
    let file = last_text(folder).map_err(|fault| report.add(Place::file(&path), fault)).ok()??;
    let renames = stored::renames::salvage(&file);
    let contents = stored::contents_of(file.into_bytes());
    let whole = contents.and_then(|(version, text)| stored::decode("", version, &text).ok());
    Some(whole.unwrap_or(Database { renames, ..Database::default() }))
}

fn target(Rename { from, to, .. }: &Rename) -> FullName {
    from.renamed(to)
}

/// Gives the database its renames, and tells the writer of whatever old saves cannot follow.
pub(crate) fn follow(draft: &mut Draft, folder: &impl Folder, report: &mut Report) {
    let last = last_build(folder, report);
    let last = last.as_ref();
    draft.database.renames = stated::read(draft, last, report);
    // A row with an error may be missing from the draft, and would seem to have vanished.
    let is_whole = !draft.has_lost_sheets() && !report.diagnostics.iter().any(Diagnostic::is_error);
    let Some(last) = last.filter(|_| is_whole) else { return };

    // A name that the writer has taken out of a `was` cell is withdrawn. One whose row has been
    // renamed again still leads there.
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
        &folder.path(),
        report,
    );
}
