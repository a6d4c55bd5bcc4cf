//! Writes a file whole or not at all. Every file that GRS writes goes through here.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

/// Replaces the file in one step, once the new contents are whole on the disk. A file that is there
/// keeps its permissions, and a symbolic link keeps its target.
pub fn write_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    write_if(path, contents, || Ok(true)).map(drop)
}

/// Replaces a file that someone else may save at any moment. Returns false, and writes nothing, if
/// the file no longer holds `before`.
pub fn replace_file(path: &Path, before: &[u8], contents: &[u8]) -> io::Result<bool> {
    let stamp = || path.metadata().map(|it| (it.len(), it.modified().ok()));
    // Reading takes a while, so the stamp covers a save that starts meanwhile.
    write_if(path, contents, || {
        let earlier = stamp()?;
        Ok(fs::read(path)? == before && stamp()? == earlier)
    })
}

/// Asks `is_wanted` at the last moment, when the new contents are on the disk.
fn write_if(
    path: &Path,
    contents: &[u8],
    is_wanted: impl FnOnce() -> io::Result<bool>,
) -> io::Result<bool> {
    let existing = path.metadata().ok();
    match &existing {
        // A device such as `/dev/stdout` must not be replaced by a file.
        Some(it) if !it.is_file() => return fs::write(path, contents).map(|()| true),
        // Version control makes a file read-only until someone has checked it out.
        Some(it) if it.permissions().readonly() => {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
        }
        // A link whose target is missing has nothing to lose, and must stay a link.
        None if path.is_symlink() => return fs::write(path, contents).map(|()| true),
        _ => {}
    }
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    // The crate's own way to create a file would make it private to the user.
    let mut draft = tempfile::Builder::new()
        .make_in(target.parent().unwrap_or(&target), |draft| fs::File::create_new(draft))?;
    draft.as_file_mut().write_all(contents)?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.as_file().sync_all()?;
    if !is_wanted()? {
        return Ok(false);
    }
    draft.persist(target).map(|_| true).map_err(io::Error::from)
}
