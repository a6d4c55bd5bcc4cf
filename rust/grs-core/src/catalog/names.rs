//! What the player calls characters and items.

use super::Catalog;
use super::segments::Segment;
use crate::{Name, Value};

impl Catalog {
    /// Returns a character's `display_name` from the actors sheet.
    pub(crate) fn display_name(&self, character: &Name) -> Option<&str> {
        let actors = &self.declared.actors;
        actors.find(character, |it| Some(it.display_name.as_str()).filter(|it| !it.is_empty()))
    }

    /// Returns the key and the text of an item's name.
    pub(crate) fn item_name(&self, item: &Name) -> Option<(&Name, &str)> {
        let rule = &self.rules[self.place_of(self.declared.item_names.get(item)?)?];
        let group = &self.groups[*rule.groups.first()?];
        Some((group.keys().first()?, &group.definition.lines.first()?.text))
    }

    /// Whether a text is spelt exactly as the `id` of a line with other words is.
    pub(crate) fn has_line_id(&self, text: &str) -> bool {
        let name = Name::new(text);
        self.segments.values().any(|segment| {
            let lines = self.groups_in(segment).flat_map(|group| &group.definition.lines);
            let ids = lines.filter_map(|it| it.id.clone().filter(|id| id.as_str() != it.text));
            let ids = segment.summaries.line_ids.get_or_init(|| ids.collect());
            ids.get(&name).is_some_and(|id| id.as_str() == text)
        })
    }

    /// Returns a name in the case that the sheets write it in, which is the case that translators see.
    pub fn spelling(&self, name: &Name) -> Option<&Name> {
        let listed = self.declared.actors.stack(name).first().map(|it| &it.1.name);
        listed.or_else(|| self.segments.values().find_map(|it| self.spelling_in(it, name)))
    }

    fn spelling_in<'a>(&'a self, segment: &'a Segment, name: &Name) -> Option<&'a Name> {
        let sides = self.terms[segment.terms.clone()].iter().flat_map(|term| &term.sides);
        let literals = sides.flat_map(|side| self.checks[side.check].condition.literals());
        let tested =
            literals.filter_map(|it| if let Value::Text(it) = it { Some(it) } else { None });
        let texts = tested.chain(&segment.concepts).cloned();
        segment.summaries.texts.get_or_init(|| texts.collect()).get(name)
    }

    /// Returns the character that a fact such as `Old_Tom.gender` starts with.
    pub(crate) fn character_called(&self, unspaced: &Name) -> Option<Name> {
        self.declared.characters.get(unspaced).cloned()
    }
}
