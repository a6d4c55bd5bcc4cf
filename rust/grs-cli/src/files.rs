//! Writing files so that nothing is lost if it fails half way.

use std::io::{self, Write};
use std::path::Path;

use crate::failure::Failure;

/// Makes the folders on the way. A file that is there keeps its permissions.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Failure> {
    replace(path, contents.as_ref()).map_err(|error| {
        Failure::file(
            path,
            format!("this cannot be written: {error}; is it open in another program?"),
        )
    })
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let Some(existing) = path.metadata().ok().filter(|it| it.is_file()) else {
        path.parent().map(std::fs::create_dir_all).transpose()?;
        return std::fs::write(path, contents);
    };
    if existing.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let target = path.canonicalize()?;
    let mut file = tempfile::NamedTempFile::new_in(target.parent().unwrap_or(&target))?;
    file.write_all(contents)?;
    file.as_file().set_permissions(existing.permissions())?;
    file.persist(target)?;
    Ok(())
}
