//! What a writer is shown in place of the names that GRS makes up for the story's rows.

use rustc_hash::FxHashMap;

use super::story::{Address, Step, Way};
use super::{Database, Listed, Rule};
use crate::{Block, Explanation, Name, Problem, pacing};

const LONGEST_TEXT: usize = 60;

/// The title of each rule and group that was made from a story's cell.
#[derive(Clone, Default)]
pub struct Titles(FxHashMap<Name, Name>);

impl Titles {
    pub fn of<'a>(databases: impl IntoIterator<Item = &'a Database>) -> Self {
        let mut titles = Self::default();
        for database in databases {
            titles.add_dialogs(database);
            titles.add_cells(database);
        }
        titles
    }

    fn add_dialogs(&mut self, database: &Database) {
        if database.story.dialogs.is_empty() {
            return;
        }
        let rules = FxHashMap::from_iter(database.rules.iter().map(|it| (&it.name, &**it)));
        let groups = FxHashMap::from_iter(database.groups.iter().map(|it| (&it.name, &**it)));
        let text = |group: &Name| {
            let text = pacing::without_tags(&groups.get(group)?.lines.first()?.text);
            (!text.is_empty()).then(|| format!("“{}”", excerpt(text)))
        };
        for dialog in &database.story.dialogs {
            for node in &dialog.nodes {
                let title =
                    |text: String| Name::new(&format!("{}, {}: {text}", dialog.npc, node.name));
                for step in node.steps() {
                    let Some(rule) = rules.get(&step.rule) else { continue };
                    for group in rule.groups.iter().chain(&step.locked) {
                        self.0.extend(text(group).map(|it| (group.clone(), title(it))));
                    }
                    self.0.entry(step.rule.clone()).or_insert_with(|| title(silent(step, rule)));
                }
            }
        }
    }

    fn add_cells(&mut self, Database { story, actors, .. }: &Database) {
        let mut add = |owner: String, cells: &[(&str, Option<&Name>)]| {
            for &(column, rule) in cells {
                self.0
                    .extend(rule.map(|it| (it.clone(), Name::new(&format!("{owner}: {column}")))));
            }
        };
        for item in &story.items {
            let cells = [
                ("name", Some(&item.name)),
                ("description", item.description.as_ref()),
                ("read", item.read.as_ref()),
                ("on_read", item.on_read.as_ref()),
                ("on_use", item.on_use.as_ref()),
            ];
            add(format!("Item {}", item.id), &cells);
        }
        for quest in &story.quests {
            add(format!("Quest {}", quest.name), &[("title", quest.title.as_ref())]);
            for stage in &quest.stages {
                let owner = || format!("Quest {}, {}", quest.name, stage.name);
                add(owner(), &[("journal", stage.journal.as_ref())]);
                for exit in &stage.exits {
                    add(owner(), &[(&format!("on to {}", exit.goal), Some(&exit.rule))]);
                }
            }
        }
        for actor in actors {
            let (death, body) = (actor.story.death_line.as_ref(), actor.story.body_line.as_ref());
            add(actor.name.to_string(), &[("death_line", death), ("body_line", body)]);
        }
    }

    /// Whether GRS has made the name up.
    pub fn has(&self, name: &Name) -> bool {
        self.0.contains_key(name)
    }

    /// Returns the title of a rule or a group. One that the writer has named keeps its name.
    pub fn get<'a>(&'a self, name: &'a Name) -> &'a Name {
        self.0.get(name).unwrap_or(name)
    }

    pub fn put_in_explanation(&self, explanation: &mut Explanation) {
        for rule in explanation.rules.iter_mut().filter(|it| self.has(&it.name)) {
            rule.title = self.get(&rule.name).clone();
            // A row of dialog has one line, which runs out only if it is flagged `norepeat`.
            if let Some(Block::NothingAvailable { .. }) = rule.block {
                rule.block = Some(Block::Spent);
            }
        }
        explanation.mistype.iter_mut().for_each(|it| it.rule = self.get(&it.rule).clone());
    }

    pub(crate) fn put_in_problem(&self, problem: &mut Problem) {
        use Problem::*;
        match problem {
            MissingPlaceholder { group: name, .. }
            | MissingSum { group: name, .. }
            | CounterWasText { rule: name, .. }
            | TextInRange { rule: name, .. }
            | Unpaid { rule: name, .. }
            | MissingArgument { rule: name, .. }
            | UnwrittenSum { rule: name, .. }
            | UnregisteredVerb { rule: name, .. }
            | NeedsLayer { rule: name, .. }
            | NoTurns { rule: name, .. }
            | MissingTarget { rule: name, .. } => *name = self.get(name).clone(),
            Runaway(text) | OfLayer(text) => *text = self.put_in_message(text),
            NoDatabase { .. }
            | UnknownConcept { .. }
            | TakenId { .. }
            | NestedTooDeep
            | UnknownConversation { .. } => {}
        }
    }

    /// Replaces each made-up name in a message. Such a name has dots, and no spaces.
    pub fn put_in_message(&self, message: &str) -> String {
        let titled = |word: &str| {
            let name = word.trim_end_matches([' ', '`', ',', '.', ':', ';']);
            let title = name.contains('.').then(|| self.0.get(&Name::new(name))).flatten();
            title.map_or_else(|| word.to_owned(), |title| format!("{title}{}", &word[name.len()..]))
        };
        message.split_inclusive([' ', '`']).map(titled).collect()
    }
}

fn excerpt(text: impl ToString) -> String {
    let plain = |it: char| if it.is_control() || it == '`' { ' ' } else { it };
    let text = text.to_string();
    let mut letters = text.chars().map(plain);
    let start = String::from_iter(letters.by_ref().take(LONGEST_TEXT));
    if letters.next().is_some() { start + "…" } else { start }
}

/// Describes a row that has no text by what it does.
fn silent(step: &Step, rule: &Rule) -> String {
    let leading = |word: &str, to: &Address| format!("{word} {to}");
    match (&step.call, &step.way) {
        _ if !rule.effects.is_empty() => excerpt(Listed(&rule.effects, "; ")),
        (Some(call), _) => leading("call", call),
        (None, Way::Next(next)) => leading("on to", next),
        (None, Way::Ends) => "the end".to_owned(),
        (None, Way::Stays) => "no text".to_owned(),
    }
}
