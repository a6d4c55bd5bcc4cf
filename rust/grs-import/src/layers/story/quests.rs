//! The quests sheet: each quest's stages. A stage's further rows are further ways out of it.

use grs_core::database::story::{Exit, Goal, Quest, Stage};
use grs_core::database::{Database, NameKind};
use grs_core::{Name, supplied};
use grs_story::names::{EXIT, START};

use super::cell_rules::{add_cell, as_text};
use super::parts::{self, out_of_place, put_start_first, sort_after_first};
use crate::codec::{Decoder, Defined, Writer, expect_known, unique};
use crate::declaration::SheetImport;
use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::draft::Draft;
use crate::schema::{
    Candidate, CellType, Certainty, Column, EFFECTS, FLAGS, Naming, Parts, Recognition, SheetSpec,
    WAS,
};
use crate::sheets::made_rules::{add_made_rule, claim_name, stem};
use crate::sheets::responses::RESPONSE;
use crate::sheets::rules::{CRITERIA, RULE_KEYWORD, equals, read_rule};
use crate::syntax::{self, Parser};
use crate::table::{Block, Cells, Record, Roles};

const QUEST_KEYWORD: &str = "quest";
/// Starts a stage of the quest above.
const STAGE_KEYWORD: &str = "stage";
/// Starts a way out of the stage above.
const EXIT_KEYWORD: &str = "exit";

const QUEST: &Column = &Column::new(
    "quest",
    CellType::Notation,
    "Names the quest, with no spaces. Blank goes on with the quest above.",
);

const TITLE: &Column =
    &Column::new("title", CellType::Prose, "What the player sees it called.").once();

const QUEST_FLAGS: &Column =
    &FLAGS.with_note("repeat: the quest can be started again once it has ended.");
const REPEAT: &str = "repeat";

const STAGE: &Column = &Column::new(
    "stage",
    CellType::Notation,
    "Names a stage, with no spaces. Blank goes on with the stage above.",
);

const JOURNAL: &Column =
    &Column::new("journal", CellType::Prose, "The stage's entry in the journal.");

pub(super) const DONE: &Column = &Column::new(
    "done",
    CellType::Notation,
    "The criteria that complete the stage, or yes for at once.",
);

const FAIL: &Column = &Column::new("fail", CellType::Notation, "The criteria that fail the quest.");

const NEXT: &Column =
    &parts::NEXT.with_note("The stage that follows, or done or failed. Blank is done.");

pub(super) const AWAITS: &Column =
    &Column::new("awaits", CellType::Text, "A note of what completes the stage, if no sheet can.");

/// Any of these columns makes its row part of a stage.
const OF_STAGE: &[&Column] = &[STAGE, JOURNAL, DONE, FAIL, EFFECTS, NEXT, AWAITS];

pub(super) static SPEC: SheetSpec = SheetSpec {
    title: "quests",
    has_common_title: true,
    item: "quest",
    key: QUEST,
    columns: &[&[QUEST, TITLE, QUEST_FLAGS], OF_STAGE, &[WAS]],
    required: &[QUEST, STAGE],
    recognition: Recognition::Rule(recognise),
    naming: Some(Naming {
        noun: "quest",
        code: Code::UnknownQuest,
        help: "define it in a quests sheet, which is headed `quest,stage,journal,done`",
    }),
    saved_as: Some(NameKind::Quest),
    parts: Some(Parts {
        column: STAGE,
        naming: Naming {
            noun: "stage",
            code: Code::UnknownStage,
            help: "write one of this quest's stages, or `done` or `failed`",
        },
        saved_as: NameKind::Stage,
    }),
    has_steps: true,
    ..SheetSpec::DEFAULT
};

fn recognise(header: &Candidate) -> Option<Certainty> {
    let count = header.count(&[QUEST, STAGE, JOURNAL, DONE, FAIL, AWAITS]);
    (header.fits() && count >= if header.file_has_title { 2 } else { 3 })
        .then_some(Certainty::Likely)
}

const AS_COMPLETION: Roles = &[(CRITERIA, Some(DONE)), (FLAGS, None)];
const AS_COMPLETION_WITHOUT_CRITERIA: Roles = &[(CRITERIA, None), (FLAGS, None)];
const AS_FAILURE: Roles = &[(CRITERIA, Some(FAIL)), (EFFECTS, None), (FLAGS, None)];

fn repeats(_: &mut Parser, text: &str) -> Result<bool, Fault> {
    let unknown = || {
        Fault::new(Code::BadFlag, format!("a quest has no flag {}", Shown(text)))
            .help("write `repeat`, or start a column of your own with `x_`")
    };
    text.eq_ignore_ascii_case(REPEAT).then_some(true).ok_or_else(unknown)
}

/// Each text and each way out of a stage becomes a rule, and the quest keeps the rule's name.
pub(super) struct Quests;

impl SheetImport for Quests {
    fn spec(&self) -> &'static SheetSpec {
        &SPEC
    }

    fn read<'a>(&self, draft: &mut Draft<'a>, block: &Block<'a>, report: &mut Report) {
        let Some((name, at)) = draft.define_or_continue(block.head, report, syntax::word) else {
            return;
        };
        let quests = &mut draft.database.story.quests;
        if at == quests.len() {
            quests.push(Quest {
                name: name.clone(),
                title: None,
                repeats: false,
                stages: Vec::new(),
            });
        }
        let mut quest =
            Quest { stages: std::mem::take(&mut quests[at].stages), ..quests[at].clone() };
        for row in block.rows() {
            let owner = ["quest", name.as_str()];
            add_text_once(draft, &mut quest.title, &owner, row, as_text!(TITLE), report);
            quest.repeats |= row.parse(FLAGS, report, repeats).unwrap_or_default();
            let part = row
                .first_filled(OF_STAGE)
                .and_then(|_| draft.add_to_part(&name, row, &START, report));
            let Some((stage, index)) = part else { continue };
            if index == quest.stages.len() {
                check_stage_name(&stage, row, report);
                quest.stages.push(Stage { name: stage, journal: None, exits: Vec::new() });
            }
            add_to_stage(draft, &name, &mut quest.stages[index], row, report);
        }
        draft.database.story.quests[at] = quest;
    }

    fn finish(&self, draft: &mut Draft, _: &mut Report) {
        for quest in &mut draft.database.story.quests {
            put_start_first(&mut quest.stages, |stage| &stage.name);
        }
    }

    /// The ways out of a stage keep their order, since the first that holds is taken.
    fn sort(&self, database: &mut Database) {
        database.story.quests.sort_by(|a, b| a.name.cmp(&b.name));
        for quest in &mut database.story.quests {
            sort_after_first(&mut quest.stages, |stage| &stage.name);
        }
    }

    fn keywords(&self) -> &'static [&'static str] {
        &[QUEST_KEYWORD, STAGE_KEYWORD, EXIT_KEYWORD]
    }

    fn encode(&self, database: &Database, out: &mut Writer) {
        for quest in &database.story.quests {
            out.start(QUEST_KEYWORD, quest.name.as_str());
            out.optional(TITLE, quest.title.as_ref());
            out.optional(FLAGS, quest.repeats.then_some(REPEAT));
            for stage in &quest.stages {
                out.start(STAGE_KEYWORD, stage.name.as_str());
                out.optional(JOURNAL, stage.journal.as_ref());
                for exit in &stage.exits {
                    out.start(EXIT_KEYWORD, exit.rule.as_str());
                    out.unless(CRITERIA, exit.has_criteria, true);
                    out.cell(NEXT, &exit.goal);
                }
            }
        }
    }

    fn decode(&self, keyword: &str, line: &mut Decoder) -> Result<(), Fault> {
        let (name, misplaced) = (line.name()?, || out_of_place(keyword));
        match keyword {
            QUEST_KEYWORD => {
                let title = line.get(TITLE, Parser::word);
                let repeats = line.get(FLAGS, repeats).unwrap_or_default();
                line.database.story.quests.push(Quest { name, title, repeats, stages: Vec::new() });
            }
            STAGE_KEYWORD => {
                let journal = line.get(JOURNAL, Parser::word);
                let quest = line.database.story.quests.last_mut().ok_or_else(misplaced)?;
                quest.stages.push(Stage { name, journal, exits: Vec::new() });
            }
            _ => {
                let has_criteria = line.get(CRITERIA, Parser::yes_or_no).unwrap_or(true);
                let goal = Goal::named(&line.get(NEXT, Parser::word).ok_or_else(misplaced)?);
                let stage =
                    line.database.story.quests.last_mut().and_then(|it| it.stages.last_mut());
                stage.ok_or_else(misplaced)?.exits.push(Exit { rule: name, has_criteria, goal });
            }
        }
        Ok(())
    }

    fn verify(&self, database: &Database, defined: &Defined) -> Result<(), Fault> {
        unique(QUEST_KEYWORD, database.story.quests.iter().map(|it| &it.name))?;
        for quest in &database.story.quests {
            let stages = unique(STAGE_KEYWORD, quest.stages.iter().map(|it| &it.name))?;
            let texts = quest.stages.iter().flat_map(|it| &it.journal).chain(&quest.title);
            expect_known(RULE_KEYWORD, &defined.rules, texts)?;
            for exit in quest.stages.iter().flat_map(|it| &it.exits) {
                expect_known(RULE_KEYWORD, &defined.rules, [&exit.rule])?;
                if let Goal::Stage(stage) = &exit.goal {
                    expect_known(STAGE_KEYWORD, &stages, [stage])?;
                }
            }
        }
        Ok(())
    }
}

/// Adds the rule for a title or a journal entry. A later row may repeat the text, as a column that
/// is filled down does, but may not give another.
fn add_text_once<'a>(
    draft: &mut Draft<'a>,
    rule: &mut Option<Name>,
    owner: &[&str],
    row: Record<'a>,
    roles: Roles,
    report: &mut Report,
) {
    let row = row.with_roles(roles);
    let Some(text) = row.text(RESPONSE) else { return };
    match rule.as_ref().and_then(|rule| draft.row_of_made_rule(rule)) {
        None => *rule = add_cell(draft, owner, row, roles, report),
        Some(first) if first.text(RESPONSE) == Some(text) => {}
        Some(first) => {
            let cause = format!(
                "{} already gives a different text for the same title or journal entry",
                first.place(RESPONSE)
            );
            let fault = Fault::new(Code::MisplacedValue, cause)
                .help("clear one of them, or start a new stage");
            report.add(row.place(RESPONSE), fault);
        }
    }
}

fn add_to_stage<'a>(
    draft: &mut Draft<'a>,
    quest: &Name,
    stage: &mut Stage,
    row: Record<'a>,
    report: &mut Report,
) {
    let owner = ["quest", quest.as_str(), stage.name.as_str()];
    add_text_once(draft, &mut stage.journal, &owner, row, as_text!(JOURNAL), report);
    if stage.exits.is_empty() || row.first_filled(&[DONE, NEXT]).is_some() {
        let goal = row.parse(NEXT, report, Parser::word).map_or(Goal::Done, |it| Goal::named(&it));
        let word = row.text(DONE).and_then(|it| Parser::default().yes_or_no(it).ok());
        let has_criteria = word.unwrap_or(row.text(DONE).is_some());
        let roles = if word.is_some() { AS_COMPLETION_WITHOUT_CRITERIA } else { AS_COMPLETION };
        let rule = add_exit(draft, &owner, DONE, row.with_roles(roles), report);
        stage.exits.push(Exit { rule, has_criteria, goal });
    } else if row.text(EFFECTS).is_some() {
        let cause = "these effects are on a row with neither `done` nor `next`";
        let help = "for effects of failing, put the test under `done`, and `failed` under `next`";
        report.add(row.place(EFFECTS), Fault::new(Code::MisplacedValue, cause).help(help));
    }
    if row.text(FAIL).is_some() {
        let rule = add_exit(draft, &owner, FAIL, row.with_roles(AS_FAILURE), report);
        stage.exits.push(Exit { rule, has_criteria: true, goal: Goal::Failed });
    }
}

fn add_exit<'a>(
    draft: &mut Draft<'a>,
    owner: &[&str],
    column: &Column,
    row: Record<'a>,
    report: &mut Report,
) -> Name {
    let name = claim_name(draft, &stem(&[owner, &[column.header]].concat()), row);
    let rule = read_rule(draft, name, vec![equals(&supplied::CONCEPT, &EXIT)], row, report);
    add_made_rule(draft, rule, row)
}

fn check_stage_name(name: &Name, row: Record, report: &mut Report) {
    if !matches!(Goal::named(name), Goal::Stage(_)) {
        let cause =
            format!("{} is how a quest ends, so no stage can have that name", Shown(name.as_str()));
        let help =
            "for a last journal entry, name the stage otherwise and write `yes` under `done`";
        report.add(row.place(STAGE), Fault::new(Code::BadName, cause).help(help));
    }
}
