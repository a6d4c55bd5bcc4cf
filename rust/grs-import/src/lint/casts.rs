//! Finds conversations whose casts can never be met, and `resume` cells that are never said.

use grs_core::database::conversation::{Conversation, Interrupt, Part};
use grs_core::logic::{Demands, Logic, ValueSet};
use grs_core::supplied::WHO;
use grs_core::{Name, Value};
use rustc_hash::FxHashMap;

use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::draft::{Draft, GroupRows};
use crate::sheets::conversations::SPEAKER;
use crate::sheets::responses::RESPONSE;

const GROUP_WORDS: [&str; 6] = ["all", "everyone", "everybody", "anyone", "anybody", "someone"];

pub(super) fn check(draft: &Draft, logic: &Logic, report: &mut Report) {
    let rules = logic.satisfiable().take_while(|_| !draft.database.conversations.is_empty());
    let demands =
        FxHashMap::from_iter(rules.map(|(_, rule, demands)| (&rule.definition.name, demands)));
    for (conversation, rows) in draft.conversations() {
        let found = demands.get(&conversation.name).and_then(|it| impossibility(conversation, it));
        if let Some((part, cause, help)) = found {
            let row = conversation
                .rows
                .iter()
                .find(|row| row.speaker == *part)
                .map_or(rows.head, |it| rows.lines[it.line]);
            let cause = format!("this conversation never starts: {cause}");
            report.add(row.place(SPEAKER), Fault::new(Code::ImpossibleCast, cause).help(help));
        }
        check_cells(draft, conversation, rows, report);
    }
}

/// Returns a part that nobody can have, with the cause and the advice.
fn impossibility<'a>(
    conversation: &'a Conversation,
    demands: &Demands,
) -> Option<(&'a Part, String, &'static str)> {
    let parts = conversation.parts();
    let (first, _) = parts.first()?;
    if parts.iter().all(|it| matches!(it.0, Part::Any(_))) {
        let cause = "the actor who is asked must have a part, and `any` is always another actor";
        return Some((first, cause.into(), "write `self` for one of the speakers"));
    }
    let required = || parts.iter().filter(|it| it.1).map(|it| it.0);
    let is_named = |name: &Name| required().any(|part| part.actor() == Some(name));
    let allows = |fact: &Name, name: &Name| {
        demands.get(fact).is_none_or(|it| it.contains(Some(&Value::Text(name.clone()))))
    };
    let is_open = parts.iter().any(|it| *it.0 == Part::Asked || it.0.fact().is_some());
    if !is_open && !parts.iter().filter_map(|it| it.0.actor()).any(|name| allows(&WHO, name)) {
        let cause =
            "the actor who is asked must have a part, and none of the speakers may be asked";
        return Some((
            first,
            cause.into(),
            "let `who` name one of the speakers, or write `self` for one of them",
        ));
    }
    required().find_map(|part| {
        let fact = if *part == Part::Asked {
            &WHO
        } else {
            Some(part.label()).filter(|_| part.actor().is_none())?
        };
        let shown = Shown(&part.to_string()).to_string();
        match demands.texts(fact).as_deref() {
            _ if demands.ensures(fact, &ValueSet::missing()) => Some((
                part,
                format!("{shown} has lines, but the criteria demand that it is missing"),
                "remove that test, or flag its lines `optional`",
            )),
            Some(names @ [name, ..]) if names.iter().all(is_named) => {
                let cause =
                    format!("{shown} can only be {}, who has another part", Shown(name.as_str()));
                Some((part, cause, "write the same speaker in both cells"))
            }
            _ => None,
        }
    })
}

/// Returns what to write instead, if a `speaker` cell holds more than a name.
fn advice_on(speaker: &Name) -> Option<&'static str> {
    let text = speaker.folded();
    if GROUP_WORDS.contains(&text) {
        Some("a line has one speaker; for anyone nearby, write `any`")
    } else if text.ends_with([')', ']', '）']) {
        Some("write only the name, and move a stage direction to a `notes` column")
    } else if [" & ", " and ", " + ", "/"].iter().any(|it| text.contains(it)) {
        Some(
            "a line has one speaker; for two at once, give each a row, and the second a negative `gap`",
        )
    } else {
        let part = Part::from_keyword(&text.replace([' ', '_', '-'], ""));
        matches!(part, Some(Part::Any(_))).then_some("for one more part, write `any2` as one word")
    }
}

fn check_cells(draft: &Draft, conversation: &Conversation, rows: &GroupRows, report: &mut Report) {
    for (index, row) in conversation.rows.iter().enumerate() {
        let unlisted =
            row.speaker.actor().filter(|&name| draft.character_lists().all(|it| !it.has(name)));
        if let Some((name, help)) = unlisted.and_then(|name| Some((name, advice_on(name)?))) {
            let cause =
                format!("this line is only for an actor who is named {}", Shown(name.as_str()));
            let fault = Fault::new(Code::SuspectCell, cause).help(help);
            report.add(rows.lines[row.line].place(SPEAKER), fault);
        }
        if let Some(line) =
            row.resume.filter(|_| conversation.interrupt == Interrupt::Restart && index > 0)
        {
            let cause = "this conversation restarts, so it picks up at its first line and not here";
            let fault = Fault::new(Code::SuspectCell, cause)
                .help("move the text to the named row, or clear `interrupt`");
            report.add(rows.lines[line].place(RESPONSE), fault);
        }
    }
}
