//! The draft itself. It keeps the same things for every kind of sheet, so a new sheet adds nothing
//! here.

use grs_core::Name;
use grs_core::database::conversation::Conversation;
use grs_core::database::{Database, Effect, Effects, Group, Line};
use rustc_hash::FxHashMap;

use super::names::Names;
use super::outline::Outline;
use crate::diagnostic::{Code, Fault, Place, Report};
use crate::files::Contents;
use crate::schema::{EFFECTS, Naming, SheetSpec};
use crate::syntax::{KnownTerms, Parser};
use crate::table::{Block, Record, Sheet};

/// A database that may still have errors, with the cells that its parts came from.
pub(crate) struct Draft<'a> {
    pub database: Database,
    /// The row of each of the database's rules, whichever sheet it is in.
    pub rule_rows: Vec<Record<'a>>,
    /// The rows of each of the database's groups.
    pub group_rows: Vec<GroupRows<'a>>,
    pub group_links: Vec<GroupLink<'a>>,
    /// The position of each conversation's group in the database.
    pub conversation_groups: Vec<usize>,
    pub line_ids: Names<'a>,
    /// The rules that were made from a layer's cells, each with its position in the database.
    pub made_rules: FxHashMap<Name, usize>,
    /// How many made rules have asked for each name.
    pub namesakes: FxHashMap<Name, u32>,
    pub known_terms: KnownTerms<'a>,
    contents: &'a Contents,
    kinds: Vec<OfKind<'a>>,
}

/// What the sheets of one kind have defined.
pub(crate) struct OfKind<'a> {
    pub spec: &'static SheetSpec,
    pub names: Names<'a>,
    pub outlines: FxHashMap<Name, Outline<'a>>,
    /// The cells that name something of this kind, in whichever sheet they are.
    pub references: Vec<(Name, Place<'a>)>,
    rows: Vec<Record<'a>>,
}

pub(crate) struct GroupRows<'a> {
    pub head: Record<'a>,
    /// The row of each of the group's responses. The first may be the head.
    pub lines: Vec<Record<'a>>,
}

/// A response of the type `group`.
pub(crate) struct GroupLink<'a> {
    pub outer: Name,
    pub inner: Name,
    pub place: Place<'a>,
}

impl<'a> Draft<'a> {
    /// Returns the locale that the sheets are written in.
    pub fn language(&self) -> &'a str {
        &self.contents.language
    }

    pub fn new(contents: &'a Contents) -> Self {
        let of_kind = |spec: &'static SheetSpec| OfKind {
            spec,
            names: Names::new(spec.naming.unwrap_or(Naming::plain(spec.item))),
            outlines: FxHashMap::default(),
            references: Vec::new(),
            rows: Vec::new(),
        };
        Self {
            database: Database::default(),
            rule_rows: Vec::new(),
            group_rows: Vec::new(),
            group_links: Vec::new(),
            conversation_groups: Vec::new(),
            line_ids: Names::new(Naming::plain("id")),
            made_rules: FxHashMap::default(),
            namesakes: FxHashMap::default(),
            known_terms: KnownTerms::default(),
            contents,
            kinds: contents.schema.kinds.iter().map(|kind| of_kind(kind.spec)).collect(),
        }
    }

    pub fn sheets(&self) -> &'a [Sheet] {
        &self.contents.sheets
    }

    /// Whether the folder has a sheet of this kind, even one with no rows.
    pub fn has_sheet(&self, spec: &SheetSpec) -> bool {
        self.sheets().iter().any(|sheet| sheet.kind.is(spec))
    }

    /// Whether a sheet that may be of this kind is unreadable. Its names are then not checked,
    /// since one cause would bury itself under hundreds of errors.
    pub fn is_lost(&self, spec: &SheetSpec) -> bool {
        self.contents.lost_kinds.iter().any(|kind| kind.is(spec))
    }

    pub fn has_lost_sheets(&self) -> bool {
        !self.contents.lost_kinds.is_empty()
    }

    pub fn kinds(&self) -> &[OfKind<'a>] {
        &self.kinds
    }

    fn position(&self, spec: &SheetSpec) -> usize {
        let position = self.kinds.iter().position(|it| std::ptr::eq(it.spec, spec));
        position.unwrap_or_else(|| panic!("the {} sheet is not in the registry", spec.title))
    }

    fn of_kind(&mut self, spec: &SheetSpec) -> &mut OfKind<'a> {
        let position = self.position(spec);
        &mut self.kinds[position]
    }

    pub fn names(&self, spec: &SheetSpec) -> &Names<'a> {
        &self.kinds[self.position(spec)].names
    }

    pub fn names_mut(&mut self, spec: &SheetSpec) -> &mut Names<'a> {
        &mut self.of_kind(spec).names
    }

    /// Returns the names of each kind of sheet whose rows are characters.
    pub fn character_lists(&self) -> impl Iterator<Item = &Names<'a>> {
        self.kinds.iter().filter(|it| it.spec.lists_characters).map(|it| &it.names)
    }

    /// Defines the name on a block's first row, which no other block may have. Returns `None` if
    /// the block is switched off.
    pub fn define(
        &mut self,
        head: Record<'a>,
        report: &mut Report,
        parse: impl FnOnce(&str) -> Result<Name, Fault>,
    ) -> Option<Name> {
        let name = self.name_on(head, report, parse)?;
        let names = self.names_mut(head.sheet.kind.spec);
        names.define(&name, head.key_place(), Code::DuplicateName, report);
        Some(name)
    }

    /// Defines a name as [`Self::define`] does, in a sheet that has one row for each name.
    pub fn define_single_row(
        &mut self,
        block: &Block<'a>,
        report: &mut Report,
        parse: impl FnOnce(&str) -> Result<Name, Fault>,
    ) -> Option<Name> {
        let name = self.define(block.head, report, parse)?;
        block.tail.iter().for_each(|row| row.report_no_name(report));
        Some(name)
    }

    /// Defines a name that may head any number of blocks. Also returns its position among the
    /// sheet's definitions, which is the next free one if the name is new.
    pub fn define_or_continue(
        &mut self,
        head: Record<'a>,
        report: &mut Report,
        parse: impl FnOnce(&str) -> Result<Name, Fault>,
    ) -> Option<(Name, usize)> {
        let name = self.name_on(head, report, parse)?;
        let OfKind { spec, names, outlines, .. } = self.of_kind(head.sheet.kind.spec);
        names.defined.entry(name.clone()).or_insert(head.key_place());
        let naming = spec.parts.as_ref().map_or(Naming::plain("part"), |it| it.naming);
        let new = Outline::new(outlines.len(), Names::new(naming));
        Some((name.clone(), outlines.entry(name).or_insert(new).index))
    }

    fn name_on(
        &mut self,
        head: Record<'a>,
        report: &mut Report,
        parse: impl FnOnce(&str) -> Result<Name, Fault>,
    ) -> Option<Name> {
        let spec = head.sheet.kind.spec;
        if head.is_switched_off() {
            self.names_mut(spec).switch_off(head.owner);
            return None;
        }
        let name = head.parse(spec.key, report, |_, text| parse(text));
        Some(name.unwrap_or_else(|| Name::new(head.owner)))
    }

    /// Adds a row to one of the owner's parts, as [`Outline::add_row`] describes.
    pub fn add_to_part(
        &mut self,
        owner: &Name,
        row: Record<'a>,
        first: &Name,
        report: &mut Report,
    ) -> Option<(Name, usize)> {
        self.of_kind(row.sheet.kind.spec).outlines.get_mut(owner)?.add_row(row, first, report)
    }

    /// Returns every outline, with its kind of sheet and its name.
    pub fn outlines(&self) -> impl Iterator<Item = (&'static SheetSpec, &Name, &Outline<'a>)> {
        self.kinds
            .iter()
            .flat_map(|kind| kind.outlines.iter().map(|(name, it)| (kind.spec, name, it)))
    }

    pub fn outline(&self, spec: &SheetSpec, owner: &Name) -> Option<&Outline<'a>> {
        self.kinds[self.position(spec)].outlines.get(owner)
    }

    /// Keeps the row of something that its reader adds to the database, for the checks that follow.
    pub fn keep_row(&mut self, row: Record<'a>) {
        self.of_kind(row.sheet.kind.spec).rows.push(row);
    }

    /// Returns the rows that [`Self::keep_row`] has kept, in the order of the database.
    pub fn rows(&self, spec: &SheetSpec) -> &[Record<'a>] {
        &self.kinds[self.position(spec)].rows
    }

    /// Notes that a cell names things which a sheet of this kind must define. They are checked once
    /// all sheets are read.
    pub fn refer<'n>(
        &mut self,
        spec: &SheetSpec,
        names: impl IntoIterator<Item = &'n Name>,
        place: Place<'a>,
    ) {
        self.of_kind(spec).references.extend(names.into_iter().map(|name| (name.clone(), place)));
    }

    pub fn references(&self, spec: &SheetSpec) -> &[(Name, Place<'a>)] {
        &self.kinds[self.position(spec)].references
    }

    /// Returns every response, with its group and its row.
    pub fn lines(&self) -> impl Iterator<Item = (&Group, &Line, Record<'a>)> {
        self.database.groups.iter().zip(&self.group_rows).flat_map(|(group, rows)| {
            group.lines.iter().zip(&rows.lines).map(|(line, &row)| (&**group, line, row))
        })
    }

    /// Returns every conversation, with the rows of its lines.
    pub fn conversations(&self) -> impl Iterator<Item = (&Conversation, &GroupRows<'a>)> {
        let groups = self.conversation_groups.iter().map(|&place| &self.group_rows[place]);
        self.database.conversations.iter().map(|it| &**it).zip(groups)
    }

    /// Returns every effect, with its cell.
    pub fn effects(&self) -> impl Iterator<Item = (&Effect, Place<'a>)> {
        let rules =
            self.database.rules.iter().zip(&self.rule_rows).map(|(it, &row)| (&it.effects, row));
        let cells = rules.chain(self.lines().map(|(_, line, row)| (&line.effects, row)));
        cells.flat_map(|(effects, row)| effects.iter().map(move |it| (it, row.place(EFFECTS))))
    }

    pub fn read_effects(&self, row: Record, report: &mut Report) -> Effects {
        let parse = |parser: &mut Parser, text| parser.effects(text, &self.database.verbs);
        row.parse(EFFECTS, report, parse).unwrap_or_default()
    }

    /// Returns the row that a made rule came from.
    pub fn row_of_made_rule(&self, rule: &Name) -> Option<Record<'a>> {
        Some(self.rule_rows[*self.made_rules.get(rule)?])
    }
}
