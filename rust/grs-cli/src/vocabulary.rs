//! The names that a database knows, for catching slips on the command line.

use std::collections::BTreeSet;

use grs_core::database::{Condition, Database, Target, Term};
use grs_core::{Name, supplied, template};

#[derive(Default)]
pub struct Vocabulary {
    /// As rules test them, or as `then` asks them.
    pub actors: BTreeSet<Name>,
    pub concepts: BTreeSet<Name>,
    pub facts: BTreeSet<Name>,
}

impl Vocabulary {
    pub fn of(database: &Database) -> Self {
        let mut known = Self::default();
        known.facts.extend(database.facts.iter().map(|fact| fact.name.clone()));
        known.concepts.extend(database.concepts.iter().map(|concept| concept.name.clone()));
        database.criteria.iter().for_each(|criterion| known.add(&criterion.condition));
        for term in database.rules.iter().flat_map(|rule| &rule.terms) {
            if let Term::InPlace(condition) = term {
                known.add(condition);
            }
        }
        for line in database.groups.iter().flat_map(|group| &group.lines) {
            known.facts.extend(template::facts_in(&line.text));
            if let Some(Target::Actor(name)) = line.then.as_ref().map(|then| &then.target) {
                known.actors.insert(name.clone());
            }
        }
        known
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

/// What to say of a name that is not among the known ones.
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
