//! The version of the stored text, and the order of its parts.

use std::sync::LazyLock;

use crate::declaration::SheetImport;
use crate::registry::SHEETS;
use crate::schema::SheetSpec;
use crate::sheets::{concepts, criteria, facts, responses, rules};

/// This is raised whenever an older release could not read what this one writes.
pub const FORMAT_VERSION: i64 = 1;

/// Starts the last line, which holds the rules' row numbers.
pub(super) const ROWS: &str = "rows";

/// The text ends with these sheets. Any other comes before them and before the former names, in the
/// order of the registry, so a verb is always declared before an effect uses it.
const LAST: [&SheetSpec; 5] =
    [&facts::SPEC, &concepts::SPEC, &criteria::SPEC, &rules::SPEC, &responses::SPEC];

pub(super) struct Layout {
    pub before_renames: Vec<&'static dyn SheetImport>,
    pub after_renames: Vec<&'static dyn SheetImport>,
    /// Each keyword with its sheet. The last sheets come first, since they have the most lines.
    keywords: Vec<(&'static str, &'static dyn SheetImport)>,
}

pub(super) static LAYOUT: LazyLock<Layout> = LazyLock::new(|| {
    let rank = |it: &&dyn SheetImport| LAST.iter().position(|&last| std::ptr::eq(last, it.spec()));
    let (before_renames, mut after_renames): (Vec<_>, Vec<_>) =
        SHEETS.iter().copied().partition(|it| rank(it).is_none());
    after_renames.sort_by_key(rank);
    let sheets = before_renames.iter().chain(&after_renames).rev();
    let keywords =
        sheets.flat_map(|&it| it.keywords().iter().map(move |&word| (word, it))).collect();
    Layout { before_renames, after_renames, keywords }
});

impl Layout {
    pub fn sheet_of(&self, keyword: &str) -> Option<&'static dyn SheetImport> {
        self.keywords.iter().find(|(word, _)| *word == keyword).map(|&(_, sheet)| sheet)
    }
}
