//! Reads a database back from text, with the parsers that read the sheets' cells. It goes straight
//! to definitions, since a game waits for this, and keeps whatever memory it has once used.

use grs_core::database::Database;

use super::layout::{FORMAT_VERSION, LAYOUT, ROWS};
use super::renames;
use crate::checks::check_effect;
use crate::codec::{Decoder, Defined, damaged, unique};
use crate::diagnostic::{Code, Diagnostic, Fault, Place};
use crate::registry::SHEETS;
use crate::sheets::responses::GROUP_KEYWORD;
use crate::sheets::rules::RULE_KEYWORD;

/// Reads a stored text. `path` only names the file in the diagnostic.
pub fn decode(path: &str, version: i64, text: &str) -> Result<Database, Box<Diagnostic>> {
    let refuse = |cause: String, help: &str| {
        Box::new(Diagnostic::new(
            Place::file(path),
            Fault::new(Code::BadDatabase, cause).help(help),
        ))
    };
    if version > FORMAT_VERSION {
        let cause = format!(
            "this database has format version {version}, and this GRS reads up to {FORMAT_VERSION}"
        );
        return Err(refuse(cause, "update GRS"));
    }
    let database = if version < 1 { Err(damaged("it has no format version")) } else { read(text) };
    database.map_err(|fault| {
        let help = "open the project in the editor, which builds it again from the sheets";
        refuse(format!("this database is damaged: {}", fault.into_cause()), help)
    })
}

fn read(text: &str) -> Result<Database, Fault> {
    let (definitions, rows) = match text.trim_end().rsplit_once('\n') {
        Some((definitions, last)) if last.starts_with(ROWS) => (definitions, &last[ROWS.len()..]),
        _ => return Err(damaged("its end is missing")),
    };
    let (layout, mut decoder) = (&*LAYOUT, Decoder::new(rows));
    // A checkout may have Windows line ends. A writer's own control characters are escaped.
    let lines = definitions.split('\n').map(|line| line.trim_end_matches('\r'));
    let mut follows_blank = false;
    for line in lines {
        if std::mem::replace(&mut follows_blank, line.is_empty()) && line.is_empty() {
            return Err(damaged("a line is missing from it"));
        }
        if line.is_empty() {
            continue;
        }
        decoder.read_line(line, |keyword, line| match layout.sheet_of(keyword) {
            Some(sheet) => sheet.decode(keyword, line),
            None if renames::KEYWORDS.contains(&keyword) => {
                line.database.renames.push(renames::decode(keyword, &mut line.fields)?);
                Ok(())
            }
            None => Err(line.unreadable()),
        })?;
    }
    let database = decoder.finish()?;
    verify(&database)?;
    Ok(database)
}

fn verify(database: &Database) -> Result<(), Fault> {
    let defined = Defined {
        rules: unique(RULE_KEYWORD, database.rules.iter().map(|it| &it.name))?,
        groups: unique(GROUP_KEYWORD, database.groups.iter().map(|it| &it.name))?,
    };
    SHEETS.iter().try_for_each(|sheet| sheet.verify(database, &defined))?;
    database.effects().try_for_each(|effect| check_effect(effect, &database.verbs))
}
