//! The kinds of diagnostic, and how grave each is.

use serde::{Serialize, Serializer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

macro_rules! codes {
    ($($severity:ident $variant:ident $text:literal,)*) => {
        /// The kind of a diagnostic. `docs/diagnostics.md` describes each.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Code { $($variant,)* }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }

            pub fn severity(self) -> Severity {
                match self { $(Self::$variant => Severity::$severity,)* }
            }
        }
    };
}

codes! {
    Error Unreadable "unreadable",
    Error BadEncoding "bad-encoding",
    Error BadWorkbook "bad-workbook",
    Error LostHeader "lost-header",
    Error SpreadsheetDamage "spreadsheet-damage",
    Error GarbledText "garbled-text",
    Error UnclosedQuote "unclosed-quote",
    Error Limit "limit",
    Error NoRulesSheet "no-rules-sheet",
    Error MissingColumn "missing-column",
    Error DuplicateColumn "duplicate-column",
    Error MissingValue "missing-value",
    Error MisplacedValue "misplaced-value",
    Error BadName "bad-name",
    Error BadNumber "bad-number",
    Error BadBool "bad-bool",
    Error BadMatch "bad-match",
    Error BadTerm "bad-term",
    Error BadApply "bad-apply",
    Error BadThen "bad-then",
    Error BadEffect "bad-effect",
    Error BadSum "bad-sum",
    Error BadChoice "bad-choice",
    Error BadWord "bad-word",
    Error BadList "bad-list",
    Error BadFlag "bad-flag",
    Error BadReach "bad-reach",
    Error BadType "bad-type",
    Error BadWas "bad-was",
    Error DecimalComma "decimal-comma",
    Error AmbiguousNumber "ambiguous-number",
    Error DuplicateName "duplicate-name",
    Error DuplicateId "duplicate-id",
    Error UnknownCriterion "unknown-criterion",
    Error UnknownGroup "unknown-group",
    Error UnknownVerb "unknown-verb",
    Error UnknownTag "unknown-tag",
    Error UnknownQuestion "unknown-question",
    Error UnknownFaction "unknown-faction",
    Error UnknownDeed "unknown-deed",
    Error UnknownMotivation "unknown-motivation",
    Error UnknownNode "unknown-node",
    Error UnknownItem "unknown-item",
    Error UnknownQuest "unknown-quest",
    Error UnknownStage "unknown-stage",
    Error UnknownCharacter "unknown-character",
    Error UnknownContainer "unknown-container",
    Error UnknownConcept "unknown-concept",
    Error UnknownBehaviour "unknown-behaviour",
    Error UnknownConversation "unknown-conversation",
    Error BadStep "bad-step",
    Error CallCycle "call-cycle",
    Error DeadEnd "dead-end",
    Error ParentCycle "parent-cycle",
    Error GroupCycle "group-cycle",
    Error BadDatabase "bad-database",
    Warning NotASheet "not-a-sheet",
    Warning UnknownColumn "unknown-column",
    Warning StrayCell "stray-cell",
    Warning UnquotedText "unquoted-text",
    Warning UnknownType "unknown-type",
    Warning IgnoredFlag "ignored-flag",
    Warning EmptyResponse "empty-response",
    Warning EmptyGroup "empty-group",
    Warning EmptyRule "empty-rule",
    Warning GuessedEncoding "guessed-encoding",
    Warning SuspectCell "suspect-cell",
    Warning BadAllow "bad-allow",
    Warning Contradiction "contradiction",
    Warning AlwaysBeaten "always-beaten",
    Warning ImpossibleCast "impossible-cast",
    Warning UnusedConcept "unused-concept",
    Warning UnusedCriterion "unused-criterion",
    Warning UnusedGroup "unused-group",
    Warning UnusedMotivation "unused-motivation",
    Warning UnansweredThen "unanswered-then",
    Warning EndlessChain "endless-chain",
    Warning Unreachable "unreachable",
    Warning EndlessTalk "endless-talk",
    Warning MixedTypes "mixed-types",
    Warning UnknownFact "unknown-fact",
    Warning SimilarName "similar-name",
    Warning BadPlaceholder "bad-placeholder",
    Warning PluralForm "plural-form",
    Warning Arithmetic "arithmetic",
    Warning WrongCase "wrong-case",
    Warning HiddenFact "hidden-fact",
    Warning Softlock "softlock",
    Warning EndlessReward "endless-reward",
    Warning NeverReached "never-reached",
    Warning VanishedName "vanished-name",
    Warning RewordedRow "reworded-row",
}

impl Code {
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.replace('_', "-");
        Self::ALL.iter().copied().find(|code| code.as_str().eq_ignore_ascii_case(&text))
    }

    /// Whether the warning comes from comparing the sheets with their last build, and so is gone
    /// after the next.
    pub fn is_of_patch(self) -> bool {
        matches!(self, Self::VanishedName | Self::RewordedRow)
    }

    /// Whether `allow` can silence the code. A game may garble a line on purpose.
    pub(crate) fn can_be_allowed(self) -> bool {
        self.severity() == Severity::Warning || self == Self::GarbledText
    }

    pub fn warnings() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|code| code.severity() == Severity::Warning)
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl Severity {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}
