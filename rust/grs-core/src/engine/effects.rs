//! Turns the `effects` column into calls, and finds the layer that runs each.

use std::sync::Arc;

use super::{DrawnRule, Engine};
use crate::database::{Effect, Operand};
use crate::layer::{Call, Layer};
use crate::{Facts, Problem, Value};

/// Builds the calls for the rule's effects, and then for each line's. An effect whose fact is
/// missing adds a problem instead.
pub(super) fn calls(
    drawn_rule: &DrawnRule,
    facts: &impl Facts,
    problems: &mut Vec<Problem>,
) -> Vec<Call> {
    let (mut calls, rule) = (Vec::new(), &drawn_rule.definition().name);
    drawn_rule.for_each_effect(|effect| {
        let (rule, verb) = (rule.clone(), effect.verb.clone());
        match arguments(effect, facts) {
            Ok(arguments) => calls.push(Call {
                actor: drawn_rule.actor,
                rule,
                verb,
                arguments,
                origins: effect.arguments.iter().map(|it| it.fact().cloned()).collect(),
                is_the_games: effect.is_the_games,
                cause: None,
            }),
            Err(why) => problems.push(Problem::MissingArgument { rule, verb, why }),
        }
    });
    calls
}

fn arguments(effect: &Effect, facts: &impl Facts) -> Result<Vec<Value>, String> {
    let value = |argument: &Operand| match (argument.value(facts), argument) {
        (Ok(value), _) => Ok(value.into_owned()),
        (Err(lack), Operand::Sum(sum)) => Err(format!("{sum} is missing: {lack}")),
        (Err(lack), _) => Err(lack.to_string()),
    };
    effect.arguments.iter().map(value).collect()
}

impl Engine {
    /// Returns the layer that runs the call. If the actor has no such layer, it reports a problem.
    pub(crate) fn layer_for(&mut self, call: &Call) -> Option<Arc<dyn Layer>> {
        self.availability(call.actor)?;
        let (rule, verb, who) =
            (call.rule.clone(), call.verb.clone(), self.name_in_messages(call.actor));
        let problem = match self.layers.iter().position(|it| it.kind.verb(&verb).is_some()) {
            Some(place)
                if self.layers_of(call.actor).has(place) || self.nobodys_layers.has(place) =>
            {
                return Some(self.layers[place].layer.clone());
            }
            Some(place) => Problem::NeedsLayer {
                rule,
                verb,
                who,
                requirement: self.layers[place].kind.requirement,
            },
            None => Problem::UnregisteredVerb { rule, verb },
        };
        self.report(problem);
        None
    }
}
