//! Works out which languages a game ships in, and which files it gets them from.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use grs_core::locale;

use super::table::is_common_language;
use super::{Catalogue, Translations, catalogue, keys_of};
use crate::godot_files::has_extension;
use crate::{Error, Release};

const LIST: &str = "Project Settings > Localization > Translations";

impl Translations {
    /// Reads the files in `paths`, or else all in the project. `locales` are the shipped ones, if
    /// they are not to be taken from the project.
    pub fn read(release: &Release, paths: &[PathBuf], locales: &[String]) -> Result<Self, Error> {
        let (mut catalogues, mut skipped) = catalogue::read(&release.project, paths)?;
        let listed =
            if paths.is_empty() { release.project.listed_translations() } else { Vec::new() };
        let keys = BTreeSet::from_iter(release.texts().flat_map(keys_of));
        for it in &mut catalogues {
            it.is_listed = listed.contains(&it.loaded_as());
            it.has_lines = it.keys.iter().any(|key| keys.contains(key.as_str()));
        }
        // Another plugin's translations share a word or two with any game.
        let is_of_plugin = |file: &str| file.starts_with("addons/") && paths.is_empty();
        catalogues.retain(|it| it.is_listed || !is_of_plugin(&it.file));
        skipped.retain(|it| !is_of_plugin(it));

        let goes_by_list = catalogues.iter().any(|it| it.is_listed);
        let ships = |it: &&Catalogue| {
            locales.is_empty() && if goes_by_list { it.is_listed } else { it.has_lines }
        };
        let mut shipped = BTreeSet::from_iter(
            catalogues.iter().filter(ships).map(|it| &it.locale).chain(locales).cloned(),
        );
        shipped.remove(&release.language);

        let loaded = BTreeSet::from_iter(
            catalogues.iter().filter(|it| it.is_listed && it.has_lines).map(|it| it.locale.clone()),
        );
        let mut notes = Vec::new();
        for it in &mut catalogues {
            let is_needed =
                |wanted: &String| [&**wanted, locale::language_of(wanted)].contains(&&*it.locale);
            let is_wanted = (!goes_by_list && locales.is_empty())
                || shipped.iter().chain([&release.language]).any(is_needed);
            // A file that is not listed may be one that a script loads, unless a listed one does its job.
            it.is_in_game = is_wanted && (it.is_listed || !loaded.contains(&it.locale));
            if goes_by_list && it.has_lines && !it.is_listed && it.locale != release.language {
                let outcome = if it.is_in_game {
                    "the game has it only if a script loads it"
                } else {
                    "it was not checked"
                };
                notes
                    .push(format!("{} ({}) is not under {LIST}, so {outcome}", it.file, it.locale));
            }
        }

        let in_game = catalogues.iter().filter(|it| it.is_in_game && it.has_lines);
        let mut faults = Vec::from_iter(
            in_game.filter_map(|it| Some(format!("{}: {}", it.file, it.warning.as_ref()?))),
        );
        faults.dedup();
        let is_listed = |note: &String| {
            listed.iter().any(|it| note.starts_with(it.trim_start_matches("res://")))
        };
        let (broken, ignored): (Vec<_>, _) =
            skipped.into_iter().partition(|it| !goes_by_list || is_listed(it));
        faults.splice(..0, broken);
        notes.extend(ignored);
        faults.extend(listed.iter().filter_map(|path| fault_of_listed(release, path, &catalogues)));
        Ok(Self { catalogues, shipped: shipped.into_iter().collect(), notes, faults })
    }
}

fn fault_of_listed(release: &Release, path: &str, catalogues: &[Catalogue]) -> Option<String> {
    let Some(catalogue) = catalogues.iter().find(|it| it.loaded_as() == path) else {
        let is_gone = path.starts_with("res://") && !release.project.has_file(path);
        return is_gone
            .then(|| format!("{path} is under {LIST}, but there is no such file or column"));
    };
    let file = Path::new(&catalogue.file);
    let named =
        file.file_stem()?.to_str()?.rsplit('.').next().filter(|it| is_common_language(it))?;
    (has_extension(file, &["po"]) && !locale::share_language(named, &catalogue.locale)).then(|| {
        format!(
            "{}: Godot takes it for {}, since its header says so under `Language:`",
            catalogue.file, catalogue.locale
        )
    })
}
