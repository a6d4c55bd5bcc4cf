//! Follows the feelings that only the sheets move. Deeds come from the game, so any other feeling
//! counts as one of the game's facts.

use grs_core::database::Effect;
use grs_core::database::conversation::owners_and_fields;
use grs_core::layer::Who;
use grs_core::logic::ValueSet;
use grs_core::{Engine, Name, Value};
use grs_social::names::{AFFINITY, CERTAINTY};
use grs_social::{SOCIAL, View};

use super::builder::Builder;
use super::effects::Context;
use super::{Row, Variable, VariableId, Write};

const VERB: &str = "affinity";

fn social_verb(effect: &Effect) -> Option<&'static str> {
    SOCIAL.verb(&effect.verb).filter(|_| !effect.is_the_games).map(|it| it.name)
}

fn is_feeling(fact: &Name) -> bool {
    let is_like = |family: &str| [AFFINITY, CERTAINTY].iter().any(|it| it.starts_with(family));
    SOCIAL.family(fact).is_some_and(|it| is_like(it.name))
}

/// Describes how some judges feel about some subjects.
pub(super) fn read(engine: &mut Engine, pairs: &[(Name, Name)]) -> Option<Value> {
    let describe = |view: &mut View| {
        let feeling = |(judge, subject): &(Name, Name)| {
            let [judge, subject] = [judge, subject].map(|it| Who::Named(it.clone()));
            (view.affinity(&judge, &subject).ok(), view.certainty(&judge, &subject).ok())
        };
        Ok(format!("{:?}", Vec::from_iter(pairs.iter().map(feeling))))
    };
    View::with(engine, describe).ok().map(|it| Value::text(&it))
}

impl Builder<'_> {
    /// Whether the sheets move feelings, and use nothing else of the social layer.
    pub fn can_follow_feelings(&self) -> bool {
        let mut verbs = self.database.effects().filter_map(social_verb).peekable();
        let is_social = |fact: &Name| SOCIAL.family(fact).is_some();
        let is_beyond = |fact: &Name| match is_social(fact) {
            true => !is_feeling(fact),
            false => owners_and_fields(fact).any(|it| is_social(&it.1)),
        };
        let (given, fixed) = (&self.settings.game_facts, &self.settings.facts);
        verbs.peek().is_some()
            && verbs.all(|it| it == VERB)
            && self.database.social.deeds.is_empty()
            && !self.triggers.facts_tested().any(is_beyond)
            && !given.iter().chain(fixed.iter().map(|it| &it.0)).any(is_social)
    }

    /// The feelings of a judge with members are those of its members too, so they share a variable.
    fn feelings(&mut self, judge: Option<&Name>) -> VariableId {
        let factions = &self.database.social.factions;
        let judge = judge.filter(|judge| factions.iter().all(|it| !it.parents.contains(judge)));
        self.model.variables.add(Variable::Feelings(judge.cloned()), None)
    }

    /// Returns the variables behind a fact, if it is a feeling that is followed.
    pub fn feelings_behind(&mut self, fact: &Name, judges: &[Name]) -> Option<Vec<VariableId>> {
        (self.model.follows_feelings && is_feeling(fact)).then(|| {
            Vec::from_iter(judges.iter().map(Some).chain([None]).map(|it| self.feelings(it)))
        })
    }

    pub fn add_feeling_effect(&mut self, row: &mut Row, effect: &Effect, context: Context) {
        if !self.model.follows_feelings || social_verb(effect).is_none() {
            return;
        }
        let factions = self.database.social.factions.iter().map(|it| &it.name);
        let known = Vec::from_iter(factions.chain(&self.cast).cloned());
        let subjects = self.names(row, &effect.arguments[0], context, &known);
        for fact in effect.arguments.iter().skip(1).flat_map(|it| it.facts()) {
            self.read_exactly(row, fact, context.subjects);
        }
        for judge in context.subjects {
            let variable = self.feelings(Some(judge));
            let pairs = &mut self.model.variables[variable].feelings;
            pairs.extend(subjects.iter().map(|subject| (judge.clone(), subject.clone())));
            pairs.sort();
            pairs.dedup();
            row.writes.push(Write::to(variable, ValueSet::anything()));
        }
    }
}
