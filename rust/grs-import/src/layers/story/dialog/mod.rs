//! The dialog sheet: each npc's talk, as nodes of lines and options. Each row becomes a rule.

mod addresses;
mod columns;
mod rows;
mod stored;

use grs_core::database::story::{Dialog, Node};
use grs_core::database::{Database, NameKind};
use grs_story::names::START;

use columns::{CALL, ENDS, LOCKED, NODE, NPC, REPLY, SAY, TIMEOUT};
pub(crate) use columns::{OPTION, OPTION_AUDIO, SPEAKER};

use super::parts::{NEXT, put_start_first, sort_after_first};
use crate::codec::{Decoder, Defined, Writer};
use crate::declaration::SheetImport;
use crate::diagnostic::{Code, Fault, Report};
use crate::draft::Draft;
use crate::schema::{
    COOLDOWN, Candidate, Certainty, Column, EFFECTS, FLAGS, Naming, Parts, Recognition, SheetSpec,
    WAS,
};
use crate::sheets::responses::{AUDIO, DELAY, ID, THEN};
use crate::sheets::rules::{APPLY_ACTOR, APPLY_WORLD, CONCEPT, CRITERIA};
use crate::syntax;
use crate::table::Block;

/// Any of these columns makes its row a line or an option.
const OF_STEP: &[&Column] = &[
    CRITERIA,
    SAY,
    OPTION,
    REPLY,
    LOCKED,
    TIMEOUT,
    EFFECTS,
    CALL,
    NEXT,
    ENDS,
    THEN,
    FLAGS,
    COOLDOWN,
    APPLY_ACTOR,
    APPLY_WORLD,
    DELAY,
    ID,
    AUDIO,
    OPTION_AUDIO,
];

pub(super) static SPEC: SheetSpec = SheetSpec {
    title: "dialog",
    item: "npc",
    key: NPC,
    columns: &[
        &[NPC, NODE, SPEAKER],
        OF_STEP,
        &[columns::SAY_ID, columns::REPLY_ID, columns::LOCKED_ID, WAS],
    ],
    required: &[NPC, NODE],
    recognition: Recognition::Rule(recognise),
    stands_alone: true,
    naming: Some(Naming {
        noun: "npc",
        code: Code::UnknownCharacter,
        help: "give it rows in a dialog sheet of this folder",
    }),
    saved_as: Some(NameKind::Character),
    parts: Some(Parts {
        column: NODE,
        naming: Naming {
            noun: "node",
            code: Code::UnknownNode,
            help: "give it rows in this npc's dialog; to end a talk, write `yes` under `ends`",
        },
        saved_as: NameKind::Node,
    }),
    has_steps: true,
    implied_terms: &[NPC, NPC, NODE],
    ..SheetSpec::DEFAULT
};

fn recognise(header: &Candidate) -> Option<Certainty> {
    match header.count(&[NPC, NODE, SAY, OPTION, REPLY, ENDS]) {
        _ if header.has(CONCEPT) => None,
        3.. => Some(Certainty::Certain),
        2 if header.file_has_title || header.is_pure() => Some(Certainty::Likely),
        _ => None,
    }
}

pub(super) struct Dialogs;

impl SheetImport for Dialogs {
    fn spec(&self) -> &'static SheetSpec {
        &SPEC
    }

    fn read<'a>(&self, draft: &mut Draft<'a>, block: &Block<'a>, report: &mut Report) {
        let Some((npc, at)) = draft.define_or_continue(block.head, report, syntax::spaced_name)
        else {
            return;
        };
        if at == draft.database.story.dialogs.len() {
            draft.database.story.dialogs.push(Dialog { npc: npc.clone(), nodes: Vec::new() });
        }
        let mut nodes = std::mem::take(&mut draft.database.story.dialogs[at].nodes);
        for cells in block.rows() {
            let is_step = cells.first_filled(OF_STEP).is_some();
            let is_used = is_step || cells.text(NODE).is_some();
            let node = is_used.then(|| draft.add_to_part(&npc, cells, &START, report));
            let Some((name, index)) = node.flatten() else { continue };
            if index == nodes.len() {
                nodes.push(Node::new(name));
            }
            if is_step {
                rows::Row { draft, report, npc: &npc, node: &mut nodes[index], cells }.add();
            }
        }
        draft.database.story.dialogs[at].nodes = nodes;
    }

    fn finish(&self, draft: &mut Draft, report: &mut Report) {
        for dialog in &mut draft.database.story.dialogs {
            put_start_first(&mut dialog.nodes, |node| &node.name);
        }
        addresses::resolve(draft, report);
    }

    /// Options and rows with a speaker keep their order, since the player sees it.
    fn sort(&self, database: &mut Database) {
        database.story.dialogs.sort_by(|a, b| a.npc.cmp(&b.npc));
        for Dialog { nodes, .. } in &mut database.story.dialogs {
            sort_after_first(nodes, |node| &node.name);
            nodes.iter_mut().for_each(|node| node.lines.sort_by(|a, b| a.rule.cmp(&b.rule)));
        }
    }

    fn keywords(&self) -> &'static [&'static str] {
        stored::KEYWORDS
    }

    fn encode(&self, database: &Database, out: &mut Writer) {
        stored::encode(database, out);
    }

    fn decode(&self, keyword: &str, line: &mut Decoder) -> Result<(), Fault> {
        stored::decode(keyword, line)
    }

    fn verify(&self, database: &Database, defined: &Defined) -> Result<(), Fault> {
        stored::verify(database, defined)
    }
}
