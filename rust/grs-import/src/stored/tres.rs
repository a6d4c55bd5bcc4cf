//! The `.tres` file, written without Godot so that every tool writes the same bytes.

use grs_core::database::Database;

use super::encode::encode;
use super::layout::{FORMAT_VERSION, ROWS};

const OPENING: &str = "[gd_resource type=\"GrsDatabase\"";
const CONTENT_PROPERTY: &str = "_content = ";

/// Whether GRS wrote this file. It may have lost a line or its end since.
pub fn is_generated(text: &str) -> bool {
    // Conflict markers may stand before the opening.
    let has_line = |start: &&str| text.lines().any(|line| line.starts_with(start));
    [OPENING, CONTENT_PROPERTY, ROWS].into_iter().filter(has_line).take(2).count() == 2
        && (has_line(&OPENING) || !has_line(&"[gd_resource"))
}

/// Whether GRS may write a database over this file. A full disk or a crash can leave a file that
/// is empty, or all zeros.
pub fn is_replaceable(text: &str) -> bool {
    text.trim_matches(|it: char| it.is_whitespace() || it == '\0').is_empty() || is_generated(text)
}

/// Returns the whole file. It keeps any uid that the editor gave to the `previous` file, since
/// scenes refer to it.
pub fn tres_text(database: &Database, previous: Option<&str>) -> String {
    let uid = previous.and_then(uid).map(|uid| format!(" uid=\"{uid}\"")).unwrap_or_default();
    let content = encode(database).replace('\\', "\\\\").replace('"', "\\\"");
    format!(
        "{OPENING} format=3{uid}]\n\n[resource]\nformat_version = {FORMAT_VERSION}\n\
         {CONTENT_PROPERTY}\"{content}\"\n"
    )
}

/// Returns the new file, or `None` if the `previous` one is up to date.
pub fn updated_text(database: &Database, previous: Option<&str>) -> Option<String> {
    let text = tres_text(database, previous);
    // A checkout with Windows line ends is no reason to write.
    previous.is_none_or(|previous| previous.replace("\r\n", "\n") != text).then_some(text)
}

/// Reads the format version and the text in a file, as Godot would but many times as fast.
/// Returns `None` for a file that has anything else in it.
pub fn contents_of(mut file: Vec<u8>) -> Option<(i64, String)> {
    let start = memchr::memmem::find(&file, CONTENT_PROPERTY.as_bytes())?;
    let mut head = std::str::from_utf8(&file[..start]).ok()?.lines().filter(|it| !it.is_empty());
    let (opening, section, version) = (head.next()?, head.next()?, head.next()?);
    let version = version.strip_prefix("format_version = ")?.parse().ok()?;
    let mut read = start + CONTENT_PROPERTY.len();
    if !opening.starts_with(OPENING)
        || section != "[resource]"
        || head.next().is_some()
        || file.get(read) != Some(&b'"')
    {
        return None;
    }
    // The text is unescaped in place, so that a large file is in memory only once.
    let mut written = 0;
    read += 1;
    loop {
        let special = read + memchr::memchr2(b'"', b'\\', &file[read..])?;
        file.copy_within(read..special, written);
        written += special - read;
        match file[special..] {
            [b'\\', escaped @ (b'"' | b'\\'), ..] => file[written] = escaped,
            [b'"', ref rest @ ..] if rest.trim_ascii().is_empty() => break,
            _ => return None,
        }
        (read, written) = (special + 2, written + 1);
    }
    file.truncate(written);
    Some((version, String::from_utf8(file).ok()?))
}

fn uid(text: &str) -> Option<&str> {
    let opening = text.lines().find(|line| line.starts_with(OPENING))?;
    opening.split_once(" uid=\"")?.1.split('"').next()
}
