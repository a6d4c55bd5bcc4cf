//! Swaps a database when its sheets are saved, in a game that runs from the editor.
//!
//! The game watches the sheets itself, because the editor looks at files only when it has the focus,
//! and a writer goes from the spreadsheet straight to the game.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::time::{Duration, Instant, SystemTime};

use godot::classes::FileAccess;
use godot::prelude::*;

use super::GrsDatabase;
use crate::project_folder::ProjectFolder;
use crate::runtime::RUNTIME;
use crate::{files, settings};

const INTERVAL: Duration = Duration::from_millis(250);

struct Watched {
    folder: String,
    /// Holding the resource keeps Godot from reading the older `.tres` again in the next scene.
    resource: Gd<GrsDatabase>,
    stamps: BTreeMap<String, String>,
    /// The files that have held sheets, including any that the editor has not yet seen.
    sheet_files: BTreeSet<String>,
    /// Whether the last reload failed on a file that could not be read.
    is_waiting: bool,
}

// SAFETY: only `resource` is not `Send`, and a Resource's count and our cell are thread-safe.
#[expect(unsafe_code, reason = "a database may be loaded on any thread")]
unsafe impl Send for Watched {}

struct Watcher {
    folders: Vec<Watched>,
    last_poll: Option<Instant>,
}

static WATCHER: Mutex<Watcher> = Mutex::new(Watcher { folders: Vec::new(), last_poll: None });

fn with<T>(work: impl FnOnce(&mut Watcher) -> T) -> T {
    work(&mut WATCHER.lock().unwrap_or_else(std::sync::PoisonError::into_inner))
}

/// Starts to watch the sheets of a database that has just been loaded, if it is its folder's own
/// `.tres`.
pub fn watch(folder: &str, resource: &Gd<GrsDatabase>) {
    forget(folder);
    let sheets = ProjectFolder::new(&folder.into());
    if settings::live_reload() && resource.get_path() == sheets.database_path() {
        let stamps = sheets.stamps();
        let sheet_files = BTreeSet::from_iter(grs_import::survey(&sheets.imported()).sheet_files);
        let is_edited =
            |name: &String| FileAccess::get_modified_time(&sheets.file(name)) >= started_at();
        // The editor brought the `.tres` up to date as it started the game, but maybe not since.
        let may_be_stale = sheet_files.iter().any(is_edited);
        let (folder, resource) = (folder.to_owned(), resource.clone());
        let mut watched = Watched { folder, resource, stamps, sheet_files, is_waiting: false };
        if may_be_stale {
            watched.reload(&sheets);
        }
        with(|watcher| watcher.folders.push(watched));
    }
}

pub fn forget(folder: &str) {
    with(|watcher| watcher.folders.retain(|watched| watched.folder != folder));
}

pub fn clear() {
    with(|watcher| watcher.folders.clear());
}

pub fn poll() {
    with(|watcher| {
        if !watcher.folders.is_empty()
            && watcher.last_poll.is_none_or(|it| it.elapsed() >= INTERVAL)
        {
            watcher.folders.iter_mut().for_each(Watched::reload_if_changed);
            watcher.last_poll = Some(Instant::now());
        }
    });
}

/// Returns when the game started, in whole seconds like Godot's file times.
fn started_at() -> u64 {
    let running = Duration::from_millis(godot::classes::Time::singleton().get_ticks_msec());
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().saturating_sub(running).as_secs()
}

impl Watched {
    fn reload_if_changed(&mut self) {
        let folder = ProjectFolder::new(&self.folder.as_str().into());
        let stamps = folder.stamps();
        let is_freed = self.is_waiting && folder.is_readable();
        if stamps == self.stamps && !is_freed {
            return;
        }
        let before = std::mem::replace(&mut self.stamps, stamps);
        let survey = grs_import::survey(&folder.imported());
        self.sheet_files.extend(survey.sheet_files);
        self.is_waiting = survey.has_unreadable;
        if is_freed || self.sheet_files.iter().any(|name| before.get(name) != self.stamps.get(name))
        {
            self.sheet_files.retain(|name| self.stamps.contains_key(name));
            self.reload(&folder);
        }
    }

    fn reload(&mut self, folder: &ProjectFolder) {
        match self.swap(folder) {
            Ok(true) => godot_print!("GRS: reloaded {}", self.folder),
            Ok(false) => {}
            Err(why) => godot_error!("GRS: {} was not reloaded.\n{why}", self.folder),
        }
    }

    /// Compiles the sheets and loads the result. Returns whether the database has changed.
    fn swap(&mut self, folder: &ProjectFolder) -> Result<bool, String> {
        let mut compiled = GrsDatabase::compile(&folder.imported());
        self.is_waiting = compiled.bind().has_unreadable_file();
        let database = compiled.bind_mut().contents()?;
        let current = grs_import::survey(&folder.imported()).sheet_files;
        if let Some(lost) = self.sheet_files.iter().find(|name| !current.contains(name)) {
            return Err(format!("The header of {lost} is not recognised any more."));
        }
        if self.resource.bind_mut().contents().is_ok_and(|current| current == database) {
            return Ok(false);
        }
        let loaded = RUNTIME.with(|engine| engine.load(&self.folder, database.clone()));
        loaded.map_err(|error| error.to_string())?;
        files::note_database(&self.folder, self.resource.bind().is_in_project());
        self.resource.bind_mut().replace_contents(database);
        Ok(true)
    }
}
