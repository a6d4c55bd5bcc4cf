//! The dialog sheet's own columns, and the parsers of their cells.

use grs_core::database::conversation::Part;
use grs_core::database::story::{Address, Speaker};
use grs_core::{Name, Time};

use crate::diagnostic::{Code, Fault, Shown};
use crate::schema::{CellType, Column};
use crate::sheets::conversations;
use crate::sheets::responses::ID;
use crate::syntax::{self, Parser};

pub(super) const NPC: &Column = &Column::new(
    "npc",
    CellType::Notation,
    "Whose talk this is. Blank goes on with the npc above.",
)
.with_synonyms(&["who", "actor", "character"]);

pub(super) const NODE: &Column = &Column::new(
    "node",
    CellType::Notation,
    "A point in the talk, which opens at start. Blank goes on with the node above.",
);

pub(crate) const SPEAKER: &Column = &conversations::SPEAKER.with_note(
    "Who says the line or the reply: a name, or from for the listener. A line with a speaker follows \
     the line above it.",
);

pub(super) const SAY: &Column =
    &Column::new("say", CellType::Prose, "A line that is said at this node.")
        .with_synonyms(&["line", "text", "response"])
        .per_part();

pub(crate) const OPTION: &Column =
    &Column::new("option", CellType::Prose, "Something that the player may choose.")
        .with_synonyms(&["choice"]);

pub(super) const REPLY: &Column =
    &Column::new("reply", CellType::Prose, "The answer to the option.");

pub(super) const LOCKED: &Column = &Column::new(
    "locked",
    CellType::Prose,
    "Shows the option even while it cannot be chosen, with this text to say why.",
);

pub(super) const TIMEOUT: &Column = &Column::new(
    "timeout",
    CellType::Seconds,
    "Seconds after which this option is taken, if the player has chosen none.",
);

pub(super) const CALL: &Column = &Column::new(
    "call",
    CellType::Notation,
    "A node to play first. Where it would end, the talk comes back to this row's next.",
);

pub(super) const ENDS: &Column =
    &Column::new("ends", CellType::YesOrNo, "If yes, the talk ends after this row.");

pub(crate) const OPTION_AUDIO: &Column = &Column::new(
    "option_audio",
    CellType::Text,
    "The recording of a spoken option, on a row whose audio is the reply's.",
);

/// The ids of the texts beside an option. A blank one is the option's `id`, a dot and the text's
/// header.
pub(super) const SAY_ID: &Column =
    &Column::new("say_id", ID.cell_type, "The id of a line that is on an option's row.");
pub(super) const REPLY_ID: &Column = &Column::new("reply_id", ID.cell_type, "The reply's id.");
pub(super) const LOCKED_ID: &Column =
    &Column::new("locked_id", ID.cell_type, "The id of the text under locked.");

/// Parses `node` or `NPC:node`.
pub(super) fn address(_: &mut Parser, text: &str) -> Result<Address, Fault> {
    let is_wide = |(npc, _): &(&str, &str)| npc.is_ascii();
    Ok(match text.split_once(':').or_else(|| text.split_once('：').filter(is_wide)) {
        Some((npc, node)) => {
            Address { npc: Some(syntax::spaced_name(npc.trim())?), node: syntax::word(node)? }
        }
        None => Address { npc: None, node: syntax::word(text)? },
    })
}

pub(super) fn speaker(npc: &Name, text: &str) -> Result<Speaker, Fault> {
    match syntax::part(text) {
        Ok(Part::Sender) => Ok(Speaker::Listener),
        Ok(Part::Asked) => Ok(Speaker::Named(npc.clone())),
        Ok(Part::Actor(name)) => Ok(Speaker::Named(name)),
        _ => Err(Fault::new(Code::BadName, format!("{} is not one speaker's name", Shown(text)))
            .help("write a name, or `from` for the listener; for whoever is near, write `any CONCEPT` under `then`")),
    }
}

pub(super) fn speaker_text(speaker: &Speaker) -> String {
    speaker.name().map_or(Part::Sender, |name| Part::Actor(name.clone())).to_string()
}

pub(super) fn timeout(parser: &mut Parser, text: &str) -> Result<Time, Fault> {
    let above_zero = |seconds| Time::from_seconds(seconds).filter(|it| !it.is_zero());
    parser.number_as(text, "a number of seconds above 0", above_zero)
}
