//! The Story layer's sheets: dialog, items, stocks and quests, and its columns of the actors sheet.

mod cells;
mod dead_ends;
mod dialog;
mod effects;
mod flow;
mod misuse;
mod outlines;
mod quests;
mod references;
mod rules;
pub(crate) mod stored;
mod things;

use grs_core::Name;
use grs_core::database::NameKind;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use effects::fact_written;
use outlines::Outlines;

use crate::column::{Column, SheetKind};
use crate::diagnostic::{Code, Place, Report};
use crate::lint::mentions::Mentions;
use crate::read::{Draft, Names};
use crate::sheet::Sheet;

pub(crate) struct StoryDraft<'a> {
    /// Even one with no rows counts.
    pub has_sheets: bool,
    pub items: Names<'a>,
    pub stocks: Names<'a>,
    dialogs: Outlines<'a>,
    quests: Outlines<'a>,
    /// The items under `contents` and `carries`, and the concepts under `per_member`.
    items_listed: Vec<(Name, Place<'a>)>,
    concepts_listed: Vec<(Name, Place<'a>)>,
    /// By quest and stage.
    awaiting: FxHashSet<(Name, Name)>,
    /// Of each `title` and `journal`, by its rule.
    texts: FxHashMap<Name, &'a str>,
}

impl<'a> StoryDraft<'a> {
    /// Each with the npc or the quest that they belong to, if any.
    pub fn each_kind_of_name(&self, mut visit: impl FnMut(NameKind, Option<&Name>, &Names<'a>)) {
        visit(NameKind::Item, None, &self.items);
        visit(NameKind::Stock, None, &self.stocks);
        for (outlines, kind, of_parts) in [
            (&self.dialogs, NameKind::Character, NameKind::Node),
            (&self.quests, NameKind::Quest, NameKind::Stage),
        ] {
            visit(kind, None, &outlines.names);
            for owner in outlines.names.defined.keys() {
                outlines
                    .parts(owner)
                    .into_iter()
                    .for_each(|parts| visit(of_parts, Some(owner), parts));
            }
        }
    }

    pub fn new(sheets: &[Sheet]) -> Self {
        use SheetKind::{Dialog, Items, Quests, Stocks};
        Self {
            has_sheets: sheets.iter().any(|it| matches!(it.kind, Dialog | Items | Stocks | Quests)),
            items: Names::new(Items.item()),
            stocks: Names::new(Stocks.item()),
            dialogs: Outlines::new(Dialog, Column::Node),
            quests: Outlines::new(Quests, Column::Stage),
            items_listed: Vec::new(),
            concepts_listed: Vec::new(),
            awaiting: FxHashSet::default(),
            texts: FxHashMap::default(),
        }
    }
}

pub(crate) fn check<'a>(
    draft: &'a Draft<'a>,
    mentions: &Mentions<'a>,
    lost_kinds: &[SheetKind],
    report: &mut Report,
) {
    references::check(draft, mentions, lost_kinds, report);
    // What a wrong cell was meant to do is not known.
    let hides_a_way = |code| {
        !matches!(
            code,
            Code::BadFlag
                | Code::BadNumber
                | Code::DuplicateId
                | Code::UnknownItem
                | Code::UnknownCharacter
        )
    };
    let mut errors = report.diagnostics.iter().filter(|it| it.is_error());
    if lost_kinds.is_empty() && !errors.any(|it| hides_a_way(it.code)) {
        flow::check(draft, report);
        dead_ends::check(draft, report);
    }
}
