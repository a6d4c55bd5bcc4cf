//! Looks a line up in Godot's translations, in the domain and the locale that `tr()` would use.

mod domain;
mod table;

use std::sync::Arc;

use godot::classes::TranslationDomain;
use godot::prelude::*;
use grs_core::{ActorId, Cue, LocalisedLine, Message, Name, Response, earlier_key, template};
use smallvec::SmallVec;

use crate::runtime::RUNTIME;
use crate::{actor_cache, autoload, hooks, ids};
pub use domain::clear;
use domain::{Domain, Key, key};
use table::Table;

/// Returns the name of the domain that an actor's text is looked up in. A story's text goes by the
/// `GrsStory`, unless its actor has a domain of its own.
fn domain_name(actor: ActorId, is_of_story: bool) -> StringName {
    let of_node = |node: &Gd<Node>| node.get_translation_domain();
    let of_story = || hooks::get().layer_nodes.iter().find_map(|it| (it.level_reference)());
    let own = actor_cache::with_node(actor, of_node);
    match own.or_else(|| ids::object(actor.0).as_ref().map(of_node)) {
        Some(own) if !is_of_story || !own.is_empty() => own,
        _ => {
            let node = is_of_story.then(of_story).flatten();
            node.or_else(|| ids::object(autoload::id())).as_ref().map(of_node).unwrap_or_default()
        }
    }
}

fn translates(actor: ActorId) -> bool {
    actor_cache::with_node(actor, |node| node.can_translate_messages()).unwrap_or(true)
}

/// Returns the locale of the player who hears this actor.
pub fn locale_of(actor: ActorId, is_of_story: bool) -> String {
    domain::locale_of(&domain_name(actor, is_of_story)).to_string()
}

/// Whether a response was worded for other translations or another locale than the present ones.
pub fn is_outdated(response: &Response) -> bool {
    let Some((group, index)) = &response.line else { return false };
    let cue = Cue::of(group, &group.lines[*index], &response.id).said(None, &response.concept);
    let name = domain_name(response.actor, cue.is_of_story);
    // Nothing tells any more which domain a freed actor was in.
    let has_lost_domain =
        name.is_empty() && !domain::is_of_main(response.edition) && !ids::exists(response.actor.0);
    cue.is_text
        && !has_lost_domain
        && Domain::named(&name).map_or(0, |it| it.edition) != response.edition
}

/// What a line is looked up by, the most particular first: each context with each key.
struct Lookups {
    contexts: SmallVec<[Key; 3]>,
    keys: SmallVec<[Key; 3]>,
}

impl Lookups {
    fn of(cue: &Cue) -> Self {
        let earlier = cue.line.and_then(|(group, line)| earlier_key(group, line));
        let keys = cue.id.map(Name::as_str).into_iter().chain(earlier.as_deref()).chain([cue.text]);
        let spelt = cue.speaker.and_then(|name| {
            let spelt = RUNTIME.with(|engine| engine.catalog().spelling(name).cloned());
            spelt.filter(|it| it.as_str() != name.as_str())
        });
        let speakers = cue.speaker.into_iter().chain(&spelt).map(Name::as_str);
        let contexts = speakers.filter(|it| !it.is_empty()).chain([""]);
        Self { contexts: contexts.map(key).collect(), keys: keys.map(key).collect() }
    }

    fn each(&self) -> impl Iterator<Item = (&StringName, &StringName)> {
        self.contexts
            .iter()
            .flat_map(|context| self.keys.iter().map(move |key| (&**context, &**key)))
    }

    fn facts_in(&self, tables: &[Table]) -> Option<Arc<[Name]>> {
        let texts = tables.iter().flat_map(|it| self.each().filter_map(|at| it.text(at, None)));
        let mut facts = Vec::from_iter(texts.flat_map(|text| template::facts_in(&text)));
        facts.sort();
        facts.dedup();
        (!facts.is_empty()).then(|| facts.into())
    }
}

/// Translates a line by its id, or else by its text. A speaker's own wording goes before both, and
/// any translation into the player's language before one into the project's fallback language.
pub fn translate(actor: ActorId, Message { cue, count }: &Message) -> LocalisedLine {
    let Some(domain) = Domain::named(&domain_name(actor, cue.is_of_story)) else {
        return LocalisedLine::default();
    };
    let mut line = LocalisedLine { edition: domain.edition, ..LocalisedLine::default() };
    if !translates(actor) {
        return line;
    }
    let lookups = std::cell::LazyCell::new(|| Lookups::of(cue));
    let found = domain.ranked().find_map(|tables| {
        tables.clone().next()?;
        lookups.each().find_map(|at| tables.clone().find_map(|it| Some((it.text(at, *count)?, it))))
    });
    if let Some((text, table)) = found {
        (line.translation, line.language) = (Some(text), Some(table.language.clone()));
    }
    if domain.is_pseudolocalised {
        let text = line.translation.as_deref().unwrap_or(cue.text);
        line.translation = Some(template::map_literals(text, |it| pseudolocalise(&domain.own, it)));
    }
    line.foreign_facts = cue.id.and_then(|id| {
        domain.foreign_facts((id.clone(), cue.speaker.cloned()), |tables| lookups.facts_in(tables))
    });
    line
}

/// Pseudolocalises only the words. Godot's own method would garble `[tags]` too.
fn pseudolocalise(domain: &Gd<TranslationDomain>, text: &str) -> String {
    let pieces = text.split_inclusive(']').map(|piece| {
        let (words, markup) = piece.split_at(piece.find('[').unwrap_or(piece.len()));
        match words.contains(char::is_alphabetic) && !words.ends_with(']') {
            true => format!("{}{markup}", domain.pseudolocalize(words)),
            false => piece.to_owned(),
        }
    });
    pieces.collect()
}
