//! Runs the release check for the Coverage view. It reads every clip, so it has a thread of its own.

use std::path::PathBuf;
use std::thread::JoinHandle;

use godot::prelude::*;
use grs_release::coverage::Coverage;
use grs_release::voice::Voice;
use grs_release::{Release, SheetFolder};

use super::studio::GrsStudio;
use super::{size, to_variant};
use crate::{disk, settings};

#[derive(Default)]
pub(super) struct CoverageCheck {
    latest: Coverage,
    running: Option<JoinHandle<Coverage>>,
}

impl Drop for CoverageCheck {
    /// The thread must not outlive the library.
    fn drop(&mut self) {
        self.running.take().map(JoinHandle::join);
    }
}

fn on_disk(folder: &str) -> PathBuf {
    disk::on_disk(&folder.into())
}

#[godot_api(secondary)]
impl GrsStudio {
    // Starts to check the chosen folders, unless a check is running.
    #[func]
    fn check_coverage(&mut self) {
        let folders = self.project.overview().folders.into_iter();
        let folders = folders.filter(|it| it.is_chosen && self.project.has_sheets(&it.path));
        let folders = Vec::from_iter(folders.map(|it| (on_disk(&it.path), it.path)));
        let check = move || {
            Coverage::of(folders.iter().map(|(place, name)| (name.as_str(), place.as_path())))
        };
        self.coverage.running.get_or_insert_with(|| std::thread::spawn(check));
    }

    // Takes the result of a check that has ended, and returns whether one is still running.
    #[func]
    fn is_checking_coverage(&mut self) -> bool {
        let CoverageCheck { latest, running } = &mut self.coverage;
        if let Some(ended) = running.take_if(|it| it.is_finished()) {
            *latest = ended.join().unwrap_or_default();
        }
        running.is_some()
    }

    #[func]
    fn coverage_headline(&self) -> Variant {
        to_variant(self.coverage.latest.headline())
    }

    #[func]
    fn coverage_table(&self, search: String, limit: i64) -> Variant {
        to_variant(self.coverage.latest.table(&search, size(limit)))
    }

    #[func]
    fn coverage_tasks(&self, row: String, limit: i64) -> Variant {
        to_variant(self.coverage.latest.tasks(&row, size(limit)))
    }

    #[func]
    fn coverage_task(&self, index: i64) -> Variant {
        to_variant(self.coverage.latest.task(size(index)))
    }

    // Notes in each folder's `voice.lock` which words these new clips say. The Coverage view reports
    // any folder or file that this cannot read.
    #[func]
    fn note_clips(&self, paths: PackedStringArray) {
        let paths = Vec::from_iter(paths.as_slice().iter().map(GString::to_string));
        settings::forget();
        for folder in self.project.voiced_folders(settings::voice_path().is_some()) {
            let release = SheetFolder::at(&on_disk(folder)).and_then(|sheets| Release::of(&sheets));
            _ = release.and_then(|release| Voice::note_clips(&release, &paths));
        }
    }
}
