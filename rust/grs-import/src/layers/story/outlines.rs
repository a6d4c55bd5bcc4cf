//! Npcs with their nodes, and quests with their stages. Each may have rows anywhere, and a blank cell
//! goes on with the one above.

use grs_core::Name;
use grs_story::names::START;
use rustc_hash::FxHashMap;

use crate::column::{Column, SheetKind};
use crate::diagnostic::{Fault, Report};
use crate::read::{Draft, Names};
use crate::sheet::Record;
use crate::syntax::{self, Spaces};

pub(super) struct Outlines<'a> {
    pub names: Names<'a>,
    /// The one that names a part.
    column: Column,
    by_name: FxHashMap<Name, Outline<'a>>,
}

struct Outline<'a> {
    /// Among the database's dialogs or quests.
    place: usize,
    parts: Names<'a>,
    /// These hold only while rows are being read.
    places: FxHashMap<Name, usize>,
    /// `None` if it is switched off.
    latest: Option<Name>,
}

impl<'a> Outlines<'a> {
    pub fn new(kind: SheetKind, column: Column) -> Self {
        Self { names: Names::new(kind.item()), column, by_name: FxHashMap::default() }
    }

    /// The name on a block's first row and its place, which is the next free one if it is new.
    pub fn open(
        &mut self,
        head: Record<'a>,
        report: &mut Report,
        parse: fn(&str) -> Result<Name, Fault>,
    ) -> Option<(Name, usize)> {
        if head.is_switched_off() {
            self.names.switched_off.insert(Name::new(head.owner.trim_start_matches('#')));
            return None;
        }
        let (key, place) = (head.sheet.kind.key(), self.by_name.len());
        let name =
            head.parse(key, report, |_, text| parse(text)).unwrap_or_else(|| Name::new(head.owner));
        self.names.defined.entry(name.clone()).or_insert(head.place(key));
        let outline = self.by_name.entry(name.clone()).or_insert_with(|| Outline {
            place,
            parts: Names::new(self.column.header()),
            places: FxHashMap::default(),
            latest: Some(START.clone()),
        });
        Some((name, outline.place))
    }

    /// The same for the part that a row belongs to.
    pub fn part(
        &mut self,
        owner: &Name,
        row: Record<'a>,
        report: &mut Report,
    ) -> Option<(Name, usize)> {
        let outline = self.by_name.get_mut(owner)?;
        if let Some(text) = row.text(self.column) {
            outline.latest = match text.strip_prefix('#') {
                Some(off) => {
                    outline.parts.switched_off.insert(Name::new(off));
                    None
                }
                None => {
                    let name =
                        row.parse(self.column, report, |_, it| syntax::name(it, Spaces::Refused));
                    Some(name.unwrap_or_else(|| Name::new(text)))
                }
            };
        }
        let (name, place) = (outline.latest.clone()?, outline.places.len());
        outline.parts.defined.entry(name.clone()).or_insert(row.place(self.column));
        Some((name.clone(), *outline.places.entry(name).or_insert(place)))
    }

    pub fn parts(&self, owner: &Name) -> Option<&Names<'a>> {
        Some(&self.by_name.get(owner)?.parts)
    }
}

fn put_start_first<T>(parts: &mut [T], name: impl Fn(&T) -> &Name) {
    if let Some(place) = parts.iter().position(|part| *name(part) == *START) {
        parts[..=place].rotate_right(1);
    }
}

impl Draft<'_> {
    /// Once every row has been read.
    pub fn put_openings_first(&mut self) {
        let story = &mut self.database.story;
        story.dialogs.iter_mut().for_each(|it| put_start_first(&mut it.nodes, |node| &node.name));
        story.quests.iter_mut().for_each(|it| put_start_first(&mut it.stages, |stage| &stage.name));
    }
}
