//! Reads gettext's `.po` files, and keeps the entries that the running game would use.

use ferrocat_po::{PoFile, PoItem};
use grs_import::ScriptLine;

use super::{Catalogue, Message};
use crate::templates::LABELS;

/// The locale that Godot gives to a file whose header names none.
const DEFAULT_LOCALE: &str = "en";
const TOO_MANY_FORMS: &str = "has more plural forms than any language";

/// Adds a file's entries to `catalogue`, which keeps its locale if the header names none. The error
/// says where the file is broken.
pub fn read(text: &str, catalogue: &mut Catalogue) -> Result<(), String> {
    let file = parse(text)?;
    let locale = header(&file, "Language").or_else(|| header(&file, "X-Language"));
    if let Some(locale) = locale {
        catalogue.locale = locale.replace('-', "_");
    }
    catalogue.warning = refusal(&file).map(|cause| format!("Godot cannot load it, since {cause}"));
    if locale.is_none() && catalogue.locale != DEFAULT_LOCALE {
        let warning = "Godot takes it for English, since its header has no `Language:` line";
        catalogue.warning.get_or_insert(warning.to_owned());
    }

    catalogue.keys.extend(file.items.iter().filter(|it| !it.obsolete).map(|it| it.msgid.clone()));
    let translated = file.items.iter().filter(|it| it.msgstr.iter().any(|text| !text.is_empty()));
    translated.for_each(|item| add(item, catalogue));
    Ok(())
}

pub(crate) fn parse(text: &str) -> Result<PoFile, String> {
    // The crate also ends a line at a lone carriage return.
    for (line, number) in text.lines().flat_map(|it| it.split('\r')).zip(1_usize..) {
        if let Some(cause) = unchecked_mistake(line) {
            return Err(format!("line {number} {cause}"));
        }
    }
    // The header's text may be broken over several lines at any point.
    if has_huge_number(&text.replace(['"', '\r', '\n', ' ', '\t'], ""), "nplurals=") {
        let line = text.lines().position(|it| it.contains("Plural-Forms")).unwrap_or_default();
        return Err(format!("line {} {TOO_MANY_FORMS}", line + 1));
    }
    // `msgmerge --previous` writes `#~|` comments, which the crate takes for broken entries.
    ferrocat_po::parse_po(&text.replace("\n#~|", "\n#|")).map_err(|error| match error.position() {
        Some(position) => format!("line {} cannot be read: {error}", position.line()),
        None => error.to_string(),
    })
}

/// Finds the mistakes that the crate lets through. It would read an unclosed text as an empty one,
/// and would allocate as many plural forms as a number asks for.
fn unchecked_mistake(line: &str) -> Option<&'static str> {
    let line = line.trim().trim_start_matches("#~").trim_start();
    if !line.starts_with("msg") && !line.starts_with('"') {
        return None;
    }
    if !line.split_once('"').is_some_and(|(_, rest)| rest.ends_with('"')) {
        Some("lacks a quotation mark at the start or the end of its text")
    } else if has_huge_number(line, "msgstr[") {
        Some(TOO_MANY_FORMS)
    } else {
        None
    }
}

fn has_huge_number(text: &str, after: &str) -> bool {
    let digits = |rest: &str| {
        rest.trim_start_matches([' ', '+']).bytes().take_while(u8::is_ascii_digit).count()
    };
    text.split(after).skip(1).any(|rest| digits(rest) > 2)
}

pub(crate) fn header<'a>(file: &'a PoFile, key: &str) -> Option<&'a str> {
    let found = file.headers.iter().find(|it| it.key == key && !it.value.is_empty());
    found.map(|it| it.value.as_str())
}

/// Returns an entry's `msgctxt`. To Godot, an empty one is the same as none.
pub(crate) fn context(item: &PoItem) -> Option<&str> {
    item.msgctxt.as_deref().filter(|it| !it.is_empty())
}

pub(crate) fn is_fuzzy(item: &PoItem) -> bool {
    item.flags.iter().any(|flag| flag == "fuzzy")
}

/// Says why Godot would refuse the whole of a file that is well formed.
fn refusal(file: &PoFile) -> Option<String> {
    if file.headers.is_empty() {
        return Some("it has no header".to_owned());
    }
    let mut plurals = file.items.iter().filter(|it| it.msgid_plural.is_some() && !it.obsolete);
    if header(file, "Plural-Forms").is_none() {
        let key = &plurals.next()?.msgid;
        return Some(format!("\"{key}\" has plural forms and the header has no `Plural-Forms:`"));
    }
    let item = plurals.find(|it| it.msgstr.len() != it.nplurals && !is_fuzzy(it))?;
    let (key, found, wanted) = (&item.msgid, item.msgstr.len(), item.nplurals);
    Some(format!("\"{key}\" has {found} plural forms and the header asks for {wanted}"))
}

/// Adds an entry. As in Godot, it replaces an earlier one with the same key and context, unless it is
/// fuzzy or obsolete and the earlier one is not.
fn add(item: &PoItem, catalogue: &mut Catalogue) {
    let mut comments = item.extracted_comments.iter().chain(&item.comments).chain(&item.references);
    let message = Message {
        forms: item.msgstr.iter().map(str::to_owned).collect(),
        is_plural: item.msgid_plural.is_some(),
        source: source_text(item),
        is_fuzzy: is_fuzzy(item),
        is_obsolete: item.obsolete,
        is_skipped: comments.any(|comment| comment.contains("fuzzy")),
    };
    let (context, rank) =
        (context(item).unwrap_or_default(), |it: &Message| (!it.is_obsolete, !it.is_fuzzy));
    if catalogue.message(context, &item.msgid).is_some_and(|it| rank(it) > rank(&message)) {
        return;
    }
    // A fuzzy entry is reported as stale instead.
    if message.is_skipped && !message.is_obsolete && !message.is_fuzzy {
        let cause = "Godot skips an entry that has the word \"fuzzy\" in a comment";
        catalogue.unused.insert(item.msgid.clone(), cause.to_owned());
    }
    catalogue.messages.entry(item.msgid.clone()).or_default().insert(context.to_owned(), message);
}

/// Returns the text that the line had when the template was made.
pub(crate) fn source_text(item: &PoItem) -> Option<String> {
    let mut comments =
        item.extracted_comments.iter().map(|it| it.trim_start_matches("TRANSLATORS: "));
    let first = comments.find_map(|comment| comment.strip_prefix(LABELS[0]))?;
    let rest = comments.take_while(|it| !LABELS.iter().any(|other| it.starts_with(other)));
    let text = Vec::from_iter([first].into_iter().chain(rest)).join("\n");
    Some(text.replace(ScriptLine::FUZZY.1, ScriptLine::FUZZY.0))
}
