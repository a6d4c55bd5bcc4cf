//! Reads gettext's `.po` files.

use super::translations::{Catalogue, Message};

/// The comment in which the editor's template gives the text of a line that has an id.
const SOURCE_COMMENT: &str = "Text: ";
const OTHER_COMMENTS: [&str; 2] = ["Speaker: ", "Note: "];

#[derive(Default)]
struct Entry {
    /// Each keyword with its text.
    fields: Vec<(String, String)>,
    comments: Vec<String>,
    is_fuzzy: bool,
    is_obsolete: bool,
}

/// On an error, gives the number of the line. `catalogue` keeps its locale if the file states none.
pub fn read(text: &str, catalogue: &mut Catalogue) -> Result<(), usize> {
    let mut entry = Entry::default();
    for (line, number) in text.lines().map(str::trim).zip(1_usize..) {
        let (is_obsolete, line) =
            line.strip_prefix("#~").map_or((false, line), |it| (true, it.trim()));
        let continues = line.starts_with('"') || line.starts_with("msgstr");
        if !continues && entry.fields.iter().any(|(keyword, _)| keyword.starts_with("msgstr")) {
            std::mem::take(&mut entry).add_to(catalogue);
        }
        entry.is_obsolete |= is_obsolete;
        if let Some(comment) = line.strip_prefix("#.") {
            entry.comments.push(comment.trim().trim_start_matches("TRANSLATORS: ").to_owned());
        } else if let Some(flags) = line.strip_prefix("#,") {
            entry.is_fuzzy |= flags.contains("fuzzy");
        } else if !line.is_empty() && !line.starts_with(['#', '|']) {
            let (keyword, quoted) = line.split_once('"').ok_or(number)?;
            let text = unescaped(quoted.strip_suffix('"').ok_or(number)?);
            match keyword.trim() {
                "" => entry.fields.last_mut().ok_or(number)?.1.push_str(&text),
                keyword => entry.fields.push((keyword.to_owned(), text)),
            }
        }
    }
    entry.add_to(catalogue);
    Ok(())
}

impl Entry {
    fn field(&self, keyword: &str) -> Option<&str> {
        self.fields.iter().find(|(own, _)| own == keyword).map(|(_, text)| text.as_str())
    }

    fn add_to(self, catalogue: &mut Catalogue) {
        let (Some(key), Some(text)) = (self.field("msgid"), self.field("msgstr")) else { return };
        if key.is_empty() {
            let language =
                text.lines().find_map(|line| line.strip_prefix("Language:")).map(str::trim);
            if let Some(language) = language.filter(|it| !it.is_empty()) {
                catalogue.locale = language.to_owned();
            }
        } else if !text.is_empty() && self.field("msgctxt").is_none_or(str::is_empty) {
            let Self { is_fuzzy, is_obsolete, .. } = self;
            let message =
                Message { text: text.to_owned(), source: self.source(), is_fuzzy, is_obsolete };
            catalogue.messages.entry(key.to_owned()).or_insert(message);
        }
    }

    fn source(&self) -> Option<String> {
        let mut comments = self.comments.iter().map(String::as_str);
        let first = comments.find_map(|comment| comment.strip_prefix(SOURCE_COMMENT))?;
        let rest =
            comments.take_while(|it| !OTHER_COMMENTS.iter().any(|other| it.starts_with(other)));
        Some([first].into_iter().chain(rest).collect::<Vec<_>>().join("\n"))
    }
}

fn unescaped(text: &str) -> String {
    let (mut plain, mut characters) = (String::new(), text.chars());
    while let Some(character) = characters.next() {
        plain.push(match (character == '\\').then(|| characters.next()).flatten() {
            None => character,
            Some('n') => '\n',
            Some('t') => '\t',
            Some('r') => '\r',
            Some(other) => other,
        });
    }
    plain
}
