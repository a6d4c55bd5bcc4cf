//! Finds a project's files by their paths, in the same way on every system.

use std::path::{Path, PathBuf};

use grs_core::Name;
use rustc_hash::FxHashMap;

use crate::table::raw::composed;

/// Each spelling of a name in a folder, with the place that it leads to.
type Listing = FxHashMap<Name, Vec<(String, PathBuf)>>;

pub struct ProjectFiles {
    root: PathBuf,
    listings: FxHashMap<PathBuf, Listing>,
}

impl ProjectFiles {
    pub fn below(root: PathBuf) -> Self {
        Self { root, listings: FxHashMap::default() }
    }

    /// Returns a path such as `res://voice/hi.ogg` in the case that its file has, or `None` if there
    /// is no such file in any case. Asking the system would not do, since some ignore case.
    pub fn spelling(&mut self, path: &str) -> Option<String> {
        let relative = path.strip_prefix("res://").unwrap_or(path);
        let (mut spelt, mut place) =
            (path[..path.len() - relative.len()].to_owned(), self.root.clone());
        for part in relative.split_inclusive(['/', '\\']) {
            let name = part.trim_end_matches(['/', '\\']);
            if ["", ".", ".."].contains(&name) {
                spelt.push_str(part);
                place.push(name);
                continue;
            }
            let listing = self.listings.entry(place).or_insert_with_key(|folder| list(folder));
            let spellings = listing.get(&Name::new(name))?;
            let (real, inner) = spellings.iter().find(|it| it.0 == name).or(spellings.first())?;
            spelt.extend([real, &part[name.len()..]]);
            place = inner.clone();
        }
        place.is_file().then_some(spelt)
    }
}

fn list(folder: &Path) -> Listing {
    let mut listing = Listing::default();
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = composed(&entry.file_name().to_string_lossy()).into_owned();
        listing.entry(Name::new(&name)).or_default().push((name, entry.path()));
    }
    listing
}
