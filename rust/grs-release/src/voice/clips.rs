//! Finds the clips that are on the disk: those that a pattern leads to, and those that no line uses.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use grs_core::clip_path::{self, ID, Reading};
use grs_core::database::{Database, ResponseKind};
use grs_core::line_keys;
use serde::Serialize;

use super::lockfile::Lockfile;
use super::{Take, scratch};
use crate::godot_files::{has_extension, quoted_texts};
use crate::{Project, Release};

const AUDIO: [&str; 4] = ["ogg", "oga", "wav", "mp3"];

#[derive(Serialize)]
pub struct UnusedClip {
    pub audio: String,
    pub is_scratch: bool,
    /// The path of a take that differs from the clip's only in case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub should_be: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recorded_text: Option<String>,
}

impl UnusedClip {
    pub fn hint(&self) -> String {
        match (&self.should_be, &self.recorded_text) {
            (Some(path), _) => format!("an exported game finds it only as {path}"),
            _ if self.is_scratch => "it is a scratch clip".to_owned(),
            (_, Some(text)) => format!("it says \"{text}\""),
            _ => String::new(),
        }
    }
}

/// The files below each folder that has been looked into, sorted.
pub(super) struct Listings<'a>(&'a Project, BTreeMap<String, Vec<String>>);

/// Returns the start of a path, up to its first field or else its file's name.
fn fixed_folder(path: &str) -> &str {
    let start = &path[..path.find('{').unwrap_or(path.len())];
    &start[..start.rfind('/').map_or(0, |it| it + 1)]
}

impl<'a> Listings<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self(project, BTreeMap::new())
    }

    fn below(&mut self, folder: &str) -> &[String] {
        self.1.entry(folder.to_owned()).or_insert_with(|| self.0.files_in(folder))
    }

    /// Calls `visit` with each clip and placeholder that the pattern could lead to.
    pub fn visit_matches(&mut self, pattern: &str, mut visit: impl FnMut(&str, Reading)) {
        let pattern = self.0.resolved(pattern);
        let scratch = clip_path::scratch_of(&pattern).filter(|it| *it != pattern);
        let end = |pattern: &str| pattern.rsplit('}').next().unwrap_or_default().to_owned();
        for pattern in [&pattern].into_iter().chain(&scratch) {
            let end = end(pattern);
            for file in self.below(fixed_folder(pattern)).iter().filter(|it| it.ends_with(&end)) {
                clip_path::readings(pattern, file).into_iter().for_each(|it| visit(file, it));
            }
        }
    }
}

/// Returns the files that a database's lines may play in any language, apart from those that it
/// names in full.
pub fn existing_clips(
    project: &Project,
    database: &Database,
    voice_path: Option<&str>,
) -> BTreeSet<String> {
    let mut ids: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
    for (line, key) in database.groups.iter().flat_map(|it| it.lines.iter().zip(line_keys(it))) {
        let default = voice_path.filter(|_| line.kind == ResponseKind::Say);
        if let Some(pattern) = Some(&*line.audio).filter(|it| !it.is_empty()).or(default) {
            ids.entry(pattern).or_default().insert(clip_path::file_name_part(key.as_str()));
        }
    }
    let (mut listings, mut clips) = (Listings::new(project), BTreeSet::new());
    for (pattern, ids) in ids {
        if clip_path::is_pattern(pattern) {
            listings.visit_matches(pattern, |file, reading| {
                clips
                    .extend(reading[ID].is_none_or(|id| ids.contains(id)).then(|| file.to_owned()));
            });
        } else if !project.has_file(pattern) {
            clips.extend(clip_path::scratch_of(pattern).filter(|it| project.has_file(it)));
        }
    }
    clips
}

/// Returns the files that the project's sheets name, or that a resource which they name does.
fn in_use(release: &Release, takes: &[Take]) -> BTreeSet<String> {
    let (project, voice_path) = (&release.project, release.project.voice_path());
    let databases = || release.others().databases.iter().chain([&release.script.database]);
    let lines = databases().flat_map(|it| &it.groups).flat_map(|group| &group.lines);
    let steps = databases().flat_map(|it| &it.behaviours).flat_map(|it| &it.steps);
    let named =
        lines.map(|it| &it.audio).chain(steps.map(|it| &it.text)).filter(|it| !it.is_empty());
    let mut used = BTreeSet::from_iter(named.map(|it| project.resolved(it)));
    used.extend(takes.iter().filter_map(|it| it.found.clone()));
    used.extend(
        release
            .others()
            .databases
            .iter()
            .flat_map(|it| existing_clips(project, it, voice_path.as_deref())),
    );
    let sounds = release.script.lines.iter().filter(|it| !it.is_spoken()).map(|it| &it.line.audio);
    let mut listings = Listings::new(project);
    for pattern in sounds.filter(|it| clip_path::is_pattern(it)) {
        listings.visit_matches(pattern, |file, _| _ = used.insert(file.to_owned()));
    }
    let remaps = project.remaps().into_iter().filter(|it| used.contains(&it.0.0));
    used.extend(Vec::from_iter(remaps.map(|it| it.1)));
    let resources = used.iter().filter(|it| has_extension(Path::new(it), &["tres"]));
    let texts = resources.filter_map(|it| std::fs::read_to_string(project.on_disk(it)?).ok());
    used.extend(Vec::from_iter(texts.flat_map(|it| quoted_texts(&it))));
    used
}

/// Returns the clips that no line uses, in the folders that hold the folder's takes.
pub(super) fn unused(release: &Release, takes: &[Take], lockfile: &Lockfile) -> Vec<UnusedClip> {
    let (project, voice_path) = (&release.project, release.project.voice_path());
    let spoken = release.script.lines.iter().filter(|it| it.is_spoken()).map(|it| &it.line.audio);
    let paths =
        spoken.filter(|it| !it.is_empty()).chain(&voice_path).map(|it| project.resolved(it));
    let (mut listings, mut clips) = (Listings::new(project), BTreeSet::new());
    let mut searched = BTreeSet::new();
    for path in BTreeSet::from_iter(paths) {
        let (folder, is_deep) = (fixed_folder(&path), clip_path::is_pattern(&path));
        // The top of a project holds much else.
        if is_deep && folder == "res://" {
            listings.visit_matches(&path, |file, _| _ = clips.insert(file.to_owned()));
        } else if searched.insert((folder.to_owned(), is_deep)) {
            let files = listings.below(folder).iter();
            clips.extend(files.filter(|it| is_deep || !it[folder.len()..].contains('/')).cloned());
        }
    }
    clips.retain(|it| has_extension(Path::new(it), &AUDIO));
    // A folder with errors may use any of them.
    if clips.is_empty() || release.others().has_gaps {
        return Vec::new();
    }
    let missing = takes.iter().filter(|it| it.found.is_none() && !it.audio.is_empty());
    let by_spelling = BTreeMap::from_iter(
        missing.filter_map(|it| Some((project.spelling(&it.audio)?, &it.audio))),
    );
    let unused = |audio: &String| UnusedClip {
        is_scratch: project
            .on_disk(audio)
            .and_then(|it| std::fs::read(it).ok())
            .is_some_and(|it| scratch::is_marked(&it)),
        should_be: by_spelling.get(audio).map(|it| (*it).clone()),
        recorded_text: lockfile.get(audio).and_then(|it| it.says.first().cloned()),
        audio: audio.clone(),
    };
    clips.difference(&in_use(release, takes)).map(unused).collect()
}
