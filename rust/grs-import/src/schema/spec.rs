//! The declaration of one kind of sheet: its title, its columns and how it is recognised.

use grs_core::database::NameKind;

use super::column::{Column, Evidence};
use super::common::NAME;
use crate::diagnostic::Code;

/// All that the importer knows of a kind of sheet before it reads a row. A sheet declares one as a
/// `static`, and takes the fields that it does not need from [`Self::DEFAULT`].
pub(crate) struct SheetSpec {
    /// The sheet's name in messages and in file names, such as `deeds`.
    pub title: &'static str,
    /// Other spellings of the title that count in a file's name.
    pub other_titles: &'static [&'static str],
    /// Whether many games have a table of their own with this title. If so, such a file with no
    /// header gets no warning.
    pub has_common_title: bool,
    /// What one named row defines, such as `deed`.
    pub item: &'static str,
    /// The column that names what a row defines.
    pub key: &'static Column,
    /// The column that a header may have in place of the key. Its rows then have no names.
    pub key_if_nameless: Option<&'static Column>,
    /// What a row lacks if its key is blank. `None` gives "the name of" and the item.
    pub key_in_words: Option<&'static str>,
    /// The columns, in lists so that sheets can share some. `notes`, `allow` and `x_` columns are
    /// allowed in every sheet.
    pub columns: &'static [&'static [&'static Column]],
    /// The columns that a header must have.
    pub required: &'static [&'static Column],
    pub recognition: Recognition,
    /// The advice for a table whose header has everyday words for this sheet's columns. `None` lets
    /// such a table pass without a warning.
    pub near_miss_help: Option<&'static str>,
    /// Whether a folder with such a sheet is a database, even with no rules sheet.
    pub stands_alone: bool,
    /// Whether a `#` with no name switches off only its own row, and not the rows below it.
    pub has_row_switch: bool,
    /// Whether the sheet goes into the database. If not, its mistakes hold no build back.
    pub is_compiled: bool,
    /// How an unknown name of this kind is reported. `None` gives a general `bad-name` error.
    pub naming: Option<Naming>,
    /// The kind of name under which saves hold what a row defines, so that `was` can rename it.
    pub saved_as: Option<NameKind>,
    /// The second level of names, such as the nodes of an npc.
    pub parts: Option<Parts>,
    /// Whether the nameless rows are steps. A `was` cell on a step that names nothing is an error.
    pub has_steps: bool,
    /// Whether each row is a character whom rules may name under `who`.
    pub lists_characters: bool,
    /// For each term that the reader puts before a row's own criteria, the cell that it comes from.
    pub implied_terms: &'static [&'static Column],
}

impl SheetSpec {
    pub const DEFAULT: Self = Self {
        title: "",
        other_titles: &[],
        has_common_title: false,
        item: "",
        key: NAME,
        key_if_nameless: None,
        key_in_words: None,
        columns: &[],
        required: &[NAME],
        recognition: Recognition::Rule(|_| None),
        near_miss_help: None,
        stands_alone: false,
        has_row_switch: false,
        is_compiled: true,
        naming: None,
        saved_as: None,
        parts: None,
        has_steps: false,
        lists_characters: false,
        implied_terms: &[],
    };

    /// Whether the title is a whole word of the name: `artifacts` is no facts sheet.
    pub fn is_word_of(&self, name: &str) -> bool {
        let titles = || self.other_titles.iter().chain([&self.title]);
        name.split(|it: char| !it.is_alphabetic())
            .any(|word| titles().any(|title| word.eq_ignore_ascii_case(title)))
    }
}

/// The words with which a name that nothing defines is reported.
#[derive(Clone, Copy)]
pub(crate) struct Naming {
    /// What the name should be of, as in "no deed is named".
    pub noun: &'static str,
    pub code: Code,
    /// The advice that is given if no defined name is near.
    pub help: &'static str,
}

impl Naming {
    pub const fn plain(noun: &'static str) -> Self {
        Self { noun, code: Code::BadName, help: "give it a row of its own" }
    }
}

/// A column that divides the rows of one name further. A blank cell goes on with the one above.
pub(crate) struct Parts {
    pub column: &'static Column,
    pub naming: Naming,
    pub saved_as: NameKind,
}

/// How a header is known to be that of a kind of sheet.
pub(crate) enum Recognition {
    /// The function decides. These sheets are tried first, in the order of the registry.
    Rule(fn(&Candidate) -> Option<Certainty>),
    /// Among these sheets, the one with the most [strong](Evidence::Strong) columns in the header
    /// wins. The file's name breaks a tie, and then the order of the registry.
    BestFit,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Certainty {
    /// The table might as well be the game's own, so it counts only in a folder that has a sheet
    /// which [stands alone](SheetSpec::stands_alone).
    Likely,
    Certain,
}

impl Certainty {
    pub fn certain_if(is_certain: bool) -> Self {
        if is_certain { Self::Certain } else { Self::Likely }
    }
}

/// A row that may be the header of one kind of sheet.
pub(crate) struct Candidate<'a> {
    /// The row's cells that name a column of any sheet.
    pub found: &'a [&'static Column],
    /// The columns of the kind that is being tried.
    pub own: &'a [&'static Column],
    /// Whether that kind's title is a word in the name of the file or the tab.
    pub file_has_title: bool,
    /// Tells whether the row has a cell that is neither one of `own` nor a typo of one.
    pub has_foreign_cell: &'a dyn Fn() -> bool,
}

impl Candidate<'_> {
    pub fn has(&self, column: &Column) -> bool {
        self.found.contains(&column)
    }

    pub fn has_any(&self, columns: &[&Column]) -> bool {
        self.count(columns) > 0
    }

    pub fn count(&self, columns: &[&Column]) -> usize {
        columns.iter().filter(|column| self.has(column)).count()
    }

    /// Whether the row has none of the columns that speak against this kind.
    pub fn fits(&self) -> bool {
        self.found.iter().all(|it| it.evidence < Evidence::Common || self.own.contains(it))
    }

    /// Whether every cell of the row belongs in this kind of sheet.
    pub fn is_pure(&self) -> bool {
        !(self.has_foreign_cell)()
    }

    /// Weighs the file's name against the columns. A file that has the title needs only `some`
    /// evidence, or a pure header. Any other file needs `full` evidence and a pure header.
    pub fn is_shown_by(&self, some: bool, full: bool) -> bool {
        if self.file_has_title { some || self.is_pure() } else { full && self.is_pure() }
    }

    /// Accepts a file of any name whose header has `name`, one of the `distinctive` columns, and
    /// nothing foreign. A file that has the title needs less, and may even lack `name`, so that its
    /// writer is told of that.
    pub fn has_name_and_any(&self, distinctive: &[&Column]) -> bool {
        let has_own = self.has_any(distinctive);
        (self.has(NAME) && self.is_shown_by(has_own, has_own)) || (self.file_has_title && has_own)
    }
}

/// Puts "a" or "an" before a title or an item.
pub(crate) fn with_article(word: &str) -> String {
    let is_vowel = word.starts_with(['a', 'e', 'i', 'o']) || word == "npc";
    format!("{} {word}", if is_vowel { "an" } else { "a" })
}
