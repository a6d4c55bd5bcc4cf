//! Its definitions in a database's text. A field that is a text or effects in a sheet names its rule.

use grs_core::Name;
use grs_core::database::story::{
    Dialog, Exit, Goal, Item, Node, Quest, Remains, Stage, Step, Stock, StorySheets, Way,
};
use grs_core::database::{Database, Listed};
use rustc_hash::FxHashSet;

use super::cells::{self, goods_text, word};
use crate::column::Column;
use crate::diagnostic::{Fault, Shown};
use crate::stored::{Fields, Writer, damaged, expect_known, unique};
use crate::syntax::{self, Parser};

const DIALOG: &str = "dialog";
/// Of the dialog above. These two are of the node above.
const NODE: &str = "node";
const SAY: &str = "say";
const OPTION: &str = "option";
const ITEM: &str = "item";
const STOCK: &str = "stock";
const QUEST: &str = "quest";
const STAGE: &str = "stage";
const EXIT: &str = "exit";

/// Only the first node or stage, and the order of options and exits, mean anything.
pub(crate) fn sort(sheets: &mut StorySheets) {
    sheets.dialogs.sort_by(|a, b| a.npc.cmp(&b.npc));
    for dialog in &mut sheets.dialogs {
        dialog.nodes.get_mut(1..).unwrap_or_default().sort_by(|a, b| a.name.cmp(&b.name));
        dialog.nodes.iter_mut().for_each(|node| node.lines.sort_by(|a, b| a.rule.cmp(&b.rule)));
    }
    sheets.items.sort_by(|a, b| a.id.cmp(&b.id));
    sheets.stocks.sort_by(|a, b| a.id.cmp(&b.id));
    sheets.quests.sort_by(|a, b| a.name.cmp(&b.name));
    for quest in &mut sheets.quests {
        quest.stages.get_mut(1..).unwrap_or_default().sort_by(|a, b| a.name.cmp(&b.name));
    }
}

pub(crate) fn write(sheets: &StorySheets, out: &mut Writer) {
    for dialog in &sheets.dialogs {
        out.start(DIALOG, dialog.npc.as_str());
        for node in &dialog.nodes {
            out.start(NODE, node.name.as_str());
            node.lines.iter().for_each(|step| write_step(SAY, step, out));
            node.options.iter().for_each(|step| write_step(OPTION, step, out));
        }
    }
    for item in &sheets.items {
        out.start(ITEM, item.id.as_str());
        out.cell(Column::Name, &item.name);
        out.optional(Column::Description, item.description.as_ref());
        out.optional(Column::Read, item.read.as_ref());
        out.optional(Column::OnRead, item.on_read.as_ref());
        out.optional(Column::OnUse, item.on_use.as_ref());
    }
    for stock in &sheets.stocks {
        out.start(STOCK, stock.id.as_str());
        out.cell(Column::Contents, goods_text(&stock.contents));
        let concepts = Vec::from_iter(stock.per_member.iter().map(syntax::in_list));
        out.cell(Column::PerMember, Listed(&concepts, " "));
    }
    for quest in &sheets.quests {
        out.start(QUEST, quest.name.as_str());
        out.optional(Column::Title, quest.title.as_ref());
        for stage in &quest.stages {
            out.start(STAGE, stage.name.as_str());
            out.optional(Column::Journal, stage.journal.as_ref());
            for exit in &stage.exits {
                out.start(EXIT, exit.rule.as_str());
                out.unless(Column::Criteria, exit.has_criteria, true);
                out.cell(Column::Next, &exit.goal);
            }
        }
    }
}

fn write_step(keyword: &str, step: &Step, out: &mut Writer) {
    out.start(keyword, step.rule.as_str());
    match &step.way {
        Way::Stays => {}
        Way::Next(node) => out.cell(Column::Next, node),
        Way::Ends => out.cell(Column::Ends, true),
    }
}

pub(crate) fn write_remains(remains: &Remains, out: &mut Writer) {
    out.cell(Column::Carries, goods_text(&remains.carries));
    out.optional(Column::Dead, remains.dead.as_ref());
    out.optional(Column::DeathLine, remains.death_line.as_ref());
    out.optional(Column::BodyLine, remains.body_line.as_ref());
}

/// Returns whether the line is one of this layer's.
pub(crate) fn read(
    keyword: &str,
    fields: &mut Fields,
    parser: &mut Parser,
    sheets: &mut StorySheets,
) -> Result<bool, Fault> {
    let lacking = || {
        damaged(format!("a line that starts with {} is out of place, or not whole", Shown(keyword)))
    };
    let title = word(parser, &fields.title);
    let (nodes, stages) = (
        sheets.dialogs.last_mut().map(|it| &mut it.nodes),
        sheets.quests.last_mut().map(|it| &mut it.stages),
    );
    match keyword {
        DIALOG => sheets
            .dialogs
            .push(Dialog { npc: syntax::spaced_name(&fields.title)?, nodes: Vec::new() }),
        NODE => nodes.ok_or_else(lacking)?.push(Node {
            name: title?,
            lines: Vec::new(),
            options: Vec::new(),
        }),
        SAY | OPTION => {
            let node = nodes.and_then(|it| it.last_mut()).ok_or_else(lacking)?;
            let way = match fields.parse(Column::Next, parser, word)? {
                Some(node) => Way::Next(node),
                None if fields.parse(Column::Ends, parser, Parser::yes_or_no)? == Some(true) => {
                    Way::Ends
                }
                None => Way::Stays,
            };
            if keyword == SAY { &mut node.lines } else { &mut node.options }
                .push(Step { rule: title?, way });
        }
        ITEM => sheets.items.push(Item {
            id: title?,
            name: fields.parse(Column::Name, parser, word)?.ok_or_else(lacking)?,
            description: fields.parse(Column::Description, parser, word)?,
            read: fields.parse(Column::Read, parser, word)?,
            on_read: fields.parse(Column::OnRead, parser, word)?,
            on_use: fields.parse(Column::OnUse, parser, word)?,
        }),
        STOCK => sheets.stocks.push(Stock {
            id: title?,
            contents: fields.parse(Column::Contents, parser, cells::goods)?.unwrap_or_default(),
            per_member: fields
                .parse(Column::PerMember, parser, cells::concepts)?
                .unwrap_or_default(),
        }),
        QUEST => sheets.quests.push(Quest {
            name: title?,
            title: fields.parse(Column::Title, parser, word)?,
            stages: Vec::new(),
        }),
        STAGE => stages.ok_or_else(lacking)?.push(Stage {
            name: title?,
            journal: fields.parse(Column::Journal, parser, word)?,
            exits: Vec::new(),
        }),
        EXIT => stages.and_then(|it| it.last_mut()).ok_or_else(lacking)?.exits.push(Exit {
            rule: title?,
            has_criteria: fields
                .parse(Column::Criteria, parser, Parser::yes_or_no)?
                .unwrap_or(true),
            goal: Goal::named(&fields.parse(Column::Next, parser, word)?.ok_or_else(lacking)?),
        }),
        _ => return Ok(false),
    }
    Ok(true)
}

pub(crate) fn read_remains(fields: &mut Fields, parser: &mut Parser) -> Result<Remains, Fault> {
    Ok(Remains {
        carries: fields.parse(Column::Carries, parser, cells::goods)?.unwrap_or_default(),
        dead: fields.parse(Column::Dead, parser, word)?,
        death_line: fields.parse(Column::DeathLine, parser, word)?,
        body_line: fields.parse(Column::BodyLine, parser, word)?,
    })
}

pub(crate) fn check(database: &Database, rules: &FxHashSet<&Name>) -> Result<(), Fault> {
    let (sheets, mut named) = (&database.story, Vec::<&Name>::new());
    unique(DIALOG, sheets.dialogs.iter().map(|it| &it.npc))?;
    unique(STOCK, sheets.stocks.iter().map(|it| &it.id))?;
    unique(QUEST, sheets.quests.iter().map(|it| &it.name))?;
    let remains = || database.actors.iter().map(|actor| &actor.story);
    let goods = sheets
        .stocks
        .iter()
        .flat_map(|it| &it.contents)
        .chain(remains().flat_map(|it| &it.carries));
    expect_known(
        ITEM,
        &unique(ITEM, sheets.items.iter().map(|it| &it.id))?,
        goods.map(|(item, _)| item),
    )?;
    for dialog in &sheets.dialogs {
        let nodes = unique(NODE, dialog.nodes.iter().map(|it| &it.name))?;
        for step in dialog.nodes.iter().flat_map(Node::steps) {
            named.push(&step.rule);
            if let Way::Next(node) = &step.way {
                expect_known(NODE, &nodes, [node])?;
            }
        }
    }
    for quest in &sheets.quests {
        let stages = unique(STAGE, quest.stages.iter().map(|it| &it.name))?;
        named.extend(quest.stages.iter().flat_map(|it| &it.journal).chain(&quest.title));
        for exit in quest.stages.iter().flat_map(|it| &it.exits) {
            named.push(&exit.rule);
            if let Goal::Stage(stage) = &exit.goal {
                expect_known(STAGE, &stages, [stage])?;
            }
        }
    }
    for item in &sheets.items {
        named.extend(
            [&item.description, &item.read, &item.on_read, &item.on_use]
                .into_iter()
                .flatten()
                .chain([&item.name]),
        );
    }
    named.extend(remains().flat_map(|it| it.death_line.iter().chain(&it.body_line)));
    expect_known("rule", rules, named)
}
