//! What the Social layer's sheets say. Its behaviour is in `grs-social`.

use serde::{Deserialize, Serialize};

use crate::{Name, Time};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SocialSheets {
    pub factions: Vec<Faction>,
    pub affinities: Vec<Affinity>,
    pub deeds: Vec<DeedKind>,
}

/// A group, a trait or one character. A faction inherits from its ancestors whatever it leaves
/// blank.
#[derive(Clone, Debug, PartialEq)]
pub struct Faction {
    pub name: Name,
    pub parents: Vec<Name>,
    /// The faction's motivations, each with its importance from 0 to 1.
    pub motivations: Vec<(Name, f64)>,
    pub power: Option<f64>,
    /// The resting levels of pleasure, arousal and dominance.
    pub baseline: [Option<f64>; 3],
    pub knows: Vec<Backstory>,
    /// Whether each actor of this name is a member, under its own id.
    pub is_crowd: Option<bool>,
    /// Whether the row's feelings about other traits are added to an affinity.
    pub is_trait: Option<bool>,
}

/// A deed from before the game.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Backstory {
    pub kind: Name,
    pub doer: Name,
    pub target: Option<Name>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Affinity {
    pub from: Name,
    pub to: Name,
    pub value: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DeedKind {
    pub name: Name,
    /// The deed's impact on its target.
    pub impact: Option<f64>,
    /// How the deed bears on each motivation.
    pub bearings: Vec<(Name, f64)>,
    pub reach: Option<Reach>,
    pub radius: Option<f64>,
    /// How long the deed is remembered. Zero means for ever.
    pub lasts: Option<Time>,
    /// The share of the blame that falls on the doer's first parent.
    pub blame: Option<f64>,
    /// Whether the target learns of the deed only as anyone else would.
    pub is_secret: Option<bool>,
}

/// Who learns of a deed at once. Each variant includes the ones before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reach {
    Victim,
    #[default]
    Sight,
    Shout,
    Radio,
    Hive,
}

impl Reach {
    pub const ALL: [Self; 5] = [Self::Victim, Self::Sight, Self::Shout, Self::Radio, Self::Hive];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Victim => "victim",
            Self::Sight => "sight",
            Self::Shout => "shout",
            Self::Radio => "radio",
            Self::Hive => "hive",
        }
    }
}
