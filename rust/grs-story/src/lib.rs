//! The Story layer: talks with choices, and what they do to the world.
//!
//! All that happens is recorded at once in one `State`, which is the layer's section of a save.
//! What follows, such as a talk's next line or a quest's next stage, is worked out from that state
//! in the next update. So a save at any moment loses nothing and repeats nothing.

mod bodies;
mod characters;
mod containers;
mod definitions;
mod events;
mod facts;
mod fates;
mod inventory;
mod item_counts;
mod journal;
mod layer;
pub mod names;
mod notes;
mod overview;
mod party;
mod quest_watch;
mod quests;
mod renaming;
mod session;
mod state;
mod story;
mod talks;
mod trades;
mod verbs;

pub use events::StoryEvent;
pub use fates::Fate;
pub use inventory::{Bag, Stack};
pub use journal::Entry;
pub use layer::STORY;
pub use overview::{Overview, QuestProgress};
pub use session::{Settings, configure, withdraw};
pub use state::Status;
pub use story::{Story, Text};
pub use talks::{Choice, Offered, TalkPosition};

/// The most of one item that the party or a container can hold.
pub const MOST_OF_AN_ITEM: u32 = 1_000_000_000;
/// How deep the calls of a talk may lie inside each other.
pub const MOST_NESTED_CALLS: usize = 32;
