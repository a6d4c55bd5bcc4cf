//! Writes steps as the rows of a tests sheet, with what each step says and changes.

use std::any::Any;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use grs_core::database::{Literal, ResponseKind};
use grs_core::layer::under;
use grs_core::{Event, Name, ScriptedDraws, Time, Value};
use grs_import::{QuoteStyle, as_text_cell, csv_text};
use grs_story::names::{self, FATE, HAS, QUEST, STAGE};
use grs_story::{Overview, StoryEvent, Text};

use super::{Playthrough, Step, sheet_text};
use crate::headless_host::Observer;

const HEADER: [&str; 6] = ["name", "do", "seed", "line", "expect", "notes"];
const FILE_STEM: &str = "saved_tests";

/// Collects the texts that the player hears or reads.
#[derive(Default)]
pub struct Heard(pub Vec<Text>);

impl Observer for Heard {
    fn on_event(&mut self, _: Time, event: Event) {
        match event {
            Event::Started(response) => self.0.push(response),
            Event::LayerEvent(_, event) => match (&*event as &dyn Any).downcast_ref() {
                Some(StoryEvent::FateShown(_, text) | StoryEvent::Opened(_, text)) => {
                    self.0.extend(text.clone())
                }
                Some(StoryEvent::NoteOpened(_, text)) => self.0.push(text.clone()),
                _ => {}
            },
            _ => {}
        }
    }
}

pub struct SavedTest<'a> {
    pub name: String,
    pub note: String,
    pub steps: &'a [Step],
}

fn story_facts(play: &Playthrough<Heard>) -> BTreeMap<Name, Value> {
    play.with(|engine| {
        let (story, mut facts) = (Overview(engine), BTreeMap::new());
        facts.extend(
            story
                .items()
                .iter()
                .map(|(item, count)| (under(HAS, item), Value::Int((*count).into()))),
        );
        for progress in story.quests() {
            facts.insert(under(QUEST, progress.quest), Value::text(progress.status.as_str()));
            facts.insert(under(STAGE, progress.quest), Value::Text(progress.stage.clone()));
        }
        facts.extend(
            story.deaths().map(|(npc, how, _)| {
                (under(FATE, &names::unspaced(npc)), Value::Text(how.clone()))
            }),
        );
        facts
    })
}

/// Whether chance decides anything in a step, so that another seed might have other lines heard.
fn has_chance(play: &Playthrough<Heard>, step: &Step) -> bool {
    let trial = play.duplicate(());
    trial.with(|engine| engine.script_draws(Some(ScriptedDraws::default())));
    _ = trial.take(&step.action.clone().into());
    trial.with(|engine| engine.script_draws(None)).is_some_and(|it| !it.counts.is_empty())
}

/// Plays each test from a copy of a new game, and returns the tests sheet as a CSV file.
pub fn tests_sheet<A: Observer>(new_game: &Playthrough<A>, tests: &[SavedTest]) -> String {
    let mut rows = vec![HEADER.map(str::to_owned)];
    for test in tests {
        let play = new_game.duplicate(Heard::default());
        for (index, step) in test.steps.iter().enumerate() {
            let (before, is_sure) = (story_facts(&play), !has_chance(&play, step));
            _ = play.take(step);
            let (after, heard) = (story_facts(&play), play.host.observer.take().0);
            let gone = before.keys().filter(|it| !after.contains_key(it));
            let gone = gone.filter_map(|fact| Some((fact, play.fact(None, fact)?)));
            let changed = after
                .iter()
                .filter(|(fact, it)| before.get(fact) != Some(it))
                .map(|(fact, it)| (fact, it.clone()));
            let expected = Vec::from_iter(
                changed.chain(gone).map(|(fact, it)| format!("{fact}={}", Literal(&it))),
            );
            let line = heard.iter().rfind(|it| is_sure && it.kind == ResponseKind::Say);
            let first = |text: &str| if index == 0 { text.to_owned() } else { String::new() };
            let cells = [
                first(&test.name),
                step.action.to_string(),
                step.seed.map(|it| it.to_string()).unwrap_or_default(),
                line.map(|it| sheet_text(it).to_owned()).unwrap_or_default(),
                expected.join(" "),
                first(&test.note),
            ];
            rows.push(cells.map(|cell| as_text_cell(&cell)));
        }
    }
    csv_text(rows, b',', QuoteStyle::Always)
}

/// Writes a tests sheet into a folder under a name that no file has yet, and returns its path.
pub fn write_tests(folder: &Path, sheet: &str) -> std::io::Result<PathBuf> {
    let (mut path, mut number) = (folder.join(format!("{FILE_STEM}.csv")), 1);
    while path.symlink_metadata().is_ok() {
        number += 1;
        path = folder.join(format!("{FILE_STEM}_{number}.csv"));
    }
    grs_import::write_file(&path, sheet.as_bytes()).map(|()| path)
}
