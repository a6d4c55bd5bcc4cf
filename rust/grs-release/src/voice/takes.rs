//! Works out each take of each line, and the path of its clip.

use std::collections::BTreeSet;

use grs_core::clip_path::{self, ID, LOCALE, WHO};
use grs_core::{Name, locale, template};
use grs_import::ScriptLine;
use rustc_hash::FxHashMap;

use super::clips::Listings;
use super::{State, Take};
use crate::speakers::Speakers;
use crate::translations::{Translations, has_words};
use crate::{Contexts, Release};

/// Stands for the speaker in a path while no speaker is known.
const UNKNOWN: &str = "{who}";

/// The speakers that have clips, by the id as it stands in the path, or by `None` if it does not.
type Heard = FxHashMap<Option<String>, BTreeSet<String>>;

pub(super) fn list(
    release: &Release,
    translations: &Translations,
    contexts: &Contexts,
) -> Vec<Take> {
    let project = &release.project;
    let (default, remaps) = (project.voice_path().unwrap_or_default(), project.remaps());
    let languages = Vec::from_iter([&release.language].into_iter().chain(&translations.shipped));
    let speakers = std::cell::LazyCell::new(|| {
        let speakers = Speakers::new(&release.script, &release.others().databases, contexts);
        (speakers.in_paths(), speakers)
    });
    let (mut listings, mut heard) = (Listings::new(project), FxHashMap::<String, Heard>::default());
    let mut takes = Vec::new();
    for (line, entry) in release.script.lines.iter().enumerate().filter(|it| it.1.is_spoken()) {
        let pattern = if entry.line.audio.is_empty() { &default } else { &entry.line.audio };
        let mut own = entry.speakers.clone();
        if clip_path::has_field(pattern, WHO) {
            let mut names = speakers.1.of(entry);
            if entry.speakers.contains(&None) {
                // A character whom only a scene names is known by its clips alone.
                let heard = heard
                    .entry(pattern.clone())
                    .or_insert_with(|| heard_in(&mut listings, pattern));
                let id = clip_path::has_field(pattern, ID)
                    .then(|| clip_path::file_name_part(entry.key.as_str()));
                let strangers =
                    heard.get(&id).into_iter().flatten().filter(|it| !speakers.0.contains(*it));
                names.extend(strangers.map(|it| Name::new(it)));
            }
            own = if names.is_empty() { own } else { names.into_iter().map(Some).collect() };
        }
        for speaker in own {
            let path_in = |locale: &str| path(pattern, speaker.as_ref(), entry, locale);
            for &language in &languages {
                let is_source = *language == release.language;
                let general = Some(locale::language_of(language))
                    .filter(|it| languages.iter().all(|own| own != it));
                let locales = || [language.as_str()].into_iter().chain(general);
                let paths = match is_source || clip_path::has_field(pattern, LOCALE) {
                    true => Vec::from_iter(locales().map(path_in)),
                    false => {
                        let original = project.resolved(&path_in(language));
                        locales()
                            .filter_map(|it| {
                                remaps.get(&(original.clone(), it.to_owned())).cloned()
                            })
                            .collect()
                    }
                };
                let existing = paths.iter().find_map(|audio| {
                    let files = [audio.clone()].into_iter().chain(clip_path::scratch_of(audio));
                    Some((
                        audio,
                        files.filter(|_| !audio.is_empty()).find(|it| project.has_file(it))?,
                    ))
                });
                let Some(audio) = existing.as_ref().map(|it| it.0).or(paths.first()) else {
                    continue;
                };
                let translated = translations.text(entry, speaker.as_ref(), language);
                let text = translated.filter(|_| !is_source).unwrap_or(&entry.line.text);
                takes.push(Take {
                    id: entry.key.to_string(),
                    speaker: speaker.clone(),
                    language: language.clone(),
                    text: text.to_owned(),
                    audio: audio.clone(),
                    state: State::Unrecorded,
                    recorded_text: None,
                    facts: BTreeSet::from_iter(template::facts_in(text)).into_iter().collect(),
                    is_translated: translated.is_some()
                        || !has_words(entry)
                        || locale::share_language(language, &release.language),
                    location: entry.location.clone(),
                    line,
                    found: existing.map(|it| project.resolved(&it.1)),
                    is_made: entry.line.audio.is_empty() || clip_path::has_field(pattern, ID),
                    is_scratch_current: false,
                    damage: None,
                });
            }
        }
    }
    takes
}

fn path(pattern: &str, speaker: Option<&Name>, entry: &ScriptLine, locale: &str) -> String {
    const STAND_IN: &str = "grs-unknown-speaker";
    let who = speaker.map_or(STAND_IN, Name::as_str);
    let path = clip_path::fill(pattern, who, entry.key.as_str(), locale);
    if speaker.is_some() { path } else { path.replace(STAND_IN, UNKNOWN) }
}

fn heard_in(listings: &mut Listings, pattern: &str) -> Heard {
    let mut heard = Heard::default();
    listings.visit_matches(pattern, |_, reading| {
        heard
            .entry(reading[ID].map(str::to_owned))
            .or_default()
            .extend(reading[WHO].map(str::to_owned));
    });
    heard
}
