//! Finds who says each question, since a question's own rule names nobody.

use grs_core::database::{Database, Effects, Operand};
use grs_core::{Name, Value};
use grs_mind::names::ASK_VERB;

use crate::declaration::Speakers;

/// Gives each question that effects ask the speakers of those effects.
pub(super) fn credit_askers<'a>(database: &'a Database, speakers: &mut Speakers<'a>) {
    let of_rules = database.rules.iter().map(|rule| (&rule.effects, rule.groups.first()));
    let of_lines = database
        .groups
        .iter()
        .flat_map(|group| group.lines.iter().map(|line| (&line.effects, Some(&group.name))));
    let mut askers = Speakers::default();
    for (effects, group) in of_rules.chain(of_lines) {
        for question in asked(effects) {
            let known = group.and_then(|group| speakers.get(group));
            askers
                .entry(question)
                .or_default()
                .extend(known.cloned().unwrap_or_else(|| [None].into()));
        }
    }
    speakers.extend(askers);
}

fn asked(effects: &Effects) -> impl Iterator<Item = &Name> {
    let asks = effects.iter().filter(|it| !it.is_the_games && it.verb.folded() == ASK_VERB);
    asks.filter_map(|effect| match &effect.arguments[..] {
        [Operand::Literal(Value::Text(question))] => Some(question),
        _ => None,
    })
}
