//! Collects the names that a database knows, for suggesting them and for catching typos.

use std::collections::BTreeSet;

use grs_core::database::{Condition, Database, Effect, Operand, Target, Term};
use grs_core::{Name, supplied};
use grs_story::names::{FLAG_VERB, GAIN_VERB, SHARE_VERB};

use crate::wording::{sentence, with_quotes};

#[derive(Default)]
pub struct Vocabulary {
    /// The actors that the actors and factions sheets list, that rules test, or that a `then` asks.
    pub actors: BTreeSet<Name>,
    pub concepts: BTreeSet<Name>,
    pub facts: BTreeSet<Name>,
    /// The facts that rules write or that their effects change, whether or not any reads them.
    pub written: BTreeSet<Name>,
    /// The facts that some rule writes on its speaker.
    pub written_on_speakers: BTreeSet<Name>,
    pub criteria: BTreeSet<Name>,
}

impl Vocabulary {
    pub fn of(database: &Database) -> Self {
        Self::of_all([database])
    }

    pub fn of_all<'a>(databases: impl IntoIterator<Item = &'a Database>) -> Self {
        let mut known = Self::default();
        databases.into_iter().for_each(|database| known.include(database));
        known
    }

    pub fn include(&mut self, database: &Database) {
        self.facts.extend(database.facts.iter().map(|fact| fact.name.clone()));
        self.concepts.extend(database.concepts.iter().map(|concept| concept.name.clone()));
        self.criteria.extend(database.criteria.iter().map(|criterion| criterion.name.clone()));
        self.actors.extend(database.actors.iter().map(|actor| actor.name.clone()));
        let factions = &database.social.factions;
        let groups: BTreeSet<&Name> =
            factions.iter().flat_map(|faction| &faction.parents).collect();
        self.actors
            .extend(factions.iter().map(|it| &it.name).filter(|it| !groups.contains(it)).cloned());
        self.facts.extend(database.rules.iter().flat_map(|rule| rule.facts_taken()).cloned());
        database.criteria.iter().for_each(|criterion| self.add(&criterion.condition));
        for term in database.rules.iter().flat_map(|rule| &rule.terms) {
            if let Term::InPlace(condition) = term {
                self.add(condition);
            }
        }
        self.concepts.remove(&*grs_core::database::conversation::ROW);
        for row in database.conversations.iter().flat_map(|it| &it.rows) {
            self.actors.extend(row.speaker.actor().cloned());
            self.facts.extend(row.speaker.fact().cloned());
        }
        self.facts.extend(database.writes().flat_map(|write| write.sources().cloned()));
        let writes = database.writes();
        self.written.extend(writes.map(|write| write.fact.clone()));
        let writes_fact = |effect: &&Effect| {
            !effect.is_the_games
                && [FLAG_VERB, GAIN_VERB, SHARE_VERB].contains(&effect.verb.folded())
        };
        for argument in database.effects().filter(writes_fact).filter_map(|it| it.arguments.first())
        {
            if let Operand::Literal(fact) = argument {
                self.written.insert(fact.to_name());
            }
        }
        let own = database.rules.iter().flat_map(|rule| &rule.actor_writes);
        let own = own.chain(database.concepts.iter().flat_map(|it| &it.actor_writes));
        self.written_on_speakers.extend(own.map(|write| write.fact.clone()));
        for line in database.groups.iter().flat_map(|group| &group.lines) {
            self.facts.extend(line.facts_taken());
            if let Some(Target::Actor(name)) = line.then.as_ref().map(|then| &then.target) {
                self.actors.insert(name.clone());
            }
        }
    }

    /// Leaves out the concepts and the fact that only the story itself sends.
    pub fn without_story_names(mut self) -> Self {
        self.concepts.retain(|it| !grs_story::names::is_its_own(it));
        self.facts.remove(&*grs_story::names::PART);
        self
    }

    pub fn all_facts(&self) -> BTreeSet<Name> {
        &self.facts | &self.written
    }

    fn add(&mut self, condition: &Condition) {
        self.facts.extend(condition.facts().cloned());
        if condition.fact == *supplied::CONCEPT {
            self.concepts.extend(condition.texts().cloned());
        } else if condition.fact == *supplied::WHO || condition.fact == *supplied::FROM {
            self.actors.extend(condition.texts().cloned());
        }
    }
}

/// Returns a message if `name` is not among the known names, with the nearest one as a suggestion.
pub fn unknown<'a>(
    item: &str,
    name: &Name,
    known: impl IntoIterator<Item = &'a Name> + Clone,
) -> Option<String> {
    if known.clone().into_iter().any(|it| it == name) {
        return None;
    }
    let nearest = grs_core::nearest(name.as_str(), known.into_iter().map(Name::as_str));
    let advice = nearest.map(|it| format!("; did you mean `{it}`?")).unwrap_or_default();
    Some(format!("the sheets name no {item} `{name}`{advice}"))
}

/// Returns the known names that contain the typed text. Those that start with it come first.
pub fn suggestions<'a>(typed: &str, known: impl IntoIterator<Item = &'a Name>) -> Vec<&'a Name> {
    let typed = grs_core::fold(typed);
    let mut found: Vec<_> = known.into_iter().filter(|it| it.folded().contains(&typed)).collect();
    found.sort_by_key(|name| !name.folded().starts_with(&typed));
    found
}

/// Returns the inspector's warning about an unknown name. Any speaker may use the rules for anyone,
/// so an unknown speaker gets a warning only if it looks like a typo.
pub fn unknown_name_warning(item: &str, name: &Name, known: &BTreeSet<Name>) -> Option<String> {
    let text = unknown(item, name, known).filter(|_| !name.is_empty() && !known.is_empty())?;
    (item != "speaker" || text.ends_with('?')).then(|| with_quotes(&sentence(&text)))
}
