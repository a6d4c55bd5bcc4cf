//! What the layer's effects do, as far as their cells tell.

use grs_core::database::{Effect, Operand};
use grs_core::{Name, Value};
use grs_story::STORY;
use grs_story::names::{FLAG_VERB, GAIN_VERB, NOBODY, SHARE_VERB};

pub(super) struct Written {
    pub fact: Name,
    /// The value, or `None` if a fact gives it.
    pub value: Option<Value>,
    /// Whether the effect sets a fact of the world. If not, it adds to a character's fact.
    pub is_flag: bool,
}

/// Returns the effect's verb, if it is one of the layer's and has as many arguments as it takes.
pub(super) fn verb_of(effect: &Effect) -> Option<&'static str> {
    let verb = STORY.verb(&effect.verb).filter(|_| !effect.is_the_games)?;
    verb.takes(effect.arguments.len()).then_some(verb.name)
}

/// Returns an argument, or `None` if it is left out or a fact gives it.
pub(super) fn literal(effect: &Effect, place: usize) -> Option<&Value> {
    match effect.arguments.get(place)? {
        Operand::Literal(value) => Some(value),
        Operand::Fact(_) | Operand::Sum(_) => None,
    }
}

pub(super) fn named(effect: &Effect, place: usize) -> Option<Name> {
    Some(Name::new(&literal(effect, place)?.to_string()))
}

/// Returns the position of the argument that says who dies, in a `fate` effect.
pub(super) fn place_of_npc(effect: &Effect) -> usize {
    if named(effect, 1).is_some_and(|it| it == *NOBODY) { 2 } else { 1 }
}

pub(super) fn fact_written(effect: &Effect) -> Option<Written> {
    let verb = verb_of(effect).filter(|it| [FLAG_VERB, GAIN_VERB, SHARE_VERB].contains(it))?;
    let value = match effect.arguments.len() {
        1 => Some(Value::Bool(true)),
        _ => literal(effect, 1).cloned(),
    };
    Some(Written { fact: named(effect, 0)?, value, is_flag: verb == FLAG_VERB })
}
