//! What the player reads about the quests.

use grs_core::database::story::Quest;
use grs_core::layer::Exact;
use grs_core::{Name, Value, template};

use crate::state::{ByName, Progress, key};
use crate::{Status, Story, Text};

/// A quest in the journal.
#[derive(Debug)]
pub struct Entry {
    pub quest: Name,
    pub title: Option<Text>,
    pub status: Status,
    pub stage: Name,
    pub text: Option<Text>,
    /// The texts of the quest's earlier stages, oldest first.
    pub earlier: Vec<Text>,
}

impl Story<'_> {
    /// Returns the present values of the facts in a stage's journal text. A save keeps these and
    /// not the words, so that the text still follows the player's language.
    pub(crate) fn facts_shown(&self, quest: &Quest, stage: &Name) -> Option<ByName<Exact<Value>>> {
        let text = self.text(quest.stage(stage)?.journal.as_ref(), Vec::new())?;
        // A placeholder that no fact fills now must stay as it is written.
        let unfilled = template::facts_in(&text.text).map(|fact| {
            let written = Value::text(&format!("{{{fact}}}"));
            (fact, written)
        });
        let facts = unfilled.chain(text.facts.iter().cloned());
        let facts = facts.map(|(fact, value)| (key(&fact), Exact(value)));
        Some(ByName::from_iter(facts)).filter(|facts| !facts.is_empty())
    }

    /// Returns every quest that has started, in the order they started.
    pub fn journal(&self) -> Vec<Entry> {
        let mut started = self.state(|state| Vec::from_iter(state.quests.clone()));
        started.sort_by_key(|(_, progress)| progress.order);
        let entry = |(Exact(name), progress): (Exact<Name>, Progress)| {
            let quest = self.layer.quests.get(&name);
            let text = |stage: &Exact<Name>| {
                let shown = progress.shown.get(stage).into_iter().flatten();
                let facts = shown.map(|(fact, value)| (fact.0.clone(), value.0.clone()));
                self.text(quest?.stage(&stage.0)?.journal.as_ref(), facts.collect())
            };
            Entry {
                title: self.text(quest.and_then(|it| it.title.as_ref()), Vec::new()),
                status: progress.status,
                text: text(&progress.stage),
                earlier: progress.earlier.iter().filter_map(text).collect(),
                stage: progress.stage.0,
                quest: name,
            }
        };
        started.into_iter().map(entry).collect()
    }
}
