//! Every response of a folder, with what a translator or a voice actor needs to know about it.

use std::fmt;

use grs_core::database::{Database, Line, ResponseKind};
use grs_core::{Catalog, Name, line_keys};
use serde::Serialize;

use crate::column::Column;
use crate::compile::{draft, finish, read_folder};
use crate::diagnostic::Diagnostic;
use crate::files::Folder;
use crate::sheet::Record;

pub struct Script {
    pub database: Database,
    /// In reading order.
    pub lines: Vec<ScriptLine>,
}

#[derive(Debug)]
pub struct ScriptLine {
    pub line: Line,
    /// Its `id`, or the key derived for it.
    pub key: Name,
    pub group: Name,
    /// Who may say it. `None` stands for the rules that name no speaker.
    pub speakers: Vec<Option<Name>>,
    /// From its own row, after those of its rule's or its group's row.
    pub notes: Vec<String>,
    pub location: Location,
    /// The header of its cell, such as `response` or `journal`.
    pub column: &'static str,
    /// What its row belongs to: a rule, a group, an npc, an item or a quest.
    pub owner: String,
}

/// A row of a sheet.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Location {
    /// Its name within the folder.
    pub file: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub tab: String,
    pub row: u32,
}

impl Location {
    pub(crate) fn of(record: Record) -> Self {
        let (file, tab) = (record.sheet.file_name.clone(), record.sheet.tab.clone());
        Self { file, tab, row: record.row.number }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} row {}", sheet_title(&self.file, &self.tab), self.row)
    }
}

/// How a database and its tools name a file, or a tab of one.
pub fn sheet_title(file_name: &str, tab: &str) -> String {
    if tab.is_empty() { file_name.to_owned() } else { format!("{file_name}[{tab}]") }
}

impl ScriptLine {
    pub const ANYONE: &str = "anyone";

    pub fn is_spoken(&self) -> bool {
        self.line.kind == ResponseKind::Say && !self.line.text.is_empty()
    }

    /// Whether the player hears it or reads it.
    pub fn is_text(&self) -> bool {
        self.line.kind.is_text() && !self.line.text.is_empty()
    }

    pub fn is_of_story(&self) -> bool {
        self.column != Column::Response.header()
    }

    /// What it is, if it is read and not spoken.
    pub fn purpose(&self) -> Option<String> {
        let owner = &self.owner;
        (self.line.kind == ResponseKind::Label && self.is_of_story()).then(|| match self.column {
            "option" => format!("What the player says to {owner}"),
            "read" => format!("The text of the note {owner}"),
            "journal" => format!("An entry of the quest {owner}"),
            column => format!("The {} of {owner}", column.replace('_', " ")),
        })
    }

    pub fn speaker_names(&self) -> impl Iterator<Item = &str> {
        self.speakers.iter().map(|name| name.as_ref().map_or(Self::ANYONE, Name::as_str))
    }
}

/// Or else the folder's errors.
pub fn script(folder: &impl Folder) -> Result<Script, Vec<Diagnostic>> {
    let (contents, mut report) = read_folder(folder);
    let draft = draft(&contents, &mut report);
    let database = finish(draft.database.clone(), report).into_result()?;
    // The importer has made the checks that linking makes.
    let catalog = Catalog::link(&[&database]).unwrap_or_default();
    let mut speakers = catalog.speakers();
    crate::layers::mind::credit_askers(&database, &mut speakers);
    let mut lines = Vec::new();
    for (group, rows) in draft.database.groups.iter().zip(&draft.group_rows) {
        let speakers = speakers.get(&group.name).into_iter().flatten().map(|it| it.cloned());
        let head_is_line =
            rows.lines.first().is_some_and(|it| it.row.number == rows.head.row.number);
        let head = Some(rows.head).filter(|_| !head_is_line);
        for ((line, key), &row) in group.lines.iter().zip(line_keys(group)).zip(&rows.lines) {
            let notes = head.into_iter().chain([row]).flat_map(|row| row.notes());
            lines.push(ScriptLine {
                line: line.clone(),
                key,
                group: group.name.clone(),
                speakers: speakers.clone().collect(),
                notes: notes.map(str::to_owned).collect(),
                location: Location::of(row),
                column: row.stand_in(Column::Response).unwrap_or(Column::Response).header(),
                owner: row.owner.to_owned(),
            });
        }
    }
    Ok(Script { database, lines })
}
