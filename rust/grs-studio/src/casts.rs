//! The actors that a tool must make up, since it has no game to supply them.

use std::collections::BTreeSet;

use grs_core::Name;
use grs_core::database::conversation::Part;
use grs_core::database::{Database, FactKind, Target};

/// Returns names for actors whom the sheets do not name.
pub fn filler_actors() -> impl Iterator<Item = Name> {
    let numbered = (3..).map(|number| Name::new(&format!("Someone {number}")));
    ["Someone", "Someone else"].map(Name::new).into_iter().chain(numbered)
}

/// Returns the most parts that any one conversation leaves open to whoever is there.
pub fn open_parts(database: &Database) -> usize {
    let counts = database
        .conversations
        .iter()
        .map(|it| it.parts().iter().filter(|it| it.0.actor().is_none()).count());
    counts.max().unwrap_or_default()
}

/// Returns the facts that name an actor: by their type, as a speaker, or as a follow-up's target.
pub fn facts_naming_actors(database: &Database) -> BTreeSet<&Name> {
    let declared =
        database.facts.iter().filter(|it| it.kind == Some(FactKind::Actor)).map(|it| &it.name);
    let rows = database.conversations.iter().flat_map(|it| &it.rows);
    let speakers =
        rows.filter(|row| row.speaker != Part::Sender).filter_map(|row| row.speaker.fact());
    let follow_ups = database.groups.iter().flat_map(|it| &it.lines).flat_map(|line| &line.then);
    let targets = follow_ups
        .filter_map(|then| if let Target::Fact(fact) = &then.target { Some(fact) } else { None });
    declared.chain(speakers).chain(targets).collect()
}
