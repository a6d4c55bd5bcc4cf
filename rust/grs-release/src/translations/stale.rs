//! Finds the translations whose line has been reworded since they were made.

use std::fmt;

use grs_import::{Location, ScriptLine};
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::lockfile::Lockfile;
use super::{Catalogue, Translations, keys_of};
use crate::Release;
use crate::similar::{Orphans, is_same};

#[derive(Serialize)]
pub struct Stale {
    pub id: String,
    pub locale: String,
    translation_file: String,
    pub text: String,
    /// The line's earlier text, or `None` if the translation is only marked as fuzzy.
    translated_from: Option<String>,
    #[serde(flatten)]
    pub location: Location,
}

impl Stale {
    pub fn cause(&self) -> String {
        match &self.translated_from {
            Some(earlier) => format!("was translated from \"{earlier}\""),
            None => "is marked as fuzzy".to_owned(),
        }
    }
}

impl fmt::Display for Stale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { location, text, locale, translation_file, .. } = self;
        write!(f, "{location}: \"{text}\" in {locale} ({translation_file}) {}", self.cause())
    }
}

pub(super) fn find(
    release: &Release,
    lines: &[&ScriptLine],
    translations: &Translations,
    lockfile: &Lockfile,
) -> Vec<Stale> {
    let catalogues = &translations.catalogues;
    let own_locale = own_locale(release, catalogues);
    let has_others = catalogues.iter().any(|it| it.locale != own_locale);
    let originals =
        Vec::from_iter(catalogues.iter().filter(|it| it.locale == own_locale && has_others));
    let in_use = FxHashSet::from_iter(release.texts().flat_map(keys_of));
    let mut orphans = Vec::from_iter(catalogues.iter().map(|catalogue| {
        let plain = catalogue.messages.iter().filter(|it| !in_use.contains(it.0.as_str()));
        let texts = plain
            .filter_map(|(key, versions)| Some(versions.get("")?.source.as_ref().unwrap_or(key)));
        Orphans::new(texts.map(|text| (text.as_str(), text.as_str())))
    }));
    let mut found = Vec::new();
    for entry in lines {
        let text = entry.line.text.as_str();
        for (catalogue, orphans) in catalogues.iter().zip(&mut orphans).filter(|it| it.0.is_in_game)
        {
            let versions = catalogue.versions(entry).filter(|it| !it.2.text().is_empty());
            let mut stale = versions.filter_map(|(context, key, message)| {
                let earlier = match lockfile.get(&catalogue.locale, (context, &key)) {
                    _ if key == text => None,
                    Some(accepted) => {
                        (accepted.translation == message.text()).then_some(&*accepted.source)
                    }
                    None => (message.source.as_deref()).or_else(|| {
                        Some(originals.iter().find_map(|it| it.message("", &key))?.text())
                    }),
                };
                let earlier = earlier.filter(|it| !is_same(it, text));
                (earlier.is_some() || message.is_fuzzy).then_some(earlier)
            });
            let mut reworded = || {
                catalogue.versions(entry).next().is_none().then_some(())?;
                orphans.most_similar(text).filter(|it| !is_same(it, text)).map(Some)
            };
            found.extend(stale.next().or_else(&mut reworded).map(|earlier| Stale {
                id: entry.key.to_string(),
                locale: catalogue.locale.clone(),
                translation_file: catalogue.file.clone(),
                text: text.to_owned(),
                translated_from: earlier.map(str::to_owned),
                location: entry.location.clone(),
            }));
        }
    }
    found
}

/// Returns the writers' own locale: the one whose "translations" most often equal the lines.
pub(crate) fn own_locale(release: &Release, catalogues: &[Catalogue]) -> String {
    let copies = |catalogue: &Catalogue| {
        let pairs = release.texts().filter_map(|it| {
            Some((catalogue.message("", it.line.id.as_ref()?.as_str())?.text(), &it.line.text))
        });
        let (same, other): (Vec<_>, Vec<_>) = pairs.partition(|(a, b)| is_same(a, b));
        // A few lines, such as names and grunts, read the same in every language.
        Some(same.len()).filter(|&count| count > 0 && count >= other.len())
    };
    let counted = catalogues.iter().filter_map(|it| Some((copies(it)?, &it.locale)));
    counted.max().map_or(&release.language, |(_, locale)| locale).clone()
}
