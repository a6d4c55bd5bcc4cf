//! The kinds of sheet and their columns.

use grs_core::fold;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SheetKind {
    Concepts,
    Criteria,
    Responses,
    Rules,
    Facts,
    Tests,
    Verbs,
    Actors,
    Lexicon,
    Questions,
    Factions,
    Affinities,
    Deeds,
    Dialog,
    Items,
    Stocks,
    Quests,
    Behaviours,
}

macro_rules! columns {
    ($($variant:ident $header:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Column { $($variant,)* }

        impl Column {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn header(self) -> &'static str {
                match self { $(Self::$variant => $header,)* }
            }
        }
    };
}

columns! {
    Name "name",
    Priority "priority",
    Cooldown "cooldown",
    Wait "wait",
    Fact "fact",
    Match "match",
    Weight "weight",
    Optional "optional",
    Who "who",
    Concept "concept",
    Criteria "criteria",
    Flags "flags",
    Responses "responses",
    ApplyActor "applyactor",
    ApplyWorld "applyworld",
    ResponseType "responsetype",
    Response "response",
    Delay "delay",
    Odds "odds",
    ResayDelay "resaydelay",
    Then "then",
    Id "id",
    Audio "audio",
    Type "type",
    Default "default",
    Facts "facts",
    Rule "rule",
    Line "line",
    Effects "effects",
    Arguments "arguments",
    Text "text",
    Tag "tag",
    Word "word",
    Expect "expect",
    Turns "turns",
    Mood "mood",
    Likes "likes",
    Faces "faces",
    Parents "parents",
    Motivations "motivations",
    Power "power",
    Baseline "baseline",
    Knows "knows",
    Crowd "crowd",
    From "from",
    To "to",
    Value "value",
    Impact "impact",
    Bearings "bearings",
    Reach "reach",
    Radius "radius",
    Lasts "lasts",
    Blame "blame",
    Secret "secret",
    Npc "npc",
    Node "node",
    Say "say",
    Choice "option",
    Reply "reply",
    Next "next",
    Ends "ends",
    Description "description",
    Read "read",
    OnRead "on_read",
    OnUse "on_use",
    Contents "contents",
    PerMember "per_member",
    Quest "quest",
    Title "title",
    Stage "stage",
    Journal "journal",
    Done "done",
    Fail "fail",
    Awaits "awaits",
    Carries "carries",
    Dead "dead",
    DeathLine "death_line",
    BodyLine "body_line",
    Exit "exit",
    ApplyObject "applyobject",
    Was "was",
}

impl Column {
    /// The columns that describe one response, its flags aside.
    pub const OF_RESPONSE: &[Self] = &[
        Self::ResponseType,
        Self::Response,
        Self::Delay,
        Self::Odds,
        Self::ResayDelay,
        Self::Weight,
        Self::Then,
        Self::Id,
        Self::Audio,
    ];

    /// The columns that only a rule's named row may fill.
    pub const OF_RULE: &[Self] = &[
        Self::Who,
        Self::Concept,
        Self::Criteria,
        Self::Responses,
        Self::ApplyActor,
        Self::ApplyWorld,
        Self::Cooldown,
    ];

    /// The columns that layers add to the actors sheet.
    pub const OF_ACTOR: &[Self] = &[
        Self::Mood,
        Self::Likes,
        Self::Faces,
        Self::Carries,
        Self::Dead,
        Self::DeathLine,
        Self::BodyLine,
    ];

    /// These three are without the column that names a row.
    pub const OF_FACTION: &[Self] =
        &[Self::Parents, Self::Motivations, Self::Power, Self::Baseline, Self::Knows, Self::Crowd];
    pub const OF_AFFINITY: &[Self] = &[Self::To, Self::Value];
    pub const OF_DEED: &[Self] = &[
        Self::Impact,
        Self::Bearings,
        Self::Reach,
        Self::Radius,
        Self::Lasts,
        Self::Blame,
        Self::Secret,
    ];

    /// Those that make a row of dialog a line or an option.
    pub const OF_STEP: &[Self] = &[
        Self::Criteria,
        Self::Say,
        Self::Choice,
        Self::Reply,
        Self::Effects,
        Self::Next,
        Self::Ends,
        Self::Flags,
        Self::Cooldown,
        Self::ApplyActor,
        Self::ApplyWorld,
        Self::Delay,
        Self::Id,
        Self::Audio,
    ];
    pub const OF_STAGE: &[Self] = &[
        Self::Stage,
        Self::Journal,
        Self::Done,
        Self::Fail,
        Self::Effects,
        Self::Next,
        Self::Awaits,
    ];

    /// Those that make a row of a behaviour a step. Its `criteria` and `flags` alone do not.
    pub const OF_ACTION: &[Self] = &[
        Self::ResponseType,
        Self::Response,
        Self::Effects,
        Self::ApplyActor,
        Self::ApplyWorld,
        Self::ApplyObject,
        Self::Exit,
    ];

    /// Whether it holds words for the player.
    pub fn is_prose(self) -> bool {
        use Column::{
            BodyLine, Choice, DeathLine, Description, Journal, Read, Reply, Response, Say, Title,
        };
        matches!(
            self,
            Response
                | Say
                | Choice
                | Reply
                | Description
                | Read
                | Title
                | Journal
                | DeathLine
                | BodyLine
        )
    }

    /// Whether it never counts against a header's being that of a facts or a tests sheet.
    pub fn is_harmless(self) -> bool {
        self >= Self::Effects
    }

    /// Whether any table of a game's might have a column of this name.
    pub fn is_commonplace(self) -> bool {
        use Column::{Audio, Cooldown, Delay, Flags, Id, Name, Weight};
        matches!(self, Name | Cooldown | Weight | Flags | Delay | Id | Audio) || self.is_harmless()
    }
}

impl SheetKind {
    /// The kinds whose own columns tell them apart. Where a header fits several equally well, the
    /// earlier is taken.
    pub(crate) const MAIN: [Self; 4] =
        [Self::Concepts, Self::Criteria, Self::Responses, Self::Rules];
    pub(crate) const ALL: [Self; 18] = [
        Self::Concepts,
        Self::Criteria,
        Self::Responses,
        Self::Rules,
        Self::Facts,
        Self::Tests,
        Self::Verbs,
        Self::Actors,
        Self::Lexicon,
        Self::Questions,
        Self::Factions,
        Self::Affinities,
        Self::Deeds,
        Self::Dialog,
        Self::Items,
        Self::Stocks,
        Self::Quests,
        Self::Behaviours,
    ];

    /// Whether a folder with such a sheet is a database.
    pub(crate) fn stands_alone(self) -> bool {
        matches!(self, Self::Rules | Self::Dialog | Self::Behaviours)
    }

    pub(crate) fn has(self, column: Column) -> bool {
        use Column::{Cooldown, Fact, Flags, Match, Name, Optional, Priority, Wait, Weight};
        let of_group = matches!(column, Name | Flags | Column::Effects)
            || Column::OF_RESPONSE.contains(&column);
        match self {
            _ if column == Column::Was => !matches!(self, Self::Tests | Self::Affinities),
            Self::Concepts => matches!(column, Name | Priority | Cooldown | Wait),
            Self::Criteria => matches!(column, Name | Fact | Match | Weight | Optional),
            Self::Responses => of_group,
            Self::Rules => of_group || Column::OF_RULE.contains(&column),
            Self::Facts => matches!(column, Name | Column::Type | Column::Default),
            Self::Tests => {
                use Column::{Concept, Facts, Line, Rule, Text, Who};
                matches!(column, Name | Who | Concept | Facts | Rule | Line | Wait | Text)
            }
            Self::Verbs => matches!(column, Name | Column::Arguments),
            Self::Actors => column == Name || Column::OF_ACTOR.contains(&column),
            Self::Lexicon => matches!(column, Column::Tag | Column::Word | Weight | Match),
            Self::Questions => {
                use Column::{Audio, Delay, Expect, Id, Response, Turns};
                matches!(column, Name | Response | Expect | Turns | Delay | Id | Audio)
            }
            Self::Factions => column == Name || Column::OF_FACTION.contains(&column),
            Self::Affinities => column == Column::From || Column::OF_AFFINITY.contains(&column),
            Self::Deeds => column == Name || Column::OF_DEED.contains(&column),
            Self::Dialog => {
                matches!(column, Column::Npc | Column::Node) || Column::OF_STEP.contains(&column)
            }
            Self::Items => {
                use Column::{Description, Id, OnRead, OnUse, Read};
                matches!(column, Id | Name | Description | Read | OnRead | OnUse)
            }
            Self::Behaviours => {
                matches!(column, Name | Flags | Column::Criteria)
                    || Column::OF_ACTION.contains(&column)
            }
            Self::Stocks => matches!(column, Column::Id | Column::Contents | Column::PerMember),
            Self::Quests => {
                matches!(column, Column::Quest | Column::Title)
                    || Column::OF_STAGE.contains(&column)
            }
        }
    }

    /// The column that names what a row defines.
    pub(crate) fn key(self) -> Column {
        match self {
            Self::Lexicon => Column::Tag,
            Self::Affinities => Column::From,
            Self::Dialog => Column::Npc,
            Self::Items | Self::Stocks => Column::Id,
            Self::Quests => Column::Quest,
            _ => Column::Name,
        }
    }

    pub(crate) fn headers<'a>(self) -> impl Iterator<Item = &'a str> {
        let own = Column::ALL.iter().filter(move |&&column| self.has(column));
        own.map(|column| column.header()).chain(["description", "notes", "allow"])
    }

    pub(crate) fn essential_columns(self) -> &'static [Column] {
        match self {
            Self::Concepts
            | Self::Rules
            | Self::Facts
            | Self::Verbs
            | Self::Actors
            | Self::Factions
            | Self::Deeds => &[Column::Name],
            Self::Lexicon => &[Column::Tag, Column::Word],
            Self::Affinities => &[Column::From, Column::To, Column::Value],
            Self::Behaviours => &[Column::Name, Column::ResponseType],
            Self::Tests => &[Column::Concept],
            Self::Dialog => &[Column::Npc, Column::Node],
            Self::Items | Self::Stocks => &[Column::Id],
            Self::Quests => &[Column::Quest, Column::Stage],
            Self::Criteria => &[Column::Name, Column::Fact, Column::Match],
            Self::Responses | Self::Questions => &[Column::Name, Column::Response],
        }
    }

    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Concepts => "concepts",
            Self::Criteria => "criteria",
            Self::Responses => "responses",
            Self::Rules => "rules",
            Self::Facts => "facts",
            Self::Tests => "tests",
            Self::Verbs => "verbs",
            Self::Actors => "actors",
            Self::Lexicon => "lexicon",
            Self::Questions => "questions",
            Self::Factions => "factions",
            Self::Affinities => "affinities",
            Self::Deeds => "deeds",
            Self::Dialog => "dialog",
            Self::Items => "items",
            Self::Stocks => "stocks",
            Self::Quests => "quests",
            Self::Behaviours => "behaviours",
        }
    }

    /// As in "an actors sheet".
    pub(crate) fn with_article(self) -> String {
        with_article(self.title())
    }

    /// What one named row defines.
    pub(crate) fn item(self) -> &'static str {
        match self {
            Self::Concepts => "concept",
            Self::Criteria => "criterion",
            Self::Responses => "group",
            Self::Rules => "rule",
            Self::Facts => "fact",
            Self::Tests => "test",
            Self::Verbs => "verb",
            Self::Actors => "actor",
            Self::Lexicon => "tag",
            Self::Questions => "question",
            Self::Factions => "faction",
            Self::Affinities => "affinity",
            Self::Deeds => "deed",
            Self::Dialog => "npc",
            Self::Items => "item",
            Self::Stocks => "stock",
            Self::Quests => "quest",
            Self::Behaviours => "behaviour",
        }
    }

    /// The kind that a file's name suggests. Of two, the later counts, as in
    /// `House rules - responses.csv`.
    pub(crate) fn suggested_by(file_name: &str) -> Option<Self> {
        let name = file_name.to_lowercase();
        let found = |kind: Self| {
            let title = kind.title();
            Some((name.rfind(&title[..title.len() - 1])?, kind))
        };
        Self::MAIN.into_iter().filter_map(found).max_by_key(|&(at, _)| at).map(|(_, kind)| kind)
    }

    /// Whether its title is a word of the name: `artifacts` is no facts sheet.
    pub(crate) fn is_word_of(self, name: &str) -> bool {
        let is_american =
            |word: &str| self == Self::Behaviours && word.eq_ignore_ascii_case("behaviors");
        name.split(|it: char| !it.is_alphabetic())
            .any(|it| it.eq_ignore_ascii_case(self.title()) || is_american(it))
    }

    /// The kind whose title ends the name of a file or a tab.
    pub(crate) fn named_by(name: &str) -> Option<Self> {
        let name = name.trim().to_lowercase();
        // Many games have tables of these names, and a lost one shows in the cells that refer to it.
        let is_common = |kind: &Self| matches!(kind, Self::Items | Self::Stocks | Self::Quests);
        let is_meant =
            |kind: &Self| Self::MAIN.contains(kind) || (kind.is_word_of(&name) && !is_common(kind));
        Self::ALL.into_iter().filter(is_meant).find(|kind| name.ends_with(kind.title()))
    }
}

pub(crate) fn with_article(word: &str) -> String {
    format!("{} {word}", if word.starts_with(['a', 'i']) || word == "npc" { "an" } else { "a" })
}

/// What one cell of a header says.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Heading {
    Known(Column),
    /// A game's own `x_` column.
    Own(String),
    Notes,
    /// The warnings to silence.
    Allow,
    Blank,
    Unknown,
}

impl Heading {
    pub fn known(&self) -> Option<Column> {
        match self {
            Self::Known(column) => Some(*column),
            _ => None,
        }
    }

    /// An item's `description` is for the player. Anywhere else it is a note.
    pub fn in_sheet(kind: SheetKind, text: &str) -> Self {
        match Self::parse(text) {
            Self::Notes if kind == SheetKind::Items && fold(text).starts_with('d') => {
                Self::Known(Column::Description)
            }
            heading => heading,
        }
    }

    pub fn parse(text: &str) -> Self {
        let folded = fold(text);
        if folded.starts_with("x_") {
            return Self::Own(text.trim().to_owned());
        }
        let bare = folded.replace(|c: char| c.is_whitespace() || c == '_' || c == '-', "");
        let is_meant =
            |column: &&Column| column.header().bytes().filter(|&it| it != b'_').eq(bare.bytes());
        match Column::ALL.iter().find(is_meant) {
            Some(Column::Description) => Self::Notes,
            Some(&column) => Self::Known(column),
            None if bare == "expectedrule" => Self::Known(Column::Rule),
            None if bare == "expectedline" => Self::Known(Column::Line),
            None if bare == "words" => Self::Known(Column::Word),
            None if bare == "expects" => Self::Known(Column::Expect),
            None if bare == "parent" => Self::Known(Column::Parents),
            None if bare == "busyfor" => Self::Known(Column::Delay),
            None if bare == "allow" => Self::Allow,
            None if bare.is_empty() => Self::Blank,
            None if bare == "notes" => Self::Notes,
            None => Self::Unknown,
        }
    }
}
