//! The Social layer's sheets: factions, affinities and deeds.

mod ancestry;
mod cells;
mod check;
mod read;
pub(crate) mod stored;

pub(crate) use cells::faction_name;
pub(crate) use check::check;
pub(crate) use read::SocialDraft;
