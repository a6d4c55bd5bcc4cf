//! Reads gettext's `.po` files, and keeps the entries that the running game would use.
//!
//! The game looks a line up with no context and no count. Godot then ignores every entry with a
//! `msgctxt`, and returns the first form of a plural entry.

use ferrocat_po::{PoFile, PoItem};
use grs_import::ScriptLine;

use super::translations::{Catalogue, Message};

/// The start of the comment in which the editor's template gives the text of a line with an id.
const SOURCE_COMMENT: &str = "Text: ";
/// The starts of the template's other comments, which end a source text of several lines.
const OTHER_COMMENTS: [&str; 2] = ["Speaker: ", "Note: "];
/// The locale that Godot gives to a file whose header names none.
const DEFAULT_LOCALE: &str = "en";
const TOO_MANY_FORMS: &str = "has more plural forms than any language";

/// Adds a file's entries to `catalogue`, which keeps its locale if the header names none. The error
/// says where the file is broken.
pub fn read(text: &str, catalogue: &mut Catalogue) -> Result<(), String> {
    let file = parse(text)?;
    let locale = header(&file, "Language").or_else(|| header(&file, "X-Language"));
    if let Some(locale) = locale {
        locale.clone_into(&mut catalogue.locale);
    }
    catalogue.warning = refusal(&file).map(|cause| format!("Godot cannot load it, since {cause}"));
    if locale.is_none() && catalogue.locale != DEFAULT_LOCALE {
        let warning = "Godot takes it for English, since its header has no `Language:` line";
        catalogue.warning.get_or_insert(warning.to_owned());
    }

    let translated = file.items.iter().filter(|it| it.msgstr.iter().any(|text| !text.is_empty()));
    let (plain, with_context): (Vec<_>, Vec<_>) = translated.partition(|it| context(it).is_none());
    plain.into_iter().for_each(|item| add(item, catalogue));
    for item in with_context.into_iter().filter(|it| !it.obsolete) {
        // Beside a plain entry, an entry with a context is for some other text of the game's.
        if catalogue.messages.get(&item.msgid).is_none_or(|it| it.is_obsolete) {
            let context = context(item).unwrap_or_default();
            let cause =
                format!("the game looks lines up with no context; remove `msgctxt \"{context}\"`");
            catalogue.unused.entry(item.msgid.clone()).or_insert(cause);
        }
    }
    Ok(())
}

fn parse(text: &str) -> Result<PoFile, String> {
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

fn header<'a>(file: &'a PoFile, key: &str) -> Option<&'a str> {
    let found = file.headers.iter().find(|it| it.key == key && !it.value.is_empty());
    found.map(|it| it.value.as_str())
}

/// Returns an entry's `msgctxt`. To Godot, an empty one is the same as none.
fn context(item: &PoItem) -> Option<&str> {
    item.msgctxt.as_deref().filter(|it| !it.is_empty())
}

fn is_fuzzy(item: &PoItem) -> bool {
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

/// Adds an entry that has no context. As in Godot, it replaces an earlier one with the same key,
/// unless it is fuzzy or obsolete and the earlier one is not.
fn add(item: &PoItem, catalogue: &mut Catalogue) {
    let message = Message {
        text: item.msgstr.first().unwrap_or_default().to_owned(),
        source: source_text(item),
        is_fuzzy: is_fuzzy(item),
        is_obsolete: item.obsolete,
    };
    let rank = |it: &Message| (!it.is_obsolete, !it.is_fuzzy);
    if catalogue.messages.get(&item.msgid).is_some_and(|it| rank(it) > rank(&message)) {
        return;
    }
    // A fuzzy entry is reported as stale instead.
    match unused_cause(item).filter(|_| !message.is_obsolete && !message.is_fuzzy) {
        Some(cause) => catalogue.unused.insert(item.msgid.clone(), cause),
        None => catalogue.unused.remove(&item.msgid),
    };
    if !message.text.is_empty() {
        catalogue.messages.insert(item.msgid.clone(), message);
    }
}

/// Says why the game would leave out all or part of an entry that has no context.
fn unused_cause(item: &PoItem) -> Option<String> {
    let mut comments = item.extracted_comments.iter().chain(&item.comments).chain(&item.references);
    if comments.any(|comment| comment.contains("fuzzy")) {
        return Some("Godot skips an entry that has the word \"fuzzy\" in a comment".to_owned());
    }
    let first = item.msgstr.first().unwrap_or_default();
    item.msgstr.iter().any(|form| form != first).then(|| match first {
        "" => "the game uses only the first plural form, which is empty".to_owned(),
        _ => format!("the game uses only the first plural form, \"{first}\""),
    })
}

/// Returns the text that the line had when the template was made.
fn source_text(item: &PoItem) -> Option<String> {
    let mut comments =
        item.extracted_comments.iter().map(|it| it.trim_start_matches("TRANSLATORS: "));
    let first = comments.find_map(|comment| comment.strip_prefix(SOURCE_COMMENT))?;
    let rest = comments.take_while(|it| !OTHER_COMMENTS.iter().any(|other| it.starts_with(other)));
    let text = Vec::from_iter([first].into_iter().chain(rest)).join("\n");
    Some(text.replace(ScriptLine::FUZZY.1, ScriptLine::FUZZY.0))
}
