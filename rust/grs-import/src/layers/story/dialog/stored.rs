//! Dialogs in the stored text.

use grs_core::database::Database;
use grs_core::database::story::{Dialog, Node, Step, Way};
use rustc_hash::FxHashMap;

use super::columns::{self, CALL, ENDS, LOCKED, SPEAKER, TIMEOUT};
use crate::codec::{Decoder, Defined, Writer, damaged, expect_known, unique};
use crate::diagnostic::Fault;
use crate::layers::story::parts::{NEXT, out_of_place};
use crate::schema::FLAGS;
use crate::sheets::flags::Flags;
use crate::sheets::rules::RULE_KEYWORD;
use crate::syntax::{self, Parser};
use crate::table::Cells;

const DIALOG: &str = "dialog";
/// Starts a node of the dialog above.
const NODE: &str = "node";
/// Starts a line of the node above. One with a speaker follows the line above it.
const SAY: &str = "say";
/// Starts an option of the node above.
const OPTION: &str = "option";

pub(super) const KEYWORDS: &[&str] = &[DIALOG, NODE, SAY, OPTION];

pub(super) fn encode(database: &Database, out: &mut Writer) {
    for dialog in &database.story.dialogs {
        out.start(DIALOG, dialog.npc.as_str());
        for node in &dialog.nodes {
            out.start(NODE, node.name.as_str());
            node.speeches().for_each(|step| encode_step(SAY, step, out));
            node.options.iter().for_each(|step| encode_step(OPTION, step, out));
        }
    }
}

fn encode_step(keyword: &str, step: &Step, out: &mut Writer) {
    out.start(keyword, step.rule.as_str());
    out.optional(SPEAKER, step.speaker.as_ref().map(columns::speaker_text));
    out.cell(FLAGS, Flags { spoken: step.is_spoken, ..Flags::default() }.text());
    out.optional(LOCKED, step.locked.as_ref());
    out.optional(TIMEOUT, step.timeout);
    out.optional(CALL, step.call.as_ref());
    match &step.way {
        Way::Stays => {}
        Way::Next(node) => out.cell(NEXT, node),
        Way::Ends => out.cell(ENDS, true),
    }
}

pub(super) fn decode(keyword: &str, line: &mut Decoder) -> Result<(), Fault> {
    if keyword == DIALOG {
        let npc = syntax::spaced_name(line.title())?;
        line.database.story.dialogs.push(Dialog { npc, nodes: Vec::new() });
        return Ok(());
    }
    let (name, misplaced) = (line.name()?, || out_of_place(keyword));
    let step = (keyword != NODE).then(|| decode_step(name.clone(), line));
    let nodes = &mut line.database.story.dialogs.last_mut().ok_or_else(misplaced)?.nodes;
    match step {
        None => nodes.push(Node::new(name)),
        Some(step) if keyword == OPTION => {
            nodes.last_mut().ok_or_else(misplaced)?.options.push(step)
        }
        Some(step) => nodes.last_mut().ok_or_else(misplaced)?.add_line(step),
    }
    Ok(())
}

fn decode_step(rule: grs_core::Name, line: &mut Decoder) -> Step {
    let way = match line.get(NEXT, columns::address) {
        Some(node) => Way::Next(node),
        None if line.get(ENDS, Parser::yes_or_no) == Some(true) => Way::Ends,
        None => Way::Stays,
    };
    Step {
        speaker: line.get(SPEAKER, |_, text| columns::speaker(&rule, text)),
        is_spoken: line.get(FLAGS, Flags::parse_of_option).is_some_and(|it| it.spoken),
        locked: line.get(LOCKED, Parser::word),
        timeout: line.get(TIMEOUT, columns::timeout),
        call: line.get(CALL, columns::address),
        ..Step::new(rule, way)
    }
}

pub(super) fn verify(database: &Database, defined: &Defined) -> Result<(), Fault> {
    let dialogs = &database.story.dialogs;
    unique(DIALOG, dialogs.iter().map(|it| &it.npc))?;
    let nodes =
        dialogs.iter().map(|it| Ok((&it.npc, unique(NODE, it.nodes.iter().map(|it| &it.name))?)));
    let nodes: FxHashMap<_, _> = nodes.collect::<Result<_, Fault>>()?;
    for dialog in dialogs {
        for step in dialog.steps() {
            expect_known(RULE_KEYWORD, &defined.rules, step.locked.iter().chain([&step.rule]))?;
            for address in step.addresses() {
                let known = nodes.get(address.npc.as_ref().unwrap_or(&dialog.npc));
                let lost =
                    || damaged(format!("the dialog that has the node `{address}` is missing"));
                expect_known(NODE, known.ok_or_else(lost)?, [&address.node])?;
            }
        }
    }
    Ok(())
}
