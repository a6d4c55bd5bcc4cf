//! All kinds of sheet together, and what a cell of a header means among them.

use grs_core::database::Extra;
use grs_core::fold;
use rustc_hash::FxHashMap;

use super::column::Column;
use super::common::NOTES;
use super::spec::{Recognition, SheetSpec, with_article};

const ALLOW: &str = "allow";

/// A kind of sheet, with the columns that layers have added to its own.
pub struct SheetKind {
    pub(crate) spec: &'static SheetSpec,
    pub(crate) columns: Vec<&'static Column>,
}

impl SheetKind {
    pub(crate) fn new(spec: &'static SheetSpec, added: Vec<&'static Column>) -> Self {
        Self { spec, columns: [spec.columns.concat(), added].concat() }
    }

    pub fn title(&self) -> &'static str {
        self.spec.title
    }

    /// The columns that the sheet reads, without those for notes.
    pub fn columns(&self) -> &[&'static Column] {
        &self.columns
    }

    pub(crate) fn is(&self, spec: &SheetSpec) -> bool {
        std::ptr::eq(self.spec, spec)
    }

    pub(crate) fn has(&self, column: &Column) -> bool {
        self.columns.contains(&column)
    }

    pub(crate) fn is_best_fit(&self) -> bool {
        matches!(self.spec.recognition, Recognition::BestFit)
    }

    /// Returns the column that a header names in this sheet, which may be the one for notes.
    pub fn column(&self, header: &str) -> Option<&'static Column> {
        let bare = bare(&fold(header));
        self.columns_and_notes().find(|column| spellings(column).any(|it| it == bare))
    }

    /// Returns the column for which the text is an everyday word.
    pub(crate) fn column_meant_by(&self, text: &str) -> Option<&'static Column> {
        self.columns_and_notes().find(|column| column.has_synonym(text))
    }

    fn columns_and_notes(&self) -> impl Iterator<Item = &'static Column> {
        self.columns.iter().copied().chain([NOTES])
    }

    /// Returns every header that the sheet takes, for "did you mean".
    pub(crate) fn headers(&self) -> impl Iterator<Item = &str> {
        let own = self.columns_and_notes().map(|column| column.header);
        own.chain(NOTES.aliases.iter().copied()).chain([ALLOW])
    }

    /// Returns the title as in "an actors sheet".
    pub(crate) fn with_article(&self) -> String {
        with_article(self.title())
    }
}

/// What one cell of a header says.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Heading {
    Known(&'static Column),
    /// A game's own `x_` column.
    Own(String),
    Notes,
    /// The column that lists the warnings to silence.
    Allow,
    Blank,
    Unknown,
}

impl Heading {
    pub fn known(&self) -> Option<&'static Column> {
        match self {
            Self::Known(column) => Some(column),
            _ => None,
        }
    }

    /// Whether the cells below reach the game.
    pub fn is_used(&self) -> bool {
        matches!(self, Self::Known(_) | Self::Own(_))
    }

    /// Whether the cells below hold names, numbers or notation, and not free text.
    pub fn is_formal(&self) -> bool {
        self.known().is_some_and(|column| !column.takes_any_text())
    }

    /// Returns what is equal for two cells of a header that name one column.
    pub fn column_key(&self) -> Option<String> {
        match self {
            Self::Known(column) => Some(column.header.to_owned()),
            Self::Own(header) => Some(Extra::key(header).into_owned()),
            _ => None,
        }
    }

    /// Returns the name of a game's own `x_` column, or `None` if the text heads no such column.
    pub fn own(text: &str) -> Option<String> {
        let is_own = fold(text).starts_with("x_") || Extra::key(text).starts_with("x_");
        is_own.then(|| text.trim().to_owned())
    }
}

/// Every kind of sheet that GRS has. The registry builds the only one.
pub(crate) struct Schema {
    pub kinds: Vec<SheetKind>,
    /// The columns of all kinds, by each of their spellings.
    columns: FxHashMap<String, &'static Column>,
}

impl Schema {
    pub fn new(kinds: Vec<SheetKind>) -> Self {
        let mut columns: FxHashMap<String, &'static Column> = FxHashMap::default();
        for &column in kinds.iter().flat_map(|kind| &kind.columns) {
            for spelling in spellings(column) {
                // Two sheets may declare one header apart, and the stronger evidence counts.
                let known = columns.entry(spelling).or_insert(column);
                *known = std::cmp::max_by_key(column, *known, |it| it.evidence);
            }
        }
        Self { kinds, columns }
    }

    /// Reads a cell of a header whose kind of sheet is not known yet.
    pub fn heading(&self, text: &str) -> Heading {
        if let Some(header) = Heading::own(text) {
            return Heading::Own(header);
        }
        match bare(&fold(text)).as_str() {
            "" => Heading::Blank,
            ALLOW => Heading::Allow,
            bare if bare == NOTES.header || NOTES.aliases.contains(&bare) => Heading::Notes,
            bare => self.columns.get(bare).map_or(Heading::Unknown, |it| Heading::Known(it)),
        }
    }

    /// Reads a cell of this kind's header. The kind's own columns go first, so an item's
    /// `description` is for the player, while any other sheet's is a note.
    pub fn heading_in(&self, kind: &SheetKind, text: &str) -> Heading {
        match (kind.column(text).filter(|&column| column != NOTES), self.heading(text)) {
            (Some(column), _) => Heading::Known(column),
            (None, Heading::Known(_)) => Heading::Unknown,
            (None, heading) => heading,
        }
    }

    /// Returns the best-fit kind that a file's name suggests, in the singular too. Of two, the
    /// later counts, as in `House rules - responses.csv`.
    pub fn suggested_by(&self, file_name: &str) -> Option<&SheetKind> {
        let name = file_name.to_lowercase();
        let position = |kind: &SheetKind| name.rfind(&kind.title()[..kind.title().len() - 1]);
        let kinds = self.kinds.iter().filter(|kind| kind.is_best_fit());
        kinds.filter(|kind| position(kind).is_some()).max_by_key(|kind| position(kind))
    }

    /// Returns the kind whose title ends the name of a file or a tab.
    pub fn named_by(&self, name: &str) -> Option<&SheetKind> {
        let name = name.trim().to_lowercase();
        let is_meant = |kind: &&SheetKind| {
            kind.is_best_fit() || (kind.spec.is_word_of(&name) && !kind.spec.has_common_title)
        };
        self.kinds.iter().filter(is_meant).find(|kind| name.ends_with(kind.title()))
    }
}

/// Takes out what writers may put between the words of a header.
fn bare(folded: &str) -> String {
    folded.replace(|it: char| it.is_whitespace() || it == '_' || it == '-', "")
}

fn spellings(column: &Column) -> impl Iterator<Item = String> {
    column.aliases.iter().chain([&column.header]).map(|it| bare(it))
}
