//! Reads a project's translations as the game will, and finds what is wrong with them.

mod catalogue;
pub(crate) mod lockfile;
mod mistakes;
pub(crate) mod po;
mod shipping;
mod stale;
pub(crate) mod table;
mod tags;
mod unused;

use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;

use grs_core::{Name, locale, template};
use grs_import::{Location, ScriptLine};
use serde::Serialize;

pub use catalogue::Catalogue;
pub(crate) use catalogue::{Message, keys_of};
pub use stale::Stale;
pub(crate) use stale::own_locale;

use crate::{Error, Release};

/// Something about one line in one language.
#[derive(Serialize)]
pub struct Finding {
    pub id: String,
    pub locale: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub translation_file: String,
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub translation: Option<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub cause: String,
    #[serde(flatten)]
    pub location: Location,
}

impl Finding {
    fn of(entry: &ScriptLine, locale: &str, file: &str, cause: String) -> Self {
        Self {
            id: entry.key.to_string(),
            locale: locale.to_owned(),
            translation_file: file.to_owned(),
            text: entry.line.text.clone(),
            translation: None,
            cause,
            location: entry.location.clone(),
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { location, text, locale, translation_file, cause, .. } = self;
        write!(f, "{location}: \"{}\" in {locale}", self.translation.as_ref().unwrap_or(text))?;
        if cause.is_empty() { Ok(()) } else { write!(f, " ({translation_file}): {cause}") }
    }
}

pub struct Translations {
    pub catalogues: Vec<Catalogue>,
    /// The locales that the game ships in, without the sheets' own.
    pub shipped: Vec<String>,
    pub notes: Vec<String>,
    /// What keeps whole files of translations from the player.
    pub faults: Vec<String>,
}

/// What is wrong with the translations of some lines.
#[derive(Default, Serialize)]
pub struct Findings {
    pub stale_translations: Vec<Stale>,
    pub broken_translations: Vec<Finding>,
    pub untranslated: Vec<Finding>,
    pub unused_translations: Vec<Finding>,
    /// The translations that leave out a fact, which may be on purpose.
    pub doubtful_translations: Vec<Finding>,
}

impl Findings {
    pub fn blocks_release(&self) -> bool {
        !self.stale_translations.is_empty()
            || !self.broken_translations.is_empty()
            || !self.untranslated.is_empty()
    }
}

/// Whether a line has anything to translate, which "…" and "{name}!" do not.
pub(crate) fn has_words(entry: &ScriptLine) -> bool {
    let is_worded = |piece: &template::Piece| match piece {
        template::Piece::Literal(text) => {
            grs_core::bbcode::visible_text(&grs_core::pacing::without_tags(text))
                .contains(char::is_alphabetic)
                .then_some(())
        }
        _ => None,
    };
    template::find(&entry.line.text, is_worded).is_some()
}

impl Translations {
    fn in_game(&self) -> impl Iterator<Item = &Catalogue> + Clone {
        self.catalogues.iter().filter(|it| it.is_in_game)
    }

    /// Returns the files that a player of this locale gets translations from, the nearest first.
    fn of_locale<'a>(&'a self, wanted: &'a str) -> impl Iterator<Item = &'a Catalogue> + Clone {
        let general = Some(locale::language_of(wanted)).filter(|it| *it != wanted);
        let with = |locale: &'a str| self.in_game().filter(move |it| it.locale == locale);
        [wanted].into_iter().chain(general).flat_map(with)
    }

    /// Returns what the game shows for a line in a locale, if it is translated.
    pub fn text<'a>(
        &'a self,
        entry: &ScriptLine,
        speaker: Option<&Name>,
        locale: &'a str,
    ) -> Option<&'a str> {
        let contexts = speaker.map(Name::as_str).into_iter().chain([""]);
        let mut lookups =
            contexts.flat_map(|context| keys_of(entry).map(move |key| (context, key)));
        lookups
            .find_map(|(context, key)| {
                self.of_locale(locale)
                    .find_map(|it| it.message(context, &key).filter(|it| it.is_used()))
            })
            .map(Message::text)
    }

    /// Whether a line needs a translation that it does not have.
    pub(crate) fn lacks(&self, release: &Release, entry: &ScriptLine, locale: &str) -> bool {
        let mut speakers = entry.speakers.iter().map(Option::as_ref);
        !locale::share_language(locale, &release.language)
            && has_words(entry)
            && self.text(entry, None, locale).is_none()
            && (entry.speakers.is_empty()
                || speakers.any(|it| self.text(entry, it, locale).is_none()))
    }

    pub fn check(&self, release: &Release, lines: &[&ScriptLine]) -> Result<Findings, Error> {
        let lockfile = lockfile::read(&release.folder)?;
        let stale_translations = stale::find(release, lines, self, &lockfile);
        let stale = BTreeSet::from_iter(stale_translations.iter().map(|it| (&*it.id, &*it.locale)));
        let (known, mut findings) = (mistakes::KnownFacts::new(release), Findings::default());
        for &entry in lines {
            let lacking = self.shipped.iter().filter(|locale| {
                !stale.contains(&(entry.key.as_str(), locale)) && self.lacks(release, entry, locale)
            });
            findings
                .untranslated
                .extend(lacking.map(|it| Finding::of(entry, it, "", String::new())));
            for catalogue in self.in_game() {
                findings.doubtful_translations.extend(mistakes::left_out(entry, catalogue));
                findings.broken_translations.extend(mistakes::find(entry, catalogue, &known));
                findings.unused_translations.extend(unused::find(
                    entry,
                    catalogue,
                    &known.characters,
                ));
            }
        }
        Ok(Findings { stale_translations, ..findings })
    }

    /// Records that the translations of some lines are up to date, and returns the file that says so.
    pub fn accept(&self, release: &Release, lines: &[&ScriptLine]) -> Result<PathBuf, Error> {
        let mut lockfile = lockfile::read(&release.folder)?;
        for (catalogue, entry) in
            self.in_game().flat_map(|it| lines.iter().map(move |line| (it, line)))
        {
            for (context, key, message) in catalogue
                .versions(entry)
                .filter(|it| it.1 != entry.line.text && !it.2.text().is_empty())
            {
                lockfile.note(&catalogue.locale, (context, &key), &entry.line.text, message.text());
            }
        }
        lockfile.write(&release.folder)
    }
}
