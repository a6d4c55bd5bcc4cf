//! The responses sheet: groups of responses. Rules and questions have such rows of their own too.

use std::sync::Arc;

use grs_core::database::{
    Database, Extra, Group, Line, Listed, NameKind, Order, ResponseKind, Tier, nesting_problems,
};
use grs_core::{Name, Time};

use super::flags::{self, Flags, Owner};
use crate::codec::{Decoder, Defined, Writer, damaged, expect_known, unique};
use crate::declaration::SheetImport;
use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::draft::{Draft, GroupLink, GroupRows};
use crate::schema::{
    CellType, Choices, Column, EFFECTS, Evidence, FLAGS, NAME, Naming, Recognition, SheetSpec, WAS,
};
use crate::syntax::{self, Parser};
use crate::table::{Block, Cells, Record};

pub(crate) const GROUP_KEYWORD: &str = "group";
/// Starts a response of the group above.
const LINE_KEYWORD: &str = "line";

const BUILT_IN_KINDS: [ResponseKind; 3] =
    [ResponseKind::Say, ResponseKind::Log, ResponseKind::Group];

pub(crate) const RESPONSE_TYPE: &Column = &Column::new(
    "responsetype",
    CellType::Notation,
    "Blank is say. group draws from another group. Any other word is for the game.",
)
.with_choices(Choices::Words(&["say", "log", "group", "anim", "sound"]))
.with_synonyms(&["type"])
.with_evidence(Evidence::Strong)
.per_row();

pub(crate) const RESPONSE: &Column =
    &Column::new("response", CellType::Prose, "The line. {health} becomes that fact's value.")
        .with_synonyms(&["line", "text"])
        .with_evidence(Evidence::Strong)
        .per_row();

pub(crate) const DELAY: &Column = &Column::new(
    "delay",
    CellType::Seconds,
    "Seconds that the line lasts, or manual. Blank goes by its audio or its length.",
)
.with_aliases(&["busyfor"])
.with_choices(Choices::Words(&["manual"]))
.with_evidence(Evidence::Common)
.with_width(9)
.per_row();

const ODDS: &Column = &Column::new(
    "odds",
    CellType::Number,
    "The percent chance that it plays once drawn. Blank is 100.",
)
.with_synonyms(&["chance"])
.with_evidence(Evidence::Strong)
.with_width(9)
.per_row();

const RESAY_DELAY: &Column =
    &Column::new("resaydelay", CellType::Seconds, "Seconds before this line can play again.")
        .with_evidence(Evidence::Strong)
        .per_row();

pub(crate) const WEIGHT: &Column =
    &Column::new("weight", CellType::Number, "Its share of the draw. Blank is 1.")
        .with_evidence(Evidence::Common)
        .per_row();

pub(crate) const THEN: &Column = &Column::new(
    "then",
    CellType::Notation,
    "Who is asked next, and about what: Bo introduce. Also self, from, any or all. Seconds \
     to wait may follow.",
)
.with_evidence(Evidence::Strong)
.with_width(18)
.per_row();

pub(crate) const ID: &Column = &Column::new(
    "id",
    CellType::Id,
    "A lasting key for recordings, translations and saves. Without one, a reworded line is a new \
     line.",
)
.with_evidence(Evidence::Common)
.once();

pub(crate) const AUDIO: &Column =
    &Column::new("audio", CellType::Text, "The recording, as in res://voice/hello.ogg.")
        .with_evidence(Evidence::Common)
        .per_row();

/// The columns that describe one response, here and in a rules sheet. Any of them makes its row a
/// response.
pub(super) const OF_RESPONSE: &[&Column] =
    &[RESPONSE_TYPE, RESPONSE, DELAY, ODDS, RESAY_DELAY, WEIGHT, THEN, ID, AUDIO];

const GROUP_FLAGS: &Column = &FLAGS
    .with_note(
        "For the group: sequential, permitrepeats, norepeat, peractor. For a line: first, last, \
         norepeat.",
    )
    .with_choices(Choices::Words(&[
        "sequential",
        "permitrepeats",
        "norepeat",
        "peractor",
        "first",
        "last",
    ]));

pub(crate) static SPEC: SheetSpec = SheetSpec {
    title: "responses",
    item: "group",
    columns: &[
        &[&NAME.with_note("Names a group of lines. Rows below with no name belong to it.")],
        OF_RESPONSE,
        &[GROUP_FLAGS, &EFFECTS.per_row(), WAS],
    ],
    required: &[NAME, RESPONSE],
    recognition: Recognition::BestFit,
    naming: Some(Naming {
        noun: "group",
        code: Code::UnknownGroup,
        help: "this names a group of a responses sheet; a line to say goes under `response`",
    }),
    saved_as: Some(NameKind::Group),
    ..SheetSpec::DEFAULT
};

/// Reads the columns of one response. The caller adds the text, the effects and the `x_` cells.
fn response(cells: &mut impl Cells, flags: Flags) -> Line {
    let default = Line::default();
    Line {
        kind: cells.get(RESPONSE_TYPE, kind).unwrap_or(default.kind),
        tier: flags.tier,
        once: flags.no_repeat,
        delay: cells.get(DELAY, Parser::delay),
        odds: cells.get(ODDS, Parser::odds).unwrap_or(default.odds),
        resay_delay: cells.get(RESAY_DELAY, Parser::seconds).unwrap_or_default(),
        weight: cells.get(WEIGHT, Parser::line_weight).unwrap_or(default.weight),
        then: cells.get(THEN, Parser::follow_up).map(Arc::new),
        id: cells.get(ID, |_, text| Ok(Name::new(text))),
        audio: cells.get(AUDIO, |_, text| Ok(text.to_owned())).unwrap_or_default(),
        ..default
    }
}

fn encode_response(line: &Line, out: &mut Writer) {
    let default = Line::default();
    out.start(LINE_KEYWORD, &line.text);
    out.unless(RESPONSE_TYPE, line.kind.as_str(), default.kind.as_str());
    out.cell(FLAGS, Flags { tier: line.tier, no_repeat: line.once, ..Flags::default() }.text());
    out.optional(DELAY, line.delay);
    out.unless(ODDS, line.odds, default.odds);
    out.unless(RESAY_DELAY, line.resay_delay, Time::ZERO);
    // A row needs some cell to count as a response.
    if line.weight != default.weight || line.text.is_empty() {
        out.cell(WEIGHT, line.weight);
    }
    out.optional(THEN, line.then.as_ref());
    out.cell(EFFECTS, Listed(&line.effects, "; "));
    out.optional(ID, line.id.as_ref());
    out.cell(AUDIO, &line.audio);
    out.extra(&line.extra);
}

pub(crate) struct Responses;

impl SheetImport for Responses {
    fn spec(&self) -> &'static SheetSpec {
        &SPEC
    }

    fn read<'a>(&self, draft: &mut Draft<'a>, block: &Block<'a>, report: &mut Report) {
        let Some(name) = draft.define(block.head, report, syntax::word) else { return };
        let is_response = response_cell(block.head).is_some();
        let owner = if is_response { Owner::GroupAndResponse } else { Owner::Group };
        let flags = flags::read(block.head, owner, report);
        let extra = if is_response { Extra::default() } else { block.head.extra() };
        if !is_response {
            refuse_lone_effects(block.head, report);
        }
        add_group(draft, group(name, flags, extra), flags.tier, block.head, &block.tail, report);
        if draft.database.groups.last().is_some_and(|group| group.lines.is_empty()) {
            let cause = "this group has no responses, so no rule that lists it can fire";
            report.add(block.head.place(NAME), Fault::new(Code::EmptyGroup, cause));
        }
    }

    fn sort(&self, database: &mut Database) {
        database.groups.sort_by(|a, b| a.name.cmp(&b.name));
    }

    fn keywords(&self) -> &'static [&'static str] {
        &[LINE_KEYWORD, GROUP_KEYWORD]
    }

    fn encode(&self, database: &Database, out: &mut Writer) {
        for group in &database.groups {
            let Group { order, one_round: no_repeat, per_actor, .. } = **group;
            out.start(GROUP_KEYWORD, group.name.as_str());
            out.cell(FLAGS, Flags { order, no_repeat, per_actor, ..Flags::default() }.text());
            out.extra(&group.extra);
            group.lines.iter().for_each(|line| encode_response(line, out));
        }
    }

    fn decode(&self, keyword: &str, line: &mut Decoder) -> Result<(), Fault> {
        let flags = line.get(FLAGS, Flags::parse).unwrap_or_default();
        if keyword == GROUP_KEYWORD {
            let group = group(line.name()?, flags, line.extra());
            line.open_group(group);
            return Ok(());
        }
        let mut response = response(line, flags);
        response.text = std::mem::take(&mut line.fields.title).into_owned();
        (response.effects, response.extra) = (line.effects(), line.extra());
        line.add_to_group(response)
    }

    fn verify(&self, database: &Database, defined: &Defined) -> Result<(), Fault> {
        let lines = || database.groups.iter().flat_map(|group| &group.lines);
        unique("id", lines().filter_map(|line| line.id.as_ref()))?;
        let inner = Vec::from_iter(lines().filter_map(Line::inner_group));
        expect_known(GROUP_KEYWORD, &defined.groups, &inner)?;
        nesting_problems(&database.groups).first().map_or(Ok(()), |it| Err(damaged(it.to_string())))
    }
}

pub(super) fn group(name: Name, flags: Flags, extra: Extra) -> Group {
    let Flags { order, no_repeat: one_round, per_actor, .. } = flags;
    Group { name, order, one_round, per_actor, lines: Vec::new(), extra }
}

/// Returns the first cell that makes a row a response. A lone `say`, as left by filling a column
/// down, does not count.
pub(super) fn response_cell(row: Record) -> Option<&'static Column> {
    let is_plain = row.text(RESPONSE_TYPE).is_none_or(|it| it.eq_ignore_ascii_case("say"));
    let counts = |column: &&Column| *column != RESPONSE_TYPE || !is_plain;
    OF_RESPONSE.iter().copied().filter(counts).find(|&column| row.text(column).is_some())
}

/// Makes a group of the responses on a rule's or a question's own rows.
pub(crate) fn add_own_group<'a>(
    draft: &mut Draft<'a>,
    name: Name,
    block: &Block<'a>,
    report: &mut Report,
) {
    // The effects on the named row are the rule's, and not those of its first response.
    let head = block.head.with_roles(&[(EFFECTS, None)]);
    let group = group(name, Flags::default(), Extra::default());
    add_group(draft, group, Tier::Plain, head, &block.tail, report);
}

/// Fills a group with the responses on these rows. `head_tier` is for one on the named row.
fn add_group<'a>(
    draft: &mut Draft<'a>,
    mut group: Group,
    head_tier: Tier,
    head: Record<'a>,
    tail: &[Record<'a>],
    report: &mut Report,
) {
    let is_response = response_cell(head).is_some();
    // A list that grows by itself keeps spare room, which adds up over very many small groups.
    let most = usize::from(is_response) + tail.len();
    let mut rows = GroupRows { head, lines: Vec::with_capacity(most) };
    group.lines.reserve_exact(most);
    if is_response {
        add_line(draft, &mut group, head, Flags { tier: head_tier, ..Flags::default() }, report);
        rows.lines.push(head);
    }
    for &row in tail {
        let flags = flags::read(row, Owner::Response, report);
        if response_cell(row).is_some() {
            add_line(draft, &mut group, row, flags, report);
            rows.lines.push(row);
        } else {
            check_row_without_response(row, report);
        }
    }
    draft.group_rows.push(rows);
    draft.database.groups.push(Arc::new(group));
}

/// Reads the response on a row, without its effects.
pub(crate) fn read_line(row: Record, flags: Flags, report: &mut Report) -> Line {
    let text = row.text(RESPONSE).unwrap_or_default().to_owned();
    Line { text, extra: row.extra(), ..response(&mut (row, report), flags) }
}

pub(super) fn add_line<'a>(
    draft: &mut Draft<'a>,
    group: &mut Group,
    row: Record<'a>,
    flags: Flags,
    report: &mut Report,
) {
    let line = Line { effects: draft.read_effects(row, report), ..read_line(row, flags, report) };
    if let Some(id) = &line.id {
        draft.line_ids.define(id, row.place(ID), Code::DuplicateId, report);
    }
    if line.kind == ResponseKind::Group {
        let inner = row.require(RESPONSE, report, |_, it| syntax::word(it));
        let (outer, place) = (group.name.clone(), row.place(RESPONSE));
        draft.group_links.extend(inner.map(|inner| GroupLink { outer, inner, place }));
    }
    if group.order == Order::Independent && line.tier != Tier::Plain {
        let cause = "`first` and `last` do nothing in a `permitrepeats` group, which has no rounds";
        report.add(row.place(FLAGS), Fault::new(Code::IgnoredFlag, cause));
    }
    if line.kind == ResponseKind::Say && line.text.is_empty() && line.audio.is_empty() {
        let help = "write the text; for a silent step, use a type of your own such as `pause`";
        let fault = Fault::new(Code::EmptyResponse, "this response says nothing").help(help);
        report.add(row.place(RESPONSE), fault);
    }
    group.lines.push(line);
}

fn refuse_lone_effects(row: Record, report: &mut Report) {
    if row.text(EFFECTS).is_some() {
        let fault = Fault::new(Code::MisplacedValue, "these effects are on a row with no response")
            .help("put them on a response's row, or on a rule's named row");
        report.add(row.place(EFFECTS), fault);
    }
}

pub(super) fn check_row_without_response(row: Record, report: &mut Report) {
    refuse_lone_effects(row, report);
    if row.text(FLAGS).is_some() {
        let cause = "these flags are on a row with no response, so they do nothing";
        report.add(row.place(FLAGS), Fault::new(Code::IgnoredFlag, cause));
    }
}

fn kind(parser: &mut Parser, text: &str) -> Result<ResponseKind, Fault> {
    let mut known = BUILT_IN_KINDS.iter().chain([&ResponseKind::Label]);
    if let Some(kind) = known.find(|it| it.as_str().eq_ignore_ascii_case(text)) {
        return Ok(kind.clone());
    }
    let word = syntax::word(text).map_err(|fault| {
        fault.help("a type is one word, such as `say` or `anim`; the line goes under `response`")
    })?;
    if let Some(nearest) = grs_core::nearest(text, BUILT_IN_KINDS.iter().map(|it| it.as_str())) {
        let cause = format!("{} is passed to the game as a type of its own", Shown(text));
        parser.note(Fault::new(Code::UnknownType, cause).did_you_mean(Some(nearest)));
    }
    Ok(ResponseKind::Custom(word.as_str().into()))
}
