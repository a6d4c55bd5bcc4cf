//! Brings a CSV table of translations up to date. No row with a translation is dropped, and the
//! team's own rows and columns stay as they are.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Entry, Update};
use crate::similar::{Orphans, is_same};
use crate::translations::table::{SOURCE, delimiter, is_locale, rows, source_in};
use crate::translations::{Translations, lockfile, own_locale};
use crate::{Error, Release};
use grs_import::{QuoteStyle, as_text_cell, csv_text, is_formula};

/// Godot leaves out a column whose header starts with `_`. The source text is in such a column, so
/// that the sheets remain the only place for it.
const NOTES: [&str; 6] =
    [SOURCE, "_speaker", "_situation", "_line_before", "_writer_notes", "_changed"];
const MOVED: &str = "The line has a row with its id now; delete this one unless the game uses it";
const KEYS: &str = "keys";
const LOCALE_KEY: &str = "grs.locale";
const GONE: &str = "No longer in the sheets";

/// A row with a key, and the rows without one under it, which hold its other plural forms.
type Block = Vec<Vec<String>>;

struct Table {
    header: Vec<String>,
    blocks: Vec<Block>,
    /// The positions of the [`NOTES`].
    notes: [usize; 6],
    locales: Vec<usize>,
    context: Option<usize>,
}

impl Table {
    fn new(mut rows: Vec<Vec<String>>, locales: &[String]) -> Self {
        let mut header = if rows.is_empty() { vec![KEYS.to_owned()] } else { rows.remove(0) };
        // A stray cell past the header must not end up under a new one.
        header.resize(rows.iter().map(Vec::len).fold(header.len(), usize::max), String::new());
        let mut position = |wanted: &str| {
            let found = header.iter().skip(1).position(|it| it.trim().replace('-', "_") == wanted);
            found.map(|it| it + 1).unwrap_or_else(|| {
                header.push(wanted.to_owned());
                header.len() - 1
            })
        };
        let source = position(SOURCE);
        locales.iter().for_each(|it| _ = position(it));
        let mut notes = NOTES.map(position);
        notes[0] = source;
        let mut blocks: Vec<Block> = Vec::new();
        for mut row in rows {
            row.resize(header.len(), String::new());
            match blocks.last_mut().filter(|_| row[0].is_empty()) {
                Some(block) => block.push(row),
                None => blocks.push(vec![row]),
            }
        }
        let locales = (1..header.len()).filter(|&it| is_locale(header[it].trim())).collect();
        let context = header.iter().position(|it| it.eq_ignore_ascii_case("?context"));
        Self { header, blocks, notes, locales, context }
    }

    fn source(&self, place: usize) -> Option<&str> {
        source_in(&self.blocks[place][0][self.notes[0]])
    }

    fn context(&self, place: usize) -> &str {
        self.context.map_or("", |it| &self.blocks[place][0][it])
    }

    /// Whether GRS has written the row. It always gives a speaker or a situation.
    fn is_ours(&self, place: usize) -> bool {
        self.notes[1..3].iter().any(|&column| !self.blocks[place][0][column].is_empty())
    }

    /// Whether anyone has typed anything into a block.
    fn has_work(&self, place: usize) -> bool {
        let mut cells = self.blocks[place].iter().flat_map(|row| row.iter().enumerate().skip(1));
        cells.any(|(column, cell)| !cell.is_empty() && !self.notes.contains(&column))
    }

    /// Godot fails to import a column with no text at all, and leaves a file for English in its place.
    fn name_empty_columns(&mut self) {
        let is_empty =
            |column: &usize| self.blocks.iter().all(|block| block[0][*column].is_empty());
        let empty = Vec::from_iter(self.locales.iter().copied().filter(is_empty));
        if !empty.is_empty() && self.blocks.iter().all(|block| block[0][0] != LOCALE_KEY) {
            let mut row = vec![String::new(); self.header.len()];
            row[0] = LOCALE_KEY.into();
            self.blocks.push(vec![row]);
        }
        for block in self.blocks.iter_mut().filter(|block| block[0][0] == LOCALE_KEY) {
            empty.iter().for_each(|&column| block[0][column].clone_from(&self.header[column]));
        }
    }

    fn write(&self, delimiter: char) -> String {
        let rows = [&self.header].into_iter().chain(self.blocks.iter().flatten());
        csv_text(rows, delimiter as u8, QuoteStyle::Always)
    }
}

/// Returns the first key that neither a spreadsheet nor Godot's importer would change.
fn key_of(entry: &Entry) -> &str {
    let is_safe = |key: &&String| {
        let is_number = **key == entry.text && key.parse::<f64>().is_ok();
        !is_formula(key) && !key.contains(['\\', '\n']) && !is_number
    };
    entry.keys.iter().find(is_safe).unwrap_or(&entry.key)
}

pub(super) fn update(
    (release, translations): (&Release, &Translations),
    (path, text): (&Path, &str),
    entries: &[Entry],
    locales: &[String],
    update: &mut Update,
) -> Result<String, Error> {
    let is_new = text.trim().is_empty();
    let delimiter = if is_new { Some(',') } else { delimiter(text, None) }.ok_or_else(|| {
        Error::file(
            path,
            "this file is not a table of translations, so it was left alone; choose another name",
        )
    })?;
    let mut old = rows(text.trim_end_matches(['\r', '\n']), delimiter);
    old.retain(|_| !is_new);
    if old.iter().take(1).flatten().skip(1).any(|it| it.trim().eq_ignore_ascii_case(KEYS)) {
        let cause = "Godot takes the first column for the keys; move the column `keys` back there";
        return Err(Error::file(path, cause));
    }
    let locales = if is_new && locales.is_empty() { &translations.shipped } else { locales };
    let mut table = Table::new(old, &Vec::from_iter(locales.iter().map(|it| it.replace('-', "_"))));
    let own_locale = own_locale(release, &translations.catalogues);
    let original = table.locales.iter().copied().find(|&it| table.header[it] == own_locale);
    let mut lockfile = lockfile::read(&release.folder)?;

    let mut by_key: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    (0..table.blocks.len())
        .for_each(|it| by_key.entry(table.blocks[it][0][0].clone()).or_default().push(it));
    let mut in_use = FxHashSet::from_iter(entries.iter().map(key_of).map(str::to_owned));
    in_use.extend(release.others().databases.iter().flat_map(super::keys_in));
    let is_orphan = |&it: &usize| table.is_ours(it) && !in_use.contains(&table.blocks[it][0][0]);
    // A folder with errors may have any of the rows.
    let orphans = (0..table.blocks.len()).filter(|_| !release.others().has_gaps).filter(is_orphan);
    let orphans = Vec::from_iter(orphans.filter_map(|it| Some((it, table.source(it)?.to_owned()))));
    let worked = Vec::from_iter(orphans.iter().filter(|it| table.has_work(it.0)));
    let by_text =
        FxHashMap::from_iter(worked.iter().map(|it| (&*it.1, table.blocks[it.0][0][0].clone())));
    let mut similar = Orphans::new(worked.iter().map(|it| (&*it.1, &*it.1)));

    let mut carried = FxHashSet::default();
    for (entry, key) in entries.iter().map(|it| (it, key_of(it))).filter(|it| !is_formula(it.1)) {
        let mut places = by_key.get(key).cloned().unwrap_or_default();
        let mut was = None;
        if places.is_empty() {
            let mut keys = entry.keys.iter().chain(by_text.get(&*entry.text));
            for &from in keys.find_map(|it| by_key.get(it)).into_iter().flatten() {
                let mut copy = table.blocks[from].clone();
                key.clone_into(&mut copy[0][0]);
                places.push(table.blocks.len());
                table.blocks.push(copy);
                carried.insert(from);
            }
        }
        if places.iter().all(|&it| !table.context(it).is_empty()) {
            update.added += 1;
            was = similar.most_similar(&entry.text).map(str::to_owned);
            places.push(table.blocks.len());
            let mut row = vec![String::new(); table.header.len()];
            key.clone_into(&mut row[0]);
            table.blocks.push(vec![row]);
        }
        for place in places {
            let of_column = || {
                Some(&*table.blocks[place][0][original?])
                    .filter(|it| !it.is_empty() && key != entry.text)
            };
            let earlier = table
                .source(place)
                .or_else(of_column)
                .filter(|it| !is_same(it, &entry.text))
                .map(str::to_owned);
            let (context, Table { header, blocks, notes, locales, .. }) =
                (table.context(place).to_owned(), &mut table);
            let row = &mut blocks[place][0];
            let mut stale = Vec::new();
            for &column in locales.iter().filter(|&&it| Some(it) != original && !row[it].is_empty())
            {
                let (locale, at) = (header[column].trim().replace('-', "_"), (&*context, key));
                let text = crate::translations::table::unescaped(&row[column], true);
                let is_noted = lockfile.get(&locale, at).is_some_and(|it| it.translation == text);
                if let Some(earlier) = earlier.as_ref().filter(|_| !is_noted) {
                    lockfile.note(&locale, at, earlier, &text);
                }
                let accepted = lockfile
                    .get(&locale, at)
                    .filter(|it| it.translation == text && !is_same(&it.source, &entry.text));
                stale.extend(
                    accepted.map(|it| format!("{locale} was translated from: {}", it.source)),
                );
            }
            update.changed += usize::from(earlier.is_some() && !stale.is_empty());
            let is_copy = |column: &usize| {
                row[*column].is_empty()
                    || earlier.as_ref().is_some_and(|it| is_same(it, &row[*column]))
            };
            if let Some(column) = original.filter(is_copy).filter(|_| context.is_empty()) {
                // The game falls back on the sheets for a blank cell.
                let is_safe = !is_formula(&entry.text) && !entry.text.contains('\\');
                row[column] = if is_safe { entry.text.clone() } else { String::new() };
            }
            stale.extend(was.take().map(|it| format!("Probably a rewording of: {it}")));
            let cells = [
                entry.text.clone(),
                entry.speakers.join(", "),
                entry.situations.join("\n"),
                entry.after.join("\n"),
                entry.notes.join("\n"),
                stale.join("\n"),
            ];
            notes.iter().zip(cells).for_each(|(&column, cell)| row[column] = as_text_cell(&cell));
        }
    }

    let mut dropped = FxHashSet::default();
    for (place, source) in orphans {
        let (has_work, notes) = (table.has_work(place), table.notes);
        let row = &mut table.blocks[place][0];
        if !carried.contains(&place) {
            update.removed +=
                usize::from(std::mem::replace(&mut row[notes[5]], GONE.into()) != GONE);
        } else if row[0] == source {
            // The game's own screens may look the same text up.
            notes.iter().for_each(|&column| row[column].clear());
            row[notes[5]] = MOVED.into();
        } else {
            dropped.insert(place);
        }
        dropped.extend((!has_work).then_some(place));
    }
    let blocks = std::mem::take(&mut table.blocks).into_iter().enumerate();
    table.blocks = blocks.filter(|it| !dropped.contains(&it.0)).map(|it| it.1).collect();
    table.name_empty_columns();
    if update.changed > 0 {
        lockfile.write(&release.folder)?;
    }
    Ok(table.write(delimiter))
}
