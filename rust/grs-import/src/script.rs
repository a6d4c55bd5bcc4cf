//! Every response of a folder, with what a translator or a voice actor needs to know about it.

use std::collections::BTreeSet;

use grs_core::database::{Database, Line, ResponseKind};
use grs_core::{Catalog, Name, line_keys};
use rustc_hash::FxHashMap;

use crate::compile::{draft, finish, read_folder};
use crate::diagnostic::Diagnostic;
use crate::files::Folder;
use crate::registry::LAYER_IMPORTS;
use crate::sheets::actors;
use crate::sheets::responses::RESPONSE;
use crate::table::Location;

pub struct Script {
    pub database: Database,
    /// The lines, in reading order.
    pub lines: Vec<ScriptLine>,
    /// The rows of the actors sheets.
    pub characters: Vec<(Name, Location)>,
}

#[derive(Debug)]
pub struct ScriptLine {
    pub line: Line,
    /// The line's `id`, or the key derived for it.
    pub key: Name,
    pub group: Name,
    /// Who may say the line. `None` stands for the rules that name no speaker.
    pub speakers: Vec<Option<Name>>,
    /// The notes on its rule's or its group's row, and then those on the line's own row.
    pub notes: Vec<String>,
    pub location: Location,
    /// The header of the line's cell, such as `response` or `journal`.
    pub column: &'static str,
    /// What the line's row belongs to: a rule, a group, an npc, an item or a quest.
    pub owner: String,
    /// For a line of a conversation, this is its index in the group.
    pub place_in_conversation: Option<usize>,
}

impl ScriptLine {
    pub const ANYONE: &str = "anyone";
    pub const ON_SCREEN: &str = "on screen";
    /// Godot skips an entry of a `.po` file if any of its comments has the first text. So a
    /// template's comments have the second in its place, with an invisible joiner.
    pub const FUZZY: (&str, &str) = ("fuzzy", "fuz\u{2060}zy");

    pub fn is_spoken(&self) -> bool {
        self.line.kind == ResponseKind::Say && !self.line.text.is_empty()
    }

    /// Whether the player hears or reads the line.
    pub fn is_text(&self) -> bool {
        self.line.kind.is_text() && !self.line.text.is_empty()
    }

    /// Whether the line is text with no speaker, as in items, notes and the journal. A dialog option
    /// counts among its npc's lines.
    pub fn is_on_screen(&self) -> bool {
        !self.is_spoken() && self.speakers.iter().all(Option::is_none)
    }

    pub fn is_of_story(&self) -> bool {
        self.column != RESPONSE.header && self.place_in_conversation.is_none()
    }

    /// Says what the text is for, if it is read and not spoken.
    pub fn purpose(&self) -> Option<String> {
        let owner = &self.owner;
        (self.line.kind == ResponseKind::Label && self.is_of_story()).then(|| match self.column {
            "option" => format!("What the player says to {owner}"),
            "locked" => format!("Why the player cannot choose an option of {owner}'s"),
            "read" => format!("The text of the note {owner}"),
            "journal" => format!("An entry of the quest {owner}"),
            column => format!("The {} of {owner}", column.replace('_', " ")),
        })
    }

    pub fn speaker_names(&self) -> impl Iterator<Item = &str> {
        self.speakers.iter().map(|name| name.as_ref().map_or(Self::ANYONE, Name::as_str))
    }
}

/// Returns every line of a folder, or else the folder's errors.
pub fn script(folder: &impl Folder) -> Result<Script, Vec<Diagnostic>> {
    let (contents, mut report) = read_folder(folder);
    let draft = draft(folder, &contents, &mut report);
    let database = finish(draft.database.clone(), report).into_result()?;
    // The importer has made the checks that linking makes.
    let catalog = Catalog::link(&[&database]).unwrap_or_default();
    let mut speakers = catalog.speakers();
    LAYER_IMPORTS.iter().for_each(|layer| layer.credit_speakers(&database, &mut speakers));
    let conversations =
        FxHashMap::from_iter(database.conversations.iter().map(|it| (&it.name, it)));
    let mut lines = Vec::new();
    for (group, rows) in draft.database.groups.iter().zip(&draft.group_rows) {
        let speakers = speakers.get(&group.name).into_iter().flatten().map(|it| it.cloned());
        let head_is_line =
            rows.lines.first().is_some_and(|it| it.row.number == rows.head.row.number);
        let conversation = conversations.get(&group.name);
        let head = Some(rows.head).filter(|_| !head_is_line || conversation.is_some());
        for (place, ((line, key), &row)) in
            group.lines.iter().zip(line_keys(group)).zip(&rows.lines).enumerate()
        {
            let of_parts = conversation.map(|it| {
                let actors =
                    it.speakers_of(place).flat_map(|part| catalog.actors_of_part(&it.name, part));
                BTreeSet::from_iter(actors.map(Option::<&Name>::cloned)).into_iter().collect()
            });
            let notes = head
                .filter(|it| it.row.number != row.row.number)
                .into_iter()
                .chain([row])
                .flat_map(|row| row.notes());
            lines.push(ScriptLine {
                line: line.clone(),
                key,
                group: group.name.clone(),
                speakers: of_parts.unwrap_or_else(|| speakers.clone().collect()),
                place_in_conversation: conversation.map(|_| place),
                notes: notes.map(str::to_owned).collect(),
                location: row.location(),
                column: row.stand_in(RESPONSE).unwrap_or(RESPONSE).header,
                owner: row.owner.to_owned(),
            });
        }
    }
    let rows = draft.database.actors.iter().zip(draft.rows(&actors::SPEC));
    let characters = rows.map(|(actor, row)| (actor.name.clone(), row.location())).collect();
    Ok(Script { database, lines, characters })
}
