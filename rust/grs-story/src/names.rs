//! The names that the layer gives a meaning to.

use grs_core::Name;
use grs_core::database::story::is_of_talks;

grs_core::names! {
    /// The concept of a node's lines.
    SAY "story.say",
    /// The concept of a node's lines that have a speaker, and are said in order.
    SPEECH "story.speech",
    /// The concept of a node's options.
    OPTION "story.option",
    /// The concept of the texts that say why options are locked.
    LOCKED "story.locked",
    /// The concept of the ways out of a quest's stage.
    EXIT "story.exit",
    /// The concept of every other text or list of effects, and the fact that tells them apart.
    PART "story.part",
    NODE "node",
    /// The node that a talk opens with, if there is one of this name.
    START "start",
    CONTAINER "container",
    ITEM "item",
    ALIVE "alive",
    /// The fate of a character whose `dead` cell only says yes.
    DEAD "dead",
    /// The argument of the `fate` effect that means the character leaves no body.
    NOBODY "nobody",
}

pub const FATE: &str = "fate.";
pub const HAS: &str = "has.";
pub const READ: &str = "read.";
pub const QUEST: &str = "quest.";
pub const STAGE: &str = "stage.";
pub const PARTY: &str = "party.";

/// What `quest.ID` holds before the quest starts.
pub const UNSTARTED: &str = "none";

pub const FATE_VERB: &str = "fate";
pub const GIVE_VERB: &str = "give";
pub const TAKE_VERB: &str = "take";
pub const STOCK_VERB: &str = "stock";
pub const QUEST_VERB: &str = "quest";
pub const SHARE_VERB: &str = "share";
pub const GAIN_VERB: &str = "gain";
pub const FLAG_VERB: &str = "flag";

/// Whether only the layer itself asks this concept.
pub fn is_its_own(concept: &Name) -> bool {
    is_of_talks(concept) || [&*EXIT, &*PART].contains(&concept)
}

/// Returns a character's name as a fact's name has it, with `_` for each space.
pub fn unspaced(name: &Name) -> Name {
    Name::new(&name.as_str().trim().replace(char::is_whitespace, "_"))
}

/// Whether two names are the same if `_` may stand for a space.
pub fn are_alike(one: &Name, other: &Name) -> bool {
    let plain = |it: char| if it.is_whitespace() { '_' } else { it };
    one.folded().chars().map(plain).eq(other.folded().chars().map(plain))
}
