//! Lists what the player can do next, and why each other option is closed.

use super::{StoryPlayground, transcript};
use crate::playthrough::{Action, HiddenOption};
use crate::view::{Link, Listing, Mark, Row, Tone, Words};
use crate::wording::{self, with_quotes};

/// The start of the key of an option that cannot be chosen, which its rule's name follows.
const CLOSED: &str = "closed ";

impl StoryPlayground {
    /// Lists the options of the present talk, or else the steps outside one. Pass a row's key to
    /// [`Self::choose`].
    pub fn choices(&self, search: &str, limit: usize) -> Listing {
        let rows = if self.game.position().is_some() { self.options() } else { self.steps() };
        let words = Words::new(search);
        Listing::of(rows.into_iter().filter(|row| words.are_in_cells(&row.cells)), limit, |row| row)
    }

    fn options(&self) -> Vec<Row> {
        let offered = self.game.options();
        let (hidden, mut rows) = (self.game.hidden_options(), Vec::new());
        for option in &offered {
            let Some(action) = self.game.choice_of(&option.rule) else { continue };
            let timed =
                option.timeout.map(|it| format!("taken after {} of silence", wording::seconds(it)));
            rows.push(Row::new(
                action,
                Mark::Speech,
                [Tone::Strong.of(&option.text), Tone::Faint.of(timed.unwrap_or_default())],
            ));
        }
        for HiddenOption { text, why, report } in hidden {
            let locked = offered
                .iter()
                .find(|it| it.rule == report.name)
                .and_then(|it| Some((&it.text, it.locked.as_ref()?)));
            let (mark, text, why) = match locked {
                Some((shown, locked)) => {
                    (Mark::Blocked, shown, format!("Locked with “{}”: {why}", locked.text))
                }
                None => (Mark::Failed, &text, format!("Hidden: {why}")),
            };
            rows.push(Row::new(
                format!("{CLOSED}{}", report.name),
                mark,
                [Tone::Faint.of(text), Tone::Doubtful.of(with_quotes(&why))],
            ));
        }
        rows
    }

    fn steps(&self) -> Vec<Row> {
        let databases = || self.library.databases.iter().map(|it| &*it.database);
        let conversations = databases()
            .flat_map(|it| &it.conversations)
            .map(|it| Action::Converse(it.name.clone()));
        let row = |action: Action| {
            let mark = match action {
                Action::Talk { .. } => Mark::Actor,
                Action::Converse(_) => Mark::Speech,
                _ => Mark::Dictionary,
            };
            let text = transcript::worded(&action);
            Row::new(action, mark, [Tone::Plain.of(text)])
        };
        let mut rows = Vec::from_iter(
            self.game.players_steps(databases()).into_iter().chain(conversations).map(row),
        );
        let npcs = databases().flat_map(|it| &it.story.dialogs).map(|it| &it.npc);
        for npc in npcs {
            let action = Action::Talk { npc: npc.clone(), node: None, listener: None };
            if rows.iter().all(|it| it.key != action.to_string()) {
                let why = self.game.duplicate(()).begin(&action).err().unwrap_or_default();
                rows.push(Row::new(
                    &action,
                    Mark::Blocked,
                    [
                        Tone::Faint.of(transcript::worded(&action)),
                        Tone::Doubtful.of(with_quotes(&why)),
                    ],
                ));
            }
        }
        rows
    }

    /// Takes the step of a row. For an option that cannot be chosen, it returns the criteria's cell.
    pub fn choose(&mut self, key: &str) -> Option<Link> {
        let Some(rule) = key.strip_prefix(CLOSED) else {
            self.take_typed(key);
            return None;
        };
        let entry = self.library.rule(&rule.into())?;
        let rule = entry.rule.as_ref()?;
        let header = if rule.row_criteria().is_empty() { "option" } else { "criteria" };
        Some(self.library.databases[entry.db].cell_link(&rule.source, &[header]))
    }
}
