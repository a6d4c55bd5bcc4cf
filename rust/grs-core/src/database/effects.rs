//! The `effects` column, and the verbs that a game declares for it.

use std::ops::Deref;
use std::sync::Arc;

use super::Operand;
use crate::Name;

/// One word wide, since a database has very many lines and few have any.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Effects(Option<Arc<Vec<Effect>>>);

#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    pub verb: Name,
    pub arguments: Vec<Operand>,
    /// Its database declares the verb. That goes before a layer's of the same name, so that a new
    /// layer takes no verb from a game.
    pub is_the_games: bool,
}

/// A row of a verbs sheet.
#[derive(Clone, Debug, PartialEq)]
pub struct Verb {
    pub name: Name,
    /// As written: `count?` may be left out, and `others...` stands for any number.
    pub parameters: Vec<Name>,
}

impl From<Vec<Effect>> for Effects {
    fn from(effects: Vec<Effect>) -> Self {
        Self((!effects.is_empty()).then(|| Arc::new(effects)))
    }
}

impl Deref for Effects {
    type Target = [Effect];

    fn deref(&self) -> &[Effect] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }
}

impl Effects {
    /// Those that are arguments.
    pub fn facts(&self) -> impl Iterator<Item = &Name> {
        self.iter().flat_map(|effect| &effect.arguments).filter_map(Operand::fact)
    }
}

impl Verb {
    pub const OPTIONAL: &str = "?";
    pub const REST: [&str; 2] = ["...", "…"];

    pub fn is_rest(parameter: &Name) -> bool {
        Self::REST.iter().any(|dots| parameter.as_str().ends_with(dots))
    }

    pub fn is_required(parameter: &Name) -> bool {
        !Self::is_rest(parameter) && !parameter.as_str().ends_with(Self::OPTIONAL)
    }

    pub fn takes(&self, count: usize) -> bool {
        count >= self.parameters.iter().filter(|it| Self::is_required(it)).count()
            && (count <= self.parameters.len() || self.parameters.iter().any(Self::is_rest))
    }
}
