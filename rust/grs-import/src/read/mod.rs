//! From rows to definitions.

mod actors;
mod concepts;
mod criteria;
mod facts;
mod flags;
mod responses;
mod rules;

use std::collections::hash_map::Entry;

use grs_core::Name;
use grs_core::database::{Database, Effect, Effects, Group, Line, Verb};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use facts::kind as fact_kind;
pub(crate) use flags::Flags;
pub(crate) use responses::{kind as response_kind, line};
pub(crate) use rules::equals;

use crate::column::{Column, SheetKind};
use crate::diagnostic::{Code, Fault, Place, Report, Shown};
use crate::layers::made_rules::MadeRules;
use crate::layers::mind::MindDraft;
use crate::layers::performer::PerformerDraft;
use crate::layers::social::SocialDraft;
use crate::layers::story::StoryDraft;
use crate::sheet::{Block, Record, Sheet};
use crate::syntax::{self, KnownTerms, Parser, Spaces};

const FOR_A_HEADING: &str = "if the row is a heading, move its text to a `notes` column";

/// A database that may still have errors, with the cells that its parts came from.
pub(crate) struct Draft<'a> {
    pub database: Database,
    /// One for each of the database's rules, criteria and groups.
    pub rule_rows: Vec<Record<'a>>,
    pub criterion_rows: Vec<Record<'a>>,
    pub group_rows: Vec<GroupRows<'a>>,
    pub group_links: Vec<GroupLink<'a>>,
    pub criteria: Names<'a>,
    pub groups: Names<'a>,
    pub concepts: Names<'a>,
    pub facts: Names<'a>,
    pub line_ids: Names<'a>,
    pub verbs: Names<'a>,
    pub actors: Names<'a>,
    pub rules: Names<'a>,
    pub mind: MindDraft<'a>,
    pub social: SocialDraft<'a>,
    pub story: StoryDraft<'a>,
    pub performer: PerformerDraft<'a>,
    pub made_rules: MadeRules,
    known_terms: KnownTerms<'a>,
    pub has_facts_sheet: bool,
}

pub(crate) struct GroupRows<'a> {
    pub head: Record<'a>,
    /// One for each of its responses. The first may be the head.
    pub lines: Vec<Record<'a>>,
}

/// A response of the type `group`.
pub(crate) struct GroupLink<'a> {
    pub outer: Name,
    pub inner: Name,
    pub place: Place<'a>,
}

/// The names of one kind. A row with an error still defines its name, so that it causes no more.
pub(crate) struct Names<'a> {
    pub item: &'static str,
    pub defined: FxHashMap<Name, Place<'a>>,
    pub switched_off: FxHashSet<Name>,
}

impl<'a> Names<'a> {
    pub fn new(item: &'static str) -> Self {
        Self { item, defined: FxHashMap::default(), switched_off: FxHashSet::default() }
    }

    pub fn define(&mut self, name: &Name, place: Place<'a>, code: Code, report: &mut Report) {
        match self.defined.entry(name.clone()) {
            Entry::Vacant(free) => _ = free.insert(place),
            Entry::Occupied(taken) => {
                let (first, shown) = (taken.get(), Shown(name.as_str()));
                let here = format!("cell {}{}", place.letters(), place.row);
                let cause = format!("the {} {shown} is in both {first} and {here}", self.item);
                let help = match first.file != place.file && first.row == place.row {
                    true => {
                        "if one file is a copy or an export of the other, move it out of this folder"
                    }
                    false => "rename or remove one of them",
                };
                report.add(place, Fault::new(code, cause).help(help));
            }
        }
    }
}

pub(crate) fn definitions<'a>(sheets: &'a [Sheet], report: &mut Report) -> Draft<'a> {
    let mut draft = Draft {
        database: Database::default(),
        rule_rows: Vec::new(),
        group_links: Vec::new(),
        criterion_rows: Vec::new(),
        group_rows: Vec::new(),
        facts: Names::new(SheetKind::Facts.item()),
        has_facts_sheet: sheets.iter().any(|sheet| sheet.kind == SheetKind::Facts),
        criteria: Names::new(SheetKind::Criteria.item()),
        groups: Names::new(SheetKind::Responses.item()),
        concepts: Names::new(SheetKind::Concepts.item()),
        rules: Names::new(SheetKind::Rules.item()),
        line_ids: Names::new("id"),
        verbs: Names::new(SheetKind::Verbs.item()),
        actors: Names::new(SheetKind::Actors.item()),
        mind: MindDraft::new(sheets),
        social: SocialDraft::new(sheets),
        story: StoryDraft::new(sheets),
        performer: PerformerDraft::new(sheets),
        made_rules: MadeRules::default(),
        known_terms: KnownTerms::default(),
    };
    let mut sheets: Vec<_> = sheets.iter().filter(|it| it.kind != SheetKind::Tests).collect();
    // An effect is read knowing whether its verb is the game's.
    sheets.sort_by_key(|sheet| sheet.kind != SheetKind::Verbs);
    for sheet in sheets {
        for block in sheet.blocks(report) {
            draft.add(&block, report);
        }
    }
    draft.put_openings_first();
    draft
}

impl<'a> Draft<'a> {
    /// Every response, with its group and its row.
    pub fn lines(&self) -> impl Iterator<Item = (&Group, &Line, Record<'a>)> {
        self.database.groups.iter().zip(&self.group_rows).flat_map(|(group, rows)| {
            group.lines.iter().zip(&rows.lines).map(|(line, &row)| (&**group, line, row))
        })
    }

    /// Every effect, with its cell.
    pub fn effects(&self) -> impl Iterator<Item = (&Effect, Place<'a>)> {
        let rules =
            self.database.rules.iter().zip(&self.rule_rows).map(|(it, &row)| (&it.effects, row));
        let cells = rules.chain(self.lines().map(|(_, line, row)| (&line.effects, row)));
        cells.flat_map(|(effects, row)| {
            effects.iter().map(move |it| (it, row.place(Column::Effects)))
        })
    }

    fn read_effects(&self, row: Record, report: &mut Report) -> Effects {
        let parse = |parser: &mut Parser, text| parser.effects(text, &self.database.verbs);
        row.parse(Column::Effects, report, parse).unwrap_or_default()
    }

    fn add(&mut self, block: &Block<'a>, report: &mut Report) {
        let (head, kind) = (block.head, block.head.sheet.kind);
        let names = match kind {
            SheetKind::Concepts => &mut self.concepts,
            SheetKind::Criteria => &mut self.criteria,
            SheetKind::Responses => &mut self.groups,
            SheetKind::Rules => &mut self.rules,
            SheetKind::Facts => &mut self.facts,
            SheetKind::Verbs => &mut self.verbs,
            SheetKind::Actors => &mut self.actors,
            SheetKind::Questions => &mut self.mind.questions,
            SheetKind::Factions => &mut self.social.factions,
            SheetKind::Deeds => &mut self.social.deeds,
            SheetKind::Behaviours => &mut self.performer.behaviours,
            SheetKind::Items => &mut self.story.items,
            SheetKind::Stocks => &mut self.story.stocks,
            SheetKind::Dialog => return self.add_dialog(block, report),
            SheetKind::Quests => return self.add_stages(block, report),
            SheetKind::Affinities => return self.add_affinities(block, report),
            SheetKind::Lexicon => return self.add_words(block, report),
            SheetKind::Tests => return,
        };
        if head.is_switched_off() {
            names.switched_off.insert(Name::new(head.owner.trim_start_matches('#')));
            return;
        }
        let name = head.parse(kind.key(), report, |_, text| match kind {
            SheetKind::Concepts | SheetKind::Actors => syntax::spaced_name(text),
            SheetKind::Factions => crate::layers::social::faction_name(text),
            SheetKind::Rules if head.filled_columns().count() == 1 => {
                syntax::name(text, Spaces::Refused).map_err(|fault| fault.help(FOR_A_HEADING))
            }
            _ => syntax::name(text, Spaces::Refused),
        });
        let name = name.unwrap_or_else(|| Name::new(head.owner));
        names.define(&name, head.place(kind.key()), Code::DuplicateName, report);
        match kind {
            SheetKind::Concepts => self.database.concepts.push(concepts::read(name, head, report)),
            SheetKind::Criteria => {
                if let Some(criterion) = criteria::read(name, head, report) {
                    self.database.criteria.push(criterion);
                    self.criterion_rows.push(head);
                }
            }
            SheetKind::Facts => self.database.facts.push(facts::read(name, head, report)),
            SheetKind::Verbs => {
                let parameters = head.parse(Column::Arguments, report, Parser::parameters);
                self.database.verbs.push(Verb { name, parameters: parameters.unwrap_or_default() });
            }
            SheetKind::Actors => self.add_actor(name, head, report),
            SheetKind::Factions => self.add_faction(name, head, report),
            SheetKind::Deeds => self.add_deed(name, head, report),
            SheetKind::Items => self.add_item(name, head, report),
            SheetKind::Stocks => self.add_stock(name, head, report),
            SheetKind::Tests
            | SheetKind::Lexicon
            | SheetKind::Affinities
            | SheetKind::Dialog
            | SheetKind::Quests => {}
            SheetKind::Behaviours => return self.add_behaviour(name, block, report),
            SheetKind::Questions => return self.add_question(name, block, report),
            SheetKind::Responses => return self.add_group(name, block, report),
            SheetKind::Rules => return self.add_rule(name, block, report),
        }
        block.tail.iter().for_each(|row| row.report_no_name(report));
    }
}
