//! The declaration of one column.

/// A column of a sheet. Two columns are equal if they have the same header, so a sheet may give a
/// shared column a note of its own.
#[derive(Clone, Copy, Debug)]
pub struct Column {
    /// The header in lower case. Writers may add capitals, spaces, `_` and `-`.
    pub header: &'static str,
    /// What a starter workbook tells the writer about the column.
    pub note: &'static str,
    pub choices: Choices,
    /// The column's width in a starter workbook, in characters.
    pub width: u8,
    pub(crate) cell_type: CellType,
    pub(crate) aliases: &'static [&'static str],
    pub(crate) synonyms: &'static [&'static str],
    pub(crate) evidence: Evidence,
    pub(crate) extent: Extent,
}

/// What a column's cells hold. The type decides which of a spreadsheet's changes count as damage: a
/// date is an error under `Seconds`, for example, and is fine under `Prose`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CellType {
    /// Words for the player.
    Prose,
    /// Any text that the player never sees, such as a path.
    Text,
    /// The name of a row or of an actor.
    Name,
    /// A lasting key, which may consist of digits.
    Id,
    Number,
    Seconds,
    YesOrNo,
    /// A value or a range to compare with, such as `>1,<5`.
    Match,
    /// A keyword, a list, or one of the small languages in `syntax`.
    Notation,
}

/// Which of the rows that a merged cell covers get its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extent {
    /// Each named row does, since its value holds for the nameless rows under it too.
    Name,
    Row,
    /// The first row of each part does, as with a line that stands beside a node's options.
    Part,
    /// The first row of each name does, though later rows repeat the name.
    Once,
}

/// What a starter workbook offers in a column's dropdown.
#[derive(Clone, Copy, Debug)]
pub enum Choices {
    None,
    Words(&'static [&'static str]),
    /// The names in the sheet that has this title.
    NamesOf(&'static str),
}

/// What a column in a header says about the kind of sheet below it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Evidence {
    /// Nearly every sheet has the column, so recognition does not even count it.
    Ignored,
    /// The column counts only where a sheet's own `Recognition` asks for it. This is the default,
    /// so that a new column does not change how other sheets are recognised.
    Weak,
    /// The column speaks against sheets that lack it, but any table of a game's might have it.
    Common,
    /// The column speaks for the sheets that have it, and against those that lack it.
    Strong,
}

impl Column {
    pub(crate) const fn new(header: &'static str, cell_type: CellType, note: &'static str) -> Self {
        Self {
            header,
            note,
            choices: match cell_type {
                CellType::YesOrNo => Choices::Words(&["yes", "no"]),
                _ => Choices::None,
            },
            width: if matches!(cell_type, CellType::Prose) { 38 } else { 14 },
            cell_type,
            aliases: &[],
            synonyms: &[],
            evidence: Evidence::Weak,
            extent: Extent::Name,
        }
    }

    pub(crate) const fn with_note(self, note: &'static str) -> Self {
        Self { note, ..self }
    }

    pub(crate) const fn with_choices(self, choices: Choices) -> Self {
        Self { choices, ..self }
    }

    pub(crate) const fn with_width(self, width: u8) -> Self {
        Self { width, ..self }
    }

    /// Sets other headers that are read as this one. They have no spaces, `_` or `-`.
    pub(crate) const fn with_aliases(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    /// Sets everyday words for the column. Such a header is not read, and gets a "did you mean".
    pub(crate) const fn with_synonyms(self, synonyms: &'static [&'static str]) -> Self {
        Self { synonyms, ..self }
    }

    pub(crate) const fn with_evidence(self, evidence: Evidence) -> Self {
        Self { evidence, ..self }
    }

    pub(crate) const fn per_row(self) -> Self {
        Self { extent: Extent::Row, ..self }
    }

    pub(crate) const fn per_part(self) -> Self {
        Self { extent: Extent::Part, ..self }
    }

    pub(crate) const fn once(self) -> Self {
        Self { extent: Extent::Once, ..self }
    }

    pub(crate) fn takes_any_text(&self) -> bool {
        matches!(self.cell_type, CellType::Prose | CellType::Id | CellType::Text)
    }

    pub(crate) fn has_synonym(&self, text: &str) -> bool {
        self.synonyms.iter().any(|word| word.eq_ignore_ascii_case(text))
    }
}

impl PartialEq for Column {
    fn eq(&self, other: &Self) -> bool {
        self.header == other.header
    }
}
