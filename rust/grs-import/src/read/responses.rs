//! Groups and their responses, from a responses sheet or from the short form.

use std::sync::Arc;

use grs_core::Name;
use grs_core::database::{Extra, Group, Line, Order, ResponseKind, Tier};

use super::flags::{self, Flags, Owner};
use super::{Draft, GroupLink, GroupRows};
use crate::column::{Column, SheetKind};
use crate::diagnostic::{Code, Fault, Report, Shown};
use crate::sheet::{Block, Record};
use crate::syntax::{self, Parser, Spaces};

const BUILT_IN_KINDS: [ResponseKind; 3] =
    [ResponseKind::Say, ResponseKind::Log, ResponseKind::Group];

/// The first cell that makes a row a response. A lone `say`, as left by filling a column down,
/// does not.
pub(super) fn response_cell(row: Record) -> Option<Column> {
    let is_plain = row.text(Column::ResponseType).is_none_or(|it| it.eq_ignore_ascii_case("say"));
    let counts = |column: &Column| *column != Column::ResponseType || !is_plain;
    Column::OF_RESPONSE.iter().copied().filter(counts).find(|&column| row.text(column).is_some())
}

impl<'a> Draft<'a> {
    pub(super) fn add_group(&mut self, name: Name, block: &Block<'a>, report: &mut Report) {
        let is_response = response_cell(block.head).is_some();
        let owner = if is_response { Owner::GroupAndResponse } else { Owner::Group };
        let flags = flags::read(block.head, owner, report);
        let extra = if is_response { Extra::default() } else { block.head.extra() };
        if !is_response {
            refuse_lone_effects(block.head, report);
        }
        self.push_group(name, block, flags, extra, report);
        if self.database.groups.last().is_some_and(|group| group.lines.is_empty()) {
            let cause = "this group has no responses, so no rule that lists it can fire";
            report.add(block.head.place(Column::Name), Fault::new(Code::EmptyGroup, cause));
        }
    }

    /// Of `flags`, the tier is for the named row's response and the rest are for the group.
    pub fn push_group(
        &mut self,
        name: Name,
        block: &Block<'a>,
        flags: Flags,
        extra: Extra,
        report: &mut Report,
    ) {
        let (order, one_round, per_actor) = (flags.order, flags.no_repeat, flags.per_actor);
        let mut group = Group { name, order, one_round, per_actor, lines: Vec::new(), extra };
        let mut rows = GroupRows { head: block.head, lines: Vec::new() };
        if response_cell(block.head).is_some() {
            let own = Flags { tier: flags.tier, ..Flags::default() };
            self.add_line(&mut group, block.head, own, report);
            rows.lines.push(block.head);
        }
        for &row in &block.tail {
            let own = flags::read(row, Owner::Response, report);
            if response_cell(row).is_some() {
                self.add_line(&mut group, row, own, report);
                rows.lines.push(row);
            } else {
                check_row_without_response(row, report);
            }
        }
        self.group_rows.push(rows);
        self.database.groups.push(Arc::new(group));
    }

    fn add_line(&mut self, group: &mut Group, row: Record<'a>, flags: Flags, report: &mut Report) {
        let mut line = line(row, flags, report);
        // On a rule's named row, they are the rule's.
        if row.sheet.kind != SheetKind::Rules || row.text(Column::Name).is_none() {
            line.effects = self.read_effects(row, report);
        }
        if let Some(id) = &line.id {
            self.line_ids.define(id, row.place(Column::Id), Code::DuplicateId, report);
        }
        if line.kind == ResponseKind::Group {
            let inner =
                row.require(Column::Response, report, |_, it| syntax::name(it, Spaces::Refused));
            let (outer, place) = (group.name.clone(), row.place(Column::Response));
            self.group_links.extend(inner.map(|inner| GroupLink { outer, inner, place }));
        }
        if group.order == Order::Independent && line.tier != Tier::Plain {
            let cause =
                "`first` and `last` do nothing in a `permitrepeats` group, which has no rounds";
            report.add(row.place(Column::Flags), Fault::new(Code::IgnoredFlag, cause));
        }
        if line.kind == ResponseKind::Say && line.text.is_empty() && line.audio.is_empty() {
            let help = "write the text; for a silent step, use a type of your own such as `pause`";
            let fault = Fault::new(Code::EmptyResponse, "this response says nothing").help(help);
            report.add(row.place(Column::Response), fault);
        }
        group.lines.push(line);
    }
}

fn refuse_lone_effects(row: Record, report: &mut Report) {
    if row.text(Column::Effects).is_some() {
        let fault = Fault::new(Code::MisplacedValue, "these effects are on a row with no response")
            .help("put them on a response's row, or on a rule's named row");
        report.add(row.place(Column::Effects), fault);
    }
}

pub(super) fn check_row_without_response(row: Record, report: &mut Report) {
    refuse_lone_effects(row, report);
    if row.text(Column::Flags).is_some() {
        let cause = "these flags are on a row with no response, so they do nothing";
        report.add(row.place(Column::Flags), Fault::new(Code::IgnoredFlag, cause));
    }
}

pub(crate) fn line(row: Record, flags: Flags, report: &mut Report) -> Line {
    let default = Line::default();
    let text = |column| row.text(column).unwrap_or_default().to_owned();
    Line {
        kind: row.parse(Column::ResponseType, report, kind).unwrap_or(default.kind),
        text: text(Column::Response),
        tier: flags.tier,
        once: flags.no_repeat,
        delay: row.parse(Column::Delay, report, Parser::delay),
        odds: row.parse(Column::Odds, report, Parser::odds).unwrap_or(default.odds),
        resay_delay: row.parse(Column::ResayDelay, report, Parser::seconds).unwrap_or_default(),
        weight: row.parse(Column::Weight, report, Parser::line_weight).unwrap_or(default.weight),
        then: row.parse(Column::Then, report, Parser::follow_up).map(Arc::new),
        effects: default.effects,
        id: row.text(Column::Id).map(Name::new),
        audio: text(Column::Audio),
        extra: row.extra(),
    }
}

pub(crate) fn kind(parser: &mut Parser, text: &str) -> Result<ResponseKind, Fault> {
    let mut known = BUILT_IN_KINDS.iter().chain([&ResponseKind::Label]);
    if let Some(kind) = known.find(|it| it.as_str().eq_ignore_ascii_case(text)) {
        return Ok(kind.clone());
    }
    let word = syntax::name(text, Spaces::Refused).map_err(|fault| {
        fault.help("a type is one word, such as `say` or `anim`; the line goes under `response`")
    })?;
    if let Some(nearest) = grs_core::nearest(text, BUILT_IN_KINDS.iter().map(|it| it.as_str())) {
        let cause = format!("{} is passed to the game as a type of its own", Shown(text));
        parser.note(Fault::new(Code::UnknownType, cause).did_you_mean(Some(nearest)));
    }
    Ok(ResponseKind::Custom(word.as_str().into()))
}
