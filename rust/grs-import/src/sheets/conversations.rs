//! The conversations sheet: screenplays whose rows are said in order. Each becomes a rule that
//! competes for queries, and a group that holds its lines.

use std::sync::Arc;

use grs_core::database::conversation::{Conversation, Interrupt, Part, ROW, Row, UNPROMPTED};
use grs_core::database::{
    Comparison, Condition, Database, Extra, Group, NameKind, Operand, Pattern, Rule, Term, Test,
};
use grs_core::{Name, Time, Value, clip_path, fold, limits, stable_hash, supplied};

use super::flags::{self, Flags, Owner};
use super::made_rules::{add_made_rule, claim_name, stem};
use super::responses::{
    self, AUDIO, DELAY, ID, RESPONSE, RESPONSE_TYPE, THEN, add_line, response_cell,
};
use super::rules::{
    self, APPLY_ACTOR, APPLY_WORLD, CONCEPT, CRITERIA, RULE_KEYWORD, WHO, equals, read_rule,
};
use crate::codec::{Decoder, Defined, Writer, damaged, expect_known, unique};
use crate::declaration::SheetImport;
use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::draft::{Draft, GroupRows};
use crate::schema::{
    COOLDOWN, Candidate, CellType, Certainty, Choices, Column, EFFECTS, FLAGS, NAME, Naming,
    Recognition, SheetSpec, WAS,
};
use crate::syntax::{self, Parser};
use crate::table::{Block, Cells, Record, Roles};

const KEYWORD: &str = "conversation";
/// Starts a row of the conversation above.
const ROW_KEYWORD: &str = "speech";

const CONVERSATION: &Column = &Column::new(
    "conversation",
    CellType::Name,
    "Names the conversation, with no spaces. The rows below with no name are its later lines.",
)
.with_synonyms(&["name", "scene", "banter"])
.with_width(16);
pub(crate) const SPEAKER: &Column = &Column::new(
    "speaker",
    CellType::Name,
    "Who says the line: a name, self (whoever was asked), from, a {fact}, or any, any2 and so on.",
)
.with_synonyms(&["actor", "character"])
.with_width(10)
.per_row();
const SAY: &Column =
    &Column::new("say", CellType::Prose, "The line. {health} becomes that fact's value.")
        .with_synonyms(&["line", "text", "response"])
        .per_row();
const RESUME: &Column = &Column::new(
    "resume",
    CellType::Prose,
    "What the speaker says first if the conversation picks up again here. The named row's serves for all rows.",
)
.with_width(24)
.per_row();
pub(crate) const RESUME_AUDIO: &Column =
    &Column::new("resume_audio", AUDIO.cell_type, "The path of the resume line's recording.")
        .per_row();
const RESUME_ID: &Column = &Column::new(
    "resume_id",
    ID.cell_type,
    "The resume line's id. Blank is the row's id and .resume.",
)
.per_row();
const GAP: &Column = &Column::new(
    "gap",
    CellType::Number,
    "Seconds before the line. Blank is 0.25, and a negative gap cuts in.",
)
.with_synonyms(&["pause"])
.with_width(7)
.per_row();
const INTERRUPT: &Column = &Column::new(
    "interrupt",
    CellType::Notation,
    "What happens after it is cut off. Blank is resume.",
)
.with_choices(Choices::Words(&["resume", "restart", "drop"]))
.with_width(10);
const PATIENCE: &Column = &Column::new(
    "patience",
    CellType::Seconds,
    "Seconds that it waits to pick up again. Blank is 60.",
)
.with_width(10);
const RESUME_IF: &Column = &Column::new(
    "resume_if",
    CellType::Notation,
    "Criteria that must hold before it picks up again, such as combat=0.",
);
/// Only the stored text has this column.
const RULE: &Column = &Column::new("rule", CellType::Name, "");

/// The columns that only a conversation's named row may fill.
const OF_CONVERSATION: &[&Column] = &[CONCEPT, WHO, COOLDOWN, INTERRUPT, PATIENCE, RESUME_IF];

pub(crate) static SPEC: SheetSpec = SheetSpec {
    title: "conversations",
    other_titles: &["conversation"],
    item: "conversation",
    key: CONVERSATION,
    columns: &[
        &[CONVERSATION, CONCEPT, &WHO.with_note("Who may be asked, if the cast has self."), COOLDOWN, INTERRUPT, PATIENCE, RESUME_IF], &[
            &CRITERIA.with_note("On the named row, what must be true to start. On a later row, what must be true to say that line.").once(),
            &FLAGS
                .with_note("optional: the line is skipped without its speaker. On the named row also norepeat, first, last.")
                .with_choices(Choices::Words(&["optional", "norepeat", "first", "last"]))
                .once(),
        ],
        &[SPEAKER, SAY, RESUME, GAP, RESPONSE_TYPE, DELAY, THEN, ID, AUDIO, RESUME_ID, RESUME_AUDIO],
        &[&EFFECTS.once(), &APPLY_ACTOR.once(), &APPLY_WORLD.once(), WAS],
    ],
    required: &[CONVERSATION, SPEAKER, SAY],
    recognition: Recognition::Rule(recognise),
    near_miss_help: Some("head its columns `conversation`, `speaker` and `say`"), stands_alone: true,
    has_row_switch: true,
    naming: Some(Naming { noun: "conversation", code: Code::UnknownConversation, help: "write it in a conversations sheet" }),
    saved_as: Some(NameKind::Rule),
    ..SheetSpec::DEFAULT
};

fn recognise(header: &Candidate) -> Option<Certainty> {
    match (header.has(CONVERSATION), header.count(&[SPEAKER, SAY])) {
        (true, 2) => Some(Certainty::Certain),
        // A game may have a table of its own with two of these words.
        (true, 1) if header.has(CONCEPT) && !header.has(NAME) => Some(Certainty::Certain),
        (false, 2) if header.has(CONCEPT) && header.file_has_title => Some(Certainty::Certain),
        _ => None,
    }
}

/// The named row, without the cells that belong to its line.
const AS_RULE: Roles =
    &[(NAME, Some(CONVERSATION)), (APPLY_ACTOR, None), (APPLY_WORLD, None), (EFFECTS, None)];
const AS_LINE: Roles = &[(RESPONSE, Some(SAY)), (NAME, Some(SAY))];
const AS_RESUME_LINE: Roles = &[
    (RESPONSE, Some(RESUME)),
    (NAME, Some(RESUME)),
    (RESPONSE_TYPE, None),
    (DELAY, None),
    (THEN, None),
    (ID, Some(RESUME_ID)),
    (AUDIO, Some(RESUME_AUDIO)),
    (EFFECTS, None),
];
/// A row's own writes. The named row's criteria are the conversation's, and a later row's its own.
const AS_FIRST_ROW_RULE: Roles = &[
    (RESPONSE, Some(SAY)),
    (NAME, Some(SAY)),
    (FLAGS, None),
    (EFFECTS, None),
    (CONCEPT, None),
    (WHO, None),
    (COOLDOWN, None),
    (CRITERIA, None),
];
const AS_ROW_RULE: Roles = AS_FIRST_ROW_RULE.split_at(AS_FIRST_ROW_RULE.len() - 1).0;

const AS_RESUME_RULE: Roles = &[
    (CRITERIA, Some(RESUME_IF)),
    (RESPONSE, Some(RESUME_IF)),
    (NAME, Some(RESUME_IF)),
    (FLAGS, None),
    (EFFECTS, None),
    (CONCEPT, None),
    (WHO, None),
    (COOLDOWN, None),
    (APPLY_ACTOR, None),
    (APPLY_WORLD, None),
];

/// Adds a rule that holds one cell's criteria or writes, and that no query asks. Returns its name.
fn add_hidden_rule<'a>(
    draft: &mut Draft<'a>,
    parts: &[&str],
    row: Record<'a>,
    report: &mut Report,
) -> Name {
    let name = claim_name(draft, &stem(parts), row);
    let rule = read_rule(draft, name, vec![equals(&supplied::CONCEPT, &ROW)], row, report);
    add_made_rule(draft, rule, row)
}

fn conversation(name: Name, cells: &mut impl Cells) -> Conversation {
    Conversation {
        name,
        interrupt: cells.get(INTERRUPT, |_, text| interrupt(text)).unwrap_or_default(),
        patience: cells.get(PATIENCE, Parser::seconds).unwrap_or(Conversation::PATIENCE),
        resume_rule: None,
        rows: Vec::new(),
    }
}

fn interrupt(text: &str) -> Result<Interrupt, Fault> {
    Interrupt::ALL.into_iter().find(|it| it.as_str() == fold(text)).ok_or_else(|| {
        Fault::new(Code::BadFlag, format!("{} is not what can follow an interruption", Shown(text)))
            .help("write `resume`, `restart` or `drop`, or leave the cell blank")
            .did_you_mean(grs_core::nearest(text, Interrupt::ALL.map(Interrupt::as_str)))
    })
}

fn gap(parser: &mut Parser, text: &str) -> Result<Time, Fault> {
    let signed = |seconds: f64| {
        Time::from_seconds(seconds.abs()).map(|it| if seconds < 0.0 { Time::ZERO - it } else { it })
    };
    parser.number_as(text, "a number of seconds, which may be negative", signed)
}

pub(crate) struct Conversations;

impl SheetImport for Conversations {
    fn spec(&self) -> &'static SheetSpec {
        &SPEC
    }

    fn read<'a>(&self, draft: &mut Draft<'a>, block: &Block<'a>, report: &mut Report) {
        let head = block.head;
        let is_taken = draft.names(&SPEC).has(&head.owner.into());
        let above = draft.conversation_groups.last().map(|&it| draft.group_rows[it].head);
        if above.is_some_and(|it| {
            std::ptr::eq(it.sheet, head.sheet) && fold(it.owner) == fold(head.owner)
        }) {
            let cause = format!("the conversation {} is named again", Shown(head.owner));
            let help = "name only its first row, and leave this cell blank; for a new conversation, choose another name";
            return report.add(head.key_place(), Fault::new(Code::DuplicateName, cause).help(help));
        }
        let Some(name) = draft.define(head, report, syntax::word) else { return };
        if !is_taken {
            let is_free = !draft.names(&rules::SPEC).has(&name);
            for spec in [&rules::SPEC, &responses::SPEC].into_iter().take(1 + usize::from(is_free))
            {
                draft.names_mut(spec).define(&name, head.key_place(), Code::DuplicateName, report);
            }
        }
        let mut conversation = conversation(name.clone(), &mut (head, &mut *report));
        let group = responses::group(name.clone(), Flags::default(), Extra::default());
        let mut reader = Reader { group, rows: GroupRows { head, lines: Vec::new() } };
        let flags = flags::read(head, Owner::Conversation, report);
        for row in block.rows() {
            let is_head = row.row.number == head.row.number;
            if let Some(column) = row.first_filled(OF_CONVERSATION).filter(|_| !is_head) {
                let cause = format!("`{}` belongs on a conversation's named row", column.header);
                let help = "a row with no name is the next line of the conversation above; name it to start a new one";
                report.add(row.place(column), Fault::new(Code::MisplacedValue, cause).help(help));
            }
            let is_optional =
                if is_head { flags } else { flags::read(row, Owner::Speech, report) }.optional;
            conversation.rows.extend(reader.read_row(draft, (row, is_head), is_optional, report));
        }
        conversation.resume_rule = head.text(RESUME_IF).map(|_| {
            add_hidden_rule(
                draft,
                &[name.as_str(), RESUME_IF.header],
                head.with_roles(AS_RESUME_RULE),
                report,
            )
        });
        check_size(&conversation, block, report);
        let head = head.with_roles(AS_RULE);
        let mut rule =
            rules::read_flagged_rule(draft, name.clone(), Vec::new(), (head, flags), report);
        add_implied_terms(draft, &mut rule, &conversation, head);
        rule.groups.push(name);
        draft.database.rules.push(Arc::new(rule));
        draft.rule_rows.push(head);
        draft.database.groups.push(Arc::new(reader.group));
        draft.group_rows.push(reader.rows);
        draft.database.conversations.push(Arc::new(conversation));
        draft.conversation_groups.push(draft.group_rows.len() - 1);
    }

    fn sort(&self, database: &mut Database) {
        database.conversations.sort_by(|a, b| a.name.cmp(&b.name));
    }

    fn keywords(&self) -> &'static [&'static str] {
        &[KEYWORD, ROW_KEYWORD]
    }

    fn encode(&self, database: &Database, out: &mut Writer) {
        for conversation in &database.conversations {
            out.start(KEYWORD, conversation.name.as_str());
            out.unless(INTERRUPT, conversation.interrupt.as_str(), Interrupt::default().as_str());
            out.unless(PATIENCE, conversation.patience, Conversation::PATIENCE);
            out.optional(RULE, conversation.resume_rule.as_ref());
            for row in &conversation.rows {
                out.start(ROW_KEYWORD, &row.speaker.to_string());
                out.cell(FLAGS, Flags { optional: row.is_optional, ..Flags::default() }.text());
                out.optional(GAP, row.gap);
                out.unless(RESUME, row.resume.is_some(), false);
                out.unless(RESUME_AUDIO, row.has_resume_audio, false);
                out.optional(RULE, row.rule.as_ref());
            }
        }
    }

    fn decode(&self, keyword: &str, line: &mut Decoder) -> Result<(), Fault> {
        if keyword == KEYWORD {
            let resume_rule = line.get(RULE, Parser::word);
            let conversation = Conversation { resume_rule, ..conversation(line.name()?, line) };
            line.database.conversations.push(Arc::new(conversation));
            return Ok(());
        }
        let (speaker, gap, rule) =
            (syntax::part(line.title())?, line.get(GAP, gap), line.get(RULE, Parser::word));
        let is_optional = line.get(FLAGS, Flags::parse_of_speech).unwrap_or_default().optional;
        let (has_resume_line, unreadable) =
            (line.get(RESUME, Parser::yes_or_no) == Some(true), line.unreadable());
        let has_resume_audio = line.get(RESUME_AUDIO, Parser::yes_or_no) == Some(true);
        let rows =
            &mut Arc::make_mut(line.database.conversations.last_mut().ok_or(unreadable)?).rows;
        let line = rows.last().map_or(0, |last| last.resume.unwrap_or(last.line) + 1);
        rows.push(Row {
            speaker,
            is_optional,
            gap,
            line,
            resume: has_resume_line.then_some(line + 1),
            has_resume_audio,
            rule,
        });
        Ok(())
    }

    fn verify(&self, database: &Database, defined: &Defined) -> Result<(), Fault> {
        let names = unique(KEYWORD, database.conversations.iter().map(|it| &it.name))?;
        expect_known(RULE_KEYWORD, &defined.rules, names.iter().copied())?;
        let groups = database.groups.iter().filter(|group| names.contains(&group.name));
        let sizes =
            rustc_hash::FxHashMap::from_iter(groups.map(|group| (&group.name, group.lines.len())));
        for conversation in &database.conversations {
            expect_known(RULE_KEYWORD, &defined.rules, conversation.hidden_rules())?;
            if sizes.get(&conversation.name) != Some(&conversation.line_count())
                || !is_within_limits(conversation)
            {
                return Err(damaged(format!(
                    "the rows of {} do not match its lines",
                    Shown(conversation.name.as_str())
                )));
            }
        }
        Ok(())
    }
}

/// The lines of the conversation that is being read.
struct Reader<'a> {
    group: Group,
    rows: GroupRows<'a>,
}

impl<'a> Reader<'a> {
    /// Reads the line on a row. Returns `None` for a named row that has none, and for a wrong row.
    fn read_row(
        &mut self,
        draft: &mut Draft<'a>,
        (row, is_head): (Record<'a>, bool),
        is_optional: bool,
        report: &mut Report,
    ) -> Option<Row> {
        let said = row.with_roles(AS_LINE);
        if response_cell(said).is_none() {
            let cells = [SPEAKER, RESUME, GAP, EFFECTS, APPLY_ACTOR, APPLY_WORLD];
            if row.first_filled(&cells).is_some()
                || (!is_head && row.first_filled(&[CRITERIA, FLAGS]).is_some())
            {
                let fault = Fault::new(
                    Code::MissingValue,
                    "this row of a conversation has nothing under `say`",
                );
                report.add(row.place(SAY), fault.help("write the line; for a silent step, give the row a `responsetype` such as `pause`"));
            }
            return None;
        }
        if row.text(SPEAKER).is_none() {
            let fault = Fault::new(Code::MissingValue, "this line needs a `speaker`");
            report.add(
                row.place(SPEAKER),
                fault.help("write a name, `self`, `from`, `any` or a `{fact}`"),
            );
        }
        let speaker = row.parse(SPEAKER, report, |_, text| syntax::part(text))?;
        let line = self.add(draft, said, report);
        let resume = row.text(RESUME).map(|_| {
            let place = self.add(draft, row.with_roles(AS_RESUME_LINE), report);
            if let Some(id) = row.text(ID).filter(|_| row.text(RESUME_ID).is_none()) {
                let id = Name::new(&format!("{id}.resume"));
                draft.line_ids.define(&id, row.place(ID), Code::DuplicateId, report);
                self.group.lines[place].id = Some(id);
            }
            place
        });
        // A path with `{who}` has a recording for every speaker.
        let has_resume_audio =
            row.text(RESUME_AUDIO).is_some_and(|it| !clip_path::has_field(it, clip_path::WHO));
        if row.text(RESUME_AUDIO).is_some() && resume.is_none() {
            let fault =
                Fault::new(Code::MissingValue, "this row has a `resume_audio` but no `resume`");
            report.add(row.place(RESUME), fault.help("write the words that the recording says"));
        }
        let own = row.with_roles(if is_head { AS_FIRST_ROW_RULE } else { AS_ROW_RULE });
        let rule = [CRITERIA, APPLY_ACTOR, APPLY_WORLD]
            .into_iter()
            .any(|it| own.text(it).is_some())
            .then(|| {
                // The name has a hash of the line, so that a new row changes no other in the `.tres`.
                let hash = format!("{:06x}", stable_hash(&self.group.lines[line].text) >> 40);
                add_hidden_rule(draft, &[self.group.name.as_str(), &hash], own, report)
            });
        Some(Row {
            speaker,
            is_optional,
            gap: row.parse(GAP, report, gap),
            line,
            resume,
            has_resume_audio,
            rule,
        })
    }

    fn add(&mut self, draft: &mut Draft<'a>, row: Record<'a>, report: &mut Report) -> usize {
        add_line(draft, &mut self.group, row, Flags::default(), report);
        self.rows.lines.push(row);
        self.group.lines.len() - 1
    }
}

fn is_within_limits(conversation: &Conversation) -> bool {
    (1..=limits::ROWS_PER_CONVERSATION).contains(&conversation.rows.len())
        && conversation.parts().len() <= limits::PARTS_PER_CONVERSATION
}

fn check_size(conversation: &Conversation, block: &Block, report: &mut Report) {
    let fault = match conversation.rows.len() {
        _ if is_within_limits(conversation) => return,
        // A row that was meant as a line has an error of its own.
        0 if block.rows().any(|row| row.first_filled(&[SPEAKER, SAY]).is_some()) => return,
        0 => Fault::new(Code::MissingValue, "this conversation has no lines")
            .help("give it a `speaker` and a `say`; if the row is a heading, move its text to a `notes` column"),
        _ => {
            let (rows, parts) = (limits::ROWS_PER_CONVERSATION, limits::PARTS_PER_CONVERSATION);
            Fault::new(Code::Limit, format!("a conversation may have at most {rows} lines and {parts} speakers"))
                .help("split it, and start the second half with the effect `converse`")
        }
    };
    report.add(block.head.key_place(), fault);
}

/// Adds the terms that no cell states. A conversation scores as a rule with a `who` does. One that
/// tests no concept answers none, where a rule would answer them all.
fn add_implied_terms(draft: &Draft, rule: &mut Rule, conversation: &Conversation, head: Record) {
    let is_of_concept = |condition: &Condition| condition.fact == *supplied::CONCEPT;
    let tests_concept = rule.terms.iter().any(|term| match term {
        Term::InPlace(condition) => is_of_concept(condition),
        Term::Named(references) => references.iter().any(|reference| {
            let mut criteria = draft.database.criteria.iter();
            criteria.any(|it| it.name == reference.criterion && is_of_concept(&it.condition))
        }),
    });
    rule.terms.extend((!tests_concept).then(|| equals(&supplied::CONCEPT, &UNPROMPTED)));
    if head.text(WHO).is_none() {
        let parts = conversation.parts();
        let is_open = parts.iter().any(|(part, _)| **part == Part::Asked || part.fact().is_some());
        let is = |name: &Name| {
            vec![Test::Compare(Comparison::Equal, Operand::Literal(Value::Text(name.clone())))]
        };
        let named = Vec::from_iter(parts.iter().filter_map(|(part, _)| part.actor()).map(is));
        let sides = if is_open || named.is_empty() { vec![vec![Test::Exists]] } else { named };
        rule.terms
            .push(Term::InPlace(Condition::new(supplied::WHO.clone(), Pattern { sides }).into()));
    }
}
