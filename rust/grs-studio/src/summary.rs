//! Builds the summary of a database that the inspector shows.

use grs_core::Name;
use grs_core::database::{Database, Line, ResponseKind};
use serde::Serialize;

use crate::project::Project;
use crate::view::{Paragraph, Tone};
use crate::vocabulary::Vocabulary;
use crate::wording::{counted, number};

const NAMES_SHOWN: usize = 12;

#[derive(Debug, Default, Serialize)]
pub struct Summary {
    /// The title and the count of each figure.
    pub figures: Vec<(&'static str, String)>,
    pub paragraphs: Vec<Paragraph>,
}

/// Sums up a folder. `database` is the contents of its `.tres`, or the reason why it has none.
pub fn of(project: &Project, folder: &str, database: Result<&Database, &str>) -> Summary {
    let problems = project.problems().filter(|problem| problem.folder == folder);
    let errors = problems.clone().filter(|problem| problem.is_error).count();
    let status = match (database, errors, problems.count()) {
        (Err(why), ..) => Tone::Bad.of(why),
        _ if !project.has_sheets(folder) => Tone::Faint.of("Its sheets are not in this project."),
        (_, 0, 0) => Tone::Good.of("Up to date with its sheets."),
        (_, 0, warnings) => {
            Tone::Doubtful.of(format!("Up to date, with {}.", counted(warnings, "warning")))
        }
        _ => Tone::Bad.of(format!("Out of date: its sheets have {}.", counted(errors, "error"))),
    };
    let mut summary = Summary { paragraphs: vec![status.into()], ..Summary::default() };
    let Ok(database) = database else { return summary };

    let known = Vocabulary::of(database).without_story_names();
    let lines = || database.groups.iter().flat_map(|group| &group.lines);
    let spoken = || lines().filter(|line| line.kind == ResponseKind::Say);
    let is_other = |line: &&Line| !matches!(line.kind, ResponseKind::Say | ResponseKind::Group);
    let figures = [
        ("Rules", database.rule_count()),
        ("Spoken lines", spoken().count()),
        ("With audio", spoken().filter(|line| !line.audio.is_empty()).count()),
        ("Other responses", lines().filter(is_other).count()),
        ("Criteria", database.criteria.len()),
        ("Concepts", known.concepts.len()),
        ("Speakers", known.actors.len()),
    ];
    summary.figures = figures.map(|(title, count)| (title, number(count))).into();
    let words = database.mind.tags.iter().map(|tag| tag.words.len()).sum();
    let optional = [
        ("Conversations", database.conversations.len()),
        ("Lexicon words", words),
        ("Questions", database.mind.questions.len()),
        ("Characters and factions", database.social.factions.len()),
        ("Deeds", database.social.deeds.len()),
        ("Dialog nodes", database.story.dialogs.iter().map(|it| it.nodes.len()).sum()),
        ("Items", database.story.items.len()),
        ("Stocks", database.story.stocks.len()),
        ("Quests", database.story.quests.len()),
        ("Behaviours", database.behaviours.len()),
    ];
    let present = optional.into_iter().filter(|&(_, count)| count > 0);
    summary.figures.extend(present.map(|(title, count)| (title, number(count))));
    for (title, names) in [("Speakers: ", &known.actors), ("Concepts: ", &known.concepts)] {
        let shown: Vec<&str> = names.iter().take(NAMES_SHOWN).map(Name::as_str).collect();
        let more = if names.len() > shown.len() { ", …" } else { "" };
        if !shown.is_empty() {
            let list = Tone::Plain.of(format!("{}{more}", shown.join(", ")));
            summary.paragraphs.push(Paragraph::of([Tone::Faint.of(title), list]).apart());
        }
    }
    summary
}
