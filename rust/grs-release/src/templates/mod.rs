//! What translators get: each text once, with what they need to know about it.

mod plural_forms;
mod po;
mod table;

use std::collections::BTreeSet;
use std::path::Path;

use grs_core::database::{Change, Database, FactKind, Term};
use grs_core::template::{self, Format, Piece};
use grs_core::{Name, Value, line_keys};
use grs_import::{Location, ScriptLine};
use grs_studio::vocabulary::Vocabulary;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::godot_files::has_extension;
use crate::translations::{Translations, keys_of};
use crate::{Contexts, Error, Release, speakers};

/// The starts of the comments that GRS writes. The first gives the text of a line that has an id.
pub(crate) const LABELS: [&str; 6] =
    ["Text: ", "Speaker: ", "Situation: ", "After: ", "Note: ", "Was: "];

#[derive(Default)]
pub struct Entry {
    /// The line's `id`, or else its text.
    pub key: String,
    pub text: String,
    /// Every key that the game would find the text by.
    keys: Vec<String>,
    /// Whether the text shows one number, and so takes gettext's plural forms.
    pub is_plural: bool,
    speakers: Vec<String>,
    situations: Vec<String>,
    after: Vec<String>,
    notes: Vec<String>,
    pub locations: Vec<Location>,
}

/// What an update has done to one file.
#[derive(Default, Serialize)]
pub struct Update {
    pub file: String,
    pub added: usize,
    /// The translated lines whose text has changed.
    pub changed: usize,
    /// The lines that have left the sheets. Their translations stay in the file.
    pub removed: usize,
}

impl Entry {
    /// Returns the comment for a `.po` file, in lines.
    pub fn comments(&self) -> Vec<String> {
        let [text, speaker, situation, after, note, _] = LABELS;
        let speakers = Some(self.speakers.join(", ")).filter(|it| !it.is_empty());
        let own = (self.key != self.text).then_some(&self.text);
        let parts =
            [(speaker, speakers.as_slice()), (text, own.map_or(&[][..], std::slice::from_ref))];
        let parts = parts.into_iter().chain([
            (situation, &self.situations[..]),
            (after, &self.after),
            (note, &self.notes),
        ]);
        parts
            .flat_map(|(label, items)| items.iter().flat_map(move |it| comment(label, it)))
            .collect()
    }
}

fn comment(label: &str, text: &str) -> Vec<String> {
    let text = format!("{label}{text}").replace(ScriptLine::FUZZY.0, ScriptLine::FUZZY.1);
    text.split(['\n', '\r']).map(str::to_owned).collect()
}

fn add(items: &mut Vec<String>, more: impl IntoIterator<Item = String>) {
    /// A text such as "Yes." may be in a hundred places, and a translator would not read them all.
    const MOST: usize = 12;
    for item in more {
        if !item.is_empty() && items.len() < MOST && !items.contains(&item) {
            items.push(item);
        }
    }
}

#[derive(Default)]
struct Entries(Vec<Entry>, FxHashMap<String, usize>);

impl Entries {
    fn at(&mut self, key: &str, text: &str) -> &mut Entry {
        let place = *self.1.entry(key.to_owned()).or_insert_with(|| {
            let (keys, key, text) = (vec![key.to_owned()], key.to_owned(), text.to_owned());
            self.0.push(Entry { key, text, keys, ..Entry::default() });
            self.0.len() - 1
        });
        &mut self.0[place]
    }

    /// Returns the entry of a name or a value, which must not be that of a line with such an id.
    fn of_value(&mut self, text: &str) -> &mut Entry {
        match self.1.get(text).is_some_and(|&place| self.0[place].text != text) {
            true => self.at(&template::key_of_value(text), text),
            false => self.at(text, text),
        }
    }
}

/// Returns the folder's texts in reading order, then the characters' names, and then the values that
/// lines translate.
pub fn entries(script: &grs_import::Script) -> Vec<Entry> {
    let (contexts, mut entries) = (Contexts::new(script), Entries::default());
    let numbers = script.database.facts.iter().filter(|it| it.kind == Some(FactKind::Number));
    let numbers = FxHashSet::from_iter(numbers.map(|it| &it.name));
    let texts = || script.lines.iter().filter(|it| it.is_text());
    for line in texts() {
        let text = &line.line.text;
        let entry = entries.at(line.line.id.as_ref().map_or(text, |_| line.key.as_str()), text);
        entry.keys.extend(keys_of(line).filter(|key| *key != entry.key).map(Into::into));
        entry.is_plural = shows_one_number(text, &numbers);
        add(
            &mut entry.speakers,
            line.speaker_names().filter(|_| line.is_spoken()).map(str::to_owned),
        );
        for context in line.speakers.iter().map(|it| contexts.of(line, it.as_ref())) {
            add(&mut entry.situations, [context.situation()]);
            add(&mut entry.after, context.after);
        }
        add(&mut entry.situations, line.purpose().filter(|_| line.speakers.is_empty()));
        add(&mut entry.notes, line.notes.iter().cloned());
        entry.locations.push(line.location.clone());
    }
    add_names(script, &mut entries);
    for line in texts() {
        for fact in template::translated_facts(&line.line.text) {
            for value in values_of(&script.database, &fact) {
                let entry = entries.of_value(value.as_str());
                add(&mut entry.situations, [format!("A value of {{{fact}:tr}}")]);
                entry.locations.push(line.location.clone());
            }
        }
    }
    entries.0
}

/// A line with a choice does without gettext's forms.
fn shows_one_number(text: &str, numbers: &FxHashSet<&Name>) -> bool {
    let is_number = |written: &str, format| {
        matches!(format, Format::Decimals(_))
            || template::sum_in(written).is_some()
            || numbers.contains(&Name::new(written))
    };
    template::find(text, |piece| matches!(piece, Piece::Choice(_)).then_some(())).is_none()
        && template::only_number(text, |written, format| is_number(written, format).then_some(()))
            .is_some()
}

fn add_names(script: &grs_import::Script, entries: &mut Entries) {
    let mut places: FxHashMap<&Name, Vec<&Location>> = FxHashMap::default();
    let spoken = script.lines.iter().filter(|it| it.is_spoken());
    let of_lines =
        spoken.flat_map(|it| it.speakers.iter().flatten().map(|name| (name, &it.location)));
    for (name, location) in script.characters.iter().map(|it| (&it.0, &it.1)).chain(of_lines) {
        let places = places.entry(name).or_default();
        places.extend(places.iter().all(|it| it.file != location.file).then_some(location));
    }
    let shown = script.database.actors.iter().filter(|it| !it.display_name.is_empty());
    let shown = FxHashMap::from_iter(shown.map(|it| (&it.name, it.display_name.as_str())));
    for name in speakers::characters(script) {
        let Some(places) = places.get(&name) else { continue };
        let text = shown.get(&name).copied().unwrap_or(name.as_str());
        let entry = entries.of_value(text);
        add(&mut entry.situations, ["A character's name".to_owned()]);
        entry.locations.extend(places.iter().copied().cloned());
    }
}

/// Returns the texts that the sheets give a fact or test it for. Items and characters have entries of
/// their own.
fn values_of(database: &Database, fact: &Name) -> BTreeSet<Name> {
    let in_place = database.rules.iter().flat_map(|it| &it.terms).filter_map(|term| match term {
        Term::InPlace(condition) => Some(condition),
        Term::Named(_) => None,
    });
    let conditions = database.criteria.iter().map(|it| &it.condition).chain(in_place);
    let tested = conditions.filter(|it| it.fact == *fact).flat_map(|it| it.literals());
    let written =
        database.writes().filter(|it| it.fact == *fact).filter_map(|it| match &it.change {
            Change::Set(value) => Some(value),
            _ => None,
        });
    let follow_ups = database
        .groups
        .iter()
        .flat_map(|it| &it.lines)
        .flat_map(|it| &it.then)
        .flat_map(|it| &it.facts);
    let passed = follow_ups.filter(|it| it.0 == *fact).map(|it| &it.1);
    let default = database.facts.iter().filter(|it| it.name == *fact).flat_map(|it| &it.default);
    let has_entry = |name: &Name| {
        database.story.items.iter().any(|it| it.id == *name)
            || database.actors.iter().any(|it| it.name == *name)
    };
    let texts =
        tested.chain(written).chain(passed).chain(default).filter_map(|value| match value {
            Value::Text(text) if !text.is_empty() && !has_entry(text) => Some(text.clone()),
            _ => None,
        });
    texts.collect()
}

/// Returns every key that a database's texts could have in a file.
fn keys_in(database: &Database) -> Vec<String> {
    let lines = || database.groups.iter().flat_map(|it| it.lines.iter().zip(line_keys(it)));
    let facts = BTreeSet::from_iter(lines().flat_map(|it| template::translated_facts(&it.0.text)));
    let names =
        facts.iter().flat_map(|it| values_of(database, it)).chain(Vocabulary::of(database).actors);
    let shown = database.actors.iter().map(|it| it.display_name.clone());
    let of_lines = lines().flat_map(|(line, key)| [line.text.clone(), key.to_string()]);
    let values = names.map(|it| it.to_string()).chain(shown);
    of_lines.chain(values.flat_map(|it| [template::key_of_value(&it), it])).collect()
}

/// Writes a `.pot`, a `.po` or a table, or brings it up to date. A table gets a column for each of
/// `locales`.
pub fn write(
    release: &Release,
    translations: &Translations,
    path: &Path,
    locales: &[String],
) -> Result<Update, Error> {
    let before = match std::fs::read(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => None,
        other => Some(other.map_err(|error| Error::unreadable(path, &error))?),
    };
    let text = String::from_utf8(before.clone().unwrap_or_default()).map_err(|_| {
        Error::file(
            path,
            "this file is not in UTF-8, which Godot needs, so it was left alone; save it as UTF-8",
        )
    })?;
    let text = text.trim_start_matches('\u{feff}');
    let mut update = Update { file: grs_import::path_text(path), ..Update::default() };
    let entries = entries(&release.script);
    let after = match has_extension(path, &["po", "pot"]) {
        true => po::update(release, (path, text), &entries, locales, &mut update)?,
        false => {
            table::update((release, translations), (path, text), &entries, locales, &mut update)?
        }
    };
    match before {
        Some(before) if before == after.as_bytes() => {}
        Some(before) if crate::files::replace(path, &before, after.as_bytes())? => {}
        Some(_) => {
            return Err(Error::file(
                path,
                "someone saved this file meanwhile; run the command again",
            ));
        }
        None => crate::files::write(path, after)?,
    }
    Ok(update)
}
