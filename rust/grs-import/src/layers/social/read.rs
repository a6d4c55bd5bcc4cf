//! From its rows to definitions.

use grs_core::Name;
use grs_core::database::social::{Affinity, DeedKind, Faction};
use rustc_hash::FxHashMap;

use super::cells;
use crate::column::{Column, SheetKind};
use crate::diagnostic::{Code, Fault, Place, Report, Shown};
use crate::read::{Draft, Names};
use crate::sheet::{Block, Record, Sheet};
use crate::syntax::Parser;

pub(crate) struct SocialDraft<'a> {
    /// Even one with no rows counts.
    pub has_sheets: bool,
    pub factions: Names<'a>,
    pub deeds: Names<'a>,
    /// One for each of the database's factions and deeds.
    pub(super) faction_rows: Vec<Record<'a>>,
    pub(super) deed_rows: Vec<Record<'a>>,
    /// Those under `from` and `to`.
    pub(super) named_in_affinities: Vec<(Name, Place<'a>)>,
    pairs: FxHashMap<(Name, Name), Place<'a>>,
}

impl SocialDraft<'_> {
    pub fn new(sheets: &[Sheet]) -> Self {
        use SheetKind::{Affinities, Deeds, Factions};
        Self {
            has_sheets: sheets.iter().any(|it| matches!(it.kind, Factions | Affinities | Deeds)),
            factions: Names::new("character or faction"),
            deeds: Names::new(Deeds.item()),
            faction_rows: Vec::new(),
            deed_rows: Vec::new(),
            named_in_affinities: Vec::new(),
            pairs: FxHashMap::default(),
        }
    }
}

impl<'a> Draft<'a> {
    pub fn add_faction(&mut self, name: Name, row: Record<'a>, report: &mut Report) {
        self.social.faction_rows.push(row);
        self.database.social.factions.push(Faction {
            name,
            parents: row.parse(Column::Parents, report, cells::parents).unwrap_or_default(),
            motivations: row
                .parse(Column::Motivations, report, cells::motivations)
                .unwrap_or_default(),
            power: row.parse(Column::Power, report, cells::power),
            baseline: row.parse(Column::Baseline, report, cells::baseline).unwrap_or_default(),
            knows: row.parse(Column::Knows, report, cells::knows).unwrap_or_default(),
            is_crowd: row.parse(Column::Crowd, report, Parser::yes_or_no),
        });
    }

    pub fn add_deed(&mut self, name: Name, row: Record<'a>, report: &mut Report) {
        self.social.deed_rows.push(row);
        self.database.social.deeds.push(DeedKind {
            name,
            impact: row.parse(Column::Impact, report, cells::amount),
            bearings: row.parse(Column::Bearings, report, cells::bearings).unwrap_or_default(),
            reach: row.parse(Column::Reach, report, cells::reach),
            radius: row.parse(Column::Radius, report, cells::radius),
            lasts: row.parse(Column::Lasts, report, Parser::seconds),
            blame: row.parse(Column::Blame, report, cells::share),
            is_secret: row.parse(Column::Secret, report, Parser::yes_or_no),
        });
    }

    /// A blank `from` goes on with the one above.
    pub fn add_affinities(&mut self, block: &Block<'a>, report: &mut Report) {
        if block.head.is_switched_off() {
            return;
        }
        let (social, from) =
            (&mut self.social, block.head.parse(Column::From, report, cells::faction));
        social
            .named_in_affinities
            .extend(from.clone().map(|it| (it, block.head.place(Column::From))));
        for row in block.rows() {
            let (to, place) =
                (row.require(Column::To, report, cells::faction), row.place(Column::To));
            social.named_in_affinities.extend(to.clone().map(|to| (to, place)));
            let value = row.require(Column::Value, report, cells::amount);
            let (Some(from), Some(to), Some(value)) = (from.clone(), to, value) else { continue };
            if let Some(first) = social.pairs.insert((from.clone(), to.clone()), place) {
                let (from, to) = (Shown(from.as_str()), Shown(to.as_str()));
                let cause = format!("what {from} feels about {to} is stated in {first} too");
                report
                    .add(place, Fault::new(Code::DuplicateName, cause).help("remove one of them"));
            }
            self.database.social.affinities.push(Affinity { from, to, value });
        }
    }
}
