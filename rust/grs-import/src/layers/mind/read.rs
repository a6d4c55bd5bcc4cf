//! From its rows to definitions.

use std::sync::Arc;

use grs_core::database::mind::{Question, Tag, Temperament, Word};
use grs_core::database::{Extra, Rule, Tier};
use grs_core::{Name, supplied};
use grs_mind::{QUESTION_TURNS, names};
use rustc_hash::FxHashMap;

use super::cells;
use crate::column::{Column, SheetKind};
use crate::diagnostic::{Code, Fault, Place, Report};
use crate::read::{Draft, Flags, Names, equals};
use crate::sheet::{Block, Record, Sheet};
use crate::syntax::{self, Parser};

pub(crate) struct MindDraft<'a> {
    /// Even one with no rows counts.
    pub has_sheets: bool,
    pub questions: Names<'a>,
    pub(super) tags: Names<'a>,
    /// Among the database's tags.
    places: FxHashMap<Name, usize>,
    /// The tags under `likes` and `expect`.
    pub(super) tags_listed: Vec<(Name, Place<'a>)>,
}

impl<'a> MindDraft<'a> {
    pub fn new(sheets: &[Sheet]) -> Self {
        let is_own =
            |sheet: &Sheet| matches!(sheet.kind, SheetKind::Lexicon | SheetKind::Questions);
        Self {
            has_sheets: sheets.iter().any(is_own),
            questions: Names::new(SheetKind::Questions.item()),
            tags: Names::new(SheetKind::Lexicon.item()),
            places: FxHashMap::default(),
            tags_listed: Vec::new(),
        }
    }

    pub fn temperament(&mut self, row: Record<'a>, report: &mut Report) -> Temperament {
        let likes = row.parse(Column::Likes, report, cells::likes).unwrap_or_default();
        self.tags_listed
            .extend(likes.iter().map(|(tag, _)| (tag.clone(), row.place(Column::Likes))));
        Temperament {
            mood: row.parse(Column::Mood, report, cells::mood),
            likes,
            faces: row.parse(Column::Faces, report, cells::faces).unwrap_or_default(),
        }
    }
}

impl<'a> Draft<'a> {
    /// A tag may head any number of blocks.
    pub fn add_words(&mut self, block: &Block<'a>, report: &mut Report) {
        let (head, tags) = (block.head, &mut self.database.mind.tags);
        if head.is_switched_off() {
            self.mind.tags.switched_off.insert(Name::new(head.owner.trim_start_matches('#')));
            return;
        }
        let name = head.parse(Column::Tag, report, |_, text| cells::tag(text));
        let name = name.unwrap_or_else(|| Name::new(head.owner));
        let place = *self.mind.places.entry(name.clone()).or_insert_with(|| {
            self.mind.tags.defined.insert(name.clone(), head.place(Column::Tag));
            tags.push(Tag { name, words: Vec::new() });
            tags.len() - 1
        });
        for row in block.rows() {
            let weight = row.parse(Column::Weight, report, cells::weight).unwrap_or(1.0);
            let is_part = row.parse(Column::Match, report, cells::is_part).unwrap_or_default();
            let words = row.parse(Column::Word, report, cells::words).into_iter().flatten();
            tags[place].words.extend(words.map(|text| Word { text, weight, is_part }));
        }
    }

    /// As a rule with lines of its own, a question is translated, voiced and explained like any other.
    pub fn add_question(&mut self, name: Name, block: &Block<'a>, report: &mut Report) {
        let (head, place) = (block.head, block.head.place(Column::Name));
        head.require(Column::Response, report, |_, _| Ok(()));
        for row in &block.tail {
            if let Some(column) = row.first_filled(&[Column::Expect, Column::Turns]) {
                let cause = format!("`{}` belongs on a question's named row", column.header());
                let help = "a row with no name is another wording of the question above";
                report.add(row.place(column), Fault::new(Code::MisplacedValue, cause).help(help));
            }
        }
        let tags = |parser: &mut Parser, text: &str| syntax::names(parser, &text.replace('|', " "));
        let expects = head.parse(Column::Expect, report, tags).unwrap_or_default();
        self.mind
            .tags_listed
            .extend(expects.iter().map(|tag| (tag.clone(), head.place(Column::Expect))));
        let turns = head.parse(Column::Turns, report, Parser::turns).unwrap_or(QUESTION_TURNS);
        self.database.mind.questions.push(Question { name: name.clone(), expects, turns });

        // A second question of this name has been reported already.
        if self.mind.questions.defined.get(&name).is_some_and(|it| !it.is_on_row_of(&place)) {
            return;
        }
        let is_free = !self.rules.defined.contains_key(&name);
        self.rules.define(&name, place, Code::DuplicateName, report);
        if is_free {
            self.groups.define(&name, place, Code::DuplicateName, report);
        }
        self.push_group(name.clone(), block, Flags::default(), Extra::default(), report);
        let implied =
            vec![equals(&supplied::CONCEPT, &names::ASKING), equals(&names::QUESTION, &name)];
        let rule = self.read_rule(name.clone(), implied, head, report);
        self.database.rules.push(Arc::new(Rule { tier: Tier::First, groups: vec![name], ..rule }));
        self.rule_rows.push(head);
    }
}
