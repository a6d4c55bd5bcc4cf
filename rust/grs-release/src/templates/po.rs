//! Brings a `.pot` or a `.po` file up to date. Entries of other sources stay as they are, and no
//! translation is dropped.

use std::path::Path;

use ferrocat_po::{Header, MsgStr, PoFile, PoItem, SerializeOptions};
use grs_import::{Format, ScriptLine};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Entry, LABELS, Update, comment, plural_forms};
use crate::godot_files::has_extension;
use crate::similar::{Orphans, is_same};
use crate::translations::lockfile::{self, Lockfile};
use crate::translations::po::{context, header, is_fuzzy, parse, source_text};
use crate::{Error, Release};

const WAS: &str = LABELS[5];
const TEMPLATE_FORMS: &str = "nplurals=INTEGER; plural=EXPRESSION;";

fn is_translated(item: &PoItem) -> bool {
    item.msgstr.iter().any(|it| !it.is_empty())
}

fn add_header(file: &mut PoFile, key: &str, value: Option<String>) {
    if let Some(value) = value.filter(|_| header(file, key).is_none()) {
        file.headers.retain(|it| it.key != key);
        file.headers.push(Header { key: key.to_owned(), value });
    }
}

pub(super) fn update(
    release: &Release,
    (path, text): (&Path, &str),
    entries: &[Entry],
    locales: &[String],
    update: &mut Update,
) -> Result<String, Error> {
    let mut file = parse(text)
        .map_err(|cause| Error::file(path, format!("{cause}, so the file was left alone")))?;
    let is_template = has_extension(path, &["pot"]);
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let named = stem.rsplit('.').next().filter(|it| crate::translations::table::is_locale(it));
    let own = header(&file, "Language").or(header(&file, "X-Language")).or(named);
    let locale =
        own.or(locales.first().map(String::as_str)).map(str::to_owned).filter(|_| !is_template);
    if locale.is_none() && !is_template {
        return Err(Error::Usage(format!(
            "say which language {} is in, as in --locale pl",
            update.file
        )));
    }
    add_header(&mut file, "MIME-Version", Some("1.0".into()));
    file.headers
        .iter_mut()
        .filter(|it| it.key == "Content-Type")
        .for_each(|it| it.value = CONTENT_TYPE.into());
    add_header(&mut file, "Content-Type", Some(CONTENT_TYPE.into()));
    add_header(&mut file, "Content-Transfer-Encoding", Some("8bit".into()));
    add_header(&mut file, "Language", locale.clone());
    let of_template = || entries.iter().any(|it| it.is_plural).then(|| TEMPLATE_FORMS.to_owned());
    add_header(
        &mut file,
        "Plural-Forms",
        locale.as_deref().map_or_else(of_template, plural_forms::header),
    );

    let forms = header(&file, "Plural-Forms")
        .and_then(|it| it.split_once("nplurals=")?.1.split(';').next()?.trim().parse().ok());
    let merge = Merge {
        place: &release.place,
        lockfile: lockfile::read(&release.folder)?,
        locale: locale.unwrap_or_default(),
        forms: forms.unwrap_or(2),
    };
    file.items = merge.run(std::mem::take(&mut file.items), entries, update);
    let written = ferrocat_po::stringify_po(&file, &SerializeOptions::default());
    Ok(if text.contains("\r\n") { written.replace('\n', "\r\n") } else { written })
}

const CONTENT_TYPE: &str = "text/plain; charset=UTF-8";

struct Merge<'a> {
    /// The folder of sheets, as references start with it.
    place: &'a str,
    lockfile: Lockfile,
    locale: String,
    forms: usize,
}

impl Merge<'_> {
    /// Whether a reference is to one of the folder's sheets or to its database.
    fn is_ours(&self, reference: &str) -> bool {
        let reference = reference.replace(ScriptLine::FUZZY.1, ScriptLine::FUZZY.0);
        let name = reference.trim_start_matches("res://").strip_prefix(self.place).unwrap_or("/");
        let name = name.split(':').next().unwrap_or_default();
        !name.contains('/')
            && (Format::of(name).is_some()
                || name == grs_import::stored::database_file_name(self.place))
    }

    fn run(&self, mut items: Vec<PoItem>, entries: &[Entry], update: &mut Update) -> Vec<PoItem> {
        let keys = FxHashSet::from_iter(entries.iter().map(|it| it.key.as_str()));
        let old = items.clone();
        let is_only_ours = |item: &PoItem| item.references.iter().all(|it| self.is_ours(it));
        let is_orphan = |item: &PoItem| !keys.contains(&*item.msgid) && is_only_ours(item);
        let mut by_key: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        old.iter()
            .enumerate()
            .for_each(|(place, it)| by_key.entry(&it.msgid).or_default().push(place));
        let orphans =
            Vec::from_iter(old.iter().filter(|it| is_orphan(it) && is_translated(it)).map(|it| {
                (it.msgid.as_str(), source_text(it).unwrap_or_else(|| it.msgid.clone()))
            }));
        let by_text = FxHashMap::from_iter(orphans.iter().map(|(key, text)| (text.as_str(), *key)));
        let texts = FxHashSet::from_iter(entries.iter().map(|it| it.text.as_str()));
        let lost = orphans.iter().filter(|it| !texts.contains(&*it.1));
        let mut similar = Orphans::new(lost.map(|(key, text)| (*key, text.as_str())));

        let (mut done, mut carried) = (FxHashSet::default(), FxHashSet::default());
        for entry in entries {
            let translated = |key: &str| {
                by_key.get(key).filter(|places| places.iter().any(|&it| is_translated(&old[it])))
            };
            let mut places = by_key.get(&*entry.key).cloned().unwrap_or_default();
            // An obsolete entry comes back, unless a live one has taken its place.
            places.sort_by_key(|&it| old[it].obsolete);
            let mut contexts = FxHashSet::default();
            places.retain(|&it| contexts.insert(context(&old[it])) || !old[it].obsolete);
            let is_new = places.is_empty();
            if translated(&entry.key).is_none() {
                let earlier = entry.keys.iter().find_map(|key| translated(key));
                let earlier = earlier.or_else(|| translated(by_text.get(&*entry.text)?));
                let earlier = earlier
                    .or_else(|| translated(is_new.then(|| similar.most_similar(&entry.text))??));
                for &from in earlier.into_iter().flatten().filter(|&&it| is_translated(&old[it])) {
                    let mut copy = PoItem {
                        msgid: entry.key.clone(),
                        references: Default::default(),
                        ..old[from].clone()
                    };
                    let source = source_text(&copy).unwrap_or_else(|| old[from].msgid.clone());
                    copy.extracted_comments = comment(LABELS[0], &source).into();
                    copy.msgid_plural = copy.msgid_plural.map(|_| entry.key.clone());
                    match places.iter().find(|&&it| context(&items[it]) == context(&copy)) {
                        Some(&blank) => {
                            items[blank] =
                                PoItem { references: items[blank].references.clone(), ..copy }
                        }
                        None => {
                            places.push(items.len());
                            items.push(copy);
                        }
                    }
                    carried.extend(is_same(&source, &entry.text).then_some(from));
                }
            }
            if places.is_empty()
                || (!is_new
                    && places
                        .iter()
                        .all(|&it| context(&items[it]).is_some() && !is_only_ours(&items[it])))
            {
                update.added += 1;
                places.push(items.len());
                items.push(PoItem { msgid: entry.key.clone(), ..PoItem::new(self.forms) });
            }
            // An entry with a context and another source is some other text of the game's.
            places.retain(|&it| context(&items[it]).is_none() || is_only_ours(&items[it]));
            for place in places {
                update.changed += usize::from(self.refresh(&mut items[place], entry));
                // An entry that was typed in by hand may serve the game's own screens too, so it must
                // never count as only the sheets'.
                let is_by_hand = |it: &PoItem| {
                    it.references.is_empty()
                        && !it.obsolete
                        && it.msgid == entry.text
                        && context(it).is_none()
                };
                if old.get(place).is_some_and(is_by_hand) {
                    items[place].references.clear();
                }
                done.insert(place);
            }
        }

        let mut kept = Vec::new();
        for (place, mut item) in items.into_iter().enumerate() {
            if !done.contains(&place)
                && !item.obsolete
                && item.references.iter().any(|it| self.is_ours(it))
            {
                item.references = item
                    .references
                    .iter()
                    .filter(|it| !self.is_ours(it))
                    .cloned()
                    .collect::<Vec<_>>()
                    .into();
                if item.references.is_empty() {
                    update.removed += usize::from(!carried.contains(&place));
                    if carried.contains(&place)
                        || (!is_translated(&item) && item.comments.is_empty())
                    {
                        continue;
                    }
                    item.obsolete = true;
                }
            }
            kept.push(item);
        }
        // Godot would take an obsolete entry's `fuzzy` for that of the next live one.
        kept.sort_by_key(|it| it.obsolete);
        kept
    }

    /// Gives an item the entry's comments and places. Returns whether its translation has gone stale.
    fn refresh(&self, item: &mut PoItem, entry: &Entry) -> bool {
        let accepted =
            self.lockfile.get(&self.locale, (context(item).unwrap_or_default(), &entry.key));
        let is_accepted = accepted.is_some_and(|it| {
            is_same(&it.source, &entry.text) && Some(&*it.translation) == item.msgstr.first()
        });
        let earlier = source_text(item)
            .filter(|it| is_translated(item) && !is_same(it, &entry.text) && !is_accepted);
        // The translation was made from the first of several earlier wordings.
        let noted =
            item.extracted_comments.iter().skip_while(|it| !it.starts_with(WAS) || !is_fuzzy(item));
        let noted = Some(Vec::from_iter(noted.cloned())).filter(|it| !it.is_empty());
        let was = noted.or_else(|| Some(comment(WAS, earlier.as_ref()?))).unwrap_or_default();
        if earlier.is_some() && !is_fuzzy(item) {
            item.flags.push("fuzzy".into());
        }

        let mut references =
            Vec::from_iter(item.references.iter().filter(|it| !self.is_ours(it)).cloned());
        let own = entry.comments();
        let is_theirs = |line: &&String| {
            !own.contains(line)
                && !LABELS.iter().any(|it| line.trim_start_matches("TRANSLATORS: ").starts_with(it))
        };
        let theirs =
            item.extracted_comments.iter().filter(|_| !references.is_empty()).filter(is_theirs);
        item.extracted_comments = Vec::from_iter(theirs.chain(&own).cloned().chain(was)).into();
        let places =
            entry.locations.iter().map(|it| format!("{}{}:{}", self.place, it.file, it.row));
        references.extend(places.map(|it| {
            it.replace(ScriptLine::FUZZY.0, ScriptLine::FUZZY.1).replace(char::is_control, " ")
        }));
        references.dedup();
        (item.references, item.obsolete) = (references.into(), false);

        if !is_translated(item)
            && (entry.is_plural || item.msgid_plural.as_ref().is_none_or(|it| *it == entry.key))
        {
            item.msgid_plural = entry
                .is_plural
                .then(|| item.msgid_plural.take().unwrap_or_else(|| entry.key.clone()));
            item.nplurals = self.forms;
            item.msgstr = match entry.is_plural {
                true => MsgStr::Plural(vec![String::new(); self.forms]),
                false => MsgStr::Singular(String::new()),
            };
        }
        earlier.is_some()
    }
}
