//! What the player calls characters and items.

use super::Catalog;
use crate::Name;
use crate::database::Database;

impl Catalog {
    pub(super) fn note_names(&mut self, database: &Database) {
        let shown = database.actors.iter().filter(|it| !it.display_name.is_empty());
        self.display_names.extend(shown.map(|it| (it.name.clone(), it.display_name.clone())));
        let items = database.story.items.iter();
        self.item_names.extend(items.map(|it| (it.id.clone(), it.name.clone())));
        self.listed_actors.extend(database.actors.iter().map(|it| it.name.clone()));
    }

    /// Returns a character's `display_name` from the actors sheet.
    pub(crate) fn display_name(&self, character: &Name) -> Option<&str> {
        self.display_names.get(character).map(String::as_str)
    }

    /// Returns the key and the text of an item's name.
    pub(crate) fn item_name(&self, item: &Name) -> Option<(&Name, &str)> {
        let rule = &self.rules[self.place_of(self.item_names.get(item)?)?];
        let group = &self.groups[*rule.groups.first()?];
        Some((group.keys().first()?, &group.definition.lines.first()?.text))
    }

    /// Whether a text is spelt exactly as the `id` of a line with other words is.
    pub(crate) fn has_line_id(&self, text: &str) -> bool {
        let lines = self.groups.iter().flat_map(|group| &group.definition.lines);
        let ids = self.line_ids.get_or_init(|| {
            lines.filter_map(|line| line.id.clone().filter(|id| id.as_str() != line.text)).collect()
        });
        ids.get(&Name::new(text)).is_some_and(|id| id.as_str() == text)
    }

    /// Returns a name in the case that the sheets write it in, which is the case that translators see.
    pub fn spelling(&self, name: &Name) -> Option<&Name> {
        self.listed_actors.get(name).or_else(|| self.symbols.texts.get(name))
    }

    /// Returns the character that a fact such as `Old_Tom.gender` starts with.
    pub(crate) fn character_called(&self, unspaced: &Name) -> Option<Name> {
        self.characters.get(unspaced).cloned()
    }
}
