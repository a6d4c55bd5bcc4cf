//! The dialog sheet: each npc's talk, as nodes of lines and options. Each row becomes a rule.

use grs_core::database::story::{Dialog, Node, Step, Way};
use grs_core::database::{Database, Line, NameKind, Tier};
use grs_core::{Name, stable_hash, supplied};
use grs_story::names::{self, START};

use super::cell_rules::{add_only_line, label};
use super::parts::{NEXT, out_of_place, put_start_first, sort_after_first};
use crate::codec::{Decoder, Defined, Writer, expect_known, unique};
use crate::declaration::SheetImport;
use crate::diagnostic::{Code, Fault, Report};
use crate::draft::Draft;
use crate::schema::{
    COOLDOWN, Candidate, CellType, Certainty, Column, EFFECTS, FLAGS, NAME, Naming, Parts,
    Recognition, SheetSpec, WAS,
};
use crate::sheets::flags::Flags;
use crate::sheets::made_rules::{add_made_rule, claim_name, stem};
use crate::sheets::responses::{AUDIO, DELAY, ID, RESPONSE, read_line};
use crate::sheets::rules::{
    APPLY_ACTOR, APPLY_WORLD, CONCEPT, CRITERIA, RULE_KEYWORD, equals, read_rule,
};
use crate::syntax::{self, Parser};
use crate::table::{Block, Cells, Record, Roles};

const DIALOG_KEYWORD: &str = "dialog";
/// Starts a node of the dialog above.
const NODE_KEYWORD: &str = "node";
/// Starts a line of the node above.
const SAY_KEYWORD: &str = "say";
/// Starts an option of the node above.
const OPTION_KEYWORD: &str = "option";

const NPC: &Column = &Column::new(
    "npc",
    CellType::Notation,
    "Whose talk this is. Blank goes on with the npc above.",
)
.with_synonyms(&["who", "speaker"]);

const NODE: &Column = &Column::new(
    "node",
    CellType::Notation,
    "A point in the talk, which opens at start. Blank goes on with the node above.",
);

const SAY: &Column = &Column::new("say", CellType::Prose, "A line that the npc says at this node.")
    .with_synonyms(&["line", "text", "response"])
    .per_part();

pub(super) const OPTION: &Column =
    &Column::new("option", CellType::Prose, "Something that the player may choose.")
        .with_synonyms(&["choice"]);

const REPLY: &Column = &Column::new("reply", CellType::Prose, "The npc's answer to the option.");

const ENDS: &Column =
    &Column::new("ends", CellType::YesOrNo, "If yes, the talk ends after this row.");

/// Any of these columns makes its row a line or an option.
const OF_STEP: &[&Column] = &[
    CRITERIA,
    SAY,
    OPTION,
    REPLY,
    EFFECTS,
    NEXT,
    ENDS,
    FLAGS,
    COOLDOWN,
    APPLY_ACTOR,
    APPLY_WORLD,
    DELAY,
    ID,
    AUDIO,
];

pub(super) static SPEC: SheetSpec = SheetSpec {
    title: "dialog",
    item: "npc",
    key: NPC,
    columns: &[&[NPC, NODE], OF_STEP, &[WAS]],
    required: &[NPC, NODE],
    recognition: Recognition::Rule(recognise),
    stands_alone: true,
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

const AS_LINE: Roles = &[(RESPONSE, Some(SAY)), (NAME, Some(SAY))];
const AS_OPTION: Roles =
    &[(RESPONSE, Some(OPTION)), (NAME, Some(OPTION)), (AUDIO, None), (DELAY, None)];
const AS_REPLY: Roles = &[(RESPONSE, Some(REPLY)), (ID, None)];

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
        for row in block.rows() {
            let is_step = row.first_filled(OF_STEP).is_some();
            let is_used = is_step || row.text(NODE).is_some();
            let node = is_used.then(|| draft.add_to_part(&npc, row, &START, report));
            let Some((name, index)) = node.flatten() else { continue };
            let step = is_step.then(|| add_step(draft, &npc, &name, row, report));
            let nodes = &mut draft.database.story.dialogs[at].nodes;
            if index == nodes.len() {
                nodes.push(Node { name, lines: Vec::new(), options: Vec::new() });
            }
            match row.text(OPTION) {
                Some(_) => nodes[index].options.extend(step),
                None => nodes[index].lines.extend(step),
            }
        }
    }

    fn finish(&self, draft: &mut Draft, _: &mut Report) {
        for dialog in &mut draft.database.story.dialogs {
            put_start_first(&mut dialog.nodes, |node| &node.name);
        }
    }

    /// Options keep their order, since the player sees it.
    fn sort(&self, database: &mut Database) {
        database.story.dialogs.sort_by(|a, b| a.npc.cmp(&b.npc));
        for Dialog { nodes, .. } in &mut database.story.dialogs {
            sort_after_first(nodes, |node| &node.name);
            nodes.iter_mut().for_each(|node| node.lines.sort_by(|a, b| a.rule.cmp(&b.rule)));
        }
    }

    fn keywords(&self) -> &'static [&'static str] {
        &[DIALOG_KEYWORD, NODE_KEYWORD, SAY_KEYWORD, OPTION_KEYWORD]
    }

    fn encode(&self, database: &Database, out: &mut Writer) {
        for dialog in &database.story.dialogs {
            out.start(DIALOG_KEYWORD, dialog.npc.as_str());
            for node in &dialog.nodes {
                out.start(NODE_KEYWORD, node.name.as_str());
                node.lines.iter().for_each(|step| encode_step(SAY_KEYWORD, step, out));
                node.options.iter().for_each(|step| encode_step(OPTION_KEYWORD, step, out));
            }
        }
    }

    fn decode(&self, keyword: &str, line: &mut Decoder) -> Result<(), Fault> {
        if keyword == DIALOG_KEYWORD {
            let npc = syntax::spaced_name(line.title())?;
            line.database.story.dialogs.push(Dialog { npc, nodes: Vec::new() });
            return Ok(());
        }
        let (name, misplaced) = (line.name()?, || out_of_place(keyword));
        let way = (keyword != NODE_KEYWORD).then(|| decode_way(line));
        let nodes = &mut line.database.story.dialogs.last_mut().ok_or_else(misplaced)?.nodes;
        let Some(way) = way else {
            nodes.push(Node { name, lines: Vec::new(), options: Vec::new() });
            return Ok(());
        };
        let node = nodes.last_mut().ok_or_else(misplaced)?;
        let steps = if keyword == SAY_KEYWORD { &mut node.lines } else { &mut node.options };
        steps.push(Step { rule: name, way });
        Ok(())
    }

    fn verify(&self, database: &Database, defined: &Defined) -> Result<(), Fault> {
        unique(DIALOG_KEYWORD, database.story.dialogs.iter().map(|it| &it.npc))?;
        for dialog in &database.story.dialogs {
            let nodes = unique(NODE_KEYWORD, dialog.nodes.iter().map(|it| &it.name))?;
            for step in dialog.nodes.iter().flat_map(Node::steps) {
                expect_known(RULE_KEYWORD, &defined.rules, [&step.rule])?;
                if let Way::Next(node) = &step.way {
                    expect_known(NODE_KEYWORD, &nodes, [node])?;
                }
            }
        }
        Ok(())
    }
}

fn encode_step(keyword: &str, step: &Step, out: &mut Writer) {
    out.start(keyword, step.rule.as_str());
    match &step.way {
        Way::Stays => {}
        Way::Next(node) => out.cell(NEXT, node),
        Way::Ends => out.cell(ENDS, true),
    }
}

fn decode_way(line: &mut Decoder) -> Way {
    match line.get(NEXT, Parser::word) {
        Some(node) => Way::Next(node),
        None if line.get(ENDS, Parser::yes_or_no) == Some(true) => Way::Ends,
        None => Way::Stays,
    }
}

fn add_step<'a>(
    draft: &mut Draft<'a>,
    npc: &Name,
    node: &Name,
    row: Record<'a>,
    report: &mut Report,
) -> Step {
    check_cells(row, report);
    let is_option = row.text(OPTION).is_some();
    let (concept, main) = match is_option {
        true => (&names::OPTION, row.with_roles(AS_OPTION)),
        false => (&names::SAY, row.with_roles(AS_LINE)),
    };
    // The name has a hash of the row's text and not its number, so that a save outlasts a new row.
    let text = [RESPONSE, EFFECTS, NEXT].into_iter().find_map(|it| main.text(it));
    let hash = format!("{:06x}", stable_hash(text.unwrap_or_default()) >> 40);
    let name = claim_name(draft, &stem(&[npc.as_str(), node.as_str(), &hash]), main);
    let implied = vec![
        equals(&supplied::CONCEPT, concept),
        equals(&supplied::WHO, npc),
        equals(&names::NODE, node),
    ];
    let mut rule = read_rule(draft, name.clone(), implied, main, report);
    if is_option && rule.tier != Tier::Plain {
        let cause =
            "`first` and `last` do nothing on an option, since every one that matches is offered";
        let fault =
            Fault::new(Code::IgnoredFlag, cause).help("they come in the order of their rows");
        report.add(row.place(FLAGS), fault);
    }
    if main.text(RESPONSE).or(main.text(AUDIO)).is_some() {
        let line =
            if is_option { label(main, report) } else { read_line(main, Flags::default(), report) };
        // `norepeat` moves to the line, which is known by its `id` and so outlasts a rewording.
        let line = Line { once: std::mem::take(&mut rule.once), ..line };
        add_only_line(draft, &mut rule, name.clone(), line, main, report);
    }
    if is_option && row.text(REPLY).or(row.text(AUDIO)).is_some() {
        let id = row.text(ID).map(|id| Name::new(&format!("{id}.reply")));
        let row = row.with_roles(AS_REPLY);
        let line = Line { id, ..read_line(row, Flags::default(), report) };
        let group = claim_name(draft, &stem(&[name.as_str(), REPLY.header]), row);
        add_only_line(draft, &mut rule, group, line, row, report);
    }
    Step { rule: add_made_rule(draft, rule, main), way: way(row, report) }
}

fn check_cells(row: Record, report: &mut Report) {
    let (column, cause, help) = match (row.text(SAY), row.text(OPTION), row.text(REPLY)) {
        (Some(_), Some(_), _) => (
            OPTION,
            "a row is either a line or an option",
            "move the option to a row of its own; the answer to it goes under `reply`",
        ),
        (_, None, Some(_)) => (
            REPLY,
            "this reply is on a row with no option",
            "a line that answers no option goes under `say`",
        ),
        _ => return,
    };
    report.add(row.place(column), Fault::new(Code::MisplacedValue, cause).help(help));
}

fn way(row: Record, report: &mut Report) -> Way {
    let ends = row.parse(ENDS, report, Parser::yes_or_no).unwrap_or_default();
    match row.parse(NEXT, report, Parser::word) {
        Some(node) => {
            if ends {
                let fault = Fault::new(
                    Code::MisplacedValue,
                    "this row both ends the talk and leads to a node",
                );
                report.add(row.place(ENDS), fault.help("clear `next` or `ends`"));
            }
            Way::Next(node)
        }
        None if ends => Way::Ends,
        None => Way::Stays,
    }
}
