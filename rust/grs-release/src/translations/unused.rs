//! Finds the translations of the sheets' lines that the running game will not use.

use std::collections::BTreeSet;

use grs_core::{Name, template};
use grs_import::ScriptLine;

use super::{Catalogue, Finding, Message, keys_of};

pub fn find(
    entry: &ScriptLine,
    catalogue: &Catalogue,
    characters: &BTreeSet<Name>,
) -> Option<Finding> {
    let could_say = |context: &str| {
        let name = Name::new(context);
        let is_open = entry.speakers.contains(&None) || !entry.is_spoken();
        let own = entry.speakers.iter().flatten().find(|it| **it == name);
        own.or(characters.get(&name).filter(|_| is_open)).is_some_and(|it| it.as_str() == context)
    };
    let of_context = || {
        let versions = Vec::from_iter(catalogue.versions(entry));
        // Beside a plain entry, an entry with a context may be for some other text of the game's.
        let is_ours = |context: &str, key: &str| {
            key != entry.line.text
                || characters.contains(&context.into())
                || versions.iter().all(|it| !it.0.is_empty())
        };
        let (context, ..) = versions.iter().find(|(context, key, _)| {
            !context.is_empty() && !could_say(context) && is_ours(context, key)
        })?;
        Some(format!(
            "a context must be the name of the line's speaker, as the sheets spell it; \"{context}\" is not"
        ))
    };
    let of_plural = || {
        template::facts_in(&entry.line.text).next().is_none().then_some(())?;
        let has_forms = |it: &&Message| it.forms.iter().any(|form| form != it.text());
        Some(match catalogue.versions(entry).map(|it| it.2).find(has_forms)?.text() {
            "" => "the game uses only the first plural form, which is empty".to_owned(),
            first => format!("the game uses only the first plural form, \"{first}\""),
        })
    };
    let own = keys_of(entry).find_map(|key| catalogue.unused.get(&*key).cloned());
    let cause = own.or_else(of_context).or_else(of_plural)?;
    Some(Finding::of(entry, &catalogue.locale, &catalogue.file, cause))
}
