//! Works out which of the known characters could say a line that names no speaker.

use std::collections::BTreeSet;

use grs_core::database::Database;
use grs_core::supplied::{FROM, WHO};
use grs_core::{Name, Value};
use grs_import::{Script, ScriptLine};
use grs_studio::vocabulary::Vocabulary;

use crate::Contexts;

/// Returns the characters that a folder's sheets name.
pub(crate) fn characters(script: &Script) -> BTreeSet<Name> {
    let mut names = BTreeSet::from_iter(script.characters.iter().map(|it| it.0.clone()));
    let speakers = script.lines.iter().flat_map(|it| it.speakers.iter().flatten().cloned());
    for name in speakers.chain(Vocabulary::of(&script.database).actors) {
        names.insert(name);
    }
    names
}

pub(crate) struct Speakers<'a> {
    contexts: &'a Contexts<'a>,
    everyone: BTreeSet<Name>,
    /// The characters whom the player talks to, and who are therefore not the player.
    npcs: BTreeSet<&'a Name>,
}

impl<'a> Speakers<'a> {
    pub fn new(script: &'a Script, others: &'a [Database], contexts: &'a Contexts<'a>) -> Self {
        let mut everyone = characters(script);
        for name in others.iter().flat_map(|it| &it.actors).map(|it| &it.name) {
            everyone.insert(name.clone());
        }
        let dialogs = others.iter().chain([&script.database]).flat_map(|it| &it.story.dialogs);
        Self { contexts, everyone, npcs: dialogs.map(|it| &it.npc).collect() }
    }

    /// Returns the named speakers of a line, and those of the others whom its criteria allow.
    pub fn of(&self, entry: &ScriptLine) -> BTreeSet<Name> {
        let mut names = BTreeSet::from_iter(entry.speakers.iter().flatten().cloned());
        if !entry.speakers.contains(&None) {
            return names;
        }
        // In a talk, only the listener has no name.
        let fact = if entry.is_of_story() { &*FROM } else { &*WHO };
        let allowed = Vec::from_iter(self.everyone.iter().filter(|name| {
            entry.place_in_conversation.is_some()
                || self.contexts.allows(entry, fact, &Value::Text((*name).clone()))
        }));
        let is_player = |name: &&&Name| !entry.is_of_story() || !self.npcs.contains(**name);
        let players = Vec::from_iter(allowed.iter().filter(is_player).copied());
        let is_named_outright = allowed.len() < self.everyone.len();
        names.extend(
            if players.is_empty() && is_named_outright { allowed } else { players }
                .into_iter()
                .cloned(),
        );
        names
    }

    /// Returns how each known character stands in a clip's path.
    pub fn in_paths(&self) -> BTreeSet<String> {
        self.everyone.iter().map(|it| grs_core::clip_path::file_name_part(it.as_str())).collect()
    }
}
