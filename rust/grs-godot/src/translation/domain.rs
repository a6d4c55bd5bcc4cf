//! Keeps what is known of each translation domain, until its translations or its locale change.
//!
//! A translation may be a script's, so nothing may be borrowed while one is asked.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::rc::Rc;
use std::sync::Arc;

use godot::classes::{Translation, TranslationDomain, TranslationServer};
use godot::prelude::*;
use grs_core::Name;
use rustc_hash::FxHashMap;

use super::table::Table;
use crate::settings;

/// Each cache of lines is emptied at this size.
const MOST_REMEMBERED: usize = 8192;

/// Godot's values are in an `Rc`, since cloning one is a call into Godot.
pub(super) type Key = Rc<StringName>;
type LineAndSpeaker = (Name, Option<Name>);
type Facts = Option<Arc<[Name]>>;

struct Cache {
    server: Gd<TranslationServer>,
    main: Gd<TranslationDomain>,
    /// Making a `StringName` takes several times as long as looking it up.
    keys: RefCell<FxHashMap<Box<str>, Key>>,
    domains: RefCell<Vec<(StringName, Rc<Domain>)>>,
    editions: Cell<u32>,
}

thread_local! {
    static CACHE: RefCell<Option<Rc<Cache>>> = const { RefCell::new(None) };
}

fn cache() -> Rc<Cache> {
    let new = || {
        let server = TranslationServer::singleton();
        let main = server.get_or_add_domain("").expect("Godot always has its main domain");
        let (keys, domains, editions) = Default::default();
        Rc::new(Cache { server, main, keys, domains, editions })
    };
    CACHE.with_borrow_mut(|cache| Rc::clone(cache.get_or_insert_with(new)))
}

/// Releases Godot's objects while Godot is still there.
pub fn clear() {
    drop(CACHE.take());
}

pub(super) fn key(text: &str) -> Key {
    let cache = cache();
    let mut keys = cache.keys.borrow_mut();
    keys.get(text).cloned().unwrap_or_else(|| {
        if keys.len() >= MOST_REMEMBERED {
            keys.clear();
        }
        keys.entry(text.into()).or_insert(Rc::new(text.into())).clone()
    })
}

impl Cache {
    /// Returns a domain other than the main one. As for `tr()`, one that does not exist is not made.
    fn other(&self, name: &StringName) -> Option<Gd<TranslationDomain>> {
        self.server.has_domain(name).then(|| self.server.get_or_add_domain(name))?
    }

    fn locale_of(&self, domain: Option<&Gd<TranslationDomain>>) -> GString {
        let own = domain.map(|it| it.get_locale_override()).filter(|it| !it.is_empty());
        own.unwrap_or_else(|| self.server.get_locale())
    }
}

pub(super) fn locale_of(name: &StringName) -> GString {
    let cache = cache();
    cache.locale_of(
        if name.is_empty() { Some(cache.main.clone()) } else { cache.other(name) }.as_ref(),
    )
}

/// The main domain's editions are even.
pub(super) fn is_of_main(edition: u32) -> bool {
    edition.is_multiple_of(2)
}

pub(super) struct Domain {
    pub own: Gd<TranslationDomain>,
    /// This number is another after any change that could change a line's text.
    pub edition: u32,
    pub is_pseudolocalised: bool,
    translations: Array<Gd<Translation>>,
    locale: GString,
    source_language: Rc<str>,
    tables: Vec<Table>,
    /// The tables for the player's locale and those for the fallback locale, each the nearest first.
    ranked: [Vec<usize>; 2],
    foreign_facts: RefCell<FxHashMap<LineAndSpeaker, Facts>>,
}

impl Domain {
    /// Returns `None` if the domain would change no text.
    pub fn named(name: &StringName) -> Option<Rc<Self>> {
        let (cache, is_main) = (cache(), name.is_empty());
        let other = if is_main { None } else { Some(cache.other(name)?) };
        let own = other.as_ref().unwrap_or(&cache.main);
        let (translations, is_pseudolocalised) =
            (own.get_translations(), own.is_pseudolocalization_enabled());
        if (translations.is_empty() && !is_pseudolocalised) || !own.is_enabled() {
            // The game may have let go of the translations that were here.
            let gone =
                Vec::from_iter(cache.domains.borrow_mut().extract_if(.., |it| it.0 == *name));
            drop(gone);
            return None;
        }
        let locale = cache.locale_of(Some(own));
        let is_current = |it: &Rc<Self>| {
            (&it.locale, it.is_pseudolocalised) == (&locale, is_pseudolocalised)
                && it.translations == translations
                && it.source_language == settings::of_lines().source_language
        };
        let known = cache.domains.borrow().iter().find(|it| it.0 == *name).map(|it| it.1.clone());
        known.filter(is_current).or_else(|| {
            settings::forget();
            cache.editions.set(cache.editions.get().wrapping_add(2));
            let tables = Vec::from_iter(translations.iter_shared().map(Table::new));
            let source_language = settings::of_lines().source_language.clone();
            let domain = Rc::new(Self {
                own: own.clone(),
                edition: cache.editions.get() + u32::from(!is_main),
                ranked: rank(&cache.server, &tables, &locale, &source_language),
                foreign_facts: RefCell::default(),
                is_pseudolocalised,
                translations,
                locale,
                source_language,
                tables,
            });
            let mut domains = cache.domains.borrow_mut();
            domains.retain(|it| it.0 != *name);
            domains.push((name.clone(), Rc::clone(&domain)));
            Some(domain)
        })
    }

    pub fn ranked(&self) -> impl Iterator<Item = impl Iterator<Item = &Table> + Clone> {
        self.ranked.iter().map(|places| places.iter().map(|&place| &self.tables[place]))
    }

    pub fn foreign_facts(
        &self,
        line: LineAndSpeaker,
        find: impl FnOnce(&[Table]) -> Facts,
    ) -> Facts {
        let known = self.foreign_facts.borrow().get(&line).cloned();
        known.unwrap_or_else(|| {
            let (facts, mut all) = (find(&self.tables), self.foreign_facts.borrow_mut());
            if all.len() >= MOST_REMEMBERED {
                all.clear();
            }
            all.entry(line).or_insert(facts).clone()
        })
    }
}

/// The sheets count as a complete translation into their own language. So they go before a table for
/// another region, and their own players never get the fallback language.
fn rank(
    server: &TranslationServer,
    tables: &[Table],
    player: &GString,
    source: &str,
) -> [Vec<usize>; 2] {
    let nearest = |locale: &GString| {
        let least = server.compare_locales(locale, source).max(1);
        let scores = tables.iter().map(|it| server.compare_locales(locale, &*it.language));
        let mut scores = Vec::from_iter(scores.enumerate().filter(|it| it.1 >= least));
        // As in Godot, the first exact match counts, and otherwise the last of the nearest.
        const EXACT: i32 = 10;
        scores.sort_by_key(|&(place, score)| {
            Reverse((score, if score == EXACT { 0 } else { place }))
        });
        Vec::from_iter(scores.into_iter().map(|it| it.0))
    };
    let fallback = settings::read("internationalization/locale/fallback", "en").stringify();
    let falls_back = server.compare_locales(player, source) == 0 && !fallback.is_empty();
    [nearest(player), if falls_back { nearest(&fallback) } else { Vec::new() }]
}
