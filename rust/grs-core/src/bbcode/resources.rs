//! The tags that make a `RichTextLabel` load a file.

use std::borrow::Cow;
use std::ops::Range;

use super::{tag_at, unquoted};

/// The most file references that a line may have, since each takes time to check. A line with more
/// is shown as plain text.
const MOST_FILES: usize = 256;

/// A tag that names a file.
struct Reference<'a> {
    range: Range<usize>,
    paths: Vec<&'a str>,
    /// The tag to put in its place. It names no file, and still gives the closing tag something to
    /// close.
    stand_in: &'static str,
}

fn without_quotes(text: &str) -> &str {
    let inside = |quote: char| text.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(text)
}

fn font_options(tag: &str) -> Vec<&str> {
    let mut start = 0;
    let words = unquoted(tag, b' ')
        .chain([tag.len()])
        .map(|end| &tag[std::mem::replace(&mut start, end + 1)..end]);
    let options = words.filter_map(|word| word.split_once('='));
    options
        .filter(|(key, _)| matches!(*key, "name" | "n" | "font" | "f"))
        .map(|it| without_quotes(it.1))
        .collect()
}

fn reference_at(bbcode: &str, bracket: usize) -> Option<Reference<'_>> {
    let after = &bbcode[bracket + 1..];
    let start =
        ["img", "font=", "font ", "dropcap"].into_iter().find(|it| after.starts_with(it))?;
    let tag = tag_at(after)?;
    let mut end = bracket + tag.len() + 2;
    let (paths, stand_in) = match start {
        "img" => {
            let path = bbcode[end..].split('[').next().unwrap_or_default();
            end += path.len();
            end += if bbcode[end..].starts_with("[/img]") { "[/img]".len() } else { 0 };
            (vec![path], "[wj]")
        }
        "font=" => (vec![without_quotes(&tag[start.len()..])], "[font ]"),
        "font " => (font_options(tag), "[font ]"),
        _ => (font_options(tag), "[dropcap]"),
    };
    Some(Reference { range: bracket..end, paths, stand_in })
}

/// Finds the tags that name files. Every bracket is tried, even one inside another tag, so that
/// Godot cannot find a file that this misses.
fn references(bbcode: &str) -> impl Iterator<Item = Reference<'_>> {
    bbcode.match_indices('[').filter_map(|(bracket, _)| reference_at(bbcode, bracket))
}

pub fn resource_paths(bbcode: &str) -> impl Iterator<Item = &str> {
    references(bbcode).flat_map(|reference| reference.paths)
}

/// Returns the text without the images and fonts that `may_load` refuses.
pub fn without_resources(bbcode: &str, may_load: impl Fn(&str) -> bool) -> Cow<'_, str> {
    let is_refused = |it: &Reference| !it.paths.iter().all(|path| may_load(path));
    let as_plain_text = || Cow::Owned(bbcode.replace('[', "[lb]"));
    if references(bbcode).nth(MOST_FILES).is_some() {
        return as_plain_text();
    }
    let (mut kept, mut at) = (String::new(), 0);
    for Reference { range, stand_in, .. } in references(bbcode).filter(is_refused) {
        if range.start >= at {
            kept.extend([&bbcode[at..range.start], stand_in]);
            at = range.end;
        }
    }
    if at == 0 {
        return Cow::Borrowed(bbcode);
    }
    kept.push_str(&bbcode[at..]);
    // Taking one tag out of another can change what the outer one names.
    let is_clean = !references(&kept).any(|it| is_refused(&it));
    if is_clean { Cow::Owned(kept) } else { as_plain_text() }
}
