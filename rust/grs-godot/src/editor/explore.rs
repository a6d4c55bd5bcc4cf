//! Runs the search of the Explore view, on a thread of its own.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::JoinHandle;

use godot::prelude::*;
use grs_core::Name;
use grs_explore::view::Reports;
use grs_explore::{Progress, Settings};
use grs_studio::headless_host::HeadlessHost;
use grs_studio::library::FolderDatabase;
use grs_studio::playthrough::{self, Playthrough, SEED};

use super::studio::GrsStudio;
use super::{size, story, to_variant};

#[derive(Default)]
pub(super) struct Exploration {
    latest: Reports,
    /// The databases that the latest search was of.
    databases: Vec<FolderDatabase>,
    running: Option<JoinHandle<Reports>>,
    progress: Arc<Progress>,
}

impl Drop for Exploration {
    /// The thread must not outlive the library.
    fn drop(&mut self) {
        self.progress.is_cancelled.store(true, Relaxed);
        self.running.take().map(JoinHandle::join);
    }
}

#[godot_api(secondary)]
impl GrsStudio {
    // Starts to explore each chosen folder that has a story. `party` lists names between commas.
    #[func]
    fn explore(&mut self, party: String) {
        let has_story = |db: &&FolderDatabase| db.database.story != Default::default();
        let databases =
            Vec::from_iter(self.project.library().databases.iter().filter(has_story).cloned());
        let party =
            party.split(',').map(|it| Name::new(it.trim())).filter(|it| !it.is_empty()).collect();
        let (settings, progress) =
            (Settings { party, ..Settings::default() }, Arc::<Progress>::default());
        let (to_explore, shared) = (databases.clone(), progress.clone());
        let run = move || {
            let report = |db: &FolderDatabase| match db.sources.is_empty() {
                true => Err("its sheets have errors, or are not in this project".to_owned()),
                false => grs_explore::explore(&db.database, &db.sources, &settings, &shared),
            };
            Reports(to_explore.iter().map(|db| (db.folder.clone(), report(db))).collect())
        };
        let running = Some(std::thread::spawn(run));
        self.exploration = Exploration { latest: Reports::default(), databases, running, progress };
    }

    #[func]
    fn stop_exploring(&self) {
        self.exploration.progress.is_cancelled.store(true, Relaxed);
    }

    // Takes the result of a search that has ended. Returns the share of a running one that is done,
    // or else -1.
    #[func]
    fn explore_progress(&mut self) -> f64 {
        let Exploration { latest, running, progress, .. } = &mut self.exploration;
        if let Some(ended) = running.take_if(|it| it.is_finished()) {
            *latest = ended.join().unwrap_or_default();
        }
        let share = progress.done.load(Relaxed) as f64 / progress.total.load(Relaxed).max(1) as f64;
        running.as_ref().map_or(-1.0, |_| share)
    }

    // Whether a folder has changed since it was explored.
    #[func]
    fn is_exploration_stale(&self) -> bool {
        let now = &self.project.library().databases;
        let has_changed = |old: &FolderDatabase| {
            now.iter().any(|it| it.folder == old.folder && it.database != old.database)
        };
        self.exploration.databases.iter().any(has_changed)
    }

    #[func]
    fn explore_headline(&self) -> Variant {
        to_variant(self.exploration.latest.headline())
    }

    #[func]
    fn findings(&self, limit: i64) -> Variant {
        to_variant(self.exploration.latest.list(size(limit)))
    }

    #[func]
    fn finding(&self, key: i64) -> Variant {
        to_variant(self.exploration.latest.detail(size(key)))
    }

    // Has the Playground take a finding's steps, with only that finding's folder loaded.
    #[func]
    fn replay_finding(&mut self, key: i64) {
        if let Some((folder, finding)) = self.exploration.latest.finding(size(key)) {
            let steps = finding.steps.clone();
            self.project.choose(vec![folder.to_owned()]);
            self.story().replay(&steps);
        }
    }

    // Returns the `path` of the new tests sheet, or else the `problem`.
    #[func]
    fn save_finding(&self, key: i64) -> VarDictionary {
        let sheet = || {
            let (folder, finding) = self.exploration.latest.finding(size(key))?;
            let db = self.exploration.databases.iter().find(|it| it.folder == folder)?;
            let game =
                Playthrough::new(HeadlessHost::new(db.database.clone(), SEED, ()).ok()?, SEED);
            Some((playthrough::tests_sheet(&game, &[finding.as_test()?]), folder))
        };
        story::save_tests(sheet().ok_or_else(|| "This finding has no steps to save.".to_owned()))
    }
}
