//! A definition whose rows may stand anywhere, such as a tag, an npc or a quest, and its parts.

use grs_core::Name;
use rustc_hash::FxHashMap;

use super::names::Names;
use crate::diagnostic::Report;
use crate::schema::Parts;
use crate::syntax::{self, Spaces};
use crate::table::Record;

pub(crate) struct Outline<'a> {
    /// The definition's position among those of its sheet.
    pub index: usize,
    /// The names of its nodes or stages.
    pub part_names: Names<'a>,
    /// Each part's position and its rows. A layer may reorder the parts once all rows are read.
    parts: FxHashMap<Name, (usize, Vec<Record<'a>>)>,
    /// The last part that a row has named. `Some(None)` stands for one that is switched off.
    latest: Option<Option<Name>>,
}

impl<'a> Outline<'a> {
    pub(super) fn new(index: usize, part_names: Names<'a>) -> Self {
        Self { index, part_names, parts: FxHashMap::default(), latest: None }
    }

    /// Adds a row to the part that it names, or else to the one above, or else to `first`. Returns
    /// the part's name and position, or `None` if the part is switched off.
    pub(super) fn add_row(
        &mut self,
        row: Record<'a>,
        first: &Name,
        report: &mut Report,
    ) -> Option<(Name, usize)> {
        let &Parts { column, .. } = row.sheet.kind.spec.parts.as_ref()?;
        if let Some(text) = row.text(column) {
            self.latest = Some(match text.strip_prefix('#') {
                Some(off) => {
                    self.part_names.switched_off.insert(Name::new(off));
                    None
                }
                None => {
                    let name = row.parse(column, report, |_, it| syntax::name(it, Spaces::Refused));
                    Some(name.unwrap_or_else(|| Name::new(text)))
                }
            });
        }
        let (name, count) =
            (self.latest.clone().unwrap_or_else(|| Some(first.clone()))?, self.parts.len());
        self.part_names.defined.entry(name.clone()).or_insert(row.place(column));
        let (index, rows) = self.parts.entry(name.clone()).or_insert((count, Vec::new()));
        rows.push(row);
        Some((name, *index))
    }

    pub fn parts(&self) -> impl Iterator<Item = (&Name, &[Record<'a>])> {
        self.parts.iter().map(|(name, (_, rows))| (name, &rows[..]))
    }

    pub fn rows_of(&self, part: &Name) -> &[Record<'a>] {
        self.parts.get(part).map_or(&[], |(_, rows)| rows)
    }
}
