//! The `effects` column, and the verbs that a game declares for it.

use std::ops::Deref;
use std::sync::Arc;

use super::Operand;
use crate::Name;

/// The effects of a row. The type is one word wide, since a database has very many lines and few
/// have effects.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Effects(Option<Arc<Vec<Effect>>>);

#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    pub verb: Name,
    pub arguments: Vec<Operand>,
    /// Whether the effect's database declares the verb. The game's verb then wins over a layer's of
    /// the same name, so that a new layer cannot take a verb from a game.
    pub is_the_games: bool,
}

/// A row of a verbs sheet.
#[derive(Clone, Debug, PartialEq)]
pub struct Verb {
    pub name: Name,
    /// The parameters as written: `count?` may be left out, and `others...` stands for any number.
    pub parameters: Vec<Name>,
    /// Whether the row's other effects, and its talk or conversation, wait until the verb has finished.
    pub waits: bool,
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
    /// Returns the facts that the effects pass as arguments.
    pub fn facts(&self) -> impl Iterator<Item = &Name> {
        self.iter().flat_map(|effect| &effect.arguments).flat_map(Operand::facts)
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
