//! Swaps a database when its sheets are saved, in a game that runs from the editor.
//!
//! The game watches the sheets itself, because the editor looks at files only when it has the focus,
//! and a writer goes from the spreadsheet straight to the game.

use std::sync::Mutex;
use std::time::{Duration, Instant, SystemTime};

use godot::classes::FileAccess;
use godot::prelude::*;
use grs_import::Folder;

use crate::classes::GrsDatabase;
use crate::project_folder::ProjectFolder;
use crate::runtime::RUNTIME;
use crate::settings;

const INTERVAL: Duration = Duration::from_millis(250);

struct Watched {
    folder: String,
    /// Holding it keeps Godot from reading the older `.tres` again in the next scene.
    resource: Gd<GrsDatabase>,
    files: Vec<File>,
}

// SAFETY: only `resource` is not `Send`, and a Resource's count and our cell are thread-safe.
#[expect(unsafe_code, reason = "a database may be loaded on any thread")]
unsafe impl Send for Watched {}

#[derive(Clone)]
struct File {
    name: String,
    /// `None` while the file is so new that another save could keep its time, which counts seconds.
    time_and_size: Option<(u64, i64)>,
    digest: String,
    is_sheet: bool,
}

struct Watcher {
    folders: Vec<Watched>,
    last_poll: Option<Instant>,
}

static WATCHER: Mutex<Watcher> = Mutex::new(Watcher { folders: Vec::new(), last_poll: None });

fn with<T>(work: impl FnOnce(&mut Watcher) -> T) -> T {
    work(&mut WATCHER.lock().unwrap_or_else(std::sync::PoisonError::into_inner))
}

/// Call when a database has been loaded. Only a folder's own `.tres` follows its sheets.
pub fn watch(folder: &str, resource: &Gd<GrsDatabase>) {
    forget(folder);
    let sheets = ProjectFolder::new(&folder.into()).into_imported();
    if settings::live_reload() && resource.get_path() == sheets.database_path() {
        let files = look(&sheets, &[]);
        let is_edited =
            |file: &File| FileAccess::get_modified_time(&sheets.file(&file.name)) >= started_at();
        // The editor brought the `.tres` up to date as it started the game, but maybe not since.
        let may_be_stale = files.iter().filter(|file| file.is_sheet).any(is_edited);
        let mut watched = Watched { folder: folder.to_owned(), resource: resource.clone(), files };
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

fn unix_time() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// In seconds, as files' times are.
fn started_at() -> u64 {
    let running = Duration::from_millis(godot::classes::Time::singleton().get_ticks_msec());
    unix_time().saturating_sub(running).as_secs()
}

fn look(folder: &ProjectFolder, known: &[File]) -> Vec<File> {
    let now = unix_time().as_secs();
    let names = folder.file_names().unwrap_or_default();
    let files = names.into_iter().filter(|name| grs_import::is_csv_name(name)).map(|name| {
        let path = folder.file(&name);
        let time = FileAccess::get_modified_time(&path);
        let time_and_size = (time.abs_diff(now) > 2).then(|| (time, FileAccess::get_size(&path)));
        let before = known.iter().find(|file| file.name == name);
        match before.filter(|file| time_and_size.is_some() && file.time_and_size == time_and_size) {
            Some(unchanged) => unchanged.clone(),
            None => File {
                time_and_size,
                digest: FileAccess::get_md5(&path).to_string(),
                is_sheet: before.is_some_and(|file| file.is_sheet) || folder.holds_sheet(&name),
                name,
            },
        }
    });
    files.collect()
}

impl Watched {
    fn reload_if_changed(&mut self) {
        let folder = ProjectFolder::new(&self.folder.as_str().into()).into_imported();
        let before = std::mem::take(&mut self.files);
        self.files = look(&folder, &before);
        let contents = |files: &[File]| -> Vec<String> {
            let sheets = files.iter().filter(|file| file.is_sheet);
            sheets.map(|file| format!("{}/{}", file.name, file.digest)).collect()
        };
        if contents(&before) != contents(&self.files) {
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

    /// Returns whether the sheets say anything new.
    fn swap(&mut self, folder: &ProjectFolder) -> Result<bool, String> {
        if let Some(lost) =
            self.files.iter().find(|it| it.is_sheet && !folder.holds_sheet(&it.name))
        {
            return Err(format!("The header of {} is not recognised any more.", lost.name));
        }
        let database = GrsDatabase::compile(folder).bind_mut().contents()?;
        if self.resource.bind_mut().contents().is_ok_and(|current| current == database) {
            return Ok(false);
        }
        let loaded = RUNTIME.with(|engine| engine.load(&self.folder, database.clone()));
        loaded.map_err(|error| error.to_string())?;
        self.resource.bind_mut().replace_contents(database);
        Ok(true)
    }
}
